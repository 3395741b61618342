"""Grows one small classification tree, and cross-validates the growing."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from eigenarray.analysis.job import Job
from eigenarray.analysis.predicting import Predicting
from eigenarray.analysis.prediction.setup import Setup, set_up
from eigenarray.core.arrays import Bools, mean
from eigenarray.core.results import Findings
from eigenarray.design.participation import Requirement, to_predict
from eigenarray.methods.prediction.decision_tree.spec import Spec

FOLDS = 5
REPEATS = 4


def _set_up(job: Job) -> Setup:
    """Return the samples, weights and folds that `classify` would use."""
    return set_up(job, Predicting(method="decision_tree", classifiers=["dlda"]), FOLDS)


def requirement(spec: Spec) -> Requirement:
    """It needs each sample's class, block and subject."""
    return to_predict(spec.design)


def check(job: Job, spec: Spec) -> None:
    """Refuse classes that cannot be cross-validated."""
    _set_up(job).validation.refuse_confounding()


def compute(job: Job, spec: Spec) -> Findings:
    """Each split takes the gene and threshold that most reduce the entropy, -sum(p log p).

    The error is that of trees grown anew in five folds, four times over.
    """
    setup = _set_up(job)
    labels = setup.labels
    ids = setup.data.genes.index
    x = setup.procedure.x[: len(labels)]
    weights = setup.procedure.weights
    # By a mean that sees no label. Left alone, the tree would ask whether a value is missing.
    gaps = np.isnan(x)
    x = np.where(gaps, mean(x, axis=0), x)

    def grown(rows: Bools) -> DecisionTreeClassifier:
        model = DecisionTreeClassifier(
            criterion="entropy", max_leaf_nodes=spec.splits + 1, random_state=0
        )
        return model.fit(x[rows], labels[rows], weights[rows])

    def grown_without(test_sets: Bools) -> list[tuple[Bools, DecisionTreeClassifier]]:
        return [(test, grown(~test)) for test in test_sets]

    generator = np.random.default_rng(job.seed)
    repeats = setup.validation.run(grown_without, labels, generator, setup.n_folds, REPEATS)
    folds = [fold for repeat in repeats for fold in repeat]
    wrong = sum(weights[test] @ (model.predict(x[test]) != labels[test]) for test, model in folds)

    model = grown(np.ones(len(labels), bool))
    tree = model.tree_
    asks = tree.feature >= 0
    counts = model.decision_path(x).T @ (np.eye(len(setup.levels))[labels] * weights[:, None])
    questions = {
        "gene": np.where(asks, ids[tree.feature], ""),
        "threshold": np.where(asks, tree.threshold, np.nan),
    }
    nodes = pd.DataFrame(questions | {"left": tree.children_left, "right": tree.children_right})
    nodes[[f"count_{level}" for level in setup.levels]] = counts
    asked = tree.feature[asks]
    shares = np.mean([np.isin(asked, other.tree_.feature) for _, other in folds], axis=0)
    genes = pd.DataFrame({"node": np.flatnonzero(asks), "chosen": shares}, ids[asked])
    summary = setup.description() | {
        "gaps": gaps.any(),
        "groups": setup.levels,
        "asked": list(genes.index.unique()),
        "apparent_error": weights @ (model.predict(x) != labels) / weights.sum(),
        "error": wrong / len(repeats) / weights.sum(),
        "guessing_error": 1 - counts[0].max() / weights.sum(),
    }
    return Findings({"nodes": nodes.rename_axis("node").reset_index(), "genes": genes}, summary)
