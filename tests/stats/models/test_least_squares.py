"""Whitening and batched fits against dense generalized least squares, one gene at a time."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from eigenarray.core.arrays import codes
from eigenarray.design.linear import LinearModel
from eigenarray.design.model import Model
from eigenarray.stats.models.least_squares import batches, residual_overlaps
from eigenarray.stats.models.linear_model import fit, null_residuals
from helpers import with_gaps

SAMPLES = 16
SEEDS = st.integers(0, 9999)


def dense_gls(y, terms, covariance):
    """The first coefficient, its unscaled variance, the residual sum of squares and its df."""
    precision = np.linalg.inv(covariance)
    inverse = np.linalg.pinv(terms.T @ precision @ terms, hermitian=True, rtol=1e-12)
    coefficients = inverse @ terms.T @ precision @ y
    residuals = y - terms @ coefficients
    df = len(y) - np.linalg.matrix_rank(terms)
    return coefficients[0], inverse[0, 0], residuals @ precision @ residuals, df


@given(seed=SEEDS, correlation=st.floats(-0.05, 0.95), random=st.booleans(), weighted=st.booleans())
def test_whitening_equals_dense_gls(seed, correlation, random, weighted):
    rng = np.random.default_rng(seed)
    clusters = codes(rng.integers(0, 6, SAMPLES))
    matrix = np.column_stack([rng.normal(size=(SAMPLES, 2)), np.ones(SAMPLES)])
    values = np.vstack(
        [rng.normal(size=SAMPLES), with_gaps(rng.normal(size=(5, SAMPLES)), 0.1, rng)]
    )
    weights = rng.uniform(0.2, 5, values.shape) if weighted else np.ones(values.shape)
    correlations = np.eye(SAMPLES)
    if random:
        model = Model(matrix, 0 * clusters, subjects=clusters, correlation=correlation)
        correlations += correlation * ((clusters[:, None] == clusters) - np.eye(SAMPLES))
    else:
        model = Model(matrix, 0 * clusters, blocks=clusters)
        matrix = np.column_stack([matrix, np.eye(clusters.max() + 1)[clusters]])

    found = np.full((4, len(values)), np.nan)
    for batch in batches(values, model, weights if weighted else None):
        estimators = batch.estimators(np.eye(3)[:1])
        found[:, batch.genes] = np.broadcast_arrays(
            batch.effects(estimators)[:, 0],
            np.square(estimators).sum(axis=(1, 2)),
            np.square(batch.residuals).sum(axis=1),
            batch.freedom.sum(axis=1),
        )
    for y, own, ours in zip(values, weights, found.T, strict=True):
        seen = ~np.isnan(y)
        covariance = (correlations / np.sqrt(np.outer(own, own)))[np.ix_(seen, seen)]
        assert_allclose(ours, dense_gls(y[seen], matrix[seen], covariance), rtol=1e-7, atol=1e-9)


@given(seed=SEEDS, covariates=st.integers(0, 2))
def test_ordinary_fits_and_null_residuals_equal_lstsq(seed, covariates):
    rng = np.random.default_rng(seed)
    blocks = np.arange(SAMPLES) % 3
    model = LinearModel(
        rng.normal(size=(SAMPLES, 1)), rng.normal(size=(SAMPLES, covariates)), blocks
    )
    values = with_gaps(rng.normal(size=(6, SAMPLES)), 0.1, rng)
    values[0, blocks == 0] = np.nan
    terms = np.hstack([model.tested, model.covariates, np.eye(3)[blocks]])
    found = fit(values, model)
    residuals = null_residuals(values, model)
    assert (np.isnan(residuals) == np.isnan(values)).all()
    for gene, y in enumerate(values):
        seen = ~np.isnan(y)
        rest = terms[seen, 1:]
        expected = y[seen] - rest @ np.linalg.lstsq(rest, y[seen])[0]
        assert_allclose(residuals[gene, seen], expected, atol=1e-9)
        effect, unscaled, squares, df = dense_gls(y[seen], terms[seen], np.eye(seen.sum()))
        assert_allclose(found.effect[gene], effect, atol=1e-9)
        assert_allclose(found.unscaled_error[gene] ** 2, unscaled)
        assert_allclose(found.variance[gene] * df, squares)
        assert_allclose(found.tested_mean_square[gene], effect**2 / unscaled, atol=1e-9)


def test_overlaps_give_each_groups_expected_squares_in_small_blocks_with_a_covariate(rng):
    group = (np.arange(20) >= 15).astype(np.int64)
    model = Model(np.column_stack([group, rng.normal(size=20)]), group, np.arange(20) % 5)
    terms = np.column_stack([model.matrix, np.eye(5)[model.blocks]])
    projection = np.eye(20) - terms @ np.linalg.pinv(terms)
    assert_allclose(residual_overlaps(model), model.members.T @ projection**2 @ model.members)
