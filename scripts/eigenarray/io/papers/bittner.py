"""Bittner et al. 2000: 31 cutaneous melanomas and 7 controls.

The values and classes are those of de Souto's reduced copy, and the names are from GEO's.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from eigenarray.core.dataset import Dataset
from eigenarray.io.papers.class_header import read_with_class_header
from eigenarray.io.papers.r_data import read_r_data

MAIN_CLUSTER = "ML1"
# In 16 of the melanomas, the two copies give other values to the clones of these plates.
DISPUTED_PLATES = [f"HV{number}" for number in range(8, 73)]
NOTE = (
    "A reduced copy of 2201 genes stands in for the original data. Its samples are named after the "
    "arrays of GEO's series GSE1 that they correlate with best. In 16 melanomas the two copies "
    "disagree on the clones of plates HV8 to HV72, and in 6 more on all plates. Which copy is "
    "right is not known."
)


def _genes(spots: pd.DataFrame) -> pd.DataFrame:
    """By clone, its description, and whether it is on none of the disputed plates."""
    plates = spots["PLATE_ID"].str.extract(r"^([A-Z]+\d+)")[0]
    clones = spots.assign(disputed=plates.isin(DISPUTED_PLATES)).groupby("clone")
    undisputed = clones["disputed"].any().map({False: "yes", True: "no"})
    return pd.DataFrame({"description": clones["GENE"].first(), "undisputed": undisputed})


def load(files: dict[str, Path]) -> Dataset:
    """The log ratios, with each sample's name and kind, and each melanoma's published cluster."""
    data = read_with_class_header(files["bittner-2000_database.txt"], "log2").noting(NOTE)
    (series,) = read_r_data(files["GSE1_series_matrix.rds"]).values()
    spots = series.featureData.data
    spots["clone"] = spots["CLONE_ID"].str.removeprefix("IMAGE:")

    geo = pd.DataFrame(np.asarray(series.assayData["exprs"])).groupby(spots["clone"].to_numpy())
    by_clone = geo.mean()
    ours = pd.DataFrame(data.values, data.genes.index)
    arrays = series.phenoData.data.iloc[[by_clone.corrwith(ours[own]).argmax() for own in ours]]
    assert arrays.index.is_unique

    melanoma = arrays["source_name_ch1"].str.startswith("melanoma").to_numpy(dtype=bool)
    clusters = np.where(data.samples["class"] == MAIN_CLUSTER, "main", "other")
    samples = data.samples.assign(
        name=arrays["title"].str.removeprefix("NHGRI_").to_list(),
        kind=np.where(melanoma, "melanoma", "control"),
        published_cluster=np.where(melanoma, clusters, ""),
    )
    genes = _genes(spots).reindex(data.genes.index).fillna("").astype(str)
    return replace(data, genes=genes, samples=samples)
