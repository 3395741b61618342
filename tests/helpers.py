"""Small datasets and in-memory runs, for tests that need no workflow."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from eigenarray.analysis.job import analyse, make_job
from eigenarray.analysis.registry import spec_of
from eigenarray.core.dataset import Dataset
from eigenarray.core.results import Result
from eigenarray.core.settings import Design
from eigenarray.design.factors import with_groups
from eigenarray.io.loading import load
from eigenarray.io.spec import DatasetSettings
from eigenarray.preparation.run import prepare
from eigenarray.preparation.spec import Step
from eigenarray.report.environment import environment
from eigenarray.report.section import render_section

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


def dataset(values, scale="log2", genes=None, **sheet):
    rows, columns = np.shape(values)
    samples = pd.DataFrame(
        {k: list(v) for k, v in sheet.items()}, [f"s{j}" for j in range(columns)]
    )
    return Dataset.of(values, pd.DataFrame(genes, [f"g{i}" for i in range(rows)]), samples, scale)


def prepared(data, *steps):
    return prepare(data, TypeAdapter(list[Step]).validate_python(steps))


def settled(method, design=None, seed=1, **settings):
    spec = spec_of(method).model_validate({"method": method} | settings)
    spec.settle(Design.model_validate(design or {}), [], seed)
    return spec


def run(method, data, design=None, *, threads=1, needed=None, **settings):
    spec = settled(method, design, **settings)
    job = make_job(spec, lambda: data, loaded=lambda: data, threads=threads, needed=needed or {})
    return analyse(spec, job)


def section(method, data, folder, design=None, **settings):
    """The analysis as its report lays it out."""
    run(method, data, design, **settings).write(folder)
    settings.pop("needed", None)
    spec = settled(method, design, **settings)
    return render_section(
        environment(), method, spec, Result(folder), with_groups(data, spec.design)
    )


def doc_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def in_order(table):
    """A gene table back in the order of `dataset`'s genes."""
    return table.sort_index(key=lambda ids: ids.str[1:].astype(int))


def oracle(name):
    return pd.read_csv(ROOT / "tests/oracles" / f"{name}.tsv", sep="\t")


def with_gaps(values, share, rng):
    return np.where(rng.random(values.shape) < share, np.nan, values)


def read(folder, matrix, sheet=None, name="matrix.txt", sheet_name="samples.txt", **settings):
    """Load files of this content, as text or bytes."""
    for key, file, content in (("matrix", name, matrix), ("samples", sheet_name, sheet)):
        if content is not None:
            settings[key] = folder / file
            settings[key].write_bytes(content.encode() if isinstance(content, str) else content)
    return load(DatasetSettings(**{"scale": "log2"} | settings), {})
