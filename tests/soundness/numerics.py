"""Enclosures, derivatives, limits, normal forms and points, each against the oracle's values."""

from contextlib import suppress
from fractions import Fraction
from math import prod

import numpy as np
from flint import arb, ctx, fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.intervals import INF, Encloser, Unclear
from proofcheck.kernel.algebra.limits import Expander, limit
from proofcheck.kernel.algebra.models import Model
from proofcheck.kernel.algebra.normal import SignNeeded, Undefined
from proofcheck.kernel.algebra.signs import NEGATIVE, NULL, POSITIVE
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.terms import ONE, PI, RELATIONS, ZERO, Statement, call, relation, subterms, total
from proofcheck.kernel.points import judge
from proofcheck.kernel.rules.boxes import Pieces
from proofcheck.kernel.rules.modelling import Modeller

from . import drawing, oracle
from .drawing import SMOOTH, Fault, N, X, Y, expect, written
from .oracle import NoValue, Unsure, approximately, mp

BITS = {-1: NEGATIVE, 0: NULL, 1: POSITIVE}
SLOW = written(Fraction(1, 101))  # exp(x^(1/101)) overtakes x only far beyond what can be sampled


def value_or_none(term, at):
    with suppress(NoValue):
        return oracle.value(term, at)


def beyond(value, end, side):
    """Whether a value is certainly above (side 1) or below (side -1) an exact Arb number."""
    if not end.is_finite():
        return bool(end * side < 0)
    mantissa, exponent = map(int, end.man_exp())
    small = abs(exponent) < 4000
    edge = mantissa * Fraction(2) ** exponent if small else oracle.Rough(mp.ldexp(mantissa, exponent), 0)
    return oracle.differ(value, edge) and oracle.sign(oracle.sub(value, edge)) == side


def encloses(interval, value):
    return not beyond(value, interval[0], -1) and not beyond(value, interval[1], 1)


def box_around(draw, at):
    def end(value, side):
        reach = draw.choice([0, 0, 0, Fraction(1, 1024), Fraction(1, 8), Fraction(1, 2), 1, 5, 10**6, None])
        if reach is None:
            return side * INF if side > 0 else arb.neg_inf()
        value += side * reach
        edge = arb(fmpq(value.numerator, value.denominator))
        return edge.upper() if side > 0 else edge.lower()

    return {x: (end(at[x.label], -1), end(at[x.label], 1)) for x in (X, Y, N)}


def enclosure(draw, _):
    """An enclosure contains the value; one that claims to show definedness does."""
    at, term = drawing.point(draw, 0.25), drawing.term(draw, draw.randint(1, 4))
    value = value_or_none(term, at)
    with ctx.workprec(draw.choice([32, 64, 200])):
        box = box_around(draw, at)
        expect(value is None or encloses(Encloser(box, where_defined=True)(term), value), "missed", term, at, box)
        try:
            interval = Encloser(box)(term)
        except Unclear:
            return "undefined" if value is None else "enclosed where defined"
        expect(value is not None and encloses(interval, value), "missed, or undefined", term, at, box)
    return "enclosed"


def lower_bound(draw, _):
    """The Taylor and mean-value forms lie below the values all over a piece."""
    at, leaves = drawing.point(draw, 0), draw.choice([(X,), (X,), (X, Y)])
    term, radius = drawing.term(draw, draw.randint(2, 4), leaves), draw.choice([1 / 64, 1 / 4, 1, 2])
    box = {x: (arb(float(at[x.label]) - radius), arb(float(at[x.label]) + radius)) for x in leaves}
    pieces = Pieces(Goal((), relation(term - 10**6, ">", 0)), leaves)  # never enough, so that every form is tried
    with ctx.workprec(64):
        least = pieces.least(box)
    if not least.is_finite():
        return "no bound"
    for _ in range(6):
        inside = {x.label: at[x.label] + Fraction(radius) * Fraction(draw.randint(-4, 4) * 999, 4000) for x in leaves}
        value = value_or_none(pieces.f, inside)
        expect(value is not None and not beyond(value, least, -1), "not a lower bound", term, inside, radius)
    return "bounded"


