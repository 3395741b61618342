"""Turns a job and its settings into the classifiers to validate, and the data to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.predicting import Predicting
from eigenarray.analysis.prediction.batches import without_batches
from eigenarray.core.arrays import Bools, Ints, observed_count, varies
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.design.folds import Validation
from eigenarray.preparation.normalize import linear_values
from eigenarray.stats.learning.catalogue import CLASSIFIERS
from eigenarray.stats.learning.elimination import Eliminator
from eigenarray.stats.learning.predictor import rule_of
from eigenarray.stats.learning.procedure import FoldScores, Procedure
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.rules import Classifier
from eigenarray.stats.nulls.relabelling import Relabellings

TREE_PRUNING = (0.01, 0.04, 0.12)
FEWEST_VALUES = 5
INNER_FOLDS = 4
MANY_SAMPLES = 200
# Batches are uneven if a class's share differs between them by more than this.
UNEVEN_SHARES = 0.3
# Without an inner loop, the number of genes that is nearest to this is used.
UNTUNED_GENES = 50


@dataclass(frozen=True)
class Setup:
    """All that a cross-validation of classifiers needs."""

    # Usable genes x samples, with batches centred. The training samples, which are the
    # validation's, come first; held-out and unlabelled ones follow.
    data: Dataset
    validation: Validation
    procedure: Procedure
    # None leaves out one of the `cv_groups` at a time.
    n_folds: int | None
    n_repeats: int

    @cached_property
    def labels(self) -> Ints:
        """Return each training sample's class, as a place in `levels`."""
        return self.validation.experiment.outcome.conditions

    @property
    def levels(self) -> list[str]:
        """Return the names of the classes."""
        return self.validation.experiment.outcome.levels

    @property
    def class_sizes(self) -> Ints:
        """Return the number of independent samples in each class."""
        return np.bincount(self.validation.experiment.unit_outcome.conditions)

    @property
    def headline(self) -> str:
        """Return the name of the classifier that is reported: the average, if there are several."""
        return self.procedure.names[-1]

    @property
    def uneven_batches(self) -> bool:
        """Return whether the classes' shares differ widely between the centred batches."""
        shares = pd.crosstab(self.validation.experiment.blocks, self.labels, normalize="index")
        return bool(self.validation.batch_column and np.ptp(shares, axis=0).max() > UNEVEN_SHARES)

    @property
    def new_batch(self) -> Bools:
        """Mark the samples of a batch with no training sample, whose effect stays in them."""
        if not self.validation.batch_column:
            return np.zeros(len(self.data.samples), bool)
        batches = self.data.samples[self.validation.batch_column]
        return ~batches.isin(batches[: len(self.labels)]).to_numpy()

    def cross_validate(self, labels: Ints, seed: int) -> list[FoldScores]:
        """Return the out-of-fold scores of each repeat.

        `labels` has each training sample's class, true or shuffled. Both get the same random
        numbers, so that only the labels differ.
        """
        generator = np.random.default_rng([seed, 0, 1])
        score_folds = partial(self.procedure.hold_out, labels, generator)
        return self.validation.run(score_folds, labels, generator, self.n_folds, self.n_repeats)

    def shuffles(self, n_permutations: int, seed: int) -> Relabellings:
        """Return shuffles of the classes within strata. They have a label for each unit."""
        experiment = self.validation.experiment
        classes = experiment.unit_outcome.conditions
        return Relabellings(classes, experiment.strata, n_permutations=n_permutations, seed=seed)

    def description(self) -> dict[str, Any]:
        """Return what a report says of the data that were learnt from, and of the folds."""
        scheme = {"folds": self.n_folds, "repeats": self.n_repeats}
        return self.validation.description() | {
            "usable_genes": len(self.data.genes),
            "gene_counts": self.procedure.gene_counts,
            "scheme": scheme | {"inner_folds": self.procedure.inner_folds},
        }


def _classifier(name: str, spec: Predicting, n_samples: int) -> Classifier:
    """Return the named classifier with the settings to tune. One with none gets the single 0."""
    settings: dict[str, Sequence[float]] = {
        "knn": spec.neighbours,
        "correlation_knn": spec.neighbours,
        "linear_svm": spec.svm_costs,
        "tree": TREE_PRUNING,
    }
    large_svm = name == "linear_svm" and n_samples > MANY_SAMPLES
    slow = CLASSIFIERS[name].from_scikit_learn or large_svm
    return Classifier(name, rule_of(name), np.unique(settings.get(name, [0])).astype(float), slow)


