"""Holds the lock and clears stale files, also when another workflow uses this one as a module."""

import logging
from contextlib import suppress
from typing import IO, Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from eigenarray.pipeline import locks
from eigenarray.pipeline.results_folder import ResultsFolder


class _Housekeeper(logging.Handler):
    """Acts on Snakemake's events, since a module's `onstart` and `onerror` are never run."""

    def __init__(self, workflow: Any, folder: ResultsFolder) -> None:
        super().__init__()
        self._workflow = workflow
        self._folder = folder
        self._started = False
        self._held: IO[bytes] | None = None

    def emit(self, record: logging.LogRecord) -> None:
        event = getattr(record, "event", None)
        if event == LogEvent.RUN_INFO and not self._started and not self._workflow.dryrun:
            self._before_the_first_job()
        elif event == LogEvent.ERROR and self._started:
            # On a full disk, an error here would leave Snakemake waiting for the failed job.
            with suppress(OSError):
                self._folder.list_finished()

    def _before_the_first_job(self) -> None:
        # Tells `eigenarray` and `make` that Snakemake's own lock on this folder is not stale.
        self._held = locks.hold(self._folder.working / locks.WORKFLOW_LOCK, shared=True, wait=True)
        if not self._workflow.touch:
            jobs = self._workflow.dag.needrun_jobs()
            self._folder.clear_for(file for job in jobs for file in job.output)
        self._started = True

    def close(self) -> None:
        if self._held:
            self._held.close()
        super().close()


def keep_house(workflow: Any, folder: ResultsFolder) -> None:
    """Look after the results folder from this run's first job to its end."""
    if workflow.is_main_process:
        logger.addHandler(_Housekeeper(workflow, folder))
