"""Shares out work that threads cannot, since it is all Python, among forks of a job."""

import logging
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

Work = Callable[[Iterable[str]], None]

log = logging.getLogger("eigenarray")


def _taken_in_turn(names: Sequence[str], tickets: int) -> Iterator[str]:
    """The names whose places this process is the first to read from the pipe."""
    while ticket := os.read(tickets, 1):
        yield names[ticket[0]]


class _Fork:
    """A process that starts on the work at once, and hands back its error if it meets one."""

    def __init__(self, work: Work, names: Iterable[str]) -> None:
        self._errors, sending = multiprocessing.Pipe(duplex=False)
        context = multiprocessing.get_context("fork")
        self._process = context.Process(target=self._run, args=(work, names, sending))
        self._process.start()
        sending.close()

    @staticmethod
    def _run(work: Work, names: Iterable[str], errors: Connection) -> None:
        try:
            work(names)
        except Exception as error:
            # Its traceback does not travel with it.
            log.exception("a fork failed")
            errors.send(error)
            sys.exit(1)

    def outcome(self) -> Exception | None:
        """Wait for its end. None if it did its share."""
        error = None
        with self._errors, suppress(EOFError):
            error = self._errors.recv()
        self._process.join()
        if error is None and (status := self._process.exitcode):
            return RuntimeError(
                f"a process of the job ended with status {status}. It may have run out of memory."
            )
        return error


def share_out(work: Work, names: Sequence[str], processes: int) -> None:
    """This process and its forks each take the next name when free. Only files are their result.

    A pool's workers would outlive a job that is killed, and keep its lock.
    """
    tickets, issuing = os.pipe()
    os.write(issuing, bytes(range(len(names))))
    os.close(issuing)
    own_share = _taken_in_turn(names, tickets)
    forks = [_Fork(work, own_share) for _ in range(min(processes, len(names)) - 1)]
    try:
        work(own_share)
    finally:
        outcomes = [fork.outcome() for fork in forks]
        os.close(tickets)
    if error := next(filter(None, outcomes), None):
        raise error
