"""Judges each sample by how far it lies from what the design's model expects of it."""

import numpy as np
import pandas as pd

from eigenarray.core import arrays
from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.design.experiment import Experiment
from eigenarray.design.model import ALIASED

MOST_GENES = 3000
FEWEST_GENES = 20
FEWEST_DF = 2
# Samples beyond this ratio are left out of the fit, up to this share of them and this number.
SUSPECT_RATIO = 1.5
SHARE_SET_ASIDE = 0.25
MOST_SET_ASIDE = 10
# The weight of the typical gene's variance in each gene's own, in degrees of freedom.
PRIOR_DF = 4
# No gene counts as further out than this, so that a few genes cannot condemn a sample.
MOST_SDS = 7
FILLING_ROUNDS = 5


def _model_matrix(experiment: Experiment) -> Floats:
    """Return samples x terms, with a mean for each block and each subject of a paired design."""
    strata = [experiment.blocks]
    if experiment.units.within_subjects:
        strata.append(experiment.subjects)
    indicators = [np.eye(labels.max() + 1)[labels] for labels in strata]
    return np.hstack([experiment.matrix.to_numpy(), *indicators])


def _residuals(values: Floats, matrix: Floats, trusted: Bools) -> tuple[Floats, int]:
    """Fit the `trusted` samples, and return all samples' residuals and the degrees of freedom.

    The residuals, genes x samples, are scaled to have the variance of the errors.
    """
    inverse = np.linalg.pinv(matrix[trusted], rcond=ALIASED)
    leverages = np.square(matrix @ inverse).sum(axis=1)
    gaps = np.isnan(values[:, trusted])
    fitted = np.broadcast_to(np.nan_to_num(arrays.mean(values))[:, None], values.shape)
    for _ in range(FILLING_ROUNDS if gaps.any() else 1):
        fitted = np.where(gaps, fitted[:, trusted], values[:, trusted]) @ inverse.T @ matrix.T
    variances = np.where(trusted, 1 - leverages, 1 + leverages)
    residuals = (values - fitted) / np.sqrt(np.where(variances > 1e-6, variances, np.nan))
    return residuals, round(variances[trusted].sum())


def _mean_squares(values: Floats, matrix: Floats, trusted: Bools) -> Floats | None:
    """Return each sample's mean squared residual, in units of each gene's moderated variance."""
    residuals, df = _residuals(values, matrix, trusted)
    squares = residuals**2
    variances = arrays.mean(squares[:, trusted])
    noisy = variances > 1e-12
    if df < FEWEST_DF or noisy.sum() < FEWEST_GENES:
        return None
    squares, variances = squares[noisy], variances[noisy, None]
    # A sample is never measured against a variance to which it contributed.
    others = np.maximum(df * variances - trusted * squares, 0)
    moderated = (others + PRIOR_DF * np.median(variances)) / (df - trusted + PRIOR_DF)
    most = min(MOST_SDS**2, len(squares) / 2)
    return arrays.mean(np.minimum(squares / moderated, most), axis=0)


def _ratios(mean_squares: Floats, conditions: Ints) -> Floats:
    """Return each sample's residual size over that of the median sample.

    A group that is noisier as a whole, as tumours may be, sets its own standard. That takes three
    samples, since two share one residual.
    """
    by_condition = pd.Series(mean_squares).groupby(conditions)
    own = by_condition.transform("median").where(by_condition.transform("count") > 2, 0)
    return np.sqrt(mean_squares / np.maximum(own.to_numpy(), np.nanmedian(mean_squares)))


def _worst(ratios: Floats, matrix: Floats, distances: Floats) -> int:
    """Return the position of the worst of these samples, whose model is `matrix`.

    A group or a pair of two shares one residual. Then the one at the greater distance is taken.
    """
    projection = np.eye(len(matrix)) - matrix @ np.linalg.pinv(matrix, rcond=ALIASED)
    worst = np.nanargmax(ratios)
    free = np.diag(projection)
    shares = ~np.isnan(ratios) & (projection[worst] ** 2 > 0.999 * free * free[worst])
    return int(np.argmax(np.where(shares, distances, -1)))


def residual_ratios(values: Floats, experiment: Experiment) -> pd.Series | None:
    """Return each sample's residual size over the typical one, or None if too few are replicated.

    `values` is genes x the experiment's samples. A bad sample draws its group's mean away from the
    others, and hides a second bad one. So suspects are set aside one at a time, and all samples are
    judged by the fit without them.
    """
    values = arrays.evenly_spaced(values, MOST_GENES)
    matrix = _model_matrix(experiment)
    conditions = experiment.terms.conditions
    trusted = np.ones(len(matrix), bool)
    if (mean_squares := _mean_squares(values, matrix, trusted)) is None:
        return None
    ratios = _ratios(mean_squares, conditions)
    distances = arrays.mean(np.abs(values - arrays.median(values)[:, None]), axis=0)
    for _ in range(min(int(SHARE_SET_ASIDE * len(matrix)), MOST_SET_ASIDE)):
        worst = np.flatnonzero(trusted)[
            _worst(ratios[trusted], matrix[trusted], distances[trusted])
        ]
        without = trusted & (np.arange(len(matrix)) != worst)
        if (mean_squares := _mean_squares(values, matrix, without)) is None:
            break
        refitted = _ratios(mean_squares, conditions)
        if not refitted[worst] > SUSPECT_RATIO:
            break
        trusted, ratios = without, refitted
    return pd.Series(ratios, experiment.sheet.index)
