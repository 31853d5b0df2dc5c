"""Moves that differentiate: monotone in one variable, least at an end, or least at a critical point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from proofcheck.kernel.algebra.limits import TooShort
from proofcheck.kernel.algebra.normal import SignNeeded, Undefined
from proofcheck.kernel.algebra.polynomials import Poly, expand, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NON_ZERO, NULL, POSITIVE, STRICT, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, relation, variable
from proofcheck.kernel.rules.calculus import Fibre
from proofcheck.prove.goal_state import GoalState, open_part
from proofcheck.prove.plans import Move, Plan, split
from proofcheck.prove.weights import hypotheses_weight, weight
from proofcheck.symbolic.polynomials import function_part, generators_with, linear_parts, quotient, variables_in
from proofcheck.symbolic.solve import zeros

from .split_points import end_cuts, zeros_of
from .splitting import enabling, guarded

MAX_TERMS = 300
Ends = dict[int, list[tuple[Term, bool]]]  # below (1) and above (-1) a variable: each end, and whether it is open


def ends_of(state: GoalState, name: str) -> Ends:
    """The hypotheses on a variable as bounds, leaving out those that the samples show to be slack."""
    x, ends = variable(name), Ends({1: [], -1: []})
    for constraint in state.constraints:
        if name not in variables_in(constraint.poly) or constraint.allowed == NON_ZERO:
            continue
        parts = linear_parts(constraint.poly, name)
        for value in [quotient(-parts[0], parts[1])] if parts else zeros(state.context, constraint.poly, name):
            if state.samples.finite_share(value) >= 0.9 and (side := state.sampled_sign(x - value)):
                ends[side].append((value, not constraint.allowed & NULL))
    for side, found in ends.items():
        kept: list[tuple[Term, bool]] = []
        for end in sorted(found, key=lambda end: (not end[1], end[0].size)):
            if not any(state.sampled_sign(other[0] - end[0]) in (side, 0) for other in kept):
                kept = [other for other in kept if state.sampled_sign(end[0] - other[0]) != side] + [end]
        ends[side] = kept
    return ends


def bounds_on(x: Term, ends: Ends) -> tuple[Term, ...]:
    lows = [relation(end, "<" if strict else "<=", x) for end, strict in ends[1]]
    return (*lows, *(relation(x, "<" if strict else "<=", end) for end, strict in ends[-1]))


def divisors(state: GoalState, poly: Poly, name: str) -> list[Poly]:
    """Dividing by an atom's coefficient lets differentiation remove the atom, or the terms without it."""
    found = [Poly.ONE, state.search.divisors.get(poly, Poly.ONE), function_part(poly)[0]]
    generators = generators_with(poly, name)
    for atom, root in generators:
        first, *_, last = coefficients = poly.coefficients(atom)
        generator, degree = Poly.of(atom, root), len(coefficients) - 1
        if atom.term.op == "exp" or atom.radicand:
            found += [generator**degree, generator**degree * last, first]
        elif atom.term.op != "variable":
            found += [last, first]
        elif len(generators) > 1 or root > 1 or len(state.names) > 1:
            found += [generator**k for k in (1, degree // 2, degree)]
    factored = [tuple(pair for pair in factor(d)[1] if name in variables_in(pair[0])) for d in found if len(d)]
    simple = [
        expand(factors) for factors in factored if all(len(generators_with(base, name)) <= 2 for base, _ in factors)
    ]
    return [divisor for divisor in dict.fromkeys(simple) if len(divisor) <= 24]


class Slope:
    """The goal's polynomial over a positive divisor, as a function of one variable."""

    def __init__(self, state: GoalState, name: str, divisor: Poly, ends: Ends) -> None:
        self.state, self.x, self.ends = state, variable(name), ends
        context = state.context
        self.divisor = divisor if context.side(divisor, strictly=True) > 0 else -divisor
        self.f = Ratio(state.poly) * context.inverse(Ratio(self.divisor))
        self.slope = context.slope(self.f, name)
        self.goal = Goal(state.hypotheses, relation(self.f.term, state.relation, 0))
        self.bounds, self.facts = bounds_on(self.x, ends), tuple[Term, ...]()

    @cached_property
    def worth(self) -> float:
        """About the weight of a monotone step, once the slope has one sign."""
        core = open_part(self.state.context, self.slope.top)[1]
        return max(weight(core), weight(self.state.poly) - 14) + hypotheses_weight(self.state, self.state.poly)

    def fibre(self, extra: Term | None = None) -> Fibre:
        """Gathers the facts that the kernel needs in order to read f, and `extra`, along the whole interval."""
        for _ in range(8):
            try:
                fibre = Fibre(self.goal, self.x, self.bounds, self.facts)
                if extra is not None:
                    fibre.region.context.slope(fibre.slope * fibre.region.context.normal(extra), self.x.name)
                return fibre
            except SignNeeded as need:
                base = Goal(tuple(h for h in self.goal.hypotheses if self.x.name not in h.free), self.goal.conclusion)
                region = base.assuming(*self.bounds, *self.facts)
                unknown = [g for g, _ in factor(need.poly)[1] if region.context.sign(g) not in STRICT]
                if not unknown or not (
                    side := self.state.sampled_sign(unknown[0], self.state.search.samples(region.hypotheses))
                ):
                    break
                self.facts += (self.state.search.fact(unknown[0], side),)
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
                if self.state.samples.finite_share(value) > 0.5:
                    return 0
        for length in (2, 4, 8):
            self.state.search.spend(length / 8)
            with suppress(TooShort):
                fibre.anchor(side, ">=", length)
                return length
        raise Rejected("no limit was found")

    def scaled(self, plan: Plan) -> Plan:
        return plan if self.divisor == Poly.ONE else Plan("product", ((self.divisor.term, self.f.term),), (plan,))

    def one_end(self, side: int) -> Iterator[Move]:
        """If two bounds compete for the end, split on which is nearer."""
        (a, _), (b, _), *_ = self.ends[side]
        yield Move(split(a - b, ("<=", ">=")), weight=self.worth + (a - b).size / 6)

    def monotone(self, side: int) -> Iterator[Move]:
        if len(self.ends[side]) > 1:
            yield from self.one_end(side)
            return
        fibre = self.fibre()
        length, sign = self.length(fibre, side), ">" if side > 0 else "<"
        for slope in [sign + "=", sign] if self.state.strict and fibre.is_open(side) else [sign + "="]:
            yield Move(self.scaled(Plan("monotone", (self.x, self.bounds, self.facts, slope, length))), slope == sign)

    def hill(self) -> Iterator[Move]:
        """For a slope that changes sign: try to show that a positive multiple of it falls."""
        context, name = self.state.context, self.x.name
        if any(len(found) > 1 for found in self.ends.values()):
            return
        weights = [Ratio.of(1)]
        for divisor in divisors(self.state, self.slope.top, name):
            if context.sign(divisor) in STRICT:
                weights.append(Ratio(expand(self.slope.bottom)) * context.inverse(Ratio(context.oriented(divisor))))
        for w in dict.fromkeys(weights):
            self.state.search.spend(0.03 + len(self.slope.top) / 120)
            second = context.slope(self.slope * w, name)
            if len(second.top) <= MAX_TERMS and self.state.sampled_sign(second.top) in (-1, 0):
                fibre = self.fibre(w.term)
                lengths = self.length(fibre, 1), self.length(fibre, -1)
                for bend in ("<=", "<") if self.state.strict else ("<=",):
                    plan = Plan("hill", (self.x, self.bounds, self.facts, w.term, bend, *lengths))
                    yield Move(self.scaled(plan), 2 + (bend == "<"))

    def turning_points(self) -> Iterator[Move]:
        """Split where the slope changes sign, so that each part is monotone."""
        state, name, several = self.state, self.x.name, len(self.state.names) > 1
        mixed = [g for g, power in factor(self.slope.top)[1] if power % 2 and state.sampled_sign(g) is None]
        for g in sorted(mixed, key=weight)[:2]:
            value = next((v for v in zeros(state.context, g, name) if state.sampled_sign(self.x - v) is None), None)
            if name not in variables_in(g) or linear_parts(g, name):
                yield Move(split(g.term), weight=self.worth + 5 + len(g) / 3)
            elif value is None:
                for zero in islice((zero for zero in zeros_of(state, g) if zero.inside), 1):
                    yield Move(split(zero.gap.term), weight=self.worth + 14)
            elif state.samples.finite_share(value) == 1 and (several or value.size < 12):
                yield Move(split(self.x - value), weight=self.worth + 6 + value.size / 2)
            elif several:
                yield Move(split(g.term), weight=self.worth + 30)

    def critical(self) -> Iterator[Move]:
        if all(len(found) <= 1 for found in self.ends.values()):
            fibre = self.fibre(Ratio.of(1).term)
            arguments = (self.x, self.bounds, self.facts, self.length(fibre, 1), self.length(fibre, -1))
            yield Move(self.scaled(Plan("critical", arguments)), bias=weight(self.slope.top) / 2 - 10)


def slopes(state: GoalState) -> Iterator[Slope | Move]:
    """Each way to differentiate the goal, or else the move that would make it possible."""
    for name in state.names:
        if any(atom.term.op in ("floor", "pow") for atom, _ in generators_with(state.poly, name)):
            continue
        ends = ends_of(state, name)
        for divisor in divisors(state, state.poly, name):
            state.search.spend(0.03 + len(state.poly) / 150)
            try:
                if len((slope := Slope(state, name, divisor, ends)).slope.top) <= MAX_TERMS:
                    yield slope
            except SignNeeded as need:
                yield from enabling(state, need, len(divisor) / 2)
            except Rejected:
                continue


def plain_slopes(state: GoalState) -> Iterator[Move]:
    """Where the goal is plainly monotone in a variable, going to the end loses nothing."""
    for name in state.names:
        if len(state.poly) <= 8 or all(atom.term.op == "variable" for atom, _ in generators_with(state.poly, name)):
            with suppress(Rejected):
                signs = state.context.sign(state.context.slope(Ratio(state.poly), name).top)
                if signs & NON_ZERO != NON_ZERO:
                    ends = ends_of(state, name)
                    exact = not state.strict and _only_bounds(state, name, ends)
                    for move in guarded(
                        state, Slope(state, name, Poly.ONE, ends).monotone(1 if signs & POSITIVE else -1)
                    ):
                        yield move._replace(bias=move.bias - 6, exact=exact and move.weight is None)


def _only_bounds(state: GoalState, name: str, ends: Ends) -> bool:
    """Whether the ends say all that the hypotheses do of a variable."""
    bounds = [c for c in state.constraints if state.is_bound(c, name)]
    return len(ends[1] + ends[-1]) == len(bounds) == sum(name in h.free for h in state.hypotheses)


def slope_moves(state: GoalState, later: list[Slope]) -> Iterator[Move]:
    """The slopes that change sign go to `later`."""
    for slope in slopes(state):
        if isinstance(slope, Move):
            yield slope
            continue
        side = state.sampled_sign(slope.slope.top)
        if side is None:
            later.append(slope)
        yield from guarded(state, slope.turning_points() if side is None else slope.monotone(side or 1))
        if side is None and len(state.names) == 1:
            yield from end_cuts(state, slope.slope.top, slope.worth + 8)
        elif side == 0:
            yield from guarded(state, slope.monotone(-1))
