"""Settings shared by the methods that cross-validate a score of genes."""

from typing import Annotated

from pydantic import Field

from eigenarray.analysis.limits import GRID, Controls, Genes
from eigenarray.analysis.predicting import default_shuffles
from eigenarray.analysis.spec import Sharded


class Scoring(Sharded):
    """How the score's genes are chosen, and how it is validated and tested."""

    supervised = True

    gene_counts: Annotated[list[Genes], GRID] = [5, 10, 20, 50, 100]
    """Numbers of genes for the inner loop to choose from."""
    folds: Annotated[int, Field(ge=3, le=20)] = 5
    """Fewer are used if there are fewer blocks to leave out."""
    repeats: Annotated[int, Field(ge=1, le=20)] = 3
    """Of the folds."""
    permutations: Controls | None = None
    """Shuffles, each through the whole procedure. Default: 499, 199 or 99, by the size of the
    matrix."""

    def shuffles(self, values: int) -> int:
        """Return the number of shuffles for a matrix of this many values."""
        return self.permutations or default_shuffles(values)

    def resampling_seconds(self, values: int) -> float:
        """Return the time of all shuffles, on one core and a matrix of this many values."""
        fits = self.repeats * self.folds * (self.folds + 1) / 2
        return self.shuffles(values) * fits * (5e-5 + values * 2e-10)
