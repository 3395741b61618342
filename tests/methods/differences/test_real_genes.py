"""The default gene test on real experiments, beside what limma finds in them."""

import pandas as pd
import pytest

import eigenarray
from helpers import SHARED
from real_data import experiment

pytestmark = pytest.mark.full
DEXAMETHASONE_TARGETS = {
    "DUSP1": "ENSG00000120129",
    "PER1": "ENSG00000179094",
    "FKBP5": "ENSG00000096060",
}


def analysed(matrix, sheet, scale=None, **settings):
    data = eigenarray.read(matrix, samples=sheet.reset_index(), scale=scale)
    return eigenarray.analyse(data, "test", **settings).tables


def test_three_quiet_cultures_give_no_false_gene():
    matrix, _ = experiment("yeast")
    many = [3, 6, 7, 11, 12, 16, 17, 19, 23, 29, 30, 33, 37, 38, 40, 42, 44, 46, 47, 48]
    names = [f"WT_rep{number:02}" for number in [*many, 27, 31, 41]]
    sheet = pd.DataFrame({"group": ["a"] * 20 + ["b"] * 3}, pd.Index(names, name="sample"))
    genes = analysed(matrix[names], sheet, group="group", permutations=99)["genes"]
    assert genes["q_value"].count() > 5000
    assert genes["q_value"].min() > 0.05


@pytest.mark.parametrize("role", ["block", "subject"])
def test_maxt_finds_the_known_targets_of_dexamethasone(role):
    genes = analysed(*experiment("airway"), group="dex", **{role: "celltype"})["genes"]
    passing = genes.index[genes["p_maxt"] <= 0.05]
    assert len(passing) >= 200
    assert set(DEXAMETHASONE_TARGETS.values()) <= set(passing)


def test_the_mammary_contrast_has_a_far_tail_and_genes_by_maxt():
    table = analysed(*experiment("mammary"), group="cell,stage", permutations=999)["contrasts"]
    genes = table[table["contrast"] == "basal.pregnant - basal.lactate"]
    assert (genes["q_value"] <= 0.05).sum() >= 4800
    assert (genes["q_value"] <= 0.001).sum() > 100
    assert (genes["p_maxt"] <= 0.05).sum() > 50


def test_the_filter_keeps_the_genes_that_edger_keeps_in_a_time_course():
    matrix, sheet = experiment("fission")
    data = eigenarray.read(matrix, samples=sheet[["strain", "minute"]].reset_index())
    assert len(eigenarray.prepare(data, group="strain", time="minute").matrix) == 6172


def test_apoai_has_its_eight_spots_by_default():
    matrix = pd.read_csv(SHARED / "reference/apoai_normalized.tsv.gz", sep="\t", index_col=0)
    sheet = pd.DataFrame({"group": ["control"] * 8 + ["knockout"] * 8}, matrix.columns)
    genes = analysed(matrix, sheet.rename_axis("sample"), "log2", group="group")["genes"]
    assert (genes["p_maxt"] <= 0.05).sum() == 8
