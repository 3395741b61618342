"""Nested cross-validation. Whatever sees a label is redone inside every fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, starmap

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints, chunks
from eigenarray.stats.learning.averaging import average_of_grids
from eigenarray.stats.learning.catalogue import AVERAGE
from eigenarray.stats.learning.elimination import Eliminator
from eigenarray.stats.learning.performance import sharpness
from eigenarray.stats.learning.predictor import Predictor
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.rules import Classifier
from eigenarray.stats.learning.scaling import standardized_splits

# Splits are scored together while their chosen genes come to no more values than this.
VALUES_AT_ONCE = 200_000


def stratified_group_folds(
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
    # Classifiers, then any average, x classes. Added to the scores where mistakes differ in cost.
    offsets: Floats


@dataclass(frozen=True)
class Fold(Tuned):
    """What was chosen without one fold, and how it scored that fold."""

    test: Ints
    # Classifiers, then any average, x test samples x classes.
    scores: Floats


@dataclass(frozen=True)
class Final(Tuned):
    """What was chosen on all labelled samples, and the predictors fitted with it."""

    predictors: list[Predictor]


@dataclass(frozen=True)
class Tunings:
    """The fields of `Tuned` for many training sets, with a row for each."""

    genes: Ints
    choices: Ints
    curves: list[list[Floats]]
    offsets: Floats

    def of(self, row: int) -> Tuned:
        """What was chosen on one of them."""
        choices = [(size, option) for size, option in self.choices[row].tolist()]
        return Tuned(self.genes[row], choices, self.curves[row], self.offsets[row])


@dataclass(frozen=True)
class Folds:
    """A list of `Fold`, kept as arrays. Shuffles need no more than these."""

    tunings: Tunings
    # For each test sample, fold by fold: its fold, and its number.
    folds: Ints
    samples: Ints
    # Classifiers, then any average, x those test samples x classes.
    scores: Floats

    def __getitem__(self, fold: int) -> Fold:
        own = self.folds == fold
        chosen = vars(self.tunings.of(fold))
        return Fold(**chosen, test=self.samples[own], scores=self.scores[:, own])

    def __iter__(self) -> Iterator[Fold]:
        return (self[fold] for fold in range(len(self.tunings.genes)))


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

    @property
    def averages(self) -> bool:
        """Whether there are several classifiers, whose average then follows them."""
        return len(self.classifiers) > 1

    @property
    def names(self) -> list[str]:
        """The names of the classifiers and of any average, in the order of their scores."""
        return [each.name for each in self.classifiers] + ([AVERAGE] if self.averages else [])

    def cross_validate(self, labels: Ints, generator: np.random.Generator) -> list[Folds]:
        """Repeats x folds."""
        repeats = []
        for _ in range(self.scheme.repeats):
            if self.scheme.folds:
                folds = stratified_group_folds(
                    labels, self.together, self.scheme.folds, generator, spare=2
                )
                tests = _members(folds)
            else:
                tests = self._bundles
            repeats.append(self.hold_out(labels, tests, generator))
        return repeats

    def hold_out(self, labels: Ints, tests: Bools, generator: np.random.Generator) -> Folds:
        """For each row of `tests`, learn from the other samples and score those."""
        tunings = self._tune(labels, tests, generator)
        scores = [
            self._scores(labels, tests[some], tunings.genes[some], tunings.choices[some])
            for some in chunks(len(tests), _at_once(len(labels) * tunings.genes.shape[1]))
        ]
        folds, samples = tests.nonzero()
        offsets = tunings.offsets[folds].swapaxes(0, 1)
        return Folds(tunings, folds, samples, np.concatenate(scores, axis=1) + offsets)

    def fit(self, labels: Ints, generator: np.random.Generator) -> Final:
        """Learn from all labelled samples."""
        count = len(labels)
        tuned = self._tune(labels, np.zeros((1, count), bool), generator).of(0)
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
                self.classifiers, tuned.choices, tuned.offsets, strict=False
            )
        ]
        if self.averages:
            average = Predictor.fit_average(
                self.classifiers, self.x[:count], labels, tuned.genes, self.sizes, tuned.offsets[-1]
            )
            predictors.append(average)
        return Final(**vars(tuned), predictors=predictors)

    def grid_scores(
        self, labels: Ints, training: Bools, testing: Bools, genes: Ints
    ) -> list[Floats]:
        """For each classifier: numbers of genes x tuning values x test samples x classes.

        The last three arguments have a row for each split. Test samples come split by split.
        """
        splits = standardized_splits(self._by_gene, labels, training, testing, genes)
        return [each.rule.grid(splits, self.sizes, each.tuning) for each in self.classifiers]

    @cached_property
    def _by_gene(self) -> Floats:
        return np.require(self.x.T, np.float64, ["C_CONTIGUOUS", "WRITEABLE"])

    @cached_property
    def _bundles(self) -> Bools:
        return _members(self.together)

    def _scores(self, labels: Ints, tests: Bools, genes: Ints, choices: Ints) -> list[Floats]:
        """What the predictors of these folds would give, without building them."""
        grids = self.grid_scores(labels, ~tests, tests, genes)
        folds, _ = tests.nonzero()
        # For each classifier, the number of genes and the setting of each test sample's fold.
        chosen = choices[folds].transpose(1, 2, 0)
        scores = [
            grid[size, option, np.arange(len(folds))]
            for grid, (size, option) in zip(grids, chosen, strict=True)
        ]
        return [*scores, average_of_grids(grids, self.sizes)] if self.averages else scores

    def _tune(self, labels: Ints, tests: Bools, generator: np.random.Generator) -> Tunings:
        """What is chosen without each row of `tests`. All genes are ranked in one pass."""
        count = len(tests)
        if not self.scheme.inner_folds:
            return Tunings(
                genes=self.ranker.top_genes(labels, tests),
                choices=np.zeros((count, len(self.classifiers), 2), np.int64),
                curves=[[]] * count,
                offsets=np.zeros((count, len(self.names), labels.max() + 1)),
            )
        left_out = np.array([self._with_inner_folds(labels, test, generator) for test in tests])
        inner = np.tile(np.arange(left_out.shape[1]) > 0, count)
        ranked = self.ranker.top_genes(labels, np.concatenate(left_out), inner)
        ranked = ranked.reshape(*left_out.shape[:2], -1)
        tuned = [
            each
            for some in chunks(count, _at_once(len(labels) * ranked[0, 1:].size))
            for each in self._inner_loops(labels, left_out[some], ranked[some])
        ]
        return Tunings(
            genes=np.array([each.genes for each in tuned]),
            choices=np.array([each.choices for each in tuned]),
            curves=[each.curves for each in tuned],
            offsets=np.array([each.offsets for each in tuned]),
        )

    def _with_inner_folds(self, labels: Ints, test: Bools, generator: np.random.Generator) -> Bools:
        """What is left out: the test samples, and then those with each inner fold of the rest."""
        train = ~test
        folds = stratified_group_folds(
            labels[train], self.together[train], self.scheme.inner_folds, generator
        )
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
            offsets = np.zeros((len(self.names), grids[0].shape[-1]))
            if self.costs is not None:
                chosen = [grid[choice] for grid, choice in zip(grids, choices, strict=True)]
                if self.averages:
                    chosen.append(average_of_grids(grids, self.sizes))
                for index, scores in enumerate(chosen):
                    offsets[index] = np.log(self.costs) / sharpness(scores[rows], own, weights)
            yield Tuned(genes, choices, curves, offsets)


def _members(folds: Ints) -> Bools:
    """Folds x samples."""
    return folds == np.unique(folds)[:, None]


def _at_once(values_each: int) -> int:
    return max(1, VALUES_AT_ONCE // values_each)


def _least(curve: Floats) -> tuple[int, int]:
    """Of equally good candidates the last: more genes and more neighbours are the steadier."""
    last = curve.size - 1 - int(curve.ravel()[::-1].argmin())
    return divmod(last, curve.shape[1])


def out_of_fold(repeats: list[Folds]) -> Floats:
    """Return the scores as classifiers, then any average, x repeats x samples x classes."""
    return np.stack([folds.scores[:, folds.samples.argsort()] for folds in repeats], axis=1)


def balanced_errors(scores: Floats, labels: Ints, weights: Floats) -> Floats:
    """One for each classifier, averaged over the repeats."""
    return balanced_error((scores.argmax(axis=-1) != labels).mean(axis=1), labels, weights)
