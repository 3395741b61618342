"""The linear support vector machine, without scikit-learn's overhead.

It equals SVC with C = cost / genes and balanced class weights, whose overhead on a fit this small
is a hundred times the work.
"""

import numpy as np

from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.state import State
from eigenarray.stats.compiling import njit
from eigenarray.stats.learning.rules import Rule, Splits

TOLERANCE = 1e-3
FAR = 1e300
# The rows of the solver's work space.
SLACK, LOW, HIGH, DIAGONAL, RISING, FALLING, GAIN = range(7)
MAGNITUDE = 2**63 - 1
# Rows whose products stay in the processor's cache together.
BAND = 8


@njit(cache=True, nogil=True)
def _first_largest(bits: Ints, n: int) -> int:
    """The argmax of the first n floats, from their bits: only integers get vector instructions."""
    most = -MAGNITUDE
    for k in range(n):
        key = bits[k] if bits[k] >= 0 else -(bits[k] & MAGNITUDE)
        most = key if key > most else most
    first = n
    for k in range(n):
        key = bits[k] if bits[k] >= 0 else -(bits[k] & MAGNITUDE)
        place = k if key == most else n
        first = place if place < first else first
    return first


@njit(cache=True, nogil=True, error_model="numpy")
def _solve(gram: Floats, work: Floats, bits: Ints, beta: Floats) -> float:
    """Find the signed dual coefficients `beta`, from 0, by sequential minimal optimization.

    Each step mends the pair that Fan, Chen and Lin's (2005) second-order rule picks. Returns the
    intercept. `bits` is a view of `work`.
    """
    n = len(beta)
    i = j = 0
    top = step = 0.0
    for _ in range(1000 * n):
        for k in range(n):
            slack = work[SLACK, k] - step * (gram[i, k] - gram[j, k])
            work[SLACK, k] = slack
            work[RISING, k] = slack if beta[k] < work[HIGH, k] else -FAR
            work[FALLING, k] = -slack if beta[k] > work[LOW, k] else -FAR
        i = _first_largest(bits[RISING], n)
        top = work[RISING, i]
        diagonal = gram[i, i]
        violations = 0
        for k in range(n):
            gap = top + work[FALLING, k]
            violations += gap >= TOLERANCE
            curvature = diagonal + work[DIAGONAL, k] - 2 * gram[i, k]
            gain = gap * gap / (curvature if curvature > 1e-12 else 1e-12)
            work[GAIN, k] = gain if gap > 0 else 0.0
        if not violations:
            break
        j = _first_largest(bits[GAIN], n)
        curvature = max(diagonal + gram[j, j] - 2 * gram[i, j], 1e-12)
        room_above = work[HIGH, i] - beta[i]
        room_below = beta[j] - work[LOW, j]
        step = min((top - work[SLACK, j]) / curvature, min(room_above, room_below))
        beta[i] = work[HIGH, i] if step == room_above else beta[i] + step
        beta[j] = work[LOW, j] if step == room_below else beta[j] - step
    return (top - work[FALLING, _first_largest(bits[FALLING], n)]) / 2


@njit(cache=True, nogil=True)
def _add_products(
    rows: Floats, by_gene: Floats, n: int, start: int, stop: int, products: Floats
) -> None:
    """Add these genes' part of each row's dot product with each of the n training samples."""
    # Memory sets the pace, so each pass over the products takes five genes.
    in_fives = stop - (stop - start) % 5
    for top in range(0, len(rows), BAND):
        band = range(top, top + BAND if top + BAND < len(rows) else len(rows))
        for g in range(start, in_fives, 5):
            v, w, x = by_gene[g], by_gene[g + 1], by_gene[g + 2]
            y, z = by_gene[g + 3], by_gene[g + 4]
            for i in band:
                a, b, c = rows[i, g], rows[i, g + 1], rows[i, g + 2]
                d, e = rows[i, g + 3], rows[i, g + 4]
                for k in range(n):
                    total = products[i, k] + a * v[k] + b * w[k] + c * x[k]
                    products[i, k] = total + d * y[k] + e * z[k]
        for g in range(in_fives, stop):
            for i in band:
                for k in range(n):
                    products[i, k] += rows[i, g] * by_gene[g, k]


