"""Result tables as TSV. Text stays text, in a spreadsheet and when it is read back."""

import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd

from eigenarray.core.arrays import chunks

# What a spreadsheet would run as a formula. A signed number, or a sign alone, is harmless.
FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![0-9.]*$))")
CELLS_AT_ONCE = 500_000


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


def _cells(column: pd.Series, *, is_text: bool) -> list[str]:
    if column.dtype == bool:
        return ["yes" if value else "no" for value in column.tolist()]
    if is_text:
        return list(map(as_text, column.fillna("").astype(str).tolist()))
    if column.dtype.kind != "f":
        return column.astype(str).fillna("").tolist()
    # One format for the whole column is several times as fast as one for each cell.
    numbers = column.to_numpy(float, na_value=np.nan).tolist()
    return ("%.10g\n" * len(numbers) % tuple(numbers)).replace("nan", "").splitlines()


def write_table(table: pd.DataFrame, path: Path) -> None:
    """True and False are written as yes and no, a missing value as an empty cell."""
    text = set(text_columns(table))
    rows_at_once = CELLS_AT_ONCE // max(len(table.columns), 1) + 1
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(as_text(str(name)) for name in table.columns)
        for part in chunks(len(table), rows_at_once):
            columns = [
                _cells(column, is_text=place in text)
                for place, (_, column) in enumerate(table.iloc[part].items())
            ]
            writer.writerows(zip(*columns, strict=True))


def read_table(path: Path, text: list[int]) -> pd.DataFrame:
    """`text` is what `text_columns` said of the table that was written."""
    options = {"sep": "\t", "keep_default_na": False}
    header = pd.read_csv(path, header=None, nrows=1, dtype=str, **options).iloc[0]
    table = pd.read_csv(
        path,
        header=0,
        names=range(len(header)),
        dtype=dict.fromkeys(text, str),
        na_values={place: [""] for place in range(len(header)) if place not in text},
        **options,
    )
    for place in text:
        if table[place].str.startswith("'").any():
            table[place] = table[place].map(from_text)
    return table.set_axis([from_text(name) for name in header], axis=1)
