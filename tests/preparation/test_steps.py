from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import KNNImputer

from eigenarray.core.errors import InputError
from eigenarray.preparation.two_colour import CHANNELS, ratio_and_intensity
from helpers import dataset, prepared, with_gaps

KEEP_GAPS = [
    {"step": "clip", "low": 2, "high": 9},
    {"step": "log"},
    {"step": "centre", "of": "genes", "by": "median"},
    {"step": "standardize", "of": "arrays"},
    {"step": "quantile"},
]


@pytest.mark.parametrize("step", KEEP_GAPS, ids=lambda step: step["step"])
def test_missing_values_stay_missing(rng, step):
    values = with_gaps(rng.uniform(1, 10, (40, 12)), 0.1, rng)
    assert_array_equal(np.isnan(prepared(dataset(values, "linear"), step).values), np.isnan(values))


def test_imputation_equals_scikit_learn(rng):
    values = with_gaps(rng.normal(size=(300, 12)), 0.1, rng)
    ours = prepared(dataset(values), {"step": "impute_knn", "neighbours": 5}).values
    assert_allclose(ours, KNNImputer(n_neighbors=5).fit_transform(values))


def test_each_filter_counts_what_it_removes():
    values = np.array(
        [[100, 500, 501], [100, 200, 500], [1, 9, 30], [100, np.nan, np.nan], [50, 900, 60]]
    )
    data = prepared(
        dataset(values, "linear"),
        {"step": "filter_missing", "most": 0.5},
        {"step": "log", "to": "log10"},
        {"step": "filter_fold", "fold": 5, "range": 100},
        {"step": "filter_variance", "top": 1},
    )
    assert [record["removed"] for record in data.history] == [1, 0, 2, 1]
    assert list(data.genes.index[~data.set_aside]) == ["g4"]


def test_arrays_are_scaled_on_the_genes_that_a_filter_kept(rng):
    data = prepared(
        dataset(rng.normal(3, 2, (50, 6))),
        {"step": "filter_variance", "top": 20},
        {"step": "standardize", "of": "arrays"},
    )
    assert_allclose([data.kept.mean(axis=0) + 1, data.kept.std(axis=0, ddof=1)], 1)
    assert data.scale == "standardized"


def test_a_constant_gene_is_named_and_gains_no_spread_from_normalization(rng):
    values = rng.normal(size=(20, 6))
    values[3] = -50 - np.arange(6)
    data = prepared(
        dataset(values), {"step": "clip", "low": -9}, {"step": "centre", "of": "arrays"}
    )
    assert np.isnan(data.values[3]).all() and data.set_aside[3]
    assert "'g3'" in data.notes[0].text


@pytest.mark.parametrize(
    ("scale", "step", "message"),
    [
        ("linear", {"step": "log"}, "gene 'g1' in 's0'"),
        ("log2", {"step": "log"}, "already on the log2 scale"),
        ("linear", {"step": "filter_fold", "fold": 2}, "positive values"),
        ("log2", {"step": "filter_variance", "min_sd": 99}, "No gene is left"),
        ("log2", {"step": "lowess"}, "two-colour"),
    ],
)
def test_a_step_that_cannot_apply_says_why(scale, step, message):
    with pytest.raises(InputError, match=message):
        prepared(dataset([[1, 2], [-3, 4]], scale), step)


def test_lowess_removes_each_print_tips_own_dye_bias(rng):
    tips, level = np.arange(1200) % 2, rng.uniform(7, 14, (1200, 2))
    truth = rng.normal(0, 0.05, level.shape)
    truth[:10] += 2
    ratio = truth + np.where(tips, 0.3, -0.2)[:, None] * (level - 9)
    channels = [
        2 ** (level + ratio / 2) + 80,
        2 ** (level - ratio / 2) + 30,
        np.full(level.shape, 80),
        np.full(level.shape, 30),
    ]
    channels[0][-1, 0] = 70
    data = dataset(ratio_and_intensity(*channels[:2])[0], genes={"print_tip": tips})
    data = replace(data, layers=dict(zip(CHANNELS, channels, strict=True)))
    values = prepared(data, {"step": "subtract_background"}, {"step": "lowess"}).values
    assert_allclose(values[:-1], truth[:-1], atol=0.04)
    assert np.isnan(values[-1, 0])
