"""What a run may write, removes and lists. The jobs are stood in for by files of their names."""

import json
import re
import shutil
from pathlib import Path

import pytest

from eigenarray.cli.main import main
from eigenarray.core.errors import InputError
from eigenarray.pipeline.jobs import receipt_of
from eigenarray.pipeline.manifest import MANIFEST
from eigenarray.pipeline.results_folder import ResultsFolder
from eigenarray.pipeline.studies import plan, read_study
from eigenarray.study.claims import ALL_COLUMNS
from eigenarray.study.paths import portable
from workflows import write_inputs

STUDY = """
version: 1
name: s
dataset: {matrix: ../data/matrix.csv, samples: ../data/samples.csv, scale: log2}
design: {group: group}
analyses:
  svd:
  cluster: {controls: true}
  test: {shards: 3}
"""
SMALLER = STUDY.split("design")[0] + "analyses: {cluster: }"


@pytest.fixture
def out(tmp_path):
    """The output folder of a project that has its data beside it."""
    for name in ("data", "out"):
        (tmp_path / "project" / name).mkdir(parents=True)
    write_inputs(tmp_path / "project/data")
    return tmp_path / "project/out"


def checked(out, text, file="study.yaml"):
    (out / file).write_text(text)
    folder = ResultsFolder(out, plan({"studies": [out / file]}, out))
    folder.check()
    return folder


def run(out, text, file="study.yaml"):
    folder = checked(out, text, file)
    folder.clear_for([])
    (study,) = folder.studies
    root = folder.path / study.name
    for name in study.files:
        is_folder = name in ("_data/loaded", "_data/prepared", "_data/values")
        path = root / name / "part" if is_folder else root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("")
    for name, spec in study.study.analyses.items():
        settings = spec.model_dump(mode="json")
        summary = {"format": 1, "design": settings.pop("design"), "settings": settings}
        summary["tables"] = dict.fromkeys(spec.tables())
        (root / name / "summary.json").write_text(json.dumps(summary))
    record = {"inputs": study.inputs.hashes(study.working), "study": study.for_jobs.model_dump()}
    (root / "provenance.json").write_text(json.dumps(record, default=str))
    card = {"title": study.name, "citation": None, "genes": 2, "samples": 2, "figure": None}
    (root / "_data/card.json").write_text(json.dumps(card | {"finding": ""}))
    claim = dict.fromkeys(ALL_COLUMNS, "x") | {"study": study.name, "verdict": "matches"}
    (root / "scorecard.tsv").write_text("\t".join(claim) + "\n" + "\t".join(claim.values()))
    for job in study.jobs.values():
        (out / job.receipt).write_text(json.dumps(receipt_of(out, **job.terms)))
    folder.list_finished()
    return checked(out, text, file)


