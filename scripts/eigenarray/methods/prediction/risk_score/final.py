"""The score of all training patients, as a model, and its trial on the held-out ones."""

from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.scoring.setup import GeneScores
from eigenarray.analysis.stored.rules import LinearScore
from eigenarray.core.arrays import codes, mean
from eigenarray.methods.prediction.risk_score.groups import curves_of, cutoffs
from eigenarray.stats.learning.concordance import comparable_pairs
from eigenarray.stats.learning.gene_score import Validated
from eigenarray.stats.models.survival import log_rank


def final_rule(setup: GeneScores, validated: Validated, levels: list[str]) -> LinearScore:
    """Return the score that is fitted to all training patients, with risk groups named `levels`.

    With blocks it has no cut-offs: they hold within a block, and a new sample brings its own.
    """
    (score,) = setup.scores
    candidates = validated.candidates
    choice = score.final_choice(candidates)
    count = score.gene_counts[choice]
    genes = candidates.genes[-1, :count]
    out_of_fold = score.nest.left_out(candidates.scores)[..., choice]
    grouped = score.endpoint.strata.max() == 0
    return LinearScore(
        genes=setup.data.genes.index[genes].tolist(),
        weights=(candidates.weights[-1, choice, :count] / score.genes.spreads[genes]).tolist(),
        centres=mean(setup.validation.experiment.units.average(setup.data.values[genes])).tolist(),
        levels=levels if grouped else [],
        cutoffs=cutoffs(out_of_fold, len(levels)).tolist() if grouped else [],
    )


# A row of the summary, and the Kaplan-Meier curves if the score has cut-offs.
Trial = tuple[dict[str, Any], pd.DataFrame | None]


def held_out_trial(job: Job, scores: pd.Series, rule: LinearScore) -> Trial | None:
    """Return how the held-out patients' `scores` did, or None if none of them has follow-up.

    Nothing was fitted to them, so here the log-rank test of the groups is valid.
    """
    if not job.data.held_out.any():
        return None
    everyone = job.with_held_out()
    held_out = scores.reindex(job.data.samples.index[job.data.held_out])
    (by_unit,) = everyone.units.average(held_out.reindex(everyone.sheet.index).to_numpy()[None])
    scored = np.isfinite(by_unit)
    if not scored.any():
        return None
    risks = by_unit[scored]
    times, ended = everyone.unit_outcome.values[scored].T
    events = ended > 0
    strata = everyone.units.mixes[scored]
    row = {
        "patients": len(risks),
        "events": int(events.sum()),
        "concordance": comparable_pairs(times, events, strata).concordance(risks),
        "p_log_rank": np.nan,
    }
    if not rule.levels:
        return row, None
    groups = np.searchsorted(rule.cutoffs, risks)
    _, _, row["p_log_rank"] = log_rank(times, events, codes(groups), strata)
    return row, curves_of(times, events, groups, rule.levels)
