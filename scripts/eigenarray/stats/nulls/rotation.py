"""Rotation within groups: a null distribution that holds for normal data of any spread.

Under the null hypothesis, a gene's deviations from the common mean in a group of n samples point
in a random direction of n dimensions (Langsrud 2005). One direction carries the group's mean, and
the rest its variance. Turning each group by its own random rotation, the same for all genes, keeps
the groups' spreads and the genes' correlation. A statistic needs only the cosine c between the
deviations and a random direction: the mean's share is c sqrt(SS), and SS (1 - c^2) is left. So a
batch of rotations is one matrix product for each group.

In a model with blocks, covariates or subjects, a component of its variance stands for the group,
with as many dimensions as its residuals are worth.
"""

from functools import cached_property
from typing import Literal

import numpy as np

from eigenarray.core.arrays import Floats, ratio
from eigenarray.design.comparison import Comparison
from eigenarray.design.model import Model
from eigenarray.design.outcomes import Survival
from eigenarray.stats.models.correlation import with_correlation
from eigenarray.stats.models.least_squares import Batch, batches, residual_overlaps, without_gaps
from eigenarray.stats.nulls.rotated_scores import RotatedGenes, Rotations
from eigenarray.stats.nulls.statistic import Scorer

# The denominator: Welch's standard error, the pooled one, or the sum of the groups' SDs.
Spread = Literal["welch", "pooled", "sum"]
MOST_GENES_FOR_CORRELATION = 2000


def _non_negative_solution(matrix: Floats, target: Floats) -> Floats:
    """The x >= 0 with the least |matrix x - target|, for a symmetric matrix."""
    sizes = np.linalg.eigvalsh(matrix)
    if sizes[0] > 1e-8 * sizes[-1]:
        solution = np.linalg.solve(matrix, target)
        if solution.min() >= 0:
            return np.asarray(solution)
    # Most designs need no search, and are spared its third of a second of import.
    from scipy.optimize import nnls

    return np.asarray(nnls(matrix, target)[0])


class _Design:
    """What a gene with no gaps shows of a contrast, by component."""

    def __init__(self, model: Model, contrast: Floats) -> None:
        self.batch = without_gaps(model)
        self.estimator = self.batch.estimators(contrast[None])[0, 0]
        self.shares = np.square(self.estimator) @ model.members
        self.df = self.batch.freedom[0] @ model.members
        overlaps = residual_overlaps(model)
        # The sum of squares, weighted so, is unbiased for the effect's variance (MINQUE).
        multipliers = _non_negative_solution(overlaps, self.shares / self.shares.sum())
        self.weights = np.where(multipliers * self.df > 1e-9, multipliers * self.df, 0.0)
        self.worth = np.nan_to_num(ratio(self.df**2, np.diag(overlaps)))
        # Components whose residuals overlap are worth less together than apart.
        apart = multipliers**2 @ np.diag(overlaps)
        self.worth *= np.nan_to_num(ratio(apart, multipliers @ overlaps @ multipliers), nan=1)

    def axes(self, model: Model, component: int) -> Floats:
        """The component's slots x its dimensions: where its residuals and the effect lie."""
        own = np.flatnonzero(model.components == component)
        dimensions = 1 + max(round(self.worth[component]), 1)
        if dimensions >= len(own):
            return np.eye(len(own))
        basis = self.batch.basis[0][:, own]
        effect = self.estimator[own] / np.linalg.norm(self.estimator)
        fitted = basis.T @ basis - np.outer(effect, effect)
        if (blocks := model.blocks) is not None:
            fitted += (blocks[own, None] == blocks[own]) / np.bincount(blocks)[blocks[own]]
        return np.linalg.eigh(fitted)[1][:, :dimensions]

    def weights_for(self, shares: Floats) -> Floats:
        """Genes x components: the variance of each gene's effect is weights @ variances."""
        weights = self.weights * np.nan_to_num(
            ratio(shares, self.shares * (self.shares > 1e-12 * self.shares.sum())), nan=1
        )
        return weights * ratio(shares.sum(axis=1), weights.sum(axis=1))[:, None]


def _likeliest_errors(estimator: Floats, variances: Floats) -> Floats:
    """Genes x slots: the errors behind an effect of 1, most of them where the gene is noisiest.

    For two groups this centres them on their precision-weighted mean. On the plain mean, 10 against
    3 with three times the SD has a family-wise error of 0.12.
    """
    pull = estimator * (variances + 1e-200)
    return ratio(pull, (pull * estimator).sum(axis=1, keepdims=True))


