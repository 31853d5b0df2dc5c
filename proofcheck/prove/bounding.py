"""Moves that change the goal's shape: taking logarithms or powers, splitting it into parts, and bounding a piece."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from math import gcd

from flint import fmpq

from ..kernel.errors import Rejected
from ..kernel.functions import asymptotic_sum
from ..kernel.goals import Goal
from ..kernel.polynomials import NOUGHT, UNITY, Atom, Poly, factor
from ..kernel.ratios import Ratio
from ..kernel.signs import NON_NEGATIVE, NON_POSITIVE, NON_ZERO, NULL, POSITIVE, STRICT, among
from ..kernel.terms import ONE, TWO, ZERO, Term, call, rational, relation, substitute, variable
from .plans import Move, Plan, instance, split
from .site import Site
from .slopes import end_cuts
from .solving import logarithm_groups, moving, names_in
from .weights import own_weight, weight

Wrap = Callable[[Plan | None], Plan | None]  # brings a fact in, then goes on with a plan


def two_parts(site: Site, rest: Term, bring: Wrap = lambda plan: plan, bias: float = 0) -> Iterator[Move]:
    """The goal as `rest` plus a piece that needs the fact that `bring` adds. Either may be the strict one."""
    piece = site.poly.term - rest
    if site.seen(rest) not in (1, 0) or site.seen(piece) not in (1, 0):
        return
    yield Move(Plan("parts", (rest,), (None, bring(None))), bias)
    if site.strict:
        yield Move(Plan("parts", (piece,), (bring(None), None)), bias + 3)


def _compare(site: Site, a: Poly, b: Poly, function: str | Term) -> Iterator[Move]:
    """For a goal a + b whose parts have opposite signs, compare their sizes through a function."""
    sides = site.seen(a), site.seen(b)
    if None in sides:
        for part, side in zip((a, b), sides):
            for base, power in factor(part)[1] if side is None else ():
                if power % 2 and site.seen(base) is None and site.context.sign(base) & NON_ZERO == NON_ZERO:
                    yield Move(split(base.term), weight=own_weight(site) + weight(base) / 4 - 4)
                    break
    if -1 in sides and 1 in sides or isinstance(function, Term) and 1 in sides and None in sides:
        large, small = (a, -b) if sides[0] == 1 else (b, -a)
        weak = [g for p in (large, small) for g, _ in factor(p)[1] if function == "ln" and _touches_zero(site, g)]
        if weak:
            yield Move(split(weak[0].term), weight=own_weight(site) - 2)
        else:
            yield Move(
                Plan("increasing", (function, large.term, small.term)),
                bias=-14 * (function == "ln" and _one_exponential(a) and _one_exponential(b)),
            )
    elif -1 not in sides and None not in sides:
        yield from two_parts(site, a.term)


def _one_exponential(poly: Poly) -> bool:
    """Whether its logarithm is free of exponentials."""
    compound = [base for base, _ in factor(poly)[1] if len(base) > 1]
    return all(atom.term.op != "exp" or atom.constant for base in compound for atom, _ in base.generators)


def _touches_zero(site: Site, poly: Poly) -> bool:
    return site.context.sign(poly) in (NON_NEGATIVE, NON_POSITIVE)


def inversions(site: Site) -> Iterator[Move]:
    poly = site.poly
    for atom, root in poly.generators:
        if atom.constant and len(site.names) > 0 or atom.term.op != "exp" and root == 1 and atom.term.op != "sin":
            continue
        generator, coefficients = Poly.of(atom, root), poly.coefficients(atom)
        used = [k for k, c in enumerate(coefficients) if len(c)]
        if atom.term.op == "exp":
            if len(used) == 2:
                yield from _compare(site, coefficients[0], poly - coefficients[0], "ln")
        elif (
            not atom.radicand
            and atom.term.op == "variable"
            and len(moving(poly, atom.term.label)) > 1
            and any(a.term.op == "ln" for a, _ in moving(poly, atom.term.label))
        ):
            continue
        elif root == 2 or atom.term.op == "sin":
            even = sum((c * generator**k for k, c in enumerate(coefficients) if k % 2 == 0), NOUGHT)
            yield from (m._replace(bias=8 * (not atom.radicand)) for m in _compare(site, even, poly - even, TWO))
        elif len(used) == 2:
            power = rational(root // gcd(root, used[1]))
            yield from _compare(site, coefficients[0], poly - coefficients[0], "ln" if root > 12 else power)
    yield from _exponentiate(site)


def _exponentiate(site: Site) -> Iterator[Move]:
    """c ln(u) + r >= 0 becomes a comparison of u with exp(-r/c)."""
    for c, u in logarithm_groups(site.poly):
        with suppress(Rejected):
            if u.free and site.context.sign(c) in STRICT:
                size = site.context.oriented(c)
                f = Ratio(site.poly) * site.context.inverse(Ratio(size))
                logarithm = site.context.normal(call("ln", u)).times(1 if size == c else -1)
                if any(atom.term.op == "ln" and not atom.constant for atom, _ in (logarithm - f).top.generators):
                    continue
                inner = Plan("increasing", ("exp", logarithm.term, (logarithm - f).term))
                yield Move(Plan("product", ((size.term, f.term),), (inner,)), bias=0 if (logarithm - f).constant else 8)


def termwise(site: Site) -> Iterator[Move]:
    """Replace one generator by a bound, split off the terms that hold it, or complete the square in it."""
    poly, context = site.poly, site.context
    for atom, root in poly.generators:
        if atom.constant and not any(base.constant for base in poly.coefficients(atom)[:0]) and len(site.names) < 2:
            continue
        coefficients = poly.coefficients(atom)
        values = [(b.top, b.bottom) for side in (1, -1) for b in context.bounds((atom, root), side) if len(b.bottom)]
        for top, bottom in dict.fromkeys([*values, (NOUGHT, UNITY)]):
            with suppress(Rejected):
                value = Ratio(top) * context.inverse(Ratio(bottom))
                if value.number is None or value.number.height_bits() < 30:
                    yield from two_parts(site, _at(coefficients, value).term, bias=2)
        if len(coefficients) == 3 and context.sign(coefficients[2]) == POSITIVE:
            vertex = Ratio(coefficients[1].times(fmpq(-1, 2))) * context.inverse(Ratio(coefficients[2]))
            yield from two_parts(site, _at(coefficients, vertex).term)


def _at(coefficients: list[Poly], value: Ratio) -> Ratio:
    return reduce(lambda total, c: total * value + Ratio(c), reversed(coefficients), Ratio.of(0))


def use_fact(site: Site, fact: Poly, bring: Wrap = lambda plan: plan, equation: bool = False) -> Iterator[Move]:
    """Given fact >= 0, cancel a generator or a term that it shares with the goal."""
    poly, context, tried = site.poly, site.context, set()
    rests = []
    for atom, root in fact.generators:
        if (atom, root) in poly.generators and not atom.constant and len(line := fact.coefficients(atom)) == 2:
            with suppress(Rejected):
                rests.append(_at(poly.coefficients(atom), Ratio(-line[0]) * context.inverse(Ratio(line[1]))))
    for (a, m), (b, n) in (
        ((x, y) for x in poly.monomials() for y in fact.monomials()) if len(poly) * len(fact) <= 60 else ()
    ):
        if n.generators and (m.over(n) is not None or len(poly) <= 4) and (equation or a * b > 0):
            with suppress(Rejected):
                rests.append(Ratio(poly) - Ratio((m * fact).times(a / b)) * context.inverse(Ratio(n)))
    for rest in rests:
        if rest not in tried and len(rest.top) <= 200:
            tried.add(rest)
            site.guide.spend(0.03)
            yield from two_parts(site, rest.term, bring, bias=3)


def use_hypotheses(site: Site) -> Iterator[Move]:
    for constraint in site.constraints:
        if constraint.allowed != NON_ZERO and (constraint in site.curved or len(names_in(constraint.poly)) > 1):
            fact = constraint.poly if among(constraint.allowed, NON_NEGATIVE) else -constraint.poly
            yield from use_fact(site, fact, equation=constraint.allowed == NULL)


def _standard_bounds() -> dict[str, list[tuple[Term | None, str, Term]]]:
    """For each function of t: a condition, and how the function then compares with something simpler.

    They are hints, not axioms: the search proves each one that it uses.
    """
    t = variable("t")
    large, small, right, left = relation(t, ">=", 1), relation(t, "<=", 1), relation(t, ">=", 0), relation(t, "<=", 0)
    near, far, square = TWO * (t - 1) / (t + 1), (t - ONE / t) / 2, ONE + t + t**2 / 2
    ln = [
        (None, "<=", t - 1),
        (None, ">=", ONE - ONE / t),
        (None, "<=", t / call("e")),
        (large, ">=", near),
        (small, "<=", near),
    ]
    ln += [
        (large, "<=", far),
        (small, ">=", far),
        (large, ">=", t - 1 - (t - 1) ** 2 / 2),
        (small, "<=", t - 1 - (t - 1) ** 2 / 2),
    ]
    ln += [(None, "<=", t - 1 - (t - 1) ** 2 / 2 + (t - 1) ** 3 / 3), (None, "<=", TWO * call("sqrt", t) - 2)]
    exp = [(None, ">=", ONE + t), (None, ">=", call("e") * t), (relation(t, "<", 1), "<=", ONE / (ONE - t))]
    exp += [(right, ">=", square), (left, "<=", square), (None, ">=", square + t**3 / 6), (small, "<=", ONE + t + t**2)]
    return {
        "ln": ln,
        "exp": exp,
        "sin": [(right, "<=", t), (right, ">=", t - t**3 / 6)],
        "cos": [(None, ">=", ONE - t**2 / 2), (None, "<=", ONE - t**2 / 2 + t**4 / 24)],
        "atan": [(right, "<=", t), (right, ">=", t / (ONE + t**2)), (right, ">=", t - t**3 / 3)],
        "erfc": [(right, "<=", call("exp", -(t**2)))],
    }


STANDARD_BOUNDS = _standard_bounds()


def _occurrences(site: Site) -> Iterator[tuple[Term, Term]]:
    """Pairs (c, f(u)) such that c f(u) is part of the goal. Logarithms and exponentials are put back together."""
    poly = site.poly
    for c, u in logarithm_groups(poly):
        if u.free:
            yield from ((c.term, call("ln", u)), ((-c).term, call("ln", ONE / u)))
    groups: dict[Term, Poly] = {}
    for number, monomial in poly.monomials() if len(poly) <= 40 else ():
        powers = [
            (a, q, len(monomial.coefficients(a)) - 1)
            for a, q in monomial.generators
            if a.term.op == "exp" and not a.constant
        ]
        exponent = sum((site.context.normal(a.term.args[0]).times(fmpq(k, q)) for a, q, k in powers), Ratio.of(0))
        groups[exponent.term] = groups.get(exponent.term, NOUGHT) + monomial.times(number)
    for exponent, part in groups.items() if 1 < len(groups) <= 4 else ():
        for other in groups:
            if other is not exponent:
                function = call("exp", site.context.normal(exponent - other).term)
                yield part.term / function, function
    for atom, _ in poly.generators:
        if (
            atom.term.op in ("sin", "cos", "atan", "erfc")
            and not atom.constant
            and len(line := poly.coefficients(atom)) == 2
        ):
            yield line[1].term, atom.term


def standard_bounds(site: Site) -> Iterator[Move]:
    t = variable("t")
    for coefficient, function in _occurrences(site):
        side, at = site.seen(coefficient), {"t": function.args[0]}
        for condition, sign, bound in STANDARD_BOUNDS[function.op] if side else ():
            conditions = (relation(t, ">", 0),) * (function.op == "ln") + (condition,) * (condition is not None)
            if (sign == ">=") != (side == 1) or any(site.samples.failures(substitute(c, at)) for c in conditions):
                continue
            general = Goal(conditions, relation(call(function.op, t), sign, bound))
            rest = site.poly.term - coefficient * (function - substitute(bound, at))
            if general.conclusion.args[0] is not function or len(site.names) > 1:
                yield from two_parts(site, rest, lambda plan, g=general, v=at: instance(g, v, plan), bias=4)


def _enveloped(site: Site, length: int) -> tuple[Term, list[tuple[Term, int]]] | None:
    """The goal with erfc, ln gamma and polygamma replaced by asymptotic sums that err on the safe side."""
    plain, rest, used = site.poly, ZERO, []
    for atom, root in site.poly.generators:
        if atom.term.op in ("erfc", "lngamma", "polygamma") and not atom.constant and root == 1:
            coefficients = plain.coefficients(atom)
            if len(coefficients) != 2 or not (side := site.seen(coefficients[1])):
                return None
            own = length + (site.seen(asymptotic_sum(atom.term, length)[1]) != side)
            plain, rest = coefficients[0], rest + coefficients[1].term * asymptotic_sum(atom.term, own)[0]
            used.append((atom.term, own))
    return (plain.term + rest, used) if used else None


def envelopes(site: Site) -> Iterator[Move]:
    """Use the shortest asymptotic sums that will do. If they only do far out, cut the rest off for bisection."""
    cuts: list[Move] = []
    for length in range(7):
        if (found := _enveloped(site, length)) is None:
            return
        rest, used = found
        site.guide.spend(0.2)
        if site.seen(rest) in (0, 1) and all(site.seen(f.args[-1]) == 1 for f, _ in used):
            yield Move(_bounded_one_by_one(site, used), bias=-10)
            return
        if len(site.names) == 1 and site.stuck_end and length >= 1:
            cuts += end_cuts(site, variable(site.names[0]), rest, own_weight(site) - 8 + length, wanted=1)
    yield from sorted(cuts, key=lambda move: move.weight or 0)[:1]


def _bounded_one_by_one(site: Site, used: list[tuple[Term, int]]) -> Plan | None:
    steps, current = [], Ratio(site.poly)
    for function, length in used:
        coefficients = current.top.coefficients(Atom(function))
        partial_sum = site.context.normal(asymptotic_sum(function, length)[0])
        current = _at(coefficients, partial_sum) * Ratio(UNITY, current.bottom)
        steps.append((current.term, Plan("envelope", (function, length))))
    plan = None
    for rest, envelope in reversed(steps):
        plan = Plan("parts", (rest,), (plan, envelope))
    return plan
