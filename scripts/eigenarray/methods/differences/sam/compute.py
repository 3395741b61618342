"""Significance analysis of microarrays: the genes whose d departs from what its rank expects."""

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core.arrays import varies
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.design.comparison import Comparison, compare
from eigenarray.design.outcomes import Survival
from eigenarray.methods.differences.sam.spec import Spec
from eigenarray.stats.models.linear_model import fit
from eigenarray.stats.nulls import sam
from eigenarray.stats.nulls.chance import RelabellingAndRotation


def _comparison(job: Job) -> Comparison:
    comparison = compare(job.data, job.experiment)
    several = len(comparison.levels) > 2 or len(comparison.contrast) > 1
    if several or isinstance(comparison.outcome, Survival):
        raise InputError(
            "SAM takes two groups, one sample or a continuous outcome. "
            "Choose two groups with 'samples', or use the method 'test'."
        )
    if comparison.confounded:
        raise InputError("The outcome is confounded with the blocks or covariates.")
    return comparison


def check(job: Job, spec: Spec) -> None:
    """Refuse a design that has no single effect to test."""
    _comparison(job)


def _gene_table(genes: pd.DataFrame, found: sam.DeltaTable, chosen: pd.Series) -> pd.DataFrame:
    """Each gene with the d expected at its rank and its call, the largest d first."""
    genes = genes.sort_values("d", kind="stable")
    genes.insert(1, "expected_d", found.expected)
    genes["called"] = (genes["d"] <= chosen["cut_low"]) | (genes["d"] >= chosen["cut_high"])
    return genes.sort_values("d", key=np.abs, ascending=False, kind="stable")


def compute(job: Job, spec: Spec) -> Findings:
    """Call genes by d = effect / (standard error + s0) (Tusher, Tibshirani and Chu 2001).

    The FDR at a threshold is the share of unchanged genes, times the genes that chance puts beyond
    it, over the genes called. Chance is the more cautious of relabelling and rotation.
    """
    comparison = _comparison(job)
    fitted = fit(comparison.values, comparison.model)
    error = fitted.unscaled_error * np.sqrt(fitted.variance)
    usable = ~np.isnan(error) & varies(comparison.values)
    effect = fitted.effect[usable]
    error = error[usable]
    if not (error > 0).any():
        raise InputError("No gene has a standard error.")
    fudge = sam.fudge_factor(effect, error)
    d = effect / (error + fudge)

    tests = RelabellingAndRotation(
        comparison,
        comparison.values[usable],
        "pooled_t",
        n_permutations=spec.permutations,
        seed=job.seed,
        relabel_only=spec.relabel_only,
        fudge=fudge,
    )
    found = sam.delta_table(d, *(null.scores() for null in tests.nulls))
    passing = found.rows[found.rows["fdr_mean"] <= spec.fdr]
    chosen = passing.iloc[0] if len(passing) else pd.Series(np.nan, found.rows.columns)

    by_gene = {"d": d, "difference": effect, "standard_error": error}
    genes = _gene_table(pd.DataFrame(by_gene, job.data.genes.index[usable]), found, chosen)
    summary = {
        "tested": len(genes),
        "s0": fudge,
        "null_share": found.null_share,
        "chosen": chosen.to_dict() if len(passing) else None,
    }
    tables = {"genes": genes, "deltas": found.rows}
    return Findings(tables, comparison.description() | tests.description() | summary)
