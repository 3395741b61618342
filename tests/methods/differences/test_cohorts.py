"""Joint effects of cohorts, and predictors that leave one cohort out."""

import numpy as np
import pytest
from scipy import stats

from eigenarray.analysis.job import make_job
from eigenarray.core.errors import InputError
from eigenarray.stats.learning.gene_score import NestedFolds
from eigenarray.stats.models.meta_analysis import joint_effects
from helpers import dataset, in_order, oracle, run, section, settled

DESIGN = {"group": "group", "cohort": "site"}
SURVIVAL = {"cohort": "site", "survival": {"time": "time", "event": "event"}}


def simulated(groups, effects=None, noise=None, genes=200, seed=0, **sheet):
    """`groups` has a text for each cohort, with a letter for each sample. Group b is shifted."""
    rng = np.random.default_rng(seed)
    site = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    group = np.array(list("".join(groups)))
    spread = np.sqrt(6 / rng.chisquare(6, (genes, len(groups)))) * (noise or 1)
    values = rng.normal(size=(genes, len(site))) * spread[:, site]
    values += rng.normal(size=(genes, len(groups)))[:, site]
    values[:20] += np.array(effects or [0] * len(groups))[site] * (group == "b")
    return dataset(values, group=group, site=[f"c{each}" for each in site], **sheet)


def test_effects_are_those_of_limma_joined_by_metafor():
    data = dataset(oracle("complete").to_numpy(), group="a" * 6 + "b" * 6, site="xxyyzz" * 2)
    tables = run("cohorts", data, DESIGN, variance="pooled").tables
    expected = oracle("cohorts_limma")
    first = in_order(tables["by_cohort"].query("cohort == 'x'"))["effect"]
    np.testing.assert_allclose(first[:40], expected.pop("first"), atol=1e-8)
    found = in_order(tables["genes"])[expected.columns][:40]
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-8)


def test_hazards_are_those_of_coxph_joined_by_metafor():
    patients = oracle("cohorts_patients").rename(columns={"cohort": "site"})
    data = dataset(patients.filter(like="g.").T.to_numpy(), **patients[["site", "time", "event"]])
    expected = oracle("cohorts_cox").drop(columns="first")
    found = in_order(run("cohorts", data, SURVIVAL).tables["genes"])
    np.testing.assert_allclose(found[expected.columns], expected, rtol=1e-4, atol=1e-8)


def test_disagreement_of_small_cohorts_is_welchs_test():
    samples = [np.random.default_rng(n).normal(n / 4, n, n) for n in (3, 5, 8)]
    rows = ([[f(own) for own in samples]] for f in (np.mean, stats.sem, lambda own: len(own) - 1))
    found = joint_effects(*map(np.array, rows))["p_heterogeneity"][0]
    assert found == pytest.approx(stats.f_oneway(*samples, equal_var=False).pvalue)


def test_small_cohorts_of_unlike_noise_keep_the_error_rate():
    data = simulated(["aaabbb", "aabbbbb", "aaaabb"], noise=[1, 3, 0.5], genes=4000)
    genes = run("cohorts", data, DESIGN).tables["genes"]
    # The joint p-value is the larger of two here, so it may be well on the safe side.
    for name, least in (("p_value", 0.005), ("p_heterogeneity", 0.02)):
        assert least < np.mean(genes[name] < 0.05) < 0.06
        assert np.mean(genes[name] < 0.005) < 0.009


def test_a_small_cohort_whose_variance_is_tiny_by_chance_does_not_decide_alone():
    data = simulated(["aaaabbbb"] * 2)
    data.values[0] = [0, 0.1, 0, 0.1, 4, 4.1, 4, 4.1, 0, 0, 0, 8, 8, 0, 0, -8]
    assert run("cohorts", data, DESIGN).tables["genes"].loc["g0", "p_value"] > 0.05


def test_weights_find_what_a_noisy_cohort_hides_from_the_block():
    data = simulated(["ab" * 10] * 2, effects=[2, 2], noise=[1, 5])
    joint = in_order(run("cohorts", data, DESIGN).tables["genes"])["q_value"] <= 0.05
    blocked = (
        in_order(run("test", data, DESIGN, permutations=10).tables["genes"])["q_value"] <= 0.05
    )
    assert joint[:20].sum() >= 14 > blocked[:20].sum()
    assert joint[20:].sum() <= 3


