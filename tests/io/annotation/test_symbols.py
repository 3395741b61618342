"""Which column holds the symbols, and what is said when a side has none."""

import numpy as np
import pandas as pd
import pytest

import eigenarray
from eigenarray.analysis.stored.matching import find
from eigenarray.cli.dataset_options import dataset_settings
from eigenarray.cli.options import parser
from eigenarray.core.errors import InputError

IDS = [f"p{number}_at" for number in range(20)]
RIGHT = [f"GENE{number}" for number in range(20)]
WRONG = [f"OLD{number}" for number in range(20)]


def read(folder, in_file, in_matrix, **settings):
    values = np.random.default_rng(1).normal(8, 1, (20, 4))
    matrix = pd.DataFrame(values, pd.Index(IDS, name="probe"), list("abcd"))
    pd.DataFrame(in_matrix, matrix.index).join(matrix).to_csv(folder / "matrix.csv")
    if in_file:
        pd.DataFrame(in_file, matrix.index).to_csv(folder / "genes.csv")
        settings["genes"] = folder / "genes.csv"
    return eigenarray.read(folder / "matrix.csv", scale="log2", **settings).genes


def test_a_heading_that_names_its_authority_is_recognised(tmp_path):
    genes = read(tmp_path, {"Alternative.symbols": WRONG, "NCBI.gene.symbol": RIGHT}, {})
    assert genes["symbol"].tolist() == RIGHT


@pytest.mark.parametrize(
    ("in_file", "in_matrix"),
    [
        ({"Symbol": WRONG, "mine": RIGHT}, {}),
        ({}, {"symbol": WRONG, "mine": RIGHT}),
        ({"symbol": WRONG}, {"mine": RIGHT}),
    ],
)
def test_the_named_column_wins(tmp_path, in_file, in_matrix):
    assert read(tmp_path, in_file, in_matrix, symbols="mine")["symbol"].tolist() == RIGHT


@pytest.mark.parametrize(("name", "said"), [("mien", "no such column"), ("mine", "several words")])
def test_a_wrong_column_is_refused(tmp_path, name, said):
    with pytest.raises(InputError, match=said):
        read(tmp_path, {"mine": [f"a {word}" for word in RIGHT]}, {}, symbols=name)


@pytest.mark.parametrize("command", [["run"], ["check"], ["predict", "model.json"]])
def test_the_option_becomes_a_setting(tmp_path, command):
    matrix = tmp_path / "matrix.csv"
    matrix.write_text("gene,a,b\ng,1,2\n")
    options = parser().parse_args([*command, str(matrix), "--symbols", "mine", "--out", "out"])
    assert dataset_settings(options, matrix)["symbols"] == "mine"


@pytest.mark.parametrize("model_has", [False, True])
def test_the_side_that_lacks_symbols_is_named(model_has):
    symbols = pd.Series(RIGHT if model_has else "", IDS)
    genes = pd.DataFrame({} if model_has else {"symbol": RIGHT}, WRONG)
    with pytest.raises(InputError) as error:
        find(symbols, genes)
    assert ("The model holds no symbols" in str(error.value)) != model_has
    assert ("new samples' genes have no symbols" in str(error.value)) == model_has
