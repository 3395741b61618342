"""Compares classifiers on the same random splits of the samples."""

from dataclasses import replace

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.prediction.setup import Setup, set_up
from eigenarray.core.arrays import Bools, Floats, ratio
from eigenarray.core.results import Findings
from eigenarray.design.participation import Requirement, to_predict
from eigenarray.methods.prediction.splits.spec import Spec
from eigenarray.stats.learning.rules import Classifier
from eigenarray.stats.learning.validation import stratified_group_folds

PARTS = 3


def requirement(spec: Spec) -> Requirement:
    """That of a predictor."""
    return to_predict(spec.design)


def check(job: Job, spec: Spec) -> None:
    """Refuse classes that cannot be cross-validated."""
    set_up(job, spec, folds=PARTS).refuse_confounding()


def _mistakes(setup: Setup, classifier: Classifier, tests: Bools, seed: int) -> Floats:
    """Splits x samples: 1 where a test sample was called wrongly."""
    procedure = replace(setup.procedure, classifiers=[classifier])
    if len(procedure.sizes) * len(classifier.tuning) == 1:
        procedure = replace(procedure, scheme=replace(procedure.scheme, inner_folds=0))
    folds = procedure.hold_out(setup.labels, tests, np.random.default_rng([seed, 1]))
    wrong = np.zeros(tests.shape)
    for row, fold in zip(wrong, folds, strict=True):
        row[fold.test] = fold.scores[0].argmax(axis=1) != setup.labels[fold.test]
    return wrong


def compute(job: Job, spec: Spec) -> Findings:
    """The number of test samples missed in each 2:1 split, by its quartiles (Dudoit et al. 2002).

    Genes and settings are chosen anew on the two thirds of every split.
    """
    setup = set_up(job, spec, folds=PARTS)
    setup.refuse_confounding()
    whole = setup.procedure
    labels = setup.labels
    generator = np.random.default_rng(job.seed)
    tests = np.array(
        [
            stratified_group_folds(labels, whole.together, PARTS, generator, spare=2) == 0
            for _ in range(spec.splits)
        ]
    )
    # One at a time, so that a classifier with nothing to tune is spared the inner loop.
    mistakes = {own.name: _mistakes(setup, own, tests, job.seed) for own in whole.classifiers}
    missed = {name: ratio(wrong.sum(axis=0), tests.sum(axis=0)) for name, wrong in mistakes.items()}
    by_split = pd.DataFrame({name: wrong @ whole.weights for name, wrong in mistakes.items()})
    tested = tests @ whole.weights
    summary = by_split.quantile([0.5, 0.75]).T.set_axis(["median", "upper_quartile"], axis=1)
    summary["mean_error"] = by_split.div(tested, axis=0).mean()
    samples = pd.DataFrame(missed, setup.data.samples.index[: len(labels)])
    tables = {
        "summary": summary.rename_axis("classifier"),
        "errors": by_split.assign(tested=tested).set_axis(
            pd.RangeIndex(1, spec.splits + 1, name="split")
        ),
        "samples": samples.iloc[np.argsort(-samples.mean(axis=1).to_numpy(), kind="stable")],
    }
    largest = np.bincount(labels, whole.weights).max() / whole.weights.sum()
    return Findings(
        tables,
        setup.description() | {"tested": np.median(tested), "guessing_error": 1 - largest},
    )
