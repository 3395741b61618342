"""Keeps the results folder one consistent result: what a run may write, and what must go first."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from eigenarray.core.cost import Cost
from eigenarray.core.errors import InputError, listing
from eigenarray.core.results_format import read_stored
from eigenarray.pipeline.fingerprint import code, digest
from eigenarray.pipeline.jobs import RECEIPTS, JobPlan, jobs_due, refuse_edited
from eigenarray.pipeline.manifest import MANIFEST, PAGES, Manifest, by_state, is_finished, manifests
from eigenarray.pipeline.plan import RESULTS, StudyPlan, find_study_file
from eigenarray.pipeline.resources import Request
from eigenarray.report.assets import SCRIPTS
from eigenarray.study.model import declared_name
from eigenarray.study.paths import refuse_inputs_within

# What is written in the results folder beside the studies.
ENTRY_PAGES = ["report.html", "scorecard.tsv"]
SHARED = [*ENTRY_PAGES, "_data", "_downloads", "_logs", "_scripts"]
ENTRY_PAGE_FILES = ["report/templates/*", "report/static/*"]


@dataclass(frozen=True)
class ResultsFolder:
    """The results under a working folder, and the studies that are about to run there."""

    working: Path
    studies: list[StudyPlan]

    @property
    def path(self) -> Path:
        """The folder itself."""
        return self.working / RESULTS

    @cached_property
    def entry_page(self) -> JobPlan:
        """Return the job that lists all the folder's studies."""
        files = [*ENTRY_PAGES, *(f"_scripts/{name}" for name in SCRIPTS)]
        return JobPlan(
            receipt=f"{RESULTS}/{RECEIPTS}/entry_page.json",
            follows=[study.receipt("page") for study in self.studies],
            writes=[f"{RESULTS}/{file}" for file in files],
            fingerprint=digest(self.contents(), code("entry_page", *ENTRY_PAGE_FILES)),
            request=Request(lambda: Cost.of(0, copies=0, nanoseconds=0)),
        )

    @cached_property
    def due(self) -> set[str]:
        """Return the receipts of the jobs that must run, as the folder was when first asked."""
        jobs = [job for study in self.studies for job in study.jobs.values()]
        return jobs_due(self.working, [*jobs, self.entry_page])

    def check(self) -> None:
        """Raise InputError if the run would overwrite an input, or work that is not its own."""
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
        self._refuse_foreign(present)
        for name in [*(study.name for study in self.studies), *self._former_names(present)]:
            refuse_edited(self.path / name)

    def _refuse_foreign(self, present: dict[str, Manifest]) -> None:
        """Refuse to write over a file that no run has written."""
        is_new = not present and not (self.path / "_scripts").exists()
        planned = [self.path / file for file in ENTRY_PAGES if is_new]
        for study in self.studies:
            known = present[study.name].files if study.name in present else []
            fresh = sorted(set(study.files).difference(known))
            planned += [self.path / study.name / file for file in fresh if file[0] != "_"]
        if foreign := [file for file in planned if file.exists()]:
            raise InputError(
                f"These files are not known to be eigenarray's, and would be written over: "
                f"{listing(foreign)}.\nMove or delete them, or choose another --out."
            )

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
        """The folders of renamed studies. One beside the study's own folder is a user's copy."""
        planned = {study.name: study.manifest for study in self.studies}
        new = [manifest for name, manifest in planned.items() if name not in present]
        return [
            name
            for name, manifest in present.items()
            if name not in planned
            and manifest.name in (None, name)
            and any(map(manifest.is_same_study, new))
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
        """Before any job: remove what is no longer planned, and what any job will write again.

        `outputs` are those of the jobs that Snakemake will run, which may be forced ones too.
        However the run ends, no old file is then left beside a new one.
        """
        remade = self.due.union(outputs)
        present = manifests(self.path)
        for name in self._former_names(present):
            _remove(self.path / name, [*PAGES, *present.pop(name).files, MANIFEST])
        for study in self.studies:
            folder = self.path / study.name
            written = present.pop(study.name).files if study.name in present else []
            outdated = [name for name, job in study.jobs.items() if job.receipt in remade]
            kept = set(study.files).difference(*map(study.files_of, outdated))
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
            for file in ENTRY_PAGES:
                (self.path / file).unlink(missing_ok=True)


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
