"""Cross-validates classifiers, tests them on shuffled labels, and predicts the other samples."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job, Tallies
from eigenarray.analysis.predicting import Classifying
from eigenarray.analysis.prediction import calls, tables
from eigenarray.analysis.prediction.final import NewSamples, calibrated_rule, why_not_storable
from eigenarray.analysis.prediction.setup import Setup, set_up
from eigenarray.analysis.prediction.shuffles import PermutationTest, permutation_tests
from eigenarray.analysis.prediction.weights import weights_table
from eigenarray.analysis.stored.file import MODEL_FILE, model_text, no_model_text
from eigenarray.analysis.stored.model import MOST_MISSING, StoredModel
from eigenarray.analysis.stored.rules import NO_CALL, Classes
from eigenarray.core.arrays import Floats
from eigenarray.core.errors import InputError, suggestion
from eigenarray.core.parallel import Share
from eigenarray.core.results import Findings
from eigenarray.stats.learning import performance
from eigenarray.stats.learning.averaging import averaged_gene_counts
from eigenarray.stats.learning.linear_form import linear_form
from eigenarray.stats.learning.procedure import out_of_fold

FEWEST_FOR_COSTS = 5
INNER_FOLDS_FOR_COSTS = 3


def setup_of(job: Job, spec: Classifying) -> Setup:
    """Set up what the settings ask for. Raise InputError if the samples cannot bear it."""
    setup = set_up(job, spec, spec.folds if spec.validation == "kfold" else None, spec.repeats)
    if not spec.costs:
        return setup
    if unknown := sorted(set(spec.costs) - set(setup.levels)):
        name = unknown[0]
        raise InputError(f"costs: there is no class '{name}'. {suggestion(name, setup.levels)}")
    if setup.class_sizes.min() < FEWEST_FOR_COSTS:
        raise InputError(
            f"Costs need {FEWEST_FOR_COSTS} samples in each class, to set thresholds on."
        )
    inner_folds = setup.procedure.inner_folds or INNER_FOLDS_FOR_COSTS
    costs = np.array([spec.costs.get(level, 1.0) for level in setup.levels])
    return replace(setup, procedure=replace(setup.procedure, costs=costs, inner_folds=inner_folds))


def resample(job: Job, spec: Classifying, share: Share, setup: Setup | None = None) -> Tallies:
    """Return each permutation test's balanced errors, as shuffles x its classifiers.

    The shuffles outside this `share` have 0, so that the shards add up to the whole.
    """
    tests = permutation_tests(setup or setup_of(job, spec), spec, job.seed)
    return {key: test.null_errors(job.seed, share) for key, test in tests.items()}


def _error_table(setup: Setup, scores: Floats) -> pd.DataFrame:
    """Return the first columns of `summary.tsv`: each classifier's cross-validated error rates.

    `scores` is classifiers x repeats x training samples x classes, out of fold.
    """
    labels, weights = setup.labels, setup.procedure.weights
    # Classifiers x samples: the share of the repeats in which the sample is misclassified.
    wrong = performance.error_rates(scores, labels)
    error = wrong @ weights / weights.sum()
    rates = {
        "error": error,
        "balanced_error": performance.balanced_error(wrong, labels, weights),
        "p_permutation": np.nan,
        "permutations": 0,
    }
    summary = pd.DataFrame(rates, pd.Index(setup.procedure.names, name="classifier"))
    intervals = [performance.wilson_interval(rate, setup.class_sizes.sum()) for rate in error]
    summary[["error_low", "error_high"]] = intervals
    summary["accuracy"] = 1 - error
    if len(setup.levels) == 2:
        for label, name in enumerate(("specificity", "sensitivity")):
            summary[name] = np.average(1 - wrong, axis=1, weights=weights * (labels == label))
    return summary


def _with_p_values(
    errors: pd.DataFrame, tests: dict[str, PermutationTest], null_errors: Tallies
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the table `errors` with its p-values filled in, and the table of `shuffles.tsv`.

    `null_errors` is what `resample` returns for these `tests`, summed over all shares.
    """
    summary = errors.copy()
    shuffles = [pd.DataFrame({"classifier": [], "balanced_error": []}).astype({"classifier": str})]
    for key, test in tests.items():
        for name, null in zip(test.names, null_errors[key].T, strict=True):
            as_good = np.sum(null <= summary.loc[name, "balanced_error"] + 1e-12)
            p = float(test.shuffles.p_value(as_good, len(null)))
            summary.loc[name, "p_permutation"] = p
            summary.loc[name, "permutations"] = len(null)
            shuffles.append(pd.DataFrame({"classifier": name, "balanced_error": null}))
    return summary, pd.concat(shuffles)


def _smallest_p(tests: dict[str, PermutationTest], name: str) -> float | None:
    """Return the least p-value that the named classifier could get, or None with no shuffles."""
    for shuffles in (test.shuffles for test in tests.values() if name in test.names):
        return max(shuffles.smallest_p, shuffles.symmetry / shuffles.possible)
    return None


