"""What the test resamples for one contrast: the samples' labels, and rotations of the residuals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Tallies
from eigenarray.core.parallel import Share
from eigenarray.design.comparison import Comparison
from eigenarray.stats.models.multiplicity import benjamini_hochberg, bonferroni
from eigenarray.stats.nulls.familywise import Familywise
from eigenarray.stats.nulls.moderated_maxt import ModeratedMaxT


@dataclass(frozen=True)
class Resampling:
    """The resampling tests of one contrast."""

    comparison: Comparison
    relabelling: Familywise
    # None where `p_maxt` is relabelling's: against survival, or with `relabel_only`.
    moderated: ModeratedMaxT | None
    relabel_only: bool

    def count(self, share: Share) -> Tallies:
        """Return this share's tallies, by the name of the test."""
        tallies = self.relabelling.count(share)
        if self.moderated:
            tallies["moderated"] = self.moderated.count(share)
        return tallies

    def with_p_values(self, table: pd.DataFrame, tallies: Tallies) -> pd.DataFrame:
        """Return the contrast's table of genes with the resampled and the adjusted p-values."""
        relabelled = self.relabelling.p_values(tallies).relabelled
        if "p_moderated" not in table:
            table = table.assign(p_pooled=relabelled.pooled)
        q_values = benjamini_hochberg(table.get("p_moderated", table.get("p_pooled")).to_numpy())
        maxt = self.moderated.adjusted(tallies["moderated"]) if self.moderated else relabelled.maxt
        if not self.relabel_only:
            # The stricter criterion must not pass a gene that the laxer one fails.
            maxt = np.maximum(maxt, q_values)
        no_permutation = np.isnan(relabelled.raw)
        no_q_value = np.isnan(q_values)
        return table.assign(
            statistic=self.relabelling.observed,
            p_permutation=relabelled.raw,
            p_maxt=maxt,
            p_maxt_relabelled=relabelled.maxt,
            q_value=q_values,
            p_bonferroni=bonferroni(relabelled.raw),
            q_permutation=benjamini_hochberg(relabelled.raw),
            status=np.select(
                [no_permutation & no_q_value, np.isnan(maxt) & ~no_q_value, no_q_value],
                ["not testable", "moderated test only", "permutation test only"],
                "tested",
            ),
        )

    def description(self) -> dict[str, Any]:
        """Return what a report says of the design, and of what `p_maxt` rests on (`nulls`)."""
        about = self.comparison.description() | self.relabelling.description()
        if self.moderated:
            rotations = self.moderated.n_rotations
            about |= {"nulls": ["moderated"], "rotations": rotations, "smallest_maxt": 0}
        return about
