"""Rotation within groups, against explicit orthogonal matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from eigenarray.design.model import Model
from eigenarray.stats.nulls.chance import Null
from eigenarray.stats.nulls.rotation import RotationTest

GROUPS = np.repeat([0, 1], [6, 4])
MODEL = Model(np.eye(2)[GROUPS], GROUPS)
DIFFERENCE = np.array([-1.0, 1.0])
STATISTICS = {
    "welch": lambda a, b: stats.ttest_ind(b, a, axis=1, equal_var=False).statistic,
    "pooled": lambda a, b: stats.ttest_ind(b, a, axis=1).statistic,
    "sum": lambda a, b: (b.mean(1) - a.mean(1)) / (a.std(1, ddof=1) + b.std(1, ddof=1)),
}


def about_the_weighted_mean(sides):
    precisions = [side.shape[1] / side.var(axis=1, ddof=1) for side in sides]
    centre = np.average([side.mean(axis=1) for side in sides], axis=0, weights=precisions)
    return [side - centre[:, None] for side in sides]


def rotation_onto_the_mean(direction, rng):
    """A random orthogonal matrix that turns `direction` into that of the mean."""

    def basis(first):
        rest = rng.normal(size=(len(first), len(first) - 1))
        q, r = np.linalg.qr(np.column_stack([first, rest]))
        return q * np.sign(np.diag(r))

    return basis(direction) @ basis(np.ones(len(direction))).T


@pytest.mark.parametrize("spread", STATISTICS)
def test_each_draw_is_the_statistic_of_explicitly_rotated_data(spread, rng):
    values = rng.normal(5, 1 + 2 * GROUPS, (30, 10))
    sides = np.split(values, [6], axis=1)
    test = RotationTest(values, MODEL, DIFFERENCE, spread)
    assert_allclose(test.observed, STATISTICS[spread](*sides))

    first, second = about_the_weighted_mean(sides)
    draws = test.rotations(20, seed=1).tile(0)
    for draw, found in zip(draws.normals, test.statistic(test.rows)(draws), strict=True):
        # The reference group enters the difference with a minus sign.
        a = first @ rotation_onto_the_mean(-draw[:6], rng)
        b = second @ rotation_onto_the_mean(draw[6:], rng)
        assert_allclose(found, STATISTICS[spread](a, b))


def test_a_gene_with_gaps_has_the_null_of_its_select_samples(rng):
    values = rng.normal(5, 1 + 2 * GROUPS, (2, 10))
    values[0, [4, 5, 9]] = np.nan
    test = RotationTest(values, MODEL, DIFFERENCE)
    found = Null(test.rows, test.statistic, test.rotations(4000, seed=1), test.observed).scores()[
        :, 0
    ]

    rotated = [
        side[0] @ stats.ortho_group.rvs(side.shape[1], size=4000, random_state=rng)
        for side in about_the_weighted_mean([values[:1, :4], values[:1, 6:9]])
    ]
    assert stats.ks_2samp(found, STATISTICS["welch"](*rotated)).pvalue > 0.001
