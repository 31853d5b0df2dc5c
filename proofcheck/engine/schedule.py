"""Tasks that need one another's results, run in that order on the workers."""

import heapq
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from graphlib import TopologicalSorter
from typing import TypeVar

from proofcheck.claims.result import Result

from .workers import Stopped, outcome

K = TypeVar("K", bound=Hashable)


def in_order(
    needs: Mapping[K, Sequence[K]],
    jobs: int,
    start: Callable[[K, list[Result]], Future[Result] | Result],
    stopped: Callable[[K, list[Result], str], Result],
) -> Iterator[tuple[K, Result]]:
    """Each key with its result, as it arrives. `start` and `stopped` get the results of the keys that it needs."""
    keys, graph = list(needs), TopologicalSorter(needs)
    places = {key: place for place, key in enumerate(keys)}
    graph.prepare()
    done: dict[K, Result] = {}
    ready: list[int] = []
    running: dict[Future[Result], K] = {}
    while graph.is_active():
        for key in graph.get_ready():
            heapq.heappush(ready, places[key])
        if ready and len(running) < jobs:
            key = keys[heapq.heappop(ready)]
            result = start(key, [done[needed] for needed in needs[key]])
            if isinstance(result, Future):
                running[result] = key
                continue
        else:
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            key = running.pop(future)
            try:
                result = outcome(future)
            except Stopped as error:
                result = stopped(key, [done[needed] for needed in needs[key]], str(error))
        done[key] = as_lemma(result)
        graph.done(key)
        yield key, result


def as_lemma(result: Result) -> Result:
    """Without the bulk that those who use it need not be sent."""
    return replace(result, certificate=None, steps=(), borrowed=(), falsification={})
