import pandas as pd
import pytest

from workflows import planned, snakemake, tables

pytestmark = pytest.mark.full


def test_the_examples_give_the_same_tables_on_one_core_and_two(examples, tmp_path):
    snakemake(tmp_path, cores=1)
    assert len(tables(examples)) > 50
    assert tables(tmp_path) == tables(examples)
    assert planned(examples) == set()


def test_the_examples_find_what_is_known_of_them(examples):
    def table(path):
        return pd.read_csv(examples / "results" / path, sep="\t", index_col=0)

    assert "X95735_at" in table("leukemia/test/genes.tsv").index[:3], "zyxin marks AML"
    assert table("lymphoma/classify/summary.tsv")["error"].max() < 0.1
    assert "YPL256C" in table("yeast/periodicity/genes.tsv").index[:30], "CLN2 cycles strongly"
