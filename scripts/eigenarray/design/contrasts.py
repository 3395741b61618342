"""Contrasts: the questions that are asked of a model's coefficients."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Floats
from eigenarray.core.errors import InputError, suggestion

# The name of the contrast that joins several. No user's contrast or term can have this name.
JOINED = ""
NUMBER = r"(?:\d+\.?\d*|\.\d+)"


@dataclass(frozen=True)
class Contrast:
    """The hypothesis that `weights` @ coefficients is 0. One row gives a t, and several an F."""

    name: str
    # Rows x coefficients.
    weights: Floats
    question: str
    # The groups that it involves, those that it subtracts first. Empty if it is not about groups.
    groups: list[int] = field(default_factory=list)
    # Why it cannot be asked, if the sheet already shows that.
    refusal: str | None = None


def _with_placeholders(name: str, expression: str, known: list[str]) -> str:
    """Return the expression with v0, v1 and so on for the `known` names, which may be any text."""
    places = {label: f" v{place} " for place, label in enumerate(known)}
    bare = [re.escape(label) for label in known if not re.fullmatch(NUMBER, label)]
    ends = r"(?![^\s+\-*/()])"
    token = "|".join(f"{label}{ends}" for label in sorted(bare, key=len, reverse=True))

    def replaced(found: re.Match[str]) -> str:
        if found["symbol"]:
            return found[0]
        label = found[0].strip("`")
        if label not in places:
            raise InputError(f"The contrast '{name}' has '{label}'. {suggestion(label, known)}")
        return places[label]

    pattern = rf"`[^`]*`|{token or '(?!)'}|(?P<symbol>{NUMBER}{ends}|[\s+\-*/()])|[^\s+\-*/()]+"
    return re.sub(pattern, replaced, expression)


def parsed(name: str, expression: str, known: list[str]) -> Floats:
    """Return the weight that a linear expression, such as `(a + b) / 2 - c`, gives each name.

    `known` lists the names that it may use, and `name` is the contrast's, for error messages.
    """
    from formulaic.errors import FormulaicError
    from formulaic.utils.constraints import LinearConstraints

    plain = _with_placeholders(name, expression, known)
    try:
        found = LinearConstraints.from_spec(plain, [f"v{place}" for place in range(len(known))])
        (weights,) = np.asarray(found.constraint_matrix, dtype=float)
    except (FormulaicError, ArithmeticError, RuntimeError, TypeError, ValueError):
        raise InputError(
            f"The contrast '{name}' is no linear expression: '{expression}'. Write it like "
            "(a + b) / 2 - c."
        ) from None
    if np.any(found.constraint_values) or not weights.any():
        raise InputError(
            f"The contrast '{name}' must be a sum of names with weights, and no number may stand "
            "alone. Quote a name that is a number with backticks, as in `10` - `0`."
        )
    return weights


def named_contrasts(expressions: dict[str, str], meanings: pd.DataFrame) -> list[Contrast]:
    """Return the user's contrasts, from `expressions` under their names.

    `meanings` is names x coefficients: what each name that an expression may use stands for.
    """
    contrasts = []
    for name, expression in expressions.items():
        weights = parsed(name, expression, list(meanings.index)) @ meanings.to_numpy()
        contrasts.append(Contrast(name, weights[None], f"Is {expression.strip()} other than 0?"))
    return contrasts


def any_of(contrasts: list[Contrast]) -> Contrast:
    """Return the contrast that tests whether any of these is other than 0."""
    if len(contrasts) == 1:
        return contrasts[0]
    weights = np.vstack([contrast.weights for contrast in contrasts])
    return Contrast(JOINED, weights, "Is any of the contrasts other than 0?")
