"""A linear model with its tested terms apart from the rest. Blocks are taken out by centring."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.design.model import ALIASED, Model


@dataclass(frozen=True)
class LinearModel:
    """A linear model whose `tested` terms and `covariates` are each samples x terms.

    `blocks` has each sample's block from 0. With None, there is no intercept at all, as in a
    one-sample test.
    """

    tested: Floats
    covariates: Floats
    blocks: Ints | None

    @cached_property
    def null(self) -> Model:
        """Return the model of the blocks and covariates alone."""
        return Model.with_one_variance(self.covariates, self.blocks)

    @cached_property
    def whole(self) -> Model:
        """Return the model that has the tested terms too."""
        return Model.with_one_variance(np.hstack([self.covariates, self.tested]), self.blocks)

    @property
    def tested_df(self) -> int:
        """Return the number of dimensions that the tested terms add to the null model."""
        return max(self.whole.basis.shape[1] - self.null.basis.shape[1], 0)


def pivot_columns(rows: Floats) -> list[int]:
    """Return the positions of the last independent columns, as many as the matrix's rank."""
    pivots: list[int] = []
    small = ALIASED * np.abs(rows).max(initial=0)
    for column in reversed(np.flatnonzero(rows.any(axis=0)).tolist()):
        if np.linalg.matrix_rank(rows[:, [column, *pivots]], small) > len(pivots):
            pivots.insert(0, column)
    return pivots


def tested_and_rest(matrix: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the same model as tested columns, whose coefficients are the contrasts, and the rest.

    `matrix` X is samples x coefficients, and `weights` C is contrasts x coefficients. With C split
    into an invertible part C1 and the rest C2, X b is the sum of (X1 inv(C1)) (C b) and (X2 - X1
    inv(C1) C2) b2.
    """
    pivots = pivot_columns(weights)
    tested = matrix[:, pivots] @ np.linalg.inv(weights[:, pivots])
    return tested, np.delete(matrix - tested @ weights, pivots, axis=1)
