"""The concordance index of a risk score, which for two classes is the area under the ROC curve."""

from dataclasses import dataclass

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints, ratio


@dataclass(frozen=True)
class Pairs:
    """The pairs of one stratum of which it is known who had the event first."""

    earlier: Ints
    later: Ints

    def __len__(self) -> int:
        return len(self.earlier)

    def concordance(self, risks: Floats) -> float:
        """Return Harrell's C: the share of pairs whose earlier member has the higher risk.

        `risks` has a number for each sample. A tie counts half, and with no pair the result is NaN.
        """
        lead = np.sign(risks[self.earlier] - risks[self.later]).sum()
        return float(0.5 + ratio(lead, 2 * len(self)))


def comparable_pairs(times: Floats, events: Bools, strata: Ints) -> Pairs:
    """Return the pairs of samples, within each stratum, of which one had its event first.

    Someone censored at the time of an event outlived it, and equal event times make no pair. For
    two classes, give all samples one time, and the second class the event.
    """
    earlier = [np.zeros(0, np.int64)]
    later = [np.zeros(0, np.int64)]
    for stratum in np.unique(strata[events]):
        members = np.flatnonzero(strata == stratum)
        cases = members[events[members]]
        wait = times[members] - times[cases, None]
        first, second = np.nonzero((wait > 0) | ((wait == 0) & ~events[members]))
        earlier.append(cases[first])
        later.append(members[second])
    return Pairs(np.concatenate(earlier), np.concatenate(later))
