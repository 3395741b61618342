"""Array types, and summaries that pass over missing values without warning."""

from collections.abc import Iterator
from math import ceil

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def ratio(numerator: Floats | Ints | float, denominator: Floats | Ints | float) -> Floats:
    """The quotient, or NaN where the denominator is not positive."""
    return np.asarray(numerator / np.where(np.greater(denominator, 0), denominator, np.nan))


def complete(values: Floats) -> Bools:
    """The rows with no gap."""
    return observed_count(values) == values.shape[1]


def observed_count(values: Floats, axis: int = 1) -> Ints:
    """How many values each row (or column) has."""
    return np.count_nonzero(~np.isnan(values), axis=axis)


def mean(values: Floats, axis: int = 1) -> Floats:
    """The mean of each row (or column); NaN if it has no value."""
    return ratio(np.sum(values, axis=axis, where=~np.isnan(values)), observed_count(values, axis))


def median(values: Floats, axis: int = 1) -> Floats:
    """The median of each row (or column); NaN if it has no value."""
    if not values.size:
        return np.full(values.shape[1 - axis], np.nan)
    # NumPy sorts with vector instructions, and so faster than it finds a median. Gaps go last.
    ordered = np.array(values if axis == 1 else values.T, np.float64, order="C")
    ordered.sort()
    count = observed_count(ordered)
    rows = np.arange(len(ordered))
    return (ordered[rows, (count - 1) // 2] + ordered[rows, count // 2]) / 2


def centred(values: Floats, axis: int = 1) -> Floats:
    """Each row (or column) less its mean."""
    return values - np.expand_dims(mean(values, axis), axis)


def variance(values: Floats, axis: int = 1) -> Floats:
    """The sample variance, with n - 1 in the denominator."""
    if axis == 1 and len(values) > 4096:
        return np.concatenate([variance(values[part]) for part in chunks(len(values), 4096)])
    squares = centred(values, axis)
    np.square(squares, out=squares)
    total = np.sum(squares, axis=axis, where=~np.isnan(squares))
    return ratio(total, observed_count(values, axis) - 1)


def standardized(values: Floats) -> Floats:
    """Each row with mean 0 and SD 1; NaN if it is constant."""
    return ratio(centred(values), np.sqrt(variance(values))[:, None])


def varies(values: Floats, axis: int = 1) -> Bools:
    """Whether each row (or column) holds two different values."""
    return np.fmax.reduce(values, axis=axis) > np.fmin.reduce(values, axis=axis)


def largest(scores: Floats, count: int) -> Ints:
    """Positions of the largest scores, in their original order. NaN comes last."""
    return np.sort(np.argsort(-scores, kind="stable")[:count])


def codes(labels: NDArray) -> Ints:
    """Numbers from 0 for the distinct values, or distinct rows, in sorted order."""
    return np.unique(labels, axis=0 if labels.ndim == 2 else None, return_inverse=True)[1].ravel()


def chunks(length: int, size: int) -> Iterator[slice]:
    """Consecutive slices of at most this size that cover the length."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def evenly_spaced(rows: NDArray, most: int) -> NDArray:
    """At most this many rows, from all over the array."""
    stride = max(1, ceil(len(rows) / most))
    return rows[::stride]
