"""Cox's proportional hazards model (Cox 1972), with strata and Efron's rule for tied times.

A patient's hazard is the stratum's own, times r = exp(x'b). Of d events at one time, number
k = 0 .. d - 1 adds x'b - log(R - D k / d) to the log partial likelihood, where R sums r over those
at risk and D over the d (Efron 1977).

The kernels spell out their loops, since array expressions take several times as long to compile.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.design.model import ALIASED_SQUARED
from eigenarray.stats.compiling import njit

MOST_STEPS = 60
MOST_HALVINGS = 30
# Newton's method has converged when a step promises less than this in twice the log likelihood.
LEAST_GAIN = 1e-9
# A coefficient whose step is then still this long, per SD of its term, is on its way to infinity.
RUNAWAY_STEP = 1e-2
NORMAL_975 = float(special.ndtri(0.975))

ESTIMATED, INFINITE, NOT_CONVERGED, NO_INFORMATION = range(4)
STATES = np.array(["estimated", "infinite", "not converged", "no information"])

# Times, events and strata, in the order of `FollowUp.order`.
Sorted = tuple[Floats, Bools, Ints]


@dataclass(frozen=True)
class FollowUp:
    """For each patient: a time, whether the event then happened, and a stratum."""

    times: Floats
    events: Bools
    strata: Ints

    @property
    def order(self) -> Ints:
        """By stratum, the latest first and the censored before the events: risk sets only grow."""
        return np.lexsort([self.events, -self.times, self.strata])

    def take(self, rows: Bools | Ints) -> Self:
        """Some of the patients."""
        return type(self)(self.times[rows], self.events[rows], self.strata[rows])


@njit(cache=True, nogil=True, error_model="numpy")
def _likelihood(
    x: Floats, patients: Sorted, beta: Floats, weights: Floats
) -> tuple[float, Floats, Floats]:
    """The log likelihood, the score and the information's lower half, with each time weighted."""
    times, events, strata = patients
    size, terms = x.shape
    value = 0.0
    score = np.zeros(terms)
    information = np.zeros((terms, terms))
    # Sums of r, r x and r x x': first over those at risk, then over this time's events.
    total = np.zeros(2)
    first = np.zeros((2, terms))
    second = np.zeros((2, terms, terms))
    mean = np.zeros(terms)
    # Risks are relative to the largest so far, so that none overflows.
    top = -np.inf
    deaths = 0
    for i in range(size):
        linear = 0.0
        for j in range(terms):
            linear += x[i, j] * beta[j]
        if linear > top:
            shrink = np.exp(top - linear)
            for part in range(2):
                total[part] *= shrink
                for j in range(terms):
                    first[part, j] *= shrink
                    for k in range(j + 1):
                        second[part, j, k] *= shrink
            top = linear
        risk = np.exp(linear - top)
        for part in range(2 if events[i] else 1):
            total[part] += risk
            for j in range(terms):
                first[part, j] += risk * x[i, j]
                for k in range(j + 1):
                    second[part, j, k] += risk * x[i, j] * x[i, k]
        if events[i]:
            deaths += 1
            value += weights[i] * linear
            for j in range(terms):
                score[j] += weights[i] * x[i, j]
        stratum_ends = i + 1 == size or strata[i + 1] != strata[i]
        if deaths and (stratum_ends or times[i + 1] != times[i]):
            for death in range(deaths):
                gone = death / deaths
                left = total[0] - gone * total[1]
                value -= weights[i] * (top + np.log(left))
                for j in range(terms):
                    mean[j] = (first[0, j] - gone * first[1, j]) / left
                    score[j] -= weights[i] * mean[j]
                    for k in range(j + 1):
                        product = (second[0, j, k] - gone * second[1, j, k]) / left
                        information[j, k] += weights[i] * (product - mean[j] * mean[k])
            deaths = 0
            total[1] = 0.0
            for j in range(terms):
                first[1, j] = 0.0
                for k in range(j + 1):
                    second[1, j, k] = 0.0
        if stratum_ends:
            top = -np.inf
    return value, score, information


@njit(cache=True, nogil=True, error_model="numpy")
def _inverse(lower: Floats, least: float) -> Floats:
    """Of a symmetric matrix, by sweeping. A term whose pivot is at most `least` gets zeros."""
    terms = len(lower)
    swept = np.zeros((terms, terms))
    for j in range(terms):
        for k in range(terms):
            swept[j, k] = lower[j, k] if j > k else lower[k, j]
    for j in range(terms):
        scale = 1 / swept[j, j] if swept[j, j] > least else 0.0
        for row in range(terms):
            for column in range(terms):
                if row != j and column != j:
                    swept[row, column] -= swept[row, j] * swept[j, column] * scale
        for other in range(terms):
            swept[j, other] *= scale
            swept[other, j] *= -scale
        swept[j, j] = scale
    return swept


