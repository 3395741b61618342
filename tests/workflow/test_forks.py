"""Work that a job deals to its forks."""

import os

import pytest

from eigenarray.pipeline.forks import share_out


@pytest.mark.parametrize("processes", [1, 2, 9])
def test_each_piece_is_done_once(tmp_path, processes):
    def work(names):
        for name in names:
            (tmp_path / name).touch(exist_ok=False)

    share_out(work, list("abcde"), processes)
    assert sorted(path.name for path in tmp_path.iterdir()) == list("abcde")


def test_a_failure_in_a_fork_fails_the_job():
    job = os.getpid()

    def work(names):
        assert os.getpid() == job

    with pytest.raises(RuntimeError, match="ended with status 1"):
        share_out(work, list("abc"), 2)
