"""What a job asks of a cluster, from the number of values in the study's matrix."""

import gzip
import json
import math
from collections.abc import Callable
from pathlib import Path

from eigenarray.core.cost import Cost

BASE_MB, BASE_MINUTES = 800, 10
# Estimates of time are for one core of a 2021 server; a request allows for a much slower one.
TIME_MARGIN = 4
# A job that should be done sooner shares an allocation with the next one.
SMALL_JOB_SECONDS = 120
SECONDS_PER_SHARD, MOST_SHARDS = 600, 100
SAMPLED_BYTES = 2**18
# About as many as the larger chips and annotations have.
GENES_PER_SAMPLE_FILE = 60_000


def estimated_values(path: Path) -> int:
    """From the density of separators near the top; for binary files, from the size alone."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(SAMPLED_BYTES)
        if head.startswith(b"\x1f\x8b"):
            file.seek(-4, 2)
            size = int.from_bytes(file.read(4), "little")
            file.seek(0)
            try:
                head = gzip.GzipFile(fileobj=file).read(SAMPLED_BYTES)
            except (OSError, EOFError):
                # The job that reads the file will say what is wrong with it.
                return 0
    if head.startswith((b"PK", b"\x89HDF")):
        return size // 3
    return size * max(map(head.count, b"\t,; ")) // max(len(head), 1)


def loaded_values(about: Path) -> int:
    """Genes times samples, or 0 if the data have not been loaded."""
    known = json.loads(about.read_bytes()) if about.exists() else {"genes": 0, "samples": 0}
    return known["genes"] * known["samples"]


class Request:
    """What one job asks for. Each retry doubles the memory and the time."""

    def __init__(self, cost: Callable[[], Cost]) -> None:
        self._cost = cost

    def seconds(self) -> float:
        """The estimate of its time on one core."""
        return self._cost().seconds

    def threads(self) -> int:
        """Cores."""
        return self._cost().threads

    def mem_mb(self, attempt: int) -> int:
        """Megabytes, at this attempt."""
        return math.ceil(BASE_MB + self._cost().megabytes) * 2 ** (attempt - 1)

    def runtime(self, attempt: int) -> int:
        """Minutes, at this attempt."""
        minutes = BASE_MINUTES + TIME_MARGIN * self._cost().seconds / 60
        return math.ceil(minutes) * 2 ** (attempt - 1)

    def group(self, name: str) -> str | None:
        """This name, if the job is short enough to share an allocation."""
        return name if self._cost().seconds < SMALL_JOB_SECONDS else None
