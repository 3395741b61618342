"""The layout of `model.json`, and its translation to a model and back."""

from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from eigenarray.analysis.predicting import ClassifierName
from eigenarray.analysis.stored.intake import Intake
from eigenarray.analysis.stored.model import About, StoredModel
from eigenarray.analysis.stored.ranges import Ranges
from eigenarray.analysis.stored.reference import Reference
from eigenarray.analysis.stored.rules import Classes, LinearScore, Template
from eigenarray.analysis.stored.tissue import Tissue
from eigenarray.core.settings import Positive, Proportion, Scale, Settings
from eigenarray.core.state import FittedStep, from_plain, to_plain
from eigenarray.preparation.fitting import settings_of
from eigenarray.stats.learning.predictor import Predictor


class StoredStep(Settings):
    """A fitted step. Its genes are positions among those that are read; None is all of them."""

    settings: dict[str, Any]
    scale: Scale
    genes: list[Annotated[int, Field(ge=0)]] | None
    set_aside: list[Annotated[int, Field(ge=0)]]
    state: dict[str, Any]

    @classmethod
    def of(cls, step: FittedStep, read: pd.Index) -> Self:
        """The step as it is stored."""
        return cls(
            settings=step.settings,
            scale=step.scale,
            genes=None if step.genes.equals(read) else read.get_indexer(step.genes).tolist(),
            set_aside=np.flatnonzero(step.set_aside).tolist(),
            state=to_plain(step.state),
        )

    def fitted(self, read: pd.Index) -> FittedStep:
        """The reverse of `of`."""
        genes = read if self.genes is None else read[self.genes]
        set_aside = np.zeros(len(genes), bool)
        set_aside[self.set_aside] = True
        step = FittedStep(self.settings, self.scale, genes, set_aside, from_plain(self.state))
        if not settings_of(step).travels or not genes.is_unique:
            raise ValueError(f"the step {self.settings['step']} cannot be applied to a new sample")
        return step


class StoredPredictor(Settings):
    """A classifier, on (x - centre) * scale. It takes as many genes as it has centres."""

    classifier: ClassifierName | Literal["average"]
    centre: list[float]
    scale: list[float]
    offsets: list[float]
    state: dict[str, list[int] | list[float] | list[list[float]]]
    members: list["StoredPredictor"] = []

    @classmethod
    def entries(cls, plain: dict[str, Any]) -> dict[str, Any]:
        """Return the fields of this class, from what `Predictor.to_plain` gave."""
        arrays = {name: plain["arrays"][name] for name in ("centre", "scale", "offsets")}
        members = [cls.entries(member) for member in plain["members"]]
        return {
            "classifier": plain["classifier"],
            "state": plain["state"],
            "members": members,
        } | arrays

    def predictor(self) -> Predictor:
        """Return the predictor, which is yet to be checked."""
        return Predictor(
            classifier=self.classifier,
            genes=np.arange(len(self.centre)),
            centre=np.array(self.centre),
            scale=np.array(self.scale),
            offsets=np.array(self.offsets),
            state=from_plain(self.state),
            members=tuple(member.predictor() for member in self.members),
        )


class StoredClasses(StoredPredictor):
    """A predictor, with the names of its genes and classes, and what a call needs."""

    kind: Literal["classes"] = "classes"
    genes: Annotated[list[str], Field(min_length=1)]
    levels: Annotated[list[str], Field(min_length=2)]
    sharpness: Positive
    measure: Literal["confidence", "strength"]
    least: Proportion

    @classmethod
    def of(cls, rule: Classes) -> Self:
        """The rule as it is stored."""
        own = {name: value for name, value in vars(rule).items() if name != "predictor"}
        return cls(**cls.entries(rule.predictor.to_plain()), **own)

    def rule(self) -> Classes:
        """The reverse of `of`."""
        predictor = replace(self.predictor(), genes=np.arange(len(self.genes)))
        predictor.check(len(set(self.levels)))
        return Classes(self.genes, self.levels, predictor, self.sharpness, self.measure, self.least)


class Layout(Settings):
    """The entry `model` of the file."""

    about: About
    withheld: str
    rule: Annotated[StoredClasses | LinearScore | Template, Field(discriminator="kind")]
    # Each gene that is read, with its symbol.
    symbols: dict[str, str]
    scale: Scale
    genes: list[str]
    raw_steps: list[StoredStep]
    reference: Reference | None
    stand_ins: list[float | None] | None
    steps: list[StoredStep]
    ranges: Ranges | None
    marks: list[str]
    tissue: Tissue | None = None

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        needed = [*self.genes, *(self.reference.genes if self.reference else [])]
        if not set(self.rule.genes) <= set(self.genes) or not set(needed) <= set(self.symbols):
            raise ValueError("it uses genes that it does not read")
        if len(set(self.genes)) < len(self.genes):
            raise ValueError("it lists a gene twice")
        if self.stand_ins is not None and len(self.stand_ins) != len(self.symbols):
            raise ValueError("each gene that is read needs one stand-in")
        if self.ranges and len(self.ranges.means) != len(self.genes):
            raise ValueError("each gene needs one range")
        return self

    @classmethod
    def of(cls, model: StoredModel) -> Self:
        """The model as it is stored."""
        intake = model.intake
        read = intake.symbols.index
        stand_ins = intake.stand_ins
        return cls(
            about=model.about,
            withheld=model.withheld,
            rule=StoredClasses.of(model.rule) if isinstance(model.rule, Classes) else model.rule,
            symbols=intake.symbols.to_dict(),
            scale=intake.scale,
            genes=intake.genes,
            raw_steps=[StoredStep.of(step, read) for step in intake.raw_steps],
            reference=intake.reference,
            stand_ins=None if stand_ins is None else to_plain({"all": stand_ins})["all"],
            steps=[StoredStep.of(step, read) for step in intake.steps],
            ranges=intake.ranges,
            marks=intake.marks,
            tissue=intake.tissue,
        )

    def model(self) -> StoredModel:
        """The reverse of `of`."""
        symbols = pd.Series(self.symbols, dtype=str).rename_axis("gene")
        intake = Intake(
            symbols=symbols,
            scale=self.scale,
            genes=self.genes,
            raw_steps=[step.fitted(symbols.index) for step in self.raw_steps],
            reference=self.reference,
            stand_ins=None if self.stand_ins is None else np.array(self.stand_ins, dtype=float),
            steps=[step.fitted(symbols.index) for step in self.steps],
            ranges=self.ranges,
            marks=self.marks,
            tissue=self.tissue,
        )
        rule = self.rule.rule() if isinstance(self.rule, StoredClasses) else self.rule
        return StoredModel(intake, rule, self.about, self.withheld)
