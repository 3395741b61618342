"""Tests the average of every cluster of the gene tree."""

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core import arrays
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.design.comparison import Comparison, compare
from eigenarray.design.outcomes import Zero
from eigenarray.methods.differences.cluster_test.spec import Spec
from eigenarray.stats.models.linear_model import null_residuals
from eigenarray.stats.nulls.chance import RelabellingAndRotation
from eigenarray.stats.nulls.permutation import permutation_test
from eigenarray.stats.nulls.statistic import score
from eigenarray.stats.structure.cluster_means import ClusterMeans, cluster_means

MOST_DRAWN = 300


def _comparison(job: Job) -> Comparison:
    comparison = compare(job.data, job.experiment)
    if comparison.confounded:
        raise InputError("The outcome is confounded with the blocks or covariates.")
    return comparison


def check(job: Job, spec: Spec) -> None:
    """Refuse a design that leaves nothing to test."""
    _comparison(job)


def _clusters(comparison: Comparison, spec: Spec) -> tuple[Ints, ClusterMeans]:
    """The most variable genes, and their tree. Relabelling or flipping signs changes neither."""
    residuals = null_residuals(comparison.values, comparison.model)
    spread = np.sqrt(arrays.mean(residuals**2))
    kept = arrays.largest(spread, min(spec.max_genes, int(np.sum(spread > 0))))
    if len(kept) < 2:
        raise InputError("Fewer than two genes vary.")
    return kept, cluster_means(
        residuals[kept] / spread[kept, None],
        flip=spec.flip_signs,
        distance="uncentred" if isinstance(comparison.outcome, Zero) else "pearson",
    )


def _without_strongest(clusters: ClusterMeans, node: int, strengths: Floats) -> tuple[int, Floats]:
    """The node's strongest gene, and the average of its others."""
    genes, signs = clusters.members(node)
    strongest = genes[strengths[genes].argmax()]
    signed = clusters.means[genes] * signs[:, None]
    return strongest, arrays.mean(signed[genes != strongest], 0)


def _carried_by(
    comparison: Comparison, clusters: ClusterMeans, strengths: Floats, passing: Ints, ids: pd.Index
) -> np.ndarray:
    """For each node that passes on one gene alone, that gene's id; for the others, ""."""
    carried_by = np.full(len(strengths), "", dtype=object)
    nodes = passing[clusters.sizes[passing] > 1]
    if not len(nodes):
        return carried_by
    parted = [_without_strongest(clusters, node, strengths) for node in nodes]
    strongest, rests = zip(*parted, strict=True)
    test = permutation_test(comparison, n_permutations=1, seed=0)
    left = np.abs(score(np.array(rests), test.statistic, test.relabellings.labels))
    holds_up = left >= np.minimum(strengths[passing].min(), strengths[nodes] / 2)
    carried_by[nodes] = np.where(holds_up, "", ids[list(strongest)])
    return carried_by


def _separate(clusters: ClusterMeans, ranked: Ints) -> list[int]:
    """Going down the ranking, each node that shares no gene with one before it."""
    taken = np.zeros(clusters.tree.leaves, bool)
    chosen = []
    for node in ranked.tolist():
        genes = clusters.members(node)[0]
        if not taken[genes].any():
            taken[genes] = True
            chosen.append(node)
    return chosen


def _members(clusters: ClusterMeans, separate: list[int], nodes: pd.DataFrame) -> pd.DataFrame:
    """The genes of these nodes, by their places in the tree, each with its own test."""
    rows = [
        (gene, node + 1, sign)
        for node in separate
        for gene, sign in zip(*clusters.members(node), strict=True)
    ]
    places, numbers, signs = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    by_gene = {
        "cluster": numbers,
        "sign": signs,
        "statistic": nodes["statistic"].to_numpy()[places],
        "p_maxt_alone": nodes["p_maxt"].to_numpy()[places],
    }
    return pd.DataFrame(by_gene, places)


def _heat_map_tables(job: Job, genes: Ints) -> dict[str, pd.DataFrame]:
    shown = job.data.take_genes(genes[:MOST_DRAWN]).take_samples(job.display_order())
    positions = np.arange(len(shown.samples)) + 1
    return {
        "samples": pd.DataFrame({"position": positions}, shown.samples.index),
        "matrix": shown.matrix_table(arrays.standardized(shown.values)).round(4),
    }


def compute(job: Job, spec: Spec) -> Findings:
    """Test the mean of each node's standardized genes as one gene would be.

    The tree is built without the outcome. Step-down maxT (Westfall and Young 1993) adjusts over all
    2n - 1 nodes, and each p-value is the larger of relabelling's and rotation's.
    """
    comparison = _comparison(job)
    kept, clusters = _clusters(comparison, spec)
    ids = job.data.genes.index[kept]
    tests = RelabellingAndRotation(
        comparison,
        clusters.means,
        n_permutations=spec.permutations,
        seed=job.seed,
        relabel_only=spec.relabel_only,
    )
    p_raw, p_maxt = tests.p_values()

    strengths = np.nan_to_num(np.abs(tests.observed))
    ranked = np.argsort(-strengths, kind="stable")
    passing = ranked[p_maxt[ranked] <= spec.alpha]
    carried_by = _carried_by(comparison, clusters, strengths, passing, ids)
    separate = _separate(clusters, passing[carried_by[passing] == ""])

    places = np.arange(len(strengths))
    by_node = {
        "node": places + 1,
        "size": clusters.sizes,
        "statistic": tests.observed,
        "p_permutation": p_raw,
        "p_maxt": p_maxt,
        "carried_by": carried_by,
        "separate": np.isin(places, separate),
    }
    nodes = pd.DataFrame(by_node)
    members = _members(clusters, separate, nodes)
    tables = {"clusters": nodes.iloc[ranked], "genes": members.set_axis(ids[members.index])}
    tables |= _heat_map_tables(job, kept[members.index])
    summary = {
        "used_genes": len(kept),
        "passing": len(passing),
        "carried": np.sum(carried_by != ""),
        "separate_sizes": clusters.sizes[separate],
        "only_in_clusters": np.sum(~(members["p_maxt_alone"] <= spec.alpha)),
    }
    return Findings(tables, comparison.description() | tests.description() | summary)
