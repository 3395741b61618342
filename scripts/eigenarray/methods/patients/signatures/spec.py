"""The settings and outputs of signatures."""

from typing import Annotated, Literal

from pydantic import Field

from eigenarray.analysis.limits import MOST_GENES
from eigenarray.analysis.signature_settings import SignatureContrast
from eigenarray.analysis.spec import Analysis
from eigenarray.core.settings import Name


class Spec(Analysis):
    """Enlarges the nodes of a gene tree that are highest in given contrasts."""

    heading = "Signatures"
    matrices = {"matrix"}

    method: Literal["signatures"]
    tree: Name = "cluster"
    """The `cluster` analysis whose tree and matrix are used."""
    contrasts: Annotated[dict[str, SignatureContrast], Field(min_length=1)]
    """One for each signature, by its name."""
    max_genes: Annotated[int, Field(ge=2, le=MOST_GENES)] = 250
    """Larger nodes do not compete."""

    def needs(self) -> dict[str, str]:
        """The clustering whose gene tree is searched."""
        return super().needs() | {self.tree: "gene_tree"}

    def tables(self) -> list[str]:
        """The signatures' genes, the samples' order, and their values."""
        return ["genes", "samples", "matrix"]

    def figures(self) -> dict[str, str]:
        """A heat map of the signatures."""
        return {"signatures": "matrix"}
