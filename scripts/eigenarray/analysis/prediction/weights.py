"""The final predictor in numbers that a paper can print."""

import numpy as np
import pandas as pd

from eigenarray.analysis.stored.rules import Classes
from eigenarray.core.arrays import Floats
from eigenarray.stats.learning.linear_form import linear_form

DIGITS = 6


def _rounded(values: Floats) -> Floats:
    return np.vectorize(lambda value: float(f"{value:.{DIGITS}g}"))(values)


def weights_table(rule: Classes) -> tuple[pd.DataFrame, dict[str, float]]:
    """Return each gene's training mean and weights, and the threshold of each column of weights.

    A score is the sum of weight * (x - mean). Two classes have one, for the second against the
    first. A rule that is not linear has no rows.
    """
    table = pd.DataFrame(
        {"mean": _rounded(rule.predictor.centre)}, pd.Index(rule.genes, name="gene")
    )
    if (form := linear_form(rule.predictor)) is None:
        return table.iloc[:0], {}
    weights, thresholds = form
    names = [f"weight_{level}" for level in rule.levels]
    if len(names) == 2:
        names = ["weight"]
        weights = np.diff(weights, axis=0)
        thresholds = np.diff(thresholds)
    table[names] = _rounded(weights.T)
    # What is left of an exact 0 is not worth printing.
    return table, dict(zip(names, _rounded(thresholds.round(12) + 0.0), strict=True))
