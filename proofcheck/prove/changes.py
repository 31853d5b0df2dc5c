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
from proofcheck.symbolic.polynomials import generators_with, logarithm_groups, variables_in
from proofcheck.symbolic.solve import zeros

from .goal_state import Site, names_of, open_part
from .plans import Move, instance
from .weights import own_weight, weight


def _changed(site: Site, name: str, new: Ratio, t: Term) -> Goal | None:
    """The goal with t, which stands for `new`, as a variable in place of `name`."""
    for back in zeros(site.context, (new - Ratio.of(Atom(t))).top, name):
        round_trip = substitute(back, {t.label: new.term})
        if site.seen(round_trip - variable(name)) == 0 and site.samples.finite_share(round_trip):
            signs = site.context.sign(new.top)
            known = [relation(t, SPELLED[signs], 0)] if signs in SPELLED else []
            others = [h for h in site.hypotheses if name not in h.free]
            mine = [substitute(h, {name: back}) for h in site.hypotheses if name in h.free and h.op == "chain"]
            return Goal((), substitute(site.goal.conclusion, {name: back})).assuming(*others, *known, *mine)
    return None


def _candidates(site: Site) -> Iterator[Term]:
    """Expressions that may deserve to be a variable."""
    inner = []
    for atom, root in (generator for generator in site.poly.generators if not generator[0].constant):
        if atom.radicand or atom.term.op in ("exp", "ln"):
            yield Poly.of(atom, root).term
        if atom.radicand:
            inner.append(atom.radicand)
        elif atom.term.args:
            yield atom.term.args[-1]
            inner.append(site.context.normal(atom.term.args[-1]).top)
    yield from (u for _, u in logarithm_groups(site.poly))
    for poly in (*inner, site.poly) if len(site.names) > 1 else ():
        monomials = [m.term for _, m in poly.monomials()] if len(poly) <= 8 else []
        yield from (m / n for m, n in combinations(monomials, 2))
    pairs = list(combinations(map(variable, site.names), 2))
    yield from (*(a / b for a, b in pairs), *(a - b for a, b in pairs))


def _lighter(site: Site) -> Iterator[Move]:
    t, seen = variable(fresh("t", names_of(site.goal))), set()
    for candidate in list(dict.fromkeys(_candidates(site)))[:40]:
        if not site.can_read(candidate) or (new := site.context.normal(candidate)) in seen or not new.term.args:
            continue
        seen.add(new)
        for name in [name for name in site.names if name in new.term.free][:3]:
            site.guide.spend(0.1 + len(site.poly) / 60)
            with suppress(Rejected):
                if general := _changed(site, name, new, t):
                    core = open_part(general.context, Site(general, site.guide).poly)[1]
                    if weight(core) < weight(site.poly) - 3:
                        fewer = len(variables_in(core)) < len(site.names)
                        yield Move(instance(general, {t.label: new.term}), bias=0 if fewer else 5)


def has_symmetry(site: Site) -> bool:
    """Whether scaling or shifting the variables together only scales the goal, so that one of them is superfluous."""
    rows, f = site.samples.tame[: len(site.names) + 1], Ratio(site.poly)
    if len(rows) <= len(site.names) or len(site.poly) > 60:
        return False
    with suppress(Rejected):
        slopes = [site.context.slope(f, name).term for name in site.names]
        scaled = [variable(name) * slope for name, slope in zip(site.names, slopes)]
        for terms in (scaled, slopes):
            matrix = arb_mat([[site.samples(term)[row] for term in (*terms, f.term)] for row in rows])
            if (volume := matrix.det()).is_finite() and volume.contains(0):
                return True
    return False


def changes(site: Site) -> Iterator[Move]:
    """The first few changes that leave fewer variables, or lighter atoms."""
    return islice(_lighter(site), 8)


def clear_roots(site: Site) -> Iterator[Move]:
    """Make every variable that stands under a root a power, all at once."""
    roots: dict[str, int] = {}
    for poly in (site.poly, *(constraint.poly for constraint in site.constraints)):
        for atom, root in poly.generators:
            if atom.term.op == "variable" and root > 1:
                roots[atom.term.label] = lcm(root, roots.get(atom.term.label, 1))
    if roots and max(roots.values()) <= 12:
        at = {name: variable(name) ** root for name, root in roots.items()}
        signs = [relation(variable(name), ">=", 0) for name in sorted(roots)]
        kept = [substitute(h, at) for h in site.hypotheses if h.op == "chain" or h.free.isdisjoint(roots)]
        general = Goal((), substitute(site.goal.conclusion, at)).assuming(*signs, *kept)
        values = {name: variable(name) ** rational(fmpq(1, root)) for name, root in roots.items()}
        yield Move(instance(general, values), weight=own_weight(site) - 3 - 3 * len(roots))


def one_period(site: Site) -> Iterator[Move]:
    """A goal that repeats along a variable need only hold over one period."""
    for x in map(variable, site.names):
        low, high = site.context.range(x)
        if high - low < 100 or any(
            atom.term.op not in ("sin", "cos") for atom, _ in generators_with(site.poly, x.label)
        ):
            continue
        for period in (*(PI * k for k in (2, 4, 6, 8, 12, 24)), *map(rational, (1, 2, 4, 6, 12))):
            if site.context.normal(substitute(site.poly.term, {x.label: x + period})).top == site.poly:
                others = [h for h in site.hypotheses if x.label not in h.free]
                general = Goal((*others, relation(x, ">=", ZERO), relation(x, "<=", period)), site.goal.conclusion)
                remainder = x - period * call("floor", x / period)
                yield Move(instance(general, {x.label: remainder}), weight=own_weight(site) - 20)
                break
