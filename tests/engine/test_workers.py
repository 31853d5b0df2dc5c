"""Hard limits, and what happens when a worker dies."""

import os
import signal
import sys
import time

import pytest

from proofcheck.engine import workers
from proofcheck.engine.workers import Stopped, Workers

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="memory is limited only on Linux")


@pytest.fixture(params=["fork", "spawn"] if sys.platform == "linux" else ["spawn"])
def start_method(request, monkeypatch):
    monkeypatch.setattr(workers, "_start_method", request.param)


def test_a_task_that_cannot_be_interrupted_is_stopped_and_the_next_one_runs(start_method):
    with Workers() as pool:
        with pytest.raises(Stopped, match="time limit"):
            pool.call(pow, 9, 9**9, seconds=0.2)
        assert pool.call(pow, 2, 5, seconds=60) == 32


@on_linux
def test_memory_is_limited():
    with Workers() as pool:
        with pytest.raises(Stopped, match="memory limit"):
            pool.call(bytearray, 2 * workers.MEMORY_LIMIT, seconds=60)
        assert len(pool.call(bytearray, 1000, seconds=60)) == 1000


def test_a_worker_that_dies_loses_only_its_own_task():
    with Workers(2) as pool:
        other = pool.submit(time.sleep, 0.3, seconds=60)
        with pytest.raises(Stopped, match="killed"):
            pool.call(os._exit, 9, seconds=60)
        assert workers.outcome(other) is None


@on_linux
def test_a_worker_killed_while_idle_is_replaced():
    with Workers() as pool:
        first = pool.call(os.getpid, seconds=60)
        os.kill(first, signal.SIGKILL)
        time.sleep(0.3)
        assert pool.call(os.getpid, seconds=60) != first


@on_linux
def test_no_process_is_left():
    with Workers() as pool:
        worker = pool.call(os.getpid, seconds=60)
        pool.submit(pow, 9, 9**9, seconds=60)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_shared_objects_may_hold_local_functions(start_method):
    def double(x):
        return 2 * x

    with Workers(1, [double]) as pool:
        assert pool.call(callable, double, seconds=60) is True
