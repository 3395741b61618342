"""Rows gathered around prototypes, with gaps allowed; and k-means."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenarray.core.arrays import Floats, Ints, mean, observed_count, ratio, variance

MOST_ITERATIONS = 300


@dataclass(frozen=True)
class Partition:
    """Prototypes, and for each row the nearest one and its squared distance from it."""

    prototypes: Floats
    nearest: Ints
    squared_distance: Floats

    @property
    def quantization_error(self) -> float:
        """The mean squared distance from a row to its prototype."""
        return float(self.squared_distance.mean())


class Points:
    """Rows with gaps, made ready to be measured against prototypes again and again."""

    def __init__(self, values: Floats) -> None:
        gaps = np.isnan(values)
        self._filled = np.where(gaps, 0.0, values)
        # Only the rows that have a gap, and where they have it.
        self._gappy = np.flatnonzero(gaps.any(axis=1))
        self._gaps = gaps[self._gappy].astype(float)
        self._squares = np.square(self._filled).sum(axis=1, keepdims=True)
        self._upscaling = values.shape[1] / np.maximum(observed_count(values), 1)[:, None]

    def squared_distances(self, prototypes: Floats) -> Floats:
        """Rows x prototypes, scaled up for the columns that a row lacks."""
        squares = np.square(prototypes)
        squared = self._filled @ (-2 * prototypes.T) + squares.sum(axis=1)
        squared[self._gappy] -= self._gaps @ squares.T
        squared += self._squares
        return squared.clip(min=0) * self._upscaling

    def assign(self, prototypes: Floats) -> Partition:
        """Give each row to its nearest prototype."""
        squared = self.squared_distances(prototypes)
        nearest = squared.argmin(axis=1)
        return Partition(prototypes, nearest, squared[np.arange(len(nearest)), nearest])

    def means(self, partition: Partition) -> Floats:
        """The mean of each prototype's rows. Where they have no value, the prototype stays."""
        members = 1.0 * (partition.nearest == np.arange(len(partition.prototypes))[:, None])
        counts = members.sum(axis=1, keepdims=True) - members[:, self._gappy] @ self._gaps
        return np.where(counts > 0, ratio(members @ self._filled, counts), partition.prototypes)


def profiles(values: Floats, groups: Ints, along: pd.Index, name: str) -> pd.DataFrame:
    """The mean and SD of each group of rows, in long form."""

    def of(group: int) -> pd.DataFrame:
        own = values[groups == group]
        return pd.DataFrame(
            {
                name: group,
                str(along.name): along,
                "mean": mean(own, 0),
                "sd": np.sqrt(variance(own, 0)),
            }
        )

    return pd.concat(map(of, np.unique(groups)))


def random_rows(values: Floats, count: int, generator: np.random.Generator) -> Floats:
    """Rows drawn to be the first prototypes, with gaps filled by the columns' means."""
    rows = values[generator.choice(len(values), count, replace=count > len(values))]
    return np.ascontiguousarray(np.where(np.isnan(rows), np.nan_to_num(mean(values, 0)), rows))


def k_means(values: Floats, clusters: int, *, starts: int, seed: int) -> Partition:
    """Minimize the squared distances to the clusters' means, from several k-means++ starts.

    This is Lloyd's algorithm on the observed values; scikit-learn's takes no gaps.
    """
    from sklearn.cluster import kmeans_plusplus

    filled = np.where(np.isnan(values), np.nan_to_num(mean(values, 0)), values)
    points = Points(values)

    def converged(start: int) -> Partition:
        state = int(np.random.default_rng([seed, start]).integers(2**32))
        found = points.assign(kmeans_plusplus(filled, clusters, random_state=state)[0])
        for _ in range(MOST_ITERATIONS):
            before = found
            found = points.assign(points.means(before))
            if np.array_equal(before.nearest, found.nearest):
                break
        return found

    return min(map(converged, range(starts)), key=lambda found: found.quantization_error)
