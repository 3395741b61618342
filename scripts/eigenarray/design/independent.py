"""Units as independent observations, for methods that look for structure without labels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eigenarray.core.arrays import Ints, codes
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.design.blocks import remove_block_effects
from eigenarray.design.experiment import Experiment


def without_replicates(data: Dataset, experiment: Experiment) -> Dataset:
    """Return the data with one column for each unit, which is the mean of its samples.

    That column has the position and the id of the unit's first sample.
    """
    units = experiment.units
    if len(units) == len(data.samples):
        return data
    order = np.argsort(units.first_sample)
    averages = units.average(data.values)[:, order]
    return replace(data.take_samples(units.first_sample[order]), values=averages)


@dataclass(frozen=True)
class Independent:
    """Data in which replicates are averaged, and all blocks have the same mean.

    A subject that is seen in several groups or at several times is a block.
    """

    # One column for each unit, and that unit's block from 0.
    data: Dataset
    blocks: Ints
    # The columns whose effect was taken out.
    removed: list[str]
    # Samples that were alone in their block, or the further samples of a few subjects.
    left_out: list[str]
    # Whether there were any replicates to average.
    averaged: bool

    @property
    def count(self) -> int:
        """Return how many independent samples would have the same degrees of freedom."""
        return len(self.blocks) - int(self.blocks.max(initial=0))

    def require(self, fewest: int, what: str) -> None:
        """Raise InputError unless there are `fewest` independent samples. `what` needs them."""
        if self.count >= fewest:
            return
        message = f"{what} needs {fewest} independent samples, and there are {self.count}"
        if self.removed:
            message += (
                f" once {' and '.join(self.removed)} is taken out. To compare between those and "
                "not within, choose one sample of each with 'samples'"
            )
        raise InputError(f"{message}.")

    def description(self) -> dict[str, Any]:
        """Return what a report says of how the samples were made independent."""
        return {"removed": self.removed, "left_out": self.left_out, "averaged": self.averaged}


def independent(data: Dataset, experiment: Experiment) -> Independent:
    """Return one column for each unit, less the means of blocks and of recurring subjects."""
    experiment = experiment.subset(data.samples.index)
    design = experiment.design
    units = experiment.units
    if experiment.few_subjects_recur:
        keep = experiment.in_first_unit
        rest = independent(data.take_samples(keep), experiment)
        return replace(rest, left_out=[*data.samples.index[~keep], *rest.left_out])

    removed = []
    if units.within_subjects:
        removed.append(str(design.subject))
    if experiment.blocks.max() > 0:
        removed.append(str(design.block))
    shared = (
        np.column_stack([units.subjects, units.mixes]) if units.within_subjects else units.mixes
    )
    blocks = codes(shared[np.argsort(units.first_sample)])
    averaged = len(units) < len(data.samples)
    data = without_replicates(data, experiment)
    if not removed:
        return Independent(data, blocks, [], [], averaged)
    alone = np.bincount(blocks)[blocks] == 1
    kept = data.take_samples(~alone)
    blocks = codes(blocks[~alone])
    if len(blocks):
        kept = replace(kept, values=remove_block_effects(kept.values, blocks))
    return Independent(kept, blocks, removed, list(data.samples.index[alone]), averaged)
