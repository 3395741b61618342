"""How well each gene separates the classes in many training sets.

A training set's class sums are those of a larger set, less the samples that it leaves out.
"""

from math import ceil

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints, centred, chunks
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.layout import aligned

NO_SPREAD = 1e-12
UNRANKED = -1e300
# This many genes go through all splits together, while they are in the processor's cache.
BLOCK = 128
# The layers of the sums. Each is made from the one before.
NOBODY, EVERYONE, OUTER, INNER = range(4)


@njit(cache=True, nogil=True)
def _with(value: float, sign: float, n: float, s: float, q: float) -> tuple[float, float, float]:
    """A count, a sum and a sum of squares, plus or minus one value. A gap changes none."""
    seen = value == value
    value = value if seen else 0.0
    return n + (sign if seen else 0.0), s + sign * value, q + sign * value * value


@njit(cache=True, nogil=True)
def _add(x: Floats, rows: Ints, start: int, stop: int, sign: float, sums: Floats) -> None:
    """Add or subtract the samples `rows[start:stop]`. `sums` is n, sums and squares, end to end."""
    # Memory sets the pace, so each pass over the sums takes four samples.
    in_fours = stop - (stop - start) % 4
    for i in range(start, in_fours, 4):
        first, second, third, fourth = rows[i], rows[i + 1], rows[i + 2], rows[i + 3]
        for g in range(BLOCK):
            n, s, q = _with(x[first, g], sign, sums[g], sums[BLOCK + g], sums[2 * BLOCK + g])
            n, s, q = _with(x[second, g], sign, n, s, q)
            n, s, q = _with(x[third, g], sign, n, s, q)
            sums[g], sums[BLOCK + g], sums[2 * BLOCK + g] = _with(x[fourth, g], sign, n, s, q)
    for i in range(in_fours, stop):
        row = rows[i]
        for g in range(BLOCK):
            n, s, q = _with(x[row, g], sign, sums[g], sums[BLOCK + g], sums[2 * BLOCK + g])
            sums[g], sums[BLOCK + g], sums[2 * BLOCK + g] = n, s, q


@njit(cache=True, nogil=True, error_model="numpy")
def _f_scores(sums: Floats, work: Floats, scores: Floats) -> None:
    """Between-class over within-class sum of squares, times the residual degrees of freedom."""
    for g in range(4 * BLOCK):
        work[g] = 0.0
    for label in range(len(sums)):
        for g in range(BLOCK):
            n, s, q = sums[label, g], sums[label, BLOCK + g], sums[label, 2 * BLOCK + g]
            work[g] += n
            work[BLOCK + g] += s
            work[2 * BLOCK + g] += q
            work[3 * BLOCK + g] += s * s / n if n > 0.0 else np.nan
    for g in range(BLOCK):
        n, total, squares = work[g], work[BLOCK + g], work[2 * BLOCK + g]
        fitted = work[3 * BLOCK + g]
        between = n * fitted - total * total
        floor = NO_SPREAD * (squares + 1e-3)
        within = squares - fitted if squares - fitted > floor else floor
        f = between * (n - len(sums)) / (n * within)
        scores[g] = f if between > n * floor else UNRANKED


@njit(cache=True, nogil=True, error_model="numpy")
def _marker_scores(sums: Floats, label: int, pooled: bool, rest: Floats, scores: Floats) -> None:
    """One class against the rest, signed: Student's t or signal-to-noise."""
    for g in range(3 * BLOCK):
        rest[g] = 0.0
    for other in range(len(sums)):
        if other != label:
            for g in range(3 * BLOCK):
                rest[g] += sums[other, g]
    for g in range(BLOCK):
        n1, s1, q1 = sums[label, g], sums[label, BLOCK + g], sums[label, 2 * BLOCK + g]
        n0, s0, q0 = rest[g], rest[BLOCK + g], rest[2 * BLOCK + g]
        floor = NO_SPREAD * (q1 + q0 + 1e-3)
        a1 = max(q1 - s1 * s1 / n1, floor)
        a0 = max(q0 - s0 * s0 / n0, floor)
        if pooled:
            noise = np.sqrt((a1 + a0) / max(n1 + n0 - 2, 1.0) * (1 / n1 + 1 / n0))
        else:
            noise = np.sqrt(a1 / max(n1 - 1, 1.0)) + np.sqrt(a0 / max(n0 - 1, 1.0))
        score = (s1 / n1 - s0 / n0) / noise
        scores[g] = score if (n1 > 0.0) & (n0 > 0.0) else UNRANKED


