"""Enumerates or samples relabellings. Number k depends on the seed and on k alone."""

import math
from collections import Counter
from collections.abc import Iterator
from math import factorial, prod

import numpy as np

from eigenarray.core.arrays import Floats, Ints, codes
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.p_value import permutation_p_value

TILE = 256


def _arrangements(counts: Ints) -> int:
    return factorial(int(counts.sum())) // prod(factorial(int(count)) for count in counts)


@njit(cache=True, nogil=True)
def _unrank(first: int, rows: int, counts: Ints, arrangements: Ints, positions: Ints) -> Ints:
    """Arrangements in lexicographic order, the first block as the leading digit."""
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
    """Each relabelling's samples in the order of their labels, which start at these places."""
    order = np.empty_like(labels)
    _fill_places(labels, first_place, np.empty_like(first_place), order)
    return order


class Relabellings:
    """Rearrangements of labels (numbers from 0) within blocks.

    All of them, if there are at most `n_permutations`; otherwise that many, drawn with replacement.
    Where labels are not simply groups, give the `symmetry` of what they stand for.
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
        """How many there are."""
        return prod(self._arrangements)

    @property
    def symmetry(self) -> int:
        """How many relabellings give the same partition, with the groups' names swapped."""
        return self._symmetry or prod(map(factorial, Counter(map(tuple, self._counts.T)).values()))

    @property
    def exact(self) -> bool:
        """Whether all are used."""
        return self.possible <= self.n_permutations

    @property
    def count(self) -> int:
        """How many are used."""
        return min(self.possible, self.n_permutations)

    @property
    def mirrored(self) -> bool:
        """Whether the second half of the list is the first with the two groups swapped."""
        return (
            self.exact and self._symmetry is None and self.labels.max() <= 1 and self.symmetry == 2
        )

    @property
    def smallest_p(self) -> float:
        """The least p-value that they can give."""
        return float(self.p_value(self.symmetry if self.exact else 0, self.count))

    def tile(self, index: int) -> Ints:
        """Relabellings `index * TILE` onwards, one a row."""
        rows = min(TILE, self.count - index * TILE)
        if self.exact:
            return self._enumerate(index * TILE, rows)
        return self._draw(np.random.default_rng([self.seed, index]), rows)

    def tiles(self) -> Iterator[Ints]:
        """All that are used, a tile at a time."""
        return map(self.tile, range(math.ceil(self.count / TILE)))

    def all(self) -> Ints:
        """All that are used, one a row."""
        return np.vstack(list(self.tiles()))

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
    """For one sample: label 1 flips the sign of a value, label 0 keeps it."""

    def __init__(self, samples: int, *, n_permutations: int, seed: int) -> None:
        super().__init__(np.zeros(samples, np.int64), n_permutations=n_permutations, seed=seed)

    @property
    def possible(self) -> int:
        """Each value has two signs."""
        return 2 ** len(self.labels)

    @property
    def symmetry(self) -> int:
        """Flipping every sign mirrors the statistic."""
        return 2

    def _enumerate(self, first: int, rows: int) -> Ints:
        return (np.arange(first, first + rows)[:, None] >> np.arange(len(self.labels))) & 1

    def _draw(self, generator: np.random.Generator, rows: int) -> Ints:
        return generator.integers(0, 2, (rows, len(self.labels)))
