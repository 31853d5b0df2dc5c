"""Sums over ranges: bringing them to one range, and induction."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, call, fresh, rational, subterms, variable
from proofcheck.kernel.rules import binders, logic, sums
from proofcheck.kernel.rules.binders import body_at
from proofcheck.symbolic.simplify import normal_form

from .facts import core
from .prover import Prover, Scope
from .script import Script, attempt
from .shapes import atoms, families_in, key, ordered, replaced, summand, sums_in, whole
from .spans import Formal
from .termwise import compare
from .view import View

MAX_UNROLLED = 200
MAX_PEELED = 4
MAX_CASES = 8


def ends(term: Term) -> tuple[Term, ...]:
    return term.args[0].args


def over_ranges(terms: list[Term]) -> list[Term]:
    return [term for term in terms if term.op == "sum" and term.args[0].op == "range"]


def _newest(script: Script) -> list[Term]:
    """The sums on the right of the fact that was added last."""
    return sums_in(script.goal.hypotheses[-1].args[1])


def moved(prover: Prover, script: Script, term: Term, domain: Term, offset: Term = ZERO, mirrored: int = 0) -> bool:
    same = term.args[0] is domain and offset is ZERO
    return same or script.apply(sums.reindex, term, domain, offset, mirrored, by=prover.plainly)


def _trim(prover: Prover, script: Script, term: Term, domain: Term) -> bool:
    """Peel a few terms off each end, which leaves the sum over a given smaller range."""
    excess = whole(domain.args[0] - ends(term)[0]), whole(ends(term)[1] - domain.args[1])
    for side in (0, 1):
        for _ in range(excess[side] or 0):
            if not script.apply(sums.peel, term, ends(term)[side], by=prover.plainly):
                return False
            first, last = ends(term)
            term = sums.over(term, first + 1, last) if side == 0 else sums.over(term, first, last - 1)
    return moved(prover, script, term, domain)


def _common(a: Term, b: Term) -> Term | None:
    """The overlap of two ranges whose ends differ by a few."""
    low, high = (whole(x - y) for x, y in zip(ends(a), ends(b)))
    if low is None or high is None or max(abs(low), abs(high)) > MAX_PEELED:
        return None
    firsts, lasts = zip(ends(a), ends(b))
    first = min(firsts, key=_size) if low == 0 else firsts[low < 0]
    return call("range", first, min(lasts, key=_size) if high == 0 else lasts[high > 0])


def _size(term: Term) -> int:
    return term.size


def _length(goal: Goal, term: Term) -> int | None:
    first, last = ends(term)
    if (length := whole(last - first + 1)) is None:
        sizes = tuple(
            h for h in goal.hypotheses if h.op == "chain" and h.free and h.free <= term.args[0].free and h.size < 12
        )
        low, high = Goal(sizes, goal.conclusion).context.range(normal_form(last - first + 1))
        length = int(low.unique_fmpz()) if low == high and low.is_integer() else 0 if high < 1 else None
    return length if length is None or length <= MAX_UNROLLED else None


def _align_once(prover: Prover, script: Script, terms: list[Term], done: set[Term]) -> bool:
    """Express one of the sums by simpler ones, or by ones over another's range."""
    for term in terms:
        if (length := _length(script.goal, term)) is not None:
            done.add(key(term))
            if prover.define(script, term) and script.apply(sums.unroll, term, max(length, 0), by=prover.plainly):
                return True
    for term in terms:
        if (shorter := _with_short_ends(term)) is not term and compare(
            prover, script, ((-ONE, term), (ONE, shorter)), "=="
        ):
            done.add(key(term))
            return True
    for a, b in permutations(terms, 2):
        if a.args[0] is b.args[0] and _mirrors(a, b) and moved(prover, script, a, a.args[0], _ends_added(a), 1):
            done.update((key(a), key(_newest(script)[0])))
            return True
    pairs = [(a, b) for a, b in permutations(terms, 2) if a.args[0] is not b.args[0]]
    alike = [(a, b) for a, b in pairs if summand(a) is summand(b)]
    for a, b in alike + [pair for pair in pairs if families_in(pair[0]) & families_in(pair[1]) or not alike]:
        trial = script.fork()
        if prover.define(trial, a) and _towards(prover, trial, a, b) and trial.goal != script.goal:
            script.adopt(trial)
            done.add(key(a))
            return True
    return False


def _with_short_ends(term: Term) -> Term:
    """With 1..T for 1..T + 1 - 1 in the sums of its body."""
    inner = over_ranges(sums_in(term.args[1]))
    table = {
        key(part): sums.over(part, *map(normal_form, ends(part)))
        for part in inner
        if any(map(_can_shorten, ends(part)))
    }
    return Term("sum", (term.args[0], replaced(term.args[1], table)), term.label)


def _can_shorten(end: Term) -> bool:
    return normal_form(end).size < end.size


def _ends_added(term: Term) -> Term:
    return normal_form(ends(term)[0] + ends(term)[1])


def _mirrors(a: Term, b: Term) -> bool:
    """Whether one has the other's terms in reverse order."""
    index, formal = variable(fresh(a.label, a.free | b.free)), Formal(context_of(()))
    forwards, backwards = (
        formal.expanded(body_at(a, at) - body_at(b, index)) for at in (index, _ends_added(a) - index)
    )
    return backwards is ZERO and forwards is not ZERO


