"""Numba's cache never gives code that was compiled for something else."""

import errno
import importlib
import shutil
import subprocess
import sys

import pytest

from eigenarray.core.source_files import PACKAGE

SKIPPED = shutil.ignore_patterns("__pycache__", "methods", "report")

KERNEL = """
from eigenarray.stats.compiling import njit

@njit(cache=True)
def double(x):
    return x + x
"""


def test_code_stored_under_another_types_number_is_not_run(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    (tmp_path / "kernel.py").write_text(KERNEL)
    monkeypatch.syspath_prepend(tmp_path)
    kernel = importlib.import_module("kernel")
    assert (kernel.double(1), kernel.double(0.25)) == (2, 0.5)

    importlib.reload(kernel)
    assert kernel.double(0.25) == 0.5
    assert kernel.double.stats.cache_hits

    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    importlib.reload(kernel)
    assert kernel.double(0.25) == 0.5
    assert not kernel.double.stats.cache_hits


def test_a_change_to_what_a_kernel_imports_is_seen(tmp_path):
    library = shutil.copytree(PACKAGE, tmp_path / "eigenarray", ignore=SKIPPED)
    (tmp_path / "kernel.py").write_text(
        "from eigenarray.constant import FACTOR\n" + KERNEL.replace("x + x", "FACTOR * x")
    )
    command = [sys.executable, "-B", "-c", "import kernel; print(kernel.double(1))"]
    for factor in ("2", "3"):
        (library / "constant.py").write_text(f"FACTOR = {factor}")
        assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == factor


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    (tmp_path / "fresh_kernel.py").write_text(KERNEL)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("fresh_kernel")
    del sys.modules["fresh_kernel"]


@pytest.mark.parametrize("pattern", ["*.nbc", "*.nbi"])
def test_a_damaged_cache_is_filled_again(kernel, tmp_path, pattern):
    assert kernel.double(1) == 2
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(b"")
    for hits in (0, 1):
        importlib.reload(kernel)
        assert kernel.double(1) == 2
        assert len(kernel.double.stats.cache_hits) == hits


def test_a_full_cache_stops_no_kernel(kernel, monkeypatch):
    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.replace", full)
    assert kernel.double(1) == 2


def test_numbas_own_cache_serves_if_a_private_name_has_gone(kernel, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "eigenarray.stats.kernel_cache", None)
    assert kernel.double(1) == 2
    (file,) = tmp_path.rglob("*.nbc")
    assert "labelled" not in file.name
