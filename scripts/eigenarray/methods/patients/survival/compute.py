"""Survival curves of groups of patients, and whether they differ."""

from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.hazards import RATIO_COLUMNS, patients_of, term_rows
from eigenarray.analysis.job import Job
from eigenarray.core import columns
from eigenarray.core.arrays import Bools, Floats, codes
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.design.experiment import Experiment
from eigenarray.design.participation import Requirement, lacking_value, to_follow_up
from eigenarray.methods.patients.survival.spec import Panel, Spec
from eigenarray.methods.patients.survival.splits import split_of
from eigenarray.stats.models.cox import fit_cox
from eigenarray.stats.models.survival import kaplan_meier, log_rank

TEST_COLUMNS = ["panel", "title", "groups", "patients", "events", "chi_square", "df", "p"]


def _median_time(times: Floats, events: Bools) -> float:
    """The first time at which the curve reaches one half; NaN if it never does."""
    curve = kaplan_meier(times, events)
    return curve.loc[curve["survival"] <= 0.5 + 1e-12, "time"].min()


def _hazard_ratios(experiment: Experiment, labels: pd.Series, levels: list[str]) -> dict[str, Any]:
    """Each group against the first, among the patients who have every covariate."""
    sheet = experiment.sheet
    design = experiment.design
    usable = np.ones(len(sheet), bool)
    for name in design.covariates:
        usable &= ~lacking_value(sheet, name, design)
    outcomes = np.unique(experiment.outcome.values[usable], axis=0)
    sheet = sheet[usable]
    levels = [level for level in levels if level in set(labels[sheet.index])]
    if len(levels) < 2 or len(outcomes) < 2 or not outcomes[:, 1].any():
        return {"ratios": [], "covariates": []}
    experiment = experiment.subset(sheet.index)
    patients = patients_of(experiment)
    groups = labels[sheet.index].to_numpy()[experiment.units.first_sample]
    terms = np.column_stack([patients.covariates, *(groups == level for level in levels[1:])])
    fit = fit_cox(terms, patients.follow_up)
    rows = term_rows(fit, list(range(len(patients.sources), terms.shape[1])))
    model = {"reference": levels[0], "patients": len(groups)}
    ratios = [{"group": level} | model | row for level, row in zip(levels[1:], rows, strict=True)]
    return {
        "ratios": ratios,
        "covariates": patients.covariate_rows(fit),
        "modelled_events": patients.follow_up.events.sum(),
    }


def _panel(job: Job, panel: Panel, number: int) -> tuple[pd.DataFrame, dict[str, Any]]:
    """One panel's curves, its test and its hazard ratios. A patient counts once."""
    chosen = job.data.samples[columns.chosen(job.data.samples, panel.samples)]
    sheet = chosen[chosen.index.isin(job.experiment.sheet.index)]
    split = split_of(sheet, job, panel)
    labels = split.labels[split.labels != ""]
    sheet = sheet.loc[labels.index]
    experiment = job.experiment.subset(sheet.index)
    units = experiment.units
    if labels.groupby(units.of_sample).nunique().max() > 1:
        what = f"'{panel.by}'" if panel.by else f"their cluster in '{panel.clusters_from}'"
        raise InputError(f"Samples of one subject differ in {what}, so it cannot split patients.")
    times, died = experiment.unit_outcome.values.T
    events = died > 0
    groups = labels.to_numpy()[units.first_sample]
    levels = columns.levels(groups, split.reference if split.reference in set(groups) else None)

    curves = []
    for level in levels:
        curve = kaplan_meier(times[groups == level], events[groups == level])
        curve.insert(0, "panel", number)
        curve.insert(1, "group", level)
        curves.append(curve)
    chi_square, df, p = log_rank(times, events, codes(groups), units.mixes)
    test = {
        "panel": number,
        "title": panel.title or split.title,
        "groups": len(curves),
        "patients": len(times),
        "strata": units.mixes.max() + 1,
        "replicated": len(units) < len(sheet),
        "events": int(events.sum()),
        "chi_square": chi_square,
        "df": df,
        "p": p,
        "median_time": _median_time(times, events),
    }
    others = [name for name in job.design.covariates if name != panel.by]
    ratios = _hazard_ratios(experiment.with_covariates(others), labels, levels)
    return pd.concat(curves), test | split.about | ratios


def requirement(spec: Spec) -> Requirement:
    """A group of one still gets its curve."""
    return to_follow_up(spec.design)


def check(job: Job, spec: Spec) -> None:
    """Work out each panel that waits for no other analysis: it is quick."""
    for panel in spec.panels:
        if not panel.clusters_from:
            _panel(job, panel, 1)


def compute(job: Job, spec: Spec) -> Findings:
    """Estimate each group's survival (Kaplan and Meier 1958), and compare the groups.

    S(t) is the product of 1 - events / at risk over the times up to t. The log-rank test and Cox's
    model (Cox 1972) are stratified by the blocks, and the model also holds the covariates.
    """
    curves = []
    tests = []
    for number, panel in enumerate(spec.panels, 1):
        curve, test = _panel(job, panel, number)
        curves.append(curve)
        tests.append(test)
    ratios = [{"panel": test["panel"]} | row for test in tests for row in test["ratios"]]
    named = ["panel", "group", "reference", "patients", *RATIO_COLUMNS]
    tables = {
        "curves": pd.concat(curves),
        "tests": pd.DataFrame(tests, columns=[*TEST_COLUMNS, "median_time"]),
        "hazard_ratios": pd.DataFrame(ratios, columns=named),
    }
    return Findings(tables, {"tests": tests})
