"""Nested cross-validation. Whatever sees a label is redone inside every fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, pairwise, starmap

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints, chunks
from eigenarray.stats.learning.elimination import Eliminator
from eigenarray.stats.learning.performance import sharpness
from eigenarray.stats.learning.predictor import Predictor
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.rules import Classifier, Splits
from eigenarray.stats.learning.scaling import standardized_splits

# Splits are scored together while their chosen genes come to no more values than this.
VALUES_AT_ONCE = 200_000


def deal_folds(
    labels: Ints, together: Ints, folds: int, generator: np.random.Generator, spare: int = 1
) -> Ints:
    """A fold for each sample: stratified by class, with equal `together` kept in one fold.

    Every training set keeps at least `spare` such bundles of each class.
    """
    _, bundle = np.unique(together, return_inverse=True)
    holds = np.zeros((labels.max() + 1, bundle.max() + 1), np.int64)
    holds[labels, bundle] = 1
    dealt = np.argsort(np.lexsort([generator.random(holds.shape[1]), *holds])) % folds
    for _ in range(1000):
        if (holds @ (dealt[:, None] != np.arange(folds))).min() >= spare:
            return dealt[bundle]
        # Bundles that mix classes can defeat the stratified deal.
        dealt = generator.permutation(dealt)
    raise ValueError("the classes cannot be spread over the folds")


def balanced_error(wrong: Bools | Floats, labels: Ints, weights: Floats) -> Floats:
    """The mean of the classes' error rates. Samples run along the last axis of `wrong`."""
    totals = np.bincount(labels, weights)
    return (wrong * (weights / totals[labels])).sum(axis=-1) / np.count_nonzero(totals)


@dataclass(frozen=True)
class Scheme:
    """`folds` None leaves one out. `inner_folds` 0 means that there is nothing to tune."""

    folds: int | None
    repeats: int
    inner_folds: int


@dataclass(frozen=True)
class Tuned:
    """What was chosen on one training set. Lists run over classifiers."""

    # Best first.
    genes: Ints
    # Positions in the grid of (number of genes, tuning value).
    choices: list[tuple[int, int]]
    # The inner loop's balanced error over that grid; empty with no inner loop.
    curves: list[Floats]
    # Classifiers x classes, added to the scores where mistakes differ in cost.
    offsets: Floats

    @property
    def winner(self) -> int:
        """The classifier with the least inner error; of equals, the first listed."""
        least = [curve[choice] for curve, choice in zip(self.curves, self.choices, strict=False)]
        return least.index(min(least)) if least else 0


@dataclass(frozen=True)
class Fold(Tuned):
    """What was chosen without one fold, and how it scored that fold."""

    test: Ints
    # Classifiers x test samples x classes.
    scores: Floats


@dataclass(frozen=True)
class Final(Tuned):
    """What was chosen on all labelled samples, and the predictors fitted with it."""

    predictors: list[Predictor]


