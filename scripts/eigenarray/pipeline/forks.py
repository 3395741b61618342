"""Shares out work that threads cannot, since it is all Python, among forks of a job."""

import logging
import multiprocessing
import sys
from collections.abc import Callable, Sequence

log = logging.getLogger("eigenarray")


def _logging_failure(work: Callable[[Sequence[str]], None], hand: Sequence[str]) -> None:
    try:
        work(hand)
    except Exception:
        log.exception("failed among %s", ", ".join(hand))
        sys.exit(1)


def share_out(work: Callable[[Sequence[str]], None], names: Sequence[str], processes: int) -> None:
    """Deal the names to this process and its forks. The work's only result is its files.

    A pool's workers would outlive a job that is killed, and keep its lock.
    """
    hands = [names[start::processes] for start in range(1, min(processes, len(names)))]
    start_fork = multiprocessing.get_context("fork").Process
    forks = [start_fork(target=_logging_failure, args=(work, hand)) for hand in hands]
    for fork in forks:
        fork.start()
    try:
        work(names[::processes])
    finally:
        for fork in forks:
            fork.join()
    for fork, hand in zip(forks, hands, strict=True):
        if fork.exitcode:
            raise RuntimeError(f"one of {', '.join(hand)} failed, with status {fork.exitcode}")
