"""Slips in a design are refused with their remedy, and the sound designs beside them still run."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import eigenarray
from eigenarray.cli.main import main
from eigenarray.core.errors import InputError
from eigenarray.core.settings import Design
from eigenarray.design.checks import check_design
from helpers import dataset, in_order, run

SHEET = {"g": "abc" * 4, "t": np.repeat([0, 1], 6), "age": np.arange(30, 66, 3)}
TRIAL = {
    "patient": np.repeat(np.arange(101, 113), 2),
    "arm": "p" * 12 + "q" * 12,
    "visit": "xy" * 12,
}


def effects(level, design):
    """The first gene's effects, where it rises by 1 in b and by 3 in c from this level."""
    values = np.random.default_rng(0).normal(level, 0.001, (30, 12))
    values[0] += [0, 1, 3] * 4
    table = run("test", dataset(values, **SHEET), design, permutations=9).tables["contrasts"]
    return table.loc[["g0"]].set_index("contrast")["log2_fold"]


def asking(expression, **design):
    return (design or {"group": "g"}) | {"contrasts": {"own": expression}}


@pytest.mark.parametrize(
    ("level", "design", "said"),
    [
        (8, asking("b + c / 2 - a"), "sum to 0.5 and not to 0.*brackets"),
        (8, asking("b + c - a"), "sum to 1 "),
        (8, asking("b"), "sum to 1 "),
        (8, asking("0.33 * (a + b + c) - a"), "sum to -0.01 "),
        (8, asking("b.1 + c - a.0", group="g", time="t"), "sum to 1 "),
        (8, asking("b + c / 2 - a", group="g", covariates=["age"]), "sum to 0.5 "),
        (8, asking("g[b] + g[c] / 2 - g[a]", formula="~ 0 + g"), "sum to 0.5 "),
        (8, asking("Intercept + g[T.b]", formula="~ g"), "Leave Intercept out"),
        (8, {"formula": "~ 0 + age"}, "no intercept"),
        (0, asking("b + c / 2 - a"), "sum to 0.5 "),
    ],
)
def test_a_question_about_the_level_of_expression_is_refused(level, design, said):
    with pytest.raises(InputError, match=said):
        effects(level, design)


@pytest.mark.parametrize(
    ("level", "design", "effect"),
    [
        (8, asking("(a + b + c) / 3 - a"), 4 / 3),
        (8, asking("(g[b] + g[c]) / 2 - g[a]", formula="~ 0 + g + age"), 2),
        (8, asking("g[T.b] + g[T.c]", formula="~ g"), 4),
        (0, asking("c"), 3),
        (0, asking("(b + c) / 2"), 2),
        (0, asking("c - a - b"), 2),
        (0, asking("Intercept + g[T.b]", formula="~ g"), 1),
    ],
)
def test_differences_are_tested_and_so_are_log_ratios_against_zero(level, design, effect):
    assert_allclose(effects(level, design)["own"], effect, atol=0.01)


@pytest.mark.parametrize(
    "design",
    [{"formula": "~ x + arm"}, {"group": "arm", "covariates": ["x"]}, {"outcome": "x"}],
)
def test_numbered_patients_get_a_slope_only_on_request(rng, design):
    data = dataset(rng.normal(size=(30, 24)), x=TRIAL["patient"], arm=TRIAL["visit"])
    with pytest.raises(InputError, match=r"(?s)101 to 112.*--subject x.*C\(x\).*--slope x"):
        run("test", data, design)
    genes = run("test", data, design | {"slopes": ["x"]}, permutations=9).tables["genes"]
    assert genes["q_value"].notna().all()