@njit(cache=True, nogil=True)
def _score_any(
    blocks: Floats,
    layers: Ints,
    rows: Ints,
    starts: Ints,
    pooled: bool,
    sums: Floats,
    work: Floats,
    scores: Floats,
) -> None:
    """Fill `scores`: splits x 1 for F or else classes x blocks x genes.

    Step 0 adds up all samples. Each later one is a split: the layer above, less some samples.
    A step's samples of one class are those of `rows` from one of `starts` to the next.
    """
    classes = sums.shape[1]
    for block in range(len(blocks)):
        for step in range(len(layers)):
            layer = layers[step]
            for label in range(classes):
                totals = sums[layer, label]
                above = sums[layer - 1, label]
                for g in range(3 * BLOCK):
                    totals[g] = above[g]
                run = step * classes + label
                sign = -1.0 if step else 1.0
                _add(blocks[block], rows, starts[run], starts[run + 1], sign, totals)
            if step and scores.shape[1] == 1:
                _f_scores(sums[layer], work, scores[step - 1, 0, block])
            elif step:
                for label in range(classes):
                    _marker_scores(sums[layer], label, pooled, work, scores[step - 1, label, block])


@njit(cache=True, nogil=True, error_model="numpy")
def _score_two(
    blocks: Floats,
    layers: Ints,
    rows: Ints,
    starts: Ints,
    sizes: Ints,
    sums: Floats,
    scores: Floats,
) -> None:
    """As `_score_any`, for F of two classes with no gaps. That takes three sums in place of six.

    They are each class's sum, and the sum of all squares. Every run of `rows` is in fours, and
    `sizes` has the two classes' sizes after each step.
    """
    nobody = blocks.shape[1] - 1
    for block in range(len(blocks)):
        for step in range(len(layers)):
            layer = layers[step]
            start, middle, stop = starts[2 * step], starts[2 * step + 1], starts[2 * step + 2]
            needed_below = step + 1 < len(layers) and layers[step + 1] > layer
            lone = nobody
            if stop - start == 4 and rows[start + 1] == nobody and not needed_below:
                # A single sample is taken off in passing, and the sums are not stored.
                lone = rows[start]
                layer -= 1
            else:
                for g in range(3 * BLOCK):
                    sums[layer, g] = sums[layer - 1, g]
                sign = -1.0 if step else 1.0
                for i in range(start, stop, 4):
                    offset = 0 if i < middle else BLOCK
                    first, second, third, fourth = rows[i], rows[i + 1], rows[i + 2], rows[i + 3]
                    for g in range(BLOCK):
                        a, b = blocks[block, first, g], blocks[block, second, g]
                        c, d = blocks[block, third, g], blocks[block, fourth, g]
                        sums[layer, offset + g] += sign * ((a + b) + (c + d))
                        sums[layer, 2 * BLOCK + g] += sign * ((a * a + b * b) + (c * c + d * d))
            if not step:
                continue
            n0, n1 = sizes[step, 0], sizes[step, 1]
            weight = n0 * n1 / (n0 + n1)
            for g in range(BLOCK):
                value = blocks[block, lone, g]
                s0 = sums[layer, g] - (value if start < middle else 0.0)
                s1 = sums[layer, BLOCK + g] - (0.0 if start < middle else value)
                squares = sums[layer, 2 * BLOCK + g] - value * value
                mean0, mean1 = s0 * (1 / n0), s1 * (1 / n1)
                between = weight * (mean1 - mean0) * (mean1 - mean0)
                within = squares - s0 * mean0 - s1 * mean1
                floor = NO_SPREAD * (squares + 1e-3)
                f = between * (n0 + n1 - 2) / (within if within > floor else floor)
                scores[step - 1, 0, block, g] = f if between > floor else UNRANKED


