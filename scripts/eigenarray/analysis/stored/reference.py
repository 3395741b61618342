"""Reference genes, which bring one sample onto the training scale and say if it belongs there.

The rule's weakest genes are among them only if there are too few others. With too few genes in
all, and where a study asks for it, samples are taken as they are, and one on another level gets
no call.
"""

from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from scipy.special import betaincinv, logit, stdtrit

from eigenarray.analysis.stored import scales
from eigenarray.core import arrays
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.settings import Proportion, Scale, Settings
from eigenarray.preparation import align

MOST_GENES = 1000
FEWEST_TO_ALIGN = 50
FEWEST_TO_CHECK = 10
# A sample needs this share of the stable genes, or half that of the sparsest training sample.
LEAST_SHARE = 0.25
# Data have a floor if this share of their values is the lowest.
FLOOR_SHARE = 0.01
COMPONENTS = 8
FOLDS = 5
# With this R^2 on the means, even a sample of log ratios takes its slope from them.
FOLLOWS_MEANS = 0.8
# A sample needs this share of the likeness of all but the worst in training. Another laboratory's
# keeps more; noise, wrong genes and another kind of value keep less.
LIKENESS_KEPT = 0.7
WORST_SHARE = 0.05
# Likeness is judged only if its odds in training are this many times what noise reaches.
ABOVE_CHANCE = 1.25
# How often an ordinary sample's level is refused, and how often noise passes for a sample.
RARELY = 1e-3
DECIMALS = 4


class Reference(Settings):
    """What the training samples look like, in log2, on the reference genes."""

    genes: Annotated[list[str], Field(min_length=1)]
    means: list[float]
    # Positions of the genes that vary least, which decide the alignment.
    stable: Annotated[list[int], Field(min_length=1)]
    # The main directions in which the training samples differ.
    components: list[list[float]]
    # The typical spread of log ratios. Intensities have none: their means give the slope.
    spread: Annotated[float, Field(ge=0)] | None
    least_share: Proportion
    least_likeness: Proportion
    # The levels that are accepted where samples are taken as they are. None aligns them.
    levels: tuple[float, float] | None
    # On the training scale: the lowest value, and whether it stands for "not detected".
    lowest: float
    floored: bool

    @model_validator(mode="after")
    def _one_for_each_gene(self) -> Self:
        if any(len(own) != len(self.genes) for own in [self.means, *self.components]):
            raise ValueError("each reference gene needs one mean, and one value in each component")
        if not 0 <= min(self.stable) <= max(self.stable) < len(self.genes):
            raise ValueError("the stable genes must be reference genes")
        return self

    def onto_training(self, values: Floats, rows: Ints, scale: Scale) -> tuple[Floats, str]:
        """(x - a) / b in log2, for one sample whose reference genes are in these rows.

        Also returns why the sample is not to be called, or "". Raises InputError, with the reason,
        if it cannot be aligned.
        """
        undetected = scales.at_floor(values) & self.floored
        logs = scales.to_log2(np.where(undetected, np.nan, values), scale)
        own = logs[rows]
        self._refuse_empty(own)
        doubt = self._unlike(own)
        shift, slope = _line(own, np.array(self.means), np.array(self.stable), self.spread)
        if self.levels:
            level = _level(own, np.array(self.means))
            if not self.levels[0] <= level <= self.levels[1]:
                doubt = doubt or f"its level is {level:+.2f} log2 from that of the training data"
            return values, doubt
        aligned = scales.from_log2((logs - shift) / slope, scale)
        if scale in scales.UNLOGGED:
            unlogged = values / scales.from_log2(_level(own, np.array(self.means)), scale)
            aligned = np.where(values <= 0, np.maximum(unlogged, self.lowest), aligned)
        if self.floored:
            aligned = np.where(undetected, self.lowest, np.maximum(aligned, self.lowest))
        return aligned, doubt

    def _refuse_empty(self, own: Floats) -> None:
        if (share := np.isfinite(own[self.stable]).mean()) <= self.least_share:
            raise InputError(f"it has a value for only {share:.0%} of the reference genes")
        if len(self.genes) > 1 and not arrays.varies(own[None])[0]:
            raise InputError("its reference genes all have one value")

    def _unlike(self, own: Floats) -> str:
        found = _likeness(own, np.array([self.means, *self.components]), signed=self.spread is None)
        needed = max(self.least_likeness, _chance(np.isfinite(own).sum(), len(self.components)))
        if self.least_likeness and found < needed:
            return (
                f"it is unlike the training samples (likeness {found:.2f}, "
                f"where {needed:.2f} is needed)"
            )
        return ""


def _level(own: Floats, means: Floats) -> Floats:
    """The median difference from the training means."""
    return np.asarray(np.nanmedian(own - means))


def _spread(own: Floats) -> float:
    """The mean absolute deviation from the median."""
    return float(np.nanmean(np.abs(own - np.nanmedian(own))))


def _line(own: Floats, means: Floats, stable: Ints, spread: float | None) -> tuple[float, float]:
    """a and b in x = a + b * mean, through the stable genes.

    Log ratios hardly follow their means, so their b is the ratio of spreads.
    """
    if spread is None or _likeness(own, means[None], signed=True) > FOLLOWS_MEANS:
        shifts, slopes = align.ArrayReference(stable, means[stable], spread=True).lines(
            own[:, None]
        )
        return shifts[0], slopes[0]
    slope = _spread(own) / spread if spread else 1.0
    return float(_level(own[stable], slope * means[stable])), slope


