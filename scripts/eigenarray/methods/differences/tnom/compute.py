"""How well one threshold on each gene separates two groups, and whether too many do."""

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core.arrays import Floats, Ints, observed_count, varies
from eigenarray.core.errors import InputError
from eigenarray.core.results import Findings
from eigenarray.design.comparison import Comparison, compare
from eigenarray.methods.differences.tnom.spec import Spec
from eigenarray.stats.models.multiplicity import benjamini_hochberg
from eigenarray.stats.nulls.relabelling import Relabellings
from eigenarray.stats.nulls.tnom import Sorted, exact_p

INFORMATIVE = 0.01


def _comparison(job: Job) -> Comparison:
    comparison = compare(job.data, job.experiment)
    if not comparison.is_plain_pair:
        raise InputError("TNoM compares two groups, with no blocks or covariates.")
    return comparison


def check(job: Job, spec: Spec) -> None:
    """Refuse any design but two plain groups."""
    _comparison(job)


def _at_most(scores: Ints, worst: int) -> Ints:
    """For each score from 0 to the worst, the number of genes with that score or less."""
    return np.bincount(scores, minlength=worst + 1).cumsum()


def _expected_at_most(sizes: Ints, worst: int) -> Floats:
    """The mean of `_at_most` under random labels. `sizes` counts each gene's values by group."""
    expected = np.zeros(worst + 1)
    pairs, counts = np.unique(sizes, axis=0, return_counts=True)
    for pair, count in zip(pairs, counts, strict=True):
        chances = exact_p(*pair.tolist())
        expected += count * np.pad(chances, (0, worst - pair.min()), constant_values=1)
    return expected


def _relabelled(genes: Sorted, relabellings: Relabellings, worst: int) -> tuple[Ints, Ints]:
    """Under each relabelling, the genes up to each score, and the number of informative ones."""
    counts = []
    informative = []
    for labels in relabellings.all():
        scores, p = genes.scores(labels)
        counts.append(_at_most(scores, worst))
        informative.append(np.sum(p <= INFORMATIVE))
    return np.array(counts), np.array(informative)


def compute(job: Job, spec: Spec) -> Findings:
    """Score each gene by its threshold number of misclassifications (Ben-Dor et al. 2001).

    TNoM is the least number of errors of any rule "above t is one group", and has an exact
    p-value. Genes are correlated, so the excess of informative ones is tested by relabelling.
    """
    comparison = _comparison(job)
    labels = comparison.groups
    values = comparison.values
    sizes = np.column_stack([observed_count(values[:, labels == group]) for group in (0, 1)])
    usable = varies(values) & (sizes.min(axis=1) > 0)
    sizes = sizes[usable]
    genes = Sorted(values[usable])
    scores, p = genes.scores(labels)
    informative = np.sum(p <= INFORMATIVE)

    worst = np.bincount(labels).min()
    relabellings = Relabellings(labels, n_permutations=spec.permutations, seed=job.seed)
    null_counts, null_informative = _relabelled(genes, relabellings, worst)
    as_many = int(np.sum(null_informative >= informative))

    by_gene = {
        "tnom": scores,
        "samples": sizes.sum(axis=1),
        "p": p,
        "q_value": benjamini_hochberg(p),
    }
    by_score = {
        "score": np.arange(worst + 1),
        "observed": _at_most(scores, worst),
        "expected": _expected_at_most(sizes, worst),
        "relabelled_95": np.quantile(null_counts, 0.95, axis=0),
    }
    tables = {
        "genes": pd.DataFrame(by_gene, job.data.genes.index[usable]).sort_values(
            "p", kind="stable"
        ),
        "abundance": pd.DataFrame(by_score),
    }
    best = p.argmin()
    summary = {
        "scored": len(scores),
        "best": scores[best],
        "best_samples": sizes[best].sum(),
        "smallest_p": exact_p(*np.bincount(labels).tolist())[0],
        "informative": informative,
        "by_chance": np.mean(null_informative),
        "p_excess": float(relabellings.p_value(as_many, relabellings.count)),
        "relabellings": relabellings.count,
    }
    return Findings(tables, comparison.description() | summary)
