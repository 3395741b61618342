"""Effects and moderated tests of every contrast, from one fit of the model to each gene."""

import numpy as np
import pandas as pd

from eigenarray.analysis.gene_models import GeneModels, fit_genes
from eigenarray.core.dataset import LOG2_PER_UNIT, Dataset
from eigenarray.design.contrasts import Contrast
from eigenarray.design.experiment import Experiment
from eigenarray.methods.differences.test.spec import Spec


def _with_interval(table: pd.DataFrame, scale: str) -> pd.DataFrame:
    """On a log scale, the effect's error and interval are in log2."""
    if "half_width" not in table:
        return table
    name = "log2_fold" if scale in LOG2_PER_UNIT else "difference"
    unit = LOG2_PER_UNIT.get(scale, 1.0)
    effect = unit * table["difference"]
    reach = unit * table.pop("half_width")
    table["standard_error"] *= unit
    return table.assign(
        **{name: effect, f"{name}_low": effect - reach, f"{name}_high": effect + reach}
    )


def fit_contrasts(
    data: Dataset, experiment: Experiment, contrasts: list[Contrast], spec: Spec
) -> tuple[list[pd.DataFrame], GeneModels]:
    """Return a table of moderated tests for each contrast, and the fit that they come from."""
    models = fit_genes(data, experiment, contrasts, spec)
    threshold = np.log2(spec.min_fold) / LOG2_PER_UNIT.get(data.scale, 1.0)
    tables = [_with_interval(table, data.scale) for table in models.tests(threshold)]
    return tables, models
