"""The mean profile of every node of a gene tree. The tree never sees the samples' labels."""

from dataclasses import dataclass

import numpy as np

from eigenarray.core.arrays import Floats, Ints, ratio
from eigenarray.core.settings import Distance
from eigenarray.stats.structure.average_linkage import average_linkage
from eigenarray.stats.structure.distances import Profiles
from eigenarray.stats.structure.trees import Tree


@dataclass(frozen=True)
class ClusterMeans:
    """A gene tree with each node's mean profile. Nodes 0 to p - 1 are the genes themselves."""

    tree: Tree
    means: Floats
    # Each gene's sign in the root, and the sign that turns the root's way into each node's own.
    _signs: Floats
    _turns: Floats
    _order: Ints
    starts: Ints
    sizes: Ints

    def members(self, node: int) -> tuple[Ints, Floats]:
        """The genes of a node, and the sign with which each enters its mean."""
        genes = self._order[self.starts[node] : self.starts[node] + self.sizes[node]]
        return genes, self._signs[genes] * self._turns[node]


def _gene_tree(values: Floats, distance: Distance, *, unsigned: bool) -> Tree:
    distances = Profiles(values, distance).matrix()
    for row in distances:
        row[np.isnan(row)] = 1.0
        if unsigned:
            row[:] = np.maximum(1 - np.abs(1 - row), 0.0)
    return Tree(average_linkage(distances))


def cluster_means(values: Floats, *, flip: bool, distance: Distance = "pearson") -> ClusterMeans:
    """Cluster the genes by average linkage, and average each node's genes.

    With `flip` the distance is 1 - |r|, and the smaller side of a merge changes sign if it
    opposes the larger.
    """
    tree = _gene_tree(values, distance, unsigned=flip)
    starts, sizes = tree.spans()
    count = len(values)
    sums = np.zeros((len(sizes), values.shape[1]))
    sums[:count] = np.nan_to_num(values)
    seen = np.zeros_like(sums)
    seen[:count] = ~np.isnan(values)
    turns = np.ones(len(sizes))
    merges = list(enumerate(tree.children, count))
    for node, pair in merges:
        small, large = pair[np.argsort(sizes[pair], kind="stable")]
        if flip and sums[small] @ sums[large] < 0:
            turns[small] = -1
        sums[node] = sums[large] + turns[small] * sums[small]
        seen[node] = seen[large] + seen[small]
    for node, pair in reversed(merges):
        turns[pair] *= turns[node]
    return ClusterMeans(tree, ratio(sums, seen), turns[:count], turns, tree.order(), starts, sizes)
