"""t and F of a linear model with blocks and covariates, under relabelling.

Freedman and Lane's scheme: the residuals of the model without the tested terms stay
put, and whole rows of the design move within blocks.
"""

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints, ratio
from eigenarray.design.linear import LinearModel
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


def model_statistic(model: LinearModel, labels: Ints, fudge: float = 0.0) -> Statistic:
    """t for one tested term, F for several. Samples with equal labels share a row of the design."""
    assert model.blocks is not None
    blocks = model.blocks
    basis = model.basis()
    only_groups = blocks.max() == 0 and basis.columns.shape[1] == basis.tested == labels.max()
    if only_groups and basis.tested > 1:
        return one_way_f
    design = np.zeros((labels.max() + 1, basis.columns.shape[1]))
    design[labels] = basis.columns
    samples, terms = basis.columns.shape

    def prepare(values: Floats) -> Scorer:
        from eigenarray.stats.nulls.kernels import models

        residuals = null_residuals(values, model)
        absent = np.isnan(residuals)
        gaps, free = _gaps(absent, blocks)
        gapped = len(values) if absent.any() else 0
        residuals[absent] = 0.0
        scales = unit_scales(np.square(residuals).sum(axis=1))
        residuals *= scales[:, None]
        by_gene = np.array([np.square(residuals).sum(axis=1), free, fudge * basis.length * scales])

        def scorer(drawn: Ints) -> Floats:
            draws = padded(len(drawn))
            moved = aligned(samples, terms, draws)
            models.move(design, drawn, moved)
            effects = (residuals @ moved.reshape(samples, -1)).reshape(len(residuals), terms, draws)
            shown = aligned(gapped, 3, draws)
            if gapped:
                models.allow_for_gaps(effects, moved, gaps, basis.tested, shown)
            found = aligned(len(residuals), draws)
            models.scores(effects, shown, by_gene, basis.tested, found)
            return np.ascontiguousarray(found[:, : len(drawn)]).T

        return scorer

    return prepare
