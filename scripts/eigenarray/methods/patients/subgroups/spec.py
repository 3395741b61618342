"""The settings and outputs of subgroups."""

from typing import Literal

from pydantic import field_validator

from eigenarray.analysis.signature_settings import SignatureContrast
from eigenarray.analysis.spec import Analysis
from eigenarray.core.settings import Distance, Name, Where


class Spec(Analysis):
    """Splits samples in two on one signature, and shows how much that depends on its size.
    The design's group is used only to score the split."""

    heading = "Subgroups"
    matrices = {"matrix"}

    method: Literal["subgroups"]
    tree: Name = "cluster"
    """The `cluster` analysis whose gene tree, distance and linkage are used."""
    distance: Distance | None = None
    """Between the samples, in place of that analysis's."""
    signature: SignatureContrast
    """Chooses the genes. It may not use the samples that are split."""
    split: Where
    """The samples to split."""
    names: tuple[str, str] | None = None
    """For the half that is higher in the signature, and for the other. Default: 1 and 2."""
    score: Where = {}
    """Of the split samples, those that are compared with the design's group. Default: all."""
    beside: Where | None = None
    """Samples to draw alongside."""

    @field_validator("names")
    @classmethod
    def _distinct(cls, names: tuple[str, str] | None) -> tuple[str, str] | None:
        if names and len(set(names) - {"", "beside"}) < 2:
            raise ValueError("give two different names, neither of them 'beside'")
        return names

    def needs(self) -> dict[str, str]:
        """The clustering whose gene tree gives the signature."""
        return super().needs() | {self.tree: "gene_tree"}

    def tables(self) -> list[str]:
        """The split, its genes, values and tree, and the splits on other signatures."""
        return ["samples", "genes", "matrix", "sample_tree", "sensitivity"]

    def figures(self) -> dict[str, str]:
        """The split's heat map, and how it fares with the signature's size."""
        return {"subgroups": "matrix", "sensitivity": "sensitivity"}