@njit(cache=True, nogil=True, error_model="numpy")
def _fit_machines(
    gram: Floats, labels: Ints, cost: float, room: tuple[Floats, Ints, Floats, Floats]
) -> None:
    """Each class against the rest: classes x samples of dual coefficients, and the intercepts."""
    work, bits, duals, intercepts = room
    classes = len(duals)
    n = len(labels)
    for label in range(1 if classes == 2 else 0, classes):
        members = 0
        for k in range(n):
            members += labels[k] == label
        for k in range(n):
            member = labels[k] == label
            work[SLACK, k] = 1.0 if member else -1.0
            work[LOW, k] = 0.0 if member else -cost * n / (2 * (n - members))
            work[HIGH, k] = cost * n / (2 * members) if member else 0.0
            work[DIAGONAL, k] = gram[k, k]
            duals[label, k] = 0.0
        intercepts[label] = _solve(gram, work, bits, duals[label][:n])
    if classes == 2:
        intercepts[0] = -intercepts[1]
        for k in range(n):
            duals[0, k] = -duals[1, k]


def _room_for_a_fit(samples: int, classes: int) -> tuple[Floats, Ints, Floats, Floats]:
    """The work space and its bits, the dual coefficients and the intercepts."""
    work = np.empty((GAIN + 1, samples))
    return work, work.view(np.int64), np.empty((classes, samples)), np.empty(classes)


def _machines(gram: Floats, labels: Ints, cost: float) -> tuple[Floats, Floats]:
    room = _room_for_a_fit(len(labels), labels.max() + 1)
    _fit_machines(gram, labels, cost, room)
    return room[2:]


@njit(cache=True, nogil=True)
def _decide(weights: Floats, intercepts: Floats, rows: Floats, n: int, scores: Floats) -> None:
    """scores = rows @ weights.T + intercepts, over the first n columns, each row by itself."""
    for i in range(len(rows)):
        for label in range(len(weights)):
            decision = intercepts[label]
            for k in range(n):
                decision += weights[label, k] * rows[i, k]
            scores[i, label] = decision


def weights_of(train: Floats, labels: Ints, cost: float) -> Floats:
    """Return w of each class against the rest, as classes x genes, for C = `cost`.

    `train` is samples x genes, and may have any number of genes.
    """
    duals, _ = _machines(train @ train.T, labels, cost)
    return duals @ train


@njit(cache=True, nogil=True, error_model="numpy")
def _grid(
    splits: Splits,
    sizes: Ints,
    costs: Floats,
    by_gene: Floats,
    products: Floats,
    room: tuple[Floats, Ints, Floats, Floats],
    scores: Floats,
) -> None:
    """`by_gene`, `products` and `room` are work space, large enough for any of the splits."""
    all_train, labels, all_test, train_starts, test_starts = splits
    for split in range(len(train_starts) - 1):
        first, first_test = train_starts[split], test_starts[split]
        train = all_train[first : train_starts[split + 1]]
        test = all_test[first_test : test_starts[split + 1]]
        n = len(train)
        for g in range(sizes[-1]):
            for k in range(n):
                by_gene[g, k] = train[k, g]
        for i in range(n + len(test)):
            for k in range(n):
                products[i, k] = 0.0
        gram, crossed = products[:n], products[n : n + len(test)]
        for step in range(len(sizes)):
            start = sizes[step - 1] if step else 0
            _add_products(train, by_gene, n, start, sizes[step], gram)
            _add_products(test, by_gene, n, start, sizes[step], crossed)
            for option in range(len(costs)):
                _fit_machines(gram, labels[first : first + n], costs[option] / sizes[step], room)
                _decide(room[2], room[3], crossed, n, scores[step, option][first_test:])


class LinearSvm(Rule):
    """A class scores w.x + b, from a soft-margin SVM of it against the rest.

    w and b minimize |w|^2 / 2 + C sum(max(0, 1 - y (w.x + b))), with both sides weighted equally.
    """

    def fit(self, train: Floats, labels: Ints, setting: float) -> State:
        """Return w and b for each class. The setting is the cost."""
        samples, genes = train.shape
        gram = np.zeros((samples, samples))
        _add_products(train, np.ascontiguousarray(train.T), samples, 0, genes, gram)
        duals, intercepts = _machines(gram, labels, setting / genes)
        return {"weights": duals @ train, "intercepts": intercepts}

    def predict(self, state: State, test: Floats) -> Floats:
        """Return the scores, as test samples x classes."""
        scores = np.empty((len(test), len(state["intercepts"])))
        _decide(state["weights"], state["intercepts"], test, test.shape[1], scores)
        return scores

    def grid(self, splits: Splits, sizes: Ints, settings: Floats) -> Floats:
        """Return a split's whole grid from one running sum of dot products."""
        scores = splits.blank_grid(sizes, settings)
        learning, testing = splits.most_rows()
        by_gene = np.empty((sizes[-1], learning))
        products = np.empty((learning + testing, learning))
        room = _room_for_a_fit(learning, scores.shape[-1])
        _grid(tuple(splits), sizes, settings, by_gene, products, room, scores)
        return scores


linear_svm = LinearSvm()
