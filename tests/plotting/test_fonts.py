"""Names in a script that Matplotlib's own font lacks."""

import re

import matplotlib as mpl
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from eigenarray.analysis.figures import write_figures
from eigenarray.core.results import Result
from eigenarray.plotting import fonts, light_font
from eigenarray.report.environment import environment
from helpers import dataset, run


def write_font(path, characters):
    """A font in which each of these characters is a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    pen.lineTo((500, 800))
    pen.lineTo((900, 0))
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "triangle"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "triangle"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "triangle": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "triangle": (1000, 100)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable(
        {"familyName": "Triangles", "styleName": "Regular", "psName": "Triangles"}
    )
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)


@pytest.fixture
def grouped(tmp_path, monkeypatch):
    """An analysis of two named groups, on a machine with one good font and one damaged one."""
    write_font(tmp_path / "good.ttf", "对照")
    (tmp_path / "damaged.ttf").write_text("not a font")
    installed = [str(path) for path in tmp_path.glob("*.ttf")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: installed)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])

    def analysed(*names):
        data = dataset(np.random.default_rng(0).normal(size=(30, 6)), group=names * 3)
        run("qc", data, {"group": "group"}).write(tmp_path)
        return Result(tmp_path)

    return analysed


@pytest.mark.filterwarnings("error:Glyph")
def test_names_are_drawn_with_an_installed_font_that_has_them(grouped, tmp_path):
    result = grouped("对照", "Müller")
    write_figures("qc", ["likeness"], result, tmp_path)
    assert b"Triangles" in (tmp_path / "likeness.pdf").read_bytes()
    assert fonts.lacking(result) == set()


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("name", ["Müller", "Dvořák"])
def test_a_pdf_names_the_usual_font_whether_or_not_the_light_copy_serves(grouped, tmp_path, name):
    result = grouped("control", name)
    write_figures("qc", ["likeness"], result, tmp_path)
    embedded = re.findall(rb"/BaseFont /[A-Z]+\+([\w-]+)", (tmp_path / "likeness.pdf").read_bytes())
    assert set(embedded) == {b"DejaVuSans"}
    assert (light_font.FAMILY in fonts.lightest_families_for(result)) == (name == "Müller")


def test_the_scripts_that_no_font_has_are_named(grouped):
    lacking = fonts.lacking(grouped("对照", "处理 치료"))
    assert lacking == set("处理치료")
    assert "the CJK and Hangul characters" in environment().globals["say"].lacking_font(lacking)


@pytest.fixture
def font_cache(tmp_path, monkeypatch):
    """Matplotlib's cache folder, not yet made. Each use of the light copy looks there anew."""
    monkeypatch.setattr(mpl, "get_cachedir", lambda: tmp_path / "cache")
    monkeypatch.setattr(light_font, "_file", light_font._file.__wrapped__)
    return tmp_path / "cache"


def test_a_damaged_light_copy_is_made_again(font_cache):
    font_cache.mkdir()
    whole = light_font._file().read_bytes()
    light_font._file().write_bytes(whole[:100])
    assert light_font._file().read_bytes() == whole
    assert len(list(font_cache.iterdir())) == 1


def test_figures_need_no_cache(grouped, font_cache):
    assert fonts.lightest_families_for(grouped("control", "case")) == [fonts.OWN_FAMILY]
