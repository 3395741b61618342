"""Adjustments for many tests. A NaN is a test that was not made, and does not count."""

import numpy as np

from eigenarray.core.arrays import Floats, observed_count


def bonferroni(p: Floats) -> Floats:
    """min(m p, 1) for m tests, which bounds the chance of any false call."""
    return np.minimum(p * observed_count(p, axis=0), 1.0)


def holm(p: Floats) -> Floats:
    """Return Holm's adjusted p-values, which also bound the chance of any false call.

    For the i-th least of m p-values, it is the greatest (m - j + 1) p(j) over j <= i.
    """
    ascending = np.argsort(p)[: observed_count(p, axis=0)]
    scaled = p[ascending] * np.arange(len(ascending), 0, -1)
    adjusted = p.copy()
    adjusted[ascending] = np.maximum.accumulate(scaled).clip(max=1)
    return adjusted


def benjamini_hochberg(p: Floats) -> Floats:
    """q-values, which bound the false discovery rate (Benjamini and Hochberg 1995).

    For the i-th least of m p-values, q is the least m p(j) / j over j >= i.
    """
    ascending = np.argsort(p)[: observed_count(p, axis=0)]
    scaled = p[ascending] * (len(ascending) / np.arange(1, len(ascending) + 1))
    adjusted = p.copy()
    adjusted[ascending] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return adjusted
