"""The tables that describe a cross-validation."""

import numpy as np
import pandas as pd

from eigenarray.analysis.prediction.setup import Setup
from eigenarray.core import arrays
from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.learning.performance import lead, roc_curve
from eigenarray.stats.learning.validation import Final, Fold, Tuned

MARKERS_DRAWN = 50


def by_confidence(calls: pd.DataFrame, truth: pd.Series) -> pd.DataFrame:
    """The error of the labelled samples' calls, in bands of confidence."""
    known = calls[truth != ""]
    bands = pd.cut(
        known["confidence"],
        [0, 0.5, 0.8, 0.95, 1],
        labels=["up to 0.5", "0.5 to 0.8", "0.8 to 0.95", "over 0.95"],
    )
    wrong = (known["most_likely"] != truth[known.index]).groupby([known["role"], bands])
    return (
        wrong.agg(samples="size", wrong="sum", error="mean")
        .reset_index()
        .astype({"confidence": str})
    )


def confusion(setup: Setup, predicted: Ints) -> pd.DataFrame:
    """`predicted` is classifiers x repeats x samples. Counts are means over the repeats."""
    rows = []
    for name, own in zip(setup.names, predicted, strict=True):
        for truth, guess in np.ndindex(len(setup.levels), len(setup.levels)):
            count = ((own == guess).mean(axis=0) * setup.procedure.weights)[setup.labels == truth]
            rows.append((name, setup.levels[truth], setup.levels[guess], count.sum()))
    return pd.DataFrame(rows, columns=["classifier", "true", "predicted", "count"])


def roc(setup: Setup, scores: Floats) -> pd.DataFrame:
    """Out-of-fold scores of all repeats together; of over two classes, each against the rest."""
    repeats = scores.shape[1]
    labels = np.tile(setup.labels, repeats)
    weights = np.tile(setup.procedure.weights, repeats)
    positives = [1] if len(setup.levels) == 2 else list(range(len(setup.levels)))
    curves = []
    for name, own in zip(setup.names, scores, strict=True):
        for label in positives:
            false, true = roc_curve(labels == label, lead(own, label).ravel(), weights)
            rates = {"false_positive_rate": false, "true_positive_rate": true}
            curves.append(pd.DataFrame({"classifier": name, "class": setup.levels[label]} | rates))
    return pd.concat(curves)


def areas_under(curves: pd.DataFrame) -> pd.Series:
    """The area under each classifier's ROC curve, averaged over the classes."""
    areas = curves.groupby(["classifier", "class"]).apply(
        lambda curve: np.trapezoid(curve["true_positive_rate"], curve["false_positive_rate"])
    )
    return areas.groupby("classifier").mean()


def _reported_genes(setup: Setup, tuned: Tuned) -> Ints:
    """The genes that the reported classifier took."""
    if setup.procedure.averages:
        return tuned.genes
    ((size, _),) = tuned.choices
    return tuned.genes[: setup.procedure.sizes[size]]


def tuning(setup: Setup, folds: list[Fold]) -> pd.DataFrame:
    """Each candidate's mean inner error, and the share of folds that chose it."""
    rows = []
    for index, classifier in enumerate(setup.procedure.classifiers if folds[0].curves else []):
        errors = np.mean([fold.curves[index] for fold in folds], axis=0)
        for place, error in np.ndenumerate(errors):
            chosen = np.mean([fold.choices[index] == place for fold in folds])
            setting = classifier.tuning[place[1]] or np.nan
            rows.append((classifier.name, setup.procedure.sizes[place[0]], setting, error, chosen))
    return pd.DataFrame(rows, columns=["classifier", "genes", "tuning", "inner_error", "chosen"])


def genes(setup: Setup, folds: list[Fold], final: Final) -> pd.DataFrame:
    """Each gene that a fold chose, or that the predictor from all training samples uses."""
    chosen = np.concatenate([_reported_genes(setup, fold) for fold in folds])
    share = np.bincount(chosen, minlength=len(setup.data.genes)) / len(folds)
    used = _reported_genes(setup, final)
    rank = np.full(len(share), np.nan)
    rank[used] = np.arange(1, len(used) + 1)
    listed = np.flatnonzero((share > 0) | (rank > 0))
    training = setup.data.values[listed, : len(setup.labels)]
    means = [arrays.mean(training[:, setup.labels == label]) for label in range(len(setup.levels))]
    high_in = np.array(setup.levels)[np.nan_to_num(means, nan=-np.inf).argmax(axis=0)]
    table = {"chosen": share[listed], "final_rank": rank[listed], "high_in": high_in}
    found = pd.DataFrame(table, setup.data.genes.index[listed])
    return found.sort_values(["final_rank", "chosen"], ascending=[True, False], kind="stable")


def marker_matrix(setup: Setup, chosen: pd.DataFrame) -> pd.DataFrame:
    """The final predictor's best genes, standardized, with genes and samples by class."""
    markers = chosen.dropna(subset="final_rank").head(MARKERS_DRAWN)
    ids = markers.sort_values(
        "high_in", key=lambda c: c.map(setup.levels.index), kind="stable"
    ).index
    shown = setup.data.take_genes(setup.data.genes.index.get_indexer(ids))
    shown = shown.take_samples(np.argsort(setup.labels, kind="stable"))
    return shown.matrix_table(arrays.standardized(shown.values)).round(4)
