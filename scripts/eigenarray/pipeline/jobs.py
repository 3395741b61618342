"""One job as planned, its receipt, and the one judge of whether it must run."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eigenarray.core.errors import InputError, listing
from eigenarray.core.source_files import file_hash
from eigenarray.pipeline.fingerprint import digest
from eigenarray.pipeline.resources import Request

# Within the folder that a job's files are named from.
RECEIPTS = "_data/receipts"


@dataclass(frozen=True)
class JobPlan:
    """Its paths start from the working folder.

    Snakemake judges a large file or a folder by its date, and knows only the outputs that a rule
    can name. So the rules take their data as `ancient`, and `jobs_due` decides what runs.
    """

    receipt: str
    # The receipts of the jobs whose files it reads.
    follows: list[str]
    writes: list[str]
    # Changes with the settings, input files and code that decide its result.
    fingerprint: str
    request: Request
    group: str | None = None

    @property
    def terms(self) -> dict[str, Any]:
        """Return the arguments of `receipt_of`, for the job's script."""
        names = ("receipt", "follows", "writes", "fingerprint")
        return {name: getattr(self, name) for name in names}


def _content(path: Path) -> str | None:
    """Return the hash of a file or of a folder's files, or None if there is no such thing."""
    if path.is_dir():
        return digest([(file.name, _content(file)) for file in sorted(path.glob("[!.]*"))])
    return file_hash(path) if path.is_file() else None


def receipt_of(
    working: Path, receipt: str, follows: list[str], writes: list[str], fingerprint: str
) -> dict[str, Any]:
    """Return what a job's receipt would say of its inputs and outputs as they are now."""
    folder = Path(receipt).parents[2]
    return {
        "fingerprint": fingerprint,
        "inputs": [_content(working / file) for file in follows],
        "outputs": {
            str(Path(file).relative_to(folder)): _content(working / file) for file in writes
        },
    }


def _stored(receipt: Path) -> dict[str, Any]:
    """Return a receipt's content, which is empty if it is missing or damaged."""
    try:
        content = json.loads(receipt.read_bytes())
        return dict(content, outputs=dict(content["outputs"]))
    except (OSError, ValueError, TypeError, KeyError):
        return {}


def jobs_due(working: Path, jobs: list[JobPlan]) -> set[str]:
    """Return the receipts of the jobs that must run. Each job comes after those that it follows.

    A job is done if it ran as it would now, on the files that are there now, and all that it
    wrote is as it left it. Dates play no part.
    """
    due: set[str] = set()
    for job in jobs:
        stored = _stored(working / job.receipt)
        may_be_done = stored.get("fingerprint") == job.fingerprint and due.isdisjoint(job.follows)
        if not may_be_done or stored != receipt_of(working, **job.terms):
            due.add(job.receipt)
    return due


def changed_files(folder: Path, among: list[str] | None = None) -> list[Path]:
    """Return the files of a study's folder that are missing, or not as their jobs wrote them.

    `among` limits it to these files, as named from the folder.
    """
    receipts = map(_stored, sorted(folder.glob(f"{RECEIPTS}/*.json")))
    written = [item for receipt in receipts for item in receipt.get("outputs", {}).items()]
    written = [(file, content) for file, content in written if not among or file in among]
    return [folder / file for file, content in written if _content(folder / file) != content]


def refuse_edited(folder: Path) -> None:
    """Raise InputError if a run would overwrite a person's work on a result in this study's folder.

    An emptied file holds no work, and `_data` is not for people, so those are just made again.
    """
    results = (file for file in changed_files(folder) if not file.is_relative_to(folder / "_data"))
    if edited := [file for file in results if file.exists() and file.stat().st_size]:
        raise InputError(
            f"These results were changed after they were written: {listing(edited)}.\n"
            "Rename a file to keep your version, or delete it. The next run then makes it again."
        )
