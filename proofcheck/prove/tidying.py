"""Moves on the hypotheses: using equations, dropping what does not matter, and putting the rest in triangular order."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ..kernel.context import context_of
from ..kernel.errors import Rejected
from ..kernel.goals import Goal, defined
from ..kernel.logic import evident
from ..kernel.polynomials import OPAQUE, factor
from ..kernel.signs import NON_NEGATIVE, NON_POSITIVE, NON_ZERO, NULL, SPELLED, STRICT, among, product_signs
from ..kernel.terms import Term, fresh, relation, subterms, variable
from .plans import EVIDENT, Move, Plan, have, instance, keep, negated, split
from .site import Constraint, Site, constraints_of
from .solving import linear_parts, names_in, quotient, solutions
from .weights import own_weight


def is_evident(goal: Goal) -> bool:
    try:
        return not evident(goal)
    except Rejected:
        return False


def name_opaque_terms(site: Site) -> Plan | None:
    """To scalar rules a family's entry or a sum is one more unknown."""
    scalar = [h for h in site.hypotheses if h.op in ("chain", "integer")]
    if all(part.op not in OPAQUE for part in subterms(*scalar, site.goal.conclusion)):
        return keep(scalar) if len(scalar) < len(site.hypotheses) else None
    taken = {part.label for part in subterms(*scalar, site.goal.conclusion) if part.op == "variable"}
    names: dict[Term, str] = {}
    values: dict[str, Term] = {}

    def named(term: Term) -> Term:
        if term.op not in OPAQUE:
            return Term(term.op, tuple(map(named, term.args)), term.label)
        if (key := site.context.normal(term).term) not in names:
            names[key] = fresh("w", taken | values.keys())
            values[names[key]] = term
        return variable(names[key])

    conclusion, hypotheses = named(site.goal.conclusion), []
    for hypothesis in scalar:
        with suppress(Rejected):
            hypotheses.append(named(hypothesis))
    return instance(Goal(tuple(hypotheses), conclusion), values)


def use_equation(site: Site) -> Plan | None:
    """Eliminate a variable that an equation gives linearly."""
    for link in site.hypotheses:
        if link.op == "chain" and link.label == ("==",):
            for x, value in (link.args, link.args[::-1]):
                if x.op == "variable" and x.label not in value.free:
                    return Plan("eliminate", (x, value))
    for constraint in site.constraints:
        if site.context.sign(constraint.poly) != NULL:
            continue
        for base, _ in factor(constraint.poly)[1]:
            ways = [(name, parts) for name in names_in(base) if (parts := linear_parts(base, name))]
            ways = [(name, parts) for name, parts in ways if site.context.sign(parts[1]) in STRICT]
            if ways and site.context.sign(base) == NULL:
                name, (rest, slope) = min(ways, key=lambda way: (len(names_in(way[1][1])), -site.context.ranks[way[0]]))
                return Plan("eliminate", (variable(name), quotient(-rest, slope)))
    return None


def tidy(site: Site) -> Plan | None:
    """Hypotheses that are equivalent, as far as the conclusion goes, but fewer and better ordered."""
    wanted = site.goal.conclusion.free
    if (site.hypotheses, wanted) in site.guide.tidied or not wanted and not site.samples.size:
        return None
    relevant = tuple(h for h in site.hypotheses if h not in site.guide.facts or h.free <= wanted or len(h.free) == 1)
    hypotheses, facts = _connected(relevant, wanted), []
    if (
        len(hypotheses) < len(site.hypotheses)
        and any(c.link not in hypotheses for c in site.curved)
        and not site.samples.size
    ):
        return None  # the others may be what cannot hold
    plainer = {c.link: link for c in site.constraints if c.link in hypotheses and (link := _plainer(site, c))}
    if any(link not in site.hypotheses for link in plainer.values()):
        kept = tuple(dict.fromkeys(plainer.get(h, h) for h in hypotheses))
        if not context_of(kept).unread and all(
            is_evident(Goal(site.hypotheses, h)) and is_evident(Goal(kept, old))
            for old, h in plainer.items()
            if old.free == h.free
        ):
            return have([h for h in kept if h not in site.hypotheses], keep(kept))
    ordered: list[Term] = []
    while hypotheses:
        constraints = {c.link: c for c in constraints_of((*site.hypotheses, *facts))}
        name, plain = _highest(site, hypotheses, constraints, wanted)
        mine = [h for h in hypotheses if name is None or name in h.free]
        hypotheses = [h for h in hypotheses if h not in mine]
        if name is not None and plain and name not in wanted and not any(name in h.free for h in ordered):
            room = [
                fact
                for fact in _room(
                    site, [constraints[h] for h in mine if h in constraints and h not in site.guide.facts], name
                )
                if fact.free
            ]
            facts += room
            hypotheses += room
        else:
            ordered = _ranked_last(mine, name, hypotheses) + ordered
    kept = _needed(ordered)
    kept += tuple(h for h in dict.fromkeys(ordered) if h not in kept and not is_evident(Goal(kept, h)))
    site.guide.tidied.add((kept, wanted))
    if kept == site.hypotheses:
        return None
    return have([h for h in kept if h not in site.hypotheses], keep(kept))  # type: ignore[return-value]


