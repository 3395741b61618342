"""Batches that the sheet records, and those that only the genes show."""

import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose
from scipy import stats

import eigenarray
from eigenarray.cli.main import main
from eigenarray.core.errors import InputError
from eigenarray.stats.models.association import association
from helpers import dataset, in_order, run, section, with_gaps
from real_data import experiment
from workflows import write_inputs

GROUP = {"group": "group"}
GROUPS = np.repeat(["a", "b"], 10)
# Eight of the first group and two of the second; and half of each.
UNEVEN = np.array([1] * 8 + [0] * 2 + [1] * 2 + [0] * 8)
EVEN = np.arange(20) % 2


def study(rng, batch=UNEVEN, changed=100, **sheet):
    """The first `changed` of 1,000 genes go up or down in b, and half follow the batch."""
    values = rng.normal(8, 1, (1000, 1)) + rng.normal(0, 0.3, (1000, 20))
    values += np.outer(rng.normal(size=1000) * (rng.random(1000) < 0.5), batch)
    values[:changed, GROUPS == "b"] += rng.choice([-1, 1], (changed, 1))
    return dataset(values, group=GROUPS, **sheet)


def called(data, design=GROUP, **settings):
    genes = in_order(run("test", data, design, permutations=19, **settings).tables["genes"])
    return (genes["q_value"] <= 0.05).to_numpy()


def test_the_share_and_the_p_value_are_those_of_a_one_way_anova(rng):
    profiles = rng.normal(size=(3, 12))
    labels = np.arange(12) % 3
    shares, p = association(profiles, np.eye(3)[labels])
    f, expected = stats.f_oneway(*(profiles[:, labels == each] for each in range(3)), axis=1)
    assert_allclose(p, expected)
    assert_allclose(shares, 2 * f / (2 * f + 9))


@pytest.mark.parametrize(
    ("column", "design", "option"),
    [
        (np.where(UNEVEN, "May", "June"), GROUP, "--block run"),
        ((UNEVEN + 1).astype(str), GROUP, "--block run"),
        ((6 + 3 * UNEVEN + np.arange(20) / 40).astype(str), GROUP, "--covariates run"),
        (np.where(UNEVEN, "May", "June"), GROUP | {"block": "side"}, "--covariates run"),
    ],
)
def test_a_recorded_batch_is_named_with_an_option_that_mends_it(
    rng, tmp_path, column, design, option
):
    data = study(rng, run=column, side=np.where(EVEN, "left", "right"))
    worries = section("batches", data, tmp_path, design).worries
    assert f"<code>{option}</code>" in worries
    assert "no column" not in worries
    mended = design | ({"block": "run"} if "block" in option else {"covariates": ["run"]})
    assert not run("batches", data, mended).summary["drivers"]
    assert called(data, mended)[100:].sum() < 15 < called(data, design)[100:].sum()


def test_a_batch_within_the_groups_gets_no_option(rng):
    litters = np.repeat(list("wxyz"), 5)
    (driver,) = run("batches", study(rng, litters == "w", litter=litters), GROUP).summary["drivers"]
    assert (driver["column"], driver["option"]) == ("litter", None)


def test_columns_that_name_people_are_never_shown_and_others_only_by_name(rng, tmp_path):
    names = [f"Person {place}" for place in range(20)]
    records = (40_000 + 1000 * UNEVEN + np.arange(20)).astype(str)
    data = study(rng, full_name=names, record=records, ward=np.where(UNEVEN, "Secret", "Other"))
    page = section("batches", data, tmp_path, GROUP)
    sent = (tmp_path / "columns.tsv").read_text() + page.finding + page.worries + page.body
    assert "ward" in sent
    assert not [word for word in ("full_name", "record", "Person", "Secret") if word in sent]


@pytest.mark.parametrize(
    ("batch", "words"), [(UNEVEN, "It lines up"), (EVEN, "It does not line up")]
)
def test_an_unrecorded_batch_is_reported_with_its_relation_to_the_question(
    rng, tmp_path, batch, words
):
    assert words in section("batches", study(rng, batch), tmp_path / "batch", GROUP).worries
    assert not section("batches", study(rng, 0 * batch), tmp_path / "none", GROUP).worries.strip()


