"""Which way round a plain table is, and which of its columns hold ids, words and values."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from eigenarray.core.arrays import Floats, median
from eigenarray.core.cells import is_missing, is_word, looks_numeric
from eigenarray.core.columns import plain
from eigenarray.core.errors import InputError
from eigenarray.io.formats.grid import Body

# Headings of columns that describe genes, for tables too short to be judged by their values.
ANNOTATION = re.compile(
    r"(gene|probe|probeset|transcript|entrez|entrezgene|hgnc|locuslink|ncbi|ncbigene|clone)?(id"
    r"|ids)?|(gene)?(symbol|name|description|title|length|start|end|biotype)|efflength|gc"
    r"|gccontent|chr|chrom|chromosome|strand|position|width|effectivelength"
    r"|total|sum|mean|average|median|basemean|aveexpr|log2?(foldchange|fc)|foldchange|lfcse|stat"
    r"|pvalue|padj|adjpval|qvalue|fdr"
)
FRACTION = re.compile(r"-?\d+[.,]\d+")
ID_HEADING = re.compile(r"(gene|probe)?(id|idref|symbol|name)?")
# The values of one sample, as Salmon, kallisto and RSEM write them.
ONE_SAMPLE = {"numreads", "estcounts", "expectedcount"}
GIVE_FOLDER = (
    "holds the quantities of one sample, and a study needs one such file a sample. Give the "
    "folder or archive that holds them all, in place of this file."
)
RSEM_ADVICE = "holds the quantities of one sample. Join the samples' counts into one table."
# Genes differ in level this many times more than samples do, unless the values are ratios.
PLAINLY_GENES = 3


def is_text(body: Body, column: int) -> bool:
    """Mostly words. One word among numbers, such as ND, marks gaps in a column of values."""
    cells = [cell for cell in body.cells(column) if not is_missing(cell)]
    words = list(filter(is_word, cells))
    gaps_only = len(set(words)) == 1 and len(cells) - len(words) > 1
    return 2 * len(words) > len(cells) and not gaps_only


def names_annotation(heading: str) -> bool:
    """Whether this is a heading that no sample would have."""
    name = plain(heading)
    return bool(name and ANNOTATION.fullmatch(name))


def _is_annotation(body: Body, column: int) -> bool:
    return names_annotation(body.header[column]) or is_text(body, column)


def _holds_measurements(body: Body, column: int, knselect_samples: Collection[str]) -> bool:
    cells = [cell for cell in body.cells(column) if not is_missing(cell)]
    if _is_annotation(body, column) or not all(map(looks_numeric, cells)):
        return False
    if set(cells) <= set(knselect_samples):
        return False
    whole = all(cell.isdecimal() for cell in cells)
    return (
        body.header[column] in knselect_samples or not whole or len(set(cells)) < 0.9 * len(cells)
    )


def id_column(body: Body, knselect_samples: Collection[str]) -> int:
    """The first, unless it holds row numbers, as R and pandas write them, or a sample's values."""
    first = next((c for c in range(len(body.header)) if any(body.cells(c))), 0)
    cells = body.cells(first)
    if any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1)):
        named_next = first + 1 < len(body.header) and _is_annotation(body, first + 1)
        return first + 1 if not body.header[first] and named_next else first
    if not _holds_measurements(body, first, knselect_samples):
        return first
    texts = [c for c in reversed(range(len(body.header))) if _is_annotation(body, c)]
    if not texts:
        raise InputError(
            f"{body.path}: the first column, '{body.header[first]}', holds values and not ids. "
            "Put the genes' ids first, under the heading 'gene'."
        )
    return max(texts, key=lambda column: len(set(body.cells(column))))


def refuse_misleading(body: Body) -> None:
    """Tables that would pass for a matrix of samples, and are none."""
    names = [plain(heading) for heading in body.header]
    if ("tpm" in names and ONE_SAMPLE & set(names)) or body.header[0] == "N_unmapped":
        raise InputError(f"{body.path} {RSEM_ADVICE if 'expectedcount' in names else GIVE_FOLDER}")
    if body.short_header and ID_HEADING.fullmatch(names[1]) and not is_text(body, 1):
        raise InputError(
            f"{body.path}: the rows have one cell more than the header, which would put numbers "
            f"under '{body.header[1]}' and shift every sample. Give each column a heading."
        )


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def refuse_headless(body: Body, ids: int, values: list[int]) -> None:
    """Samples may be named by numbers, but not under a heading that is shaped like the ids."""
    headings = [body.header[column] for column in values]
    fractions = sum(bool(FRACTION.fullmatch(heading)) for heading in headings)
    usual_shape = Counter(map(_shape, body.cells(ids))).most_common(1)[0][0]
    like_a_gene = "0" in usual_shape and _shape(body.header[ids]) == usual_shape
    if fractions > 0.7 * len(values) or (like_a_gene and all(map(looks_numeric, headings))):
        raise InputError(
            f"{body.path} seems to start with values. Add a first row that names the samples."
        )


def _spread(values: Floats) -> float:
    seen = values[~np.isnan(values)]
    return float(np.median(np.abs(seen - np.median(seen)))) if len(seen) else 0.0


def _rows_are_genes(values: Floats) -> bool:
    """Whether the rows differ in level far more than the columns do, and more than by noise."""
    levels = median(values, axis=1)
    noise = _spread(values - levels[:, None])
    return _spread(levels) > max(PLAINLY_GENES * _spread(median(values, axis=0)), noise)


def samples_in_rows(body: Body, ids: int, values: Floats) -> bool:
    """For a table that no sheet explains. Raises if its shape and its values leave it open."""
    heading = plain(body.header[ids])
    rows, columns = values.shape
    headed_samples = heading.startswith(("sample", "patient"))
    if heading.startswith(("gene", "probe")) or columns < 10:
        return False
    part = values[:: 1 + rows // 2000, :: 1 + columns // 2000]
    if _rows_are_genes(part):
        return False
    if _rows_are_genes(part.T) and (columns > rows or headed_samples):
        return True
    if columns > 2 * rows or (columns > rows and headed_samples):
        raise InputError(
            f"{body.path} has {rows:,} rows and {columns:,} columns of values, and either could "
            "be the samples. Give --samples-in rows or --samples-in columns."
        )
    return False
