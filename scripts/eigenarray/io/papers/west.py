"""West et al. 2001: 7129 probes in 49 breast tumours, with the state of their lymph nodes."""

from pathlib import Path

import pandas as pd

from eigenarray.core.dataset import Dataset
from eigenarray.io.papers.r_data import read_r_data

NOTE = (
    "This copy was standardized by others and has no probe ids, so genes are numbered. Its labels "
    "say whether the cancer had reached the lymph nodes; it lacks the oestrogen receptor's status."
)


def load(files: dict[str, Path]) -> Dataset:
    """The standardized arrays. They are `Westbc` of the R package TH.data, with its `nodal.y`."""
    west = read_r_data(files["west.RData"])["west"]
    values = west["x"].T
    genes = pd.DataFrame(index=range(1, len(values) + 1))
    samples = pd.DataFrame({"nodes": west["y"]}, range(1, values.shape[1] + 1))
    return Dataset.of(values, genes, samples, "standardized").noting(NOTE)
