"""Looks for batch effects: in the sheet's columns, and in the residuals of the test's model."""

from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.gene_models import factors_of_genes
from eigenarray.analysis.job import Job
from eigenarray.core import arrays
from eigenarray.core.arrays import Floats
from eigenarray.core.dataset import Dataset
from eigenarray.core.results import Findings
from eigenarray.design.comparison import tests_slopes
from eigenarray.design.independent import without_replicates
from eigenarray.design.observations import observations
from eigenarray.design.participation import experiment_of_test
from eigenarray.methods.quality.batches.columns import against_profiles, option_for, usable_columns
from eigenarray.methods.quality.batches.spec import Spec
from eigenarray.stats.models.hidden_factors import HiddenFactors
from eigenarray.stats.structure.decomposition import decompose

MOST_COMPONENTS = 5
# A strong factor holds this share of the residual variance, and this many times an even share.
STRONG_SHARE = 0.2
STRONG_RATIO = 2.5
# It lines up with the question if this share of its variance does, as when a batch lies 3 to 1.
LINED_UP = 0.2


def _components(values: Floats, n_components: int) -> tuple[Floats, Floats]:
    """Return samples x the leading principal components, and their fractions of the variance."""
    complete = values[arrays.complete(values)]
    filled = complete if len(complete) > len(values) / 2 else values
    found = decompose(np.nan_to_num(arrays.centred(filled)))
    scores = found.scores(n_components)
    return scores, found.fractions[: scores.shape[1]]


def _drivers(
    job: Job, data: Dataset, profiles: Floats
) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """Set the columns against profiles x samples. Also describe each column that drives any."""
    usable = usable_columns(job.experiment, data.samples)
    table = against_profiles(profiles, usable, job.experiment, data.samples)
    drivers = [
        {
            "column": name,
            "components": rows["component"],
            "shares": rows["share"],
            "option": option_for(usable[str(name)], job.design, data.samples),
        }
        for name, rows in table[table["drives"]].groupby("column", sort=False)
    ]
    return table, drivers


def _hidden(job: Job, spec: Spec) -> tuple[HiddenFactors, pd.DataFrame] | None:
    """Return the factors of the test's model, and their scores as samples x factors."""
    experiment = experiment_of_test(job.data, job.design)
    if experiment is None or tests_slopes(experiment) or job.data.scale in ("counts", "linear"):
        return None
    observed = observations(experiment)
    factors = factors_of_genes(job.data, experiment, observed, spec.hidden_factors or "auto")
    names = [f"factor_{number}" for number in range(1, len(factors.overlaps) + 1)]
    scores = pd.DataFrame(factors.scores[observed.units.of_sample], experiment.sheet.index, names)
    return (factors, scores) if names else None


def _described(job: Job, factors: HiddenFactors, scores: pd.DataFrame) -> list[dict[str, Any]]:
    """Return what the report says of each factor, with the columns that explain it."""
    data = without_replicates(job.data, job.experiment)
    data = data.take_samples(data.samples.index.isin(scores.index))
    table, _ = _drivers(job, data, scores.loc[data.samples.index].to_numpy().T)
    explaining = table[table["drives"]].groupby("component")["column"].agg(list)
    strong = max(STRONG_SHARE, STRONG_RATIO / factors.df)
    pairs = zip(factors.residual_shares, factors.overlaps, strict=True)
    return [
        {
            "share": share,
            "overlap": overlap,
            "is_strong": share >= strong,
            "lines_up": overlap >= LINED_UP,
            "columns": explaining.get(number, []),
        }
        for number, (share, overlap) in enumerate(pairs, 1)
    ]


def _with_components(job: Job, scores: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Floats]]:
    """Add the first two components, of the values as they are and without the factors' effects.

    The effects are fitted beside the design's own terms, which so keep their part.
    """
    experiment = experiment_of_test(job.data, job.design)
    assert experiment
    values = np.nan_to_num(arrays.centred(experiment.select_samples(job.data).values))
    blocks = pd.get_dummies(experiment.blocks).to_numpy(float)
    terms = np.hstack([scores, experiment.matrix, blocks])
    loadings = (values @ np.linalg.pinv(terms).T)[:, : scores.shape[1]]
    adjusted = values - loadings @ scores.to_numpy().T
    fractions = {}
    for suffix, matrix in (("", values), ("_adjusted", adjusted)):
        components, fractions[f"pc{suffix}"] = _components(matrix, 2)
        scores = scores.assign(**{f"pc{k + 1}{suffix}": components[:, k] for k in range(2)})
    return scores, fractions


def compute(job: Job, spec: Spec) -> Findings:
    """Test each column against each leading component, given the design's own columns.

    Hidden factors are those of `stats.models.hidden_factors`, as `test` would estimate them.
    """
    data = without_replicates(job.data, job.experiment)
    n_components = int(np.clip((len(data.samples) - 1) // 2, 1, MOST_COMPONENTS))
    components, fractions = _components(data.values, n_components)
    table, drivers = _drivers(job, data, components.T)
    summary: dict[str, Any] = {"fractions": fractions, "drivers": drivers, "factors": []}
    samples = pd.DataFrame(index=job.data.samples.index)
    if hidden := _hidden(job, spec):
        factors, samples = hidden
        summary["factors"] = _described(job, factors, samples)
        if spec.hidden_factors:
            samples, summary["plotted_fractions"] = _with_components(job, samples)
    in_order = job.data.samples.index[job.display_order()].intersection(samples.index, sort=False)
    return Findings({"columns": table, "samples": samples.loc[in_order]}, summary)
