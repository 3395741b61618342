"""Makes a model's intake from a run: its steps, its reference genes and its ranges."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.analysis.stored.intake import Intake
from eigenarray.analysis.stored.marks import marks_of
from eigenarray.analysis.stored.ranges import learn_ranges
from eigenarray.analysis.stored.reference import learn_reference
from eigenarray.analysis.stored.scales import UNLOGGED
from eigenarray.analysis.stored.tissue import learn_tissue
from eigenarray.core import arrays, gene_names
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.dataset import Dataset
from eigenarray.core.state import FittedStep
from eigenarray.preparation.fitting import settings_of
from eigenarray.preparation.narrowing import narrowed
from eigenarray.preparation.run import apply_steps
from eigenarray.preparation.spec import StepSettings


def obstacle(steps: Iterable[FittedStep | StepSettings]) -> str:
    """Why a model with these steps, fitted or only planned, cannot be stored; or ""."""
    for given in steps:
        step = settings_of(given) if isinstance(given, FittedStep) else given
        if not step.travels:
            columns = " and ".join(step.sheet_columns)
            return f"the step {step.step} goes by {columns}, which is this study's own"
    return ""


def as_read(job: Job, samples: pd.Index) -> Dataset:
    """These samples before any preparation, with the job's sheet."""
    loaded = job.loaded() if job.loaded and job.data.fitted else job.data
    own = loaded.take_samples(loaded.samples.index.get_indexer(samples))
    return replace(own, samples=job.data.samples.loc[samples])


def _stand_ins(training: Dataset) -> Floats:
    """Each gene's median to four digits. A gene with gaps in training keeps its gaps."""
    return np.array([float(f"{value:.4g}") for value in np.median(training.values, axis=1)])


def _units(job: Job, training: Dataset) -> Ints:
    subject = job.design.subject
    return arrays.codes((training.samples[subject] if subject else training.samples.index).values)


def learn_intake(job: Job, training: Dataset, genes: Sequence[str], *, align: bool) -> Intake:
    """The intake for rules on these genes, fitted to these prepared samples of the job.

    Unless `align`, new samples are checked but taken as they are. So they are where a step goes
    by the study's own batches, since it would take their levels out a second time.
    """
    source = as_read(job, training.samples.index)
    steps = [
        step for step in training.fitted[len(source.fitted) :] if not settings_of(step).fills_gaps
    ]
    raw = max((end for end, step in enumerate(steps, 1) if settings_of(step).raw), default=0)
    start = apply_steps(steps[:raw], source)
    wanted = pd.Index(genes, name="gene")
    aligning = align and not obstacle(steps[raw:])
    units = _units(job, training)
    reference = learn_reference(start, wanted, units, aligning=aligning)
    later, needed = narrowed(steps[raw:], wanted)
    read = source.genes.index
    if not raw:
        read = read[read.isin(needed) | read.isin(reference.genes)]
    whole = any(settings_of(step).whole_array for step in later)
    return Intake(
        symbols=gene_names.symbols(source.genes)[read],
        scale=start.scale,
        genes=wanted.tolist(),
        raw_steps=steps[:raw],
        reference=reference,
        stand_ins=_stand_ins(start.with_genes(read)) if whole else None,
        steps=later,
        ranges=learn_ranges(
            training.with_genes(wanted).values, unlogged=training.scale in UNLOGGED
        ),
        marks=sorted(set(marks_of(source.with_genes(read).values)) - {""}),
        # Log ratios do not show which genes are on.
        tissue=learn_tissue(source, units) if reference.spread is None else None,
    )
