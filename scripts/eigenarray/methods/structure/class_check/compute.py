"""Whether discovered classes can be predicted better than classes found in noise."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job, clusters_of
from eigenarray.core.arrays import Floats, Ints, centred, codes
from eigenarray.core.errors import InputError
from eigenarray.core.parallel import with_progress
from eigenarray.core.results import Findings
from eigenarray.design.experiment import FEWEST_TO_PREDICT
from eigenarray.design.folds import Validation
from eigenarray.design.independent import independent
from eigenarray.methods.structure.class_check.spec import Spec
from eigenarray.stats.learning.classifiers import weighted_voting
from eigenarray.stats.learning.procedure import Procedure, out_of_fold
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.rules import Classifier
from eigenarray.stats.nulls.p_value import permutation_p_value
from eigenarray.stats.nulls.shuffling import rotated
from eigenarray.stats.structure.prototypes import k_means

CALLED_FROM = 0.3


def _strengths(values: Floats, labels: Ints, validation: Validation, n_genes: int) -> Floats:
    """Return each sample's leave-one-out strength for its own class, negative if it is outvoted.

    `values` is genes x samples. Samples of a class that is too small to leave some of it out have
    no strength, and none has if fewer than two classes remain.
    """
    groups_in_class = pd.Series(validation.cv_groups).groupby(labels).transform("nunique")
    kept = groups_in_class.to_numpy() >= FEWEST_TO_PREDICT
    if len(np.unique(labels[kept])) < 2:
        return np.zeros(0)
    x, labels, cv_groups = values[:, kept].T, codes(labels[kept]), validation.cv_groups[kept]
    keep = min(n_genes, len(values))
    voting = Classifier("weighted_voting", weighted_voting, np.zeros(1))
    ranker = Ranker(x, "signal_to_noise", per_class=True, keep=keep)
    procedure = Procedure(x, ranker, [voting], np.array([keep]), cv_groups, np.ones(len(x)))
    generator = np.random.default_rng(0)
    score_folds = partial(procedure.hold_out, labels, generator)
    repeats = replace(validation, cv_groups=cv_groups).run(score_folds, labels, generator, None)
    return out_of_fold(repeats)[0, 0, np.arange(len(x)), labels]


def _controls(
    values: Floats, labels: Ints, validation: Validation, blocks: Ints, *, spec: Spec, seed: int
) -> pd.DataFrame:
    """Return the strengths of random classes, and of k-means clusters in rotations of the data."""
    generator = np.random.default_rng(seed)
    rows = []
    for control in with_progress(range(spec.controls)):
        shuffled = generator.permutation(labels)
        copy = rotated(values, blocks, generator)
        clusters = k_means(copy.T, labels.max() + 1, starts=2, seed=seed + control).nearest
        for kind, x, classes in (("random", values, shuffled), ("clustered", copy, clusters)):
            if len(strengths := _strengths(x, classes, validation, spec.gene_count)):
                rows.append((kind, np.median(strengths), strengths.mean()))
    return pd.DataFrame(rows, columns=["control", "median_strength", "mean_strength"])


def compute(job: Job, spec: Spec) -> Findings:
    """Predict another analysis's clusters by weighted voting, leaving out one subject at a time.

    A prediction's strength is (votes for - votes against) / all votes (Golub et al. 1999). Against
    each kind of control, p = (1 + controls with as high a mean strength) / (1 + controls).
    """
    clusters = clusters_of(job, spec.classes_from, "samples")
    clustered = job.data.take_samples(job.data.samples.index.isin(clusters.index))
    units = independent(clustered, job.experiment)
    classes = clusters[units.data.samples.index].rename(f"cluster of {spec.classes_from}")
    subjects = pd.Series(job.experiment.subset(classes.index).subjects, classes.index)
    classes = classes[subjects.groupby(classes).transform("nunique") >= FEWEST_TO_PREDICT]
    if classes.nunique() < 2:
        needed = f"two classes of {FEWEST_TO_PREDICT} independent samples"
        raise InputError(f"'{spec.classes_from}' has fewer than {needed}.")
    # Classes that follow a covariate are classes all the same.
    experiment = job.experiment.subset(classes.index).with_covariates([])
    validation = experiment.with_classes(classes).validation()
    validation.refuse_confounding()
    kept = validation.experiment.sheet.index
    columns = units.data.samples.index.get_indexer(kept)
    labels = codes(classes[kept].to_numpy())
    blocks = codes(units.blocks[columns])

    values = np.nan_to_num(centred(units.data.values[:, columns]))
    strengths = _strengths(values, labels, validation, spec.gene_count)
    controls = _controls(values, labels, validation, blocks, spec=spec, seed=job.seed)
    # The mean feels the samples between two classes; the median is near 1 for any clustering.
    as_strong = (controls["mean_strength"] >= strengths.mean()).groupby(controls["control"])
    p = as_strong.apply(lambda draws: float(permutation_p_value(draws.sum(), len(draws))))

    tables = {
        "samples": pd.DataFrame({"cluster": classes[kept], "strength": strengths}),
        "controls": controls,
    }
    summary = {
        "classes": labels.max() + 1,
        "checked": len(labels),
        "median_strength": np.median(strengths),
        "right": np.sum(strengths >= CALLED_FROM),
        "control_medians": controls.groupby("control")["median_strength"].median().to_dict(),
        "p": p.to_dict(),
        "left_out": [*units.left_out, *validation.left_out],
    }
    return Findings(tables, validation.description() | units.description() | summary)
