"""Real experiments with sets of genes: published ones, random ones and co-expressed ones."""

from functools import cache

import numpy as np

import eigenarray
from eigenarray.core import arrays
from helpers import SHARED
from real_data import experiment

HALLMARK = SHARED / "formats/genesets/h.all.v7.5.1.symbols.gmt"
REACTOME = SHARED / "formats/genesets/ReactomePathways.gmt"
MOUSE_HALLMARK = SHARED / "formats/mammary/mouse_H_v5.rdata"
SYMBOLS = {"genes": SHARED / "formats/genes/Homo_sapiens.gene_info.gz", "genes_by": "Ensembl"}


@cache
def airway():
    """Four cell lines with and without dexamethasone, prepared, with symbols."""
    matrix, sheet = experiment("airway")
    data = eigenarray.read(matrix, samples=sheet, **SYMBOLS)
    return eigenarray.prepare(data, group="dex", block="celltype")


@cache
def mammary():
    """Two kinds of cell at three stages, two samples each, prepared."""
    matrix, sheet = experiment("mammary")
    return eigenarray.prepare(eigenarray.read(matrix, samples=sheet), group="cell,stage")


def write_gmt(path, sets):
    path.write_text("".join("\t".join([name, "", *ids]) + "\n" for name, ids in sets.items()))
    return path


def random_sets(rng, ids, sizes):
    """A set of each size, drawn from the distinct ids."""
    ids = np.array(sorted(set(ids) - {""}))
    return {
        f"random {place}": rng.choice(ids, size, replace=False) for place, size in enumerate(sizes)
    }


def coexpressed_sets(rng, logs, n_sets):
    """Sets of 10 to 200 genes: those of `logs`, genes x samples, most like a random gene."""
    z = np.nan_to_num(arrays.standardized(logs.to_numpy()))
    centres = rng.choice(len(z), n_sets, replace=False)
    sizes = np.geomspace(10, 200, n_sets).astype(int)
    return {
        f"like {logs.index[centre]}": logs.index[np.argsort(-z @ z[centre])[:size]]
        for centre, size in zip(centres, sizes, strict=True)
    }
