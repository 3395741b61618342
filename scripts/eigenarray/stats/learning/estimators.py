"""Classifiers from scikit-learn. Each fit costs milliseconds, so they count as slow."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, softmax
from sklearn import config_context
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import BaggingClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.state import State
from eigenarray.stats.learning.rules import Rule

TREES = 50


@dataclass(frozen=True)
class Estimator(Rule):
    """A class scores its probability. The state is scikit-learn's object, which is not stored."""

    # Takes the tuning value. Its random state is fixed.
    build: Callable[[float], Any]

    def fit(self, train: Floats, labels: Ints, setting: float) -> dict[str, Any]:
        """Return the fitted estimator."""
        with config_context(assume_finite=True), warnings.catch_warnings():
            # A network that stops early on noise is still a fair classifier.
            warnings.simplefilter("ignore", ConvergenceWarning)
            return {"estimator": self.build(setting).fit(train, labels)}

    def predict(self, state: dict[str, Any], test: Floats) -> Floats:
        """Return the scores, as test samples x classes."""
        with config_context(assume_finite=True):
            return state["estimator"].predict_proba(test)


class FisherLda(Rule):
    """A class scores its probability under normal classes of one covariance, at equal priors.

    That is the softmax of w.x + b, so only w and b are kept.
    """

    def fit(self, train: Floats, labels: Ints, setting: float) -> State:
        """Return w and b for each class; with two classes, for the second against the first."""
        classes = labels.max() + 1
        model = LinearDiscriminantAnalysis(priors=np.full(classes, 1 / classes)).fit(train, labels)
        return {"weights": model.coef_, "intercepts": model.intercept_}

    def predict(self, state: State, test: Floats) -> Floats:
        """Return the scores, as test samples x classes."""
        decisions = test @ state["weights"].T + state["intercepts"]
        if decisions.shape[1] > 1:
            return softmax(decisions, axis=1)
        second = expit(decisions)
        return np.hstack([1 - second, second])


flda = FisherLda()
tree = Estimator(lambda pruning: DecisionTreeClassifier(ccp_alpha=pruning, random_state=0))
bagging = Estimator(lambda _: BaggingClassifier(n_estimators=TREES, random_state=0))
random_forest = Estimator(lambda _: RandomForestClassifier(TREES, random_state=0))
# Subsampled, because plain boosting has nothing left to learn once one gene separates the classes.
boosting = Estimator(
    lambda _: GradientBoostingClassifier(
        n_estimators=TREES,
        learning_rate=0.2,
        max_depth=2,
        subsample=0.7,
        max_features="sqrt",
        random_state=0,
    )
)
neural_net = Estimator(
    lambda _: MLPClassifier((8,), solver="lbfgs", alpha=1.0, max_iter=100, random_state=0)
)
