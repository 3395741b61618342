"""Null distributions that hold their level when the groups' variances differ.

Relabelling is right for any distribution that the groups share, and rotation within groups for
normal data of any variances. The larger of the two p-values holds under either. This serves the
methods that fit a fixed model within the strata, such as SAM.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigenarray.core.arrays import Floats, chunks
from eigenarray.core.parallel import with_progress
from eigenarray.design.comparison import Comparison
from eigenarray.stats.nulls.maxt import Draws, MaxT
from eigenarray.stats.nulls.p_value import permutation_p_value
from eigenarray.stats.nulls.permutation import permutation_test
from eigenarray.stats.nulls.relabelling import TILE
from eigenarray.stats.nulls.rotation import Spread, rotation_tests
from eigenarray.stats.nulls.statistic import GENE_TILE, Statistic, score

# Relabellings are too few if none of their p-values can reach this.
USUAL_LEVEL = 0.05
# Each statistic's denominator under rotation.
SPREADS: dict[str, Spread] = {"welch_t": "welch", "pooled_t": "pooled", "signal_to_noise": "sum"}


@dataclass(frozen=True)
class Null:
    """One null distribution of every gene's statistic. The fields are as `MaxT` takes them."""

    rows: Floats
    statistic: Statistic
    draws: Draws
    observed: Floats

    def p_values(self) -> Floats:
        """Return 2 x genes: the raw p-values, and those adjusted by maxT."""
        test = MaxT(self.rows, self.statistic, self.draws, self.observed)
        return np.array(test.p_values(test.count())[:2])

    def tiles(self) -> Iterator[Floats]:
        """Yield the statistics as draws x genes, a tile of draws at a time."""
        scorers = [self.statistic(self.rows[genes]) for genes in chunks(len(self.rows), GENE_TILE)]
        for index in with_progress(range(math.ceil(self.draws.count / TILE))):
            draws = self.draws.tile(index)
            yield np.hstack([scorer(draws) for scorer in scorers])

    def scores(self) -> Floats:
        """Return the statistics under all the draws, as draws x genes."""
        scores = np.empty((self.draws.count, len(self.rows)))
        for draws, tile in zip(chunks(self.draws.count, TILE), self.tiles(), strict=True):
            scores[draws] = tile
        return scores


class RelabellingAndRotation:
    """The tests of one comparison by relabelling, by rotation or by both, as its design allows.

    `observed` has each gene's statistic, and `nulls` the null distributions that are in use.

    Args:
        comparison: What is tested. It must not be confounded.
        values: Genes x units. The rows may also be averages of genes.
        statistic_name: The statistic of two plain groups, as a key of `SPREADS`.
        n_permutations: The number of draws from each null distribution.
        seed: The seed of the draws.
        relabel_only: Whether to do without rotation.
        fudge: A constant that is added to the statistic's denominator, as in SAM.
    """

    def __init__(
        self,
        comparison: Comparison,
        values: Floats,
        statistic_name: str = "welch_t",
        *,
        n_permutations: int,
        seed: int,
        relabel_only: bool = False,
        fudge: float = 0.0,
    ) -> None:
        self.permutation = permutation_test(
            comparison, statistic_name, n_permutations=n_permutations, seed=seed, fudge=fudge
        )
        statistic = self.permutation.statistic
        relabellings = self.permutation.relabellings
        self.observed = score(values, statistic, relabellings.labels)
        enough_relabellings = relabellings.symmetry / relabellings.possible <= USUAL_LEVEL
        one_variance = comparison.error_model.components.max() == 0
        # With random subjects, rotation also draws on the differences between subjects, so it
        # would judge another statistic than the one within strata.
        random_subjects = comparison.error_model.subjects is not None
        tests = []
        if not (relabel_only or random_subjects or (one_variance and enough_relabellings)):
            tests = rotation_tests(comparison, values, SPREADS[statistic_name], fudge)
        self._rotated = [
            Null(test.rows, test.statistic, test.rotations(n_permutations, seed), test.observed)
            for test in tests
        ]
        relabelled = Null(values, statistic, relabellings, self.observed)
        self._relabelled = [relabelled] if enough_relabellings or not tests else []
        self.nulls = self._relabelled + self._rotated

    def p_values(self) -> tuple[Floats, Floats]:
        """Return each gene's raw and maxT p-values, each the larger of the two tests'.

        A contrast of several rows is rotated row by row, and joined by Bonferroni's rule.
        """
        by_test = [null.p_values() for null in self._relabelled]
        if by_row := [null.p_values() for null in self._rotated]:
            by_test.append(np.minimum(len(by_row) * np.fmin.reduce(by_row), 1.0))
        raw, adjusted = np.fmax.reduce(by_test)
        return raw, adjusted

    def description(self) -> dict[str, Any]:
        """Return for a summary the nulls in use, their draws, and the least p that they allow."""
        relabellings = self.permutation.relabellings
        n_rotations = relabellings.n_permutations if self._rotated else 0
        smallest_p = {}
        if self._relabelled:
            smallest_p["relabelling"] = relabellings.smallest_p
        if self._rotated:
            of_one_row = float(permutation_p_value(0, n_rotations))
            smallest_p["rotation"] = min(len(self._rotated) * of_one_row, 1.0)
        return {
            "nulls": list(smallest_p),
            "relabellings": relabellings.count,
            "rotations": n_rotations,
            "smallest_p": max(smallest_p.values()),
        }
