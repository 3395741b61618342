"""The way from labelled samples to scores of classes: gene selection, tuning and fitting.

Whatever sees a label is redone for every training set. Many sets are worked on at once, since a
permutation test needs thousands.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, starmap

import numpy as np

from eigenarray.core.arrays import Bools, Floats, Ints, chunks
from eigenarray.design.folds import stratified_group_folds
from eigenarray.stats.learning.averaging import average_of_grids
from eigenarray.stats.learning.catalogue import AVERAGE
from eigenarray.stats.learning.elimination import Eliminator
from eigenarray.stats.learning.performance import balanced_error, sharpness
from eigenarray.stats.learning.predictor import Predictor
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.rules import Classifier
from eigenarray.stats.learning.scaling import standardized_splits

# Splits are scored together while their chosen genes come to no more values than this.
VALUES_AT_ONCE = 200_000


@dataclass(frozen=True)
class Tuning:
    """What was chosen on each of some training sets."""

    # Training sets x the largest number of genes: columns of `x`, best first.
    genes: Ints
    # Training sets x classifiers x 2: a place in `gene_counts`, and one among the settings.
    choices: Ints
    # Training sets x `names` x classes. They are added to the scores if mistakes differ in cost.
    offsets: Floats
    # For each classifier, the inner loop's balanced error as training sets x gene counts x
    # settings. The list is empty if there is no inner loop.
    inner_errors: list[Floats]


@dataclass(frozen=True)
class FoldScores:
    """The scores of the test sets of some folds, each by what was learnt without it."""

    tuning: Tuning
    # The test samples, set after set: the number of each one's set, and its own number.
    folds: Ints
    samples: Ints
    # `Procedure.names` x those test samples x classes. The highest score wins.
    scores: Floats


@dataclass(frozen=True)
class Procedure:
    """The classifiers to be validated, and the data that they learn from.

    In its methods, `labels` has each labelled sample's class, numbered from 0, and `generator`
    draws the inner folds.
    """

    # Samples x genes, with the labelled samples first. Further rows are never learnt from.
    x: Floats
    ranker: Ranker | Eliminator
    classifiers: Sequence[Classifier]
    # The numbers of genes to choose from, in rising order.
    gene_counts: Ints
    # For each labelled sample, as in `Validation`.
    cv_groups: Ints
    weights: Floats
    # The folds of the inner loop, which tunes each classifier. With 0 it takes its first choice.
    inner_folds: int = 0
    # The cost of missing each class, if they differ. This needs the inner loop.
    costs: Floats | None = None

    @property
    def averages(self) -> bool:
        """Return whether there are several classifiers, whose average then follows them."""
        return len(self.classifiers) > 1

    @property
    def names(self) -> list[str]:
        """Return the names of the classifiers and of any average, in the order of their scores."""
        return [each.name for each in self.classifiers] + ([AVERAGE] if self.averages else [])

    def hold_out(
        self, labels: Ints, generator: np.random.Generator, test_sets: Bools
    ) -> FoldScores:
        """Score each of the `test_sets` (sets x samples) by what is learnt from the other samples.

        The sets are folds of the labelled samples, and not the study's held-out samples.
        """
        tuning = self._tune(labels, test_sets, generator)
        scores = [
            self._scores(labels, test_sets[some], tuning.genes[some], tuning.choices[some])
            for some in chunks(len(test_sets), _at_once(len(labels) * tuning.genes.shape[1]))
        ]
        folds, samples = test_sets.nonzero()
        offsets = tuning.offsets[folds].swapaxes(0, 1)
        return FoldScores(tuning, folds, samples, np.concatenate(scores, axis=1) + offsets)

    def fit(self, labels: Ints, generator: np.random.Generator) -> list[Predictor]:
        """Learn from all labelled samples, and return a predictor for each of the `names`."""
        x = self.x[: len(labels)]
        # One empty test set leaves all samples to be learnt from.
        tuning = self._tune(labels, np.zeros((1, len(labels)), bool), generator)
        genes, offsets = tuning.genes[0], tuning.offsets[0]
        predictors = []
        for index, classifier in enumerate(self.classifiers):
            count, option = tuning.choices[0, index]
            best = genes[: self.gene_counts[count]]
            setting = float(classifier.settings[option])
            fitted = Predictor.fit(classifier.name, x, labels, best, setting, offsets[index])
            predictors.append(fitted)
        if self.averages:
            counts = self.gene_counts
            fitted = Predictor.fit_average(self.classifiers, x, labels, genes, counts, offsets[-1])
            predictors.append(fitted)
        return predictors

    def grid_scores(
        self, labels: Ints, training: Bools, testing: Bools, genes: Ints
    ) -> list[Floats]:
        """Return each classifier's scores, as gene counts x settings x test samples x classes.

        `training` and `testing` are splits x samples, and `genes` is splits x ranked genes. Test
        samples come split after split.
        """
        splits = standardized_splits(self._by_gene, labels, training, testing, genes)
        return [c.rule.grid(splits, self.gene_counts, c.settings) for c in self.classifiers]

    @cached_property
    def _by_gene(self) -> Floats:
        return np.require(self.x.T, np.float64, ["C_CONTIGUOUS", "WRITEABLE"])

    def _scores(self, labels: Ints, test_sets: Bools, genes: Ints, choices: Ints) -> list[Floats]:
        """Return test samples x classes for each of the `names`, without building predictors.

        `genes` and `choices` are those of `Tuning`, with a row for each of the `test_sets`.
        """
        grids = self.grid_scores(labels, ~test_sets, test_sets, genes)
        folds, _ = test_sets.nonzero()
        return self._chosen(grids, choices[folds])

    def _chosen(self, grids: list[Floats], choices: Ints) -> list[Floats]:
        """Return test samples x classes for each of the `names`, by each sample's `choices`."""
        scores = [
            grid[counts, options, np.arange(len(choices))]
            for grid, (counts, options) in zip(grids, choices.transpose(1, 2, 0), strict=True)
        ]
        return [*scores, average_of_grids(grids, self.gene_counts)] if self.averages else scores

    def _tune(self, labels: Ints, test_sets: Bools, generator: np.random.Generator) -> Tuning:
        """Return what is chosen without each test set. All genes are ranked in one pass."""
        n_sets = len(test_sets)
        choices = np.zeros((n_sets, len(self.classifiers), 2), np.int64)
        offsets = np.zeros((n_sets, len(self.names), labels.max() + 1))
        if not self.inner_folds:
            return Tuning(self.ranker.top_genes(labels, test_sets), choices, offsets, [])
        left_out = np.array([self._with_inner_folds(labels, test, generator) for test in test_sets])
        inner = np.tile(np.arange(left_out.shape[1]) > 0, n_sets)
        ranked = self.ranker.top_genes(labels, np.concatenate(left_out), inner)
        ranked = ranked.reshape(*left_out.shape[:2], -1)
        errors = [
            self._inner_loop(labels, left_out[some], ranked[some], choices[some], offsets[some])
            for some in chunks(n_sets, _at_once(len(labels) * ranked[0, 1:].size))
        ]
        inner_errors = [np.concatenate(parts) for parts in zip(*errors, strict=True)]
        return Tuning(np.ascontiguousarray(ranked[:, 0]), choices, offsets, inner_errors)

    def _with_inner_folds(self, labels: Ints, test: Bools, generator: np.random.Generator) -> Bools:
        """Return (1 + inner folds) x samples, true where a sample is not learnt from.

        The first row is the `test` set, and each further row adds one inner fold to it.
        """
        train = ~test
        cv_groups = self.cv_groups[train]
        folds = stratified_group_folds(labels[train], cv_groups, self.inner_folds, generator)
        left_out = np.repeat(test[None], 1 + self.inner_folds, axis=0)
        left_out[folds + 1, train] = True
        return left_out

    def _inner_loop(
        self, labels: Ints, left_out: Bools, ranked: Ints, choices: Ints, offsets: Floats
    ) -> list[Floats]:
        """Fill in `choices` and `offsets`, and return `inner_errors`: see `Tuning` for all three.

        `left_out` is training sets x the splits of `_with_inner_folds` x samples, and `ranked` has
        the best genes of those splits.
        """
        testing = left_out[:, 1:] & ~left_out[:, :1]
        # There may be fewer groups than inner folds.
        used = testing.any(axis=2)
        grids = self.grid_scores(labels, ~left_out[:, 1:][used], testing[used], ranked[:, 1:][used])
        outer, _, samples = testing.nonzero()
        truth, weights = labels[samples], self.weights[samples]
        of_set = list(starmap(slice, pairwise(outer.searchsorted(np.arange(len(left_out) + 1)))))
        # All classifiers' settings lie side by side, so that their errors take one call.
        wrong = np.concatenate(grids, axis=1).argmax(axis=-1) != truth
        errors = [balanced_error(wrong[..., rows], truth[rows], weights[rows]) for rows in of_set]
        starts = accumulate((grid.shape[1] for grid in grids), initial=0)
        # Rounded, so that equal errors tie whatever the order of their sums.
        rounded = np.round(errors, 12)
        inner_errors = [rounded[..., start:end] for start, end in pairwise(starts)]
        for index, curves in enumerate(inner_errors):
            choices[:, index, 0], choices[:, index, 1] = _least(curves)
        if self.costs is not None:
            for index, scores in enumerate(self._chosen(grids, choices[outer])):
                factors = [sharpness(scores[rows], truth[rows], weights[rows]) for rows in of_set]
                offsets[:, index] = np.log(self.costs) / np.array(factors)[:, None]
        return inner_errors


def _at_once(values_each: int) -> int:
    return max(1, VALUES_AT_ONCE // values_each)


def _least(errors: Floats) -> tuple[Ints, Ints]:
    """Return each set's best gene count and setting, as places in sets x gene counts x settings.

    Of equally good candidates it is the last: more genes and more neighbours are the steadier.
    """
    flat = errors.reshape(len(errors), -1)
    last = flat.shape[1] - 1 - flat[:, ::-1].argmin(axis=1)
    return np.divmod(last, errors.shape[2])


def out_of_fold(repeats: list[FoldScores]) -> Floats:
    """Return the scores of whole cross-validations, as `names` x repeats x samples x classes.

    The samples are put back in their own order, from that of the folds.
    """
    return np.stack([repeat.scores[:, repeat.samples.argsort()] for repeat in repeats], axis=1)
