"""The quick form of docs/calibration.md.

One run holds hundreds of unchanged genes, so the share of them with a small p-value is measured
far more precisely than whether a run has any false gene.
"""

from itertools import count

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binom

from eigenarray.design.comparison import compare
from eigenarray.design.experiment import Experiment
from eigenarray.stats.nulls.chance import RelabellingAndRotation
from error_rates import LEVEL, Trial, classified_noise
from helpers import dataset, in_order, prepared, run, settled
from scenarios import SCENARIOS
from simulation import holds_its_level, noise


@pytest.mark.parametrize("name", SCENARIOS)
def test_unchanged_genes_have_small_p_values_no_more_often_than_stated(name):
    rates = Trial(name, 1000).runs(4, draws=99, limma=False).mean()
    # The stated shares are 0.01 and 0.95. Correlated genes widen the margins.
    assert 0.002 < rates["tail"] < 0.018
    assert 0.925 < rates.get("coverage", 0.95) < 0.975


@pytest.mark.parametrize("name", SCENARIOS)
def test_relabelling_with_rotation_gives_unchanged_genes_the_stated_share_of_small_p_values(name):
    trial = Trial(name, 1000)
    shares = []
    for seed in range(4):
        data = trial.data(seed)
        unchanged = data.take_genes(np.flatnonzero(trial.is_unchanged(data)))
        comparison = compare(unchanged, trial.experiment, trial.contrast)
        tests = RelabellingAndRotation(comparison, comparison.values, n_permutations=99, seed=seed)
        shares.append(np.mean(tests.p_values()[0] <= LEVEL))
    assert np.mean(shares) < 0.075
    # Five pairs among unpaired samples have too few relabellings to reach the level.
    assert (np.mean(shares) > 0.005) == (tests.description()["smallest_p"] <= LEVEL)


@pytest.mark.parametrize(
    ("sizes", "spread", "runs"), [((20, 5), 4, 100), ((8, 8), 3, 100), ((10, 3), 3, 600)]
)
def test_maxt_holds_its_level_when_spreads_differ(sizes, spread, runs, rng):
    data = dataset(np.zeros((1, sum(sizes))), group=np.repeat(["a", "b"], sizes))
    design = settled("test", {"group": "group"}).design
    comparison = compare(data, Experiment.of(data.samples, design, "group"))
    alarms = 0
    for seed in range(runs):
        values = noise(rng, 1000, sum(sizes)) * np.repeat([1, spread], sizes)
        tests = RelabellingAndRotation(comparison, values, n_permutations=19, seed=seed)
        alarms += tests.p_values()[1].min() <= LEVEL
    assert alarms <= binom.isf(0.001, runs, LEVEL)


def test_maxt_holds_its_level_when_gaps_leave_a_noisy_group_few_values(rng):
    data = dataset(np.zeros((1, 20)), group=np.repeat(["a", "b"], 10))
    design = settled("test", {"group": "group"}).design
    comparison = compare(data, Experiment.of(data.samples, design, "group"))
    alarms = 0
    for seed in range(100):
        values = noise(rng, 200, 20) * np.repeat([1, 3], 10)
        values[:, 10:17] = np.nan
        tests = RelabellingAndRotation(comparison, values, n_permutations=19, seed=seed)
        alarms += tests.p_values()[1].min() <= LEVEL
    assert alarms <= binom.isf(0.001, 100, LEVEL)


@pytest.mark.parametrize("name", ["3 v 4", "20 v 5", "8 pairs", "5 v 5 v 5"])
def test_the_power_is_limmas_where_its_assumptions_hold(name):
    rates = Trial(name, 1000).runs(4, draws=1).mean()
    assert rates["power"] > 0.9 * rates["limma_power"] > 0.25
    assert rates["fdr"] < 0.09


def test_counts_hold_their_level_at_low_and_high_expression(rng):
    """Without precision weights, too many low genes pass, and too few high ones."""
    means = np.repeat([20, 2000], 2000)[:, None] * rng.lognormal(sigma=0.3, size=(4000, 1))
    counts = rng.poisson(means * rng.gamma(100, 0.01, (4000, 6)))
    data = prepared(dataset(counts, "counts", group="aaabbb"), {"step": "log_cpm"})
    table = in_order(run("test", data, {"group": "group"}, permutations=1).tables["genes"])
    small = (table["p_moderated"].to_numpy() <= LEVEL).reshape(2, -1)
    assert_allclose(small.mean(axis=1), LEVEL, atol=0.018)


def test_a_trial_measures_what_the_method_reports():
    trial = Trial("10 v 10, 5 of them paired", 100)
    data = trial.data(0)
    table = in_order(run("test", data, trial.scenario.design, permutations=99).tables["genes"])
    assert_allclose(table["p_moderated"], trial.moderated(data, trial.spec)["p_moderated"])
    assert_allclose(table["p_maxt"], in_order(trial.tested(data, 99, seed=1))["p_maxt"])


def test_the_sequential_test_tells_a_true_level_from_a_false_one(rng):
    def passes(rate):
        return np.mean([holds_its_level(rng.random(300) < rate) for _ in range(2000)])

    assert passes(0.05) > 0.995
    assert passes(0.3) < 0.06


@pytest.mark.parametrize(
    "name", ["10 v 10", "8 pairs", "8 v 8 in uneven batches", "6 v 6 subjects, 3 replicates each"]
)
def test_classification_of_noise_is_no_better_than_chance(name):
    errors = []

    def alarms():
        for seed in count():
            error, p = classified_noise(name, seed)
            errors.append(error)
            yield p <= LEVEL

    assert holds_its_level(alarms())
    assert np.mean(errors) > 0.5 - 3 * np.std(errors, ddof=1) / np.sqrt(len(errors))
