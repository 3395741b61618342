"""Prediction and the search for structure, each beside its peer on the same work."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import LeaveOneOut, permutation_test_score
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from eigenarray.core.arrays import centred
from eigenarray.stats.structure.consensus import consensus, direction_distances
from eigenarray.stats.structure.leaf_order import optimally_ordered
from eigenarray.stats.structure.seriation import ellipse, ellipse_order
from eigenarray.stats.structure.som import MapPlan, self_organizing_map
from eigenarray.stats.structure.trees import agglomerate
from helpers import dataset, run
from measuring import CLASSES, GOLUB, Row, in_r, timed

# scikit-learn needs minutes for all 1000 shuffles, so it is timed on these and scaled.
PEER_SHUFFLES = 49

peer_in_r = partial(in_r, script="peers_learning.R")


def prediction_rows() -> Iterator[Row]:
    """Shuffled cross-validation against scikit-learn."""
    data = dataset(GOLUB, group=CLASSES)
    design = {"group": "group"}
    pipeline = make_pipeline(SelectKBest(k=50), StandardScaler(), NearestCentroid())
    options = {"cv": LeaveOneOut(), "n_permutations": PEER_SHUFFLES}
    peer, (accuracy, _, _) = timed(
        lambda: permutation_test_score(pipeline, GOLUB.T, CLASSES, **options), 1
    )
    settings = {"classifiers": ["nearest_centroid"], "gene_counts": [50], "permutations": 1000}
    own, found = timed(
        lambda: run("classify", data, design, validation="leave_one_out", **settings), 3
    )
    agrees = bool(np.isclose(found.summary["headline"]["error"], 1 - accuracy))
    work = "Leave-one-out, 50 genes, 1000 shuffles"
    yield Row(work, "scikit-learn", peer * 1001 / (PEER_SHUFFLES + 1), own, 300, agrees)


def unsupervised_rows() -> Iterator[Row]:
    """Leaf order and seriation against R's seriation, and the SOM against kohonen."""
    found = agglomerate(GOLUB, "pearson", "average")
    peer, theirs = peer_in_r("leaf_order")
    own, order = timed(lambda: optimally_ordered(found.tree, found.distances).order())
    length = found.distances[order[1:], order[:-1]].sum()
    yield Row(
        f"Optimal leaf order, path {length:.3f}",
        "seriation",
        peer,
        own,
        10,
        np.allclose(length, theirs),
    )

    distances = found.distances[:1000, :1000]
    peer, theirs = peer_in_r("ellipse", GOLUB[:1000])
    own, order = timed(lambda: ellipse_order(ellipse(distances)), 2)
    # The same ring, wherever it is cut and whichever way it is read.
    steps = np.diff(np.argsort(order)[theirs.astype(int)]) % 1000
    yield Row(
        "Ellipse seriation, 1000 genes", "seriation", peer, own, 5, np.isin(steps, (1, 999)).all()
    )

    peer, theirs = peer_in_r("som")
    own, som = timed(
        lambda: self_organizing_map(
            GOLUB, MapPlan((6, 5)), steps=100 * len(GOLUB), starts=1, seed=1
        )
    )
    work = f"SOM 6x5, 100 passes, error {som.quantization_error:.2f} against {theirs:.2f}"
    yield Row(work, "kohonen", peer, own, 1, bool(som.quantization_error <= theirs))


def consensus_rows() -> Iterator[Row]:
    """Consensus clustering against ConsensusClusterPlus: PAM on the same distances."""
    distances = direction_distances(centred(GOLUB))
    peer, theirs = peer_in_r("consensus", distances)
    generator = np.random.default_rng(1)
    own, ours = timed(lambda: [consensus(distances, k, 500, generator) for k in range(2, 7)])
    apart = np.abs(np.ravel(ours) - theirs)
    # Each side draws a pair about 310 times, so the standard error of a difference is at most
    # 0.04. The mean may be half of that, and the largest of 3515 differences five times that.
    agrees = bool(apart.mean() < 0.02 and apart.max() < 0.2)
    work = f"Consensus, golub, 2 to 6 clusters, 500 subsamples; mean difference {apart.mean():.3f}"
    yield Row(work, "ConsensusClusterPlus", peer, own, 2, agrees)


def learning_rows() -> Iterator[Row]:
    """All of this file's rows."""
    yield from prediction_rows()
    yield from unsupervised_rows()
    yield from consensus_rows()
