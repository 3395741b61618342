"""What the genes are set against, with one row for each sample or unit."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from eigenarray.core import columns
from eigenarray.core.arrays import Bools, Floats, Ints, codes, complete
from eigenarray.core.errors import InputError
from eigenarray.core.settings import Design
from eigenarray.design.events import survival_outcome
from eigenarray.design.factors import group_levels, labels_of

MOST_GROUPS = 200


@dataclass(frozen=True)
class Outcome:
    """An outcome whose `values` are samples x columns, or units x columns.

    Equal rows are one condition, and a row with NaN is unknown. This base class serves methods that
    use no labels and only ask which samples are replicates.
    """

    # Its name in a result's summary.
    name: ClassVar[str] = "none"

    values: Floats
    # The groups' names, if it has groups. The first is the reference.
    levels: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        """Return its name in a summary, which for groups tells two from several."""
        if self.levels:
            return "two_groups" if len(self.levels) == 2 else "several_groups"
        return self.name

    @property
    def known(self) -> Bools:
        """Return which rows have an outcome."""
        return complete(self.values)

    @property
    def conditions(self) -> Ints:
        """Return each row's condition from 0. For groups, that is the position in `levels`."""
        return self.values[:, 0].astype(np.int64) if self.levels else codes(self.values)

    def take(self, rows: Bools | Ints) -> Self:
        """Return the outcome of some rows."""
        return replace(self, values=self.values[rows])


class Groups(Outcome):
    """An outcome of classes, each held as its position in `levels`."""

    def among(self, groups: list[int]) -> "Groups":
        """Return the rows of these `groups` (positions in `levels`), renumbered in that order."""
        kept = self.conditions[np.isin(self.conditions, groups)]
        numbers = pd.Index(groups).get_indexer(kept)
        return Groups(numbers[:, None].astype(float), [self.levels[group] for group in groups])


class Continuous(Outcome):
    """A numerical outcome, on which each gene has a slope."""

    name = "continuous"


class Zero(Outcome):
    """The outcome of a one-sample test, in which log ratios or slopes are tested against 0."""

    name = "one_sample"


class Modelled(Outcome):
    """The outcome of a design whose formula says what is tested."""

    name = "formula"


class Survival(Outcome):
    """An outcome of two columns: a time, and 1 if the event then happened."""

    name = "survival"


def groups_of(sheet: pd.DataFrame, design: Design) -> Groups:
    """Return the design's groups. Raises InputError if there is only one, or too many."""
    assert design.group
    cells = labels_of(sheet, design.group)
    levels = group_levels(sheet, design)
    if len(levels) < 2:
        raise InputError(
            f"Column '{design.group}' must name two groups or more, not {len(levels)}."
        )
    if len(levels) > MOST_GROUPS:
        raise InputError(
            f"Column '{design.group}' names {len(levels):,} groups; the limit is {MOST_GROUPS}. "
            "If it marks individuals, give it as --subject; otherwise choose some with --where."
        )
    numbers = cells.map({name: number for number, name in enumerate(levels)})
    return Groups(numbers.to_numpy(dtype=float)[:, None], levels)


def outcome_of(sheet: pd.DataFrame, design: Design, against: str | None) -> Outcome:
    """Return each sample's outcome. `against` is as in `Experiment.of`."""
    nothing = np.zeros((len(sheet), 1))
    match against:
        case "group":
            return groups_of(sheet, design)
        case "survival":
            return Survival(survival_outcome(sheet, design))
        case "outcome":
            return Continuous(columns.numbers(sheet, str(design.outcome))[:, None])
        case "formula":
            return Modelled(nothing)
        case "zero":
            return Zero(nothing)
    names = filter(None, [design.group, design.series, design.time])
    return Outcome(np.column_stack([nothing, *(pd.factorize(sheet[name])[0] for name in names)]))
