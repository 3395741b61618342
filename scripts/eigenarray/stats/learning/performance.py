"""Summaries of out-of-fold scores: intervals, ROC curves and the confidence of a call."""

import numpy as np
import scipy
from scipy.special import log_softmax, ndtri

from eigenarray.core.arrays import Bools, Floats, Ints

# The confidences that a call may be made to need, strictest first.
CUTOFFS = (0.65, 0.6, 0.55)


def error_rates(scores: Floats, labels: Ints) -> Floats:
    """Return classifiers x samples: the share of the repeats in which the sample is misclassified.

    `scores` is classifiers x repeats x samples x classes, and `labels` has the true classes.
    """
    return (scores.argmax(axis=-1) != labels).mean(axis=1)


def balanced_error(wrong: Bools | Floats, labels: Ints, weights: Floats) -> Floats:
    """Return the mean of the classes' error rates, along the last axis of `wrong`.

    That axis runs over the samples, each of which has a class in `labels` and one of the `weights`.
    """
    totals = np.bincount(labels, weights)
    return (wrong * (weights / totals[labels])).sum(axis=-1) / np.count_nonzero(totals)


def wilson_interval(rate: float, trials: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a rate p among n trials.

    It is (p + z^2 / 2n +- z sqrt(p (1 - p) / n + z^2 / 4n^2)) / (1 + z^2 / n), and is written out
    because an error averaged over repeats is no whole count.
    """
    z = ndtri(0.975)
    centre = rate + z**2 / (2 * trials)
    half = z * np.sqrt(rate * (1 - rate) / trials + z**2 / (4 * trials**2))
    low, high = np.clip(np.array([centre - half, centre + half]) / (1 + z**2 / trials), 0, 1)
    return round(float(low), 12), round(float(high), 12)


def margin(scores: Floats, label: int) -> Floats:
    """Return how far the class `label` is ahead of the best other, along the last axis."""
    return scores[..., label] - np.delete(scores, label, axis=-1).max(axis=-1)


def roc_curve(positive: Bools, scores: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the false and true positive rates, as the threshold falls past each sample's score.

    They start at (0, 0). A point is left out if the steps to it and from it are the same.
    """
    order = np.argsort(scores, kind="stable")[::-1]
    last_of_equals = np.append(np.diff(scores[order]) != 0, True)
    counts = np.cumsum(np.array([~positive, positive])[:, order] * weights[order], axis=1)
    counts = counts[:, last_of_equals]
    corners = np.ones(counts.shape[1], bool)
    corners[1:-1] = np.diff(counts, 2).any(axis=0)
    false, true = np.pad(counts[:, corners], ((0, 0), (1, 0))) / counts[:, -1:]
    return false, true


def sharpness(validated: Floats, labels: Ints, weights: Floats) -> float:
    """Return the factor that makes a softmax of the scores a probability, at equal priors.

    It is fitted to the `validated` scores, which are repeats x samples x classes and out of fold.
    Platt's smoothed targets keep a small, perfectly separated study from claiming certainty.
    """
    classes = validated.shape[-1]
    sizes = np.bincount(labels, weights)
    right = ((sizes + 1) / (sizes + 2))[labels, None]
    targets = np.where(np.eye(classes, dtype=bool)[labels], right, (1 - right) / (classes - 1))
    targets *= (weights / sizes[labels])[:, None]
    unit = np.ptp(validated, axis=-1).mean() or 1.0

    def loss(factor: float) -> float:
        return -float((targets * log_softmax(factor / unit * validated, axis=-1)).sum())

    best = scipy.optimize.minimize_scalar(loss, bounds=(1e-3, 100), method="bounded")
    return float(best.x / unit)


def sharpness_without_own_fold(
    validated: Floats, labels: Ints, weights: Floats, folds: Ints
) -> Floats:
    """Return a factor for each sample, fitted as by `sharpness` to the other folds' samples.

    `folds` has each sample's fold. A sample's confidence is thus not fitted to its own outcome.
    """
    factors = np.empty(len(labels))
    for fold in np.unique(folds):
        others = folds != fold
        factors[~others] = sharpness(validated[:, others], labels[others], weights[others])
    return factors


def useful_cutoff(probabilities: Floats, labels: Ints, weights: Floats) -> float:
    """Return the confidence that a call should need, or 0 if withholding calls is of no use.

    `probabilities` is samples x classes, out of fold. A cut-off is passed over if the samples
    that it would withhold are wrong no more often than those that it would leave, nor more often
    than it allows. Without that second condition, luck could let a useless classifier call all.
    """
    wrong = probabilities.argmax(axis=1) != labels
    for cutoff in CUTOFFS:
        unsure = probabilities.max(axis=1) < cutoff
        if unsure.all() or not unsure.any():
            return cutoff
        withheld = np.average(wrong[unsure], weights=weights[unsure])
        called = np.average(wrong[~unsure], weights=weights[~unsure])
        if withheld > min(called, 1 - cutoff):
            return cutoff
    return 0.0
