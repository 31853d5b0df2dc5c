"""The rule that bisects a box until interval arithmetic settles every piece."""

from contextlib import suppress
from functools import reduce
from typing import Any

from flint import arb, arb_series, ctx

from proofcheck.kernel.algebra.intervals import INF, Encloser, Interval, Unclear, add, ball, down, multiply, negate, up
from proofcheck.kernel.algebra.signs import NEGATIVE, NULL, POSITIVE, difference
from proofcheck.kernel.errors import Rejected, require, within
from proofcheck.kernel.goals import Goal, a_count, a_list, a_name
from proofcheck.kernel.language.functions import DEFINITIONS, SMOOTH_FORMS, derivative, literal
from proofcheck.kernel.language.terms import Term, subterms

MAX_PIECES = 1_000_000
ORDER = 10  # of Taylor forms
Box = dict[Term, Interval]


def halves(box: Box, x: Term) -> tuple[Box, Box]:
    """Any cut inside would do. This one grows quickly along a wide or endless side."""
    low, high = box[x]
    if low < 0 < high and not high - low < 64:
        cut = arb(0)
    elif not high < 64 * max(low, arb(1)) or not low > 64 * min(high, arb(-1)):
        near = max(abs(low if low >= 0 else high), arb(1))
        cut = (near * 4 if low >= 0 else -near * 4).mid()
    else:
        cut = ((low + high) / 2).mid()
    require(bool(low <= cut <= high), "the box cannot be cut")
    return box | {x: (low, cut)}, box | {x: (cut, high)}


def _plain_bound(gap: Term) -> bool:
    moving = [part.op for part in subterms(gap) if part.free]
    return moving.count("variable") == 1 and len(moving) <= 4 and set(moving) <= {"variable", "add", "sub", "neg"}


class Pieces:
    """Decides whether a goal plainly holds on a box."""

    def __init__(self, goal: Goal, unknowns: tuple[Term, ...]) -> None:
        self.f, sign = goal.inequality()
        self.strict, self.defined = sign == ">", False
        with suppress(Rejected):
            self.defined = goal.context.normal(self.f) is not None
        self.whole: Box = {x: goal.context.range(x) for x in unknowns if a_name(x)}
        self.constants: Box = {}  # the same on every piece
        self.moving = [x for x in self.whole if x.label in self.f.free]
        links = [difference(h) for h in goal.hypotheses if h.op == "chain"]
        # Any of the hypotheses will do. Plain bounds have shaped the box already, and are not worth asking again.
        self.conditions = [(gap, allowed) for gap, allowed in links if not _plain_bound(gap)]

    def settled(self, box: Box) -> bool:
        return self.excluded(box) or self.enough(self.least(box))

    def enough(self, least: arb) -> bool:
        return bool(least > 0 if self.strict else least >= 0)

    def excluded(self, box: Box) -> bool:
        """Whether some hypothesis fails throughout."""
        enclose = Encloser(box, where_defined=True)
        for gap, allowed in self.conditions:
            low, high = enclose(gap)
            if not allowed & (POSITIVE * (high > 0) | NEGATIVE * (low < 0) | NULL * (low <= 0 <= high)):
                return True
        return False

    def least(self, box: Box) -> arb:
        """A lower bound of f over the points of the box that meet the hypotheses, at all of which f is defined."""
        least, smooth = -INF, Encloser(self.constants | box)
        try:
            least = smooth(self.f)[0]
        except Unclear:
            return Encloser(box, where_defined=True)(self.f)[0] if self.defined else -INF
        if not self.enough(least) and len(self.f.free) == len(self.moving) == 1:
            with suppress(Rejected):
                least = max(least, _taylor_bound(self.f, self.moving[0], box[self.moving[0]]))
        if not self.enough(least) and len(self.f.free) == len(self.moving):
            with suppress(Rejected):
                least = max(least, self.mean_value_bound(box, smooth))
                self.constants = self.constants or {term: x for term, x in smooth.known.items() if not term.free}
        return least

    def mean_value_bound(self, box: Box, enclose: Encloser) -> arb:
        """f(x) = f(c) + f'(between) (x - c), where c sits at the low end of each side along which f is monotone."""
        centre, change = {}, []
        for x in self.moving:
            slope, (low, high) = enclose(derivative(self.f, x.label)), box[x]
            at = low if slope[0] >= 0 else high if slope[1] <= 0 else ((low + high) / 2).mid()
            require(at.is_finite() and bool(low <= at <= high), "the box has no centre")
            centre[x] = (at, at)
            change.append(multiply(slope, add(box[x], negate(centre[x]))))
        return reduce(add, change, Encloser(self.constants | centre)(self.f))[0]


