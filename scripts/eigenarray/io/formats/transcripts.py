"""Salmon's and kallisto's estimates for transcripts, and their sums by gene."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from eigenarray.core import columns
from eigenarray.core.arrays import Floats, mean, ratio
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.io.formats.files import TextFile
from eigenarray.io.formats.grid import Matrix, find_body
from eigenarray.io.spec import DatasetSettings

# The name of each program's file, and how it starts.
SALMON = re.compile(r".*\.sf"), re.compile(r"Name\tLength\tEffectiveLength\tTPM\tNumReads")
KALLISTO = re.compile(r".*abundance\.tsv"), re.compile(r"target_id\tlength\teff_length\test_counts")
# transcript|gene|Havana gene|Havana transcript|transcript name|symbol|...
GENCODE = r"^[^|]+\|(?P<gene>ENS[A-Z]*G\d[^|]*)\|(?:(?:[^|]*\|){3}(?P<symbol>[^|]*)\|)?"


def _read(file: TextFile, ids: str, counts: str, tpm: str, length: str) -> Matrix:
    body = find_body(file)
    words, numbers = body.columns(body.places([ids]), body.places([counts, tpm, length]))
    if (faulty := ~(numbers >= 0).all(axis=1)).any():
        raise InputError(
            f"{file.path}: {listing(words[ids][faulty])} has an empty or negative cell. Is it cut?"
        )
    layers = {"tpm": numbers[:, [1]], "length": numbers[:, [2]]}
    genes = pd.DataFrame(index=words[ids].array)
    return Matrix(numbers[:, [0]], genes, pd.DataFrame(index=[""]), "counts", layers)


def read_salmon(file: TextFile) -> Matrix:
    """A quant.sf: estimated counts, with TPM and effective length as layers."""
    return _read(file, "Name", "NumReads", "TPM", "EffectiveLength")


def read_kallisto(file: TextFile) -> Matrix:
    """An abundance.tsv, likewise."""
    return _read(file, "target_id", "est_counts", "tpm", "eff_length")


def mean_lengths(tpm: Floats, tpm_times_length: Floats) -> Floats:
    """Each gene's mean length over the samples, from these sums over its transcripts.

    Its length in a sample is the mean of its transcripts', weighted by TPM; where it has no TPM,
    the geometric mean of its other lengths. A gene that is never seen gets 0.
    """
    lengths = tpm_times_length / np.where(tpm_times_length > 0, tpm, np.nan)
    usual = np.exp(mean(np.log(lengths)))
    return np.nan_to_num(np.where(np.isnan(lengths), usual[:, None], lengths).mean(axis=1))


def length_scaled_tpm(counts: Floats, tpm: Floats, lengths: Floats) -> Floats:
    """TPM times the gene's mean length, scaled to each sample's total count.

    A switch of isoforms then does not pass for a change of the gene (Soneson et al. 2015).
    """
    scaled = tpm * lengths[:, None]
    return np.asarray(scaled * np.nan_to_num(ratio(counts.sum(axis=0), scaled.sum(axis=0))))


def _mapped_by(path: Path, ids: pd.Index) -> pd.DataFrame:
    from eigenarray.io.annotation.transcripts import gene_of_transcripts

    genes = gene_of_transcripts(path, ids).reindex(ids).replace("", np.nan)
    if genes.notna().mean() < 0.5:
        raise InputError(
            f"{path} gives the gene of only {genes.notna().sum():,} of {len(ids):,} transcripts, "
            f"and not of {listing(ids[genes.isna()], 3)}. Give the annotation that the index was "
            "built from."
        )
    return genes.to_frame("gene")


def _genes_of(ids: pd.Index, annotation: Path | None) -> tuple[pd.DataFrame, str]:
    """Each transcript's `gene`, with any symbol; and a note on where that is from."""
    own = ids.to_series().str.extract(GENCODE).dropna(axis=1, how="all")
    if "gene" in own and own["gene"].notna().mean() >= 0.5:
        return own, "Transcripts were summed to the genes that their ids name."
    if annotation:
        return _mapped_by(
            annotation, ids
        ), f"Transcripts were summed to genes by {annotation.name}."
    return pd.DataFrame({"gene": ids}, ids), (
        "The rows are transcripts. To sum them to genes, give a GTF or a table of transcripts "
        "and their genes with --genes."
    )


def to_genes(data: Dataset, settings: DatasetSettings) -> Dataset:
    """Length-scaled counts of genes or, if nothing names the genes, of the transcripts."""
    ids = data.genes.index.rename(None)
    if ids.has_duplicates:
        raise InputError(f"{settings.source}: {listing(ids[ids.duplicated()])} is on two rows.")
    table, origin = _genes_of(ids, settings.genes)
    data = data.noting(origin)
    if len(lost := ids[table["gene"].isna()]):
        note = f"Transcripts of no known gene were left out ({len(lost):,}): {listing(lost)}."
        data = data.noting(note, kind="left out")

    def summed(values: Floats) -> Floats:
        return pd.DataFrame(values, ids).groupby(table["gene"]).sum().to_numpy()

    genes = table.groupby("gene").first()
    if settings.each_alone:
        # A mean length would be learnt from the others. With its own, a sample has its counts.
        data = data.noting("Counts are each sample's own estimates, with no correction for length.")
        return Dataset.of(summed(data.values), genes, data.samples, "counts", notes=data.notes)
    data = data.noting(
        "Counts are TPM scaled by mean length and by depth, as tximport's lengthScaledTPM."
    )
    training = np.ones(len(data.samples), bool)
    if settings.held_out:
        training = ~columns.chosen(data.samples, settings.held_out)
    tpm = data.layers["tpm"]
    lengths = mean_lengths(
        summed(tpm)[:, training], summed(tpm * data.layers["length"])[:, training]
    )
    values = length_scaled_tpm(summed(data.values), summed(tpm), lengths)
    return Dataset.of(values, genes, data.samples, "counts", notes=data.notes)
