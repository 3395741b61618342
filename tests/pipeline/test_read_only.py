"""As with a site's module or a container: nothing can be written but the output folder."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ROOT
from workflows import BIN, write_inputs

pytestmark = pytest.mark.full
READ_ONLY = """
set -e
for folder in "$1" "$2" "$HOME"; do mount --bind -o ro "$folder" "$folder"; done
program=$3; shift 3
"$program" check "$@"
"$program" run "$@"
"""


def test_a_read_only_install_and_home_reach_the_report(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    options = [*write_inputs(tmp_path), "--only", "test", "--out", tmp_path / "out"]
    private_mounts = ["unshare", "-m", "bash", "-c", READ_ONLY, "-", ROOT, sys.prefix]
    done = subprocess.run(
        [*private_mounts, BIN / "eigenarray", *options],
        env={"HOME": str(home), "PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert Path(done.stdout.splitlines()[-1]).is_file()
    assert not list(home.iterdir())
