"""Splits a long tab-separated table at once, if it is as regular as programs write theirs."""

import io
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from eigenarray.io.formats.files import TableFile, TextFile


def _has(cells: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())


def regular_columns(
    file: TableFile, first_line: int, width: int, wanted: Sequence[int]
) -> dict[int, list[str]] | None:
    """These columns from this line to the file's end, or None if it must be read row by row."""
    if not isinstance(file, TextFile) or file.separator != "\t" or file.missing:
        return None
    if file.text.count("\r") != file.text.count("\r\n"):
        return None
    names = [str(column) for column in range(width)]
    taken = [names[column] for column in sorted({0, *wanted})]
    try:
        table = csv.read_csv(
            io.BytesIO(file.text.split("\n", first_line - 1)[-1].encode()),
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(delimiter="\t", quote_char=False),
            csv.ConvertOptions(include_columns=taken, column_types=dict.fromkeys(taken, "string")),
        )
    except pa.ArrowInvalid:
        return None
    may_be_blank_or_comment = _has(table["0"], r"^([^!-~]|#|$)")
    if may_be_blank_or_comment or any(_has(cells, '"') for cells in table.columns):
        return None
    return {column: table[names[column]].to_numpy().tolist() for column in wanted}
