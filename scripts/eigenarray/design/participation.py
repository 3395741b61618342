"""Which samples an analysis must do without, so that one awkward part does not stop the rest.

A method whose needs are not those of a test has a `requirement(spec)` in its `compute` module.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from eigenarray.core import columns
from eigenarray.core.arrays import Bools
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.core.settings import Design
from eigenarray.design.experiment import (
    FEWEST_TO_PREDICT,
    FEWEST_TO_TEST,
    Experiment,
    small_groups,
    terms_of,
    too_small,
)
from eigenarray.design.factors import labels_of
from eigenarray.design.formula import formula_columns
from eigenarray.design.outcomes import groups_of, outcome_of
from eigenarray.design.time_course import worth_following

# Beyond this share, what is left is no longer the study that was asked for.
MOST_LACKING = 0.5


@dataclass(frozen=True)
class Requirement:
    """What an analysis needs of each sample that it learns from."""

    # As in `Experiment.of`.
    against: str | None = None
    # The columns in which a sample must have a value.
    filled_in: Sequence[str] = ()
    fewest_per_group: int = FEWEST_TO_TEST
    # Whether it still has a use for samples with no outcome.
    predicts: bool = False
    # Whether it tests every question of the design, and not only the outcome as a whole.
    all_questions: bool = False


@dataclass(frozen=True)
class Omissions:
    """The samples that take no part in an analysis."""

    # The samples' names under each reason, which completes "left out s1 and s2: ...".
    removed: dict[str, list[str]] = field(default_factory=dict)
    # These stay in the data, since an analysis's own steps may learn from them.
    no_outcome: list[str] = field(default_factory=list)

    def applied_to(self, data: Dataset) -> Dataset:
        """Return the data without the removed samples."""
        names = [name for samples in self.removed.values() for name in samples]
        return data.take_samples(~data.samples.index.isin(names))


def _block_and_subject(design: Design) -> list[str]:
    return [name for name in (design.block, design.subject) if name]


def to_test(design: Design, against: str) -> Requirement:
    """Return what a test needs: every term of its model, and a variance within each group.

    `against` is as in `Experiment.of`.
    """
    return Requirement(against, [*_block_and_subject(design), *design.covariates])


def to_model(design: Design, against: str) -> Requirement:
    """Return what the full model needs, which is that of `to_test` and the formula's columns."""
    further = formula_columns(design) if against == "formula" else []
    return Requirement(against, [*to_test(design, against).filled_in, *further], all_questions=True)


def to_predict(design: Design, *, unlabelled: bool = False) -> Requirement:
    """Return what a predictor needs: no covariate, but enough of each class to leave some out.

    With `unlabelled`, samples that have no class are predicted, and so are not reported as left
    out.
    """
    return Requirement("group", _block_and_subject(design), FEWEST_TO_PREDICT, predicts=unlabelled)


def to_follow_up(design: Design) -> Requirement:
    """Return what survival curves need: strata and subjects, but no covariate."""
    return Requirement("survival", _block_and_subject(design))


def lacking_value(sheet: pd.DataFrame, name: str, design: Design) -> Bools:
    """Return which samples have no value in the column `name` of the design."""
    cells = columns.column(sheet, name)
    if name not in _block_and_subject(design) and columns.mostly_numbers(cells):
        return np.isnan(columns.numbers(sheet, name))
    return (cells == "").to_numpy()


def _small_groups(sheet: pd.DataFrame, design: Design, needs: Requirement) -> list[str]:
    """Return the groups that have too few subjects, and so are left out.

    Raises InputError if fewer than two others are left, or if a contrast needs one of them.
    """
    fewest = needs.fewest_per_group
    groups = groups_of(sheet, design)
    small = small_groups(sheet, design, groups, fewest)
    if len(groups.levels) - len(small) < 2:
        raise too_small(small, design, fewest)
    if small and needs.all_questions and design.contrasts:
        terms = terms_of(sheet, design, groups, all_questions=True)
        coefficients = terms.matrix[labels_of(sheet, str(design.group)).isin(small)].to_numpy()
        if terms.overall.weights[:, coefficients.any(axis=0)].any():
            raise too_small(small, design, fewest)
    return small


def omissions(data: Dataset, design: Design, needs: Requirement) -> Omissions:
    """Return the samples that fall short of `needs`. Raises InputError if too few are left."""
    sheet = data.samples[~data.held_out]
    no_outcome = []
    filled_in = list(needs.filled_in)
    if needs.against:
        outcome = outcome_of(sheet, design, needs.against)
        known = outcome.known
        no_outcome = [] if needs.predicts else list(sheet.index[~known])
        sheet = sheet[known]
        if needs.all_questions and worth_following(sheet, design, outcome.take(known)):
            filled_in.append(str(design.time))

    removed = {}
    usable = np.ones(len(sheet), bool)
    for name in dict.fromkeys(filled_in):
        lacking = lacking_value(sheet, name, design)
        if lacking.mean() > MOST_LACKING:
            raise InputError(
                f"Column '{name}' is empty for most samples: {listing(sheet.index[lacking])}. "
                "Fill it in, or take it out of the design."
            )
        if lacking.any():
            removed[f"no value for {name}"] = list(sheet.index[lacking])
        usable &= ~lacking

    if needs.against == "group":
        unit = "subjects" if design.subject else "samples"
        for level in _small_groups(sheet[usable], design, needs):
            members = data.samples.index[labels_of(data.samples, str(design.group)) == level]
            reason = f"the group {level} has fewer than {needs.fewest_per_group} usable {unit}"
            removed[reason] = list(members.difference(sheet.index[~usable], sort=False))
    return Omissions(removed, no_outcome)


def taking_part(data: Dataset, design: Design, needs: Requirement) -> Dataset:
    """Return the data without the samples that fall short of `needs`."""
    return omissions(data, design, needs).applied_to(data)


def experiment_of_test(data: Dataset, design: Design) -> Experiment | None:
    """Return the experiment that a test of the genes would model, for steps that come before it.

    It is None if the design has nothing to model, or cannot be modelled. The test then says why.
    """
    against = next((name for name in ("formula", "group", "outcome") if getattr(design, name)), "")
    if not against:
        return None
    try:
        usable = taking_part(data, design, to_model(design, against))
        return Experiment.of(usable.samples[~usable.held_out], design, against, all_questions=True)
    except InputError:
        return None
