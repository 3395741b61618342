"""Turns an experiment and settings into the gene scores to validate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eigenarray.analysis.job import Job
from eigenarray.analysis.scoring.settings import Scoring
from eigenarray.core.arrays import Floats, codes, observed_count, standardized, varies
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.design.experiment import Experiment
from eigenarray.design.folds import Folding, folding
from eigenarray.design.outcomes import Groups, Survival
from eigenarray.design.splines import natural_spline, quantile_knots
from eigenarray.stats.learning.clinical import Endpoint, Membership, TimeToEvent
from eigenarray.stats.learning.gene_score import Genes, GeneScore, Nest, basis_within
from eigenarray.stats.learning.validation import stratified_group_folds
from eigenarray.stats.nulls.relabelling import Relabellings

FEWEST_EVENTS = 10
FEWEST_IN_CLASS = 5
# The degrees of freedom of the curve by which a gene may follow a numeric covariate.
CURVE_DF = 3
UNITS_PER_TERM = 3


@dataclass(frozen=True)
class Setup:
    """The scores have one entry for each of the experiment's units."""

    folded: Folding
    # The usable genes, in the samples that are learnt from.
    data: Dataset
    # One for survival or for two classes; otherwise one for each class against the rest.
    scores: list[GeneScore]
    # Orders in which to give the units each other's genes, within the strata.
    shuffles: Relabellings

    def description(self) -> dict[str, Any]:
        """What a report says of the data that were learnt from, and of the folds."""
        experiment = self.folded.experiment
        score = self.scores[0]
        return {
            "units": len(experiment.units),
            "averaged": experiment.units.replicates.max() > 1,
            "strata": score.endpoint.strata.max() + 1,
            "within_subjects": experiment.units.within_subjects,
            "removed": [experiment.design.block] if experiment.design.block else [],
            "left_out": self.folded.left_out,
            "blocks_in_folds": self.folded.blocks_in_folds,
            "usable_genes": len(self.data.genes),
            "gene_counts": score.sizes,
            "folds": score.nest.folds.max() + 1,
            "permutations": self.shuffles.count,
        }


def _survival_folding(experiment: Experiment) -> Folding:
    """Patients are bundled as if they were one class, and blocks stay the strata."""
    if experiment.units.within_subjects:
        raise InputError(f"Samples of one '{experiment.design.subject}' differ in their follow-up.")
    events = int(experiment.unit_outcome.values[:, 1].sum())
    if events < FEWEST_EVENTS:
        raise InputError(f"A score of genes needs {FEWEST_EVENTS} events, not {events}.")
    everyone = Groups(np.zeros((len(experiment.sheet), 1)), ["all"])
    strata_alone = experiment.design.model_copy(update={"block": None})
    folded = folding(replace(experiment, outcome=everyone, design=strata_alone))
    return replace(folded, experiment=experiment)


def _class_folding(experiment: Experiment) -> Folding:
    folded = folding(experiment)
    folded.experiment.require_group_sizes(FEWEST_IN_CLASS)
    return folded


def _endpoints(experiment: Experiment) -> list[Endpoint]:
    outcome = experiment.unit_outcome
    strata = codes(experiment.strata)
    if isinstance(outcome, Survival):
        times, events = outcome.values.T
        return [TimeToEvent(times, events > 0, strata)]
    classes = [1] if len(outcome.levels) == 2 else range(len(outcome.levels))
    return [Membership(np.zeros(len(strata)), outcome.conditions == own, strata) for own in classes]


def _nest(folded: Folding, endpoints: list[Endpoint], spec: Scoring, seed: int) -> Nest:
    """Each fold gets its share of every outcome, and of every stratum that may be split."""
    bundles = codes(folded.bundles[folded.experiment.units.first_sample])
    strata = endpoints[0].strata
    bundles_in = np.bincount(np.unique(np.column_stack([strata, bundles]), axis=0)[:, 0])
    split = np.where(bundles_in[strata] > 1, strata, -1)
    kinds = codes(np.column_stack([split, *(own.events for own in endpoints)]))
    count = min(spec.folds, bundles.max() + 1)
    generator = np.random.default_rng([seed, 0, 1])
    dealt = [
        stratified_group_folds(kinds, bundles, count, generator, spare=0)
        for _ in range(spec.repeats)
    ]
    return Nest.of(np.array(dealt))


def _curves(column: Floats) -> Floats:
    """Units x columns that span any function of few values, or else a spline."""
    if len(np.unique(column)) <= CURVE_DF + 1:
        return np.eye(CURVE_DF + 1)[codes(column)]
    return natural_spline(column, quantile_knots(column, CURVE_DF))


def _within(experiment: Experiment) -> str:
    """For a message: the strata, if there are any."""
    design = experiment.design
    stratum = design.subject if experiment.units.within_subjects else design.block
    return f" within one '{stratum}'" if stratum else ""


def _covariates(experiment: Experiment, names: Sequence[str]) -> tuple[Floats, Floats]:
    """Units x standardized columns for the model, and the basis that genes are adjusted for."""
    units = experiment.units
    strata = codes(experiment.strata)
    if not names:
        return np.zeros((len(units), 0)), np.zeros((len(units), 0))
    places = [place for name in names for place in experiment.terms.covariates[name]]
    columns = units.average(experiment.matrix.to_numpy().T[places])
    if not places or not basis_within(columns.T, strata).size:
        raise InputError(f"No covariate ({listing(names)}) varies{_within(experiment)}.")
    columns = standardized(columns[varies(columns)])
    flexible = [_curves(column) for column in columns]
    if experiment.block_is_term:
        blocks = np.eye(experiment.blocks.max() + 1)[:, experiment.blocks]
        flexible.append(units.average(blocks).T)
    basis = basis_within(np.hstack(flexible), strata)
    needed = UNITS_PER_TERM * basis.shape[1] + strata.max() + 1
    if len(units) < needed:
        raise InputError(
            f"Allowing for {listing(names)} needs {needed} independent samples, and there are "
            f"{len(units)}. Name fewer covariates."
        )
    return columns.T, basis


def set_up(job: Job, spec: Scoring, covariates: Sequence[str] = ()) -> Setup:
    """The scores that add to these covariates. Raises InputError if the samples cannot bear it."""
    survival = isinstance(job.experiment.outcome, Survival)
    folded = _survival_folding(job.experiment) if survival else _class_folding(job.experiment)
    experiment = folded.experiment
    endpoints = _endpoints(experiment)
    strata = endpoints[0].strata
    columns, basis = _covariates(experiment, covariates)

    data = experiment.select_samples(job.data)
    values = experiment.units.average(data.values)
    observed = np.flatnonzero(observed_count(values) >= len(strata) / 2)
    genes = Genes.adjusted(values[observed], strata, basis)
    if not len(genes.kept):
        raise InputError(f"No gene has half of its values and varies{_within(experiment)}.")

    nest = _nest(folded, endpoints, spec, job.seed)
    sizes = np.unique(np.minimum(spec.gene_counts, len(genes.kept)))
    scores = [GeneScore(endpoint, genes, nest, sizes, columns, basis) for endpoint in endpoints]
    if not all(len(score.pairs) for score in scores):
        raise InputError(f"No fold has two outcomes that can be compared{_within(experiment)}.")
    most = spec.shuffles(genes.values.size)
    shuffles = Relabellings(
        np.arange(len(strata)), strata, n_permutations=most, seed=job.seed, symmetry=1
    )
    return Setup(folded, data.take_genes(observed[genes.kept]), scores, shuffles)
