"""Brings a whole cohort onto the training scale, gene by gene.

The model's own steps are passed over: their floors and quantiles belong to its platform, and
whatever they shift or stretch is set by the training means and spreads.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from eigenarray.analysis.stored import scales
from eigenarray.analysis.stored.intake import Intake
from eigenarray.analysis.stored.matching import matched
from eigenarray.analysis.stored.model import MOST_MISSING, StoredModel
from eigenarray.analysis.stored.ranges import Axis
from eigenarray.analysis.stored.reference import FEWEST_TO_ALIGN
from eigenarray.core import arrays
from eigenarray.core.arrays import Bools, Floats
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.preparation.run import apply_steps

FEWEST_SAMPLES = 20
# The genes that a platform lacks are estimated up to this share, from at least this many others.
MOST_ABSENT = 0.75
FEWEST_PRESENT = 5
# Unlogged values with zeros have this quantile of the positive ones added before the log.
OFFSET_QUANTILE = 0.25


def _log2(data: Dataset) -> Floats:
    """Return the values in log2, genes x samples, with counts as shares of their library."""
    values = data.values
    if data.scale == "counts":
        values = arrays.ratio(values, np.nansum(values, axis=0))
    if data.scale in scales.UNLOGGED and (values <= 0).any() and (values > 0).any():
        values = np.maximum(values, 0) + np.quantile(values[values > 0], OFFSET_QUANTILE)
    return scales.to_log2(values, data.scale)


def _levelled(intake: Intake, logs: Floats) -> Floats:
    """Take out each sample's median difference from the cohort in the reference genes."""
    reference = intake.reference
    if not reference or reference.levels:
        return logs
    own = logs[intake.symbols.index.get_indexer(reference.genes)]
    if arrays.varies(own).sum() < FEWEST_TO_ALIGN:
        return logs
    return logs - np.nan_to_num(arrays.median(arrays.centred(own), axis=0))


def _standardized(intake: Intake, data: Dataset, usable: Bools, *, unlogged: bool) -> Floats:
    """Return samples x `intake.genes` with mean 0 and SD 1 over the `usable` samples.

    A gene that is constant, or that most of them lack, has no value.
    """
    logged = replace(data, values=np.where(usable, _log2(data), np.nan), scale="log2", layers={})
    logs = _levelled(intake, matched(intake.symbols, logged).values)
    values = logs[intake.symbols.index.get_indexer(intake.genes)]
    if unlogged:
        values = scales.from_log2(values, "linear")
    measured = arrays.varies(values) & (arrays.observed_count(values) >= usable.sum() / 2)
    spreads = np.where(measured, np.sqrt(arrays.variance(values)), np.nan)
    return np.asarray(arrays.centred(values) / spreads[:, None]).T


def _filled(standard: Floats, axis: Axis | None) -> Floats:
    """Estimate the genes that the platform lacks from those that it has, if there are enough.

    Left as gaps, they would draw every score towards the training mean.
    """
    absent = np.isnan(standard).all(axis=0)
    if not axis or absent.mean() > MOST_ABSENT or np.sum(~absent) < FEWEST_PRESENT:
        return standard
    well_measured = np.isnan(standard[:, ~absent]).mean(axis=1) <= MOST_MISSING
    return np.where(np.outer(well_measured, absent), axis.estimates(standard), standard)


def call_together(model: StoredModel, data: Dataset) -> pd.DataFrame:
    """Return a row for each sample, as `StoredModel.call` does when it keeps the scores.

    Each gene first gets the mean and the SD that it had in the prepared training samples.
    """
    intake = model.intake
    ranges = intake.ranges
    if not ranges:
        raise InputError(
            "--align cohort needs the means and spreads of the training data, which only a "
            "run's model.json has. Leave it out."
        )
    if intake.raw_steps and data.layers:
        data = apply_steps(intake.raw_steps, matched(intake.symbols, data))
    # A failed array would move every gene's mean and spread.
    usable = arrays.varies(data.values, axis=0)
    if usable.sum() < FEWEST_SAMPLES:
        raise InputError(
            f"--align cohort needs at least {FEWEST_SAMPLES} samples to estimate each gene's mean "
            f"and spread, and there are {usable.sum()}. Add the rest of their cohort, or use "
            "--align sample."
        )
    standard = _standardized(intake, data, usable, unlogged=ranges.unlogged)
    aligned = _filled(standard, ranges.axis) * ranges.spreads + ranges.means
    of_all = ranges.axis.doubt(standard[usable]) if ranges.axis else ""
    reasons = [
        (of_all or ranges.doubt(own)) if has_values else "its genes all have one value, or none"
        for own, has_values in zip(aligned, usable, strict=True)
    ]
    gaps = np.isnan(standard[:, pd.Index(intake.genes).get_indexer(model.rule.genes)])
    return model.call(aligned, reasons, keep_scores=True).assign(genes_missing=gaps.mean(axis=1))
