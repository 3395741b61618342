"""Classifiers on the shape of a sample's profile, and on class-wise variances."""

import numpy as np

from eigenarray.core.arrays import Floats, Ints, ratio
from eigenarray.core.state import State
from eigenarray.stats.learning.classifiers import NearestNeighbours, knn
from eigenarray.stats.learning.rules import Rule, Splits, all_genes

# Genes are standardized, so this keeps a class's variance above a thousandth of the gene's.
LEAST_VARIANCE = 1e-3


def _unit(rows: Floats) -> Floats:
    """Between such rows, the dot product is the correlation."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    return np.nan_to_num(ratio(centred, np.linalg.norm(centred, axis=1, keepdims=True)))


def _by_class(train: Floats, labels: Ints) -> list[Floats]:
    return [train[labels == label] for label in range(labels.max() + 1)]


def _class_means(train: Floats, labels: Ints) -> Floats:
    return np.array([rows.mean(axis=0) for rows in _by_class(train, labels)])


class Dqda(Rule):
    """A class scores -mean((x - m)^2 / v + log v) / 2 over the genes (Dudoit et al. 2002).

    That is a normal likelihood with a variance for each gene in each class, at equal priors.
    """

    def fit(self, train: Floats, labels: Ints, setting: float) -> State:
        """Return each class's means and variances."""
        variances = np.array(
            [rows.var(axis=0, ddof=1 if len(rows) > 1 else 0) for rows in _by_class(train, labels)]
        )
        return {
            "means": _class_means(train, labels),
            "variances": variances.clip(min=LEAST_VARIANCE),
        }

    def predict(self, state: State, test: Floats) -> Floats:
        """Return the scores, as test samples x classes."""
        squares = (test[:, None] - state["means"]) ** 2
        return -(squares / state["variances"] + np.log(state["variances"])).mean(axis=2) / 2


class CorrelationNeighbours(NearestNeighbours):
    """kNN on 1 - correlation (Dudoit et al. 2002)."""

    def grid(self, splits: Splits, sizes: Ints, settings: Floats) -> Floats:
        """Score every k at once, for one number of genes after another."""
        scores = []
        for size in sizes:
            train, test = _unit(splits.train[:, :size]), _unit(splits.test[:, :size])
            scores.append(
                knn.grid(splits._replace(train=train, test=test), all_genes(test), settings)
            )
        return np.concatenate(scores)


class CentroidCorrelation(Rule):
    """A class scores the correlation with its mean profile (van 't Veer et al. 2002)."""

    def fit(self, train: Floats, labels: Ints, setting: float) -> State:
        """Return each class's mean profile."""
        return {"means": _class_means(train, labels)}

    def predict(self, state: State, test: Floats) -> Floats:
        """Return the scores, as test samples x classes."""
        return _unit(test) @ _unit(state["means"]).T


dqda = Dqda()
correlation_knn = CorrelationNeighbours()
centroid_correlation = CentroidCorrelation()
