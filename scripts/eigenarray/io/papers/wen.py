"""Wen et al. 1998: 112 genes through the development of the rat spinal cord."""

from pathlib import Path

import pandas as pd

from eigenarray.core.dataset import Dataset
from eigenarray.io.papers.r_data import read_r_data

NOTE = (
    "This copy has no gene names and no published waves; each gene is scaled to a maximum of 1, "
    "and its function classes are numbers. Stages 1 to 9 are embryonic days 11 to 21, days 0 to "
    "14 after birth, and adult."
)


def load(files: dict[str, Path]) -> Dataset:
    """The scaled values, with each gene's function class."""
    table = read_r_data(files["ratcns.rda"])["ratcns"]
    values = table.iloc[:, :9]
    classes = table[["class1", "class2"]].astype(int)
    genes = classes.set_axis(["function_class", "function_subclass"], axis=1)
    periods = ["embryo"] * 5 + ["born"] * 4
    samples = pd.DataFrame({"stage": range(1, 10), "period": periods}, values.columns)
    return Dataset.of(values.to_numpy(), genes, samples, "linear").noting(NOTE)
