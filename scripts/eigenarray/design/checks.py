"""Checks that the sample sheet has what the design names, and can be read in one way only."""

from eigenarray.core import columns
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.core.missing_words import ask_about_doubtful
from eigenarray.core.settings import Design
from eigenarray.design.events import event_meanings
from eigenarray.design.factors import factors_of, group_levels, labels_of, refuse_unknown_reference
from eigenarray.design.formula import bare_columns, formula_columns
from eigenarray.design.slips import ask_about_numbered_labels


def levels_of(data: Dataset, design: Design, column: str) -> list[str]:
    """Return the labels of a column of the sample sheet, with the design's reference first."""
    if column == design.group:
        return group_levels(data.samples, design)
    return columns.levels(labels_of(data.samples, column))


def declared_labels(design: Design) -> list[str]:
    """Return the words that the design declares to be labels, though they look like gaps."""
    return [*design.labels, design.reference] if design.reference else design.labels


def _refuse_shared_subjects(data: Dataset, design: Design) -> None:
    """Cohorts are taken to be independent, and two of them may number their patients alike."""
    if design.cohort and design.subject:
        cohorts = data.samples.groupby(design.subject)[design.cohort].nunique()
        if len(shared := cohorts.index[(cohorts > 1) & (cohorts.index != "")]):
            raise InputError(
                f"Subjects {listing(shared)} are in several cohorts. If they are different "
                "individuals, name them differently; if not, keep each in one cohort."
            )


def check_design(data: Dataset, design: Design) -> None:
    """Refuse a design whose columns are absent, or can be read in more than one way."""
    terms = [*design.covariates, *formula_columns(design)]
    factors = factors_of(data.samples, design.group) if design.group else []
    blocks = factors_of(data.samples, design.block) if design.block else []
    data.refuse_disputed([*design.columns, *terms, *factors, *blocks])
    for name in [*design.columns, *design.slopes]:
        labels_of(data.samples, name)
    for name in filter(None, [*factors, *blocks, design.subject, design.series, *terms]):
        cells = columns.column(data.samples, name)
        if name in factors:
            # A sample that is alone with its word is in no comparison, whatever the word means.
            alone = cells.drop_duplicates(keep=False)
            ask_about_doubtful(cells, [*declared_labels(design), *alone])
        elif name not in terms or not columns.mostly_numbers(cells):
            ask_about_doubtful(cells, declared_labels(design))
        columns.refuse_lookalikes(cells)
    _refuse_shared_subjects(data, design)
    if design.survival:
        event_meanings(data.samples, design.survival)
    for name in filter(None, [design.time, design.outcome]):
        columns.numbers(data.samples, name)
    for name in filter(None, [*design.covariates, *bare_columns(design), design.outcome]):
        ask_about_numbered_labels(columns.column(data.samples, name), design)
    compared = [design.group, *factors] if design.group else formula_columns(design)
    refuse_unknown_reference(data.samples, design.reference, compared)
