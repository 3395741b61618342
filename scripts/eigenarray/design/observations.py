"""What a linear model observes, and how it allows for blocks and subjects."""

from dataclasses import dataclass, replace

import numpy as np

from eigenarray.core.arrays import Floats, Ints, codes
from eigenarray.design.contrasts import Contrast
from eigenarray.design.experiment import Experiment
from eigenarray.design.model import Model
from eigenarray.design.terms import with_zero_columns
from eigenarray.design.units import Units, units_of


@dataclass(frozen=True)
class Observations:
    """The rows of a linear model, one for each of `units`, which may be single samples."""

    units: Units
    model: Model
    notes: list[str]

    def weights_of(self, contrast: Contrast) -> Floats:
        """Return what is estimable of a contrast, as independent rows x the model's columns."""
        weights = with_zero_columns(contrast.weights, self.model.matrix.shape[1])
        return weights[:0] if contrast.refusal else self.model.estimable_part(weights)


def _strata_components(subjects: Ints, factors: Ints) -> Ints:
    """Return each unit's variance component, from its subject and its row of `factors`.

    Variances differ between and within subjects, and among subjects of different groups.
    """
    first = np.unique(subjects, return_index=True)[1]
    changes = np.zeros((len(first), factors.shape[1]), bool)
    np.logical_or.at(changes, subjects, factors != factors[first][subjects])
    kind = np.where(changes, -1, factors[first])[subjects]
    within = first[subjects] != np.arange(len(subjects))
    return codes(np.column_stack([within, kind]))


def _matrix(experiment: Experiment, units: Units, *, with_blocks: bool) -> Floats:
    matrix = experiment.matrix.to_numpy()
    if with_blocks:
        indicators = np.eye(experiment.blocks.max() + 1)[experiment.blocks, 1:]
        matrix = np.column_stack([matrix, indicators])
    return units.average(matrix.T).T


def within_strata(experiment: Experiment) -> Observations:
    """Return the model of the units in which each block, or recurring subject, has a mean."""
    units = experiment.units
    matrix = _matrix(experiment, units, with_blocks=experiment.block_is_term)
    components = codes(experiment.terms.factors[units.first_sample])
    strata = codes(experiment.strata)
    model = Model(matrix, components, strata if strata.max() > 0 else None)
    subject = experiment.design.subject
    notes = []
    if units.replicates.max() > 1:
        notes.append(f"Replicates of one {subject} are averaged.")
    if units.within_subjects:
        notes.append(f"Each {subject} is compared with itself.")
    return Observations(units, model, notes)


def with_random_subjects(experiment: Experiment, units: Units) -> Observations:
    """Return the model of `units` with random subjects, whose `correlation` is yet to be fitted."""
    subjects = codes(units.subjects)
    components = _strata_components(subjects, experiment.terms.factors[units.first_sample])
    model = Model(_matrix(experiment, units, with_blocks=True), components, subjects=subjects)
    subject = experiment.design.subject
    notes = [f"Each {subject} is a random effect: its samples are correlated."]
    if units.replicates.max() > 1:
        notes.append(f"Replicates of one {subject} in one condition are averaged first.")
    return Observations(units, model, notes)


def observations(experiment: Experiment, *, always_random: bool = False) -> Observations:
    """Return the model of the gene test.

    Subjects are a random effect if `always_random`, or if anything would be lost by averaging their
    replicates or by giving each a mean.
    """
    units = experiment.units
    samples = np.arange(len(experiment.sheet))
    if units.subjects.max() == samples.max():
        return within_strata(experiment)
    unequal = np.ptp(units.replicates) > 0
    if always_random or (unequal and not units.within_subjects):
        singly = units_of(samples, experiment.blocks, samples)
        return with_random_subjects(experiment, replace(singly, subjects=experiment.subjects))
    # Replicates within a condition are averaged even so: they share more than the subject.
    everywhere = np.bincount(units.subjects).min() == experiment.terms.conditions.max() + 1
    if units.within_subjects and not everywhere:
        return with_random_subjects(experiment, units)
    return within_strata(experiment)


def why_inestimable(experiment: Experiment, observed: Observations, contrast: Contrast) -> str:
    """Return in words what a contrast, or a part of it, is confounded with."""
    if contrast.refusal:
        return contrast.refusal
    design = experiment.design
    matrix = experiment.matrix.to_numpy()

    def estimable_rank(without: list[int], blocks: Ints | None) -> int:
        weights = np.delete(contrast.weights, without, axis=1)
        model = Model.with_one_variance(np.delete(matrix, without, axis=1), blocks)
        return len(model.estimable_part(weights))

    rank = len(observed.weights_of(contrast))
    covariates = experiment.terms.covariates
    if estimable_rank([place for places in covariates.values() for place in places], None) == rank:
        return "no samples tell it apart from the model's other terms"
    if estimable_rank([], None) > rank:
        name = design.block or design.subject
        return f"it is confounded with {name}: no {name} links what it compares"
    blocks = experiment.blocks if design.block else None
    culprits = [
        name for name, places in covariates.items() if estimable_rank(places, blocks) > rank
    ]
    return f"it is confounded with {' and '.join(culprits or covariates)}"
