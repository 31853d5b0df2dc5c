"""The rule that bisects a box until interval arithmetic settles every piece."""

from contextlib import suppress
from functools import reduce

from flint import arb, ctx

from proofcheck.kernel.algebra.intervals import INF, Encloser, Interval, Unclear, add, multiply, negate, signs_in
from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.errors import Rejected, require, within
from proofcheck.kernel.goals import Goal, a_count, a_list, one_of
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.terms import Term, subterms

from .taylor import taylor_bound

MAX_PIECES = 1_000_000
_WIDE = 64
Box = dict[Term, Interval]


def halves(box: Box, x: Term) -> tuple[Box, Box]:
    """Any cut inside would do. This one moves outwards quickly along a wide or endless side."""
    low, high = box[x]
    if low < 0 < high and not high - low < _WIDE:
        cut = arb(0)
    elif not high < _WIDE * max(low, arb(1)) or not low > _WIDE * min(high, arb(-1)):
        nearer_end = max(abs(low if low >= 0 else high), arb(1))
        cut = (nearer_end * 4 if low >= 0 else -nearer_end * 4).mid()
    else:
        cut = ((low + high) / 2).mid()
    require(bool(low <= cut <= high), "the box cannot be cut")
    return box | {x: (low, cut)}, box | {x: (cut, high)}


def _is_plain_bound(gap: Term) -> bool:
    """Whether it is a variable plus or minus constants. The answer only saves time."""
    moving = [part.op for part in subterms(gap) if part.free]
    return moving.count("variable") == 1 and len(moving) <= 4 and set(moving) <= {"variable", "add", "sub", "neg"}


def side_conditions(goal: Goal) -> list[tuple[Term, int]]:
    """Any of the hypotheses will do. Plain bounds have shaped the box already, and are not worth asking again."""
    links = [difference(hypothesis) for hypothesis in goal.hypotheses if hypothesis.op == "chain"]
    return [(gap, allowed) for gap, allowed in links if not _is_plain_bound(gap)]


class Pieces:
    """Decides whether a goal, `f >= 0` or `f > 0`, plainly holds on a box."""

    def __init__(self, goal: Goal, unknowns: tuple[Term, ...]) -> None:
        self.f, sign = goal.inequality()
        self.strict = sign == ">"
        self.defined = False  # whether algebra shows f to be defined wherever the hypotheses hold
        with suppress(Rejected):
            goal.context.normal(self.f)
            self.defined = True
        self.whole: Box = {x: goal.context.range(one_of(x, "variable")) for x in unknowns}
        self.moving = [x for x in self.whole if x.name in self.f.free]
        self.constants: Box = {}  # enclosures of f's constant parts, which are the same on every piece
        self.conditions = side_conditions(goal)

    def settled(self, box: Box) -> bool:
        return self.excluded(box) or self.enough(self.least(box))

    def enough(self, least: arb) -> bool:
        return bool(least > 0 if self.strict else least >= 0)

    def excluded(self, box: Box) -> bool:
        """Whether some hypothesis fails throughout. Where it is undefined, it fails anyway."""
        enclose = Encloser(box, where_defined=True)
        return any(not allowed & signs_in(enclose(gap)) for gap, allowed in self.conditions)

    def least(self, box: Box) -> arb:
        """A lower bound of f over the points of the box that meet the hypotheses, at all of which f is defined."""
        enclose = Encloser(self.constants | box)
        try:
            least, _ = enclose(self.f)
        except Unclear:
            if not self.defined:
                return -INF
            least, _ = Encloser(box, where_defined=True)(self.f)
            return least
        # Now f is defined on the whole box, and the sharper forms may be tried if the box holds all its variables.
        if not self.enough(least) and len(self.f.free) == len(self.moving) == 1:
            (x,) = self.moving
            with suppress(Rejected):
                least = max(least, taylor_bound(self.f, x, box[x]))
        if not self.enough(least) and len(self.f.free) == len(self.moving):
            with suppress(Rejected):
                least = max(least, self.mean_value_bound(box, enclose))
                self.constants = self.constants or {part: ends for part, ends in enclose.known.items() if not part.free}
        return least

    def mean_value_bound(self, box: Box, enclose: Encloser) -> arb:
        """f(x) = f(c) + f'(between) (x - c) for any c in the box."""
        centre, changes = {}, []
        for x in self.moving:
            low, high = box[x]
            least_slope, greatest_slope = slope = enclose(derivative(self.f, x.name))
            # Along a side where f is monotone, nothing is lost if c is at the end where f is least.
            at = low if least_slope >= 0 else high if greatest_slope <= 0 else ((low + high) / 2).mid()
            require(at.is_finite() and bool(low <= at <= high), "the box has no centre")
            centre[x] = (at, at)
            changes.append(multiply(slope, add(box[x], negate(centre[x]))))
        least, _ = reduce(add, changes, Encloser(self.constants | centre)(self.f))
        return least


def bisect(goal: Goal, unknowns: tuple[Term, ...], bits: int, cuts: str) -> list[Goal]:
    """`cuts` lists a tree depth first: a digit halves the box along that unknown, and a dot is a piece to settle."""
    require(isinstance(cuts, str) and len(a_list(unknowns)) <= 10 and a_count(bits, 1024) >= 32, "malformed bisection")
    within(len(cuts), MAX_PIECES, "the number of pieces in a bisection")
    digits = "0123456789"[: len(unknowns)]
    pieces = Pieces(goal, unknowns)
    pending = [pieces.whole]
    with ctx.workprec(bits):
        for cut in cuts:
            require(bool(pending) and (cut == "." or cut in digits), "malformed bisection")
            if cut == ".":
                require(pieces.settled(pending.pop()), "a piece of the box is not settled")
            else:
                pending += reversed(halves(pending.pop(), unknowns[int(cut)]))
    require(not pending, "the pieces do not cover the box")
    return []
