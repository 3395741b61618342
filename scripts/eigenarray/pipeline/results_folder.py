"""Keeps the results folder one consistent result: what a run may write, and what must go first."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from eigenarray.core.errors import InputError
from eigenarray.core.results_format import read_stored
from eigenarray.pipeline.manifest import MANIFEST, PAGES, Manifest, by_state, is_finished, manifests
from eigenarray.pipeline.plan import RESULTS, StudyPlan, find_study_file
from eigenarray.study.model import declared_name
from eigenarray.study.paths import refuse_inputs_within

# What is written in the results folder beside the studies.
SHARED = ["report.html", "scorecard.tsv", "_downloads", "_logs", "_scripts"]


@dataclass(frozen=True)
class ResultsFolder:
    """The results under a working folder, and the studies that are about to run there."""

    working: Path
    studies: list[StudyPlan]

    @property
    def path(self) -> Path:
        """The folder itself."""
        return self.working / RESULTS

    def check(self) -> None:
        """Raise InputError if the run would overwrite an input, or results that are not its own."""
        present = manifests(self.path)
        written = {self.path / name for name in [*SHARED, *present]}
        written.add(self.working / ".snakemake")
        for study in self.studies:
            written.update((self.path / study.name / file).parent for file in study.files)
        refuse_inputs_within(
            written, [file for study in self.studies for file in [study.file, *study.inputs.files]]
        )
        for study in self.studies:
            if study.name in present:
                self._refuse_taken_name(study, present[study.name])
                for summary in (self.path / study.name).glob("*/summary.json"):
                    # A cut file is no obstacle: its job runs again.
                    with suppress(OSError, ValueError):
                        read_stored(summary)

    def _refuse_taken_name(self, study: StudyPlan, present: Manifest) -> None:
        if present.study_file in (None, study.manifest.study_file):
            return
        owner = find_study_file(str(present.study_file), self.working)
        if declared_name(owner) != study.name:
            return
        if not study.file.exists() or owner.read_bytes() != study.file.read_bytes():
            raise InputError(
                f"{self.path / study.name} holds the results of {owner}, whose study is also named "
                f"'{study.name}'. Give one of them another name, choose another --out, or delete "
                "that folder."
            )

    def _former_names(self, present: dict[str, Manifest]) -> list[str]:
        """The folders of studies that have since been renamed."""
        planned = {study.name: study.manifest for study in self.studies}
        return [
            name
            for name, manifest in present.items()
            if name not in planned and any(map(manifest.is_same_study, planned.values()))
        ]

    def contents(self) -> list[tuple[str, str | None, bool]]:
        """Each study that the run will leave: its name, its file, and whether it is finished."""
        present = manifests(self.path)
        former = self._former_names(present)
        after = {
            name: (manifest.study_file, is_finished(self.path / name))
            for name, manifest in present.items()
            if name not in former
        }
        after |= {study.name: (study.manifest.study_file, True) for study in self.studies}
        return [(name, *after[name]) for name in sorted(after)]

    def clear_for(self, outputs: Iterable[str]) -> None:
        """Before any job: remove what is no longer planned, and what these outputs' jobs wrote.

        However the run ends, no old file is then left beside a new one.
        """
        remade = set(outputs)
        present = manifests(self.path)
        for name in self._former_names(present):
            _remove(self.path / name, [*PAGES, *present.pop(name).files, MANIFEST])
        for study in self.studies:
            folder = self.path / study.name
            written = present.pop(study.name).files if study.name in present else []
            kept = set(study.files).difference(*map(study.files_of, _outdated(study, remade)))
            if stale := [file for file in written if file not in kept]:
                _remove(folder, [*PAGES, *stale])
            study.manifest.write(folder)
        for name, manifest in present.items():
            if not (self.path / name / MANIFEST).exists():
                manifest.write(self.path / name)
        self.list_finished()

    def list_finished(self) -> None:
        """Make the entry page show the studies that are whole; with none, there is no page."""
        finished, unfinished = by_state(self.path)
        if finished:
            # Late, since it loads pandas.
            from eigenarray.report.entry_page import write_entry_page

            write_entry_page(self.path, finished, unfinished)
        else:
            for file in ("report.html", "scorecard.tsv"):
                (self.path / file).unlink(missing_ok=True)


def _outdated(study: StudyPlan, remade: set[str]) -> list[str]:
    """The jobs whose receipts are made again, and all that follow, though the run stop short."""
    void = set(remade)
    follows = {job.receipt: job.follows for job in study.jobs.values()}
    for receipt in TopologicalSorter(follows).static_order():
        if void.intersection(follows[receipt]):
            void.add(receipt)
    return [name for name, job in study.jobs.items() if job.receipt in void]


def _remove(folder: Path, files: list[str]) -> None:
    """Remove these files of a study, in order, and the folders that this leaves empty."""
    for file in files:
        path = folder / file
        if path.is_symlink() or not path.is_dir():
            path.unlink(missing_ok=True)
        elif path.parent == folder / "_data":
            shutil.rmtree(path)
    for parent in sorted({parent for file in files for parent in Path(file).parents}, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()
