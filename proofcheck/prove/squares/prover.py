"""A rational inequality, brought down to polynomial ones: the signs of its denominators, its cases, and its roots."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from math import gcd, lcm

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.polynomials import Poly, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import ANY, NON_NEGATIVE, NON_ZERO, NULL, STRICT, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import FALSE, ZERO, Term, rational, relation, substitute, variable
from proofcheck.prove.goal_state import SearchState, constraints_of, names_of
from proofcheck.prove.plans import EVIDENT, Draft, Plan, is_evident, keep, negated

from .forms import content, permuted
from .lifting import proof_of
from .methods import solve
from .reading import read
from .scope import is_arithmetic, is_polynomial
from .summands import written

MAX_GOALS = 150  # that one inequality may be brought down to
MAX_REFUTED_DEGREE = 2  # of a goal that is also tried by contradiction


def prove_polynomial(goal: Goal, search: SearchState, effort: int = 1) -> Proof | None:
    """Effort 0 loads no solver. Efforts 1, 2 and 3 allow ever larger programmes."""
    return _Prover(search, effort, names_of(goal)).prove(goal) if is_polynomial(goal) else None


def _without_denominator(ratio: Ratio) -> Plan:
    """The numerator gets whole coefficients, and its variables in alphabetical order."""
    generators, raw = ratio.top.generators[::-1], ratio.top.raw
    form = permuted(raw, tuple(reversed(range(len(generators))))) if generators else raw
    top = written(form / content(form), [Poly.of(*generator).term for generator in generators])
    return Plan("product", ((Ratio(Poly.of(content(form)), ratio.bottom).term, top),))


def _has_normal_form(goal: Goal) -> bool:
    try:
        goal.context.normal(difference(goal.conclusion)[0])
    except Rejected:
        return False
    return True


def _weak_variables(goal: Goal) -> list[Term]:
    """Those that are known not to be negative, but may be 0."""
    unknowns = map(variable, sorted(goal.conclusion.free))
    return [x for x in unknowns if goal.context.sign(goal.context.normal(x).top) == NON_NEGATIVE]


def _by_roots(poly: Poly) -> tuple[dict[Poly, Poly], int]:
    """The coefficient of each product of roots, and a power that rids all of those. Constant roots go last, singly."""
    roots = [(atom, root) for atom, root in poly.generators if root > 1]
    parts, power = {Poly.ONE: poly}, 1
    for atom, _ in [it for it in roots if not it[0].constant] or roots[:1]:
        finer: dict[Poly, Poly] = {}
        for key, part in parts.items():
            own = dict(part.generators).get(atom, 1)
            for k, coefficient in enumerate(part.coefficients(atom)):
                if len(coefficient):
                    whole, rest = divmod(k, own)
                    place, power = key * Poly.of(atom, own) ** rest, lcm(power, own // gcd(own, rest))
                    finer[place] = finer.get(place, Poly.ZERO) + coefficient * Poly.of(atom) ** whole
        parts = finer
    return parts, power


class _Prover:
    def __init__(self, search: SearchState, effort: int, names: frozenset[str]) -> None:
        self.search, self.effort, self.names, self.goals = search, effort, names, 0
        self.facts: set[Term] = set()  # hypotheses that were proved for the kernel's sake, and cut nothing off

    def prove(self, goal: Goal) -> Proof | None:
        self.goals += 1
        self.search.spend(0.03)
        if is_evident(goal):
            return EVIDENT
        if self.goals > MAX_GOALS:
            return None
        with suppress(Rejected, OverflowError):  # a limit of the kernel, or of floats
            for plan in self._plans(goal):
                with suppress(Rejected):
                    if proof := Draft(goal, plan).close(self.prove):
                        return proof
        return None

    def _plans(self, goal: Goal) -> Iterator[Plan | Proof]:
        """First the kernel must be able to read the hypotheses and the conclusion."""
        if goal.conclusion.sign in ("==", "!="):
            return
        try:
            for link in filter(is_arithmetic, goal.context.unread):
                goal.context.normal(difference(link)[0])
            ratio = goal.context.normal(difference(goal.conclusion)[0])
        except SignNeeded as need:
            yield from self._settling(goal, need)
            return
        if ratio.bottom:
            yield _without_denominator(ratio)
            return
        if plan := self._tidying(goal):
            yield plan
            return
        yield from self._raising(goal, ratio.top)
        yield from self._solving(goal, ratio.top)
        yield from self._faces(goal, ratio.top)
        yield from self._refuting(goal, ratio.top)

    def _likely_signs(self, goal: Goal, poly: Poly) -> list[int]:
        """The sign that the samples show. If a curved equation leaves none, those without it must do, or a guess."""
        region = tuple(h for h in goal.hypotheses if h not in self.facts)
        if (samples := self.search.samples(region)).size:
            return [side] if (side := samples.sign(poly, first=self.search.blind)) else []
        side = self.search.samples(tuple(h for h in region if h.label != ("==",))).sign(poly)
        return [side] if side else [1, -1]

    def _settling(self, goal: Goal, need: SignNeeded) -> Iterator[Plan]:
        """The sign of one factor is proved if the samples show one, and otherwise split on."""
        context = goal.context
        unknown = [base for base, _ in factor(need.poly)[1] if context.sign(base) not in (*STRICT, NULL)]
        unknown = [it for it in unknown if context.sign(it) & NON_ZERO == NON_ZERO] or unknown
        for base in unknown[:1]:
            if base.generator and base.generator[1] > 1:  # a root vanishes with its radicand
                base = Poly.of(base.generator[0])
            known = context.sign(base)
            for side in (sides := self._likely_signs(goal, base)):
                is_weak = known & NON_ZERO == NON_ZERO and (need.wanted & NULL or known == NON_ZERO)
                fact = relation(base.times(side).term, ">=" if is_weak else ">", ZERO)
                self.facts |= set() if base.generator else {fact}  # the sign of a variable is worth keeping
                yield Plan("have", (fact,))
            if len(sides) != 1 or base.raw.total_degree() == 1:
                yield Plan("split", (base.term, ("<=", ">=") if need.wanted == known == ANY else ("<", "==", ">")))

    def _tidying(self, goal: Goal) -> Plan | None:
        """Drop the facts that only served the denominators, and learn which variables an equation keeps from 0."""
        kept = tuple(h for h in goal.hypotheses if h not in self.facts)
        if kept != goal.hypotheses and not context_of(kept).unread and _has_normal_form(Goal(kept, goal.conclusion)):
            return keep(kept)
        equations = [h for h in goal.hypotheses if h.label == ("==",)]
        for x in _weak_variables(goal):
            if any(is_evident(Goal((substitute(h, {x.name: ZERO}),), FALSE)) for h in equations):
                at_zero = Plan("eliminate", (x, ZERO), (EVIDENT,))
                return Plan("have", (relation(x, ">", 0),), (Plan("split", (x, ("<=", ">")), (at_zero, EVIDENT)), None))
        return None

    def _raising(self, goal: Goal, poly: Poly) -> Iterator[Plan]:
        """a + b*root is compared through the powers of its two terms, if one of them is never negative."""
        parts, power = _by_roots(poly)
        if len(parts) == 1 and power > 1:
            ((root, coefficient),) = parts.items()
            yield Plan("product", ((root.term, coefficient.term),))
        for (root, large), (other, small) in permutations(parts.items(), 2) if len(parts) == 2 else ():
            a, b = root * large, -other * small
            if 1 in self._likely_signs(goal, a):
                plan = Plan("increasing", (rational(power), a.term, b.term))
                if 1 in self._likely_signs(goal, a**power - b**power):
                    yield plan
                if len(self._likely_signs(goal, small)) != 1:
                    plain = Plan("parts", (a.term,))
                    yield Plan("split", (small.term, ("<=", ">=")), (plan, plain))

    def _solving(self, goal: Goal, poly: Poly) -> Iterator[Plan | Proof]:
        self.search.spend(0.1 + len(poly) / 500)
        reading = read(goal, poly, self.facts)
        if reading and (solution := solve(reading.problem, self.search, self.effort)):
            yield proof_of(goal, reading, solution, self.names)

    def _faces(self, goal: Goal, poly: Poly) -> Iterator[Plan]:
        """A strict goal may hold on a face for another reason than inside."""
        weak = _weak_variables(goal)
        if weak and goal.inequality()[1] == ">":
            yield Plan("split", (weak[0], ("<=", ">")), (Plan("eliminate", (weak[0], ZERO)), None))

    def _refuting(self, goal: Goal, poly: Poly) -> Iterator[Plan]:
        """The goal's negation is one more side, whose square the other hypotheses may contradict."""
        is_low = poly.generators and poly.raw.total_degree() <= MAX_REFUTED_DEGREE
        if is_low and self.effort and any(c.poly.raw.total_degree() > 1 for c in constraints_of(goal.hypotheses)):
            sign = goal.inequality()[1]
            opposite = negated(relation(poly.term, sign, 0)).sign
            yield Plan("split", (poly.term, (sign, opposite)), (None, Plan("have", (FALSE,))))
