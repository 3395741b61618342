"""Gene selection inside folds: the genes that separate the classes best in each training set."""

from functools import cached_property
from typing import Literal

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints, chunks
from eigenarray.stats.compiling import njit
from eigenarray.stats.learning.separation import Separation

Criterion = Literal["f", "signal_to_noise"]
SPLITS_AT_ONCE = 50


@njit(cache=True, nogil=True)
def _insert_best(
    scores: Floats, genes: int, peaks: Floats, bounds: Floats, room: tuple[Ints, Floats], tops: Ints
) -> None:
    """Fill each row of `tops` by insertion, from the groups whose peak reaches its bound."""
    likely, kept = room
    keep = len(kept)
    groups = peaks.shape[1]
    for row in range(len(scores)):
        bound = bounds[row]
        # These lists are made without a branch, which the processor could not foresee.
        high = 0
        for group in range(groups):
            likely[high] = group
            high += peaks[row, group] >= bound
        end = high
        for first in range(0, genes, groups):
            for k in range(high):
                gene = first + likely[k]
                likely[end] = gene
                end += gene < genes and scores[row, gene] >= bound
        filled = 0
        for k in range(high, end):
            score = scores[row, likely[k]]
            if filled == keep and score <= kept[keep - 1]:
                continue
            filled += filled < keep
            place = filled - 1
            while place > 0 and kept[place - 1] < score:
                kept[place], tops[row, place] = kept[place - 1], tops[row, place - 1]
                place -= 1
            kept[place], tops[row, place] = score, likely[k]


def _best(scores: Floats, genes: int, keep: int) -> Ints:
    """In each row, the best of the first `genes` columns, best first; of equals, the earlier."""
    # Genes are dealt into groups. The peaks of `keep` groups bound the cut from below, and closely.
    groups = min(genes, 8 * keep)
    left_over = genes % groups
    peaks = scores[:, : genes - left_over].reshape(len(scores), -1, groups).max(axis=1)
    peaks[:, :left_over] = np.maximum(peaks[:, :left_over], scores[:, genes - left_over : genes])
    bounds = np.partition(peaks, -keep, axis=1)[:, -keep].copy()
    tops = np.empty((len(scores), keep), np.int64)
    room = np.empty(groups + genes + 1, np.int64), np.empty(keep)
    _insert_best(scores, genes, peaks, bounds, room, tops)
    return tops


@njit(cache=True, nogil=True)
def _take_turns(tops: Ints, places: Ints, taken_in: Ints, chosen: Ints) -> None:
    """In each split, each class in turn takes its best gene that is still free."""
    splits, classes, keep = tops.shape
    for split in range(splits):
        for turn in range(keep):
            label = turn % classes
            while taken_in[tops[split, label, places[split, label]]] == split:
                places[split, label] += 1
            gene = tops[split, label, places[split, label]]
            chosen[split, turn] = gene
            taken_in[gene] = split


class Ranker:
    """Ranks genes by F (BSS/WSS, Dudoit 2002) or by (m1 - m2) / (s1 + s2) (Golub 1999).

    `x` is training samples x genes, and `keep` is the number of best genes to return. With
    `per_class`, classes take turns to pick the gene that is highest in them.
    """

    def __init__(self, x: Floats, criterion: Criterion, *, per_class: bool, keep: int) -> None:
        self._x = x
        self._pooled = criterion == "f"
        self._per_class = per_class
        self._keep = keep

    @cached_property
    def _separation(self) -> Separation:
        return Separation(self._x)

    def top_genes(self, labels: Ints, left_out: Bools, inner: Bools | None = None) -> Ints:
        """Return the best columns of `x`, as splits x `keep`, best first.

        `left_out` (splits x samples) is not learnt from. A split that is marked as `inner` leaves
        out all that the last unmarked one does, and more. Saying so only saves work.
        """
        if inner is None:
            inner = np.zeros(len(left_out), bool)
        chosen = np.empty((len(left_out), self._keep), np.int64)
        for some in chunks(len(left_out), SPLITS_AT_ONCE):
            scores = self._separation.scores(
                labels, left_out[some], inner[some], pooled=self._pooled, per_class=self._per_class
            )
            chosen[some] = self._choose(scores)
        return chosen

    def _choose(self, scores: Floats) -> Ints:
        splits, lists, _ = scores.shape
        genes = self._x.shape[1]
        if not self._per_class:
            return _best(scores.max(axis=1) if lists > 1 else scores[:, 0], genes, self._keep)
        tops = _best(scores.reshape(splits * lists, -1), genes, self._keep)
        chosen = np.empty((splits, self._keep), np.int64)
        places = np.zeros((splits, lists), np.int64)
        _take_turns(tops.reshape(splits, lists, -1), places, np.full(genes, -1), chosen)
        return chosen
