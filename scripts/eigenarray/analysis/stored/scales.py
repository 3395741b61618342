"""Takes one sample between the scales that values come on, by way of log2."""

import numpy as np

from eigenarray.core.arrays import Bools, Floats
from eigenarray.core.dataset import LOG2_PER_UNIT
from eigenarray.core.errors import InputError
from eigenarray.core.settings import Scale

UNLOGGED = ("linear", "counts")
# No measurement is this large in log2, and a larger power of 2 could overflow.
LARGEST_LOG = 200


def to_log2(values: Floats, scale: Scale) -> Floats:
    """A value of 0 or less has no log, and becomes a gap. Standardized values stay as they are."""
    if scale in UNLOGGED:
        return np.log2(np.where(values > 0, values, np.nan))
    factor = LOG2_PER_UNIT.get(scale, 1.0)
    return values if factor == 1 else values * factor


def from_log2(logs: Floats, scale: Scale) -> Floats:
    """The reverse of `to_log2`."""
    if scale in UNLOGGED:
        return np.exp2(np.minimum(logs, LARGEST_LOG))
    return logs / LOG2_PER_UNIT.get(scale, 1.0)


def at_floor(values: Floats) -> Bools:
    """A sample's lowest values if several are equal, as they are where nothing was detected."""
    lowest = values == np.fmin.reduce(values)
    return lowest & (lowest.sum() > 1)


def converted(values: Floats, scale: Scale, to: Scale, floor: float | None = None) -> Floats:
    """One sample on another scale, where undetected genes have the value `floor`.

    A floor of 0 shows that the logs are of x + c, so c is added or taken off.
    """
    if scale == to or {scale, to} <= set(UNLOGGED):
        return values
    if to == "standardized":
        raise InputError(
            f"The model was trained on standardized values, and these are on the {scale} scale. "
            "Standardize them as the training data were."
        )
    if scale in UNLOGGED:
        logs = from_log2(to_log2(values + 1 if floor == 0 else values, scale), to)
        return logs if floor is None else np.where(values <= 0, np.fmin.reduce(logs), logs)
    after = from_log2(to_log2(values, scale), to)
    if to in UNLOGGED and floor == 0 and at_floor(values).any():
        return after - np.fmin.reduce(after)
    return after
