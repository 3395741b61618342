"""How much of this machine a local run may use: all of it, unless its cgroup has limits."""

import math
import os
import resource
from collections.abc import Iterator
from pathlib import Path

from eigenarray.core.errors import InputError

# With less, the libraries hang or crash as they load. They reserve far more than they use.
LEAST_ADDRESS_SPACE = 2 * 10**9


def _cgroup_folders(root: Path) -> Iterator[Path]:
    """Those of this process and all above them, whose limits bind it too."""
    listing = root / "proc/self/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controllers, path = line.split(":", 2)
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            yield root / "sys/fs/cgroup" / controllers / group


def _numbers(*files: Path) -> list[int]:
    """Empty where there is no limit, which the kernel writes as `max` or -1."""
    words = [
        word for file in files if os.access(file, os.R_OK) for word in file.read_text().split()
    ]
    return [int(word) for word in words] if all(map(str.isdecimal, words)) else []


def memory_mb(root: Path = Path("/")) -> int:
    """The least of the machine's memory and the limits of cgroups, of version 1 or 2."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for folder in _cgroup_folders(root):
        limits += _numbers(folder / "memory.max", folder / "memory.limit_in_bytes")
    return min(limits) // 10**6


def require_address_space() -> None:
    """Raise InputError if this process may map too little memory to load the libraries."""
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if 0 <= limit < LEAST_ADDRESS_SPACE:
        raise InputError(
            f"This process may use {limit / 1e9:.1f} GB of virtual memory, and needs at least "
            f"{LEAST_ADDRESS_SPACE / 1e9:.0f}. Raise `ulimit -v`, or the job's request for memory."
        )


def cores(root: Path = Path("/")) -> int:
    """The least of the cores that this process may run on and its cgroups' quotas."""
    from snakemake.utils import available_cpu_count

    limits = [available_cpu_count()]
    for folder in _cgroup_folders(root):
        names = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        match _numbers(*(folder / name for name in names)):
            case [quota, period]:
                limits.append(math.ceil(quota / period))
    return min(limits)
