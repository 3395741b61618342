"""Filling gaps from the nearest genes (Troyanskaya et al. 2001)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints, chunks, complete, mean
from eigenarray.core.dataset import Dataset
from eigenarray.core.parallel import with_progress
from eigenarray.core.state import State
from eigenarray.preparation import spec
from eigenarray.stats.structure.donors import fill_from_nearest

GENES_AT_ONCE = 256


def learn_neighbours(training: Dataset, _: spec.ImputeKnn) -> State:
    """The training values themselves: a new sample may have a gap in any gene."""
    return {"profiles": training.values, "means": mean(training.values)}


def _tiles(seen: Bools) -> Iterator[Ints]:
    """The genes that have a training value, in groups that no new sample can change.

    The last bits of a product depend on its shape, and they decide between equal distances.
    """
    whole = seen.all(axis=1)
    for genes in (np.flatnonzero(seen.any(axis=1) & ~whole), np.flatnonzero(whole)):
        yield from (genes[part] for part in chunks(len(genes), GENES_AT_ONCE))


def _differences(
    profiles: Floats, donors: Bools, wanted: Bools
) -> Iterator[tuple[Ints, Floats, Floats]]:
    """A tile of genes; and to each donor, their sums of squared differences and how many those
    are. The arrays are used again for the next tile."""
    seen = ~np.isnan(profiles)
    filled = np.nan_to_num(profiles)
    theirs = filled[donors]
    their_seen = seen[donors].astype(float)
    their_terms = np.hstack([their_seen, np.square(theirs), theirs])
    sums, shared = np.empty((2, GENES_AT_ONCE, len(theirs)))
    for genes in with_progress(list(_tiles(seen)), "the filling of gaps"):
        if wanted[genes].any():
            own = filled[genes]
            own_seen = seen[genes].astype(float)
            own_terms = np.hstack([np.square(own), own_seen, -2 * own])
            np.matmul(own_terms, their_terms.T, out=sums[: len(genes)])
            np.matmul(own_seen, their_seen.T, out=shared[: len(genes)])
            yield genes, sums, shared


def impute_knn(data: Dataset, step: spec.ImputeKnn, profiles: Floats, means: Floats) -> Dataset:
    """A gap gets the mean, in its own sample, of the nearest genes that have a value there.

    Distance is the mean squared difference over the training samples that two genes share.
    The same as scikit-learn's KNNImputer on genes, which cannot hold samples out.
    """
    values = data.values.copy()
    by_sample = np.ascontiguousarray(data.kept.T)
    for genes, sums, shared in _differences(profiles, ~data.set_aside, ~complete(values)):
        fill_from_nearest(values, genes, sums, shared, by_sample, step.neighbours)
    # With no donor, a gap gets the gene's own mean.
    return replace(data, values=np.where(np.isnan(values), means[:, None], values))
