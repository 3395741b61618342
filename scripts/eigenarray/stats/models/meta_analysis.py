"""One effect from those of several independent cohorts, and a test of whether they disagree."""

import numpy as np
import pandas as pd
from scipy import special

from eigenarray.core.arrays import Floats, ratio

QUANTILE = 0.975
# Stands for infinite degrees of freedom, which the F distribution's code does not take.
MOST_DF = 1e9


def df_of_interval(half_widths: Floats, errors: Floats) -> Floats:
    """Return the degrees of freedom at which a 95% interval is this many standard errors wide."""
    inverse = np.linspace(1 / MOST_DF, 1, 2000)
    return 1 / np.interp(half_widths / errors, special.stdtrit(1 / inverse, QUANTILE), inverse)


def joint_effects(effects: Floats, errors: Floats, df: Floats) -> pd.DataFrame:
    """Return each gene's inverse-variance mean, and Cochran's Q of the cohorts about it.

    Weights that are estimated make the usual z and chi-square tests too bold in small cohorts.
    So the mean's variance has Meier's correction and Satterthwaite's degrees of freedom, and Q is
    tested as in Welch's analysis of variance. With infinite `df`, these are the usual tests.

    Args:
        effects: Genes x cohorts, with NaN where a cohort has no estimate.
        errors: Their standard errors.
        df: The degrees of freedom of those errors.
    """
    known = np.isfinite(effects) & np.isfinite(errors) & (errors > 0)
    count = known.sum(axis=1)
    weights = np.where(known, errors, np.inf) ** -2.0
    effects = np.where(known, effects, 0)
    inverse_df = 1 / np.where(known, np.minimum(df, MOST_DF), MOST_DF)
    total = np.where(count > 0, weights.sum(axis=1), np.nan)
    shares = weights / total[:, None]

    joint = np.sum(shares * effects, axis=1)
    error = np.sqrt((1 + 4 * np.sum(shares * (1 - shares) * inverse_df, axis=1)) / total)
    joint_df = 1 / np.sum(shares**2 * inverse_df, axis=1)
    reach = error * special.stdtrit(joint_df, QUANTILE)

    k = np.where(count > 1, count, np.nan)
    q = np.where(count > 1, np.sum(weights * (effects - joint[:, None]) ** 2, axis=1), np.nan)
    doubt = np.sum(known * (1 - shares) ** 2 * inverse_df, axis=1) / (k**2 - 1)
    f = q / (k - 1) / (1 + 2 * (k - 2) * doubt)
    return pd.DataFrame(
        {
            "effect": joint,
            "low": joint - reach,
            "high": joint + reach,
            "standard_error": error,
            "p_value": 2 * special.stdtr(joint_df, -np.abs(joint) / error),
            "cohorts": count,
            "cochran_q": q,
            "i_squared": ratio(q - (k - 1), np.maximum(q, k - 1)).clip(0),
            "p_heterogeneity": special.fdtrc(k - 1, 1 / (3 * doubt), f),
        }
    )
