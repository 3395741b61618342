"""The settings of `classify`."""

from typing import Literal

from eigenarray.analysis.predicting import Classifying


class Spec(Classifying):
    """Cross-validated classification with a permutation test. It also predicts the held-out
    samples, and those with no label. With several classifiers, the `average` of their probabilities
    is the one that is reported and stored."""

    heading = "Classification"
    place = "answer"
    matrices = {"marker_matrix"}
    sees_held_out = True

    method: Literal["classify"]

    def tables(self) -> list[str]:
        """Return the names of its tables. `summary` has each classifier's errors and p-value."""
        return [
            "summary",
            "predictions",
            "by_classifier",
            "genes",
            "confusion",
            "roc",
            "by_confidence",
            "tuning",
            "shuffles",
            "marker_matrix",
            "weights",
        ]

    def other_files(self) -> list[str]:
        """Return the file of the final predictor, for `eigenarray predict`."""
        return ["model.json"]

    def figures(self) -> dict[str, str]:
        """Return the name of each figure, with that of the table behind it."""
        return {
            "errors": "summary",
            "confidence": "predictions",
            "markers": "marker_matrix",
            "confusion": "confusion",
            "tuning": "tuning",
        }
