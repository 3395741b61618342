"""Cross-validates classifiers, tests them on shuffled labels, and predicts the other samples."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job, Tallies
from eigenarray.analysis.predicting import Classifying
from eigenarray.analysis.prediction import calls, tables
from eigenarray.analysis.prediction.final import Arrivals, calibrated_rule, obstacle
from eigenarray.analysis.prediction.setup import Setup, set_up
from eigenarray.analysis.prediction.shuffles import Round, rounds_of, shuffled_errors, validate
from eigenarray.analysis.prediction.stating import stated
from eigenarray.analysis.stored.file import MODEL_FILE, model_text, no_model_text
from eigenarray.analysis.stored.model import MOST_MISSING, StoredModel
from eigenarray.analysis.stored.rules import NO_CALL, Classes
from eigenarray.core.arrays import Floats
from eigenarray.core.errors import InputError, suggestion
from eigenarray.core.parallel import Share
from eigenarray.core.results import Findings
from eigenarray.stats.learning import performance, validation
from eigenarray.stats.learning.averaging import averaged_gene_counts
from eigenarray.stats.learning.linear_form import linear_form

FEWEST_FOR_COSTS = 5
INNER_FOLDS_FOR_COSTS = 3


def setup_of(job: Job, spec: Classifying) -> Setup:
    """The procedure that the settings ask for. Raises InputError if the samples cannot bear it."""
    folds = spec.folds if spec.validation == "kfold" else None
    setup = set_up(job, spec, folds=folds, repeats=spec.repeats)
    if not spec.costs:
        return setup
    if unknown := sorted(set(spec.costs) - set(setup.levels)):
        name = unknown[0]
        raise InputError(f"costs: there is no class '{name}'. {suggestion(name, setup.levels)}")
    if np.bincount(setup.unit_labels).min() < FEWEST_FOR_COSTS:
        raise InputError(
            f"Costs need {FEWEST_FOR_COSTS} samples in each class, to set thresholds on."
        )
    scheme = setup.procedure.scheme
    scheme = replace(scheme, inner_folds=scheme.inner_folds or INNER_FOLDS_FOR_COSTS)
    costs = np.array([spec.costs.get(level, 1.0) for level in setup.levels])
    return replace(setup, procedure=replace(setup.procedure, costs=costs, scheme=scheme))


def resample(job: Job, spec: Classifying, share: Share, setup: Setup | None = None) -> Tallies:
    """The balanced errors under this share of the shuffles."""
    setup = setup or setup_of(job, spec)
    tallies = {}
    for key, round_ in rounds_of(setup, spec, job.seed).items():
        work = partial(shuffled_errors, setup, round_, job.seed)
        tallies[key] = np.sum(share.run(work, round_.relabellings.count), axis=0)
    return tallies


def _errors(setup: Setup, scores: Floats) -> pd.DataFrame:
    """A row for each classifier. `scores` is classifiers x repeats x samples x classes."""
    weights = setup.procedure.weights
    predicted = scores.argmax(axis=-1)
    error = (predicted != setup.labels).mean(axis=1) @ weights / weights.sum()
    rates = {
        "error": error,
        "balanced_error": validation.balanced_errors(scores, setup.labels, weights),
        "p_permutation": np.nan,
        "permutations": 0,
    }
    summary = pd.DataFrame(rates, pd.Index(setup.names, name="classifier"))
    intervals = [performance.wilson_interval(rate, len(setup.units)) for rate in error]
    summary[["error_low", "error_high"]] = intervals
    summary["accuracy"] = 1 - error
    if len(setup.levels) == 2:
        for label, name in enumerate(("specificity", "sensitivity")):
            in_class = np.where(setup.labels == label, weights, 0)
            summary[name] = np.average((predicted == label).mean(axis=1), axis=1, weights=in_class)
    return summary


def _tested(
    errors: pd.DataFrame, rounds: dict[str, Round], tallies: Tallies
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The errors with their p-values, and the balanced errors under shuffled labels."""
    summary = errors.copy()
    shuffles = [pd.DataFrame({"classifier": [], "balanced_error": []}).astype({"classifier": str})]
    for key, round_ in rounds.items():
        for name, null in zip(round_.reports, tallies[key].T, strict=True):
            as_good = np.sum(null <= summary.loc[name, "balanced_error"] + 1e-12)
            p = float(round_.relabellings.p_value(as_good, len(null)))
            summary.loc[name, "p_permutation"] = p
            summary.loc[name, "permutations"] = len(null)
            shuffles.append(pd.DataFrame({"classifier": name, "balanced_error": null}))
    return summary, pd.concat(shuffles)


def _smallest_p(rounds: dict[str, Round], name: str) -> float | None:
    for round_ in rounds.values():
        if name in round_.reports:
            own = round_.relabellings
            return max(own.smallest_p, own.symmetry / own.possible)
    return None


