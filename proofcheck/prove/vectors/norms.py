"""Facts about norms that are not squared: Cauchy-Schwarz, and products of linear bounds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations

from proofcheck.kernel.algebra.polynomials import expand
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NEGATIVE, POSITIVE, difference
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, body_at, call, relation, substitute
from proofcheck.kernel.rules.sums import weighted
from proofcheck.prove.plans import Draft

from .algebra import atoms_of, quotient
from .coordinates import squared_vector
from .setting import Known, Setting
from .steps import A, B, C

MAX_NORMS = 7


class Norms:
    """Each is kept as its square. No two are of parallel vectors, if the sign of their ratio is known."""

    def __init__(self, setting: Setting, squares: Iterable[Term]) -> None:
        self.setting, self.steps = setting, setting.steps
        self.vectors: dict[Term, Term] = {}  # at the coordinate k, by their squared norms
        self.equalities: list[Known] = []
        for square in filter(squared_vector, squares):
            vector, root = body_at(square, setting.k).left, call("sqrt", square)
            if (other := self._by_another(vector)) is None:
                self.vectors[square] = vector
            else:
                self.equalities += [setting.from_squares(root, other), setting.from_squares(other, root)]

    def _by_another(self, vector: Term) -> Term | None:
        """The vector's norm as a multiple of one that is kept."""
        if (own := self.setting.reduced(vector)).is_zero:
            return ZERO
        for square, other in self.vectors.items():
            ratio = quotient(own, self.setting.reduced(other))
            if not any(map(self.setting.has_coordinate, atoms_of(ratio))):
                signs = self.setting.context.sign(ratio.top * expand(ratio.bottom))
                if not signs & NEGATIVE or not signs & POSITIVE:
                    size = -ratio if signs & NEGATIVE else ratio
                    return call("sqrt", square) if size == Ratio.ONE else size.term * call("sqrt", square)
        return None

    def length(self, vector: Term) -> Term:
        if (known := self._by_another(vector)) is not None:
            return known
        self.vectors[square := self.setting.summed(vector**2)] = vector
        return call("sqrt", square)

    def facts(self) -> Iterator[Known]:
        yield from self.equalities
        for (a, u), (b, v) in combinations(list(self.vectors.items())[:MAX_NORMS], 2):
            product, bound = self.setting.summed(u * v), call("sqrt", a) * call("sqrt", b)
            link = relation(product**2, "<=", a * b)
            squared = Known(link, partial(Draft.have, fact=link, by=partial(self._cauchy_schwarz, u=u, v=v)))
            yield squared
            yield from (self.setting.from_squares(side, bound, squared) for side in (product, -product))

    def _cauchy_schwarz(self, goal: Goal, u: Term, v: Term) -> Proof | None:
        """With a = |u|^2, b = |v|^2 and c = u.v, add up |b*u - c*v|^2 and |a*v - c*u|^2. If a + b is 0, so is c."""
        draft, c, (a, b) = Draft(goal), goal.conclusion.left.base, goal.conclusion.right.args
        self.steps.ready(draft, a, b, c)
        for square in (a, b):
            self.steps.not_negative(draft, square)
        values, both = {"a": a, "b": b, "c": c}, A + B
        conditions = [relation(ZERO, "<=", A), relation(ZERO, "<=", B), relation(ZERO, "<=", both * (A * B - C**2))]
        conditions += [relation(TWO * C, "<=", both), relation(-TWO * C, "<=", both)]
        sums = [((b**2 + c**2, a), (-TWO * c * (a + b), c), (a**2 + c**2, b))]
        sums += [((ONE, a), (sign * TWO, c), (ONE, b)) for sign in (-ONE, ONE)]
        lines = [[b * u - c * v, a * v - c * u], [u - v], [u + v]]
        for condition, pairs, squared in zip(conditions[2:], sums, lines):
            if not draft.have(substitute(condition, values), partial(self._summed_squares, pairs=pairs, lines=squared)):
                return None
        return draft.close(lambda last: self.steps.infer(last, conditions, relation(C**2, "<=", A * B), a, b, c))

    def _summed_squares(self, goal: Goal, pairs: tuple[tuple[Term, Term], ...], lines: list[Term]) -> Proof | None:
        """The gap is a combination of sums, whose bodies add up to the squares of the lines."""
        draft, squares = Draft(goal), [(ONE, defined(line)) for line in lines]
        each = partial(self.setting.at_each_coordinate, by=partial(self.steps.added_up, parts=squares))
        if not draft.apply("termwise", (), "<=", pairs, by=each):
            return None
        return draft.close(partial(self.steps.added_up, parts=[(ONE, relation(ZERO, "<=", weighted(pairs)))]))


def product(setting: Setting, first: Known, second: Known, extra: Term = ZERO) -> Known:
    """Two gaps are not negative, and nor is `extra`. So the first, times the second plus `extra`, is not."""
    gaps = [difference(known.link)[0] for known in (first, second)]
    link = relation(gaps[0] * (gaps[1] if extra is ZERO else gaps[1] + extra), ">=", ZERO)

    def prove(goal: Goal) -> Proof | None:
        draft = Draft(goal)
        for known, gap in zip((first, second), gaps):
            own = partial(setting.by_squares, parts=[(ONE, known.link)])
            if not (known.take(draft) and draft.have(relation(gap, ">=", ZERO), own)):
                return None
        signs = [relation(side, ">=", ZERO) for side in (A, B, C)]
        claim = relation(A * (B if extra is ZERO else B + C), ">=", ZERO)
        return draft.close(lambda last: setting.steps.infer(last, signs, claim, *gaps, extra))

    return Known(link, partial(Draft.have, fact=link, by=prove), 1.0 if extra is not ZERO else 1.3)
