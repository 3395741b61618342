"""Seriation, modes, projections, the number of clusters, and two matrices."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from eigenarray.stats.nulls.shuffling import rotated
from eigenarray.stats.structure import projections
from eigenarray.stats.structure.agreement import silhouettes
from eigenarray.stats.structure.distances import Profiles
from eigenarray.stats.structure.medoids import k_medoids
from eigenarray.stats.structure.seriation import anti_robinson_events, ellipse, ellipse_order
from helpers import dataset, in_order, oracle, run, with_gaps
from simulation import noise

SIXTY = Profiles(oracle("many").to_numpy()[:60], "pearson").matrix()
TIMES = np.linspace(0, 1, 14)


def waves(rng, phases):
    return np.cos(2 * np.pi * (TIMES - phases[:, None])) + rng.normal(0, 0.1, (len(phases), 14))


def test_the_ellipse_and_its_loss_equal_r_seriation():
    theirs = oracle("sixty_genes")
    steps = np.diff(np.argsort(ellipse_order(ellipse(SIXTY)))[theirs["order"]]) % 60
    assert set(steps) in ({1}, {59})
    assert anti_robinson_events(SIXTY, theirs["order"].to_numpy()) == theirs["events"][0]


def test_k_medoids_and_silhouettes_equal_r_cluster():
    theirs, ours = oracle("sixty_genes"), k_medoids(SIXTY, 4)
    assert adjusted_rand_score(ours, theirs["medoid"]) == 1
    assert_allclose(silhouettes(SIXTY, ours), theirs["width"], atol=1e-9)


def test_projections_equal_cmdscale_isomds_ca_and_lda():
    values, theirs = oracle("complete").to_numpy(), oracle("projections")
    distances = squareform(pdist(values.T))
    assert_allclose(
        np.abs(projections.classical_mds(distances, 2)[0]), theirs[["mds.1", "mds.2"]].abs()
    )
    stress = projections.kruskal_stress(distances, projections.nonmetric_mds(distances, 2))
    assert stress == pytest.approx(theirs["stress"][0], abs=0.01)
    _, columns, inertia = projections.correspondence(2**values, 2)
    assert_allclose(np.abs(columns), theirs[["ca.1", "ca.2"]].abs(), atol=1e-9)
    assert inertia[0] == pytest.approx(theirs["inertia"][0])


def test_discriminants_are_fishers_and_are_fitted_without_the_held_out_samples(rng):
    classes = np.arange(36) % 3
    values = rng.normal(size=(4, 36)) + rng.normal(size=(4, 3))[:, classes]
    data = dataset(values, group=classes)
    points = in_order(
        run("projection", data, {"group": "group"}, technique="lda").tables["samples"]
    )
    learning = pd.DataFrame(values.T)[~points["held_out"].to_numpy()]
    within = learning - learning.groupby(classes[learning.index]).transform("mean")
    directions = linalg.eigh((learning - within).cov(), within.cov())[1][:, ::-1]
    for axis, direction in zip(["axis_1", "axis_2"], directions.T, strict=False):
        assert abs(stats.pearsonr(points[axis], direction @ values).statistic) == pytest.approx(1)


def test_seriation_recovers_a_gradient(rng):
    phases = rng.uniform(0, 0.4, 80)
    found = run("seriation", dataset(waves(rng, phases)))
    assert (
        abs(stats.spearmanr(in_order(found.tables["genes"])["ellipse_position"], phases).statistic)
        > 0.99
    )
    assert (
        found.summary["loss"]["ellipse"]
        < found.summary["loss"]["tree"]
        < found.summary["loss"]["raw"]
    )


def test_two_modes_hold_waves_and_not_their_control(rng):
    found = run("modes", dataset(waves(rng, rng.random(200)), hours=TIMES), {"time": "hours"})
    assert found.summary["two_modes"] > 0.95 and found.summary["two_random_modes"] < 0.25
    assert np.hypot(*found.tables["genes"][["mode_1", "mode_2"]].to_numpy().T).min() > 0.9


def test_shuffled_controls_tell_structure_from_noise(rng):
    structured, plain = (
        run("cluster", dataset(values), controls=True).tables["controls"]["ratio_to_data"][1:]
        for values in (waves(rng, rng.random(150)), rng.normal(size=(150, 14)))
    )
    assert structured.min() > 5
    assert_allclose(plain, 1, atol=0.1)


def test_slopes_put_shape_before_level():
    zigzag = np.array([0, 1, 0, 1, 0, 1.0])
    data = dataset([zigzag, 1 - zigzag, zigzag + 1.2, 2.2 - zigzag], hours=range(6))
    settings = {"distance": "euclidean", "centre": "none", "gene_clusters": 2}
    for slopes, expected in ((False, [0, 0, 1, 1]), (True, [0, 1, 0, 1])):
        genes = in_order(
            run("cluster", data, {"time": "hours"}, slopes=slopes, **settings).tables["genes"]
        )
        assert adjusted_rand_score(genes["cluster"], expected) == 1


@pytest.mark.parametrize(
    "technique", ["pca", "classical_mds", "nonmetric_mds", "lda", "correspondence"]
)
def test_each_projection_shows_planted_classes(rng, technique):
    classes = np.arange(30) % 3
    values = rng.normal(8, 0.4, (90, 30)) + 2 * (np.arange(90)[:, None] % 3 == classes)
    points = run(
        "projection", dataset(values, group=classes), {"group": "group"}, technique=technique
    ).tables["samples"]
    assert (
        adjusted_rand_score(
            k_medoids(squareform(pdist(points[["axis_1", "axis_2"]])), 3), points["group"]
        )
        == 1
    )


def test_discriminants_separate_noise_but_not_its_held_out_samples(rng):
    found = run(
        "projection",
        dataset(rng.normal(size=(2000, 90)), group="ab" * 45),
        {"group": "group"},
        technique="lda",
    )
    assert found.summary["wrong_training"] == 0 and found.summary["wrong_held_out"] > 8


def test_a_rotation_keeps_means_and_covariances(rng):
    values, blocks = noise(rng, 30, 9) + 5, np.array([0, 1, 0, 0, 1, 2, 2, 2, 2])
    copy = rotated(values, blocks, rng)
    assert_allclose(np.cov(copy), np.cov(values), atol=1e-12)
    assert_allclose(copy @ np.eye(3)[blocks], values @ np.eye(3)[blocks])
    assert not np.allclose(copy, values)


def test_planted_clusters_are_counted_and_correlated_noise_has_none(rng):
    settings = {"rotations": 39, "subsamples": 5, "most_clusters": 4}
    classes = np.arange(30) % 3
    found = run(
        "consensus",
        dataset(noise(rng, 200, 30) + rng.normal(size=(200, 3))[:, classes]),
        **settings,
    )
    assert found.summary["supported"] == 3 and found.summary["shown"]["ambiguous_pairs"] == 0
    # One strong continuous factor is the usual way to be fooled.
    nulls = (
        noise(rng, 100, 24) + np.outer(rng.normal(size=100), rng.normal(size=24)) for _ in range(40)
    )
    assert (
        sum(
            run("consensus", dataset(values), **settings).summary["supported"] > 1
            for values in nulls
        )
        <= 6
    )


def test_a_second_matrix_is_joined_by_name_and_correlated(rng, tmp_path):
    data = dataset(with_gaps(rng.normal(size=(20, 25)), 0.05, rng))
    drugs = pd.DataFrame(rng.normal(size=(8, 25)), [f"d{i}" for i in range(8)], data.samples.index)
    drugs.loc["d3"] = 0.2 * drugs.loc["d3"] - data.values[7]
    drugs.iloc[:, ::-1].to_csv(tmp_path / "drugs.csv")
    found = run("correlation", data, second_matrix=tmp_path / "drugs.csv")
    best, seen = found.tables["pairs"].iloc[0], ~np.isnan(data.values[7])
    assert (best.name, best["second"], found.summary["significant"]) == ("g7", "d3", 1)
    assert_allclose(
        best[["r", "p"]].astype(float),
        stats.pearsonr(data.values[7, seen], drugs.loc["d3"][seen]),
        rtol=1e-6,
    )


def test_discriminants_keep_each_sample_with_its_class_when_the_display_reorders_them(rng):
    classes = rng.permutation(np.arange(36) % 3)
    values = rng.normal(0, 0.2, (12, 36)) + 3 * (np.arange(12)[:, None] % 3 == classes)
    found = run("projection", dataset(values, group=classes), {"group": "group"}, technique="lda")
    points = found.tables["samples"]
    assert points["group"].is_monotonic_increasing
    assert found.summary["wrong_held_out"] == 0
    clusters = k_medoids(squareform(pdist(points[["axis_1", "axis_2"]])), 3)
    assert adjusted_rand_score(clusters, points["group"]) == 1


@pytest.mark.parametrize(
    ("batches", "confounded"),
    [("xxyyzzww", True), ("xyxyxyxy", False), (["x", "x", "y", "", "", "z", "w", "w"], True)],
)
def test_svd_says_whether_the_blocks_can_be_told_from_the_groups(rng, batches, confounded):
    data = dataset(rng.normal(size=(30, 8)), group="aaaabbbb", batch=batches)
    found = run("svd", data, {"group": "group", "block": "batch"})
    assert found.summary["confounded"] is confounded
