"""The statistics of one or two groups, for a run of genes at a time."""

from collections.abc import Callable
from functools import cache

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.kernels.lanes import (
    Lanes,
    filled,
    inverse_root,
    load,
    lowest_bit,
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
    """Return the statistic from one group's size, sum and sum of squares, and those of all values.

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
        defined = ((within > floor) | fudged) & (n1 * n0 * (n - 2.0) > 0.0)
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
def as_words(labels: Ints, summed: int) -> Ints:
    """Return relabellings x words, with a bit set for each sample whose label is `summed`."""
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
def kernel(kind: int, gaps: bool, fudged: bool) -> Callable[..., None]:
    """Return the compiled loop of one `kind` of statistic, with or without gaps and a fudge.

    The loop sums the `size` samples that `words` mark, and fills `found` as relabellings x genes.
    `x` (the values), `seen` (1 for a value) and `totals` (each gene's count, sum, sum of squares
    and fudge) are laid out by `in_lanes`. `so_far` is room for partial sums.
    """
    needs_squares = kind in (WELCH, SIGNAL_TO_NOISE)

    def scores(
        x: Floats,
        seen: Floats,
        totals: Floats,
        words: Ints,
        size: float,
        sign: float,
        so_far: Floats,
        found: Floats,
    ) -> None:
        runs, samples, _ = x.shape
        draws, length = words.shape
        for run in range(runs):
            for first in range(0, length, WORDS_AT_ONCE):
                end = first + WORDS_AT_ONCE if first + WORDS_AT_ONCE < length else length
                for b in range(draws):
                    s = q = count = filled(0.0)
                    if first:
                        s = load(so_far, (0, b, 0))
                        q = load(so_far, (1, b, 0))
                        if gaps:
                            count = load(so_far, (2, b, 0))
                    for place in range(first, end):
                        # Unsigned: taking 1 from the top bit alone would overflow a signed word.
                        word = np.uint64(words[b, place])
                        # Two samples a step, so that a sum waits for itself half as often.
                        while word:
                            one = WORD * place + np.int64(lowest_bit(word))
                            word &= word - np.uint64(1)
                            value = load(x, (run, one, 0))
                            square = value * value
                            present = load(seen, (run, one, 0))
                            if word:
                                other = WORD * place + np.int64(lowest_bit(word))
                                word &= word - np.uint64(1)
                                second = load(x, (run, other, 0))
                                value += second
                                square = multiply_add(second, second, square)
                                present += load(seen, (run, other, 0))
                            s += value
                            if needs_squares:
                                q += square
                            if gaps:
                                count += present
                    if end < length:
                        store(so_far, (0, b, 0), s)
                        store(so_far, (1, b, 0), q)
                        if gaps:
                            store(so_far, (2, b, 0), count)
                        continue
                    if gaps:
                        n1 = count
                        n = load(totals, (run, 0, 0))
                    else:
                        n1 = size
                        n = float(samples)
                    sums = s, q, load(totals, (run, 1, 0)), load(totals, (run, 2, 0))
                    t = _statistic(kind, fudged, n1, n, sums, load(totals, (run, 3, 0)))
                    store(found, (b, run * LANES), sign * t)

    # Numba names its cache files and symbols after this; closures that share it get mixed up.
    scores.__qualname__ += f"_{kind}_{gaps}_{fudged}"
    return njit(cache=True, nogil=True, error_model="numpy")(scores)


@njit(cache=True, nogil=True, error_model="numpy")
def one_way(
    x: Floats, seen: Floats, totals: Floats, order: Ints, edges: Ints, found: Floats
) -> None:
    """Fill `found` (relabellings x genes) with the F of the centred genes `x`.

    Each row of `order` lists the samples, with one group after another between `edges`. `x`, `seen`
    (1 for a value; empty if there are no gaps) and `totals` (each gene's count and sum of squares)
    are laid out by `in_lanes`.
    """
    for run in range(len(x)):
        n = load(totals, (run, 0, 0))
        squares = load(totals, (run, 1, 0))
        for b in range(len(order)):
            between = groups = filled(0.0)
            for group in range(len(edges) - 1):
                start = edges[group]
                end = edges[group + 1]
                s = count = filled(0.0)
                for place in range(start, end):
                    s += load(x, (run, order[b, place], 0))
                if len(seen):
                    for place in range(start, end):
                        count += load(seen, (run, order[b, place], 0))
                    share = where(count > 0.0, 1.0 / count, 0.0)
                else:
                    share = filled(1.0 / (end - start))
                between = multiply_add(s * share, s, between)
                groups += where(share > 0.0, 1.0, 0.0)
            within = squares - between
            f = between * (n - groups) / (within * (groups - 1.0))
            defined = (within > NO_SPREAD * squares) & (n > groups) & (groups > 1.0)
            store(found, (b, run * LANES), where(defined, f, np.nan))
