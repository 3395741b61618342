"""A linear classifier as a paper would state it: a weight for each gene, and a constant."""

import numpy as np

from eigenarray.core.arrays import Floats
from eigenarray.stats.learning.predictor import Predictor


def _on_standardized(predictor: Predictor) -> tuple[Floats, Floats] | None:
    """Classes x genes, and a constant for each class, that rank the classes as the scores do."""
    state = predictor.state
    shifted = predictor.offsets.any()
    classes = len(predictor.offsets)
    match predictor.classifier:
        case "dlda" | "nearest_centroid":
            # The x^2 of -w (x - m)^2 / 2 is the same for every class.
            weights = state["means"] * state["weights"] / len(predictor.genes)
            return weights, predictor.offsets - (weights * state["means"]).sum(axis=1) / 2
        case "linear_svm":
            return state["weights"], state["intercepts"] + predictor.offsets
        # The others squash or divide their scores, after which offsets would bend the border.
        case "weighted_voting" if classes == 2 and not shifted:
            return state["weights"] / 2, -(state["weights"] * state["middles"]).sum(axis=1) / 2
        case "flda" if not shifted:
            first = classes - len(state["weights"])
            weights = np.pad(state["weights"], [(first, 0), (0, 0)])
            return weights, np.pad(state["intercepts"], (first, 0))
        case "centroid_correlation" if not shifted:
            centred = state["means"] - state["means"].mean(axis=1, keepdims=True)
            lengths = np.linalg.norm(centred, axis=1, keepdims=True)
            return (centred / lengths, np.zeros(classes)) if lengths.all() else None
    return None


def linear_form(predictor: Predictor) -> tuple[Floats, Floats] | None:
    """Return w (classes x genes) and t, such that the largest w.(x - centre) - t is the call.

    It is None if the predictor's borders are not flat.
    """
    if (found := _on_standardized(predictor)) is None:
        return None
    weights, constants = found
    return weights * predictor.scale, -constants
