"""Tree harvesting: a model of the outcome from the means of gene clusters."""

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.prediction.null import null_distribution
from eigenarray.core import arrays
from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.core.errors import InputError
from eigenarray.core.parallel import Share
from eigenarray.core.results import Findings
from eigenarray.design.comparison import compare, tests_slopes, with_independent_units
from eigenarray.design.folds import Validation
from eigenarray.design.outcomes import Continuous, Outcome
from eigenarray.methods.prediction.harvest.spec import Spec
from eigenarray.stats.learning.concordance import comparable_pairs
from eigenarray.stats.learning.harvesting import harvest, martingale_residuals, term_values
from eigenarray.stats.models.linear_model import null_residuals
from eigenarray.stats.nulls.relabelling import Relabellings
from eigenarray.stats.structure.cluster_means import ClusterMeans, cluster_means

FOLDS = 5
ALPHA = 0.05


def _validation(job: Job) -> Validation:
    """Return the validation of the samples that can be learnt from, and that a test would use."""
    return with_independent_units(job.experiment.validation().experiment).validation()


def check(job: Job, spec: Spec) -> None:
    """Refuse more than two groups, a confounded outcome, and too few samples for the folds."""
    validation = _validation(job)
    outcome = validation.experiment.unit_outcome
    if len(outcome.levels) > 2 or tests_slopes(validation.experiment):
        raise InputError("Harvesting needs survival, two groups or one number for each subject.")
    validation.refuse_confounding()
    if outcome.levels:
        fewest, counted = np.bincount(outcome.conditions).min(), "of each class"
    elif isinstance(outcome, Continuous):
        fewest, counted = len(np.unique(outcome.values)), "distinct outcomes"
    else:
        fewest, counted = outcome.values[:, 1].sum(), "events"
    if len(outcome.values) < 4 * FOLDS or fewest < FOLDS:
        raise InputError(
            f"Harvesting needs {4 * FOLDS} independent samples, with {FOLDS} {counted}."
        )


def _as_survival(outcome: Outcome) -> Floats:
    """Return units x (time, event). The second class, or a higher number, has its event first."""
    values = outcome.values
    if isinstance(outcome, Continuous):
        return np.column_stack([-values, np.ones(len(values))])
    return np.column_stack([2 - values, values]) if outcome.levels else values


def _response(outcome: Outcome) -> Floats:
    """Return what least squares fits: a number as it is, or else martingale residuals."""
    times, events = _as_survival(outcome).T
    return -times if isinstance(outcome, Continuous) else martingale_residuals(times, events)


def _concordances(
    validation: Validation, clusters: ClusterMeans, outcome: Outcome, steps: int, seed: int
) -> Floats:
    """Return the cross-validated concordance of the models with 1 up to `steps` terms.

    `outcome` has a row for each unit, and may be shuffled. Pairs are compared within a fold.
    """
    units = validation.experiment.units
    times, events = _as_survival(outcome).T

    def score_folds(test_sets: Bools) -> Floats:
        test_sets = test_sets[:, units.first_sample]
        risks = np.empty((steps, len(units)))
        for test in test_sets:
            response = _response(outcome.take(~test))
            terms = harvest(clusters.means[:, ~test], clusters.sizes, response, steps)
            predictors = term_values(clusters.means, terms)
            for step in range(steps):
                with_intercept = predictors[:, : step + 2]
                weights = np.linalg.lstsq(with_intercept[~test], response)[0]
                risks[step, test] = with_intercept[test] @ weights
        pairs = comparable_pairs(times, events > 0, test_sets.argmax(axis=0))
        return np.nan_to_num([pairs.concordance(risk) for risk in risks], nan=0.5)

    labels = arrays.codes(events)[units.of_sample]
    return validation.run(score_folds, labels, np.random.default_rng([seed, 0, 1]), FOLDS)[0]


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
    validation = _validation(job)
    comparison = compare(job.data, validation.experiment)
    outcome = comparison.outcome
    residuals = null_residuals(comparison.values, comparison.model)
    spread = arrays.variance(residuals)
    kept = arrays.largest(spread, min(spec.max_genes, int(np.sum(spread > 0))))
    clusters = cluster_means(np.nan_to_num(arrays.standardized(residuals[kept])), flip=False)

    curve = _concordances(validation, clusters, outcome, spec.max_terms, job.seed)
    labels = arrays.codes(_as_survival(outcome))
    _, first = np.unique(labels, return_index=True)
    strata = comparison.strata
    shuffles = Relabellings(labels, strata, n_permutations=spec.permutations, seed=job.seed)

    def shuffled_curve(labels: Ints) -> Floats:
        shuffled = outcome.take(first[labels])
        return _concordances(validation, clusters, shuffled, spec.max_terms, job.seed)

    null = null_distribution(shuffled_curve, shuffles, Share(), spec.max_terms)
    null_best = null.max(axis=1)
    p = float(shuffles.p_value(np.sum(null_best >= curve.max() - 1e-12), len(null)))

    steps = int(curve.argmax()) + 1
    tables = _final_model(clusters, _response(outcome), steps, job.data.genes.index[kept])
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
        "folds": min(FOLDS, len(np.unique(validation.cv_groups))),
        "left_out": job.experiment.sheet.index.difference(validation.experiment.sheet.index),
    }
    return Findings(tables, comparison.description() | validation.description() | summary)
