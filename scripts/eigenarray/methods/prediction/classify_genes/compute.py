"""Classifies genes by their profiles, as samples are classified by theirs."""

from eigenarray.analysis.job import Job
from eigenarray.analysis.predicting import Classifying, Predicting
from eigenarray.analysis.prediction import classification
from eigenarray.analysis.spec import Analysis
from eigenarray.core import columns
from eigenarray.core.dataset import Dataset
from eigenarray.core.results import Findings
from eigenarray.core.settings import Design
from eigenarray.design.participation import Requirement
from eigenarray.methods.prediction.classify_genes.spec import Spec

SHARED_SETTINGS = {*Predicting.model_fields, "permutations"} - set(Analysis.model_fields)


def _transposed(job: Job, spec: Spec) -> tuple[Job, Classifying]:
    """The same problem with genes in the samples' place."""
    data = job.data.take_genes((columns.column(job.data.genes, spec.by) != "").to_numpy())
    design = Design(group=spec.by)
    turned = Dataset.of(data.values.T, data.samples, data.genes, data.scale)
    shared = spec.model_dump(include=SHARED_SETTINGS)
    settings = Classifying(method=spec.method, design=design, repeats=1, **shared)
    of_genes = Job.of(turned, design, Requirement("group"), seed=job.seed, threads=job.threads)
    return of_genes, settings


def requirement(spec: Spec) -> Requirement:
    """It needs nothing of a sample, since the classes are those of genes."""
    return Requirement()


def check(job: Job, spec: Spec) -> None:
    """Refuse classes that cannot be cross-validated."""
    classification.setup_of(*_transposed(job, spec))


def compute(job: Job, spec: Spec) -> Findings:
    """The nested cross-validation of `classify`, on the transposed matrix.

    Classifiers are ranked by balanced error, the mean of the classes' error rates.
    """
    found = classification.classify(*_transposed(job, spec))
    tables = {name: found.tables[name] for name in spec.tables()}
    tables["genes"] = (
        found.tables["predictions"]
        .rename_axis("gene")
        .drop(columns=["role", "refused", "reason"])
        .sort_values("confidence", kind="stable")
    )
    errors = found.tables["summary"]["balanced_error"].loc[spec.classifiers]
    return Findings(tables, found.summary | {"rank": errors.round(12).rank(method="min").to_dict()})
