"""What every gene statistic offers to the permutation tests."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eigenarray.core.arrays import Floats, Ints, chunks

# Whole runs of lanes, and no power of two: rows that far apart would crowd the same cache lines.
GENE_TILE = 544
# A sum of squares below this share of the gene's total is rounding error.
NO_SPREAD = 1e-12
# The statistics of one or two groups, as their kernel knows them.
WELCH, POOLED, SIGNAL_TO_NOISE, WILCOXON, ONE_SAMPLE = range(5)

# A tile of draws, such as relabellings x samples -> draws x genes, in either order in memory.
# NaN where the statistic is undefined.
Scorer = Callable[[Any], Floats]
# Does once, for a tile of genes x samples, the work that does not depend on the labels.
Statistic = Callable[[Floats], Scorer]


def score(values: Floats, statistic: Statistic, labels: Ints) -> Floats:
    """Return the statistic of each row of `values` (genes x samples) under `labels`.

    If `labels` is relabellings x samples, the result is relabellings x genes.
    """
    rows = np.array(labels, np.int64, order="C", ndmin=2)
    tiles = [statistic(values[tile])(rows) for tile in chunks(len(values), GENE_TILE)]
    scores = np.ascontiguousarray(np.hstack(tiles))
    return scores if labels.ndim == 2 else scores[0]
