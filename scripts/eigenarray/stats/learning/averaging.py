"""The average of several classifiers' probabilities, which is steadier than a choice among them.

Its members are each classifier on each number of genes. No label has a say in which they are.
"""

from math import comb

import numpy as np

from eigenarray.core.arrays import Floats, Ints

# Every rule's scores are of the order of 1, so one factor serves them all until the average is
# calibrated. On real data, a factor fitted to each member predicted no better.
MEMBER_SHARPNESS = 2.0
GENES_PER_PAIR_OF_CLASSES = 5


def log_mean_probability(scores: Floats) -> Floats:
    """Return the log of the members' mean probability, as samples x classes.

    `scores` is members x samples x classes. A member's probabilities are a softmax of its scores.
    """
    # With the classes first, NumPy sums over long rows, which is far quicker.
    by_class = np.ascontiguousarray(np.moveaxis(scores, -1, 0))
    odds = np.exp(MEMBER_SHARPNESS * (by_class - by_class.max(axis=0)))
    # Members are added in turn, so that a sample's last digits do not depend on the other samples.
    total = sum(np.moveaxis(odds / sum(odds), 1, 0))
    return np.log(np.maximum(total / len(scores), np.finfo(float).tiny)).T


def middle_option(n_options: int) -> int:
    """Return the position, among a classifier's rising settings, of the one that is averaged."""
    return n_options // 2


def averaged_gene_counts(gene_counts: Ints, n_classes: int) -> Ints:
    """Return the last of the rising `gene_counts`: those that are enough to part the classes.

    With many classes, members on a handful of genes would only blur the others.
    """
    fewest = min(GENES_PER_PAIR_OF_CLASSES * (comb(n_classes, 2) - 1), gene_counts[-1])
    return gene_counts[gene_counts >= fewest]


def average_of_grids(grids: list[Floats], gene_counts: Ints) -> Floats:
    """Return the average's scores, as samples x classes.

    Each classifier's grid is `gene_counts` x settings x samples x classes.
    """
    kept = len(averaged_gene_counts(gene_counts, n_classes=grids[0].shape[-1]))
    members = [grid[-kept:, middle_option(grid.shape[1])] for grid in grids]
    return log_mean_probability(np.concatenate(members))
