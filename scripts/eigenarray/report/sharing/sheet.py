"""The columns of the sample sheet that a report may hold: those that the study uses."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd

from eigenarray.analysis.spec import GeneChoice
from eigenarray.core.dataset import Dataset
from eigenarray.core.results import annotation_name
from eigenarray.core.settings import Design, Settings
from eigenarray.design.factors import factors_of
from eigenarray.design.formula import formula_columns
from eigenarray.preparation.spec import StepSettings
from eigenarray.study.model import Study

# The settings that use the sheet. A column that only some other setting names is not sent.
CHOOSE_SAMPLES = {"samples", "where", "held_out", "split", "score", "beside", "high", "low"}
NAME_A_COLUMN = {"by", "colour_by"}


def _parts(value: Any) -> Iterator[Settings]:
    """Every part of the settings, at any depth."""
    if isinstance(value, Settings):
        yield value
        value = dict(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _parts(item)


def _named_by(part: Settings, sheet: pd.DataFrame) -> list[str]:
    if isinstance(part, Design):
        factors = [
            own for name in (part.group, part.block) if name for own in factors_of(sheet, name)
        ]
        return [*part.columns, *factors, *formula_columns(part)]
    if isinstance(part, StepSettings):
        return part.sheet_columns
    if isinstance(part, GeneChoice):
        return []
    choices = [value for key, value in part if key in CHOOSE_SAMPLES and isinstance(value, dict)]
    named = [value for key, value in part if key in NAME_A_COLUMN and isinstance(value, str)]
    return [*chain.from_iterable(choices), *named]


def unused_columns(study: Study, sheet: pd.DataFrame) -> list[str]:
    """Those that no design, step or analysis of the study names."""
    used = {name for part in _parts(study) for name in _named_by(part, sheet)}
    return [name for name in sheet.columns if name not in used]


def with_used_columns(data: Dataset, study: Study) -> Dataset:
    """The data, with only those columns of the sheet that the study uses."""
    return replace(data, samples=data.samples.drop(columns=unused_columns(study, data.samples)))


def without_annotation(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """A table of samples, less these columns of the sheet. A result of the same name stays."""
    headings = [annotation_name(name) if annotation_name(name) in table else name for name in names]
    return table.drop(columns=headings, errors="ignore")
