"""Sets the default gene test beside limma, edgeR and DESeq2, on real replicates.

Groups are drawn at random from samples of one condition, so any gene found is false. A second
set of draws has a tenth of the genes changed. Takes the number of draws of each kind, and prints
the first table of docs/calibration.md. Exits with 1 if a goal is missed.
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd

import eigenarray
from eigenarray.core.arrays import Floats, Ints
from real_data import experiment

SOURCES = {
    "yeast": ("counts", "group == 'WT' and not bad"),
    "pickrell": ("counts", "group == 'female'"),
    "all": ("log2", "`mol.biol` == 'NEG' and BT.str.startswith('B')"),
}
TITLES = {"yeast": "Yeast", "pickrell": "Pickrell", "all": "ALL"}
GROUP_SIZES = [(2, 2), (3, 3), (5, 5), (10, 10), (12, 4), (20, 3), (3, 3, 3)]
TOOLS = ["ours", "limma", "edgeR", "DESeq2"]
# Each draw takes this many genes at random, since DESeq2 would take hours on all of them.
N_GENES = 3000
SHARE_CHANGED = 0.1
LOG2_FOLDS = (0.5, 3.0)
LEVEL = 0.05
LEAST_POWER_RATIO = 0.9


@dataclass(frozen=True)
class Draw:
    """One simulated study: genes x samples, and the ids of the genes that were changed."""

    matrix: pd.DataFrame
    changed: pd.Index


def thinned(counts: pd.DataFrame, shifts: Floats, rng: np.random.Generator) -> pd.DataFrame:
    """Return the counts with these log2 shifts, genes x samples, by thinning (Gerard 2020).

    Reads can only be taken away, so a gene goes up in some samples by going down in the others.
    """
    shares_kept = np.exp2(shifts - shifts.max(axis=1, keepdims=True))
    return pd.DataFrame(rng.binomial(counts, shares_kept), counts.index, counts.columns)


def draw(source: str, groups: Ints, number: int, *, with_effect: bool) -> Draw:
    """Draw real samples and genes. An effect is added to the last group."""
    scale, condition = SOURCES[source]
    matrix, sheet = experiment(source)
    rng = np.random.default_rng([crc32(source.encode()), number, with_effect, *groups])
    samples = rng.choice(sheet.query(condition).index, len(groups), replace=False)
    matrix = matrix[samples].sample(N_GENES, random_state=rng)
    n_changed = int(with_effect * SHARE_CHANGED * N_GENES)
    folds = np.zeros(N_GENES)
    folds[:n_changed] = rng.uniform(*LOG2_FOLDS, n_changed) * rng.choice([-1, 1], n_changed)
    shifts = np.outer(folds, groups == groups.max())
    matrix = thinned(matrix, shifts, rng) if scale == "counts" else matrix + shifts
    return Draw(matrix, matrix.index[:n_changed])


def read(matrix: pd.DataFrame, groups: Ints, scale: str) -> eigenarray.Data:
    """Return a draw as a user would read it, with the column `group`."""
    sheet = pd.DataFrame({"sample": matrix.columns, "group": np.array(list("abc"))[groups]})
    return eigenarray.read(matrix, samples=sheet, scale=scale)


def our_p_values(matrix: pd.DataFrame, groups: Ints, scale: str) -> pd.DataFrame:
    """Return each gene's `q_value` and `p_maxt`, with the default preparation and test."""
    result = eigenarray.analyse(
        read(matrix, groups, scale), "test", group="group", permutations=999
    )
    return result.tables["genes"][["q_value", "p_maxt"]].set_axis(["ours", "maxt"], axis=1)


def peers_q_values(draws: list[Draw], groups: Ints, recipe: str) -> list[pd.DataFrame]:
    """Return genes x peers for each draw, from one run of R. `recipe` is a scale, or `sva`."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "groups.txt"), groups, "%d")
        for number, each in enumerate(draws):
            each.matrix.to_csv(Path(folder, f"{number}.csv"))
        subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder, recipe], check=True)
        files = (Path(folder, f"{number}.csv.q") for number in range(len(draws)))
        return [pd.read_csv(file, index_col=0) for file in files]


def scored(adjusted: pd.DataFrame, changed: pd.Index) -> pd.DataFrame:
    """Return tools x measures for one draw, from genes x tools of adjusted p-values."""
    called = adjusted <= LEVEL
    is_changed = called.index.isin(changed)
    false = called[~is_changed].sum()
    if changed.empty:
        return pd.DataFrame({"false": false, "any": false > 0})
    power = called[is_changed].sum() / len(changed)
    return pd.DataFrame({"power": power, "fdr": false / called.sum().clip(lower=1)})


def measured(source: str, sizes: tuple[int, ...], n_draws: int) -> pd.DataFrame:
    """Return tools x measures, as means over the draws of one design."""
    scale = SOURCES[source][0]
    groups = np.repeat(np.arange(len(sizes)), sizes)
    draws = [
        draw(source, groups, number, with_effect=with_effect)
        for with_effect in (False, True)
        for number in range(n_draws)
    ]
    scores = [
        scored(our_p_values(each.matrix, groups, scale).join(peers, how="outer"), each.changed)
        for each, peers in zip(draws, peers_q_values(draws, groups, scale), strict=True)
    ]
    return pd.concat(scores).astype(float).groupby(level=0).mean()


def meets_goals(rates: pd.DataFrame) -> bool:
    """Say whether we make no more false calls than limma, at 90% of its power or more."""
    ours = rates.loc["ours"]
    limma = rates.loc["limma"]
    has_power = limma["fdr"] > LEVEL or ours["power"] >= LEAST_POWER_RATIO * limma["power"]
    return bool(ours["false"] <= limma["false"] and has_power)


def cells(rates: pd.DataFrame, measure: str, digits: int) -> str:
    """Return one measure of each tool that ran, between slashes."""
    values = rates[measure].reindex(TOOLS).dropna()
    return " / ".join(f"{value:.{digits}f}" for value in values)


def main(n_draws: int = 20) -> int:
    """Print the table, and return the exit status."""
    designs = [(source, sizes) for source in SOURCES for sizes in GROUP_SIZES]
    with ProcessPoolExecutor() as pool:
        pending = [pool.submit(measured, *design, n_draws) for design in designs]
        results = [each.result() for each in pending]
    print("| Data | Groups | False genes, no effect | True FDR | Power | Goals |")
    print("|---" * 6 + "|")
    for (source, sizes), rates in zip(designs, results, strict=True):
        row = [
            TITLES[source],
            " v ".join(map(str, sizes)),
            cells(rates, "false", 1),
            cells(rates, "fdr", 3),
            cells(rates, "power", 2),
            "met" if meets_goals(rates) else "MISSED",
        ]
        print(f"| {' | '.join(row)} |")
    print("\nShare of the draws with no effect in which any gene was found:")
    print(pd.concat(results)["any"].groupby(level=0).mean().round(3).to_string())
    return int(not all(map(meets_goals, results)))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
