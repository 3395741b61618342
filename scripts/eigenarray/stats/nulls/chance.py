"""What chance gives, for the methods that fit a fixed model within the strata.

`Familywise` decides which of relabelling and rotation count. SAM and neighbourhoods need every
gene's score under each of those, and not only the maxima.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigenarray.core.arrays import Floats, chunks
from eigenarray.core.parallel import with_progress
from eigenarray.design.comparison import Comparison
from eigenarray.stats.nulls.familywise import Familywise, rotation_tests
from eigenarray.stats.nulls.maxt import Draws
from eigenarray.stats.nulls.permutation import permutation_test
from eigenarray.stats.nulls.relabelling import TILE
from eigenarray.stats.nulls.rotation import Spread
from eigenarray.stats.nulls.statistic import GENE_TILE, Statistic

# Each statistic's denominator under rotation.
SPREADS: dict[str, Spread] = {"pooled_t": "pooled", "signal_to_noise": "sum"}


def familywise_within_strata(
    comparison: Comparison, values: Floats, *, n_permutations: int, seed: int, relabel_only: bool
) -> Familywise:
    """The tests of values whose strata have been taken out, or have a mean each.

    Rotation with random subjects also draws on the differences between subjects, so it would
    judge another statistic. There the labels are exchanged within subjects, and that is all.
    """
    relabel_only = relabel_only or comparison.errors.subjects is not None
    return Familywise(
        comparison, values, n_permutations=n_permutations, seed=seed, relabel_only=relabel_only
    )


def draws_described(tests: Familywise) -> dict[str, Any]:
    """For a summary: the nulls that count, the draws of each, and the least p that they allow."""
    about = tests.description()
    return {
        "nulls": about["nulls"],
        "relabellings": about["permutation"]["relabellings"],
        "rotations": about["rotations"],
        "smallest_p": about["smallest_maxt"],
    }


@dataclass(frozen=True)
class Null:
    """One null distribution of every gene's statistic."""

    rows: Floats
    statistic: Statistic
    draws: Draws

    def _filling(self, into: Callable[[slice], Floats]) -> Iterator[Floats]:
        """Write each tile of draws into the array that `into` gives for them."""
        genes = list(chunks(len(self.rows), GENE_TILE))
        scorers = [self.statistic(self.rows[part]) for part in genes]
        for index, part in enumerate(with_progress(list(chunks(self.draws.count, TILE)))):
            draws = self.draws.tile(index)
            scores = into(part)
            for own, scorer in zip(genes, scorers, strict=True):
                scores[:, own] = scorer(draws)
            yield scores

    def tiles(self) -> Iterator[Floats]:
        """Draws x genes, a tile of draws at a time."""
        return self._filling(lambda part: np.empty((part.stop - part.start, len(self.rows))))

    def scores(self) -> Floats:
        """All the draws x genes."""
        scores = np.empty((self.draws.count, len(self.rows)))
        list(self._filling(lambda part: scores[part]))
        return scores


def null_distributions(
    comparison: Comparison,
    values: Floats,
    wanted: str,
    *,
    n_permutations: int,
    seed: int,
    relabel_only: bool,
    fudge: float = 0.0,
) -> tuple[list[Null], dict[str, Any]]:
    """The nulls that count for a contrast of one row, and what a summary says of them."""
    about = draws_described(
        familywise_within_strata(
            comparison, values, n_permutations=n_permutations, seed=seed, relabel_only=relabel_only
        )
    )
    nulls = []
    if "relabelling" in about["nulls"]:
        permuted = permutation_test(
            comparison, wanted, n_permutations=n_permutations, seed=seed, fudge=fudge
        )
        nulls.append(Null(values, permuted.statistic, permuted.relabellings))
    if "rotation" in about["nulls"]:
        (rotated,) = rotation_tests(comparison, values, SPREADS[wanted], fudge)
        nulls.append(Null(rotated.rows, rotated.statistic, rotated.rotations(n_permutations, seed)))
    return nulls, about
