"""The rules of analysis on random terms: where all that a step owes is true, so is the fact that it gives."""

from contextlib import suppress
from fractions import Fraction
from functools import partial

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.terms import (
    FALSE,
    MINUS_OO,
    ONE,
    OO,
    ZERO,
    bind,
    call,
    interval,
    relation,
    substitute,
    variable,
)
from proofcheck.kernel.replay import subgoals
from proofcheck.kernel.rules.classical import formulas
from proofcheck.syntax import read_term

from . import calculus_oracle as oracle
from .arguments import makes
from .drawing import N, X, Y, expect, written
from .oracle import NoValue, Unsure

MAKERS = {}
makes = partial(makes, among=MAKERS)


def _terms(text):
    return list(map(read_term, text.split()))


# Poles, edges, kinks, jumps, slow decay and oscillation, with y as a parameter.
FACTORS = _terms("""1 x x x^2 1/x 1/x^2 1/sqrt(x) sqrt(x) x^(3/2) x^y ln(x) exp(-x) exp(-x) exp(-x^2) exp(y*x) 1/(1+x^2)
    1/(1+x) 1/(1-x) abs(x) abs(x)/x 1/sqrt(abs(x)) floor(x) atan(x) atan(1/x) sin(x) cos(x) y x-y sqrt(1-x^2) max(x,y)
    0^abs(x) (x-1)/(x-1) sqrt(x)^0""")
SUMMANDS = _terms("""1 1/x 1/x 1/x^2 1/x^2 1/(x+1) 1/(x-2) (-1)^x (-1)^x/x 2^(-x) y^x x 1/sqrt(x) x^(-3/2) x^(-y) y
    1/(1+x^2) exp(-x) x/(x+1) -1 cos(pi*x)^2""")
CHANGES = _terms("x -x 2*x x+1 1-x x^2 1/x exp(x) exp(-x) ln(x) sqrt(x) x/(1-x) x^3 x*y abs(x) 1/(x-1/2) 4*x^2-3*x")
POINTS, POWERS = _terms("0 0 0 1 1 -1 2 1/2 y"), _terms("0 1/2 1/2 3/4 1 1 3/2 2 2 y")
WHOLE = _terms("0 1 1 1 2 3 -1 1/2 n")


def _body(draw, parts=FACTORS):
    f, g = draw.choices(parts, k=2)
    return draw.choice([f, f, f * g, f * g, f + g, f - g])


def _bind(draw, op, domain, body):
    """The index may be named like a parameter that the domain has."""
    name = draw.choice("xxxyn")
    name = "x" if name in body.free else name
    return bind(op, name, domain, substitute(body, {"x": variable(name)}))


def _interval(draw):
    low, high = draw.choice([*POINTS, MINUS_OO]), draw.choice([*POINTS[3:], ONE, OO, OO, OO])
    signs = tuple("<" if end in (OO, MINUS_OO) else draw.choice(["<", "<", "<="]) for end in (low, high))
    return interval(low, high, signs)


def _integral(draw, body=None):
    domain = _interval(draw) if draw.random() < 0.9 else call("oriented", *draw.choices(POINTS, k=2))
    return _bind(draw, "integral", domain, body or _body(draw))


def _onwards(draw):
    return call("onwards", draw.choice(WHOLE))


def _series(draw, op="series"):
    return _bind(draw, op, _onwards(draw), _body(draw, SUMMANDS))


def _limit(draw, *approaches):
    op = draw.choice(approaches or ["from_above", "from_below", "towards", "infinite", "onwards"])
    if op == "onwards":
        return _series(draw, "limit")
    approach = call("towards", draw.choice([OO, MINUS_OO])) if op == "infinite" else call(op, draw.choice(POINTS))
    return _bind(draw, "limit", approach, _body(draw))


def _derivative(draw):
    return _bind(draw, "derivative", call("towards", draw.choice(POINTS)), _body(draw))


def _given(draw):
    return draw.randint(0, 1)


@makes("expansion")
def _(draw, _):
    return _limit(draw), draw.randint(1, 4)


@makes("continuous")
def _(draw, _):
    return _limit(draw, "from_above", "from_below"), draw.choice(POINTS)


@makes("both_sides")
def _(draw, _):
    return _limit(draw, "towards"), _given(draw)


@makes("subsequence")
def _(draw, _):
    term = _limit(draw)
    end = term.domain.args[0] if term.domain.op.startswith("from") else ZERO
    points = draw.choice([*_terms("n 2*n -n n/2 (-1)^n*n 1 n+1"), *(end + step for step in _terms("1/n -1/n 0 1+1/n"))])
    return term, bind("limit", "n", _onwards(draw), points)


@makes("comparison")
def _(draw, _):
    term = draw.choice([_integral, _integral, _series, _limit])(draw)
    parts = SUMMANDS if term.domain.op == "onwards" else FACTORS
    f = substitute(term.body, {term.index: X})
    other = bind(term.op, "x", term.domain, draw.choice([call("abs", f), call("abs", f) + _body(draw, parts), f * 2]))
    low, high = (((written(Fraction(draw.choice(weights))), other),) for weights in ([-1, -1, 0, 0.5], [1, 1, 0.5]))
    return term, draw.choice([low, low, ()]), high, draw.choice([*POINTS, *WHOLE])


