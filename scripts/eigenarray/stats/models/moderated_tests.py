"""Moderated t and F tests of contrasts, with standard errors and intervals."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
from scipy import special

from eigenarray.core.arrays import Floats, ratio
from eigenarray.design.model import ALIASED_SQUARED, Model
from eigenarray.stats.models.least_squares import Batch, batches, residual_overlaps
from eigenarray.stats.models.variances import PooledVariances, Variances

CONFIDENCE = 0.95
T_COLUMNS = ["difference", "standard_error", "half_width", "moderated_t", "p_moderated"]
F_COLUMNS = ["moderated_f", "p_moderated"]


@cache
def _quantiles() -> tuple[Floats, Floats]:
    inverse_df = np.linspace(1e-9, 1, 200)
    return inverse_df, special.stdtrit(1 / inverse_df, (1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class _Mixture:
    """An effect's error: in each class, `scale` times a Student variable. Classes x genes."""

    shares: Floats
    scale: Floats
    df: Floats

    def beyond(self, size: Floats) -> Floats:
        """P(error > size)."""
        return np.asarray((self.shares * special.stdtr(self.df, -size / self.scale)).sum(axis=0))

    def _density(self, size: Floats) -> Floats:
        logs = -(self.df + 1) / 2 * np.log1p((size / self.scale) ** 2 / self.df)
        logs -= special.betaln(self.df / 2, 0.5)
        return np.asarray(
            (self.shares * np.exp(logs) / (self.scale * np.sqrt(self.df))).sum(axis=0)
        )

    def half_width(self) -> Floats:
        """Of the interval, by Newton's method from the mean of the classes' own."""
        if len(self.shares) == 1:
            distinct, places = np.unique(self.df[0], return_inverse=True)
            return np.asarray(
                self.scale[0] * special.stdtrit(distinct, (1 + CONFIDENCE) / 2)[places]
            )
        size = (self.shares * self.scale * np.interp(1 / self.df, *_quantiles())).sum(axis=0)
        for _ in range(2):
            step = (self.beyond(size) - (1 - CONFIDENCE) / 2) / self._density(size)
            size = size + np.clip(step, -size / 2, size)
        return np.asarray(size)


def _unmixing(model: Model, factors: Floats) -> Floats:
    """From each component's typical residual variance to its true one, as a multiplier.

    Blocks and covariates spread one group's noise into the residuals of the others.
    """
    overlaps = residual_overlaps(model)
    df = overlaps.sum(axis=1, keepdims=True)
    mixing = np.where(df > 1e-6, overlaps / np.maximum(df, 1e-6), np.eye(len(df)))
    mixing = mixing * factors / factors[:, None]
    # The least change that explains the residuals: matched pairs cannot tell their sides apart.
    change = np.linalg.lstsq(mixing, 1 - mixing.sum(axis=1), rcond=1e-3)[0]
    return np.maximum(1 + change, 0.05)


