"""Significance analysis of microarrays (Tusher, Tibshirani and Chu 2001)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Floats, Ints, ratio

DELTAS = 50
# How the draws' false calls are summed up.
ESTIMATES: dict[str, Callable[..., Floats]] = {
    "median": np.median,
    "90th_percentile": partial(np.quantile, q=0.9),
    "mean": np.mean,
}


def fudge_factor(effect: Floats, error: Floats) -> float:
    """Return s0: the percentile of the standard errors that makes the spread of d most even.

    `effect` and its standard `error` have one value for each gene. Spread is the median absolute
    deviation of d within each of 100 windows of the standard error.
    """
    edges = np.unique(np.quantile(error, np.linspace(0, 1, 101)))
    window = np.maximum(np.searchsorted(edges, error), 1)
    percentiles = np.linspace(0, 1, 21)
    candidates = np.quantile(error, percentiles)
    candidates[0] = 0.0
    d = pd.DataFrame(ratio(effect[:, None], error[:, None] + candidates))
    spread = (d - d.groupby(window).transform("median")).abs().groupby(window).median()
    unevenness = (spread.std() / spread.mean()).fillna(np.inf)
    return float(np.quantile(error[error > 0], percentiles[unevenness.argmin()]))


@dataclass(frozen=True)
class DeltaTable:
    """The calls at each delta, and what their FDR was estimated from."""

    # One row for each delta.
    rows: pd.DataFrame
    # The d that chance gives at each rank, ascending.
    expected: Floats
    # The estimated share of unchanged genes.
    null_share: float


def _expected(nulls: list[Floats]) -> Floats:
    """Return the mean of the sorted d at each rank, by the null that puts it furthest from 0."""
    means = np.array([null.mean(axis=0) for null in nulls])
    return np.take_along_axis(means, np.abs(means).argmax(axis=0)[None], axis=0)[0]


def _null_share(d: Floats, null: Floats) -> float:
    """Return the share of unchanged genes: twice the share of d between the null's quartiles."""
    low, high = np.quantile(null, [0.25, 0.75])
    return min(1.0, 2 * float(np.mean((d > low) & (d < high))))


def _cuts(d: Floats, expected: Floats, deltas: Floats) -> tuple[Floats, Floats]:
    """Return the lower and the upper cut for each delta.

    Going out from the middle, a cut is the first d that is more than delta from its expectation.
    """
    below = (expected - d > deltas[:, None]) & (expected < 0)
    above = (d - expected > deltas[:, None]) & (expected > 0)
    return np.where(below, d, -np.inf).max(axis=1), np.where(above, d, np.inf).min(axis=1)


def delta_table(observed: Floats, *by_chance: Floats) -> DeltaTable:
    """Return for each delta the genes beyond its cuts, and an estimate of how many are false.

    `observed` is each gene's d. Each of `by_chance` is one null's d, as draws x genes, and is
    sorted in place. False calls are the draws' genes beyond the cuts, times the share of unchanged
    genes. Of several nulls, the largest of each is taken.
    """
    d = np.sort(observed)
    nulls = list(by_chance)
    for null in nulls:
        np.copyto(null, 0.0, where=np.isnan(null))
        null.sort(axis=1)
    expected = _expected(nulls)
    null_share = max(_null_share(d, null) for null in nulls)
    deltas = np.linspace(0, np.sqrt(np.abs(d - expected).max()), DELTAS) ** 2
    down, up = _cuts(d, expected, deltas)

    def beyond(ascending: Floats) -> Ints:
        return len(d) - np.searchsorted(ascending, up) + np.searchsorted(ascending, down, "right")

    called = beyond(d)
    false_calls = [null_share * np.array([beyond(draw) for draw in null]) for null in nulls]
    rows = pd.DataFrame({"delta": deltas, "cut_low": down, "cut_high": up, "called": called})
    for name, estimate in ESTIMATES.items():
        count = np.max([estimate(by_draw, axis=0) for by_draw in false_calls], axis=0)
        rows[f"false_{name}"] = count
        rows[f"fdr_{name}"] = np.minimum(ratio(count, called), 1.0)
    return DeltaTable(rows.replace([np.inf, -np.inf], np.nan), expected, null_share)
