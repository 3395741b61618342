"""A long job logs how far it is, and the command shows that."""

import io
import logging
from types import SimpleNamespace

import pytest
from snakemake_interface_logger_plugins.common import LogEvent

from eigenarray.core import parallel
from eigenarray.core.parallel import PROGRESS, Share, with_progress
from eigenarray.pipeline.progress import Progress


@pytest.mark.parametrize(
    ("seconds_a_piece", "expected"),
    [
        (1, []),
        (3, [(50, "6 s")]),
        (60, [(25, "3 min"), (50, "2 min"), (75, "60 s")]),
        (3600, [(25, "3.0 h"), (50, "2.0 h"), (75, "60 min")]),
    ],
)
def test_the_time_left_follows_from_the_pace(monkeypatch, caplog, seconds_a_piece, expected):
    finished = []
    monkeypatch.setattr(parallel, "monotonic", lambda: len(finished) * seconds_a_piece)

    def work(pieces):
        for piece in pieces:
            finished.append(piece)

    with caplog.at_level(logging.INFO, "eigenarray"):
        Share(index=1, jobs=2).run(work, 8)
    assert finished == [1, 3, 5, 7]
    assert caplog.messages == [
        f"{PROGRESS}{percent}% of this round of resampling, about {left} left"
        for percent, left in expected
    ]


def test_a_plain_loop_reports_in_its_own_words(monkeypatch, caplog):
    finished = []
    monkeypatch.setattr(parallel, "monotonic", lambda: 10 * len(finished))
    with caplog.at_level(logging.INFO, "eigenarray"):
        finished.extend(with_progress("ab", "the letters"))
    assert caplog.messages == [f"{PROGRESS}50% of the letters, about 10 s left"]


def test_each_report_of_a_running_job_is_shown_once(tmp_path):
    terminal = io.StringIO()
    progress = Progress(terminal, tmp_path)
    log = tmp_path / "job.log"
    job = {"jobid": 1, "rule_name": "classify", "wildcards": {"study": "s"}, "log": [log.name]}
    progress.filter(SimpleNamespace(event=LogEvent.JOB_INFO, **job))
    progress.show_running()
    log.write_text(f"9:00 started\n9:01 {PROGRESS}10%\n9:02 {PROGRESS}20%\n9:03 {PROGRESS}3")
    progress.show_running()
    progress.show_running()
    progress.filter(SimpleNamespace(event=LogEvent.JOB_ERROR, jobid=1))
    log.write_text(f"9:04 {PROGRESS}40%\n")
    progress.show_running()
    assert terminal.getvalue() == "    classify s: 20%\n"
