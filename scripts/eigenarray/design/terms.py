"""A model matrix, by formulaic, with the questions that are asked of it."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from eigenarray.core import columns
from eigenarray.core.arrays import Bools, Floats, Ints, codes
from eigenarray.design.contrasts import Contrast


@dataclass(frozen=True)
class Terms:
    """What the outcome and the covariates add to the model. Blocks and subjects come later."""

    # Samples x named coefficients.
    matrix: pd.DataFrame
    # The question of the gene table. If it is none of `contrasts`, it joins them.
    overall: Contrast
    contrasts: list[Contrast]
    # For each sample. A subject's samples with one condition are replicates.
    conditions: Ints
    # Samples x factors. Samples that agree in all share a variance.
    factors: Ints
    notes: list[str] = field(default_factory=list)
    # The coefficients that each covariate has.
    covariates: dict[str, list[int]] = field(default_factory=dict)

    @property
    def components(self) -> Ints:
        """For each sample, the variance that it has."""
        return codes(self.factors)

    def take(self, rows: Bools | Ints) -> Self:
        """The same questions, on some of the samples."""
        return replace(
            self,
            matrix=self.matrix.iloc[rows],
            conditions=codes(self.conditions[rows]),
            factors=self.factors[rows],
        )

    def adjusted_for(self, sheet: pd.DataFrame, names: list[str]) -> Self:
        """With coefficients for these covariates, which no question involves."""
        parts = [self.matrix]
        places = {}
        for name in names:
            start = sum(part.shape[1] for part in parts)
            parts.append(_coded(sheet, name))
            places[name] = list(range(start, start + parts[-1].shape[1]))
        matrix = pd.concat(parts, axis=1)

        def widened(contrast: Contrast) -> Contrast:
            return replace(contrast, weights=padded(contrast.weights, matrix.shape[1]))

        return replace(
            self,
            matrix=matrix,
            overall=widened(self.overall),
            contrasts=[widened(contrast) for contrast in self.contrasts],
            covariates=places,
        )


def padded(weights: Floats, width: int) -> Floats:
    """Weights of 0 for further coefficients."""
    return np.pad(weights, [(0, 0), (0, width - weights.shape[1])])


def variable(sheet: pd.DataFrame, name: str, reference: str | None = None) -> pd.Series:
    """A column as a model takes it: numbers, or categories with the reference first."""
    cells = columns.column(sheet, name)
    if columns.mostly_numbers(cells):
        return pd.Series(columns.numbers(sheet, name), sheet.index)
    return categories(cells, reference)


def categories(cells: pd.Series, reference: str | None) -> pd.Series:
    """The cells as labels, with the reference first if it is among them."""
    named = reference if reference in set(cells) else None
    return cells.astype(pd.CategoricalDtype(columns.levels(cells, named)))


def _coded(sheet: pd.DataFrame, name: str) -> pd.DataFrame:
    """A slope for numbers, or a coefficient for each label but the first."""
    from formulaic import SimpleFormula
    from formulaic.parser.types import Factor, Term

    # The terms are built and not parsed, so a column's name is never read as code.
    terms = [Term([Factor("1", eval_method="literal")]), Term([Factor(name, eval_method="lookup")])]
    matrix = SimpleFormula(terms).get_model_matrix(variable(sheet, name).to_frame(name))
    return pd.DataFrame(matrix, dtype=float).iloc[:, 1:]


def means_of(labels: Ints, names: list[str], samples: pd.Index) -> pd.DataFrame:
    """One coefficient for each label: its mean."""
    return pd.DataFrame(np.eye(len(names))[labels], samples, names)
