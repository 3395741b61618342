"""The way from one new sample, as it was read, to the values that a rule was trained on."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from eigenarray.analysis.stored import scales
from eigenarray.analysis.stored.marks import marks_of
from eigenarray.analysis.stored.matching import matched
from eigenarray.analysis.stored.ranges import Ranges
from eigenarray.analysis.stored.reference import Reference
from eigenarray.analysis.stored.tissue import Tissue
from eigenarray.core.arrays import Bools, Floats
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.core.settings import Scale
from eigenarray.core.state import FittedStep
from eigenarray.preparation.run import apply_steps


@dataclass(frozen=True)
class Intake:
    """Match the genes, take the `raw_steps`, align on the reference, and take the other `steps`."""

    # The symbol, or "", of each gene that is read, by id.
    symbols: pd.Series
    # The scale that `steps` start from.
    scale: Scale
    # The genes that come out.
    genes: list[str]
    raw_steps: list[FittedStep] = field(default_factory=list)
    reference: Reference | None = None
    # For each gene that is read, what steps that need a whole array take in place of a gap.
    stand_ins: Floats | None = None
    steps: list[FittedStep] = field(default_factory=list)
    ranges: Ranges | None = None
    # Of the training samples, on the genes that are read.
    marks: list[str] = field(default_factory=list)
    tissue: Tissue | None = None

    @classmethod
    def plain(cls, symbols: pd.Series, scale: Scale) -> Self:
        """For a signature with no training data: its genes are only matched and converted."""
        return cls(symbols, scale, symbols.index.tolist())

    def trained_on(self, data: Dataset) -> Bools:
        """The samples that were in the training data, under whatever name."""
        if not self.marks:
            return np.zeros(len(data.samples), bool)
        values = matched(self.symbols, data).with_genes(self.symbols.index).values
        return np.isin(marks_of(values), self.marks)

    def tissue_doubts(self, data: Dataset) -> list[str]:
        """Return why each sample, as it was read, seems to be of another tissue; or ""."""
        return self.tissue.doubts(data) if self.tissue else [""] * len(data.samples)

    def prepared(self, data: Dataset) -> tuple[Floats, list[str]]:
        """Samples x `genes`, and for each sample why it was refused, or "".

        A refused sample keeps its values, unless it could not be brought onto the training scale.
        """
        of_tissue = self.tissue_doubts(data)
        data = matched(self.symbols, data)
        if not self.raw_steps:
            data = replace(data, layers={})
            # A scale that cannot be converted is a fault of the file, not of a sample.
            scales.converted(np.ones(1), data.scale, self.scale)
        values = np.full((len(data.samples), len(self.genes)), np.nan)
        reasons = [""] * len(values)
        for place in range(len(values)):
            try:
                values[place], doubt = self._one(data.take_samples(np.array([place])))
                reasons[place] = doubt or of_tissue[place]
            except InputError as error:
                reasons[place] = str(error)
        return values, reasons

    def _one(self, sample: Dataset) -> tuple[Floats, str]:
        sample = apply_steps(self.raw_steps, sample).with_genes(self.symbols.index)
        reference = self.reference
        floor = reference.lowest if reference and reference.floored else None
        values = scales.converted(sample.values[:, 0], sample.scale, self.scale, floor)
        doubt = ""
        if reference:
            rows = sample.genes.index.get_indexer(reference.genes)
            values, doubt = reference.onto_training(values, rows, self.scale)
        gaps = np.isnan(values)
        if self.stand_ins is not None:
            values = np.where(gaps, self.stand_ins, values)
        sample = replace(sample, values=values[:, None], scale=self.scale)
        # Aligning a sample that is nothing like the training data can give extreme values.
        with np.errstate(all="ignore" if doubt else None):
            sample = apply_steps(self.steps, sample)
        values = sample.values[sample.genes.index.get_indexer(self.genes), 0]
        values[np.isinf(values)] = np.nan
        values[gaps[self.symbols.index.get_indexer(self.genes)]] = np.nan
        return values, doubt or (self.ranges.doubt(values) if self.ranges else "")
