"""What turns one sample's prepared values into a call. A rule names its genes by id."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from scipy.special import softmax

from eigenarray.core import arrays
from eigenarray.core.arrays import Floats
from eigenarray.core.settings import Settings
from eigenarray.stats.learning.predictor import Predictor

NO_CALL = "no call"


@dataclass(frozen=True)
class Classes:
    """A fitted classifier, whose columns are `genes`."""

    genes: list[str]
    levels: list[str]
    predictor: Predictor
    sharpness: float
    # A call needs this much of the measure.
    measure: Literal["confidence", "strength"]
    least: float

    def decide(self, scores: Floats, sharpness: Floats | float) -> pd.DataFrame:
        """Return a call for each row of `scores`, which is samples x classes.

        The probabilities are the softmax of the scores times `sharpness`, which is one number, or
        a column with one for each sample.
        """
        logits = scores * sharpness
        probabilities = softmax(logits, axis=1)
        best = np.array(self.levels, dtype=object)[logits.argmax(axis=1)]
        voted = self.measure == "strength"
        measures = {
            "confidence": probabilities.max(axis=1),
            "strength": scores.max(axis=1) if voted else np.nan,
        }
        sure = measures[self.measure] >= self.least
        calls = {"predicted": np.where(sure, best, NO_CALL), **measures, "most_likely": best}
        calls["reason"] = np.where(sure, "", f"its {self.measure} is below {self.least:g}")
        by_class = pd.DataFrame(probabilities, columns=self.levels).add_prefix("probability_")
        return pd.DataFrame(calls).join(by_class)

    def call(self, x: Floats) -> pd.DataFrame:
        """A row for each row of `x`."""
        return self.decide(self.predictor.predict(x), self.sharpness)


class Score(Settings):
    """One number for a sample, which cut-offs turn into a group."""

    genes: Annotated[list[str], Field(min_length=1)]
    # From the lowest score up. A score on a cut-off is in the group below it.
    levels: list[str] = []
    cutoffs: list[float] = []

    @model_validator(mode="after")
    def _groups_fit(self) -> Self:
        if (self.levels or self.cutoffs) and len(set(self.levels)) != len(self.cutoffs) + 1:
            raise ValueError("there must be one more group than there are cut-offs")
        if self.cutoffs != sorted(self.cutoffs):
            raise ValueError("the cut-offs must rise")
        return self

    def scores(self, x: Floats) -> Floats:
        """One for each row of `x`."""
        raise NotImplementedError

    def call(self, x: Floats) -> pd.DataFrame:
        """A row for each row of `x`. Without groups there is only the score."""
        scores = self.scores(x)
        scored = np.isfinite(scores)
        groups = np.array(self.levels or [""], dtype=object)
        group = groups[np.searchsorted(self.cutoffs, scores)]
        calls = {
            "predicted": np.where(scored, group, NO_CALL),
            "confidence": np.nan,
            "most_likely": np.where(scored, group, ""),
            "score": scores,
            "reason": np.where(scored, "", "its values give no score"),
        }
        return pd.DataFrame(calls)


class LinearScore(Score):
    """score = intercept + sum of weight * (x - centre). A gap counts as its gene's centre."""

    kind: Literal["linear"] = "linear"
    weights: list[float]
    centres: list[float]
    intercept: float = 0

    @model_validator(mode="after")
    def _one_for_each_gene(self) -> Self:
        if not len(self.genes) == len(self.weights) == len(self.centres):
            raise ValueError("each gene needs one weight and one centre")
        return self

    def scores(self, x: Floats) -> Floats:
        """One for each row of `x`."""
        return self.intercept + np.nansum((x - self.centres) * self.weights, axis=1)


class Template(Score):
    """score = Pearson's correlation with the template, over the genes that have a value."""

    kind: Literal["template"] = "template"
    template: list[float]

    @model_validator(mode="after")
    def _one_for_each_gene(self) -> Self:
        if len(self.genes) != len(self.template):
            raise ValueError("each gene needs one value in the template")
        return self

    def scores(self, x: Floats) -> Floats:
        """One for each row of `x`."""
        own = arrays.centred(x)
        template = arrays.centred(np.where(np.isnan(x), np.nan, self.template))
        lengths = np.sqrt(np.nansum(own**2, axis=1) * np.nansum(template**2, axis=1))
        scores = arrays.ratio(np.nansum(own * template, axis=1), lengths)
        return np.where(arrays.varies(x), scores, np.nan)


Rule = Classes | LinearScore | Template
