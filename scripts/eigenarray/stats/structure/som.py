"""Self-organizing maps, as in Tamayo et al. (1999), with gaps allowed."""

from dataclasses import dataclass

import numpy as np

from eigenarray.core.arrays import Floats, Ints, mean
from eigenarray.stats.compiling import njit
from eigenarray.stats.structure.decomposition import decompose
from eigenarray.stats.structure.prototypes import Partition, Points, random_rows


@dataclass(frozen=True)
class MapPlan:
    """A map's grid and how it is trained. Nodes are numbered along the grid's rows."""

    shape: tuple[int, int]
    hexagonal: bool = False
    gaussian: bool = False
    rates: tuple[float, float] = (0.1, 0.002)
    # Default: half of the longer side.
    radius: float | None = None
    from_components: bool = False

    def places(self) -> Floats:
        """Nodes x 2: where each lies on the grid, with neighbours 1 apart."""
        row, column = np.indices(self.shape, dtype=float).reshape(2, -1)
        if self.hexagonal:
            return np.column_stack([row * np.sqrt(3) / 2, column + row % 2 / 2])
        return np.column_stack([row, column])

    def apart(self) -> Floats:
        """Nodes x nodes: their distances on the grid."""
        return np.linalg.norm(self.places()[:, None] - self.places(), axis=2).round(9)


@njit(cache=True, nogil=True, fastmath=True)
def _train(
    filled: Floats,
    seen: Floats,
    patterns: Ints,
    nodes: Floats,
    apart: Floats,
    draws: Ints,
    schedule: Floats,
    gaussian: bool,
) -> None:
    """Move the nodes in place. `schedule` is the first rate, the last, and the first radius.

    Each row's pattern is a row of `seen`, which has 1 for a value and 0 for a gap.
    """
    rate = schedule[0]
    radius = schedule[2]
    decay = (schedule[1] / rate) ** (1 / len(draws))
    count, width = nodes.shape
    for step, draw in enumerate(draws):
        point = filled[draw]
        weight = seen[patterns[draw]]
        winner = 0
        least = 1e300
        # Memory sets the pace, so each pass over the point takes three nodes.
        for first in range(0, count, 3):
            second = first + 1 if first + 1 < count else first
            third = first + 2 if first + 2 < count else first
            a = b = c = 0.0
            for j in range(width):
                a += weight[j] * (point[j] - nodes[first, j]) ** 2
                b += weight[j] * (point[j] - nodes[second, j]) ** 2
                c += weight[j] * (point[j] - nodes[third, j]) ** 2
            for node, squared in ((first, a), (second, b), (third, c)):
                if squared < least:
                    winner = node
                    least = squared
        reach = radius * max(1 - 2 * step / len(draws), 1e-9)
        for node in range(count):
            spread = apart[winner, node] / reach
            if spread <= (3 if gaussian else 1):
                pull = rate * np.exp(-(spread**2) / 2) if gaussian else rate
                for j in range(width):
                    nodes[node, j] += pull * weight[j] * (point[j] - nodes[node, j])
        rate *= decay


def _on_components(values: Floats, plan: MapPlan) -> Floats:
    """Nodes spread over the first two principal components, the longer side along the first."""
    centre = np.nan_to_num(mean(values, 0))
    found = decompose(np.nan_to_num(values - centre))
    places = plan.places() - plan.places().mean(axis=0)
    places = places[:, np.argsort(-np.ptp(places, axis=0), kind="stable")]
    reach = np.abs(places).max(axis=0)
    axes = found.eigengenes[:2] * found.singular_values[:2, None] / np.sqrt(len(values))
    return centre + places / np.where(reach > 0, reach, 1) @ axes


def self_organizing_map(
    values: Floats, plan: MapPlan, *, steps: int, starts: int, seed: int
) -> Partition:
    """Each step draws a row and moves the nearest node, and its neighbours on the grid, towards it.

    The move is m <- m + rate (x - m). The radius falls linearly to 0 by half way, and the rate
    geometrically. Of several starts, the least quantization error wins.
    """
    points = Points(values)
    gaps = np.isnan(values)
    filled = np.ascontiguousarray(np.where(gaps, 0.0, values))
    # The rows with no gap share the first pattern, which then stays in the processor's cache.
    gappy = gaps.any(axis=1)
    seen = np.ascontiguousarray(np.vstack([np.ones(values.shape[1]), ~gaps[gappy]]))
    patterns = np.where(gappy, np.cumsum(gappy), 0)
    apart = plan.apart()
    radius = plan.radius or max(plan.shape) / 2
    schedule = np.array([*plan.rates, radius])

    def trained(start: int) -> Partition:
        generator = np.random.default_rng([seed, start])
        if plan.from_components:
            nodes = _on_components(values, plan)
        else:
            nodes = random_rows(values, len(apart), generator)
        draws = generator.integers(len(values), size=steps)
        _train(filled, seen, patterns, nodes, apart, draws, schedule, plan.gaussian)
        return points.assign(nodes)

    return min(map(trained, range(starts)), key=lambda found: found.quantization_error)


def topographic_error(values: Floats, nodes: Floats, plan: MapPlan) -> float:
    """The share of rows whose two nearest nodes do not touch on the grid, even at a corner."""
    if len(nodes) < 2:
        return 0.0
    first, second = np.argsort(Points(values).squared_distances(nodes), axis=1)[:, :2].T
    return float(np.mean(plan.apart()[first, second] > 1.5))
