"""Numba's compiler, with a cache that many processes may write at once, or none at all."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

from eigenarray.core.source_files import code_hashes


class _LabelledFiles(IndexDataCacheFile):
    """Stores with each piece of machine code what it was compiled from, and for.

    Numba numbers its files with no lock. Two writers can take one number, and leave an index that
    points to code for other types or another processor. Here that costs only a compilation.
    """

    def _label(self, key: Any) -> tuple[Any, ...]:
        return self._version, self._source_stamp, key

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (self._label(key), data))

    def load(self, key: Any) -> Any:
        try:
            label, data = super().load(key) or (None, None)
        except Exception:
            # Reading a damaged pickle can raise anything. An empty index lets `save` start afresh.
            with suppress(OSError):
                self.flush()
            return None
        return data if label == self._label(key) else None


class _SharedCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba looks at the kernel's own file alone, and misses a change to what it imports.
        stamp = tuple(code_hashes(Path(function.__code__.co_filename)))
        name = f"{self._impl.filename_base}.labelled"
        self._cache_file = _LabelledFiles(self.cache_path, name, stamp)

    def save_overload(self, sig: Any, data: Any) -> None:
        # A folder that is full or has become read-only costs the next process a compilation.
        with suppress(OSError):
            super().save_overload(sig, data)


def cached_dispatcher(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """What `numba.njit` gives. Where no folder can be written, each process compiles for itself."""
    # No kernel is passed as an argument, and the wrapper for that slows compiling.
    options = options | {"no_cfunc_wrapper": True}
    dispatcher: Any = numba.njit(**options)(function)
    # Numba's way to say that it found no folder.
    with suppress(RuntimeError):
        dispatcher._cache = _SharedCache(function)
    return dispatcher
