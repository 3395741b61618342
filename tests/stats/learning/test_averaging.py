"""The default classifier: an average, calibrated, that withholds a call only where that helps."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax
from tests.helpers import dataset, run

from eigenarray.stats.learning.averaging import average_of_grids, averaged_gene_counts
from eigenarray.stats.learning.performance import sharpness_without_own_fold, useful_cutoff

GENE_COUNTS = np.array([5, 10, 20, 50, 100])


@pytest.mark.parametrize(("n_classes", "first"), [(2, 0), (3, 1), (5, 3), (14, 4)])
def test_the_average_is_the_mean_probability_of_its_members(rng, n_classes, first):
    plain, tuned = rng.normal(size=(5, 1, 7, n_classes)), rng.normal(size=(5, 3, 7, n_classes))
    members = np.concatenate([plain[first:, 0], tuned[first:, 1]])
    found = np.exp(average_of_grids([plain, tuned], GENE_COUNTS))
    assert_allclose(found, softmax(2 * members, axis=-1).mean(axis=0))
    assert list(averaged_gene_counts(GENE_COUNTS, n_classes)) == list(GENE_COUNTS[first:])


def test_a_sample_far_from_one_class_keeps_a_finite_score():
    assert np.isfinite(average_of_grids([np.array([[[[0, -1e6]]]])], np.array([5]))).all()


def test_calibration_finds_the_true_factor_without_a_samples_own_label(rng):
    margins = rng.normal(size=4000)
    labels = (rng.random(4000) < expit(3 * margins)).astype(int)
    scores = np.column_stack([np.zeros(4000), margins])[None]
    folds = np.arange(4000) % 5
    factors = sharpness_without_own_fold(scores, labels, np.ones(4000), folds)
    assert_allclose(factors, 3, rtol=0.1)
    flipped = np.where(folds == 0, 1 - labels, labels)
    after = sharpness_without_own_fold(scores, flipped, np.ones(4000), folds)
    assert ((after == factors) == (folds == 0)).all()


@pytest.mark.parametrize(
    ("wrong", "cutoff"),
    [
        ([0, 0, 1, 0, 0, 0], 0.65),
        ([1, 0, 0, 0, 1, 0], 0.6),
        ([0, 0, 0, 0, 0, 0], 0),
        ([0, 0, 0, 1, 0, 0], 0),
        ([1, 0, 1, 1, 1, 0], 0.65),
    ],
)
def test_calls_are_withheld_only_where_that_lowers_the_error(wrong, cutoff):
    confidence = np.array([0.52, 0.58, 0.63, 0.7, 0.9, 0.99])
    probabilities = np.column_stack([confidence, 1 - confidence])
    assert useful_cutoff(probabilities, np.array(wrong), np.ones(6)) == cutoff


def test_confidences_are_near_even_on_noise_and_true_on_signal(rng):
    def new_calls(shift):
        labels = np.resize(["a", "b"], 340)
        values = rng.normal(size=(200, 340))
        values[:20] += shift * (labels == "b")
        data = dataset(values, group=np.where(np.arange(340) < 40, labels, ""))
        found = run("classify", data, {"group": "group"}, permutations=0, align=False)
        calls = found.tables["predictions"][40:]
        right = calls["most_likely"] == labels[40:]
        called = calls["predicted"] != "no call"
        return calls["confidence"].mean(), right.mean(), called.mean(), right[called].mean()

    assert np.mean([new_calls(0)[0] for _ in range(8)]) < 0.58
    confidence, accuracy, called, accuracy_of_calls = np.mean([new_calls(0.7) for _ in range(8)], 0)
    # It errs low, since the folds learn from fewer samples than the final predictor does.
    assert accuracy - 0.1 < confidence < accuracy + 0.02
    assert called > 0.7 and accuracy_of_calls > accuracy


@pytest.mark.parametrize("labels", ["aaabbb", "aaabbbccc", "aaa" + "b" * 20])
def test_classes_of_three_are_averaged_too(rng, labels):
    values = rng.normal(size=(150, len(labels)))
    for place, level in enumerate("bc"):
        values[40 * place : 40 * place + 40] += 5 * (np.array(list(labels)) == level)
    found = run("classify", dataset(values, group=labels), {"group": "group"}, permutations=0)
    assert found.summary["headline"]["classifier"] == "average"
    assert (found.tables["predictions"]["predicted"] == list(labels)).all()
