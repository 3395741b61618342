"""Two-sided permutation p-values, and Westfall and Young's step-down maxT adjustment."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eigenarray.core.arrays import Floats, Ints, chunks
from eigenarray.core.parallel import EVERYTHING, Share
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.relabelling import TILE, Relabellings
from eigenarray.stats.nulls.rotated_scores import Rotations
from eigenarray.stats.nulls.statistic import GENE_TILE, Statistic, score

# Statistics this close count as tied: equal values can differ by rounding.
TIE = 1e-9
# The null pooled over genes is a histogram of |statistic| with this many bins a unit.
BINS_PER_UNIT, BINS = 500, 10_000


Draws = Relabellings | Rotations


@njit(cache=True, nogil=True)
def _pool(scores: Floats, histogram: Ints) -> None:
    for value in scores:
        if not np.isnan(value):
            histogram[int(min(abs(value) * BINS_PER_UNIT, BINS - 1))] += 1


class PValues(NamedTuple):
    """The p-values of each gene, which are NaN where its observed statistic is undefined."""

    # Against the gene's own null values, and adjusted for all genes.
    raw: Floats
    maxt: Floats
    # Against the null values of all genes together, if those were counted.
    pooled: Floats


class MaxT:
    """A resampling test of all genes. `count` may run in shares, whose results add up.

    Args:
        values: One row for each gene, as `statistic` takes it: usually genes x units.
        statistic: What is computed for each gene and draw.
        draws: The relabellings or rotations.
        observed: Each gene's observed statistic. Rotations need it, since none of their draws
            stands for the data as they are.
        pool_genes: Whether also to count a null distribution that is pooled over the genes.
    """

    def __init__(
        self,
        values: Floats,
        statistic: Statistic,
        draws: Draws,
        observed: Floats | None = None,
        *,
        pool_genes: bool = False,
    ) -> None:
        self._values = values
        self._statistic = statistic
        self._pool_genes = pool_genes
        self._draws = draws
        # A mirror image has the same |statistic|, so half of the list is enough.
        self._n_draws = draws.count // (2 if draws.mirrored else 1)
        self._observed = observed

    @cached_property
    def observed(self) -> Floats:
        """Return each gene's statistic on the data as they are."""
        if self._observed is not None:
            return self._observed
        assert isinstance(self._draws, Relabellings)
        return score(self._values, self._statistic, self._draws.labels)

    @cached_property
    def _order(self) -> Ints:
        """Return the genes that have a statistic, the weakest first."""
        ascending = np.argsort(np.abs(self.observed), kind="stable")
        return ascending[: np.count_nonzero(~np.isnan(self.observed))]

    def count(self, share: Share = EVERYTHING) -> Ints:
        """Return a share's tallies as one vector: three a gene, then the pooled histogram."""
        from eigenarray.stats.nulls.kernels.tallies import by_draw, by_gene

        n_genes = len(self._order)
        tiles = list(chunks(n_genes, GENE_TILE))
        bounds = np.abs(self.observed[self._order]) * (1 - TIE) - TIE
        scorers = [self._statistic(self._values[self._order[part]]) for part in tiles]

        def work(indexes: Iterable[int]) -> Ints:
            counts = np.zeros(3 * n_genes + BINS, np.int64)
            of_genes = counts[:-BINS].reshape(3, n_genes)
            histogram = counts[-BINS:]
            parts = [(bounds[part], tuple(of_genes[:, part])) for part in tiles]
            for index in indexes:
                draws = self._draws.tile(index)
                if isinstance(draws, np.ndarray):
                    draws = draws[: self._n_draws - index * TILE]
                running = np.full(len(draws), -1.0)
                for scorer, (bound, tallies) in zip(scorers, parts, strict=True):
                    scores = scorer(draws)
                    if scores.flags.f_contiguous:
                        by_gene(scores.T, bound, running, *tallies)
                    else:
                        by_draw(scores, bound, running, *tallies)
                    if self._pool_genes:
                        _pool(scores.ravel("K"), histogram)
            return counts

        return np.sum(share.run(work, math.ceil(self._n_draws / TILE)), axis=0)

    def p_values(self, counts: Ints) -> PValues:
        """Return the p-values from `counts`, the sum of all shares' tallies.

        A draw that leaves a gene's statistic undefined is left out of its raw p-value.
        """
        raw, undefined, adjusted = counts[:-BINS].reshape(3, len(self._order))
        p_value = self._draws.p_value
        p = np.full((3, len(self.observed)), np.nan)
        p[0, self._order] = p_value(raw, self._n_draws - undefined)
        p[1, self._order] = np.maximum.accumulate(p_value(adjusted, self._n_draws)[::-1])[::-1]
        if self._pool_genes:
            beyond = np.cumsum(counts[-BINS:][::-1])[::-1]
            sizes = np.abs(self.observed[self._order] * (1 - TIE))
            bins = np.minimum(sizes * BINS_PER_UNIT, BINS - 1).astype(np.int64)
            p[2, self._order] = p_value(beyond[bins], beyond[0])
        return PValues(*p)
