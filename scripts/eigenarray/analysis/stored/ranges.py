"""Where the rule's genes lie in the prepared training samples, and how they vary together."""

from typing import Self

import numpy as np
from pydantic import model_validator

from eigenarray.core import arrays
from eigenarray.core.arrays import Floats
from eigenarray.core.settings import Positive, Settings

# A sample's genes may lie this many SDs out, or twice as far as any training sample's.
FARTHEST = 3.0
# An axis is kept if its variance is this many times what unrelated genes would reach.
ABOVE_CHANCE = 2
# A cohort must show this share of the training samples' covariation along the axis.
LEAST_COVARIATION = 0.25
DECIMALS = 4


class Axis(Settings):
    """The first principal component of the rule's standardized genes."""

    loadings: list[float]
    variance: Positive

    def estimates(self, standard: Floats) -> Floats:
        """Return samples x genes as the axis predicts them, from each sample's observed genes."""
        loadings = np.array(self.loadings)
        weights = np.isfinite(standard) @ loadings**2
        return np.outer(arrays.ratio(np.nan_to_num(standard) @ loadings, weights), loadings)

    def doubt(self, standard: Floats) -> str:
        """Return why a cohort of samples x standardized genes is not to be called, or "".

        Along any unit vector, unrelated genes have a variance of 1. The excess over that is set
        against the training samples', on the genes that the cohort has.
        """
        loadings = np.where(np.isfinite(standard).any(axis=0), self.loadings, 0)
        weight = loadings @ loadings
        expected = (self.variance - 1) * weight
        if expected <= 0:
            return ""
        excess = np.var(np.nan_to_num(standard) @ loadings, ddof=1) / weight - 1
        if (share := excess / expected) >= LEAST_COVARIATION:
            return ""
        return (
            "the model's genes do not vary together in this cohort as they did in training "
            f"({max(share, 0):.0%} as much, where {LEAST_COVARIATION:.0%} is needed)"
        )


class Ranges(Settings):
    """Each gene's mean and SD."""

    means: list[float]
    spreads: list[Positive]
    # The largest `distance` that is accepted.
    farthest: Positive
    # Whether the rule takes values that are no logs.
    unlogged: bool = False
    axis: Axis | None = None

    @model_validator(mode="after")
    def _paired(self) -> Self:
        if len(self.means) != len(self.spreads):
            raise ValueError("each mean needs a spread")
        if self.axis and len(self.axis.loadings) != len(self.means):
            raise ValueError("each mean needs a loading")
        return self

    def distance(self, values: Floats) -> float:
        """The median of |x - mean| / SD over the genes that have a value."""
        distances = np.abs(values - self.means) / self.spreads
        return 0.0 if np.isnan(distances).all() else float(np.nanmedian(distances))

    def doubt(self, values: Floats) -> str:
        """Return why one sample's prepared values are too far out to be called, or ""."""
        if (distance := self.distance(values)) <= self.farthest:
            return ""
        return (
            f"the model's genes lie {distance:.1f} SD from the training means, "
            f"where {self.farthest:.1f} is the most"
        )


def _axis(standard: Floats) -> Axis | None:
    """Return the axis of genes x samples, or None if noise could have given it."""
    n_genes, n_samples = standard.shape
    directions, lengths, _ = np.linalg.svd(np.nan_to_num(standard), full_matrices=False)
    variance = float(lengths[0] ** 2 / (n_samples - 1))
    # The upper edge of the Marchenko-Pastur law.
    if variance < ABOVE_CHANCE * (1 + np.sqrt(n_genes / n_samples)) ** 2:
        return None
    loadings = directions[:, 0].round(DECIMALS).tolist()
    return Axis(loadings=loadings, variance=round(variance, DECIMALS))


def learn_ranges(values: Floats, *, unlogged: bool) -> Ranges:
    """Describe the prepared training `values`, which are the rule's genes x samples."""
    spreads = np.sqrt(arrays.variance(values))
    spreads = np.where(spreads > 0, spreads, 1.0)
    ranges = Ranges(
        means=np.nan_to_num(arrays.mean(values)).tolist(),
        spreads=spreads.tolist(),
        farthest=FARTHEST,
        unlogged=unlogged,
        axis=_axis(arrays.centred(values) / spreads[:, None]),
    )
    farthest = max(FARTHEST, 2 * max(map(ranges.distance, values.T)))
    return ranges.model_copy(update={"farthest": farthest})