def taylor_model(draw, _):
    """Where its error is finite, the term is defined, within that of the polynomial, and above the model's bound."""
    at, term = drawing.point(draw, 0.03), drawing.term(draw, draw.randint(1, 4), (X, X, Y), [*SMOOTH, *drawing.EVERY])
    radii = np.array([draw.choice([0, 2.0**-30, 2.0**-12]), 1 / 64, 1 / 4, draw.choice([1, 8])])
    sides = {x: (float(at[x.label]) - radii, float(at[x.label]) + radii) for x in (X, Y)}
    with np.errstate(all="ignore"):
        model = Modeller({x: Model.between(k, *side) for k, (x, side) in enumerate(sides.items())})(term)
        least = model.least()
    for piece in (pieces := np.flatnonzero(np.isfinite(model.error)).tolist()) * 3:
        place = [Fraction(draw.choice([-4, 4, draw.randint(-4, 4)]), 4) for _ in sides]
        ends = [[Fraction(end[piece]) for end in side] for side in sides.values()]
        inside = {x.label: (a + b + (b - a) * t) / 2 for x, (a, b), t in zip(sides, ends, place)}
        rows = zip(model.monomials, model.coefficients[:, piece])
        polynomial = sum(Fraction(c) * prod(place[k] for k in monomial) for monomial, c in rows)
        value, error = value_or_none(term, inside), arb(model.error[piece])
        expect(value is not None, "modelled where undefined", term, inside, radii[piece])
        missed = oracle.sub(value, polynomial)
        expect(encloses((arb(-model.error[piece]), error), missed), "outside the error", term, inside, radii[piece])
        expect(not beyond(value, arb(least[piece]), -1), "not a lower bound", term, inside, radii[piece])
    return "modelled" if pieces else "no model"


def check_slope(term, slope, at):
    """The difference quotients from both sides tend to the slope."""
    here, claimed = oracle.value(term, at), approximately(slope)
    scale = min(abs(at["x"]) or oracle.ONE, oracle.ONE)  # sin(1/x) needs a step far below x^2
    for side in (1, -1):
        gaps = []
        for step in (scale * side / 2**150, scale * side / 2**190):
            there = value_or_none(term, at | {"x": at["x"] + step})
            expect(there is not None, "not defined on both sides", term, at)
            gap = oracle.sub(oracle.div(oracle.sub(there, here), step), slope)
            gaps.append(abs(approximately(gap)) if oracle.differ(gap, oracle.ZERO) else 0)
        expect(gaps[1] <= gaps[0] / 2**30 + abs(claimed) / 2**30 or not gaps[0], "wrong derivative", term, at)


def slope(draw, _):
    """Where a term and its derivative are both defined, that is its derivative."""
    at, term = drawing.point(draw, 0.03), drawing.term(draw, draw.randint(1, 3))
    if "x" not in term.free or value_or_none(term, at) is None:
        return "undefined or constant"
    if (found := value_or_none(derivative(term, "x"), at)) is None:
        return "no derivative there"
    check_slope(term, found, at)
    return "confirmed"


def with_signs(work, given, at):
    """Do the work in a context, adding the true sign at the point of whatever the kernel asks about."""
    for _ in range(8):
        context = context_of(given)
        expect(not context.impossible, "these can all hold", given, at)
        try:
            return work(context), given
        except SignNeeded as needed:
            value = value_or_none(needed.poly.term, at)
            expect(value is not None, "a sign is asked of what is undefined", needed.poly.term, given, at)
            given += (relation(needed.poly.term, ["==", ">", "<"][oracle.sign(value)], 0),)
    raise Unsure


def _function_of_a_sum(draw):
    """Functions split their arguments into pieces, so these are sums with multiples of pi, logarithms and integers."""
    pieces = [drawing.term(draw, draw.randint(0, 2), ops=["add", "mul", "div", "div", "neg"]) for _ in range(2)]
    special = draw.choice([PI, PI, PI * N, ONE, N, call("ln", X**2), call("asin", Y), call("atan", X)])
    inner = total([*pieces[: draw.randint(1, 2)], written(draw.choice(drawing.PLAIN)) * special])
    return call(draw.choice(["sin", "cos", "tan", "exp", "floor", "gamma", "sqrt", "ln", "atan"]), inner)


def normal_form(draw, _):
    """A normal form has the term's value, sign, range, integrality and slope, whatever was computed before."""
    at = drawing.point(draw, 0.05)
    given = drawing.hypotheses(draw, at)
    term = drawing.term(draw, draw.randint(1, 4)) if draw.random() < 0.7 else _function_of_a_sum(draw)
    value = value_or_none(term, at)
    try:
        form, given = with_signs(lambda context: context.normal(term), given, at)
    except Undefined:
        expect(value is None, "called undefined", term, given, at)
        return "undefined"
    context, found, details = context_of(given), value_or_none(form.term, at), (term, given, at)
    expect(value is not None and found is not None and not oracle.differ(value, found), "another value", *details)
    expect(encloses(context.range(term), value), "outside its range", *details)
    with suppress(Unsure):
        expect(context.sign(form.top) & BITS[oracle.sign(value)], "another sign", *details)
        expect(not context.is_integer(form) or oracle.is_integer(value), "not an integer", *details)
    with suppress(Rejected):
        found = value_or_none(context.slope(form, "x").term, at)
        expect(found is not None, "its slope is undefined", *details)
        check_slope(form.term, found, at)
    return "confirmed"


