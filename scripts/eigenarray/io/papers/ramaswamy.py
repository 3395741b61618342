"""Ramaswamy et al. 2001: 190 tumours of 14 kinds."""

from pathlib import Path

from eigenarray.core.dataset import Dataset
from eigenarray.io.papers.class_header import read_with_class_header

NOTE = (
    "This copy is already a subset: 1363 of the 16,063 probes, chosen by others on all "
    "samples, and it does not mark the paper's training and test sets. Errors here are not "
    "those of the paper's experiment."
)


def load(files: dict[str, Path]) -> Dataset:
    """The intensities, with each tumour's class."""
    data = read_with_class_header(files["ramaswamy-2001_database.txt"], "linear")
    return data.noting(NOTE, kind="warning")
