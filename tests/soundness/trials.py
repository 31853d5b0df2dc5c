"""Runs seeded trials. A trial returns what happened, perhaps with the rule that it tried, or raises `Fault`."""

import signal
import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random

from proofcheck.claims.result import location
from proofcheck.kernel.errors import Rejected

from .drawing import Fault
from .oracle import NoValue, Unsure

GROUP = 40  # neighbouring trials share what is costly to prepare
PATIENCE = 10  # CPU seconds


class Hang(BaseException):
    pass


@dataclass
class Tally:
    outcomes: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)
    seconds: float = 0
    by_rule: dict = field(default_factory=lambda: defaultdict(Counter))


@contextmanager
def patience(seconds):
    def give_up(*_):
        raise Hang

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def attempt(trial, seed, number):
    """None if the oracle cannot judge what was drawn."""
    name = f"{seed} {trial.__name__}"
    try:
        with patience(PATIENCE):
            return trial(Random(f"{name} {number}"), Random(f"{name} group {number // GROUP}"))
    except (Unsure, NoValue):
        return None
    except Rejected:
        return "refused"
    except Hang:
        return "out of time"


def run(trial, count, seed=0, first=0):
    """Go on until `count` trials could be judged."""
    tally, start, number = Tally(), time.process_time(), first
    while tally.outcomes.total() < count:
        if number - first > 200 * (tally.outcomes.total() + 1):
            raise RuntimeError(f"the oracle can judge next to none of what {trial.__name__} draws")
        try:
            outcome = attempt(trial, seed, number)
        except Exception as error:
            outcome = "FAULT"
            tally.faults.append(f"trial {number}: {error if isinstance(error, Fault) else location(error)}")
        if isinstance(outcome, tuple):
            outcome, rule = outcome
            tally.by_rule[rule][outcome] += 1
        tally.outcomes.update([outcome] if outcome else [])
        number += 1
    tally.seconds = time.process_time() - start
    return tally
