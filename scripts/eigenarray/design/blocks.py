"""Means within blocks: the one place where a block's effect is estimated and taken out."""

import numpy as np

from eigenarray.core.arrays import Floats, Ints, codes, mean, ratio


def block_means(values: Floats, blocks: Ints, weights: Floats | None = None) -> Floats:
    """Return the mean of each block along the last axis, passing over missing values.

    The result has one entry for each block on that axis, which is NaN if the block has no value.

    Args:
        values: Any array whose last axis is the samples.
        blocks: Each sample's block, numbered from 0 with none skipped.
        weights: The weights of the values, in a shape that broadcasts against them.
    """
    seen = ~np.isnan(values)
    weights = seen if weights is None else weights * seen
    order = np.argsort(blocks, kind="stable")
    sizes = np.bincount(blocks)

    def sums(terms: np.ndarray) -> Floats:
        return np.add.reduceat(terms[..., order], np.cumsum(sizes) - sizes, axis=-1, dtype=float)

    return ratio(sums(np.where(seen, values, 0.0) * weights), sums(weights))


def centred_within(values: Floats, blocks: Ints, weights: Floats | None = None) -> Floats:
    """Return `values` less their block's mean, as in `block_means` but with any block numbers."""
    blocks = codes(blocks)
    return values - block_means(values, blocks, weights)[..., blocks]


def remove_block_effects(values: Floats, blocks: Ints) -> Floats:
    """Return genes x samples with each gene's overall mean in every one of the `blocks`."""
    residuals = centred_within(values, blocks)
    # A gene that is constant within blocks must not vary in its last bits afterwards.
    magnitude = np.fmax.reduce(np.abs(values), axis=1, keepdims=True, initial=0)
    residuals[np.abs(residuals) < 1e-12 * magnitude] = 0
    return residuals + mean(values)[:, None]
