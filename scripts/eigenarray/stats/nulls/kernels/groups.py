"""The statistics of one or two groups, for a run of genes at a time."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.kernels.lanes import (
    Lanes,
    bits,
    filled,
    inverse_root,
    load,
    multiply_add,
    root,
    store,
    where,
)
from eigenarray.stats.nulls.layout import LANES
from eigenarray.stats.nulls.statistic import (
    NO_SPREAD,
    ONE_SAMPLE,
    POOLED,
    SIGNAL_TO_NOISE,
    WELCH,
    WILCOXON,
)

# A relabelling is a bit for each sample, in words of this many.
WORD = 64
# So many words' samples stay in the fastest cache while every relabelling passes over them.
WORDS_AT_ONCE = 2


@njit(cache=True, error_model="numpy", inline="always")
def _statistic(
    kind: int, fudged: bool, n1: Lanes, n: Lanes, sums: tuple[Lanes, ...], fudge: Lanes
) -> Lanes:
    """From one group's size, sum and sum of squares, and those of all values.

    Except for one sample, values are centred, so the other group's sum is -s. Sizes are divided
    apart from the sums: without gaps they are plain numbers, and are divided once for all lanes.
    """
    s, q, total, squares = sums
    floor = NO_SPREAD * squares
    n0 = n - n1
    if kind == WILCOXON:
        z = s * (1.0 / root(n1 * n0 * (n + 1.0) / 12.0))
        return where((n1 * n0 > 0.0) & (squares > 0.0), z, np.nan)
    if kind == ONE_SAMPLE:
        effect = (total - 2.0 * s) * (1.0 / n)
        within = squares - n * effect * effect
        variance = within * (1.0 / (n * (n - 1.0)))
        defined = (within > floor) | fudged
    elif kind == POOLED:
        weight = n / (n1 * n0)
        effect = s * weight
        within = squares - s * effect
        variance = within * (weight / (n - 2.0))
        defined = ((within > floor) | fudged) & (n1 * n0 > 0.0)
    else:
        # One division gives all four inverses. With gaps it is made in every lane.
        pairs1 = n1 * (n1 - 1.0)
        pairs0 = n0 * (n0 - 1.0)
        inverse = 1.0 / (pairs1 * pairs0)
        per_pair1 = inverse * pairs0
        per_pair0 = inverse * pairs1
        mean1 = s * (per_pair1 * (n1 - 1.0))
        mean0 = s * (per_pair0 * (n0 - 1.0))
        effect = mean1 + mean0
        ss1 = q - s * mean1
        ss0 = squares - q - s * mean0
        defined = (ss1 + ss0 > floor) & (pairs1 * pairs0 > 0.0)
        if kind == SIGNAL_TO_NOISE:
            sd1 = root(where(ss1 > floor, ss1, 0.0) * (per_pair1 * n1))
            sd0 = root(where(ss0 > floor, ss0, 0.0) * (per_pair0 * n0))
            return where(defined, effect / (sd1 + sd0), np.nan)
        variance = ss1 * per_pair1 + ss0 * per_pair0
    if fudged:
        error = root(where(variance < 0.0, 0.0, variance)) + fudge
        return where(defined, effect / error, np.nan)
    return where(defined, effect * inverse_root(variance), np.nan)


@njit(cache=True, nogil=True)
def _as_words(labels: Ints, summed: int) -> Ints:
    """Relabellings x words."""
    draws, samples = labels.shape
    words = np.empty((draws, (samples + WORD - 1) // WORD), np.int64)
    for b in range(draws):
        for place in range(words.shape[1]):
            first = WORD * place
            word = 0
            for bit in range(WORD if first + WORD < samples else samples - first):
                word |= (labels[b, np.uint64(first + bit)] == summed) << bit
            words[b, place] = word
    return words


@cache
def kernel(kind: int, gapless_kind: int, gaps: bool, fudged: bool) -> Callable[..., None]:
    """One compiled loop for each statistic, which sums the `size` samples labelled `summed`.

    A gene with no gap gets the same bits whether or not others in its tile have `gaps`.
    """
    needs_squares = gapless_kind in (WELCH, SIGNAL_TO_NOISE)

    def scores(
        x: Floats,
        seen: Floats,
        totals: Floats,
        labels: Ints,
        summed: int,
        size: float,
        found: Floats,
    ) -> None:
        words = _as_words(labels, summed)
        runs, samples, _ = x.shape
        draws, length = words.shape
        so_far = np.empty((3, draws, LANES))
        for run in range(runs):
            missing = load(totals, (run, 0, 0))
            gapped = gaps and bits(missing > 0.0) != 0
            for first in range(0, length, WORDS_AT_ONCE):
                end = first + WORDS_AT_ONCE if first + WORDS_AT_ONCE < length else length
                for b in range(draws):
                    s = q = count = filled(0.0)
                    if first:
                        s = load(so_far, (0, b, 0))
                        q = load(so_far, (1, b, 0))
                        if gapped:
                            count = load(so_far, (2, b, 0))
                    for place in range(first, end):
                        word = words[b, place]
                        while word:
                            sample = WORD * place + trailing_zeros(word)
                            word &= word - 1
                            value = load(x, (run, sample, 0))
                            s += value
                            if needs_squares or gapped:
                                q = multiply_add(value, value, q)
                            if gapped:
                                count += load(seen, (run, sample, 0))
                    if end < length:
                        store(so_far, (0, b, 0), s)
                        store(so_far, (1, b, 0), q)
                        if gapped:
                            store(so_far, (2, b, 0), count)
                        continue
                    sums = s, q, load(totals, (run, 1, 0)), load(totals, (run, 2, 0))
                    fudge = load(totals, (run, 3, 0))
                    t = _statistic(gapless_kind, fudged, size, 1.0 * samples, sums, fudge)
                    if gaps and gapped:
                        own = _statistic(kind, fudged, count, samples - missing, sums, fudge)
                        t = where(missing > 0.0, own, t)
                    store(found, (b, run * LANES), (2.0 * summed - 1.0) * t)

    # Numba names its cache files and symbols after this; closures that share it get mixed up.
    scores.__qualname__ += f"_{kind}_{gapless_kind}_{gaps}_{fudged}"
    return njit(cache=True, nogil=True, error_model="numpy")(scores)
