"""Recursive elimination with the SVM."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import zscore
from sklearn.feature_selection import RFE
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from eigenarray.stats.learning.elimination import COST, Eliminator
from helpers import dataset, run, section, settled, with_gaps

GROUP = {"group": "group"}


def weights(model):
    return np.vstack([machine.coef_ for machine in model.estimators_])


@pytest.mark.parametrize("classes", [2, 3])
def test_each_round_keeps_the_genes_that_scikit_learn_keeps(rng, classes):
    labels = np.arange(36) % 7 % classes
    x = rng.normal(size=(36, 100)) + 0.4 * rng.normal(size=(classes, 100))[labels]
    left_out = np.arange(36) >= 30
    (ours,) = Eliminator(x, keep=64).top_genes(labels, left_out[None])

    train = zscore(x[~left_out], ddof=1)
    svm = OneVsRestClassifier(SVC(kernel="linear", C=COST, class_weight="balanced", tol=1e-6))
    genes = np.arange(100)
    for size in (64, 32, 16, 8, 4, 2, 1):
        theirs = RFE(svm, n_features_to_select=size, step=100, importance_getter=weights)
        genes = genes[theirs.fit(train[:, genes], labels[~left_out]).support_]
        assert set(ours[:size]) == set(genes)


def test_left_out_samples_play_no_part(rng):
    labels = np.arange(30) % 2
    x = with_gaps(rng.normal(size=(30, 80)), 0.05, rng)
    left_out = np.arange(30) >= 24
    before = Eliminator(x, keep=20).top_genes(labels, left_out[None])
    x[left_out] = 100 * rng.normal(size=(6, 80))
    labels[left_out] = 1 - labels[left_out]
    assert_array_equal(Eliminator(x, keep=20).top_genes(labels, left_out[None]), before)


def test_noise_is_at_chance_only_with_elimination_inside_the_folds(rng):
    data = dataset(rng.normal(size=(300, 40)), group=np.arange(40) % 2)
    found = run("selection_bias", data, GROUP, ranking="svm_rfe", shuffles=10).summary
    assert found["least"]["shuffled"]["outside"] < 0.05
    assert 0.4 < found["mean"]["shuffled"]["inside"] < 0.6


def test_classify_finds_a_gene_that_tells_nothing_alone(rng, tmp_path):
    """Gene 1 measures the noise that hides the class in gene 0."""
    group = np.arange(80) % 2
    values = rng.normal(size=(12, 80))
    values[0] = values[1] + (group - 0.5) + 0.1 * values[0]
    data = dataset(values, group=group)
    settings = {"classifiers": ["flda"], "gene_counts": [2], "permutations": 0, "repeats": 1}
    errors = {
        ranking: run("classify", data, GROUP, ranking=ranking, **settings).summary["headline"]
        for ranking in ("f", "svm_rfe")
    }
    assert errors["svm_rfe"]["error"] < 0.05 < 0.15 < errors["f"]["error"]
    page = section("classify", data, tmp_path, GROUP, ranking="svm_rfe", **settings)
    assert "recursive elimination" in str(page)


def test_it_takes_no_turns_by_class():
    with pytest.raises(ValueError, match="drop per_class"):
        settled("classify", GROUP, ranking="svm_rfe", per_class=True)