def sign(draw, _):
    """What a context says about the sign of something close to its hypotheses is true at a point that meets them."""
    at, ops = drawing.point(draw, 0.02), draw.choice([drawing.EVERY, ["add", "sub", "mul", "mul", "div", "sqrt"]])
    given, parts = drawing.hypotheses(draw, at, ops), [drawing.term(draw, draw.randint(1, 2), ops=ops) for _ in "ab"]
    for part in parts[: draw.randint(0, 2)]:
        given += (drawing.true_relation(draw, part, drawing.term(draw, draw.randint(0, 1), ops=ops), at),)
    for _ in range(4):
        term = drawing.term(draw, 2, (X, Y, *parts, *parts), ["add", "sub", "sub", "mul"])
        true = BITS[oracle.sign(oracle.value(term, at))]
        form, given = with_signs(lambda context, term=term: context.normal(term), given, at)
        expect(context_of(given).sign(form.top) & true, "another sign", term, given, at)
    return "confirmed"


def _scale_term(scale, large):
    def growth(m):
        return _scale_term(m, large) if isinstance(m, tuple) else call("ln", growth(m - 1) if m else large)

    return call("exp", total([power.term * growth(m) for m, power in scale]))


def expansion(draw, _):
    """The error of an expansion stays within its stated order, and the values approach the limit."""
    at, side = drawing.point(draw, 0), draw.choice([1, -1])
    end = draw.choice([None, None, ZERO, ZERO, written(draw.choice(drawing.PLAIN)), Y])
    term, length = drawing.term(draw, draw.randint(1, 4), (X, X, X, Y), [*SMOOTH, "polygamma"]), draw.randint(1, 6)

    if SLOW in subterms(term):
        raise Unsure

    def near(bits):
        large = Fraction(2**bits)
        return at | {"large": large, "x": -side * large if end is None else oracle.value(end, at) + side / large}

    def expand(context):
        expander = Expander(context, "x", end, side, length)
        return expander.expand(form.term), limit(expander, form.term)

    form, _ = with_signs(lambda context: context.normal(term), (), near(36))
    (series, (lead, unbounded)), _ = with_signs(expand, (), at)
    large, details = drawing.variable("large"), (form.term, "towards", end, side, at)
    rest = form.term - total([value.term * _scale_term(scale, large) for scale, value in series.terms])
    rest = rest if series.error is None else rest / _scale_term(series.error, large)

    def grows(*distances):
        *earlier, last = (oracle.value(rest, near(bits)) for bits in distances)
        most = 0 if series.error is None else 200 * max(1, *(abs(approximately(error)) for error in earlier))
        return oracle.differ(last, oracle.ZERO) and abs(approximately(last)) > most

    # A steep function settles late, so a suspect is looked at again from nearer.
    expect(not (grows(12, 18, 24, 36) and grows(96, 102, 108, 120)), "the error is of a larger order", *details)
    early, late = (approximately(oracle.value(form.term - (ZERO if unbounded else lead), near(k))) for k in (18, 72))
    if unbounded:
        expect(oracle.sign(oracle.value(lead, at)) <= 0 or late > early, "it does not tend to infinity", *details)
    else:
        expect(abs(late) <= max(0.9 * abs(early), 0.05), "it does not tend to its limit", *details)
    return "confirmed" if "x" in form.term.free else "constant"


def judgement(draw, _):
    """The kernel and the oracle judge a statement alike at a point."""
    at = drawing.point(draw, 0.15)
    left = drawing.term(draw, draw.randint(1, 3))
    right = draw.choice([left, ZERO, drawing.term(draw, 2)])
    conditions = [relation(drawing.term(draw, 2), draw.choice(RELATIONS), 0), call("integer", drawing.term(draw, 1))]
    statement = Statement(
        relation(left, draw.choice(RELATIONS), right), tuple(draw.sample(conditions, 1)[: at["n"] > 4])
    )
    expected = oracle.outcome(statement.conditions, statement.claim, at)
    if expected == "unclear":
        raise Unsure
    found = judge(statement, drawing.as_terms(at)).outcome
    if found not in (expected, "unclear"):
        raise Fault(f"judged {found}, not {expected}: {drawing.described([statement.claim, statement.conditions, at])}")
    return found
