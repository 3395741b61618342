"""The tables that describe a cross-validation."""

import numpy as np
import pandas as pd

from eigenarray.analysis.prediction.setup import Setup
from eigenarray.core import arrays
from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.learning.performance import margin, roc_curve
from eigenarray.stats.learning.procedure import Tuning

MARKERS_DRAWN = 50


def by_confidence(calls: pd.DataFrame, truth: pd.Series) -> pd.DataFrame:
    """Return the error of the labelled samples' calls, in bands of confidence."""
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
    """Return the counts of each true and predicted class, as means over the repeats.

    `predicted` is classifiers x repeats x samples.
    """
    rows = []
    for name, guesses in zip(setup.procedure.names, predicted, strict=True):
        for truth, guess in np.ndindex(len(setup.levels), len(setup.levels)):
            counts = (guesses == guess).mean(axis=0) * setup.procedure.weights
            count = counts[setup.labels == truth].sum()
            rows.append((name, setup.levels[truth], setup.levels[guess], count))
    return pd.DataFrame(rows, columns=["classifier", "true", "predicted", "count"])


def roc(setup: Setup, scores: Floats) -> pd.DataFrame:
    """Return the ROC curves of all repeats together; of over two classes, each against the rest.

    `scores` is classifiers x repeats x samples x classes, out of fold.
    """
    repeats = scores.shape[1]
    labels = np.tile(setup.labels, repeats)
    weights = np.tile(setup.procedure.weights, repeats)
    positives = [1] if len(setup.levels) == 2 else list(range(len(setup.levels)))
    curves = []
    for name, by_repeat in zip(setup.procedure.names, scores, strict=True):
        for label in positives:
            false, true = roc_curve(labels == label, margin(by_repeat, label).ravel(), weights)
            rates = {"false_positive_rate": false, "true_positive_rate": true}
            curves.append(pd.DataFrame({"classifier": name, "class": setup.levels[label]} | rates))
    return pd.concat(curves)


def areas_under(curves: pd.DataFrame) -> pd.Series:
    """Return the area under each classifier's ROC curve, averaged over the classes."""
    areas = curves.groupby(["classifier", "class"]).apply(
        lambda curve: np.trapezoid(curve["true_positive_rate"], curve["false_positive_rate"])
    )
    return areas.groupby("classifier").mean()


def tuning(setup: Setup, tunings: list[Tuning]) -> pd.DataFrame:
    """Return each candidate's mean inner error, and the share of folds that chose it.

    `tunings` has what was chosen in each repeat.
    """
    procedure = setup.procedure
    choices = np.concatenate([repeat.choices for repeat in tunings])
    rows = []
    for index, classifier in enumerate(procedure.classifiers if procedure.inner_folds else []):
        errors = np.concatenate([repeat.inner_errors[index] for repeat in tunings]).mean(axis=0)
        for (count, option), error in np.ndenumerate(errors):
            chosen = np.all(choices[:, index] == (count, option), axis=1).mean()
            setting = classifier.settings[option] or np.nan
            rows.append((classifier.name, procedure.gene_counts[count], setting, error, chosen))
    return pd.DataFrame(rows, columns=["classifier", "genes", "tuning", "inner_error", "chosen"])


def genes(setup: Setup, tunings: list[Tuning], used: Ints) -> pd.DataFrame:
    """Return each gene that the reported classifier took in a fold, or uses in the end.

    `tunings` has what was chosen in each repeat, and `used` the final genes' rows, best first.
    """
    ranked = np.concatenate([repeat.genes for repeat in tunings])
    chosen = ranked.ravel()
    if not setup.procedure.averages:
        places = np.concatenate([repeat.choices[:, 0, 0] for repeat in tunings])
        chosen = ranked[np.arange(ranked.shape[1]) < setup.procedure.gene_counts[places, None]]
    share = np.bincount(chosen, minlength=len(setup.data.genes)) / len(ranked)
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
    """Return the best genes of the table `chosen`, standardized, with both axes by class."""
    markers = chosen.dropna(subset="final_rank").head(MARKERS_DRAWN)
    ids = markers.sort_values(
        "high_in", key=lambda c: c.map(setup.levels.index), kind="stable"
    ).index
    shown = setup.data.take_genes(setup.data.genes.index.get_indexer(ids))
    shown = shown.take_samples(np.argsort(setup.labels, kind="stable"))
    return shown.matrix_table(arrays.standardized(shown.values)).round(4)
