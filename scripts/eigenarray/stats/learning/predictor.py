"""A fitted classifier: all that is needed to score another sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.state import from_plain, to_plain
from eigenarray.stats.learning import averaging, classifiers, profile_classifiers, svm
from eigenarray.stats.learning.catalogue import AVERAGE, CLASSIFIERS
from eigenarray.stats.learning.rules import Classifier, Rule
from eigenarray.stats.learning.scaling import gather, learn_scaling, rescale

MOST_NEIGHBOURS = 10_000


def rule_of(name: str) -> Rule:
    """Return the code of the classifier that has this name in the catalogue."""
    if CLASSIFIERS[name].from_scikit_learn:
        # Imported late, since it takes a second.
        from eigenarray.stats.learning import estimators

        return getattr(estimators, name)
    modules = {"classifiers": classifiers, "profile_classifiers": profile_classifiers, "svm": svm}
    return getattr(modules[CLASSIFIERS[name].module], name)


@dataclass(frozen=True)
class Predictor:
    """scores = rule(state, (x[genes] - centre) * scale) + offsets.

    An average has no state. The log of its `members`' mean probability stands for the rule.
    """

    classifier: str
    # Columns of the matrix that it was fitted to, best first.
    genes: Ints
    centre: Floats
    scale: Floats
    # One for each class. They move the thresholds where mistakes differ in cost.
    offsets: Floats
    state: dict[str, Any]
    # Each is a predictor on the first columns of x[genes].
    members: tuple["Predictor", ...] = ()

    @classmethod
    def fit(
        cls, classifier: str, x: Floats, labels: Ints, genes: Ints, setting: float, offsets: Floats
    ) -> Self:
        """Learn from all rows of `x` (samples x genes), on its columns `genes`, best first."""
        train = gather(x, np.arange(len(x)), genes)
        centre, scale = learn_scaling(train)
        rescale(train, centre, scale)
        state = rule_of(classifier).fit(train, labels, setting)
        return cls(classifier, genes, centre, scale, offsets, state)

    @classmethod
    def fit_average(
        cls,
        candidates: Sequence[Classifier],
        x: Floats,
        labels: Ints,
        genes: Ints,
        gene_counts: Ints,
        offsets: Floats,
    ) -> Self:
        """Fit the average of the `candidates` to `x`, which is samples x genes.

        `genes` are columns of `x`, best first, and `gene_counts` says how many a member may take.
        """
        train = gather(x, np.arange(len(x)), genes)
        members = []
        for classifier in candidates:
            setting = float(classifier.settings[averaging.middle_option(len(classifier.settings))])
            for count in averaging.averaged_gene_counts(gene_counts, n_classes=len(offsets)):
                best = np.arange(count)
                members.append(
                    cls.fit(classifier.name, train, labels, best, setting, np.zeros_like(offsets))
                )
        centre, scale = learn_scaling(train)
        return cls(AVERAGE, genes, centre, scale, offsets, {}, tuple(members))

    def predict(self, x: Floats) -> Floats:
        """Return the scores of `x` (samples x genes), as samples x classes. The highest wins."""
        if not len(x):
            return np.empty((0, len(self.offsets)))
        test = gather(x, np.arange(len(x)), self.genes)
        if self.members:
            scores = np.array([member.predict(test) for member in self.members])
            return averaging.log_mean_probability(scores) + self.offsets
        rescale(test, self.centre, self.scale)
        return rule_of(self.classifier).predict(self.state, test) + self.offsets

    def check(self, classes: int) -> None:
        """Raise ValueError unless its parts fit together. The kernels check no bounds."""
        genes = len(self.genes)
        table = (classes, genes)
        samples = len(self.state.get("labels", []))
        neighbours = {"samples": (samples, genes), "labels": (samples,), "neighbours": (1,)}
        means = {"means": table, "weights": (genes,)}
        lines = 1 if classes == 2 else classes
        shapes: dict[str, dict[str, Any]] = {
            "dlda": means,
            "nearest_centroid": means,
            "weighted_voting": {"weights": table, "middles": table},
            "knn": neighbours,
            "correlation_knn": neighbours,
            "linear_svm": {"weights": table, "intercepts": (classes,)},
            "dqda": {"means": table, "variances": table},
            "centroid_correlation": {"means": table},
            "flda": {"weights": (lines, genes), "intercepts": (lines,)},
            AVERAGE: {},
        }
        found = {name: array.shape for name, array in self.state.items()}
        lengths = (len(self.centre), len(self.scale), len(self.offsets))
        if found != shapes.get(self.classifier) or lengths != (genes, genes, classes):
            raise ValueError("the classifier's numbers do not fit its genes and classes")
        if "labels" in self.state:
            labels = self.state["labels"]
            known = labels.dtype.kind == "i" and set(labels) == set(range(classes))
            if not known or not 1 <= self.state["neighbours"][0] <= MOST_NEIGHBOURS:
                raise ValueError("the neighbours do not fit the classes")
        if np.any(self.state.get("variances", 1) <= 0):
            raise ValueError("a variance is not positive")
        if bool(self.members) != (self.classifier == AVERAGE):
            raise ValueError("an average needs members, and no other classifier has any")
        for member in self.members:
            member.check(classes)
            if not 0 < len(member.genes) <= genes:
                raise ValueError("a member does not fit the genes of the average")

    def to_plain(self) -> dict[str, Any]:
        """Return data that JSON can hold. Raise ValueError if the classifier is not `storable`."""
        if not self.members and not CLASSIFIERS[self.classifier].storable:
            raise ValueError(f"the classifier '{self.classifier}' cannot be stored")
        arrays = {name: getattr(self, name) for name in ("genes", "centre", "scale", "offsets")}
        return {
            "classifier": self.classifier,
            "arrays": to_plain(arrays),
            "state": to_plain(self.state),
            "members": [member.to_plain() for member in self.members],
        }

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Self:
        """Return the predictor that `to_plain` wrote."""
        arrays = from_plain(plain["arrays"])
        members = tuple(map(cls.from_plain, plain["members"]))
        return cls(plain["classifier"], state=from_plain(plain["state"]), members=members, **arrays)
