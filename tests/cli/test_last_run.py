"""The answer that nothing is to do, given without Snakemake, and all that must undo it."""

import shutil

import pytest

from eigenarray.cli.last_run import is_as_left, remember
from eigenarray.cli.options import parser
from eigenarray.core.source_files import file_hash
from workflows import eigenarray, write_inputs

pytestmark = pytest.mark.xdist_group("last_run")


def command(folder, *more):
    inputs = [folder / "matrix.csv", "--samples", folder / "samples.csv", "--group", "group"]
    return list(map(str, ["run", *inputs, "--only", "svd", "--out", folder / "out", *more]))


def as_left(folder, *more):
    file_hash.cache_clear()
    return is_as_left(folder / "out", parser().parse_args(command(folder, *more)))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    write_inputs(folder)
    eigenarray(*command(folder))
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy")
    remember(folder / "out", {"studies": ["study.yaml"]}, parser().parse_args(command(folder)))
    assert as_left(folder)
    return folder


def test_the_same_command_reads_no_matrix(finished):
    said = eigenarray(*command(finished, "--cores", "1")).stdout
    assert said.splitlines() == ["Everything is up to date.", f"{finished}/out/results/report.html"]


def test_another_option_is_another_command(copy):
    assert not as_left(copy, "--seed", "2")


@pytest.mark.parametrize(
    "file",
    [
        "matrix.csv",
        "samples.csv",
        "out/study.yaml",
        "out/results/report.html",
        "out/results/matrix/_data/receipts/prepare.json",
    ],
)
def test_a_changed_file_is_seen(copy, file):
    (copy / file).write_text((copy / file).read_text() + "\n")
    assert not as_left(copy)


@pytest.mark.parametrize(
    "file", ["matrix/svd/pca.pdf", "matrix/report.html", "scorecard.tsv", "_scripts/plotly.min.js"]
)
def test_a_lost_result_is_seen(copy, file):
    (copy / "out/results" / file).unlink()
    assert not as_left(copy)


def test_a_link_that_now_leads_elsewhere_is_seen(copy):
    link = copy / "latest.csv"
    link.symlink_to("matrix.csv")
    options = parser().parse_args(command(copy))
    options.input = str(link)
    # A study is named after the link, and a study file's paths start from the link's folder.
    assert not is_as_left(copy / "out", options)
    remember(copy / "out", {"studies": ["study.yaml"]}, options)
    assert is_as_left(copy / "out", options)
    link.unlink()
    link.symlink_to(shutil.copy(copy / "matrix.csv", copy / "other.csv"))
    assert not is_as_left(copy / "out", options)


def test_a_name_may_start_with_a_tilde(copy):
    options = parser().parse_args(command(copy, "--genes", "~genes.csv"))
    remember(copy / "out", {"studies": ["study.yaml"]}, options)
    assert is_as_left(copy / "out", options)
