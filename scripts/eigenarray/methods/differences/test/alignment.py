"""Tests the genes a second time, with the opposite decision, where alignment is in doubt."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from eigenarray.analysis.gene_models import testable
from eigenarray.analysis.job import Job, make_job
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.settings import Normalization
from eigenarray.methods.differences.test.asking import contrasts_of
from eigenarray.methods.differences.test.moderated import fit_contrasts
from eigenarray.methods.differences.test.spec import Spec
from eigenarray.preparation.defaults import proposed_steps, with_gaps_shown
from eigenarray.preparation.levels import compare_arrays
from eigenarray.preparation.run import prepare
from eigenarray.preparation.spec import Step
from eigenarray.stats.models.multiplicity import benjamini_hochberg

# The answer changes if this share of the genes that either test finds, and this many, differ.
CHANGED_SHARE = 0.2
FEWEST_CHANGED = 3
# With any other step, the values are counts or the study has a normalization of its own.
PLAIN_STEPS = {"blank_zeros", "clip", "log", "unlog", "align_arrays", "constant genes"}


def _steps(loaded: Dataset, normalize: Normalization) -> list[Step]:
    return TypeAdapter(list[Step]).validate_python(proposed_steps(loaded, None, normalize))


def _other_steps(job: Job, loaded: Dataset, *, aligned: bool) -> list[Step] | None:
    """Return the steps of the opposite decision, or None if nothing speaks for it."""
    verdict = compare_arrays(with_gaps_shown(loaded))
    if not verdict.in_doubt and (aligned or not verdict.raw):
        return None
    taken = [step.settings for step in job.data.fitted if step.settings["step"] != "constant genes"]
    options: list[Normalization] = ["level", "auto"] if aligned else ["none"]
    # A study with a floor of its own, say, would differ in more than its alignment.
    if all(
        taken != [step.model_dump(mode="json") for step in _steps(loaded, option)]
        for option in options
    ):
        return None
    return _steps(loaded, "none" if aligned else "level")


def _found(table: pd.DataFrame, alpha: float) -> pd.Series:
    """Return the direction of each gene that passes: 1, -1, or 0 in an F test."""
    passing = table[table["q_value"] <= alpha]
    if "moderated_f" in table:
        return pd.Series(0, passing.index)
    return passing["moderated_t"].map(np.sign)


def _tested(job: Job, spec: Spec) -> dict[str, pd.DataFrame]:
    data = testable(job.data, job.experiment)
    contrasts = contrasts_of(job.experiment)
    tables = fit_contrasts(data, job.experiment, contrasts, spec)[0]
    return {
        contrast.name: table.set_axis(data.genes.index).assign(
            q_value=benjamini_hochberg(table["p_moderated"].to_numpy())
        )
        for contrast, table in zip(contrasts, tables, strict=True)
    }


def both_answers(job: Job, spec: Spec, tables: dict[str, pd.DataFrame]) -> dict[str, Any] | None:
    """Count the genes found with and without alignment, if it is in doubt and changes them.

    `tables` holds this test's table of genes for each contrast, by name. The result says whether
    those were `aligned`, and gives the counts of each contrast whose answer changes.
    """
    steps = {record["step"] for record in job.data.history}
    if not job.loaded or spec.against == "survival" or spec.genes or not steps <= PLAIN_STEPS:
        return None
    if job.data.normalized or job.data.scale in ("standardized", "linear"):
        return None
    aligned = "align_arrays" in steps
    loaded = job.loaded()
    if (other_steps := _other_steps(job, loaded, aligned=aligned)) is None:
        return None
    try:
        others = _tested(make_job(spec, lambda: prepare(loaded, other_steps)), spec)
    except InputError:
        return None

    changes = {}
    for contrast in job.experiment.terms.contrasts:
        here, there = (_found(each[contrast.name], spec.alpha) for each in (tables, others))
        shared = len(set(here.items()) & set(there.items()))
        either = len(here) + len(there) - shared
        if either - shared >= max(FEWEST_CHANGED, CHANGED_SHARE * either):
            with_it, without = (here, there) if aligned else (there, here)
            changes[contrast.name] = {
                name: {"genes": len(found), "up": (found > 0).sum(), "down": (found < 0).sum()}
                for name, found in (("with", with_it), ("without", without))
            } | {"shared": shared}
    return {"aligned": aligned, "contrasts": changes} if changes else None
