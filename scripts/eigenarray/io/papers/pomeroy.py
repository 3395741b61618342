"""Pomeroy et al. 2002: 42 brain samples of five kinds."""

from pathlib import Path

import pandas as pd

from eigenarray.core.dataset import Dataset
from eigenarray.io.papers.r_data import read_r_data

NOTE = (
    "This copy was filtered to 5597 genes and standardized by others, and names neither genes "
    "nor classes."
)


def load(files: dict[str, Path]) -> Dataset:
    """The standardized values, with each sample's class as a number."""
    brain = read_r_data(files["brain.rda"])
    values = brain["brain.x"].T
    genes = pd.DataFrame(index=range(1, len(values) + 1))
    samples = pd.DataFrame({"class": brain["brain.y"].astype(int)}, range(1, values.shape[1] + 1))
    return Dataset.of(values, genes, samples, "standardized").noting(NOTE)
