"""Hazard ratios of genes and of groups, against R's survival package and on simulated patients."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenarray.core.errors import InputError
from eigenarray.core.results import Result
from eigenarray.stats.models.cox import FollowUp
from eigenarray.stats.nulls.cox import CoxScore
from eigenarray.stats.nulls.statistic import score
from eigenarray.study.model import Study
from helpers import dataset, in_order, oracle, run, section
from survival_scenarios import SURVIVAL, Scenario, rates

PATIENTS = oracle("cox_patients")
TUMOURS = oracle("cox_tumours").to_numpy()
SYMBOLS = {"symbol": ["ESR1", "TWIN", "TWIN", *(f"G{place}X" for place in range(3, 24))]}
DATA = dataset(TUMOURS, genes=SYMBOLS, **PATIENTS)
ADJUSTED = SURVIVAL | {"block": "centre", "covariates": ["age", "stage"]}
MODELS = {
    "plain": SURVIVAL,
    "stratified": SURVIVAL | {"block": "centre"},
    "adjusted": ADJUSTED,
    "rare": SURVIVAL | {"covariates": ["age", "site"]},
}
RATIOS = ["hazard_ratio", "hazard_ratio_low", "hazard_ratio_high"]


def cox_scores(values, follow_up, covariates):
    statistic = CoxScore(follow_up, covariates)
    return score(values, statistic, statistic.labels)


def genes_of(data, design):
    return in_order(run("test", data, design, permutations=99).tables["genes"])


@pytest.mark.parametrize("model", MODELS)
def test_each_gene_equals_coxph_and_cox_zph(model):
    ours = genes_of(DATA, MODELS[model])
    theirs = oracle("cox_genes").query("model == @model")
    assert_allclose(ours[RATIOS], theirs[RATIOS], rtol=1e-7)
    assert_allclose(ours["statistic"].abs(), theirs["score"], atol=1e-6)
    assert (np.sign(ours["statistic"]) == np.sign(ours["log2_hazard_ratio"]))[:12].all()
    if model != "rare":
        assert_allclose(ours["p_proportional"], theirs["p_proportional"], atol=1e-7)


def test_the_covariates_equal_coxph_and_cox_zph():
    rows = run("test", DATA, ADJUSTED, permutations=9).summary["hazards"]["covariates"]
    theirs = oracle("cox_covariates")
    assert_allclose([[row[name] for name in theirs] for row in rows], theirs, rtol=1e-6)
    assert [(row["level"], row["reference"]) for row in rows[1:]] == [("II", "I"), ("III", "I")]


def test_a_ratio_is_per_doubling_or_else_per_sd():
    per_doubling = genes_of(DATA, SURVIVAL)["hazard_ratio"]
    log10 = genes_of(dataset(TUMOURS * np.log10(2), "log10", **PATIENTS), SURVIVAL)
    assert_allclose(log10["hazard_ratio"], per_doubling)
    linear = genes_of(dataset(1000 * TUMOURS, "linear", **PATIENTS), SURVIVAL)
    assert_allclose(linear["hazard_ratio"], per_doubling ** np.nanstd(TUMOURS, axis=1, ddof=1))


def test_a_relabelled_score_is_the_score_of_the_moved_outcomes():
    times, events = PATIENTS["time"].to_numpy(float), PATIENTS["event"].to_numpy(bool)
    follow_up = FollowUp(times, events, np.zeros(60, np.int64))
    age = PATIENTS[["age"]].to_numpy(float)
    statistic = CoxScore(follow_up, age)
    moved = np.random.default_rng(1).permutation(60)
    values = TUMOURS[:12]
    residuals = values - np.outer(np.polyfit(age[:, 0], values.T, 1)[0], age)
    relabelled = score(values, statistic, statistic.labels[moved])
    assert_allclose(relabelled, cox_scores(residuals, follow_up.take(moved), age[moved]))


def test_a_gene_with_no_finite_ratio_is_marked_and_still_tested(tmp_path):
    values = np.vstack([-PATIENTS["time"] + PATIENTS["event"] / 2, PATIENTS["age"], TUMOURS])
    data = dataset(values, **PATIENTS)
    genes = genes_of(data, ADJUSTED)
    assert list(genes["fit"][:3]) == ["infinite", "no information", "estimated"]
    assert genes[RATIOS][:2].isna().all(axis=None)
    assert genes["p_maxt"].iloc[0] <= 0.05
    assert genes["status"].iloc[1] == "not testable"
    page = section("test", data, tmp_path, ADJUSTED, permutations=99)
    assert "no finite hazard ratio" in page.worries
    assert "adjusted for age and stage" in page.method


def test_the_level_holds_when_a_covariate_drives_survival_and_skewed_genes():
    by_q, by_maxt, _, power = rates(Scenario(skewed=True, spread=0.5), 40)
    # At a true rate of 0.05, 7 or more of 40 has a chance of 0.003.
    assert max(by_q, by_maxt) < 7 / 40
    assert power > 0.1
    assert rates(Scenario(adjusted=False), 4)[0] == 1


def test_gene_sets_are_adjusted_too():
    generator = np.random.default_rng(2)
    values = generator.normal(size=(40, 60))
    values[:10] += PATIENTS["age"].to_numpy() / 3
    data = dataset(values, genes={"path": np.repeat(list("abcd"), 10)}, **PATIENTS)

    def p_of_first(design):
        sets = run("gene_sets", data, design, column="path", permutations=500).tables["sets"]
        return sets.reset_index().set_index("set").loc["a", "p"]

    assert p_of_first(SURVIVAL) < 0.01 < p_of_first(ADJUSTED)


@pytest.mark.parametrize("gene", ["g0", "esr1"])
def test_a_split_at_a_genes_median_equals_coxph(gene):
    found = run("survival", DATA, ADJUSTED, panels=[{"gene": gene}]).tables["hazard_ratios"]
    theirs = oracle("cox_split")
    assert_allclose(found[theirs.columns], theirs, rtol=1e-6)
    assert list(found.loc[0, ["group", "reference"]]) == ["high", "low"]


@pytest.mark.parametrize(("gene", "said"), [("TWIN", "g1.*g2"), ("ESR", "Did you mean 'ESR1'")])
def test_a_gene_must_be_one_row(gene, said):
    with pytest.raises(InputError, match=said):
        run("survival", DATA, SURVIVAL, panels=[{"gene": gene}])


def test_a_lacking_covariate_costs_a_patient_the_model_but_not_the_curve(tmp_path):
    sheet = PATIENTS.astype(str)
    sheet.loc[:4, "age"] = ""
    panels = [{"by": "stage"}, {"by": "site"}]
    page = section("survival", dataset(TUMOURS, **sheet), tmp_path, ADJUSTED, panels=panels)
    assert "of the 55 patients" in page.worries
    assert "curves are of all 60" in page.worries
    assert "III against I, adjusted for age, is" in page.finding
    assert "has no finite estimate" in page.finding


def test_curves_are_drawn_though_no_patient_with_an_event_has_the_covariate(tmp_path):
    sheet = PATIENTS.astype(str)
    sheet.loc[PATIENTS["event"] == 1, "age"] = ""
    page = section("survival", dataset(TUMOURS, **sheet), tmp_path, ADJUSTED | {"group": "stage"})
    assert "60 patients" in page.finding
    assert "too few patients have age" in page.worries


def test_groups_that_a_covariate_confounds_get_no_ratio():
    data = dataset(TUMOURS, early=PATIENTS["stage"] == "I", **PATIENTS)
    found = run("survival", data, SURVIVAL | {"group": "stage", "covariates": ["early"]})
    assert set(found.tables["hazard_ratios"]["fit"]) == {"no information"}


def test_curves_by_cluster_are_those_of_the_same_labels_in_a_column(tmp_path):
    found = run("cluster", DATA, sample_clusters=2)
    found.write(tmp_path)
    needed = {"tree": Result(tmp_path)}
    ours = run("survival", DATA, ADJUSTED, needed=needed, panels=[{"clusters_from": "tree"}])
    labels = found.tables["samples"].loc[DATA.samples.index, "cluster"]
    data = dataset(TUMOURS, cluster=labels, **PATIENTS)
    theirs = run("survival", data, ADJUSTED, panels=[{"by": "cluster"}])
    assert_allclose(ours.tables["hazard_ratios"][RATIOS], theirs.tables["hazard_ratios"][RATIOS])
    assert ours.summary["tests"][0]["p"] == theirs.summary["tests"][0]["p"]


def test_splits_by_genes_that_survival_chose_are_refused():
    def study(**analyses):
        settings = {"version": 1, "name": "s", "dataset": {"matrix": "m.tsv"}, "design": SURVIVAL}
        return Study.model_validate(settings | {"analyses": {"test": {}} | analyses})

    chosen = {"genes": {"analysis": "test"}}
    by_som = {"panels": [{"clusters_from": "som"}]}
    study(som={}, survival=by_som)
    study(survival=chosen)
    with pytest.raises(ValueError, match="rest on 'test'"):
        study(cluster=chosen, som={"genes": {"analysis": "cluster"}}, survival=by_som)
    with pytest.raises(ValueError, match="would bias"):
        study(survival=chosen | {"panels": [{"gene": "g0"}]})
