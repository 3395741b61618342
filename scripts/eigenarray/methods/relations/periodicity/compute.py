"""Genes that cycle in one or more series, and the phase at which each peaks."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job
from eigenarray.core import arrays, columns
from eigenarray.core.arrays import Floats, Ints
from eigenarray.core.dataset import LOG2_PER_UNIT, Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.parallel import with_progress
from eigenarray.core.results import Findings
from eigenarray.design.independent import without_replicates
from eigenarray.methods.relations.periodicity.phases import (
    agreement,
    arcs_of,
    earlier_results,
    turned_to,
)
from eigenarray.methods.relations.periodicity.spec import SeriesSettings, Spec
from eigenarray.stats.models import periodicity
from eigenarray.stats.models.periodicity import FourierScore, Series
from eigenarray.stats.nulls.shuffling import Within, shuffled
from eigenarray.stats.structure.decomposition import angle

FEWEST_TIMES = 6
MOST_DRAWN = 5000


def _series(job: Job, own: Ints, settings: SeriesSettings, known: Ints) -> Series:
    """The series of these samples, centred and with its range of periods settled."""
    values = job.data.values[:, own]
    times = columns.numbers(job.data.samples.iloc[own], str(job.design.time))
    if np.isnan(times).any() or len(np.unique(times)) < FEWEST_TIMES:
        raise InputError(
            f"The series of '{job.data.samples.index[own[0]]}' needs a time for every sample, and "
            f"at least {FEWEST_TIMES} different ones. List the usable series under 'series'."
        )
    if settings.spike_fold:
        if job.data.scale not in LOG2_PER_UNIT:
            raise InputError("spike_fold needs values on a log scale.")
        step = np.log2(settings.spike_fold) / LOG2_PER_UNIT[job.data.scale]
        values = periodicity.without_spikes(values, step)
    values = arrays.centred(values)
    guides = values[known >= 0] if (known >= 0).any() else values
    period = settings.period or periodicity.estimate_period(guides, times)
    margin = settings.margin
    if margin is None:
        margin = periodicity.default_margin(period, times)
    if margin >= period:
        raise InputError(f"The margin {margin:g} must be less than the period {period:g}.")
    return Series(values, times, (period - margin, period + margin), settings.weight)


def _passing_when_shuffled(
    all_series: list[Series], known: Ints, scores: Floats, within: Within, spec: Spec, seed: int
) -> Floats:
    """For each score, the mean number of shuffled genes that reach it."""
    scorer = FourierScore(all_series, known)
    passing = np.zeros(len(scores))
    for shuffle in with_progress(range(spec.shuffles)):
        generator = np.random.default_rng([seed, shuffle])
        copies = [arrays.centred(shuffled(s.values, within, generator)) for s in all_series]
        if not spec.known:
            # Every gene had a say in the alignment, so the shuffled ones get theirs too.
            pairs = zip(all_series, copies, strict=True)
            scorer = FourierScore([replace(s, values=copy) for s, copy in pairs], known)
        null = np.sort(np.abs(scorer.vectors(copies)))
        passing += len(null) - np.searchsorted(null, scores)
    # As for a sampled p-value, one more keeps the estimate from ever being 0.
    return (passing + 1) / spec.shuffles


def _phase_names(vectors: periodicity.Vectors, known: Ints, names: list[str]) -> np.ndarray:
    """The class of known genes whose mean direction is nearest."""
    directions = np.array([vectors[known == phase].sum() for phase in range(len(names))])
    angles_apart = np.abs(np.angle(vectors[:, None] * directions.conj()))
    return np.array(names)[angles_apart.argmin(axis=1)]


def _chosen_series(job: Job, spec: Spec, labels: np.ndarray) -> dict[str, SeriesSettings]:
    if not spec.series:
        return {name: SeriesSettings() for name in columns.levels(labels)}
    # Raises if the sheet has no such series.
    columns.chosen(job.data.samples, {str(job.design.series): list(spec.series)})
    return spec.series


def _ranked_genes(
    all_series: list[Series], known: Ints, phase_names: list[str], ids: pd.Index
) -> pd.DataFrame:
    """Each gene's score and phase, the highest score first."""
    vectors = FourierScore(all_series, known).vectors([series.values for series in all_series])
    genes = pd.DataFrame(
        {"score": np.abs(vectors), "angle": angle(vectors.real, vectors.imag)}, ids
    )
    if phase_names:
        genes["phase"] = _phase_names(vectors, known, phase_names)
    genes = genes.sort_values("score", ascending=False, kind="stable")
    genes.insert(0, "rank", np.arange(1, len(genes) + 1))
    return genes


