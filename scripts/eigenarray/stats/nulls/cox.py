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
from eigenarray.stats.nulls.statistic import Scorer

# Log risks are at most this far below the largest, so that their squares stay above 0.
RISK_RANGE = 300.0
# Patients are relabelled among those of like risk, in bands of at least this many.
FEWEST_IN_BAND = 10
MOST_BANDS = 10


def _ties(patients: FollowUp) -> Iterator[tuple[int, int, int]]:
    """Yield three positions among the sorted patients for each time that has events.

    They are the start of its stratum, and the start and the end of its events.
    """
    places = np.flatnonzero(patients.events)
    keys = np.column_stack([patients.strata, patients.times])[places]
    _, firsts, sizes = np.unique(keys, axis=0, return_index=True, return_counts=True)
    for first, size in zip(places[firsts], sizes, strict=True):
        yield int(np.searchsorted(patients.strata, patients.strata[first])), first, first + size


def _risk_bands(log_risks: Floats, strata: Ints) -> Ints:
    """Return each patient's band: the stratum, cut at quantiles of the linear predictor.

    Patients of equal risk stay together.
    """
    bands = np.zeros_like(strata)
    for stratum in np.unique(strata):
        members = strata == stratum
        n_bands = np.clip(members.sum() // FEWEST_IN_BAND, 1, MOST_BANDS)
        ascending = np.sort(log_risks[members])
        below, up_to = (
            np.searchsorted(ascending, log_risks[members], side) for side in ("left", "right")
        )
        bands[members] = n_bands * (below + up_to) // (2 * members.sum())
    return codes(np.column_stack([strata, bands]))


class CoxScore:
    """Cox's score as a `Statistic`, given `covariates` as patients x coefficients.

    Its `labels` stand for the observed outcomes, and may be exchanged within its `bands` of risk.
    That is because how far an outcome can stray from what is expected depends on the risk, and so
    may a gene's variance and skew.
    """

    def __init__(self, follow_up: FollowUp, covariates: Floats) -> None:
        log_risks = (covariates * fit_cox(covariates, follow_up).weights).sum(axis=1)
        keys = [follow_up.strata, -follow_up.times, follow_up.events, covariates]
        self.labels = codes(np.column_stack(keys))
        self.bands = _risk_bands(log_risks, follow_up.strata)
        self._model = LinearModel(covariates[:, :0], covariates, codes(follow_up.strata))

        order = np.argsort(self.labels, kind="stable")
        patients = follow_up.take(order)
        risks = np.exp(np.maximum(log_risks[order] - log_risks.max(), -RISK_RANGE))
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
        eigenvalues, eigenvectors = np.linalg.eigh(z.T @ az)
        kept = eigenvalues > ALIASED_SQUARED * len(order)
        # By label: w, events - w, and columns whose products with x have I's last term as squares.
        self._expected = expected[first_place]
        self._residuals = (patients.events - expected)[first_place]
        self._overlaps = (az @ eigenvectors[:, kept] / np.sqrt(eigenvalues[kept]))[first_place].T

    def __call__(self, values: Floats) -> Scorer:
        """Return the scorer of genes x patients.

        A gap counts as the value that the patient's stratum and covariates predict.
        """
        from eigenarray.stats.nulls.kernels import cox

        x = np.nan_to_num(np.ascontiguousarray(null_residuals(values, self._model).T))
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
