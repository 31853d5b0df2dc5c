"""Closed forms in place of the integrals, series, limits and derivatives of a goal."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from itertools import takewhile
from weakref import WeakKeyDictionary

from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, subterms
from proofcheck.prove.engine import fits_scalar_search
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.prover import Limits, Prover

from .integrals import integral_value
from .kinds import analytic_parts, is_analytic, is_explicit
from .limits import derivative_value, limit_value
from .series import series_value, sum_value
from .special_values import with_special_values
from .work import CaseNeeded, Known, Work, by_cases, by_values

_METHODS: dict[str, Callable[[Work, Term], Term]] = {
    "integral": integral_value,
    "series": series_value,
    "limit": limit_value,
    "derivative": derivative_value,
    "sum": sum_value,
}
MAX_NESTING = 24
Step = Callable[[Work], object]  # it adds facts


class _Memory:
    def __init__(self) -> None:
        self.found: dict[tuple[tuple[Term, ...], Term], Known] = {}
        self.failed: dict[tuple[tuple[Term, ...], Term, float, bool], Exception] = {}  # with that much effort
        self.nesting = 0


_memories: WeakKeyDictionary[Prover, _Memory] = WeakKeyDictionary()


def _relevant(hypotheses: tuple[Term, ...], term: Term) -> tuple[Term, ...]:
    """For an explicit term, the scalar hypotheses that are tied to its parameters."""
    if any(part.op in ("entry", "space") for part in subterms(term)):
        return hypotheses
    scalar, names = list(filter(fits_scalar_search, hypotheses)), term.free
    while (wider := names.union(*(h.free for h in scalar if h.free & names))) != names:
        names = wider
    return tuple(h for h in scalar if h.free & names)


def _find(outer: Work, term: Term) -> Known:
    prover, hypotheses = outer.prover, _relevant(outer.given, term)
    memory = _memories.setdefault(prover, _Memory())
    key, attempt = (hypotheses, term), (hypotheses, term, prover.scalars.steps, outer.hasty)
    if key not in memory.found and attempt in memory.failed:
        raise memory.failed[attempt]
    if key not in memory.found:
        require(term.op in _METHODS and (is_analytic(term) or term.op == "sum"), "no closed form is sought")
        require(term.op == "derivative" or is_explicit(term) and memory.nesting < MAX_NESTING, "it is not explicit")
        memory.failed[attempt] = Rejected("the search goes round in a circle")
        memory.nesting += 1
        try:
            work = Work(prover, hypotheses, _find, outer.hasty)
            known = work.equation(term, _METHODS[term.op](work, term))
            if any(part.op in ("polygamma", "atan") and not part.free for part in subterms(known.fact.right)):
                known = with_special_values(Work(prover, hypotheses, _find), known)
        except (Rejected, CaseNeeded) as error:
            memory.failed[attempt] = error
            raise
        finally:
            memory.nesting -= 1
        del memory.failed[attempt]
        memory.found[key] = known
    return memory.found[key]


def work_on(prover: Prover, goal: Goal, hasty: bool = False) -> Work:
    return Work(prover, goal.hypotheses, _find, hasty)


def first_that_serves(prover: Prover, goal: Goal, steps: Iterable[Step], hasty: bool = False) -> Proof | None:
    """A proof by the first step that gives what the goal lacks. If none does, the first case that one asked for."""
    open_case = None
    for step in takewhile(lambda _: not prover.exhausted, steps):
        work = work_on(prover, goal, hasty)
        try:
            step(work)
            require(work.draft.goal.hypotheses != goal.hypotheses, "nothing was found")
            return work.known(goal.conclusion, work.linearly).proofs[0]
        except Rejected:
            continue
        except CaseNeeded as need:
            open_case = open_case or need
    if open_case:
        raise open_case
    return None


def _with_closed_forms(prover: Prover, limits: Limits, hasty: bool, goal: Goal) -> Proof | None:
    work = work_on(prover, goal, hasty)
    for term in analytic_parts(goal):
        with work.trying():
            work.value(term)
    if not work.values:
        return None
    rest = prover.within(limits.without("closed forms", *([] if hasty else ["proposed closed forms"])))
    proof = by_values(Goal(work.draft.goal.hypotheses, goal.conclusion), goal.hypotheses, work.values, rest)
    return proof and work.draft.finish(proof)


def by_closed_forms(prover: Prover, draft: Draft, limits: Limits, hasty: bool) -> Proof | None:
    return draft.close(partial(by_cases, prover, run=partial(_with_closed_forms, prover, limits, hasty)))
