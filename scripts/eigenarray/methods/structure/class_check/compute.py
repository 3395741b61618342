"""Whether discovered classes can be predicted better than classes found in noise."""

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job, clusters_of
from eigenarray.core.arrays import Bools, Floats, Ints, centred, codes
from eigenarray.core.errors import InputError
from eigenarray.core.parallel import with_progress
from eigenarray.core.results import Findings
from eigenarray.design.independent import independent
from eigenarray.methods.structure.class_check.spec import Spec
from eigenarray.stats.learning.classifiers import weighted_voting
from eigenarray.stats.learning.ranking import Ranker
from eigenarray.stats.learning.rules import Classifier
from eigenarray.stats.learning.validation import Procedure, Scheme, out_of_fold
from eigenarray.stats.nulls.p_value import permutation_p_value
from eigenarray.stats.nulls.shuffling import rotated
from eigenarray.stats.structure.prototypes import k_means

FEWEST = 3
CALLED_FROM = 0.3


def _strengths(values: Floats, labels: Ints, genes: int) -> Floats:
    """Leave-one-out prediction strength for each sample's own class; negative if outvoted."""
    x = values.T
    count = len(labels)
    keep = min(genes, len(values))
    voting = Classifier("weighted_voting", weighted_voting, np.zeros(1))
    ranker = Ranker(x, "signal_to_noise", per_class=True, keep=keep)
    leave_one_out = Scheme(None, 1, 0)
    procedure = Procedure(
        x,
        ranker,
        classifiers=[voting],
        sizes=np.array([keep]),
        scheme=leave_one_out,
        together=np.arange(count),
        weights=np.ones(count),
    )
    scores = out_of_fold(procedure.cross_validate(labels, np.random.default_rng(0)))
    return scores[0, 0, np.arange(count), labels]


def _without_tiny(labels: Ints) -> tuple[Bools, Ints]:
    """The samples in classes large enough to cross-validate, and their classes numbered anew."""
    kept = np.bincount(labels)[labels] >= FEWEST
    return kept, codes(labels[kept])


def _controls(values: Floats, labels: Ints, blocks: Ints, spec: Spec, seed: int) -> pd.DataFrame:
    """The strengths of random classes, and of k-means clusters in rotations of the data."""
    generator = np.random.default_rng(seed)
    rows = []
    for control in with_progress(range(spec.controls)):
        strengths = _strengths(values, generator.permutation(labels), spec.gene_count)
        rows.append(("random", np.median(strengths), strengths.mean()))
        copy = rotated(values, blocks, generator)
        partition = k_means(copy.T, labels.max() + 1, starts=2, seed=seed + control)
        kept, clusters = _without_tiny(partition.nearest)
        if len(np.unique(clusters)) > 1:
            strengths = _strengths(copy[:, kept], clusters, spec.gene_count)
            rows.append(("clustered", np.median(strengths), strengths.mean()))
    return pd.DataFrame(rows, columns=["control", "median_strength", "mean_strength"])


def compute(job: Job, spec: Spec) -> Findings:
    """Predict another analysis's clusters by weighted voting, leaving out one sample at a time.

    A prediction's strength is (votes for - votes against) / all votes (Golub et al. 1999). Against
    each kind of control, p = (1 + controls with as high a mean strength) / (1 + controls).
    """
    clusters = clusters_of(job, spec.classes_from, "samples")
    clustered = job.data.take_samples(job.data.samples.index.isin(clusters.index))
    units = independent(clustered, job.experiment)
    classes = clusters[units.data.samples.index]
    kept, labels = _without_tiny(codes(classes.to_numpy()))
    if len(np.unique(labels)) < 2:
        raise InputError(f"'{spec.classes_from}' has fewer than two classes of {FEWEST} samples.")

    values = np.nan_to_num(centred(units.data.values[:, kept]))
    strengths = _strengths(values, labels, spec.gene_count)
    controls = _controls(values, labels, codes(units.blocks[kept]), spec, job.seed)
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
    }
    return Findings(tables, units.description() | summary)
