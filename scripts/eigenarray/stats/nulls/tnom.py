"""The threshold number of misclassifications (Ben-Dor, Friedman and Yakhini 2001)."""

from functools import cache
from math import comb

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.compiling import njit


@cache
def exact_p(size0: int, size1: int) -> Floats:
    """Return P(TNoM <= s) under random labels, for s from 0 to the smaller class's size.

    `size0` and `size1` are the classes' sizes. Lattice paths are counted by reflection, in exact
    integers. Tied values can only raise a score, so with ties the p-value is conservative.
    """
    total = size0 + size1
    smaller = min(size0, size1)
    paths = comb(total, size1)
    p = np.ones(smaller + 1)
    for s in range(smaller):
        width = total - 2 * s
        inside = sum(comb(total, k) for k in range(size1 % width, total + 1, width))
        inside -= sum(comb(total, k) for k in range(s % width, total + 1, width))
        p[s] = (paths - inside) / paths
    return p


class Sorted:
    """The order of each gene's values in genes x samples, which is all that TNoM looks at."""

    def __init__(self, values: Floats) -> None:
        self._order = np.argsort(values, axis=1, kind="stable")
        ordered = np.take_along_axis(values, self._order, axis=1)
        self._seen = ~np.isnan(ordered)
        self._can_cut = ordered[:, 1:] > ordered[:, :-1]

    def scores(self, labels: Ints) -> tuple[Ints, Floats]:
        """Return each gene's fewest errors at any threshold, and their p-value.

        `labels` is 0 or 1 for each sample. The p-value is NaN if the gene has no value in a class.
        """
        ones = np.cumsum(self._seen & (labels == 1)[self._order], axis=1, dtype=np.int32)
        zeros = np.cumsum(self._seen, axis=1, dtype=np.int32) - ones
        size0, size1 = zeros[:, -1], ones[:, -1]
        errors = (ones + size0[:, None] - zeros)[:, :-1]
        either_way = np.minimum(errors, (size0 + size1)[:, None] - errors)
        scores = np.minimum(
            either_way.min(axis=1, where=self._can_cut, initial=len(labels)),
            np.minimum(size0, size1),
        )
        p = np.full(len(scores), np.nan)
        # Gaps give genes different class sizes. Each pair of sizes is looked up once.
        base = len(labels) + 1
        keys = size0 * base + size1
        for key in np.unique(keys[(size0 > 0) & (size1 > 0)]):
            genes = keys == key
            p[genes] = exact_p(*divmod(int(key), base))[scores[genes]]
        return scores.astype(np.int64), p


@njit(cache=True, nogil=True)
def _surprise(walks: np.ndarray, size1: int, chances: Floats) -> tuple[float, int]:
    """Return the surprise of the excess of low scores, and the score where it is greatest.

    Surprise is -log of Chernoff's bound on the binomial tail. `walks` is places x genes: ones minus
    zeros among the samples up to that place in the gene's order.
    """
    samples, genes = walks.shape
    low, high = np.zeros(genes, np.int16), np.zeros(genes, np.int16)
    for place in range(samples):
        walk = walks[place]
        for g in range(genes):
            low[g] = walk[g] if walk[g] < low[g] else low[g]
            high[g] = walk[g] if walk[g] > high[g] else high[g]
    counts = np.zeros(samples, np.int64)
    for g in range(genes):
        counts[min(samples - size1 + low[g], size1 - high[g])] += 1
    best = 0.0
    where = 0
    found = 0
    for score in range(min(size1, samples - size1)):
        found += counts[score]
        share = found / genes
        chance = chances[size1, score]
        if share > chance:
            value = found * np.log(share / chance)
            if found < genes:
                value += (genes - found) * np.log((1 - share) / (1 - chance))
            if value > best:
                best, where = value, score
    return best, where


@njit(cache=True, nogil=True)
def _flip(walks: np.ndarray, places: np.ndarray, step: int) -> None:
    """Add `step` to every gene's walk from this sample's place onwards."""
    change, nothing = np.int16(step), np.int16(0)
    for place in range(len(walks)):
        walk = walks[place]
        here = np.int16(place)
        for g in range(len(places)):
            walk[g] += change if places[g] <= here else nothing


@njit(cache=True, nogil=True)
def _climb(places: np.ndarray, labels: Ints, fewest: int, chances: Floats) -> tuple[float, int]:
    """Flip single labels, in place, for as long as that adds surprise."""
    walks = np.zeros(places.shape, np.int16)
    size1 = 0
    for sample in range(len(labels)):
        _flip(walks, places[sample], 2 * labels[sample] - 1)
        size1 += labels[sample]
    best, where = _surprise(walks, size1, chances)
    sample = failures = 0
    while failures < len(labels):
        change = 1 - 2 * labels[sample]
        failures += 1
        if fewest <= size1 + change <= len(labels) - fewest:
            _flip(walks, places[sample], 2 * change)
            value, score = _surprise(walks, size1 + change, chances)
            if value > best:
                best, where = value, score
                failures = 0
                size1 += change
                labels[sample] += change
            else:
                _flip(walks, places[sample], -2 * change)
        sample = (sample + 1) % len(labels)
    return best, where


@cache
def _chances(samples: int) -> Floats:
    table = np.ones((samples + 1, samples))
    for size1 in range(1, samples):
        p = exact_p(samples - size1, size1)
        table[size1, : len(p)] = p
    return table.clip(min=1e-300)


def most_surprising_split(
    values: Floats, *, starts: int, fewest: int, generator: np.random.Generator
) -> tuple[Ints, float, int]:
    """Return the best split's labels, its surprise, and the score up to which genes make it.

    `values` is genes x samples, with no ties or gaps. Each of `starts` hill climbs begins at a
    random gene's split at its median, and keeps `fewest` samples on each side (Ben-Dor et al.
    2001).
    """
    samples = values.shape[1]
    ranks = np.argsort(np.argsort(values, axis=1), axis=1)
    places = np.ascontiguousarray(ranks.T, dtype=np.int16)
    tried = [
        (places[:, gene] >= samples // 2).astype(np.int64)
        for gene in generator.integers(len(values), size=starts)
    ]
    found = [_climb(places, labels, fewest, _chances(samples)) for labels in tried]
    best = found.index(max(found))
    surprise, cut = found[best]
    # The first sample is always on side 0.
    return tried[best] ^ tried[best][0], surprise, cut