@njit(cache=True, nogil=True, error_model="numpy")
def _standardize(x: Floats) -> Floats:
    """Give each column mean 0 and SD 1, in place, and return the SDs; 1 for a constant."""
    size, terms = x.shape
    spreads = np.zeros(terms)
    for j in range(terms):
        total = squares = 0.0
        varies = False
        for i in range(size):
            total += x[i, j]
            varies |= x[i, j] != x[0, j]
        for i in range(size):
            x[i, j] -= total / size
            squares += x[i, j] * x[i, j]
        spreads[j] = np.sqrt(squares / size) if varies else 1.0
        for i in range(size):
            x[i, j] = x[i, j] / spreads[j] if varies else 0.0
    return spreads


@njit(cache=True, nogil=True, error_model="numpy")
def _newton(x: Floats, patients: Sorted, states: Ints) -> tuple[Floats, Floats, float]:
    """Coefficients, their covariance and the log likelihood. Aliased terms become 0.

    `states` gets the state of each term.
    """
    size, terms = x.shape
    evenly = np.zeros(size)
    deaths = 0
    for i in range(size):
        evenly[i] = 1.0
        deaths += patients[1][i]
    beta = np.zeros(terms)
    tried = np.zeros(terms)
    step = np.zeros(terms)
    value, score, information = _likelihood(x, patients, beta, evenly)
    covariance = _inverse(information, ALIASED_SQUARED * deaths)
    for j in range(terms):
        states[j] = NOT_CONVERGED
        if covariance[j, j] == 0:
            states[j] = NO_INFORMATION
            for i in range(size):
                x[i, j] = 0.0
    for _ in range(MOST_STEPS):
        gain = 0.0
        for j in range(terms):
            step[j] = 0.0
            for k in range(terms):
                step[j] += covariance[j, k] * score[k]
            gain += step[j] * score[j]
        converged = gain < LEAST_GAIN
        before = value
        for _ in range(MOST_HALVINGS):
            for j in range(terms):
                tried[j] = beta[j] + step[j]
            value, score, information = _likelihood(x, patients, tried, evenly)
            if converged or value >= before:
                break
            for j in range(terms):
                step[j] /= 2
        for j in range(terms):
            beta[j] += step[j]
        covariance = _inverse(information, 0.0)
        if converged:
            for j in range(terms):
                if states[j] != NO_INFORMATION:
                    runs_away = abs(step[j]) > RUNAWAY_STEP or covariance[j, j] == 0
                    states[j] = INFINITE if runs_away else ESTIMATED
            break
    return beta, covariance, value


@njit(cache=True, nogil=True, error_model="numpy")
def _time_scale(times: Floats, events: Bools, ascending: Ints) -> Floats:
    """One less the Kaplan-Meier curve just before each time, centred on the events."""
    scale = np.zeros(len(times))
    surviving = 1.0
    total = 0.0
    deaths = all_deaths = 0
    at_risk = len(times)
    for place in range(len(times)):
        i = ascending[place]
        if place and times[i] != times[ascending[place - 1]]:
            surviving *= 1 - deaths / at_risk
            deaths = 0
            at_risk = len(times) - place
        scale[i] = 1 - surviving
        deaths += events[i]
        all_deaths += events[i]
        total += events[i] * scale[i]
    for i in range(len(times) if all_deaths else 0):
        scale[i] -= total / all_deaths
    return scale


@njit(cache=True, nogil=True, error_model="numpy")
def _drift(
    x: Floats, patients: Sorted, ascending: Ints, beta: Floats, covariance: Floats
) -> tuple[Floats, Floats]:
    """The score for a slope of each coefficient in time, and its variance given the model.

    `ascending` puts the patients in the order of their times.
    """
    terms = len(beta)
    scale = _time_scale(patients[0], patients[1], ascending)
    _, score, cross = _likelihood(x, patients, beta, scale)
    for i in range(len(scale)):
        scale[i] *= scale[i]
    _, _, variance = _likelihood(x, patients, beta, scale)
    for j in range(terms):
        for k in range(j):
            cross[k, j] = cross[j, k]
            variance[k, j] = variance[j, k]
    for j in range(terms):
        for m in range(terms):
            explained = 0.0
            for k in range(terms):
                explained += covariance[m, k] * cross[j, k]
            for k in range(terms):
                variance[j, k] -= cross[k, m] * explained
    return score, variance


