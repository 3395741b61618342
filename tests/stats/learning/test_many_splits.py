"""Work on many splits at once, against the same work on each alone."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.metrics import roc_curve

from eigenarray.stats.learning import performance
from eigenarray.stats.learning.catalogue import CLASSIFIERS
from eigenarray.stats.learning.predictor import Predictor, rule_of
from eigenarray.stats.learning.procedure import Procedure
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.rules import Classifier
from helpers import with_gaps

QUICK = [name for name, entry in CLASSIFIERS.items() if not entry.from_scikit_learn]


def procedure_for(x, inner_folds=0):
    return Procedure(
        x,
        Ranker(x, "f", per_class=False, keep=13),
        [Classifier(name, rule_of(name), np.array([1.0, 3.0])) for name in QUICK],
        np.array([6, 13]),
        np.arange(len(x)),
        np.ones(len(x)),
        inner_folds,
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("genes", "keep"), [(9, 9), (300, 20)])
@pytest.mark.parametrize("family", [3, 4, 6])
def test_nested_splits_are_ranked_as_by_scipys_f(rng, classes, genes, keep, family):
    x = rng.normal(50, 1, (31, genes))
    labels = np.arange(31) % classes
    # More splits than are taken at once, so that a family is cut in two.
    inner = np.arange(18 * family) % family > 0
    outer = np.repeat(rng.random((18, 31)) < 0.15, family, axis=0)
    left_out = outer | (inner[:, None] & (rng.random(outer.shape) < 0.15))
    found = Ranker(x, "f", per_class=False, keep=keep).top_genes(labels, left_out, inner)
    for out, ours in zip(left_out, found, strict=True):
        f = stats.f_oneway(*(x[~out & (labels == label)] for label in range(classes))).statistic
        assert_array_equal(ours, np.argsort(-f)[:keep])


def test_copies_of_a_gene_keep_their_order_and_flat_genes_come_last(rng):
    labels = np.arange(20) % 2
    x = np.ones((20, 260))
    x[:, [3, 127, 128, 259]] = (labels + rng.normal(size=20))[:, None]
    (ours,) = Ranker(x, "f", per_class=False, keep=6).top_genes(labels, np.eye(20, dtype=bool)[:1])
    assert_array_equal(ours, [3, 127, 128, 259, 0, 1])


@pytest.mark.parametrize("classes", [2, 3])
def test_the_grid_of_unequal_splits_equals_their_predictors(rng, classes):
    x = with_gaps(rng.normal(size=(45, 30)), 0.05, rng)
    labels = np.arange(45) % classes
    testing = np.array([rng.permutation(45) < count for count in (3, 19, 1)])
    genes = np.array([rng.permutation(30)[:13] for _ in testing])
    procedure = procedure_for(x)
    grids = procedure.grid_scores(labels, ~testing, testing, genes)
    for name, grid in zip(QUICK, grids, strict=True):
        for step, option in np.ndindex(grid.shape[:2]):
            size, setting = procedure.gene_counts[step], 1.0 + 2 * option
            alone = [
                Predictor.fit(
                    name, x[~test], labels[~test], own[:size], setting, np.zeros(classes)
                ).predict(x[test])
                for test, own in zip(testing, genes, strict=True)
            ]
            assert_allclose(grid[step, option], np.vstack(alone), atol=1e-10, err_msg=name)


def test_folds_are_the_same_however_many_are_scored_together(rng, monkeypatch):
    procedure = procedure_for(rng.normal(size=(26, 40)), inner_folds=3)
    labels = np.arange(26) % 2
    test_sets = np.arange(26) // 7 == np.arange(4)[:, None]
    together = procedure.hold_out(labels, np.random.default_rng(0), test_sets)
    monkeypatch.setattr("eigenarray.stats.learning.procedure.VALUES_AT_ONCE", 1)
    apart = procedure.hold_out(labels, np.random.default_rng(0), test_sets)
    assert together.tuning.choices.any()
    assert_array_equal(together.tuning.choices, apart.tuning.choices)
    assert_array_equal(*(np.dstack(each.tuning.inner_errors) for each in (together, apart)))
    assert_allclose(together.scores, apart.scores, atol=1e-12)


@pytest.mark.parametrize("decimals", [-3, 0, 9])
def test_the_roc_curve_equals_scikit_learn(rng, decimals):
    positive = np.arange(60) % 3 == 0
    scores = (positive + rng.normal(size=60)).round(decimals)
    weights = 1 / rng.integers(1, 3, 60)
    theirs = roc_curve(positive, scores, sample_weight=weights)[:2]
    assert_allclose(performance.roc_curve(positive, scores, weights), theirs)