def _likeness(own: Floats, profiles: Floats, *, signed: bool) -> float:
    """R^2 of the sample on the training means and components, which are the rows of `profiles`.

    No shift or rescaling changes it. If `signed`, a sample whose values fall as the means rise has
    none.
    """
    seen = np.isfinite(own)
    y = own[seen] - own[seen].mean()
    x = profiles[:, seen].T
    x = x - x.mean(axis=0)
    if not y.any() or (signed and y @ x[:, 0] <= 0):
        return 0.0
    fitted = x @ np.linalg.lstsq(x, y)[0]
    return float(fitted @ fitted / (y @ y))


def _chance(genes: int, components: int) -> float:
    """The likeness that noise rarely reaches: R^2 on k terms is Beta(k / 2, (n - k - 1) / 2)."""
    terms = components + 1
    return float(betaincinv(terms / 2, max(genes - terms - 1, 1) / 2, 1 - RARELY))


def _directions(logs: Floats) -> tuple[Floats, list[list[float]]]:
    """The genes' means, and the first principal components of the samples about them."""
    means = np.nan_to_num(arrays.mean(logs), nan=float(np.nanmean(logs)))
    residuals = np.nan_to_num(arrays.centred(logs - means[:, None], axis=0))
    count = min(COMPONENTS, logs.shape[1] - 1, len(logs) // FEWEST_TO_ALIGN)
    components = np.linalg.svd(residuals, full_matrices=False)[0].T[:count]
    return means.round(DECIMALS), components.round(DECIMALS).tolist()


def _least_likeness(logs: Floats, units: Ints, *, signed: bool) -> float:
    """A limit from the training samples' likeness, each judged in a fold that lacks it.

    It is 0, and nothing is judged, if the samples themselves are no more alike than noise.
    """
    folds = units % FOLDS
    if len(logs) < FEWEST_TO_ALIGN or not folds.any():
        return 0.0
    found: list[float] = []
    for fold in np.unique(folds):
        means, components = _directions(logs[:, folds != fold])
        profiles = np.array([means, *components])
        found += [_likeness(own, profiles, signed=signed) for own in logs.T[folds == fold]]
    low = np.quantile(found, WORST_SHARE)
    if logit(low) < logit(_chance(len(logs), len(components))) + np.log(ABOVE_CHANCE):
        return 0.0
    return round(float(LIKENESS_KEPT * low), DECIMALS)


def _accepted_levels(logs: Floats, means: Floats) -> tuple[float, float]:
    """A prediction interval for one more sample's level: mean +- t SD sqrt(1 + 1 / n)."""
    levels = np.array([_level(own, means) for own in logs.T])
    count = len(levels)
    half = stdtrit(count - 1, 1 - RARELY / 2) * levels.std(ddof=1) * np.sqrt(1 + 1 / count)
    half = max(half, align.LEAST_SHIFT)
    return float(levels.mean() - half), float(levels.mean() + half)


def _has_profile(logs: Floats) -> bool:
    """Whether genes differ far more than samples do, as intensities do and log ratios do not."""
    levelled = arrays.centred(logs, axis=0)
    return bool(np.nanvar(arrays.mean(levelled)) > np.nanmedian(arrays.variance(levelled)))


def _well_measured(logs: Floats, rows: Ints, scale: Scale) -> Ints:
    """The better observed of these rows and, of many intensities, the brighter half."""
    seen = arrays.observed_count(logs)[rows]
    rows = rows[seen >= min(np.median(seen), 0.9 * logs.shape[1])]
    if len(rows) >= MOST_GENES and (scale in scales.UNLOGGED or _has_profile(logs[rows])):
        means = arrays.mean(logs)[rows]
        rows = rows[means >= np.median(means)]
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_GENES)).astype(int)]


def learn_reference(
    training: Dataset, own_genes: pd.Index, units: Ints, *, aligning: bool
) -> Reference:
    """Choose and describe the reference genes.

    The rule's `own_genes` come best first. Samples of one of the `units` share a fold.
    """
    values = training.values
    lowest = float(np.nanmin(values))
    is_lowest = values == lowest
    floored = bool(is_lowest.mean() >= FLOOR_SHARE and is_lowest.sum() > values.shape[1])
    logs = scales.to_log2(values, training.scale)
    if floored:
        logs = np.where(is_lowest, np.nan, logs)
    usable = arrays.varies(logs)
    if not usable.any():
        usable = arrays.observed_count(logs) > 0
    aligning &= bool(usable.sum() >= FEWEST_TO_ALIGN)
    spare = usable.sum() - (FEWEST_TO_ALIGN if aligning else FEWEST_TO_CHECK)
    others = usable & ~training.genes.index.isin(own_genes[: max(spare, 0)])
    rows = _well_measured(logs, np.flatnonzero(others), training.scale)
    measured = np.isfinite(logs[rows]).any(axis=0)
    logs = logs[np.ix_(rows, measured)]
    profile = len(rows) >= FEWEST_TO_ALIGN and _has_profile(logs)
    means, components = _directions(logs)
    stable = align.learn(logs, spread=profile).genes if aligning else np.arange(len(rows))
    return Reference(
        genes=training.genes.index[rows].tolist(),
        means=means.tolist(),
        stable=stable.tolist(),
        components=components,
        spread=None if profile else float(np.median([_spread(own) for own in logs.T])),
        least_share=min(LEAST_SHARE, np.isfinite(logs[stable]).mean(axis=0).min() / 2),
        least_likeness=_least_likeness(logs, units[measured], signed=profile),
        levels=None if aligning else _accepted_levels(logs, means),
        lowest=lowest,
        floored=floored,
    )
