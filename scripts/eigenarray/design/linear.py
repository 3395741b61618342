"""A linear model with its tested terms apart from the rest. Blocks are taken out by centring."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.design.model import Model

ALIASED = 1e-7


@dataclass(frozen=True)
class Basis:
    """Orthonormal columns, centred within blocks: covariates first, then `tested` more."""

    columns: Floats
    tested: int
    # Of a single tested term: its norm once the blocks and covariates are taken out.
    length: float


@dataclass(frozen=True)
class LinearModel:
    """Samples x terms. `blocks` None means no intercept at all, as in a one-sample test."""

    tested: Floats
    covariates: Floats
    blocks: Ints | None

    def _of_one_variance(self, matrix: Floats) -> Model:
        return Model(matrix, np.zeros(len(matrix), np.int64), self.blocks)

    @cached_property
    def null(self) -> Model:
        """The blocks and covariates alone."""
        return self._of_one_variance(self.covariates)

    @cached_property
    def whole(self) -> Model:
        """With the tested terms too."""
        return self._of_one_variance(np.hstack([self.covariates, self.tested]))

    def basis(self) -> Basis:
        """The null model's basis, and what the whole model adds. A single term keeps its sign."""
        null = self.null.basis
        whole = self.whole.basis
        tested = max(whole.shape[1] - null.shape[1], 0)
        added = whole @ np.linalg.svd(null.T @ whole)[2][whole.shape[1] - tested :].T
        if tested != 1:
            return Basis(np.hstack([null, added]), tested, np.nan)
        overlaps = added[:, 0] @ self.tested
        first = overlaps[np.argmax(np.abs(overlaps) > ALIASED * np.abs(overlaps).max())]
        return Basis(np.hstack([null, added * np.sign(first)]), 1, float(abs(first)))


def pivot_columns(rows: Floats) -> list[int]:
    """The last columns that are independent: as many as there are independent rows."""
    pivots: list[int] = []
    small = ALIASED * np.abs(rows).max(initial=0)
    for column in reversed(np.flatnonzero(rows.any(axis=0)).tolist()):
        if np.linalg.matrix_rank(rows[:, [column, *pivots]], small) > len(pivots):
            pivots.insert(0, column)
    return pivots


def tested_and_rest(matrix: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Columns that span `matrix`, of which the first have the contrasts as their coefficients.

    With X b the model and C b the contrasts, split C into an invertible part C1 and the rest C2.
    Then X b = (X1 inv(C1)) (C b) + (X2 - X1 inv(C1) C2) b2.
    """
    pivots = pivot_columns(weights)
    tested = matrix[:, pivots] @ np.linalg.inv(weights[:, pivots])
    return tested, np.delete(matrix - tested @ weights, pivots, axis=1)
