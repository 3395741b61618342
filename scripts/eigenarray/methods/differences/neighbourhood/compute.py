"""Whether more genes follow two classes than chance gives."""

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.results import Findings
from eigenarray.design.comparison import Comparison, compare
from eigenarray.methods.differences.neighbourhood.spec import Spec
from eigenarray.stats.nulls.chance import Null, RelabellingAndRotation
from eigenarray.stats.nulls.permutation import permutation_test
from eigenarray.stats.nulls.statistic import score

# The report quotes this radius, as Golub did; fixing it keeps the quotation from being a search.
QUOTED = 0.3


def _signal_to_noise(comparison: Comparison) -> Floats:
    test = permutation_test(comparison, "signal_to_noise", n_permutations=1, seed=0)
    return score(comparison.values, test.statistic, test.relabellings.labels)


def _beyond(scores: Floats, thresholds: Floats) -> Ints:
    """Draws x thresholds: how many genes score more."""
    rows = np.sort(np.nan_to_num(np.atleast_2d(scores)), axis=1)
    return np.array([len(row) - np.searchsorted(row, thresholds, "right") for row in rows])


def _by_chance(null: Null, sign: int, thresholds: Floats, seen: Ints) -> Floats:
    """By threshold: the median count, the counts that 5% and 1% of draws reach, and seen's p."""
    counts = np.vstack([_beyond(sign * tile, thresholds) for tile in null.tiles()])
    p = null.draws.p_value((counts >= seen).sum(axis=0), len(counts))
    return np.vstack([np.quantile(counts, [0.5, 0.95, 0.99], axis=0), p])


def _curves(observed: Floats, nulls: list[Null], levels: list[str]) -> pd.DataFrame:
    """For each class and threshold, the genes that are high in it, and what chance gives."""
    highest = np.clip(np.nanmax(np.abs(observed)), 0.5, 10)
    thresholds = np.arange(100 * highest + 1) / 100
    curves = []
    for sign, level in zip((-1, 1), levels, strict=True):
        seen = _beyond(sign * observed, thresholds)[0]
        curve = pd.DataFrame({"high_in": level, "threshold": thresholds, "observed": seen})
        by_null = [_by_chance(null, sign, thresholds, seen) for null in nulls]
        curve[["median", "level_5", "level_1", "p"]] = np.max(by_null, axis=0).T
        curves.append(curve)
    return pd.concat(curves)


def check(job: Job, spec: Spec) -> None:
    """Refuse any design but two plain groups."""
    permutation_test(compare(job.data, job.experiment), "signal_to_noise", n_permutations=1, seed=0)


def compute(job: Job, spec: Spec) -> Findings:
    """Count the genes above each signal-to-noise, (m1 - m0) / (s1 + s0) (Golub et al. 1999).

    Each count is set against those of relabelled and of rotated samples. Of the two, the larger
    level and the larger p-value are given.
    """
    comparison = compare(job.data, job.experiment)
    observed = _signal_to_noise(comparison)
    tests = RelabellingAndRotation(
        comparison,
        comparison.values,
        "signal_to_noise",
        n_permutations=spec.permutations,
        seed=job.seed,
        relabel_only=spec.relabel_only,
    )
    curves = _curves(observed, tests.nulls, comparison.levels)
    genes = pd.DataFrame({"signal_to_noise": observed}, job.data.genes.index)
    # Genes that tie keep their order, whatever their last bits.
    genes = genes.iloc[np.argsort(-np.abs(observed).round(12), kind="stable")]
    summary = {"quoted": curves[curves["threshold"] == QUOTED].to_dict("records")}
    return Findings(
        {"curves": curves, "genes": genes}, comparison.description() | tests.description() | summary
    )
