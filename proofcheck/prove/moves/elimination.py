"""Moves that lose nothing: using equations, and putting the hypotheses that matter in triangular order."""

from __future__ import annotations

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.polynomials import factor
from proofcheck.kernel.algebra.signs import NON_NEGATIVE, NON_POSITIVE, NULL, SPELLED, STRICT, among, product_signs
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.terms import Term, relation, subterms, variable
from proofcheck.prove.goal_state import Constraint, GoalState, constraints_of
from proofcheck.prove.plans import Plan, have, is_evident, keep
from proofcheck.symbolic.polynomials import linear_parts, quotient, variables_in


def says_nothing(link: Term) -> bool:
    """`x == x` only serves to mention x."""
    return link.op == "chain" and link.left is link.right and link.left.op == "variable"


def _entangled(term: Term) -> frozenset[str]:
    """The variables that are more than added and subtracted."""
    if term.op in ("chain", "add", "sub", "neg"):
        return frozenset().union(*map(_entangled, term.args))
    return term.free if term.args else frozenset()


def _for_a_passenger(state: GoalState, link: Term) -> Plan | None:
    """From D == a - b, it is better to lose a than to put a difference into 1/D^2."""
    entangled = frozenset().union(*map(_entangled, (state.goal.conclusion, *state.hypotheses)))
    for x, value in (link.sides, link.sides[::-1]):
        is_difference = value.op == "sub" and value.left.op == value.right.op == "variable"
        if x.op == "variable" and x.name in entangled and is_difference and entangled.isdisjoint(value.free):
            return Plan("eliminate", (value.left, value.right + x)) if value.left is not value.right else None
    return None


def use_equation(state: GoalState) -> Plan | None:
    """Eliminate a variable that an equation gives linearly: if need be, one that is elsewhere only added."""
    context = state.context
    for link in state.hypotheses:
        if link.label == ("==",) and (plan := _for_a_passenger(state, link)):
            return plan
        for x, value in (link.sides, link.sides[::-1]) if link.label == ("==",) else ():
            if x.op == "variable" and x.name not in value.free:
                return Plan("eliminate", (x, value))
    for base in (base for c in state.constraints if context.sign(c.poly) == NULL for base, _ in factor(c.poly)[1]):
        ways = [(name, parts) for name in variables_in(base) if (parts := linear_parts(base, name))]
        ways = [(name, parts) for name, parts in ways if context.sign(parts[1]) in STRICT]
        if ways and context.sign(base) == NULL:
            name, (rest, slope) = min(ways, key=lambda way: (len(variables_in(way[1][1])), -context.ranks[way[0]]))
            return Plan("eliminate", (variable(name), quotient(-rest, slope)))
    return None


def reduce_hypotheses(state: GoalState) -> Plan | None:
    """Hypotheses that are equivalent, as far as the conclusion goes, but fewer and better ordered."""
    wanted = state.goal.conclusion.free
    if (state.hypotheses, wanted) in state.search.reduced or not wanted and not state.samples.size:
        return None
    useful = [h for h in state.hypotheses if h not in state.search.facts or h.free <= wanted or len(h.free) == 1]
    hypotheses = _connected(useful, wanted)
    if any(c.link not in hypotheses for c in state.curved) and not state.samples.size:
        return None  # the others may be what cannot hold
    if (kept := _respelled(state, hypotheses)) is None:
        kept = _needed(_triangular(state, hypotheses))
        state.search.reduced.add((kept, wanted))
    return None if kept == state.hypotheses else have([h for h in kept if h not in state.hypotheses], keep(kept))


def _connected(hypotheses: list[Term], names: frozenset[str]) -> list[Term]:
    while (grown := names.union(*(h.free for h in hypotheses if h.free & names))) != names:
        names = grown
    return [h for h in hypotheses if h.free & names]


def _respelled(state: GoalState, hypotheses: list[Term]) -> tuple[Term, ...] | None:
    plainer = {c.link: link for c in state.constraints if c.link in hypotheses and (link := _plainer(state, c))}
    kept = tuple(dict.fromkeys(plainer.get(h, h) for h in hypotheses))
    if all(link in state.hypotheses for link in plainer.values()) or context_of(kept).unread:
        return None
    both_ways = [(Goal(state.hypotheses, new), Goal(kept, old)) for old, new in plainer.items() if old.free == new.free]
    return kept if all(is_evident(goal) for pair in both_ways for goal in pair) else None