def _direction(deviations: Floats, axes: Floats, dimensions: Floats) -> Floats:
    """Genes x axes: unit vectors, each within the first of the axes that its gene has."""
    if len(axes) > axes.shape[1]:
        along = deviations @ axes
    else:
        # Gaps go last. Otherwise a gene with few values would keep none, and never look extreme.
        order = np.argsort(deviations == 0, axis=1, kind="stable")
        along = np.take_along_axis(deviations, order, axis=1)
    along *= np.arange(along.shape[1]) < dimensions[:, None]
    return np.nan_to_num(ratio(along, np.linalg.norm(along, axis=1, keepdims=True)))


class RotationTest:
    """One contrast of a model, with `effect / (spread + fudge)` as its statistic.

    `rows` holds all that `statistic` needs of each gene, so the two serve as the values and the
    statistic of any resampling test. The design's contrast must be estimable.
    """

    def __init__(
        self,
        values: Floats,
        model: Model,
        contrast: Floats,
        spread: Spread = "welch",
        fudge: float = 0.0,
    ) -> None:
        self._model = model
        self._contrast = contrast
        self._spread = spread
        self._fudge = fudge
        self._design = _Design(model, contrast)
        needed = self._design.weights > 0 if spread == "welch" else self._design.df > 1e-6
        self._components = np.flatnonzero(needed).tolist()
        self._axes = [self._design.axes(model, component) for component in self._components]
        self._edges = np.cumsum([0, *(axes.shape[1] for axes in self._axes)])
        self._values = values

    @property
    def possible(self) -> bool:
        """Whether the design leaves any residuals to rotate."""
        return bool(self._design.weights.any())

    def rotations(self, count: int, seed: int) -> Rotations:
        """The draws to try."""
        return Rotations(self._edges, count, seed)

    def _describe(self, batch: Batch) -> tuple[Floats, Floats]:
        members = self._model.members[:, self._components]
        estimators = batch.estimators(self._contrast[None])
        effect = batch.effects(estimators)[:, 0]
        squares = np.square(estimators[:, 0])
        shape = (len(effect), len(self._components))
        weights = self._design.weights_for(squares @ self._model.members)[:, self._components]
        weights = np.broadcast_to(weights, shape)
        df = np.broadcast_to(batch.freedom @ members, shape)
        variances = ratio(np.square(batch.residuals) @ members, df)
        if self._spread == "sum":
            in_spread = np.ones(shape)
            spread = np.sqrt(variances).sum(axis=1)
        else:
            pooled = ratio(df, df.sum(axis=1, keepdims=True)) * weights.sum(axis=1, keepdims=True)
            in_spread = pooled if self._spread == "pooled" else weights
            spread = np.sqrt((in_spread * variances).sum(axis=1))
        observed = ratio(effect, spread + self._fudge)

        # Under the null hypothesis the effect is noise too, and goes back among the residuals.
        noise = _likeliest_errors(estimators[:, 0], np.nan_to_num(variances) @ members.T)
        deviations = batch.residuals + effect[:, None] * noise
        mean_squares = np.square(deviations) @ members / (df + 1)
        worth = ratio(df * self._design.worth[self._components], self._design.df[self._components])
        most = [axes.shape[1] for axes in self._axes]
        dimensions = np.clip(1 + np.round(worth), 2, most)
        directions = [
            _direction(deviations[:, members[:, place] > 0], axes, dimensions[:, place])
            for place, axes in enumerate(self._axes)
        ]
        totals = mean_squares * dimensions
        reach = np.sqrt(weights * totals)
        parts = [reach, ratio(in_spread * totals, dimensions - 1), dimensions, *directions]
        return observed, np.hstack(parts)

    @cached_property
    def _described(self) -> tuple[Floats, Floats]:
        width = 3 * len(self._axes) + self._edges[-1]
        observed = np.full(len(self._values), np.nan)
        rows = np.zeros((len(self._values), width))
        for batch in batches(self._values, self._model):
            observed[batch.genes], rows[batch.genes] = self._describe(batch)
        rows[np.isnan(observed)] = np.nan
        return observed, rows

    @property
    def observed(self) -> Floats:
        """Each gene's statistic on the data as they are."""
        return self._described[0]

    @property
    def rows(self) -> Floats:
        """Genes x what `statistic` needs."""
        return self._described[1]

    def statistic(self, rows: Floats) -> Scorer:
        """For some of `rows`, the function from directions to directions x genes."""
        return RotatedGenes(rows, self._edges, self._spread == "sum", self._fudge)


def rotation_tests(
    comparison: Comparison, values: Floats, spread: Spread = "welch", fudge: float = 0.0
) -> list[RotationTest]:
    """Return a test of genes x units for each row of the comparison's contrast.

    The list is empty if the design leaves no residuals to rotate.
    """
    if isinstance(comparison.outcome, Survival):
        return []
    subsample = values[:: 1 + len(values) // MOST_GENES_FOR_CORRELATION]
    model = with_correlation(comparison.error_model, subsample)
    tests = [RotationTest(values, model, row, spread, fudge) for row in comparison.contrast]
    return tests if all(test.possible for test in tests) else []
