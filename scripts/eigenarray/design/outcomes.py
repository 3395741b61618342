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


@dataclass(frozen=True)
class Outcome:
    """Equal rows are one condition, and a row with NaN is unknown.

    As it stands, this serves methods that use no labels and only ask which samples are replicates.
    """

    # Its name in a result's summary.
    name: ClassVar[str] = "none"

    values: Floats
    # The groups' names, if it has groups. The first is the reference.
    levels: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        """Its name, or for groups whether there are two or several."""
        if self.levels:
            return "two_groups" if len(self.levels) == 2 else "several_groups"
        return self.name

    @property
    def known(self) -> Bools:
        """The rows that have an outcome."""
        return complete(self.values)

    @property
    def conditions(self) -> Ints:
        """A number for each distinct row. For groups, the place in `levels`."""
        return self.values[:, 0].astype(np.int64) if self.levels else codes(self.values)

    def take(self, rows: Bools | Ints) -> Self:
        """The outcome of some rows."""
        return replace(self, values=self.values[rows])


class Groups(Outcome):
    """Classes, by their place in `levels`."""

    def among(self, groups: list[int]) -> "Groups":
        """The rows of these groups, numbered anew in this order."""
        own = self.conditions[np.isin(self.conditions, groups)]
        numbers = pd.Index(groups).get_indexer(own)
        return Groups(1.0 * numbers[:, None], [self.levels[group] for group in groups])


class Continuous(Outcome):
    """A number, on which each gene has a slope."""

    name = "continuous"


class Zero(Outcome):
    """No outcome: the values themselves, log ratios or slopes, are tested against 0."""

    name = "one_sample"


class Modelled(Outcome):
    """No one outcome: a formula says what is tested."""

    name = "formula"


class Survival(Outcome):
    """A time, and 1 if the event then happened."""

    name = "survival"


def groups_of(sheet: pd.DataFrame, design: Design) -> Groups:
    """The design's groups, of which there must be two."""
    assert design.group
    cells = labels_of(sheet, design.group)
    levels = group_levels(sheet, design)
    if len(levels) < 2:
        raise InputError(
            f"Column '{design.group}' must name two groups or more, not {len(levels)}."
        )
    numbers = cells.map({name: number for number, name in enumerate(levels)})
    return Groups(numbers.to_numpy(dtype=float)[:, None], levels)


def outcome_of(sheet: pd.DataFrame, design: Design, against: str | None) -> Outcome:
    """`against` is `group`, `outcome`, `survival`, `zero`, `formula`, or None for no labels."""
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
