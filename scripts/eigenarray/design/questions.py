"""The questions that groups, crossed factors and a continuous outcome raise by default."""

from dataclasses import replace

import numpy as np
import pandas as pd

from eigenarray.core import columns
from eigenarray.core.arrays import Floats
from eigenarray.core.settings import Design
from eigenarray.design.contrasts import Contrast, any_of, interaction, named_contrasts
from eigenarray.design.factors import factors_of
from eigenarray.design.outcomes import Continuous, Outcome, Zero
from eigenarray.design.terms import Terms, means_of


def difference(levels: list[str], reference: int, other: int, means: Floats) -> Contrast:
    """One group against another. `means` has a row of the coefficients for each group."""
    return Contrast(
        f"{levels[other]} - {levels[reference]}",
        means[[other]] - means[reference],
        f"Does {levels[other]} differ from {levels[reference]}?",
        [reference, other],
    )


def against_reference(levels: list[str], means: Floats) -> tuple[Contrast, list[Contrast]]:
    """Whether any group differs; and each against the first."""
    pairs = [difference(levels, 0, other, means) for other in range(1, len(levels))]
    if len(pairs) == 1:
        return pairs[0], pairs
    question = f"Do the {len(levels)} groups differ at all?"
    return replace(any_of(pairs), question=question, groups=list(range(len(levels)))), pairs


def _cells(sheet: pd.DataFrame, design: Design, levels: list[str]) -> pd.DataFrame:
    """Groups x factors: each group's place among each factor's levels, the reference's being 0."""
    names = factors_of(sheet, str(design.group))
    one_of_each = sheet.drop_duplicates(design.group).set_index(design.group, drop=False)
    rows = one_of_each.loc[levels, names]
    places = {
        name: pd.Index(columns.levels(cells, cells.iloc[0])).get_indexer(cells)
        for name, cells in rows.items()
    }
    return pd.DataFrame(places)


def _within_levels(cells: pd.DataFrame, levels: list[str]) -> list[Contrast]:
    """Each factor's effect within each level of the others."""
    contrasts = []
    for name in cells:
        others = [other for other in cells if other != name]
        for _, own in cells.sort_values(name).groupby(others):
            reference, *rest = own.index
            contrasts += [difference(levels, reference, g, np.eye(len(levels))) for g in rest]
    return contrasts


def interaction_of(cells: pd.DataFrame, question: str, means: pd.Index) -> Contrast:
    """The contrast named `interaction`, among means whose factors' levels are `cells`."""
    order = np.lexsort(cells.to_numpy().T)
    weights = interaction(cells.iloc[order])[:, np.argsort(order)]
    if not len(weights):
        refusal = f"too few mixes of {' and '.join(cells)} have samples"
        return Contrast("interaction", weights, question, refusal=refusal)
    if len(weights) == 1 and set(np.abs(weights[0])) <= {0, 1}:
        added, taken = (" + ".join(means[weights[0] == sign]) for sign in (1, -1))
        question += f" Its effect is {added} - ({taken})."
    return Contrast("interaction", weights, question)


def _with_its_groups(contrast: Contrast, count: int) -> Contrast:
    weights = contrast.weights[0, :count]
    involved = np.flatnonzero(weights)
    subtracted_first = np.argsort(weights[involved] > 0, kind="stable")
    return replace(contrast, groups=involved[subtracted_first].tolist())


def group_terms(
    sheet: pd.DataFrame, design: Design, outcome: Outcome, *, all_questions: bool
) -> Terms:
    """A mean for each group. Unless `all_questions`, the only question is whether any differs."""
    levels = outcome.levels
    identity = np.eye(len(levels))
    matrix = means_of(outcome.conditions, levels, sheet.index)
    overall, contrasts = against_reference(levels, identity)
    cells = _cells(sheet, design, levels)
    if all_questions and design.contrasts:
        named = named_contrasts(design.contrasts, pd.DataFrame(identity, levels))
        contrasts = [_with_its_groups(contrast, len(levels)) for contrast in named]
        overall = any_of(contrasts)
    elif all_questions and cells.shape[1] > 1:
        first, *others = cells
        question = f"Does the effect of {first} depend on {' or '.join(others)}?"
        if len(others) > 1:
            question = f"Does the effect of any of {', '.join(cells)} depend on another?"
        # Factors that only ever change together have no effect within each other's levels.
        effects = _within_levels(cells, levels) or contrasts
        contrasts = [*effects, interaction_of(cells, question, matrix.columns)]
    factors = cells.to_numpy()[outcome.conditions]
    return Terms(matrix, overall, contrasts, outcome.conditions, factors)


def single_term(sheet: pd.DataFrame, design: Design, outcome: Outcome) -> Terms:
    """An intercept, and a slope for a continuous outcome. Survival has no coefficient here."""
    matrix = pd.DataFrame({"Intercept": 1.0}, sheet.index)
    if isinstance(outcome, Continuous):
        matrix.insert(1, design.outcome, outcome.values[:, 0], allow_duplicates=True)
        question = f"Does expression follow {design.outcome}?"
        contrast = Contrast(str(design.outcome), np.array([[0.0, 1.0]]), question)
    elif isinstance(outcome, Zero):
        contrast = Contrast("mean", np.ones((1, 1)), "Is the mean other than 0?")
    else:
        given = f", given {' and '.join(design.covariates)}" if design.covariates else ""
        question = f"Does expression go with survival{given}?"
        contrast = Contrast("survival", np.ones((0, 1)), question)
    alike = np.zeros((len(sheet), 1), np.int64)
    return Terms(matrix, contrast, [contrast], outcome.conditions, alike)
