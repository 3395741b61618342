"""The statistics of rotated genes, for a run of draws at a time."""

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.kernels.lanes import (
    bits,
    filled,
    inverse_root,
    load,
    lowest_bit,
    magnitude,
    multiply_add,
    root,
    store,
)
from eigenarray.stats.nulls.layout import LANES

ALL_LANES = 2**LANES - 1


@njit(cache=True, nogil=True, error_model="numpy")
def exact(
    products: Floats,
    inverse_lengths: Floats,
    genes: tuple[Floats, Floats, Ints],
    add_sds: bool,
    fudge: float,
    found: Floats,
) -> None:
    """Genes x draws, from products as components x genes x draws."""
    reach, variances, last = genes
    for g in range(len(found)):
        for b in range(0, found.shape[1], LANES):
            effect = spread = filled(0.0)
            for k in range(len(products)):
                cosine = load(products, (k, g, b)) * load(inverse_lengths, (last[g, k], b))
                effect += cosine * reach[g, k]
                left = magnitude(1.0 - cosine * cosine) * variances[g, k]
                spread += root(left) if add_sds else left
            store(found, (g, b), effect / ((spread if add_sds else root(spread)) + fudge))


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def screened(
    products: np.ndarray,
    draws: tuple[Floats, Floats, Ints],
    rows: Floats,
    genes: tuple[Floats, Floats, Ints],
    errors: Floats,
    bounds: Floats,
    running: Floats,
    found: Floats,
) -> None:
    """As `exact`, from products in single precision. Scores in doubt are worked out afresh.

    If the effect is off by at most E and its variance v by at most V < v / 2, then t is off by
    less than 1.5 E / sqrt(v) + |t| V / v.
    """
    normals, inverse_lengths, edges = draws
    # A gene's row ends in its direction.
    skipped = np.uint64(rows.shape[1] - normals.shape[1])
    reach, variances, last = genes
    for g in range(len(found)):
        of_effect = 1.5 * errors[g, 0]
        of_variance = errors[g, 1]
        for b in range(0, found.shape[1], LANES):
            effect = variance = filled(0.0)
            for k in range(len(products)):
                cosine = load(products, (k, g, b)) * load(inverse_lengths, (last[g, k], b))
                effect = multiply_add(cosine, reach[g, k], effect)
                variance = multiply_add(1.0 - cosine * cosine, variances[g, k], variance)
            inverse = inverse_root(variance)
            t = effect * inverse
            store(found, (g, b), t)
            size = magnitude(t)
            error = inverse * multiply_add(size * inverse, of_variance, of_effect)
            clear = (magnitude(size - bounds[g]) > error) & (size + error < load(running, (b,)))
            doubts = ALL_LANES - bits(clear & (variance > 2.0 * of_variance))
            while doubts:
                draw = b + lowest_bit(doubts)
                doubts &= doubts - 1
                if draw >= len(normals):
                    break
                own_effect = own_variance = 0.0
                for k in range(len(products)):
                    product = 0.0
                    for i in range(np.uint64(edges[k]), np.uint64(edges[k + 1])):
                        product += normals[draw, i] * rows[g, skipped + i]
                    own_cosine = product * inverse_lengths[last[g, k], draw]
                    own_effect += own_cosine * reach[g, k]
                    own_variance += abs(1.0 - own_cosine * own_cosine) * variances[g, k]
                found[g, draw] = own_effect / np.sqrt(own_variance)
                if abs(found[g, draw]) > running[draw]:
                    running[draw] = abs(found[g, draw])
