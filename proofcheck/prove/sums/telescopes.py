"""Bounds on a sum of an explicit function, by the differences of its closed form or of its antiderivative."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel import logic, sums
from ...kernel.binders import body_at
from ...kernel.errors import Rejected
from ...kernel.evidence import Proof
from ...kernel.goals import Goal
from ...kernel.terms import ONE, Term, relation, substitute, variable
from .prover import Prover, Scope
from .ranges import ends, moved, over_ranges
from .script import Script
from .shapes import HALF, families_in, sums_in, tidy
from .termwise import compare
from .view import Member, View

MAX_HEAD = 12  # terms that are added up exactly before the rest is bounded
MAX_SIZE = 60


def _primitives(term: Term) -> list[tuple[Term, tuple[str, ...]]]:
    """Functions F for which F(t) - F(t - 1) may equal or bound the body, each with the relations to try."""
    import sympy
    from sympy.concrete.gosper import gosper_term
    from sympy.integrals.manualintegrate import manualintegrate

    from ...syntax.symbolic import from_sympy, to_sympy

    body, t = term.args[1], variable(term.label)
    plain = to_sympy(body)
    symbols = {s: sympy.Symbol(s.name, positive=True) for s in plain.free_symbols}
    f, x = plain.xreplace(symbols), sympy.Symbol(term.label, positive=True)
    found = []
    try:
        if (ratio := gosper_term(f, x)) is not None:
            return [(from_sympy(sympy.factor((f * ratio).subs(x, x + 1))), ("==",))]
    except (ValueError, Rejected, NotImplementedError, sympy.PolynomialError):
        pass
    area = manualintegrate(sympy.expand_power_base(f), x).replace(sympy.Piecewise, lambda *pieces: pieces[0][0])
    if not area.has(sympy.Integral):
        try:
            primitive = from_sympy(area)
        except (ValueError, Rejected):
            return []
        shifted = [substitute(primitive, {t.label: t + offset}) for offset in (ONE, HALF)]
        found = [(each, ("<=", ">=")) for each in (primitive, *shifted, primitive + body / 2)]
    return found


def _summands(term: Term, index: str) -> list[Term]:
    """The parts that depend on the index and are added up, without their constant factors."""
    moving = [arg for arg in term.args if index in arg.free]
    scaled = len(moving) == 1 and (term.op == "mul" or term.op == "div" and moving[0] is term.args[0])
    if term.op in ("add", "sub", "neg", "chain") or scaled:
        return [part for arg in moving for part in _summands(arg, index)]
    return [term]


def by_differences(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Where a body or a hypothesis holds both F(t) and F(t - 1), the sum of their differences is known."""
    trial = script.fork()
    for term in over_ranges(View(prover, script.goal, scope).own):
        member = Member(prover, script.goal, [term])
        t = member.index
        for source in (*member.bodies, *member.facts):
            parts = _summands(source, t.label)
            present = {member.formal.tidy(part) for part in parts}
            for part in parts:
                if families_in(part) and member.formal.tidy(substitute(part, {t.label: t - 1})) in present:
                    trial.apply(sums.telescope, Term("sum", (member.domain, part), t.label), by=prover.plainly)
    if trial.goal == script.goal:
        return None
    return trial.close(prover.within(scope.without("differences", "induction", "tangents")))


def _explicit(term: Term) -> bool:
    body = term.args[1]
    return term.label in body.free and not families_in(body) and not sums_in(body) and body.size <= MAX_SIZE


def by_telescoping(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    terms = [term for term in over_ranges(sums_in(script.goal.conclusion)) if _explicit(term) and scope.works_on(term)]
    if not terms or not (primitives := _primitives(terms[0])):
        return None
    finish = prover.within(scope.without("induction", "alignment")) if len(terms) > 1 else prover.scalar
    trial, tail = script.fork(), terms[0]
    for _ in range(MAX_HEAD):
        for primitive, signs in primitives:
            for bounded in _bounded(prover, trial, tail, primitive, signs, exact_only=len(terms) > 1):
                if proof := bounded.close(finish):
                    return proof
        if len(terms) > 1 or prover.out_of_time or (rest := _without_first(prover, trial, tail)) is None:
            return None
        tail = rest
    return None


def _bounded(
    prover: Prover, script: Script, term: Term, primitive: Term, signs: tuple[str, ...], exact_only: bool
) -> Iterator[Script]:
    """Scripts in which the sum is compared with the change in the primitive."""
    holder = Term("sum", (term.args[0], primitive), term.label)
    change = body_at(holder, ends(term)[1]) - body_at(holder, ends(term)[0] - 1)
    for sign in signs:
        hoped = script.goal.assuming(relation(term, sign, change))
        if not exact_only and not prover.scalar(hoped):
            continue
        trial = script.fork()
        if trial.apply(sums.telescope, holder, by=prover.plainly):
            differences = trial.goal.hypotheses[-1].args[0]
            low, high = (differences, term) if sign == ">=" else (term, differences)
            if compare(prover, trial, ((-ONE, low), (ONE, high)), sign.replace(">", "<")):
                yield trial


def _without_first(prover: Prover, script: Script, term: Term) -> Term | None:
    """Deal with the case in which the sum is empty, then peel its first term off."""
    first, last = ends(term)

    def if_empty(goal: Goal) -> Proof | None:
        case = Script(goal)
        if goal.conclusion is script.goal.conclusion:
            case.apply(sums.unroll, term, 0, by=prover.plainly)
        return case.close(prover.plainly)

    rest = sums.over(term, tidy(first + 1), last)
    if (
        script.apply(logic.gap, tidy(last - first + 1), by=if_empty)
        and script.apply(sums.peel, term, first, by=prover.plainly)
        and moved(prover, script, sums.over(term, first + 1, last), rest.args[0])
    ):
        return rest
    return None
