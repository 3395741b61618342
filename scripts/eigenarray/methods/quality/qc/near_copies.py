"""Finds samples that are far more alike than any others, as a copy with a little noise is."""

import numpy as np
import pandas as pd
import scipy

from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.settings import Design

# Near copies are this many times closer, in 1 - r, than the closest of all other samples.
CLOSER = 3
# A group of two may be a quiet one, such as a cell line among tumours.
CLOSER_IF_WHOLE_GROUP = 10
# If more of the samples have a twin, twins are how the study was made.
MOST_COPIES = 1 / 3
FEWEST_SAMPLES = 4


def _labels(sheet: pd.DataFrame, names: list[str | None]) -> Ints:
    """Number the samples by their cells in these columns."""
    cells = sheet[list(dict.fromkeys(filter(None, names)))].assign(_all="")
    return cells.groupby(list(cells)).ngroup().to_numpy()


def _closest_sets(distances: Floats) -> tuple[list[Ints], float]:
    """Return the sets below a wide gap in the distances, and the distance above that gap."""
    condensed = scipy.spatial.distance.squareform(distances, checks=False)
    tree = scipy.cluster.hierarchy.linkage(condensed, "single")
    heights = tree[: max(int(MOST_COPIES * len(distances)), 1) + 1, 2]
    gaps = np.flatnonzero(heights[1:] > CLOSER * heights[:-1])
    if not len(gaps):
        return [], 0.0
    labels = scipy.cluster.hierarchy.fcluster(tree, heights[gaps[-1]], "distance")
    sets = [np.flatnonzero(labels == label) for label in pd.unique(labels)]
    return [members for members in sets if len(members) > 1], heights[gaps[-1] + 1]


def near_copies(correlations: Floats, sheet: pd.DataFrame, design: Design) -> list[Ints]:
    """Return the positions of each set of samples whose likeness the design does not explain.

    `correlations` is samples x samples, in the order of the rows of `sheet`.
    """
    if len(sheet) < FEWEST_SAMPLES:
        return []
    distances = 1 - np.nan_to_num(correlations, nan=-1.0)
    if design.subject:
        # One subject's samples are expected to be alike, so they are put as far apart as any.
        subjects = sheet[design.subject].to_numpy(dtype=object)
        distances[(subjects[:, None] == subjects) & (subjects != "")] = distances.max()
    sets, next_closest = _closest_sets(np.maximum(distances, 1e-12))
    conditions = _labels(sheet, [design.group, design.time])
    sizes = np.bincount(conditions)

    def is_explained(members: Ints) -> bool:
        own = conditions[members[0]]
        if (conditions[members] != own).any() or sizes[own] > len(members):
            return False
        only_replicates = np.count_nonzero(sizes > 1) == 1
        distance = distances[members[0], members[1]]
        is_quiet_group = len(members) > 2 or next_closest < CLOSER_IF_WHOLE_GROUP * distance
        return bool(only_replicates or is_quiet_group)

    return [members for members in sets if not is_explained(members)]
