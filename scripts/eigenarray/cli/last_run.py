"""Knows when a command would find everything as it left it, without reading a matrix.

Any doubt goes to Snakemake: only the very command that last succeeded in a folder is answered here.
"""

import hashlib
import json
import os
from argparse import Namespace
from contextlib import chdir
from pathlib import Path
from typing import Any

from eigenarray.core.errors import InputError
from eigenarray.core.source_files import PACKAGE, file_hash
from eigenarray.pipeline.fingerprint import ROOT
from eigenarray.pipeline.locks import FINISHED_RUN
from eigenarray.pipeline.results_folder import ResultsFolder
from eigenarray.pipeline.studies import plan

# These decide where and how fast jobs run, and not what they write.
OF_THE_MACHINE = {"cores", "slurm", "account", "partition"}


def _places(path: Path) -> list[str]:
    """Where it is and where it leads: a link's own name and folder decide a study too."""
    # Path.expanduser raises for a name such as ~data.
    expanded = Path(os.path.expanduser(path))  # noqa: PTH111
    return [str(path.parent.resolve() / path.name), str(expanded.resolve())]


def _command(options: Namespace) -> str:
    """The options, with each path as it stands now."""
    given = {key: value for key, value in vars(options).items() if key not in OF_THE_MACHINE}
    if "input" in given:
        given["input"] = Path(given["input"])
    return json.dumps(given, default=_places)


def _code() -> list[str]:
    """All of it, as it also chooses the defaults."""
    files = [ROOT / "Snakefile", *ROOT.glob("rules/*.smk"), *ROOT.glob("scripts/*.py")]
    files += [*ROOT.glob("config/*.yaml"), *PACKAGE.rglob("*.py"), *PACKAGE.glob("report/static/*")]
    return sorted(map(file_hash, files))


def _state(folder: Path, config: dict[str, Any]) -> str | None:
    """A digest of the studies, their jobs' receipts and the entry page; None if a job is due."""
    with chdir(folder):
        studies = plan(config, folder)
        jobs = [job for study in studies for job in study.jobs.values()]
        if not all(job.is_done() for job in jobs):
            return None
        results = ResultsFolder(folder, studies)
        entry_files = [results.path / "report.html", results.path / "scorecard.tsv"]
        entry_files += sorted(results.path.glob("_scripts/*"))
        parts = [
            [study.file.read_bytes() for study in studies],
            [(folder / job.receipt).read_bytes() for job in jobs],
            [(file.name, file.stat().st_mtime_ns) for file in entry_files],
            results.contents(),
            _code(),
            # Another installation ships its own studies.
            str(ROOT),
        ]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def remember(folder: Path, config: dict[str, Any], options: Namespace) -> None:
    """Note that this command has just run these studies to their end."""
    try:
        state = _state(folder, config)
    except (InputError, OSError):
        # A file was changed or taken away during the run.
        state = None
    record = {"command": _command(options), "config": config, "state": state}
    (folder / FINISHED_RUN).write_text(json.dumps(record), encoding="utf-8")


def is_as_left(folder: Path, options: Namespace) -> bool:
    """Whether this command was the last to succeed here, and nothing has changed since."""
    try:
        record = json.loads((folder / FINISHED_RUN).read_bytes())
        if not record["state"] or record["command"] != _command(options):
            return False
        return bool(record["state"] == _state(folder, record["config"]))
    except (InputError, OSError, ValueError):
        return False
