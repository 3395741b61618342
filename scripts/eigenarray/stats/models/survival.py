"""Kaplan-Meier curves and the log-rank test."""

import numpy as np
import pandas as pd
from scipy import stats

from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.design.model import ALIASED_SQUARED


def kaplan_meier(times: Floats, events: Bools) -> pd.DataFrame:
    """S(t), the product of 1 - events / at risk up to t (Kaplan and Meier 1958).

    There is a row for time 0 and for each time at which someone died or was censored.
    """
    steps = np.unique(np.append(times, 0.0))
    curve = stats.ecdf(stats.CensoredData.right_censored(times, ~events)).sf
    leaving = times == steps[:, None]
    return pd.DataFrame(
        {
            "time": steps,
            "at_risk": (times >= steps[:, None]).sum(axis=1),
            "events": (leaving & events).sum(axis=1),
            "censored": (leaving & ~events).sum(axis=1),
            "survival": curve.evaluate(steps),
        }
    )


def log_rank(times: Floats, events: Bools, groups: Ints, strata: Ints) -> tuple[float, int, float]:
    """Chi-square, degrees of freedom and p, for the groups having one survival curve.

    Chi-square is (O - E)' V^- (O - E): each group's observed less expected events, and their
    hypergeometric covariance, summed over event times and strata. SciPy's version takes two groups
    and no strata.
    """
    count = groups.max() + 1
    member = np.eye(count)[groups]
    excess = np.zeros(count)
    covariance = np.zeros((count, count))
    for stratum, time in sorted(set(zip(strata[events], times[events], strict=True))):
        at_risk = member[(strata == stratum) & (times >= time)].sum(axis=0)
        died = member[(strata == stratum) & (times == time) & events].sum(axis=0)
        n = at_risk.sum()
        deaths = died.sum()
        shares = at_risk / n
        excess += died - deaths * shares
        if n > 1:
            spread = np.diag(shares) - np.outer(shares, shares)
            covariance += deaths * (n - deaths) / (n - 1) * spread
    df = int(np.linalg.matrix_rank(covariance, tol=ALIASED_SQUARED))
    if df == 0:
        return np.nan, 0, np.nan
    chi_square = float(excess @ np.linalg.pinv(covariance, rcond=ALIASED_SQUARED) @ excess)
    return chi_square, df, float(stats.chi2.sf(chi_square, df))
