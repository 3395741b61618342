"""Writes `model.json`, and reads it with every part checked. Nothing in it is ever run."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from eigenarray.analysis.stored.intake import Intake
from eigenarray.analysis.stored.layout import Layout
from eigenarray.analysis.stored.model import StoredModel
from eigenarray.core.dataset import Dataset
from eigenarray.core.errors import InputError
from eigenarray.preparation.run import apply_steps

MODEL_FILE = "model.json"
FORMAT = "eigenarray model"
# Format 2 only added entries, so a file of format 1 is read as it is and keeps its own limits.
VERSION = 2
MOST_BYTES = 500 * 10**6
MOST_LISTS = 1_000_000


def _compact(plain: Any) -> str:
    return json.dumps(plain, separators=(",", ":"), allow_nan=False)


def checksum(plain: Any) -> str:
    """SHA-256 of the content, which a change of white space leaves as it is."""
    return hashlib.sha256(_compact(plain).encode()).hexdigest()


def _text(**entries: Any) -> str:
    return _compact({"format": FORMAT, "version": VERSION, **entries}) + "\n"


def model_text(model: StoredModel) -> str:
    """The content of the file."""
    plain = Layout.of(model).model_dump(mode="json")
    return _text(sha256=checksum(plain), model=plain)


def no_model_text(why: str) -> str:
    """The file of a run whose predictor cannot be stored. Reading it gives the reason."""
    return _text(not_stored=why)


def _rehearse(intake: Intake) -> None:
    """Take a made-up sample through the steps, which fails if their parts do not fit together."""
    genes = pd.DataFrame(index=intake.symbols.index)
    values = np.linspace(10, 20, len(genes))[:, None]
    sample = Dataset.of(values, genes, pd.DataFrame(index=["sample"]), intake.scale)
    with np.errstate(all="ignore"):
        after = apply_steps(intake.steps, sample)
    if after.values.shape != (len(after.genes), 1) or set(intake.genes) - set(after.genes.index):
        raise ValueError("its steps do not give the genes of its rule")


def _model(content: dict[str, Any]) -> StoredModel:
    if content["sha256"] != checksum(content["model"]):
        raise ValueError("its content does not match its checksum")
    model = Layout.model_validate(content["model"]).model()
    _rehearse(model.intake)
    return model


def _fault(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'])) or 'model'}: {first['msg']}"
    return f"it lacks {error}" if isinstance(error, KeyError) else str(error)


def _bounded_content(path: Path) -> bytes:
    """Parsing can take twenty times a file's size, so what it would build is counted first."""
    if path.stat().st_size <= MOST_BYTES:
        content = path.read_bytes()
        if content.count(b"[") + content.count(b"{") <= MOST_LISTS:
            return content
    raise InputError(
        f"{path} is too large for a model: the limits are {MOST_BYTES // 10**6} MB and "
        f"{MOST_LISTS:,} lists. Give the {MODEL_FILE} that an analysis wrote."
    )


def read_model(path: Path) -> StoredModel:
    """The model in this file. Raises InputError if it is foreign, newer or damaged."""
    try:
        content = json.loads(_bounded_content(path))
    except OSError as error:
        raise InputError(f"The model {path} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a model, or is damaged: it is not whole JSON.") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"{path} is not a model. Give the {MODEL_FILE} that an analysis wrote.")
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path} has model format {version}, and this eigenarray reads {VERSION}. Upgrade it."
        )
    if "not_stored" in content:
        raise InputError(f"{path} holds no model: {content['not_stored']}.")
    try:
        if version not in (1, VERSION):
            raise ValueError("it has no known format version")
        return _model(content)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, InputError) as error:
        raise InputError(
            f"The model {path} is damaged ({_fault(error)}). Copy it again from its run."
        ) from error
