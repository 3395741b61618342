"""A rule with its intake: all that is needed to call the next patient."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from eigenarray.analysis.stored.intake import Intake
from eigenarray.analysis.stored.rules import NO_CALL, Rule
from eigenarray.core.arrays import Floats
from eigenarray.core.dataset import Dataset

# Of a rule's genes. A gap counts as the training mean, which lies in the largest class.
MOST_MISSING = 1 / 3
About = dict[str, str | int | float | None]


@dataclass(frozen=True)
class StoredModel:
    """What `model.json` holds."""

    intake: Intake
    rule: Rule
    # Facts for a page, such as what is predicted and its cross-validated error.
    about: About = field(default_factory=dict)
    # Why no sample is to be called, if that is so.
    withheld: str = ""

    def apply(self, data: Dataset) -> pd.DataFrame:
        """A call for each sample, as it was read, from its own values alone.

        `reason` says why there is none. A sample that is `refused` has no score either.
        """
        return self.call(*self.intake.prepared(data)).set_axis(data.samples.index)

    def call(
        self, prepared: Floats, refusals: list[str], *, keep_scores: bool = False
    ) -> pd.DataFrame:
        """The second half of `apply`, from what the intake gave. See `with_refusals`."""
        x = prepared[:, pd.Index(self.intake.genes).get_indexer(self.rule.genes)]
        calls = self.rule.call(x)
        if self.withheld:
            calls = calls.assign(predicted=NO_CALL, reason=self.withheld)
        return with_refusals(calls, x, refusals, keep_scores=keep_scores)


def with_refusals(
    calls: pd.DataFrame, x: Floats, refusals: list[str], *, keep_scores: bool = False
) -> pd.DataFrame:
    """Withhold the calls of samples that were refused, or that lack too many of the genes `x`.

    Their scores and most likely classes go too, unless `keep_scores` and they have any value.
    """
    shares = np.isnan(x).mean(axis=1)
    lacking = [f"it lacks {share:.0%} of the model's genes" for share in shares]
    unread = np.array(refusals, dtype=str) != ""
    refused = unread | (shares > MOST_MISSING)
    blank = shares == 1 if keep_scores else refused
    calls = calls.copy()
    calls.loc[blank, calls.select_dtypes("number").columns] = np.nan
    return calls.assign(
        predicted=np.where(refused, NO_CALL, calls["predicted"]),
        most_likely=np.where(blank, "", calls["most_likely"]),
        genes_missing=np.where(unread & blank, np.nan, shares),
        refused=refused,
        reason=np.select([unread, refused], [refusals, lacking], calls["reason"].to_numpy(object)),
    )
