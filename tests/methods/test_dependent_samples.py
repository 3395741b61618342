"""Batches, pairs, replicates and uneven noise must not pass for a finding."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from eigenarray.core.errors import InputError
from eigenarray.core.settings import Design
from eigenarray.design.experiment import Experiment
from eigenarray.design.independent import independent
from helpers import dataset, in_order, run, section
from simulation import alarms, holds_its_level

BLOCKED = {"group": "group", "block": "batch"}


@pytest.mark.parametrize(
    ("method", "kind"),
    [
        ("consensus", "pairs"),
        ("consensus", "uneven arrays"),
        ("network", "batches"),
        ("network", "pairs"),
        ("network", "uneven arrays"),
        ("bicluster", "uneven arrays"),
        ("discovery", "batches"),
    ],
)
def test_a_search_finds_nothing_in_awkward_noise(method, kind):
    assert holds_its_level(alarms(method, kind))


def test_replicates_are_averaged_and_a_subject_seen_twice_is_a_block():
    data = dataset([[1.0, 3, 6, 10, 20, 7]], who="AAABBC", day="112121")
    units = independent(data, Experiment.of(data.samples, Design(subject="who", time="day")))
    assert list(units.data.samples.index) == ["s0", "s2", "s3", "s4"]
    assert_allclose(units.data.values - units.data.values.mean(), [[-2, 2, -5, 5]])
    assert (units.removed, units.left_out, units.count) == (["who"], ["s5"], 3)
    assert_allclose(
        independent(data, Experiment.of(data.samples, Design(subject="who"))).data.values,
        [[10 / 3, 15, 7]],
    )


def test_a_correlation_within_batches_is_that_of_a_linear_model(rng):
    batch = np.arange(20) % 3
    values = rng.normal(size=(6, 20)) + 3 * batch
    data = dataset(values, genes={"kind": list("gggggd")}, batch=batch)
    pairs = run("correlation", data, {"block": "batch"}, second_rows={"kind": "d"}).tables["pairs"]
    terms = np.column_stack([values[5], np.eye(3)[batch]])
    assert_allclose(in_order(pairs)["p"], [sm.OLS(y, terms).fit().pvalues[0] for y in values[:5]])


def test_gaps_on_the_same_arrays_give_a_network_no_edges(rng):
    def edges():
        values = rng.normal(size=(20, 40))
        values[:, 16:] = np.nan
        return run("network", dataset(values), bootstraps=1, min_confidence=0).summary["edges"]

    assert sum(edges() > 0 for _ in range(20)) <= 4


def test_replicates_make_no_gene_periodic(rng):
    own = np.repeat(np.arange(12), 3)
    data = dataset(rng.normal(size=(500, 12))[:, own], hour=4 * own, mouse=own)
    settings = {"series": {"all": {"period": 24}}}
    design = {"time": "hour", "subject": "mouse", "series": "run"}
    data.samples["run"] = "all"
    assert run("periodicity", data, design, **settings).summary["called"] <= 2


def test_the_order_of_replicates_changes_no_slope(rng):
    values, hours = rng.normal(size=(40, 12)), np.arange(12) // 3
    swapped = values.reshape(40, 4, 3)[..., ::-1].reshape(40, 12)
    first, second = (
        run("cluster", dataset(own, hour=hours), {"time": "hour"}, slopes=True).tables["gene_tree"]
        for own in (values, swapped)
    )
    assert_allclose(first["height"], second["height"])


@pytest.mark.parametrize(
    ("group", "batch"),
    [
        ("a" * 15 + "b" * 15, [0] * 20 + list(range(1, 11))),
        ("a" * 15 + "b" * 15, [0] * 20 + list(range(1, 6)) * 2),
        ("ab" * 15, [0] * 10 + [1 + j // 2 for j in range(20)]),
    ],
    ids=["batches of one", "small batches of one class", "pairs beside a large batch"],
)
def test_taking_out_batches_does_not_make_noise_predictable(rng, group, batch):
    settings = {"classifiers": ["dlda", "dqda"], "gene_counts": [50], "permutations": 0}
    errors = [
        run(
            "classify",
            dataset(rng.normal(size=(100, 30)), group=group, batch=batch),
            BLOCKED,
            **settings,
        ).tables["summary"]["balanced_error"]
        for _ in range(12)
    ]
    assert np.mean(errors, axis=0).min() > 0.42


@pytest.mark.parametrize("method", ["splits", "decision_tree", "selection_bias"])
def test_no_error_is_given_for_classes_that_are_batches(rng, method):
    data = dataset(rng.normal(size=(30, 20)), group="ab" * 10, batch="xy" * 10)
    with pytest.raises(InputError, match="confounded with the blocks"):
        run(method, data, BLOCKED)


def test_one_subject_seen_twice_does_not_cost_the_cohort():
    data = dataset([np.arange(8.0)], who="AABCDEFG", group="abababab")
    units = independent(data, Experiment.of(data.samples, Design(subject="who", group="group")))
    assert (units.count, units.left_out, units.removed) == (7, ["s1"], [])


def test_the_times_of_a_culture_are_not_tested_as_independent(rng):
    data = dataset(rng.normal(size=(9, 12)), group="aaaaaabbbbbb", culture="ppqqrrssttuu")
    with pytest.raises(InputError, match="subject too"):
        run("test", data, {"group": "group", "series": "culture"})


def test_replicates_that_straddle_batches_are_compared_with_the_batches_as_terms(rng):
    batch = np.array([0, 1, 0, 2, 0, 3, 1, 2, 1, 3, 2, 3])
    who, group = np.arange(12) // 2, np.repeat([0, 1, 1, 0, 1, 0], 2)
    values = rng.normal(size=(40, 12)) + 5 * batch
    data = dataset(values, who=who, group=group, batch=batch)
    genes = in_order(run("test", data, BLOCKED | {"subject": "who"}).tables["genes"])
    terms = np.column_stack([group, np.eye(4)[batch]]).reshape(6, 2, -1).mean(axis=1)
    expected = np.linalg.lstsq(terms, values.reshape(40, 6, 2).mean(axis=2).T)[0][0]
    assert_allclose(genes["log2_fold"], expected, atol=1e-9)


@pytest.mark.parametrize("batches", [2, 4, 8])
def test_batches_of_any_number_are_taken_out_of_a_classifier(rng, batches):
    group, batch = np.arange(48) % 2, np.arange(48) * batches // 48
    values = rng.normal(size=(100, 48)) + 4 * rng.normal(size=(100, batches))[:, batch]
    values[:10] += 2 * group
    data = dataset(values, group=group, batch=batch)
    assert run("classify", data, BLOCKED, permutations=0).summary["headline"]["error"] < 0.06


def test_a_class_that_is_a_covariate_gets_no_error(rng, tmp_path):
    data = dataset(rng.normal(size=(30, 12)), group="ab" * 6, site="xy" * 6)
    design = {"group": "group", "covariates": ["site"]}
    assert (
        "confounded with site"
        in section("classify", data, tmp_path, design, permutations=0).finding
    )
