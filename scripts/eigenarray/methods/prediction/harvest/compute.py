"""Tree harvesting: a model of the outcome from the means of gene clusters."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core import arrays
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.errors import InputError
from eigenarray.core.parallel import with_progress
from eigenarray.core.results import Findings
from eigenarray.design.comparison import Comparison, compare
from eigenarray.design.outcomes import Continuous
from eigenarray.methods.prediction.harvest.spec import Spec
from eigenarray.stats.learning.harvesting import (
    concordance,
    harvest,
    martingale_residuals,
    term_values,
)
from eigenarray.stats.learning.validation import stratified_group_folds
from eigenarray.stats.models.linear_model import null_residuals
from eigenarray.stats.nulls.relabelling import Relabellings
from eigenarray.stats.structure.cluster_means import ClusterMeans, cluster_means

FOLDS = 5
ALPHA = 0.05

# From some units' (time, event) to what least squares is to fit.
Response = Callable[[Floats, Floats], Floats]


def _comparison(job: Job) -> Comparison:
    comparison = compare(job.data, job.experiment)
    if len(comparison.levels) > 2 or comparison.confounded:
        raise InputError(
            "Harvesting needs survival, a number or two groups, not confounded with the blocks."
        )
    outcome = comparison.outcome.values
    if comparison.levels:
        fewest = np.bincount(comparison.groups).min()
        counted = "of each class"
    elif isinstance(comparison.outcome, Continuous):
        fewest = len(np.unique(outcome))
        counted = "distinct outcomes"
    else:
        fewest = outcome[:, 1].sum()
        counted = "events"
    if len(outcome) < 4 * FOLDS or fewest < FOLDS:
        raise InputError(
            f"Harvesting needs {4 * FOLDS} independent samples, with {FOLDS} {counted}."
        )
    return comparison


def _as_survival(comparison: Comparison) -> Floats:
    """Units x (time, event). The second of two classes, or a higher number, has its event first."""
    outcome = comparison.outcome.values
    if isinstance(comparison.outcome, Continuous):
        return np.column_stack([-outcome, np.ones(len(outcome))])
    return np.column_stack([2 - outcome, outcome]) if comparison.levels else outcome


def _response_of(comparison: Comparison) -> Response:
    """A number is fitted as it is, and any other outcome by its martingale residuals."""
    if isinstance(comparison.outcome, Continuous):
        return lambda times, events: -times
    return martingale_residuals


def _validated(
    clusters: ClusterMeans,
    outcome: Floats,
    respond: Response,
    together: Ints,
    *,
    steps: int,
    seed: int,
) -> Floats:
    """The concordance on left-out units of the models with 1 up to `steps` terms."""
    generator = np.random.default_rng([seed, 0, 1])
    folds = stratified_group_folds(arrays.codes(outcome[:, 1]), together, FOLDS, generator, spare=0)
    agreeing = np.zeros(steps)
    pairs = 0
    for fold in np.unique(folds):
        test = folds == fold
        response = respond(*outcome[~test].T)
        terms = harvest(clusters.means[:, ~test], clusters.sizes, response, steps)
        predictors = term_values(clusters.means, terms)
        risks = []
        for size in range(1, steps + 1):
            with_intercept = predictors[:, : size + 1]
            weights = np.linalg.lstsq(with_intercept[~test], response)[0]
            risks.append(with_intercept[test] @ weights)
        right, compared = concordance(np.array(risks), *outcome[test].T)
        agreeing += right
        pairs += compared
    return agreeing / pairs if pairs else np.full(steps, 0.5)


def check(job: Job, spec: Spec) -> None:
    """Refuse more than two groups, and too few samples for the folds."""
    _comparison(job)


def _final_model(
    clusters: ClusterMeans, response: Floats, steps: int, ids: pd.Index
) -> dict[str, pd.DataFrame]:
    """The terms that all the units choose, and the genes of their clusters."""
    terms = harvest(clusters.means, clusters.sizes, response, steps)
    weights = np.linalg.lstsq(term_values(clusters.means, terms), response)[0]
    described = {
        "clusters": [" x ".join(str(node + 1) for node in term) for term in terms],
        "genes": [" x ".join(str(clusters.sizes[node]) for node in term) for term in terms],
        "coefficient": weights[1:],
    }
    used_nodes = dict.fromkeys(node for term in terms for node in term)
    members = [(gene, node + 1) for node in used_nodes for gene in clusters.members(node)[0]]
    genes, numbers = np.array(members, dtype=np.int64).reshape(-1, 2).T
    return {
        "terms": pd.DataFrame(described),
        "genes": pd.DataFrame({"cluster": numbers}, ids[genes]),
    }


def compute(job: Job, spec: Spec) -> Findings:
    """Add cluster means and their products to a model, a term at a time (Hastie et al. 2001).

    The model is least squares on a number, or on martingale residuals. Its size has the best
    cross-validated concordance: the share of comparable pairs whose risks are in the right order.
    The p-value sets that best concordance against the best under shuffled outcomes.
    """
    comparison = _comparison(job)
    outcome = _as_survival(comparison)
    respond = _response_of(comparison)
    residuals = null_residuals(comparison.values, comparison.model)
    spread = arrays.variance(residuals)
    kept = arrays.largest(spread, min(spec.max_genes, int(np.sum(spread > 0))))
    clusters = cluster_means(np.nan_to_num(arrays.standardized(residuals[kept])), flip=False)
    strata = comparison.strata
    # Many small strata, such as pairs, each stay in one fold.
    together = strata if strata.max() + 1 >= 2 * FOLDS else np.arange(len(strata))

    def validated(outcomes: Floats) -> Floats:
        return _validated(
            clusters, outcomes, respond, together, steps=spec.max_terms, seed=job.seed
        )

    curve = validated(outcome)
    distinct, labels = np.unique(outcome, axis=0, return_inverse=True)
    relabellings = Relabellings(
        labels.ravel(), strata, n_permutations=spec.permutations, seed=job.seed
    )
    shuffles = with_progress(relabellings.all())
    null = np.array([validated(distinct[shuffled]) for shuffled in shuffles])
    null_best = null.max(axis=1)
    p = float(relabellings.p_value(np.sum(null_best >= curve.max() - 1e-12), len(null)))

    steps = int(curve.argmax()) + 1
    tables = _final_model(clusters, respond(*outcome.T), steps, job.data.genes.index[kept])
    sizes = pd.DataFrame({"terms": np.arange(1, spec.max_terms + 1), "concordance": curve})
    sizes[["shuffled_low", "shuffled_high"]] = np.quantile(null, [0.05, 0.95], axis=0).T
    tables["sizes"] = sizes
    summary = {
        "used_genes": len(kept),
        "terms": len(tables["terms"]),
        "concordance": curve.max(),
        "shuffled_concordance": np.median(null_best),
        "p": p,
        "supported": p <= ALPHA,
        "shuffles": len(null),
    }
    return Findings(tables, comparison.description() | summary)