@makes("difference_quotient")
def _(draw, _):
    return _derivative(draw), _given(draw)


@makes("differentiate")
def _(draw, _):
    return (_derivative(draw),)


@makes("split_interval")
def _(draw, _):
    return _integral(draw), draw.choice([*POINTS, None]), _given(draw)


@makes("integrable")
def _(draw, _):
    return _integral(draw), *(draw.choice([None, draw.choice(POWERS)]) for _ in "ab")


@makes("antiderivative")
def _(draw, _):
    primitive = _body(draw)
    term = _integral(draw, derivative(primitive, "x") if draw.random() < 0.9 else None)
    return term, substitute(primitive, {"x": variable(term.index)}), _sign(draw)


def _sign(draw):
    return draw.choice([None, None, "<=", ">=", "!="])


@makes("substitution")
def _(draw, at):
    """The outer ends are those that the change has at the inner ones, or else others."""
    change = bind("integral", "x", _interval(draw), draw.choice(CHANGES))
    ends = [_image(change.body, end, side, at) for end, side in zip(change.domain.args, ("from_above", "from_below"))]
    slope = draw.choice("<>")
    domain = interval(*ends[:: 1 if slope == ">" else -1]) if draw.random() < 0.9 else _interval(draw)
    return _bind(draw, "integral", domain, _body(draw)), change, slope, _given(draw)


def _image(g, end, side, at):
    approach = call("towards" if end in (OO, MINUS_OO) else side, end)
    with suppress(NoValue):
        return written(Fraction(round(2 * oracle.value(bind("limit", "x", approach, g), at)), 2))
    near = oracle.value(end, at) + (0.01 if side == "from_above" else -0.01)
    return OO if oracle.value(g, at | {"x": max(-50, min(near, 50))}) > 0 else MINUS_OO


for _rule in ("partial_sums", "series_tail", "series_shift"):
    MAKERS[_rule] = lambda draw, _: (_series(draw), draw.choice(WHOLE), _given(draw))


@makes("series_telescope")
def _(draw, _):
    return _series(draw, "limit"), _given(draw)


@makes("convergent")
def _(draw, _):
    return _series(draw), draw.choice(POWERS)


@makes("terms_vanish")
def _(draw, _):
    return (_series(draw),)


@makes("integral_test")
def _(draw, _):
    return _series(draw), _given(draw), _given(draw)


@makes("quadrature")
def _(draw, at):
    """The bounds miss the value by a little, or hold it."""
    finite_sum = _bind(draw, "sum", call("range", draw.choice(WHOLE), draw.randint(0, 30)), _body(draw, SUMMANDS))
    term, middle = substitute(draw.choice([_integral(draw), finite_sum]), {"y": ONE / 2, "n": ONE}), 0
    with suppress(NoValue):
        middle = oracle.value(term, at)
    low, high = sorted(Fraction(middle + gap) for gap in draw.sample([-9, -1, -0.1, -0.01, 0.01, 0.1, 1, 9], 2))
    cuts = "."
    for _ in range(draw.randint(0, 4)):
        cuts = "0" + cuts * 2
    return term, 64, draw.choice([cuts, cuts, cuts[:-1]]), written(low), written(high)


@makes("classical")
def _(draw, _):
    name = draw.choice(sorted(formulas()))
    return name, tuple(draw.choices([*POINTS[2:], X, ONE * 3 / 2, -ONE / 2], k=len(formulas()[name].parameters)))


@makes("gamma_identity")
def _(draw, _):
    return draw.choice(["reflection", "duplication"]), draw.randint(0, 3), draw.choice([*POINTS, ONE / 3, X / 4])


def _goal(draw):
    at = {"x": draw.randint(-2, 4) / 2, "y": draw.randint(-2, 4) / 2, "n": float(draw.randint(0, 3))}
    known = [relation(Y, "==", written(Fraction(at["y"]))), call("integer", N), relation(N, ">=", ZERO)]
    return at, Goal(tuple(draw.sample(known, draw.randint(0, 3))), FALSE)


def analysis_step(draw, _):
    """Where all that a rule of analysis owes is true, so is the fact that it gives."""
    rule, (at, goal) = draw.choice(sorted(MAKERS)), _goal(draw)
    try:
        arguments = MAKERS[rule](draw, at)
    except Rejected:  # no such term can be built
        raise Unsure from None
    try:
        *owed, rest = subgoals(goal, Proof(rule, arguments), {})
    except Rejected:
        return "refused", rule
    if not all(oracle.holds(need.conclusion, at) for need in sorted(owed, key=_cost)):
        return "accepted, and left a false goal", rule
    for fact in set(rest.hypotheses) - set(goal.hypotheses):
        expect(oracle.holds(fact, at), f"{rule} gives a false fact", fact, arguments, at)
    return "accepted, and gave a true fact", rule


def _cost(goal):
    return goal.conclusion.op != "all"