@pytest.mark.parametrize("gaps", [0, 0.05])
def test_hidden_factors_recover_the_batch_and_the_level(rng, gaps):
    data = study(rng)
    data = dataset(with_gaps(data.values, gaps, rng), group=GROUPS)
    scores = run("batches", data, GROUP, hidden_factors="auto").tables["samples"]["factor_1"]
    assert abs(np.corrcoef(scores, UNEVEN)[0, 1]) > 0.99
    found = called(data, hidden_factors="auto")
    assert found[:100].mean() > 0.9
    assert found[100:].sum() <= 12 < 100 < called(data)[100:].sum()


@pytest.mark.parametrize("role", ["block", "subject"])
def test_hidden_factors_stand_beside_blocks_and_random_subjects(rng, role):
    people = [*"ABCDEFGHIJ", *"ABCDE", *"KLMNO"] if role == "subject" else "xy" * 10
    found = called(study(rng, who=people), GROUP | {role: "who"}, hidden_factors=1)
    assert found[:100].mean() > 0.85
    assert found[100:].sum() <= 12


def test_with_no_effect_a_hidden_batch_rarely_gives_a_gene_or_a_set(rng, tmp_path):
    alarms = np.zeros(2)
    for _ in range(20):
        data = study(rng, changed=0)
        # The hardest sets: genes that the batch moves alike.
        by_batch = data.genes.index[np.argsort(data.values @ (UNEVEN - UNEVEN.mean()))]
        lines = ["\t".join([f"set{k}", "", *by_batch[50 * k : 50 * k + 50]]) for k in range(20)]
        (tmp_path / "sets.gmt").write_text("\n".join(lines))
        settings = {"gmt": tmp_path / "sets.gmt", "between_groups": False, "hidden_factors": "auto"}
        sets = run("gene_sets", data, GROUP, **settings).tables["sets"]
        alarms += called(data, hidden_factors="auto").any(), sets["found"].any()
    assert alarms.max() <= 4


def test_the_page_gives_both_counts_where_the_factors_explain_the_genes_away(rng, tmp_path):
    data = study(rng, changed=0)
    page = section("test", data, tmp_path, GROUP, hidden_factors=1, permutations=19)
    assert f"{called(data).sum()} pass without them" in page.worries
    assert "1 hidden factor" in page.method


def test_too_many_factors_are_refused(rng):
    with pytest.raises(InputError, match="at most 9 hidden factors, not 10"):
        called(study(rng), hidden_factors=10)


def test_the_option_reaches_the_tests_and_no_predictor(tmp_path, monkeypatch):
    monkeypatch.setattr("eigenarray.cli.runner.run_workflow", lambda *arguments: None)
    options = ["--hidden-factors", "auto", "--out", tmp_path / "out"]
    assert main(["run", *map(str, [*write_inputs(tmp_path), *options])]) == 0
    analyses = yaml.safe_load((tmp_path / "out/study.yaml").read_text())["analyses"]
    assert {name for name in analyses if "hidden_factors" in analyses[name]} == {"batches", "test"}
    assert "classify" in analyses


@pytest.mark.full
def test_bladderbatchs_batch_is_named():
    matrix, sheet = experiment("bladder")
    data = eigenarray.prepare(eigenarray.read(matrix, samples=sheet.reset_index()), group="cancer")
    drivers = eigenarray.analyse(data, "batches").summary["drivers"]
    (batch,) = (each for each in drivers if each["column"] == "batch")
    assert_allclose(batch["shares"], [0.38, 0.59], atol=0.005)
    assert batch["option"] == "--block batch"


@pytest.mark.full
@pytest.mark.parametrize("name", ["bladder", "all", "yeast"])
def test_at_most_one_sheet_in_ten_with_random_columns_gets_a_warning(name, rng):
    matrix, _ = experiment(name)
    logs = np.log2(matrix + 1) if name == "yeast" else matrix
    warnings = 0
    for _ in range(60):
        size = rng.choice([8, 12, 24, 48])
        values = logs.sample(1000, random_state=rng).sample(size, axis=1, random_state=rng)
        columns = {
            f"x{levels}": rng.integers(levels, size=size).astype(str) for levels in (2, 3, 6)
        }
        columns["age"] = rng.lognormal(size=size).round(2).astype(str)
        data = dataset(values.to_numpy(), group="ab" * (size // 2), **columns)
        warnings += bool(run("batches", data, GROUP).summary["drivers"])
    assert warnings <= 6
