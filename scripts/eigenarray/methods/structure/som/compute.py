"""A self-organizing map of the genes or of the samples."""

from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core import arrays, columns
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.methods.structure.som.spec import Spec
from eigenarray.stats.structure.agreement import by_chance, with_majority
from eigenarray.stats.structure.prototypes import Partition, Points, profiles
from eigenarray.stats.structure.som import MapPlan, self_organizing_map, topographic_error

FEWEST_STEPS = 20_000
# A map of samples is drawn on the genes that differ most between its nodes.
PROFILE_GENES = 200
NEAREST_GENES = 30
MOST_CLASSES = 12


def _telling_genes(points: Floats, nodes: Ints) -> Ints:
    """The genes that differ most between the nodes, by the node in which each is highest."""
    means = np.nan_to_num([arrays.mean(points[nodes == node], 0) for node in np.unique(nodes)])
    genes = arrays.largest(np.ptp(means, axis=0), PROFILE_GENES)
    return genes[np.argsort(means[:, genes].argmax(axis=0), kind="stable")]


def _tightest(members: pd.DataFrame) -> int:
    """Of the nodes of at least the median size, the one whose genes are nearest to it."""
    nodes = members.groupby("node")["distance"].agg(["mean", "size"])
    return int(nodes.loc[nodes["size"] >= nodes["size"].median(), "mean"].idxmin())


def _beside_classes(
    points: Floats, nodes: Ints, known: pd.Series, along: pd.Index
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each known class's mean profile, and that of the node with most of its genes."""
    tables = []
    facts = {}
    for name in columns.levels(known)[:MOST_CLASSES]:
        own = (known == name).to_numpy()
        node = np.bincount(nodes[own]).argmax()
        means = {
            "class_mean": arrays.mean(points[own], 0),
            "node_mean": arrays.mean(points[nodes == node], 0),
        }
        tables.append(pd.DataFrame({"class": name, "node": node + 1, "sample": along} | means))
        facts[name] = {
            "node": node + 1,
            "genes": own.sum(),
            "node_size": np.sum(nodes == node),
            "r": pd.DataFrame(means).corr().iloc[0, 1],
        }
    if not tables:
        raise InputError(f"No mapped gene has a value in '{known.name}'.")
    return pd.concat(tables), facts


def _plan(spec: Spec) -> MapPlan:
    return MapPlan(
        shape=spec.grid,
        hexagonal=spec.topology == "hexagonal",
        gaussian=spec.neighbourhood == "gaussian",
        rates=spec.rate,
        radius=spec.radius,
        from_components=spec.start == "pca",
    )


def _members(found: Partition, ids: pd.Index, spec: Spec) -> pd.DataFrame:
    """Each point's node, that node's place on the grid, and how far it is from the point."""
    row, column = np.divmod(found.nearest, spec.grid[1])
    places = {
        "node": found.nearest + 1,
        "row": row + 1,
        "column": column + 1,
        "distance": np.sqrt(found.squared_distance),
    }
    return pd.DataFrame(places, ids)


def _fit(points: Floats, found: Partition, plan: MapPlan) -> dict[str, Any]:
    """How well the map stands for the points."""
    total_variance = arrays.mean(arrays.centred(points, 0) ** 2).mean() * points.shape[1]
    return {
        "sizes": np.bincount(found.nearest, minlength=len(found.prototypes)),
        "quantization_error": found.quantization_error,
        "explained": 1 - found.quantization_error / total_variance,
        "topographic_error": topographic_error(points, found.prototypes, plan),
    }


def _majorities(nodes: Ints, classes: np.ndarray, seed: int) -> dict[str, Any]:
    """How many labelled samples are of their node's commonest class, and how many by chance."""
    labelled = classes != ""
    if not labelled.any():
        return {}
    return {
        "with_majority": with_majority(nodes[labelled], classes[labelled]),
        "by_chance": by_chance(with_majority, nodes[labelled], classes[labelled], seed),
        "labelled": labelled.sum(),
    }


def compute(job: Job, spec: Spec) -> Findings:
    """Fit a grid of nodes to the genes or the samples (Tamayo et al. 1999).

    Each step draws a point x, and moves the nearest node and its neighbours on the grid:
    m <- m + rate (x - m). The rate and the neighbourhood shrink as the steps go on.
    """
    data = job.data.take_samples(job.display_order()).most_variable(spec.max_genes)
    values = arrays.standardized(data.values) if spec.standardize else data.values
    points = values if spec.of == "genes" else values.T
    steps = max(FEWEST_STEPS, spec.passes * len(points))
    plan = _plan(spec)
    found = self_organizing_map(points, plan, steps=steps, starts=spec.starts, seed=job.seed)
    nodes = found.nearest

    members = _members(found, getattr(data, spec.of).index, spec)
    tables: dict[str, pd.DataFrame] = {
        spec.of: members.sort_values(["node", "distance"], kind="stable")
    }
    summary = {
        "used_genes": len(values),
        "steps_taken": steps,
        **_fit(points, found, plan),
        "with_majority": None,
    }
    if spec.of == "samples":
        shown = _telling_genes(points, nodes)
        tables["centroids"] = profiles(points[:, shown], nodes + 1, data.genes.index[shown], "node")
        if job.design.group:
            summary |= _majorities(nodes, data.samples[job.design.group].to_numpy(), job.seed)
        return Findings(tables, summary)

    sample_ids = data.samples.index
    tables["samples"] = pd.DataFrame({"position": np.arange(1, len(sample_ids) + 1)}, sample_ids)
    tables["centroids"] = profiles(points, nodes + 1, sample_ids, "node")
    node = spec.nearest_to or _tightest(members)
    from_node = Points(points).squared_distances(found.prototypes)[:, node - 1]
    nearest = np.argsort(from_node, kind="stable")[:NEAREST_GENES]
    tables["nearest_matrix"] = data.matrix_table(values).iloc[nearest].round(4)
    summary["nearest_to"] = node
    if spec.compare_with:
        known = columns.column(data.genes, spec.compare_with)
        tables["classes"], summary["classes"] = _beside_classes(points, nodes, known, sample_ids)
    return Findings(tables, summary)