def _towards(prover: Prover, script: Script, a: Term, b: Term) -> bool:
    shift = normal_form(ends(a)[0] - ends(b)[0])
    if shift is not ZERO and summand(a) is not summand(b) and whole(ends(a)[1] - ends(b)[1] - shift) == 0:
        return moved(prover, script, a, b.args[0], shift)
    if (domain := _common(a, b)) is not None:
        return domain is not a.args[0] and _trim(prover, script, a, domain)
    if summand(a) is summand(b) and whole(shift) is not None:
        cuts = (normal_form(ends(b)[1] + 1), ends(b)[1])
        return any(script.apply(sums.peel, a, cut, by=prover.plainly) for cut in cuts)
    return False


def by_alignment(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Write short sums out, and bring the others to a common range."""
    trial, done = script.fork(), set[Term]()
    terms = over_ranges([term for term in View(prover, script.goal, scope).sums if scope.works_on(term)])
    for _ in range(4 * len(terms)):
        if not _align_once(prover, trial, [term for term in terms if key(term) not in done], done):
            break
        terms = over_ranges(sums_in(*terms, *_newest(trial)))
    return trial.close(prover.within(scope.without("alignment", "induction"))) if trial.goal != script.goal else None


def by_ends(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Peel off the first or the last few terms, if the conclusion names their entries."""
    trial, named = (
        script.fork(),
        [index for atom in atoms(script.goal.conclusion) if atom.op == "entry" for index in atom.args],
    )
    for term in over_ranges(View(prover, script.goal, scope).sums) if not scope.under else ():
        first, last = ends(term)
        near = _depth([index - first for index in named]), _depth([last - index for index in named])
        if any(near) and prover.define(trial, term):
            _trim(prover, trial, term, call("range", normal_form(first + near[0]), normal_form(last - near[1])))
    return (
        trial.close(prover.within(scope.without("ends", "alignment", "induction")))
        if trial.goal != script.goal
        else None
    )


def _depth(distances: list[Term]) -> int:
    return max((n + 1 for n in map(whole, distances) if n is not None and 0 <= n < MAX_PEELED), default=0)


def _counters(goal: Goal) -> list[Term]:
    """Whole variables at the upper end of a range, that the conclusion depends on."""
    terms = [goal.conclusion, *(h for h in goal.hypotheses if h.op == "all" and _recurrent(h))]
    lasts = [part.args[1] for part in subterms(*terms) if part.op == "range"]
    names = dict.fromkeys(atom for last in lasts for atom in atoms(last) if atom.op == "variable")
    names |= dict.fromkeys(map(variable, sorted(goal.conclusion.free)) if len(terms) > 1 else ())
    return [n for n in names if n.label in goal.conclusion.free and call("integer", n) in goal.hypotheses]


def _recurrent(clause: Term) -> bool:
    return any(part.op == "entry" and any(arg.args for arg in part.args) for part in subterms(core(clause)))


def _starts(goal: Goal, n: Term) -> Iterator[Term]:
    links = [ordered(h) for h in goal.hypotheses if h.op == "chain"]
    for low, sign, high in reversed(links):
        if high is n and sign in ("<", "<=") and n.label not in low.free:
            yield normal_form(low + 1) if sign == "<" else low
    low = Goal(tuple(h for h in goal.hypotheses if h.op == "chain" and not sums_in(h)), goal.conclusion).context.range(
        n
    )[0]
    if low.is_finite() and abs(low) < 10**9:
        yield rational(int(low.ceil().unique_fmpz()))


def _sequential(goal: Goal) -> bool:
    """Whether the order of the indices matters. If not, induction has nothing to offer."""
    for part in subterms(goal.conclusion, *goal.hypotheses):
        if part.op == "sum" and variable(part.label) in atoms(part.args[1]):
            return True
        if part.op == "sum" and any(part.label in inner.args[0].free for inner in sums_in(part.args[1])):
            return True
        if part.op == "entry" and any(index.args for index in part.args):
            return True
    own = over_ranges(sums_in(goal.conclusion))
    return any(summand(a) is summand(b) for a, b in permutations(own, 2))


def by_induction(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    goal, inner = script.start, prover.within(scope.aside("induction", "telescoping", "differences", "cases", "bounds"))
    for n in _counters(goal) if _sequential(goal) else ():
        for start in list(dict.fromkeys(_starts(goal, n)))[:2]:
            # The step is the likelier to fail, so it is tried first; what it finds is remembered.
            if inner(binders.induction(goal, n, start)[-1]) and (
                proof := attempt(goal, binders.induction, n, start, by=inner)
            ):
                return proof
    return None


def by_cases(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """A size that has only a few values."""
    goal, inner = script.goal, prover.within(scope.without("cases", "induction"))
    for n in _counters(goal):
        low, high = Goal(tuple(h for h in goal.hypotheses if h.free == n.free), goal.conclusion).context.range(n)
        if 0 < high - low < MAX_CASES:
            trial, first = script.fork(), int(low.ceil().unique_fmpz())
            values = range(first, int(high.floor().unique_fmpz()))
            if all(trial.apply(logic.gap, n - value, by=inner) for value in values):
                return trial.close(inner)
    return None
