"""Sums within sums, and showing that sums and integrals are defined."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, fresh, relation, variable
from proofcheck.kernel.rules import sums
from proofcheck.kernel.rules.binders import always_defined, body_at
from proofcheck.kernel.rules.sums import Combination, weighted
from proofcheck.symbolic.simplify import build

from .facts import is_size
from .prover import Prover, Scope
from .script import Script
from .shapes import Space, atoms, holds, key, keys, ordered, over_space, replaced, space_of, sums_in
from .spans import Formal
from .termwise import add_sign, by_restating, compare
from .view import Member, View

MAX_MONOMIALS = 6


def define(prover: Prover, script: Script, term: Term) -> bool:
    for inner in sums_in(term.args[1]):
        if term.label not in inner.free and prover.define(script, inner) and _divides(term.args[1], inner):
            add_sign(prover, script, inner)
    if term.op == "sum":
        return script.apply(sums.summable, term, by=prover.pointwise) or (
            _sign_parameters(prover, script, term) and script.apply(sums.summable, term, by=prover.pointwise)
        )
    return _by_exchange(prover, script, term) or _by_domination(prover, script, term)


def _sign_parameters(prover: Prover, script: Script, term: Term) -> bool:
    """Find the signs of the sums that the body's variables stand for, as Z may for a normalising constant."""
    names = {atom for atom in atoms(term.args[1]) if atom.op == "variable" and not is_size(script.goal, atom)}
    related = sums_in(*(h for h in script.goal.hypotheses if h.op == "chain" and names & keys(h)))
    return any([add_sign(prover, script, other) for other in related])  # noqa: C419


def _divides(body: Term, inner: Term) -> bool:
    """Whether the body may be undefined for some values of an inner sum."""
    return not always_defined(replaced(body, {key(inner): variable("z")})) and not any(
        part is inner for _, part in over_space(body, space_of(inner)).pairs
    )


def _by_exchange(prover: Prover, script: Script, integral: Term) -> bool:
    """The integral of a finite sum is defined if each term's is. Other inner sums are dealt with for later use."""
    domain, body = integral.args
    for inner in sums_in(body):
        if inner.op == "sum" and integral.label in inner.free - inner.args[0].free:
            index = variable(fresh(inner.label, inner.free | domain.free))
            each = Term("integral", (domain, body_at(inner, index)), integral.label)
            trial, outside = script.fork(), Term("sum", (inner.args[0], each), index.label)
            if prover.define(trial, outside) and trial.apply(sums.exchange, outside, by=prover.plainly):
                script.adopt(trial)
    return any(key(integral) in keys(h) for h in script.goal.hypotheses if h.op == "chain")


def _by_domination(prover: Prover, script: Script, integral: Term) -> bool:
    offered = [fact for fact in prover.offers(script.goal, [integral]) if fact.term.op == "chain"]
    known = sorted((t for t in sums_in(*(f.term for f in offered)) if space_of(t) == space_of(integral)), key=_size)
    known = [term for term in known if key(term) is not key(integral)]
    member = Member(prover, script.goal, [*known, integral])
    trial, found = script.fork(), []
    for side in (0, 1):
        for bound in _bounds(member, known, side):
            low, high = (weighted(bound, member.index), member.bodies[-1])[:: -1 if side else 1]
            attempt = trial.fork()
            if all(prover.define(attempt, term) for _, term in bound) and attempt.have(
                member.everywhere(relation(low, "<=", high)), prover.pointwise
            ):
                found.append(bound)
                break
        else:
            return False
    if not trial.apply(sums.dominated, integral, *found, by=prover.pointwise):
        return False
    script.adopt(trial)
    return True


def _size(term: Term) -> int:
    return term.size


def _bounds(member: Member, known: list[Term], side: int) -> Iterator[Combination]:
    """Combinations of integrable functions that may lie below (side 0) or above (side 1) the last body."""
    *bodies, body = member.bodies
    pairs = [ordered(fact) for fact in member.facts if fact.op == "chain" and fact.args[0] is not fact.args[1]]
    links = [(low, high) for low, _, high in pairs] + [(high, low) for low, sign, high in pairs if sign == "=="]
    stated = [link[side] for link in links if key(link[1 - side]) is key(body)]
    for place, recipe in member.formal.expressed(bodies, [body, *stated]):
        if place >= len(bodies):
            yield tuple((member.formal.written(weight.term), known[k]) for k, weight in recipe.items())
    yield ()
    sign = ONE if side else -ONE
    yield from (((sign, term),) for term in known)
    constants = [end for link in links for end in link if member.index.label not in end.free and end is not ZERO]
    yield from (((constant, term),) for constant in dict.fromkeys(constants) for term in known[:2])
    yield tuple((sign, term) for term in known)


