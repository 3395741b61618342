"""Samples or genes as points in two or three dimensions."""

from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job, clusters_of
from eigenarray.analysis.prediction.batches import without_batches
from eigenarray.core import arrays, columns
from eigenarray.core.arrays import Floats
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.core.results import Findings
from eigenarray.design.blocks import centred_within
from eigenarray.design.participation import Requirement, to_predict
from eigenarray.methods.structure.projection.spec import Spec
from eigenarray.preparation.normalize import linear_values
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.scaling import learn_scaling, rescale
from eigenarray.stats.structure import projections
from eigenarray.stats.structure.distances import gapless_distances

MOST_LDA_GENES = 50
# In standard deviations: what rounding leaves of tied values.
NO_SPREAD = 1e-9
Tables = dict[str, pd.DataFrame]


def _table(points: Floats, ids: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(points, ids, [f"axis_{k + 1}" for k in range(points.shape[1])])


def _scaled(data: Dataset, spec: Spec) -> tuple[Tables, dict[str, Any]]:
    """Multidimensional scaling, of which PCA is the case with Euclidean distances."""
    values = arrays.centred(data.values)
    rows = values.T if spec.of == "samples" else values
    distances = gapless_distances(rows, "euclidean" if spec.technique == "pca" else spec.distance)
    if spec.technique == "nonmetric_mds":
        points = projections.nonmetric_mds(distances, spec.dimensions)
        shares = np.empty(0)
    else:
        points, shares = projections.classical_mds(distances, spec.dimensions)
    ids = getattr(data, spec.of).index
    summary = {"shares": shares, "stress": projections.kruskal_stress(distances, points)}
    return {spec.of: _table(points, ids)}, summary


def _correspondence(data: Dataset, spec: Spec) -> tuple[Tables, dict[str, Any]]:
    data = data.take_genes(arrays.complete(data.values))
    values = linear_values(data.values, data.scale)
    if len(values) <= spec.dimensions or values.min() < 0 or not values.any(axis=0).all():
        raise InputError(
            "Correspondence analysis needs genes with no gaps and no negative values. Add clip "
            "or impute_knn."
        )
    genes, samples, shares = projections.correspondence(values, spec.dimensions)
    tables = {
        "genes": _table(genes, data.genes.index),
        "samples": _table(samples, data.samples.index),
    }
    return tables, {"shares": shares, "used_genes": len(genes)}


def _discriminant(data: Dataset, job: Job, spec: Spec) -> tuple[Tables, dict[str, Any]]:
    """Fisher's discriminants, with genes and axes learnt from two thirds of the subjects."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    validation = job.experiment.subset(data.samples.index).validation()
    validation.refuse_confounding()
    data = without_batches(validation.experiment.select_samples(data), validation)
    labels = validation.experiment.outcome.conditions
    levels = validation.experiment.outcome.levels
    held_out = validation.across_cohorts().test_sets(labels, 3, np.random.default_rng(job.seed))[0]
    train = np.flatnonzero(~held_out)
    x = np.ascontiguousarray(data.values.T)
    # More genes than half the residual degrees of freedom would leave the covariance unstable.
    keep = int(np.clip((len(train) - len(levels)) // 2, 2, min(MOST_LDA_GENES, x.shape[1])))
    (genes,) = Ranker(x, "f", per_class=False, keep=keep).top_genes(labels, held_out[None])
    everyone = x.take(genes, axis=1)
    rescale(everyone, *learn_scaling(everyone[train]))
    within = centred_within(everyone[train].T, labels[train])
    if not (np.abs(within) > NO_SPREAD).any():
        raise InputError(
            f"The genes that best separate the classes ({listing(data.genes.index[genes])}) have "
            "tied values within every class, so there is no spread to scale a discriminant by. "
            "Use the technique pca."
        )
    model = LinearDiscriminantAnalysis().fit(everyone[train], labels[train])
    placed = model.transform(everyone)[:, : spec.dimensions]
    wrong = model.predict(everyone) != labels
    table = _table(placed, data.samples.index).assign(held_out=held_out)
    summary = {
        "wrong_held_out": wrong[held_out].sum(),
        "wrong_training": wrong[train].sum(),
        "held_out": held_out.sum(),
        "shares": [],
        "lda_genes": keep,
        "learnt_from": len(train),
    }
    return {"samples": table}, validation.description() | summary


def _projected(job: Job, spec: Spec) -> Dataset:
    data = job.data.take_samples(job.display_order()).most_variable(spec.max_genes)
    if min(data.values.shape) <= spec.dimensions:
        raise InputError(
            f"A projection in {spec.dimensions} dimensions needs more genes and samples than that."
        )
    return data


def requirement(spec: Spec) -> Requirement:
    """Only discriminants look at the classes."""
    return to_predict(spec.design) if spec.technique == "lda" else Requirement()


def check(job: Job, spec: Spec) -> None:
    """Refuse too few points, and classes that are confounded or give no discriminant."""
    data = _projected(job, spec)
    if spec.technique == "lda":
        _discriminant(data, job, spec)


def compute(job: Job, spec: Spec) -> Findings:
    """Place the samples or genes by the chosen technique.

    Classical scaling takes the leading eigenvectors of the doubly centred -d^2 / 2, and non-metric
    scaling keeps only the order of the distances d. Correspondence analysis places genes and
    samples together (Fellenberg et al. 2001). Discriminants maximize the variance between the
    classes over that within them.
    """
    data = _projected(job, spec)
    if spec.technique == "lda":
        tables, summary = _discriminant(data, job, spec)
    elif spec.technique == "correspondence":
        tables, summary = _correspondence(data, spec)
    else:
        tables, summary = _scaled(data, spec)

    colour = spec.colour_by
    if spec.clusters_from:
        colour = "cluster"
        points = tables[spec.of]
        clusters = clusters_of(job, spec.clusters_from, spec.of)
        points[colour] = clusters.reindex(points.index, fill_value="")
    elif colour:
        # Raises if there is no such column.
        columns.column(getattr(data, spec.of), colour)
    return Findings(tables, {"used_genes": len(data.genes), "colour": colour} | summary)