@dataclass(frozen=True)
class Procedure:
    """The whole way from labelled samples to predictions.

    `x` has the labelled samples first; further rows can be predicted and are never learnt
    from. `weights` make the replicates of one subject count once.
    """

    x: Floats
    ranker: Ranker | Eliminator
    classifiers: Sequence[Classifier]
    sizes: Ints
    scheme: Scheme
    together: Ints
    weights: Floats
    # The cost of missing each class, if they differ. It needs the inner loop.
    costs: Floats | None = None

    def cross_validate(self, labels: Ints, generator: np.random.Generator) -> list[list[Fold]]:
        """Repeats x folds."""
        repeats = []
        for _ in range(self.scheme.repeats):
            folds = self.together
            if self.scheme.folds:
                folds = deal_folds(labels, self.together, self.scheme.folds, generator, spare=2)
            repeats.append(self.hold_out(labels, folds == np.unique(folds)[:, None], generator))
        return repeats

    def hold_out(self, labels: Ints, tests: Bools, generator: np.random.Generator) -> list[Fold]:
        """For each row of `tests`, learn from the other samples and score those."""
        tuned = self._tune(labels, tests, generator)
        most = _at_once(len(labels) * len(tuned[0].genes))
        folds: list[Fold] = []
        for _, alike in groupby(range(len(tests)), lambda k: (k // most, tuned[k].choices)):
            own = list(alike)
            folds += self._folds(labels, tests[own], [tuned[k] for k in own])
        return folds

    def fit(self, labels: Ints, generator: np.random.Generator) -> Final:
        """Learn from all labelled samples."""
        count = len(labels)
        (tuned,) = self._tune(labels, np.zeros((1, count), bool), generator)
        predictors = [
            Predictor.fit(
                classifier.name,
                self.x[:count],
                labels,
                genes=tuned.genes[: self.sizes[size]],
                setting=float(classifier.tuning[option]),
                offsets=offsets,
            )
            for classifier, (size, option), offsets in zip(
                self.classifiers, tuned.choices, tuned.offsets, strict=True
            )
        ]
        return Final(**vars(tuned), predictors=predictors)

    def grid_scores(
        self, labels: Ints, training: Bools, testing: Bools, genes: Ints
    ) -> list[Floats]:
        """For each classifier: numbers of genes x tuning values x test samples x classes.

        The last three arguments have a row for each split. Test samples come split by split.
        """
        splits = self._splits(labels, training, testing, genes)
        return [each.rule.grid(splits, self.sizes, each.tuning) for each in self.classifiers]

    @cached_property
    def _by_gene(self) -> Floats:
        return np.require(self.x.T, np.float64, ["C_CONTIGUOUS", "WRITEABLE"])

    def _splits(self, labels: Ints, training: Bools, testing: Bools, genes: Ints) -> Splits:
        return standardized_splits(self._by_gene, labels, training, testing, genes)

    def _folds(self, labels: Ints, tests: Bools, tuned: list[Tuned]) -> list[Fold]:
        """What the predictors of folds that made the same choices would give, unbuilt."""
        splits = self._splits(labels, ~tests, tests, np.array([own.genes for own in tuned]))
        grids = [
            each.rule.grid(splits, self.sizes[size : size + 1], each.tuning[option : option + 1])
            for each, (size, option) in zip(self.classifiers, tuned[0].choices, strict=True)
        ]
        split, samples = tests.nonzero()
        offsets = np.array([own.offsets for own in tuned])[split]
        scores = np.array(grids)[:, 0, 0] + offsets.swapaxes(0, 1)
        return [
            Fold(own.genes, own.choices, own.curves, own.offsets, samples[a:b], scores[:, a:b])
            for own, (a, b) in zip(tuned, pairwise(splits.test_starts.tolist()), strict=True)
        ]

    def _tune(self, labels: Ints, tests: Bools, generator: np.random.Generator) -> list[Tuned]:
        """What is chosen without each row of `tests`. All genes are ranked in one pass."""
        if not self.scheme.inner_folds:
            choices = [(0, 0)] * len(self.classifiers)
            offsets = np.zeros((len(self.classifiers), labels.max() + 1))
            ranked = self.ranker.top_genes(labels, tests)
            return [Tuned(genes, choices, [], offsets) for genes in ranked]
        left_out = np.array([self._with_inner_folds(labels, test, generator) for test in tests])
        inner = np.tile(np.arange(left_out.shape[1]) > 0, len(tests))
        ranked = self.ranker.top_genes(labels, np.concatenate(left_out), inner)
        ranked = ranked.reshape(*left_out.shape[:2], -1)
        return [
            tuned
            for some in chunks(len(tests), _at_once(len(labels) * ranked[0, 1:].size))
            for tuned in self._inner_loops(labels, left_out[some], ranked[some])
        ]

    def _with_inner_folds(self, labels: Ints, test: Bools, generator: np.random.Generator) -> Bools:
        """What is left out: the test samples, and then those with each inner fold of the rest."""
        train = ~test
        folds = deal_folds(labels[train], self.together[train], self.scheme.inner_folds, generator)
        left_out = np.repeat(test[None], 1 + self.scheme.inner_folds, axis=0)
        left_out[folds + 1, train] = True
        return left_out

    def _inner_loops(self, labels: Ints, left_out: Bools, ranked: Ints) -> Iterator[Tuned]:
        """Both arrays are outer folds x the splits of `_with_inner_folds` x samples, or genes."""
        testing = left_out[:, 1:] & ~left_out[:, :1]
        # There may be fewer bundles than inner folds.
        used = testing.any(axis=2)
        grids = self.grid_scores(labels, ~left_out[:, 1:][used], testing[used], ranked[:, 1:][used])
        outer, _, samples = testing.nonzero()
        # All classifiers' settings side by side, so that their errors take one call.
        wrong = np.concatenate(grids, axis=1).argmax(axis=-1) != labels[samples]
        settings = list(pairwise(accumulate((grid.shape[1] for grid in grids), initial=0)))
        starts = outer.searchsorted(np.arange(len(left_out) + 1))
        for genes, rows in zip(ranked[:, 0], starmap(slice, pairwise(starts)), strict=True):
            own = labels[samples[rows]]
            weights = self.weights[samples[rows]]
            # Rounded, so that equal errors tie whatever the order of their sums.
            errors = balanced_error(wrong[..., rows], own, weights).round(12)
            curves = [errors[:, a:b] for a, b in settings]
            choices = [_least(curve) for curve in curves]
            offsets = np.zeros((len(grids), grids[0].shape[-1]))
            if self.costs is not None:
                for index, choice in enumerate(choices):
                    factor = sharpness(grids[index][choice][rows], own, weights)
                    offsets[index] = np.log(self.costs) / factor
            yield Tuned(genes, choices, curves, offsets)


def _at_once(values_each: int) -> int:
    return max(1, VALUES_AT_ONCE // values_each)


def _least(curve: Floats) -> tuple[int, int]:
    """Of equally good candidates the last: more genes and more neighbours are the steadier."""
    last = curve.size - 1 - int(curve.ravel()[::-1].argmin())
    return divmod(last, curve.shape[1])


def out_of_fold(repeats: list[list[Fold]]) -> tuple[Floats, Ints]:
    """Scores as classifiers x repeats x samples x classes; and repeats x samples, the
    classifier that won the inner loop of each sample's fold."""
    scores = []
    winners = []
    for folds in repeats:
        order = np.argsort(np.concatenate([fold.test for fold in folds]))
        scores.append(np.concatenate([fold.scores for fold in folds], axis=1)[:, order])
        sizes = [len(fold.test) for fold in folds]
        winners.append(np.repeat([fold.winner for fold in folds], sizes)[order])
    return np.stack(scores, axis=1), np.array(winners)


def with_winners(scores: Floats, winners: Ints) -> Floats:
    """Add, as a last classifier, the one that takes each fold's winner."""
    return np.concatenate([scores, np.take_along_axis(scores, winners[None, ..., None], axis=0)])


def balanced_errors(scores: Floats, labels: Ints, weights: Floats) -> Floats:
    """One for each classifier, averaged over the repeats."""
    return balanced_error((scores.argmax(axis=-1) != labels).mean(axis=1), labels, weights)
