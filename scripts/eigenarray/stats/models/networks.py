"""Gaussian Bayesian networks by hill climbing. In a graph, [i, j] is true for the edge i -> j.

Written here because a bootstrap needs hundreds of searches, each on a correlation matrix alone.
"""

import numpy as np
from scipy.special import stdtrit

from eigenarray.core.arrays import Bools, Floats, mean, ratio

MOST_PARENTS = 4
PATIENCE = 8


def edge_penalty(samples: int, alpha: Floats, informing: Floats) -> Floats:
    """The gain in log-likelihood that two independent genes exceed with the chance `alpha`.

    It is n/2 log(1 + t^2 / df), where t is Student's two-sided critical value, and df is 2 less
    than the samples that inform the genes' correlation.
    """
    freedom = np.maximum(samples * informing - 2, 0.5)
    return samples / 2 * np.log1p(stdtrit(freedom, alpha / 2) ** 2 / freedom)


def informing_shares(scores: Floats) -> Floats:
    """The share of the samples that each pair's correlation is worth, with gaps at the mean.

    Gaps on the same arrays lower it. So do arrays that are noisier than others: they make the
    squares of all genes rise together, beyond the 1 + 2 r^2 of normal data.
    """
    seen = 1.0 * ~np.isnan(scores)
    z = np.nan_to_num(ratio(scores, np.sqrt(mean(scores**2))[:, None]))
    both = seen @ seen.T
    pairs = np.triu_indices(len(z), 1)
    expected = both + 2 * np.nan_to_num(ratio((z @ z.T) ** 2 - both, both))
    kurtosis = np.fmax(ratio((z**2 @ z.T**2)[pairs].sum(), expected[pairs].sum()), 1)
    observed = np.diag(both)
    after_gaps = ratio(np.outer(observed, observed), both * z.shape[1])
    return np.fmin(after_gaps, 1) / kurtosis


def _gains(covariance: Floats, graph: Bools, child: int, samples: int) -> Floats:
    """The change in log-likelihood from adding each gene as a parent of `child`, or dropping it."""
    parents = np.flatnonzero(graph[:, child])
    inverse = np.linalg.inv(covariance[np.ix_(parents, parents)])
    weights = inverse @ covariance[parents]
    left = (1 - (covariance[parents] * weights).sum(axis=0)).clip(min=1e-12)
    shared = covariance[child] - covariance[parents, child] @ weights
    gains = -samples / 2 * np.log1p(-(shared**2 / left / left[child]).clip(max=1 - 1e-12))
    if len(parents) >= MOST_PARENTS:
        gains[:] = -np.inf
    gains[parents] = (
        -samples / 2 * np.log1p(weights[:, child] ** 2 / np.diag(inverse) / left[child])
    )
    gains[child] = -np.inf
    return gains


def _descendants(graph: Bools) -> Bools:
    reach = graph.astype(np.float32)
    while not np.array_equal(wider := np.minimum(reach + reach @ reach, 1), reach):
        reach = wider
    return reach > 0


def _climb(covariance: Floats, samples: int, penalties: Floats, graph: Bools) -> float:
    """Add, drop or reverse the best edge, in place, until none helps. Returns the total gain."""
    gains = np.column_stack(
        [_gains(covariance, graph, child, samples) for child in range(len(graph))]
    )
    total = 0.0
    while True:
        toggle = gains + np.where(graph, penalties, -penalties)
        reach = _descendants(graph)
        other_path = graph.astype(np.float32) @ reach > 0
        # No move may close a cycle.
        adding_or_dropping = np.where(reach.T, -np.inf, toggle)
        reversing = np.where(graph & ~other_path, toggle + toggle.T, -np.inf)
        moves = np.array([adding_or_dropping, reversing])
        reverse, i, j = np.unravel_index(moves.argmax(), moves.shape)
        if moves[reverse, i, j] < 1e-6:
            return total
        total += moves[reverse, i, j]
        graph[i, j] = not graph[i, j]
        graph[j, i] = bool(reverse)
        for child in (int(i), int(j)):
            gains[:, child] = _gains(covariance, graph, child, samples)


def _wander(graph: Bools, generator: np.random.Generator) -> None:
    """Reverse covered edges at random: the model stays the same, but other climbs open up."""
    for _ in range(2 * int(graph.sum())):
        tails, heads = np.nonzero(graph)
        covered = np.flatnonzero((graph[:, tails] != graph[:, heads]).sum(axis=0) == 1)
        if len(covered) and generator.random() < 0.8:
            edge = covered[generator.integers(len(covered))]
            graph[tails[edge], heads[edge]] = False
            graph[heads[edge], tails[edge]] = True


def learn_network(values: Floats, penalties: Floats, generator: np.random.Generator) -> Bools:
    """The acyclic graph with the best log-likelihood less penalties that climbing finds.

    `values` is genes x samples with no gaps, and `penalties` the symmetric cost of each edge.
    """
    centred = values - values.mean(axis=1, keepdims=True)
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-300)
    # Shrunk a little, so that two identical genes leave the matrix invertible.
    covariance = directions @ directions.T * (1 - 1e-9)
    np.fill_diagonal(covariance, 1.0)
    graph = np.zeros(covariance.shape, bool)
    failures = 0
    while failures < PATIENCE:
        gain = _climb(covariance, values.shape[1], penalties, graph)
        failures = 0 if gain else failures + 1
        _wander(graph, generator)
    return graph


def compelled(graph: Bools) -> Bools:
    """The edges that point the same way in every graph of the same model.

    These are the edges into colliders, and those that Meek's rules then force.
    """
    linked = graph | graph.T
    apart = ~linked & ~np.eye(len(graph), dtype=bool)
    known = graph & (apart @ graph)
    while True:
        open_edges = linked & ~known & ~known.T
        forced = (known.T @ apart) | (known @ known)
        for i, j in np.argwhere(graph & open_edges):
            between = open_edges[i] & known[:, j]
            forced[i, j] |= apart[np.ix_(between, between)].any()
        if not (fresh := graph & open_edges & forced).any():
            return known
        known |= fresh
