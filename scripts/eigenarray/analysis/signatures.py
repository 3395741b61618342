"""What the methods need that take a signature from another analysis's gene tree."""

import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.signature_settings import SignatureContrast
from eigenarray.core import arrays, columns
from eigenarray.core.arrays import Floats
from eigenarray.core.errors import InputError
from eigenarray.stats.structure.trees import Tree


def clustered(job: Job, analysis: str) -> tuple[pd.DataFrame, pd.DataFrame, Tree]:
    """Return a `cluster` analysis's matrix, the sheet in its columns' order, and its gene tree."""
    result = job.needed[analysis]
    matrix = result.table("matrix")
    merges = result.table("gene_tree")
    if merges.empty or not matrix.columns.isin(job.data.samples.index).all():
        raise InputError(f"'{analysis}' must be a hierarchical clustering of these samples.")
    return matrix, job.data.samples.loc[matrix.columns], Tree(merges.to_numpy(dtype=float))


def mean_differences(
    matrix: pd.DataFrame, sheet: pd.DataFrame, contrast: SignatureContrast
) -> Floats:
    """Return each gene's mean in the contrast's high samples, less its mean in the low ones.

    `matrix` is genes x samples, and `sheet` has a row for each of those samples.
    """
    values = matrix.to_numpy()
    high = columns.chosen(sheet, contrast.high)
    low = columns.chosen(sheet, contrast.low) & ~high
    return arrays.mean(values[:, high]) - arrays.mean(values[:, low])
