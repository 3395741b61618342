"""Tree harvesting (Hastie et al. 2001): forward selection of cluster means."""

import numpy as np

from eigenarray.core.arrays import Floats, Ints, ratio

# The largest cluster is taken whose gain is within this share of the best.
SIZE_PREFERENCE = 0.1

# The clusters whose means are multiplied: one, or two.
Term = tuple[int, ...]


def term_values(means: Floats, terms: list[Term]) -> Floats:
    """Return samples x (a constant, then the terms), from `means`: clusters x samples."""
    return np.column_stack(
        [np.ones(means.shape[1]), *(means[list(term)].prod(axis=0) for term in terms)]
    )


def harvest(means: Floats, sizes: Ints, response: Floats, steps: int) -> list[Term]:
    """Add terms by least squares: a cluster's mean, or its product with one already in the model.

    A term z gains (z.r)^2 / |z less its fit by the model|^2, for the residuals r. `means` is
    clusters x samples, `sizes` has each cluster's number of genes, and `steps` is the most terms.
    """
    terms: list[Term] = []
    squares = means**2
    # For each partner, the sums of squares of its products with all clusters.
    wholes: dict[Term, Floats] = {}
    for _ in range(steps):
        basis = np.linalg.qr(term_values(means, terms))[0]
        residual = response - basis @ (basis.T @ response)
        partners: list[Term] = [(), *(term for term in terms if len(term) == 1)]
        gains = np.empty((len(partners), len(means)))
        for row, partner in enumerate(partners):
            weight = means[list(partner)].prod(axis=0)
            if partner not in wholes:
                wholes[partner] = squares @ weight**2
            whole = wholes[partner]
            products = means @ (weight[:, None] * np.column_stack([residual, basis]))
            fresh = whole - np.square(products[:, 1:]).sum(axis=1)
            fresh = np.where(fresh > 1e-9 * whole, fresh, 0)
            gains[row] = np.nan_to_num(ratio(products[:, 0] ** 2, fresh))
        if gains.max() <= 0:
            break
        row = int(gains.max(axis=1).argmax())
        near = np.flatnonzero(gains[row] >= (1 - SIZE_PREFERENCE) * gains[row].max())
        largest = near[np.lexsort([gains[row, near], sizes[near]])[-1]]
        terms.append((*partners[row], int(largest)))
    return terms


def martingale_residuals(times: Floats, events: Floats) -> Floats:
    """Return each sample's events less the Nelson-Aalen cumulative hazard.

    Regressing these is Cox's score test to first order.
    """
    at_risk = times[:, None] >= times
    return events - at_risk @ (events / at_risk.sum(axis=0))
