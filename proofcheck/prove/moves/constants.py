"""Ties between logarithms of algebraic numbers, such as ln(sqrt(2) + 1) + ln(sqrt(2) - 1) == 0."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, Term, call, rational, relation, total, variable
from proofcheck.numeric.with_arb import constant
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import EVIDENT, Move, Plan, instance

MAX_POWER = 64


def vanishing_logarithms(state: GoalState) -> Iterator[Move]:
    """A constant goal that seems to be 0. By Baker's theorem, the logarithms beside each surd then cancel alone."""
    f = state.context.normal(state.goal.inequality()[0])
    if state.strict or not constant(f.top.term).contains(0):
        return
    groups: dict[Poly, dict[Term, fmpq]] = {}
    for number, monomial in f.top.monomials():
        logarithms = [atom for atom, _ in monomial.generators if atom.term.op == "ln"]
        if len(logarithms) != 1:
            return
        groups.setdefault(monomial.coefficients(logarithms[0])[-1], {})[logarithms[0].term.argument] = number
    plan = None
    for surd, numbers in groups.items():
        unit = abs(reduce(fmpq.gcd, numbers.values()))
        if any(abs(number / unit) > MAX_POWER for number in numbers.values()):
            return
        part = surd.term * total([rational(number) * call("ln", x) for x, number in numbers.items()])
        powers = {x: int(number / unit) for x, number in numbers.items()}
        plan = Plan("parts", (part,), (_multiplied_out(powers), plan or EVIDENT))
    if plan:
        yield Move(Plan("product", ((Ratio(Poly.ONE, f.bottom).term, f.top.term),), (plan,)), weight=0)


def _multiplied_out(powers: dict[Term, int]) -> Plan:
    """The sum of k ln(x) is the logarithm of one product less that of another, and the kernel finds those equal."""
    values = {f"x{place}": x for place, x in enumerate(powers)}
    general = dict(zip(map(variable, values), powers.values()))
    above, below = (
        reduce(Term.__mul__, [x ** abs(k) for x, k in general.items() if k * side > 0], ONE) for side in (1, -1)
    )
    law = relation(
        total([rational(k) * call("ln", x) for x, k in general.items()]), "==", call("ln", above) - call("ln", below)
    )
    return instance(Goal(tuple(relation(x, ">", 0) for x in general), law), values, EVIDENT)
