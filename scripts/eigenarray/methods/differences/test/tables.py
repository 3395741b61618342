"""The test's tables, and the counts that the report gives of them."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr

from eigenarray.core import arrays
from eigenarray.design.comparison import Comparison
from eigenarray.design.contrasts import Contrast
from eigenarray.stats.nulls.rotation import rotation_tests

LEADING = ["log2_fold", "welch_t", "p_permutation", "p_maxt", "moderated_t", "q_value"]
ONE_WAY_SHARE = 0.8
ONE_WAY_LEVEL = 0.05


def with_groups_described(
    table: pd.DataFrame, contrast: Contrast, comparison: Comparison, scale: str
) -> pd.DataFrame:
    """Welch's t for a contrast of groups; and for a pair, their means."""
    table = table.copy()
    single = len(contrast.weights) == len(comparison.contrast) == 1
    if single and comparison.error_model.components.max() > 0:
        for test in rotation_tests(comparison, comparison.values):
            table["welch_t"] = test.observed
    if len(contrast.groups) == len(comparison.levels) == 2 and "difference" in table:
        means = [arrays.mean(comparison.values[:, comparison.groups == side]) for side in (0, 1)]
        table["mean_reference"], table["mean_other"] = means
        if scale == "linear" and not comparison.adjusted:
            fold = arrays.ratio(means[1], means[0])
            table["log2_fold"] = np.log2(np.where(fold > 0, fold, np.nan))
    return table


def arranged(table: pd.DataFrame, ids: pd.Index) -> pd.DataFrame:
    """The fixed columns first, and the clearest genes first."""
    table = table.reindex(columns=LEADING + [name for name in table if name not in LEADING])
    weaker = -table["moderated_t"].fillna(table["statistic"]).abs()
    p = table.get("p_moderated", table["q_value"])
    return table.set_axis(ids).iloc[np.lexsort([weaker, p])]


def effects(table: pd.DataFrame) -> pd.Series:
    """Each gene's signed effect. An F has no direction."""
    if "moderated_f" in table:
        return np.nan * table["moderated_f"]
    return table.get("difference", table["statistic"])


def counts(table: pd.DataFrame, alpha: float) -> dict[str, int]:
    """The genes that pass by each adjustment, and those of `q_value` that go up."""
    adjusted = ("q_value", "p_maxt", "p_maxt_relabelled", "p_bonferroni", "q_permutation")
    found = {name: int((table[name] <= alpha).sum()) for name in adjusted}
    return found | {"up": int(((table["q_value"] <= alpha) & (effects(table) > 0)).sum())}


def one_way(table: pd.DataFrame) -> dict[str, Any] | None:
    """A shift that nearly all genes share, if a sign test says that they are not too few."""
    up = int((effects(table) > 0).sum())
    down = int((effects(table) < 0).sum())
    fewer = min(up, down)
    moved = up + down
    if not moved or moved - fewer < ONE_WAY_SHARE * moved:
        return None
    if 2 * bdtr(fewer, moved, 0.5) > ONE_WAY_LEVEL:
        return None
    return {"up": up > down, "genes": moved - fewer, "of": moved}
