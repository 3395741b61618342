import os
import signal
import subprocess
import time

import psutil
import pytest

from workflows import BIN, eigenarray, tables

pytestmark = pytest.mark.full


def kill_once_started(command, log):
    """SIGKILL the run and its jobs as soon as this job has begun."""
    process = subprocess.Popen(command, start_new_session=True, stdout=subprocess.DEVNULL)
    while not log.exists():
        assert process.poll() is None, f"the run ended before {log.name}"
        time.sleep(0.005)
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    while any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in family):
        time.sleep(0.05)


def test_a_run_killed_in_each_stage_continues_to_the_clean_tables(new_study, clean_tables):
    folder = new_study("killed")
    command, results = (
        [BIN / "eigenarray", "run", folder / "study.yaml", "--cores", "1"],
        folder / "results/s",
    )
    for job in ("load", "prepare", "resample.test.1-of-2"):
        kill_once_started(command, results / f"_logs/{job}.log")
    prepared = (results / "_data/prepared/matrix.parquet").stat().st_mtime_ns
    kill_once_started(command, results / "_logs/analyse.test.log")
    # As if the kill had come in the middle of writing.
    (results / "test").mkdir(exist_ok=True)
    for name in ("genes.tsv", "contrasts.tsv", "summary.json"):
        (results / "test" / name).write_text("cut")
    for job in ("draw.test", "page"):
        kill_once_started(command, results / f"_logs/{job}.log")
    eigenarray(*command[1:])
    assert tables(folder) == clean_tables
    assert (results / "_data/prepared/matrix.parquet").stat().st_mtime_ns == prepared


def test_a_full_disk_is_named_and_the_run_continues_once_there_is_room(new_study, clean_tables):
    folder = new_study("full")
    (folder / "results").mkdir()
    script = """
        mount -t tmpfs -o size=300k tmpfs results && ! "$0" run study.yaml &&
        mount -o remount,size=50m results && "$0" run study.yaml && cp -r results kept"""
    done = subprocess.run(
        ["unshare", "-m", "bash", "-c", script, BIN / "eigenarray"],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.startswith("Error: The disk is full.") and "Traceback" not in done.stderr
    (folder / "kept").replace(folder / "results")
    assert tables(folder) == clean_tables


def test_a_failed_job_shows_its_cause_and_its_log(new_study):
    study = new_study("failing") / "study.yaml"
    # Only the job can know that no gene of another analysis meets this condition.
    study.write_text(
        study.read_text().split("  test:")[0]
        + "  som: {genes: {analysis: svd, where: {eigenarray_1: {above: 9}}}}\n"
    )
    done = eigenarray("run", study, check=False)
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        "Error: The job 'som s' failed: No row meets the conditions on 'eigenarray_1'.",
        f"Its log: {study.parent}/results/s/_logs/analyse.som.log",
    ]
