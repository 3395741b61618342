"""Runs the Snakefile in a folder, with progress by stage and a plain account of any failure."""

import json
import os
import shlex
import shutil
import signal
import sys
import tempfile
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, nullcontext
from pathlib import Path
from typing import Any, TextIO

from eigenarray.cli import machine
from eigenarray.cli.passed_on import has_own_settings, is_question, with_absolute_profiles
from eigenarray.cli.slurm import cancel_leftovers, slurm_arguments, watching_slurm
from eigenarray.core.errors import DISK_FULL, InputError
from eigenarray.core.source_files import ROOT
from eigenarray.pipeline import locks
from eigenarray.pipeline.locks import STATE
from eigenarray.pipeline.plan import RESULTS
from eigenarray.pipeline.warm_start import forked_scripts, stop_jobs

UP_TO_DATE = "Everything is up to date."
ON_THIS_MACHINE = ("local", "dryrun", "touch")
FULL_DISK_SIGNS = (DISK_FULL, "No space left on device", "Disk quota exceeded")


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Keep other runs out. With none alive, a lock of Snakemake's can only be stale."""
    with ExitStack() as held:
        try:
            held.enter_context(locks.hold(folder / STATE / "command.lock") or nullcontext())
            if unused := locks.hold(folder / locks.WORKFLOW_LOCK):
                with unused:
                    shutil.rmtree(folder / ".snakemake/locks", ignore_errors=True)
        except BlockingIOError:
            raise InputError(
                f"Another run is working in {folder}. Wait for it, or choose another --out."
            ) from None
        yield


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def _ensure_a_cache(folder: Path) -> None:
    """Snakemake must write to the user's cache, so a read-only home gets one in the folder."""
    cache = _user_cache().absolute()
    nearest = next(path for path in (cache, *cache.parents) if os.access(path, os.F_OK))
    if not os.access(nearest, os.W_OK):
        os.environ["XDG_CACHE_HOME"] = str(folder / STATE / "cache")


def _is_one_word(path: Path | str) -> bool:
    return shlex.quote(str(path)) == str(path)


def _shared_place(folder: Path) -> Path:
    """A folder that other nodes see too, and whose path needs no quotes."""
    for place in (folder / STATE, _user_cache() / "eigenarray"):
        if _is_one_word(place):
            place.mkdir(parents=True, exist_ok=True)
            return place
    raise InputError(
        f"A cluster's jobs cannot start {sys.executable}, because of the characters in its path. "
        "Choose an --out whose path has no spaces or other special characters."
    )


@contextmanager
def _python_without_spaces(folder: Path, *, on_cluster: bool) -> Iterator[None]:
    """Reach this Python by a link if need be: Snakemake puts its path into commands unquoted."""
    python = sys.executable
    if _is_one_word(python):
        yield
        return
    with tempfile.TemporaryDirectory(dir=_shared_place(folder) if on_cluster else None) as links:
        link = Path(links, "environment")
        link.symlink_to(sys.prefix)
        sys.executable = str(link / os.path.relpath(python, sys.prefix))
        try:
            yield
        finally:
            sys.executable = python


@contextmanager
def _output_to(file: Path) -> Iterator[TextIO]:
    """Send all that this process and its children print to a file, and yield the terminal."""
    sys.stdout.flush()
    with (
        os.fdopen(os.dup(1), "w", errors="backslashreplace") as terminal,
        os.fdopen(os.dup(2), "w") as errors,
        file.open("ab") as target,
    ):
        os.dup2(target.fileno(), 1)
        os.dup2(target.fileno(), 2)
        try:
            yield terminal
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            os.dup2(terminal.fileno(), 1)
            os.dup2(errors.fileno(), 2)


@contextmanager
def _passing_on_interrupts() -> Iterator[None]:
    """End the jobs at Ctrl-C or SIGTERM. Snakemake would then return as if one had failed."""
    from snakemake.logging import logger

    interrupts = []

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        stop_jobs()
        raise KeyboardInterrupt

    def take_back_sigterm(record: object) -> bool:
        # Snakemake sets a handler of its own, which would wait for the jobs.
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, interrupt)
        return True

    before = {
        number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)
    }
    logger.addFilter(take_back_sigterm)
    try:
        yield
    finally:
        logger.removeFilter(take_back_sigterm)
        for number, handler in before.items():
            signal.signal(number, handler)
    if interrupts:
        raise KeyboardInterrupt


