"""Rules that let one variable move along an interval while the others stay fixed."""

from functools import lru_cache
from typing import NamedTuple

from proofcheck.kernel.algebra.bounds import LOWER, UPPER
from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.limits import Expander, limit
from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_condition, a_count, a_list, a_name, a_real, one_of
from proofcheck.kernel.language.terms import Term, relation, substitute

MAX_LENGTH = 16


class End(NamedTuple):
    at: Term
    is_open: bool


@lru_cache(maxsize=32)  # a search asks once to choose the length, and again to apply the rule
def _limit(context: Context, name: str, end: Term | None, side: int, length: int, f: Term) -> tuple[Term, bool]:
    return limit(Expander(context, name, end, side, length), f)


class Fibre:
    """The goal widened to a whole interval of x, on which f is differentiable.

    `bounds` are conditions `a < x`, `a <= x`, `x < b` or `x <= b`. Hypotheses without x stay and the others go, so for
    each value of the other variables x ranges over an interval. `facts` are proved over that interval, then used.
    """

    def __init__(self, goal: Goal, x: Term, bounds: tuple[Term, ...], facts: tuple[Term, ...]) -> None:
        self.name = a_name(x)
        f, self.sign = goal.inequality()
        self.ends: dict[int, list[End]] = {LOWER: [], UPPER: []}
        for bound in [one_of(bound, "chain") for bound in a_list(bounds)]:
            require(bound.signs in (("<",), ("<=",)) and x in bound.sides, "not a bound")
            side, end = (LOWER, bound.left) if bound.right is x else (UPPER, bound.right)
            require(self.name not in end.free, "a bound on a variable does not contain it")
            self.ends[side].append(End(end, is_open=bound.sign == "<"))
        without_x = tuple(hypothesis for hypothesis in goal.hypotheses if self.name not in hypothesis.free)
        self.base = Goal(without_x, goal.conclusion)
        self.region = self.base.assuming(*bounds)
        self.obligations = goal.instead(*bounds)  # the interval covers the points of the goal
        for fact in map(a_condition, a_list(facts)):
            self.obligations += self.region.instead(fact)
            self.region = self.region.assuming(fact)
        self.f = self.region.context.normal(f)
        self.slope = self.region.context.slope(self.f, self.name)  # which refuses unless f is analytic there

    def is_open(self, side: int) -> bool:
        """Whether x never reaches that end, as it never reaches an infinite one."""
        return all(end.is_open for end in self.ends[side])

    def anchor(self, side: int, sign: str, length: int) -> Goal:
        """The goal that f's limit at one end has that sign; `length` is that of the expansion, 0 for none."""
        require(len(self.ends[side]) <= 1, "the anchored side has one bound at most")
        end = self.ends[side][0].at if self.ends[side] else None
        # Where the interval is empty there is nothing to show.
        not_empty = [
            relation(lower.at, "<" if lower.is_open or upper.is_open else "<=", upper.at)
            for lower in self.ends[LOWER]
            for upper in self.ends[UPPER]
        ]
        base = self.base.assuming(*not_empty)
        if a_count(length, MAX_LENGTH) == 0 and end is not None:
            # The normal form is continuous wherever it is defined, so its value at the end, if any, is the limit.
            return Goal(base.hypotheses, relation(substitute(self.f.term, {self.name: end}), sign, 0))
        require(length > 0 and self.is_open(side), "an expansion is for an open or infinite end")
        value, unbounded = _limit(base.context, self.name, end, side, length, self.f.term)
        # If f is unbounded, the value is its leading coefficient, and f tends to plus infinity where that is positive.
        return Goal(base.hypotheses, relation(value, ">" if unbounded else sign, 0))

    def end_sign(self, side: int, inside: str) -> str:
        """If f is strictly larger inside than at an end that x never reaches, that end need not be strict."""
        return ">=" if inside in ("<", ">") and self.is_open(side) else self.sign

    def both_anchors(self, inside: str, lower_length: int, upper_length: int) -> list[Goal]:
        return [
            self.anchor(LOWER, self.end_sign(LOWER, inside), lower_length),
            self.anchor(UPPER, self.end_sign(UPPER, inside), upper_length),
        ]


def monotone(
    goal: Goal, x: Term, bounds: tuple[Term, ...], facts: tuple[Term, ...], slope: str, length: int
) -> list[Goal]:
    """A function that rises is at least its limit at the lower end; one that falls, at the upper end."""
    require(slope in ("<", "<=", ">", ">="), "the slope has a sign")
    fibre = Fibre(goal, x, bounds, facts)
    side = LOWER if slope in (">", ">=") else UPPER
    anchor = fibre.anchor(side, fibre.end_sign(side, slope), length)
    return [*fibre.obligations, *fibre.region.instead(relation(fibre.slope.term, slope, 0)), anchor]


def hill(
    goal: Goal, x: Term, bounds: tuple[Term, ...], facts: tuple[Term, ...], weight: Term, bend: str, low: int, high: int
) -> list[Goal]:
    """If w f' falls for some w > 0, then f rises and then falls, so it is least at an end."""
    require(bend in ("<", "<="), "the weighted slope falls")
    fibre = Fibre(goal, x, bounds, facts)
    context = fibre.region.context
    second = context.slope(fibre.slope * context.normal(a_real(weight)), fibre.name)
    inside = fibre.region.instead(relation(weight, ">", 0), relation(second.term, bend, 0))
    return [*fibre.obligations, *inside, *fibre.both_anchors(bend, low, high)]


def critical(goal: Goal, x: Term, bounds: tuple[Term, ...], facts: tuple[Term, ...], low: int, high: int) -> list[Goal]:
    """If f fails somewhere but holds towards both ends, it fails at an inner minimum, where f' = 0 and f'' >= 0.

    For f > 0, a limit of 0 at an open end is enough: either f dips below 0, or each of its zeros is such a minimum.
    """
    fibre = Fibre(goal, x, bounds, facts)
    second = fibre.region.context.slope(fibre.slope, fibre.name)
    at_minimum = fibre.region.assuming(relation(fibre.slope.term, "==", 0), relation(second.term, ">=", 0))
    return [*fibre.obligations, at_minimum, *fibre.both_anchors(fibre.sign, low, high)]
