"""Real experiments, each as a matrix of genes x samples and its sample sheet.

ALL and bladderbatch come from Debian's R packages, and the others from the shared folder.
"""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd

from helpers import SHARED

FILES = {
    "yeast": ("real/yeast48/counts.tsv.gz", "real/yeast48/samples.tsv"),
    "pickrell": ("real/pickrell/counts.tsv.gz", "real/pickrell/samples.tsv"),
    "airway": ("real/airway/counts.csv.gz", "real/airway/samples.csv"),
    "fission": ("real/fission/counts.csv.gz", "real/fission/samples.csv"),
    "mammary": (
        "formats/mammary/GSE60450_Lactation-GenewiseCounts.txt",
        "formats/mammary/samples.csv",
    ),
}
# The package, its data set, and the ExpressionSet in that.
IN_R = {"all": ("ALL", "ALL", "ALL"), "bladder": ("bladderbatch", "bladderdata", "bladderEset")}
EXPORT = """
suppressMessages(library({0}))
data({1})
write.csv(exprs({2}), "matrix.csv")
write.csv(pData({2}), "samples.csv")
"""


def _table(path):
    return pd.read_csv(path, sep="," if ".csv" in path.name else "\t", index_col=0)


def _matrix_and_sheet(matrix_file, sheet_file):
    sheet = _table(sheet_file).rename_axis("name")
    matrix = _table(matrix_file).rename(index=str).rename_axis("gene")
    return matrix[sheet.index], sheet


@cache
def experiment(name):
    """Return the matrix and the sheet. They are cached, so copy them before a change."""
    if name in FILES:
        return _matrix_and_sheet(*(SHARED / file for file in FILES[name]))
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["Rscript", "-e", EXPORT.format(*IN_R[name])], cwd=folder, check=True)
        return _matrix_and_sheet(Path(folder, "matrix.csv"), Path(folder, "samples.csv"))
