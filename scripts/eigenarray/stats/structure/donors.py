"""Fills a gene's gaps from the nearest genes that have a value there."""

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.compiling import njit


@njit(cache=True, nogil=True, error_model="numpy")
def _mean_of_nearest(distances: Floats, offers: Floats, count: int) -> float:
    """Of equally near donors, the earlier. NaN if none has both a distance and an offer."""
    nearest = np.full(count, np.inf)
    taken = np.zeros(count)
    found = 0
    farthest = np.inf
    for donor in range(len(distances)):
        if distances[donor] < farthest and not np.isnan(offers[donor]):
            place = min(found, count - 1)
            while place > 0 and nearest[place - 1] > distances[donor]:
                nearest[place] = nearest[place - 1]
                taken[place] = taken[place - 1]
                place -= 1
            nearest[place] = distances[donor]
            taken[place] = offers[donor]
            found = min(found + 1, count)
            farthest = nearest[count - 1]
    return taken.sum() / found


@njit(cache=True, nogil=True, error_model="numpy")
def fill_from_nearest(
    values: Floats, genes: Ints, sums: Floats, shared: Floats, donors: Floats, count: int
) -> None:
    """In place. A distance is `sums` / `shared`, which are genes x donors; `donors` holds their
    values as samples x donors."""
    distances = np.empty(sums.shape[1])
    for row, gene in enumerate(genes):
        for donor in range(len(distances)):
            # With no sample in common this is 0 / 0, and never the nearest.
            distances[donor] = sums[row, donor] / shared[row, donor]
        for sample in range(values.shape[1]):
            if np.isnan(values[gene, sample]):
                values[gene, sample] = _mean_of_nearest(distances, donors[sample], count)
