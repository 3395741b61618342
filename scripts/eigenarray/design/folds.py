"""How every predictor is validated, so that it cannot learn a subject or a batch as the outcome."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.design.comparison import compare
from eigenarray.design.experiment import FEWEST_TO_PREDICT, Experiment
from eigenarray.design.outcomes import Survival
from eigenarray.design.participation import Requirement, taking_part

T = TypeVar("T")
# A class's spread needs this many of its `cv_groups` in every training set.
FEWEST_IN_TRAINING = 2


@dataclass(frozen=True)
class Validation:
    """The folds of an experiment, the centring of its batches, and the verdict on confounding.

    A method gets it from `experiment.validation()`. Samples are those of its own `experiment`.
    """

    # The samples that are learnt from and tested.
    experiment: Experiment
    # One label for each sample. Samples that share a label stay in one fold.
    cv_groups: Ints
    # Whether every block is one of the `cv_groups`.
    blocks_in_folds: bool
    # The column of the batches whose means must be taken out before learning, if there is one.
    batch_column: str | None
    # Whether the outcome cannot be told from the blocks and covariates.
    confounded: bool
    # The samples that take no part, because each was alone in its batch.
    left_out: tuple[str, ...] = ()
    # Each sample's cohort, numbered from 0, if the cohorts are the folds.
    cohorts: Ints | None = None

    @property
    def weights(self) -> Floats:
        """Return a weight for each sample, so that a subject's replicates count once together."""
        units = self.experiment.units
        return 1 / units.replicates[units.of_sample]

    @property
    def max_folds(self) -> int:
        """Return the largest number of folds that can each hold every class."""
        return _fewest_groups(self.experiment, self.cv_groups)

    @property
    def fewest_without_a_cohort(self) -> int:
        """Return the fewest `cv_groups` that a class keeps when any one cohort is left out."""
        assert self.cohorts is not None
        rests = (self.cohorts != cohort for cohort in np.unique(self.cohorts))
        return min(_fewest_groups(self.experiment, self.cv_groups, rest) for rest in rests)

    def across_cohorts(self) -> "Validation":
        """Return the validation whose folds are drawn from all cohorts alike."""
        return replace(self, cohorts=None)

    def refuse_confounding(self) -> None:
        """Raise InputError if an error rate or a concordance would not be that of the outcome."""
        if self.confounded:
            subject = "The classes are" if self.experiment.outcome.levels else "The outcome is"
            raise InputError(
                f"{subject} confounded with the blocks or covariates: no predictor can tell their "
                "effects apart. That needs samples that share those and differ in the outcome."
            )

    def test_sets(
        self, labels: Ints, n_folds: int | None, generator: np.random.Generator, spare: int = 2
    ) -> Bools:
        """Draw the folds once, and return folds x samples: true where the fold tests the sample.

        If it has `cohorts`, those take the place of the `n_folds`, and nothing is drawn.

        Args:
            labels: Each sample's class, or whatever else the folds should have equal shares of.
            n_folds: The number of folds. None leaves out one of the `cv_groups` at a time.
            generator: The source of the draw.
            spare: How many `cv_groups` of each label every training set must keep.
        """
        folds = self.cv_groups
        if n_folds and self.cohorts is not None:
            folds = self.cohorts
        elif n_folds:
            folds = stratified_group_folds(labels, self.cv_groups, n_folds, generator, spare)
        return folds == np.unique(folds)[:, None]

    def run(
        self,
        procedure: Callable[[Bools], T],
        labels: Ints,
        generator: np.random.Generator,
        n_folds: int | None,
        n_repeats: int = 1,
    ) -> list[T]:
        """Cross-validate, and return what the procedure gives in each repeat.

        `procedure` gets all `test_sets` of a repeat at once, so that it can share work between the
        folds. It must score each fold by what it learns from the other samples. `labels` has each
        sample's class, true or shuffled, or for survival whether it had the event.
        """
        spare = FEWEST_IN_TRAINING if self.experiment.outcome.levels else 0
        n_repeats = n_repeats if self.cohorts is None else 1
        return [
            procedure(self.test_sets(labels, n_folds, generator, spare)) for _ in range(n_repeats)
        ]

    def description(self) -> dict[str, Any]:
        """Return what a report says of the batches and the folds."""
        return {
            "removed": [self.batch_column] if self.batch_column else [],
            "left_out": self.left_out,
            "blocks_in_folds": self.blocks_in_folds,
            "cohort_folds": 0 if self.cohorts is None else int(self.cohorts.max()) + 1,
        }


