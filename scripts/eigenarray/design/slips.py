"""Slips in a design that would run without an error, and give a confident wrong answer."""

import re
import shlex

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Floats, evenly_spaced
from eigenarray.core.dataset import LOG2_PER_UNIT, Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.settings import Design
from eigenarray.design.contrasts import Contrast
from eigenarray.design.experiment import Experiment
from eigenarray.design.model import Model
from eigenarray.design.outcomes import Modelled

# Both are matched against a column's heading, as words in lower case with a space between them.
LABEL_HEADING = re.compile(
    r"\b(id|[ps]id|subj(ect)?|pat(ient)?|participant|individual|person|volunteer|donor|animal|mouse"
    r"|rat|pair|twin|family|litter|cage|line|clone|rep(licate)?|batch|block|run|plate|lane|chip"
    r"|slide|site|cent(er|re))s? ?(id|no|nr|num|number|code)?$"
)
QUANTITY_HEADING = re.compile(
    r"\b(age|dose|dosage|conc(entration)?|time(point)?|t|min(ute)?|h|hr|hour|day|dp[aif]|hp[fi]|zt"
    r"|week|month|year|visit|passage|generation|cycle|stage|grade|score|level|count|size|weight"
    r"|bmi|rin|ph|temp(erature)?)s?\b"
)
# A shorter run of whole numbers is as likely to be a grade or a score.
FEWEST_NUMBERED = 5
# Weights, such as thirds, add up to 0 only as far as floating point allows.
ROUNDING = 1e-6


def _is_numbering(counts: pd.Series) -> bool:
    """Return whether the numbers run on with few gaps, and most have equally many samples."""
    first, last = counts.index.min(), counts.index.max()
    runs_on = first >= 1 and last - first < 1.5 * len(counts)
    usual = counts.mode().max()
    balanced = usual > 1 and (counts == usual).mean() >= 2 / 3
    return bool(len(counts) >= FEWEST_NUMBERED and runs_on and balanced)


def _looks_like_labels(name: str, counts: pd.Series) -> bool:
    """Judge by the heading or, if it says nothing, by `counts`: the samples with each number."""
    # With two values, a slope is the same model as two labels.
    if len(counts) < 3 or counts.max() < 2 or np.any(counts.index % 1):
        return False
    words = " ".join(re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()
    if QUANTITY_HEADING.search(words):
        return False
    return bool(LABEL_HEADING.search(words)) or _is_numbering(counts)


def ask_about_numbered_labels(cells: pd.Series, design: Design) -> None:
    """Stop if a column that would get a slope seems to number patients or batches.

    `cells` is that column of the sample sheet. The design's `slopes` and `time` are quantities.
    """
    name = str(cells.name)
    numbers = pd.to_numeric(cells[cells != ""], errors="coerce")
    if name in (*design.slopes, design.time) or numbers.notna().mean() <= 0.5:
        return
    if not _looks_like_labels(name, numbers.value_counts()):
        return
    quoted = shlex.quote(name)
    in_formula = name if name.isidentifier() else f"`{name}`"
    raise InputError(
        f"Column '{name}' holds whole numbers from {numbers.min():.0f} to {numbers.max():.0f} that "
        "repeat, like the numbers of patients or batches, but it would get one slope, like a dose."
        f"\nIf they are labels, give --subject {quoted} for individuals or --block {quoted} for "
        f"batches in its place, or write C({in_formula}) in a formula. If they are a quantity, add "
        f"--slope {quoted} (in a study file, design.subject, design.block or design.slopes)."
    )


def _are_log_ratios(data: Dataset) -> bool:
    """Return whether 0 means no change: the arrays have two colours, or the logs lie around 0."""
    if "red" in data.layers:
        return True
    if data.scale not in LOG2_PER_UNIT or data.library_sizes is not None:
        return False
    some = evenly_spaced(data.values, 5000)
    logs = some[~np.isnan(some)] * LOG2_PER_UNIT[data.scale]
    return bool(np.mean(logs < 0) > 0.2 and np.mean(np.abs(logs) < 1.5) > 0.5)


def _lacks_brackets(weights: Floats) -> bool:
    """Return whether the weights look like those of `a + b / 2 - c`, with brackets forgotten.

    Among log ratios, `(a + b) / 2` and `ab - a - b` are fair contrasts.
    """
    return bool(weights.min() < 0 < weights.max() and np.any(weights % 1))


def _remedy(contrast: Contrast, total: float, experiment: Experiment) -> str:
    harm = "so it would test how high each gene's values are, and not whether they differ"
    expression = experiment.design.contrasts.get(contrast.name)
    if expression is None:
        return (
            f"The formula has no intercept, and no groups' means in its place for the term "
            f"'{contrast.name}', {harm}. Take the 0 + or the - 1 out of the formula."
        )
    what = f"The contrast '{contrast.name}' is {expression.strip()}"
    if "Intercept" in experiment.matrix and isinstance(experiment.outcome, Modelled):
        return (
            f"{what}, which holds the intercept, {harm}. Leave Intercept out: the other "
            "coefficients are already differences from the reference."
        )
    return (
        f"{what}. The weights of its groups sum to {total:.3g} and not to 0, {harm}. Subtract "
        "as much as you add, and put brackets around an average, as in (a + b) / 2 - c."
    )


def refuse_tests_of_level(data: Dataset, experiment: Experiment) -> None:
    """Refuse a user's contrast or term whose effect would change if all values rose alike.

    Nearly every gene passes such a test. It is fair only for log ratios, where 0 has a meaning.
    """
    terms = experiment.fixed_terms
    design = experiment.design
    if terms is None or not (design.contrasts or isinstance(experiment.outcome, Modelled)):
        return
    model = Model.with_one_variance(terms.matrix.to_numpy())
    # The fit of a gene whose every value is 1.
    of_constant = model.basis.sum(axis=0)
    for contrast in terms.contrasts:
        from_user = contrast.name in design.contrasts
        if not from_user and not isinstance(experiment.outcome, Modelled):
            continue
        effects = model.on_basis(model.estimable_part(contrast.weights)) @ of_constant
        if np.all(np.abs(effects) < ROUNDING):
            continue
        if not _are_log_ratios(data) or (from_user and _lacks_brackets(contrast.weights)):
            raise InputError(_remedy(contrast, effects[0], experiment))
