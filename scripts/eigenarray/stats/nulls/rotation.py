"""Rotation within groups: a null distribution that holds for normal data of any spread.

Under the null hypothesis, a gene's deviations from the common mean in a group of n samples point
in a random direction of n dimensions (Langsrud 2005). One direction carries the group's mean, and
the rest its variance. Turning each group by its own random rotation, the same for all genes, keeps
the groups' spreads and the genes' correlation. A statistic needs only the cosine c between the
deviations and a random direction: the mean's share is c sqrt(SS), and SS (1 - c^2) is left. So a
batch of rotations is one matrix product for each group.

In a model with blocks, covariates or subjects, a component of its variance stands for the group,
with as many dimensions as its residuals have effective degrees of freedom.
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
    """Return the x >= 0 with the least |matrix x - target|, for a symmetric matrix."""
    eigenvalues = np.linalg.eigvalsh(matrix)
    if eigenvalues[0] > 1e-8 * eigenvalues[-1]:
        solution = np.linalg.solve(matrix, target)
        if solution.min() >= 0:
            return np.asarray(solution)
    # Most designs need no search, and are spared its third of a second of import.
    from scipy.optimize import nnls

    return np.asarray(nnls(matrix, target)[0])


class _Design:
    """Each variance component's part in a contrast, for a gene that has no gaps."""

    def __init__(self, model: Model, contrast: Floats) -> None:
        self.batch = without_gaps(model)
        self.estimator = self.batch.estimators(contrast[None])[0, 0]
        self.shares = np.square(self.estimator) @ model.members
        self.df = self.batch.freedom[0] @ model.members
        overlaps = residual_overlaps(model)
        # The sum of squares, weighted so, is unbiased for the effect's variance (MINQUE).
        multipliers = _non_negative_solution(overlaps, self.shares / self.shares.sum())
        self.weights = np.where(multipliers * self.df > 1e-9, multipliers * self.df, 0.0)
        self.effective_df = np.nan_to_num(ratio(self.df**2, np.diag(overlaps)))
        # Components whose residuals overlap have fewer df together than apart.
        apart = multipliers**2 @ np.diag(overlaps)
        self.effective_df *= np.nan_to_num(
            ratio(apart, multipliers @ overlaps @ multipliers), nan=1
        )

    def axes(self, model: Model, component: int) -> Floats:
        """Return the component's observations x dimensions that hold its residuals and effect."""
        members = np.flatnonzero(model.components == component)
        dimensions = 1 + max(round(self.effective_df[component]), 1)
        if dimensions >= len(members):
            return np.eye(len(members))
        basis = self.batch.basis[0][:, members]
        effect = self.estimator[members] / np.linalg.norm(self.estimator)
        fitted = basis.T @ basis - np.outer(effect, effect)
        if (blocks := model.blocks) is not None:
            fitted += (blocks[members, None] == blocks[members]) / np.bincount(blocks)[
                blocks[members]
            ]
        return np.linalg.eigh(fitted)[1][:, :dimensions]

    def weights_for(self, shares: Floats) -> Floats:
        """Return genes x components: the weights of the variances in the effect's variance.

        `shares` is genes x components: the sums of the squared weights of each gene's estimator.
        """
        weights = self.weights * np.nan_to_num(
            ratio(shares, self.shares * (self.shares > 1e-12 * self.shares.sum())), nan=1
        )
        return weights * ratio(shares.sum(axis=1), weights.sum(axis=1))[:, None]


def _likeliest_errors(estimator: Floats, variances: Floats) -> Floats:
    """Return genes x observations: the likeliest errors to lie behind an effect of 1.

    Most of them are where the gene is noisiest. Two groups are so centred on their
    precision-weighted mean. On the plain mean, 10 against 3 with three times the SD has a
    family-wise error of 0.12.
    """
    pull = estimator * (variances + 1e-200)
    return ratio(pull, (pull * estimator).sum(axis=1, keepdims=True))


def _direction(deviations: Floats, axes: Floats, dimensions: Floats) -> Floats:
    """Return genes x axes: unit vectors, each within the first `dimensions` axes of its gene."""
    if len(axes) > axes.shape[1]:
        along = deviations @ axes
    else:
        # Gaps go last. Otherwise a gene with few values would keep none, and never look extreme.
        order = np.argsort(deviations == 0, axis=1, kind="stable")
        along = np.take_along_axis(deviations, order, axis=1)
    along *= np.arange(along.shape[1]) < dimensions[:, None]
    return np.nan_to_num(ratio(along, np.linalg.norm(along, axis=1, keepdims=True)))


class RotationTest:
    """The rotation test of one contrast, with `effect / (spread + fudge)` as its statistic.

    `rows` holds all that `statistic` needs of each gene, so the two serve as the values and the
    statistic of any resampling test.

    Args:
        values: Genes x observations.
        model: The model with its variance components.
        contrast: One weight for each of the model's coefficients. It must be estimable.
        spread: The kind of denominator.
        fudge: A constant that is added to the denominator, as in SAM.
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
        """Return whether the design leaves any residuals to rotate."""
        return bool(self._design.weights.any())

    def rotations(self, n_rotations: int, seed: int) -> Rotations:
        """Return the random directions of this test."""
        return Rotations(self._edges, n_rotations, seed)

    def _prepare(self, batch: Batch) -> tuple[Floats, Floats]:
        """Return the batch's part of `observed` and of `rows`."""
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
        effective_df = ratio(
            df * self._design.effective_df[self._components], self._design.df[self._components]
        )
        most_dimensions = [axes.shape[1] for axes in self._axes]
        dimensions = np.clip(1 + np.round(effective_df), 2, most_dimensions)
        directions = [
            _direction(deviations[:, members[:, place] > 0], axes, dimensions[:, place])
            for place, axes in enumerate(self._axes)
        ]
        totals = mean_squares * dimensions
        effect_scales = np.sqrt(weights * totals)
        parts = [effect_scales, ratio(in_spread * totals, dimensions - 1), dimensions, *directions]
        return observed, np.hstack(parts)

    @cached_property
    def _prepared(self) -> tuple[Floats, Floats]:
        width = 3 * len(self._axes) + self._edges[-1]
        observed = np.full(len(self._values), np.nan)
        rows = np.zeros((len(self._values), width))
        for batch in batches(self._values, self._model):
            observed[batch.genes], rows[batch.genes] = self._prepare(batch)
        rows[np.isnan(observed)] = np.nan
        return observed, rows

    @property
    def observed(self) -> Floats:
        """Return each gene's statistic on the data as they are."""
        return self._prepared[0]

    @property
    def rows(self) -> Floats:
        """Return one row for each gene, which holds what `statistic` needs."""
        return self._prepared[1]

    def statistic(self, rows: Floats) -> Scorer:
        """Return the scorer of some of the `rows`."""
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
