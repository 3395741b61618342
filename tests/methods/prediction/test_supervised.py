"""The further classifiers, TNoM, and class discovery."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import KNeighborsClassifier

from eigenarray.core.results import Result
from eigenarray.stats.learning import profile_classifiers
from eigenarray.stats.learning.catalogue import CLASSIFIERS
from eigenarray.stats.nulls.tnom import Sorted, exact_p
from helpers import dataset, in_order, run
from simulation import noise

GROUP = {"group": "group"}
LABELS = np.arange(30) % 2
ONE_SIZE = {"gene_counts": [10], "neighbours": [3]}


def planted(rng, shift=2.0, genes=300, labels=LABELS):
    values = noise(rng, genes, len(labels))
    values[:100:5] += shift * labels * np.tile([1, -1], 10)[:, None]
    return dataset(values, group=labels)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_each_classifier_learns_a_planted_class_and_nothing_from_shuffled_labels(rng, name):
    def error(data, splits):
        return (
            run("splits", data, GROUP, classifiers=[name], splits=splits, **ONE_SIZE)
            .tables["summary"]["mean_error"]
            .item()
        )

    assert error(planted(rng, shift=4), 2) <= 0.15
    # With 2000 genes for 30 samples, a leak brings this below 0.2; see the next test.
    assert (
        np.mean([error(dataset(rng.normal(size=(2000, 30)), group=LABELS), 1) for _ in range(12)])
        > 0.35
    )


def test_choosing_genes_outside_the_folds_is_shown_to_be_biased(rng):
    found = run(
        "selection_bias",
        dataset(rng.normal(size=(2000, 30)), group=LABELS),
        GROUP,
        gene_counts=[10, 50],
        shuffles=10,
    )
    assert (
        found.summary["mean"]["shuffled"]["outside"]
        < 0.1
        < 0.4
        < found.summary["mean"]["shuffled"]["inside"]
    )


def test_profile_classifiers_equal_their_definitions(rng):
    train, test, arguments = (
        rng.normal(size=(30, 8)),
        rng.normal(size=(9, 8)),
        (np.array([8]), np.array([3.0])),
    )
    classes = [train[label == LABELS] for label in (0, 1)]
    likelihood = np.transpose(
        [stats.norm.logpdf(test, own.mean(0), own.std(0, ddof=1)).mean(axis=1) for own in classes]
    )
    assert_allclose(
        np.diff(profile_classifiers.dqda(train, LABELS, test, *arguments)[0, 0]),
        np.diff(likelihood),
    )
    theirs = KNeighborsClassifier(3, metric="correlation").fit(train, LABELS).predict_proba(test)
    assert_allclose(
        profile_classifiers.correlation_knn(train, LABELS, test, *arguments)[0, 0],
        theirs,
        atol=1e-5,
    )
    correlations = np.corrcoef(test, [own.mean(0) for own in classes])[:9, 9:]
    assert_allclose(
        profile_classifiers.centroid_correlation(train, LABELS, test, *arguments)[0, 0],
        correlations,
    )


def test_a_mislabelled_sample_is_flagged(rng):
    data = planted(rng, shift=3)
    data.samples.loc["s4", "group"] = "1"
    assert list(run("classify", data, GROUP, permutations=19, repeats=1).summary["suspects"]) == [
        "s4"
    ]


def test_a_costly_class_is_missed_less_often(rng):
    data = planted(rng, shift=0.7, labels=np.arange(80) % 2)
    even, costly = (
        run("classify", data, GROUP, classifiers=["dlda"], permutations=0, costs=costs).summary[
            "headline"
        ]
        for costs in ({}, {"1": 10})
    )
    assert (
        costly["sensitivity"] > even["sensitivity"] and costly["specificity"] < even["specificity"]
    )


def test_a_tree_finds_the_planted_gene_and_owns_up_on_noise(rng):
    values = rng.normal(size=(200, 40))
    null = run("decision_tree", dataset(values, group="ab" * 20), GROUP).summary
    assert null["apparent_error"] < 0.1 and null["error"] > 0.3
    values[7, 1::2] += 9
    found = run("decision_tree", dataset(values, group="ab" * 20), GROUP)
    assert found.summary["asked"] == ["g7"] and found.summary["error"] == 0
    assert found.tables["nodes"][["count_a", "count_b"]].to_numpy().tolist() == [
        [20, 20],
        [20, 0],
        [0, 20],
    ]


def test_genes_are_classified_by_their_profiles(rng):
    function = np.array(["x", "y", ""] * 20)
    values = rng.normal(size=(60, 12)) + np.outer(function == "y", rng.normal(0, 3, 12))
    found = run("classify_genes", dataset(values, genes={"function": function}), by="function")
    assert found.summary["headline"]["error"] == 0 and len(found.tables["genes"]) == 40


def brute_force_tnom(values, labels):
    errors = [np.sum((values > cut) != labels) for cut in [-np.inf, *values]]
    return min(min(errors), len(values) - max(errors))


@pytest.mark.parametrize("sizes", [(3, 3), (4, 7), (6, 5), (2, 9)])
def test_tnom_p_values_equal_enumeration(sizes):
    places = np.arange(sum(sizes))
    scores = np.array(
        [brute_force_tnom(places, np.isin(places, own)) for own in combinations(places, sizes[1])]
    )
    assert_allclose(exact_p(*sizes), [np.mean(scores <= score) for score in range(min(sizes) + 1)])


def test_tnom_with_ties_and_gaps_equals_brute_force(rng):
    values = rng.integers(0, 6, (40, 30)) + 2.0 * LABELS
    values[rng.random(values.shape) < 0.1] = np.nan
    expected = [brute_force_tnom(row[~np.isnan(row)], LABELS[~np.isnan(row)]) for row in values]
    assert list(Sorted(values).scores(LABELS)[0]) == expected
    assert (
        list(in_order(run("tnom", dataset(values, group=LABELS), GROUP).tables["genes"])["tnom"])
        == expected
    )


def test_discovery_finds_two_planted_splits_by_peeling(rng):
    first, second = np.arange(40) % 2, np.arange(40) // 20
    values = noise(rng, 300, 40)
    values[0::5] += 3 * first
    values[1::10] += 3 * second
    months = rng.exponential(np.where(first, 1, 9))
    data = dataset(values, first=first, months=months, died=np.ones(40, int))
    found = run(
        "discovery", data, {"survival": {"time": "months", "event": "died"}}, starts=25, controls=19
    )
    samples = found.tables["samples"].loc[data.samples.index]
    assert list(found.tables["splits"]["supported"]) == [True, True, False]
    assert (
        adjusted_rand_score(samples["split_1"], first)
        == adjusted_rand_score(samples["split_2"], second)
        == 1
    )
    compared = found.tables["comparisons"].query("split == 1").set_index("column")
    assert compared["p"][["first", "survival (log-rank)"]].max() < 0.001


def test_discovery_reports_nothing_in_correlated_noise(rng):
    nulls = (
        noise(rng, 100, 24) + np.outer(rng.normal(size=100), rng.normal(size=24)) for _ in range(40)
    )
    assert (
        sum(
            run("discovery", dataset(values), rounds=1, starts=4, controls=19).summary["supported"]
            for values in nulls
        )
        <= 6
    )


def test_noisy_arrays_are_not_discovered_as_a_class(rng):
    nulls = (noise(rng, 400, 24) * rng.lognormal(sigma=0.3, size=24) for _ in range(20))
    found = [
        run("discovery", dataset(values), rounds=1, starts=4, controls=19).summary["supported"]
        for values in nulls
    ]
    assert sum(found) <= 4


@pytest.mark.parametrize(("shift", "confirmed"), [(5, True), (0, False)])
def test_a_predictor_confirms_real_classes_and_not_mere_clusters(rng, tmp_path, shift, confirmed):
    data = planted(rng, shift)
    run("cluster", data, algorithm="kmeans", sample_clusters=2).write(tmp_path)
    found = run(
        "class_check", data, needed={"c": Result(tmp_path)}, classes_from="c", controls=19
    ).summary
    assert (found["p"]["clustered"] <= 0.05) == confirmed


def test_the_best_tnom_gene_is_not_one_with_three_values(rng):
    data = planted(rng, shift=1.5)
    data.values[-1, 3:], data.values[-1, :3] = np.nan, LABELS[:3]
    summary = run("tnom", data, GROUP, permutations=9).summary
    assert summary["best_samples"] == 30 and summary["best"] > 0


def test_a_drawn_tree_asks_about_values_and_not_about_gaps(rng):
    data = planted(rng, shift=0, genes=100)
    data.values[0, LABELS == 1] = np.nan
    nodes = run("decision_tree", data, GROUP).tables["nodes"]
    assert np.isfinite(nodes.query("left >= 0")["threshold"]).all()
