"""Noise with correlated genes, and how often the searches find something in it."""

import math
from itertools import count, islice

import numpy as np

from helpers import dataset, run

MODULE = 20


def noise(rng, genes, samples):
    """Unit variance, with a correlation of 0.5 inside modules of 20 genes."""
    shared = np.repeat(rng.normal(size=(math.ceil(genes / MODULE), samples)), MODULE, axis=0)[
        :genes
    ]
    return (shared + rng.normal(size=(genes, samples))) / np.sqrt(2)


GROUP = {"group": "group"}
# Each method's design and quick settings, and the part of its summary that says it found something.
GROUP_SEARCHES = {
    "gene_sets": (
        GROUP,
        {"column": "module", "permutations": 199},
        lambda s: s["between"]["significant"],
    ),
    "cluster_test": (GROUP, {"permutations": 199}, lambda s: s["passing"]),
    "harvest": (GROUP, {"permutations": 19, "max_terms": 2}, lambda s: s["supported"]),
    "bicluster": ({}, {"biclusters": 1, "starts": 3, "controls": 19}, lambda s: s["supported"]),
    "network": ({}, {"bootstraps": 5, "max_genes": 12}, lambda s: s["edges"]),
}
SEARCHES = GROUP_SEARCHES | {
    "consensus": (
        {},
        {"rotations": 39, "subsamples": 1, "most_clusters": 4},
        lambda s: s["supported"] > 1,
    ),
    "discovery": ({}, {"rounds": 1, "starts": 4, "controls": 19}, lambda s: s["supported"]),
}


NOISES = ["normal", "heavy tails", "uneven arrays", "batches", "pairs"]


def _search_noise(rng, kind, correlated):
    """100 genes x 32 samples with nothing to find, and the entries that the design needs."""

    def normal(samples):
        return noise(rng, 100, samples) if correlated else rng.normal(size=(100, samples))

    values, design, parts = normal(32), {}, np.arange(32) // (2 if kind == "pairs" else 16)
    if kind == "heavy tails":
        values += rng.standard_t(3, values.shape) / 2
    if kind == "uneven arrays":
        values *= rng.lognormal(sigma=0.3, size=32)
    if kind in ("batches", "pairs"):
        values += 2 * normal(parts.max() + 1)[:, parts]
        design = {"group": "group", "block" if kind == "batches" else "subject": "part"}
    genes = {"module": np.arange(100) // MODULE}
    return dataset(values, genes=genes, group="ab" * 16, part=parts), design


def alarms(method, kind="normal"):
    """For one seeded run on noise after another, whether anything is reported.

    Correlation is what a network looks for, so its null is independent genes.
    """
    design, settings, alarm = SEARCHES[method]
    for seed in count():
        data, stated = _search_noise(np.random.default_rng([seed, 9]), kind, method != "network")
        yield bool(alarm(run(method, data, design | stated, seed=seed, **settings).summary))


def false_alarms(method, runs, kind="normal"):
    """The share of runs on noise in which anything is reported."""
    return np.mean(list(islice(alarms(method, kind), runs)))


def holds_its_level(outcomes):
    """Wald's sequential test of an alarm rate of 0.05 against 0.3, in about 15 runs.

    A true 0.3 passes at most once in 20 times, and a true 0.05 fails at most once in 500.
    """
    odds = 1.0
    for alarm in outcomes:
        odds *= 0.3 / 0.05 if alarm else 0.7 / 0.95
        if not 1 / 20 < odds < 500:
            break
    return odds <= 1 / 20
