"""Sums over ranges: bringing them to one range, and induction."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh,
    is_aggregate,
    is_finite_aggregate,
    rational,
    relation,
    subterms,
    variable,
    written_out,
)
from proofcheck.kernel.rules import binders
from proofcheck.kernel.rules.aggregates import over
from proofcheck.prove.plans import Draft, attempt
from proofcheck.symbolic.simplify import normal_form

from .facts import innermost, is_size
from .linear_algebra import FormalAlgebra
from .prover import Limits, Prover
from .relevant import RelevantSums
from .shapes import (
    aggregates_in,
    atoms,
    canonical,
    families_in,
    integer_value,
    is_additive,
    linear,
    ordered,
    replaced,
    summand,
)
from .termwise import compare

MAX_UNROLLED = 200
MAX_PEELED = 4
MAX_CASES = 8


def ends(term: Term) -> tuple[Term, ...]:
    return term.domain.args


def over_ranges(terms: list[Term]) -> list[Term]:
    return [term for term in terms if is_finite_aggregate(term) and term.domain.op == "range"]


def _newest(draft: Draft) -> list[Term]:
    """The sums on the right of the fact that was added last."""
    return aggregates_in(draft.goal.hypotheses[-1].right)


def moved(prover: Prover, draft: Draft, term: Term, domain: Term, offset: Term = ZERO, mirrored: int = 0) -> bool:
    same = term.domain is domain and offset is ZERO
    return same or draft.apply("reindex", term, domain, offset, mirrored, by=prover.plainly)


def _trim(prover: Prover, draft: Draft, term: Term, domain: Term) -> bool:
    """Peel a few terms off each end, which leaves the sum over a given smaller range."""
    excess = integer_value(domain.lower - ends(term)[0]), integer_value(ends(term)[1] - domain.upper)
    for side in (0, 1):
        for _ in range(excess[side] or 0):
            if not draft.apply("peel", term, ends(term)[side], by=prover.plainly):
                return False
            first, last = ends(term)
            term = over(term, first + 1, last) if side == 0 else over(term, first, last - 1)
    return moved(prover, draft, term, domain)


def _common(a: Term, b: Term) -> Term | None:
    """The overlap of two ranges whose ends differ by a few."""
    low, high = (integer_value(x - y) for x, y in zip(ends(a), ends(b)))
    if low is None or high is None or max(abs(low), abs(high)) > MAX_PEELED:
        return None
    firsts, lasts = zip(ends(a), ends(b))
    first = min(firsts, key=_size) if low == 0 else firsts[low < 0]
    return call("range", first, min(lasts, key=_size) if high == 0 else lasts[high > 0])


def _size(term: Term) -> int:
    return term.size


def _length(goal: Goal, term: Term) -> int | None:
    first, last = ends(term)
    if (length := integer_value(last - first + 1)) is None:
        sizes = tuple(
            h for h in goal.hypotheses if h.op == "chain" and h.free and h.free <= term.domain.free and h.size < 12
        )
        low, high = Goal(sizes, goal.conclusion).context.range(normal_form(last - first + 1))
        length = int(low.unique_fmpz()) if low == high and low.is_integer() else 0 if high < 1 else None
    return length if length is None or length <= MAX_UNROLLED else None


def _align_once(prover: Prover, draft: Draft, terms: list[Term], done: set[Term]) -> bool:
    """Express one of the sums by simpler ones, or by ones over another's range."""
    for term in terms:
        if (length := _length(draft.goal, term)) is not None:
            done.add(canonical(term))
            if prover.define(draft, term) and draft.apply("unroll", term, max(length, 0), by=prover.plainly):
                return True
    for term in terms:
        if (shorter := _with_short_ends(term)) is not term and compare(
            prover, draft, ((-ONE, term), (ONE, shorter)), "=="
        ):
            done.add(canonical(term))
            return True
    for a, b in permutations(terms, 2):
        if a.domain is b.domain and _mirrors(a, b) and moved(prover, draft, a, a.domain, _ends_added(a), 1):
            done.update((canonical(a), canonical(_newest(draft)[0])))
            return True
    pairs = [(a, b) for a, b in permutations(terms, 2) if a.domain is not b.domain]
    alike = [(a, b) for a, b in pairs if summand(a) is summand(b)]
    for a, b in alike + [pair for pair in pairs if families_in(pair[0]) & families_in(pair[1]) or not alike]:
        trial = draft.fork()
        if prover.define(trial, a) and _towards(prover, trial, a, b) and trial.goal != draft.goal:
            draft.adopt(trial)
            done.add(canonical(a))
            return True
    return False


