"""Runs one analysis and writes its tables."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from eigenarray.analysis.job import analyse, make_job
from eigenarray.analysis.registry import spec_of
from eigenarray.core.dataset import Dataset
from eigenarray.core.results import Result
from eigenarray.pipeline import script

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake


def main() -> None:
    """Run the analysis on the prepared data, and write its tables and `summary.json`."""
    # `settings` is the analysis's entry of the study file, with the design and the seed filled in.
    spec = spec_of(snakemake.params.method).model_validate_json(snakemake.params.settings)
    folder = Path(snakemake.output.summary).parent
    job = make_job(
        spec,
        partial(Dataset.read, Path(snakemake.input.prepared)),
        loaded=partial(Dataset.read, Path(snakemake.input.loaded)),
        needed={name: Result(folder.parent / name) for name in spec.needs()},
        shards=[Path(path) for path in snakemake.input.shards],
        threads=snakemake.threads,
    )
    script.log.info("%s on %d genes x %d samples", spec.method, *job.data.values.shape)
    analyse(spec, job).write(folder)


if __name__ == "__main__":
    script.run(main, snakemake)