@pytest.mark.parametrize(
    ("heading", "numbers", "is_asked_about"),
    [
        ("PatientID", [4711, 17, 230, 9] * 3, True),
        ("batch", [1, 2, 3] * 4, True),
        ("Proband", [*range(1, 7), *range(1, 6), 8], True),
        ("batch", [1, 2] * 6, False),
        ("run", range(1, 13), False),
        ("dose", [0, 1, 10, 100] * 3, False),
        ("Day", [*range(1, 7)] * 2, False),
        ("age_of_donor", [*range(61, 67)] * 2, False),
        ("x", [62, 33, 45, 51, 70, 28] * 2, False),
        ("x", [*range(6)] * 2, False),
        ("x", [1, 2, 3] * 4, False),
    ],
)
def test_labels_are_told_from_quantities_that_repeat(heading, numbers, is_asked_about):
    data = dataset(np.ones((2, 12)), **{heading: numbers})
    try:
        check_design(data, Design(covariates=[heading]))
    except InputError as error:
        assert is_asked_about and "--slope" in str(error)
    else:
        assert not is_asked_about


def test_the_remedies_for_numbered_patients_give_the_paired_answer(rng):
    values = rng.normal(8, 0.1, (30, 24)) + np.repeat(rng.normal(size=(30, 12)), 2, axis=1)
    data = dataset(values, **TRIAL)
    for design in ({"formula": "~ C(patient) + visit"}, {"formula": "~ visit + (1|patient)"}):
        table = run("test", data, design, permutations=9).tables["contrasts"]
        visit = in_order(table[table["contrast"] == "visit"])
        differences = values[:, 1::2] - values[:, ::2]
        assert_allclose(visit["log2_fold"], differences.mean(axis=1))
        assert_allclose(visit["standard_error"].mean(), 0.1 * np.sqrt(2 / 12), rtol=0.15)


@pytest.mark.parametrize(
    ("formula", "fixed", "subject"),
    [
        ("~ a * b + (1|s)", "~ a * b", "s"),
        ("~ ( 1 | `s 1` ) + a", "~ a", "s 1"),
        ("~ a + (1|s) + b", "~ a + b", "s"),
        ("~ a + (1|s) - 1", "~ a - 1", "s"),
    ],
)
def test_a_random_intercept_becomes_the_subject(formula, fixed, subject):
    assert Design(formula=formula) == Design(formula=fixed, subject=subject)


@pytest.mark.parametrize(
    "design",
    [
        {"formula": "~ arm + (visit|patient)"},
        {"formula": "~ visit + (1|arm/patient)"},
        {"formula": "~ visit + (1|patient) + (1|arm)"},
        {"formula": "~ visit * (1|patient)"},
        {"formula": "~ visit + (1|arm)", "subject": "patient"},
    ],
)
def test_other_random_terms_name_the_option(design):
    with pytest.raises(InputError, match=r"random term.*--subject"):
        run("test", dataset(np.ones((2, 24)), **TRIAL), design)


def test_the_command_and_python_take_a_random_term_and_a_slope(rng, tmp_path, capsys):
    data = dataset(rng.normal(8, 1, (30, 24)), **TRIAL)
    matrix = pd.DataFrame(data.values, data.genes.index, data.samples.index)
    matrix.to_csv(tmp_path / "m.csv")
    data.samples.to_csv(tmp_path / "s.csv")
    command = ["check", str(tmp_path / "m.csv"), "--samples", str(tmp_path / "s.csv")]
    command += ["--scale", "log2"]
    assert main([*command, "--formula", "~ arm * visit + (1|patient)"]) == 0
    assert "Each patient is a random effect" in capsys.readouterr().out
    assert main([*command, "--outcome", "patient"]) != 0
    assert main([*command, "--outcome", "patient", "--slope", "patient"]) == 0

    loaded = eigenarray.read(matrix, data.samples, scale="log2")
    in_formula, as_option = (
        eigenarray.analyse(loaded, "test", permutations=9, **design).tables["contrasts"]
        for design in (
            {"formula": "~ arm * visit + (1|patient)"},
            {"formula": "~ arm * visit", "subject": "patient"},
        )
    )
    assert_frame_equal(in_formula, as_option)
