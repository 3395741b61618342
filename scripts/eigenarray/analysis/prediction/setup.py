"""Turns a design and settings into the procedure to validate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.predicting import Predicting
from eigenarray.analysis.prediction.batches import without_batches
from eigenarray.core.arrays import Bools, Floats, Ints, observed_count, varies
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.design.comparison import compare
from eigenarray.design.experiment import Experiment
from eigenarray.design.folds import folding
from eigenarray.design.participation import taking_part, to_test
from eigenarray.design.units import Units
from eigenarray.preparation.normalize import linear_values
from eigenarray.stats.learning.catalogue import CLASSIFIERS
from eigenarray.stats.learning.elimination import Eliminator
from eigenarray.stats.learning.predictor import rule_of
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.rules import Classifier
from eigenarray.stats.learning.validation import Procedure, Scheme

TREE_PRUNING = (0.01, 0.04, 0.12)
FEWEST_VALUES = 5
INNER_FOLDS = 4
MANY_SAMPLES = 200
# Batches are uneven if a class's share differs between them by more than this.
UNEVEN_SHARES = 0.3
# Without an inner loop, the candidate nearest to this is used.
UNTUNED_GENES = 50


@dataclass(frozen=True)
class Setup:
    """`data` has the training samples first, like the procedure's rows."""

    data: Dataset
    labels: Ints
    levels: list[str]
    units: Units
    # For each unit. Labels are shuffled within these.
    strata: Ints
    block: str | None
    blocks_in_folds: bool
    # Whether each block's mean was taken out.
    centred: bool
    # With the blocks or the covariates.
    confounded: bool
    procedure: Procedure
    # Training samples that were alone in a batch whose mean is taken out.
    left_out: tuple[str, ...] = ()

    def description(self) -> dict[str, Any]:
        """What a report says of the data that were learnt from."""
        return {
            "removed": [self.block] if self.centred else [],
            "left_out": self.left_out,
            "usable_genes": len(self.data.genes),
            "gene_counts": self.procedure.sizes,
            "scheme": vars(self.procedure.scheme),
        }

    def refuse_confounding(self) -> None:
        """Stop if an error rate would not be that of the classes."""
        if self.confounded:
            raise InputError(
                "The classes are confounded with the blocks or covariates: no predictor can tell "
                "their effects apart."
            )

    @property
    def unit_labels(self) -> Ints:
        """The class of each unit."""
        return self.labels[self.units.first_sample]

    @property
    def names(self) -> list[str]:
        """The rows of the summary; the last of several is their average."""
        return self.procedure.names

    @property
    def _centred_batches(self) -> pd.Series | None:
        return self.data.samples[self.block] if self.centred else None

    @property
    def uneven_batches(self) -> bool:
        """Whether the classes' shares differ widely between the centred batches."""
        if (batches := self._centred_batches) is None:
            return False
        shares = pd.crosstab(batches.to_numpy()[: len(self.labels)], self.labels, normalize="index")
        return bool(np.ptp(shares, axis=0).max() > UNEVEN_SHARES)

    @property
    def new_batch(self) -> Bools:
        """Samples of a batch with no training sample, whose effect therefore stays in them."""
        if (batches := self._centred_batches) is None:
            return np.zeros(len(self.data.samples), bool)
        return ~batches.isin(batches[: len(self.labels)]).to_numpy()

    @property
    def headline(self) -> str:
        """The row of the summary that is reported."""
        return self.names[-1]


def _classifier(name: str, spec: Predicting, samples: int) -> Classifier:
    grids: dict[str, Sequence[float]] = {
        "knn": spec.neighbours,
        "correlation_knn": spec.neighbours,
        "linear_svm": spec.svm_costs,
        "tree": TREE_PRUNING,
    }
    tuning = np.unique(grids.get(name, [0])).astype(float)
    slow = CLASSIFIERS[name].from_scikit_learn or (name == "linear_svm" and samples > MANY_SAMPLES)
    return Classifier(name, rule_of(name), tuning, slow)


def _ranker(x: Floats, spec: Predicting, keep: int) -> Ranker | Eliminator:
    if spec.ranking == "svm_rfe":
        return Eliminator(x, keep=keep)
    return Ranker(x, spec.ranking, per_class=spec.per_class, keep=keep)


