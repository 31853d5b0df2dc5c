"""Worker processes, which give any task a hard limit on time and memory. No thread attends them: whoever waits does."""

from __future__ import annotations

import atexit
import os
import pickle
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, Generic, Self, TypeVar

from proofcheck.kernel.language.terms import deep_recursion

from .processes import MEMORY_LIMIT, STARTED, Place, Reply, Worker

T = TypeVar("T")

MOST_KEPT = 4  # idle workers that wait for the next call
_START_SECONDS = 120.0  # for a worker to take up a task
_start_method = "fork" if sys.platform == "linux" else "spawn"
_kept: deque[Worker] = deque()  # each is taken by one thread, as `pop` is atomic

_TOO_LONG = "stopped at the time limit"
_KILLED = "its worker was killed, or ran out of memory"


class Stopped(Exception):
    """A task passed a limit, or its process died."""


@dataclass(eq=False)
class Job(Generic[T]):
    """A task that has been submitted."""

    workers: Workers
    task: bytes
    seconds: float
    started: bool = False
    deadline: float = 0
    end: Reply | Stopped | None = None


class Workers:
    """Processes that start with the first task, and are gone when the `with` block ends.

    The `shared` objects reach each worker once, however many tasks have them among their arguments. A `lasting` worker
    is kept for the next such block if it is idle by then. It sees nothing that has changed in this process since it
    started, so its tasks must run none of the caller's code.
    """

    def __init__(self, jobs: int = 1, shared: Sequence[object] = (), *, lasting: bool = False) -> None:
        self.jobs, self._shared, self._lasting = jobs, shared, lasting and not shared and MOST_KEPT > 0
        self._places = {id(thing): Place(place) for place, thing in enumerate(shared)}
        self._waiting: deque[Job[Any]] = deque()
        self._busy: dict[Worker, Job[Any]] = {}
        self._idle: list[Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._waiting:
            self._waiting.pop().end = Stopped(_KILLED)
        for worker in list(self._busy):
            self._drop(worker).end = Stopped(_KILLED)
        while self._idle:
            worker = self._idle.pop()
            if self._lasting and len(_kept) < MOST_KEPT:
                _kept.append(worker)
            else:
                worker.end()

    @deep_recursion()
    def submit(self, function: Callable[..., T], *arguments: Any, seconds: float) -> Job[T]:
        """Start `function(*arguments)`; `outcome` collects it."""
        task = pickle.dumps((function, [self._places.get(id(argument), argument) for argument in arguments]))
        self._waiting.append(job := Job[T](self, task, max(seconds, 1e-6)))
        self._hand_out()
        return job

    def call(self, function: Callable[..., T], *arguments: Any, seconds: float) -> T:
        return outcome(self.submit(function, *arguments, seconds=seconds))

    def awaited(self, function: Callable[..., T], *arguments: Any, seconds: float) -> Generator[Job[T], None, T]:
        """Like `call`, for a task of the schedule, which lets others go on meanwhile."""
        yield (job := self.submit(function, *arguments, seconds=seconds))
        return outcome(job)

    def attend(self) -> None:
        """Wait until a worker has news or is overdue, and act on that."""
        soonest = min(job.deadline for job in self._busy.values())
        ready = wait([worker.connection for worker in self._busy], max(0, soonest - time.monotonic()))
        for worker, job in list(self._busy.items()):
            if worker.connection in ready:
                self._hear(worker, job)
            elif time.monotonic() > job.deadline:
                self._drop(worker).end = Stopped(_TOO_LONG)
        self._hand_out()

    def _hand_out(self) -> None:
        while self._waiting and len(self._busy) < self.jobs:
            worker = self._idle.pop() if self._idle else self._new_worker()
            self._busy[worker] = job = self._waiting.popleft()
            job.deadline = time.monotonic() + _START_SECONDS
            with suppress(OSError):  # it has died, as `attend` will find
                worker.connection.send((job.task, job.seconds))

    def _new_worker(self) -> Worker:
        if not self._lasting:
            return Worker(_start_method, self._shared, lasting=False)
        with suppress(IndexError):
            return _kept.pop()
        # A fork would inherit the locks that other threads hold, with no thread to release them.
        return Worker(_start_method if threading.active_count() == 1 else "spawn", (), lasting=True)

    def _hear(self, worker: Worker, job: Job[Any]) -> None:
        try:
            news = worker.connection.recv()
        except (EOFError, OSError):
            del self._busy[worker]
            was_overdue = worker.end()
            if worker.has_served and not job.started:  # it ended while it was idle
                self._waiting.appendleft(job)
            else:
                job.end = Stopped(_TOO_LONG if was_overdue else _KILLED)
            return
        if news == STARTED:  # the worker keeps the time itself, and this is the backstop
            job.started, job.deadline = True, time.monotonic() + job.seconds + 1
        elif news.is_last:
            self._drop(worker).end = news
        else:
            self._busy.pop(worker).end, worker.has_served = news, True
            self._idle.append(worker)

    def _drop(self, worker: Worker) -> Job[Any]:
        worker.end()
        return self._busy.pop(worker)


def first_done(jobs: Collection[Job[T]]) -> Job[T]:
    """Of some jobs of one set of workers."""
    while (done := next((job for job in jobs if job.end is not None), None)) is None:
        next(iter(jobs)).workers.attend()
    return done


@deep_recursion()
def outcome(job: Job[T]) -> T:
    end = first_done([job]).end
    if not isinstance(end, Reply):
        raise Stopped(str(end))
    value: Any = pickle.loads(end.pickled)
    if end.failed:
        raise (
            Stopped(f"stopped at the memory limit of {MEMORY_LIMIT >> 30} GB") if type(value) is MemoryError else value
        )
    result: T = value
    return result


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@atexit.register
def _end_kept() -> None:
    while _kept:
        _kept.pop().end()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_kept.clear)  # they serve the parent, and two callers would mix their answers
