"""File locks, which the system releases however their holder ends."""

import errno
import fcntl
from pathlib import Path
from typing import IO

# What the command keeps between runs, relative to the working folder.
STATE = Path(".snakemake/eigenarray")
# Every Snakemake that runs this workflow shares this lock, relative to its working folder.
WORKFLOW_LOCK = STATE / "workflow.lock"
UNSUPPORTED = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


def hold(path: Path, *, shared: bool = False, wait: bool = False) -> IO[bytes] | None:
    """Locked until the file is closed; None on a file system with no locks, as some clusters have.

    Raises BlockingIOError if the lock is taken and `wait` is false.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a+b")
    kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    try:
        fcntl.flock(file, kind if wait else kind | fcntl.LOCK_NB)
    except OSError as error:
        file.close()
        if error.errno in UNSUPPORTED:
            return None
        raise
    return file
