"""How well a finished predictor does on samples that it never saw."""

import warnings

import numpy as np
import pandas as pd
from scipy import stats
from scipy.optimize import brentq
from scipy.special import ndtri

from eigenarray.core.arrays import Bools, Floats
from eigenarray.stats.learning.concordance import comparable_pairs
from eigenarray.stats.learning.performance import wilson_interval

CALIBRATION_BINS = 5
NEARLY_ZERO = 1e-12


def share_with_interval(count: int, total: int) -> tuple[float, float, float]:
    """Return a share and its 95% Wilson interval; all NaN if there is nothing to count."""
    if total == 0:
        return np.nan, np.nan, np.nan
    return count / total, *wilson_interval(count / total, total)


def auc_with_interval(positive: Bools, scores: Floats) -> tuple[float, float, float]:
    """Return the area under the ROC curve, and its 95% score interval (Newcombe 2006).

    The interval holds each a with |AUC - a| <= z sqrt(V(a)). For m positives and n negatives,
    V(a) = a (1 - a) [1 + ((m + n) / 2 - 1) ((1 - a) / (2 - a) + a / (1 + a))] / mn. Unlike an
    interval from the sample's own variance, it does not shrink to a point at an AUC of 1.
    """
    alike = np.zeros(len(scores), np.int64)
    pairs = comparable_pairs(alike.astype(float), positive, alike)
    area = pairs.concordance(scores)

    def excess(a: float) -> float:
        shared = (len(scores) / 2 - 1) * ((1 - a) / (2 - a) + a / (1 + a))
        variance = a * (1 - a) * (1 + shared) / len(pairs)
        return float(abs(area - a) - ndtri(0.975) * np.sqrt(variance))

    low = 0.0 if area < NEARLY_ZERO else brentq(excess, 0, area - NEARLY_ZERO)
    high = 1.0 if area > 1 - NEARLY_ZERO else brentq(excess, area + NEARLY_ZERO, 1)
    return area, low, high


def calibration_bins(happened: Bools, probabilities: Floats) -> pd.DataFrame:
    """Return the mean probability and the observed share, for each fifth of the range 0 to 1."""
    bins = np.minimum((probabilities * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    rows = []
    for number in np.unique(bins):
        in_bin = bins == number
        shares = share_with_interval(happened[in_bin].sum(), in_bin.sum())
        rows.append((in_bin.sum(), probabilities[in_bin].mean(), *shares))
    return pd.DataFrame(rows, columns=["samples", "stated", "observed", "low", "high"])


def brier_score(happened: Bools, probabilities: Floats) -> float:
    """Return the mean of (probability - outcome)^2: 0 if perfect, 0.25 for always a half."""
    return float(np.mean((probabilities - happened) ** 2))


def mean_with_interval(shares: Floats, lows: Floats, highs: Floats) -> tuple[float, float, float]:
    """Return the mean of k independent shares and its interval, from the limits of each.

    Each limit lies sqrt(sum (limit - share)^2) / k from the mean.
    """
    middle = float(np.mean(shares))
    below, above = np.linalg.norm([lows - shares, highs - shares], axis=1) / len(shares)
    return middle, float(np.clip(middle - below, 0, 1)), float(np.clip(middle + above, 0, 1))


def survival_with_interval(times: Floats, events: Bools, at: float) -> tuple[float, float, float]:
    """Return Kaplan and Meier's S at the time `at`, with Greenwood's 95% interval for log(-log S).

    It is unknown past the last follow-up, and has no interval while it is 1 or 0.
    """
    curve = stats.ecdf(stats.CensoredData.right_censored(times, ~events)).sf
    share = float(curve.evaluate(at))
    if at > times.max() and share > 0:
        return np.nan, np.nan, np.nan
    if share in (0, 1):
        return share, np.nan, np.nan
    # SciPy warns of the curve's ends, where there is no interval.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        interval = curve.confidence_interval(method="log-log")
    return share, float(interval.low.evaluate(at)), float(interval.high.evaluate(at))
