"""What a reader does in the browser, from the folder and from the single file."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from browser import Tab, chromium
from eigenarray.core.results import Result
from eigenarray.methods.differences.test import figures
from eigenarray.report.sharing.single_file import share
from factorial import run_factorial

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return run_factorial(tmp_path_factory.mktemp("factorial"))


@pytest.fixture(scope="module", params=["folder", "single file"])
def path(request, study, tmp_path_factory):
    if request.param == "folder":
        return study / "report.html"
    file = tmp_path_factory.mktemp("sent") / "sent.html"
    share(study, file)
    return file


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def tab(browser, path):
    opened = Tab(browser)
    opened.open(path)
    yield opened
    assert opened.problems == []
    opened.page.close()


def contrast(study, name):
    return Result(study / "test").table("contrasts").query("contrast == @name")


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path()


def downloaded(page, analysis):
    button = page.locator(f"#{analysis}").get_by_role("button", name="Download these rows")
    return pd.read_csv(saved(page, button), sep="\t", index_col=0)


def drawn(tab, figure, expression):
    return tab.view(f"[id='{figure}']").locator(".chart").evaluate(f"chart => {expression}")


def test_a_count_lists_its_genes_and_back_undoes_a_filter(tab, study):
    page = tab.page
    down = contrast(study, "stage").query("q_value <= 0.05 and log2_fold < 0")
    link = page.locator("#_overview [data-contrast=stage][data-direction=down]")
    assert link.inner_text().split()[0] == str(len(down))
    link.click()
    rows = downloaded(page, "test")
    assert list(rows.index) == list(down.index)
    assert list(rows["q_value"]) == pytest.approx(list(down["q_value"]), rel=1e-4, abs=0)
    assert list(rows["symbol"]) == list(down["symbol"])
    assert set(rows["remark"]) == {"'=1+1"}

    page.get_by_label("|log2 fold| at least").fill("2")
    large = down.query("log2_fold <= -2")
    assert 0 < len(large) < len(down)
    assert list(downloaded(page, "test").index) == list(large.index)
    page.evaluate("history.back()")
    expect(page.get_by_label("|log2 fold| at least")).to_have_value("")
    assert list(downloaded(page, "test").index) == list(down.index)


def test_one_search_and_one_menu_drive_every_view(tab, study):
    page = tab.page
    search = page.get_by_role("search")
    search.get_by_label("Find a gene").fill("xq28")
    expect(search.get_by_role("button")).to_have_text(["Sym200 (g200)"])
    search.get_by_label("Find a gene").fill("tp53")
    expect(search.get_by_role("button")).to_have_text(["Tp53 (g45)", "Sym5 (g5)", "Tp53bp1 (g3)"])
    page.keyboard.press("Enter")
    expect(page.locator("dialog .point")).to_have_count(16)
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Contrast").select_option("stage")

    expect(page.locator("#test [aria-current=true] th")).to_have_text("Tp53 (g45)")
    gene = contrast(study, "stage").loc["g45"]
    places = {
        "test.volcano": [gene["log2_fold"], -np.log10(gene["p_moderated"])],
        "test.ma": [gene["average"], gene["log2_fold"]],
    }
    for figure, place in places.items():
        arrow = drawn(tab, figure, "chart.layout.annotations[0]")
        assert [arrow["x"], arrow["y"]] == pytest.approx(place, rel=1e-3)
    test = Result(study / "test")
    top = test.table("top_matrix").loc[test.summary["top_genes"]["stage"]]
    assert np.allclose(drawn(tab, "test.heatmap", "chart.data[0].z"), top, atol=1e-3)
    row = Result(study / "cluster").table("matrix").index.get_loc("g45")
    assert drawn(tab, "cluster.heatmap", "chart.layout.shapes[1].y0") == row - 0.5

    button = tab.view("[id='test.volcano']").get_by_role("button", name="SVG")
    assert "Tp53 (g45)" in saved(page, button).read_text()
    button = tab.view("[id='cluster.heatmap']").get_by_role("button", name="PNG")
    assert saved(page, button).read_bytes().startswith(b"\x89PNG")


def test_the_heat_map_and_its_list_move_together(tab, study):
    page = tab.page
    result = Result(study / "cluster")
    genes = result.table("genes")
    figure = tab.view("[id='cluster.heatmap']")
    expect(figure.locator(".colorbar")).to_contain_text("less the gene's")
    sizes = drawn(tab, "cluster.heatmap", "chart.data.find(own => own.meta == 'samples').width")
    assert list(np.repeat(np.arange(len(sizes)) + 1, sizes)) == list(
        result.table("samples")["cluster"]
    )

    figure.get_by_role("button", name="Zoom in").click()
    expect(page.locator("#cluster")).to_contain_text("of 120, from the heat map's block")
    assert list(downloaded(page, "cluster").index) == list(genes.index[60:180])

    page.get_by_role("button", name="cluster 2 (").click()
    rows = np.flatnonzero(genes["cluster"] == 2)
    assert list(downloaded(page, "cluster").index) == list(genes.index[rows])
    shown = drawn(tab, "cluster.heatmap", "chart.layout.yaxis.range")
    assert shown == [rows[-1] + 0.5, rows[0] - 0.5]


def test_a_phone_shows_the_name_the_q_and_the_menus(browser, path):
    tab = Tab(browser, width=375, has_touch=True, is_mobile=True)
    page = tab.open(path)
    assert "Drag" not in tab.view("[id='test.volcano']").inner_text()
    expect(tab.view("[id='cluster.heatmap']").locator(":checked")).to_have_text("scrolls the page")
    page.locator("#_overview [data-contrast=cell][data-direction=up]").click()
    table = page.locator("#test .explorer table")
    expect(table.locator("thead th").nth(2)).to_have_text("q_value")
    row = table.locator("tbody tr").first
    menus = [page.locator("nav"), page.locator(".contrast-menu")]
    for part in [row.locator("th"), row.locator("td").nth(1), *menus]:
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert tab.problems == []


def test_the_ma_plot_puts_the_figures_genes_in_each_of_its_colours(tab, study):
    lines = figures.ma(Result(study / "test")).axes[0].lines[:3]
    layers = drawn(tab, "test.ma", "chart.data.map((t) => [t.name, t.marker.color, t.x.length])")
    assert layers == [[line.get_label(), line.get_color(), len(line.get_xdata())] for line in lines]
