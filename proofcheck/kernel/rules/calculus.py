"""Rules that let one variable move along an interval while the others stay fixed."""

from functools import lru_cache

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.limits import Expander, limit
from proofcheck.kernel.algebra.signs import ALLOWED, NEGATIVE, NON_POSITIVE
from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_condition, a_count, a_list, a_name, a_real
from proofcheck.kernel.language.terms import Term, relation, substitute

MAX_LENGTH = 16


@lru_cache(maxsize=32)  # a search asks once to choose the length, and again to apply the rule
def _limit(context: Context, name: str, end: Term | None, side: int, length: int, f: Term) -> tuple[Term, bool]:
    return limit(Expander(context, name, end, side, length), f)


class Fibre:
    """The goal widened to a whole interval of x, on which f is differentiable.

    `bounds` are conditions `a < x`, `a <= x`, `x < b` or `x <= b`. Hypotheses without x stay and the others go, so for
    each value of the other variables x ranges over an interval. `facts` are proved over that interval, then used.
    """

    def __init__(self, goal: Goal, unknown: Term, bounds: tuple[Term, ...], facts: tuple[Term, ...]) -> None:
        self.name, (f, self.sign) = a_name(unknown), goal.inequality()
        self.ends: dict[int, list[tuple[Term, bool]]] = {
            1: [],
            -1: [],
        }  # below x and above x: the end, and if it is open
        for bound in map(a_condition, a_list(bounds)):
            require(bound.op == "chain" and bound.label in (("<",), ("<=",)) and unknown in bound.args, "not a bound")
            side = 1 if bound.args[1] is unknown else -1
            end = bound.args[side < 0]
            require(self.name not in end.free, "a bound on a variable does not contain it")
            self.ends[side].append((end, bound.label == ("<",)))
        self.base = Goal(tuple(h for h in goal.hypotheses if self.name not in h.free), goal.conclusion)
        self.region = self.base.assuming(*bounds)
        self.obligations = goal.instead(*bounds)
        for fact in map(a_condition, a_list(facts)):
            self.obligations += self.region.instead(fact)
            self.region = self.region.assuming(fact)
        self.f = self.region.context.normal(f)
        self.slope = self.region.context.slope(self.f, self.name)

    def is_open(self, side: int) -> bool:
        return all(strict for _, strict in self.ends[side])

    def anchor(self, side: int, sign: str, length: int) -> Goal:
        """The goal that f's limit at one end has that sign; `length` is that of the expansion, 0 for none.

        The normal form is continuous wherever it is defined, so its value at the end, if it has one, is the limit.
        """
        require(len(self.ends[side]) <= 1, "the anchored side has one bound at most")
        room = [relation(a, "<" if s or t else "<=", b) for a, s in self.ends[1] for b, t in self.ends[-1]]
        base, end = self.base.assuming(*room), self.ends[side][0][0] if self.ends[side] else None
        if a_count(length, MAX_LENGTH) == 0 and end is not None:
            return Goal(base.hypotheses, relation(substitute(self.f.term, {self.name: end}), sign, 0))
        require(length > 0 and self.is_open(side), "an expansion is for an open or infinite end")
        value, unbounded = _limit(base.context, self.name, end, side, length, self.f.term)
        return Goal(base.hypotheses, relation(value, ">" if unbounded else sign, 0))

    def end_sign(self, side: int, inside: str) -> str:
        """If f is strictly larger inside than at an end that x never reaches, that end need not be strict."""
        return ">=" if inside in ("<", ">") and self.is_open(side) else self.sign


def monotone(
    goal: Goal, x: Term, bounds: tuple[Term, ...], facts: tuple[Term, ...], slope: str, length: int
) -> list[Goal]:
    """A function that rises is at least its limit at the lower end; one that falls, at the upper end."""
    require(slope in ("<", "<=", ">", ">="), "the slope has a sign")
    fibre = Fibre(goal, x, bounds, facts)
    side = -1 if ALLOWED[slope] in (NEGATIVE, NON_POSITIVE) else 1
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
    return [*fibre.obligations, *inside, *_both_ends(fibre, bend, low, high)]


def critical(goal: Goal, x: Term, bounds: tuple[Term, ...], facts: tuple[Term, ...], low: int, high: int) -> list[Goal]:
    """If f fails somewhere but holds towards both ends, it fails at an inner minimum, where f' = 0 and f'' >= 0."""
    fibre = Fibre(goal, x, bounds, facts)
    second = fibre.region.context.slope(fibre.slope, fibre.name)
    inside = fibre.region.assuming(relation(fibre.slope.term, "==", 0), relation(second.term, ">=", 0))
    return [*fibre.obligations, inside, *_both_ends(fibre, fibre.sign, low, high)]


def _both_ends(fibre: Fibre, inside: str, low: int, high: int) -> list[Goal]:
    return [fibre.anchor(side, fibre.end_sign(side, inside), length) for side, length in ((1, low), (-1, high))]
