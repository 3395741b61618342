"""The predictors that were fitted to all training samples, as models for new ones."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

from eigenarray.analysis.job import Job
from eigenarray.analysis.predicting import Classifying
from eigenarray.analysis.prediction.setup import Setup
from eigenarray.analysis.stored import training
from eigenarray.analysis.stored.intake import Intake
from eigenarray.analysis.stored.rules import Classes
from eigenarray.core.arrays import Floats, Ints, evenly_spaced, ratio
from eigenarray.preparation.spec import Step
from eigenarray.stats.learning import performance
from eigenarray.stats.learning.catalogue import CLASSIFIERS
from eigenarray.stats.learning.predictor import Predictor

# Training samples of each class that are put through the intake, to see what it does to them.
MOST_TRIED = 10


def calibrated_rule(
    setup: Setup, spec: Classifying, predictor: Predictor, validated: Floats, folds: Ints
) -> tuple[Classes, pd.DataFrame]:
    """Return the rule of a final predictor, and the calls of the training samples out of fold.

    `validated` has the out-of-fold scores, as repeats x samples x classes, and `folds` has each
    sample's fold in one of the repeats.
    """
    labels, weights = setup.labels, setup.procedure.weights
    scores = validated.mean(axis=0)
    factors = performance.sharpness_without_own_fold(validated, labels, weights, folds)[:, None]
    # Costs shift the scores, which are then no longer Golub's strength.
    voted = predictor.classifier == "weighted_voting" and not spec.costs
    least = spec.min_strength if voted else spec.min_confidence
    if least is None:
        least = performance.useful_cutoff(softmax(scores * factors, axis=1), labels, weights)
    rule = Classes(
        genes=setup.data.genes.index[predictor.genes].tolist(),
        levels=setup.levels,
        predictor=replace(predictor, genes=np.arange(len(predictor.genes))),
        sharpness=performance.sharpness(validated, labels, weights),
        measure="strength" if voted else "confidence",
        least=least,
    )
    return rule, rule.decide(scores, factors)


def why_not_storable(setup: Setup, classifiers: Iterable[str], planned: Iterable[Step] = ()) -> str:
    """Return why a predictor by the named classifiers cannot be stored, or "" if it can.

    `planned` are steps of preparation that the data have yet to go through.
    """
    if batch := setup.validation.batch_column:
        return f"each {batch}'s mean is taken out, and that of a new one is unknown"
    if in_steps := training.obstacle([*setup.data.fitted, *planned]):
        return in_steps
    if kinds := [name for name in classifiers if not CLASSIFIERS[name].storable]:
        return f"a classifier of the kind {' or '.join(kinds)} cannot be written as plain data"
    return ""


@dataclass
class NewSamples:
    """The run's held-out and unlabelled samples, prepared as a stored model would prepare them."""

    job: Job
    setup: Setup
    rules: list[Classes]
    align: bool

    @cached_property
    def intake(self) -> Intake:
        """Return the preparation that is fitted to the training samples, for all rules' genes."""
        genes = list(dict.fromkeys(gene for rule in self.rules for gene in rule.genes))
        learning = self.setup.data.take_samples(np.arange(len(self.setup.labels)))
        return training.learn_intake(self.job, learning, genes, align=self.align)

    @property
    def samples(self) -> pd.Index:
        """Return the names of the samples that were not learnt from."""
        return self.setup.data.samples.index[len(self.setup.labels) :]

    @cached_property
    def prepared(self) -> tuple[Floats, list[str]]:
        """Return their values, as samples x genes, and why each is refused or ""."""
        return self.intake.prepared(training.as_read(self.job, self.samples))

    def difference_kept(self, rule: Classes) -> float:
        """Return the share of the classes' differences in the rule's genes that the intake leaves.

        It is small if the classes differ in the arrays' overall level, which alignment removes.
        """
        labels = self.setup.labels
        classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        tried = np.concatenate([evenly_spaced(members, MOST_TRIED) for members in classes])
        learnt = self.setup.data.with_genes(pd.Index(rule.genes)).take_samples(tried)
        taken, _ = self.intake.prepared(training.as_read(self.job, learnt.samples.index))
        taken = taken[:, pd.Index(self.intake.genes).get_indexer(rule.genes)]

        def differences(x: Floats) -> Floats:
            means = pd.DataFrame(x * rule.predictor.scale).groupby(labels[tried]).mean()
            return (means - means.mean()).to_numpy()

        before = differences(learnt.values.T)
        return float(ratio(np.nansum(before * differences(taken)), np.nansum(before**2)))
