"""Turns scores into calls, and withholds those that cannot be trusted."""

import numpy as np
import pandas as pd

from eigenarray.analysis.prediction.final import NewSamples
from eigenarray.analysis.prediction.setup import Setup
from eigenarray.analysis.stored.model import StoredModel, with_refusals
from eigenarray.analysis.stored.rules import NO_CALL, Classes
from eigenarray.stats.learning.performance import wilson_interval

CHANCE_LEVEL = 0.05
COLUMNS = [
    *("classifier", "role", "predicted", "confidence", "strength", "most_likely", "outcome"),
    *("genes_missing", "refused", "reason"),
]
# A mistake casts doubt on a label only if it is confident, or fairly so where mistakes are rare.
CONFIDENT = 0.95
FAIRLY_CONFIDENT = 0.8
RARE = 0.15


def at_chance(setup: Setup, errors: pd.Series) -> bool:
    """Return whether a classifier, by its row of the summary, fails to beat chance.

    It must beat guessing as well as the shuffles. Taking out uneven batches can make shuffled
    labels worse than guessing, and easy to beat.
    """
    guessing = 1 - 1 / len(setup.levels)
    return bool(errors["p_permutation"] > CHANCE_LEVEL or errors["balanced_error"] >= guessing)


def withheld(setup: Setup, errors: pd.Series) -> str:
    """Return why a classifier, by its row of the summary, is to call no new sample; or ""."""
    if setup.validation.confounded:
        return "the training classes are confounded with blocks or covariates"
    return "the classifier is no better than chance" if at_chance(setup, errors) else ""


def _of_new_samples(new: NewSamples, rule: Classes, errors: pd.Series) -> pd.DataFrame:
    setup = new.setup
    model = StoredModel(new.intake, rule, withheld=withheld(setup, errors))
    calls = model.call(*new.prepared)
    of_new_batch = setup.new_batch[len(setup.labels) :]
    calls.loc[of_new_batch, "predicted"] = NO_CALL
    batch = setup.validation.batch_column
    calls.loc[of_new_batch, "reason"] = f"no training sample shares its {batch}"
    return calls


def calls_of(
    new: NewSamples, rule: Classes, errors: pd.Series, validated: pd.DataFrame, truth: pd.Series
) -> pd.DataFrame:
    """Return all samples' calls by the classifier whose row of the summary is `errors`.

    `validated` has the training samples' calls, out of fold. The others are called as a stored
    model calls them. `truth` has each sample's class, or "".
    """
    data = new.setup.data
    count = len(validated)
    x = data.with_genes(pd.Index(rule.genes)).values.T[:count]
    parts = [with_refusals(validated, x, [""] * count)]
    if len(new.samples):
        parts.append(_of_new_samples(new, rule, errors))
    calls = pd.concat(parts).set_axis(data.samples.index)

    role = np.where(data.held_out, "held out", "unlabelled").astype(object)
    role[:count] = "cross-validation"
    cases = [truth == "", calls["predicted"] == NO_CALL, calls["predicted"] == truth]
    outcome = np.select(cases, ["", NO_CALL, "right"], "wrong")
    return calls.assign(classifier=errors.name, role=role, outcome=outcome)[COLUMNS]


def possibly_mislabelled(
    calls: dict[str, pd.DataFrame], headline: pd.Series, truth: pd.Series
) -> pd.Series:
    """Mark the called samples that every classifier gets wrong, where that is a surprise.

    `calls` has each classifier's table from `calls_of`, and `headline` is the reported one's row of
    the summary.
    """
    reported = calls[str(headline.name)]
    missed = np.all([each["most_likely"] != truth for each in calls.values()], axis=0)
    # One classifier's mistakes, or those of classifiers at chance, say nothing about a label.
    telling = len(calls) > 1 and headline["p_permutation"] <= CHANCE_LEVEL
    odd = reported["confidence"] >= (FAIRLY_CONFIDENT if headline["error"] <= RARE else CONFIDENT)
    return missed & telling & odd & (reported["outcome"] == "wrong")


def held_out_errors(calls: pd.DataFrame, truth: pd.Series, levels: list[str]) -> dict[str, float]:
    """Return the errors on labelled held-out samples that have a score, called or not."""
    scored = (calls["role"] == "held out") & (truth != "") & ~calls["refused"]
    wrong = calls["most_likely"][scored] != truth[scored]
    found = {
        "held_out": int(scored.sum()),
        "held_out_error": wrong.mean(),
        "held_out_wrong": int(wrong.sum()),
    }
    if scored.any():
        low, high = wilson_interval(wrong.mean(), len(wrong))
        found |= {"held_out_error_low": low, "held_out_error_high": high}
    if len(levels) == 2 and scored.any():
        for name, level in zip(("specificity", "sensitivity"), levels, strict=True):
            found[f"held_out_{name}"] = 1 - wrong[truth[scored] == level].mean()
    return found