@njit(cache=True, nogil=True)
def _list_steps(
    labels: Ints, left_out: Bools, inner: Bools, multiple: int, steps: tuple[Ints, Ints, Ints, Ints]
) -> None:
    layers, rows, starts, sizes = steps
    classes = sizes.shape[1]
    outer = end = 0
    for step in range(len(layers)):
        split = step - 1
        nested = step > 0 and inner[split]
        if step and not nested:
            outer = split
        layers[step] = INNER if nested else OUTER if step else EVERYONE
        for label in range(classes):
            start = end
            for sample in range(len(labels)):
                member = labels[sample] == label
                out = step > 0 and left_out[split, sample]
                sizes[step, label] += member & (not out)
                rows[end] = sample
                end += member & (step == 0 or (out and not (nested and left_out[outer, sample])))
            while (end - start) % multiple:
                rows[end] = len(labels)
                end += 1
            starts[step * classes + label + 1] = end


def _steps(
    labels: Ints, classes: int, left_out: Bools, inner: Bools, multiple: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """The layers, rows, starts and sizes that the kernels take. The first split is an outer one.

    Each run of rows is filled up to a multiple with the number that follows the last sample's.
    """
    count = len(left_out) + 1
    steps = (
        np.empty(count, np.int64),
        np.empty(count * (len(labels) + classes * multiple), np.int64),
        np.zeros(count * classes + 1, np.int64),
        np.zeros((count, classes), np.int64),
    )
    _list_steps(labels, left_out, inner, multiple, steps)
    return steps


class Separation:
    """Scores the genes of `x`, which is samples x genes."""

    def __init__(self, x: Floats) -> None:
        samples, genes = x.shape
        # Zeros fill up the last block, and make one more sample, which changes no sum.
        self._blocks = aligned(ceil(genes / BLOCK), samples + 1, BLOCK)
        self._complete = True
        for block, columns in zip(self._blocks, chunks(genes, BLOCK), strict=True):
            # Shifting or scaling a gene changes no score; it only keeps the sums well conditioned.
            deviations = centred(np.ascontiguousarray(x[:, columns]), axis=0)
            reach = np.fmax.reduce(np.abs(deviations), axis=0)
            block[:] = 0.0
            block[:samples, : len(reach)] = deviations / np.where(reach > 0, reach, 1.0)
            self._complete &= not np.isnan(deviations).any()

    def scores(
        self, labels: Ints, left_out: Bools, inner: Bools, *, pooled: bool, per_class: bool
    ) -> Floats:
        """Splits x classes x genes: Student's t against the rest if `pooled`, else signal-to-noise.

        If `pooled` and not `per_class`, F stands for all classes. The columns that follow the last
        gene mean nothing.
        """
        classes = int(labels.max()) + 1
        lists = 1 if pooled and not per_class else classes
        scores = aligned(len(left_out), lists, len(self._blocks), BLOCK)
        if lists == 1 and classes == 2 and self._complete:
            # Inner splits that come without their outer one are worked out from all samples.
            inner = inner & np.logical_or.accumulate(~inner)
            sums = aligned(INNER + 1, 3 * BLOCK)
            sums[NOBODY] = 0.0
            _score_two(self._blocks, *_steps(labels, classes, left_out, inner, 4), sums, scores)
        else:
            layers, rows, starts, _ = _steps(labels, classes, left_out, np.zeros_like(inner), 1)
            sums = aligned(OUTER + 1, classes, 3 * BLOCK)
            sums[NOBODY] = 0.0
            work = aligned(4 * BLOCK)
            _score_any(self._blocks, layers, rows, starts, pooled, sums, work, scores)
        return scores.reshape(len(left_out), lists, -1)
