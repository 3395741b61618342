"""The statistics of an external validation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import ndtri
from sklearn.calibration import calibration_curve

from eigenarray.stats.learning import external


@pytest.mark.parametrize("area", [0.5, 0.8, 0.97])
def test_the_interval_of_an_auc_covers_it(rng, area):
    positive = np.arange(30) < 10
    scores = rng.normal(size=(150, 30)) + positive * np.sqrt(2) * ndtri(area)
    _, low, high = np.transpose([external.auc_with_interval(positive, own) for own in scores])
    assert np.mean((low <= area) & (area <= high)) > 0.9
    assert np.mean(high - low) < 0.42


def test_a_perfect_auc_of_few_samples_is_not_certain():
    positive = np.arange(6) >= 3
    area, low, high = external.auc_with_interval(positive, np.arange(6.0))
    assert area == high == 1
    assert low < 0.6
    assert_allclose(external.auc_with_interval(positive, -np.arange(6.0)), [0, 0, 1 - low])


def test_the_interval_of_a_balanced_error_covers_it(rng):
    sizes = [10, 40]
    covered = []
    for counts in rng.binomial(sizes, [0.3, 0.1], (400, 2)):
        shares = np.transpose(list(map(external.share_with_interval, counts, sizes)))
        _, low, high = external.mean_with_interval(*shares)
        covered.append(low <= 0.2 <= high)
    assert 0.92 < np.mean(covered) < 0.99


def test_calibration_equals_scikit_learn(rng):
    probabilities = np.append(rng.random(200), [0, 1])
    happened = rng.random(202) < probabilities
    bins = external.calibration_bins(happened, probabilities)
    assert_allclose(bins[["observed", "stated"]].T, calibration_curve(happened, probabilities))


def test_survival_is_unknown_past_the_last_follow_up():
    times = np.array([1.0, 2, 3])
    events = np.array([True, False, False])
    assert_allclose(external.survival_with_interval(times, events, 3)[0], 2 / 3)
    assert np.isnan(external.survival_with_interval(times, events, 4)).all()
