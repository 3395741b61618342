"""maxT's counts, from a tile of scores in either order in memory.

For each gene, `raw` counts the draws whose |score| reaches its bound, `undefined` those with no
score, and `adjusted` those whose `running` maximum over it and the genes before reaches its bound.
"""

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.kernels.lanes import bits, filled, load, magnitude, store, where
from eigenarray.stats.nulls.layout import LANES


@njit(cache=True, nogil=True)
def by_gene(
    scores: Floats, bounds: Floats, running: Floats, raw: Ints, undefined: Ints, adjusted: Ints
) -> None:
    """Add to the counts from `scores` as genes x draws."""
    for g in range(len(bounds)):
        bound = bounds[g]
        beyond = missing = beaten = 0
        for b in range(len(running)):
            size = abs(scores[g, b])
            most = size if size > running[b] else running[b]
            running[b] = most
            beyond += size >= bound
            missing += size != size
            beaten += most >= bound
        raw[g] += beyond
        undefined[g] += missing
        adjusted[g] += beaten


@njit(cache=True, nogil=True)
def by_draw(
    scores: Floats, bounds: Floats, running: Floats, raw: Ints, undefined: Ints, adjusted: Ints
) -> None:
    """Add to the counts from `scores` as draws x genes.

    A run of genes that raises no maximum, as most do not, is counted in one step.
    """
    counted = np.empty((3, LANES))
    for start in range(0, len(bounds), LANES):
        whole = start + LANES <= len(bounds)
        end = start + LANES if whole else len(bounds)
        bound = load(bounds, (start,)) if whole else filled(0.0)
        beyond = missing = beaten = filled(0.0)
        for b in range(len(running)):
            most = running[b]
            if whole:
                sizes = magnitude(load(scores, (b, start)))
                if not bits(sizes > most):
                    beyond = where(sizes >= bound, beyond + 1.0, beyond)
                    missing = where(sizes >= 0.0, missing, missing + 1.0)
                    beaten = where(most >= bound, beaten + 1.0, beaten)
                    continue
            for g in range(np.uint64(start), np.uint64(end)):
                size = abs(scores[b, g])
                most = size if size > most else most
                raw[g] += size >= bounds[g]
                undefined[g] += size != size
                adjusted[g] += most >= bounds[g]
            running[b] = most
        store(counted, (0, 0), beyond)
        store(counted, (1, 0), missing)
        store(counted, (2, 0), beaten)
        for lane in range(end - start):
            raw[start + lane] += np.int64(counted[0, lane])
            undefined[start + lane] += np.int64(counted[1, lane])
            adjusted[start + lane] += np.int64(counted[2, lane])
