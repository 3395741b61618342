"""What must stay in one fold, so that a subject or a block is not learnt in place of the class."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Ints
from eigenarray.core.errors import InputError, listing
from eigenarray.design.experiment import FEWEST_TO_PREDICT, Experiment


@dataclass(frozen=True)
class Folding:
    """How a predictor of the experiment's groups is validated."""

    experiment: Experiment
    # For each sample, its bundle: the samples that are left out together.
    bundles: Ints
    # Whether every block is a bundle.
    blocks_in_folds: bool
    # Whether the blocks are batches, whose means are taken out.
    centred: bool
    # Samples that were alone in such a batch.
    left_out: tuple[str, ...] = ()

    @property
    def fewest_bundles(self) -> int:
        """Of any class."""
        return _fewest_bundles(self.experiment, self.bundles)


def _fewest_bundles(experiment: Experiment, bundles: Ints) -> int:
    return int(pd.Series(bundles).groupby(experiment.outcome.conditions).nunique().min())


def _bundles(experiment: Experiment) -> tuple[Ints, bool]:
    """A subject, or a whole stratum if it is a small matched set; and whether every stratum is.

    A sample whose twin is in the training set under the other label is predicted worse than
    chance; or better, once their common mean is taken out.
    """
    strata = experiment.strata[experiment.units.of_sample]
    largest_set = max(len(experiment.units) / 4, len(experiment.outcome.levels))
    small = np.bincount(experiment.strata)[strata] <= largest_set
    bundles = np.where(small, strata, strata.max() + 1 + experiment.subjects)
    if _fewest_bundles(experiment, bundles) >= FEWEST_TO_PREDICT:
        return bundles, bool(small.all())
    return experiment.subjects, False


def _without_lone_samples(experiment: Experiment) -> Folding | None:
    """Centring would put a unit that is alone in its batch on the mean, where it is recognised."""
    design = experiment.design
    units = pd.Series(experiment.units.of_sample).groupby(experiment.blocks).transform("nunique")
    alone = units.to_numpy() == 1
    if not alone.any():
        return None
    if alone.all():
        raise InputError(f"No '{design.block}' has two independent samples.")
    names = experiment.sheet.index[alone]
    try:
        rest = folding(experiment.subset(experiment.sheet.index[~alone]))
    except InputError as error:
        raise InputError(
            f"{error}\n({listing(names)} do not count: each is alone in its '{design.block}'.)"
        ) from None
    return replace(rest, left_out=(*names, *rest.left_out))


def folding(experiment: Experiment) -> Folding:
    """Raises if a class is too small to leave some of it out."""
    experiment.require_group_sizes(FEWEST_TO_PREDICT)
    bundles, whole_strata = _bundles(experiment)
    blocks_in_folds = whole_strata and len(np.unique(bundles)) <= experiment.subjects.max()
    # Pairs and the like are too small to estimate a mean from, and new samples bring their own.
    typical_size = np.median(np.bincount(experiment.strata)[experiment.strata])
    matched = blocks_in_folds and typical_size <= 2 * len(experiment.outcome.levels)
    centred = bool(experiment.design.block and not matched)
    if centred and (rest := _without_lone_samples(experiment)):
        return rest
    return Folding(experiment, bundles, bool(blocks_in_folds), centred)
