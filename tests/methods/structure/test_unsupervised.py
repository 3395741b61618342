import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

from eigenarray.core.results import Result
from helpers import dataset, in_order, run, with_gaps
from simulation import noise

TIMES = np.arange(0, 120, 7.0)


def blocks(rng):
    """Three gene clusters, each high in one of three sample classes."""
    genes, samples = np.arange(90) % 3, np.arange(18) % 3
    values = rng.normal(8, 1, (90, 18)) + 4 * (genes[:, None] == samples)
    return dataset(with_gaps(values, 0.03, rng), group=samples), genes


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"linkage": "centroid", "distance": "uncentred"},
        {"linkage": "ward", "distance": "euclidean"},
        {"algorithm": "kmeans", "distance": "spearman"},
    ],
)
def test_planted_clusters_are_found_and_listed_in_display_order(rng, settings):
    data, truth = blocks(rng)
    found = run("cluster", data, {"group": "group"}, gene_clusters=3, **settings)
    genes, matrix = found.tables["genes"], found.tables["matrix"]
    assert adjusted_rand_score(in_order(genes)["cluster"], truth) == 1
    assert found.summary["agreement"]["adjusted_rand"] == 1
    assert genes["cluster"].is_monotonic_increasing and list(genes.index) == list(matrix.index)
    expected = data.matrix_table().pipe(lambda m: m.sub(m.mean(axis=1), axis=0))
    assert_allclose(matrix, expected.loc[matrix.index, matrix.columns], atol=1e-4)


def test_only_the_most_variable_genes_are_clustered(rng):
    values = rng.normal(size=(60, 8)) * np.where(np.arange(60) < 10, 30, 1)[:, None]
    found = run("cluster", dataset(values), max_genes=10)
    assert set(found.tables["genes"].index) == {f"g{i}" for i in range(10)}
    assert (found.summary["clustered_genes"], found.summary["genes"]) == (10, 60)


def test_a_map_of_samples_finds_the_classes(rng):
    assert (
        run("som", blocks(rng)[0], {"group": "group"}, of="samples", grid=[1, 3]).summary[
            "with_majority"
        ]
        == 18
    )


def test_svd_equals_pca_and_its_entropy_is_shannons(rng):
    values = rng.normal(size=(80, 10)) * np.arange(1, 11)
    found, theirs = run("svd", dataset(values)), PCA().fit(values.T)
    assert_allclose(
        found.tables["components"]["fraction"], theirs.explained_variance_ratio_, atol=1e-12
    )
    assert_allclose(
        found.tables["samples"].iloc[:, :9].abs(),
        np.abs(theirs.transform(values.T))[:, :9],
        atol=1e-8,
    )
    assert found.summary["entropy"] == pytest.approx(
        stats.entropy(theirs.explained_variance_ratio_, base=9)
    )


def test_svd_sees_a_component_that_follows_batch(rng):
    values = rng.normal(size=(80, 12)) + 3 * rng.normal(size=(80, 1)) * (np.arange(12) % 2)
    data = dataset(values, group="aaaaaabbbbbb", batch="xy" * 6)
    first = run("svd", data, {"group": "group", "block": "batch"}).tables["components"].iloc[0]
    assert first["block_share"] > 0.9 and first["group_share"] < 0.1


def test_periodic_genes_their_period_and_their_phase_are_recovered(rng):
    phases = rng.uniform(0, 2 * np.pi, 60)
    values = rng.normal(0, 0.3, (400, 2 * len(TIMES)))
    values[:60] += np.hstack(
        [np.cos(2 * np.pi * TIMES / 60 - phases[:, None] - lag) for lag in (0, 2)]
    )
    data = dataset(
        with_gaps(values, 0.03, rng), minutes=[*TIMES] * 2, series=np.repeat(["x", "y"], len(TIMES))
    )
    found = run("periodicity", data, {"time": "minutes", "series": "series"})
    genes = in_order(found.tables["genes"])
    assert genes["periodic"][:60].all() and genes["periodic"][60:].sum() <= 6
    assert found.summary["periods"] == pytest.approx({"x": 60, "y": 60}, rel=0.05)
    assert np.abs(np.exp(1j * (np.radians(genes["angle"][:60]) - phases)).mean() - 1) < 0.15


