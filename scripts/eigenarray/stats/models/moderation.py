"""Empirical Bayes moderation of one variance for each gene (Smyth 2004)."""

from functools import cache

import numpy as np
from numpy.polynomial import Polynomial
from scipy import special

from eigenarray.core.arrays import Floats, ratio
from eigenarray.design.splines import natural_spline, quantile_knots

# Fewer genes than this cannot show a trend.
TREND_GENES = 30
TREND_DF = 3


def trigamma(x: Floats) -> Floats:
    """Return the variance of the log of a gamma variable whose shape is `x`."""
    return np.asarray(special.zeta(2, x))


@cache
def _inverse_trigamma_correction() -> Polynomial:
    """Fit x y / r as a polynomial in 1 / r, where y = trigamma(x) and r = 1 + sqrt(y).

    It is smooth, and is 1 at both ends, since x tends to 1 / y at one and 1 / sqrt(y) at the other.
    """
    x = np.geomspace(1e-4, 1e9, 400)
    y = trigamma(x)
    r = 1 + np.sqrt(y)
    return Polynomial.fit(1 / r, x * y / r, deg=30)


def inverse_trigamma(y: Floats) -> Floats:
    """Return the x whose trigamma is `y`, to ten digits, or NaN where `y` is 0."""
    r = 1 + np.sqrt(y)
    return ratio(_inverse_trigamma_correction()(1 / r) * r, y)


def fit_prior(variance: Floats, df: Floats, intensity: Floats | None) -> tuple[Floats, float]:
    """Each gene's prior variance, and the prior's degrees of freedom.

    A scaled F distribution is fitted to the mean and variance of the log variances. With
    `intensity`, its scale follows a natural spline (limma-trend; Law et al. 2014).
    """
    half = df / 2
    # A variance of 0 has no log; like limma, hold it a fixed distance below the median.
    typical = np.median(variance) or np.median(variance[variance > 0])
    floored = np.maximum(variance, 1e-5 * typical)
    if len(variance) < 2:
        return floored, 0.0
    logs = np.log(floored) - special.digamma(half) + np.log(half)
    basis = np.ones((len(logs), 1))
    if intensity is not None and len(logs) >= TREND_GENES:
        basis = natural_spline(intensity, quantile_knots(intensity, TREND_DF))
    level = basis @ np.linalg.lstsq(basis, logs)[0]
    scatter = np.square(logs - level).sum() / (len(logs) - basis.shape[1])
    distinct, counts = np.unique(half.round(6), return_counts=True)
    excess = scatter - np.average(trigamma(distinct), weights=counts)
    if excess <= 1e-9:
        return np.exp(level) if basis.shape[1] > 1 else np.full(len(logs), floored.mean()), np.inf
    prior_half = float(inverse_trigamma(excess))
    return np.exp(level + special.digamma(prior_half) - np.log(prior_half)), 2 * prior_half


def squeeze(
    variance: Floats, df: Floats, intensity: Floats | None = None
) -> tuple[Floats, Floats, float]:
    """Posterior variances (df s2 + df0 s02) / (df + df0), their df, and the prior's df0."""
    posterior, total_df = np.full((2, len(variance)), np.nan)
    usable = (df > 0) & ~np.isnan(variance)
    observed = variance[usable]
    observed_df = df[usable]
    if not observed.any():
        posterior[usable] = observed
        total_df[usable] = observed_df
        return posterior, total_df, 0.0
    prior, prior_df = fit_prior(
        observed, observed_df, None if intensity is None else intensity[usable]
    )
    trust = observed_df / (observed_df + prior_df)
    posterior[usable] = trust * observed + (1 - trust) * prior
    total_df[usable] = np.minimum(observed_df + prior_df, observed_df.sum())
    return posterior, total_df, prior_df
