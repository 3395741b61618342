"""Arrays laid out for the kernels that work on `LANES` genes, or draws, at once."""

import math

import numpy as np

from eigenarray.core.arrays import Floats

# Four of the widest registers: enough sums under way at once to hide each one's delay.
LANES = 32
CACHE_LINE = 64


def padded(count: int) -> int:
    """Return the least multiple of `LANES` that is at least `count`."""
    return math.ceil(count / LANES) * LANES


def aligned(*shape: int) -> np.ndarray:
    """Return an empty array that starts on a cache line, so that no load of lanes straddles two."""
    size = 8 * math.prod(shape)
    memory = np.empty(size + CACHE_LINE, np.uint8)
    return np.ndarray(shape, np.float64, memory, -memory.ctypes.data % CACHE_LINE)


def in_lanes(across: Floats) -> Floats:
    """Return rows x genes as runs of genes x rows x `LANES`, with zeros after the last gene."""
    rows, genes = across.shape
    whole = np.zeros((rows, padded(genes)))
    whole[:, :genes] = across
    runs = aligned(padded(genes) // LANES, rows, LANES)
    runs[:] = whole.reshape(rows, -1, LANES).swapaxes(0, 1)
    return runs


def unit_scales(squares: Floats) -> Floats:
    """Return for each gene a factor that brings its sum of `squares` near 1.

    The factors are powers of two, so that scaling by them rounds nothing.
    """
    return np.ldexp(1.0, -np.frexp(np.sqrt(squares))[1])
