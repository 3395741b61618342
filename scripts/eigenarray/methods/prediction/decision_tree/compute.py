"""Grows one small classification tree, and cross-validates the growing."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from eigenarray.analysis.job import Job
from eigenarray.analysis.predicting import Predicting
from eigenarray.analysis.prediction.setup import Setup, set_up
from eigenarray.core.arrays import Bools, Floats, mean
from eigenarray.core.results import Findings
from eigenarray.design.participation import Requirement, to_predict
from eigenarray.methods.prediction.decision_tree.spec import Spec
from eigenarray.stats.learning.validation import stratified_group_folds

FOLDS = 5
REPEATS = 4


def _set_up(job: Job) -> Setup:
    """The samples, weights and folds that `classify` would use."""
    setup = set_up(job, Predicting(method="decision_tree", classifiers=["dlda"]), folds=FOLDS)
    setup.refuse_confounding()
    return setup


def requirement(spec: Spec) -> Requirement:
    """That of a predictor."""
    return to_predict(spec.design)


def check(job: Job, spec: Spec) -> None:
    """Refuse classes that cannot be cross-validated."""
    _set_up(job)


def _cross_validate(
    setup: Setup, x: Floats, grown: Callable[[Bools], DecisionTreeClassifier], seed: int
) -> tuple[float, dict[int, float]]:
    """The error, and for each gene the share of the folds' trees that ask about it."""
    procedure = setup.procedure
    generator = np.random.default_rng(seed)
    wrong = 0.0
    asked = []
    for _ in range(REPEATS):
        folds = stratified_group_folds(
            setup.labels, procedure.together, procedure.scheme.folds or FOLDS, generator, spare=2
        )
        for fold in np.unique(folds):
            test = folds == fold
            model = grown(~test)
            wrong += procedure.weights[test] @ (model.predict(x[test]) != setup.labels[test])
            asked.append(set(model.tree_.feature))
    trees = Counter(gene for genes in asked for gene in genes)
    shares = {gene: count / len(asked) for gene, count in trees.items()}
    return wrong / REPEATS / procedure.weights.sum(), shares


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

    error, shares = _cross_validate(setup, x, grown, job.seed)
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
    genes = pd.DataFrame(
        {"node": np.flatnonzero(asks), "chosen": [shares.get(g, 0.0) for g in tree.feature[asks]]},
        ids[tree.feature[asks]],
    )
    summary = setup.description() | {
        "gaps": gaps.any(),
        "groups": setup.levels,
        "asked": list(genes.index.unique()),
        "apparent_error": weights @ (model.predict(x) != labels) / weights.sum(),
        "error": error,
        "guessing_error": 1 - counts[0].max() / weights.sum(),
    }
    return Findings({"nodes": nodes.rename_axis("node").reset_index(), "genes": genes}, summary)