def _by_phase(genes: pd.DataFrame, spec: Spec) -> pd.Index:
    """In order of their peak, from the start of the first arc, so that no phase is cut in two."""
    start = next(iter(spec.arcs.values()), 0)
    return ((genes["angle"] - start) % 360).sort_values(kind="stable").index


def _null_table(
    all_series: list[Series], known: Ints, genes: pd.DataFrame, spec: Spec, seed: int
) -> pd.DataFrame:
    """At each gene's score, how many real and how many shuffled genes reach it."""
    scores = genes["score"].to_numpy()
    null = pd.DataFrame({"score": scores, "observed": genes["rank"].to_numpy()})
    for within in ("genes", "matrix"):
        passing = _passing_when_shuffled(all_series, known, scores, within, spec, seed)
        null[f"shuffled_within_{within}"] = passing
    return null


def _q_values(null: pd.DataFrame) -> Floats:
    """For each gene, the least false discovery rate of any list that holds it."""
    fdr = (null["shuffled_within_genes"] / null["observed"]).to_numpy()
    return np.minimum.accumulate(fdr[::-1])[::-1].clip(max=1)


def _centred_by_series(data: Dataset, labels: np.ndarray) -> pd.DataFrame:
    matrix = data.matrix_table().copy()
    for name in np.unique(labels):
        matrix.iloc[:, labels == name] = arrays.centred(data.values[:, labels == name])
    return matrix


def _periods(by_name: dict[str, Series], chosen: dict[str, SeriesSettings]) -> dict[str, Any]:
    """What a report says of each series's period."""
    periods = {name: np.mean(series.periods) for name, series in by_name.items()}
    lengths = {name: np.ptp(series.times) for name, series in by_name.items()}
    return {
        "periods": periods,
        "estimated": [name for name, settings in chosen.items() if settings.period is None],
        # A period near the length of the series is more likely a trend.
        "single_cycle": [name for name in periods if lengths[name] < 1.5 * periods[name]],
    }


def compute(job: Job, spec: Spec) -> Findings:
    """Rank the genes by their Fourier score (Spellman et al. 1998), against shuffled copies.

    In a series a gene has the vector sum(x(t) exp(2 pi i t / T)), averaged over periods T. The
    series' vectors are weighted, turned into line and added: the sum's length is the score, and
    its angle the phase. The false discovery rate at a score is shuffled over real genes above it.
    """
    measured = len(job.data.samples)
    data = without_replicates(job.data, job.experiment)
    job = replace(job, data=data)
    order = job.display_order()
    labels = job.labels(job.design.series) if job.design.series else np.full(len(order), "all")
    chosen = _chosen_series(job, spec, labels)
    phases = pd.Series("", data.genes.index)
    if spec.known:
        phases = columns.column(data.genes, spec.known)
    phase_names = columns.levels(phases)
    known = pd.Index(phase_names).get_indexer(phases)
    by_name = {
        name: _series(job, order[labels[order] == name], settings, known)
        for name, settings in chosen.items()
    }
    all_series = list(by_name.values())

    genes = _ranked_genes(all_series, known, phase_names, data.genes.index)
    null = _null_table(all_series, known, genes, spec, job.seed)
    genes["q_value"] = _q_values(null)
    called = min(spec.top, len(genes)) if spec.top else int((genes["q_value"] <= spec.fdr).sum())
    genes["periodic"] = genes["rank"] <= called
    compared = None
    if spec.compare_with:
        earlier = earlier_results(data.genes, spec.compare_with)
        genes["angle"] = turned_to(genes["angle"], earlier["angle"])
        compared = agreement(genes, earlier, spec.arcs)
    if spec.arcs:
        genes["phase"] = arcs_of(genes["angle"], spec.arcs)

    by_phase = _by_phase(genes.head(min(called, MOST_DRAWN)), spec)
    samples = pd.DataFrame({"scored": np.isin(labels, list(chosen))}, data.samples.index)
    tables = {
        "genes": genes,
        "samples": samples.iloc[order],
        "matrix": _centred_by_series(data, labels).loc[by_phase].iloc[:, order].round(4),
        "null": null,
    }
    summary = {
        "averaged": len(data.samples) < measured,
        "called": called,
        "drawn": len(by_phase),
        "at_cut": null.iloc[called - 1].to_dict() if called else None,
        **_periods(by_name, chosen),
        "compared": compared,
        "known": np.sum(known >= 0),
        "known_called": (phases[genes.index[:called]] != "").sum(),
    }
    return Findings(tables, summary)