def _ranker(data: Dataset, n_training: int, spec: Predicting, keep: int) -> Ranker | Eliminator:
    """Return what picks the `keep` best genes in each fold of the training samples."""
    x = data.values.T[:n_training]
    if spec.rank_unlogged:
        x = linear_values(x, data.scale)
    if spec.ranking == "svm_rfe":
        return Eliminator(x, keep=keep)
    return Ranker(x, spec.ranking, per_class=spec.per_class, keep=keep)


def refuse_shared_subjects(job: Job, training: pd.DataFrame) -> None:
    """Raise InputError if a subject in the `training` sample sheet also has a held-out sample."""
    if subject := job.design.subject:
        held_out = job.labels(subject)[job.data.held_out]
        if shared := sorted(set(training[subject]) & set(held_out) - {""}):
            raise InputError(
                f"Subjects {listing(shared)} have both training and held-out samples, which would "
                "flatter the held-out error. Hold out whole subjects."
            )


def _learning_data(job: Job, validation: Validation) -> Dataset:
    """Return the usable genes with batches centred, and with the validation's samples first."""
    sheet = validation.experiment.sheet
    refuse_shared_subjects(job, sheet)
    data = job.data.take_samples(~job.data.samples.index.isin(validation.left_out))
    training = data.samples.index.isin(sheet.index)
    if not training.all():
        data = data.take_samples(np.argsort(~training, kind="stable"))
    # A gene with a few values has too small a spread by luck, and would outrank the rest.
    values = data.values[:, : len(sheet)]
    usable = varies(values) & (observed_count(values) >= max(len(sheet) / 2, FEWEST_VALUES))
    if not usable.any():
        raise InputError("No gene varies and has a value in half of the labelled samples.")
    return without_batches(data.take_genes(usable), validation)


def set_up(
    job: Job,
    spec: Predicting,
    n_folds: int | None,
    n_repeats: int | None = None,
    *,
    every_count: bool = False,
) -> Setup:
    """Set up the cross-validation. Raise InputError if the samples cannot bear it.

    Args:
        job: The data and the experiment.
        spec: The classifiers, and how their genes are chosen.
        n_folds: The most folds; a small class allows fewer. None leaves one out.
        n_repeats: How often the folds are drawn. By default that depends on the number of samples.
        every_count: Whether to keep all numbers of genes, even if no inner loop can choose one.
    """
    validation = job.experiment.validation()
    if n_folds is None:
        validation = validation.across_cohorts()
    data = _learning_data(job, validation)
    n_training = len(validation.cv_groups)
    classifiers = [_classifier(name, spec, n_training) for name in spec.classifiers]
    gene_counts = np.unique(np.minimum(spec.gene_counts, len(data.genes)))

    # Every fold needs the smallest class, so its size limits the folds. What is left of it in a
    # training set limits the inner folds, which choose the number of genes and the settings.
    smallest = validation.max_folds
    n_folds = n_folds and min(n_folds, smallest)
    n_repeats = (n_repeats or (2 if n_training > MANY_SAMPLES else 3)) if n_folds else 1
    smallest_in_training = smallest - ceil(smallest / (n_folds or smallest))
    if validation.cohorts is not None:
        n_folds, n_repeats = int(validation.cohorts.max()) + 1, 1
        smallest_in_training = validation.fewest_without_a_cohort
    n_candidates = len(gene_counts) * sum(len(each.settings) for each in classifiers)
    can_tune = n_candidates > 1 and smallest_in_training >= 3
    inner_folds = min(INNER_FOLDS, smallest_in_training) if can_tune else 0
    if not inner_folds and not every_count:
        gene_counts = gene_counts[[np.abs(gene_counts - UNTUNED_GENES).argmin()]]

    ranker = _ranker(data, n_training, spec, keep=int(gene_counts.max()))
    x, cv_groups, weights = data.values.T, validation.cv_groups, validation.weights
    procedure = Procedure(x, ranker, classifiers, gene_counts, cv_groups, weights, inner_folds)
    return Setup(data, validation, procedure, n_folds, n_repeats)
