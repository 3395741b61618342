"""The entries of a study's `dataset` that name its files."""

import re
from pathlib import Path

from eigenarray.core.errors import InputError
from eigenarray.io.formats.user_files import is_targets


def folder_name(title: str) -> str:
    """The title as a study's name."""
    return re.sub(r"[^\w-]+", "_", title).strip("_-")[:60] or "study"


def title_of(source: Path) -> str:
    """The file's or folder's name, without what GEO adds to an accession."""
    name = source.resolve().name if source.is_dir() else source.name.split(".")[0]
    return re.sub("_(series_matrix|family|RAW)$", "", name)


def existing(path: Path) -> Path:
    """The absolute path of a file that must be there."""
    if not path.is_file():
        raise InputError(f"There is no file {path}")
    return path.absolute()


def source_entry(source: Path) -> dict[str, Path]:
    """A list of two-colour arrays as `targets`; any other file, or a folder, as `matrix`."""
    path = source.absolute() if source.is_dir() else existing(source)
    return {"targets" if is_targets(source) else "matrix": path}