def test_opposite_effects_are_flagged():
    data = simulated(["ab" * 10] * 2, effects=[3, -3])
    genes = in_order(run("cohorts", data, DESIGN).tables["genes"])
    flagged = (genes["q_heterogeneity"] <= 0.05) & (genes["opposite"] == "yes")
    assert flagged[:20].sum() >= 18
    assert flagged[20:].sum() <= 2


def test_a_cohort_of_one_group_is_left_out_and_named(tmp_path):
    data = simulated(["abc" * 4, "ab" * 4, "bbbb", "ac" * 3], effects=[3] * 4)
    about = run("cohorts", data, DESIGN).summary["contrasts"]
    assert {name: own["cohorts"] for name, own in about.items()} == {
        "b - a": ["c0", "c1"],
        "c - a": ["c0", "c3"],
    }
    assert "leaves out c2 and c3" in section("cohorts", data, tmp_path, DESIGN).worries
    with pytest.raises(InputError, match="in two cohorts"):
        run("cohorts", simulated(["aaaa", "bbbb"]), DESIGN)


def test_another_block_is_crossed_with_the_cohort():
    data = simulated(["ab" * 4] * 2, day="11112222" * 2)
    design = DESIGN | {"block": "day"}
    assert make_job(settled("test", design), lambda: data).experiment.blocks.max() == 3
    assert run("cohorts", data, design).summary["contrasts"]["b - a"]["tested"] == 200


def test_subjects_of_one_name_in_two_cohorts_are_refused():
    with pytest.raises(InputError, match="several cohorts"):
        run("test", simulated(["ab" * 3] * 2, who="123456" * 2), DESIGN | {"subject": "who"})


@pytest.mark.parametrize(("effects", "least", "most"), [([2, 2], 0, 0.1), ([2, -2], 0.9, 1)])
def test_a_classifier_learns_from_the_other_cohorts_alone(effects, least, most):
    data = simulated(["ab" * 10, "ab" * 12], effects)
    summary = run("classify", data, DESIGN, classifiers=["dlda"], permutations=0).summary
    assert summary["cohort_folds"] == 2
    assert least <= summary["headline"]["error"] <= most


def test_too_few_in_the_other_cohorts_gives_ordinary_folds_and_says_so(tmp_path):
    data = simulated(["ab" * 10, "aaaaaab"], [2, 2])
    shown = section("classify", data, tmp_path, DESIGN, classifiers=["dlda"], permutations=0)
    assert "No cohort was left out whole" in shown.finding


@pytest.mark.parametrize(("sign", "least", "most"), [(1, 0.7, 1), (-1, 0, 0.3)])
def test_a_risk_score_learns_from_the_other_cohort_alone(sign, least, most):
    rng = np.random.default_rng(0)
    risk = rng.normal(size=80)
    values = rng.normal(size=(50, 80))
    values[:10] += risk * np.repeat([1, sign], 40)
    times = rng.exponential(np.exp(-2 * risk))
    data = dataset(values, site="x" * 40 + "y" * 40, time=times, event="0" + "1" * 79)
    headline = run("risk_score", data, SURVIVAL, permutations=19).summary["headline"]
    assert least <= headline["concordance"] <= most


def test_no_inner_fit_sees_the_cohort_that_is_left_out_or_the_unit_that_it_scores():
    cohorts = np.repeat([0, 1], [7, 9])
    nest = NestedFolds.around(cohorts, np.arange(16) % 3)
    for cohort in (0, 1):
        assert np.array_equal(nest.training[nest.outer[0, cohort]], cohorts != cohort)
        sets = nest.training[nest.inner[0, cohort]]
        assert sets.any(axis=1).all()
        assert not sets[:, cohorts == cohort].any()
        assert not sets.diagonal().any()


def test_a_tree_counts_each_sample_once_when_cohorts_are_the_folds():
    data = simulated(["ab" * 10, "ab" * 12], effects=[6, -6])
    assert run("decision_tree", data, DESIGN).summary["error"] > 0.8
