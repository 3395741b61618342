"""The statistics of one group, two or several, for many relabellings at once.

Each public function is a `Statistic`: it takes genes x samples, and returns their `Scorer`. Signs
are group 1 minus group 0, and m, v, s and n are a group's mean, variance, SD and size.

The kernels run across genes, so that they vectorize, and use no BLAS, so that the number of threads
cannot change a bit of the result. Of two groups, only the smaller is summed.
"""

import numpy as np

from eigenarray.core.arrays import Floats, Ints, centred, complete, varies
from eigenarray.stats.nulls.layout import LANES, aligned, in_lanes, padded, unit_scales
from eigenarray.stats.nulls.relabelling import by_label
from eigenarray.stats.nulls.statistic import (
    ONE_SAMPLE,
    POOLED,
    SIGNAL_TO_NOISE,
    WELCH,
    WILCOXON,
    Scorer,
)


class _Genes:
    """Genes x samples, laid out for the kernel that allows for `gaps` or the one that does not."""

    def __init__(self, values: Floats, kind: int, fudge: float, *, gaps: bool) -> None:
        present = ~np.isnan(values)
        # Each gene is summed along its own row, so that its bits do not depend on the others.
        rows = np.ascontiguousarray(np.where(present, values, 0.0))
        squares = np.square(rows).sum(axis=1)
        scales = np.ones(len(rows)) if kind == WILCOXON else unit_scales(squares)
        rows *= scales[:, None]
        sums = [present.sum(axis=1), rows.sum(axis=1), squares * scales * scales, fudge * scales]
        x = in_lanes(rows.T)
        self._arrays = x, in_lanes(present.T) if gaps else x, in_lanes(np.array(sums))
        self._genes, self._samples = values.shape
        self._kind = kind
        self._gaps = gaps
        self._fudged = bool(fudge > 0)

    def scores(self, words: Ints, size: int, sign: float) -> Floats:
        """Return relabellings x genes, from the `size` samples that each row of `words` marks."""
        from eigenarray.stats.nulls.kernels.groups import kernel

        # Between equal groups Welch's t is the pooled t, which needs no sums of squares.
        equal = self._kind == WELCH and 2 * size == self._samples and size > 1 and not self._gaps
        fill = kernel(POOLED if equal else self._kind, self._gaps, self._fudged)
        found = aligned(len(words), padded(self._genes))
        fill(*self._arrays, words, float(size), sign, np.empty((3, len(words), LANES)), found)
        return found[:, : self._genes]


def _scorer(values: Floats, kind: int, fudge: float = 0.0) -> Scorer:
    """Return the scorer of a statistic, whose `kind` is a constant such as `WELCH`.

    All genes go through the kernel that suits most of them, with gaps or without, and the others
    are redone.
    """
    from eigenarray.stats.nulls.kernels.groups import as_words

    gapped = ~complete(values)
    mostly = bool(2 * gapped.sum() > len(gapped))
    others = np.flatnonzero(gapped != mostly)
    genes = _Genes(values, kind, fudge, gaps=mostly)
    redone = _Genes(values[others], kind, fudge, gaps=not mostly) if len(others) else None

    def scorer(labels: Ints) -> Floats:
        samples = labels.shape[1]
        ones = int(np.count_nonzero(labels[0]))
        summed = 1 if kind == ONE_SAMPLE or 2 * ones <= samples else 0
        words = as_words(labels, summed)
        size = ones if summed else samples - ones
        sign = 1.0 if summed else -1.0
        found = np.ascontiguousarray(genes.scores(words, size, sign))
        if redone:
            found[:, others] = redone.scores(words, size, sign)
        return found

    return scorer


def welch_t(values: Floats) -> Scorer:
    """Score genes by Welch's t, (m1 - m0) / sqrt(v1 / n1 + v0 / n0)."""
    return _scorer(centred(values), WELCH)


def pooled_t(values: Floats, fudge: float = 0.0) -> Scorer:
    """Score genes by Student's t or by SAM's d, (m1 - m0) / (pooled standard error + `fudge`)."""
    return _scorer(centred(values), POOLED, fudge)


def signal_to_noise(values: Floats) -> Scorer:
    """Score genes by (m1 - m0) / (s1 + s0) (Golub et al. 1999)."""
    return _scorer(centred(values), SIGNAL_TO_NOISE)


def wilcoxon(values: Floats) -> Scorer:
    """Score genes by group 1's centred sum of mid-ranks over sqrt(n1 n0 (n + 1) / 12)."""
    from scipy.stats import rankdata  # a second of import that the other statistics are spared

    return _scorer(centred(rankdata(values, axis=1, nan_policy="omit")), WILCOXON)


def one_sample_t(values: Floats, fudge: float = 0.0) -> Scorer:
    """Score genes by mean / (standard error + `fudge`). A label of 1 flips a value's sign."""
    return _scorer(values, ONE_SAMPLE, fudge)


def one_way_f(values: Floats) -> Scorer:
    """Score genes by the F of a one-way ANOVA, among the groups in which each has values."""
    from eigenarray.stats.nulls.kernels.groups import one_way

    present = ~np.isnan(values)
    rows = np.ascontiguousarray(np.where(present, centred(values), 0.0))
    # A constant gene must not vary in its last bits once it is centred.
    rows[~varies(values)] = 0.0
    totals = in_lanes(np.array([present.sum(axis=1), np.square(rows).sum(axis=1)]))
    x = in_lanes(rows.T)
    seen = x[:0] if present.all() else in_lanes(present.T)

    def scorer(labels: Ints) -> Floats:
        edges = np.append(0, np.cumsum(np.bincount(labels[0])))
        found = aligned(len(labels), padded(len(rows)))
        one_way(x, seen, totals, by_label(labels, edges[:-1]), edges, found)
        return np.ascontiguousarray(found[:, : len(rows)])

    return scorer
