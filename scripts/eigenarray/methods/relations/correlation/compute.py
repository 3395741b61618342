"""Correlations between the rows of two matrices that were measured on the same samples."""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from eigenarray.analysis.job import Job
from eigenarray.core import columns, gene_names
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.core.results import Findings
from eigenarray.design.independent import independent
from eigenarray.io.formats.user_files import read_plain_matrix
from eigenarray.methods.relations.correlation.spec import Spec
from eigenarray.stats.models.multiplicity import benjamini_hochberg
from eigenarray.stats.structure.distances import Profiles
from eigenarray.stats.structure.leaf_order import optimally_ordered
from eigenarray.stats.structure.trees import Tree, agglomerate

PAIRS_LISTED = 1000
FEWEST_SHARED = 6
FDR = 0.05


def _matrices(job: Job, spec: Spec) -> tuple[Dataset, Dataset]:
    """The genes and the second matrix, both with the same samples in the same order."""
    data = job.data
    if spec.second_matrix is None:
        second = columns.chosen(data.genes, spec.second_rows or {})
        return data.take_genes(~second), data.take_genes(second)
    other = read_plain_matrix(spec.second_matrix, set(data.samples.index))
    places = other.samples.index.get_indexer(data.samples.index)
    if (places < 0).any():
        raise InputError(
            f"{spec.second_matrix} lacks the samples {listing(data.samples.index[places < 0])}; "
            f"it has {listing(other.samples.index)}. Spell them the same, or choose the shared "
            "ones with 'samples'."
        )
    return data, Dataset.of(other.values[:, places], other.genes, data.samples, other.scale)


def _correlations(first: Floats, second: Floats) -> Floats:
    """Rows of the first x rows of the second: Pearson's r, on the samples that both have."""
    both = Profiles(np.vstack([first, second]), "pearson")
    second_rows = len(first) + np.arange(len(second))
    return 1 - np.array([both.from_row(row, second_rows) for row in range(len(first))])


def _shared_samples(first: Floats, second: Floats, blocks: Ints) -> tuple[Floats, Floats]:
    """For each pair of rows, the samples that both have, and the degrees of freedom of its r."""
    shared = np.zeros((len(first), len(second)))
    blocks_seen = np.zeros_like(shared)
    for block in np.unique(blocks):
        own = blocks == block
        both = (1.0 * ~np.isnan(first[:, own])) @ ~np.isnan(second[:, own]).T
        shared += both
        blocks_seen += both > 0
    return shared, (shared - blocks_seen - 1).clip(min=0)


def _ordered(profiles: Floats) -> Tree:
    if len(profiles) < 2:
        return Tree.empty()
    # Profiles of one or two values have no correlation worth the name.
    found = agglomerate(profiles, "pearson" if profiles.shape[1] > 2 else "euclidean", "average")
    return optimally_ordered(found.tree, found.distances)


def check(job: Job, spec: Spec) -> None:
    """Refuse a second matrix that lacks samples, and too few independent samples."""
    independent(_matrices(job, spec)[0], job.experiment).require(FEWEST_SHARED, "A correlation")


def _strongest_pairs(
    first: Dataset, second: Dataset, measures: dict[str, np.ndarray]
) -> pd.DataFrame:
    """The pairs with the least p. Each measure is rows of the first x rows of the second."""
    p = measures["p"]
    count = min(PAIRS_LISTED, int(np.sum(~np.isnan(p))))
    best = np.argsort(p, axis=None, kind="stable")[:count]
    rows, others = np.unravel_index(best, p.shape)
    listed = {name: measure[rows, others] for name, measure in measures.items()}
    pairs = pd.DataFrame({"second": second.genes.index[others]} | listed, first.genes.index[rows])
    if name := gene_names.symbol_column(second.genes) or gene_names.title_column(second.genes):
        pairs.insert(1, "second_name", second.genes[name].to_numpy()[others])
    return pairs


def compute(job: Job, spec: Spec) -> Findings:
    """Correlate every gene with every row of a second matrix, and cluster r (Scherf et al. 2000).

    Each r is tested by t = r sqrt(df / (1 - r^2)), with df = shared samples - blocks - 1. The
    q-values are those of Benjamini and Hochberg (1995), over all pairs.
    """
    genes, other = _matrices(job, spec)
    units = independent(genes, job.experiment)
    first = units.data.most_variable(spec.max_rows, one_will_do=True)
    second = independent(other, job.experiment).data.most_variable(spec.max_rows, one_will_do=True)

    r = _correlations(first.values, second.values)
    shared, freedom = _shared_samples(first.values, second.values, units.blocks)
    r[freedom + 2 < FEWEST_SHARED] = np.nan
    if np.isnan(r).all():
        raise InputError(f"No pair of rows shares {FEWEST_SHARED} independent samples.")
    t = r * np.sqrt(freedom / np.maximum(1 - r**2, 1e-300))
    p = 2 * stdtr(freedom, -np.abs(t))
    q = benjamini_hochberg(p.ravel()).reshape(p.shape)
    measures = {"r": r, "samples": shared.astype(int), "p": p, "q_value": q}
    pairs = _strongest_pairs(first, second, measures)

    gene_tree = _ordered(r)
    second_tree = _ordered(r.T)
    matrix = pd.DataFrame(r, first.genes.index, second.genes.index.rename(None))
    tables = {
        "pairs": pairs,
        "matrix": matrix.iloc[gene_tree.order(), second_tree.order()].round(3),
        "gene_tree": gene_tree.renumbered().table(),
        "second_tree": second_tree.renumbered().table(),
    }
    summary = {
        "shape": r.shape,
        "significant": np.sum(q <= FDR),
        "strongest": pairs.reset_index().iloc[0].to_dict(),
    }
    return Findings(tables, units.description() | summary)
