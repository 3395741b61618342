"""Which studies the workflow's config asks for."""

from collections import Counter
from pathlib import Path
from typing import Any

from eigenarray.core.errors import InputError, listing, suggestion
from eigenarray.core.settings import Settings
from eigenarray.core.yaml_files import validated
from eigenarray.pipeline.fingerprint import ROOT
from eigenarray.pipeline.plan import StudyPlan
from eigenarray.study.model import read_study


class Config(Settings):
    """The workflow's config."""

    studies: list[Path]
    only: str | list[str] = []


def _located(path: Path) -> Path:
    """A study file is looked for in the working folder, and then among the shipped ones."""
    return path if path.exists() or not (ROOT / path).exists() else ROOT / path


def plan(config: dict[str, Any], working: Path = Path()) -> list[StudyPlan]:
    """The studies that the workflow's config asks for, to be run in this folder."""
    settings = validated(config, Config, "The workflow's config")
    studies = [
        StudyPlan(read_study(file), file, working, place)
        for place, file in enumerate(map(_located, settings.studies))
    ]
    names = Counter(study.name.casefold() for study in studies)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise InputError(f"Two studies are named {listing(repeated)}.")
    only = settings.only.split(",") if isinstance(settings.only, str) else settings.only
    chosen = set()
    for name in only:
        # A paper's studies share its name, up to an underscore.
        if not (own := {each for each in names if f"{each}_".startswith(f"{name.casefold()}_")}):
            raise InputError(f"only: there is no study '{name}'. {suggestion(name, names)}")
        chosen |= own
    return [study for study in studies if study.name.casefold() in (chosen or names)]
