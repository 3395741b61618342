"""How many clusters of samples the data support, and how stable they are."""

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core.arrays import Floats, centred
from eigenarray.core.results import Findings
from eigenarray.design.independent import Independent, independent
from eigenarray.methods.structure.consensus.spec import Spec
from eigenarray.stats.structure.agreement import labelled_agreement, silhouettes
from eigenarray.stats.structure.consensus import (
    consensus,
    direction_distances,
    silhouette_test,
)
from eigenarray.stats.structure.medoids import k_medoids

ALPHA = 0.05
FEWEST_SAMPLES = 6


def _units(job: Job) -> Independent:
    units = independent(job.data, job.experiment)
    units.require(FEWEST_SAMPLES, "Counting clusters")
    return units


def check(job: Job, spec: Spec) -> None:
    """Refuse too few independent samples."""
    _units(job)


def _ambiguous_share(together: Floats) -> float:
    """The share of pairs that are neither nearly always together nor nearly never."""
    pairs = together[np.triu_indices(len(together), 1)]
    return float(np.mean((pairs > 0.1) & (pairs < 0.9)))


def _evidence(tried: list[int], widths: Floats, p: Floats, together: list[Floats]) -> pd.DataFrame:
    """A row for each number of clusters. `widths` has the data's row, then the rotations'."""
    table = pd.DataFrame({"clusters": tried, "silhouette": widths[0], "p": p})
    table["ambiguous_pairs"] = [_ambiguous_share(shares) for shares in together]
    quantiles = np.quantile(widths[1:], [0.05, 0.5, 0.95], axis=0)
    table[["null_low", "null_median", "null_high"]] = quantiles.T
    return table


def compute(job: Job, spec: Spec) -> Findings:
    """Choose a number of k-medoids clusters by its silhouette, tested against rotations.

    A silhouette is (b - a) / max(a, b), for the mean distances a to a sample's own cluster and b
    to the next (Rousseeuw 1987). The consensus of two samples is the share of subsamples that put
    them together (Monti et al. 2003).
    """
    units = _units(job)
    generator = np.random.default_rng(job.seed)
    data = units.data.most_variable(spec.max_genes)
    ids = data.samples.index
    values = np.nan_to_num(centred(data.values))
    distances = direction_distances(values)

    most = min(spec.most_clusters, len(ids) // 2)
    tried = list(range(2, most + 1))
    widths, p = silhouette_test(values, units.blocks, tried, spec.rotations, generator)
    together = [consensus(distances, count, spec.subsamples, generator) for count in tried]
    counts = _evidence(tried, widths, p, together)

    # The widest silhouette among the significant ones, or else among all.
    best = int(np.lexsort([widths[0], p <= ALPHA])[-1])
    clusters = k_medoids(distances, tried[best])
    sample_widths = silhouettes(distances, clusters)
    order = np.lexsort([-sample_widths, clusters])
    samples = pd.DataFrame({"cluster": clusters + 1, "silhouette": sample_widths}, ids)
    matrix = pd.DataFrame(together[best], ids, ids.rename(None))
    tables = {
        "counts": counts,
        "samples": samples.iloc[order],
        "consensus_matrix": matrix.iloc[order, order].round(3),
    }
    summary = units.description() | {
        "supported": tried[best] if p[best] <= ALPHA else 1,
        "shown": counts.iloc[best].to_dict(),
        "most_tried": tried[-1],
        "least_p": p.min(),
        "sizes": np.bincount(clusters),
        "used_genes": len(values),
        "agreement": None,
    }
    if job.design.group:
        summary["agreement"] = labelled_agreement(
            clusters, data.samples[job.design.group].to_numpy()
        )
    return Findings(tables, summary)
