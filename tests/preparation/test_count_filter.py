"""The default filter of counts follows the whole design."""

import numpy as np
import pytest

from eigenarray.core.settings import Design
from eigenarray.preparation.defaults import default_steps
from helpers import dataset, prepared

SHEET = {
    "strain": np.repeat(["wt", "mut"], 18),
    "minute": np.tile(np.repeat(["0", "15", "30", "60", "120", "180"], 3), 2),
    "hour": np.tile(np.arange(18), 2).astype(str),
    "age": np.arange(36).astype(str),
}


def counts():
    """The first gene has reads in one strain at one time, and the second in one sample."""
    values = np.random.default_rng(0).poisson(100, (40, 36))
    values[0, 3:] = 0
    values[1, 1:] = 0
    return dataset(values, "counts", **SHEET)


@pytest.mark.parametrize(
    ("design", "needed"),
    [
        ({}, 9),
        ({"group": "strain"}, 16),
        ({"time": "minute"}, 6),
        ({"group": "strain", "time": "minute"}, 3),
        ({"group": "strain", "time": "minute", "covariates": ["age"]}, 3),
        ({"group": "strain", "time": "hour"}, 2),
        ({"formula": "~ strain * C(minute)"}, 3),
    ],
)
def test_a_gene_needs_reads_in_as_many_samples_as_the_smallest_condition_has(design, needed):
    data = counts()
    steps = default_steps(data, Design(**design))
    assert steps[0]["min_samples"] == needed
    kept = prepared(data, *steps).genes.index
    assert ("g0" in kept) == (needed <= 3)
    assert "g1" not in kept
