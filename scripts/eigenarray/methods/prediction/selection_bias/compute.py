"""Shows how much too good an error looks when genes are chosen before cross-validation."""

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.prediction.setup import Setup, set_up
from eigenarray.core.arrays import Bools, Floats, Ints
from eigenarray.core.results import Findings
from eigenarray.design.participation import Requirement, to_predict
from eigenarray.methods.prediction.selection_bias.spec import Spec
from eigenarray.stats.learning.performance import balanced_error

FOLDS = 10
TRUE_REPEATS = 5


def _errors(setup: Setup, labels: Ints, inside: bool, generator: np.random.Generator) -> Floats:
    """Return the balanced error of one cross-validation, for each number of genes.

    Genes are chosen `inside` each fold, or else once on all samples.
    """
    procedure = setup.procedure

    def errors(test_sets: Bools) -> Floats:
        genes = procedure.ranker.top_genes(labels, test_sets & inside)
        (scores,) = procedure.grid_scores(labels, ~test_sets, test_sets, genes)
        _, tested = test_sets.nonzero()
        wrong = scores[:, 0].argmax(axis=-1) != labels[tested]
        return balanced_error(wrong, labels[tested], procedure.weights[tested])

    return setup.validation.run(errors, labels, generator, setup.n_folds)[0]


def requirement(spec: Spec) -> Requirement:
    """It needs each sample's class, block and subject."""
    return to_predict(spec.design)


def check(job: Job, spec: Spec) -> None:
    """Refuse classes that cannot be cross-validated."""
    set_up(job, spec, FOLDS).validation.refuse_confounding()


def compute(job: Job, spec: Spec) -> Findings:
    """The ten-fold balanced error, with genes ranked on all samples and on each training set.

    On shuffled labels only the second is at chance (Ambroise and McLachlan 2002).
    """
    setup = set_up(job, spec, FOLDS, every_count=True)
    units = setup.validation.experiment.units
    shuffled = setup.shuffles(spec.shuffles, job.seed).all().take(units.of_sample, axis=1)
    labellings = {"true": [setup.labels] * TRUE_REPEATS, "shuffled": list(shuffled)}
    parts = []
    for kind, runs in labellings.items():
        for place in ("outside", "inside"):
            generator = np.random.default_rng([job.seed, 0, 1])
            errors = [_errors(setup, labels, place == "inside", generator) for labels in runs]
            curve = {"genes": setup.procedure.gene_counts, "balanced_error": np.mean(errors, 0)}
            parts.append(pd.DataFrame({"labels": kind, "genes_chosen": place} | curve))
    table = pd.concat(parts)
    curves = table.groupby(["labels", "genes_chosen"])["balanced_error"]
    least, typical = (curves.agg(how).unstack().T.to_dict() for how in ("min", "mean"))
    return Findings({"errors": table}, setup.description() | {"least": least, "mean": typical})
