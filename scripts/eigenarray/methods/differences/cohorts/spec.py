"""The settings and outputs of the comparison of cohorts."""

from collections.abc import Sequence
from typing import Literal

from eigenarray.analysis.comparing import Fitting
from eigenarray.core.settings import Level
from eigenarray.preparation.spec import Step


class Spec(Fitting):
    """Fits the model of `test` in each cohort alone, joins each gene's effects with weights for
    their precision, and tests whether the cohorts disagree."""

    heading = "Agreement between cohorts"
    place = "answer"
    also_drawn = {"forest": ["genes"]}

    method: Literal["cohorts"]
    alpha: Level = 0.05
    """The level at which the report counts genes."""

    def complete(self, steps: Sequence[Step]) -> None:
        """There must be cohorts to compare."""
        self.require("cohort")
        super().complete(steps)

    def tables(self) -> list[str]:
        """The joint effects, each cohort's own, and how well each pair of cohorts agrees."""
        return ["genes", "by_cohort", "agreement"]

    def figures(self) -> dict[str, str]:
        """The leading genes in each cohort, and all genes' effects in pairs of cohorts."""
        return {"forest": "by_cohort", "agreement": "by_cohort"}