@dataclass(frozen=True)
class _Tester:
    variances: Variances | PooledVariances
    # Slots x components.
    members: Floats
    threshold: float
    # By which every standard error is widened.
    inflation: float = 1.0

    def t(self, batch: Batch, estimators: Floats) -> list[Floats]:
        """t = (|effect| - threshold) / its standard error (McCarthy and Smyth 2009)."""
        weights = np.square(estimators[:, 0]) @ self.members
        known = weights.sum(axis=1) > 0
        effect = np.where(known, batch.effects(estimators)[:, 0], np.nan)
        variance, df = self.variances.of_sum(batch.genes, weights)
        scale = self.inflation * np.sqrt(np.where(variance > 0, variance, np.nan))
        mixture = _Mixture(self.variances.memberships[:, batch.genes], scale, df)
        error = np.sqrt((mixture.shares * scale**2).sum(axis=0))
        size = np.abs(effect)
        t = np.sign(effect) * np.maximum(size - self.threshold, 0) / error
        near = mixture.beyond(size - self.threshold)
        far = mixture.beyond(size + self.threshold) if self.threshold else near
        return [effect, error, mixture.half_width(), t, np.minimum(near + far, 1.0)]

    def f(self, batch: Batch, estimators: Floats) -> list[Floats]:
        """The mean square of uncorrelated t statistics, on the harmonic mean of their df."""
        sizes, vectors = np.linalg.eigh(estimators @ estimators.mT)
        present = sizes > ALIASED_SQUARED * np.maximum(sizes[:, -1:], 1e-300)
        estimators = (
            vectors * (present / np.sqrt(np.where(present, sizes, 1)))[:, None]
        ).mT @ estimators
        rank = np.broadcast_to(present.sum(axis=1), batch.genes.shape)
        effects = batch.effects(estimators) / self.inflation
        if isinstance(self.variances, PooledVariances):
            variance = self.variances.variance[batch.genes]
            f = ratio(np.square(effects).sum(axis=1), rank * variance)
            return [f, special.fdtrc(rank, self.variances.df[batch.genes], f)]
        # Genes x components x rows x rows: what each component adds to the effects' covariance.
        parts = np.stack([(estimators * own) @ estimators.mT for own in self.members.T], axis=1)
        typical = np.nan_to_num(self.variances.typical(batch.genes))
        shared, components, rows, _ = parts.shape
        covariances = typical[:, :, None] @ parts.reshape(shared, components, -1)
        turns = np.linalg.eigh(covariances.reshape(*typical.shape[:2], rows, rows))[1]
        turned = (parts.reshape(shared, -1, rows) @ turns).reshape(*typical.shape, rows, rows)
        by_turn = np.einsum("cgkij,cgij->jcgk", turned, turns)
        squares, inverse_df = np.zeros((2, *typical.shape[:2]))
        for turn, weights in zip(np.moveaxis(turns, -1, 0), by_turn, strict=True):
            variance, df = self.variances.of_sum(batch.genes, np.maximum(weights, 0))
            counts = weights.sum(axis=-1) > 1e-6
            squares += np.where(counts, ratio((turn * effects).sum(axis=-1) ** 2, variance), 0)
            inverse_df += np.where(counts, 1 / df, 0)
        f = ratio(squares, rank)
        shares = self.variances.memberships[:, batch.genes]
        p = special.fdtrc(rank, ratio(rank, inverse_df), f)
        return [(shares * f).sum(axis=0), np.minimum((shares * p).sum(axis=0), 1.0)]


def moderated_tests(
    values: Floats,
    model: Model,
    weights: Floats | None,
    variances: Variances | PooledVariances,
    contrasts: list[Floats],
    threshold: float = 0.0,
    inflations: list[float] | None = None,
) -> list[pd.DataFrame]:
    """A table for each estimable contrast: `T_COLUMNS` if it has one row, else `F_COLUMNS`.

    `inflations` widens the standard errors, by one factor for each contrast.
    """
    tester = _Tester(variances, model.members * _unmixing(model, variances.factors), threshold)
    testers = [replace(tester, inflation=each) for each in inflations or [1.0] * len(contrasts)]
    headings = [T_COLUMNS if len(contrast) == 1 else F_COLUMNS for contrast in contrasts]
    found = [np.full((len(values), len(own)), np.nan) for own in headings]
    rows = max(map(len, contrasts), default=1)
    for batch in batches(values, model, weights, cells=rows**2 * model.members.shape[1]):
        for contrast, tester, table in zip(contrasts, testers, found, strict=True):
            test = tester.t if len(contrast) == 1 else tester.f
            table[batch.genes] = np.transpose(test(batch, batch.estimators(contrast)))
    return [pd.DataFrame(table, columns=own) for table, own in zip(found, headings, strict=True)]


def with_larger_p(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Return, for each gene, its row of whichever table of moderated tests has the larger p."""
    take_second = second["p_moderated"] > first["p_moderated"]
    if "half_width" in first:
        # With no effect both p-values are 1, and rounding must not choose the interval.
        tied = np.isclose(first["p_moderated"], second["p_moderated"], rtol=1e-9, atol=0)
        take_second = take_second.mask(tied, second["half_width"] > first["half_width"])
    return first.mask(take_second, second, axis=0)
