"""The settings and outputs of quality control."""

from collections.abc import Sequence
from typing import Literal

from eigenarray.analysis.spec import Analysis
from eigenarray.preparation.spec import Step


class Spec(Analysis):
    """Distributions before and after preparation, sample correlations, outliers and near copies."""

    heading = "Quality"
    place = "quality"
    matrices = {"correlation_matrix"}
    sees_held_out = True

    method: Literal["qc"]
    ma_plots: bool | None = None
    """Draw MA plots of two-colour arrays. Default: if a step handles two-colour data."""
    relative_expression: bool = False
    """Draw each sample's relative log expression. The command sets it for CEL files."""
    chip_images: bool = False
    """Draw the chips, to show blemishes. It needs CEL files, and the command sets it for them."""

    def complete(self, steps: Sequence[Step]) -> None:
        """Draw MA plots by default if a step is one for two-colour arrays."""
        if self.ma_plots is None:
            self.ma_plots = any(step.step in ("lowess", "subtract_background") for step in steps)

    def tables(self) -> list[str]:
        """The tables behind the figures."""
        return list(dict.fromkeys(self.figures().values()))

    def figures(self) -> dict[str, str]:
        """Distributions, correlations and likeness, and the other views that are asked for."""
        shown = {
            "distributions": "samples",
            "correlations": "correlation_matrix",
            "likeness": "samples",
        }
        if self.ma_plots:
            shown["ma"] = "ma"
        if self.relative_expression:
            shown["relative_expression"] = "samples"
        if self.chip_images:
            shown["chips"] = "chips"
        return shown
