"""Units: the samples of one subject in one condition, which count once."""

from dataclasses import dataclass

import numpy as np

from eigenarray.core.arrays import Floats, Ints, codes, mean


@dataclass(frozen=True)
class Units:
    """The units of an experiment. Samples, units and subjects are all numbered from 0."""

    # Each sample's unit.
    of_sample: Ints
    # Each unit's first sample, and its subject.
    first_sample: Ints
    subjects: Ints
    # A number for the mix of blocks that each unit's replicates lie in. Units carry the same block
    # effect only if they have the same mix.
    mixes: Ints

    def __len__(self) -> int:
        return len(self.first_sample)

    @property
    def within_subjects(self) -> bool:
        """Return whether some subject is seen in several conditions."""
        return len(self) > len(np.unique(self.subjects))

    @property
    def replicates(self) -> Ints:
        """Return the number of samples in each unit."""
        return np.bincount(self.of_sample)

    def average(self, values: Floats) -> Floats:
        """Return the mean of each unit's samples, from rows x samples to rows x units."""
        averages = values.take(self.first_sample, axis=1)
        for unit in np.flatnonzero(self.replicates > 1):
            averages[:, unit] = mean(values[:, self.of_sample == unit])
        return averages


def units_of(conditions: Ints, blocks: Ints, subjects: Ints) -> Units:
    """Return the units, in the order of their subjects.

    Each parameter has one entry for each sample, numbered from 0.
    """
    of_sample = codes(np.column_stack([subjects, conditions]))
    first = np.unique(of_sample, return_index=True)[1]
    mix = np.zeros((len(first), blocks.max() + 1))
    np.add.at(mix, (of_sample, blocks), 1)
    return Units(of_sample, first, subjects[first], codes(-mix / mix.sum(axis=1)[:, None]))
