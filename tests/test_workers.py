import itertools
import operator
import os
import socket
import subprocess
import sys
from unittest.mock import Mock

import psutil
import pytest

from cleansheet import workers
from cleansheet.errors import InputError, require_number
from cleansheet.workers import Workers


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order_and_errors_come_through(jobs):
    with Workers(jobs) as pool:
        assert list(pool.map(operator.mul, 3, range(40))) == list(range(0, 120, 3))
        with pytest.raises(InputError, match="Speed must be a number"):
            list(pool.map(require_number, "Speed", [1, "fast"]))
        items = itertools.count()
        assert next(pool.map(operator.add, 5, items)) == 5
        assert next(items) <= 4 * jobs


def test_a_process_that_dies_gives_a_plain_message():
    with Workers(2) as pool, pytest.raises(InputError, match="--jobs 1"):
        list(pool.map(operator.call, os._exit, [1]))


@pytest.mark.parametrize("jobs", [0, -1, 1.5, 10**6])
def test_an_absurd_number_of_jobs(jobs):
    with pytest.raises(InputError, match="number of jobs"):
        Workers(jobs)


def test_without_dask_it_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r'pip install "\.\[cluster\]"'):
        list(Workers(cluster="unused").map(operator.add, 1, [1]))


def test_a_scheduler_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_PATIENCE", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        pool = Workers(cluster=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            list(pool.map(operator.add, 1, [1]))


def test_workers_end_with_a_parent_that_is_terminated():
    script = (
        "import operator, time; from cleansheet.workers import Workers\n"
        "for _ in Workers(2).map(operator.call, time.sleep, [0, 60, 60]): print(flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.terminate()
        try:
            parent.communicate(timeout=30)  # The pipe stays open for as long as any of them lives.
        except subprocess.TimeoutExpired:
            for child in children:
                child.kill()
            raise
    assert len(children) >= 2


def test_windows_gets_no_more_processes_than_it_can_wait_on(monkeypatch):
    monkeypatch.setattr(workers, "sys", Mock(platform="win32"))
    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool := Mock())
    list(Workers(64).map(operator.add, 1, [1]))
    assert pool.call_args.args[0] == 61


def test_a_task_that_kills_a_clusters_workers_gives_a_plain_message():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"allowed_failures": 0}}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster,
        Workers(cluster=cluster.scheduler_address) as pool,
        pytest.raises(InputError, match="A worker process died"),
    ):
        list(pool.map(operator.call, os._exit, [1]))
