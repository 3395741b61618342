"""Predicts a patient's risk from the genes, and says how well."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from eigenarray.analysis.job import Job, Tallies
from eigenarray.analysis.prediction.setup import refuse_shared_subjects
from eigenarray.analysis.scoring.setup import GeneScores, set_up
from eigenarray.analysis.stored import training
from eigenarray.analysis.stored.file import MODEL_FILE, model_text, no_model_text
from eigenarray.analysis.stored.model import StoredModel
from eigenarray.analysis.stored.rules import LinearScore
from eigenarray.core.arrays import Floats
from eigenarray.core.parallel import Share
from eigenarray.core.results import Findings
from eigenarray.design.participation import Requirement, to_follow_up
from eigenarray.methods.prediction.risk_score.final import final_rule, held_out_trial
from eigenarray.methods.prediction.risk_score.groups import curves_of, validated_groups
from eigenarray.methods.prediction.risk_score.spec import Spec

LEVEL = 0.05
AT_CHANCE = "the risk score is no better than chance"


def requirement(spec: Spec) -> Requirement:
    """Samples with no follow-up are scored."""
    return replace(to_follow_up(spec.design), predicts=True)


def check(job: Job, spec: Spec) -> None:
    """Refuse too few events, and patients who are both learnt from and held out."""
    refuse_shared_subjects(job, job.experiment.sheet)
    set_up(job, spec)


def questions(job: Job, spec: Spec) -> Iterator[str]:
    """For `check`: what is asked, and what keeps the score from being stored or having groups."""
    yield "How well do the genes predict survival?"
    if why := training.obstacle([*job.data.fitted, *spec.prepare]):
        yield f"The final score will not be stored, since {why}."
    if job.experiment.strata.max() > 0:
        yield f"New samples get a score but no group: cut-offs hold within one {job.design.block}."


def resample(job: Job, spec: Spec, share: Share, setup: GeneScores | None = None) -> Tallies:
    """Return the concordance under this share of the shuffles."""
    setup = setup or set_up(job, spec)
    (score,) = setup.scores
    return setup.resample(lambda order: score.concordance(score.validate(order).scores), share)


def _validated_calls(setup: GeneScores, scores: Floats, groups: np.ndarray) -> pd.DataFrame:
    """A row for each sample, from its patient's score and group."""
    units = setup.validation.experiment.units.of_sample
    calls = {"role": "cross-validation", "predicted": groups[units], "score": scores[units]}
    return pd.DataFrame(calls | {"reason": ""}, setup.data.samples.index)


def _new_calls(job: Job, setup: GeneScores, model: StoredModel) -> pd.DataFrame:
    """The stored model's calls of the samples that were not learnt from."""
    new = ~job.data.samples.index.isin(setup.data.samples.index)
    calls = model.apply(training.as_read(job, job.data.samples.index[new]))
    return calls.assign(role=np.where(job.data.held_out[new], "held out", "no follow-up"))


def _genes(setup: GeneScores, rule: LinearScore, shares: Floats) -> pd.DataFrame:
    genes = pd.DataFrame({"weight": rule.weights, "mean": rule.centres}, rule.genes)
    genes["chosen"] = pd.Series(shares, setup.data.genes.index)
    return genes.rename_axis("gene")


def compute(job: Job, spec: Spec) -> Findings:
    """A compound covariate of Cox scores, cross-validated as a whole (Simon et al. 2011).

    The genes, their number, their weights and the cut-offs are chosen without the fold that they
    score. The concordance counts pairs within a fold, and its p-value comes from shuffling the
    patients' genes through the same procedure. A log-rank test of cross-validated groups would be
    too liberal, since each patient's group depends on the others' outcomes.
    """
    setup = set_up(job, spec)
    null = job.resampled(partial(resample, setup=setup), spec)["concordance"]
    (score,) = setup.scores
    follow_up = score.endpoint
    validated = score.validate()
    concordance = score.concordance(validated.scores)
    p = setup.permutation_p(concordance, null)
    headline = {
        "patients": len(follow_up.times),
        "events": int(follow_up.events.sum()),
        "concordance": concordance,
        "p_permutation": p,
    }
    at_chance = p > LEVEL or concordance <= 0.5
    groups = validated_groups(score.nest, validated, spec.risk_groups)
    curves = {"cross-validation": curves_of(follow_up.times, follow_up.events, groups, spec.levels)}
    summary = {"cross-validation": headline}

    assert job.design.survival
    rule = final_rule(setup, validated, spec.levels)
    model = StoredModel(
        training.learn_intake(job, setup.data, rule.genes, align=spec.align),
        rule,
        about={
            "predicts": job.design.survival.time,
            "samples": len(follow_up.times),
            "concordance": concordance,
            "p_permutation": p,
        },
        withheld=AT_CHANCE if at_chance else "",
    )
    new = _new_calls(job, setup, model)
    if trial := held_out_trial(job, new["score"], rule):
        summary["held out"], curves["held out"] = trial

    known = _validated_calls(setup, validated.scores.mean(axis=0), np.array(spec.levels)[groups])
    tables = {
        "summary": pd.DataFrame.from_dict(summary, orient="index").rename_axis("role"),
        "predictions": pd.concat([known, new[known.columns]]).rename_axis("sample"),
        "genes": _genes(setup, rule, score.shares_chosen(validated)),
        "curves": pd.concat(curves, names=["panel"]).reset_index("panel"),
        "shuffles": pd.DataFrame({"concordance": null}),
    }
    obstacle = training.obstacle(job.data.fitted)
    about = {
        "headline": headline,
        "held_out": summary.get("held out"),
        "at_chance": at_chance,
        "final": {"genes": len(rule.genes), "cutoffs": rule.cutoffs},
        "no_follow_up": np.sum(new["role"] == "no follow-up"),
        "refused": new.index[new["refused"]],
        "not_stored": obstacle,
    }
    stored = no_model_text(obstacle) if obstacle else model_text(model)
    return Findings(tables, setup.description() | about, {MODEL_FILE: stored})
