"""A local run's share of the machine, and what runs its jobs."""

from argparse import Namespace

import pytest

from eigenarray.cli import machine
from eigenarray.cli.main import main
from eigenarray.cli.passed_on import with_absolute_profiles
from eigenarray.cli.runner import _executor

VERSION_2 = {
    "proc/self/cgroup": "0::/job/step\n",
    "sys/fs/cgroup/job/memory.max": "300000000\n",
    "sys/fs/cgroup/job/cpu.max": "50000 100000\n",
    "sys/fs/cgroup/job/step/memory.max": "max\n",
    "sys/fs/cgroup/job/step/cpu.max": "max 100000\n",
}
VERSION_1 = {
    "proc/self/cgroup": "4:memory:/job\n2:cpu,cpuacct:/job\n",
    "sys/fs/cgroup/memory/job/memory.limit_in_bytes": "300000000\n",
    "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": "-1\n",
    "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000\n",
    "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us": "100000\n",
    "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us": "100000\n",
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_a_cgroup_limits_memory_and_cores(tmp_path, monkeypatch, files):
    monkeypatch.setattr("snakemake.utils.available_cpu_count", lambda: 8)
    assert machine.memory_mb(tmp_path) > 300
    assert machine.cores(tmp_path) == 8
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert machine.memory_mb(tmp_path) == 300
    assert machine.cores(tmp_path) == 1


def test_a_profile_beside_the_user_chooses_the_executor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site").mkdir()
    (tmp_path / "site/config.yaml").write_text("executor: slurm\njobs: 5\n")
    extra = with_absolute_profiles(["--profile=site"])
    assert extra == ["--profile", str(tmp_path / "site")]
    assert _executor(Namespace(slurm=False), extra) == "slurm"
    assert _executor(Namespace(slurm=False), ["--forceall"]) == "local"


def test_an_account_without_slurm_is_refused(capsys):
    assert main(["run", "study.yaml", "--account", "lab"]) == 1
    assert "--account goes with --slurm" in capsys.readouterr().err
