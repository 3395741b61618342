"""One- and two-group statistics from sums over the smaller group. Signs are group 1 minus group 0.

The kernels run across genes, so that they vectorize, and use no BLAS, so that the
number of threads cannot change a bit of the result.
"""

import numpy as np

from eigenarray.core.arrays import Floats, Ints, centred
from eigenarray.stats.nulls.layout import aligned, in_lanes, padded, unit_scales
from eigenarray.stats.nulls.statistic import (
    ONE_SAMPLE,
    POOLED,
    SIGNAL_TO_NOISE,
    WELCH,
    WILCOXON,
    Scorer,
)


def _scorer(values: Floats, kind: int, fudge: float = 0.0) -> Scorer:
    from eigenarray.stats.nulls.kernels.groups import kernel

    genes, samples = values.shape
    present = ~np.isnan(values)
    # Each gene is summed along its own row, so that its bits do not depend on the tile.
    rows = np.ascontiguousarray(np.where(present, values, 0.0))
    squares = np.square(rows).sum(axis=1)
    scales = np.ones(genes) if kind == WILCOXON else unit_scales(squares)
    rows *= scales[:, None]
    missing = samples - np.count_nonzero(present, axis=1)
    sums = [missing, rows.sum(axis=1), squares * scales * scales, fudge * scales]
    totals = in_lanes(np.array(sums))
    x = in_lanes(rows.T)
    gaps = bool(missing.any())
    seen = in_lanes(present.T) if gaps else x

    def scorer(labels: Ints) -> Floats:
        ones = np.count_nonzero(labels[0])
        summed = 1 if kind == ONE_SAMPLE or 2 * ones <= samples else 0
        size = ones if summed else samples - ones
        # Between equal groups Welch's t is the pooled t, which needs no sums of squares.
        equal = kind == WELCH and 2 * ones == samples
        scores = kernel(kind, POOLED if equal else kind, gaps, bool(fudge > 0))
        found = aligned(len(labels), padded(genes))
        scores(x, seen, totals, labels, summed, 1.0 * size, found)
        return np.ascontiguousarray(found[:, :genes])

    return scorer


def welch_t(values: Floats) -> Scorer:
    """(m1 - m0) / sqrt(v1 / n1 + v0 / n0)."""
    return _scorer(centred(values), WELCH)


def pooled_t(values: Floats, fudge: float = 0.0) -> Scorer:
    """(m1 - m0) / (pooled standard error + fudge): Student's t, or with a fudge SAM's d."""
    return _scorer(centred(values), POOLED, fudge)


def signal_to_noise(values: Floats) -> Scorer:
    """(m1 - m0) / (s1 + s0) (Golub et al. 1999)."""
    return _scorer(centred(values), SIGNAL_TO_NOISE)


def wilcoxon(values: Floats) -> Scorer:
    """Group 1's centred sum of mid-ranks over sqrt(n1 n0 (n + 1) / 12), as in R's multtest."""
    from scipy.stats import rankdata  # a second of import that the other statistics are spared

    return _scorer(centred(rankdata(values, axis=1, nan_policy="omit")), WILCOXON)


def one_sample_t(values: Floats, fudge: float = 0.0) -> Scorer:
    """mean / (standard error + fudge), after flipping the signs of the samples labelled 1."""
    return _scorer(values, ONE_SAMPLE, fudge)
