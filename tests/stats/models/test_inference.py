import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from statsmodels.duration.survfunc import SurvfuncRight

from eigenarray.design.units import units_of
from eigenarray.stats.models.multiplicity import benjamini_hochberg, bonferroni
from eigenarray.stats.models.survival import kaplan_meier, log_rank
from eigenarray.stats.nulls.shuffling import shuffled
from helpers import with_gaps


def test_adjustments_pass_over_tests_that_were_not_made():
    p = np.array([0.01, np.nan, 0.04, 0.5])
    assert_allclose(bonferroni(p), [0.03, np.nan, 0.12, 1])
    assert_allclose(benjamini_hochberg(p), [0.03, np.nan, 0.06, 0.5])


def test_survival_equals_statsmodels_and_scipy(rng):
    times, events, groups = rng.integers(1, 15, 60) * 1.0, rng.random(60) < 0.7, np.arange(60) % 2
    ours, theirs = kaplan_meier(times, events).query("events > 0"), SurvfuncRight(times, events)
    assert_allclose(ours[["survival", "at_risk"]].T, [theirs.surv_prob, theirs.n_risk])
    samples = [
        stats.CensoredData.right_censored(times[groups == g], ~events[groups == g]) for g in (0, 1)
    ]
    assert log_rank(times, events, groups, 0 * groups)[2] == pytest.approx(
        stats.logrank(*samples).pvalue
    )


@pytest.mark.parametrize(("within", "axis"), [("genes", 1), ("samples", 0), ("matrix", None)])
def test_shuffling_keeps_the_values_and_the_gaps(rng, within, axis):
    values = with_gaps(rng.normal(size=(9, 12)), 0.2, rng)
    copy = shuffled(values, within, rng)
    assert_array_equal(np.sort(copy, axis), np.sort(values, axis))
    assert_array_equal(np.isnan(copy), np.isnan(values))
    assert (copy == values).mean() < 0.3


def test_subjects_are_exchangeable_only_with_the_same_mix_of_batches():
    subjects = np.repeat(np.arange(4), 2)
    units = units_of(subjects % 2, np.array([0, 0, 0, 1, 1, 0, 0, 0]), subjects)
    assert units.mixes[0] == units.mixes[3] != units.mixes[1] == units.mixes[2]
