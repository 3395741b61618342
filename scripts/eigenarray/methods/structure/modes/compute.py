"""Characteristic modes: how few patterns rebuild the genes' profiles."""

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.methods.structure.modes.spec import Spec
from eigenarray.stats.nulls.shuffling import shuffled
from eigenarray.stats.structure.decomposition import angle, decompose, polished


def check(job: Job, spec: Spec) -> None:
    """Refuse fewer than four samples."""
    if len(job.data.samples) < 4:
        raise InputError("Characteristic modes need at least four samples.")


def compute(job: Job, spec: Spec) -> Findings:
    """Decompose the polished matrix, and a shuffled copy of it (Holter et al. 2000).

    The modes are the rows of V' in X = U S V', and mode k holds s_k^2 / sum(s^2) of the variance.
    Genes are ordered by the angle of their coefficients on the first two.
    """
    complete = job.data.take_samples(job.display_order()).without_gaps()
    data = complete.most_variable(spec.max_genes)
    values = polished(data.values)
    noise = polished(shuffled(values, "genes", np.random.default_rng(job.seed)))
    found = decompose(values)
    control = decompose(noise)

    count = min(spec.modes, len(data.samples) - 1, len(values))
    names = [f"mode_{number}" for number in range(1, count + 1)]
    random_names = [f"random_{name}" for name in names]
    genes = pd.DataFrame(found.coefficients(values, count), data.genes.index, names)
    genes["angle"] = angle(genes["mode_1"].to_numpy(), genes["mode_2"].to_numpy())
    order = np.argsort(genes["angle"].to_numpy(), kind="stable")
    patterns = np.vstack([found.eigengenes[:count], control.eigengenes[:count]]).T
    components = {
        "mode": np.arange(1, len(found.fractions) + 1),
        "fraction": found.fractions,
        "cumulative": found.fractions.cumsum(),
        "random_fraction": control.fractions,
    }
    tables = {
        "components": pd.DataFrame(components),
        "samples": pd.DataFrame(patterns, data.samples.index, names + random_names),
        "genes": genes.iloc[order],
        "matrix": data.matrix_table(values).iloc[order].round(4),
        "control": pd.DataFrame(control.coefficients(noise, 2), columns=names[:2]),
    }
    summary = {
        "two_modes": found.fractions[:2].sum(),
        "two_random_modes": control.fractions[:2].sum(),
        "complete_genes": len(complete.genes),
        "used_genes": len(values),
        "modes": names,
    }
    return Findings(tables, summary)
