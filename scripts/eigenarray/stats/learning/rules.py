"""What every classification rule does: fit, then predict."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from eigenarray.core.arrays import Floats, Ints


class Splits(NamedTuple):
    """Some training sets end to end, and their test sets. Kernels take the fields in this order."""

    # Samples x ranked genes, split after split. A sample has a row in each split that it is in.
    train: Floats
    # The class of each row of `train`.
    labels: Ints
    test: Floats
    # The rows at which each split's sets start, and then the number of all rows.
    train_starts: Ints
    test_starts: Ints

    @classmethod
    def single(cls, train: Floats, labels: Ints, test: Floats) -> "Splits":
        """Return the splits of one training set and one test set, both samples x genes."""
        return cls(train, labels, test, np.array([0, len(train)]), np.array([0, len(test)]))

    def rows(self) -> Iterator[tuple[slice, slice]]:
        """Yield each split's rows of `train` and of `test`."""
        for learning, testing in zip(
            pairwise(self.train_starts.tolist()), pairwise(self.test_starts.tolist()), strict=True
        ):
            yield slice(*learning), slice(*testing)

    def most_rows(self) -> tuple[int, int]:
        """Return the sizes of the largest training set and of the largest test set."""
        return np.diff(self.train_starts).max(), np.diff(self.test_starts).max()

    def blank_grid(self, gene_counts: Ints, settings: Floats) -> Floats:
        """Return zeros, as gene counts x settings x test samples x classes."""
        return np.zeros((len(gene_counts), len(settings), len(self.test), self.labels.max() + 1))


class Rule(ABC):
    """A way to score classes. The highest score wins.

    Samples are rows. Genes arrive best first and standardized on the training samples, so the
    predictor on k genes uses the first k columns. Scores are averages over genes, which keeps
    them comparable between predictors of different sizes.
    """

    @abstractmethod
    def fit(self, train: Floats, labels: Ints, setting: float) -> dict[str, Any]:
        """Learn from `train` (samples x genes) and its classes, with one of the rule's settings.

        The state that is returned holds only arrays, unless the catalogue says otherwise.
        """

    @abstractmethod
    def predict(self, state: dict[str, Any], test: Floats) -> Floats:
        """Return test samples x classes, each sample scored by itself from the fitted state."""

    def grid(self, splits: Splits, gene_counts: Ints, settings: Floats) -> Floats:
        """Fit and predict each split: numbers of genes x settings x test samples x classes.

        `gene_counts` rise strictly. Shuffles do this millions of times, so a rule that can share
        work overrides it.
        """
        scores = splits.blank_grid(gene_counts, settings)
        for learning, testing in splits.rows():
            labels = splits.labels[learning]
            for step, size in enumerate(gene_counts):
                for option, setting in enumerate(settings):
                    state = self.fit(splits.train[learning, :size], labels, float(setting))
                    scores[step, option, testing] = self.predict(state, splits.test[testing, :size])
        return scores

    def __call__(
        self, train: Floats, labels: Ints, test: Floats, gene_counts: Ints, settings: Floats
    ) -> Floats:
        """Return the grid of a single split."""
        return self.grid(Splits.single(train, labels, test), gene_counts, settings)


@dataclass(frozen=True)
class Classifier:
    """A rule, with the settings for the inner loop to choose from."""

    name: str
    rule: Rule
    # The rising values of its one parameter, such as kNN's k; or only 0, if it has none.
    settings: Floats
    # A slow classifier gets fewer shuffles.
    slow: bool = False


def all_genes(samples: Floats) -> Ints:
    """Return the gene counts that hold only the number of columns of `samples`."""
    return np.array([samples.shape[1]])