def _plainer(state: GoalState, constraint: Constraint) -> Term | None:
    """A hypothesis in its normal form, if that is a bound by a constant, or has lost a variable or a case."""
    link, names = constraint.link, variables_in(constraint.poly)
    if not names or link in state.search.facts or constraint.allowed not in SPELLED:
        return None
    if len(names) == 1 and (parts := linear_parts(constraint.poly, names[0])) and parts[1].number is not None:
        signs = product_signs(constraint.allowed, state.context.sign(parts[1]))
        return relation(variable(names[0]), SPELLED[signs], quotient(-parts[0], parts[1]))
    if len(names) < len(link.free) or any(part.op in ("abs", "min", "max") for part in subterms(link)):
        return relation(constraint.poly.term, SPELLED[constraint.allowed], 0)
    return None


def _triangular(state: GoalState, hypotheses: list[Term]) -> list[Term]:
    """Choose the last variable first. One that has only plain bounds, and is not wanted, is projected away."""
    wanted, ordered, added = state.goal.conclusion.free, list[Term](), list[Term]()
    while hypotheses:
        constraints = {c.link: c for c in constraints_of((*state.hypotheses, *added))}
        names = sorted({name for h in hypotheses for name in h.free})
        curved = {name: _curved_in(state, name, hypotheses, constraints) for name in names}
        name = min(names, key=lambda name: (curved[name], name in wanted, -state.context.ranks[name]))
        mine, hypotheses = [h for h in hypotheses if name in h.free], [h for h in hypotheses if name not in h.free]
        if curved[name] or name in wanted or any(name in h.free for h in ordered):
            ordered = _ranked_last(mine, name, hypotheses) + ordered
        else:
            room = _room(
                state, [constraints[h] for h in mine if h in constraints and h not in state.search.facts], name
            )
            added, hypotheses = added + room, hypotheses + room
    return ordered


def _curved_in(state: GoalState, name: str, hypotheses: list[Term], constraints: dict[Term, Constraint]) -> int:
    """How many hypotheses on a variable are not plain bounds on it."""
    links = [h for h in hypotheses if name in h.free and h.op == "chain" and not says_nothing(h)]
    return sum(
        h not in constraints or not state.is_bound(constraints[h], name) for h in links if h not in state.search.facts
    )


def _room(state: GoalState, bounds: list[Constraint], name: str) -> list[Term]:
    """That each lower bound of a variable is below each upper one."""
    ends: dict[int, list[tuple[Term, bool]]] = {NON_NEGATIVE: [], NON_POSITIVE: []}
    for bound in bounds:
        if parts := linear_parts(bound.poly, name):
            signs = product_signs(bound.allowed, state.context.sign(parts[1]))
            for side in ends:
                ends[side] += [(quotient(-parts[0], parts[1]), not signs & NULL)] * among(signs, side)
    room = [relation(a, "<" if s or t else "<=", b) for a, s in ends[NON_NEGATIVE] for b, t in ends[NON_POSITIVE]]
    return [link for link in room if link.free]


def _ranked_last(mine: list[Term], name: str, earlier: list[Term]) -> list[Term]:
    """A context ranks variables by first mention, so mention the others first."""
    unmentioned = {other for h in mine for other in h.free}.difference([name], *(h.free for h in earlier))
    mentions = [defined(variable(other)) for other in sorted(unmentioned)]
    return mentions + sorted(mine, key=lambda h: (h.op == "chain", len(h.free)))


def _needed(hypotheses: list[Term]) -> tuple[Term, ...]:
    kept: tuple[Term, ...] = ()
    for i, link in enumerate(hypotheses):
        if says_nothing(link):
            kept += (link,) * all(link.free.isdisjoint(h.free) for h in kept)
        elif not is_evident(Goal(kept, link)) and not any(_implies(later, link) for later in hypotheses[i + 1 :]):
            kept += (link,)
    # More hypotheses can hide what fewer made plain.
    return kept + tuple(h for h in dict.fromkeys(hypotheses) if h not in kept and not is_evident(Goal(kept, h)))


def _implies(a: Term, b: Term) -> bool:
    return len(a.free) <= 2 and a.free == b.free and a.size < 16 and b.size < 16 and is_evident(Goal((a,), b))
