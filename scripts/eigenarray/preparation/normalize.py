"""Steps that change the scale or the distribution of values."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from eigenarray.core import arrays, columns
from eigenarray.core.arrays import Floats
from eigenarray.core.dataset import LOG2_PER_UNIT, Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.core.state import State
from eigenarray.design.blocks import block_means
from eigenarray.preparation import spec


def clip(data: Dataset, step: spec.Clip) -> Dataset:
    """min(max(x, low), high)."""
    return replace(data, values=np.clip(data.values, step.low, step.high))


def log(data: Dataset, step: spec.Log) -> Dataset:
    """log(x + offset)."""
    if data.scale not in ("linear", "counts"):
        hint = " If the study has no steps of its own, write prepare: []." if data.fitted else ""
        raise InputError(f"The values are already on the {data.scale} scale.{hint}")
    if count := np.count_nonzero(data.values <= -step.offset):
        gene, sample = np.unravel_index(np.nanargmin(data.values), data.values.shape)
        raise InputError(
            f"{count:,} values are 0 or less and have no log, such as gene "
            f"'{data.genes.index[gene]}' in '{data.samples.index[sample]}'. "
            "Put a clip step with a positive floor first."
        )
    logarithm = np.log2 if step.to == "log2" else np.log10
    return replace(data, values=logarithm(data.values + step.offset), scale=step.to)


def linear_values(values: Floats, scale: str) -> Floats:
    """The values with any log undone."""
    if scale == "standardized":
        raise InputError("Standardized values cannot be put on the linear scale.")
    if scale not in LOG2_PER_UNIT:
        return values
    # Rounded, so that a value that was exactly on a threshold before its log still is.
    mantissa, exponent = np.frexp(np.exp2(values * LOG2_PER_UNIT[scale]))
    return np.ldexp(np.round(mantissa * 2**44) / 2**44, exponent)


def unlog(data: Dataset, step: spec.Unlog) -> Dataset:
    """base^x - offset, and never less than 0."""
    if data.scale not in LOG2_PER_UNIT:
        raise InputError(f"The values are on the {data.scale} scale, not on a log scale.")
    values = np.maximum(linear_values(data.values, data.scale) - step.offset, 0)
    return replace(data, values=values, scale=step.to)


def blank_zeros(data: Dataset, _: spec.BlankZeros) -> Dataset:
    """Zeros become missing values."""
    return replace(data, values=np.where(data.values == 0, np.nan, data.values))


def _middle(values: Floats, step: spec.Centre, axis: int) -> Floats:
    return arrays.mean(values, axis) if step.by == "mean" else arrays.median(values, axis)


def learn_centre(training: Dataset, step: spec.Centre) -> State:
    """Each gene's middle. An array brings its own."""
    return {"middles": _middle(training.values, step, axis=1)} if step.of == "genes" else {}


def centre(data: Dataset, step: spec.Centre, middles: Floats | None = None) -> Dataset:
    """x - middle."""
    middle = _middle(data.kept, step, axis=0) if middles is None else middles[:, None]
    # Differences survive centring and ratios do not, so only a log scale keeps its meaning.
    scale = data.scale if data.scale in LOG2_PER_UNIT else "standardized"
    return replace(data, values=data.values - middle, scale=scale)


def _parts(data: Dataset, column: str | None) -> NDArray[np.str_]:
    """Each sample's cell in this column. With no column, all are of one part."""
    if not column:
        return np.full(len(data.samples), "")
    return columns.column(data.samples, column).to_numpy(dtype=str)


def _spread(values: Floats, axis: int) -> Floats:
    """The SD, or 1 where nothing varies."""
    return np.where(arrays.varies(values, axis), np.sqrt(arrays.variance(values, axis)), 1.0)


def learn_standardize(training: Dataset, step: spec.Standardize) -> State:
    """Each gene's mean and SD in each part. An array brings its own."""
    parts = _parts(training, step.within)
    if step.of == "arrays":
        return {}
    names = np.unique(parts)
    values = [training.take_samples(parts == name).values for name in names]
    return {
        "parts": names,
        "means": np.array([arrays.mean(own) for own in values]),
        "spreads": np.array([_spread(own, axis=1) for own in values]),
    }


def standardize(data: Dataset, step: spec.Standardize, **learnt: np.ndarray) -> Dataset:
    """(x - mean) / SD."""
    if step.of == "arrays":
        values = (data.values - arrays.mean(data.kept, axis=0)) / _spread(data.kept, axis=0)
        return replace(data, values=values, scale="standardized")
    parts = _parts(data, step.within)
    if unknown := sorted(set(parts.tolist()) - set(learnt["parts"])):
        raise InputError(
            f"No training sample has {listing(unknown)} in column '{step.within}', so there is "
            "nothing to scale by."
        )
    values = np.empty_like(data.values)
    for part, means, spreads in zip(
        learnt["parts"], learnt["means"], learnt["spreads"], strict=True
    ):
        own = parts == part
        values[:, own] = (data.values[:, own] - means[:, None]) / spreads[:, None]
    return replace(data, values=values, scale="standardized")


def learn_remove_block(training: Dataset, step: spec.RemoveBlock) -> State:
    """Genes x blocks: the block's mean less the overall mean."""
    names, blocks = np.unique(_parts(training, step.column), return_inverse=True)
    shifts = block_means(training.values, blocks) - arrays.mean(training.values)[:, None]
    return {"blocks": names, "shifts": np.nan_to_num(shifts)}


def remove_block(
    data: Dataset, step: spec.RemoveBlock, blocks: NDArray[np.str_], shifts: Floats
) -> Dataset:
    """x - its block's shift. A block that had no training sample stays as it is."""
    own = _parts(data, step.column)
    values = data.values.copy()
    for block, shift in zip(blocks, shifts.T, strict=True):
        values[:, own == block] -= shift[:, None]
    return replace(data, values=values)


def _ordered(sample: Floats) -> Floats:
    return np.sort(sample[~np.isnan(sample)])


def learn_quantile(training: Dataset, _: spec.Quantile) -> State:
    """The mean of the arrays' quantiles, at as many points as there are genes."""
    kept = training.kept
    grid = np.linspace(0, 1, len(kept))
    total = np.zeros(len(grid))
    for sample in kept.T:
        own = _ordered(sample)
        total += np.interp(grid, np.linspace(0, 1, len(own)), own)
    return {"target": total / kept.shape[1]}


def quantile(data: Dataset, _: spec.Quantile, target: Floats) -> Dataset:
    """Each value becomes the target's quantile at its rank (Bolstad et al. 2003).

    As limma's normalizeQuantiles: ties share a value, and gaps stretch an array's ranks.
    """
    grid = np.linspace(0, 1, len(target))
    values = np.empty_like(data.values)
    for place, sample in enumerate(data.kept.T):
        own = _ordered(sample)
        distinct, first, ties = np.unique(own, return_index=True, return_counts=True)
        ranks = (first + (ties - 1) / 2) / max(len(own) - 1, 1)
        values[:, place] = np.interp(
            data.values[:, place], distinct, np.interp(ranks, grid, target)
        )
    return replace(data, values=values)
