"""How many samples stand behind each of the design's means, which sets the filter of genes."""

import numpy as np

from eigenarray.core.arrays import Floats
from eigenarray.core.dataset import Dataset
from eigenarray.core.settings import Design
from eigenarray.design.factors import labels_of
from eigenarray.design.participation import experiment_of_test

# With no design, a gene must be seen in this share of the samples.
DEFAULT_SHARE = 0.25


def _effective_group_sizes(data: Dataset, design: Design) -> Floats:
    """Return 1 / each sample's leverage, which is the size of its group if the model has groups."""
    # A gene that one condition expresses must stay, but not one that only a batch does.
    experiment = experiment_of_test(data, design.model_copy(update={"covariates": []}))
    if experiment is None:
        return np.zeros(0)
    matrix = experiment.matrix.to_numpy()
    leverages = np.sum(matrix * np.linalg.pinv(matrix).T, axis=1)
    return 1 / leverages[leverages > 0]


def fewest_replicates(data: Dataset, design: Design) -> float:
    """Return the number of samples in the design's smallest condition, such as a group at a time.

    A condition of one sample is not tested on its own, so it does not count.
    """
    sizes = np.zeros(0)
    if column := design.group or design.time:
        sizes = labels_of(data.samples, column).value_counts().drop("", errors="ignore").to_numpy()
    if design.formula or (design.group and design.time):
        sizes = np.append(sizes, _effective_group_sizes(data, design).round(6))
    return float(min(sizes[sizes > 1], default=np.ceil(DEFAULT_SHARE * len(data.samples))))
