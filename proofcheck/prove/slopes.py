"""Moves that differentiate: monotone in one variable, least at an end, or least at a critical point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from ..kernel.calculus import Fibre
from ..kernel.errors import Rejected
from ..kernel.goals import Goal
from ..kernel.normal import SignNeeded, Undefined
from ..kernel.polynomials import UNITY, Poly, expand, factor
from ..kernel.ratios import Ratio
from ..kernel.signs import NON_ZERO, NULL, POSITIVE, STRICT, difference
from ..kernel.terms import Term, relation, variable
from .plans import Move, Plan, split
from .site import Site, open_part
from .solving import function_part, linear_parts, moving, names_in, quotient, solutions
from .splitting import cut, settle, simple_between, zero_splits
from .weights import hypotheses_weight, own_weight, weight

MAX_TERMS = 300
Ends = dict[int, list[tuple[Term, bool]]]  # below (1) and above (-1) a variable: each end, and whether it is open


def ends_of(site: Site, name: str) -> Ends:
    """The hypotheses on a variable as bounds, leaving out those that the samples show to be slack."""
    x, ends = variable(name), Ends({1: [], -1: []})
    for constraint in site.constraints:
        if name not in names_in(constraint.poly) or constraint.allowed == NON_ZERO:
            continue
        parts = linear_parts(constraint.poly, name)
        for value in [quotient(-parts[0], parts[1])] if parts else solutions(site.context, constraint.poly, name):
            finite = sum(v.is_finite() for v in site.samples(value)) >= site.samples.size * 0.9
            if finite and (side := site.seen(x - value)):
                ends[side].append((value, not constraint.allowed & NULL))
    for side, found in ends.items():
        kept: list[tuple[Term, bool]] = []
        for end in sorted(found, key=lambda end: (not end[1], end[0].size)):
            if not any(site.seen(other[0] - end[0]) in (side, 0) for other in kept):
                kept = [other for other in kept if site.seen(end[0] - other[0]) != side] + [end]
        ends[side] = kept
    return ends


def bounds_on(x: Term, ends: Ends) -> tuple[Term, ...]:
    lows = [relation(end, "<" if strict else "<=", x) for end, strict in ends[1]]
    return (*lows, *(relation(x, "<" if strict else "<=", end) for end, strict in ends[-1]))


def divisors(site: Site, poly: Poly, name: str) -> list[Poly]:
    """Dividing by an atom's coefficient lets differentiation remove the atom, or the terms without it."""
    found = [UNITY, site.guide.divisors.get(poly, UNITY), function_part(poly)[0]]
    generators = moving(poly, name)
    for atom, root in generators:
        coefficients = poly.coefficients(atom)
        if atom.term.op == "variable":
            top = len(coefficients) - 1
            found += [
                Poly.of(atom, root) ** k
                for k in {1, top // 2, top}
                if len(generators) > 1 or root > 1 or len(site.names) > 1
            ]
        elif atom.term.op == "exp" or atom.radicand:
            top = Poly.of(atom, root) ** (len(coefficients) - 1)
            found += [top, top * coefficients[-1], coefficients[0]]
        else:
            found += [coefficients[-1], coefficients[0]]
    kept = [expand(tuple(pair for pair in factor(d)[1] if name in names_in(pair[0]))) for d in found if len(d)]
    return [
        d for d in dict.fromkeys(kept) if len(d) <= 24 and all(len(moving(base, name)) <= 2 for base, _ in factor(d)[1])
    ]


class Slope:
    """The goal's polynomial over a positive divisor, as a function of one variable."""

    def __init__(self, site: Site, name: str, divisor: Poly, ends: Ends) -> None:
        self.site, self.x, self.ends = site, variable(name), ends
        context = site.context
        self.divisor = divisor if context.side(divisor, strictly=True) > 0 else -divisor
        self.f = Ratio(site.poly) * context.inverse(Ratio(self.divisor))
        self.slope = context.slope(self.f, name)
        self.goal = Goal(site.hypotheses, relation(self.f.term, site.relation, 0))
        self.bounds, self.facts = bounds_on(self.x, ends), tuple[Term, ...]()

    @cached_property
    def worth(self) -> float:
        """About the weight of a monotone step, once the slope has one sign."""
        core = open_part(self.site.context, self.slope.top)[1]
        return max(weight(core), weight(self.site.poly) - 14) + hypotheses_weight(self.site, self.site.poly)

    def fibre(self, extra: Term | None = None) -> Fibre:
        """Gathers the facts that the kernel needs in order to read f, and `extra`, along the whole interval."""
        for _ in range(8):
            try:
                fibre = Fibre(self.goal, self.x, self.bounds, self.facts)
                if extra is not None:
                    fibre.region.context.slope(fibre.slope * fibre.region.context.normal(extra), self.x.label)
                return fibre
            except SignNeeded as need:
                base = Goal(tuple(h for h in self.goal.hypotheses if self.x.label not in h.free), self.goal.conclusion)
                region = base.assuming(*self.bounds, *self.facts)
                unknown = [g for g, _ in factor(need.poly)[1] if region.context.sign(g) not in STRICT]
                if not unknown or not (side := self.site.seen(unknown[0], self.site.guide.samples(region.hypotheses))):
                    break
                self.facts += (self.site.guide.fact(unknown[0], side),)
        raise Rejected("f is not defined along the interval")

    def length(self, fibre: Fibre, side: int) -> int:
        """The shortest expansion that gives the limit at an end, or 0 if the end can be put in."""
        if self.ends[side]:
            anchor = fibre.anchor(side, ">=", 0)
            value = difference(anchor.conclusion)[0]
            try:
                anchor.context.normal(value)
                return 0
            except Undefined:
                pass
            except Rejected:
                if sum(v.is_finite() for v in self.site.samples(value)) > self.site.samples.size / 2:
                    return 0
        for length in (2, 4, 8):
            self.site.guide.spend(length / 8)
            try:
                fibre.anchor(side, ">=", length)
                return length
            except Rejected as error:
                if "too short" not in str(error):
                    raise
        raise Rejected("no limit was found")

    def scaled(self, plan: Plan) -> Plan:
        return plan if self.divisor == UNITY else Plan("product", ((self.divisor.term, self.f.term),), (plan,))

    def one_end(self, side: int) -> Iterator[Move]:
        """If two bounds compete for the end, split on which is nearer."""
        (a, _), (b, _), *_ = self.ends[side]
        yield Move(split(a - b, ("<=", ">=")), weight=self.worth + 8)

    def monotone(self, side: int) -> Iterator[Move]:
        if len(self.ends[side]) > 1:
            yield from self.one_end(side)
            return
        fibre = self.fibre()
        length, sign = self.length(fibre, side), ">" if side > 0 else "<"
        for slope in [sign + "=", sign] if self.site.strict and fibre.is_open(side) else [sign + "="]:
            yield Move(self.scaled(Plan("monotone", (self.x, self.bounds, self.facts, slope, length))), slope == sign)

    def hill(self) -> Iterator[Move]:
        """For a slope that changes sign: try to show that a positive multiple of it falls."""
        context, name = self.site.context, self.x.label
        if any(len(found) > 1 for found in self.ends.values()):
            return
        weights = [Ratio.of(1)]
        for divisor in divisors(self.site, self.slope.top, name):
            if context.sign(divisor) in STRICT:
                weights.append(Ratio(expand(self.slope.bottom)) * context.inverse(Ratio(context.oriented(divisor))))
        for w in dict.fromkeys(weights):
            self.site.guide.spend(0.03 + len(self.slope.top) / 120)
            second = context.slope(self.slope * w, name)
            if len(second.top) <= MAX_TERMS and self.site.seen(second.top) in (-1, 0):
                fibre = self.fibre(w.term)
                lengths = self.length(fibre, 1), self.length(fibre, -1)
                for bend in ("<=", "<") if self.site.strict else ("<=",):
                    yield Move(
                        self.scaled(Plan("hill", (self.x, self.bounds, self.facts, w.term, bend, *lengths))),
                        2 + (bend == "<"),
                    )

    def turning_points(self) -> Iterator[Move]:
        """Split where the slope changes sign, so that each part is monotone."""
        site, name = self.site, self.x.label
        worth = self.worth + 6
        mixed = [g for g, power in factor(self.slope.top)[1] if power % 2 and site.seen(g) is None]
        for g in sorted(mixed, key=weight)[:2]:
            values = solutions(site.context, g, name)
            if name not in names_in(g) or linear_parts(g, name):
                yield Move(split(g.term), weight=worth)
            elif values := [v for v in values if site.seen(self.x - v) is None]:
                everywhere = all(v.is_finite() for v in site.samples(values[0]))
                if everywhere and (len(site.names) > 1 or values[0].size < 12):
                    yield Move(split(self.x - values[0]), weight=worth + values[0].size / 2)
                elif len(site.names) > 1:
                    yield Move(split(g.term), weight=worth + 25)
            else:
                yield from (
                    move._replace(weight=worth + 8) for move in list(zero_splits(site, g))[:1] if move.weight < 10
                )

    def critical(self) -> Iterator[Move]:
        if all(len(found) <= 1 for found in self.ends.values()):
            fibre = self.fibre(Ratio.of(1).term)
            arguments = (self.x, self.bounds, self.facts, self.length(fibre, 1), self.length(fibre, -1))
            yield Move(self.scaled(Plan("critical", arguments)), bias=weight(self.slope.top) / 2 - 10)


def slopes(site: Site) -> Iterator[Slope | Move]:
    """Each way to differentiate the goal, or else the move that would make it possible."""
    for name in site.names:
        if any(atom.term.op in ("floor", "pow") for atom, _ in moving(site.poly, name)):
            continue
        ends = ends_of(site, name)
        for divisor in divisors(site, site.poly, name):
            site.guide.spend(0.03 + len(site.poly) / 150)
            try:
                if len((slope := Slope(site, name, divisor, ends)).slope.top) <= MAX_TERMS:
                    yield slope
            except SignNeeded as need:
                yield from _enabling(site, need, len(divisor))
            except Rejected:
                continue


def _enabling(site: Site, need: SignNeeded, size: int = 0) -> Iterator[Move]:
    if len(need.poly) <= 8:
        for move in list(settle(site, need))[:1]:
            yield move._replace(weight=own_weight(site) + weight(need.poly) / 8 + size / 2)


def plain_slopes(site: Site) -> Iterator[Move]:
    """Where the goal is plainly monotone in a variable, going to the end loses nothing."""
    for name in site.names:
        if all(atom.term.op == "variable" or len(site.poly) <= 8 for atom, _ in moving(site.poly, name)):
            with suppress(Rejected):
                signs = site.context.sign(site.context.slope(Ratio(site.poly), name).top)
                if signs & NON_ZERO != NON_ZERO:
                    exact = (
                        not site.strict
                        and all(site.is_bound(c, name) for c in site.constraints if name in c.link.free)
                        and all(h.op == "chain" for h in site.hypotheses if name in h.free)
                    )
                    ends = ends_of(site, name)
                    exact = exact and len(ends[1] + ends[-1]) == sum(name in h.free for h in site.hypotheses)
                    moves = Slope(site, name, UNITY, ends).monotone(1 if signs & POSITIVE else -1)
                    yield from (
                        move._replace(bias=move.bias - 6, exact=exact and move.weight is None)
                        for move in guarded(site, moves)
                    )


def slope_moves(site: Site, later: list[Slope]) -> Iterator[Move]:
    """The slopes that change sign go to `later`."""
    for slope in slopes(site):
        if isinstance(slope, Move):
            yield slope
            continue
        side = site.seen(slope.slope.top)
        if side is None:
            later.append(slope)
        yield from guarded(site, slope.turning_points() if side is None else slope.monotone(side or 1))
        if side is None and len(site.names) == 1:
            yield from end_cuts(site, slope.x, slope.slope.top, slope.worth + 8)
        elif side == 0:
            yield from guarded(site, slope.monotone(-1))


def guarded(site: Site, moves: Iterator[Move]) -> Iterator[Move]:
    try:
        yield from moves
    except SignNeeded as need:
        yield from _enabling(site, need)
    except Rejected:
        return


def end_cuts(site: Site, x: Term, term: Term | Poly, worth: float, wanted: int = 0) -> Iterator[Move]:
    """Cut off a stretch along which the term keeps its sign, at the end where bisection got stuck."""
    rows = sorted(
        (float(v), sign) for v, sign in zip(site.samples(x), site.samples.signs(term)) if sign and abs(v) < 1e300
    )
    side = site.stuck_end
    rows = rows if side > 0 else rows[::-1]
    change = next((i for i, (_, sign) in enumerate(rows) if sign != rows[0][1]), None)
    if side and change is not None and change >= 2 and wanted in (0, rows[0][1]):
        a, b = sorted((rows[max(change - 4, 0)][0], rows[change - 1][0]))
        if a < b:
            yield Move(cut(site, x, simple_between(a, b)), weight=worth + 8 * (1 - change / len(rows)))
