"""Turns an experiment and settings into the gene scores to validate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigenarray.analysis.job import Job, Tallies
from eigenarray.analysis.prediction.null import null_distribution
from eigenarray.analysis.scoring.settings import Scoring
from eigenarray.core.arrays import Floats, Ints, codes, observed_count, standardized, varies
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.core.parallel import Share
from eigenarray.design.experiment import Experiment
from eigenarray.design.folds import Validation
from eigenarray.design.outcomes import Survival
from eigenarray.design.splines import natural_spline, quantile_knots
from eigenarray.stats.learning.clinical import Endpoint, Membership, TimeToEvent
from eigenarray.stats.learning.gene_score import Genes, GeneScore, NestedFolds, basis_within
from eigenarray.stats.nulls.relabelling import Relabellings

FEWEST_EVENTS = 10
FEWEST_IN_CLASS = 5
# The degrees of freedom of the curve by which a gene may follow a numeric covariate.
CURVE_DF = 3
UNITS_PER_TERM = 3


@dataclass(frozen=True)
class GeneScores:
    """The gene scores to cross-validate. Each has one entry for each of the experiment's units."""

    validation: Validation
    # The usable genes, in the samples that are learnt from.
    data: Dataset
    # One for survival or for two classes; otherwise one for each class against the rest.
    scores: list[GeneScore]
    # Orders in which to give the units each other's genes, within the strata.
    shuffles: Relabellings

    def resample(self, concordance: Callable[[Ints], float], share: Share) -> Tallies:
        """Return the `concordance` of each order of the units in this share of the shuffles."""
        return {"concordance": null_distribution(concordance, self.shuffles, share, 1)[:, 0]}

    def permutation_p(self, observed: float, null: Floats) -> float:
        """Return the p-value of a concordance, from those of the shuffles."""
        as_good = int(np.sum(null >= observed - 1e-12))
        return float(self.shuffles.p_value(as_good, len(null)))

    def description(self) -> dict[str, Any]:
        """Return what a report says of the data that were learnt from, and of the folds."""
        experiment = self.validation.experiment
        score = self.scores[0]
        return self.validation.description() | {
            "units": len(experiment.units),
            "averaged": experiment.units.replicates.max() > 1,
            "strata": score.endpoint.strata.max() + 1,
            "within_subjects": experiment.units.within_subjects,
            # Genes are centred within every stratum, even a matched pair.
            "removed": [experiment.design.block] if experiment.design.block else [],
            "usable_genes": len(self.data.genes),
            "gene_counts": score.gene_counts,
            "folds": score.nest.folds.max() + 1,
            "permutations": self.shuffles.count,
        }


def _endpoints(experiment: Experiment) -> list[Endpoint]:
    """Return what the scores predict. Raise InputError if there are too few events or samples."""
    outcome = experiment.unit_outcome
    strata = codes(experiment.strata)
    if isinstance(outcome, Survival):
        times, events = outcome.values.T
        if (n_events := int(events.sum())) < FEWEST_EVENTS:
            raise InputError(f"A score of genes needs {FEWEST_EVENTS} events, not {n_events}.")
        return [TimeToEvent(times, events > 0, strata)]
    experiment.require_group_sizes(FEWEST_IN_CLASS)
    classes = [1] if len(outcome.levels) == 2 else range(len(outcome.levels))
    return [Membership(np.zeros(len(strata)), outcome.conditions == k, strata) for k in classes]


def _folds(validation: Validation, endpoints: list[Endpoint], spec: Scoring, seed: int) -> Ints:
    """Return each unit's fold, as repeats x units.

    Each fold gets its share of every outcome, and of every stratum that may be split.
    """
    units = validation.experiment.units
    strata = endpoints[0].strata
    cv_groups = validation.cv_groups[units.first_sample]
    groups_in = np.bincount(np.unique(np.column_stack([strata, cv_groups]), axis=0)[:, 0])
    split = np.where(groups_in[strata] > 1, strata, -1)
    kinds = codes(np.column_stack([split, *(each.events for each in endpoints)]))[units.of_sample]
    generator = np.random.default_rng([seed, 0, 1])
    draws = [validation.test_sets(kinds, spec.folds, generator, 0) for _ in range(spec.repeats)]
    return np.argmax(draws, axis=1)[:, units.first_sample]


def _curves(column: Floats) -> Floats:
    """Return units x columns that span any function of few values, or else a spline."""
    if len(np.unique(column)) <= CURVE_DF + 1:
        return np.eye(CURVE_DF + 1)[codes(column)]
    return natural_spline(column, quantile_knots(column, CURVE_DF))


def _within(experiment: Experiment) -> str:
    """Return the words that name the strata in a message, if there are any."""
    design = experiment.design
    stratum = design.subject if experiment.units.within_subjects else design.block
    return f" within one '{stratum}'" if stratum else ""


def _covariates(experiment: Experiment, names: Sequence[str]) -> tuple[Floats, Floats]:
    """Return units x standardized columns for the model, and the basis to adjust genes for."""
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


def set_up(job: Job, spec: Scoring, covariates: Sequence[str] = ()) -> GeneScores:
    """Set up the scores that add to the named covariates.

    Raise InputError if the samples cannot bear it, or if the outcome is confounded.
    """
    validation = job.experiment.validation()
    experiment = validation.experiment
    endpoints = _endpoints(experiment)
    validation.refuse_confounding()
    strata = endpoints[0].strata
    columns, basis = _covariates(experiment, covariates)

    data = experiment.select_samples(job.data)
    values = experiment.units.average(data.values)
    observed = np.flatnonzero(observed_count(values) >= len(strata) / 2)
    genes = Genes.adjusted(values[observed], strata, basis)
    if not len(genes.kept):
        raise InputError(f"No gene has half of its values and varies{_within(experiment)}.")

    folds = _folds(validation.across_cohorts(), endpoints, spec, job.seed)
    nest = NestedFolds.of(folds)
    if validation.cohorts is not None:
        nest = NestedFolds.around(validation.cohorts[experiment.units.first_sample], folds[0])
    gene_counts = np.unique(np.minimum(spec.gene_counts, len(genes.kept)))
    scores = [GeneScore(each, genes, nest, gene_counts, columns, basis) for each in endpoints]
    if not all(len(score.pairs) for score in scores):
        raise InputError(f"No fold has two outcomes that can be compared{_within(experiment)}.")
    n_permutations = spec.shuffles(genes.values.size)
    order = np.arange(len(strata))
    shuffles = Relabellings(order, strata, n_permutations=n_permutations, seed=job.seed, symmetry=1)
    return GeneScores(validation, data.take_genes(observed[genes.kept]), scores, shuffles)
