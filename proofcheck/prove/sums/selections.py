"""Sums of which only some terms count: those in a subset, at one member, or on one side of a threshold."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from proofcheck.kernel.algebra.signs import MIRRORED
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import conjunction, inside
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, body_at, call, is_opaque, relation, subterms
from proofcheck.kernel.rules.aggregates import over
from proofcheck.prove.plans import Draft, attempt
from proofcheck.symbolic.simplify import build, normal_form

from .facts import Place, indices_in, members_of
from .logic import settle
from .members import is_member
from .prover import Limits, Prover, new_index
from .ranges import ends, over_ranges
from .relevant import RelevantSums
from .shapes import aggregates_in, atoms, canonical, families_in, integer_value, replaced, summand
from .termwise import by_restating, compare

MAX_NAMED = 3
Evaluation = Callable[[Prover, Draft, Term], Term | None]  # adds that a sum equals a simpler term, and returns that


@lru_cache(maxsize=1 << 12)
def _selects(term: Term) -> bool:
    return any(part.op in ("ind", "subset") for part in subterms(term))


def _with_value(term: Term, flag: Term, value: Term) -> Term:
    if is_opaque(term) or not term.args:
        return value if term is flag else term
    return build(term.op, *(_with_value(arg, flag, value) for arg in term.args))


def _tests(term: Term, index: Term) -> Iterator[tuple[Term, str, Term]]:
    """The indicators in the body that compare the index itself with a value: each with the relation and the value."""
    for flag in atoms(body_at(term, index)):
        if flag.op == "ind" and (link := flag.argument).op == "chain" and len(link.sides) == 2:
            sides = [side for side in link.sides if index.name in side.free]
            if len(sides) == 1 and sides[0] is index:
                yield (flag, link.sign, link.right) if link.left is index else (flag, MIRRORED[link.sign], link.left)
            elif (slope := literal(_slope(link, index))) and abs(slope) == 1:
                value = normal_form(index - (link.left - link.right) * int(slope))
                yield from [(flag, link.sign if slope > 0 else MIRRORED[link.sign], value)] * (
                    index.name not in value.free
                )


def _slope(link: Term, index: Term) -> Term:
    gap = bind("sum", index.name, call("range", ZERO, ZERO), link.left - link.right)
    return normal_form(body_at(gap, index + 1) - body_at(gap, index))


def _over_the_whole(prover: Prover, draft: Draft, term: Term) -> Term | None:
    """A sum over a subset is one over the whole set, with an indicator."""
    trial = draft.fork()
    if term.domain.op != "subset" or not trial.apply("restrict", term, by=prover.pointwise):
        return None
    draft.adopt(trial)
    i = new_index(draft.goal, term.index)
    whole = bind("sum", i.name, term.domain.domain, call("ind", body_at(term.domain, i)) * body_at(term, i))
    return _over_the_whole(prover, draft, whole) or whole


def _at_one_member(prover: Prover, draft: Draft, term: Term) -> Term | None:
    """With ind(i == k) in its body, a sum differs in one term from that with 0 in its place."""
    i = new_index(draft.goal, term.index)
    for flag, sign, member in _tests(term, i):
        if sign in ("==", "!="):
            body, trial = body_at(term, i), draft.fork()
            here, elsewhere = (_with_value(body, flag, v) for v in ((ONE, ZERO) if sign == "==" else (ZERO, ONE)))
            rest, single, excess = (
                bind("sum", i.name, term.domain, each)
                for each in (elsewhere, build("sub", body, elsewhere), build("sub", here, elsewhere))
            )
            parts = ((-ONE, term), (ONE, single), (ONE, rest))
            if (value := _single_term(prover, trial, single, member, body_at(excess, member))) and (
                elsewhere is ZERO or compare(prover, trial, parts, "==")
            ):
                draft.adopt(trial)
                return value if elsewhere is ZERO else rest + value
    return None


def _single_term(prover: Prover, draft: Draft, term: Term, member: Term, value: Term) -> Term | None:
    """The sum is this value if the member is in its domain, and otherwise 0."""
    belongs = conjunction(inside(member, term.domain))
    is_sure = is_member(prover, draft.goal, member, term.domain)
    fact = relation(term, "==", value if is_sure else build("mul", call("ind", belongs), value))

    def case(goal: Goal) -> Proof | None:
        there = prover.draft(goal)
        if goal.conclusion is fact and not there.apply("only_term", term, member, by=prover.pointwise):
            compare(prover, there, ((ONE, term),), "==")
        for flag in atoms(body_at(term, member)) if goal.conclusion is fact else ():
            if flag.op == "ind" and flag not in atoms(fact):
                settle(prover, there, flag.argument)
        return there.close(prover.pointwise if goal.conclusion is not fact else prover.within(_NO_SELECTING))

    by = case if is_sure else lambda goal: attempt(goal, "decide", belongs, by=case)
    return fact.right if prover.define(draft, term) and draft.have(fact, by) else None


_NO_SELECTING = Limits().aside("selection", "induction")


def by_selection(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Where one subset is on both sides, as when sums are exchanged, it is best left alone for a while."""
    if not _selects(link := draft.goal.conclusion):
        return by_late_selection(prover, draft, limits)
    left, right = ({canonical(t.domain) for t in subterms(side) if t.op == "sum"} for side in link.sides)
    subsets = {domain for domain in left | right if domain.op == "subset"}
    return None if subsets and subsets <= left & right else by_late_selection(prover, draft, limits)


