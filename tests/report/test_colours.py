"""The page's interactive views have the colours of the static figures."""

import json
import re

import pytest
from matplotlib.colors import to_hex

from eigenarray.core.settings import Design
from eigenarray.methods.differences.test import figures
from eigenarray.methods.structure.projection.figures import projection
from eigenarray.methods.structure.svd.figures import pca
from eigenarray.report.page_data import shared_data
from helpers import dataset, section

STUDY = {"group": "kind", "block": "batch"}


@pytest.fixture
def data(rng):
    values = rng.normal(size=(60, 18))
    values[:10, 12:] += 6
    values[10:15, 12:] -= 6
    # A batch is named like a class, and one sample has no site.
    return dataset(
        values,
        kind="aaaaaabbbbbbcccccc",
        batch="ax" * 9,
        site=["", *"pq" * 8, "p"],
        age=map(str, range(18)),
    )


def view(laid_out, kind):
    blocks = re.findall(r'<script type="application/json">(.*?)</script>', laid_out.body, re.DOTALL)
    return next(each for each in map(json.loads, blocks) if each["kind"] == kind)


def sent(laid_out, column):
    colourings = {each["name"]: each for each in view(laid_out, "samples")["colourings"]}
    return [colour.lower() for _, colour, _ in colourings[column]["marks"]]


def drawn(axes):
    return [to_hex(points.get_facecolor()[0]) for points in axes.collections]


@pytest.mark.parametrize("settings", [{}, {"samples": {"kind": ["b", "c"]}}])
def test_the_pca_has_its_figures_colours(data, tmp_path, settings):
    laid_out = section("svd", data, tmp_path, STUDY, **settings)
    by_kind, by_batch = pca(laid_out.result).axes[:2]
    assert sent(laid_out, "kind") == drawn(by_kind)
    assert sent(laid_out, "batch") == drawn(by_batch)
    graded = [each["name"] for each in view(laid_out, "samples")["colourings"] if each["graded"]]
    assert graded == ["age"]


def test_a_column_outside_the_design_has_its_figures_colours(data, tmp_path):
    laid_out = section("projection", data, tmp_path, STUDY, colour_by="site")
    assert view(laid_out, "samples")["first"] == "site"
    assert sent(laid_out, "site") == drawn(projection(laid_out.result).axes[0])
    assert len(set(sent(laid_out, "site"))) == 3


def test_the_gene_panel_has_the_colours_of_the_whole_study(data, tmp_path):
    whole = section("svd", data, tmp_path / "whole", STUDY).result
    part = section("svd", data, tmp_path / "part", STUDY, samples={"kind": ["b", "c"]}).result
    panel = shared_data(data, Design(**STUDY), [part])["genePanel"]
    assert [colour.lower() for _, colour, samples in panel if samples] == drawn(pca(whole).axes[0])
    assert panel[1][0::2] == ["b", list(range(6, 12))]


def test_volcano_and_ma_plots_have_their_figures_layers(data, tmp_path):
    laid_out = section("test", data, tmp_path, {"group": "kind"}, permutations=100)
    volcano = figures.volcano(laid_out.result).axes[1].collections
    ma = figures.ma(laid_out.result).axes[1].lines[:3]
    expected = {
        "volcano": [[each.get_label(), to_hex(each.get_facecolor()[0])] for each in volcano],
        "ma": [[each.get_label(), to_hex(each.get_color())] for each in ma],
    }
    for kind, layers in expected.items():
        on_page = dict(view(laid_out, kind)["choices"])["c - a"]["layers"]
        assert [[label, colour.lower()] for label, colour, _ in on_page] == layers
