"""One awkward part costs only its own samples, and the report says what happened."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eigenarray.core.errors import InputError
from eigenarray.core.results import Result
from eigenarray.methods.structure.svd import figures
from helpers import dataset, in_order, run, section

GROUP = {"group": "group"}
QUICK = {
    "test": {"permutations": 19},
    "sam": {"permutations": 99},
    "tnom": {"permutations": 19},
    "classify": {"permutations": 0, "repeats": 1, "classifiers": ["dlda"], "gene_counts": [5]},
    "projection": {"technique": "lda"},
}


@pytest.mark.parametrize("method", QUICK)
def test_a_group_of_one_changes_no_table(rng, tmp_path, method):
    data = dataset(rng.normal(size=(30, 13)), group="b" * 6 + "c" * 6 + "a")
    design = GROUP | {"reference": "a"}
    found = section(method, data, tmp_path, design, **QUICK[method])
    assert "s12: the group a has fewer" in found.worries
    assert "s12 was left out" in found.method
    without = run(method, data.take_samples(np.arange(12)), GROUP, **QUICK[method])
    for name, table in run(method, data, design, **QUICK[method]).tables.items():
        pd.testing.assert_frame_equal(table, without.tables[name])


def test_a_doubtful_word_is_asked_about_once_it_could_make_a_group(rng):
    values = rng.normal(size=(30, 8))
    found = run("test", dataset(values, group=[*"aaaabbb", "unknown"]), GROUP)
    assert list(found.summary["omitted"]["removed"].values()) == [["s7"]]
    with pytest.raises(InputError, match="--label unknown"):
        run("test", dataset(values, group=[*"aaabbb", "unknown", "unknown"]), GROUP)


def test_a_group_of_two_is_tested_and_not_classified(rng):
    data = dataset(rng.normal(size=(30, 12)), group="aaaaabbbbbcc")
    assert run("test", data, GROUP, **QUICK["test"]).summary["groups"] == ["a", "b", "c"]
    assert run("classify", data, GROUP, **QUICK["classify"]).summary["groups"] == ["a", "b"]
    assert run("qc", data, GROUP).summary["samples"] == 12


def test_missing_ages_leave_the_test_and_not_the_classifier(rng):
    ages = rng.integers(20, 80, 12)
    data = dataset(rng.normal(size=(30, 12)), group="ab" * 6, age=["", "unknown", *ages[2:]])
    design = GROUP | {"covariates": ["age"]}
    found = run("test", data, design, **QUICK["test"])
    assert found.summary["omitted"]["removed"] == {"no value for age": ["s0", "s1"]}
    terms = np.column_stack([np.arange(12) % 2, ages, np.ones(12)])[2:]
    effects = np.linalg.lstsq(terms, data.values[:, 2:].T)[0][0]
    np.testing.assert_allclose(in_order(found.tables["genes"])["log2_fold"], effects)
    assert run("classify", data, design, **QUICK["classify"]).summary["samples"] == 12


@pytest.mark.parametrize("role", ["block", "subject"])
def test_a_missing_block_or_subject_costs_its_sample(rng, role):
    data = dataset(rng.normal(size=(30, 13)), group="ab" * 6 + "a", pair=[*"ppqqrrssttuu", ""])
    found = run("test", data, GROUP | {role: "pair"}, **QUICK["test"])
    assert found.summary["omitted"]["removed"] == {"no value for pair": ["s12"]}
    paired = stats.ttest_rel(data.values[:, 1:12:2], data.values[:, :12:2], axis=1)
    np.testing.assert_allclose(in_order(found.tables["genes"])["statistic"], paired.statistic)


def test_a_column_that_most_samples_lack_is_refused(rng):
    data = dataset(rng.normal(size=(30, 12)), group="ab" * 6, age=[*"1234", *[""] * 8])
    with pytest.raises(InputError, match="empty for most samples"):
        run("test", data, GROUP | {"covariates": ["age"]})


def test_samples_with_no_outcome_are_named(rng, tmp_path):
    data = dataset(rng.normal(size=(30, 8)), age=["", *range(7)])
    assert "s0 took no part" in section("test", data, tmp_path, {"outcome": "age"}).method


@pytest.mark.parametrize("genes", [20, 400])
@pytest.mark.parametrize("shift", [0, -2])
def test_a_shift_of_all_genes_is_questioned(rng, tmp_path, genes, shift):
    values = rng.normal(8, 2, (genes, 1)) + rng.normal(0, 0.4, (genes, 8))
    values[:2, 4:] += 3
    values[:, 4:] += shift
    data = dataset(values, group="aaaabbbb")
    test = section("test", data, tmp_path / "test", GROUP)
    assert (f"{genes - 2} of {genes} are lower in b" in test.worries) == bool(shift)
    assert ("one way" in test.worries) == bool(shift)
    assert ("--normalize" in section("qc", data, tmp_path / "qc").worries) == bool(shift)


def test_two_samples_have_a_decomposition(rng, tmp_path):
    found = section("svd", dataset(rng.normal(size=(30, 2))), tmp_path)
    assert "a single eigengene" in found.finding
    assert figures.pca(Result(tmp_path)).axes
    assert figures.eigengenes(Result(tmp_path)).axes[1].get_title() == "b  Fractions"


def test_ties_within_every_class_are_named_as_the_cause():
    values = np.outer([1, 2, 3, 4], [0, 0, 0, 0, 1, 1, 1, 1])
    with pytest.raises(InputError, match="tied values within every class"):
        run("projection", dataset(values, group="aaaabbbb"), GROUP, technique="lda")


@pytest.mark.parametrize("replicated", [False, True])
def test_methods_claim_only_what_was_done(rng, tmp_path, replicated):
    patients = np.arange(12) // (2 if replicated else 1)
    sheet = {"patient": patients, "time": patients + 1, "event": "1" * 12, "site": "x" * 12}
    data = dataset(rng.normal(size=(8, 12)), **sheet)
    design = {"subject": "patient", "block": "site", "survival": {"time": "time", "event": "event"}}
    curves = section("survival", data, tmp_path / "survival", design).method
    assert "log-rank" not in curves
    assert ("counted once" in curves) == replicated
    quick = {"rotations": 19, "subsamples": 3, "most_clusters": 2}
    clusters = section("consensus", data, tmp_path / "consensus", design, **quick).method
    assert ("were averaged" in clusters) == replicated
