"""Finds a model's genes in another file, by their ids or else by their symbols."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd
import scipy

from eigenarray.core import gene_names
from eigenarray.core.arrays import Floats, Ints, ratio
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.io.annotation.matching import keys_of

By = Literal["id", "symbol"]
# With this share of the ids the platform is the same, and no probe stands in for another.
SAME_PLATFORM = 0.5


def _pairs(wanted: pd.Series, offered: pd.Series) -> pd.DataFrame:
    """The positions, `gene` and `row`, of equal keys."""
    genes = pd.DataFrame({"key": wanted.to_numpy(), "gene": np.arange(len(wanted))})
    rows = pd.DataFrame({"key": offered.to_numpy(), "row": np.arange(len(offered))})
    return genes[genes["key"] != ""].merge(rows, on="key")


def _by_id(wanted: pd.Series, offered: pd.Series) -> pd.DataFrame:
    """An id as it is written, or failing that without its version and case."""
    exact = _pairs(wanted, offered)
    loose = _pairs(keys_of(wanted), keys_of(offered))
    spare = ~loose["gene"].isin(exact["gene"]) & ~loose["row"].isin(exact["row"])
    return pd.concat([exact, loose[spare]])


def rows_by_id(wanted: pd.Index, genes: pd.DataFrame) -> Ints:
    """Return the row of `genes` that has each wanted id, or -1."""
    pairs = _by_id(wanted.to_series(), genes.index.to_series()).drop_duplicates("gene")
    rows = np.full(len(wanted), -1)
    rows[pairs["gene"].to_numpy()] = pairs["row"].to_numpy()
    return rows


def _names(ids: pd.Series, symbols: pd.Series) -> pd.Series:
    """Each symbol, or else the id, which may be one."""
    return symbols.where(symbols != "", gene_names.ids_as_given(ids))


def _remedy(symbols: pd.Series, genes: pd.DataFrame) -> str:
    """Say which side lacks the symbols by which two platforms are matched."""
    remedies = []
    if (symbols == "").all():
        remedies.append(
            "The model holds no symbols: unless its ids are symbols, train it again with --genes, "
            "and with --symbols if their column is not recognised."
        )
    if not gene_names.symbol_column(genes):
        remedies.append(
            "The new samples' genes have no symbols. Join their symbols with --genes, or name "
            "their column with --symbols."
        )
    return " ".join(remedies) or "Both have symbols, so check that they are of one species."


def find(symbols: pd.Series, genes: pd.DataFrame) -> tuple[pd.DataFrame, By]:
    """Which rows of `genes` stand for which of the model's `symbols`, which are indexed by id."""
    wanted = symbols.index.to_series()
    offered = genes.index.to_series()
    by_id = _by_id(wanted, offered)
    if by_id["gene"].nunique() >= SAME_PLATFORM * len(wanted):
        return by_id, "id"
    by_symbol = _pairs(_names(wanted, symbols), _names(offered, gene_names.symbols(genes)))
    if by_symbol["gene"].nunique() > by_id["gene"].nunique():
        return by_symbol, "symbol"
    if by_id.empty:
        raise InputError(
            f"None of the model's genes, such as {listing(wanted[:3])}, is among these, such as "
            f"{listing(offered[:3])}, by id or by symbol. {_remedy(symbols, genes)}"
        )
    return by_id, "id"


def matched(symbols: pd.Series, data: Dataset) -> Dataset:
    """The model's genes in its order. Rows of one gene are averaged, or summed if counts."""
    pairs, _ = find(symbols, data.genes)
    places = (pairs["gene"].to_numpy(), pairs["row"].to_numpy())
    members = scipy.sparse.csr_array((np.ones(len(pairs)), places), (len(symbols), len(data.genes)))

    def merged(values: Floats) -> Floats:
        seen = np.isfinite(values)
        counts = members @ seen.astype(float)
        divisor = np.minimum(counts, 1) if data.scale == "counts" else counts
        return ratio(members @ np.where(seen, values, 0), divisor)

    first = pairs.drop_duplicates("gene")
    genes = data.genes.iloc[first["row"]].set_axis(symbols.index[first["gene"]])
    return replace(
        data,
        values=merged(data.values),
        genes=genes.reindex(symbols.index, fill_value=""),
        set_aside=np.zeros(len(symbols), bool),
        layers={name: merged(layer) for name, layer in data.layers.items()},
    )
