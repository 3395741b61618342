"""t and F of a linear model with blocks and covariates, under relabelling.

Freedman and Lane's scheme: the residuals of the model without the tested terms stay
put, and whole rows of the design move within blocks.
"""

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints, ratio
from eigenarray.design.linear import LinearModel
from eigenarray.design.model import ALIASED
from eigenarray.stats.models.linear_model import null_residuals
from eigenarray.stats.nulls.group_statistics import one_way_f
from eigenarray.stats.nulls.layout import aligned, padded, unit_scales
from eigenarray.stats.nulls.statistic import Scorer, Statistic


def _gaps(absent: Bools, blocks: Ints) -> tuple[tuple[Ints, Ints, Floats], Ints]:
    """Each gene's missing samples by block, and the df that its values have within the blocks.

    A block's last gap comes with 1 / its number of values (0 if it has none), the others with -1.
    """
    by_block = np.argsort(blocks, kind="stable")
    genes, places = np.nonzero(absent[:, by_block])
    missing = by_block[places]
    left = np.tile(np.bincount(blocks), (len(absent), 1))
    np.subtract.at(left, (genes, blocks[missing]), 1)
    last = np.diff(genes * len(blocks) + blocks[missing], append=-1) != 0
    recentring = np.where(last, np.nan_to_num(ratio(1.0, left[genes, blocks[missing]])), -1.0)
    starts = np.searchsorted(genes, np.arange(len(absent) + 1))
    return (starts, missing, recentring), np.maximum(left - 1, 0).sum(axis=1)


def _tested_columns(model: LinearModel) -> tuple[Floats, float]:
    """Return the part of the whole model's basis that is orthogonal to the null model's.

    A single column has the sign of its term. The second value is then the length of that term once
    the blocks and covariates are taken out, and otherwise NaN.
    """
    null = model.null.basis
    whole = model.whole.basis
    columns = whole @ np.linalg.svd(null.T @ whole)[2][null.shape[1] :].T
    if model.tested_df != 1:
        return columns, np.nan
    projections = columns[:, 0] @ model.tested
    first = projections[np.argmax(np.abs(projections) > ALIASED * np.abs(projections).max())]
    return columns * np.sign(first), float(abs(first))


def model_statistic(model: LinearModel, labels: Ints, fudge: float = 0.0) -> Statistic:
    """t for one tested term, F for several. Samples with equal labels share a row of the design."""
    assert model.blocks is not None
    blocks = model.blocks
    tested_df = model.tested_df
    tested, length = _tested_columns(model)
    basis = np.hstack([model.null.basis, tested])
    samples, terms = basis.shape
    only_groups = blocks.max() == 0 and terms == tested_df == labels.max()
    if only_groups and tested_df > 1:
        return one_way_f
    design = np.zeros((labels.max() + 1, terms))
    design[labels] = basis

    def prepare(values: Floats) -> Scorer:
        from eigenarray.stats.nulls.kernels import models

        residuals = null_residuals(values, model)
        absent = np.isnan(residuals)
        gaps, free = _gaps(absent, blocks)
        gapped = len(values) if absent.any() else 0
        residuals[absent] = 0.0
        scales = unit_scales(np.square(residuals).sum(axis=1))
        residuals *= scales[:, None]
        by_gene = np.array([np.square(residuals).sum(axis=1), free, fudge * length * scales])

        def scorer(drawn: Ints) -> Floats:
            draws = padded(len(drawn))
            moved = aligned(samples, terms, draws)
            models.move(design, drawn, moved)
            effects = (residuals @ moved.reshape(samples, -1)).reshape(len(residuals), terms, draws)
            shown = aligned(gapped, 3, draws)
            if gapped:
                models.allow_for_gaps(effects, moved, gaps, tested_df, shown)
            found = aligned(len(residuals), draws)
            models.scores(effects, shown, by_gene, tested_df, found)
            return np.ascontiguousarray(found[:, : len(drawn)]).T

        return scorer

    return prepare
