"""Which value of an event column is the event, and when gaps in survival stop a run."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from eigenarray.core.errors import InputError
from eigenarray.core.settings import Design, SurvivalColumns
from eigenarray.design.events import survival_outcome


def outcome(heading, cells, event_value=None, times=None):
    sheet = pd.DataFrame({"time": times or ["5"] * len(cells), heading: cells}, dtype=str)
    survival = SurvivalColumns(time="time", event=heading, event_value=event_value)
    return survival_outcome(sheet, Design(survival=survival))


@pytest.mark.parametrize(
    ("heading", "event", "censored"),
    [
        ("status", "1", "0"),
        ("OS", "1.00", "0.00"),
        ("RFS_event", "1", "0"),
        ("event indicator", "1", "0"),
        ("hasRelapsed", "Y", "N"),
        ("censored", "event", "censored"),
        ("anything", "Died", "Alive"),
        ("OS_STATUS", "1:DECEASED", "0:LIVING"),
        ("DFS_STATUS", "1:Recurred/Progressed", "0:DiseaseFree"),
        ("DSS_STATUS", "1:DEAD WITH TUMOR", "0:ALIVE OR DEAD TUMOR FREE"),
    ],
)
def test_a_certain_meaning_is_read(heading, event, censored):
    found = outcome(heading, [event, censored, "", "Not Reported"])
    assert_array_equal(found[:, 1], [1, 0, np.nan, np.nan])


@pytest.mark.parametrize(
    ("heading", "event", "censored"),
    [
        ("relapse_free", "no", "yes"),
        ("no_event", "0", "1"),
        ("in remission", "FALSE", "TRUE"),
        ("censored", "0", "1"),
        ("survival", "0", "1"),
        ("DFS", "0", "1"),
        ("OS", "no", "yes"),
        ("status (0=dead)", "0", "1"),
        ("überlebt", "0", "1"),
        ("status", "2", "1"),
        ("status", "0:Dead", "1:Alive"),
        ("relapse_free", "0:No", "1:Yes"),
        ("outcome", "recurrence", "not recurred"),
    ],
)
def test_any_other_is_asked_about_and_the_answer_is_used(heading, event, censored):
    cells = [event, censored, censored]
    with pytest.raises(InputError, match="--event VALUE"):
        outcome(heading, cells)
    assert_array_equal(outcome(heading, cells, event)[:, 1], [1, 0, 0])


def test_the_named_event_must_be_there_and_have_one_spelling():
    cells = ["Dead", "deceased", "alive"]
    with pytest.raises(InputError, match="no value 'daed'"):
        outcome("x", cells, "daed")
    with pytest.raises(InputError, match="'deceased', which would count as censored"):
        outcome("x", cells, "dead")
    assert_array_equal(outcome("x", cells, "dead,deceased")[:, 1], [1, 1, 0])


def with_missing_times(dead, alive):
    times = [""] * dead + ["5"] * (30 - dead) + [""] * alive + ["9"] * (30 - alive)
    return outcome("status", ["dead"] * 30 + ["alive"] * 30, times=times)


@pytest.mark.parametrize(
    ("dead", "alive", "message"),
    [(30, 0, "all 30 samples with the"), (0, 30, "all 30 samples without"), (10, 1, "10 of the")],
)
def test_missing_times_that_go_with_the_outcome_stop_the_run(dead, alive, message):
    with pytest.raises(InputError, match=message):
        with_missing_times(dead, alive)


@pytest.mark.parametrize(("dead", "alive"), [(2, 0), (8, 6)])
def test_missing_times_that_do_not_are_unknown(dead, alive):
    assert np.isnan(with_missing_times(dead, alive)[:, 0]).sum() == dead + alive


def test_the_censored_are_not_lost_for_an_empty_cell():
    with pytest.raises(InputError, match="has only events"):
        outcome("death", ["1", "-", "1", ""])
