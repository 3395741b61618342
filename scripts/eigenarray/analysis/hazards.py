"""An experiment as Cox's model takes it, and what a report says of a fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eigenarray.design.experiment import Experiment
from eigenarray.design.terms import variable
from eigenarray.stats.models.cox import NO_INFORMATION, STATES, CoxFit, FollowUp, fit_cox

RATIO_COLUMNS = [
    *("hazard_ratio", "hazard_ratio_low", "hazard_ratio_high"),
    *("p_wald", "fit", "p_proportional"),
]


@dataclass(frozen=True)
class Patients:
    """The follow-up and the covariates of a survival study, with one row for each unit."""

    follow_up: FollowUp
    # Units x the covariates' named coefficients.
    covariates: pd.DataFrame
    # For each of those coefficients, its column of the sample sheet.
    sources: list[str]
    # For each covariate that is no number, its labels with the reference first.
    levels: dict[str, list[str]]

    def covariate_rows(self, fit: CoxFit) -> list[dict[str, Any]]:
        """Return a table row for each covariate's coefficient, from a fit that has those first."""
        rows = []
        for source in dict.fromkeys(self.sources):
            places = [place for place, name in enumerate(self.sources) if name == source]
            reference, *levels = self.levels.get(source, ["", ""])
            for level, row in zip(levels, term_rows(fit, places), strict=True):
                rows.append({"covariate": source, "level": level, "reference": reference} | row)
        return rows

    def clinical_rows(self) -> list[dict[str, Any]]:
        """Return the `covariate_rows` of the model that holds the covariates alone."""
        return self.covariate_rows(fit_cox(self.covariates.to_numpy(), self.follow_up))


def patients_of(experiment: Experiment) -> Patients:
    """Return the units of a survival experiment, with the covariates of replicates averaged."""
    times, events = experiment.unit_outcome.values.T
    covariates = experiment.terms.covariates
    owners = {place: name for name, places in covariates.items() for place in places}
    matrix = experiment.matrix.iloc[:, list(owners)]
    by_unit = experiment.units.average(matrix.to_numpy(float).T).T
    cells = {name: variable(experiment.sheet, name) for name in owners.values()}
    labelled = {name: column for name, column in cells.items() if column.dtype == "category"}
    return Patients(
        FollowUp(times, events > 0, experiment.strata),
        pd.DataFrame(by_unit, columns=matrix.columns),
        list(owners.values()),
        {name: list(column.cat.categories) for name, column in labelled.items()},
    )


def term_rows(fit: CoxFit, places: list[int]) -> list[dict[str, Any]]:
    """Return a row of `RATIO_COLUMNS` for each of one variable's coefficients.

    `places` are their positions in the fit. They share one test of proportional hazards.
    """
    table = pd.DataFrame(fit.hazard_ratios()).assign(p_wald=fit.p_wald, fit=STATES[fit.states])
    table = table.iloc[places].assign(p_proportional=fit.p_proportional(places))
    if NO_INFORMATION in fit.states[places]:
        # With one label dropped, the others might be set against it, and not the reference.
        table = pd.DataFrame(np.nan, places, RATIO_COLUMNS).assign(fit=STATES[NO_INFORMATION])
    return [{str(name): cell for name, cell in row.items()} for row in table.to_dict("records")]
