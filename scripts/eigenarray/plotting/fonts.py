"""Fonts for names in scripts that Matplotlib's own font lacks, such as Chinese."""

import json
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from eigenarray.core.results import Result
from eigenarray.plotting import light_font

OWN_FAMILY = "DejaVu Sans"


def families_for(result: Result) -> list[str]:
    """The families to draw this analysis with; each character takes the first that has it."""
    paths, _ = _choose(_unusual_characters(result))
    for path in paths:
        font_manager.fontManager.addfont(path)
    return [OWN_FAMILY, *(FT2Font(path).family_name for path in paths)]


def lightest_families_for(result: Result) -> list[str]:
    """As `families_for`, for figures that nobody will change before they are saved."""
    if _unusual_characters(result).issubset(light_font.CHARACTERS):
        # A full cache costs only time.
        with suppress(OSError):
            return [light_font.family(), OWN_FAMILY]
    return families_for(result)


def lacking(result: Result) -> frozenset[str]:
    """The characters in this analysis's text that no installed font has."""
    _, characters = _choose(_unusual_characters(result))
    return characters


def _unusual_characters(result: Result) -> frozenset[str]:
    """Those beyond ASCII in the summary and the tables, from which all labels come."""
    found = set(json.dumps(result.summary, ensure_ascii=False))
    for table in result.summary["tables"]:
        content = (result.folder / f"{table}.tsv").read_bytes()
        if not content.isascii():
            found.update(content.decode())
    return frozenset(each for each in found if each.isprintable() and not each.isascii())


def _missing_from(font: FT2Font, characters: frozenset[str]) -> frozenset[str]:
    return frozenset(each for each in characters if not font.get_char_index(ord(each)))


@cache
def _choose(characters: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """Font files for what the own font lacks, the most useful first; and what none has."""
    wanted = _missing_from(FT2Font(font_manager.findfont(OWN_FAMILY)), characters)
    if not wanted:
        return [], wanted
    gaps = _gaps_of_installed_fonts(wanted)
    chosen = []
    for path in sorted(gaps, key=lambda path: len(gaps[path])):
        if wanted - gaps[path]:
            chosen.append(path)
            wanted &= gaps[path]
    return chosen, wanted


def _gaps_of_installed_fonts(characters: frozenset[str]) -> dict[str, frozenset[str]]:
    """For each upright font of normal weight, which of these characters it lacks."""
    gaps = {}
    # Matplotlib's cached list would miss a font that was installed after its first run.
    for path in sorted(font_manager.findSystemFonts()):
        try:
            font = FT2Font(path)
            entry = font_manager.ttfFontProperty(font)
        except (OSError, RuntimeError):
            continue  # A damaged or bitmap font, which Matplotlib cannot draw with.
        if entry.style == "normal" and entry.weight in (400, 500):
            gaps[path] = _missing_from(font, characters)
    return gaps
