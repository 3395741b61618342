"""Gene selection inside folds by recursive elimination with the linear SVM."""

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.stats.learning.scaling import learn_scaling, rescale
from eigenarray.stats.learning.svm import weights_of

# The SVM's C. On many standardized genes this is a hard margin.
COST = 1.0


def eliminate(train: Floats, labels: Ints) -> Ints:
    """Return all columns of `train`, the last to be eliminated first (Guyon et al. 2002).

    Each round fits the SVM to the genes that are left, and ranks them by w^2, summed over the
    classes. It keeps the largest power of two that is fewer. Genes that go together keep the order
    of their last round, so the first k are what elimination down to k would leave.
    """
    order = np.arange(train.shape[1])
    left = len(order)
    while left > 1:
        genes = order[:left]
        weights = weights_of(train[:, genes], labels, COST)
        order[:left] = genes[np.argsort(-np.square(weights).sum(axis=0), kind="stable")]
        left = 2 ** ((left - 1).bit_length() - 1)
    return order


class Eliminator:
    """Ranks genes by `eliminate`, on each training set's own standardized values."""

    def __init__(self, x: Floats, *, keep: int) -> None:
        self._x = x
        self._keep = keep

    def top_genes(self, labels: Ints, left_out: Bools, inner: Bools | None = None) -> Ints:
        """Return splits x genes, best first. `left_out` (splits x samples) is not learnt from.

        Each split starts afresh, whether it is an `inner` one or not.
        """
        chosen = np.empty((len(left_out), self._keep), np.int64)
        for split, unseen in enumerate(left_out):
            train = np.ascontiguousarray(self._x[~unseen])
            rescale(train, *learn_scaling(train))
            chosen[split] = eliminate(train, labels[~unseen])[: self._keep]
        return chosen
