"""What all of a page's views share: the lists of genes and samples, and each gene's values."""

import shutil
from pathlib import Path
from typing import Any

from eigenarray.core import gene_names
from eigenarray.core.arrays import chunks
from eigenarray.core.dataset import Dataset
from eigenarray.core.settings import Design
from eigenarray.design.checks import levels_of
from eigenarray.plotting.palette import PALETTE
from eigenarray.report.explorers import packed

VALUES_PER_FILE = 200_000
ANNOTATIONS_SHOWN = 2


def shown_annotation(data: Dataset) -> list[str]:
    """The symbol and the title before anything else."""
    return gene_names.naming_first(data.genes)[:ANNOTATIONS_SHOWN]


def _naming(data: Dataset) -> dict[str, Any]:
    """The columns that name a gene, by their places among those that tables show."""
    shown = shown_annotation(data)
    title = gene_names.title_column(data.genes)
    other_ids = [name for name in gene_names.id_columns(data.genes) if name not in shown]
    further = [name for name in data.genes if name not in shown + other_ids]
    return {
        "annotation": [[name, data.genes[name].tolist()] for name in shown],
        "symbolColumn": 0 if gene_names.symbol_column(data.genes) else None,
        "titleColumn": shown.index(title) if title else None,
        "blanks": sorted(gene_names.BLANKS),
        "otherIds": [[name, data.genes[name].tolist()] for name in other_ids],
        "furtherAnnotation": [[name, data.genes[name].tolist()] for name in further],
    }


def _genes_per_file(data: Dataset) -> int:
    return max(VALUES_PER_FILE // len(data.samples), 1)


def shared_data(data: Dataset, design: Design) -> dict[str, Any]:
    """What the page's scripts know of the study: its genes, samples, sheet and design."""

    def levels(name: str) -> list[str]:
        return levels_of(data, design, name)

    return {
        "genes": data.genes.index.tolist(),
        **_naming(data),
        "samples": data.samples.index.tolist(),
        "sheet": [[name, cells.tolist(), levels(name)] for name, cells in data.samples.items()],
        "design": design.model_dump(include={"group", "time", "series", "subject", "outcome"}),
        "shown": design.shown,
        "scale": data.scale,
        "palette": PALETTE,
        "genesPerFile": _genes_per_file(data),
    }


def write_values(data: Dataset, folder: Path) -> None:
    """As scripts, which a page opened from a file may load on demand; it may not fetch data."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, part in enumerate(chunks(len(data.genes), _genes_per_file(data))):
        encoded = packed(data.values[part].astype("<f4", order="C"))
        (folder / f"{number}.js").write_text(f'report.receiveValues({number}, "{encoded}");\n')
