"""The cluster page's command, word for word, on a real Slurm where things go wrong."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ROOT
from workflows import eigenarray, tables, write_inputs

pytestmark = pytest.mark.full
HERE = Path(__file__).parent
# Python would read these as a number and a function.
ACCOUNT, PARTITION = "2024_01", "all"


def documented_command():
    page = (ROOT / "docs/cluster.md").read_text().replace("\\\n", "")
    command = re.search(r"^eigenarray run .* --slurm .*", page, re.M)[0]
    return command.replace("ACCOUNT", ACCOUNT).replace("PARTITION", PARTITION)


def write_cohort(folder):
    write_inputs(folder)
    (folder / "matrix.tsv").write_text((folder / "matrix.csv").read_text().replace(",", "\t"))
    sheet = folder / "samples.csv"
    sheet.write_text(sheet.read_text().replace("group", "diagnosis"))


@pytest.fixture(scope="module")
def local_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    write_cohort(folder)
    eigenarray(
        *shlex.split(re.sub(r"--slurm|--(account|partition) \S+", "", documented_command()))[1:],
        cwd=folder,
    )
    assert tables(folder / "cohort")
    return tables(folder / "cohort")


def on_slurm(folder, scenario, *cluster_options, environment=sys.prefix):
    """What was printed, and each job's state, account, partition, memory and time."""
    write_cohort(folder)
    program = folder / "bin/eigenarray"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec "{environment}/bin/python" -m eigenarray "$@"\n')
    program.chmod(0o755)
    cluster = ["unshare", "-nm", "bash", HERE / "with-slurm", *cluster_options]
    events = ["timeout", "600", "bash", HERE / "slurm_scenarios.sh", scenario]
    done = subprocess.run(
        [*cluster, *events, documented_command()],
        cwd=folder,
        env=os.environ | {"PATH": f"{program.parent}:{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    assert f"{folder}/cohort/results/report.html\n" in done.stdout
    return done.stdout, re.findall(r"^job (\w+) (\S+) (\S+) (\d+)M (\S+)", done.stdout, re.M)


def assert_retried_with_more(failed, retried):
    assert retried[0] == "COMPLETED"
    assert int(retried[3]) == 2 * int(failed[3])


def test_no_accounting_a_space_in_the_path_a_kill_and_a_cancelled_job(tmp_path, local_tables):
    environment = tmp_path / "an environment"
    environment.symlink_to(sys.prefix)
    _, jobs = on_slurm(tmp_path, "killed_then_cancelled", environment=environment)
    left_over, cancelled, *rest = jobs
    assert left_over[0] == cancelled[0] == "CANCELLED"
    assert_retried_with_more(cancelled, rest[0])
    assert {job[:3] for job in rest} == {("COMPLETED", ACCOUNT, PARTITION)}
    assert list(tmp_path.glob("cohort/.snakemake/eigenarray/*/environment")), (
        "the killed run's link"
    )
    assert tables(tmp_path / "cohort") == local_tables


def test_a_refused_account_a_timeout_and_accounting_that_stops(tmp_path, local_tables):
    said, jobs = on_slurm(tmp_path, "refused_then_timed_out_with_accounting_stopped", "--dbd")
    assert "Invalid account or account/partition combination" in said
    assert "refused with status 1" in said
    timed_out, *rest = jobs
    assert timed_out[0] == "TIMEOUT"
    assert_retried_with_more(timed_out, rest[0])
    assert {job[:3] for job in rest} == {("COMPLETED", ACCOUNT, PARTITION)}
    assert tables(tmp_path / "cohort") == local_tables
