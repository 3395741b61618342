"""A fitted predictor, its stored form and the fast path of the shuffles agree."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from eigenarray.stats.learning.catalogue import CLASSIFIERS
from eigenarray.stats.learning.predictor import Predictor, rule_of
from eigenarray.stats.learning.procedure import Procedure
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.rules import Classifier
from helpers import with_gaps

TRAIN = 30
QUICK = [name for name, entry in CLASSIFIERS.items() if not entry.from_scikit_learn]


@pytest.fixture(params=[2, 3], ids=["two classes", "three classes"])
def problem(request, rng):
    labels = np.arange(40) % 7 % request.param
    x = rng.normal(8, 2, size=(40, 25)) + rng.normal(size=(request.param, 25))[labels]
    return with_gaps(x, 0.05, rng), labels


def procedure_for(names, x, count, inner_folds=0, costs=None):
    """Learns from the first `count` rows."""
    return Procedure(
        x,
        Ranker(x[:count], "f", per_class=False, keep=12),
        [Classifier(n, rule_of(n), np.array([0.01] if n == "tree" else [1.0, 3.0])) for n in names],
        np.array([4, 12]),
        np.arange(count),
        np.ones(count),
        inner_folds,
        costs,
    )


def fitted(name, x, labels, genes, setting=3.0):
    offsets = np.zeros(labels.max() + 1)
    return Predictor.fit(name, x[:TRAIN], labels[:TRAIN], genes, setting, offsets)


@pytest.mark.parametrize("name", [*QUICK, "flda", "tree"])
def test_the_grid_equals_a_predictor_at_every_point(problem, name):
    x, labels = problem
    procedure = procedure_for([name], x, 40)
    genes = np.arange(24, 0, -2)
    training = np.arange(40)[None] < TRAIN
    (grid,) = procedure.grid_scores(labels, training, ~training, genes[None])
    for step, option in np.ndindex(grid.shape[:2]):
        setting = procedure.classifiers[0].settings[option]
        predictor = fitted(name, x, labels, genes[: procedure.gene_counts[step]], setting)
        assert_allclose(predictor.predict(x[TRAIN:]), grid[step, option], atol=1e-10)


@pytest.mark.parametrize(("names", "inner_folds"), [(QUICK, 3), (list(CLASSIFIERS), 0)])
def test_a_fold_is_scored_as_by_the_predictor_of_its_training_set(problem, names, inner_folds):
    x, labels = problem
    costs = np.arange(1.0, labels.max() + 2) if inner_folds else None
    fold = procedure_for(names, x, 40, inner_folds, costs).hold_out(
        labels, np.random.default_rng(0), np.arange(40)[None] >= TRAIN
    )
    final = procedure_for(names, x, TRAIN, inner_folds, costs).fit(
        labels[:TRAIN], np.random.default_rng(0)
    )
    for predictor, scores in zip(final, fold.scores, strict=True):
        assert_allclose(predictor.predict(x[TRAIN:]), scores, atol=1e-10)


@pytest.mark.parametrize("name", [name for name, entry in CLASSIFIERS.items() if entry.storable])
def test_a_stored_predictor_scores_each_sample_alike_and_by_itself(problem, name):
    x, labels = problem
    predictor = fitted(name, x, labels, np.arange(12))
    copy = Predictor.from_plain(json.loads(json.dumps(predictor.to_plain(), allow_nan=False)))
    scores = predictor.predict(x[TRAIN:])
    assert_array_equal(copy.predict(x[TRAIN:]), scores)
    assert_allclose(copy.predict(x[-1:]), scores[-1:], atol=1e-12)


def test_a_predictor_that_cannot_be_stored_says_so(problem):
    with pytest.raises(ValueError, match="'tree' cannot be stored"):
        fitted("tree", *problem, np.arange(12), 0.01).to_plain()


def test_fishers_rule_equals_scikit_learn(problem):
    x, labels = np.nan_to_num(problem[0][:, :5], nan=8), problem[1]
    priors = np.full(labels.max() + 1, 1 / (labels.max() + 1))
    theirs = LinearDiscriminantAnalysis(priors=priors).fit(x[:TRAIN], labels[:TRAIN])
    assert_allclose(fitted("flda", x, labels, np.arange(5)).predict(x), theirs.predict_proba(x))