def _executor(options: Namespace, extra: list[str]) -> str:
    """The name of what runs the jobs, which a profile of the user's may choose."""
    if options.slurm:
        return "slurm"
    if not has_own_settings(extra):
        return "local"
    from snakemake.cli import parse_args

    _, chosen = parse_args(["--snakefile", str(ROOT / "Snakefile"), *extra])
    return chosen.executor or "local"


def _arguments(config_file: Path, cores: int | None, *, on_cluster: bool) -> list[str]:
    """Snakemake's, before the user's own."""
    words = ["--snakefile", str(ROOT / "Snakefile"), "--configfile", str(config_file)]
    if not on_cluster:
        # Jobs run side by side only while their requests fit in half of the memory.
        words += ["--resources", f"mem_mb={machine.memory_mb() // 2}"]
        # The default scheduler starts a solver each time that a job ends.
        words += ["--scheduler", "greedy"]
    if cores or not on_cluster:
        words += ["--cores", str(cores or machine.cores())]
    # Only downloads have tracked parameters. For all other jobs, `jobs_due` decides.
    words += ["--rerun-triggers", "params", "software-env"]
    return [*words, "--rerun-incomplete", "--keep-going", "--nocolor"]


def _snakemake(arguments: list[str]) -> int | str | None:
    """Run Snakemake in this process, and return its exit status or its parting message."""
    from snakemake.cli import main

    before = set(threading.enumerate())
    try:
        main(arguments)
    except SystemExit as end:
        return end.code
    finally:
        # Its scheduler leaves timers running, which Python would wait for.
        for thread in set(threading.enumerate()) - before:
            if isinstance(thread, threading.Timer):
                thread.cancel()
    return 0


def _run_jobs(arguments: list[str], folder: Path, *, on_cluster: bool) -> None:
    """Print each job as it ends. Raises InputError with the cause of any failure."""
    from snakemake.logging import logger

    from eigenarray.pipeline.progress import UNEXPLAINED, Progress

    with tempfile.NamedTemporaryFile() as console:
        with (
            _passing_on_interrupts(),
            _python_without_spaces(folder, on_cluster=on_cluster),
            watching_slurm(folder) as from_slurm,
            _output_to(Path(console.name)) as terminal,
            forked_scripts(console.name),
        ):
            progress = Progress(terminal, folder)
            logger.addFilter(progress)
            try:
                status = _snakemake(arguments)
            finally:
                logger.removeFilter(progress)
        said = console.read().decode(errors="replace")
    if isinstance(status, str):
        raise InputError(status.removeprefix("Error: "))
    if status and any(sign in said for sign in FULL_DISK_SIGNS):
        raise InputError(DISK_FULL)
    if status:
        causes = progress.failures()
        if from_slurm:
            # What Slurm says replaces a guess.
            causes = [cause for cause in causes if UNEXPLAINED not in cause]
            causes += dict.fromkeys(from_slurm.values())
        raise InputError("\n".join(causes or said.splitlines()[-15:]))
    if not progress.had_work:
        print(UP_TO_DATE)


def run_workflow(
    folder: Path, config: dict[str, Any], options: Namespace, extra: list[str]
) -> None:
    """Run the studies of this config in the folder, which must be in `sole_use`."""
    config_file = folder / STATE / "studies.json"
    config_file.write_text(json.dumps(config), encoding="utf-8")
    _ensure_a_cache(folder)
    extra = with_absolute_profiles(extra)
    on_cluster = _executor(options, extra) not in ON_THIS_MACHINE
    arguments = _arguments(config_file, options.cores, on_cluster=on_cluster)
    if options.slurm:
        submitting = not is_question(extra)
        arguments += slurm_arguments(
            options.account, options.partition, extra, submitting=submitting
        )
    else:
        arguments += extra
    for name in ("EIGENARRAY_MIRROR", "EIGENARRAY_CACHE"):
        if os.environ.get(name):
            os.environ[name] = str(Path(os.environ[name]).resolve())
    with chdir(folder):
        if is_question(extra):
            raise SystemExit(_snakemake(arguments))
        cancel_leftovers(folder)
        _run_jobs(arguments, folder, on_cluster=on_cluster)
    if (report := folder / RESULTS / "report.html").exists():
        print(report)