def _report_summary(
    setup: Setup,
    tests: dict[str, PermutationTest],
    errors: pd.Series,
    rule: Classes,
    called: pd.DataFrame,
) -> dict[str, Any]:
    """Return the entries of `summary.json`.

    `errors`, `rule` and `called` are the reported classifier's row of `summary.tsv`, its final
    predictor and its table of predictions.
    """
    unlabelled = called[called["role"] == "unlabelled"]
    outcomes = called.groupby("role")["outcome"]
    gene_counts = setup.procedure.gene_counts
    return setup.description() | {
        "groups": setup.levels,
        "sizes": setup.class_sizes,
        "headline": {"classifier": setup.headline} | errors.to_dict(),
        "final": {"classifier": setup.headline, "genes": len(rule.genes), "least": rule.least},
        "averaged_gene_counts": averaged_gene_counts(gene_counts, len(setup.levels)),
        "blocks": setup.validation.experiment.strata.max() + 1,
        "smallest_p": _smallest_p(tests, setup.headline),
        "confounded": setup.validation.confounded,
        "at_chance": calls.at_chance(setup, errors),
        "uneven_batches": setup.uneven_batches,
        "new_batch": setup.new_batch.sum(),
        "mostly_missing": called.index[called["genes_missing"] > MOST_MISSING],
        "refused": called.index[called["refused"] & called["genes_missing"].isna()],
        "outcomes": {role: in_role.value_counts().to_dict() for role, in_role in outcomes},
        "suspects": called.index[called["possibly_mislabelled"]],
        "unlabelled": len(unlabelled),
        "unlabelled_called": (unlabelled["predicted"] != NO_CALL).sum(),
    }


def _final_model(new: NewSamples, rules: dict[str, Classes], errors: pd.Series) -> Findings:
    """Return the reported predictor as `model.json`, and the first linear one as `weights.tsv`.

    `rules` has each classifier's final predictor, and `errors` is the reported one's error rates.
    """
    setup = new.setup
    classifier = setup.headline
    rule = rules[classifier]
    why_not = why_not_storable(setup, [each.name for each in setup.procedure.classifiers])
    about = {
        "predicts": new.job.design.group,
        "classifier": classifier,
        "samples": len(setup.labels),
        "error": float(errors["error"]),
        "balanced_error": float(errors["balanced_error"]),
    }
    model = StoredModel(new.intake, rule, about, calls.withheld(setup, errors))
    reference = model.intake.reference
    assert reference
    linear = next((name for name in rules if linear_form(rules[name].predictor)), classifier)
    weights, thresholds = weights_table(rules[linear])
    summary = {
        "not_stored": why_not,
        "withheld": model.withheld,
        "linear": linear,
        "thresholds": thresholds,
        "aligned": reference.levels is None,
        "reference_genes": len(reference.stable),
        "difference_kept": new.difference_kept(rule),
    }
    text = no_model_text(why_not) if why_not else model_text(model)
    return Findings({"weights": weights}, {"model": summary}, {MODEL_FILE: text})


def classify(job: Job, spec: Classifying, *, with_model: bool = False) -> Findings:
    """Return the tables of a cross-validation, and the calls of the predictors fitted at its end.

    `with_model` adds the reported predictor, as a file and as a table of weights.
    """
    setup = setup_of(job, spec)
    # Wherever an array has an axis of classifiers, it has these: any average comes last.
    names = setup.procedure.names
    # Each sample's class by name, or "". `setup.labels` numbers those of the training samples.
    truth = setup.data.samples[job.design.group]

    # Cross-validate. The scores are classifiers x repeats x training samples x classes.
    repeats = setup.cross_validate(setup.labels, job.seed)
    scores = out_of_fold(repeats)
    tests = permutation_tests(setup, spec, job.seed)
    null_errors = job.resampled(partial(resample, setup=setup), spec)
    summary, shuffles = _with_p_values(_error_table(setup, scores), tests, null_errors)
    curves = tables.roc(setup, scores)
    summary["auc"] = tables.areas_under(curves)

    # Fit each classifier to all training samples, and calibrate it on its out-of-fold scores.
    predictors = setup.procedure.fit(setup.labels, np.random.default_rng([job.seed, 0, 2]))
    # Each training sample's fold in the first repeat.
    folds = repeats[0].folds[repeats[0].samples.argsort()]
    # A rule is here a predictor with its gene ids, its calibration and its cut-off for a call.
    rules, cv_calls = {}, {}
    for name, predictor, validated in zip(names, predictors, scores, strict=True):
        rules[name], cv_calls[name] = calibrated_rule(setup, spec, predictor, validated, folds)

    # Call every sample: those of the training set out of fold, and the others by the final rules.
    new = NewSamples(job, setup, list(rules.values()), spec.align)
    called = {
        name: calls.calls_of(new, rules[name], summary.loc[name], cv_calls[name], truth)
        for name in names
    }
    suspects = calls.possibly_mislabelled(called, summary.loc[setup.headline], truth)
    predictions = called[setup.headline].assign(possibly_mislabelled=suspects)
    held_out = {name: calls.held_out_errors(called[name], truth, setup.levels) for name in names}
    summary = summary.join(pd.DataFrame.from_dict(held_out, orient="index"))

    tunings = [repeat.tuning for repeat in repeats]
    genes = tables.genes(setup, tunings, predictors[-1].genes)
    found = {
        "summary": summary,
        "predictions": predictions,
        "by_classifier": pd.concat((called | {setup.headline: predictions}).values(), join="inner"),
        "by_confidence": tables.by_confidence(predictions, truth),
        "genes": genes,
        "confusion": tables.confusion(setup, scores.argmax(axis=-1)),
        "roc": curves,
        "tuning": tables.tuning(setup, tunings),
        "shuffles": shuffles,
        "marker_matrix": tables.marker_matrix(setup, genes),
    }
    headline = summary.loc[setup.headline]
    about = _report_summary(setup, tests, headline, rules[setup.headline], predictions)
    if not with_model:
        return Findings(found, about)
    model = _final_model(new, rules, headline)
    return Findings(found | model.tables, about | model.summary, model.files)
