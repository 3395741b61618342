"""Sets the default classifier beside a tuned elastic net, on the same splits of real studies.

Prints the table of docs/methods.md, and exits with 1 if the default is the worse of the two.
"""

import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import real_data
from eigenarray.core.arrays import Floats, Ints
from eigenarray.io.papers import alon, vantveer
from helpers import SHARED, dataset, prepared, run

N_SPLITS = 50
NET_GENES = 500
L1_RATIOS = (0.1, 0.5, 0.9)
INVERSE_PENALTIES = np.logspace(-2, 2, 9)


def mirrored(*folders: str) -> dict[str, Path]:
    """Return the files in these folders of the papers' mirror, by name."""
    return {path.name: path for name in folders for path in (SHARED / "data" / name).iterdir()}


def studies() -> Iterator[tuple[str, Floats, Ints]]:
    """Yield each study's name, its log values as samples x genes, and its labels of 0 and 1."""
    matrix, sheet = real_data.experiment("all")
    sheet = sheet[sheet["BT"].str.startswith("B") & sheet["mol.biol"].isin(["BCR/ABL", "NEG"])]
    yield "ALL", matrix[sheet.index].to_numpy().T, np.array(sheet["mol.biol"] == "BCR/ABL", int)

    colon = alon.load(mirrored("alon"))
    colon = prepared(colon, {"step": "log"}, {"step": "standardize", "of": "arrays"})
    yield "Alon", colon.values.T, np.array(colon.samples["tissue"] == "tumour", int)

    breast = vantveer.load(mirrored("vijver", "vantveer"))
    observed = np.isnan(breast.values).mean(axis=1) <= 0.1
    labels = np.array(breast.samples["outcome"] == "metastasis", int)
    yield "van 't Veer", breast.values[observed].T, labels


def default_calls(x: Floats, labels: Ints, test: Ints) -> pd.DataFrame:
    """Return the default classifier's calls of the `test` rows of `x`, learnt from the others."""
    data = dataset(x.T, group=labels.astype(str))
    data = replace(data, held_out=np.isin(np.arange(len(x)), test))
    # The net takes the test samples as they are, too.
    found = run("classify", data, {"group": "group"}, permutations=0, align=False)
    return found.tables["predictions"].loc[data.samples.index[test]]


def net_grid(train: Floats, labels: Ints, test: Floats) -> Floats:
    """Return the elastic net's probabilities of class 1, as settings x test samples."""
    steps = make_pipeline(SimpleImputer(), SelectKBest(k=NET_GENES), StandardScaler())
    train = steps.fit_transform(train, labels)
    test = steps.transform(test)
    probabilities = []
    for l1_ratio in L1_RATIOS:
        net = LogisticRegression(
            solver="saga", l1_ratio=l1_ratio, warm_start=True, tol=3e-3, random_state=0
        )
        for inverse_penalty in INVERSE_PENALTIES:
            net.set_params(C=inverse_penalty).fit(train, labels)
            probabilities.append(net.predict_proba(test)[:, 1])
    return np.array(probabilities)


def tuned_net(train: Floats, labels: Ints, test: Floats) -> Floats:
    """Return the test samples' probabilities at the setting with the least inner log loss."""
    loss = np.zeros(len(L1_RATIOS) * len(INVERSE_PENALTIES))
    for learning, left_out in StratifiedKFold(5, shuffle=True, random_state=0).split(train, labels):
        grid = net_grid(train[learning], labels[learning], train[left_out])
        loss -= np.log(np.where(labels[left_out], grid, 1 - grid)).sum(axis=1)
    return net_grid(train, labels, test)[loss.argmin()]


def measures(x: Floats, labels: Ints, train: Ints, test: Ints) -> dict[str, float]:
    """Return the figures of one split. A sample that is refused counts as a toss-up."""
    truth = labels[test]
    calls = default_calls(x, labels, test)
    ours = calls["confidence"].where(calls["most_likely"] == "1", 1 - calls["confidence"])
    ours = ours.fillna(0.5)
    net = tuned_net(x[train], labels[train], x[test])
    return {
        "AUC": roc_auc_score(truth, ours),
        "net AUC": roc_auc_score(truth, net),
        "Brier": brier_score_loss(truth, ours),
        "net Brier": brier_score_loss(truth, net),
        "wrong": np.mean((ours > 0.5) != truth),
        "called": np.mean(calls["predicted"] != "no call"),
        "called wrongly": np.mean(calls["outcome"] == "wrong"),
    }


def main() -> int:
    """Print the table, and return 1 on a miss."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(
        "| Study | AUC | Net | Difference (SE) | Brier score | Net | Difference (SE) "
        "| Error | Called | Error of the calls |"
    )
    print("|---" * 10 + "|")
    misses = []
    for name, x, labels in studies():
        splits = StratifiedShuffleSplit(N_SPLITS, test_size=1 / 3, random_state=0).split(x, labels)
        by_split = pd.DataFrame([measures(x, labels, train, test) for train, test in splits])
        means = by_split.mean()
        cells = [name]
        for measure, better in (("AUC", 1), ("Brier", -1)):
            difference = by_split[measure] - by_split[f"net {measure}"]
            cells += [f"{means[measure]:.3f}", f"{means[f'net {measure}']:.3f}"]
            cells.append(f"{difference.mean():+.3f} ({difference.sem():.3f})")
            if better * difference.mean() < 0:
                misses.append(f"{name}: the {measure} is worse than the elastic net's.")
        shares = means["wrong"], means["called"], means["called wrongly"] / means["called"]
        print(f"| {' | '.join(cells + [f'{share:.0%}' for share in shares])} |", flush=True)
    for miss in misses:
        print(miss, file=sys.stderr)
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
