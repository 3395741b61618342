"""Models of an outcome on the covariates alone, fitted to many training sets at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from eigenarray.core.arrays import Bools, Floats, Ints

# A normal prior with this SD, on the coefficient of a standardized column, keeps the fit finite
# where a covariate separates the outcomes.
PRIOR_SD = 2.5


@dataclass(frozen=True)
class Likelihood:
    """A model's fit. Arrays are training sets x units, with 0 for a unit outside the set."""

    # Summed over the training sets.
    log: float
    # Events less expected events: the derivative of `log` by each unit's linear predictor.
    residuals: Floats
    variances: Floats


@dataclass(frozen=True)
class Endpoint:
    """What is to be predicted of each unit."""

    times: Floats
    events: Bools
    strata: Ints

    @property
    def intercepts(self) -> Floats:
        """Return the columns that its model needs beside the covariates."""
        raise NotImplementedError

    def likelihood(self, predictors: Floats, training: Bools) -> Likelihood:
        """Return the fit at these linear predictors. Both arrays are training sets x units."""
        raise NotImplementedError


class Membership(Endpoint):
    """Being in a class, as an event at a time that all units share."""

    @property
    def intercepts(self) -> Floats:
        """Return an indicator column for each stratum."""
        return np.eye(self.strata.max() + 1)[self.strata]

    def likelihood(self, predictors: Floats, training: Bools) -> Likelihood:
        """Return the logistic model's fit, whose log is the sum of y eta - log(1 + exp(eta))."""
        chances = expit(predictors)
        terms = self.events * predictors - np.logaddexp(0, predictors)
        return Likelihood(
            terms[training].sum(),
            training * (self.events - chances),
            training * chances * (1 - chances),
        )


class TimeToEvent(Endpoint):
    """Survival, with a baseline hazard for each stratum."""

    @property
    def intercepts(self) -> Floats:
        """Return no column, since the baseline hazards take their place."""
        return np.zeros((len(self.times), 0))

    @cached_property
    def _at_risk(self) -> Floats:
        """Events x units."""
        alive = self.times >= self.times[self.events, None]
        return 1.0 * (alive & (self.strata == self.strata[self.events, None]))

    def likelihood(self, predictors: Floats, training: Bools) -> Likelihood:
        """Return Cox's fit, with Breslow's ties.

        Its log is the sum, over the events, of eta - log(sum of exp(eta) of those at risk).
        The residuals are the martingale residuals.
        """
        hazards = training * np.exp(predictors)
        counted = training[:, self.events]
        totals = np.where(counted, hazards @ self._at_risk.T, 1)
        expected = hazards * ((counted / totals) @ self._at_risk)
        log = (predictors[:, self.events] - np.log(totals))[counted].sum()
        return Likelihood(log, training * self.events - expected, expected)


def fit_clinical(endpoint: Endpoint, covariates: Floats, training: Bools) -> Floats:
    """Return every unit's linear predictor by the model of each set, as training sets x units.

    `covariates` is units x standardized columns. A set's coefficients b maximize its log
    likelihood less |b|^2 / (2 PRIOR_SD^2).
    """
    columns = np.column_stack([covariates, endpoint.intercepts])
    if not columns.size:
        return np.zeros(training.shape)
    shape = (len(training), columns.shape[1])

    def loss(flat: Floats) -> tuple[float, Floats]:
        found = endpoint.likelihood(flat.reshape(shape) @ columns.T, training)
        pull = flat / PRIOR_SD**2
        gradient = pull - (found.residuals @ columns).ravel()
        return float(flat @ pull) / 2 - found.log, gradient

    start = np.zeros(shape).ravel()
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-13})
    # Summed in one order for all units, so that equal covariates give exactly equal predictors.
    return np.sum(best.x.reshape(shape)[:, None] * columns, axis=-1)
