"""The functions of a method's `compute` module that the workflow calls."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

from eigenarray.analysis.registry import module_of
from eigenarray.core.parallel import Share
from eigenarray.core.results import Findings
from eigenarray.design.participation import Requirement, to_test

if TYPE_CHECKING:
    from eigenarray.analysis.job import Job, Tallies


class Hooks(Protocol):
    """A method defines `compute`, and any of the others. `spec` is always its own settings."""

    @staticmethod
    def requirement(spec: Any) -> Requirement:
        """Say what it needs of each sample. By default, if supervised, what a test needs."""
        against = getattr(spec, "against", "group" if spec.design.group else None)
        return to_test(spec.design, against) if spec.supervised and against else Requirement()

    @staticmethod
    def check(job: "Job", spec: Any) -> None:
        """Raise InputError if it cannot run. This is called before `compute`, and must be quick.

        The command also calls it before any job starts, without slow steps and needed analyses.
        """
        return

    @staticmethod
    def questions(job: "Job", spec: Any) -> Iterable[str]:
        """Give the lines in which the command says what the method will ask."""
        return ()

    @staticmethod
    def resample(job: "Job", spec: Any, share: Share) -> "Tallies":
        """Do a share of the resampling, for a method whose settings are `Sharded`."""
        raise NotImplementedError

    @staticmethod
    def compute(job: "Job", spec: Any) -> Findings:
        """Return the tables and the summary."""
        raise NotImplementedError


@cache
def hooks_of(method: str) -> Hooks:
    """Return the method's hooks, with the default for each one that its module lacks."""
    module = vars(module_of(method, "compute"))
    names = [name for name in vars(Hooks) if not name.startswith("_")]
    defined = {name: staticmethod(module[name]) for name in names if name in module}
    return type(method, (Hooks,), defined)()
