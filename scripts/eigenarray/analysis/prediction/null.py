"""The loop that puts shuffled outcomes through a whole cross-validation."""

from collections.abc import Callable, Iterable
from itertools import groupby

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.parallel import Share
from eigenarray.stats.nulls.relabelling import TILE, Relabellings


def null_distribution(
    statistic: Callable[[Ints], Floats | float], shuffles: Relabellings, share: Share, width: int
) -> Floats:
    """Return shuffles x `width`: the statistic of each shuffle in this share, and 0 for the others.

    `statistic` takes one shuffle's labels, and returns `width` numbers.
    """

    def work(numbers: Iterable[int]) -> Floats:
        null = np.zeros((shuffles.count, width))
        for tile_number, in_tile in groupby(numbers, lambda number: number // TILE):
            tile = shuffles.tile(tile_number)
            for number in in_tile:
                null[number] = statistic(tile[number % TILE])
        return null

    return np.sum(share.run(work, shuffles.count), axis=0)
