from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.spatial.distance import cosine
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import nan_euclidean_distances

from eigenarray.stats.structure.distances import Profiles
from eigenarray.stats.structure.leaf_order import optimally_ordered
from eigenarray.stats.structure.prototypes import k_means
from eigenarray.stats.structure.som import MapPlan, self_organizing_map, topographic_error
from eigenarray.stats.structure.trees import Tree, agglomerate
from helpers import oracle, with_gaps


def path_length(order, distances):
    return distances[order[1:], order[:-1]].sum()


@pytest.mark.parametrize("share", [0, 0.15])
def test_distances_equal_pandas_and_scikit_learn(rng, share):
    values = with_gaps(rng.normal(size=(12, 20)).round(1), share, rng)
    frame = pd.DataFrame(values.T)
    expected = {
        "pearson": 1 - frame.corr(),
        "spearman": 1 - frame.corr("spearman"),
        "uncentred": 1 - frame.corr(lambda x, y: 1 - cosine(x, y)),
        "euclidean": nan_euclidean_distances(values),
    }
    for name, theirs in expected.items():
        assert_allclose(Profiles(values, name).matrix(), theirs, atol=1e-7, err_msg=name)


def test_a_pair_with_too_little_in_common_is_counted_and_not_merged_first():
    values = np.array(
        [[1, 2, np.nan, np.nan, 5], [2, 4, 1, 7, np.nan], [1, 2, 2, 3, 6], [5, 1, 2, 0, 1]]
    )
    found = agglomerate(values, "pearson", "average")
    assert found.unknown_pairs == 1
    assert set(found.tree.children[0]) == {0, 2}


def test_centroid_linkage_on_euclidean_distance_equals_scipy(rng):
    values = rng.normal(size=(60, 5))
    assert_allclose(
        agglomerate(values, "euclidean", "centroid").tree.merges[:, 2:],
        hierarchy.linkage(values, "centroid")[:, 2:],
    )


@pytest.mark.parametrize("distance", ["uncentred", "spearman"])
def test_eisens_linkage_with_gaps_equals_brute_force(rng, distance):
    values = with_gaps(rng.normal(size=(14, 40)), 0.1, rng)
    clusters, heights = [[row] for row in range(len(values))], []
    while len(clusters) > 1:
        apart = Profiles(
            np.array([pd.DataFrame(values[c]).mean() for c in clusters]), distance
        ).matrix()
        i, j = min(combinations(range(len(clusters)), 2), key=apart.__getitem__)
        heights.append(apart[i, j])
        clusters[i] += clusters.pop(j)
    assert_allclose(agglomerate(values, distance, "centroid").tree.merges[:, 2], heights)


def test_ward_on_correlation_is_ward_on_unit_profiles(rng):
    values = rng.normal(size=(30, 8))
    unit = values - values.mean(axis=1, keepdims=True)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    assert_allclose(
        agglomerate(values, "pearson", "ward").tree.merges, hierarchy.linkage(unit, "ward")
    )


@given(st.integers(0, 999), st.integers(2, 9))
def test_leaf_order_is_the_best_of_all_flips(seed, leaves):
    found = agglomerate(
        np.random.default_rng(seed).integers(0, 4, (leaves, 3)) * 1.0, "euclidean", "average"
    )
    lengths = []
    for flips in product([False, True], repeat=leaves - 1):
        merges = found.tree.merges.copy()
        merges[list(flips), :2] = merges[list(flips), 1::-1]
        lengths.append(path_length(Tree(merges).order(), found.distances))
    best = optimally_ordered(found.tree, found.distances)
    assert path_length(best.order(), found.distances) == pytest.approx(min(lengths))
    assert (np.sort(best.children) == np.sort(found.tree.children)).all()


def test_leaf_order_of_600_genes_equals_r_seriation():
    found = agglomerate(oracle("many").to_numpy(), "pearson", "average")
    order = optimally_ordered(found.tree, found.distances).order()
    assert path_length(order, found.distances) == pytest.approx(
        oracle("leaf_order")["length"][0], abs=1e-8
    )


def test_a_cut_equals_scipys_and_is_numbered_in_display_order(rng):
    tree = agglomerate(rng.normal(size=(50, 4)), "euclidean", "complete").tree
    assert adjusted_rand_score(tree.cut(6), hierarchy.fcluster(tree.merges, 6, "maxclust")) == 1
    assert list(pd.unique(tree.cut(6)[tree.order()])) == [1, 2, 3, 4, 5, 6]


def test_a_tree_deeper_than_the_recursion_limit_is_ordered():
    found = agglomerate(np.cumsum(np.arange(1500.0))[:, None], "euclidean", "single")
    assert set(np.abs(np.diff(optimally_ordered(found.tree, found.distances).order()))) == {1}


def test_k_means_finds_scikit_learns_optimum_and_allows_gaps(rng):
    truth = np.arange(120) % 4
    values = rng.normal(size=(120, 10)) + 3 * rng.normal(size=(4, 10))[truth]
    ours = k_means(values, 4, starts=5, seed=0)
    assert ours.squared_distance.sum() == pytest.approx(
        KMeans(4, n_init=5, random_state=0).fit(values).inertia_
    )
    assert (
        adjusted_rand_score(
            k_means(with_gaps(values, 0.15, rng), 4, starts=5, seed=0).nearest, truth
        )
        == 1
    )


@pytest.mark.parametrize("options", [{}, {"gaussian": True}, {"from_components": True}])
def test_a_map_lays_a_gradient_out_in_order(rng, options):
    place = rng.random(400)
    values = with_gaps(np.outer(place, np.ones(8)) + rng.normal(0, 0.02, (400, 8)), 0.1, rng)
    found = self_organizing_map(values, MapPlan((1, 6), **options), steps=20_000, starts=1, seed=0)
    assert abs(np.corrcoef(found.nearest, place)[0, 1]) > 0.97
    assert topographic_error(values, found.prototypes, MapPlan((1, 6))) == 0
    assert topographic_error(values, found.prototypes[[0, 3, 1, 4, 2, 5]], MapPlan((1, 6))) == 1


@pytest.mark.parametrize(("hexagonal", "neighbours"), [(False, 4), (True, 6)])
def test_an_inner_node_has_its_grids_number_of_neighbours(hexagonal, neighbours):
    assert (MapPlan((3, 3), hexagonal).apart()[4] == 1).sum() == neighbours


def test_stray_leaves_do_not_use_up_the_clusters(rng):
    values = np.concatenate([rng.normal(0, 1, 20), rng.normal(30, 1, 20), [900]])[:, None]
    tree = agglomerate(values, "euclidean", "average").tree
    assert len(set(tree.cut(2)[:40])) == 1
    assert adjusted_rand_score(tree.cut(2, smallest=3)[:40], np.arange(40) // 20) == 1
