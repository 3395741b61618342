"""The variance model, against a Monte Carlo posterior and against limma's pooling."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from eigenarray.stats.models.moderation import inverse_trigamma
from eigenarray.stats.models.variances import LIKENESS, Variances, _fitted_prior, fit_variances
from eigenarray.stats.models.variances import pooled_variances as limma

GENES = 2000


def sums_of_squares(rng, df, scatter):
    df = np.tile(np.array(df, float), (GENES, 1))
    variances = 4 / rng.chisquare(4, (GENES, 1)) * rng.lognormal(sigma=scatter, size=df.shape)
    return variances * rng.chisquare(df), df


def tail(variances, genes, weights, size):
    """P(effect > size) for an effect whose variance is weights @ sigma2."""
    scale, df = variances.of_sum(genes, weights)
    shares = variances.memberships[:, genes]
    return (shares * special.stdtr(df, -size / np.sqrt(scale))).sum(axis=0)


@pytest.mark.parametrize("df", [(2, 2), (9, 3)])
def test_tail_probabilities_are_those_of_the_posterior_by_importance_sampling(df, rng):
    squares, dfs = sums_of_squares(rng, df, scatter=0.8)
    prior, _, level = _fitted_prior(squares, dfs, None, LIKENESS)
    draws = 300_000
    classes = rng.choice(len(prior.likeness), draws, p=prior.proportions)
    half = LIKENESS[classes, None] / 2
    deviations = np.exp(special.digamma(half)) / rng.gamma(half, size=(draws, 2))
    own = level[0] * prior.df / rng.chisquare(prior.df, (draws, 1))
    sigma2 = own * prior.factors * np.exp(prior.offsets[classes]) * deviations

    fitted = fit_variances(squares, dfs, None)
    weights = 1 / (np.array(df) + 1)
    sd = np.sqrt(sigma2 @ weights)
    for gene in range(8):
        likelihood = np.exp(-(df * np.log(sigma2) + squares[gene] / sigma2).sum(axis=1) / 2)
        size = 3.5 * np.exp(np.average(np.log(sd), weights=likelihood))
        expected = np.average(special.ndtr(-size / sd), weights=likelihood)
        assert_allclose(tail(fitted, np.array([gene]), weights, size), expected, rtol=0.15)


def test_like_variances_give_limmas_p_values(rng):
    squares, df = sums_of_squares(rng, (4, 4), scatter=0)
    genes = np.arange(GENES)
    weights = np.array([0.2, 0.2])
    pooled = limma(squares, df, None)
    size = 3 * np.sqrt(0.4 * pooled.variance)
    ours = tail(fit_variances(squares, df, None), genes, weights, size)
    ratios = ours / tail(pooled, genes, weights, size)
    assert_allclose(np.quantile(ratios, [0.05, 0.5, 0.95]), 1, atol=0.15)


@pytest.mark.parametrize(("scatter", "classes"), [(0, [1]), (0.5, [2, 3]), (1.5, [4])])
def test_only_the_classes_that_the_genes_bear_out_are_kept(scatter, classes, rng):
    squares, df = sums_of_squares(rng, (6, 6), scatter)
    assert len(fit_variances(squares, df, None).memberships) in classes


def test_like_variances_give_limmas_far_tail(rng):
    squares, df = sums_of_squares(rng, (1,) * 6, scatter=0)
    genes = np.arange(GENES)
    weights = np.array([0.5, 0.5, 0, 0, 0, 0])
    pooled = limma(squares, df, None)
    size = 20 * np.sqrt(pooled.variance)
    expected = tail(pooled, genes, weights, size)
    assert expected.max() < 1e-8
    assert np.all(tail(fit_variances(squares, df, None), genes, weights, size) < 3 * expected)


def test_a_few_genes_that_are_far_noisier_in_one_group_keep_their_class(rng):
    squares, df = sums_of_squares(rng, (19, 4), scatter=0)
    squares[:20, 1] *= 30
    memberships = fit_variances(squares, df, None).memberships
    assert np.median(memberships[0, :20]) < 0.01
    assert np.median(memberships[0, 20:]) > 0.95


def test_a_groups_factor_is_recovered(rng):
    squares, df = sums_of_squares(rng, (9, 2), scatter=0.5)
    factors = fit_variances(squares * [1, 4], df, None).factors
    assert_allclose(factors[1] / factors[0], 4, rtol=0.1)


def test_the_far_tail_of_a_sum_follows_its_least_certain_term(rng):
    shapes = np.array([12.5, 5.0])
    weights = np.array([[0.2, 0.8]])
    certain = np.zeros((1, 1, 2))
    own = special.polygamma(1, shapes)[None, None]
    variances = Variances(certain, certain, own, np.ones((1, 1)), np.ones(2), None)
    sums = np.exp(special.digamma(shapes)) / rng.gamma(shapes, size=(500_000, 2)) @ weights[0]
    exact = special.ndtr(-5.5 / np.sqrt(sums)).mean()
    assert exact < 1e-4
    assert exact <= tail(variances, np.arange(1), weights, 5.5).item() < 1.5 * exact


def test_the_inverse_trigamma_undoes_scipys_trigamma():
    x = np.geomspace(1e-5, 1e10, 10_001)
    assert_allclose(inverse_trigamma(special.polygamma(1, x)), x, rtol=1e-10)
