"""Quality control: how each array is distributed, and how like the others it is."""

from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core.arrays import Bools, Floats, Ints, centred, median, ratio, variance
from eigenarray.core.dataset import LOG2_PER_UNIT, Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.design.participation import experiment_of_test
from eigenarray.methods.quality.qc.near_copies import near_copies
from eigenarray.methods.quality.qc.residuals import FEWEST_GENES, residual_ratios
from eigenarray.methods.quality.qc.spec import Spec
from eigenarray.stats.structure.distances import Profiles

PERCENTILES = [5, 25, 50, 75, 95]
CORRELATION_GENES = 10_000
MA_ARRAYS = 16
MA_SPOTS = 10_000
CHIPS_SHOWN = 12
# Iglewicz and Hoaglin's limit for a z-score made of the median and the MAD.
OUTLIER_Z = 3.5
# The SD of normal values over their MAD.
SD_PER_MAD = 1.4826
OUTLIER_RATIO = 2
# Of the size of a sample's residuals to the typical size.
MISFIT_RATIO = 2
EXCESS_MISSING = 0.25
# In SDs of a typical gene.
UNEVEN_LEVELS = 0.5
# The median of n standard normal values has an SD of this over the root of n.
MEDIAN_ERROR = 1.2533


def _percentiles(values: Floats, stage: str) -> pd.DataFrame:
    """Of each sample's observed values, interpolated linearly as by NumPy and R."""
    found = np.empty((values.shape[1], len(PERCENTILES)))
    for own, sample in zip(found, values.T, strict=True):
        # A whole sort is several times quicker than NumPy's search for ten places. Gaps come last.
        ordered = np.sort(sample)
        last = max(int(ordered.searchsorted(np.nan)) - 1, 0)
        places, beyond = np.divmod(np.array(PERCENTILES) * last, 100)
        below, above = ordered[places], ordered[np.minimum(places + 1, last)]
        own[:] = below + (above - below) * beyond / 100
    return pd.DataFrame(found, columns=[f"{stage}_{share}" for share in PERCENTILES])


def _as_read(loaded: Dataset) -> tuple[pd.DataFrame, str]:
    """The percentiles and the scale before preparation, so that the matrix need not be kept."""
    return _percentiles(loaded.values, "before").set_axis(loaded.samples.index), loaded.scale


