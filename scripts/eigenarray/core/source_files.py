"""Which of the library's files a piece of code rests on, and the hashes of files."""

import ast
import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# The folder of the Snakefile: inside the package once installed, two up in a checkout.
ROOT = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]
# A statement that imports from the library, at any depth. Parsing whole files would be slow.
IMPORT = re.compile(
    rf"^ *((?:from {PACKAGE.name}\S* import (?:\([^)]*\))?|import {PACKAGE.name}).*)", re.MULTILINE
)


@cache
def _files_of(module: str) -> set[Path]:
    """What importing this dotted name runs: each package's __init__, then the module."""
    top, *parts = module.split(".")
    if top != PACKAGE.name:
        return set()
    places = [PACKAGE.joinpath(*parts[:depth]) for depth in range(len(parts) + 1)]
    candidates = [place / "__init__.py" for place in places]
    candidates += [place.with_suffix(".py") for place in places[1:]]
    return {path for path in candidates if path.is_file()}


@cache
def _imported_by(path: Path) -> frozenset[Path]:
    names = []
    statements = IMPORT.findall(path.read_text(encoding="utf-8"))
    for node in ast.parse("\n".join(statements)).body:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return frozenset(file for name in names for file in _files_of(name))


def code_files(*roots: Path) -> set[Path]:
    """These files and all of the library that they import, directly or not."""
    found = set(roots)
    waiting = list(roots)
    while waiting:
        path = waiting.pop()
        fresh = _imported_by(path) - found if path.suffix == ".py" else frozenset()
        found |= fresh
        waiting += fresh
    return found


@cache
def _hash(path: Path, state: tuple[int, ...]) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def file_hash(path: Path) -> str:
    """Return the SHA-256 of its content. It is read again only once it has changed."""
    status = path.stat()
    return _hash(path, (status.st_ino, status.st_size, status.st_ctime_ns))


def code_hashes(*roots: Path) -> list[str]:
    """Of these files and all of the library that they import, in an order that no path decides."""
    return sorted(map(file_hash, code_files(*roots)))
