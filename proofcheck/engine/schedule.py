"""Tasks that need one another's results, run in that order on the workers."""

import heapq
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any, TypeVar

from proofcheck.claims.result import Result

from .workers import Job, first_done

K = TypeVar("K", bound=Hashable)

Task = Generator[Job[Any], None, Result]  # it yields each job that it must wait for


def in_order(
    needs: Mapping[K, Sequence[K]], jobs: int, task: Callable[[K, list[Result]], Task]
) -> Iterator[tuple[K, Result]]:
    """Each key with its result, as it arrives. `task` gets the results of the keys that it needs."""
    keys, graph = list(needs), TopologicalSorter(needs)
    places = {key: place for place, key in enumerate(keys)}
    graph.prepare()
    done: dict[K, Result] = {}
    ready: list[int] = []
    waiting: dict[Job[Any], tuple[K, Task]] = {}
    while graph.is_active():
        for key in graph.get_ready():
            heapq.heappush(ready, places[key])
        if ready and len(waiting) < jobs:
            key = keys[heapq.heappop(ready)]
            running = task(key, [done[needed] for needed in needs[key]])
        else:
            key, running = waiting.pop(first_done(waiting))
        try:
            waiting[next(running)] = key, running
        except StopIteration as end:
            done[key] = end.value.as_lemma()
            graph.done(key)
            yield key, end.value
