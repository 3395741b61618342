"""Recognises what a folder or an archive holds, and makes one sample of each file."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError, listing
from eigenarray.core.notes import Note
from eigenarray.io.affymetrix.arrays import RMA_IS_JOINT, cel_samples, with_expression
from eigenarray.io.formats import agilent, htseq, illumina, scanner, star, transcripts
from eigenarray.io.formats.files import TextFile, decoded
from eigenarray.io.formats.folders import Entry, entries, sample_names
from eigenarray.io.formats.grid import Matrix
from eigenarray.io.formats.stacking import side_by_side
from eigenarray.io.spec import DatasetSettings


@dataclass(frozen=True)
class Kind:
    """A format with one file a sample. A file is known by its name, or else by how it starts."""

    title: str
    name: re.Pattern[str] | None = None
    start: re.Pattern[str] | None = None
    read: Callable[[TextFile], Matrix] | None = None
    # What is done with the samples together, and so must wait until they are chosen.
    finish: Callable[[Dataset, DatasetSettings], Dataset] | None = None


CEL = Kind("Affymetrix CEL", re.compile(r".+\.cel", re.IGNORECASE), finish=with_expression)
STAR = Kind("STAR", star.NAME, star.START, star.read_counts, star.on_one_strand)
KINDS = [
    CEL,
    Kind("Agilent", None, agilent.START, agilent.read_array),
    Kind("Illumina", None, illumina.START, illumina.read_summary),
    Kind("Salmon", *transcripts.SALMON, transcripts.read_salmon, transcripts.to_genes),
    Kind("kallisto", *transcripts.KALLISTO, transcripts.read_kallisto, transcripts.to_genes),
    STAR,
    Kind("HTSeq", None, htseq.START, htseq.read_counts, htseq.genes_only),
]
# These start as a sample's file does, and are written beside one.
BY_PRODUCTS = re.compile(
    r".*quant\.genes\.sf|bs_abundance_\d+\.tsv|.*control[ _]?(probe|gene)[ _]?profile.*",
    re.IGNORECASE,
)


def _file_name(entry: Entry) -> str:
    return re.sub(r"\.gz$", "", entry.name.name, flags=re.IGNORECASE)


def _kind_of(entry: Entry) -> Kind | None:
    name = _file_name(entry)
    if named := next((kind for kind in KINDS if kind.name and kind.name.fullmatch(name)), None):
        return named
    # The head may end within a character, and all that is looked for is ASCII.
    head = entry.head().replace(b"\0", b"").decode("ascii", errors="ignore")
    return next((kind for kind in KINDS if kind.start and kind.start.match(head)), None)


@dataclass(frozen=True)
class Contents:
    """The samples' files by their kind, and the other files."""

    kinds: dict[Entry, Kind]
    others: list[Entry]


@contextmanager
def contents(source: Path, apart: Collection[Path] = ()) -> Iterator[Contents]:
    """What the folder or archive holds, `apart` from files that have another role in the study."""
    taken = {path.resolve() for path in apart}
    with entries(source) as found:
        kinds = {
            entry: _kind_of(entry)
            for entry in found
            if entry.path.resolve() not in taken and not BY_PRODUCTS.fullmatch(_file_name(entry))
        }
        yield Contents(
            {entry: kind for entry, kind in kinds.items() if kind},
            [entry for entry, kind in kinds.items() if not kind],
        )


def _one_kind(source: Path, held: Contents) -> Kind:
    examples = {kind: entry for entry, kind in reversed(held.kinds.items())}
    if len(examples) > 1:
        both = " and ".join(f"{entry.path} ({kind.title})" for kind, entry in examples.items())
        raise InputError(f"{source} holds files of several kinds: {both}. Keep one kind in it.")
    if examples:
        return next(iter(examples))
    if any(scanner.ARRAY_FILE.search(entry.name.name) for entry in held.others):
        raise InputError(f"{source} holds two-colour arrays. {scanner.GIVE_TARGETS}")
    present = listing(entry.name for entry in held.others) or "nothing"
    raise InputError(
        f"{source} holds no sample's file of these kinds: {', '.join(k.title for k in KINDS)}. "
        f"It has {present}. If one of those is the matrix, give that file."
    )


def _shape(entry: Entry) -> str:
    return re.sub(r"\d+", "0", _file_name(entry))


def _beside_samples(held: Contents) -> list[Entry]:
    """Return the other files that have the folder and the suffix of a sample's file."""

    def place(entry: Entry) -> tuple[PurePath, str]:
        return entry.name.parent, Path(_file_name(entry)).suffix

    places = set(map(place, held.kinds))
    return [entry for entry in held.others if place(entry) in places]


def damaged_samples(held: Contents) -> list[Entry]:
    """Return the other files that are named like the samples', or lie empty beside them."""
    shapes = set(map(_shape, held.kinds))
    empty = {entry for entry in _beside_samples(held) if not entry.head()}
    return [entry for entry in held.others if _shape(entry) in shapes or entry in empty]


def _passed_over(held: Contents, kind: Kind) -> list[Note]:
    """A note on the files beside the samples'. Raises if one is named alike, or is empty."""
    for entry in damaged_samples(held):
        # Names a cut gzip file or a lost link as such.
        entry.read()
        raise InputError(
            f"{entry.path} is named like the {kind.title} files beside it, and is not one. "
            "Replace it, or move it away."
        )
    near = [entry.name for entry in _beside_samples(held)]
    text = f"These are no {kind.title} files, and were passed over: {listing(near)}."
    return [Note(text)] if near else []


def _samples(files: list[Entry], kind: Kind) -> Iterator[tuple[Path, Matrix]]:
    assert kind.read
    unfinished = []
    for entry, name in zip(files, sample_names(files), strict=True):
        file = decoded(entry.path, entry.read())
        if not file.text.endswith(("\n", "\r")):
            unfinished.append(entry.path)
        found = kind.read(file)
        # Only a file of several arrays names its samples.
        if len(found.samples) == 1:
            found.samples = found.samples.set_axis([name])
        yield entry.path, found
    if 0 < len(unfinished) <= len(files) / 2:
        raise InputError(
            f"{unfinished[0]} stops within its last line, unlike the other files. Is it cut? "
            "Copy it again, or end that line."
        )


def read_sample_files(settings: DatasetSettings) -> Matrix:
    """The samples of the folder or archive that is the study's `matrix`, yet to be finished."""
    source = settings.source
    apart = [path for _, path in settings if isinstance(path, Path)]
    with contents(source, apart) as held:
        kind = _one_kind(source, held)
        notes = _passed_over(held, kind)
        if kind is CEL and settings.each_alone:
            raise InputError(f"{source} holds CEL files. {RMA_IS_JOINT}")
        if kind is CEL:
            found = cel_samples(source)
        else:
            found = side_by_side(_samples(list(held.kinds), kind))
            notes.insert(0, Note(f"The samples are from {len(held.kinds):,} {kind.title} files."))
    return replace(found, notes=notes + found.notes, finish=kind.finish)
