"""Matplotlib's own font, cut down to the characters that nearly all figures keep to.

Each PDF embeds a subset of its font. Taking that from the whole font, of 6000 glyphs, costs as much
as drawing the figure. The copy is made once, and kept in Matplotlib's cache.
"""

import hashlib
import os
from functools import cache
from pathlib import Path

import matplotlib as mpl
from fontTools import subset
from matplotlib import font_manager

FAMILY = "DejaVu Sans Latin"
LATIN_1 = "".join(map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x100)]))
SIGNS = "\N{MINUS SIGN}\N{EN DASH}\N{HORIZONTAL ELLIPSIS}≤≥←→"
CHARACTERS = LATIN_1 + SIGNS


def _write_copy(whole: str, target: Path) -> None:
    options = subset.Options(glyph_names=True, notdef_outline=True, legacy_kern=True)
    options.drop_tables += ["FFTM", "MATH", "GDEF", "GPOS", "GSUB"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=CHARACTERS)
    partial = target.with_suffix(f".{os.getpid()}")
    with subset.load_font(whole, options) as font:
        subsetter.subset(font)
        font.save(partial)
    partial.replace(target)


@cache
def _file() -> Path:
    whole = Path(mpl.get_data_path(), "fonts/ttf/DejaVuSans.ttf")
    version = hashlib.sha256(whole.read_bytes() + Path(__file__).read_bytes()).hexdigest()[:16]
    target = Path(mpl.get_cachedir(), f"eigenarray-{version}.ttf")
    if not target.exists():
        _write_copy(str(whole), target)
    return target


def family() -> str:
    """The name under which Matplotlib now knows it."""
    known = font_manager.fontManager.ttflist
    entry = font_manager.FontEntry(str(_file()), name=FAMILY, weight=400, size="scalable")
    if entry not in known:
        known.append(entry)
    return FAMILY
