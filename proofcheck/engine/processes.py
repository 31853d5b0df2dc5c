"""One worker process: how it starts, the limits that it sets itself, and how it serves its parent.

For each task the worker says `STARTED`, from when the clock runs, and then sends a `Reply`.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnProcess
from types import ModuleType
from typing import Any, NamedTuple

from proofcheck.kernel.language.terms import deep_recursion
from proofcheck.sources.python import prefer_standard_library

MEMORY_LIMIT = 2 * 2**30  # bytes that a worker may add to those it starts with
MOST_GROWTH = 150 * 2**20  # a worker whose caches have grown by this much makes way for a new one
MOST_TASKS = 60  # the same, where memory is not measured
IDLE_SECONDS = 60.0  # after which a lasting worker ends by itself
STARTED = "started"

warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning, "multiprocessing")
_starting = threading.Lock()


class Place(int):
    """Stands for a shared object in a task."""


class Reply(NamedTuple):
    failed: bool
    pickled: bytes  # the value, or the exception
    is_last: bool


class Worker:
    """The parent's end of a worker. A `lasting` one lets go of the parent's files, and may outlive many calls."""

    def __init__(self, start_method: str, shared: Sequence[object], lasting: bool) -> None:
        self.has_served = False
        kind: Any = _SpawnWithoutMain if start_method == "spawn" else multiprocessing.get_context("fork").Process
        with _starting:  # or another thread's worker might inherit the far end, and hide this one's death
            self.connection, far_end = multiprocessing.Pipe()
            self.process = kind(target=_serve, args=(far_end, _Shared(shared), lasting))
            multiprocessing.current_process().daemon = False  # in a caller's own pool; ours end with their parent
            with far_end:
                self.process.start()
        # Listed as a child, it would be waited for at exit, also by the caller's own forks.
        multiprocessing.process._children.discard(self.process)  # type: ignore[attr-defined]

    def end(self) -> bool:
        """Kill it, if need be. Returns whether its own clock had done so."""
        self.process.kill()
        self.process.join()
        self.connection.close()
        return sys.platform != "win32" and bool(self.process.exitcode == -signal.SIGALRM)


class _Shared(list[object]):
    """A forked worker inherits these. For a spawned one, cloudpickle also carries an author's own functions."""

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        # Otherwise the worker would import the author's modules, and run whatever their top levels run.
        for name in {thing.origin.module for thing in self if hasattr(thing, "origin")} & sys.modules.keys():
            if not name.startswith("proofcheck."):
                cloudpickle.register_pickle_by_value(sys.modules[name])
        return pickle.loads, (cloudpickle.dumps(list(self)),)


class _SpawnWithoutMain(SpawnProcess):
    """Python would run the caller's script again in a spawned worker, and with it any `check` at its top level."""

    def start(self) -> None:
        main = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main


def _after_fork() -> None:
    global _starting
    _starting = threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)


# In the worker


@deep_recursion()
def _serve(connection: Connection, shared: list[object], lasting: bool) -> None:
    _prepare(connection, lasting)
    most_memory, served, is_last = _resident_memory() + MOST_GROWTH, 0, False
    with suppress(EOFError, OSError):  # the parent has gone
        while not is_last and connection.poll(IDLE_SECONDS if lasting else None):
            task, seconds = connection.recv()
            connection.send(STARTED)
            failed, pickled = _perform(task, shared, seconds)
            served += 1
            is_last = _resident_memory() > most_memory if sys.platform == "linux" else served >= MOST_TASKS
            connection.send(Reply(failed, pickled, is_last))


def _perform(task: bytes, shared: list[object], seconds: float) -> tuple[bool, bytes]:
    try:
        function, arguments = pickle.loads(task)  # which may import much, and is no part of the task's time
        _die_in(seconds)
        value = function(*[shared[given] if isinstance(given, Place) else given for given in arguments])
        return False, pickle.dumps(value)
    except Exception as error:
        return True, pickle.dumps(error)
    finally:
        _die_in(0)


def _die_in(seconds: float) -> None:
    """This works deep in FLINT too, and whatever the parent is doing; 0 cancels it."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _prepare(connection: Connection, lasting: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a handler written in Python would wait for FLINT to return
    prefer_standard_library()
    os.dup2(2, 1)  # standard output belongs to the results
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the cores are shared out among the workers already
    gc.freeze()  # what is inherited is not this process's to collect
    gc.set_threshold(50_000)  # terms and polynomials make many objects and few cycles
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "linux":
        _limit_memory()
        if lasting:
            _let_go_of_files(kept={0, 1, 2, connection.fileno(), parent.sentinel})
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: multiprocessing.process.BaseProcess) -> None:
    parent.join()
    os._exit(1)


def _let_go_of_files(kept: set[int]) -> None:
    """A pipe or a lock that the caller closes must not stay open here. The numbers stay taken, as objects hold them."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for number in set(map(int, os.listdir("/proc/self/fd"))) - kept:
        os.dup2(nothing, number)


def _memory(column: int) -> int:
    with open("/proc/self/statm") as pages:
        return int(pages.read().split()[column]) * os.sysconf("SC_PAGE_SIZE")


def _resident_memory() -> int:
    return _memory(1) if sys.platform == "linux" else 0


def _limit_memory() -> None:
    import resource

    wanted = _memory(5) + MEMORY_LIMIT
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (wanted if soft == resource.RLIM_INFINITY else min(wanted, soft), hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # FLINT aborts when it is refused memory
