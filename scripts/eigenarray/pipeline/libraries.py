"""What most jobs import. The process that local jobs are forked from loads it once."""

import gc
from importlib import import_module

from eigenarray.core import process

MODULES = [
    "eigenarray.analysis.figures",
    "eigenarray.analysis.job",
    "eigenarray.pipeline.script",
    "eigenarray.plotting.heatmap",
    "eigenarray.report.study_page",
    "matplotlib.backends.backend_pdf",
    "pyarrow.dataset",
    "pyarrow.pandas_compat",
    "scipy.special",
    "snakemake.iocontainers",
    "snakemake.logging",
]

process.tune()
for module in MODULES:
    import_module(module)
# Numba loads its own implementations at the first call of any kernel, even a cached one.
import_module("numba.core.registry").cpu_target.target_context.refresh()

# Or each job would look through all of these objects for garbage, and so copy their memory.
gc.freeze()
