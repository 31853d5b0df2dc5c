"""A rational inequality, brought down to polynomial ones: the signs of its denominators, its cases, and its roots."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.polynomials import Poly, expand, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import ANY, NON_NEGATIVE, NON_ZERO, NULL, STRICT, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import FALSE, TWO, ZERO, Term, relation, subterms, variable
from proofcheck.prove.goal_state import SearchState, constraints_of, names_of
from proofcheck.prove.plans import EVIDENT, Draft, Plan, is_evident, negated

MAX_GOALS = 150  # that one inequality may be brought down to
MAX_SIZE = 5000
MAX_REFUTED_DEGREE = 2  # of a goal that is also tried by contradiction
_OPERATIONS = ("variable", "number", "add", "sub", "neg", "mul", "div", "pow", "sqrt", "cbrt", "abs", "min", "max")


def is_polynomial(goal: Goal) -> bool:
    """Whether it is an inequality of modest size, with nothing but arithmetic, roots, abs, min and max."""
    link = goal.conclusion
    if link.op != "chain" or link.sign in ("==", "!=") or link.size > MAX_SIZE:
        return False
    parts = list(subterms(*link.sides))
    return all(part.op in _OPERATIONS and (part.op != "pow" or literal(part.exponent) is not None) for part in parts)


def prove_polynomial(goal: Goal, search: SearchState, effort: int = 1) -> Proof | None:
    """Effort 0 loads no solver. Efforts 1, 2 and 3 allow ever larger programmes."""
    return _Prover(search, effort, names_of(goal)).prove(goal) if is_polynomial(goal) else None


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
        with suppress(Rejected):
            for plan in self._plans(goal):
                with suppress(Rejected):
                    if proof := Draft(goal, plan).close(self.prove):
                        return proof
        return None

    def _plans(self, goal: Goal) -> Iterator[Plan | Proof]:
        if goal.conclusion.sign in ("==", "!="):
            return
        try:
            for link in goal.context.unread:
                if is_polynomial(Goal((), relation(difference(link)[0], ">=", 0))) if link.op == "chain" else False:
                    goal.context.normal(difference(link)[0])
            ratio = goal.context.normal(difference(goal.conclusion)[0])
        except SignNeeded as need:
            yield from self._settling(goal, need)
            return
        if ratio.bottom:
            yield Plan("product", ((Ratio(Poly.ONE, ratio.bottom).term, ratio.top.term),))
            return
        yield from self._squaring(goal, ratio.top)
        yield from self._solving(goal, ratio.top)
        yield from self._faces(goal, ratio.top)
        yield from self._refuting(goal, ratio.top)

    def _sampled_sign(self, goal: Goal, poly: Poly) -> int | None:
        region = tuple(h for h in goal.hypotheses if h not in self.facts)
        return self.search.samples(region).sign(poly, first=self.search.blind)

    def _settling(self, goal: Goal, need: SignNeeded) -> Iterator[Plan]:
        """The sign of one factor is proved if the samples show one, and otherwise split on."""
        context = goal.context
        unknown = [base for base, _ in factor(need.poly)[1] if context.sign(base) not in (*STRICT, NULL)]
        unknown = [it for it in unknown if context.sign(it) & NON_ZERO == NON_ZERO] or unknown
        for base in unknown[:1]:
            if base.generator and base.generator[1] > 1:  # a root vanishes with its radicand
                base = Poly.of(base.generator[0])
            known = context.sign(base)
            if side := self._sampled_sign(goal, base):
                is_weak = known & NON_ZERO == NON_ZERO and (need.wanted & NULL or known == NON_ZERO)
                fact = relation(base.times(side).term, ">=" if is_weak else ">", ZERO)
                self.facts.add(fact)
                yield Plan("have", (fact,))
            if not side or base.raw.total_degree() == 1:
                yield Plan("split", (base.term, ("<=", ">=") if need.wanted == known == ANY else ("<", "==", ">")))

    def _squaring(self, goal: Goal, poly: Poly) -> Iterator[Plan]:
        """a + b*sqrt(c) is compared through its two squares, if one of its terms keeps its sign."""
        roots = [(atom, root) for atom, root in poly.generators if root > 1]
        roots.sort(key=lambda generator: generator[0].constant)
        if not roots or roots[0][1] != 2 or len(roots) > 1 and not roots[1][0].constant:
            return
        root = Poly.of(*roots[0])
        parts = [part * root**k for k, part in enumerate(poly.coefficients(roots[0][0]))]
        even, odd = sum(parts[::2], Poly.ZERO), sum(parts[1::2], Poly.ZERO)
        for large, small in ((even, odd), (odd, even)):
            if len(large) and self._sampled_sign(goal, large) == 1 and self._sampled_sign(goal, large * large - small * small) == 1:
                if large is odd:  # its sign is that of the root's coefficient
                    reason = Plan("product", ((root.term, (odd.over(root) or expand(()) ).term),)) if odd.over(root) else None
                else:
                    reason = None
                yield Plan("increasing", (TWO, large.term, (-small).term), (reason, None))

    def _solving(self, goal: Goal, poly: Poly) -> Iterator[Plan | Proof]:
        from .methods import Methods  # an easy statement does not wait for these to load
        from .reading import read
        from .writing import proof_of

        self.search.spend(0.1 + len(poly) / 500)
        reading = read(goal, poly, self.facts)
        if reading and (solution := Methods(self.search, self.effort).solve(reading.problem)):
            yield proof_of(goal, reading, solution, self.names)

    def _faces(self, goal: Goal, poly: Poly) -> Iterator[Plan]:
        """A strict goal may hold on a face for another reason than inside."""
        names = [variable(name) for name in sorted(poly.term.free)]
        weak = [x for x in names if goal.context.sign(goal.context.normal(x).top) == NON_NEGATIVE]
        if weak and goal.inequality()[1] == ">":
            yield Plan("split", (weak[0], ("<=", ">")), (Plan("eliminate", (weak[0], ZERO)), None))

    def _refuting(self, goal: Goal, poly: Poly) -> Iterator[Plan]:
        """The goal's negation is one more side, whose square the other hypotheses may contradict."""
        is_low = poly.generators and poly.raw.total_degree() <= MAX_REFUTED_DEGREE
        if is_low and self.effort and any(c.poly.raw.total_degree() > 1 for c in constraints_of(goal.hypotheses)):
            sign = goal.inequality()[1]
            opposite = negated(relation(poly.term, sign, 0)).sign
            yield Plan("split", (poly.term, (sign, opposite)), (None, Plan("have", (FALSE,))))
