"""Error rates, power and coverage, measured over seeded runs of a scenario."""

from dataclasses import replace
from zlib import crc32

import numpy as np
import pandas as pd

from eigenarray.analysis.job import make_job
from eigenarray.design.factors import with_groups
from eigenarray.methods.differences.test.compute import compute
from eigenarray.methods.differences.test.moderated import fit_contrasts
from eigenarray.stats.models.multiplicity import benjamini_hochberg
from helpers import run, settled
from scenarios import SCENARIOS

LEVEL = 0.05


def _discoveries(p, null):
    """The changed genes have the same residuals, so the others alone are a study with no signal."""
    called = benjamini_hochberg(p) <= LEVEL
    return {
        "null_fdr": (benjamini_hochberg(p[null]) <= LEVEL).any(),
        "fdr": (called & null).sum() / max(called.sum(), 1),
        "power": called[~null].mean() if not null.all() else np.nan,
        "tail": (p[null] <= 0.01).mean(),
    }


class Trial:
    """A scenario whose design is worked out once. Calls the parts of the method `test`."""

    def __init__(self, name, genes, kind="normal"):
        self.scenario = scenario = SCENARIOS[name]
        # Each design and noise has its own draws, so that their chance errors are independent.
        self.stream = crc32(f"{name}, {kind}".encode())
        self.genes = genes
        self.kind = kind
        self.changed = genes // 10 if "group" in scenario.design else 0
        self.sheet = scenario.sheet(np.random.default_rng(0))
        self.spec = settled("test", scenario.design, **scenario.settings)
        self.limma = self.spec.model_copy(update={"variance": "pooled", "subject_effect": "random"})
        data = self.data(0)
        self.job = make_job(self.spec, lambda: data, loaded=lambda: data)
        self.experiment = self.job.experiment
        terms = self.experiment.terms
        named = {own.name: own for own in terms.contrasts}
        self.contrast = named[scenario.contrast] if scenario.contrast else terms.overall
        if "subject" in scenario.design and self.experiment.units.replicates.min() > 1:
            # With equal replicates limma's users may average, and that is the harder to match.
            self.limma.subject_effect = "auto"

    def data(self, seed):
        """One simulated study."""
        rng = np.random.default_rng([seed, self.stream])
        return self.scenario.simulate(rng, self.sheet, self.genes, self.changed, self.kind)

    def is_unchanged(self, data):
        """Which of a study's genes have no effect."""
        return np.array([int(name[1:]) >= self.changed for name in data.genes.index])

    def moderated(self, data, spec):
        """The contrast's table of moderated tests."""
        return fit_contrasts(data, self.experiment, [self.contrast], spec)[0][0]

    def tested(self, data, draws, seed):
        """The contrast's table of genes, from the method `test` itself."""
        spec = self.spec.model_copy(update={"permutations": draws})
        job = replace(self.job, data=with_groups(data, spec.design), seed=seed)
        tables = compute(job, spec).tables
        if self.scenario.contrast:
            return tables["contrasts"].query("contrast == @self.contrast.name")
        return tables["genes"]

    def measure(self, seed, draws, limma):
        """What one run shows. `tail` is the share of unchanged genes with p <= 0.01."""
        data = self.data(seed)
        null = self.is_unchanged(data)
        found = self.tested(data.take_genes(np.flatnonzero(null)), draws, seed)
        seen = {"family_wise": (found["p_maxt"] <= LEVEL).any()}
        if "survival" in self.scenario.design:
            return seen | _discoveries(found["p_pooled"].to_numpy(), null)
        table = self.moderated(data, self.spec)
        seen |= _discoveries(table["p_moderated"].to_numpy(), null)
        if "log2_fold_low" in table:
            ends = table["log2_fold_low"] * table["log2_fold_high"]
            seen["coverage"] = (ends[null].dropna() <= 0).mean()
        if limma:
            p = self.moderated(data, self.limma)["p_moderated"].to_numpy()
            seen |= {f"limma_{name}": rate for name, rate in _discoveries(p, null).items()}
        return seen

    def runs(self, count, *, draws=99, limma=True):
        """Runs x measures."""
        return pd.DataFrame(
            [self.measure(seed, draws, limma) for seed in range(count)], dtype=float
        )


def classified_noise(name, seed):
    """The balanced error and the p-value of the reported classifier, on 200 genes."""
    scenario = SCENARIOS[name]
    rng = np.random.default_rng(seed)
    data = scenario.simulate(rng, scenario.sheet(rng), 200)
    found = run("classify", data, scenario.design, seed=seed, permutations=19, repeats=1)
    headline = found.summary["headline"]
    return headline["balanced_error"], headline["p_permutation"]
