"""The permutation test that fits a comparison: its statistic, and what is relabelled."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from eigenarray.core.arrays import Floats, codes
from eigenarray.core.errors import InputError
from eigenarray.design.comparison import Comparison
from eigenarray.design.outcomes import Survival, Zero
from eigenarray.stats.models.cox import FollowUp
from eigenarray.stats.nulls import group_statistics
from eigenarray.stats.nulls.cox import CoxScore
from eigenarray.stats.nulls.maxt import MaxT
from eigenarray.stats.nulls.model_statistics import model_statistic
from eigenarray.stats.nulls.relabelling import Relabellings, SignFlips
from eigenarray.stats.nulls.statistic import Statistic


@dataclass(frozen=True)
class PermutationTest:
    """A statistic, by name too, and the relabellings that it is tried on."""

    name: str
    statistic: Statistic
    relabellings: Relabellings

    def maxt(self, values: Floats) -> MaxT:
        """Return the test of genes x units. Cox's scores also get a null pooled over genes."""
        return MaxT(values, self.statistic, self.relabellings, pool_genes=self.name == "cox_score")

    def description(self) -> dict[str, Any]:
        """Return what a report says of the test."""
        relabellings = self.relabellings
        return {
            "statistic": self.name,
            "relabellings": relabellings.count,
            "exact": relabellings.exact,
            "smallest_p": relabellings.smallest_p,
            "smallest_possible_p": relabellings.symmetry / relabellings.possible,
        }


def permutation_test(
    comparison: Comparison,
    wanted: str = "welch_t",
    *,
    n_permutations: int,
    seed: int,
    fudge: float = 0.0,
) -> PermutationTest:
    """`wanted` holds for two plain groups. `fudge` is added to a t's denominator, as in SAM."""
    outcome = comparison.outcome
    within_strata = partial(
        Relabellings, blocks=comparison.strata, n_permutations=n_permutations, seed=seed
    )
    if comparison.is_plain_pair:
        statistic = getattr(group_statistics, wanted)
        statistic = partial(statistic, fudge=fudge) if fudge else statistic
        return PermutationTest(wanted, statistic, within_strata(comparison.groups))
    if wanted in ("signal_to_noise", "wilcoxon"):
        raise InputError(f"'{wanted}' compares two groups with no blocks or covariates.")
    if isinstance(outcome, Zero):
        flips = SignFlips(len(outcome.values), n_permutations=n_permutations, seed=seed)
        statistic = partial(group_statistics.one_sample_t, fudge=fudge)
        return PermutationTest("one_sample_t", statistic, flips)
    if isinstance(outcome, Survival):
        times, events = outcome.values.T
        cox = CoxScore(FollowUp(times, events > 0, comparison.strata), comparison.model.covariates)
        within_bands = Relabellings(
            cox.labels, cox.bands, n_permutations=n_permutations, seed=seed, symmetry=1
        )
        return PermutationTest("cox_score", cox, within_bands)

    model = comparison.model
    labels = codes(
        np.column_stack([comparison.strata, outcome.values, model.tested, model.covariates])
    )
    symmetry = 1
    if comparison.levels and not model.covariates.size:
        # A stratum of one group adds nothing to the effect, and so cannot break the symmetry.
        informing = comparison.informing
        groups = codes(comparison.groups[informing])
        symmetry = within_strata(groups, blocks=comparison.strata[informing]).symmetry
    name = "f" if model.tested_df > 1 else "model_t"
    statistic = model_statistic(model, labels, fudge)
    return PermutationTest(name, statistic, within_strata(labels, symmetry=symmetry))
