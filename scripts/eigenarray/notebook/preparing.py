"""`eigenarray.prepare`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from eigenarray.core.errors import InputError, suggestion
from eigenarray.core.settings import Normalization
from eigenarray.notebook.data import Data, Prepared
from eigenarray.notebook.exactness import as_stored, one_blas_thread
from eigenarray.notebook.keywords import as_written, merged_design, options_explained, split_design
from eigenarray.preparation import run
from eigenarray.preparation.defaults import Steps
from eigenarray.study.proposal.design import propose_design


def _applied(
    data: Data, design: dict[str, Any], steps: Steps, normalize: Normalization | None
) -> Prepared:
    study = data.study("prepare", prepare=steps)
    return Prepared(
        as_stored(run.prepare(data.dataset, study.prepare)), data, design, steps, normalize
    )


def prepared_for(data: Data | Prepared, entries: dict[str, Any]) -> Prepared:
    """The data with these further entries in their design.

    Default steps follow the design, as the command's do: the smallest condition sets the filter
    of counts. So they are applied afresh if the entries change them.
    """
    if isinstance(data, Data):
        return prepare(data, design=entries)
    if not isinstance(data, Prepared):
        raise InputError(f"Give what read or prepare returned, not {type(data).__name__}.")
    design = merged_design(data.design, entries)
    if data.normalize and design != data.design:
        source = data.source
        proposed = propose_design(source.dataset, source.settings, design)
        steps = proposed.steps(source.dataset, data.normalize)
        if steps != data.steps:
            return _applied(source, design, steps, data.normalize)
    return replace(data, design=design)


def prepare(
    data: Data,
    steps: Sequence[Mapping[str, Any]] | None = None,
    *,
    normalize: Normalization = "auto",
    design: Mapping[str, Any] | None = None,
    **entries: Any,
) -> Prepared:
    """Transform, normalize and filter the data: as the command would, or by the given steps.

    Args:
        data: What `read` returned. It is not changed.
        steps: In place of the default steps, a study file's, such as
            `[{"step": "log"}, {"step": "quantile"}]`.
        normalize: How the default steps normalize between arrays: `auto`, `none`, `level` or
            `quantile`.
        design: A study file's `design`. Analyses of the prepared data inherit it.
        **entries: The same as keywords, such as `group="diagnosis"`.

    Raises:
        InputError: If the design does not fit the sheet, or a step does not fit the data.
    """
    if not isinstance(data, Data):
        raise InputError(f"prepare takes what read returned, not {type(data).__name__}.")
    if normalize not in get_args(Normalization):
        hint = suggestion(str(normalize), get_args(Normalization))
        raise InputError(f"normalize cannot be {normalize!r}. {hint}")
    if steps is not None and normalize != "auto":
        raise InputError("normalize chooses among the default steps. Give it or steps, not both.")
    with options_explained(), one_blas_thread():
        given, _ = split_design(design, entries, own=())
        given = merged_design({}, given)
        proposed = propose_design(data.dataset, data.settings, given)
        if steps is None:
            return _applied(data, given, proposed.steps(data.dataset, normalize), normalize)
        return _applied(data, given, as_written(steps), None)
