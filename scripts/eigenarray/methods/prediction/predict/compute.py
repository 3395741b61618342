"""Applies a finished predictor, and sets its calls against what is known of the samples."""

from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.stored import cohort, matching
from eigenarray.analysis.stored.model import StoredModel
from eigenarray.analysis.stored.rules import NO_CALL, Classes, LinearScore, Template
from eigenarray.analysis.stored.training import as_read
from eigenarray.core import columns
from eigenarray.core.arrays import Bools
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.io.affymetrix.arrays import RMA_IS_JOINT
from eigenarray.io.copies import FEWEST_VALUES, copies_in
from eigenarray.methods.prediction.predict.follow_up import by_call
from eigenarray.methods.prediction.predict.models import is_stored, model_for
from eigenarray.methods.prediction.predict.spec import Spec
from eigenarray.methods.prediction.predict.validation import refuse_other_classes, validate

FIRST_COLUMNS = ["predicted", "confidence", "most_likely", "reason", "doubtful"]


def _repeats(data: Dataset, subject: str | None) -> Bools:
    """The samples that follow another of their subject, or are a copy of another."""
    repeated = np.zeros(len(data.samples), bool)
    if subject:
        cells = columns.column(data.samples, subject)
        repeated |= (cells.duplicated() & (cells != "")).to_numpy()
    if len(data.genes) >= FEWEST_VALUES:
        for members in copies_in(data.values):
            repeated[members[1:]] = True
    return repeated


def _genes(model: StoredModel, data: Dataset) -> tuple[pd.DataFrame, str]:
    """The rule's genes, each with the rows that stood for it; and what they were matched by."""
    symbols = model.intake.symbols
    pairs, by = matching.find(symbols, data.genes)
    rows = pd.Series(data.genes.index[pairs["row"]], symbols.index[pairs["gene"]])
    rule = model.rule
    table = pd.DataFrame(index=pd.Index(rule.genes, name="model_gene"))
    table["symbol"] = symbols
    table["found_as"] = rows.groupby(level=0).agg(", ".join).reindex(table.index, fill_value="")
    if isinstance(rule, LinearScore):
        table["weight"] = rule.weights
    if isinstance(rule, Template):
        table["template"] = rule.template
    return table, by


def _description(model: StoredModel, spec: Spec) -> dict[str, Any]:
    rule = model.rule
    description = {
        "file": spec.model.name if spec.model else None,
        "stored": is_stored(spec.model),
        "scale": model.intake.scale,
        "genes": len(rule.genes),
        "about": model.about,
        "withheld": model.withheld,
    }
    if isinstance(rule, Classes):
        cutoffs = [rule.least] if rule.least else []
        return description | {"kind": "classes", "measure": rule.measure, "cutoffs": cutoffs}
    order = {"levels": rule.levels, "cutoffs": rule.cutoffs}
    return description | {"kind": rule.kind, "measure": "score"} | order


def _calls(model: StoredModel, data: Dataset, spec: Spec) -> pd.DataFrame:
    """Return a row for each sample. One that has a score but no call is `doubtful`."""
    if spec.align == "cohort":
        calls = cohort.call_together(model, data)
    else:
        calls = model.call(*model.intake.prepared(data), keep_scores=True)
    calls = calls.set_axis(data.samples.index)
    scored = calls["confidence" if isinstance(model.rule, Classes) else "score"].notna()
    calls["doubtful"] = scored & (calls["predicted"] == NO_CALL)
    return calls[[*FIRST_COLUMNS, *calls.columns.drop(FIRST_COLUMNS)]]


def _alignment(
    model: StoredModel, data: Dataset, spec: Spec, calls: pd.DataFrame
) -> dict[str, Any]:
    """Return what the page says of aligning the cohort, or of the need to."""
    together = spec.align == "cohort"
    # Aligning cannot make up for a platform that lacks nearly all of the genes.
    unlike = calls["refused"] & ~(calls["genes_missing"] > cohort.MOST_ABSENT)
    other_tissue = model.intake.tissue_doubts(data) if together else []
    return {
        "suggested": bool(model.intake.ranges and not together and unlike.mean() > 0.5),
        "fewest": cohort.FEWEST_SAMPLES,
        "other_tissue": sum(map(bool, other_tissue)),
    }


def check(job: Job, spec: Spec) -> None:
    """Run it whole: it is quick."""
    compute(job, spec)


def compute(job: Job, spec: Spec) -> Findings:
    """Call each sample from its values as they were read. No label plays a part.

    In the validation and the survival curves, an individual counts once.
    """
    data = as_read(job, job.data.samples.index)
    if data.normalized:
        raise InputError(f"These samples are from CEL files. {RMA_IS_JOINT}")
    design = job.design
    model = model_for(spec, data)
    calls = _calls(model, data, spec)
    genes, matched_by = _genes(model, data)
    levels = sorted(model.rule.levels, key=lambda level: level != design.reference)
    if design.reference and design.reference not in levels:
        raise InputError(f"The reference '{design.reference}' is no class of the model.")

    repeats = _repeats(data, design.subject)
    trained_on = model.intake.trained_on(data)
    counted = ~repeats & ~trained_on
    sheet = data.samples[counted]
    parts = []
    if design.group:
        refuse_other_classes(job.data.samples[design.group], levels)
        parts.append(validate(calls[counted], sheet[design.group], model.rule, levels))
    if design.survival:
        if not counted.any():
            raise InputError(
                "The model was trained on all of these samples, so their survival by call would "
                "flatter it. Give other samples, or leave out --survival."
            )
        parts.append(by_call(calls[counted], sheet, design, levels, spec.survival_at))

    tables = {"predictions": calls, "genes": genes}
    summary = {
        "model": _description(model, spec),
        "groups": levels,
        "calls": {level: (calls["predicted"] == level).sum() for level in [*levels, NO_CALL]},
        "refused": calls.index[calls["refused"] & calls["doubtful"]],
        "unscored": calls.index[calls["predicted"].eq(NO_CALL) & ~calls["doubtful"]],
        "alignment": _alignment(model, data, spec, calls),
        "matched_by": matched_by,
        "lacking": genes.index[genes["found_as"] == ""],
        "repeats": data.samples.index[repeats],
        "trained_on": data.samples.index[trained_on],
    }
    for part in parts:
        tables |= part.tables
        summary |= part.summary
    return Findings(tables, summary)