def everything(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")}


def listed(out):
    rows = (out / "results/scorecard.tsv").read_text().splitlines()[1:]
    names = [row.split("\t")[0] for row in rows]
    page = (out / "results/report.html").read_text()
    assert len(re.findall(r"<li>\s*<a", page)) == len(names)
    assert all(f'href="{name}/report.html"' in page for name in names)
    return names


@pytest.mark.parametrize(("has_manifest", "name"), [(True, "s"), (True, "renamed"), (False, "s")])
def test_a_rerun_leaves_what_a_first_run_would_and_the_users_files(out, has_manifest, name):
    run(out, STUDY)
    if not has_manifest:
        (out / "results/s" / MANIFEST).unlink()
    own = {"s/svd/notes.txt", "s/svd/mine.tsv", "s/cluster/mine.png"}
    for file in own:
        (out / "results" / file).write_text("mine")
    fresh = out.with_name("fresh")
    fresh.mkdir()
    for folder in (out, fresh):
        run(folder, SMALLER.replace("name: s", f"name: {name}"))
    expected = everything(fresh / "results") | own | {"s", "s/svd", "s/cluster"}
    assert everything(out / "results") == expected
    assert listed(out) == [name]


@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_second_study_of_the_same_data_stands_beside_the_first(out, has_manifest):
    run(out, STUDY)
    first = everything(out / "results/s")
    if not has_manifest:
        (out / "results/s" / MANIFEST).unlink()
    run(out, SMALLER.replace("name: s", "name: t"), "second.yaml")
    assert everything(out / "results/s") == first
    assert listed(out) == ["s", "t"]


def test_a_second_study_cannot_take_the_name_of_the_first_unless_that_has_gone(out):
    run(out, STUDY)
    with pytest.raises(InputError, match="also named 's'"):
        checked(out, SMALLER, "second.yaml")
    (out / "study.yaml").unlink()
    run(out, SMALLER, "second.yaml")
    assert not (out / "results/s/svd").exists()


def test_a_page_is_withdrawn_before_its_tables_change(out):
    run(out, SMALLER.replace("name: s", "name: t"), "second.yaml")
    run(out, STUDY)
    (out / "results/s/svd/genes.tsv").unlink()
    checked(out, STUDY).clear_for([])
    left = everything(out / "results/s")
    assert "test/genes.tsv" in left
    assert left.isdisjoint(["report.html", "provenance.json", "svd/genes.tsv", "svd/pca.png"])
    assert listed(out) == ["t"]
    assert "Not finished, and so not shown: s." in (out / "results/report.html").read_text()


def test_a_manifest_cannot_remove_a_file_outside_its_folder(out):
    run(out, STUDY)
    files = ["../../../data/matrix.csv", str(out.parent / "data/samples.csv")]
    (out / "results/s" / MANIFEST).write_text(json.dumps({"format": 1, "files": files}))
    checked(out, SMALLER).clear_for([])
    assert everything(out.parent / "data") == {"matrix.csv", "samples.csv"}


@pytest.mark.parametrize("file", [MANIFEST, "svd/summary.json"])
def test_results_of_a_newer_format_are_not_written_over(out, file):
    run(out, STUDY)
    (out / "results/s" / file).write_text('{"format": 2}')
    with pytest.raises(InputError, match="newer eigenarray"):
        checked(out, STUDY)


@pytest.mark.parametrize("text", [STUDY, SMALLER, STUDY.replace("name: s", "name: renamed")])
def test_an_edited_result_is_neither_used_nor_removed(out, text):
    run(out, STUDY)
    (out / "results/s/test/genes.tsv").write_text("my ten genes")
    with pytest.raises(InputError, match=r"changed after they were written: .*s/test/genes\.tsv"):
        checked(out, text)
    (out / "results/s/test/genes.tsv").rename(out / "results/s/test/mine.tsv")
    run(out, text)
    assert (out / "results/s/test/mine.tsv").read_text() == "my ten genes"


@pytest.mark.parametrize("set_aside", [shutil.copytree, shutil.move])
def test_results_that_were_set_aside_are_not_taken_for_a_former_name(out, set_aside):
    run(out, STUDY)
    set_aside(out / "results/s", out / "results/before")
    before = everything(out / "results/before")
    run(out, SMALLER)
    assert everything(out / "results/before") == before


@pytest.mark.parametrize("file", ["report.html", "s/prepared.gct", "s/svd/pca.png"])
def test_a_file_that_no_run_wrote_is_not_written_over(out, file):
    if "svd" in file:
        run(out, SMALLER)
    (out / "results" / file).parent.mkdir(parents=True, exist_ok=True)
    (out / "results" / file).write_text("mine")
    with pytest.raises(InputError, match=f"would be written over: .*{file}"):
        checked(out, STUDY)


@pytest.mark.parametrize("file", ["scorecard.tsv", "_data/card.json"])
def test_another_studys_changed_file_does_not_feed_the_entry_page(out, file):
    run(out, STUDY)
    (out / "results/s" / file).write_text("changed")
    run(out, SMALLER.replace("name: s", "name: t"), "second.yaml")
    assert listed(out) == ["t"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("../data/matrix.csv", "results/s/prepared.gct"),
        ("../data/samples.csv", "../data/../out/results/s/prepared.gct"),
        ("../data/matrix.csv", "link_inward"),
        ("../data/matrix.csv", "results/s/link_outward"),
        ("../data/matrix.csv", "../elsewhere/genes.tsv"),
        ("design:", "claims: link_inward\ndesign:"),
        ("  svd:", "  svd:\n  gene_sets: {gmt: link_inward}"),
        ("matrix: ../data/matrix.csv", "targets: targets.csv"),
    ],
)
def test_an_input_among_the_results_is_refused(out, old, new):
    (out / "results/s").mkdir(parents=True)
    (out.parent / "elsewhere").mkdir()
    (out / "results/s/svd").symlink_to(out.parent / "elsewhere")
    for file in ("prepared.gct", "svd/genes.tsv", "a.spot"):
        (out / "results/s" / file).write_text("input")
    (out / "link_inward").symlink_to("results/s/prepared.gct")
    (out / "results/s/link_outward").symlink_to(out.parent / "data/matrix.csv")
    (out / "targets.csv").write_text("FileName,Cy3,Cy5\nresults/s/a.spot,a,b\n")
    with pytest.raises(InputError, match="lies among the results"):
        checked(out, STUDY.replace(old, new))


