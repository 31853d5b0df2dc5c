"""Failures far out: paths along which no constant Γ serves for an O(.), and points at which a sum is very long."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice, product

from flint import arb, ctx

from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.functions import HALF, exp, literal
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Statement,
    Term,
    bind,
    body_at,
    call,
    fresh_variable,
    interval,
    is_binder,
    links,
    rational,
    rebuilt,
    substitute,
    subterms,
    variable,
)
from proofcheck.kernel.points import judge
from proofcheck.kernel.points.constants import compares
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.orders import GROWING, explicit
from proofcheck.numeric.with_arb import NAN
from proofcheck.symbolic.simplify import build

from .candidates import Candidate
from .simple import find_example, glance

MAX_PATHS = 3000
MAX_TERMS = 1000
MAX_SAMPLES = 2000
HEAD = 10  # terms of a long sum that an estimate adds up
# Each is faster than the one before. A hidden logarithm needs an exponential, and the root of one needs more.
_RATES = (
    rational(2) * GROWING,
    rational(10) * GROWING,
    (rational(10) * GROWING) ** 2,
    (rational(10) * GROWING) ** 6,
    exp(rational(2) * GROWING),
    exp(rational(10) * GROWING),
    exp((rational(3) * GROWING) ** 2),
    exp(exp(rational(2) * GROWING)),
)
_FAR = (10**6, 10**12, 10**60)
_SMOOTH = ("variable", "add", "sub", "neg", "mul", "div", "sqrt", "ln")
_TRIED_AT = (1, 2, 3, 30, 10**4)


def paths(statement: Statement, seed: int) -> Iterator[Candidate]:
    """Those along which the statement fails for each of a few constants, the simplest first."""
    plain = explicit(statement, ONE, ONE)
    if (start := find_example(explicit(statement, rational(10**6), ONE), seed)) is None:
        return
    point = glance(explicit(statement, rational(10**30), ONE), seed)  # where the order is 0, nothing need move
    if point and (place := _failing_link(statement, point)) is not None:
        yield Candidate(point, "violated", place)
    conditions = [link for condition in core_of(plain).written.conditions for link in links(condition)]
    equations = _equations(conditions)
    names = sorted(core_of(plain).written.free - equations.keys())
    for moves in islice(_moves(names, conditions), MAX_PATHS):
        path = {**start, **moves}
        for name, value in equations.items():
            path[name] = substitute(value, path)
        if (place := _failing_link(statement, path)) is not None:
            yield Candidate(path, "violated", place)


def far_points(statement: Statement, seed: int) -> Iterator[Candidate]:
    """The first at which a link seems to fail, with a sum that is too long to be written out."""
    names = sorted(
        {name for part in subterms(statement.claim) if _is_smooth_sum(part) for name in part.domain.upper.free}
    )
    sums = [part for part in subterms(statement.claim) if is_binder(part)]
    if not names or not all(map(_is_smooth_sum, sums)) or (start := find_example(statement, seed)) is None:
        return
    for size, (place, link) in product(_FAR, enumerate(links(statement.claim))):
        point = {**start, **dict.fromkeys(statement.free.intersection(names), rational(size))}
        if link.sign in ("==", "!="):
            continue
        margin = (call("abs", link.left) + call("abs", link.right)) / 10**4  # more than the midpoint rule's error
        is_clear = _estimated(difference(link)[0] + margin, point) < 0
        if is_clear and judge(statement, point).outcome != "outside":
            yield Candidate(point, "violated", place)
            return


def _is_smooth_sum(term: Term) -> bool:
    """Whether its terms are made of powers and logarithms of the index, so that an integral estimates it well."""
    if term.op != "sum" or term.domain.op != "range" or term.domain.upper.free & term.body.free:
        return False
    moving = [part for part in subterms(term.body) if term.index in part.free]
    return all(part.op in _SMOOTH or part.op == "pow" and term.index not in part.exponent.free for part in moving)


def _equations(conditions: list[Term]) -> dict[str, Term]:
    """The variables that the conditions give in terms of others."""
    found: dict[str, Term] = {}
    for link in conditions:
        is_equation = link.op == "chain" and link.sign == "==" and link.left.op == "variable"
        if is_equation and all(link.left.name not in value.free for value in (link.right, *found.values())):
            found.setdefault(link.left.name, link.right)
    return found


def _moves(names: list[str], conditions: list[Term]) -> Iterator[dict[str, Term]]:
    """One variable moves, then two, then three, all at one rate or its square."""
    for count in (1, 2, 3):
        for rate, moving in product(_RATES, combinations(names, count)):
            speeds = [rate, rate**2][:count]
            options = [[far for speed in speeds for far in _extremes(name, speed, conditions)] for name in moving]
            yield from (dict(zip(moving, values)) for values in product(*options))


def _extremes(name: str, large: Term, conditions: list[Term]) -> list[Term]:
    """Values far out, or close to a number that bounds the variable."""
    x = variable(name)
    if call("integer", x) in conditions:
        return [call("ceil", large) if any(part.op == "exp" for part in (large, *large.args)) else large]
    sides = [side for link in conditions if link.op == "chain" and x in link.sides for side in link.sides]
    ends = dict.fromkeys([ZERO, *(side for side in sides if literal(side) is not None)])
    small = exp(-large.argument) if large.op == "exp" else ONE / large
    return [large, *(build(op, end, small) for end in ends for op in ("add", "sub")), -large]


def _failing_link(statement: Statement, path: Point) -> int | None:
    places = []
    for constant in map(rational, _TRIED_AT):
        plain = explicit(statement, constant, constant)
        point = {key: substitute(value, {GROWING.name: constant}) for key, value in path.items()}
        if _is_slow_to_judge(plain, point):  # a path that is too slow still fails for the first few constants
            gaps = [_estimated(difference(link)[0], point) for link in links(plain.claim)]
            if all(gap > 0 for gap in gaps):
                return None
            places += [place for place, gap in enumerate(gaps) if gap < 0][:1]
            continue
        judgement = judge(plain, point)
        if judgement.outcome == "violated" and judgement.link:
            places.append(links(plain.claim).index(judgement.link))
        elif judgement.outcome != "unclear" or not places:
            return None
    return places[0] if len(places) > 1 and len(set(places)) == 1 else None


def _is_slow_to_judge(statement: Statement, point: Point) -> bool:
    """A long sum takes long to write out."""
    ranges = [part for part in subterms(core_of(statement).written.claim) if part.op == "range"]
    ends = [point[name] for name in sorted(frozenset().union(*(part.free for part in ranges))) if name in point]
    try:
        return any(compares(end, ">", rational(MAX_TERMS)) for end in ends)
    except Rejected:
        return True


def _estimated(gap: Term, point: Point) -> arb:
    from .estimates import BITS, Estimator

    gap = _with_integrals(substitute(gap, point))
    if not gap.free and all(part.op != "entry" for part in subterms(gap)):
        with suppress(Rejected), ctx.workprec(BITS):
            return Estimator(iter(range(MAX_SAMPLES)))(gap)
    return NAN


def _with_integrals(term: Term) -> Term:
    """Each long sum as its first terms and the midpoint rule, on a logarithmic scale."""
    if not is_binder(term):
        return rebuilt(term, map(_with_integrals, term.args))
    if term.op != "sum" or term.domain.op != "range" or term.free:
        return term
    (first, last), u = term.domain.args, fresh_variable("u", term)
    scale = interval(call("ln", first + HEAD + HALF), call("ln", last + HALF))
    head = bind("sum", term.index, call("range", first, first + HEAD), term.body)
    return head + bind("integral", u.name, scale, body_at(term, exp(u)) * exp(u))
