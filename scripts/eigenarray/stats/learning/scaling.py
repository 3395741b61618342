"""Standardizes the chosen genes on the training samples' mean and SD."""

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.stats.compiling import njit
from eigenarray.stats.learning.rules import Splits


def gather(x: Floats, samples: Ints, genes: Ints) -> Floats:
    """Return a copy of these rows and columns of `x`, laid out by row."""
    return np.ascontiguousarray(x[np.ix_(samples, genes)], dtype=np.float64)


@njit(cache=True, nogil=True, error_model="numpy")
def _learn(train: Floats, count: Floats, centre: Floats, scale: Floats) -> None:
    samples, genes = train.shape
    for j in range(genes):
        count[j] = centre[j] = scale[j] = 0.0
    for i in range(samples):
        for j in range(genes):
            value = train[i, j]
            count[j] += 1.0 if value == value else 0.0
            centre[j] += value if value == value else 0.0
    for j in range(genes):
        centre[j] /= count[j]
    for i in range(samples):
        for j in range(genes):
            deviation = train[i, j] - centre[j]
            scale[j] += deviation * deviation if deviation == deviation else 0.0
    for j in range(genes):
        varies = scale[j] > 1e-24 * count[j] * (centre[j] * centre[j])
        scale[j] = np.sqrt((count[j] - 1) / scale[j]) if varies else 0.0


def learn_scaling(train: Floats) -> tuple[Floats, Floats]:
    """Return the mean and 1 / SD of each column, passing over gaps. A constant one gets 0."""
    count, centre, scale = np.empty((3, train.shape[1]))
    _learn(train, count, centre, scale)
    return centre, scale


@njit(cache=True, nogil=True)
def rescale(z: Floats, centre: Floats, scale: Floats) -> None:
    """Replace `z` (samples x genes) by (z - centre) * scale. A gap gets the training mean, 0."""
    for i in range(len(z)):
        for j in range(len(centre)):
            deviation = z[i, j] - centre[j]
            z[i, j] = deviation * scale[j] if deviation == deviation else 0.0


@njit(cache=True, nogil=True)
def _gather_into(by_gene: Floats, samples: Ints, genes: Ints, z: Floats) -> None:
    for i in range(len(samples)):
        # An unsigned index needs no check for counting from the end.
        sample = np.uint64(samples[i])
        for j in range(len(genes)):
            z[i, j] = by_gene[np.uint64(genes[j]), sample]


@njit(cache=True, nogil=True)
def _standardize_each(
    by_gene: Floats,
    genes: Ints,
    train_samples: Ints,
    test_samples: Ints,
    work: Floats,
    train: Floats,
    test: Floats,
    train_starts: Ints,
    test_starts: Ints,
) -> None:
    count, centre, scale = work[0], work[1], work[2]
    for split in range(len(genes)):
        start, stop = train_starts[split], train_starts[split + 1]
        learning = train[start:stop]
        _gather_into(by_gene, train_samples[start:stop], genes[split], learning)
        start, stop = test_starts[split], test_starts[split + 1]
        testing = test[start:stop]
        _gather_into(by_gene, test_samples[start:stop], genes[split], testing)
        _learn(learning, count, centre, scale)
        rescale(learning, centre, scale)
        rescale(testing, centre, scale)


def standardized_splits(
    by_gene: Floats, labels: Ints, training: Bools, testing: Bools, genes: Ints
) -> Splits:
    """Return each split's chosen genes, standardized on its training samples.

    `training` and `testing` are splits x samples, and `genes` is splits x ranked genes. `by_gene`
    is genes x samples, so that the few genes that are wanted are quick to fetch.
    """
    ends = np.arange(len(genes) + 1) * len(labels)
    train_places = np.flatnonzero(training)
    test_places = np.flatnonzero(testing)
    train_samples = train_places % len(labels)
    train = np.empty((len(train_places), genes.shape[1]))
    test = np.empty((len(test_places), genes.shape[1]))
    starts = train_places.searchsorted(ends), test_places.searchsorted(ends)
    work = np.empty((3, genes.shape[1]))
    _standardize_each(
        by_gene, genes, train_samples, test_places % len(labels), work, train, test, *starts
    )
    return Splits(train, labels[train_samples], test, *starts)
