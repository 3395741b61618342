"""Does one shard of an analysis's resampling."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from eigenarray.analysis.hooks import hooks_of
from eigenarray.analysis.job import make_job
from eigenarray.analysis.registry import spec_of
from eigenarray.core.dataset import Dataset
from eigenarray.core.parallel import Share
from eigenarray.pipeline import script

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake


def main() -> None:
    """Do the job that Snakemake describes."""
    spec = spec_of(snakemake.params.method).model_validate_json(snakemake.params.settings)
    job = make_job(spec, partial(Dataset.read, Path(snakemake.input.prepared)))
    number, count = map(int, snakemake.wildcards.shard.split("-of-"))
    share = Share(number - 1, count, snakemake.threads)
    tallies = hooks_of(spec.method).resample(job, spec, share)
    np.savez(snakemake.output.tallies, allow_pickle=False, **tallies)


if __name__ == "__main__":
    script.run(main, snakemake)
