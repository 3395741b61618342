"""One contrast of an experiment on its units, in the form that relabelling and rotation need."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Bools, Floats, Ints, centred, codes, ratio, varies
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.design.contrasts import Contrast
from eigenarray.design.experiment import FEWEST_TO_TEST, Experiment
from eigenarray.design.linear import LinearModel, tested_and_rest
from eigenarray.design.model import ALIASED, Model
from eigenarray.design.observations import observations, with_random_subjects, within_strata
from eigenarray.design.outcomes import Continuous, Groups, Outcome, Survival, Zero

# A fixed effect for each subject wastes those seen in one condition. If less than this share of the
# units still informs the contrast, subjects are a random effect.
LEAST_INFORMING = 0.8


def _informing(rows: Floats, strata: Ints) -> Bools:
    """Return which units are in a stratum whose `rows` (units x anything) are not all equal."""
    return np.asarray(pd.Series(codes(rows)).groupby(strata).transform("nunique").to_numpy() > 1)


@dataclass(frozen=True)
class Comparison:
    """One contrast, with the values and the models of the units that bear on it."""

    # Genes x units.
    values: Floats
    # The outcome of each unit.
    outcome: Outcome
    # For relabelling: the model with the tested terms apart from the covariates.
    model: LinearModel
    # For rotation: the model with its variance components, and the contrast as rows x its columns.
    error_model: Model
    contrast: Floats
    # The number of samples in each unit.
    replicates: Ints
    strata_are_subjects: bool = False

    @property
    def levels(self) -> list[str]:
        """Return the groups' names, or an empty list if the outcome has no groups."""
        return self.outcome.levels

    @property
    def groups(self) -> Ints:
        """Return each unit's group, as a position in `levels`."""
        return self.outcome.conditions

    @property
    def strata(self) -> Ints:
        """Return each unit's stratum. Outcomes are exchangeable within a stratum."""
        return np.zeros_like(self.replicates) if self.model.blocks is None else self.model.blocks

    @property
    def adjusted(self) -> bool:
        """Return whether the model has strata or covariates."""
        return self.strata.max() > 0 or self.model.covariates.shape[1] > 0

    @property
    def is_plain_pair(self) -> bool:
        """Return whether two groups are compared, with no strata or covariates."""
        return len(self.levels) == 2 and not self.adjusted

    @property
    def informing(self) -> Bools:
        """Return which units are in a stratum where the outcome varies.

        The others only help to estimate the variance.
        """
        if isinstance(self.outcome, Zero):
            return np.ones(len(self.strata), bool)
        return _informing(np.column_stack([self.outcome.values, self.model.tested]), self.strata)

    @property
    def confounded(self) -> bool:
        """Return whether the strata and covariates leave nothing to test."""
        if isinstance(self.outcome, Survival):
            return not self.informing.any()
        return self.model.tested_df == 0

    def description(self) -> dict[str, Any]:
        """Return what a report says of the design."""
        return {
            "kind": self.outcome.kind,
            "groups": self.levels,
            "sizes": np.bincount(self.groups) if self.levels else [],
            "units": len(self.strata),
            "replicated": self.replicates.max() > 1,
            "blocks": self.strata.max() + 1,
            "blocks_are_subjects": self.strata_are_subjects,
            "further_terms": self.model.covariates.shape[1],
            "informing": self.informing.sum(),
            "confounded": self.confounded,
        }


def tests_slopes(experiment: Experiment) -> bool:
    """Return whether a continuous outcome varies within subjects, so that each gives a slope."""
    if not isinstance(experiment.outcome, Continuous):
        return False
    repeated = np.bincount(experiment.units.subjects) > 1
    return bool(repeated.sum() >= max(2, len(repeated) / 2))


def _slopes(values: Floats, x: Floats) -> Floats:
    """Return each row's least-squares slope on `x`, from the samples where it has a value."""
    observed_x = np.where(np.isnan(values), np.nan, x)
    deviations = centred(observed_x)
    squares = np.nansum(deviations**2, axis=1) * varies(observed_x)
    return ratio(np.nansum(deviations * centred(values), axis=1), squares)


