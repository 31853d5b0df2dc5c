"""Hard limits, and what happens when a worker dies."""

import os
import signal
import subprocess
import sys
import time

import pytest

from proofcheck.engine import processes, workers
from proofcheck.engine.workers import Stopped, Workers
from tests.command import environment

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


def test_a_tasks_own_error_is_raised_and_its_worker_goes_on():
    with Workers() as pool:
        first = pool.call(os.getpid, seconds=60)
        with pytest.raises(ZeroDivisionError):
            pool.call(divmod, 1, 0, seconds=60)
        assert pool.call(os.getpid, seconds=60) == first


def test_a_task_that_waits_for_a_worker_loses_none_of_its_time():
    with Workers() as pool:
        jobs = [pool.submit(time.sleep, 1.2, seconds=60), pool.submit(pow, 2, 5, seconds=1)]
        assert [workers.outcome(job) for job in reversed(jobs)] == [32, None]


@on_linux
def test_a_worker_that_has_grown_makes_way(monkeypatch):
    monkeypatch.setattr(processes, "MOST_GROWTH", -(2**40))
    with Workers() as pool:
        assert pool.call(os.getpid, seconds=60) != pool.call(os.getpid, seconds=60)


LASTING = """
import os, signal, sys, threading, time
from proofcheck.engine import processes
from proofcheck.engine.workers import Workers

def ask(function=os.getpid, *arguments):
    with Workers(lasting=True) as pool:
        return pool.call(function, *arguments, seconds=60)

def is_gone(pid):
    for _ in range(3000):
        try:
            if open(f"/proc/{pid}/stat").read().split()[2] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.01)
"""
SCENES = {
    "it is kept": "assert ask() == ask() != os.getpid()",
    "it holds no pipe open": "out, into = os.pipe(); ask(); os.close(into); assert os.read(out, 1) == b''",
    "it ends when idle": "processes.IDLE_SECONDS = 0.2; first = ask(); assert is_gone(first) and ask() != first",
    "a fork gets its own": """
first = ask()
if (child := os.fork()) == 0:
    sys.exit(ask() == first)
assert os.waitpid(child, 0)[1] == 0 and ask() == first""",
    "an interrupt leaves no answer behind": """
first = ask()
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.1)
try:
    ask(time.sleep, 50)
except KeyboardInterrupt:
    assert is_gone(first)
assert ask(pow, 2, 5) == 32""",
    "each thread gets its own answers": """
from concurrent.futures import ThreadPoolExecutor
assert list(ThreadPoolExecutor(3).map(lambda k: ask(pow, k, 2), range(60))) == [k * k for k in range(60)]""",
    "it ends with a parent that is killed": """
out, into = os.pipe()
if os.fork() == 0:
    os.write(into, b"%d" % ask())
    os.kill(os.getpid(), signal.SIGKILL)
assert is_gone(int(os.read(out, 20)))""",
}


@on_linux
@pytest.mark.parametrize("scene", SCENES)
def test_a_lasting_worker(scene):
    script = [sys.executable, "-c", LASTING + SCENES[scene]]
    done = subprocess.run(script, env=environment(), capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stderr) == (0, "")
