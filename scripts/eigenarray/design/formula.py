"""A model that the user writes out, such as `~ cell * stage + age`."""

import math
import re
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.core import columns
from eigenarray.core.arrays import Floats, Ints, codes
from eigenarray.core.errors import InputError
from eigenarray.core.settings import Design
from eigenarray.design.contrasts import Contrast, any_of, named_contrasts
from eigenarray.design.splines import natural_spline, quantile_knots
from eigenarray.design.terms import Terms, categories, variable

# formulaic evaluates what is no plain name as Python, so only these calls are let through.
CALL = re.compile(r"(C|log|log2|log10|ns|poly)\((.*)\)", re.DOTALL)
HOW = "It may use columns, C(x), log(x), log2(x), log10(x), ns(x, DF) and poly(x, DEGREE)."
USUAL_DF = 3
MOST_DF = 20
MOST_TERMS = 200
# A power first lists every repeat of a term, so more than the limit may be written out.
MOST_TO_EXPAND = 10_000
MOST_COEFFICIENTS = 2000


def _spline(x: pd.Series, df: int = USUAL_DF) -> dict[int, Floats]:
    points = x.to_numpy(dtype=float)
    basis = natural_spline(points, quantile_knots(points, df))
    return dict(enumerate(basis.T[1:], 1))


def _column_in_call(expression: str) -> str | None:
    """Return the column in a call such as ns(`age in years`, 3), or None for anything else."""
    if not (call := CALL.fullmatch(expression)):
        return None
    found = re.fullmatch(
        r"\s*(`[^`]+`|[^\W\d]\w*)\s*(?:,\s*(?:(?:df|degree)\s*=\s*)?(\d+)\s*)?", call[2]
    )
    if not found or (found[2] and not (call[1] in ("ns", "poly") and 0 < int(found[2]) <= MOST_DF)):
        return None
    return found[1].strip("`")


def _terms_to_expand(node: Any) -> float:
    """Return at most how many terms formulaic writes out for a node of a formula's syntax tree."""
    if not hasattr(node, "args"):
        return 1
    sizes = [min(_terms_to_expand(argument), 1e9) for argument in node.args]
    match node.operator.symbol:
        case "*":
            return math.prod(size + 1 for size in sizes) - 1
        case ":":
            return math.prod(sizes)
        case "**" | "^":
            power = str(node.args[1])
            return max(sizes[0], 2) ** (min(int(power), 30) if power.isdecimal() else 1)
    return sum(sizes)


def _parsed(formula: str) -> tuple[Any, dict[str, str]]:
    """Return the formula's terms, and the column of the sheet behind each of their factors."""
    from formulaic import Formula, SimpleFormula
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser

    if "|" in re.sub("`[^`]*`", "", formula):
        raise InputError(
            f"The formula '{formula}' has a random term that cannot be fitted. A model can have "
            "one random effect, an intercept for each individual: add + (1 | COLUMN) to the "
            "formula, or give --subject COLUMN (in a study file, design.subject). Give a batch "
            "with --block, and leave out random slopes and nested terms."
        )
    try:
        expansion = _terms_to_expand(DefaultFormulaParser().get_ast(formula))
        terms = Formula(formula) if expansion <= MOST_TO_EXPAND else None
    except RecursionError:
        terms = None
    except (FormulaicError, SyntaxError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"The formula '{formula}' cannot be read: {reason}") from None
    if terms is None or (isinstance(terms, SimpleFormula) and len(terms) > MOST_TERMS):
        raise InputError(
            f"The formula expands to over {MOST_TERMS} terms, the limit. Write + for * where you "
            "need no interaction, and use no power above the number of columns."
        )
    if not isinstance(terms, SimpleFormula):
        raise InputError(f"The formula '{formula}' must start with ~, and have one part.")
    behind = {}
    for factor in (factor for term in terms for factor in term.factors):
        kind = factor.eval_method.value
        name = _column_in_call(factor.expr) if kind == "python" else factor.expr
        if name is None or (kind == "literal" and name != "1"):
            raise InputError(f"The formula has '{factor.expr}'. {HOW}")
        if kind != "literal":
            behind[factor.expr] = name
    if not behind:
        raise InputError(f"The formula '{formula}' names no column.")
    return terms, behind


def formula_columns(design: Design) -> list[str]:
    """Return the columns of the sheet that the design's formula uses, if it has one."""
    return list(dict.fromkeys(_parsed(design.formula)[1].values())) if design.formula else []


def bare_columns(design: Design) -> list[str]:
    """Return the columns that stand in the formula by themselves, and not in a call such as C()."""
    behind = _parsed(design.formula)[1] if design.formula else {}
    return [name for expression, name in behind.items() if expression == name]


def _width(factor: Any, sizes: dict[str, int]) -> float:
    """Return the most coefficients that a factor can have, from each column's number of labels."""
    name = _column_in_call(factor.expr) or factor.expr
    if not factor.expr.startswith(("ns(", "poly(")):
        return float(sizes.get(name, 1))
    given = re.search(r"(\d+)\s*\)$", factor.expr.rpartition(name)[2])
    return float(given[1]) if given else USUAL_DF


