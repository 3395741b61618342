"""Keeps batches from being learnt in place of the class."""

from dataclasses import replace

import numpy as np

from eigenarray.core.arrays import mean
from eigenarray.core.dataset import Dataset
from eigenarray.design.folds import Validation
from eigenarray.preparation.fitting import fit
from eigenarray.preparation.spec import RemoveBlock


def without_batches(data: Dataset, validation: Validation) -> Dataset:
    """Take out each batch's mean, if the validation has batches. No label is looked at.

    The means are learnt from the validation's samples, which come first in `data`. They are kept as
    a fitted step, so that held-out samples of the same batches are centred alike.
    """
    if not validation.batch_column:
        return data
    batches = validation.experiment.blocks
    n_training = len(batches)
    learning = replace(data, held_out=np.arange(len(data.samples)) >= n_training)
    step = RemoveBlock(step="remove_block", column=validation.batch_column)
    centred = fit(step, learning).apply(data)
    # Centring shrinks a small batch's spread, which would be learnt too.
    inflation = np.sqrt((1 - 1 / n_training) / (1 - 1 / np.bincount(batches)[batches]))
    training = centred.values[:, :n_training]
    level = mean(training)[:, None]
    training -= level
    training *= inflation
    training += level
    return centred
