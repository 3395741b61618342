"""Each gene's effect in each cohort, the joint effect, and whether the cohorts disagree."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from eigenarray.analysis.gene_models import fit_genes, observed_for, testable
from eigenarray.analysis.hazards import patients_of
from eigenarray.analysis.job import Job
from eigenarray.core.dataset import LOG2_PER_UNIT, Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.design.comparison import with_independent_units
from eigenarray.design.contrasts import Contrast
from eigenarray.design.experiment import Experiment
from eigenarray.design.outcomes import Survival
from eigenarray.design.participation import Requirement, to_model
from eigenarray.methods.differences.cohorts.spec import Spec
from eigenarray.stats.models.cox import INFINITE, NOT_CONVERGED, fit_each_gene
from eigenarray.stats.models.least_squares import without_gaps
from eigenarray.stats.models.meta_analysis import QUANTILE, df_of_interval, joint_effects
from eigenarray.stats.models.multiplicity import benjamini_hochberg

FEWEST_EVENTS = 5
# In a smaller cohort, a gene with two levels can split with the groups by chance. Its variance
# then looks tiny, and that cohort takes nearly all of the weight.
FEWEST_FOR_WEIGHTS = 20


def requirement(spec: Spec) -> Requirement:
    """Every column of the full model."""
    return to_model(spec.design, str(spec.against))


def _cohorts(experiment: Experiment) -> dict[str, Experiment]:
    """Return each cohort's experiment, with the coefficients and contrasts of the whole."""
    names = experiment.sheet[str(experiment.design.cohort)]
    return {
        name: experiment.with_same_model((names == name).to_numpy()) for name in sorted(set(names))
    }


def _can_estimate(cohort: Experiment, contrast: Contrast, spec: Spec) -> bool:
    if isinstance(cohort.outcome, Survival):
        return bool(cohort.unit_outcome.values[:, 1].sum() >= FEWEST_EVENTS)
    observed = observed_for(cohort, spec)
    has_replicates = bool(without_gaps(observed.model).freedom.any())
    return has_replicates and len(observed.weights_of(contrast)) == 1


def _compared(job: Job, spec: Spec) -> list[tuple[Contrast, list[str]]]:
    """Return each single effect that two cohorts or more can estimate, with their names."""
    cohorts = _cohorts(job.experiment)
    able = [
        (contrast, [name for name, own in cohorts.items() if _can_estimate(own, contrast, spec)])
        for contrast in job.experiment.terms.contrasts
        if len(contrast.weights) == 1 or spec.against == "survival"
    ]
    return [(contrast, names) for contrast, names in able if len(names) > 1]


def check(job: Job, spec: Spec) -> None:
    """Raise InputError if there is nothing to compare."""
    if not _compared(job, spec):
        needed = "the groups that are compared, with replicates"
        if spec.against == "survival":
            needed = f"{FEWEST_EVENTS} events"
        raise InputError(f"No single effect can be estimated in two cohorts. Each needs {needed}.")


def _estimates(
    data: Dataset, experiment: Experiment, contrasts: list[Contrast], spec: Spec
) -> Iterator[pd.DataFrame]:
    """Yield each contrast's effects and errors, on a log scale in log2, as `test` finds them."""
    unit = LOG2_PER_UNIT.get(data.scale, 1.0)
    data = testable(data, experiment)
    if isinstance(experiment.outcome, Survival):
        experiment = with_independent_units(experiment)
        patients = patients_of(experiment)
        values = unit * experiment.units.average(experiment.select_samples(data).values)
        fits = fit_each_gene(values, patients.covariates.to_numpy(), patients.follow_up)
        effects = np.where(
            np.isin(fits.states, [INFINITE, NOT_CONVERGED]), np.nan, fits.coefficients
        )
        found = [(effects / np.log(2), fits.errors / np.log(2), np.full(len(values), np.inf))]
    else:
        tables = fit_genes(data, experiment, contrasts, spec).tests()
        in_log2 = (unit * own[["difference", "standard_error", "half_width"]] for own in tables)
        found = [
            (effects, errors, df_of_interval(half_widths, errors))
            for effects, errors, half_widths in (own.to_numpy().T for own in in_log2)
        ]
    for effects, errors, df in found:
        reach = errors * special.stdtrit(df, QUANTILE)
        table = {"effect": effects, "low": effects - reach, "high": effects + reach}
        yield pd.DataFrame(table | {"standard_error": errors, "df": df}, data.genes.index)


