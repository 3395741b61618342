"""STAR's ReadsPerGene.out.tab, which counts one sample in three ways, by strand."""

import re
from dataclasses import replace

import pandas as pd

from eigenarray.core.arrays import ratio
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.io.formats.files import TextFile
from eigenarray.io.formats.grid import Matrix, headless_body
from eigenarray.io.formats.tallies import without_unassigned
from eigenarray.io.spec import DatasetSettings

NAME = re.compile(r".*ReadsPerGene\.out\.tab")
START = re.compile(r"N_unmapped(\t\d+){3}\s*\n")
# For each kind of library, the least and most of the stranded counts that are forward.
FORWARD_SHARES = {"unstranded": (0.4, 0.6), "forward": (0.8, 1.0), "reverse": (0.0, 0.2)}


def read_counts(file: TextFile) -> Matrix:
    """The unstranded counts, with the forward and the reverse ones as layers."""
    body = headless_body(file)
    if len(body.header) != 4 or body.first.cells[0] != "N_unmapped":
        raise InputError(f"{file.path} does not start as STAR's counts do, with N_unmapped.")
    words, counts = body.columns([0], [1, 2, 3])
    layers = {"forward": counts[:, [1]], "reverse": counts[:, [2]]}
    genes = pd.DataFrame(index=words.iloc[:, 0].tolist())
    return Matrix(counts[:, [0]], genes, pd.DataFrame(index=[""]), "counts", layers)


def _forward_shares(data: Dataset) -> pd.Series:
    forward = data.layers["forward"].sum(axis=0)
    reverse = data.layers["reverse"].sum(axis=0)
    return pd.Series(ratio(forward, forward + reverse), data.samples.index).dropna()


def _strand_shown(shares: pd.Series, settings: DatasetSettings) -> str:
    for strand, (least, most) in FORWARD_SHARES.items():
        if shares.between(least, most).all():
            return strand
    raise InputError(
        f"The counts in {settings.source} show no one kind of library: the forward strand has "
        f"{shares.min():.0%} of the reads in '{shares.idxmin()}' and {shares.max():.0%} in "
        f"'{shares.idxmax()}'. Give --strand unstranded, forward or reverse, or leave out a "
        "failed library with --exclude. Unstranded counts suit libraries of mixed kinds."
    )


def on_one_strand(data: Dataset, settings: DatasetSettings) -> Dataset:
    """The column that was asked for, or else the one that every sample's counts point to."""
    data = without_unassigned(data)
    shares = _forward_shares(data)
    strand = settings.strand or _strand_shown(shares, settings)
    note = (
        f"STAR's {strand} counts were used. The forward strand has {shares.min():.0%} to "
        f"{shares.max():.0%} of a sample's reads."
    )
    return replace(data, values=data.layers.get(strand, data.values), layers={}).noting(note)
