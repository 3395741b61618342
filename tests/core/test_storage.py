import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings, Result
from eigenarray.core.tables import read_table, text_columns, write_table
from helpers import dataset, prepared, with_gaps


@given(st.lists(st.text("=+-@'\" \t\n,.01aNA<é", max_size=6), min_size=1, max_size=8))
@example(["001", "NA", "", "=1+1", "'=x", "-", "1e5"])
def test_text_reads_back_as_written(tmp_path_factory, cells):
    table, path = (
        pd.DataFrame({"=id": cells, "x": np.nan, "y": -1.5}),
        tmp_path_factory.mktemp("t") / "t.tsv",
    )
    write_table(table, path)
    assert_frame_equal(read_table(path, text_columns(table)), table)


@pytest.mark.parametrize("cell", ["=SUM(A1)", "+cmd", "-2+3", "@x"])
def test_a_spreadsheet_is_given_no_formula(tmp_path, cell):
    write_table(pd.DataFrame({cell: [cell]}), tmp_path / "t.tsv")
    assert (tmp_path / "t.tsv").read_text().split() == ["'" + cell] * 2


def test_a_result_of_a_newer_format_is_refused(tmp_path):
    Findings({}, {"settings": {}, "design": {}}).write(tmp_path)
    assert Result(tmp_path).summary["format"] == 1
    (tmp_path / "summary.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match=r"newer eigenarray, in format 2.*upgrade"):
        Result(tmp_path)


def test_a_dataset_reads_back_whole(tmp_path, rng):
    data = dataset(
        with_gaps(rng.normal(size=(9, 4)), 0.1, rng),
        genes={"symbol": "NA"},
        batch=["001", "", "1", "1"],
    )
    data = prepared(data, {"step": "filter_variance", "top": 4})
    data.write(tmp_path)
    copy = Dataset.read(tmp_path)
    assert_array_equal(copy.values, data.values)
    assert_array_equal(copy.set_aside, data.set_aside)
    assert_frame_equal(copy.samples, data.samples)
    assert_frame_equal(copy.genes, data.genes)
    assert (copy.scale, copy.history) == (data.scale, data.history)