def _subjects_slopes(values: Floats, experiment: Experiment) -> Comparison:
    """Return the comparison in which each subject gives one slope, to be tested against 0."""
    design = experiment.design
    subjects = experiment.subjects
    x = experiment.outcome.values[:, 0]
    members = [subjects == subject for subject in np.unique(subjects)]
    varying = [samples for samples in members if np.ptp(x[samples]) > 0]
    why = f"'{design.outcome}' varies within a {design.subject}, so each one's slope is tested."
    # What is constant within a subject cannot change its slope.
    for name in filter(None, [design.block, *design.covariates]):
        if experiment.sheet[name].groupby(subjects).nunique().max() > 1:
            raise InputError(f"{why} It cannot be adjusted for '{name}', which varies there too.")
    slopes = np.column_stack([_slopes(values[:, samples], x[samples]) for samples in varying])
    ones = np.ones((len(varying), 1))
    model = LinearModel(ones, ones[:, :0], None)
    errors = Model.with_one_variance(ones)
    replicates = np.sum(varying, axis=1)
    outcome = Zero(np.zeros_like(ones))
    return Comparison(slopes, outcome, model, errors, ones[:1], replicates)


def samples_compared(experiment: Experiment, contrast: Contrast) -> Bools:
    """Return which samples have a weight in the contrast, with blocks and covariates set aside."""
    covariates = [place for places in experiment.terms.covariates.values() for place in places]
    matrix = np.delete(experiment.matrix.to_numpy(), covariates, axis=1)
    weights = np.abs(np.delete(contrast.weights, covariates, axis=1) @ np.linalg.pinv(matrix))
    return np.asarray((weights > ALIASED * weights.max(initial=0)).any(axis=0))


def _of_compared_groups(experiment: Experiment, contrast: Contrast) -> Experiment | None:
    """Return the experiment of only the contrast's groups, or None if it needs the others.

    Other groups may differ in any way, so they take no part unless they link the blocks.
    """
    if not contrast.groups or not isinstance(experiment.outcome, Groups):
        return None
    reduced = experiment.with_same_model(np.isin(experiment.outcome.conditions, contrast.groups))
    ranks = [len(observations(each).weights_of(contrast)) for each in (reduced, experiment)]
    return reduced if ranks[0] == ranks[1] else None


def with_independent_units(experiment: Experiment) -> Experiment:
    """Return the experiment with one unit of each subject, if only a few subjects have more.

    It stays as it is if that would leave a group too small to test.
    """
    if not experiment.few_subjects_recur:
        return experiment
    reduced = experiment.with_same_model(experiment.in_first_unit)
    harmless = reduced.small_groups(FEWEST_TO_TEST) == experiment.small_groups(FEWEST_TO_TEST)
    return reduced if harmless else experiment


def compare(data: Dataset, experiment: Experiment, contrast: Contrast | None = None) -> Comparison:
    """Return the contrast, by default the overall one, on the units that bear on it."""
    if tests_slopes(experiment):
        return _subjects_slopes(experiment.select_samples(data).values, experiment)
    experiment.require_group_sizes(FEWEST_TO_TEST)
    if len(experiment.units) < FEWEST_TO_TEST:
        raise InputError("A test needs at least two independent samples.")
    contrast = contrast or experiment.terms.overall
    reduced = _of_compared_groups(experiment, contrast)
    experiment = with_independent_units(reduced or experiment)
    units = experiment.units
    outcome = experiment.unit_outcome
    if reduced and isinstance(outcome, Groups):
        outcome = outcome.among(contrast.groups)

    observed = within_strata(experiment)
    tested, nuisance = tested_and_rest(observed.model.matrix, observed.weights_of(contrast))
    # Centring within the strata stands for the intercept, which a test against 0 does not have.
    strata = codes(experiment.strata)
    nuisance = nuisance[:, np.ptp(nuisance, axis=0) > 1e-12]
    model = LinearModel(tested, nuisance, None if isinstance(outcome, Zero) else strata)
    if units.within_subjects:
        mixed = with_random_subjects(experiment, units)
        more_to_test = len(mixed.weights_of(contrast)) > tested.shape[1]
        if more_to_test or _informing(tested, strata).mean() < LEAST_INFORMING:
            observed = mixed
    return Comparison(
        units.average(experiment.select_samples(data).values),
        outcome,
        model,
        observed.model,
        observed.weights_of(contrast),
        units.replicates,
        units.within_subjects,
    )
