"""Matplotlib's own font, cut down to the characters that nearly all figures keep to.

Each PDF embeds a subset of its font. Taking that from the whole font, of 6000 glyphs, costs as much
as drawing the figure. The copy is made once, and kept in Matplotlib's cache.
"""

import hashlib
import io
import uuid
from functools import cache
from pathlib import Path

import matplotlib as mpl
from fontTools import subset
from matplotlib import font_manager

FAMILY = "DejaVu Sans Latin"
LATIN_1 = "".join(map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x100)]))
SIGNS = "\N{MINUS SIGN}\N{EN DASH}\N{HORIZONTAL ELLIPSIS}≤≥←→"
CHARACTERS = LATIN_1 + SIGNS


def _cut_down(whole: Path) -> bytes:
    options = subset.Options(glyph_names=True, notdef_outline=True, legacy_kern=True)
    options.drop_tables += ["FFTM", "MATH", "GDEF", "GPOS", "GSUB"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=CHARACTERS)
    content = io.BytesIO()
    with subset.load_font(str(whole), options) as font:
        subsetter.subset(font)
        font.save(content)
    return content.getvalue()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@cache
def _file() -> Path:
    """Its name ends with the hash of its content, so a damaged one is made again."""
    whole = Path(mpl.get_data_path(), "fonts/ttf/DejaVuSans.ttf")
    version = f"eigenarray-{_digest(whole.read_bytes() + Path(__file__).read_bytes())}"
    folder = Path(mpl.get_cachedir())
    for kept in folder.glob(f"{version}-*.ttf"):
        if kept.stem.endswith(_digest(kept.read_bytes())):
            return kept
    content = _cut_down(whole)
    partial = folder / f"{uuid.uuid4().hex}.part"
    try:
        partial.write_bytes(content)
        return partial.replace(folder / f"{version}-{_digest(content)}.ttf")
    finally:
        partial.unlink(missing_ok=True)


def family() -> str:
    """The name under which Matplotlib now knows it."""
    known = font_manager.fontManager.ttflist
    entry = font_manager.FontEntry(str(_file()), name=FAMILY, weight=400, size="scalable")
    if entry not in known:
        known.append(entry)
    return FAMILY