def refuse_shared_subjects(job: Job, learning: Bools) -> None:
    """Stop if a subject has samples both among the `learning` ones and among the held-out."""
    if job.design.subject:
        subjects = job.labels(job.design.subject)
        if shared := sorted(set(subjects[learning]) & set(subjects[job.data.held_out]) - {""}):
            raise InputError(
                f"Subjects {listing(shared)} have both training and held-out samples, which would "
                "flatter the held-out error. Hold out whole subjects."
            )


def _ordered_for_learning(job: Job) -> tuple[Dataset, int]:
    """The data with the labelled training samples first, and their number."""
    data = job.data
    learning = (job.labels(str(job.design.group)) != "") & ~data.held_out
    refuse_shared_subjects(job, learning)
    if not learning.all():
        data = data.take_samples(np.argsort(~learning, kind="stable"))
    return data, int(learning.sum())


def _well_observed(data: Dataset, training: int) -> Dataset:
    """A gene with a few values has too small a spread by luck, and would outrank the rest."""
    values = data.values[:, :training]
    usable = varies(values) & (observed_count(values) >= max(training / 2, FEWEST_VALUES))
    if not usable.any():
        raise InputError("No gene varies and has a value in half of the labelled samples.")
    return data.take_genes(usable)


def _scheme(
    folds: int | None, repeats: int | None, *, smallest: int, samples: int, candidates: int
) -> Scheme:
    """As many folds as the `smallest` class allows, and an inner loop if it can choose anything."""
    if folds:
        folds = min(folds, smallest)
        repeats = repeats or (2 if samples > MANY_SAMPLES else 3)
        fewest_training = smallest - ceil(smallest / folds)
    else:
        repeats = 1
        fewest_training = smallest - 1
    can_tune = candidates > 1 and fewest_training >= 3
    return Scheme(folds, repeats, min(INNER_FOLDS, fewest_training) if can_tune else 0)


def _confounded(training: Dataset, experiment: Experiment) -> bool:
    """Whether a test could not tell the classes from the blocks and covariates."""
    design = experiment.design
    testable = taking_part(training, design, to_test(design, "group"))
    return compare(testable, experiment.subset(testable.samples.index)).confounded


def set_up(
    job: Job,
    spec: Predicting,
    *,
    folds: int | None,
    repeats: int | None = None,
    every_size: bool = False,
) -> Setup:
    """`folds` None leaves one out. Unless `every_size`, only what can be tuned is kept."""
    folded = folding(job.experiment)
    experiment = folded.experiment
    kept = job.data.take_samples(~job.data.samples.index.isin(folded.left_out))
    data, count = _ordered_for_learning(replace(job, data=kept))
    data = _well_observed(data, count)
    if folded.centred:
        data = without_batches(data, str(job.design.block), count)
    units = experiment.units

    chosen = [_classifier(name, spec, count) for name in spec.classifiers]
    sizes = np.unique(np.minimum(spec.gene_counts, len(data.genes)))
    candidates = len(sizes) * sum(len(classifier.tuning) for classifier in chosen)
    scheme = _scheme(
        folds, repeats, smallest=folded.fewest_bundles, samples=count, candidates=candidates
    )
    if not scheme.inner_folds and not every_size:
        sizes = sizes[[np.abs(sizes - UNTUNED_GENES).argmin()]]

    x: Floats = data.values.T
    ranked = linear_values(x[:count], data.scale) if spec.rank_unlogged else x[:count]
    ranker = _ranker(ranked, spec, keep=int(sizes.max()))
    weights = 1 / np.bincount(units.of_sample)[units.of_sample]
    one_gene = data.take_genes(np.arange(1)).take_samples(np.arange(count))
    return Setup(
        data=data,
        labels=experiment.outcome.conditions,
        levels=experiment.outcome.levels,
        units=units,
        strata=experiment.strata,
        block=job.design.block,
        blocks_in_folds=folded.blocks_in_folds,
        centred=folded.centred,
        confounded=_confounded(one_gene, experiment),
        procedure=Procedure(x, ranker, chosen, sizes, scheme, folded.bundles, weights),
        left_out=folded.left_out,
    )