def _turned(term: Term, space: Space) -> tuple[Term, Term] | None:
    """A sum as one whose body is a sum over the space, and the sum of the rest of its body."""
    domain, body = term.args
    if term.op != "sum" or term.label in space[1].free:
        return None
    body = replaced(body, {key(inner): _fronted(inner, space) for inner in sums_in(body) if space_of(inner) != space})
    pairs, rest = over_space(body, space)
    if not pairs:
        return None
    index = variable(fresh(pairs[0][1].label, body.free | {term.label}))
    inner = Term(space[0], (space[1], weighted(pairs, index)), index.label)
    return Term("sum", (domain, inner), term.label), rest if rest is ZERO else Term("sum", (domain, rest), term.label)


def _exchanged(term: Term) -> Term:
    return sums.exchange(Goal((), relation(ZERO, "==", ZERO)), term)[-1].hypotheses[-1].args[1]


def _fronted(term: Term, space: Space) -> Term:
    turned = _turned(term, space)
    return term if turned is None else build("add", _exchanged(turned[0]), turned[1])


def _bring_forward(prover: Prover, script: Script, term: Term, space: Space) -> Term | None:
    """Show that the sum is one over the space, plus a rest, and return that."""
    if (turned := _turned(term, space)) is None:
        return None
    nested, rest = turned
    pairs = ((-ONE, term), (ONE, nested), *(((ONE, rest),) if rest is not ZERO else ()))
    if key(nested) is not key(term) and not compare(prover, script, pairs, "=="):
        return None
    if not (prover.define(script, nested) and script.apply(sums.exchange, nested, by=prover.plainly)):
        return None
    return _fronted(term, space)


def by_exchange(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Bring the same space to the front of every sum."""
    view = View(prover, script.goal, scope)
    inner = [space_of(part) for term in view.own for part in sums_in(term.args[1])]
    for space in sorted(
        dict.fromkeys(view.spaces + inner), key=lambda space: not all(holds(term, space) for term in view.own)
    ):
        moving = [term for term in view.own or view.sums if scope.works_on(term) and holds(term.args[1], space)]
        others = [term for term in moving if space_of(term) != space]
        for chosen in [others] if others else [[term] for term in moving]:
            trial = script.fork()
            inside = (scope.without if all(holds(term, space) for term in view.own) and others else scope.aside)(
                "exchange", "expansion"
            )
            table = {key(term): new for term in chosen if (new := _bring_forward(prover, trial, term, space))}
            if table and (proof := by_restating(prover, trial, inside, table)):
                return proof
    return None


def _expanded(term: Term) -> Combination:
    """A sum as a combination of sums of monomials."""
    domain, body = term.args
    body = replaced(body, {key(inner): weighted(_expanded(inner)) for inner in sums_in(body) if inner.op == "sum"})
    parts = Formal(context_of(()), term.label).monomials(body)
    return tuple((weight, Term("sum", (domain, unit), term.label)) for weight, unit in parts)


def by_expansion(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Multiply out the inner sums, so that what does not depend on their index comes out of them."""
    trial, table = script.fork(), {}
    for term in filter(scope.works_on, sums_in(script.goal.conclusion)):
        if term.op == "sum" and any(term.label not in inner.args[0].free for inner in sums_in(term.args[1])):
            pairs = _expanded(term)
            if key(weighted(pairs)) is not key(term) and compare(prover, trial, ((-ONE, term), *pairs), "=="):
                table[key(term)] = weighted(pairs)
    return by_restating(prover, trial, scope.without("expansion"), table) if table else None


def by_monomials(prover: Prover, script: Script, scope: Scope) -> Proof | None:
    """Multiply out the bodies, which brings in sums that the statement does not name."""
    trial = script.fork()
    for term in filter(scope.works_on, sums_in(script.goal.conclusion)):
        if term.op == "sum" and not sums_in(term.args[1]) and 1 < len(pairs := _expanded(term)) <= MAX_MONOMIALS:
            compare(prover, trial, ((-ONE, term), *pairs), "==")
    if trial.goal == script.goal:
        return None
    return trial.close(prover.within(scope.without("monomials", "terms", "induction", "single terms", "both sides")))
