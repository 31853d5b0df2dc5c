"""Changes of variable, and moves about integers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import lcm

from flint import fmpq

from ..kernel.errors import Rejected
from ..kernel.goals import Goal
from ..kernel.polynomials import Atom, Poly
from ..kernel.ratios import Ratio
from ..kernel.signs import POSITIVE, SPELLED, difference
from ..kernel.terms import FUNCTIONS, Term, call, fresh, rational, relation, substitute, subterms, variable
from .plans import Move, Plan, instance
from .site import Site, open_part
from .solving import logarithm_groups, names_in, solutions
from .splitting import cut
from .weights import own_weight, weight


def _new_variable(site: Site) -> Term:
    return variable(fresh("t", site.goal.conclusion.free.union(*(h.free for h in site.hypotheses))))


def change(site: Site, name: str, new: Term) -> Iterator[tuple[Goal, dict[str, Term]]]:
    """Make `new` a variable in place of `name`."""
    t, context = _new_variable(site), site.context
    with suppress(Rejected):
        value = context.normal(new)
        signs = context.sign(value.top)
        known = [relation(t, SPELLED[signs], 0)] if signs in SPELLED else []
        back = [
            x
            for x in solutions(context, (value - Ratio.of(Atom(t))).top, name)
            if site.seen(substitute(x, {t.label: new}) - variable(name)) == 0
            and any(v.is_finite() for v in site.samples(substitute(x, {t.label: new})))
        ]
        if not back:
            return
        at = {name: back[0]}
        others = [h for h in site.hypotheses if name not in h.free]
        mine = [substitute(h, at) for h in site.hypotheses if name in h.free and h.op == "chain"]
        general = Goal((), substitute(site.goal.conclusion, at)).assuming(*others, *known, *mine)
        yield general, {t.label: new}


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


def _ratios_of_terms(poly: Poly) -> Iterator[Term]:
    monomials = [m for _, m in poly.monomials()] if len(poly) <= 8 else []
    for m, n in combinations(monomials, 2):
        yield m.term / n.term


def _candidates(site: Site) -> Iterator[Term]:
    """Expressions that may deserve to be a variable."""
    context = site.context
    inner = []
    for atom, root in site.poly.generators:
        if atom.constant:
            continue
        if atom.radicand or atom.term.op in ("exp", "ln"):
            yield Poly.of(atom, root).term
        if atom.radicand:
            inner.append(atom.radicand)
        elif atom.term.args:
            yield atom.term.args[-1]
            inner.append(context.normal(atom.term.args[-1]).top)
    yield from (u for _, u in logarithm_groups(site.poly))
    if len(site.names) > 1:
        for poly in (*inner, site.poly):
            yield from _ratios_of_terms(poly)
        yield from (variable(a) / variable(b) for a, b in combinations(site.names, 2))
        yield from (variable(a) - variable(b) for a, b in combinations(site.names, 2))


def changes(site: Site) -> Iterator[Move]:
    """Keep the changes that leave fewer variables, or lighter atoms."""
    seen, now, found = set(), weight(site.poly), 0
    for candidate in list(dict.fromkeys(_candidates(site)))[:40]:
        with suppress(Rejected):
            new = site.context.normal(candidate)
            if new in seen or new.term.op == "variable" or found >= 6:
                continue
            seen.add(new)
            for name in [name for name in site.names if name in new.term.free][:3]:
                site.guide.spend(0.1 + len(site.poly) / 60)
                for general, values in change(site, name, new.term):
                    changed = Site(general, site.guide)
                    with suppress(Rejected):
                        core = open_part(changed.context, changed.poly)[1]
                        if weight(core) < now - 3:
                            found += 1
                            yield Move(
                                instance(general, values), bias=0 if len(names_in(core)) < len(site.names) else 5
                            )


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if term is old:
        return new
    return (
        Term(term.op, tuple(_replaced(arg, old, new) for arg in term.args), term.label)
        if old.free <= term.free
        else term
    )


def name_atom(site: Site, atom: Term, facts: list[Term]) -> Plan:
    """Forget what an atom is, apart from some facts about it."""
    t = _new_variable(site)
    links = [
        relation(c.poly.term, SPELLED[c.allowed], 0) if atom in set(subterms(c.poly.term)) else c.link
        for c in site.constraints
    ]
    whole = [h for h in site.hypotheses if h.op == "integer"]
    general = Goal((), _replaced(site.goal.conclusion, atom, t)).assuming(
        *(_replaced(h, atom, t) for h in (*whole, *links, *facts))
    )
    return instance(general, {t.label: atom})


def forget(site: Site, goal: Goal, terms: Sequence[Term], then_signs: bool = False) -> Plan | None:
    """The goal with some terms as plain variables, perhaps with their signs, if it still seems true."""
    taken, values = goal.conclusion.free.union(*(h.free for h in goal.hypotheses)), dict[str, Term]()
    for term in terms:
        t = variable(fresh("t", taken | values.keys()))
        goal = Goal(tuple(_replaced(h, term, t) for h in goal.hypotheses), _replaced(goal.conclusion, term, t))
        goal, values[t.label] = goal.assuming(*[relation(t, ">=", 0)] * (then_signs and site.seen(term) == 1)), term
    samples = site.guide.samples(goal.hypotheses)
    finite = sum(value.is_finite() for value in samples(difference(goal.conclusion)[0]))
    return instance(goal, values) if finite > 0.9 * samples.size and not site.guide.seems_false(goal) else None


def abstractions(site: Site) -> Iterator[Move]:
    """Terms that the kernel would open case by case are often mere passengers. Forget what they are."""
    links = [site.goal.conclusion, *(h for h in site.hypotheses if h.op == "chain")]
    hard = [part for part in subterms(*links) if part.op in FUNCTIONS and part.free and not _readable(site, part)]
    inner = [part for part in hard if not any(other in hard for other in list(subterms(part))[:-1])]
    outer = [part for part in hard if not any(other is not part and part in set(subterms(other)) for other in hard)]
    divergences = [part for part in inner if part.op in ("kl", "h", "rel_entr")]
    for chosen in dict.fromkeys(tuple(terms) for terms in (outer, inner, divergences) if terms):
        if plan := forget(site, site.goal, chosen) or forget(site, site.goal, chosen, then_signs=True):
            yield Move(plan, weight=-12)
            return


def _readable(site: Site, term: Term) -> bool:
    try:
        site.context.normal(term)
    except Rejected:
        return False
    return True


def floors(site: Site) -> Iterator[Move]:
    """A floor is an integer within 1 of its argument."""
    for part in subterms(site.poly.term, *(c.poly.term for c in site.constraints)):
        if part.op == "floor":
            x = part.args[0]
            facts = [call("integer", part), relation(x - 1, "<", part), relation(part, "<=", x)]
            yield Move(name_atom(site, part, facts), weight=own_weight(site) - 10)
            return


def integer_moves(site: Site) -> Iterator[Move]:
    """Round a bound on an integer, or take its first value apart."""
    context = site.context
    for constraint in site.constraints:
        pieces = Ratio(constraint.poly).pieces()
        whole = sum((unit.times(c) for c, unit in pieces if not unit.constant), Ratio.of(0))
        if whole.is_zero or not context.is_integer(whole := Ratio(whole.top.primitive()[1])):
            continue
        with suppress(Rejected):
            scale = next(c for c, unit in pieces if not unit.constant) / next(whole.top.monomials())[0]
            edge = context.normal(call("floor", (whole - Ratio(constraint.poly).times(1 / scale)).term))
            for gap in (whole - edge, whole - edge + Ratio.of(1)):
                if context.sign(gap.top) & POSITIVE and context.sign((gap - Ratio.of(1)).top) & 1:
                    yield Move(Plan("gap", (gap.term,)), weight=own_weight(site) - 6)
    for name in sorted(context.ranks):
        x = variable(name)
        if context.is_integer(Ratio.of(Atom(x))):
            low, high = (float(end) for end in context.range(x))
            if high - low <= 40:
                yield Move(cut(site, x, fmpq(int((low + high) // 2))), weight=own_weight(site) - 12 + (high - low) / 3)
            elif abs(end := low if abs(low) < 1e9 else high - 1) < 1e9:
                yield Move(cut(site, x, fmpq(int(end // 1))), weight=own_weight(site) + 4)
            else:
                yield Move(cut(site, x, fmpq(0)), weight=own_weight(site) + 4)
    for atom, _ in site.poly.generators:
        if atom.term.op == "pow":  # (-1)^n
            yield Move(Plan("gap", (atom.term,)), weight=own_weight(site) - 8)
