"""Which studies the workflow's config asks for, each with the defaults that it leaves to us."""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from eigenarray.core.errors import InputError, listing, suggestion
from eigenarray.core.settings import Settings
from eigenarray.core.source_files import PACKAGE, ROOT, code_hashes
from eigenarray.core.yaml_files import read_yaml, validated
from eigenarray.pipeline.fingerprint import digest
from eigenarray.pipeline.locks import STATE
from eigenarray.pipeline.plan import StudyPlan
from eigenarray.pipeline.study_inputs import StudyInputs
from eigenarray.study.model import Study, locate, study_of

CONFIG_FILE = Path("config/config.yaml")


class Config(Settings):
    """The workflow's config. Any further keys are those of one more study."""

    studies: list[Path] = []
    only: str | list[str] = []


def located(path: Path) -> Path:
    """Look for a file that the config names in the working folder, and then among those shipped."""
    return (path if path.exists() or not (ROOT / path).exists() else ROOT / path).absolute()


def _completed(content: Any, origin: Path, find: Callable[[Path], Path], working: Path) -> Study:
    """The defaults depend on the data. They are kept, as each cluster job reads the Snakefile."""
    study = study_of(content, origin, find)
    if not study.lacks_defaults:
        return study
    code = code_hashes(PACKAGE / "study/proposal/completion.py")
    key = digest(repr(content), StudyInputs(study).data_fingerprint(), code)
    kept = working / STATE / "defaults" / f"{key}.json"
    try:
        defaults = dict(json.loads(kept.read_bytes()))
    except (OSError, ValueError, TypeError):
        from eigenarray.study.proposal.completion import defaults_for

        defaults = defaults_for(content, study.dataset)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(defaults), encoding="utf-8")
    return study_of(content | defaults, origin, find)


def read_study(file: Path, working: Path) -> Study:
    """Return the whole study of a file, with absolute paths, to be run in the `working` folder."""
    return _completed(read_yaml(file), file, partial(locate, study_file=file), working)


def plan(config: dict[str, Any], working: Path = Path()) -> list[StudyPlan]:
    """Return the studies that the workflow's config asks for, to be run in this folder."""
    inline = {key: value for key, value in config.items() if key not in Config.model_fields}
    settings = validated({key: config[key] for key in config.keys() - inline}, Config, "The config")
    read = [(read_study(file, working), file) for file in map(located, settings.studies)]
    if inline:
        read.append((_completed(inline, CONFIG_FILE, located, working), working / CONFIG_FILE))
    studies = [StudyPlan(study, file, working, place) for place, (study, file) in enumerate(read)]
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
