"""Settings shared by the methods that test genes against an outcome."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from eigenarray.analysis.spec import Analysis
from eigenarray.preparation.spec import Step

OUTCOMES: list[Literal["group", "outcome", "survival"]] = ["group", "outcome", "survival"]


HiddenFactorCount = Literal["auto"] | Annotated[int, Field(ge=1, le=20)] | None


class Modelling(Analysis):
    """Settings of a method that sets each gene against an outcome, or against a formula."""

    supervised = True
    sees_set_aside = True

    against: Literal["formula", "group", "outcome", "survival", "zero"] | None = None
    """What genes are tested against; `zero` is for log ratios. Default: the first of formula,
    group, outcome and survival that the design has."""

    relabel_only: bool = False
    """Use plain relabelling, as the classic papers did. It also responds to groups that differ
    only in spread, which the default guards against."""

    def complete(self, steps: Sequence[Step]) -> None:
        """Choose the outcome, and refuse a design that its test cannot take."""
        design = self.design
        if self.against is None:
            self.against = next((name for name in OUTCOMES if getattr(design, name)), "group")
        if self.against != "zero":
            self.require(str(self.against))
        if self.against == "zero" and design.covariates:
            raise ValueError("a test against zero takes no covariates")
        if self.against == "zero" and design.block:
            raise ValueError("a test against zero takes no block; mark replicates with subject")


class Comparing(Modelling):
    """Settings of a method that sets each gene against one outcome."""

    against: Literal["group", "outcome", "survival", "zero"] | None = None
    """What genes are tested against; `zero` is for log ratios. Default: the first of group,
    outcome and survival that the design has."""


class Fitting(Modelling):
    """Settings of a method that fits the design's full linear model to each gene."""

    variance: Literal["auto", "pooled", "by_group"] = "auto"
    """Of the moderated test. `pooled` is limma's, and fails when the groups differ in spread.
    `by_group` takes their variances to be unlike. `auto` learns from all genes how alike they are,
    and never gives a smaller p-value than `pooled`."""
    trend: bool | None = None
    """`true` lets the prior variance follow mean expression (limma-trend). Default: counts get
    precision weights (voom), or the trend if a later step has changed their values."""
    subject_effect: Literal["auto", "random"] = "auto"
    """`auto` averages equal replicates, gives a fully paired subject its own mean, and otherwise
    makes subjects a random effect. `random` always does, as limma's duplicateCorrelation."""
    hidden_factors: HiddenFactorCount = None
    """Estimate this many unrecorded factors, such as batches, and put them in the model. `auto`
    takes those that stand out from noise. Default: none."""

    def complete(self, steps: Sequence[Step]) -> None:
        """Choose the formula before any other outcome, and refuse contrasts that have no model."""
        if self.against is None and self.design.formula:
            self.against = "formula"
        super().complete(steps)
        if self.hidden_factors and (self.against == "survival" or self.relabel_only):
            raise ValueError("hidden_factors goes with neither survival nor relabel_only")
        if self.design.contrasts and not (self.design.group or self.design.formula):
            raise ValueError("contrasts need design.group or design.formula")