def _frame(sheet: pd.DataFrame, behind: dict[str, str], reference: str | None) -> pd.DataFrame:
    """Return the formula's columns. One that stands only in C() holds labels, even if numbers."""
    frame = {}
    for name in behind.values():
        uses = [expression for expression, column in behind.items() if column == name]
        calls = [use for use in uses if use != name]
        if all(use in calls and use.startswith("C(") for use in uses):
            frame[name] = categories(columns.column(sheet, name), reference)
        elif any(not call.startswith("C(") for call in calls):
            frame[name] = pd.Series(columns.numbers(sheet, name), sheet.index)
        else:
            frame[name] = variable(sheet, name, reference)
    return pd.DataFrame(frame)


def _matrix(terms: Any, frame: pd.DataFrame, formula: str) -> Any:
    from formulaic.errors import FormulaicError

    sizes = {name: len(getattr(cells.dtype, "categories", [0])) for name, cells in frame.items()}
    most = sum(np.prod([_width(factor, sizes) for factor in term.factors]) for term in terms)
    if most > MOST_COEFFICIENTS:
        raise InputError(f"The formula has over {MOST_COEFFICIENTS:,} coefficients, the limit.")
    try:
        with np.errstate(all="ignore"):
            matrix = terms.get_model_matrix(frame, context={"ns": _spline}, na_action="ignore")
    except (FormulaicError, ValueError) as error:
        raise InputError(f"The formula '{formula}' does not fit the sheet: {error}") from None
    if not np.isfinite(matrix.to_numpy(dtype=float)).all():
        raise InputError(f"The formula '{formula}' is not finite for every sample: a log of 0?")
    return matrix


def _question(term: Any, terms: Any) -> str:
    """Return in words what a term tests.

    A term inside an interaction is the effect where the interaction's other factors are at their
    reference.
    """
    factors = [factor.expr for factor in term.factors]
    if len(factors) > 1:
        question = f"Does the effect of {factors[0]} depend on {' and '.join(factors[1:])}"
    else:
        question = f"Does expression depend on {factors[0]}"
    larger = [other for other in terms if set(term.factors) < set(other.factors)]
    held = dict.fromkeys(f.expr for other in larger for f in other.factors if f.expr not in factors)
    return f"{question}, at the reference or 0 of {' and '.join(held)}?" if held else f"{question}?"


def _term_contrasts(matrix: Any) -> list[Contrast]:
    places = {
        term: positions for term, positions in matrix.model_spec.term_indices.items() if term.degree
    }
    identity = np.eye(matrix.shape[1])
    crossed = [term for term in places if term.degree > 1]
    contrasts = []
    for term, positions in places.items():
        weights = identity[positions]
        if len(positions) > 1 and np.allclose(
            matrix.to_numpy(dtype=float)[:, positions].sum(axis=1), 1
        ):
            # With no intercept these are the levels' means, and the question is if they differ.
            weights = weights[1:] - weights[0]
        name = ":".join(factor.expr for factor in term.factors)
        if crossed == [term] and "interaction" not in map(str, places):
            name = "interaction"
        question = _question(term, places)
        if len(weights) == 1:
            question += f" Its effect is {' - '.join(matrix.columns[positions[::-1]])}."
        contrasts.append(Contrast(name, weights, question))
    return contrasts


def _variance_factors(labelled: list[pd.Series], n_samples: int) -> Ints:
    """Return samples x factors, for the factors whose levels may differ in variance.

    They are taken from `labelled`, the coarsest first, while each combination keeps two samples.
    """
    factors = np.zeros((n_samples, 1), np.int64)
    for cells in sorted(labelled, key=pd.Series.nunique):
        finer = np.column_stack([factors, pd.factorize(cells, sort=True)[0]])
        if np.bincount(codes(finer)).min() > 1:
            factors = finer
    return factors


def formula_terms(sheet: pd.DataFrame, design: Design) -> Terms:
    """Return the formula's model. Its contrasts are the user's, and then one for each term."""
    formula = str(design.formula)
    terms, behind = _parsed(formula)
    frame = _frame(sheet, behind, design.reference)
    matrix = _matrix(terms, frame, formula)
    coefficients = list(matrix.columns)
    named = named_contrasts(design.contrasts, pd.DataFrame(np.eye(len(coefficients)), coefficients))
    of_terms = [each for each in _term_contrasts(matrix) if each.name not in design.contrasts]
    labelled = [
        frame[name]
        for expression, name in behind.items()
        if expression.startswith("C(") or frame[name].dtype == "category"
    ]
    values = pd.DataFrame(matrix.to_numpy(dtype=float), sheet.index, coefficients)
    return Terms(
        values,
        any_of(named or of_terms),
        [*named, *of_terms],
        codes(values.to_numpy()),
        _variance_factors(labelled, len(sheet)),
        [f"The model {formula.strip()} has the coefficients {', '.join(coefficients)}."],
    )
