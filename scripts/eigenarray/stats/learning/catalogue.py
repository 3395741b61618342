"""The classifiers that a study can name. Light to import; their code is loaded on use."""

from typing import NamedTuple


class Entry(NamedTuple):
    """What is known of a classifier without loading its code."""

    title: str
    module: str = "classifiers"
    # The paper that the Methods section cites for it.
    source: str = ""
    # Whether its fitted state is plain data. scikit-learn's trees and networks need a pickle.
    storable: bool = True

    @property
    def from_scikit_learn(self) -> bool:
        """Return whether it is one of those that take milliseconds to fit."""
        return self.module == "estimators"


DUDOIT = "Dudoit et al. 2002"
CLASSIFIERS = {
    "dlda": Entry("DLDA", source=DUDOIT),
    "weighted_voting": Entry("Weighted voting", source="Golub et al. 1999"),
    "knn": Entry("kNN"),
    "linear_svm": Entry("Linear SVM", "svm"),
    "nearest_centroid": Entry("Nearest centroid"),
    "dqda": Entry("DQDA", "profile_classifiers", DUDOIT),
    "correlation_knn": Entry("Correlation kNN", "profile_classifiers", DUDOIT),
    "centroid_correlation": Entry("Correlation with centroids", "profile_classifiers"),
    "flda": Entry("Fisher's LDA", "estimators"),
    "tree": Entry("Pruned tree", "estimators", storable=False),
    "bagging": Entry("Bagging", "estimators", storable=False),
    "boosting": Entry("Boosting", "estimators", storable=False),
    "random_forest": Entry("Random forest", "estimators", storable=False),
    "neural_net": Entry("Neural net", "estimators", storable=False),
}
AVERAGE = "average"
TITLES = {name: entry.title for name, entry in CLASSIFIERS.items()} | {AVERAGE: "Average"}
