"""Hierarchical clustering. Merges are in SciPy's linkage format; nothing here recurses."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from eigenarray.core.arrays import Floats, Ints, ratio
from eigenarray.core.settings import Distance, Linkage
from eigenarray.stats.structure.average_linkage import average_linkage
from eigenarray.stats.structure.distances import Profiles


@dataclass(frozen=True)
class Tree:
    """Row k of `merges` joins a left and a right node, at a height, into node `leaves + k`."""

    merges: Floats

    @classmethod
    def empty(cls) -> "Tree":
        """No merges: the tree of one row, or of rows that were not clustered by a tree."""
        return cls(np.empty((0, 4)))

    @property
    def leaves(self) -> int:
        """The number of rows that were clustered."""
        return len(self.merges) + 1

    @property
    def children(self) -> Ints:
        """Merges x 2: the left and the right node of each."""
        return self.merges[:, :2].astype(np.int64)

    def spans(self) -> tuple[Ints, Ints]:
        """For every node, the place of its first leaf in display order, and its size."""
        sizes = np.concatenate([np.ones(self.leaves), self.merges[:, 3]]).astype(np.int64)
        starts = [0] * len(sizes)
        counts = sizes.tolist()
        for node, (left, right) in reversed(list(enumerate(self.children.tolist(), self.leaves))):
            starts[left] = starts[node]
            starts[right] = starts[node] + counts[left]
        return np.array(starts), sizes

    def order(self) -> Ints:
        """The rows as they are displayed, from the leftmost leaf to the rightmost."""
        return np.argsort(self.spans()[0][: self.leaves])

    def renumbered(self) -> "Tree":
        """The same tree with its leaves numbered in display order."""
        numbers = np.arange(2 * self.leaves - 1)
        numbers[: self.leaves] = self.spans()[0][: self.leaves]
        return Tree(np.column_stack([numbers[self.children], self.merges[:, 2:]]))

    def table(self) -> pd.DataFrame:
        """The merges as they are stored in a result."""
        table = pd.DataFrame(self.merges, columns=["left", "right", "height", "size"])
        return table.astype({"left": int, "right": int, "size": int})

    def cut(self, clusters: int, smallest: int = 1) -> Ints:
        """Each leaf's cluster, from 1 in display order, after undoing the last merges.

        A branch of fewer than `smallest` leaves is no cluster, and stays with the run beside it.
        """
        starts, sizes = self.spans()
        large_enough = sizes[self.children].min(axis=1) >= smallest
        undone = self.children[large_enough][::-1][: clusters - 1]
        boundaries = np.sort(starts[undone[:, 1]])
        return 1 + np.searchsorted(boundaries, starts[: self.leaves], "right")


def _eisen_merges(profiles: Profiles, distances: Floats, unknown: float) -> Floats:
    """Centroid linkage as in Eisen 1998: a cluster is the mean profile of its members.

    A merge can be lower than one before it.
    """
    count = len(distances)
    sums = np.nan_to_num(profiles.values)
    seen = 1.0 * ~np.isnan(profiles.values)
    distances = distances.copy()
    np.fill_diagonal(distances, np.inf)
    nodes = np.arange(count)
    sizes = np.ones(count)
    live = np.ones(count, bool)
    nearest = distances.argmin(axis=1)
    gap = distances.min(axis=1)
    merges = np.empty((count - 1, 4))
    for step in range(count - 1):
        kept = int(gap.argmin())
        gone = nearest[kept]
        sizes[kept] += sizes[gone]
        merges[step] = nodes[kept], nodes[gone], gap[kept], sizes[kept]
        nodes[kept] = count + step
        live[gone] = False
        gap[gone] = np.inf
        sums[kept] += sums[gone]
        seen[kept] += seen[gone]
        profiles.replace(kept, ratio(sums[kept], seen[kept]))
        others = np.flatnonzero(live & (np.arange(count) != kept))
        fresh = np.nan_to_num(profiles.from_row(kept, others), nan=unknown)
        distances[kept, others] = distances[others, kept] = fresh
        distances[:, gone] = np.inf
        stale = np.isin(nearest[others], (kept, gone)) | (fresh < gap[others])
        rows = np.append(others[stale], kept)
        nearest[rows] = distances[rows].argmin(axis=1)
        gap[rows] = distances[rows, nearest[rows]]
    return merges


@dataclass(frozen=True)
class Clustering:
    """A tree, and the distances between the rows that it was built from."""

    tree: Tree
    distances: Floats
    # Pairs that share too few values for a distance. They are given the mean distance.
    unknown_pairs: int


def _fill_unknown(distances: Floats) -> tuple[float, int]:
    """Put the mean distance in place of each NaN. Returns it, and the number of such pairs."""
    pairs = len(distances) * (len(distances) - 1)
    if not np.isnan(total := distances.sum()):
        return float(total / max(pairs, 1)), 0
    unknown = np.isnan(distances)
    known = pairs - int(unknown.sum())
    typical = float(distances.sum(where=~unknown) / known) if known else 1.0
    distances[unknown] = typical
    return typical, (pairs - known) // 2


def agglomerate(values: Floats, distance: Distance, linkage: Linkage) -> Clustering:
    """Cluster the rows. Ward needs Euclidean geometry, so there 1 - r becomes sqrt(2 (1 - r))."""
    profiles = Profiles(values, distance)
    distances = profiles.matrix()
    typical, unknown_pairs = _fill_unknown(distances)
    if linkage == "centroid":
        merges = _eisen_merges(profiles, distances, typical)
    elif linkage == "average":
        merges = average_linkage(distances)
    else:
        condensed = scipy.spatial.distance.squareform(distances, checks=False)
        if linkage == "ward" and distance != "euclidean":
            condensed = np.sqrt(2 * condensed)
        merges = scipy.cluster.hierarchy.linkage(condensed, linkage)
    return Clustering(Tree(merges), distances, unknown_pairs)
