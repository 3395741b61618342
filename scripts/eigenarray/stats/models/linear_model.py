"""Ordinary least squares for every gene, with and without a comparison's tested terms."""

from dataclasses import dataclass, replace

import numpy as np

from eigenarray.core.arrays import Floats, ratio
from eigenarray.design.linear import LinearModel
from eigenarray.stats.models.least_squares import batches


@dataclass(frozen=True)
class Fit:
    """One value a gene. `effect` and `unscaled_error` need a single tested term."""

    effect: Floats
    unscaled_error: Floats
    variance: Floats
    df: Floats
    tested_mean_square: Floats
    tested_df: Floats


def null_residuals(values: Floats, model: LinearModel) -> Floats:
    """What is left of each value once blocks and covariates are taken out."""
    residuals = np.empty(values.shape)
    for batch in batches(values, model.null):
        residuals[batch.genes] = np.where(batch.weights > 0, batch.residuals, np.nan)
    return residuals


def fit(values: Floats, model: LinearModel) -> Fit:
    """All fields are NaN for a gene whose observed samples say nothing on the tested terms.

    With x and y a tested term's and a gene's residuals on the other terms, the effect is x'y / x'x.
    """
    fields = np.full((6, len(values)), np.nan)
    found = Fit(*fields)
    for full in batches(values, model.whole):
        genes = full.genes
        null = replace(full, model=model.null)
        df = full.freedom.sum(axis=1).round()
        tested_df = null.freedom.sum(axis=1).round() - df
        explained = np.square(null.residuals - full.residuals).sum(axis=1)
        found.df[genes] = df
        found.tested_df[genes] = tested_df
        found.variance[genes] = ratio(np.square(full.residuals).sum(axis=1), df)
        found.tested_mean_square[genes] = ratio(explained, tested_df)
        if model.tested.shape[1] == 1:
            term = replace(null, values=np.broadcast_to(model.tested.T, null.weights.shape))
            squares = np.square(term.residuals).sum(axis=1)
            found.effect[genes] = ratio((term.residuals * null.residuals).sum(axis=1), squares)
            found.unscaled_error[genes] = ratio(1.0, np.sqrt(squares))
    fields[:, found.tested_df == 0] = np.nan
    return found
