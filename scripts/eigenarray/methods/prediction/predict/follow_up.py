"""Survival by call."""

import numpy as np
import pandas as pd

from eigenarray.analysis.hazards import RATIO_COLUMNS, term_rows
from eigenarray.analysis.stored.rules import NO_CALL
from eigenarray.core.arrays import codes, complete
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.core.settings import Design
from eigenarray.design.events import survival_outcome
from eigenarray.stats.learning.concordance import comparable_pairs
from eigenarray.stats.learning.external import survival_with_interval
from eigenarray.stats.models.cox import FollowUp, fit_cox
from eigenarray.stats.models.survival import kaplan_meier, log_rank

SURVIVAL = ["group", "time", "at_risk", "survival", "low", "high"]


def _hazard_ratios(groups: np.ndarray, levels: list[str], follow_up: FollowUp) -> pd.DataFrame:
    """Each group against the first, from one Cox model."""
    rows = []
    if len(levels) > 1:
        fit = fit_cox((groups[:, None] == levels[1:]).astype(float), follow_up)
        ratios = term_rows(fit, list(range(len(levels) - 1)))
        for level, row in zip(levels[1:], ratios, strict=True):
            rows.append({"group": level, "against": levels[0]} | row)
    return pd.DataFrame(rows, columns=["group", "against", *RATIO_COLUMNS])


def by_call(
    calls: pd.DataFrame, sheet: pd.DataFrame, design: Design, levels: list[str], at: list[float]
) -> Findings:
    """Kaplan-Meier curves by most likely group, the log-rank test, and hazard ratios.

    A doubtful patient counts, so that withholding calls cannot flatter the model.
    The design's blocks are strata. No covariate is adjusted for.
    """
    outcome = survival_outcome(sheet, design)
    blocks = sheet[design.block] if design.block else pd.Series("all", sheet.index)
    scored = (calls["predicted"] != NO_CALL) | calls["doubtful"]
    used = complete(outcome) & scored & (blocks != "")
    if not used.any():
        why = calls["reason"].iloc[0] or "the follow-up is missing"
        raise InputError(
            f"No patient has both a score and a follow-up: for '{calls.index[0]}', {why}."
        )
    times, happened = outcome[used].T
    events = happened > 0
    follow_up = FollowUp(times, events, codes(blocks[used].to_numpy()))
    groups = calls.loc[used, "most_likely"].replace("", "all").to_numpy(dtype=object)
    present = [level for level in levels or ["all"] if level in groups]

    curves = []
    estimates = []
    for level in present:
        group = follow_up.take(groups == level)
        curve = kaplan_meier(group.times, group.events)
        curves.append(curve.assign(group=level)[["group", *curve.columns]])
        for time in at:
            share = survival_with_interval(group.times, group.events, time)
            estimates.append((level, time, np.sum(group.times >= time), *share))
    ratios = _hazard_ratios(groups, present, follow_up)
    summary = {
        "patients": len(times),
        "left_out": int((~used).sum()),
        "doubtful": int(calls.loc[used, "doubtful"].sum()),
        "events": int(events.sum()),
        "p": log_rank(times, events, codes(groups), follow_up.strata)[2],
        "hazard_ratios": ratios.to_dict("records"),
        "concordance": None,
    }
    if "score" in calls:
        pairs = comparable_pairs(times, events, follow_up.strata)
        summary["concordance"] = pairs.concordance(calls.loc[used, "score"].to_numpy())
    tables = {
        "curves": pd.concat(curves),
        "hazard_ratios": ratios,
        "survival": pd.DataFrame(estimates, columns=SURVIVAL),
    }
    return Findings(tables, {"survival": summary})
