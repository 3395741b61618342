"""Seriation: an order of the genes, and of the samples, that keeps like near like."""

from dataclasses import dataclass
from math import comb

import numpy as np
import pandas as pd
from scipy.sparse import eye
from sklearn.cluster import AgglomerativeClustering

from eigenarray.analysis.job import Job
from eigenarray.core.arrays import Floats, Ints, centred
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.methods.structure.seriation.spec import Spec
from eigenarray.stats.structure.leaf_order import optimally_ordered
from eigenarray.stats.structure.seriation import anti_robinson_events, ellipse, ellipse_order
from eigenarray.stats.structure.trees import agglomerate


@dataclass(frozen=True)
class Seriation:
    """Genes or samples in the order of their ellipse."""

    # Each one's stretch, its place in every order, and its point on the ellipse.
    places: pd.DataFrame
    distances: pd.DataFrame
    # A row for each order.
    losses: pd.DataFrame


def _stretches(ordered_distances: Floats, count: int) -> Ints:
    """Cut an order into stretches, numbered from 1, by Ward's merges of neighbours only."""
    rows = len(ordered_distances)
    neighbours = eye(rows, k=1) + eye(rows, k=-1)
    clustering = AgglomerativeClustering(min(count, rows), connectivity=neighbours)
    return pd.factorize(clustering.fit_predict(ordered_distances))[0] + 1


def _losses(distances: Floats, orders: dict[str, Ints], of: str) -> pd.DataFrame:
    rows = []
    for name, order in orders.items():
        events = anti_robinson_events(distances, order)
        path_length = distances[order[1:], order[:-1]].sum()
        rows.append({"of": of, "order": name, "events": events, "path_length": path_length})
    table = pd.DataFrame(rows)
    table["loss"] = table["events"] / (2 * comb(len(distances), 3))
    return table


def _seriate(values: Floats, ids: pd.Index, spec: Spec, stretches: int) -> Seriation:
    found = agglomerate(values, spec.distance, "average")
    distances = found.distances
    points = ellipse(distances)
    order = ellipse_order(points)
    orders = {
        "raw": np.arange(len(ids)),
        "tree": found.tree.order(),
        "optimal": optimally_ordered(found.tree, distances).order(),
        "ellipse": order,
    }
    positions = {f"{name}_position": np.argsort(each) + 1 for name, each in orders.items()}
    places = pd.DataFrame(positions, ids).assign(ellipse_x=points[:, 0], ellipse_y=points[:, 1])
    places = places.iloc[order]
    places.insert(0, "block", _stretches(distances[order], stretches))
    between = pd.DataFrame(distances, ids, ids.rename(None)).iloc[order, order]
    return Seriation(places, between.round(3), _losses(distances, orders, f"{ids.name}s"))


def check(job: Job, spec: Spec) -> None:
    """Refuse fewer than four genes or samples."""
    if min(job.data.values.shape) < 4:
        raise InputError("Seriation needs at least four genes and four samples.")


def compute(job: Job, spec: Spec) -> Findings:
    """Order genes and samples around their rank-two ellipses (Chen 2002), beside a tree's orders.

    An order's loss is the share of the comparisons, over all i < j < k, in which d(i, j) or
    d(j, k) exceeds d(i, k).
    """
    data = job.data.most_variable(spec.max_genes)
    values = centred(data.values)
    genes = _seriate(values, data.genes.index, spec, spec.gene_blocks)
    samples = _seriate(values.T, data.samples.index, spec, spec.sample_blocks)
    matrix = data.matrix_table(values).loc[genes.places.index, samples.places.index]
    tables = {
        "losses": pd.concat([genes.losses, samples.losses]),
        "genes": genes.places,
        "samples": samples.places,
        "matrix": matrix.rename_axis(columns=None).round(4),
        "gene_distance_matrix": genes.distances,
        "sample_distance_matrix": samples.distances,
    }
    loss = genes.losses.set_index("order")["loss"]
    summary = {
        "ordered_genes": len(values),
        "loss": loss.to_dict(),
        "ellipse_over_tree": loss["ellipse"] / (loss["tree"] or np.nan),
    }
    return Findings(tables, summary)
