"""Times whole runs as ratios to release 0.1.0, which is taken from the repository's history."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from helpers import ROOT
from scale import simulate

RELEASE = "04a6f3b"
GOAL = 0.5
WORKFLOW = ["Snakefile", "config", "envs", "resources", "rules", "scripts"]


def export_release(target: Path) -> None:
    """Write its workflow into this folder."""
    archive = subprocess.check_output(["git", "archive", RELEASE, *WORKFLOW], cwd=ROOT)
    target.mkdir()
    subprocess.run(["tar", "-x"], input=archive, cwd=target, check=True)


def install_libraries(version: Path) -> Path:
    """A Python with the libraries that the code in this folder pins."""
    venv.create(version / ".venv", with_pip=True, symlinks=True)
    python = version / ".venv/bin/python"
    pins = version / "envs/requirements.txt"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", pins], check=True)
    return python


def copy_checkout(target: Path) -> None:
    """Without compiled code, as in a new clone."""
    target.mkdir()
    shutil.copy(ROOT / "Snakefile", target)
    for name in WORKFLOW[1:]:
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))


def seconds(python: Path, version: Path, arguments: list[str | Path]) -> float:
    """Of one command, run with the code in this folder."""
    environment = os.environ | {"PYTHONPATH": str(version / "scripts")}
    with tempfile.TemporaryDirectory() as out:
        command = [python, "-m", "eigenarray", *arguments, "--out", out, "--cores", "2"]
        start = time.perf_counter()
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def main() -> int:
    """Print the table, and fail if a ratio is above the goal."""
    ratios = []
    print("| Work | Release 0.1.0, s | Now, s | Ratio | Goal |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export_release(folder / "then")
        python_then = install_libraries(folder / "then")
        copy_checkout(folder / "now")
        simulate(folder, 20_000, 1000)
        cohort = [folder / "matrix.tsv", "--samples", folder / "samples.csv", "--group", "group"]
        work: dict[str, list[str | Path]] = {
            "`make` in a new clone, compiling included": ["examples"],
            "The default run on 20,000 x 1000": ["run", *cohort],
        }
        for title, arguments in work.items():
            then = seconds(python_then, folder / "then", arguments)
            now = seconds(Path(sys.executable), folder / "now", arguments)
            ratios.append(now / then)
            print(f"| {title} | {then:.0f} | {now:.0f} | {ratios[-1]:.2f} | {GOAL} |", flush=True)
    return int(max(ratios) > GOAL)


if __name__ == "__main__":
    sys.exit(main())
