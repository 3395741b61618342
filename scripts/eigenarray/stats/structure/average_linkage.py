"""Average linkage by chains of nearest neighbours, with SciPy's merges, ties included.

SciPy needs the distances in two more copies. Here they are only read. Each cluster of several rows
has a slot in a pool, for its distances from all others, and gives it up when it is merged.
"""

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.compiling import njit

NONE = -1
# The distances; the pool; each slot's cluster; each cluster's slot; and its size, 0 once merged.
Forest = tuple[Floats, Floats, Ints, Ints, Floats]


@njit(cache=True, nogil=True)
def _distances_from(cluster: int, forest: Forest, slots_used: int, row: Floats) -> None:
    """Fill `row`. The cluster itself, and those that are gone, are infinitely far."""
    distances, pool, owners, slots, sizes = forest
    source = distances[cluster] if slots[cluster] == NONE else pool[slots[cluster]]
    for other in range(len(row)):
        row[other] = source[other] + (0.0 if sizes[other] > 0 else np.inf)
    if slots[cluster] == NONE:
        for slot in range(slots_used):
            if owners[slot] != NONE:
                row[owners[slot]] = pool[slot, cluster]
    row[cluster] = np.inf


@njit(cache=True, nogil=True, inline="always")
def _merge(gone: int, kept: int, forest: Forest, slots_used: int, rows: Floats) -> int:
    """Join two clusters. Returns the slot of their union."""
    _, pool, owners, slots, sizes = forest
    _distances_from(gone, forest, slots_used, rows[0])
    _distances_from(kept, forest, slots_used, rows[1])
    for cluster in (gone, kept):
        if slots[cluster] != NONE:
            owners[slots[cluster]] = NONE
    free = 0
    while owners[free] != NONE:
        free += 1
    a, b = sizes[gone], sizes[kept]
    for other in range(len(sizes)):
        pool[free, other] = (a * rows[0, other] + b * rows[1, other]) / (a + b)
    for slot in range(slots_used):
        if owners[slot] != NONE:
            pool[slot, kept] = pool[free, owners[slot]]
    owners[free] = kept
    slots[kept] = free
    sizes[gone] = 0.0
    sizes[kept] = a + b
    return free


@njit(cache=True, nogil=True, error_model="numpy")
def _follow_chains(forest: Forest, chain: Ints, rows: Floats, merges: Floats) -> None:
    """Go from neighbour to nearest neighbour, and merge two that are each other's."""
    sizes = forest[4]
    row = rows[0]
    length = slots_used = first = np.int64(0)
    for step in range(len(merges)):
        if not length:
            while not sizes[first]:
                first += 1
            chain[0] = first
            length += 1
        while True:
            last = chain[length - 1]
            _distances_from(last, forest, slots_used, row)
            nearest = chain[length - 2] if length > 1 else last
            least = row[nearest]
            for other in range(len(row)):
                if row[other] < least:
                    nearest, least = other, row[other]
            if length > 1 and nearest == chain[length - 2]:
                break
            chain[length] = nearest
            length += 1
        length -= 2
        gone, kept = (last, nearest) if last < nearest else (nearest, last)
        slot = _merge(gone, kept, forest, slots_used, rows)
        slots_used = max(slots_used, slot + 1)
        merges[step, 0], merges[step, 1], merges[step, 2] = gone, kept, least


def _numbered(merges: Floats) -> Floats:
    """Merges of clusters that are named by a member, as merges of nodes in order of height."""
    leaves = len(merges) + 1
    parents = list(range(2 * leaves - 1))
    sizes = [1] * leaves

    def top(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    rows = []
    for a, b, height in merges[np.argsort(merges[:, 2], kind="stable")].tolist():
        left, right = sorted([top(int(a)), top(int(b))])
        parents[left] = parents[right] = len(sizes)
        sizes.append(sizes[left] + sizes[right])
        rows.append((left, right, height, sizes[-1]))
    return np.array(rows, float).reshape(-1, 4)


def average_linkage(distances: Floats) -> Floats:
    """SciPy's linkage matrix, from a symmetric matrix of distances.

    Two clusters are as far apart as their members are on average.
    """
    count = len(distances)
    # With room to add up a cluster's distances. A NaN or an infinity would end no chain.
    if not np.isfinite(2.0 * count * distances.max()):
        raise ValueError("the distances must be finite")
    pool = np.empty((count // 2, count))
    forest = (distances, pool, np.full(len(pool), NONE), np.full(count, NONE), np.ones(count))
    merges = np.empty((count - 1, 3))
    _follow_chains(forest, np.empty(count, np.int64), np.empty((2, count)), merges)
    return _numbered(merges)
