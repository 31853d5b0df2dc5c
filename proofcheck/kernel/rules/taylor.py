"""Taylor's theorem as a lower bound of a function of one variable over an interval."""

from functools import reduce
from typing import Any

from flint import arb, arb_series, ctx

from proofcheck.kernel.algebra.intervals import Encloser, Interval, ball, down, up
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.language.functions import definition, literal, smooth_form
from proofcheck.kernel.language.terms import Term, is_opaque

ORDER = 10
Series = Any  # an arb_series. About a ball, its coefficients enclose the Taylor coefficients at each point of the ball


def taylor_bound(f: Term, x: Term, side: Interval) -> arb:
    """Taylor's polynomial at the centre, with Lagrange's remainder enclosed over the whole side."""
    whole = ball(side)
    require(whole.is_finite(), "the side is endless")
    at_centre, anywhere = taylor_coefficients(f, x, whole.mid()), taylor_coefficients(f, x, whole)
    # f(centre + h) = f(centre) + the sum of c h^k, where |h| is at most the radius.
    loss = 0
    for k, c in enumerate([*at_centre[1:ORDER], anywhere[ORDER]], 1):
        worst = up(-c).max(0) if k % 2 == 0 else c.abs_upper()  # an even power lowers f only if c is negative
        loss += worst * whole.rad() ** k
    return down(at_centre[0] - loss)


def taylor_coefficients(f: Term, x: Term, about: arb) -> list[arb]:
    cap, ctx.cap = ctx.cap, ORDER + 1  # Arb silently truncates series at the cap
    try:
        return _coefficients(_series(f, {x: arb_series([about, 1], prec=ORDER + 1)}))
    finally:
        ctx.cap = cap


def _coefficients(series: Series) -> list[arb]:
    found = series.coeffs()  # Arb leaves out trailing zeros
    require(series.prec > ORDER and all(c.is_finite() for c in found), "the series is not known")
    return [*found, *[arb(0)] * (ORDER + 1 - len(found))]


def _series(term: Term, known: dict[Term, Series]) -> Series:
    if term not in known:
        if not term.free:
            known[term] = arb_series([ball(Encloser({})(term))], prec=ORDER + 1)
        elif form := smooth_form(term) or definition(term):
            known[term] = _series(form, known)
        else:
            require(not is_opaque(term), "no series")
            known[term] = _apply(term, [_series(arg, known) for arg in term.args])
    return known[term]


def _apply(term: Term, args: list[Series]) -> Series:
    """Each case checks that the function is analytic at all the values of its arguments."""
    x, y = args[0], args[-1]
    x_values, y_values = _coefficients(x)[0], _coefficients(y)[0]
    match term.op:
        case "add":
            return x + y
        case "sub":
            return x - y
        case "neg":
            return -x
        case "mul":
            return x * y
        case "div" if y_values > 0 or y_values < 0:
            return x * y.inv()
        case "pow" if (n := literal(term.exponent)) is not None and n.q == 1 and 0 < abs(n) <= 64:
            require(bool(n > 0 or x_values > 0 or x_values < 0), "no series")
            return reduce(arb_series.__mul__, [x if n > 0 else x.inv()] * int(abs(n)))
        case "pow" if x_values > 0:
            return (y * x.log()).exp()
        case "ln" if x_values > 0:
            return x.log()
        case "lngamma" if x_values > 0:
            return x.lgamma()
        case "abs" if x_values > 0 or x_values < 0:
            return x if x_values > 0 else -x
        case "asin" if abs(x_values) < 1:
            return x.asin()
        case "exp" | "sin" | "cos" | "atan" | "erfc":  # analytic on the whole line
            return getattr(x, term.op)()
    raise Rejected("no series")