def _taylor_bound(f: Term, x: Term, side: Interval) -> arb:
    """Taylor's polynomial at the centre, with Lagrange's remainder enclosed over the whole side."""
    whole = ball(side)
    require(whole.is_finite(), "the side is endless")
    cap, ctx.cap = ctx.cap, ORDER + 1  # Arb silently truncates series at the cap
    try:
        near, far = (_coefficients(_series(f, {x: arb_series([at, 1], prec=ORDER + 1)})) for at in (whole.mid(), whole))
    finally:
        ctx.cap = cap
    terms = enumerate([*near[1:ORDER], far[ORDER]], 1)
    return down(
        near[0]
        - sum(up(-c).max(0) * whole.rad() ** k if k % 2 == 0 else c.abs_upper() * whole.rad() ** k for k, c in terms)
    )


def _coefficients(series: Any) -> list[arb]:
    found = series.coeffs()
    require(series.prec > ORDER and all(c.is_finite() for c in found), "the series is not known")
    return [*found, *[arb(0)] * (ORDER + 1 - len(found))]


def _series(term: Term, known: dict[Term, Any]) -> Any:
    if term not in known:
        if not term.free:
            known[term] = arb_series([ball(Encloser({})(term))], prec=ORDER + 1)
        elif form := DEFINITIONS.get(term.op) or SMOOTH_FORMS.get(term.op):
            known[term] = _series(form(*term.args), known)
        else:
            require(term.sort == "r" and term.op not in ("entry", "sum", "integral"), "no series")
            known[term] = _apply(term, [_series(arg, known) for arg in term.args])
    return known[term]


def _apply(term: Term, args: list[Any]) -> Any:
    """Each case checks that the function is analytic over the whole ball of its argument."""
    x, y = args[0], args[-1]
    first, last = _coefficients(x)[0], _coefficients(y)[0]
    match term.op:
        case "add":
            return x + y
        case "sub":
            return x - y
        case "neg":
            return -x
        case "mul":
            return x * y
        case "div" if last > 0 or last < 0:
            return x * y.inv()
        case "pow" if (n := literal(term.args[1])) is not None and n.q == 1 and 0 < abs(n) <= 64:
            require(bool(n > 0 or first > 0 or first < 0), "no series")
            return reduce(arb_series.__mul__, [x if n > 0 else x.inv()] * int(abs(n)))
        case "pow" if first > 0:
            return (y * x.log()).exp()
        case "ln" if first > 0:
            return x.log()
        case "lngamma" if first > 0:
            return x.lgamma()
        case "abs" if first > 0 or first < 0:
            return x if first > 0 else -x
        case "asin" if abs(first) < 1:
            return x.asin()
        case "exp" | "sin" | "cos" | "atan" | "erfc":
            return getattr(x, term.op)()
    raise Rejected("no series")


def bisect(goal: Goal, unknowns: tuple[Term, ...], bits: int, cuts: str) -> list[Goal]:
    """`cuts` lists a tree depth first: a digit halves the box along that unknown, and a dot is a piece to settle."""
    require(isinstance(cuts, str) and len(a_list(unknowns)) <= 10 and a_count(bits, 1024) >= 32, "malformed bisection")
    within(len(cuts), MAX_PIECES, "the number of pieces in a bisection")
    pieces = Pieces(goal, unknowns)
    pending = [pieces.whole]
    with ctx.workprec(bits):
        for cut in cuts:
            require(bool(pending) and (cut == "." or cut in "0123456789"[: len(unknowns)]), "malformed bisection")
            if cut == ".":
                require(pieces.settled(pending.pop()), "a piece of the box is not settled")
            else:
                pending += reversed(halves(pending.pop(), unknowns[int(cut)]))
    require(not pending, "the pieces do not cover the box")
    return []
