"""The p-value of any test by permutation, rotation or another kind of random draw."""

from eigenarray.core.arrays import Floats, Ints, ratio


def permutation_p_value(
    n_as_extreme: Ints | Floats | int, n_draws: Ints | int, *, exact: bool = False
) -> Floats:
    """Return (1 + `n_as_extreme`) / (1 + `n_draws`), which is never 0 (Phipson and Smyth).

    The 1 stands for the observed data. It is left out if the test is `exact`, since the draws are
    then all possible permutations, and the observed one is among them.
    """
    observed = 0 if exact else 1
    return ratio(n_as_extreme + observed, n_draws + observed)
