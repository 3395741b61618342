"""The clinical table of Alizadeh et al. 2000, with ten gene-cluster means as its matrix."""

from pathlib import Path

import pandas as pd

from eigenarray.core.dataset import Dataset
from eigenarray.io.papers.r_data import read_r_data

NOTE = (
    "Patients carry the subgroup that the paper gave them. The ten rows of values are means of "
    "gene clusters, which the R package ipred added."
)


def _table(files: dict[str, Path]) -> pd.DataFrame:
    return read_r_data(files["DLBCL.rda"])["DLBCL"].set_index("DLCL.Sample")


def patients(files: dict[str, Path]) -> pd.DataFrame:
    """Each patient's published subgroup, survival and clinical risk."""
    table = _table(files)
    subgroups = {"GC B-Like": "GC B-like", "Activated B-like": "activated B-like"}
    return pd.DataFrame(
        {
            "subgroup": table["Gene.Expression"].astype(str).map(subgroups),
            "months": table["time"],
            "died": table["cens"],
            "clinical_risk": pd.cut(
                table["IPI"].astype(float), [-1, 2, 5], labels=["IPI 0-2", "IPI 3-5"]
            ),
        }
    )


def load(files: dict[str, Path]) -> Dataset:
    """The cluster means, with the clinical table."""
    means = _table(files).filter(like="MGEc").T
    genes = pd.DataFrame(index=means.index)
    return Dataset.of(means.to_numpy(), genes, patients(files), "log2").noting(NOTE)
