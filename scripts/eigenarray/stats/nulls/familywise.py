"""maxT that holds its level when the groups' spreads differ.

Relabelling is right for any distribution that the groups share, and rotation within groups for
normal data of any spread. The larger of the two p-values holds under either.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.parallel import EVERYTHING, Share
from eigenarray.design.comparison import Comparison
from eigenarray.design.outcomes import Survival
from eigenarray.stats.models.correlation import with_correlation
from eigenarray.stats.nulls.maxt import MaxT, PValues
from eigenarray.stats.nulls.permutation import PermutationTest, permutation_test
from eigenarray.stats.nulls.rotation import RotationTest, Spread

# Relabellings are too few if none of their p-values can reach this.
USUAL_LEVEL = 0.05
MOST_GENES_FOR_CORRELATION = 2000


def rotation_tests(
    comparison: Comparison, values: Floats, spread: Spread = "welch", fudge: float = 0.0
) -> list[RotationTest]:
    """One for each row of the comparison's contrast, if the design leaves residuals to rotate."""
    if isinstance(comparison.outcome, Survival):
        return []
    some = values[:: 1 + len(values) // MOST_GENES_FOR_CORRELATION]
    model = with_correlation(comparison.errors, some)
    tests = [RotationTest(values, model, row, spread, fudge) for row in comparison.contrast]
    return tests if all(test.possible for test in tests) else []


@dataclass(frozen=True)
class AdjustedPValues:
    """One value a gene."""

    relabelled: PValues
    # The larger of relabelling's and rotation's, as far as each is used.
    raw: Floats
    maxt: Floats


class Familywise:
    """The tests of one comparison. `count` may run in shares, whose results add up."""

    def __init__(
        self,
        comparison: Comparison,
        values: Floats,
        wanted: str = "welch_t",
        *,
        n_permutations: int,
        seed: int,
        relabel_only: bool = False,
    ) -> None:
        self.permuted: PermutationTest | None = None
        self._values = values
        self._genes = len(values)
        self._seed = seed
        self._pool_genes = isinstance(comparison.outcome, Survival)
        self._n_permutations = n_permutations
        self._relabelling_counts = False
        if not comparison.confounded:
            self.permuted = permutation_test(
                comparison, wanted, n_permutations=n_permutations, seed=seed
            )
            labels = self.permuted.relabellings
            enough = labels.symmetry / labels.possible <= USUAL_LEVEL
            self._relabelling_counts = enough and comparison.errors.subjects is None
        one_spread = comparison.errors.components.max() == 0
        needless = relabel_only or (one_spread and self._relabelling_counts)
        self.rotated = [] if needless else rotation_tests(comparison, values)
        self._relabelling_counts |= bool(self.permuted and not self.rotated)

    @cached_property
    def _tests(self) -> dict[str, MaxT]:
        """Made at first use: the design alone gives the description."""
        tests = {}
        if own := self.permuted:
            tests["relabelled"] = MaxT(
                self._values, own.statistic, own.relabellings, pool_genes=self._pool_genes
            )
        for row, test in enumerate(self.rotated):
            draws = test.rotations(self._n_permutations, self._seed)
            tests[f"rotated_{row}"] = MaxT(test.rows, test.statistic, draws, test.observed)
        return tests

    @property
    def observed(self) -> Floats:
        """The statistic that is relabelled or, if none is, a single one that is rotated."""
        if self.permuted or len(self.rotated) == 1:
            return next(iter(self._tests.values())).observed
        return np.full(self._genes, np.nan)

    def count(self, share: Share = EVERYTHING) -> dict[str, Ints]:
        """This share's tallies, by test."""
        return {name: test.count(share) for name, test in self._tests.items()}

    def p_values(self, tallies: dict[str, Ints]) -> AdjustedPValues:
        """A contrast of several rows is rotated row by row, and joined by Bonferroni's rule."""
        found = {name: test.p_values(tallies[name]) for name, test in self._tests.items()}
        relabelled = found.pop("relabelled", PValues(*np.full((3, self._genes), np.nan)))
        raw, maxt = np.full((2, self._genes), np.nan)
        if found:
            least = np.fmin.reduce([[own.raw, own.maxt] for own in found.values()])
            raw, maxt = np.minimum(len(found) * least, 1.0)
        if self._relabelling_counts:
            raw = np.fmax(raw, relabelled.raw)
            maxt = np.fmax(maxt, relabelled.maxt)
        return AdjustedPValues(relabelled, raw, maxt)

    def description(self) -> dict[str, Any]:
        """What a report says: `nulls` are those that `AdjustedPValues.maxt` rests on."""
        least = {}
        about: dict[str, Any] = {
            "permutation": None,
            "rotations": self._n_permutations * bool(self.rotated),
        }
        if self.permuted:
            labels = self.permuted.relabellings
            about["permutation"] = {
                "statistic": self.permuted.name,
                "relabellings": labels.count,
                "exact": labels.exact,
                "smallest_p": labels.smallest_p,
                "smallest_possible_p": labels.symmetry / labels.possible,
            }
            if self._relabelling_counts:
                least["relabelling"] = labels.smallest_p
        if self.rotated:
            least["rotation"] = min(len(self.rotated) / (self._n_permutations + 1), 1.0)
        return about | {"nulls": list(least), "smallest_maxt": max(least.values(), default=None)}
