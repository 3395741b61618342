"""Decides, without labels, whether arrays are raw or were normalized before.

A brighter scan raises every part of an array: its dim genes, its bright ones and its stable ones.
Normalization pins at least one of those, and biology moves them by different amounts. So only the
difference that all the parts share counts as a sign of raw arrays.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from eigenarray.core import arrays
from eigenarray.core.arrays import Floats
from eigenarray.core.dataset import LOG2_PER_UNIT, Dataset
from eigenarray.core.looks import adds_up_to_a_million, count_offset
from eigenarray.preparation import align
from eigenarray.preparation.normalize import linear_values

LEVEL_QUANTILES = [0.1, 0.25, 0.5, 0.75, 0.9]
# An array of greater spread is wider between each of these and the next.
WIDTH_QUANTILES = [0.02, 0.25, 0.5, 0.75, 0.98]
QUIET_QUANTILE = 0.1
# Each array is compared with at most this many others.
MOST_COMPARED = 100
# Limits of `_evidence`: for arrays to be taken as raw, and for that to be beyond doubt.
RAW = 1 / 3
CLEARLY_RAW = 1 / 2
# The most extreme of many arrays lies about three SDs out.
WEIGHT_OF_ONE = 1 / 3
# Quantile normalization leaves a percentile this close in all arrays, in log2.
SAME_PERCENTILE = 0.003
# How often arrays that agree are taken to differ.
FALSE_ALARMS = 1e-3
# A shift's error, over that of a plain mean of the stable genes: 1.3 to 1.6 on simulated noise.
SELECTION_COST = 1.5
# Smaller differences do not matter: as a share of the noise, and in slope.
LEAST_SHARE_OF_NOISE = 0.1
LEAST_SLOPE = 0.03
# Methods that only scale each array, such as TMM and MAS5, leave slopes that differ by less.
LEAST_SLOPE_ALONE = 0.05


@dataclass(frozen=True)
class Verdict:
    """What the values say of the need for alignment."""

    raw: bool = False
    # Whether raw arrays differ in spread, and not only in level.
    spread: bool = False
    # Whether the opposite decision could be defended too.
    in_doubt: bool = False


def _beyond_chance(estimates: Floats, error: float, least: float) -> bool:
    """Whether the samples scatter, or one stands apart, by more than error and `least` allow."""
    df = len(estimates) - 1
    scatter = np.var(estimates, ddof=1) > error**2 * chdtri(df, FALSE_ALARMS) / df + least**2
    return bool(scatter or np.abs(estimates - np.median(estimates)).max() > 5 * (error + least))


def _noise(aligned: Floats) -> float:
    """The robust SD of a gene among the samples."""
    count = aligned.shape[1]
    return float(
        1.4826 * np.nanmedian(np.abs(arrays.centred(aligned))) * np.sqrt(count / (count - 1))
    )


def _shared(measures: Floats) -> Floats:
    """Return, for pairs of arrays, the least difference of any measure, or 0 if signs disagree.

    `measures` is measures x samples. The result is samples x the samples compared with.
    """
    others = arrays.evenly_spaced(measures.T, MOST_COMPARED).T
    differences = measures[:, :, None] - others[:, None, :]
    return np.maximum(differences.min(axis=0), 0) + np.minimum(differences.max(axis=0), 0)


def _as_sd(differences: Floats) -> float:
    """Return the SD of values that have these differences between pairs."""
    count = len(differences)
    return float(np.sqrt(np.mean(differences**2) / 2 * count / (count - 1)))


def _quiet_sd(logs: Floats) -> float:
    """Return the SD of the quiet genes, allowing for those that only look quiet in few samples."""
    df = np.maximum(arrays.observed_count(logs) - 1, 1)
    by_chance = chdtri(df, 1 - QUIET_QUANTILE) / df
    return float(np.sqrt(np.nanquantile(arrays.variance(logs) / by_chance, QUIET_QUANTILE)))


def _evidence(measures: Floats, quiet_sd: float) -> float:
    """Return the difference that all `measures` (measures x samples) share, from 0 to about 1.

    It is taken relative to the geometric mean of two yardsticks. One is the largest difference of
    any measure, which is far larger where biology is the cause. The other is the SD of the quiet
    genes, which a filter for variable genes raises along with the differences that it makes.
    """
    yardstick = np.sqrt(measures.std(axis=1, ddof=1).max() * quiet_sd)
    shared = _shared(measures)
    # One array far from many others adds little to their SD.
    furthest = np.abs(np.median(shared, axis=1)).max()
    alone = furthest / max(np.sqrt(np.ptp(measures, axis=1).max() * quiet_sd), 1e-9)
    return float(max(_as_sd(shared) / max(yardstick, 1e-9), WEIGHT_OF_ONE * alone))


def _level_evidence(logs: Floats, quiet_sd: float) -> float | None:
    """Return the evidence of a difference in level, or None if the stable genes show none."""
    reference = align.learn(logs, spread=False)
    shifts, _ = reference.lines(logs)
    noise = _noise(reference.aligned(logs))
    error = SELECTION_COST * noise / np.sqrt(len(reference.genes))
    if not _beyond_chance(shifts, error, max(align.LEAST_SHIFT, LEAST_SHARE_OF_NOISE * noise)):
        return None
    quantiles = np.nanquantile(logs, LEVEL_QUANTILES, axis=0)
    return _evidence(np.vstack([quantiles, shifts]), quiet_sd)


def _beside(slopes: Floats, widths: Floats) -> Floats:
    """Stack the samples' `slopes` and their `widths` (parts x samples), all on one scale."""
    widths = widths[widths.min(axis=1) > 0]
    return np.vstack([slopes, widths / widths.mean(axis=1, keepdims=True)])


