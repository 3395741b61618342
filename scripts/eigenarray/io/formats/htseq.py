"""The counts of one sample by htseq-count: no header; an id, any attributes, then the count."""

import re

import pandas as pd

from eigenarray.core.dataset import Dataset
from eigenarray.io.formats.files import TextFile
from eigenarray.io.formats.grid import Matrix, headless_body
from eigenarray.io.formats.tallies import without_unassigned
from eigenarray.io.spec import DatasetSettings

START = re.compile(r"([^\t\n]+\t((?![\d.]+\t)[^\t\n]*\t)*\d+\r?\n){5}")


def read_counts(file: TextFile) -> Matrix:
    """The counts, with the tallies at their end."""
    body = headless_body(file)
    last = len(body.header) - 1
    words, counts = body.columns(range(last), [last])
    genes = words.iloc[:, 1:].set_axis(words.iloc[:, 0].tolist())
    return Matrix(counts, genes, pd.DataFrame(index=[""]), "counts")


def genes_only(data: Dataset, _: DatasetSettings) -> Dataset:
    """Without the tallies."""
    return without_unassigned(data)
