"""Shuffled copies of a matrix: controls that keep its values and lose its structure."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
import pandas as pd
import scipy
from scipy.special import ndtri

from eigenarray.core.arrays import Floats, Ints, median, observed_count, standardized
from eigenarray.core.parallel import with_progress
from eigenarray.stats.nulls.p_value import permutation_p_value

Within = Literal["genes", "samples", "matrix"]
SHUFFLED_CONTROLS = 5


def shuffled(values: Floats, within: Within, generator: np.random.Generator) -> Floats:
    """Return genes x samples with the values permuted `within` each gene, each sample or all.

    Gaps stay where they are.
    """
    if within == "samples":
        return shuffled(values.T, "genes", generator).T
    rows = values if within == "genes" else values.reshape(1, -1)
    seen = ~np.isnan(rows)
    order = np.argsort(np.where(seen, generator.random(rows.shape), np.inf), axis=1)
    mixed = np.take_along_axis(rows, order, axis=1)
    copy = rows.copy()
    copy[seen] = mixed[~np.isnan(mixed)]
    return copy.reshape(values.shape)


def block_frame(blocks: Ints, others: Floats | None = None) -> Floats:
    """Return an orthonormal basis in columns: the blocks' means, then contrasts within blocks.

    `blocks` has each sample's block. The contrasts are `others` (samples x contrasts) made
    orthonormal, or by default a fixed set that completes the basis.
    """
    if others is None:
        _, first_of_each = np.unique(blocks, return_index=True)
        others = np.delete(np.eye(len(blocks)), first_of_each, axis=1)
    q, r = np.linalg.qr(np.column_stack([blocks[:, None] == np.unique(blocks), others]))
    return q * np.sign(np.diag(r))


@lru_cache(maxsize=1)
def _fixed_frame(blocks: tuple[int, ...]) -> Floats:
    return block_frame(np.array(blocks))


def rotated(values: Floats, blocks: Ints, generator: np.random.Generator) -> Floats:
    """Return genes x samples under a random rotation that keeps each gene's mean in each block.

    Every variance and every correlation between genes stays exactly as it was, and any
    classes among the samples are lost. If samples come from one multivariate normal, apart from
    their block's mean, the data and their rotations are exchangeable, which makes a test against
    them exact (Langsrud 2005). There may be no gaps.
    """
    directions = generator.normal(size=(len(blocks), len(blocks) - blocks.max() - 1))
    return values @ (_fixed_frame(tuple(blocks.tolist())) @ block_frame(blocks, directions).T)


def normal_scores(values: Floats) -> Floats:
    """Return each row's ranks as normal quantiles, Phi^-1((rank - 1/2) / n).

    Tied values share a score, and gaps stay.
    """
    size = values.shape[1]
    order = np.argsort(values, axis=1)
    scores = np.empty(values.shape)
    np.put_along_axis(scores, order, ndtri((np.arange(size) + 0.5) / size), axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    uneven = ~(ordered[:, 1:] > ordered[:, :-1]).all(axis=1) | np.isnan(ordered[:, -1])
    if uneven.any():
        ranks = scipy.stats.rankdata(values[uneven], axis=1, nan_policy="omit")
        scores[uneven] = ndtri((ranks - 0.5) / observed_count(ranks)[:, None])
    return scores


def equally_noisy(values: Floats) -> Floats:
    """Return genes x samples standardized, with every sample scaled to the same median deviation.

    Rotations spread noise evenly, so against them a few noisy arrays would pass for a class.
    The scaling shapes the data too, so controls must pass through it as well.
    """
    for _ in range(3):
        values = standardized(values)
        spread = median(np.abs(values).T)
        values = values / np.where(spread > 0, spread, 1)
    return standardized(values)


def against_controls(
    observed: Sequence[float],
    search: Callable[[Floats], Sequence[float]],
    values: Floats,
    blocks: Ints,
    n_rotations: int,
    generator: np.random.Generator,
) -> tuple[Floats, pd.DataFrame]:
    """Run a search on controls, and return each measure's p-value and the controls' scores.

    The p-values come from the rotations. The score is the first measure, and is given for a few
    shuffled copies too.

    Args:
        observed: The measures that the search gave on the data. Higher is more extreme.
        search: The function from genes x samples to those measures.
        values: Genes x samples, with no gaps.
        blocks: Each sample's block, numbered from 0.
        n_rotations: The number of rotated controls.
        generator: The source of the random rotations and shuffles.
    """
    tries = with_progress(range(n_rotations))
    of_rotated = np.array([search(rotated(values, blocks, generator)) for _ in tries])
    of_shuffled = [
        search(shuffled(values, "genes", generator))[0] for _ in range(SHUFFLED_CONTROLS)
    ]
    kinds = ["rotated"] * n_rotations + ["shuffled"] * len(of_shuffled)
    table = pd.DataFrame({"control": kinds, "score": [*of_rotated[:, 0], *of_shuffled]})
    as_high = np.sum(of_rotated >= observed, axis=0)
    return permutation_p_value(as_high, n_rotations), table
