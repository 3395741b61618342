"""Shows how much too good an error looks when genes are chosen before cross-validation."""

from dataclasses import replace

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.prediction.setup import set_up
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.results import Findings
from eigenarray.design.participation import Requirement, to_predict
from eigenarray.methods.prediction.selection_bias.spec import Spec
from eigenarray.stats.learning.validation import Procedure, balanced_error, stratified_group_folds
from eigenarray.stats.nulls.relabelling import Relabellings

FOLDS = 10
TRUE_REPEATS = 5


def _errors(
    procedure: Procedure, labels: Ints, inside: bool, generator: np.random.Generator
) -> Floats:
    """The balanced error of one cross-validation, for each number of genes."""
    folds = stratified_group_folds(
        labels, procedure.together, procedure.scheme.folds or FOLDS, generator, spare=2
    )
    testing = folds == np.unique(folds)[:, None]
    unseen = testing if inside else np.zeros_like(testing)
    wrong = np.empty((len(procedure.sizes), len(labels)))
    genes = procedure.ranker.top_genes(labels, unseen)
    (scores,) = procedure.grid_scores(labels, ~testing, testing, genes)
    _, tested = testing.nonzero()
    wrong[:, tested] = scores[:, 0].argmax(axis=-1) != labels[tested]
    return balanced_error(wrong, labels, procedure.weights)


def requirement(spec: Spec) -> Requirement:
    """That of a predictor."""
    return to_predict(spec.design)


def check(job: Job, spec: Spec) -> None:
    """Refuse classes that cannot be cross-validated."""
    set_up(job, spec, folds=FOLDS).refuse_confounding()


def compute(job: Job, spec: Spec) -> Findings:
    """The ten-fold balanced error, with genes ranked on all samples and on each training set.

    On shuffled labels only the second is at chance (Ambroise and McLachlan 2002).
    """
    setup = set_up(job, spec, folds=FOLDS, every_size=True)
    setup.refuse_confounding()
    (classifier,) = setup.procedure.classifiers
    untuned = replace(classifier, tuning=classifier.tuning[:1])
    procedure = replace(setup.procedure, classifiers=[untuned])
    shuffled = Relabellings(
        setup.unit_labels, setup.strata, n_permutations=spec.shuffles, seed=job.seed
    )
    labellings = {
        "true": [setup.labels] * TRUE_REPEATS,
        "shuffled": list(shuffled.all()[:, setup.units.of_sample]),
    }
    parts = []
    for kind, own in labellings.items():
        for place in ("outside", "inside"):
            generator = np.random.default_rng([job.seed, 0, 1])
            errors = np.mean(
                [_errors(procedure, labels.copy(), place == "inside", generator) for labels in own],
                axis=0,
            )
            curve = {"genes": procedure.sizes, "balanced_error": errors}
            parts.append(pd.DataFrame({"labels": kind, "genes_chosen": place} | curve))
    table = pd.concat(parts)
    errors = table.groupby(["labels", "genes_chosen"])["balanced_error"]
    least, typical = (errors.agg(how).unstack().T.to_dict() for how in ("min", "mean"))
    return Findings({"errors": table}, setup.description() | {"least": least, "mean": typical})
