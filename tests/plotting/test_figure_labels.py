"""Samples and classes can be told apart in figures."""

from eigenarray.core.results import Result
from eigenarray.methods.structure.svd import figures
from eigenarray.plotting.style import short_names
from helpers import dataset, run


def test_long_names_keep_the_part_that_differs():
    names = [f"Treated with dexamethasone for {hours} hours" for hours in (24, 48, 24)]
    assert short_names([*names, "control"], 16) == ["…24…", "…48…", "…24…", "control"]


def test_names_that_differ_in_several_places_stay_distinct():
    names = [f"cohort_2019_{a}_liver_biopsy_lane3_S{b}_trimmed.bam" for a in "AB" for b in "12"]
    assert short_names(names, 14) == ["…A…S1…", "…A…S2…", "…B…S1…", "…B…S2…"]


def test_thirty_groups_each_have_a_symbol(rng, tmp_path):
    data = dataset(rng.normal(size=(20, 60)), group=[f"tissue {j // 2}" for j in range(60)])
    run("svd", data, {"group": "group"}).write(tmp_path)
    axes = figures.pca(Result(tmp_path)).axes[-1]
    symbols = {
        (own.get_facecolor().tobytes(), own.get_paths()[0].vertices.tobytes())
        for own in axes.collections
    }
    assert len(symbols) == len(axes.get_legend().get_texts()) == 30
