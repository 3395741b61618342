"""Phases as arcs, named subgroups, and figures in which a class keeps its colour."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from scipy.cluster.hierarchy import linkage

from eigenarray.analysis.figures import draw_figures
from eigenarray.analysis.job import analyse, make_job
from eigenarray.core.errors import InputError
from eigenarray.core.results import Result
from eigenarray.core.settings import Design
from eigenarray.methods.relations.periodicity.phases import arcs_of
from eigenarray.plotting.palette import colours_of
from helpers import dataset, run, section, settled

EARLIER = {"score": "old_score", "angle": "old_angle"}


def stored(findings, folder):
    findings.write(folder)
    return Result(folder)


def waves(rng, earlier_angles):
    """Gene k peaks k degrees into a cycle of 60 minutes, and a later gene is stronger."""
    peaks = np.arange(360)
    minutes = np.arange(0, 120, 5)
    heights = 1 + peaks / 100
    values = heights[:, None] * np.cos(np.radians(6 * minutes - peaks[:, None]))
    values += rng.normal(0, 0.01, values.shape)
    genes = {"old_score": heights, "old_angle": earlier_angles}
    return dataset(values, genes=genes, minutes=minutes)


def periodic(data, **settings):
    design = {"time": "minutes"}
    return run("periodicity", data, design, top=360, shuffles=1, compare_with=EARLIER, **settings)


def test_an_arc_runs_from_its_start_and_through_zero():
    angles = pd.Series([0, 29.9, 30, 299.9, 300, 359.9])
    assert "".join(arcs_of(angles, {"m": 300, "g": 30})) == "mmggmm"


def test_angles_are_turned_to_an_earlier_studys(rng):
    earlier = (np.arange(360) + 100) % 360
    found = periodic(waves(rng, earlier), arcs={"late": 299.5, "early": 29.5})
    compared = found.summary["compared"]
    assert compared["resultant_length"] > 0.99
    assert compared["score_correlation"] > 0.99
    assert compared["degrees_apart"] < 2
    assert compared["same_phase"] >= 355
    genes = found.tables["genes"]
    assert abs((genes["phase"] == "late").sum() - 90) <= 5
    drawn = genes.loc[found.tables["matrix"].index, "phase"]
    assert (drawn != drawn.shift()).sum() == 2


def test_unrelated_angles_do_not_agree(rng):
    compared = periodic(waves(rng, rng.permutation(360))).summary["compared"]
    assert compared["resultant_length"] < 0.15


def test_settings_that_cannot_give_phases_are_refused(rng):
    with pytest.raises(InputError, match="compare_with needs 3 genes"):
        periodic(waves(rng, [10, 20] + [""] * 358))
    with pytest.raises(ValueError, match="same angle"):
        periodic(waves(rng, np.arange(360)), arcs={"a": 10, "b": 10})


def test_samples_can_have_a_distance_of_their_own(rng):
    values = rng.normal(size=(30, 10)) + rng.normal(size=10)
    found = run("cluster", dataset(values), centre="none", sample_distance="euclidean")
    for tree, rows, metric in ("gene", values, "correlation"), ("sample", values.T, "euclidean"):
        heights = np.sort(found.tables[f"{tree}_tree"]["height"])
        expected = linkage(rows, "average", metric)[:, 2]
        assert np.corrcoef(heights, expected)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("high", [slice(4, 10), slice(10, 16)])
def test_subgroups_are_named_by_the_signature_and_not_the_labels(rng, tmp_path, high):
    values = rng.normal(0, 0.3, (60, 16))
    values[:20, :2] += 3
    values[:20, high] += 3
    kinds = ["model"] * 2 + ["other"] * 2 + ["tumour"] * 12
    data = dataset(values, kind=kinds, known=[""] * 4 + ["a"] * 6 + ["b"] * 6, site="xy" * 8)
    settings = {
        "needed": {"cluster": stored(run("cluster", data), tmp_path / "cluster")},
        "signature": {"high": {"kind": "model"}},
        "split": {"kind": "tumour"},
        "distance": "uncentred",
        "names": ["like", "unlike"],
        "score": {"site": "x"},
    }
    section("subgroups", data, tmp_path / "split", {"group": "known"}, **settings)
    result = Result(tmp_path / "split")
    named = result.table("samples").query("cluster == 'like'")
    assert set(named.index) == set(data.samples.index[high])
    assert result.summary["agreement"]["samples"] == 6
    with pytest.raises(ValidationError, match="two different names"):
        run("subgroups", data, **settings | {"names": ["a", "a"]})


def test_a_class_keeps_its_colour_in_a_subset_and_under_another_group(rng, tmp_path):
    data = dataset(rng.normal(size=(30, 12)), kind="aaaabbbbcccc", finer="xxyybbbbcccc")

    def coloured(column, **settings):
        spec = settled("cluster", {"group": "kind"})
        spec = spec.model_copy(update=settings)
        spec.settle(Design(group="kind"), [], 1)
        result = stored(analyse(spec, make_job(spec, lambda: data)), tmp_path)
        return colours_of(result, result.table("samples")[column])

    whole = coloured("kind")
    assert coloured("kind", samples={"kind": ["b", "c"]}).items() < whole.items()
    finer = coloured("finer", design=Design(group="finer"))
    assert (finer["b"], finer["c"]) == (whole["b"], whole["c"])
    assert len(set((whole | finer).values())) == 5


@pytest.mark.parametrize("sizes", [(40, 2, 2, 2), (10, 12, 12, 12)])
def test_profiles_name_every_class_without_overlap(rng, tmp_path, sizes):
    data = dataset(rng.normal(size=(80, 46)), kind=np.repeat(list("abcd"), sizes))
    result = stored(run("cluster", data, {"group": "kind"}), tmp_path)
    figure = draw_figures("cluster", ["profiles"], result)["profiles"]
    figure.draw_without_rendering()
    keys = [text for legend in figure.legends for text in legend.get_texts()]
    names = [*figure.axes[-1].get_xticklabels(), *keys]
    assert [name.get_text() for name in names] == list("abcd")
    boxes = [name.get_window_extent() for name in names]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