def stratified_group_folds(
    labels: Ints, cv_groups: Ints, n_folds: int, generator: np.random.Generator, spare: int = 1
) -> Ints:
    """Return each sample's fold, stratified by its label, with each of the `cv_groups` kept whole.

    Every training set keeps at least `spare` groups of each label.
    """
    _, group = np.unique(cv_groups, return_inverse=True)
    has_label = np.zeros((labels.max() + 1, group.max() + 1), np.int64)
    has_label[labels, group] = 1
    folds = np.argsort(np.lexsort([generator.random(has_label.shape[1]), *has_label])) % n_folds
    for _ in range(1000):
        if (has_label @ (folds[:, None] != np.arange(n_folds))).min() >= spare:
            return folds[group]
        # Groups that mix classes can defeat the stratification.
        folds = generator.permutation(folds)
    raise ValueError("the classes cannot be spread over the folds")


def _fewest_groups(experiment: Experiment, cv_groups: Ints, among: Bools | None = None) -> int:
    """Return the fewest `cv_groups` that any class has, perhaps `among` some samples only.

    With no classes, all groups count.
    """
    outcome = experiment.outcome
    classes = outcome.conditions if outcome.levels else np.zeros_like(cv_groups)
    counted = pd.Series(cv_groups if among is None else np.where(among, cv_groups, np.nan))
    return int(counted.groupby(classes).nunique().min())


def _cv_groups(experiment: Experiment) -> tuple[Ints, bool]:
    """Return each sample's subject, or its stratum if that is small; and whether all strata are.

    A sample whose twin is in the training set under the other label is predicted worse than
    chance; or better, once their common mean is taken out.
    """
    strata = experiment.strata[experiment.units.of_sample]
    largest_small = max(len(experiment.units) / 4, len(experiment.outcome.levels))
    small = np.bincount(experiment.strata)[strata] <= largest_small
    cv_groups = np.where(small, strata, strata.max() + 1 + experiment.subjects)
    if _fewest_groups(experiment, cv_groups) >= FEWEST_TO_PREDICT:
        return cv_groups, bool(small.all())
    return experiment.subjects, False


def _confounded(experiment: Experiment) -> bool:
    """Return whether a test of the genes could not tell the outcome from blocks and covariates."""
    if isinstance(experiment.outcome, Survival):
        # Survival is no term of the linear model, so only its strata can be aliased with it.
        experiment = experiment.with_covariates([])
    design, sheet = experiment.design, experiment.sheet
    # The verdict depends on the design alone, so a blank gene stands for the data.
    blank = Dataset.of(np.zeros((1, len(sheet))), pd.DataFrame(index=["blank"]), sheet, "log2")
    needs = Requirement("group" if experiment.outcome.levels else None, design.covariates)
    testable = taking_part(blank, design, needs)
    return compare(testable, experiment.subset(testable.samples.index)).confounded


def _without_lone_samples(experiment: Experiment, alone: Bools) -> Validation:
    """Return the validation of the samples that are not `alone` in their batch."""
    block = experiment.design.block
    if alone.all():
        raise InputError(f"No '{block}' has two independent samples.")
    names = experiment.sheet.index[alone]
    try:
        rest = validation_of(experiment.subset(experiment.sheet.index[~alone]))
    except InputError as error:
        raise InputError(
            f"{error}\n({listing(names)} do not count: each is alone in its '{block}'.)"
        ) from None
    return replace(rest, left_out=(*names, *rest.left_out))


def _by_cohort(validation: Validation) -> Validation:
    """Make the cohorts the folds, if there are any and each leaves enough to learn from."""
    experiment = validation.experiment
    if not experiment.design.cohort:
        return validation
    cohorts = pd.factorize(experiment.sheet[experiment.design.cohort], sort=True)[0]
    by_cohort = replace(validation, cohorts=cohorts)
    enough = by_cohort.fewest_without_a_cohort >= FEWEST_IN_TRAINING
    return by_cohort if enough else validation


def validation_of(experiment: Experiment) -> Validation:
    """Work out the experiment's validation. Raise InputError if a class is too small for one."""
    experiment.require_group_sizes(FEWEST_TO_PREDICT)
    n_classes = len(experiment.outcome.levels)
    cv_groups, whole_strata = _cv_groups(experiment)
    blocks_in_folds = bool(whole_strata and len(np.unique(cv_groups)) <= experiment.subjects.max())
    # Pairs and the like are too small to estimate a mean from, and new samples bring their own.
    typical_size = np.median(np.bincount(experiment.strata)[experiment.strata])
    matched = blocks_in_folds and typical_size <= 2 * n_classes
    batch_column = None if matched else experiment.design.block
    if batch_column and n_classes:
        # Centring would put a unit that is alone in its batch on the mean, where it is recognised.
        units = pd.Series(experiment.units.of_sample).groupby(experiment.blocks)
        if (alone := units.transform("nunique").to_numpy() == 1).any():
            return _without_lone_samples(experiment, alone)
    confounded = _confounded(experiment)
    return _by_cohort(Validation(experiment, cv_groups, blocks_in_folds, batch_column, confounded))
