"""The linear model of every gene: its mean, and which of its errors are alike or correlated."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from eigenarray.core.arrays import Floats, Ints, ratio
from eigenarray.design.blocks import centred_within

# A term is aliased if the other terms leave less than this share of its length.
ALIASED = 1e-8
# The same test where only squares are at hand, as in a Gram or an information matrix. It cannot be
# ALIASED**2, which is no more than the rounding error of such a matrix.
ALIASED_SQUARED = 1e-10


@dataclass(frozen=True)
class Model:
    """y = X b + a mean for each block + a random effect for each subject + error."""

    # Observations x coefficients.
    matrix: Floats
    # Observations whose errors share a variance, such as those of one group, share a number. With
    # subjects, a subject's first observation stands for its mean and the others for the rest.
    components: Ints
    blocks: Ints | None = None
    subjects: Ints | None = None
    # Between two observations of one subject.
    correlation: float = 0.0

    @classmethod
    def with_one_variance(cls, matrix: Floats, blocks: Ints | None = None) -> Self:
        """Return the ordinary least-squares model, whose errors are independent and alike."""
        return cls(matrix, np.zeros(len(matrix), np.int64), blocks)

    @cached_property
    def members(self) -> Floats:
        """Observations x components: indicators."""
        return np.eye(self.components.max() + 1)[self.components]

    @cached_property
    def _decomposition(self) -> tuple[Floats, Floats, Floats]:
        """An orthonormal basis; its coefficients in the columns; and those of what is aliased."""
        lengths = np.linalg.norm(self.matrix, axis=0)
        scales = np.nan_to_num(ratio(1.0, lengths), nan=1.0)
        columns = (self.matrix * scales).T
        if self.blocks is not None:
            columns = centred_within(columns, self.blocks)
        short = len(columns) > len(self.matrix)
        basis, sizes, directions = np.linalg.svd(columns.T, full_matrices=short)
        rank = int(np.sum(sizes > ALIASED))
        directions = (directions * scales).T
        return basis[:, :rank], directions[:, :rank] / sizes[:rank], directions[:, rank:]

    @property
    def basis(self) -> Floats:
        """Observations x rank: orthonormal columns that span the matrix within the blocks."""
        return self._decomposition[0]

    def on_basis(self, contrast: Floats) -> Floats:
        """Estimable combinations of the coefficients, as combinations of those of `basis`."""
        return contrast @ self._decomposition[1]

    def estimable_part(self, contrast: Floats) -> Floats:
        """Independent rows that span what can be estimated of the contrast; its own, if all can."""
        aliased = self._decomposition[2]
        aliased = aliased / np.linalg.norm(aliased, axis=0)
        _, sizes, rows = np.linalg.svd(contrast, full_matrices=False)
        rows = rows[sizes > ALIASED * sizes.max(initial=0)]
        mixtures, lost, _ = np.linalg.svd(rows @ aliased)
        # The aliased directions are known less exactly than their lengths, hence the margin.
        kept = mixtures[:, np.sum(lost > 100 * ALIASED) :].T @ rows
        return contrast if len(kept) == len(contrast) else kept
