"""Quality control names failed samples and near copies, and nothing that the design explains."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import eigenarray
from helpers import dataset, run, section, with_gaps
from real_data import experiment

GROUP = {"group": "group"}


def arrays(rng, groups, genes=1000):
    """Noise of SD about 0.25, and a difference between the groups in every gene."""
    codes = np.unique(list(groups), return_inverse=True)[1]
    means = rng.normal(8, 2, (genes, 1)) + rng.normal(0, 0.5, (genes, codes.max() + 1))
    noise = rng.normal(size=(genes, len(codes))) * rng.lognormal(-1.4, 0.3, (genes, 1))
    return means[:, codes] + noise


def checked(values, groups, design=GROUP, **sheet):
    return run("qc", dataset(values, group=groups, **sheet), design)


def misfits(*given, **sheet):
    return list(checked(*given, **sheet).summary["flagged_as"]["misfit"])


def copies(*given, **sheet):
    return [list(own["samples"]) for own in checked(*given, **sheet).summary["near_copies"]]


def test_the_ratio_is_that_of_the_noise(rng):
    sizes = np.ones(24)
    sizes[[3, 15]] = 3, 1.5
    values = rng.normal(8, 2, (3000, 1)) + rng.normal(0, 0.2, (3000, 24)) * sizes
    found = checked(values, "a" * 12 + "b" * 12)
    assert list(found.summary["flagged_as"]["misfit"]) == ["s3"]
    assert_allclose(found.tables["samples"]["residual_ratio"], sizes, rtol=0.1)


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("groups", ["aaabbb", "aaaaaabbbbbb", "aabbccddee"])
def test_a_noisy_sample_is_flagged_and_its_group_is_not(rng, groups, gaps):
    values = with_gaps(arrays(rng, groups), gaps, rng)
    assert misfits(values, groups) == []
    values[:, 1] += rng.normal(0, 1, len(values))
    assert misfits(values, groups) == ["s1"]


def test_swapped_labels_are_flagged_though_each_sample_has_neighbours(rng, tmp_path):
    data = dataset(arrays(rng, "aaaaaabbbbbb"), group="baaaaabbbbba")
    flagged = run("qc", data, GROUP).summary["flagged_as"]
    assert sorted(flagged["misfit"]) == ["s0", "s11"]
    assert list(flagged["unlike"]) == []
    worries = section("qc", data, tmp_path, GROUP).worries
    assert all(words in worries for words in ("s11", "mislabelled", "--exclude"))


def test_a_noisy_group_and_a_batch_in_the_design_are_no_misfits(rng):
    groups = "aaabbbbbbbbb"
    values = arrays(rng, groups)
    values[:, :3] += rng.normal(0, 1, (1000, 3))
    assert misfits(values, groups) == []
    groups, batch = "aaaaaabbbbbb", "xyyyyyxyyyyy"
    values = arrays(rng, groups)
    values[:, [0, 6]] += rng.normal(0, 1, (1000, 1))
    assert misfits(values, groups) == ["s0", "s6"]
    assert misfits(values, groups, GROUP | {"block": "batch"}, batch=batch) == []


def test_near_copies_are_named_unless_they_are_one_subject(rng, tmp_path):
    groups = "aaaabbbb"
    values = arrays(rng, groups)
    assert copies(values, groups) == []
    values[:, [1, 7]] = 1.1 * values[:, [0, 4]] + rng.normal(0, 0.1, (1000, 2))
    assert copies(values, groups) == [["s0", "s1"], ["s4", "s7"]]
    by_mouse = GROUP | {"subject": "mouse"}
    assert copies(values, groups, by_mouse, mouse="11345678") == [["s4", "s7"]]
    worries = section("qc", dataset(values, group=groups), tmp_path, GROUP).worries
    assert all(words in worries for words in ("s0 and s1", "--exclude", "--subject"))


def test_replicates_that_the_design_explains_are_no_copies(rng):
    assert copies(arrays(rng, "aabcde"), "aabcde") == []
    groups = "aaabbbbbbbbb"
    values = arrays(rng, groups)
    values[:, 3:] += rng.normal(0, 1, (1000, 9))
    assert copies(values, groups) == []


@pytest.mark.parametrize("size", [2, 3, 10])
def test_heavy_tailed_noise_has_no_misfit_and_no_copy(rng, size):
    for _ in range(10):
        values = rng.normal(8, 2, (300, 1)) + 0.2 * rng.standard_t(4, (300, 2 * size))
        summary = checked(values, "ab" * size).summary
        assert not len(summary["flagged_as"]["misfit"])
        assert not summary["near_copies"]


def on_real_data(name, **design):
    matrix, sheet = experiment(name)
    return eigenarray.analyse(eigenarray.read(matrix, samples=sheet), "qc", **design).summary


@pytest.mark.full
def test_most_of_the_bad_yeast_cultures_are_flagged_and_no_good_one():
    bad = experiment("yeast")[1].query("bad").index
    flagged = on_real_data("yeast", group="group")["outliers"]
    assert set(flagged) <= set(bad)
    assert len(flagged) >= 7


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "design"),
    [
        ("airway", {"group": "dex", "subject": "celltype"}),
        ("mammary", {"group": "cell,stage"}),
        ("bladder", {"group": "cancer"}),
        ("all", {"group": "mol.biol"}),
    ],
)
def test_sound_studies_raise_no_alarm(name, design):
    summary = on_real_data(name, **design)
    assert summary["residual_limit"]
    assert not summary["outliers"]
    assert not summary["near_copies"]
