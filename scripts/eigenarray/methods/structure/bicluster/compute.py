"""Biclusters: genes that are high, or low, together in some of the samples."""

from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core.arrays import Floats, Ints, mean, standardized
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.design.blocks import centred_within
from eigenarray.design.independent import Independent, independent
from eigenarray.methods.structure.bicluster.spec import Spec
from eigenarray.stats.nulls.shuffling import against_controls
from eigenarray.stats.structure.biclusters import (
    FEWEST,
    Bicluster,
    best_bicluster,
    with_normal_noise,
)

ALPHA = 0.05
FEWEST_GENES = 20


def _units(job: Job) -> Independent:
    units = independent(job.data.take_samples(job.display_order()), job.experiment)
    units.require(2 * FEWEST, "Biclustering")
    if len(job.data.genes) < FEWEST_GENES:
        raise InputError(f"Biclustering needs {FEWEST_GENES} genes.")
    return units


def check(job: Job, spec: Spec) -> None:
    """Refuse too few genes or independent samples."""
    _units(job)


def _search(
    values: Floats, blocks: Ints, spec: Spec, generator: np.random.Generator
) -> tuple[Bicluster, float, pd.DataFrame]:
    """The best bicluster, its p-value, and the scores that the same search finds in controls."""

    def best(matrix: Floats) -> Bicluster:
        return best_bicluster(with_normal_noise(matrix, blocks), spec.starts, generator)

    found = best(values)
    (p_rotated,), controls = against_controls(
        [found.score], lambda copy: [best(copy).score], values, blocks, spec.controls, generator
    )
    # The score is itself -log of a bound on the bicluster's chance among independent genes.
    p_bound = float(np.exp(-max(found.score, 0)))
    return found, max(p_rotated, p_bound), controls


def _member_tables(data: Dataset, biclusters: list[Bicluster]) -> dict[str, pd.DataFrame]:
    """The genes and samples of each bicluster, and its genes' mean in every sample."""
    values = standardized(data.values)
    genes = []
    profiles = []
    samples = pd.DataFrame(index=data.samples.index)
    for number, found in enumerate(biclusters, 1):
        inside = np.isin(np.arange(len(samples)), found.samples)
        samples[f"in_{number}"] = inside
        by_gene = {"bicluster": number, "mean_inside": mean(values[found.cells])}
        genes.append(pd.DataFrame(by_gene, data.genes.index[found.genes]))
        by_sample = {"bicluster": number, "inside": inside, "mean": mean(values[found.genes], 0)}
        profiles.append(pd.DataFrame(by_sample, samples.index))
    return {"genes": pd.concat(genes), "samples": samples, "profiles": pd.concat(profiles)}


def compute(job: Job, spec: Spec) -> Findings:
    """Find large average submatrices (Shabalin et al. 2009), and test each against rotations.

    In m genes by n samples, k genes by l samples with the mean a score
    -log(C(m, k) C(n, l) Phi(-|a| sqrt(k l))). That mean is taken out before the next search.
    """
    units = _units(job)
    data = units.data.most_variable(spec.max_genes)
    generator = np.random.default_rng(job.seed)
    values = np.nan_to_num(standardized(data.values))

    biclusters = []
    controls = []
    rows: list[dict[str, Any]] = []
    for number in range(1, spec.biclusters + 1):
        values = np.nan_to_num(standardized(centred_within(values, units.blocks)))
        found, p, control_scores = _search(values, units.blocks, spec, generator)
        biclusters.append(found)
        controls.append(control_scores.assign(round=number))
        # One counts only if all before it did, which holds the error over all of them.
        supported = p <= ALPHA and all(earlier["supported"] for earlier in rows)
        row = {
            "bicluster": number,
            "supported": supported,
            "p": p,
            "score": found.score,
            "direction": "high" if found.sign > 0 else "low",
            "genes": len(found.genes),
            "samples": len(found.samples),
        }
        rows.append(row)
        values[found.cells] -= values[found.cells].mean()

    tables = {
        "biclusters": pd.DataFrame(rows),
        **_member_tables(data, biclusters),
        "controls": pd.concat(controls),
    }
    summary = {
        "used_genes": len(values),
        "supported": sum(row["supported"] for row in rows),
        "first": rows[0],
    }
    return Findings(tables, units.description() | summary)
