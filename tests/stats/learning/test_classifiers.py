import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from eigenarray.design.folds import stratified_group_folds
from eigenarray.stats.learning import classifiers, performance, rules, scaling, svm
from eigenarray.stats.learning.procedure import Procedure, out_of_fold
from eigenarray.stats.learning.ranking import Ranker
from helpers import with_gaps

SIZES, ONE = np.array([3, 12]), np.array([1.0])


@pytest.fixture(params=[2, 3], ids=["two classes", "three classes"])
def problem(request, rng):
    labels = rng.permutation(np.arange(40) % 7 % request.param)
    x = rng.normal(size=(40, 12)) + 0.6 * rng.normal(size=(request.param, 12))[labels]
    scaling.rescale(x, *scaling.learn_scaling(x[:30]))
    return x[:30], labels[:30], x[30:]


def test_svm_equals_scikit_learn(problem):
    train, labels, test = problem
    costs = np.array([1.0, 30.0])
    ours = svm.linear_svm(train, labels, test, SIZES, costs)
    for step, option, label in np.ndindex(2, 2, labels.max() + 1):
        size = SIZES[step]
        theirs = SVC(kernel="linear", C=costs[option] / size, class_weight="balanced", tol=1e-6)
        theirs.fit(train[:, :size], labels == label)
        assert_allclose(
            ours[step, option, :, label], theirs.decision_function(test[:, :size]), atol=0.02
        )


def test_knn_equals_scikit_learn(problem):
    train, labels, test = problem
    ours = classifiers.knn(train, labels, test, SIZES, np.array([1.0, 5.0]))
    for step, option in np.ndindex(2, 2):
        theirs = KNeighborsClassifier(1 + 4 * option).fit(train[:, : SIZES[step]], labels)
        assert_allclose(ours[step, option], theirs.predict_proba(test[:, : SIZES[step]]), atol=1e-5)


def test_dlda_is_a_gaussian_likelihood_with_pooled_variances(problem):
    train, labels, test = problem
    means = np.array([train[labels == label].mean(axis=0) for label in np.unique(labels)])
    sd = (train - means[labels]).std(axis=0, ddof=len(means))
    likelihood = stats.norm.logpdf(test[:, None], means, sd).mean(axis=2)
    ours = classifiers.dlda(train, labels, test, SIZES, ONE)[1, 0]
    assert_allclose(np.diff(ours), np.diff(likelihood), atol=1e-10)


def test_voting_gives_golubs_prediction_strength(problem):
    train, labels, test = problem
    own, rest = train[labels == 1], train[labels != 1]
    weight = (own.mean(0) - rest.mean(0)) / (own.std(0, ddof=1) + rest.std(0, ddof=1))
    votes = weight * (test - (own.mean(0) + rest.mean(0)) / 2)
    won, lost = votes.clip(min=0).sum(axis=1), -votes.clip(max=0).sum(axis=1)
    assert_allclose(
        classifiers.weighted_voting(train, labels, test, SIZES, ONE)[1, 0, :, 1],
        (won - lost) / (won + lost),
    )


def test_ranking_by_subtraction_equals_ranking_afresh(rng):
    x, labels = with_gaps(rng.normal(50, 1, (30, 80)), 0.05, rng), np.arange(30) % 3
    left_out = rng.random((6, 30)) < 0.2
    for out, ours in zip(
        left_out, Ranker(x, "f", per_class=False, keep=15).top_genes(labels, left_out), strict=True
    ):
        f = stats.f_oneway(
            *(x[~out & (labels == label)] for label in range(3)), nan_policy="omit"
        ).statistic
        assert_array_equal(ours, np.argsort(-f)[:15])


def test_per_class_takes_both_ends_of_signal_to_noise(rng):
    x, labels = rng.normal(size=(20, 80)), np.arange(20) % 2
    a, b = x[labels == 0], x[labels == 1]
    order = np.argsort((b.mean(0) - a.mean(0)) / (a.std(0, ddof=1) + b.std(0, ddof=1)))
    (ours,) = Ranker(x, "signal_to_noise", per_class=True, keep=10).top_genes(
        labels, np.zeros((1, 20), bool)
    )
    assert_array_equal(ours.reshape(5, 2).T, [order[:5], order[::-1][:5]])


def test_leave_one_out_equals_a_scikit_learn_pipeline(rng):
    x, labels = rng.normal(size=(24, 150)), np.arange(24) % 3
    procedure = Procedure(
        x,
        Ranker(x, "f", per_class=False, keep=10),
        [rules.Classifier("centroid", classifiers.nearest_centroid, ONE)],
        np.array([10]),
        np.arange(24),
        np.ones(24),
    )
    scores = out_of_fold([procedure.hold_out(labels, rng, np.eye(24, dtype=bool))])
    pipeline = make_pipeline(SelectKBest(k=10), StandardScaler(), NearestCentroid())
    assert_array_equal(
        scores[0, 0].argmax(axis=1), cross_val_predict(pipeline, x, labels, cv=LeaveOneOut())
    )


@given(st.lists(st.integers(5, 12), min_size=2, max_size=4), st.integers(3, 5), st.integers(0, 99))
def test_folds_are_stratified_and_keep_subjects_whole(sizes, folds, seed):
    rng = np.random.default_rng(seed)
    classes = np.repeat(np.arange(len(sizes)), sizes)
    subjects = rng.permutation(np.repeat(np.arange(len(classes)), rng.integers(1, 4, len(classes))))
    dealt = stratified_group_folds(classes[subjects], subjects, folds, rng)
    pairs = np.unique(np.column_stack([subjects, dealt]), axis=0)
    assert len(pairs) == len(classes)
    for label in range(len(sizes)):
        assert np.ptp(np.bincount(pairs[classes == label, 1], minlength=folds)) <= 1


@pytest.mark.parametrize("wrong", [0, 3, 20])
def test_wilson_interval_equals_scipy(wrong):
    assert_allclose(
        performance.wilson_interval(wrong / 20, 20),
        stats.binomtest(wrong, 20).proportion_ci(method="wilson"),
        atol=1e-10,
    )
