"""Partitioning around medoids (Kaufman and Rousseeuw 1990): a greedy start, then the best swaps."""

import numpy as np

from eigenarray.core.arrays import Floats, Ints, chunks

# Candidates are tried in bands of about this many distances, which fit the processor's cache.
AT_ONCE = 12_000


def _bands(distances: Floats) -> list[Floats]:
    count = len(distances)
    return [distances[band] for band in chunks(count, AT_ONCE // count + 1)]


def _greedy_start(distances: Floats, clusters: int) -> list[int]:
    """The most central row, then each time the row that lowers the summed distance most."""
    medoids = [int(distances.sum(axis=1).argmin())]
    nearest = np.full(len(distances), np.inf)
    while len(medoids) < min(clusters, len(distances)):
        nearest = np.minimum(nearest, distances[medoids[-1]])
        costs = np.concatenate(
            [np.minimum(band, nearest).sum(axis=1) for band in _bands(distances)]
        )
        costs[medoids] = np.inf
        medoids.append(int(costs.argmin()))
    return medoids


def _after_swaps(candidates: Floats, first: Floats, second: Floats, members: Floats) -> Floats:
    """Candidates x medoids: the summed distance if the one took the other's place.

    Every row may move to the newcomer; only the leaving medoid's rows lose their first choice.
    """
    with_newcomer = np.minimum(candidates, first)
    losses = np.minimum(candidates, second)
    losses -= with_newcomer
    return with_newcomer.sum(axis=1)[:, None] + losses @ members


def k_medoids(distances: Floats, clusters: int) -> Ints:
    """Each row's cluster, from 0, around the rows with the least summed distance to the rest."""
    medoids = _greedy_start(distances, clusters)
    while True:
        own = distances[medoids].argmin(axis=0)
        if len(medoids) == 1:
            return own
        first, second = np.sort(distances[medoids], axis=0)[:2]
        members = np.eye(len(medoids))[own]
        totals = np.vstack(
            [_after_swaps(band, first, second, members) for band in _bands(distances)]
        )
        newcomer, leaving = np.unravel_index(totals.argmin(), totals.shape)
        if totals[newcomer, leaving] >= first.sum() * (1 - 1e-12):
            return own
        medoids[leaving] = int(newcomer)