def _plainer(site: Site, constraint: Constraint) -> Term | None:
    """A hypothesis in its normal form, if that is a bound by a constant, or has lost a variable or a case."""
    link, names = constraint.link, names_in(constraint.poly)
    if not names or link in site.guide.facts or constraint.allowed not in SPELLED:
        return None
    if len(names) == 1 and (parts := linear_parts(constraint.poly, names[0])) and parts[1].number is not None:
        signs = product_signs(constraint.allowed, site.context.sign(parts[1]))
        return relation(variable(names[0]), SPELLED[signs], quotient(-parts[0], parts[1]))
    if len(names) < len(link.free) or any(part.op in ("abs", "min", "max") for part in subterms(link)):
        return relation(constraint.poly.term, SPELLED[constraint.allowed], 0)
    return None


def _connected(hypotheses: tuple[Term, ...], names: frozenset[str]) -> list[Term]:
    while (grown := names.union(*(h.free for h in hypotheses if h.free & names))) != names:
        names = grown
    return [h for h in hypotheses if h.free & names]


def _highest(
    site: Site, hypotheses: list[Term], constraints: dict[Term, Constraint], wanted: frozenset[str]
) -> tuple[str | None, bool]:
    """The variable to put last, and whether all of its hypotheses are plain bounds on it."""

    def merit(name: str) -> tuple[int, bool, int]:
        links = [h for h in hypotheses if name in h.free and h.op == "chain" and h.args[0] is not h.args[1]]
        links = [h for h in links if h not in site.guide.facts]
        curved = sum(h not in constraints or not site.is_bound(constraints[h], name) for h in links)
        return -curved, name not in wanted, site.context.ranks[name]

    name = max(sorted({name for h in hypotheses for name in h.free}), key=merit, default=None)
    return name, name is not None and merit(name)[0] == 0


def _room(site: Site, bounds: list[Constraint], name: str) -> list[Term]:
    """That each lower bound of a variable is below each upper one."""
    ends: dict[int, list[tuple[Term, bool]]] = {NON_NEGATIVE: [], NON_POSITIVE: []}
    for bound in bounds:
        if parts := linear_parts(bound.poly, name):
            signs = product_signs(bound.allowed, site.context.sign(parts[1]))
            for side in ends:
                ends[side] += [(quotient(-parts[0], parts[1]), not signs & NULL)] * among(signs, side)
    return [relation(a, "<" if s or t else "<=", b) for a, s in ends[NON_NEGATIVE] for b, t in ends[NON_POSITIVE]]


def _ranked_last(mine: list[Term], name: str | None, earlier: list[Term]) -> list[Term]:
    """A context ranks variables by first mention, so mention the others first."""
    known = {name}.union(*(h.free for h in earlier))
    unmentioned = sorted({other for h in mine for other in h.free} - known)
    return [
        *(defined(variable(other)) for other in unmentioned),
        *sorted(mine, key=lambda h: (h.op == "chain", len(h.free))),
    ]


def _needed(hypotheses: list[Term]) -> tuple[Term, ...]:
    kept: tuple[Term, ...] = ()
    for i, link in enumerate(hypotheses):
        if link.op == "chain" and link.args[0] is link.args[1] and link.args[0].op == "variable":
            kept += (link,) * all(link.free.isdisjoint(h.free) for h in kept)
        elif not is_evident(Goal(kept, link)) and not any(_implies(later, link) for later in hypotheses[i + 1 :]):
            kept += (link,)
    return kept


