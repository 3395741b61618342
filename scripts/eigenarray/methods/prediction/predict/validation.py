"""The calls against the true classes."""

from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.stored.rules import NO_CALL, Classes, Rule
from eigenarray.core.arrays import Bools, Floats
from eigenarray.core.errors import InputError, listing
from eigenarray.core.results import Findings
from eigenarray.stats.learning import external
from eigenarray.stats.learning.performance import roc_curve

MEASURES = ["measure", "class", "count", "of", "value", "low", "high"]
ROC = ["class", "false_positive_rate", "true_positive_rate"]


def refuse_other_classes(truth: pd.Series, levels: list[str]) -> None:
    """A label that the model cannot give may be a slip or another disease: no guess is safe."""
    if unknown := sorted(set(truth) - {"", *levels}):
        raise InputError(
            f"Column '{truth.name}' has {listing(unknown)}, and the model's classes are "
            f"{listing(levels, 20) or 'none'}. Spell them as the model does, or empty those cells. "
            "For a signature, name its classes with --classes."
        )


def _share(measure: str, hits: Bools | pd.Series, level: str = "") -> dict[str, Any]:
    count = int(hits.sum())
    cells = [measure, level, count, len(hits), *external.share_with_interval(count, len(hits))]
    return dict(zip(MEASURES, cells, strict=True))


def _estimate(measure: str, interval: tuple[float, ...], level: str = "") -> dict[str, Any]:
    return dict(zip(MEASURES, [measure, level, np.nan, np.nan, *interval], strict=True))


def _evidence(scored: pd.DataFrame, rule: Rule, level: str) -> Floats | None:
    """What ranks the samples for this class. A score does not, for a group between two others."""
    if isinstance(rule, Classes):
        # Log odds keep the order of samples whose probabilities round to 1.
        others = scored[[f"probability_{name}" for name in rule.levels if name != level]]
        odds = np.array([scored[f"probability_{level}"], others.sum(axis=1)])
        for_level, against = np.log(np.maximum(odds, np.finfo(float).tiny))
        return np.asarray(for_level - against)
    signs = {rule.levels[0]: -1, rule.levels[-1]: 1}
    return signs[level] * scored["score"].to_numpy() if level in signs else None


def _roc(
    scored: pd.DataFrame, truth: pd.Series, rule: Rule, levels: list[str]
) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """Of two classes the second has a curve; of more, each against the rest."""
    points = []
    areas = []
    for level in levels[1:] if len(levels) == 2 else levels:
        positive = (truth == level).to_numpy()
        evidence = _evidence(scored, rule, level)
        if evidence is not None and 0 < positive.sum() < len(positive):
            false, true = roc_curve(positive, evidence, np.ones(len(positive)))
            points += [(level, *point) for point in zip(false, true, strict=True)]
            areas.append(_estimate("AUC", external.auc_with_interval(positive, evidence), level))
    return pd.DataFrame(points, columns=ROC), areas


def _stated(
    scored: pd.DataFrame, truth: pd.Series, rule: Rule, levels: list[str]
) -> tuple[Bools, Floats]:
    """What happened, and its stated probability: the second of two classes, or being right."""
    if not isinstance(rule, Classes):
        return np.zeros(0, bool), np.zeros(0)
    if len(levels) == 2:
        return (truth == levels[1]).to_numpy(), scored[f"probability_{levels[1]}"].to_numpy()
    return (truth == scored["most_likely"]).to_numpy(), scored["confidence"].to_numpy()


def validate(calls: pd.DataFrame, truth: pd.Series, rule: Rule, levels: list[str]) -> Findings:
    """Errors with 95% intervals, ROC curves and calibration, on the samples with a true class.

    The error is that of the most likely class, so that withholding calls cannot flatter it.
    """
    calls = calls[truth != ""]
    truth = truth[calls.index]
    called = calls["predicted"] != NO_CALL
    scored = calls[calls["most_likely"] != ""]
    known = truth[scored.index]
    wrong = scored["most_likely"] != known

    by_class = [_share("error in class", wrong[known == level], level) for level in levels]
    totals = {
        "error": _share("error", wrong),
        "error_of_calls": _share("error of the calls", (calls["predicted"] != truth)[called]),
        "no_call": _share("no call", ~called),
    }
    shares = np.array([[row["value"], row["low"], row["high"]] for row in by_class])
    totals["balanced_error"] = _estimate("balanced error", external.mean_with_interval(*shares.T))
    curves, areas = _roc(scored, known, rule, levels)
    happened, probabilities = _stated(scored, known, rule, levels)

    counts = [
        (true, call, int(((truth == true) & (calls["predicted"] == call)).sum()))
        for true in levels
        for call in [*levels, NO_CALL]
    ]
    tables = {
        "validation": pd.DataFrame([*totals.values(), *by_class, *areas]),
        "confusion": pd.DataFrame(counts, columns=["true", "predicted", "count"]),
        "roc": curves,
        "calibration": external.calibration_bins(happened, probabilities),
    }
    summary = totals | {
        "labelled": len(calls),
        "right": int((~wrong).sum()),
        "areas": areas,
        "brier": external.brier_score(happened, probabilities) if len(happened) else None,
    }
    return Findings(tables, {"validation": summary})
