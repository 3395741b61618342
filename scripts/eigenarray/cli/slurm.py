"""What `--slurm` adds to Snakemake's plugin: asking first, Slurm's words, and no job left over."""

import json
import logging
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from eigenarray.core.errors import InputError
from eigenarray.core.source_files import ROOT
from eigenarray.pipeline.locks import STATE
from eigenarray.pipeline.resources import BASE_MB, BASE_MINUTES

# Holds the name that a run's jobs share, for as long as any may be in the queue.
LAST_RUN = STATE / "slurm-run.json"
# The plugin looks at the queue at least every 180 seconds.
LEAST_JOB_AGE = 200
SECONDS_TO_LEAVE_THE_QUEUE = 120
# Options of Snakemake's that change what is submitted, in ways that a trial would not have.
SUBMISSION_OPTIONS = re.compile(
    r"--(profile|workflow-profile|(default|set)-resources|slurm-(qos|reservation|partition-config))"
)


def _ask(*command: str) -> str:
    """The output of one of Slurm's programs. Raises InputError with its words if it fails."""
    if not shutil.which(command[0]):
        raise InputError(f"--slurm needs Slurm's {command[0]}, which is not on the path.")
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise InputError(f"Slurm's {command[0]} says:\n{done.stderr.strip()}")
    return done.stdout


def _try_a_submission(partition: str | None) -> None:
    trial = ["sbatch", "--test-only", f"--mem={BASE_MB}", f"--time={BASE_MINUTES}", "--wrap=true"]
    if partition:
        trial.append(f"--partition={partition}")
    try:
        _ask(*trial)
    except InputError as refusal:
        raise InputError(
            f"{refusal}\nNothing was submitted. --account and --partition choose where jobs go."
        ) from None


def _forgets_jobs_early() -> bool:
    """Whether a job that has ended may leave `squeue` between two looks of the plugin's."""
    age = re.search(r"^MinJobAge\s*= (\d+)", _ask("scontrol", "show", "config"), re.M)
    return age is not None and 0 < int(age[1]) < LEAST_JOB_AGE


def slurm_arguments(
    account: str | None, partition: str | None, extra: list[str], *, submitting: bool
) -> list[str]:
    """Snakemake's arguments, the user's own included, once Slurm has accepted a trial job."""
    words = ["--profile", str(ROOT / "config/slurm")]
    if account:
        # As a resource, it would be checked against the accounting database at every submission.
        os.environ["SBATCH_ACCOUNT"] = account
        words.append("--slurm-no-account")
    if submitting:
        if _forgets_jobs_early():
            words += ["--slurm-status-command", "sacct"]
        if not any(map(SUBMISSION_OPTIONS.match, extra)):
            _try_a_submission(partition)
    words += extra
    if partition:
        if "--default-resources" not in words:
            words.append("--default-resources")
        # Snakemake evaluates a resource as Python.
        words.insert(words.index("--default-resources") + 1, f"slurm_partition={partition!r}")
    return words


def cancel_leftovers(folder: Path) -> None:
    """Cancel what this folder's last run left in the queue, and wait until it has gone."""
    record = folder / LAST_RUN
    if not record.exists():
        return
    run = json.loads(record.read_bytes())
    # The jobs named in a copy of a folder are the original's.
    if run["folder"] == str(folder) and shutil.which("scancel"):
        _ask("scancel", f"--name={run['name']}")
        deadline = time.monotonic() + SECONDS_TO_LEAVE_THE_QUEUE
        while _ask("squeue", "--noheader", f"--name={run['name']}").strip():
            if time.monotonic() > deadline:
                raise InputError("Slurm is still ending the last run's jobs. Try again shortly.")
            time.sleep(1)
    record.unlink()


@contextmanager
def watching_slurm(folder: Path) -> Iterator[dict[Any, str]]:
    """Yield Slurm's last words on each job that is failing, and leave none in the queue."""
    from snakemake.logging import logger
    from snakemake_executor_plugin_slurm import Executor

    failures: dict[Any, str] = {}
    # A plugin that lacks these never calls ours, and a failure is then told without Slurm's words.
    report_error: Any = getattr(Executor, "report_job_error", None)
    report_success: Any = getattr(Executor, "report_job_success", None)

    def note_the_name(record: logging.LogRecord) -> bool:
        if name := re.fullmatch(r"SLURM run ID: (\S+)", str(record.msg)):
            (folder / LAST_RUN).write_text(json.dumps({"folder": str(folder), "name": name[1]}))
        return True

    # Snakemake logs no message for a group of jobs, so it is taken from the plugin.
    def note_error(executor: Any, info: Any, msg: str = "", **details: Any) -> None:
        words = re.split(r"\s+(?:sbatch call:|Detailed failure reason)", msg or "")[0]
        logs = [f"Slurm's log: {log}" for log in details.get("aux_logs", [])]
        failures[info.job.jobid] = "\n".join([words, *logs])
        report_error(executor, info, msg, **details)

    def note_success(executor: Any, info: Any) -> None:
        failures.pop(info.job.jobid, None)
        report_success(executor, info)

    logger.addFilter(note_the_name)
    Executor.report_job_error = note_error
    Executor.report_job_success = note_success
    try:
        yield failures
    finally:
        Executor.report_job_error = report_error
        Executor.report_job_success = report_success
        logger.removeFilter(note_the_name)
        cancel_leftovers(folder)