def fingerprints(out):
    (study,) = plan({"studies": [out / "study.yaml"]}, out)
    own = [study.inputs.data_fingerprint(), study.page_fingerprint(), study.manifest]
    return own + [analysis.fingerprint() for analysis in study.analyses]


def test_what_jobs_track_is_the_content_of_a_file_and_not_its_place(out, tmp_path):
    (out / "sets.gmt").write_text("a")
    checked(out, STUDY + "  gene_sets: {gmt: sets.gmt}")
    copy = shutil.copytree(out.parent, tmp_path / "deeper/copy") / "out"
    assert fingerprints(copy) == fingerprints(out)
    other = shutil.copytree(out.parent, tmp_path / "other") / "out"
    (other / "sets.gmt").write_text("b")
    assert fingerprints(other)[-1] != fingerprints(out)[-1]


def test_a_path_is_relative_through_links_and_absolute_across_the_root(out, tmp_path):
    (tmp_path / "alias").symlink_to(out.parent)
    (out.parent / "linked").symlink_to(tmp_path)
    assert portable(tmp_path / "alias/data/matrix.csv", out) == Path("../data/matrix.csv")
    assert portable(out.parent / "linked/m.csv", out) == Path("../linked/m.csv")
    assert portable(Path("/far/away.csv"), out) == Path("/far/away.csv")


@pytest.fixture
def command(out, monkeypatch):
    """Runs the command up to the workflow, on a matrix in the project's data."""
    monkeypatch.setattr("eigenarray.cli.runner.run_workflow", lambda *arguments: None)

    def call(matrix, *words):
        source = out.parent / "data" / matrix
        return main(["run", str(source), "--out", str(out), "--only", "svd", *words])

    return call


def test_a_copied_project_reads_its_own_data(out, command, tmp_path):
    assert command("matrix.csv") == 0
    copy = shutil.copytree(out.parent, tmp_path / "copy")
    assert read_study(copy / "out/study.yaml", out).dataset.source.samefile(
        copy / "data/matrix.csv"
    )
    with pytest.raises(InputError, match=r"were moved, correct '\.\./data/matrix\.csv'"):
        read_study(out.rename(tmp_path / "alone") / "study.yaml", out)


def test_the_command_keeps_the_first_study_file(out, command, capsys):
    (out.parent / "data/more").mkdir()
    write_inputs(out.parent / "data/more", seed=1)
    assert command("matrix.csv", "--name", "typo") == command("matrix.csv") == 0
    first = (out / "study.yaml").read_text()
    assert "name: matrix" in first
    assert command("more/matrix.csv") == 1
    assert "other data that is also named 'matrix'" in capsys.readouterr().err
    assert command("more/matrix.csv", "--name", "b") == 0
    assert command("matrix.csv", "--name", "c", "--seed", "2") == 0
    (out / "results").mkdir()
    assert command("matrix.csv", "--seed", "3", "--", "--dry-run") == 0
    assert (out / "study.yaml").read_text() == first
    assert {file.name for file in out.glob("*.yaml")} == {
        "study.yaml",
        "b.study.yaml",
        "c.study.yaml",
    }


def test_results_whose_data_have_gone_are_replaced_only_by_those_data(out, command):
    assert command("matrix.csv", "--name", "s") == 0
    run(out, (out / "study.yaml").read_text())
    (out.parent / "data/matrix.csv").rename(out.parent / "data/moved.csv")
    (out.parent / "data/more").mkdir()
    write_inputs(out.parent / "data/more", seed=1)
    assert command("more/matrix.csv", "--name", "s") == 1
    assert command("moved.csv", "--name", "s") == 0


def test_the_command_refuses_an_input_or_a_study_file_only_where_it_writes(out, command, capsys):
    shutil.copytree(out.parent / "data", out / "results/s")
    (out / "results/s/study.yaml").write_text(STUDY.replace("../data", "../../../data"))
    assert command("../out/results/s/matrix.csv", "--name", "s") == 1
    assert main(["run", str(out / "results/s/study.yaml"), "--out", str(out)]) == 1
    assert capsys.readouterr().err.count("lies among the results") == 2
    assert [path.name for path in out.iterdir()] == ["results"]
    shutil.copy(out.parent / "data/matrix.csv", out / "results/counts.csv")
    assert command("../out/results/counts.csv") == 0
