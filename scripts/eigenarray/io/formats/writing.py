"""Lines for the tab-separated formats that have no quoting."""

import re
from collections.abc import Iterable, Iterator

from eigenarray.core.arrays import Floats
from eigenarray.core.tables import as_text

BREAK = re.compile(r"[\t\r\n]")


def _written(cell: str) -> str:
    flat = as_text(BREAK.sub(" ", cell))
    if flat.startswith('"'):
        # A spreadsheet would take the quote for the start of a quoted cell.
        return '"' + flat.replace('"', '""') + '"'
    return flat


def line_of(cells: Iterable[str]) -> str:
    """The cells between tabs, each on one line and safe in a spreadsheet."""
    return "\t".join(map(_written, cells))


def number_lines(values: Floats) -> Iterator[str]:
    """A gap is an empty cell."""
    pattern = "\t".join(["%.7g"] * values.shape[1])
    return ((pattern % tuple(row.tolist())).replace("nan", "") for row in values)