def _about(
    setup: Setup, rounds: dict[str, Round], errors: pd.Series, rule: Classes, called: pd.DataFrame
) -> dict[str, Any]:
    """What the report says of the reported classifier."""
    unlabelled = called[called["role"] == "unlabelled"]
    return setup.description() | {
        "groups": setup.levels,
        "sizes": np.bincount(setup.unit_labels),
        "headline": {"classifier": setup.headline} | errors.to_dict(),
        "final": {"classifier": setup.headline, "genes": len(rule.genes), "least": rule.least},
        "averaged_gene_counts": averaged_gene_counts(setup.procedure.sizes, len(setup.levels)),
        "blocks": setup.strata.max() + 1,
        "blocks_in_folds": setup.blocks_in_folds,
        "smallest_p": _smallest_p(rounds, setup.headline),
        "confounded": setup.confounded,
        "at_chance": calls.at_chance(setup, errors),
        "uneven_batches": setup.uneven_batches,
        "new_batch": setup.new_batch.sum(),
        "mostly_missing": called.index[called["genes_missing"] > MOST_MISSING],
        "refused": called.index[called["refused"] & called["genes_missing"].isna()],
        "outcomes": {
            role: own.value_counts().to_dict() for role, own in called.groupby("role")["outcome"]
        },
        "suspects": called.index[called["possibly_mislabelled"]],
        "unlabelled": len(unlabelled),
        "unlabelled_called": (unlabelled["predicted"] != NO_CALL).sum(),
    }


def _final_model(arrivals: Arrivals, rules: dict[str, Classes], errors: pd.Series) -> Findings:
    """The reported predictor as a file, and the first linear one as a table."""
    setup = arrivals.setup
    classifier = setup.headline
    rule = rules[classifier]
    why_not = obstacle(setup, [each.name for each in setup.procedure.classifiers])
    about = {
        "predicts": arrivals.job.design.group,
        "classifier": classifier,
        "samples": len(setup.labels),
        "error": float(errors["error"]),
        "balanced_error": float(errors["balanced_error"]),
    }
    model = StoredModel(arrivals.intake, rule, about, calls.withheld(setup, errors))
    reference = model.intake.reference
    assert reference
    linear = next((name for name, own in rules.items() if linear_form(own.predictor)), classifier)
    weights, thresholds = stated(rules[linear])
    summary = {
        "not_stored": why_not,
        "withheld": model.withheld,
        "linear": linear,
        "thresholds": thresholds,
        "aligned": reference.levels is None,
        "reference_genes": len(reference.stable),
        "difference_kept": arrivals.difference_kept(rule),
    }
    text = no_model_text(why_not) if why_not else model_text(model)
    return Findings({"weights": weights}, {"model": summary}, {MODEL_FILE: text})


def classify(job: Job, spec: Classifying, *, with_model: bool = False) -> Findings:
    """All tables of a cross-validation, with the calls of the predictors fitted at its end."""
    setup = setup_of(job, spec)
    tallies = job.resampled(partial(resample, setup=setup), spec)
    procedure = setup.procedure
    rounds = rounds_of(setup, spec, job.seed)
    repeats = validate(procedure, setup.labels, job.seed)
    final = procedure.fit(setup.labels, np.random.default_rng([job.seed, 0, 2]))
    scores = validation.out_of_fold(repeats)
    summary, shuffles = _tested(_errors(setup, scores), rounds, tallies)

    first_folds = repeats[0].folds[repeats[0].samples.argsort()]
    rules, validated = {}, {}
    for name, predictor, own in zip(setup.names, final.predictors, scores, strict=True):
        rules[name], validated[name] = calibrated_rule(setup, spec, predictor, own, first_folds)
    arrivals = Arrivals(job, setup, list(rules.values()), spec.align)
    truth = setup.data.samples[job.design.group]
    called = {
        name: calls.calls_of(arrivals, rules[name], summary.loc[name], validated[name], truth)
        for name in setup.names
    }
    predictions = called[setup.headline].assign(
        possibly_mislabelled=calls.possibly_mislabelled(called, summary.loc[setup.headline], truth)
    )

    curves = tables.roc(setup, scores)
    summary["auc"] = tables.areas_under(curves)
    held_out = {
        name: calls.held_out_errors(own, truth, setup.levels) for name, own in called.items()
    }
    summary = summary.join(pd.DataFrame.from_dict(held_out, orient="index"))
    folds = [fold for repeat in repeats for fold in repeat]
    genes = tables.genes(setup, folds, final)
    found = {
        "summary": summary,
        "predictions": predictions,
        "by_classifier": pd.concat((called | {setup.headline: predictions}).values(), join="inner"),
        "by_confidence": tables.by_confidence(predictions, truth),
        "genes": genes,
        "confusion": tables.confusion(setup, scores.argmax(axis=-1)),
        "roc": curves,
        "tuning": tables.tuning(setup, folds),
        "shuffles": shuffles,
        "marker_matrix": tables.marker_matrix(setup, genes),
    }
    headline = summary.loc[setup.headline]
    about = _about(setup, rounds, headline, rules[setup.headline], predictions)
    if not with_model:
        return Findings(found, about)
    kept = _final_model(arrivals, rules, headline)
    return Findings(found | kept.tables, about | kept.summary, kept.files)