def _with_short_ends(term: Term) -> Term:
    """With 1..T for 1..T + 1 - 1 in the sums of its body, and without those that are empty."""
    table = {}
    for part in over_ranges(aggregates_in(term.body)):
        if (length := integer_value(ends(part)[1] - ends(part)[0] + 1)) is not None and length <= 0:
            table[canonical(part)] = written_out(part.op, [])
        elif any(map(_can_shorten, ends(part))):
            table[canonical(part)] = over(part, *map(normal_form, ends(part)))
    body = replaced(term.body, table)
    return bind(term.op, term.index, term.domain, normal_form(body) if term.index not in body.free and table else body)


def _can_shorten(end: Term) -> bool:
    return normal_form(end).size < end.size


def _ends_added(term: Term) -> Term:
    return normal_form(ends(term)[0] + ends(term)[1])


def _mirrors(a: Term, b: Term) -> bool:
    """Whether one has the other's terms in reverse order."""
    index, formal = variable(fresh(a.index, a.free | b.free)), FormalAlgebra(context_of(()))
    forwards, backwards = (
        formal.expanded(body_at(a, at) - body_at(b, index)) for at in (index, _ends_added(a) - index)
    )
    return backwards is ZERO and forwards is not ZERO


def _towards(prover: Prover, draft: Draft, a: Term, b: Term) -> bool:
    shift = normal_form(ends(a)[0] - ends(b)[0])
    if shift is not ZERO and summand(a) is not summand(b) and integer_value(ends(a)[1] - ends(b)[1] - shift) == 0:
        return moved(prover, draft, a, b.domain, shift)
    if (domain := _common(a, b)) is not None:
        return domain is not a.domain and _trim(prover, draft, a, domain)
    if summand(a) is summand(b) and integer_value(shift) is not None:
        cuts = (normal_form(ends(b)[1] + 1), ends(b)[1])
        return any(draft.apply("peel", a, cut, by=prover.plainly) for cut in cuts)
    return False


def _is_empty(term: Term) -> bool:
    return term.domain.op == "range" and (integer_value(ends(term)[0] - ends(term)[1]) or 0) > 0


