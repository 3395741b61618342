"""Classifiers whose score is a sum over genes, so that one pass scores every number of genes.

Each has a kernel that fits and one that scores. A predictor calls them apart, and the grid calls
them together. Arrays are made outside the kernels, which then compile sooner. In a kernel,
`sizes` are the gene counts, in rising order.
"""

from dataclasses import dataclass

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.state import State
from eigenarray.stats.compiling import njit
from eigenarray.stats.learning.rules import Rule, Splits, all_genes

# Test samples whose distances stay in the processor's cache together.
BAND = 8


def _room_for_a_fit(train: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Return empty arrays for the classes' sizes, and for four tables of classes x genes."""
    classes = labels.max() + 1
    return np.empty(classes), np.empty((4, classes, train.shape[1]))


@njit(cache=True, nogil=True, error_model="numpy")
def _class_moments(
    train: Floats, labels: Ints, counts: Floats, means: Floats, squares: Floats
) -> None:
    """Fill in each class's size, means, and sums of squared deviations."""
    classes, genes = means.shape
    for label in range(classes):
        counts[label] = 0.0
        for g in range(genes):
            means[label, g] = squares[label, g] = 0.0
    for i in range(len(labels)):
        label = labels[i]
        counts[label] += 1
        for g in range(genes):
            value = train[i, g]
            means[label, g] += value
            squares[label, g] += value * value
    for label in range(classes):
        for g in range(genes):
            mean = means[label, g] / counts[label]
            means[label, g] = mean
            squares[label, g] = max(squares[label, g] - counts[label] * (mean * mean), 0.0)


@njit(cache=True, nogil=True, error_model="numpy")
def _fit_means(
    train: Floats, labels: Ints, weighted: bool, counts: Floats, tables: Floats
) -> tuple[Floats, Floats]:
    means, squares, weights = tables[0], tables[1], tables[2, 0]
    _class_moments(train, labels, counts, means, squares)
    degrees = max(1.0 * len(train) - len(means), 1.0)
    for g in range(len(weights)):
        within = 0.0
        for label in range(len(means)):
            within += squares[label, g]
        weights[g] = degrees / max(within, 1e-6) if weighted else 1.0
    return means, weights


@njit(cache=True, nogil=True, error_model="numpy")
def _nearness(
    means: Floats, weights: Floats, test: Floats, rows: tuple[int, int], sizes: Ints, scores: Floats
) -> None:
    for i in range(rows[0], rows[1]):
        for label in range(len(means)):
            distance = 0.0
            step = 0
            for g in range(sizes[-1]):
                apart = test[i, g] - means[label, g]
                distance += weights[g] * (apart * apart)
                if g + 1 == sizes[step]:
                    scores[step, 0, i, label] = -distance / (2 * sizes[step])
                    step += 1


@njit(cache=True, nogil=True)
def _means_grid(
    splits: Splits, sizes: Ints, weighted: bool, counts: Floats, tables: Floats, scores: Floats
) -> None:
    train, labels, test, train_starts, test_starts = splits
    for split in range(len(train_starts) - 1):
        start, stop = train_starts[split], train_starts[split + 1]
        means, weights = _fit_means(train[start:stop], labels[start:stop], weighted, counts, tables)
        _nearness(means, weights, test, (test_starts[split], test_starts[split + 1]), sizes, scores)


@dataclass(frozen=True)
class NearestMean(Rule):
    """A class scores -mean(w (x - m)^2) / 2 over the genes, for its means m.

    If `weighted`, w is 1 / the pooled variance: DLDA with equal priors (Dudoit et al. 2002).
    """

    weighted: bool

    def fit(self, train: Floats, labels: Ints, setting: float) -> State:
        """Return the classes' means, and the genes' weights."""
        means, weights = _fit_means(train, labels, self.weighted, *_room_for_a_fit(train, labels))
        return {"means": means, "weights": weights}

    def predict(self, state: State, test: Floats) -> Floats:
        """Return the scores, as test samples x classes."""
        scores = np.empty((1, 1, len(test), len(state["means"])))
        _nearness(state["means"], state["weights"], test, (0, len(test)), all_genes(test), scores)
        return scores[0, 0]

    def grid(self, splits: Splits, sizes: Ints, settings: Floats) -> Floats:
        """Return the grid of `Rule.grid`, from one fit a split. There is nothing to tune."""
        scores = splits.blank_grid(sizes, settings[:1])
        room = _room_for_a_fit(splits.train, splits.labels)
        _means_grid(tuple(splits), sizes, self.weighted, *room, scores)
        return scores


@njit(cache=True, nogil=True, error_model="numpy")
def _fit_votes(
    train: Floats, labels: Ints, counts: Floats, tables: Floats
) -> tuple[Floats, Floats]:
    means, squares, weights, middles = tables[0], tables[1], tables[2], tables[3]
    _class_moments(train, labels, counts, means, squares)
    for label in range(len(means)):
        size = counts[label]
        rest = len(train) - size
        for g in range(train.shape[1]):
            # The mean of all training samples is 0.
            rest_mean = -size * means[label, g] / rest
            rest_squares = 0.0
            for other in range(len(means)):
                if other != label:
                    offset = means[other, g] - rest_mean
                    rest_squares += squares[other, g] + counts[other] * (offset * offset)
            noise = np.sqrt(squares[label, g] / max(size - 1, 1.0))
            noise += np.sqrt(rest_squares / max(rest - 1, 1.0))
            weights[label, g] = (means[label, g] - rest_mean) / max(noise, 1e-3)
            middles[label, g] = (means[label, g] + rest_mean) / 2
    return weights, middles


@njit(cache=True, nogil=True, error_model="numpy")
def _vote(
    weights: Floats,
    middles: Floats,
    test: Floats,
    rows: tuple[int, int],
    sizes: Ints,
    scores: Floats,
) -> None:
    for i in range(rows[0], rows[1]):
        for label in range(len(weights)):
            margin = 0.0
            cast = 0.0
            step = 0
            for g in range(sizes[-1]):
                vote = weights[label, g] * (test[i, g] - middles[label, g])
                margin += vote
                cast += abs(vote)
                if g + 1 == sizes[step]:
                    scores[step, 0, i, label] = margin / cast if cast > 0 else 0.0
                    step += 1


@njit(cache=True, nogil=True)
def _votes_grid(
    splits: Splits, sizes: Ints, counts: Floats, tables: Floats, scores: Floats
) -> None:
    train, labels, test, train_starts, test_starts = splits
    for split in range(len(train_starts) - 1):
        start, stop = train_starts[split], train_starts[split + 1]
        weights, middles = _fit_votes(train[start:stop], labels[start:stop], counts, tables)
        _vote(weights, middles, test, (test_starts[split], test_starts[split + 1]), sizes, scores)


class WeightedVoting(Rule):
    """A gene votes P (x - (m1 + m2) / 2), with P = (m1 - m2) / (s1 + s2) (Golub et al. 1999).

    A class's score is (votes for - votes against) / all votes, against the other classes
    together. The winner's score is Golub's prediction strength.
    """

    def fit(self, train: Floats, labels: Ints, setting: float) -> State:
        """Return P and the midpoint, for each class and gene."""
        weights, middles = _fit_votes(train, labels, *_room_for_a_fit(train, labels))
        return {"weights": weights, "middles": middles}

    def predict(self, state: State, test: Floats) -> Floats:
        """Return the scores, as test samples x classes."""
        scores = np.empty((1, 1, len(test), len(state["weights"])))
        _vote(state["weights"], state["middles"], test, (0, len(test)), all_genes(test), scores)
        return scores[0, 0]

    def grid(self, splits: Splits, sizes: Ints, settings: Floats) -> Floats:
        """Return the grid of `Rule.grid`, from one fit a split. There is nothing to tune."""
        scores = splits.blank_grid(sizes, settings[:1])
        _votes_grid(tuple(splits), sizes, *_room_for_a_fit(splits.train, splits.labels), scores)
        return scores


@njit(cache=True, nogil=True)
def _add_squares(
    rows: Floats, by_gene: Floats, n: int, start: int, stop: int, distances: Floats
) -> None:
    """Add these genes' part of each row's squared distance from each of the n training samples."""
    # Memory sets the pace, so each pass over the distances takes five genes.
    in_fives = stop - (stop - start) % 5
    for g in range(start, in_fives, 5):
        v, w, x = by_gene[g], by_gene[g + 1], by_gene[g + 2]
        y, z = by_gene[g + 3], by_gene[g + 4]
        for i in range(len(rows)):
            a, b, c = rows[i, g], rows[i, g + 1], rows[i, g + 2]
            d, e = rows[i, g + 3], rows[i, g + 4]
            for k in range(n):
                total = distances[i, k] + (v[k] - a) ** 2 + (w[k] - b) ** 2 + (x[k] - c) ** 2
                distances[i, k] = total + (y[k] - d) ** 2 + (z[k] - e) ** 2
    for g in range(in_fives, stop):
        for i in range(len(rows)):
            for k in range(n):
                distances[i, k] += (by_gene[g, k] - rows[i, g]) ** 2


@njit(cache=True, nogil=True, error_model="numpy")
def _share_out(
    distances: Floats, labels: Ints, neighbours: Floats, kept: Floats, nearest: Ints, shares: Floats
) -> None:
    """Add to `shares`, settings x classes. Of equally near samples, the earlier counts."""
    last = min(len(nearest), len(labels)) - 1
    for j in range(len(labels)):
        distance = distances[j]
        if j > last and distance >= kept[last]:
            continue
        place = j if j < last else last
        while place > 0 and kept[place - 1] > distance:
            kept[place], nearest[place] = kept[place - 1], nearest[place - 1]
            place -= 1
        kept[place], nearest[place] = distance, labels[j]
    for option in range(len(neighbours)):
        k = min(int(neighbours[option]), last + 1)
        tie_break = 1e-6
        for place in range(k):
            shares[option, nearest[place]] += (1 + tie_break) / k
            tie_break /= 2


@njit(cache=True, nogil=True)
def _neighbours_grid(
    splits: Splits,
    sizes: Ints,
    neighbours: Floats,
    room: tuple[Floats, Floats, Floats, Ints],
    scores: Floats,
) -> None:
    train, labels, test, train_starts, test_starts = splits
    by_gene, distances, kept, nearest = room
    for split in range(len(train_starts) - 1):
        first = train_starts[split]
        classes = labels[first : train_starts[split + 1]]
        for g in range(sizes[-1]):
            for k in range(len(classes)):
                by_gene[g, k] = train[first + k, g]
        for top in range(test_starts[split], test_starts[split + 1], BAND):
            band = test[top : min(top + BAND, test_starts[split + 1])]
            for i in range(len(band)):
                for k in range(len(classes)):
                    distances[i, k] = 0.0
            for step in range(len(sizes)):
                start = sizes[step - 1] if step else 0
                _add_squares(band, by_gene, len(classes), start, sizes[step], distances)
                for i in range(len(band)):
                    shares = scores[step, :, top + i]
                    _share_out(distances[i], classes, neighbours, kept, nearest, shares)


class NearestNeighbours(Rule):
    """The share of each class among the k nearest samples, by Euclidean distance.

    A tie goes to the class of the nearer neighbour.
    """

    def fit(self, train: Floats, labels: Ints, setting: float) -> State:
        """Return the training samples themselves, and k."""
        return {"samples": train, "labels": labels, "neighbours": np.array([setting])}

    def predict(self, state: State, test: Floats) -> Floats:
        """Return the scores, as test samples x classes."""
        grid = self(state["samples"], state["labels"], test, all_genes(test), state["neighbours"])
        return grid[0, 0]

    def grid(self, splits: Splits, sizes: Ints, settings: Floats) -> Floats:
        """Return the grid of `Rule.grid`, from one running sum of distances a split."""
        scores = splits.blank_grid(sizes, settings)
        learning, _ = splits.most_rows()
        most = int(settings.max())
        by_gene = np.empty((sizes[-1], learning))
        distances = np.empty((BAND, learning))
        room = by_gene, distances, np.empty(most), np.empty(most, np.int64)
        _neighbours_grid(tuple(splits), sizes, settings, room, scores)
        return scores


nearest_centroid = NearestMean(weighted=False)
dlda = NearestMean(weighted=True)
weighted_voting = WeightedVoting()
knn = NearestNeighbours()
