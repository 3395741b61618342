"""The information of Cox's score, for a run of genes at a time."""

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.design.model import ALIASED_SQUARED
from eigenarray.stats.compiling import njit
from eigenarray.stats.nulls.kernels.lanes import (
    filled,
    inverse_root,
    load,
    multiply_add,
    store,
    where,
)
from eigenarray.stats.nulls.layout import LANES


@njit(cache=True, nogil=True, error_model="numpy")
def standardize(
    x: Floats, order: Ints, places: tuple[Bools, Bools, Floats, Floats], u: Floats, rest: Floats
) -> None:
    """Divide `u` by sqrt(`rest` - |Px|^2), in place. Both are relabellings x genes.

    `x` holds the genes as `in_lanes` lays them out. Each row of `order` lists the patients who take
    the sorted outcomes, and `places` is what `CoxScore` has worked out for each of those.
    """
    new_stratum, new_tie, risks, squares = places
    for run in range(len(x)):
        for b in range(len(order)):
            at_risk = surviving = lost = filled(0.0)
            for place in range(len(risks)):
                if new_stratum[place]:
                    at_risk = filled(0.0)
                if new_tie[place]:
                    surviving = at_risk
                at_risk = multiply_add(risks[place], load(x, (run, order[b, place], 0)), at_risk)
                if squares[place, 0] != 0:
                    lost = multiply_add(squares[place, 0] * at_risk, at_risk, lost)
                    if squares[place, 1] != 0:
                        mixed = squares[place, 1] * at_risk + squares[place, 2] * surviving
                        lost = multiply_add(mixed, surviving, lost)
            information = load(rest, (b, run * LANES)) - lost
            z = load(u, (b, run * LANES)) * inverse_root(information)
            store(u, (b, run * LANES), where(information > ALIASED_SQUARED, z, np.nan))
