"""Marks a function as a kernel. Numba loads at the first call, so importing one costs nothing."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal


class Kernel:
    """Stands for Numba's dispatcher, to Python and to the kernels that call it."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._function = function
        self._options = options
        self.__doc__ = function.__doc__

    @cached_property
    def _dispatcher(self) -> Any:
        import numba

        try:
            from eigenarray.stats.kernel_cache import cached_dispatcher

            return cached_dispatcher(self._function, self._options)
        except (ImportError, AttributeError):
            # This Numba lacks a private name that our cache is built on.
            return numba.njit(cache=True, **self._options)(self._function)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """Run the machine code for these types."""
        return self._dispatcher(*arguments, **named)

    def __getattr__(self, name: str) -> Any:
        # Numba asks for `_numba_type_` to call a kernel, and for `py_func` to inline one.
        if name.startswith("__") or name == "_dispatcher":
            raise AttributeError(name)
        return getattr(self._dispatcher, name)


def njit(*, cache: Literal[True], **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """As `numba.njit`, with the cache of `kernel_cache`."""
    return lambda function: Kernel(function, options)
