"""Finds the methods. Each is a folder under `methods/` that holds a `spec.py`."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from eigenarray.core.source_files import PACKAGE


@cache
def method_folders() -> dict[str, Path]:
    """Return each method's folder under its name, in alphabetical order."""
    folders = [path.parent for path in (PACKAGE / "methods").rglob("spec.py")]
    return dict(sorted((folder.name, folder) for folder in folders))


def method_names() -> list[str]:
    """Return the methods' names in alphabetical order."""
    return list(method_folders())


def place_of(method: str) -> str:
    """Return the method's folder within the package, such as `methods/structure/svd`."""
    return method_folders()[method].relative_to(PACKAGE).as_posix()


def module_of(method: str, part: str) -> ModuleType:
    """Import and return one module of the method's folder, such as `compute`."""
    return import_module(".".join([PACKAGE.name, *place_of(method).split("/"), part]))


def spec_of(method: str) -> Any:
    """Return the class of the method's settings."""
    return module_of(method, "spec").Spec
