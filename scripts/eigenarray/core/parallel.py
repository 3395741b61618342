"""Spreading numbered pieces of work over jobs and threads, and logging how far it has got."""

import logging
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
# Begins the lines of a job's log that the command shows in the terminal.
PROGRESS = "progress: "
SECONDS_BETWEEN_REPORTS = 5
RESAMPLING = "this round of resampling"

log = logging.getLogger("eigenarray")


def _roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"


class _Meter:
    """Counts the pieces that all threads have finished, and now and then logs the time left."""

    def __init__(self, pieces: int, work: str = RESAMPLING) -> None:
        self._work = work
        self._pieces = pieces
        self._done = 0
        self._started = monotonic()
        self._reported = self._started
        self._lock = threading.Lock()

    def counting(self, hand: Iterable[T]) -> Iterator[T]:
        """These pieces. One counts as finished when the next is asked for."""
        for piece in hand:
            yield piece
            with self._lock:
                self._count_one()

    def _count_one(self) -> None:
        self._done += 1
        now = monotonic()
        left = self._pieces - self._done
        if left and now - self._reported >= SECONDS_BETWEEN_REPORTS:
            self._reported = now
            percent = 100 * self._done // self._pieces
            wait = _roughly((now - self._started) * left / self._done)
            log.info("%s%d%% of %s, about %s left", PROGRESS, percent, self._work, wait)


def with_progress(pieces: Collection[T], work: str = RESAMPLING) -> Iterator[T]:
    """The pieces of a loop that may be long, which then logs its time left."""
    return _Meter(len(pieces), work).counting(pieces)


@dataclass(frozen=True)
class Share:
    """The pieces that fall to job `index` of `jobs`, and the threads that it may use."""

    index: int = 0
    jobs: int = 1
    threads: int = 1

    def run(self, work: Callable[[Iterable[int]], T], pieces: int) -> list[T]:
        """Deal this job's pieces to its threads. Results must merge the same in any order."""
        mine = range(self.index, pieces, self.jobs)
        meter = _Meter(len(mine))
        hands = [meter.counting(mine[thread :: self.threads]) for thread in range(self.threads)]
        if self.threads == 1:
            return [work(hands[0])]
        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(work, hands))


EVERYTHING = Share()
