"""Worker processes, which give any task a hard limit on time and memory."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, Future
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any, Self, TypeVar

import pebble

from proofcheck.kernel.language.terms import deep_recursion
from proofcheck.sources.python import prefer_standard_library

T = TypeVar("T")

MEMORY_LIMIT = 2 * 2**30  # bytes that a worker may add to those it starts with
_TASKS_PER_WORKER = 60  # a fresh process now and then keeps the engines' caches small
_start_method = "fork" if sys.platform == "linux" else "spawn"

pebble.CONSTS.sleep_unit = 0.01  # closing a pool waits this long, and the default would double the time of a check
# pebble replaces a killed worker from one of its own threads, none of whose locks the new worker takes.
warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning, "multiprocessing")


class Stopped(Exception):
    """A task passed a limit, or its process died."""


class _Place(int):
    """Stands for a shared object in a task."""


class _Shared(list[object]):
    """A forked worker inherits these. For a spawned one, cloudpickle also carries an author's own functions."""

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        # Otherwise the worker would import the author's modules, and run whatever their top levels run.
        for name in {thing.origin.module for thing in self if hasattr(thing, "origin")} & sys.modules.keys():
            if not name.startswith("proofcheck."):
                cloudpickle.register_pickle_by_value(sys.modules[name])
        return pickle.loads, (cloudpickle.dumps(list(self)),)


_shared: list[object] = []  # in a worker


class Workers:
    """Processes that start with the first task, and are gone when the `with` block ends.

    The `shared` objects reach each worker once, however many tasks have them among their arguments.
    """

    def __init__(self, jobs: int = 1, shared: Sequence[object] = ()) -> None:
        self.jobs = jobs
        self._shared = _Shared(shared)
        self._places = {id(thing): _Place(place) for place, thing in enumerate(shared)}
        self._pool: pebble.ProcessPool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.stop()  # type: ignore[no-untyped-call]
            pool.join()

    def submit(self, function: Callable[..., T], *arguments: Any, seconds: float) -> Future[T]:
        """Start `function(*arguments)`; `outcome` collects it."""
        if self._pool is None or not self._pool.active:  # a worker killed while idle takes the pool with it
            self.close()
            multiprocessing.current_process().daemon = (
                False  # in a caller's own pool; ours end with their parent anyway
            )
            context: Any = _Spawn() if _start_method == "spawn" else multiprocessing.get_context("fork")
            self._pool = pebble.ProcessPool(self.jobs, _TASKS_PER_WORKER, _prepare, [self._shared], context)
        task = pickle.dumps((function, [self._places.get(id(argument), argument) for argument in arguments]))
        return self._pool.schedule(_perform, (task, seconds), timeout=seconds)

    def call(self, function: Callable[..., T], *arguments: Any, seconds: float) -> T:
        return outcome(self.submit(function, *arguments, seconds=seconds))

    def awaited(self, function: Callable[..., T], *arguments: Any, seconds: float) -> Generator[Future[T], None, T]:
        """Like `call`, for a task of the schedule, which lets others go on meanwhile."""
        yield (future := self.submit(function, *arguments, seconds=seconds))
        return outcome(future)


def outcome(future: Future[T]) -> T:
    try:
        return future.result()
    except TimeoutError:
        raise Stopped("stopped at the time limit") from None
    except MemoryError:
        raise Stopped(f"stopped at the memory limit of {MEMORY_LIMIT >> 30} GB") from None
    except (pebble.ProcessExpired, BrokenExecutor):
        raise Stopped("its worker was killed, or ran out of memory") from None


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class _SpawnWithoutMain(SpawnProcess):
    """Python would run the caller's script again in a spawned worker, and with it any `check` at its top level."""

    def start(self) -> None:
        main = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main


class _Spawn(SpawnContext):
    Process = _SpawnWithoutMain


def _prepare(shared: list[object]) -> None:
    _shared[:] = shared
    prefer_standard_library()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a handler written in Python would wait for FLINT to return
    os.dup2(2, 1)  # standard output belongs to the results
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the cores are shared out among the workers already
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if sys.platform == "linux":
        _limit_memory()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _limit_memory() -> None:
    import resource

    with open("/proc/self/statm") as pages:
        wanted = int(pages.read().split()[5]) * resource.getpagesize() + MEMORY_LIMIT
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (wanted if soft == resource.RLIM_INFINITY else min(wanted, soft), hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # FLINT aborts when it is refused memory


@deep_recursion()
def _perform(task: bytes, seconds: float) -> Any:
    _die_in(int(seconds) + 3)
    try:
        function, arguments = pickle.loads(task)
        return function(*[_shared[given] if isinstance(given, _Place) else given for given in arguments])
    finally:
        _die_in(0)


def _die_in(seconds: int) -> None:
    """The backstop for a worker that is deep in FLINT when its parent is killed; 0 cancels it."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(seconds)
