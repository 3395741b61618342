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
ALIASED_SQUARED = 1e-9


@dataclass(frozen=True)
class Model:
    """The model y = X b + a mean for each block + a random effect for each subject + error."""

    # Observations x coefficients.
    matrix: Floats
    # Each observation's variance component, from 0: usually its group. With random subjects, a
    # subject's first observation has the between-subject component and its others the within.
    components: Ints
    # Each observation's block, and its subject if those are a random effect, numbered from 0.
    blocks: Ints | None = None
    subjects: Ints | None = None
    # The correlation between two observations of one subject.
    correlation: float = 0.0

    @classmethod
    def with_one_variance(cls, matrix: Floats, blocks: Ints | None = None) -> Self:
        """Return the ordinary least-squares model, whose errors are independent and alike."""
        return cls(matrix, np.zeros(len(matrix), np.int64), blocks)

    @cached_property
    def members(self) -> Floats:
        """Return observations x components, with 1 where an observation has that variance."""
        return np.eye(self.components.max() + 1)[self.components]

    @cached_property
    def _decomposition(self) -> tuple[Floats, Floats, Floats]:
        """Return the basis, its coefficients in the matrix, and the aliased coefficients."""
        lengths = np.linalg.norm(self.matrix, axis=0)
        scales = np.nan_to_num(ratio(1.0, lengths), nan=1.0)
        columns = (self.matrix * scales).T
        if self.blocks is not None:
            columns = centred_within(columns, self.blocks)
        wide = len(columns) > len(self.matrix)
        basis, singular_values, directions = np.linalg.svd(columns.T, full_matrices=wide)
        rank = int(np.sum(singular_values > ALIASED))
        directions = (directions * scales).T
        return basis[:, :rank], directions[:, :rank] / singular_values[:rank], directions[:, rank:]

    @property
    def basis(self) -> Floats:
        """Return observations x rank: orthonormal columns that span the matrix within blocks."""
        return self._decomposition[0]

    def on_basis(self, contrast: Floats) -> Floats:
        """Return an estimable contrast (rows x coefficients) as rows x columns of `basis`."""
        return contrast @ self._decomposition[1]

    def estimable_part(self, contrast: Floats) -> Floats:
        """Return independent rows that span what is estimable of a contrast.

        `contrast` is rows x coefficients. It is returned unchanged if its rows are independent and
        all estimable.
        """
        aliased = self._decomposition[2]
        aliased = aliased / np.linalg.norm(aliased, axis=0)
        _, singular_values, rows = np.linalg.svd(contrast, full_matrices=False)
        rows = rows[singular_values > ALIASED * singular_values.max(initial=0)]
        combinations, lost, _ = np.linalg.svd(rows @ aliased)
        # The aliased directions are known less exactly than their lengths, hence the margin.
        kept = combinations[:, np.sum(lost > 100 * ALIASED) :].T @ rows
        return contrast if len(kept) == len(contrast) else kept
