"""Changes of variable."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from math import lcm

from flint import arb_mat, fmpq

from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import SPELLED
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import PI, ZERO, Term, call, fresh, rational, relation, substitute, variable
from proofcheck.prove.goal_state import GoalState, names_of, open_part
from proofcheck.prove.plans import Move, instance
from proofcheck.prove.weights import own_weight, weight
from proofcheck.symbolic.polynomials import generators_with, logarithm_groups, variables_in
from proofcheck.symbolic.solve import zeros


def _changed(state: GoalState, name: str, new: Ratio, t: Term) -> Goal | None:
    """The goal with t, which stands for `new`, as a variable in place of `name`."""
    for back in zeros(state.context, (new - Ratio.of(Atom(t))).top, name):
        round_trip = substitute(back, {t.name: new.term})
        if state.sampled_sign(round_trip - variable(name)) == 0 and state.samples.finite_share(round_trip):
            signs = state.context.sign(new.top)
            known = [relation(t, SPELLED[signs], 0)] if signs in SPELLED else []
            others = [h for h in state.hypotheses if name not in h.free]
            mine = [substitute(h, {name: back}) for h in state.hypotheses if name in h.free and h.op == "chain"]
            return Goal((), substitute(state.goal.conclusion, {name: back})).assuming(*others, *known, *mine)
    return None


def _candidates(state: GoalState) -> Iterator[Term]:
    """Expressions that may deserve to be a variable."""
    inner = []
    for atom, root in (generator for generator in state.poly.generators if not generator[0].constant):
        if atom.radicand or atom.term.op in ("exp", "ln"):
            yield Poly.of(atom, root).term
        if atom.radicand:
            inner.append(atom.radicand)
        elif atom.term.args:
            yield atom.term.argument
            inner.append(state.context.normal(atom.term.argument).top)
    yield from (u for _, u in logarithm_groups(state.poly))
    for poly in (*inner, state.poly) if len(state.names) > 1 else ():
        monomials = [m.term for _, m in poly.monomials()] if len(poly) <= 8 else []
        yield from (m / n for m, n in combinations(monomials, 2))
    pairs = list(combinations(map(variable, state.names), 2))
    yield from (*(a / b for a, b in pairs), *(a - b for a, b in pairs))


def _lighter(state: GoalState) -> Iterator[Move]:
    t, seen = variable(fresh("t", names_of(state.goal))), set()
    for candidate in list(dict.fromkeys(_candidates(state)))[:40]:
        if not state.can_read(candidate) or (new := state.context.normal(candidate)) in seen or not new.term.args:
            continue
        seen.add(new)
        for name in [name for name in state.names if name in new.term.free][:3]:
            state.search.spend(0.1 + len(state.poly) / 60)
            with suppress(Rejected):
                if general := _changed(state, name, new, t):
                    core = open_part(general.context, GoalState(general, state.search).poly)[1]
                    if weight(core) < weight(state.poly) - 3:
                        fewer = len(variables_in(core)) < len(state.names)
                        yield Move(instance(general, {t.name: new.term}), bias=0 if fewer else 5)


def has_symmetry(state: GoalState) -> bool:
    """Whether scaling or shifting the variables together only scales the goal, so that one of them is superfluous."""
    rows, f = state.samples.tame[: len(state.names) + 1], Ratio(state.poly)
    if len(rows) <= len(state.names) or len(state.poly) > 60:
        return False
    with suppress(Rejected):
        slopes = [state.context.slope(f, name).term for name in state.names]
        scaled = [variable(name) * slope for name, slope in zip(state.names, slopes)]
        for terms in (scaled, slopes):
            matrix = arb_mat([[state.samples(term)[row] for term in (*terms, f.term)] for row in rows])
            if (volume := matrix.det()).is_finite() and volume.contains(0):
                return True
    return False


def changes(state: GoalState) -> Iterator[Move]:
    """The first few changes that leave fewer variables, or lighter atoms."""
    return islice(_lighter(state), 8)


def clear_roots(state: GoalState) -> Iterator[Move]:
    """Make every variable that stands under a root a power, all at once."""
    roots: dict[str, int] = {}
    for poly in (state.poly, *(constraint.poly for constraint in state.constraints)):
        for atom, root in poly.generators:
            if atom.term.op == "variable" and root > 1:
                roots[atom.term.name] = lcm(root, roots.get(atom.term.name, 1))
    if roots and max(roots.values()) <= 12:
        at = {name: variable(name) ** root for name, root in roots.items()}
        signs = [relation(variable(name), ">=", 0) for name in sorted(roots)]
        kept = [substitute(h, at) for h in state.hypotheses if h.op == "chain" or h.free.isdisjoint(roots)]
        general = Goal((), substitute(state.goal.conclusion, at)).assuming(*signs, *kept)
        values = {name: variable(name) ** rational(fmpq(1, root)) for name, root in roots.items()}
        yield Move(instance(general, values), weight=own_weight(state) - 3 - 3 * len(roots))


def one_period(state: GoalState) -> Iterator[Move]:
    """A goal that repeats along a variable need only hold over one period."""
    for x in map(variable, state.names):
        low, high = state.context.range(x)
        if high - low < 100 or any(
            atom.term.op not in ("sin", "cos") for atom, _ in generators_with(state.poly, x.name)
        ):
            continue
        for period in (*(PI * k for k in (2, 4, 6, 8, 12, 24)), *map(rational, (1, 2, 4, 6, 12))):
            if state.context.normal(substitute(state.poly.term, {x.name: x + period})).top == state.poly:
                others = [h for h in state.hypotheses if x.name not in h.free]
                general = Goal((*others, relation(x, ">=", ZERO), relation(x, "<=", period)), state.goal.conclusion)
                remainder = x - period * call("floor", x / period)
                yield Move(instance(general, {x.name: remainder}), weight=own_weight(state) - 20)
                break
