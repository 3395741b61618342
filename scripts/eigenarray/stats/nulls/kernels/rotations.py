"""The statistics of rotated genes, for a run of draws at a time."""

from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.kernels.lanes import filled, load, magnitude, root, store
from eigenarray.stats.nulls.layout import LANES


@njit(cache=True, nogil=True, error_model="numpy")
def scores(
    products: Floats,
    inverse_lengths: Floats,
    genes: tuple[Floats, Floats, Ints],
    add_sds: bool,
    fudge: float,
    found: Floats,
) -> None:
    """Fill `found` (genes x draws) with the statistics that `RotatedGenes` describes.

    `products` is components x genes x draws: the inner products of the genes' directions and the
    draws. `genes` holds three arrays of genes x components: the scale of the effect, the variance,
    and the row of `inverse_lengths` for the gene's last dimension.
    """
    effect_scales, variances, last = genes
    for g in range(len(found)):
        for b in range(0, found.shape[1], LANES):
            effect = spread = filled(0.0)
            for k in range(len(products)):
                cosine = load(products, (k, g, b)) * load(inverse_lengths, (last[g, k], b))
                effect += cosine * effect_scales[g, k]
                left = magnitude(1.0 - cosine * cosine) * variances[g, k]
                spread += root(left) if add_sds else left
            store(found, (g, b), effect / ((spread if add_sds else root(spread)) + fudge))