def _joint(own: dict[str, pd.DataFrame], blocked: pd.DataFrame, *, guarded: bool) -> pd.DataFrame:
    """Return one contrast's genes, the clearest first, from the estimates of each cohort.

    If `guarded`, no p-value is smaller than that of the model with the cohort as a block.
    """
    effects, errors, df, lows, highs = (
        np.column_stack([table[name] for table in own.values()])
        for name in ("effect", "standard_error", "df", "low", "high")
    )
    table = joint_effects(effects, errors, df).set_axis(blocked.index)
    if guarded:
        t = blocked["effect"].abs() / blocked["standard_error"]
        table["p_value"] = np.maximum(table["p_value"], 2 * special.stdtr(blocked["df"], -t))
    table.insert(5, "q_value", benjamini_hochberg(table["p_value"].to_numpy()))
    table["q_heterogeneity"] = benjamini_hochberg(table["p_heterogeneity"].to_numpy())
    opposite = (lows > 0).any(axis=1) & (highs < 0).any(axis=1)
    table["opposite"] = np.where(opposite, "yes", "no")
    table["effect_with_block"] = blocked["effect"]
    return table.sort_values("p_value", kind="stable")


def _counts(genes: pd.DataFrame, alpha: float) -> dict[str, Any]:
    """Return what the report says of one contrast."""
    found = genes["q_value"] <= alpha
    disagree = genes["q_heterogeneity"] <= alpha
    return {
        "tested": genes["p_value"].notna().sum(),
        "found": found.sum(),
        "disagree": disagree.sum(),
        "opposite": (disagree & (genes["opposite"] == "yes")).sum(),
        "correlation_with_block": genes["effect"].corr(genes["effect_with_block"]),
        "reversed_with_block": (found & (genes["effect"] * genes["effect_with_block"] < 0)).sum(),
    }


def compute(job: Job, spec: Spec) -> Findings:
    """Fit each cohort alone, so that each has its own noise, and join the effects."""
    compared = _compared(job, spec)
    contrasts = [contrast for contrast, _ in compared]
    cohorts = _cohorts(job.experiment)
    fitted = {
        name: list(_estimates(job.data, cohort, contrasts, spec))
        for name, cohort in cohorts.items()
        if any(name in able for _, able in compared)
    }
    blocked = list(_estimates(job.data, job.experiment, contrasts, spec))
    genes, by_cohort, pairs, about = [], [], [], {}
    for place, (contrast, able) in enumerate(compared):
        own = {name: fitted[name][place] for name in able}
        smallest = min(len(cohorts[name].units) for name in able)
        guarded = smallest < FEWEST_FOR_WEIGHTS and spec.against != "survival"
        joint = _joint(own, blocked[place], guarded=guarded)
        genes.append(joint.assign(contrast=contrast.name))
        by_cohort += [
            table.loc[joint.index].drop(columns="df").assign(cohort=name, contrast=contrast.name)
            for name, table in own.items()
        ]
        pairs += [
            (contrast.name, first, second, own[first]["effect"].corr(own[second]["effect"]))
            for first, second in combinations(able, 2)
        ]
        unable = [name for name in cohorts if name not in able]
        about[contrast.name] = _counts(joint, spec.alpha) | {
            "cohorts": able,
            "unable": unable,
            "guarded": guarded,
        }
    agreement = pd.DataFrame(pairs, columns=["contrast", "first", "second", "correlation"])
    tables = {
        "genes": pd.concat(genes),
        "by_cohort": pd.concat(by_cohort),
        "agreement": agreement.set_index("contrast"),
    }
    effect = "log2 fold change" if job.data.scale in LOG2_PER_UNIT else "difference"
    others = {"survival": "log2 hazard ratio", "outcome": f"slope on {spec.design.outcome}"}
    asked = [own.name for own in job.experiment.terms.contrasts]
    summary = {
        "contrasts": about,
        "not_compared": [name for name in asked if name not in about],
        "effect": others.get(str(spec.against), effect),
    }
    return Findings(tables, summary)
