"""Enumerates or samples relabellings. Number k depends on the seed and on k alone."""

from collections import Counter
from math import ceil, factorial, prod

import numpy as np

from eigenarray.core.arrays import Floats, Ints, codes
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.p_value import permutation_p_value

# Draws are made, and shared among jobs, in tiles of this many.
TILE = 256


def _arrangements(counts: Ints) -> int:
    return factorial(int(counts.sum())) // prod(factorial(int(count)) for count in counts)


@njit(cache=True, nogil=True)
def _unrank(first: int, rows: int, counts: Ints, arrangements: Ints, positions: Ints) -> Ints:
    """Return `rows` arrangements from number `first` on, as arrangements x samples.

    They are in lexicographic order, with the first block as the leading digit. `counts` is blocks x
    labels, `arrangements` has each block's number of them, and `positions` lists the samples block
    by block.
    """
    labels = np.empty((rows, len(positions)), np.int64)
    left = np.empty(counts.shape[1], np.int64)
    for row in range(rows):
        number, end = first + row, len(positions)
        for block in range(len(counts) - 1, -1, -1):
            ways = arrangements[block]
            number, rank = number // ways, number % ways
            size = 0
            for label in range(len(left)):
                left[label] = counts[block, label]
                size += left[label]
            for remaining in range(size, 0, -1):
                label = 0
                while rank >= ways * left[label] // remaining:
                    rank -= ways * left[label] // remaining
                    label += 1
                ways = ways * left[label] // remaining
                left[label] -= 1
                labels[row, positions[end - remaining]] = label
            end -= size
    return labels


@njit(cache=True, nogil=True)
def _fill_places(labels: Ints, first_place: Ints, free: Ints, order: Ints) -> None:
    for b in range(len(labels)):
        for label in range(len(free)):
            free[label] = first_place[label]
        for sample in range(labels.shape[1]):
            order[b, free[labels[b, sample]]] = sample
            free[labels[b, sample]] += 1


def by_label(labels: Ints, first_place: Ints) -> Ints:
    """Return relabellings x samples: each relabelling's samples, sorted by their label.

    `labels` is relabellings x samples, and `first_place` has the position where each label starts.
    """
    order = np.empty_like(labels)
    _fill_places(labels, first_place, np.empty_like(first_place), order)
    return order


class Relabellings:
    """The permutations of labels within blocks.

    Args:
        labels: Each sample's label, numbered from 0.
        blocks: Each sample's block. With None, all samples are exchangeable.
        n_permutations: If there are more permutations than this, this many are drawn with
            replacement. Otherwise all are used.
        seed: The seed of those draws.
        symmetry: How many permutations give the same statistic as the observed one by symmetry.
            Give it where the labels are not simply groups.
    """

    def __init__(
        self,
        labels: Ints,
        blocks: Ints | None = None,
        *,
        n_permutations: int,
        seed: int,
        symmetry: int | None = None,
    ) -> None:
        self.labels = labels
        self.n_permutations = n_permutations
        self.seed = seed
        self._symmetry = symmetry
        self._blocks = np.zeros_like(labels) if blocks is None else codes(blocks)
        self._positions = np.argsort(self._blocks, kind="stable")
        self._counts = np.zeros((self._blocks.max() + 1, labels.max() + 1), np.int64)
        np.add.at(self._counts, (self._blocks, labels), 1)
        self._arrangements = [_arrangements(counts) for counts in self._counts]

    @property
    def possible(self) -> int:
        """Return the number of distinct relabellings."""
        return prod(self._arrangements)

    @property
    def symmetry(self) -> int:
        """Return how many relabellings give the same partition, with the groups' names swapped."""
        return self._symmetry or prod(map(factorial, Counter(map(tuple, self._counts.T)).values()))

    @property
    def exact(self) -> bool:
        """Return whether all possible relabellings are used."""
        return self.possible <= self.n_permutations

    @property
    def count(self) -> int:
        """Return the number of relabellings that are used."""
        return min(self.possible, self.n_permutations)

    @property
    def mirrored(self) -> bool:
        """Return whether the second half of the list is the first with the two groups swapped."""
        return (
            self.exact and self._symmetry is None and self.labels.max() <= 1 and self.symmetry == 2
        )

    @property
    def smallest_p(self) -> float:
        """Return the least p-value that the relabellings can give."""
        return float(self.p_value(self.symmetry if self.exact else 0, self.count))

    def tile(self, index: int) -> Ints:
        """Return up to `TILE` relabellings x samples, from number `index * TILE` on."""
        rows = min(TILE, self.count - index * TILE)
        if self.exact:
            return self._enumerate(index * TILE, rows)
        return self._draw(np.random.default_rng([self.seed, index]), rows)

    def all(self) -> Ints:
        """Return all that are used, as relabellings x samples."""
        return np.vstack([self.tile(index) for index in range(ceil(self.count / TILE))])

    def p_value(self, n_as_extreme: Ints | Floats | int, n_draws: Ints | int) -> Floats:
        """Return the p-value when `n_as_extreme` of `n_draws` of these reach the observed value."""
        return permutation_p_value(n_as_extreme, n_draws, exact=self.exact)

    def _enumerate(self, first: int, rows: int) -> Ints:
        return _unrank(first, rows, self._counts, np.array(self._arrangements), self._positions)

    def _draw(self, generator: np.random.Generator, rows: int) -> Ints:
        keys = generator.random((rows, len(self.labels))) + self._blocks
        drawn = np.empty(keys.shape, np.int64)
        drawn[:, self._positions] = self.labels[np.argsort(keys, axis=1)]
        return drawn


class SignFlips(Relabellings):
    """The draws of a one-sample test, in which label 1 flips a value's sign and 0 keeps it."""

    def __init__(self, n_samples: int, *, n_permutations: int, seed: int) -> None:
        super().__init__(np.zeros(n_samples, np.int64), n_permutations=n_permutations, seed=seed)

    @property
    def possible(self) -> int:
        """Return the number of ways to give each value one of two signs."""
        return 2 ** len(self.labels)

    @property
    def symmetry(self) -> int:
        """Return 2, since flipping every sign mirrors the statistic."""
        return 2

    def _enumerate(self, first: int, rows: int) -> Ints:
        return (np.arange(first, first + rows)[:, None] >> np.arange(len(self.labels))) & 1

    def _draw(self, generator: np.random.Generator, rows: int) -> Ints:
        return generator.integers(0, 2, (rows, len(self.labels)))
