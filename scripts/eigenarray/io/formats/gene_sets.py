"""Named sets of gene ids."""

import re
import warnings
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from eigenarray.core.errors import InputError
from eigenarray.io.formats.files import open_table
from eigenarray.io.formats.grid import clean, not_comments, refuse_repeats, tab_separated
from eigenarray.io.formats.rows import Row

NamedSets = dict[str, set[str]]
# All of MSigDB has about 35,000.
MOST_SETS = 100_000
R_SUFFIXES = (".rdata", ".rda", ".rds")


def _read_gmt(path: Path, rows: list[Row], measured: set[str]) -> NamedSets:
    """A line a set: its name, a description, and its genes, between tabs."""
    if short := [row.line for row in rows if len(row.cells) < 2]:
        raise InputError(
            f"{path}, line {short[0]}: a GMT line has a name, a description and genes, between "
            "tabs. A table of sets has two columns: the set and the gene."
        )
    pairs = [[clean(cell).casefold() for cell in row.cells[:2]] for row in rows]
    genes = sum(about in measured and about not in ("", "na", name) for name, about in pairs)
    if 2 * genes > len(rows):
        raise InputError(
            f"{path} has genes in its second column, where a GMT file has descriptions. Insert a "
            "column there, which may be empty."
        )
    refuse_repeats(path, (clean(row.cells[0]) for row in rows), "set")
    return {clean(row.cells[0]): set(map(clean, row.cells[2:])) - {""} for row in rows}


def _read_pairs(path: Path, rows: list[Row], measured: set[str]) -> NamedSets:
    """A row for each gene of each set. The column with more measured ids holds the genes."""
    pairs = [[clean(cell) for cell in row.cells[:2]] for row in rows]
    first, second = (
        len({cell.casefold() for cell in column} & measured) for column in zip(*pairs, strict=True)
    )
    sets = defaultdict(set)
    for pair in pairs:
        name, gene = pair[::-1] if first > second else pair
        if name:
            sets[name].update(_entries(gene))
    name, gene = pairs[0][::-1] if first > second else pairs[0]
    if sets.get(name) == {gene} and gene.casefold() not in measured:
        # It was the header.
        del sets[name]
    return dict(sets)


def _r_ids(vector: np.ndarray) -> set[str]:
    """R keeps whole numbers, such as Entrez ids, as floats too."""
    present = pd.Series(vector).dropna()
    return {f"{each:.0f}" if isinstance(each, float) else clean(str(each)) for each in present}


def _read_r_list(path: Path) -> NamedSets:
    """The one named list of vectors that the file holds."""
    import rdata

    try:
        with warnings.catch_warnings(action="ignore"):
            is_one_object = path.suffix.lower() == ".rds"
            held = [rdata.read_rds(path)] if is_one_object else rdata.read_rda(path).values()
    except Exception:
        raise InputError(f"{path} cannot be read as R data. Save it again, or as GMT.") from None
    lists = [
        each
        for each in held
        if isinstance(each, dict)
        and all(isinstance(own, np.ndarray | pd.Categorical) for own in each.values())
        and all(own.ndim == 1 for own in each.values())
    ]
    if len(lists) != 1:
        raise InputError(
            f"{path} must hold one named list, with a vector of gene ids for each set, but it has "
            f"{len(lists)}. Save that list alone."
        )
    return {clean(str(name)): _r_ids(ids) - {""} for name, ids in lists[0].items()}


def _refuse_too_many(path: Path, n_sets: int) -> None:
    if n_sets > MOST_SETS:
        raise InputError(f"{path} has more than {MOST_SETS:,} sets, the limit. Give a part of it.")


def _read_table(path: Path, measured: set[str]) -> NamedSets:
    table = open_table(path)
    is_gmt = ".gmt" in map(str.lower, path.suffixes)
    if not is_gmt and {len(row.cells) for row in not_comments(table.rows())} == {2}:
        return _read_pairs(path, list(not_comments(table.rows())), measured)
    rows = list(islice(not_comments(tab_separated(table).rows()), MOST_SETS + 1))
    _refuse_too_many(path, len(rows))
    return _read_gmt(path, rows, measured)


def read_sets(path: Path, measured: set[str]) -> NamedSets:
    """A GMT file, a table of sets and genes in two columns, or an R list.

    `measured` holds the study's ids in lower case.
    """
    sets = _read_r_list(path) if path.suffix.lower() in R_SUFFIXES else _read_table(path, measured)
    _refuse_too_many(path, len(sets))
    return sets


def _entries(cell: str) -> list[str]:
    """GEO writes `A /// B` for several, and `---` for none."""
    parts = map(str.strip, re.split(";|///", cell))
    return [part for part in parts if part.strip("-") and part not in ("NA", "#N/A")]


def first_ids(cells: pd.Series) -> pd.Series:
    """The first id in each cell, or "" if it has none."""
    return cells.map(lambda cell: next(iter(_entries(cell)), ""))


def all_ids(cells: pd.Series) -> pd.Series:
    """Each cell's ids as one, in any order."""
    return cells.map(lambda cell: ";".join(sorted(set(_entries(cell)))))


def sets_in(labels: pd.Series, keys: pd.Series) -> NamedSets:
    """From an annotation column, whose cells may name several sets."""
    sets = defaultdict(set)
    for key, cell in zip(keys, labels, strict=True):
        for name in _entries(cell):
            sets[name].add(key)
    return dict(sets)
