"""The error that users can mend themselves, and the phrases its messages share."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

DISK_FULL = "The disk is full. Free some space and run again; finished work is kept."
# Joins the cells that the rows of one sample, such as its lanes, do not share.
DISAGREES = " \N{NOT EQUAL TO} "


class InputError(Exception):
    """A fault in a user's files or settings. It is shown without a traceback."""


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Put `subject` before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from error


def listing(names: Iterable[object], most: int = 6) -> str:
    """The first few names in quotes, and how many more there are."""
    quoted = [f"'{name}'" for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(typed: str, known: Iterable[str]) -> str:
    """The nearest known name as a question, or else the choices."""
    spellings = {name.casefold(): name for name in known}
    if nearest := get_close_matches(typed.casefold(), spellings, n=1):
        return f"Did you mean '{spellings[nearest[0]]}'?"
    return f"Choose from {listing(spellings.values(), 20)}." if spellings else "There are none."


def cause_of(error: Exception) -> str:
    """Return what a user is told of this error."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, MemoryError):
        return "The memory has run out. Give the run more, or fewer --cores."
    return (
        str(error)
        if isinstance(error, InputError | OSError)
        else f"{type(error).__name__}: {error}"
    )
