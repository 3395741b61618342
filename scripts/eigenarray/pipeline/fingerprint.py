"""Hashes that make Snakemake rerun a job when the code it imports, or a file, changes."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from eigenarray.core.settings import Settings
from eigenarray.core.source_files import PACKAGE, ROOT, code_hashes


def digest(*parts: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def without_paths(settings: Settings, exclude: Iterable[str] = ()) -> str:
    """The settings as JSON, but for those that name a file: its content stands for it."""
    left_out: dict[str, Any] = dict.fromkeys([*settings.named_files(), *exclude], True)
    cohorts = getattr(settings, "cohorts", {})
    left_out["cohorts"] = {name: set(own.named_files()) for name, own in cohorts.items()}
    return settings.model_dump_json(exclude=left_out)


@cache
def code(script: str, *library_files: str) -> str:
    """A hash that changes when the script, these files or anything that they import does."""
    roots = [file for pattern in library_files for file in PACKAGE.glob(pattern)]
    return digest(code_hashes(ROOT / "scripts" / f"{script}.py", *roots))
