"""A method is one folder: adding one edits no other file."""

import os
import shutil
import subprocess
import sys
from inspect import signature

import pandas as pd
import pytest

from eigenarray.analysis.hooks import Hooks, hooks_of
from eigenarray.analysis.registry import method_names, spec_of
from eigenarray.analysis.spec import Sharded
from helpers import ROOT
from workflows import write_inputs

FOLDER = {
    "__init__.py": "",
    "spec.py": '''
from typing import Literal

from eigenarray.analysis.spec import Analysis


class Spec(Analysis):
    """Each gene's range."""

    heading = "Ranges of the genes"

    method: Literal["ranges"]
    permutations: int = 1

    def tables(self):
        return ["genes"]

    def figures(self):
        return {"histogram": "genes"}
''',
    "compute.py": """
import numpy as np
import pandas as pd
import pytest

from eigenarray.core.results import Findings


def compute(job, spec):
    genes = pd.DataFrame({"range": np.ptp(job.data.values, axis=1)}, job.data.genes.index)
    return Findings({"genes": genes}, {"widest": genes["range"].idxmax(), "n": spec.permutations})
""",
    "figures.py": """
from matplotlib.figure import Figure


def histogram(result):
    figure = Figure()
    figure.subplots().hist(result.table("genes")["range"])
    return figure
""",
    "section.html.j2": """
{% macro finding() %}The widest range is that of {{ s.widest }}, at {{ s.n }}.{% endmacro %}
{% macro body() %}{{ figure("histogram", "All the ranges.") }}{% endmacro %}
{% macro method() %}A range is the largest value less the smallest.{% endmacro %}
""",
}


@pytest.mark.full
def test_a_method_in_one_new_folder_is_in_the_report(tmp_path):
    copy = tmp_path / "copy"
    for name in ("scripts", "rules", "config", "envs"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "Snakefile", copy)
    (copy / "resources").symlink_to(ROOT / "resources")
    folder = copy / "scripts/eigenarray/methods/quality/ranges"
    folder.mkdir()
    for name, text in FOLDER.items():
        (folder / name).write_text(text)

    options = ["--only", "ranges", "--permutations", "7", "--normalize", "none", "--out", "out"]
    done = subprocess.run(
        [sys.executable, "-m", "eigenarray", "run", *write_inputs(tmp_path), *options],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(copy / "scripts")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr

    matrix = pd.read_csv(tmp_path / "matrix.csv", index_col=0)
    widest = (matrix.max(axis=1) - matrix.min(axis=1)).idxmax()
    results = tmp_path / "out/results/matrix"
    page = (results / "report.html").read_text()
    assert "Ranges of the genes" in page
    assert f"The widest range is that of {widest}, at 7." in page
    assert "ranges/histogram.png" in page and (results / "ranges/histogram.png").is_file()


@pytest.mark.parametrize("method", method_names())
def test_each_hook_has_the_signature_of_the_protocol(method):
    defined = vars(type(hooks_of(method)))
    assert "compute" in defined
    for name in ("requirement", "check", "questions", "resample", "compute"):
        expected = list(signature(getattr(Hooks, name)).parameters)
        parameters = signature(getattr(hooks_of(method), name)).parameters.values()
        assert [each.name for each in parameters if each.default is each.empty] == expected
    assert ("resample" in defined) == issubclass(spec_of(method), Sharded)
