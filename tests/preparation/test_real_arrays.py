"""On real data, normalized arrays stay as they are and raw ones are aligned."""

import subprocess
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import eigenarray
from eigenarray.preparation.levels import compare_arrays
from helpers import SHARED, dataset, prepared
from real_data import experiment

pytestmark = pytest.mark.full

LIMMA = """
values <- as.matrix(read.csv("matrix.csv", row.names = 1))
group <- factor(read.csv("samples.csv")$group)
design <- model.matrix(~ 0 + group)
colnames(design) <- levels(group)
contrast <- limma::makeContrasts(contrasts = "{}", levels = design)
fit <- limma::eBayes(limma::contrasts.fit(limma::lmFit(values, design), contrast))
write.csv(limma::topTable(fit, number = Inf), "limma.csv")
"""


def beside_limma(folder, matrix, groups, contrast):
    """Our table and summary, once the table is shown to be limma's."""
    sheet = pd.DataFrame({"group": groups})
    matrix = matrix[sheet.index]
    matrix.to_csv(folder / "matrix.csv")
    sheet.to_csv(folder / "samples.csv")
    subprocess.run(["Rscript", "-e", LIMMA.format(contrast)], cwd=folder, check=True)
    limma = pd.read_csv(folder / "limma.csv", index_col=0)
    data = eigenarray.read(matrix, samples=sheet)
    design = {"group": "group", "contrasts": {"asked": contrast}}
    result = eigenarray.analyse(data, "test", design=design, variance="pooled", permutations=1)
    ours = result.tables["contrasts"].loc[limma.index]
    assert_allclose(ours["log2_fold"], limma["logFC"], atol=1e-4)
    assert_allclose(ours["q_value"], limma["adj.P.Val"], rtol=1e-3)
    return ours[ours["q_value"] <= 0.05], result.summary


def test_bladderbatch_gives_limmas_numbers(tmp_path):
    matrix, sheet = experiment("bladder")
    found, summary = beside_limma(tmp_path, matrix, sheet["cancer"], "Cancer - Normal")
    assert [(found["log2_fold"] > 0).sum(), (found["log2_fold"] < 0).sum()] == [5240, 7754]
    assert summary["alignment"]["contrasts"]["asked"]["without"]["up"] == 5240


def test_all_gives_limmas_numbers(tmp_path):
    matrix, sheet = experiment("all")
    kinds = sheet.loc[sheet["BT"].str.startswith("B"), "mol.biol"]
    groups = kinds[kinds.isin(["BCR/ABL", "NEG"])].str.replace("/", "")
    found, _ = beside_limma(tmp_path, matrix, groups, "BCRABL - NEG")
    assert len(found) > 100


@pytest.mark.parametrize("name", ["all", "bladder"])
@pytest.mark.parametrize("share", [1, 0.5, 0.25])
def test_subsets_of_rma_data_stay_as_they_are(rng, name, share):
    values = experiment(name)[0].to_numpy()
    values = values[np.argsort(-values.var(axis=1))[: round(share * len(values))]]
    for size in [4, 6, 12] * 5 + [values.shape[1]]:
        chosen = rng.choice(values.shape[1], size, replace=False)
        assert not compare_arrays(dataset(values[:, chosen])).raw


def test_quantile_normalized_and_mas5_data_stay_as_they_are():
    bladder = dataset(experiment("bladder")[0].to_numpy())
    assert not compare_arrays(prepared(bladder, {"step": "quantile"})).raw
    mas5 = eigenarray.read(SHARED / "formats/GDS507.soft.gz", scale="linear")
    assert not compare_arrays(mas5.dataset).raw


@pytest.mark.parametrize("paper", ["golub", "alon", "tamayo"])
def test_raw_arrays_are_aligned(paper):
    files = {path.name: path for path in (SHARED / "data" / paper).iterdir()}
    data = import_module(f"eigenarray.io.papers.{paper}").load(files)
    assert compare_arrays(data).raw
    assert not compare_arrays(prepared(data, {"step": "align_arrays"})).raw


def test_floored_raw_arrays_are_aligned():
    table = pd.read_csv(SHARED / "data/west/west-2001_database.txt", sep="\t", index_col=0)
    data = dataset(table.to_numpy(), "linear")
    assert compare_arrays(data).raw
    before, after = (
        np.log2(np.quantile(each.values, 0.9, axis=0)).std()
        for each in (data, prepared(data, {"step": "align_arrays"}))
    )
    assert after < before / 2
