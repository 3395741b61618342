"""How well a clustering fits its distances, and how well it agrees with known classes."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from eigenarray.core.arrays import Floats, Ints, codes, ratio

SHUFFLES = 200
# With no more clusters or classes than this, trying every subset beats loading SciPy's solver.
FEW_TO_PAIR = 10


@dataclass(frozen=True)
class Agreement:
    """How closely clusters follow known classes."""

    samples: int
    # Samples in the right cluster, once clusters and classes are paired off as well as can be.
    matched: int
    adjusted_rand: float


def _crossed(clusters: Ints, classes: NDArray) -> Ints:
    """Clusters x classes: the number of samples in both."""
    rows, columns = codes(clusters), codes(classes)
    table = np.zeros((rows.max() + 1, columns.max() + 1), np.int64)
    np.add.at(table, (rows, columns), 1)
    return table


def _best_pairing(table: Ints) -> int:
    """The largest sum of cells of which no two share a row or a column."""
    if min(table.shape) > FEW_TO_PAIR:
        return int(table[scipy.optimize.linear_sum_assignment(table, maximize=True)].sum())
    if table.shape[1] > FEW_TO_PAIR:
        table = table.T
    # For each subset of the columns, as bits: the best sum within it of the rows so far.
    subsets = np.arange(2 ** table.shape[1])[:, None]
    bits = 2 ** np.arange(table.shape[1])
    best = np.zeros(len(subsets), np.int64)
    for row in table:
        best = np.maximum(best, np.where(subsets & bits, best[subsets ^ bits] + row, 0).max(axis=1))
    return int(best[-1])


def _adjusted_rand(table: Ints) -> float:
    def pairs(counts: Ints) -> int:
        return int(np.sum(counts * (counts - 1) // 2))

    both, every = pairs(table), pairs(table.sum(keepdims=True))
    rows, columns = pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    if both == rows == columns:
        return 1.0
    return 2 * (both * every - rows * columns) / ((rows + columns) * every - 2 * rows * columns)


def agreement(clusters: Ints, classes: NDArray) -> Agreement:
    """Pair clusters off with classes, and count the pairs of samples on which both agree.

    The adjusted Rand index is (that count - its mean by chance) / (its most - that mean).
    """
    table = _crossed(clusters, classes)
    return Agreement(len(clusters), _best_pairing(table), _adjusted_rand(table))


def with_majority(clusters: Ints, classes: NDArray) -> int:
    """The samples whose class is the commonest in their cluster."""
    return int(_crossed(clusters, classes).max(axis=1).sum())


def by_chance(
    count: Callable[[Ints, NDArray], int], clusters: Ints, classes: NDArray, seed: int
) -> float:
    """The mean of a count of agreeing samples, when their classes are shuffled."""
    generator = np.random.default_rng(seed)
    return float(
        np.mean([count(clusters, generator.permutation(classes)) for _ in range(SHUFFLES)])
    )


def silhouettes(distances: Floats, clusters: Ints) -> Floats:
    """(b - a) / max(a, b) for each row, and 0 for a row alone in its cluster (Rousseeuw 1987).

    a is a row's mean distance within its cluster, and b to the nearest other.
    """
    member = clusters[:, None] == np.unique(clusters)
    sums = distances @ member.astype(float)
    sizes = member.sum(axis=0)
    if len(sizes) == 1:
        return np.zeros(len(clusters))
    within = ratio(sums[member], member @ sizes - 1)
    nearest = np.where(member, np.inf, sums / sizes).min(axis=1)
    return np.nan_to_num(ratio(nearest - within, np.maximum(within, nearest)))


def mean_silhouette(distances: Floats, clusters: Ints) -> float:
    """The mean of `silhouettes`. NaN for one cluster, or one for each row."""
    if not 1 < len(np.unique(clusters)) < len(clusters):
        return np.nan
    return float(silhouettes(distances, clusters).mean())


def labelled_agreement(clusters: Ints, classes: NDArray) -> dict[str, Any] | None:
    """The agreement among the rows whose class is not empty, as plain data; None if none is."""
    labelled = classes != ""
    if not labelled.any():
        return None
    return asdict(agreement(clusters[labelled], classes[labelled]))
