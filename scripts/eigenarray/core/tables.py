"""Result tables as TSV. Text stays text, in a spreadsheet and when it is read back."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.csv

from eigenarray.core.arrays import Floats

# What a spreadsheet would run as a formula. A signed number, or a sign alone, is harmless.
FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![0-9.]*$))")
NEEDS_QUOTES = re.compile(r'[\t\r\n"]')
DIGITS = 10
# No row may be longer.
BLOCK_BYTES = 2**25


def as_text(cell: str) -> str:
    """Guard a cell with the apostrophe that spreadsheets take to mean "text"."""
    return "'" + cell if FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell


def text_columns(table: pd.DataFrame) -> list[int]:
    """The places of the columns that hold no numbers."""
    numeric = [pd.api.types.is_numeric_dtype(kind) and kind != "bool" for kind in table.dtypes]
    return [place for place, is_number in enumerate(numeric) if not is_number]


def number_lines(values: Floats, digits: int) -> Iterator[str]:
    """Each row between tabs, with so many significant digits. A gap is an empty cell."""
    pattern = "\t".join([f"%.{digits}g"] * values.shape[1])
    return ((pattern % tuple(row.tolist())).replace("nan", "") for row in values)


def _written(cell: str) -> str:
    cell = as_text(cell)
    return '"' + cell.replace('"', '""') + '"' if NEEDS_QUOTES.search(cell) else cell


def _cells(column: pd.Series, *, is_text: bool) -> list[str]:
    if column.dtype == bool:
        return ["yes" if value else "no" for value in column.tolist()]
    cells = column.astype(str).fillna("").tolist()
    if column.dtype == "boolean":
        return [cell.lower() for cell in cells]
    if not is_text:
        return cells
    written = {cell: _written(cell) for cell in set(cells)}
    return [written[cell] for cell in cells]


def _pieces(table: pd.DataFrame) -> Iterator[Iterable[str]]:
    """The table's text from left to right. Formatting a run of fractions at once is far quicker."""
    text = set(text_columns(table))
    fractional = [kind.kind == "f" for kind in table.dtypes]
    for is_fractional, run in groupby(range(len(fractional)), fractional.__getitem__):
        places = list(run)
        if is_fractional:
            yield number_lines(table.iloc[:, places].to_numpy(float, na_value=np.nan), DIGITS)
        else:
            yield from (_cells(table.iloc[:, place], is_text=place in text) for place in places)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """True and False are written as yes and no, a missing value as an empty cell.

    A column of pandas' nullable `boolean` type is written as true and false, and read back as bool.
    """
    header = [_written(str(name)) for name in table.columns]
    with path.open("w", encoding="utf-8", newline="") as file:
        for cells in chain([header], zip(*_pieces(table), strict=True)):
            # An empty line would be no row.
            line = "\t".join(cells) or '""'
            file.write(f"{line}\n")


def read_table(path: Path, text: list[int]) -> pd.DataFrame:
    """`text` is what `text_columns` said of the table that was written."""
    with path.open(encoding="utf-8", newline="") as file:
        header = next(csv.reader(file, delimiter="\t"))
    places = [str(place) for place in range(len(header))]
    reading = pyarrow.csv.ReadOptions(
        column_names=places, skip_rows_after_names=1, use_threads=False, block_size=BLOCK_BYTES
    )
    parsing = pyarrow.csv.ParseOptions(delimiter="\t", newlines_in_values=True)
    converting = pyarrow.csv.ConvertOptions(
        column_types={places[place]: "string" for place in text}, null_values=[""]
    )
    # As text, Arrow takes only a path that is valid UTF-8.
    with pyarrow.OSFile(os.fsencode(path)) as source:
        parsed = pyarrow.csv.read_csv(source, reading, parsing, converting)
    # A column of numbers may have none.
    columns = [own.cast("double") if own.type == "null" else own for own in parsed.columns]
    table = pyarrow.table(columns, places).to_pandas(use_threads=False)
    for place in text:
        if (cells := table[places[place]]).str.startswith("'").any():
            table[places[place]] = cells.map(from_text)
    return table.set_axis([from_text(name) for name in header], axis=1)
