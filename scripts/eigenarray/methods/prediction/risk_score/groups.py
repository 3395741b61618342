"""Risk groups: their cut-offs, and their survival."""

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.stats.learning.gene_score import NestedFolds, Validated
from eigenarray.stats.models.survival import kaplan_meier


def cutoffs(scores: Floats, groups: int) -> Floats:
    """Return the quantiles that make groups of one size.

    The scores must be out-of-fold ones: those of the samples that chose the genes spread far wider
    than new samples' do.
    """
    return np.quantile(scores, np.arange(1, groups) / groups)


def validated_groups(nest: NestedFolds, validated: Validated, groups: int) -> Ints:
    """Return each unit's group, by its score and its folds' cut-offs, averaged over repeats."""
    by_fold = np.empty((*nest.outer.shape, groups - 1))
    for fold in np.ndindex(nest.outer.shape):
        by_fold[fold] = cutoffs(validated.nested[fold][nest.training[nest.outer[fold]]], groups)
    limits = nest.of_own_fold(by_fold).mean(axis=0)
    return np.sum(validated.scores.mean(axis=0)[:, None] > limits, axis=1)


def curves_of(times: Floats, events: Bools, groups: Ints, levels: list[str]) -> pd.DataFrame:
    """Return the Kaplan-Meier curve of each risk group that has a patient."""
    curves = {
        levels[group]: kaplan_meier(times[groups == group], events[groups == group])
        for group in np.unique(groups)
    }
    return pd.concat(curves, names=["group"]).reset_index("group")
