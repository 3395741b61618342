"""The shuffles of the labels that a cross-validation is tested on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from eigenarray.analysis.predicting import ESTIMATOR_SHUFFLES, Classifying, default_shuffles
from eigenarray.analysis.prediction.setup import Setup
from eigenarray.core.arrays import Floats, Ints
from eigenarray.stats.learning import validation
from eigenarray.stats.learning.validation import Folds, Procedure
from eigenarray.stats.nulls.relabelling import TILE, Relabellings

SVM_SHUFFLES = 39


@dataclass(frozen=True)
class Round:
    """One set of shuffles, and the rows of the summary that it gives a p-value."""

    procedure: Procedure
    relabellings: Relabellings
    reports: list[str]


def rounds_of(setup: Setup, spec: Classifying, seed: int) -> dict[str, Round]:
    """One round for all classifiers, or one for the quick and a shorter one for the slow."""
    procedure = setup.procedure
    many = spec.permutations
    if many is None:
        many = default_shuffles(len(setup.labels) * procedure.x.shape[1])
    few = spec.slow_permutations
    if few is None:
        few = min(many, ESTIMATOR_SHUFFLES if spec.uses_estimators else SVM_SHUFFLES)
    quick = [classifier for classifier in procedure.classifiers if not classifier.slow]
    everything = procedure.names
    plans = {"all": (procedure, many, everything)}
    if len(quick) < len(procedure.classifiers) and few != many:
        names = [classifier.name for classifier in quick]
        plans = {
            "quick": (replace(procedure, classifiers=quick), many, names),
            "slow": (procedure, few, [name for name in everything if name not in names]),
        }
    return {
        key: Round(
            own,
            Relabellings(setup.unit_labels, setup.strata, n_permutations=most, seed=seed),
            reports,
        )
        for key, (own, most, reports) in plans.items()
        if most and reports
    }


def validate(procedure: Procedure, labels: Ints, seed: int) -> list[Folds]:
    """Cross-validate on the same draws for every labelling, so that only the labels differ."""
    return procedure.cross_validate(labels, np.random.default_rng([seed, 0, 1]))


def shuffled_errors(setup: Setup, round_: Round, seed: int, shuffles: Iterable[int]) -> Floats:
    """Shuffles x reported classifiers, with 0 in the rows that are another worker's."""
    procedure = round_.procedure
    wanted = [procedure.names.index(name) for name in round_.reports]
    errors = np.zeros((round_.relabellings.count, len(wanted)))
    for number, own in groupby(shuffles, lambda shuffle: shuffle // TILE):
        tile = round_.relabellings.tile(number)
        for shuffle in own:
            labels = tile[shuffle % TILE][setup.units.of_sample]
            scores = validation.out_of_fold(validate(procedure, labels, seed))
            errors[shuffle] = validation.balanced_errors(scores, labels, procedure.weights)[wanted]
    return errors
