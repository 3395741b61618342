"""Draws one analysis's figures from its tables."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from eigenarray.analysis.figures import write_figures
from eigenarray.core.results import Result
from eigenarray.pipeline import forks, script

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake


def main() -> None:
    """Do the job that Snakemake describes."""
    result = Result(Path(snakemake.input.summary).parent)
    write = partial(write_figures, snakemake.params.method, result=result, folder=result.folder)
    forks.share_out(write, snakemake.params.figures, snakemake.threads)


if __name__ == "__main__":
    script.run(main, snakemake)
