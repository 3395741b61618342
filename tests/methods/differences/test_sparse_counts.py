"""Genes with few reads or none, where the libraries differ in depth."""

import numpy as np
import pytest

from helpers import dataset, in_order, prepared, run

GROUPS = np.repeat(list("abc"), 4)
DESIGNS = {
    "b - a": {"group": "tissue"},
    "ba": {"formula": "~ tissue", "contrasts": {"ba": "tissue[T.b]"}},
}


def contrast_of(rng, name, stray_reads, **settings):
    """Group b is four times as deep. Genes 0-99 are of c alone, and 100-149 are higher in b."""
    means = rng.lognormal(5, 1, (1000, 1)) * np.where(GROUPS == "b", 4.0, 1.0)
    means[100:150, GROUPS == "b"] *= 8
    counts = rng.poisson(means * rng.gamma(50, 0.02, means.shape))
    counts[:100, GROUPS != "c"] = 0
    counts[:100, 4] = stray_reads
    data = prepared(dataset(counts, "counts", tissue=GROUPS), {"step": "log_cpm"})
    table = run("test", data, DESIGNS[name], permutations=99, **settings).tables["contrasts"]
    return in_order(table[table["contrast"] == name])


@pytest.mark.parametrize("name", DESIGNS)
@pytest.mark.parametrize("variance", ["auto", "pooled"])
def test_a_gene_with_no_read_in_a_contrast_is_not_tested_in_it(name, variance, rng):
    table = contrast_of(rng, name, stray_reads=0, variance=variance)
    assert list(table["status"] == "not testable") == [True] * 100 + [False] * 900
    assert table[:100][["log2_fold", "q_value", "p_maxt"]].isna().all(axis=None)
    assert (table["q_value"][100:150] <= 0.05).all()


def test_one_stray_read_does_not_turn_the_depths_into_a_finding(rng):
    table = contrast_of(rng, "b - a", stray_reads=1)
    assert (table["q_value"][:100] > 0.5).all()
    assert table["log2_fold"][:100].abs().max() < 0.5
