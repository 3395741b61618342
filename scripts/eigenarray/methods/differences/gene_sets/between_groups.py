"""Whether a set's genes, taken together, differ between the groups."""

from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core import arrays
from eigenarray.core.arrays import Floats
from eigenarray.core.errors import InputError
from eigenarray.design.comparison import Comparison, compare
from eigenarray.methods.differences.gene_sets.sets import Sets, of_usable_size
from eigenarray.methods.differences.gene_sets.spec import Spec
from eigenarray.stats.models.linear_model import null_residuals
from eigenarray.stats.models.multiplicity import benjamini_hochberg
from eigenarray.stats.models.set_tests import set_means
from eigenarray.stats.nulls.chance import RelabellingAndRotation


def _scores(sets: Sets, comparison: Comparison) -> tuple[Floats, Floats]:
    """Sets x units: the mean of each set's standardized genes. And how many of its genes vary."""
    z = arrays.standardized(null_residuals(comparison.values, comparison.model))
    averaging = sets.averaging(arrays.observed_count(z) > 0)
    scores = set_means(sets.members, set_means(averaging, z))
    return scores, sets.members @ (averaging.sum(axis=1) > 0)


def between_groups(sets: Sets, job: Job, spec: Spec) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Test each set's score as one gene would be; return the table and its summary.

    Each p-value is the larger of relabelling's and rotation's. `p_maxt` is step-down maxT
    (Westfall and Young 1993), and `q_value` is Benjamini and Hochberg's (1995).
    """
    comparison = compare(job.data, job.experiment.between_groups())
    if comparison.confounded:
        raise InputError("The groups are confounded with the blocks or covariates.")
    scores, sizes = _scores(sets, comparison)
    kept = of_usable_size(sizes, spec)
    if not kept.any():
        raise InputError("No set has enough genes that vary.")
    tests = RelabellingAndRotation(
        comparison,
        scores[kept],
        n_permutations=spec.permutations,
        seed=job.seed,
        relabel_only=spec.relabel_only,
    )
    p_raw, p_maxt = tests.p_values()
    by_set = {
        "genes": sizes[kept],
        "statistic": tests.observed,
        "p_permutation": p_raw,
        "p_maxt": p_maxt,
        "q_value": benjamini_hochberg(p_raw),
    }
    table = pd.DataFrame(by_set, sets.names[kept])
    table = table.sort_values("statistic", key=np.abs, ascending=False, kind="stable")
    summary = {
        "statistic": tests.permutation.name,
        "significant": np.sum(p_maxt <= spec.alpha),
    }
    return table, comparison.description() | tests.description() | summary
