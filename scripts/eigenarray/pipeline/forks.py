"""Shares out work that threads cannot, since it is all Python, among forks of a job."""

import logging
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

Work = Callable[[Iterable[str]], None]

log = logging.getLogger("eigenarray")


def _taken_in_turn(names: Sequence[str], tickets: int) -> Iterator[str]:
    """The names whose places this process is the first to read from the pipe."""
    while ticket := os.read(tickets, 1):
        yield names[ticket[0]]


def _logging_failure(work: Work, names: Iterable[str]) -> None:
    try:
        work(names)
    except Exception:
        log.exception("a fork failed")
        sys.exit(1)


def share_out(work: Work, names: Sequence[str], processes: int) -> None:
    """This process and its forks each take the next name when free. Only files are their result.

    A pool's workers would outlive a job that is killed, and keep its lock.
    """
    tickets, issuing = os.pipe()
    os.write(issuing, bytes(range(len(names))))
    os.close(issuing)
    own_share = _taken_in_turn(names, tickets)
    forks = [
        multiprocessing.get_context("fork").Process(target=_logging_failure, args=(work, own_share))
        for _ in range(min(processes, len(names)) - 1)
    ]
    for fork in forks:
        fork.start()
    try:
        work(own_share)
    finally:
        for fork in forks:
            fork.join()
        os.close(tickets)
    if failed := [fork.exitcode for fork in forks if fork.exitcode]:
        raise RuntimeError(f"a fork of the job ended with status {failed[0]}")