def _implies(a: Term, b: Term) -> bool:
    return len(a.free) == 1 and a.free == b.free and a.size < 16 and b.size < 16 and is_evident(Goal((a,), b))


def contradictions(site: Site) -> Iterator[Move]:
    """Refute one hypothesis from the others."""
    for age, link in enumerate(h for h in reversed(site.hypotheses) if h.op == "chain" and h.args[0] is not h.args[1]):
        opposite = Plan("have", (negated(link),), (keep(site.without(link)), EVIDENT))
        yield Move(opposite, bias=4 * age)


def contrapositions(site: Site) -> Iterator[Move]:
    """Suppose that the conclusion fails, and refute a hypothesis that is harder to use than that."""
    f, holds = site.poly.term, site.relation
    fails = negated(relation(f, holds, 0))
    for constraint in site.constraints:
        if (
            len(constraint.poly) > 1
            and constraint.allowed != NULL
            and (constraint in site.curved or len(names_in(constraint.poly)) > 1)
        ):
            others = keep((*site.without(constraint.link), fails))
            opposite = Plan("have", (negated(constraint.link),), (others, EVIDENT))
            bias = 4 if constraint in site.curved and any(linear_parts(site.poly, name) for name in site.names) else 25
            yield Move(Plan("split", (f, (holds, fails.label[0])), (EVIDENT, opposite)), bias)


def drop_hypotheses(site: Site) -> Iterator[Move]:
    """Curved hypotheses and integrality are often not needed, and are always in the way."""
    curved = [c.link for c in site.curved if c.allowed != NON_ZERO]
    whole = [h for h in site.hypotheses if h.op == "integer"]
    choices = [curved + whole, curved, whole, *([link] for link in curved)]
    for dropped in dict.fromkeys(map(tuple, choices)):
        rest = Goal(site.without(*dropped), site.goal.conclusion)
        with suppress(Rejected):
            if dropped and rest.context.normal(site.poly.term).top == site.poly and not site.guide.seems_false(rest):
                yield Move(keep(rest.hypotheses), weight=own_weight(site) - 16)
                return


def straighten(site: Site) -> Iterator[Move]:
    """Split so that a curved hypothesis turns into plain bounds."""
    own = site.poly.primitive()[1] if len(site.poly) else site.poly
    base = own_weight(site) - 12
    for constraint in site.curved:
        if (constraint.link, own) in site.guide.solving:
            continue
        factors = [base for base, _ in factor(constraint.poly)[1] if site.context.sign(base) not in (*STRICT, NULL)]
        if len(factor(constraint.poly)[1]) > 1 and factors:
            yield Move(split(factors[0].term), weight=base)
            return
        names = names_in(constraint.poly)
        if constraint.allowed == NULL or len(names) == 1:
            yield from _solved(site, constraint, weight=base + 2)


def _solved(site: Site, constraint: Constraint, weight: float) -> Iterator[Move]:
    outside = site.guide.samples(site.without(constraint.link))
    for name in sorted(names_in(constraint.poly), key=lambda name: -site.context.ranks[name]):
        x = variable(name)
        if parts := linear_parts(constraint.poly, name):  # only the coefficient's sign is missing
            yield Move(split(parts[1].term), weight=weight + 1)
            return
        for value in solutions(site.context, constraint.poly, name):
            defined_on = site.samples if site.samples.size else outside
            if not all(v.is_finite() for v in defined_on(value)) or _decided(site, x - value):
                continue
            side = site.seen(x - value) if site.samples.size else None
            if side is None or side != 0 and constraint.allowed == NULL:
                yield Move(split(x - value), weight=weight + value.size / 10)
            else:
                sign = "==" if side == 0 else (">" if side > 0 else "<") + "=" * bool(constraint.allowed & NULL)
                with suppress(Rejected):
                    site.guide.solving.add((constraint.link, site.context.normal(x - value).top.primitive()[1]))
                yield Move(Plan("have", (relation(x, sign, value),)), weight=weight + value.size / 10 - (side == 0))


def _decided(site: Site, term: Term) -> bool:
    with suppress(Rejected):
        return site.context.sign(site.context.normal(term).top) & NON_ZERO != NON_ZERO
    return False
