"""Two-sided permutation p-values, and Westfall and Young's step-down maxT adjustment."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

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


@dataclass(frozen=True)
class PValues:
    """One value a gene, NaN where the observed statistic is undefined."""

    raw: Floats
    maxt: Floats
    # Against the null values of all genes together, if those were counted.
    pooled: Floats


class MaxT:
    """One resampling test. `count` may run in shares, whose results add up.

    Rotations have no draw that stands for the data as they are, so they come with `observed`.
    """

    def __init__(
        self,
        values: Floats,
        statistic: Statistic,
        relabellings: Draws,
        observed: Floats | None = None,
        *,
        pool_genes: bool = False,
    ) -> None:
        self._values = values
        self._statistic = statistic
        self._pool_genes = pool_genes
        self._relabellings = relabellings
        # A mirror image has the same |statistic|, so half of the list is enough.
        self._tried = relabellings.count // (2 if relabellings.mirrored else 1)
        self._observed = observed

    @cached_property
    def observed(self) -> Floats:
        """Each gene's statistic on the data as they are."""
        if self._observed is not None:
            return self._observed
        assert isinstance(self._relabellings, Relabellings)
        return score(self._values, self._statistic, self._relabellings.labels)

    @cached_property
    def _order(self) -> Ints:
        """The genes that have a statistic, the weakest first."""
        ascending = np.argsort(np.abs(self.observed), kind="stable")
        return ascending[: np.count_nonzero(~np.isnan(self.observed))]

    def count(self, share: Share = EVERYTHING) -> Ints:
        """Three counts a gene, then the pooled histogram, as one vector."""
        from eigenarray.stats.nulls.kernels.tallies import by_draw, by_gene

        genes = len(self._order)
        bounds = np.abs(self.observed[self._order]) * (1 - TIE) - TIE
        tiles: list[Any] = [
            self._statistic(self._values[self._order[part]]) for part in chunks(genes, GENE_TILE)
        ]

        def work(indexes: Iterable[int]) -> Ints:
            counts = np.zeros(3 * genes + BINS, np.int64)
            of_genes = counts[:-BINS].reshape(3, genes)
            histogram = counts[-BINS:]
            parts = [(bounds[part], tuple(of_genes[:, part])) for part in chunks(genes, GENE_TILE)]
            for index in indexes:
                draws = self._relabellings.tile(index)
                if isinstance(draws, np.ndarray):
                    draws = draws[: self._tried - index * TILE]
                running = np.full(len(draws), -1.0)
                for scorer, (bound, tallies) in zip(tiles, parts, strict=True):
                    scores = scorer(draws)
                    if scores.flags.f_contiguous:
                        by_gene(scores.T, bound, running, *tallies)
                    else:
                        by_draw(scores, bound, running, *tallies)
                    if self._pool_genes:
                        _pool(scores.ravel("K"), histogram)
            return counts

        return np.sum(share.run(work, math.ceil(self._tried / TILE)), axis=0)

    def p_values(self, counts: Ints) -> PValues:
        """A relabelling that leaves a gene's statistic undefined is left out of its raw p."""
        raw, undefined, adjusted = counts[:-BINS].reshape(3, len(self._order))
        p_value = self._relabellings.p_value
        p = np.full((3, len(self.observed)), np.nan)
        p[0, self._order] = p_value(raw, self._tried - undefined)
        p[1, self._order] = np.maximum.accumulate(p_value(adjusted, self._tried)[::-1])[::-1]
        if self._pool_genes:
            beyond = np.cumsum(counts[-BINS:][::-1])[::-1]
            sizes = np.abs(self.observed[self._order] * (1 - TIE))
            own = np.minimum(sizes * BINS_PER_UNIT, BINS - 1).astype(np.int64)
            p[2, self._order] = p_value(beyond[own], beyond[0])
        return PValues(*p)
