"""The catalogue of the papers' files: where each is published, and its hash."""

from functools import cache
from typing import Any

from pydantic import RootModel

from eigenarray.core.errors import InputError, suggestion
from eigenarray.core.settings import Settings
from eigenarray.core.source_files import ROOT
from eigenarray.core.yaml_files import read_model


class _Source(Settings):
    file: str
    url: str
    also: list[str] = []
    sha256: str


class _Sources(RootModel[dict[str, list[_Source]]]):
    model_config = {"defer_build": True}


@cache
def _sources() -> dict[str, list[_Source]]:
    return read_model(ROOT / "resources/sources.yaml", _Sources).root


def source_of(file: str) -> dict[str, Any]:
    """The addresses and hash of a file to download."""
    return next(s.model_dump() for files in _sources().values() for s in files if s.file == file)


def files_of_paper(paper: str) -> list[str]:
    """Their paths within a mirror."""
    if paper not in _sources():
        raise InputError(f"There is no paper '{paper}'. {suggestion(paper, _sources())}")
    return [source.file for source in _sources()[paper]]
