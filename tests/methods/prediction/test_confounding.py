"""No predicting method may pass a batch effect off as the outcome."""

import re
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenarray.analysis.registry import method_folders, spec_of
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings, Result
from eigenarray.core.settings import Design
from eigenarray.design.experiment import Experiment
from helpers import dataset, run, settled

# A method predicts if its code learns or validates, whichever way it gets its folds.
LEARNS = re.compile(r"stats\.learning|analysis\.(prediction|scoring)|\.validation\(\)")
# One predicts classes of genes, which have no blocks. The other applies a finished model.
LEARNS_NO_SAMPLE = {"classify_genes", "predict"}
PREDICTING = [
    name
    for name, folder in method_folders().items()
    if name not in LEARNS_NO_SAMPLE
    and any(LEARNS.search(path.read_text()) for path in folder.glob("*.py"))
]
# What a method needs to predict at all, and what keeps it quick.
SETTINGS = {"projection": {"technique": "lda"}, "class_check": {"classes_from": "clusters"}}
QUICK = {"permutations": 19, "controls": 3, "splits": 3, "shuffles": 3}
OUTCOMES = {
    "group": {"group": "group"},
    "survival": {"survival": {"time": "time", "event": "died"}},
    "outcome": {"outcome": "time"},
}
DESIGN = {"block": "batch", "covariates": ["age"]}
BATCH = np.arange(48) // 12


def settings_of(method):
    quick = {key: value for key, value in QUICK.items() if key in spec_of(method).model_fields}
    return quick | SETTINGS.get(method, {})


def outcomes_of(method):
    """Those that it can be set against, or else the first that its settings accept."""
    if against := spec_of(method).model_fields.get("against"):
        return get_args(get_args(against.annotation)[0])
    for name, outcome in OUTCOMES.items():
        try:
            settled(method, DESIGN | outcome, **settings_of(method))
        except ValueError:
            continue
        return [name]
    raise AssertionError(f"{method} needs an entry in SETTINGS")


CASES = [(method, outcome) for method in PREDICTING for outcome in outcomes_of(method)]


def on_batches(method, outcome, second, folder, rng):
    """Run on genes that differ only by batch. The `second` samples are of class b and die early."""
    values = rng.normal(size=(100, 48)) + 2 * rng.normal(size=(100, 4))[:, BATCH]
    data = dataset(
        values,
        batch=[f"b{number}" for number in BATCH],
        group=np.where(second, "b", "a"),
        time=(10 - 5 * second + BATCH).astype(str),
        died=np.where(second, "1", "0"),
        age=rng.normal(size=48).astype(str),
    )
    clusters = pd.DataFrame({"cluster": data.samples["group"]})
    Findings({"samples": clusters}, {"settings": {}, "design": {}}).write(folder)
    needed = {"clusters": Result(folder)}
    return run(method, data, DESIGN | OUTCOMES[outcome], needed=needed, **settings_of(method))


def test_the_predicting_methods_are_found():
    assert {"classify", "splits", "decision_tree", "projection", "class_check"} < set(PREDICTING)
    assert {("harvest", "survival"), ("added_value", "group")} < set(CASES)
    assert ("risk_score", "survival") in CASES


@pytest.mark.parametrize(("method", "outcome"), CASES)
def test_a_confounded_outcome_is_refused_or_flagged(method, outcome, tmp_path, rng):
    try:
        flagged = on_batches(method, outcome, BATCH >= 2, tmp_path, rng).summary["confounded"]
    except InputError as error:
        flagged = "confounded" in str(error)
    assert flagged


@pytest.mark.parametrize(("method", "outcome"), CASES)
def test_an_outcome_that_varies_within_batches_is_neither(method, outcome, tmp_path, rng):
    found = on_batches(method, outcome, np.arange(48) % 2 == 1, tmp_path, rng)
    assert not found.summary.get("confounded")


def test_discriminants_do_not_learn_batches_that_lean_to_one_class(rng):
    batch = np.arange(60) // 30
    second = (np.arange(60) % 10 == 0) ^ (batch == 1)
    wrong = []
    for _ in range(10):
        values = rng.normal(size=(100, 60)) + 2 * rng.normal(size=(100, 2))[:, batch]
        data = dataset(values, group=np.where(second, "b", "a"), batch=batch.astype(str))
        found = run("projection", data, {"group": "group", "block": "batch"}, technique="lda")
        wrong.append(found.summary["wrong_held_out"] / found.summary["held_out"])
    # Calling each sample by its batch would miss a tenth.
    assert np.mean(wrong) > 0.35


@given(st.sampled_from(["group", "survival"]), st.integers(2, 4), st.integers(0, 99))
def test_each_sample_is_tested_once_and_with_its_whole_block(against, per_class, seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(12 * per_class)
    cells = {"batch": order // (2 * per_class), "group": order % 2, "time": order + 1, "died": 1}
    sheet = pd.DataFrame(cells).astype(str).rename(index=str)
    design = Design.model_validate({"block": "batch"} | OUTCOMES[against])
    validation = Experiment.of(sheet, design, against).validation()
    for test_sets in validation.run(lambda sets: sets, order % 2, rng, n_folds=3, n_repeats=2):
        assert (test_sets.sum(axis=0) == 1).all()
        assert (
            sheet.assign(fold=test_sets.argmax(axis=0)).groupby("batch")["fold"].nunique() == 1
        ).all()
