"""Predicts the class of a sample, and says how often that goes wrong."""

from collections.abc import Iterator

from eigenarray.analysis.job import Job, Tallies
from eigenarray.analysis.prediction import classification, final
from eigenarray.core.parallel import Share
from eigenarray.core.results import Findings
from eigenarray.design.participation import Requirement, to_predict
from eigenarray.methods.prediction.classify.spec import Spec


def requirement(spec: Spec) -> Requirement:
    """Require what a predictor needs of a sample, but keep unlabelled ones, to be predicted."""
    return to_predict(spec.design, unlabelled=True)


def check(job: Job, spec: Spec) -> None:
    """Refuse classes that cannot be cross-validated."""
    classification.setup_of(job, spec)


def questions(job: Job, spec: Spec) -> Iterator[str]:
    """Yield the lines that the command prints: what is predicted, and whether it is stored."""
    setup = classification.setup_of(job, spec)
    yield f"How well do the genes predict {job.design.group}?"
    if why := final.why_not_storable(setup, spec.classifiers, spec.prepare):
        yield f"The final predictor will not be stored, since {why}."
    else:
        yield "The final predictor will be stored, as model.json."


def resample(job: Job, spec: Spec, share: Share) -> Tallies:
    """Return the balanced errors under this share of the shuffles."""
    return classification.resample(job, spec, share)


def compute(job: Job, spec: Spec) -> Findings:
    """Nested cross-validation, with genes chosen inside every fold (Ambroise and McLachlan 2002).

    The balanced error is the mean of the classes' error rates. Its p-value is (b + 1) / (B + 1),
    where b of B shuffles of the labels do as well through the same procedure. Held-out and
    unlabelled samples are called by the predictor fitted to all training samples, which is
    stored as `model.json`.
    """
    return classification.classify(job, spec, with_model=True)