def by_late_selection(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Restate the conclusion, and the facts, with the sums that select their terms worked out."""
    if not _selects(draft.goal.conclusion) and not any(_selects(h) for h in draft.goal.hypotheses if h.op == "chain"):
        return None
    relevant, trial, table = RelevantSums(prover, draft.goal, limits), draft.fork(), {}
    said = {canonical(h.left) for h in draft.goal.hypotheses if h.op == "chain" and h.left is not h.right}
    for term in relevant.sums:
        is_new = term in relevant.own or canonical(term) not in said or term.domain.op == "subset"
        for evaluate in (_over_the_whole, _at_one_member) if term.op == "sum" and is_new else ():
            if value := evaluate(prover, trial, term):
                table[canonical(term)] = value
                break
    for fact in relevant.facts if table else ():
        if (restated := replaced(fact.term, table)) is not fact.term and restated.left is not restated.right:
            trial.have(restated, prover.plainly)
    if trial.goal == draft.goal and replaced(draft.goal.conclusion, table) is draft.goal.conclusion:
        return None
    return by_restating(prover, trial, limits, table)


# Thresholds


def by_thresholds(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """With ind(i <= c) in its body, a sum over a range falls into two without it, either of which may be empty."""
    for term in aggregates_in(draft.goal.conclusion) if _selects(draft.goal.conclusion) else ():
        i = new_index(draft.goal, term.index)
        is_fit = term.op == "sum" and term.domain.op == "range" and limits.works_on(term)
        for flag, sign, value in _tests(term, i) if is_fit else ():
            if sign not in ("==", "!="):
                values = (ONE, ZERO) if "<" in sign else (ZERO, ONE)
                before, after = (
                    bind("sum", i.name, term.domain, _with_value(body_at(term, i), flag, v)) for v in values
                )
                cut = _last_before(prover, draft.goal, sign, value)
                return _around(prover, draft.fork(), limits.without("induction"), term, cut, (before, after))
    return None


def _cuts(prover: Prover, goal: Goal, term: Term) -> Iterator[Term]:
    """The places at which the range of a clause about its families, or of a sum of the same terms, starts or stops."""
    clauses = [h for h in goal.hypotheses if h.op == "all" and _places(h) & _places(term)]
    alike = [other for other in aggregates_in(goal.conclusion) if summand(other) is summand(term)]
    own = (ends(term)[0] - 1, ends(term)[1])
    for other in (other for other in (*clauses, *alike) if other.domain.op == "range"):
        for cut in (normal_form(ends(other)[0] - 1), ends(other)[1]):
            within = relation(own[0], "<=", cut), relation(cut, "<=", own[1])
            is_far = all(integer_value(cut - end) is None for end in own)
            if is_far and all(prover.plainly(Goal(goal.hypotheses, link)) for link in within):
                yield cut


def _places(binder: Term) -> set[Place]:
    """The positions in families that its index fills."""
    return {place for place, index in indices_in(binder.body) if binder.index in index.free}


def by_pieces(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Cut a sum where what is known of its terms changes."""
    for term in over_ranges(aggregates_in(draft.goal.conclusion)):
        for cut in _cuts(prover, draft.goal, term) if term.op == "sum" and limits.works_on(term) else ():
            again = "pieces" if "second pieces" in limits.spent else "second pieces"  # a part has two ends
            return _around(prover, draft.fork(), limits.without("induction", again), term, cut, (term, term))
    return None


def _last_before(prover: Prover, goal: Goal, sign: str, value: Term) -> Term:
    """The last integer at which `i sign value` is as it is for all smaller ones."""
    is_whole = prover.plainly(Goal(goal.hypotheses, call("integer", value))) is not None
    if sign in ("<=", ">"):
        return value if is_whole else call("floor", value)
    return normal_form(value - 1) if is_whole else call("ceil", value) - 1


def _around(
    prover: Prover, draft: Draft, limits: Limits, term: Term, cut: Term, sides: tuple[Term, Term]
) -> Proof | None:
    (first, last), conclusion = ends(term), draft.goal.conclusion

    def in_pieces(pieces: list[Term], goal: Goal) -> Proof | None:
        there = prover.draft(goal)
        if goal.conclusion is not conclusion:
            return prover.plainly(goal)
        if proof := prover.absurd(goal):
            return proof
        if len(pieces) > 1 and not split_range(prover, there, term, cut):
            return None
        for piece in pieces:
            whole = over(term, *ends(piece))
            if whole is not piece and not compare(prover, there, ((-ONE, whole), (ONE, piece)), "=="):
                return None
            if piece.body is ZERO:
                compare(prover, there, ((ONE, piece),), "==")
        kept = [piece for piece in pieces if piece.body is not ZERO]
        return by_restating(prover, there, limits, {canonical(term): sum(kept[1:], kept[0]) if kept else ZERO})

    for whole, gap in zip(sides, (last - cut, cut - first + 1)):
        if not draft.apply("gap", gap, by=partial(in_pieces, [whole])):
            return None
    return draft.close(partial(in_pieces, [over(sides[0], first, cut), over(sides[1], cut + 1, last)]))


def split_range(prover: Prover, draft: Draft, term: Term, cut: Term) -> bool:
    """Add how an aggregate is made of those up to a member of its range and after it."""
    head = over(term, ends(term)[0], cut)
    return all(draft.apply("peel", each, cut, by=prover.pointwise) for each in (term, head))


# Members that have a name


def by_named_terms(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A sum of non-negative terms is at least its term at a member that the goal has a name for."""
    trial = draft.fork()
    for term in aggregates_in(draft.goal.conclusion):
        is_fit = term.op in ("sum", "prod") and limits.works_on(term)
        for member in _named(draft.goal, term)[-MAX_NAMED:] if is_fit else ():
            if not (_one_factor if term.op == "prod" else _one_term)(prover, trial, term, member):
                break
            for flag in (atom for atom in atoms(body_at(term, member)) if atom.op == "ind"):
                settle(prover, trial, flag.argument)
    return trial.close(prover.scalar) if trial.goal != draft.goal else None


def by_only_terms(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """A hypothesis may say that the terms off a diagonal vanish."""
    goal, trial, table = draft.goal, draft.fork(), {}
    clauses = [h for h in goal.hypotheses if h.op == "all" and _has_exception(h)]
    for term in aggregates_in(goal.conclusion) if clauses else ():
        is_fit = term.op == "sum" and any(families_in(term) & families_in(h) for h in clauses)
        for member in members_of(goal, term.domain)[::-1][:MAX_NAMED] if is_fit else ():
            if trial.apply("only_term", term, member, by=prover.pointwise):
                table[canonical(term)] = body_at(term, member)
                break
    return by_restating(prover, trial, limits.without("only terms"), table) if table else None


@lru_cache(maxsize=1 << 10)
def _has_exception(clause: Term) -> bool:
    return any(part.op == "chain" and part.sign == "!=" for part in subterms(clause))


def _one_term(prover: Prover, draft: Draft, term: Term, member: Term) -> bool:
    return draft.apply("one_term", term, member, by=prover.pointwise)


def _one_factor(prover: Prover, draft: Draft, term: Term, member: Term) -> bool:
    """A product is that factor times two others, which may lie between 0 and 1, or above 1."""
    if not draft.apply("peel", term, member, by=prover.plainly):
        return False
    for rest in aggregates_in(draft.goal.hypotheses[-1].right):
        sides = ((rest,), ()), ((), (rest,)), ((rest,), (rest,))
        any(draft.apply("factorwise", low, "<=", high, by=prover.pointwise) for low, high in sides)
    return True


def _named(goal: Goal, term: Term) -> list[Term]:
    """The members at which a hypothesis or the conclusion speaks of the sum's families."""
    said = [h for h in (*goal.hypotheses, goal.conclusion) if h.op != "all" and families_in(h) & families_in(term)]
    members = [member for member in members_of(goal, term.domain) if not member.free & term.free]
    return [member for member in members if term.body is ONE or any(member.free & h.free for h in said)]
