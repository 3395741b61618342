"""Alizadeh et al. 2000: 4026 clones on 96 normal and malignant lymphocyte samples."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import arff, loadmat

from eigenarray.core.dataset import Dataset
from eigenarray.io.papers.alizadeh_patients import patients
from eigenarray.io.papers.r_data import read_r_data

CLASSES = {
    1: "DLBCL",
    2: "activated blood B",
    3: "FL",
    4: "CLL",
    5: "T cells",
    6: "cell lines",
    7: "resting blood B",
    8: "germinal-centre B",
    9: "lymph node, tonsil",
}
SUBGROUPS = {b"germinal": "GC B-like", b"activated": "activated B-like"}
NOTE = (
    "The files do not name the genes. Published subgroups are joined to the arrays by equal "
    "values, and the clinical table by the samples' names."
)


def _arrays(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    table = pd.DataFrame(arff.loadarff(path)[0])
    return table.iloc[:, :-1], table.iloc[:, -1]


def _sample_names(path: Path) -> list[str]:
    """In the order of the arrays. The file runs a name and its remark together."""
    (header,) = read_r_data(path)["lymphoma"].headname
    # The clinical table knows DLCL-0036OCT without the suffix.
    names = [name.removesuffix("OCT") for name in header.split("\t")[1:]]
    # Short enough for a figure to tell the ten stimulations apart.
    names = [name.replace("Blood B cellsanti-", "a-") for name in names]
    return [re.sub(r"(?<=cells)(?=\w)|(?<=\d)(?=CD19|Richters)", " ", name) for name in names]


def load(files: dict[str, Path]) -> Dataset:
    """The log ratios, with each array's class, published subgroup and clinical data."""
    arrays, _ = _arrays(files["Lymphoma96x4026.arff"])
    classes = pd.Series(loadmat(files["lymphoma.mat"])["Y"].ravel()).map(CLASSES)
    samples = pd.DataFrame({"class": classes, "subgroup": ""})
    values = arrays.to_numpy()
    subset, subgroups = _arrays(files["DLBCL-Stanford.arff"])
    for row, subgroup in zip(subset.to_numpy(), subgroups, strict=True):
        (match,) = [i for i, own in enumerate(values) if np.array_equal(own, row, equal_nan=True)]
        # Two of the 47 are the normal germinal-centre samples, which are no tumours.
        if classes[match] == "DLBCL":
            samples.loc[match, "subgroup"] = SUBGROUPS[subgroup]
    samples.index = _sample_names(files["lymphoma.rda"])
    biopsy = samples.index.str.startswith("DLCL")
    samples["dlbcl_from"] = np.select([biopsy, classes == "DLBCL"], ["patient", "cell line"], "")
    samples = samples.join(patients(files).drop(columns="subgroup").astype(object))
    return Dataset.of(values.T, pd.DataFrame(index=arrays.columns), samples, "log2").noting(NOTE)