def neighbour_correlation(correlations: Floats) -> Floats:
    """Each sample's mean correlation with the one to three samples most like it.

    Only the nearest count, so that a small class is not taken for outliers.
    """
    others = np.nan_to_num(correlations, nan=-1.0)
    np.fill_diagonal(others, -np.inf)
    neighbours = int(np.clip(len(others) // 4, 1, 3))
    return np.sort(others, axis=1)[:, -neighbours:].mean(axis=1)


def unlike_the_rest(likeness: Floats) -> Bools:
    """Samples whose log(1 - r) is above the median by both `OUTLIER_Z` robust SDs and a ratio."""
    log_distance = np.log(np.maximum(1 - likeness, 1e-9))
    excess = log_distance - np.median(log_distance)
    limit = OUTLIER_Z * SD_PER_MAD * np.median(np.abs(excess))
    return excess > max(limit, np.log(OUTLIER_RATIO))


def _judged_by_model(job: Job) -> pd.Series | None:
    """Judge the training samples by the model that the test would fit, if there is one."""
    experiment = experiment_of_test(job.data, job.design)
    if experiment is None or job.data.scale in ("counts", "linear"):
        return None
    return residual_ratios(experiment.select_samples(job.data).values, experiment)


def _described(sets: list[Ints], correlations: Floats, ids: pd.Index) -> list[dict[str, Any]]:
    """Return each set of near copies, with its samples' names and their least correlation."""
    return [
        {"samples": ids[members], "correlation": correlations[np.ix_(members, members)].min()}
        for members in sets
    ]


def _ma_table(data: Dataset, likeness: Floats) -> pd.DataFrame:
    """Log ratio against intensity, for some spots of the arrays least like the others."""
    if "intensity" not in data.layers:
        raise InputError("MA plots need two-colour data. Set ma_plots to false.")
    spots = slice(None, None, ceil(len(data.genes) / MA_SPOTS))
    layers = {
        "a": data.layers["intensity"],
        "m_before": data.layers.get("before_lowess", data.values),
        "m_after": data.values,
    }
    least_alike = np.argsort(likeness, kind="stable")[:MA_ARRAYS]
    tables = []
    for array in np.sort(least_alike):
        measures = {name: layer[spots, array] for name, layer in layers.items()}
        tables.append(pd.DataFrame({"array": data.samples.index[array]} | measures))
    return pd.concat(tables).dropna().round(3)


def _relative_expression(data: Dataset) -> pd.DataFrame:
    """Percentiles of each sample's log2 values less their genes' medians over all samples."""
    if data.scale not in LOG2_PER_UNIT:
        raise InputError(
            "Relative log expression needs logs. Add a log step, or set relative_expression to "
            "false."
        )
    relative = data.values - median(data.values)[:, None]
    return _percentiles(relative, "relative") * LOG2_PER_UNIT[data.scale]


def _unevenness(data: Dataset) -> Floats:
    """The SD over each chip's tiles of their mean residual. A blemish raises it."""
    if not data.images:
        raise InputError("Chip images need CEL files. Set chip_images to false.")
    return np.nanstd(data.images["residual"], axis=(1, 2), dtype=np.float64)


def _chips_table(data: Dataset, unevenness: Floats) -> pd.DataFrame:
    """Each tile of the most uneven chips."""
    rows, columns = np.indices(data.images["residual"].shape[1:])
    places = {"row": rows.ravel(), "column": columns.ravel()}
    tables = []
    for array in np.sort(np.argsort(-unevenness, kind="stable")[:CHIPS_SHOWN]):
        tiles = {name: stack[array].ravel().astype(float) for name, stack in data.images.items()}
        tables.append(pd.DataFrame({"array": data.samples.index[array]} | places | tiles))
    return pd.concat(tables).round(3)


def _spread(levels: Floats, values: Floats) -> float:
    """The SD of the arrays' levels, against a typical gene's SD. Normalization makes it small."""
    between_arrays = float(np.nanstd(levels, ddof=1))
    typical_gene = np.nanmedian(np.sqrt(variance(values)))
    return float(ratio(between_arrays, typical_gene))


def _shifted_together(values: Floats) -> bool:
    """Whether the arrays' median departures from the genes' means vary by twice what chance gives.

    With few genes an array's own median is one gene's value, and as noisy. This one is not.
    """
    levels = np.nanmedian(centred(values), axis=0)
    return bool(_spread(levels, values) > 2 * MEDIAN_ERROR / np.sqrt(len(values)))


def compute(job: Job, spec: Spec) -> Findings:
    """Describe each sample's distribution and likeness to the others, and flag those apart.

    Likeness is the mean Pearson r with the nearest samples. A sample is an outlier if its
    log(1 - r) is far above the median, if it lacks far more values than the median sample, or if
    its residuals from the design's model are far larger than is typical.
    """
    assert job.loaded
    before, scale_before = _as_read(job.loaded())
    data = job.data.take_samples(job.display_order())
    ids = data.samples.index
    stride = ceil(len(data.genes) / CORRELATION_GENES)
    compared = data.take_genes(np.arange(0, len(data.genes), stride))
    correlations = 1 - Profiles(compared.values.T, "pearson").matrix()
    likeness = neighbour_correlation(correlations)
    missing = np.isnan(data.values).mean(axis=0)
    judged = _judged_by_model(job)
    ratios = np.full(len(ids), np.nan) if judged is None else judged.reindex(ids).to_numpy()
    flags = {
        "unlike": unlike_the_rest(likeness),
        "gapped": missing > np.median(missing) + EXCESS_MISSING,
        "misfit": ratios > MISFIT_RATIO,
    }
    outlier = np.any(list(flags.values()), axis=0)
    enough_genes = len(compared.genes) >= FEWEST_GENES
    copies = near_copies(correlations, data.samples, job.design) if enough_genes else []

    measures = {"outlier": outlier, "neighbour_correlation": likeness, "missing": missing}
    if judged is not None:
        measures["residual_ratio"] = ratios
    after = _percentiles(data.values, "after")
    parts = [pd.DataFrame(measures), before.loc[ids], after]
    if spec.relative_expression:
        parts.append(_relative_expression(data))
    tables = {
        "samples": pd.concat([part.set_axis(ids) for part in parts], axis=1),
        "correlation_matrix": pd.DataFrame(correlations.round(4), ids, ids.rename(None)),
    }
    if spec.ma_plots:
        tables["ma"] = _ma_table(data, likeness)
    if spec.chip_images:
        unevenness = _unevenness(data)
        tables["samples"]["chip_unevenness"] = unevenness
        tables["chips"] = _chips_table(data, unevenness)
    median_spread = _spread(after["after_50"].to_numpy(), data.values)
    summary = {
        "outliers": ids[outlier],
        "flagged_as": {reason: ids[flagged] for reason, flagged in flags.items()},
        "residual_limit": None if judged is None else MISFIT_RATIO,
        "near_copies": _described(copies, correlations, ids),
        "median_likeness": np.median(likeness),
        "missing": missing.mean(),
        "median_spread": median_spread,
        "uneven_levels": median_spread > UNEVEN_LEVELS and _shifted_together(compared.values),
        "scale_before": scale_before,
        "correlated_genes": len(compared.genes),
        "ma_arrays": min(MA_ARRAYS, len(ids)),
    }
    if spec.chip_images:
        summary["chips_shown"] = min(CHIPS_SHOWN, len(ids))
    return Findings(tables, summary)