def by_emptiness(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Counting and telescoping need a range that does not run backwards. Where it may, it is empty."""
    inner = prover.within(limits.aside("induction"))
    for term in filter(limits.works_on, over_ranges(aggregates_in(draft.goal.conclusion))):
        first, last = ends(term)
        is_decided = (prover.plainly(Goal(draft.goal.hypotheses, relation(first, s, last + 1))) for s in ("<=", ">="))
        if not any(is_decided):
            trial = draft.fork()
            return trial.close(inner) if trial.apply("gap", normal_form(last - first + 1), by=inner) else None
    return None


def by_alignment(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Write short sums out, and bring the others to a common range."""
    trial, done = draft.fork(), set[Term]()
    found = RelevantSums(prover, draft.goal, limits).aggregates
    terms = over_ranges([term for term in found if limits.works_on(term) or _is_empty(term)])
    for _ in range(4 * len(terms)):
        if not _align_once(prover, trial, [term for term in terms if canonical(term) not in done], done):
            break
        terms = over_ranges(aggregates_in(*terms, *_newest(trial)))
    return trial.close(prover.within(limits.without("alignment", "induction"))) if trial.goal != draft.goal else None


def by_ends(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Peel off the first or the last few terms, if the conclusion names their entries."""
    trial, named = (
        draft.fork(),
        [index for atom in atoms(draft.goal.conclusion) if atom.op == "entry" for index in atom.indices],
    )
    for term in over_ranges(RelevantSums(prover, draft.goal, limits).aggregates) if not limits.under else ():
        first, last = ends(term)
        near = _depth([index - first for index in named]), _depth([last - index for index in named])
        if any(near) and prover.define(trial, term):
            _trim(prover, trial, term, call("range", normal_form(first + near[0]), normal_form(last - near[1])))
    return (
        trial.close(prover.within(limits.without("ends", "alignment", "induction")))
        if trial.goal != draft.goal
        else None
    )


def _depth(distances: list[Term]) -> int:
    return max((n + 1 for n in map(integer_value, distances) if n is not None and 0 <= n < MAX_PEELED), default=0)


def _counters(goal: Goal) -> list[Term]:
    """Whole variables at the upper end of a range, that the conclusion depends on."""
    terms = [goal.conclusion, *(h for h in goal.hypotheses if h.op == "all" and _recurrent(h))]
    lasts = [part.upper for part in subterms(*terms) if part.op == "range"]
    names = dict.fromkeys(atom for last in lasts for atom in atoms(last) if atom.op == "variable")
    names |= dict.fromkeys(map(variable, sorted(goal.conclusion.free)) if len(terms) > 1 else ())
    return [n for n in names if n.name in goal.conclusion.free and call("integer", n) in goal.hypotheses]


def _recurrent(clause: Term) -> bool:
    return any(part.op == "entry" and any(arg.args for arg in part.indices) for part in subterms(innermost(clause)))


def _starts(goal: Goal, n: Term) -> Iterator[Term]:
    links = [ordered(h) for h in goal.hypotheses if h.op == "chain"]
    for low, sign, high in reversed(links):
        if high is n and sign in ("<", "<=") and n.name not in low.free:
            yield normal_form(low + 1) if sign == "<" else low
    low = Goal(
        tuple(h for h in goal.hypotheses if h.op == "chain" and not aggregates_in(h)), goal.conclusion
    ).context.range(n)[0]
    if low.is_finite() and abs(low) < 10**9:
        yield rational(int(low.ceil().unique_fmpz()))


def _sequential(goal: Goal) -> bool:
    """Whether the order of the indices matters. If not, induction has nothing to offer for sums."""
    for part in subterms(goal.conclusion, *goal.hypotheses):
        if is_finite_aggregate(part) and (variable(part.index) in atoms(part.body) or not is_additive(part)):
            return True
        if is_aggregate(part) and any(part.index in inner.domain.free for inner in aggregates_in(part.body)):
            return True
        if part.op == "entry" and any(index.args for index in part.indices):
            return True
    own = over_ranges(aggregates_in(goal.conclusion))
    return any(summand(a) is summand(b) for a, b in permutations(own, 2))


def by_induction(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    return induction(prover, draft.start, limits) if _sequential(draft.start) else None


def by_late_induction(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Even in any order, a function of sums may be followed as one term after another is added."""
    link, sums = draft.start.conclusion, over_ranges(aggregates_in(draft.start.conclusion))
    is_curved = bool(aggregates_in(linear(link.left - link.right, sums.__contains__).rest))
    is_plain = not any(aggregates_in(h) for h in draft.start.hypotheses if h.op == "chain")
    return induction(prover, draft.start, limits) if is_curved and is_plain and not _sequential(draft.start) else None


def induction(prover: Prover, goal: Goal, limits: Limits) -> Proof | None:
    inner = prover.within(limits.aside("induction", "telescoping", "differences", "cases", "bounds"))
    for n in _counters(goal):
        for start in list(dict.fromkeys(_starts(goal, n)))[:2]:
            # The step is the likelier to fail, so it is tried first; what it finds is remembered.
            if inner(binders.induction(goal, n, start)[-1]) and (
                proof := attempt(goal, "induction", n, start, by=inner)
            ):
                return proof
    return None


def by_cases(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A size, or an index, that has only a few values."""
    goal = draft.goal
    indices = [i for atom in atoms(goal.conclusion) if atom.op == "entry" for i in atoms(call("list", *atom.args), ())]
    for n in dict.fromkeys([*_counters(goal), *(i for i in indices if is_size(goal, i))]):
        low, high = Goal(tuple(h for h in goal.hypotheses if h.free == n.free), goal.conclusion).context.range(n)
        if 0 < high - low < MAX_CASES:
            trial, first = draft.fork(), int(low.ceil().unique_fmpz())
            values = range(first, int(high.floor().unique_fmpz()))
            at = partial(_at_value, prover, limits.without("induction"), goal.conclusion, n)
            if all(trial.apply("gap", n - value, by=partial(at, value)) for value in values):
                return trial.close(partial(at, values.stop))
    return None


def _at_value(prover: Prover, limits: Limits, conclusion: Term, n: Term, value: int, goal: Goal) -> Proof | None:
    case = prover.draft(goal)
    if goal.conclusion is conclusion and not case.apply("eliminate", n, rational(value), by=prover.plainly):
        return None
    return case.close(prover.within(limits))
