"""Cox's score statistic for each gene, given the covariates, under relabelling.

The model of the covariates alone is fitted once. Row k of P holds each patient's chance, under that
model, of being event k. With w the sums of P's columns and A = diag(w) - P'P, a gene x has

    U = x'(events - w)        I = x'Ax - x'AZ inv(Z'AZ) Z'Ax

and the statistic U / sqrt(I), which is positive where high values go with early events. A
relabelling moves a patient's time, event and covariates Z together, past what is left of the gene
once its regression on the covariates is taken out.
"""

from collections.abc import Iterator

import numpy as np

from eigenarray.core.arrays import Floats, Ints, centred, codes
from eigenarray.design.linear import LinearModel
from eigenarray.design.model import ALIASED_SQUARED
from eigenarray.stats.models.cox import FollowUp, fit_cox
from eigenarray.stats.models.linear_model import null_residuals
from eigenarray.stats.nulls.layout import in_lanes, padded
from eigenarray.stats.nulls.relabelling import by_label
from eigenarray.stats.nulls.statistic import Scorer, by_sample, score

# Log risks are at most this far below the largest, so that their squares stay above 0.
RISK_RANGE = 300.0
# Patients are relabelled among those of like risk, in bands of at least this many.
FEWEST_IN_BAND = 10
MOST_BANDS = 10


def _ties(patients: FollowUp) -> Iterator[tuple[int, int, int]]:
    """For each time with events: where its stratum starts, and where its events start and end."""
    places = np.flatnonzero(patients.events)
    keys = np.column_stack([patients.strata, patients.times])[places]
    _, firsts, sizes = np.unique(keys, axis=0, return_index=True, return_counts=True)
    for first, size in zip(places[firsts], sizes, strict=True):
        yield int(np.searchsorted(patients.strata, patients.strata[first])), first, first + size


def _risk_bands(linear: Floats, strata: Ints) -> Ints:
    """Each stratum, cut at quantiles of risk. Patients of equal risk stay together."""
    bands = np.zeros_like(strata)
    for stratum in np.unique(strata):
        own = strata == stratum
        count = np.clip(own.sum() // FEWEST_IN_BAND, 1, MOST_BANDS)
        ascending = np.sort(linear[own])
        below, up_to = (np.searchsorted(ascending, linear[own], side) for side in ("left", "right"))
        bands[own] = count * (below + up_to) // (2 * own.sum())
    return codes(np.column_stack([strata, bands]))


class CoxScore:
    """A `Statistic`, with the `labels` that stand for the observed outcomes.

    Labels may be exchanged within `bands`. How far a patient's outcome can stray from what is
    expected depends on the risk, and so may a gene's spread and skew.
    """

    def __init__(self, follow_up: FollowUp, covariates: Floats) -> None:
        linear = (covariates * fit_cox(covariates, follow_up).weights).sum(axis=1)
        keys = [follow_up.strata, -follow_up.times, follow_up.events, covariates]
        self.labels = codes(np.column_stack(keys))
        self.bands = _risk_bands(linear, follow_up.strata)
        self._model = LinearModel(covariates[:, :0], covariates, codes(follow_up.strata))

        order = np.argsort(self.labels, kind="stable")
        patients = follow_up.take(order)
        risks = np.exp(np.maximum(linear[order] - linear.max(), -RISK_RANGE))
        # What is done at a patient's place: empty the risk set first, or set its sum aside first.
        new_stratum = np.diff(patients.strata, prepend=-1) != 0
        new_tie = np.zeros_like(new_stratum)
        # At a time's last event: the weights of a^2, ab and b^2 in |Px|^2, where a sums risk times
        # x over those at risk, and b over those of them who have no event then.
        squares = np.zeros((len(order), 3))
        chances = np.zeros((len(order), len(order)))
        for start, first, end in _ties(patients):
            gone = np.arange(end - first) / (end - first)
            left = risks[start:first].sum() + (1 - gone) * risks[first:end].sum()
            of_all = (1 - gone) / left
            of_surviving = gone / left
            chances[first:end, start:first] = np.outer(1 / left, risks[start:first])
            chances[first:end, first:end] = np.outer(of_all, risks[first:end])
            squares[end - 1] = (
                of_all @ of_all,
                2 * of_all @ of_surviving,
                of_surviving @ of_surviving,
            )
            new_tie[first] = end - first > 1

        first_place = np.unique(self.labels[order], return_index=True)[1]
        self._first_place = first_place
        self._places = new_stratum, new_tie, risks, squares
        expected = chances.sum(axis=0)
        z = self._model.null.basis[order] * np.sqrt(len(order))
        az = expected[:, None] * z - chances.T @ (chances @ z)
        sizes, directions = np.linalg.eigh(z.T @ az)
        kept = sizes > ALIASED_SQUARED * len(order)
        # By label: w, events - w, and columns whose products with x have I's last term as squares.
        self._expected = expected[first_place]
        self._residuals = (patients.events - expected)[first_place]
        self._overlaps = (az @ directions[:, kept] / np.sqrt(sizes[kept]))[first_place].T

    def __call__(self, values: Floats) -> Scorer:
        """A gap counts as the value that the patient's stratum and covariates predict."""
        from eigenarray.stats.nulls.kernels import cox

        x, _ = by_sample(null_residuals(values, self._model))
        length = np.sqrt(np.nansum(centred(values) ** 2, axis=1))
        x /= np.where(length > 0, length, np.inf)
        runs = in_lanes(x)
        x = np.pad(x, [(0, 0), (0, padded(len(values)) - len(values))])
        squares = np.square(x)

        def scores(labels: Ints) -> Floats:
            u = self._residuals[labels] @ x
            rest = self._expected[labels] @ squares
            for overlap in self._overlaps:
                rest -= np.square(overlap[labels] @ x)
            cox.standardize(runs, by_label(labels, self._first_place), self._places, u, rest)
            return np.ascontiguousarray(u[:, : len(values)])

        return scores


def cox_scores(values: Floats, follow_up: FollowUp, covariates: Floats) -> Floats:
    """Each gene's statistic, with the outcomes as they are."""
    statistic = CoxScore(follow_up, covariates)
    return score(values, statistic, statistic.labels)
