"""Whether the genes add anything to the clinical covariates."""

from dataclasses import replace

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job, Tallies
from eigenarray.analysis.scoring.setup import GeneScores, set_up
from eigenarray.core.arrays import Ints
from eigenarray.core.parallel import Share
from eigenarray.core.results import Findings
from eigenarray.design.experiment import FEWEST_TO_PREDICT
from eigenarray.design.participation import Requirement, to_test
from eigenarray.methods.prediction.added_value.spec import Spec


def requirement(spec: Spec) -> Requirement:
    """It needs every covariate, and enough of each class to leave some out."""
    return replace(to_test(spec.design, str(spec.against)), fewest_per_group=FEWEST_TO_PREDICT)


def check(job: Job, spec: Spec) -> None:
    """Refuse samples that are too few for the outcome or for the covariates."""
    set_up(job, spec, job.design.covariates)


def _with_genes(setup: GeneScores, order: Ints) -> float:
    return float(np.mean([s.concordance(s.validate(order).combined) for s in setup.scores]))


def resample(job: Job, spec: Spec, share: Share) -> Tallies:
    """Return the concordance of covariates and genes, under this share of the shuffles."""
    setup = set_up(job, spec, job.design.covariates)
    return setup.resample(lambda order: _with_genes(setup, order), share)


def _genes(setup: GeneScores) -> pd.DataFrame:
    shares = np.mean([each.shares_chosen(each.validate()) for each in setup.scores], axis=0)
    genes = pd.DataFrame({"chosen": shares}, setup.data.genes.index.rename("gene"))
    return genes[shares > 0].sort_values("chosen", ascending=False, kind="stable")


def compute(job: Job, spec: Spec) -> Findings:
    """The gain in cross-validated concordance when a gene score joins the covariates.

    For classes the concordance is the area under the ROC curve, averaged over each class against
    the rest. A gene is its regression on the covariates plus a residual, and only the residuals
    are used and shuffled (Winkler et al. 2014). The covariates so keep their link with the outcome
    and with the genes, and a gene that mirrors a covariate adds nothing.
    """
    null = job.resampled(resample, spec)["concordance"]
    setup = set_up(job, spec, job.design.covariates)
    alone = float(np.mean([each.concordance(each.clinical) for each in setup.scores]))
    both = _with_genes(setup, setup.shuffles.labels)
    headline = {
        "covariates_alone": alone,
        "with_genes": both,
        "gain": both - alone,
        "p_permutation": setup.permutation_p(both, null),
        "permutations": len(null),
    }
    tables = {
        "summary": pd.DataFrame([headline]),
        "genes": _genes(setup),
        "shuffles": pd.DataFrame({"gain": null - alone}),
    }
    about = {"headline": headline, "scores": len(setup.scores)}
    return Findings(tables, setup.description() | about)
