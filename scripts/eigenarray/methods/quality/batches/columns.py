"""Sets the columns of the sample sheet against components, and says how to allow for each."""

import shlex
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenarray.core import columns
from eigenarray.core.arrays import Bools, Floats
from eigenarray.core.errors import InputError
from eigenarray.core.missing_words import blanked
from eigenarray.core.settings import Design
from eigenarray.design.experiment import Experiment
from eigenarray.design.factors import factors_of
from eigenarray.design.formula import formula_columns
from eigenarray.stats.models.association import association

LEVEL = 0.05
# A column drives a component if it explains this share of it, beyond what the design does.
LEAST_SHARE = 0.2
# More distinct numbers than this are a quantity, however often they repeat.
MOST_NUMBERED_LABELS = 12
FEWEST_SAMPLES = 4
HEADINGS = ["column", "component", "in_design", "share", "share_beyond_design", "p", "drives"]


@dataclass(frozen=True)
class Column:
    """A column of the sheet as a model takes it."""

    cells: pd.Series
    # Samples x coefficients, and the samples that have a value.
    terms: Floats
    known: Bools
    is_quantity: bool


def _numbers(cells: pd.Series) -> Floats | None:
    try:
        return columns.numbers(cells.to_frame(), str(cells.name))
    except InputError:
        return None


def usable_column(cells: pd.Series) -> Column | None:
    """Return the column as labels or as a quantity; None if it is constant, or names individuals.

    Names and record numbers are told by their values: words or whole numbers that rarely repeat.
    """
    cells = blanked(cells)
    counts = cells[cells != ""].value_counts()
    if len(counts) < 2 or counts.sum() < FEWEST_SAMPLES:
        return None
    numbers = _numbers(cells)
    repeats = len(counts) <= counts.sum() / 2
    if repeats and (numbers is None or len(counts) <= MOST_NUMBERED_LABELS):
        # A label of one sample would explain that sample wholly.
        known = cells.isin(counts.index[counts > 1]).to_numpy()
        return Column(cells, pd.get_dummies(cells).to_numpy(float), known, is_quantity=False)
    if numbers is None or (counts.max() == 1 and not np.nansum(numbers % 1)):
        return None
    return Column(cells, np.nan_to_num(numbers)[:, None], ~np.isnan(numbers), is_quantity=True)


def _modelled(sheet: pd.DataFrame, design: Design) -> list[str]:
    """Return the columns whose effect the design expects."""
    factors = factors_of(sheet, design.group) if design.group else []
    others = [design.group, design.block, design.series, design.time, design.outcome]
    return [*factors, *filter(None, others), *design.covariates, *formula_columns(design)]


def usable_columns(experiment: Experiment, sheet: pd.DataFrame) -> dict[str, Column]:
    """Return the sheet's usable columns by name, apart from the subject and the follow-up."""
    design = experiment.design
    survival = [design.survival.time, design.survival.event] if design.survival else []
    names = sheet.columns.difference([*filter(None, [design.subject]), *survival], sort=False)
    coded = {name: usable_column(sheet[name]) for name in names}
    return {name: column for name, column in coded.items() if column}


def against_profiles(
    profiles: Floats, usable: dict[str, Column], experiment: Experiment, sheet: pd.DataFrame
) -> pd.DataFrame:
    """Return a row for each column and each profile, which is a row of profiles x samples.

    A column that the design leaves out `drives` a profile if it adds a large share of its variance
    to the design's, beyond chance for so many pairs. The ranks must agree, so that one stray sample
    cannot make it so.
    """
    design = experiment.design
    modelled = _modelled(sheet, design)
    given = [np.zeros((len(sheet), 0)), *(usable[name].terms for name in {*modelled} & {*usable})]
    if experiment.units.within_subjects:
        given.append(pd.get_dummies(sheet[design.subject]).to_numpy(float))
    ranks = pd.DataFrame(profiles).rank(axis=1).to_numpy()
    n_pairs = len(profiles) * len(usable.keys() - modelled)
    rows = []
    for name, column in usable.items():
        terms = column.terms[column.known]
        others = np.hstack(given)[column.known]
        shares, _ = association(profiles[:, column.known], terms)
        beyond, p = association(profiles[:, column.known], terms, others)
        _, p_of_ranks = association(ranks[:, column.known], terms, others)
        drives = (beyond >= LEAST_SHARE) & (p * n_pairs <= LEVEL) & (p_of_ranks <= LEVEL)
        for place, measures in enumerate(zip(shares, beyond, p, drives, strict=True), 1):
            rows.append((name, place, name in modelled, *measures))
    return pd.DataFrame(rows, columns=HEADINGS).astype({"in_design": bool, "drives": bool})


def option_for(column: Column, design: Design, sheet: pd.DataFrame) -> str | None:
    """Return the option that allows for the column, or None if it lies within the groups."""
    name = str(column.cells.name)
    if design.group and not column.is_quantity and columns.nested(sheet, name, design.group):
        return None
    if column.is_quantity or (design.block and _numbers(column.cells) is None):
        return f"--covariates {shlex.quote(name)}"
    if design.block:
        return f"C({name if name.isidentifier() else f'`{name}`'}) in a --formula"
    return f"--block {shlex.quote(name)}"