@njit(cache=True, nogil=True, error_model="numpy")
def _each_gene(
    values: Floats,
    covariates: Floats,
    patients: Sorted,
    ascending: Ints,
    found: Floats,
    states: Ints,
) -> None:
    """Fill in each gene's coefficient, standard error and deviate of drift; and its state."""
    size, last = covariates.shape
    # A gene's own patients are gathered at the start of these.
    terms = np.zeros((size, last + 1))
    times = np.zeros(size)
    events = np.zeros(size, np.bool_)
    strata = np.zeros(size, np.int64)
    own_ascending = np.zeros(size, np.int64)
    rows = np.zeros(size, np.int64)
    term_states = np.zeros(last + 1, np.int64)
    for g in range(len(values)):
        seen = deaths = 0
        for i in range(size):
            if not np.isnan(values[g, i]):
                rows[i] = seen
                times[seen] = patients[0][i]
                events[seen] = patients[1][i]
                strata[seen] = patients[2][i]
                for j in range(last):
                    terms[seen, j] = covariates[i, j]
                terms[seen, last] = values[g, i]
                deaths += events[seen]
                seen += 1
        if not deaths:
            continue
        place = 0
        for i in ascending:
            if not np.isnan(values[g, i]):
                own_ascending[place] = rows[i]
                place += 1
        x = terms[:seen]
        own = (times[:seen], events[:seen], strata[:seen])
        spread = _standardize(x)[last]
        beta, covariance, _ = _newton(x, own, term_states)
        states[g] = term_states[last]
        if states[g] == ESTIMATED:
            found[0, g] = beta[last] / spread
            found[1, g] = np.sqrt(covariance[last, last]) / spread
            score, variance = _drift(x, own, own_ascending, beta, covariance)
            if variance[last, last] > ALIASED_SQUARED:
                found[2, g] = score[last] / np.sqrt(variance[last, last])


def _sorted(follow_up: FollowUp) -> Sorted:
    own = follow_up.take(follow_up.order)
    return own.times.astype(float), own.events.astype(bool), own.strata.astype(np.int64)


@dataclass(frozen=True)
class Estimates:
    """Log hazard ratios per unit, with standard errors: NaN unless the state is ESTIMATED."""

    coefficients: Floats
    errors: Floats
    states: Ints

    def hazard_ratios(self) -> dict[str, Floats]:
        """exp(b), and Wald's 95% interval exp(b +- 1.96 SE), under the tables' names."""
        reach = NORMAL_975 * self.errors
        with np.errstate(over="ignore"):
            return {
                "hazard_ratio": np.exp(self.coefficients),
                "hazard_ratio_low": np.exp(self.coefficients - reach),
                "hazard_ratio_high": np.exp(self.coefficients + reach),
            }

    @property
    def p_wald(self) -> Floats:
        """Two-sided, from b / SE as a normal deviate."""
        return np.asarray(2 * special.ndtr(-np.abs(self.coefficients / self.errors)))


@dataclass(frozen=True)
class CoxFit(Estimates):
    """One model, with an entry for each term."""

    # Where the search stopped: 0 for an aliased term, and large for an infinite one. To predict.
    weights: Floats
    log_likelihood: float
    drift_score: Floats
    drift_variance: Floats

    def p_proportional(self, terms: list[int]) -> float:
        """The p-value for these terms' hazard ratios being constant in time.

        It is the score test for adding x g(t), with g one less the Kaplan-Meier curve. The score
        sums g times the Schoenfeld residuals (Grambsch and Therneau 1994).
        """
        own = [term for term in terms if self.states[term] != NO_INFORMATION]
        if not own or (self.states[own] != ESTIMATED).any():
            return np.nan
        inverse = _inverse(
            np.ascontiguousarray(self.drift_variance[np.ix_(own, own)]), ALIASED_SQUARED
        )
        df = np.count_nonzero(np.diag(inverse))
        score = self.drift_score[own]
        return float(special.chdtrc(df, score @ inverse @ score)) if df else np.nan


@dataclass(frozen=True)
class GeneFits(Estimates):
    """A model for each gene, with an entry for each gene."""

    # As `CoxFit.p_proportional`.
    p_proportional: Floats


def fit_cox(terms: Floats, follow_up: FollowUp) -> CoxFit:
    """Maximize the partial likelihood by Newton's method. `terms` is patients x terms, no gaps."""
    x = np.array(terms[follow_up.order], float, order="C")
    patients = _sorted(follow_up)
    spreads = _standardize(x)
    states = np.empty(len(spreads), np.int64)
    beta, covariance, value = _newton(x, patients, states)
    estimated = np.where(states == ESTIMATED, 1 / spreads, np.nan)
    errors = np.sqrt(np.abs(np.diag(covariance))) * estimated
    drift = _drift(x, patients, np.argsort(patients[0]), beta, covariance)
    return CoxFit(beta * estimated, errors, states, beta / spreads, value, *drift)


def fit_each_gene(values: Floats, covariates: Floats, follow_up: FollowUp) -> GeneFits:
    """The model of the covariates and one gene, for each gene, on the patients who have its value.

    `values` is genes x patients, and `covariates` patients x terms.
    """
    order = follow_up.order
    patients = _sorted(follow_up)
    found = np.full((3, len(values)), np.nan)
    states = np.full(len(values), NO_INFORMATION)
    _each_gene(
        np.ascontiguousarray(values[:, order], float),
        np.ascontiguousarray(covariates[order], float),
        patients,
        np.argsort(patients[0]),
        found,
        states,
    )
    coefficients, errors, drift = found
    return GeneFits(coefficients, errors, states, 2 * special.ndtr(-np.abs(drift)))
