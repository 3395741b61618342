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

PARTS = 3


def requirement(spec: Spec) -> Requirement:
    """It needs each sample's class, block and subject."""
    return to_predict(spec.design)


def check(job: Job, spec: Spec) -> None:
    """Refuse classes that cannot be cross-validated."""
    set_up(job, spec, PARTS).validation.refuse_confounding()


def _mistakes(setup: Setup, classifier: Classifier, tests: Bools, seed: int) -> Floats:
    """Return splits x samples, like `tests`, with 1 where a test sample was called wrongly."""
    procedure = replace(setup.procedure, classifiers=[classifier])
    if len(procedure.gene_counts) * len(classifier.settings) == 1:
        procedure = replace(procedure, inner_folds=0)
    held_out = procedure.hold_out(setup.labels, np.random.default_rng([seed, 1]), tests)
    wrong = np.zeros(tests.shape)
    wrong[tests] = held_out.scores[0].argmax(axis=1) != setup.labels[held_out.samples]
    return wrong


def compute(job: Job, spec: Spec) -> Findings:
    """The number of test samples missed in each 2:1 split, by its quartiles (Dudoit et al. 2002).

    Genes and settings are chosen anew on the two thirds of every split.
    """
    setup = set_up(job, spec, PARTS)
    labels, weights = setup.labels, setup.validation.weights
    generator = np.random.default_rng(job.seed)
    # Each split tests the first of three folds.
    validation = setup.validation.across_cohorts()
    draws = [validation.test_sets(labels, PARTS, generator) for _ in range(spec.splits)]
    tests = np.array(draws)[:, 0]
    # One at a time, so that a classifier with nothing to tune is spared the inner loop.
    mistakes = {c.name: _mistakes(setup, c, tests, job.seed) for c in setup.procedure.classifiers}
    missed = {name: ratio(wrong.sum(axis=0), tests.sum(axis=0)) for name, wrong in mistakes.items()}
    by_split = pd.DataFrame({name: wrong @ weights for name, wrong in mistakes.items()})
    tested = tests @ weights
    summary = by_split.quantile([0.5, 0.75]).T.set_axis(["median", "upper_quartile"], axis=1)
    summary["mean_error"] = by_split.div(tested, axis=0).mean()
    samples = pd.DataFrame(missed, setup.data.samples.index[: len(labels)])
    by_split = by_split.assign(tested=tested).set_axis(np.arange(1, spec.splits + 1))
    tables = {
        "summary": summary.rename_axis("classifier"),
        "errors": by_split.rename_axis("split"),
        "samples": samples.iloc[np.argsort(-samples.mean(axis=1).to_numpy(), kind="stable")],
    }
    largest = setup.class_sizes.max() / setup.class_sizes.sum()
    about = {"tested": np.median(tested), "guessing_error": 1 - largest}
    return Findings(tables, setup.description() | about)
