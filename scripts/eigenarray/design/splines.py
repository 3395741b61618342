"""Natural cubic splines."""

import numpy as np

from eigenarray.core.arrays import Floats


def quantile_knots(x: Floats, df: int) -> Floats:
    """Return knots at quantiles of `x`, for `df` degrees of freedom beside the intercept."""
    return np.unique(np.quantile(x, np.linspace(0, 1, df + 1)))


def natural_spline(x: Floats, knots: Floats) -> Floats:
    """Return a basis at `x`, as points x knots, whose coefficients are the values at the knots."""
    from scipy.interpolate import CubicSpline

    if len(knots) < 2:
        return np.ones((len(x), 1))
    return np.asarray(CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(x))
