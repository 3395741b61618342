import os
import signal
import subprocess
import time

import psutil
import pytest

from workflows import BIN, eigenarray, tables, write_inputs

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


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_jobs_end_with_the_command(tmp_path, number):
    inputs = write_inputs(tmp_path, genes=2000, samples=60)
    options = ["--only", "test", "--permutations", "20000000", "--out", tmp_path / "out"]
    log = tmp_path / "out/results/matrix/_logs"
    command = [BIN / "eigenarray", "run", *inputs, *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while not any(log.glob("[ar]*.test*.log")):
            assert process.poll() is None
            time.sleep(0.05)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
        # The job would take many minutes. Each process of the run holds this pipe open.
        _, said = process.communicate(timeout=60)
    assert len(family) > 1
    assert said in (b"", b"Stopped. The same command continues from here.\n")
    _, alive = psutil.wait_procs(family, timeout=5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


def test_a_long_temporary_folder_will_do(tmp_path):
    temporary = tmp_path / ("scratch" * 15)
    temporary.mkdir()
    options = ["--only", "svd", "--out", tmp_path / "out"]
    eigenarray(
        "run", *write_inputs(tmp_path), *options, env=os.environ | {"TMPDIR": str(temporary)}
    )
    assert (tmp_path / "out/results/report.html").is_file()


@pytest.mark.parametrize("kilobytes", [400_000, 900_000, 2_000_000])
def test_too_little_memory_is_named_and_the_least_that_is_asked_for_will_do(tmp_path, kilobytes):
    run = [BIN / "eigenarray", "run", *write_inputs(tmp_path), "--out", tmp_path / "out"]
    limited = ["bash", "-c", f'ulimit -v {kilobytes}; "$@"', "-", *run]
    done = subprocess.run(limited, capture_output=True, text=True, timeout=300)
    assert done.returncode == (kilobytes < 2_000_000), done.stderr
    assert ("virtual memory" in done.stderr) == (kilobytes < 2_000_000)


# The larger disk fills only as the entry page's scripts are copied.
@pytest.mark.parametrize("size", ["300k", "5m"])
def test_a_full_disk_is_named_and_the_run_continues_once_there_is_room(
    new_study, clean_tables, size
):
    folder = new_study(f"full-{size}")
    (folder / "results").mkdir()
    script = f"""
        mount -t tmpfs -o size={size} tmpfs results && ! "$0" run study.yaml &&
        mount -o remount,size=50m results && "$0" run study.yaml && cp -r results kept"""
    done = subprocess.run(
        ["unshare", "-m", "bash", "-c", script, BIN / "eigenarray"],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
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
