"""t and F of a linear model, for a run of relabellings at a time."""

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.design.model import ALIASED_SQUARED
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.kernels.lanes import (
    filled,
    inverse_root,
    load,
    multiply_add,
    root,
    store,
    where,
)
from eigenarray.stats.nulls.layout import LANES
from eigenarray.stats.nulls.statistic import NO_SPREAD


@njit(cache=True, nogil=True)
def move(design: Floats, labels: Ints, moved: Floats) -> None:
    """Fill `moved` (samples x terms x relabellings) with the rows of `design` that `labels` name.

    `labels` is relabellings x samples. The last relabelling is repeated to fill the lanes.
    """
    samples, terms, draws = moved.shape
    for i in range(samples):
        for b in range(draws):
            label = labels[min(b, len(labels) - 1), i]
            for j in range(terms):
                moved[i, j, b] = design[label, j]


@njit(cache=True, nogil=True, error_model="numpy")
def allow_for_gaps(
    effects: Floats, moved: Floats, gaps: tuple[Ints, Ints, Floats], tested: int, ranks: Floats
) -> None:
    """Turn genes x terms x relabellings of effects into those of each gene's own samples.

    The full design is orthonormal and centred within blocks, so its Gram matrix on the observed
    samples is the identity less a term for each missing sample and each block it leaves off centre.
    The effects are divided by that matrix's Cholesky factor. `ranks` gets how many terms are left,
    how many of them are tested, and the last one's length.
    """
    starts, missing, recentring = gaps
    genes, terms, draws = effects.shape
    # Below the diagonal, the factor; on it, its inverse, or 0 for a term that the gaps hide.
    factor = np.empty((terms, terms, LANES))
    for b in range(0, draws, LANES):
        for g in range(genes):
            rank = tested_rank = length = filled(0.0)
            for j in range(terms):
                for k in range(j + 1):
                    lost = of_j = of_k = filled(0.0)
                    for m in range(starts[g], starts[g + 1]):
                        term_j = load(moved, (missing[m], j, b))
                        term_k = load(moved, (missing[m], k, b))
                        lost = multiply_add(term_j, term_k, lost)
                        of_j += term_j
                        of_k += term_k
                        if recentring[m] >= 0.0:
                            lost = multiply_add(of_j * recentring[m], of_k, lost)
                            of_j = of_k = filled(0.0)
                    rest = (1.0 if k == j else 0.0) - lost
                    for i in range(k):
                        rest -= load(factor, (j, i, 0)) * load(factor, (k, i, 0))
                    if k < j:
                        store(factor, (j, k, 0), rest * load(factor, (k, k, 0)))
                        continue
                    inverse = where(rest > ALIASED_SQUARED, inverse_root(rest), 0.0)
                    store(factor, (j, j, 0), inverse)
                    length = rest * inverse
                    present = where(rest > ALIASED_SQUARED, 1.0, 0.0)
                    rank += present
                    if j >= terms - tested:
                        tested_rank += present
                effect = load(effects, (g, j, b))
                for k in range(j):
                    effect -= load(factor, (j, k, 0)) * load(effects, (g, k, b))
                store(effects, (g, j, b), effect * load(factor, (j, j, 0)))
            store(ranks, (g, 0, b), rank)
            store(ranks, (g, 1, b), tested_rank)
            store(ranks, (g, 2, b), length)


@njit(cache=True, nogil=True, error_model="numpy")
def scores(effects: Floats, ranks: Floats, by_gene: Floats, tested: int, found: Floats) -> None:
    """Fill `found` (genes x relabellings) with a t or an F of the last `tested` terms.

    `effects` and `ranks` are as `allow_for_gaps` leaves them, and with no gaps `ranks` is empty.
    `by_gene` is 3 x genes: the sum of squares, the df within blocks and the fudge.
    """
    genes, terms, draws = effects.shape
    for g in range(genes):
        total = by_gene[0, g]
        free = by_gene[1, g]
        fudge = by_gene[2, g]
        for b in range(0, draws, LANES):
            df = filled(free - terms)
            rank = filled(tested)
            length = filled(1.0)
            if len(ranks):
                df = free - load(ranks, (g, 0, b))
                rank = load(ranks, (g, 1, b))
                length = load(ranks, (g, 2, b))
            within = filled(total)
            effect = explained = filled(0.0)
            for j in range(terms):
                effect = load(effects, (g, j, b))
                within -= effect * effect
                if j >= terms - tested:
                    explained += effect * effect
            within = where(within > 0.0, within, 0.0)
            if tested != 1:
                value = explained * df / (rank * within)
            elif fudge > 0.0:
                value = effect / (root(within / df) + fudge * length)
            else:
                value = effect * df * inverse_root(within * df)
            has_spread = (within > NO_SPREAD * total) | (fudge > 0.0)
            store(found, (g, b), where(has_spread & (df > 0.0) & (rank > 0.0), value, np.nan))