def _spread_evidence(logs: Floats, quiet_sd: float) -> float | None:
    """Return the evidence of a difference in spread, or None if they show none overall."""
    reference = align.learn(logs, spread=True)
    _, slopes = reference.lines(logs)
    profile_sd = reference.means.std()
    noise = _noise(reference.aligned(logs))
    error = SELECTION_COST * noise / np.sqrt(len(reference.genes)) / profile_sd
    quantiles = np.nanquantile(logs, WIDTH_QUANTILES, axis=0)
    overall = _beside(slopes, quantiles[-1:] - quantiles[:1])
    if not _beyond_chance(np.median(_shared(overall), axis=1), error, LEAST_SLOPE):
        return None
    measures = _beside(slopes, np.diff(quantiles, axis=0))
    if not _beyond_chance(np.median(_shared(measures), axis=1), 0, LEAST_SLOPE_ALONE):
        return 0.0
    return _evidence(measures * profile_sd, quiet_sd)


def _compared_logs(data: Dataset) -> Floats | None:
    """Return the log2 values of the usable genes in the training arrays, if there are enough."""
    logs = align.measured_logs(data.take_samples(~data.held_out))
    logs = logs[:, arrays.varies(logs, axis=0)]
    if logs.shape[1] < 2 or len(usable := align.usable_genes(logs)) < align.FEWEST_GENES:
        return None
    logs = logs[usable] * LOG2_PER_UNIT.get(data.scale, 1.0)
    return logs[:, arrays.varies(logs, axis=0)]


def _are_logs_of_counts(data: Dataset) -> bool:
    if data.scale not in LOG2_PER_UNIT or np.isnan(data.values).any():
        return False
    return bool(count_offset(data.values, data.scale))


def _are_parts_per_million(data: Dataset) -> bool:
    """Whether these are TPM or CPM, or their logs, that were not then given one distribution."""
    linear = linear_values(data.training, data.scale)
    if not any(adds_up_to_a_million(linear - offset) for offset in (0, 1)):
        return False
    return bool(np.ptp(np.log2(np.nanquantile(linear, 0.9, axis=0) + 1)) > SAME_PERCENTILE)


def compare_arrays(data: Dataset) -> Verdict:
    """Judge the training arrays of `data`, whose values are logs or linear, and not counts."""
    if data.normalized or data.scale == "standardized" or (logs := _compared_logs(data)) is None:
        return Verdict()
    low, median, high = np.nanquantile(logs, [0.25, 0.5, 0.75], axis=0)
    # Log ratios have no profile in common, and their spread is the biology.
    has_profile = arrays.mean(logs - median).std() >= 2 * _noise(logs - median)
    quiet_sd = _quiet_sd(logs)
    level = _level_evidence(logs, quiet_sd)
    if not has_profile and (np.abs(median) < (high - low) / 2).all():
        return Verdict(in_doubt=level is not None and level > RAW)
    spread = _spread_evidence(logs, quiet_sd) if has_profile else None
    if level is None and spread is None:
        return Verdict()
    # Values that turn back into whole counts cannot have been normalized.
    evidence = 1.0 if _are_logs_of_counts(data) else max(level or 0, spread or 0)
    if evidence > RAW:
        return Verdict(raw=True, spread=spread is not None, in_doubt=evidence < CLEARLY_RAW)
    # Equal totals correct only for depth. Like counts, they still need correction for composition.
    return Verdict(raw=level is not None and _are_parts_per_million(data), in_doubt=True)
