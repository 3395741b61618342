"""Random directions, and the statistics of genes that are turned towards them.

`rotation` says what is turned, and why. With c a gene's cosine to a draw in each component, its
statistic is sum(c effect_scale) / (sqrt(sum((1 - c^2) variance)) + fudge).
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.nulls.layout import padded
from eigenarray.stats.nulls.p_value import permutation_p_value
from eigenarray.stats.nulls.relabelling import TILE

# Keeps these draws apart from the relabellings' of the same seed.
STREAM = 7


@dataclass(frozen=True)
class Directions:
    """A tile of random directions, with what all genes need of them."""

    # Draws x dimensions, of one component after the other.
    normals: Floats
    # Where each component's dimensions start, and where the last end.
    edges: Ints

    def __len__(self) -> int:
        return len(self.normals)

    @cached_property
    def across(self) -> Floats:
        """Return dimensions x draws, with the last draw repeated to fill the lanes."""
        return np.pad(self.normals.T, [(0, 0), (0, padded(len(self)) - len(self))], "edge").copy()

    @cached_property
    def inverse_lengths(self) -> Floats:
        """Return dimensions x draws: 1 / the length of a component's draw up to each dimension."""
        parts = np.split(np.square(self.across), self.edges[1:-1])
        return 1 / np.sqrt(np.vstack([np.cumsum(part, axis=0) for part in parts]))


@dataclass(frozen=True)
class Rotations:
    """The `count` random directions of a test. Number k depends on the seed and on k alone."""

    # Where each component's dimensions start, and where the last end.
    edges: Ints
    count: int
    seed: int
    mirrored = False
    p_value = staticmethod(permutation_p_value)

    def tile(self, index: int) -> Directions:
        """Return up to `TILE` directions, from number `index * TILE` on."""
        rows = min(TILE, self.count - index * TILE)
        generator = np.random.default_rng([self.seed, index, STREAM])
        return Directions(generator.standard_normal((rows, self.edges[-1])), self.edges)


class RotatedGenes:
    """The `Scorer` of some genes under rotation.

    Args:
        rows: The genes' part of `RotationTest.rows`.
        edges: Where each component's dimensions start, and where the last end.
        add_sds: Whether the denominator adds up the components' SDs, and not their variances.
        fudge: A constant that is added to the denominator.
    """

    def __init__(self, rows: Floats, edges: Ints, add_sds: bool, fudge: float) -> None:
        n_components = len(edges) - 1
        effect_scales, variances, dimensions, directions = np.hsplit(
            rows, n_components * np.arange(1, 4)
        )
        # Genes with gaps have fewer dimensions, and use the first of each draw.
        last = edges[:-1] + np.nan_to_num(dimensions, nan=1).astype(np.int64) - 1
        self._genes = effect_scales.copy(), variances.copy(), np.ascontiguousarray(last)
        self._directions = directions
        self._parts = [slice(start, end) for start, end in pairwise(edges)]
        self._add_sds = add_sds
        self._fudge = fudge

    def __call__(self, draws: Directions) -> Floats:
        """Return the statistics as draws x genes."""
        from eigenarray.stats.nulls.kernels import rotations

        products = np.empty((len(self._parts), len(self._directions), draws.across.shape[1]))
        for part, product in zip(self._parts, products, strict=True):
            np.matmul(self._directions[:, part], draws.across[part], out=product)
        found = np.empty(products.shape[1:])
        rotations.scores(
            products, draws.inverse_lengths, self._genes, self._add_sds, self._fudge, found
        )
        return np.ascontiguousarray(found[:, : len(draws)].T)
