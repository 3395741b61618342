"""The settings and outputs of the search for batch effects."""

from typing import Literal

from eigenarray.analysis.comparing import HiddenFactorCount
from eigenarray.analysis.spec import Analysis


class Spec(Analysis):
    """Sets every usable column of the sample sheet against the leading principal components, and
    looks in the residuals of the test's model for factors that no column explains."""

    heading = "Batch effects"
    place = "quality"
    sees_set_aside = True

    method: Literal["batches"]
    hidden_factors: HiddenFactorCount = None
    """As in `test`. It shows the factors that the test then allows for, and what they remove."""

    def tables(self) -> list[str]:
        """Return those of the sheet's columns and of the samples."""
        return ["columns", "samples"]

    def figures(self) -> dict[str, str]:
        """Return the columns against the components, and any factors that are allowed for."""
        of_factors = dict.fromkeys(["factors", "components"], "samples")
        return {"columns": "columns"} | (of_factors if self.hidden_factors else {})