def test_noise_has_no_periodic_genes():
    calls = [
        run(
            "periodicity",
            dataset(noise(np.random.default_rng(s), 300, len(TIMES)), minutes=TIMES),
            {"time": "minutes"},
        ).summary["called"]
        for s in range(30)
    ]
    assert np.count_nonzero(calls) <= 5


def test_a_failed_array_is_flagged_and_a_small_class_is_not(rng):
    values = rng.normal(8, 2, (500, 1)) + rng.normal(0, 0.4, (500, 20))
    values[:, :4] += rng.normal(size=(500, 1))
    values[:, 9] += rng.normal(size=500)
    assert list(run("qc", dataset(values)).summary["outliers"]) == ["s9"]


def test_subgroups_are_found_from_a_signature_without_their_labels(rng, tmp_path):
    kinds = np.array(["high"] * 4 + ["low"] * 4 + ["tumour"] * 20)
    truth = np.where(kinds == "tumour", np.tile(["p", "q"], 14), "")
    values = rng.normal(size=(200, 28))
    values[:30] += 3 * ((kinds == "high") | (truth == "p"))
    values[30:120] += 3 * rng.normal(size=28) * (kinds == "tumour")
    data = dataset(values, kind=kinds, truth=truth)
    run("cluster", data, distance="uncentred").write(tmp_path)
    needed, contrast = (
        {"cluster": Result(tmp_path)},
        {"high": {"kind": "high"}, "low": {"kind": "low"}},
    )
    signature = run("signatures", data, needed=needed, contrasts={"x": contrast}).tables["genes"]
    assert {f"g{i}" for i in range(30)} <= set(signature.index) and len(signature) < 36
    found = run(
        "subgroups",
        data,
        {"group": "truth"},
        needed=needed,
        signature=contrast,
        split={"kind": "tumour"},
    )
    assert found.summary["agreement"]["matched"] == 20
    assert found.tables["sensitivity"]["matched"].iloc[-1] < 18


def cycling(rng, times):
    values = rng.normal(0, 0.5, (300, len(times)))
    values[:30] += 1.5 * np.sin(2 * np.pi * times / 24)
    return values


def test_periodicity_does_not_depend_on_where_the_clock_starts(rng):
    times = np.arange(0, 48, 2.0)
    values = cycling(rng, times)
    early, late = (
        run("periodicity", dataset(values, hour=times + start), {"time": "hour"}).tables["genes"]
        for start in (0, 120)
    )
    assert_allclose(early["score"], late["score"])
    assert early["periodic"].sum() >= 30


@pytest.mark.parametrize(("every", "until"), [(4, 240), (8, 96)], ids=["long", "sparse"])
def test_a_long_or_sparse_course_gives_its_period_and_phase(rng, every, until):
    times = np.arange(0, until, every * 1.0)
    found = run("periodicity", dataset(cycling(rng, times), hour=times), {"time": "hour"})
    planted = in_order(found.tables["genes"]).head(30)
    assert found.summary["periods"]["all"] == pytest.approx(24, rel=0.02)
    assert planted["periodic"].mean() > 0.7
    assert planted["angle"].median() == pytest.approx(90, abs=20)


def test_a_map_of_noise_agrees_with_the_classes_as_shuffled_labels_do(rng):
    data = dataset(rng.normal(size=(100, 20)), group="ab" * 10)
    summary = run("som", data, {"group": "group"}, of="samples").summary
    assert summary["by_chance"] > 14 and abs(summary["with_majority"] - summary["by_chance"]) < 4
