"""Which curve each sample is on: by a column, by another analysis's clusters, or by a gene."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.analysis.gene_models import testable
from eigenarray.analysis.job import Job, clusters_of
from eigenarray.core import columns, gene_names
from eigenarray.core.errors import InputError, listing, suggestion
from eigenarray.core.missing_words import ask_about_doubtful
from eigenarray.design.checks import declared_labels
from eigenarray.methods.patients.survival.spec import Panel


@dataclass(frozen=True)
class PatientGroups:
    """A label for each sample, which is empty if it is on no curve."""

    labels: pd.Series
    title: str
    # The label that the others are compared with. Default: the first.
    reference: str | None = None
    about: dict[str, Any] = field(default_factory=dict)


def _place_of(wanted: str, genes: pd.DataFrame) -> int:
    """The row with this id, or else the only one with this symbol, in any letter case."""
    if wanted in genes.index:
        return int(np.flatnonzero(genes.index == wanted)[0])
    symbols = gene_names.symbols(genes)
    named = [wanted.casefold() in gene_names.entries(cell.casefold()) for cell in symbols]
    places = np.flatnonzero(named)
    if len(places) > 1:
        raise InputError(
            f"Several rows have the symbol '{wanted}': {listing(genes.index[places])}. "
            "Give one of these ids as the panel's gene."
        )
    if not len(places):
        hint = suggestion(wanted, [*filter(None, symbols), *genes.index])
        raise InputError(f"No gene that is left after preparation is named '{wanted}'. {hint}")
    return int(places[0])


def _by_gene(sheet: pd.DataFrame, job: Job, wanted: str) -> PatientGroups:
    """Replicates are averaged first. A patient at the median counts as low."""
    gene = job.data.take_genes(np.array([_place_of(wanted, job.data.genes)]))
    name = gene_names.labels(gene.genes).iloc[0]
    experiment = job.experiment.subset(sheet.index)
    values = experiment.units.average(testable(gene, experiment).values)[0]
    median = pd.Series(values).median()
    if not (values > median).any():
        raise InputError(f"No patient is above the median of {name}, so it cannot split them.")
    sides = np.select([values > median, values <= median], ["high", "low"], "")
    labels = pd.Series(sides[experiment.units.of_sample], experiment.sheet.index)
    return PatientGroups(labels, f"By {name}", "low", {"gene": name, "cut": median})


def split_of(sheet: pd.DataFrame, job: Job, panel: Panel) -> PatientGroups:
    """The panel's split of these samples, whose survival is known."""
    if panel.gene:
        return _by_gene(sheet, job, panel.gene)
    if panel.clusters_from:
        clusters = clusters_of(job, panel.clusters_from, "samples")
        clusters = clusters.mask(clusters.str.isdigit(), "cluster " + clusters)
        labels = clusters.reindex(sheet.index, fill_value="")
        about = {"clusters_from": panel.clusters_from}
        return PatientGroups(labels, f"By the clusters in “{panel.clusters_from}”", about=about)
    if not panel.by:
        return PatientGroups(pd.Series("all", sheet.index), "All patients")
    cells = columns.column(sheet, panel.by)
    ask_about_doubtful(cells, declared_labels(job.design))
    reference = job.design.reference if panel.by == job.design.group else None
    return PatientGroups(cells, f"By {panel.by}", reference)
