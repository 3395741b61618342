"""Tells a sample of another tissue from one of another laboratory.

A laboratory moves many genes a little. Another tissue switches some genes on or off outright, so
only genes that are far from their usual rank on the array are counted.
"""

from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from scipy.special import ndtri

from eigenarray.analysis.stored.matching import rows_by_id
from eigenarray.core import arrays
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.dataset import Dataset
from eigenarray.core.settings import Proportion, Settings

MOST_GENES = 8000
FEWEST_GENES = 400
# The order of the dimmest quarter of an array is noise.
LOWEST_RANK = 0.25
# A gene is switched if its normal score is this many SDs, and this margin, from its mean.
N_SDS = 2
MARGIN = 1.25
# A sample may always have this share, and this number, of switched genes.
ALLOWED_SHARE = 0.0025
ALLOWED_COUNT = 5
# It may also have as many as this quantile of the training samples has, out of fold.
ALLOWED_QUANTILE = 0.95
FOLDS = 5
DECIMALS = 2


class Tissue(Settings):
    """Where genes from all over the array rank in the training samples, as normal scores."""

    # From the lowest mean rank to the highest.
    genes: Annotated[list[str], Field(min_length=1)]
    means: list[float]
    spreads: list[Annotated[float, Field(ge=0)]]
    most_switched: Proportion

    @model_validator(mode="after")
    def _one_for_each_gene(self) -> Self:
        if not len(self.genes) == len(self.means) == len(self.spreads):
            raise ValueError("each gene of the tissue needs one mean and one spread")
        return self

    def doubts(self, data: Dataset) -> list[str]:
        """Return why each sample seems to be of another tissue, or "".

        Genes are found by id alone, since other probes for the same gene rank differently.
        """
        rows = rows_by_id(pd.Index(self.genes), data.genes)
        values = np.where(rows[:, None] >= 0, data.values[rows], np.nan)
        switched = _switched(_normal_scores(values), np.array(self.means), np.array(self.spreads))
        n_seen = np.isfinite(values).sum(axis=0)
        allowed = np.maximum(ALLOWED_COUNT, self.most_switched * n_seen).round().astype(int)
        return [
            f"it seems to be of another tissue ({count} of {seen:,} genes are switched on or off, "
            f"where {most} is the most)"
            if seen >= FEWEST_GENES and count > most
            else ""
            for count, seen, most in zip(switched, n_seen, allowed, strict=True)
        ]


def _normal_scores(values: Floats) -> Floats:
    """Return each sample's ranks as normal scores. The rows are genes, from dim to bright.

    A sample with gaps shares out the places of the genes that it has, so that lacking the dim
    genes does not make the others look dimmer.
    """
    ranks = pd.DataFrame(values).rank().to_numpy() - 1
    places = (np.arange(len(values)) + 0.5) / len(values)
    shares = np.full(values.shape, np.nan)
    for sample, seen in enumerate(np.isfinite(values).T):
        if seen.any():
            own = ranks[seen, sample]
            shares[seen, sample] = np.interp(own, np.arange(len(own)), places[seen])
    return np.asarray(ndtri(np.maximum(shares, LOWEST_RANK)))


def _moments(scores: Floats) -> tuple[Floats, Floats]:
    return arrays.mean(scores), np.sqrt(arrays.variance(scores))


def _switched(scores: Floats, means: Floats, spreads: Floats) -> Ints:
    """Count each sample's switched genes. `scores` is genes x samples."""
    far = np.abs(scores - means[:, None]) > (N_SDS * spreads + MARGIN)[:, None]
    return np.asarray(far.sum(axis=0))


def learn_tissue(training: Dataset, units: Ints) -> Tissue | None:
    """Describe the training samples as they were read, or return None if they have too few genes.

    `units` numbers each sample's individual, whose samples share a fold.
    """
    values = training.values
    usable = arrays.varies(values) & (arrays.observed_count(values) > values.shape[1] / 2)
    rows = arrays.evenly_spaced(np.flatnonzero(usable), MOST_GENES)
    folds = units % FOLDS
    if len(rows) < FEWEST_GENES or not folds.any():
        return None
    mean_ranks = pd.DataFrame(values[rows]).rank(pct=True).mean(axis=1).to_numpy()
    rows = rows[np.argsort(mean_ranks, kind="stable")]
    scores = _normal_scores(values[rows])
    counts = [
        _switched(scores[:, folds == fold], *_moments(scores[:, folds != fold]))
        for fold in np.unique(folds)
    ]
    usual = float(np.quantile(np.concatenate(counts), ALLOWED_QUANTILE)) / len(rows)
    means, spreads = _moments(scores)
    return Tissue(
        genes=training.genes.index[rows].tolist(),
        means=means.round(DECIMALS).tolist(),
        spreads=spreads.round(DECIMALS).tolist(),
        most_switched=max(ALLOWED_SHARE, round(usual, 5)),
    )
