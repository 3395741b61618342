"""Distances between rows, each pair on the columns that both have."""

from typing import get_args

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Floats, Ints, centred, chunks, ratio
from eigenarray.core.settings import Distance
from eigenarray.stats.compiling import njit

PEARSON, UNCENTRED, SPEARMAN, EUCLIDEAN = range(4)

# Two shared values always correlate perfectly, so they say nothing.
FEWEST_SHARED = 3
# Rows of a matrix of distances that are finished while they are in the processor's cache.
BAND = 128


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _between(x: Floats, y: Floats, kind: int) -> float:
    """One distance, from the count, sums, squares and products of the values that both have."""
    n = sx = sy = xx = yy = xy = apart = 0.0
    for i in range(len(x)):
        both = (x[i] == x[i]) & (y[i] == y[i])
        a = x[i] if both else 0.0
        b = y[i] if both else 0.0
        n += 1.0 if both else 0.0
        sx += a
        sy += b
        xx += a * a
        yy += b * b
        xy += a * b
        apart += (a - b) * (a - b)
    if kind == EUCLIDEAN:
        return np.sqrt(apart * len(x) / n)
    floor_x, floor_y = 1e-13 * xx, 1e-13 * yy
    if kind != UNCENTRED:
        xx = xx - sx * sx / n
        yy = yy - sy * sy / n
        xy = xy - sx * sy / n
    if n < min(FEWEST_SHARED, len(x)) or xx <= floor_x or yy <= floor_y:
        return np.nan
    return max(1.0 - xy / np.sqrt(xx * yy), 0.0)


@njit(cache=True, nogil=True)
def _shared_ranks(x: Floats, order: Ints, other: Floats, ranks: Floats) -> None:
    """Mid-ranks of x among the columns that `other` has too; `order` sorts x, NaN last."""
    ranks[:] = np.nan
    start = below = 0
    while start < len(x) and not np.isnan(x[order[start]]):
        end = start
        tied = 0
        while end < len(x) and x[order[end]] == x[order[start]]:
            tied += not np.isnan(other[order[end]])
            end += 1
        for i in range(start, end):
            ranks[order[i]] = below + (tied + 1) / 2
        start = end
        below += tied


@njit(cache=True, nogil=True)
def _from_row(values: Floats, orders: Ints, row: int, others: Ints, kind: int) -> Floats:
    distances = np.empty(len(others))
    ranks = np.empty((2, values.shape[1]))
    for place, other in enumerate(others):
        x, y = values[row], values[other]
        if kind == SPEARMAN:
            _shared_ranks(x, orders[row], y, ranks[0])
            _shared_ranks(y, orders[other], x, ranks[1])
            x, y = ranks[0], ranks[1]
        distances[place] = _between(x, y, kind)
    return distances


class Profiles:
    """Rows to measure between. NaN is the distance of a pair that shares too little to tell.

    Correlations r become 1 - r. "uncentred" is Eisen's: the cosine, about 0 and not the
    mean. A Euclidean distance is scaled up to all columns, as R's `dist` does.
    """

    def __init__(self, values: Floats, distance: Distance) -> None:
        self._kind = get_args(Distance).index(distance)
        self.values = np.array(values, dtype=np.float64, order="C")
        ranked = self.values if self._kind == SPEARMAN else self.values[:, :0]
        self._orders = np.argsort(ranked, axis=1)

    def replace(self, row: int, profile: Floats) -> None:
        """Put another profile in this row, as when a cluster takes a member's place."""
        self.values[row] = profile
        if self._kind == SPEARMAN:
            self._orders[row] = np.argsort(profile)

    def from_row(self, row: int, others: Ints) -> Floats:
        """The distances from one row to some others."""
        return _from_row(self.values, self._orders, row, others, self._kind)

    def matrix(self) -> Floats:
        """The distances between all rows. Correlations with no gaps come from matrix products."""
        count = len(self.values)
        distances = np.empty((count, count))
        by_pair = self._kind == EUCLIDEAN or np.isnan(self.values).any()
        rows = self.values if by_pair else self._to_multiply()
        for band in chunks(count, BAND):
            if by_pair:
                for row in range(band.start, band.stop):
                    distances[row, :row] = self.from_row(row, np.arange(row))
            else:
                self._from_products(rows[band], rows[: band.stop], distances[band, : band.stop])
            corner = np.tril(distances[band, band], -1)
            distances[band, band] = corner + corner.T
            for earlier in chunks(band.start, BAND):
                distances[earlier, band] = distances[band, earlier].T
        return distances

    def _to_multiply(self) -> Floats:
        """Rows of length 1. Ranks are only centred, so that equal correlations stay exact ties."""
        if self._kind == SPEARMAN:
            return centred(pd.DataFrame(self.values).rank(axis=1).to_numpy())
        rows = centred(self.values) if self._kind == PEARSON else self.values
        return ratio(rows, np.linalg.norm(rows, axis=1, keepdims=True))

    def _from_products(self, some: Floats, others: Floats, distances: Floats) -> None:
        np.matmul(some, others.T, out=distances)
        if self._kind == SPEARMAN:
            squares = np.outer(np.vecdot(some, some), np.vecdot(others, others))
            distances[:] = ratio(distances, np.sqrt(squares))
        np.maximum(np.subtract(1.0, distances, out=distances), 0.0, out=distances)


def gapless_distances(values: Floats, distance: Distance) -> Floats:
    """The distances between all rows, with the matrix's mean for pairs that share too little."""
    distances = Profiles(values, distance).matrix()
    if (unknown := np.isnan(distances)).any():
        distances[unknown] = distances.mean(where=~unknown)
    return distances
