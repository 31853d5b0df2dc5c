"""Facts about norms that are not squared: Cauchy-Schwarz, and products of linear bounds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations

from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NEGATIVE, POSITIVE, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, body_at, call, relation, substitute
from proofcheck.kernel.rules.sums import weighted
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.linear_algebra import FormalAlgebra
from proofcheck.prove.sums.shapes import ordered
from proofcheck.symbolic.simplify import build

from .algebra import atoms_of, quotient
from .coordinates import has_vectors, squared_vector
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
            if not any(map(self.setting.has_coordinate, atoms_of(ratio))) and (sign := self._sign(ratio)):
                return build("mul", ratio.times(sign).term, call("sqrt", square))
        return None

    def length(self, vector: Term) -> Term:
        if (known := self._by_another(vector)) is not None:
            return known
        self.vectors[square := self.setting.summed(vector**2)] = vector
        return call("sqrt", square)

    def facts(self) -> Iterator[Known]:
        for (a, u), (b, v) in combinations(list(self.vectors.items())[:MAX_NORMS], 2):
            yield from self._products(a, u, b, v)

    def triangles(self) -> Iterator[Known]:
        """Where one vector is a combination of two others. Cauchy-Schwarz gives them, but less simply."""
        formal = FormalAlgebra(self.setting.context, self.setting.k.name)
        kept = list(self.vectors.items())[:MAX_NORMS]
        for three in combinations(kept, 3):
            lines = [self.setting.reduced(vector).term for _, vector in three]
            for _, recipe in formal.expressed(lines[:2], lines[2:]):
                weights = [recipe.get(0, Ratio.ZERO), recipe.get(1, Ratio.ZERO), -Ratio.ONE]
                signs = [self._sign(weight) for weight in weights]
                if all(signs):
                    sides = [(w.times(sign), *pair, sign) for w, pair, sign in zip(weights, three, signs)]
                    yield from (self._triangle(*sides[k:], *sides[:k]) for k in range(3))

    def _triangle(self, *sides: tuple[Ratio, Term, Term, int]) -> Known:
        """Each side is a size, a squared norm, a vector and a sign. With their sizes and signs they add up to 0."""
        low, *others = (build("mul", size.term, call("sqrt", square)) for size, square, _, _ in sides)
        (size, a, u, sign), (other_size, b, v, other_sign) = sides[1:]
        bound = self._products(a, u, b, v)[1 if sign == other_sign else 2]
        return self.setting.from_squares(low, others[0] + others[1], bound, (size * other_size).times(2))._replace(
            cost=0.6
        )

    def bounds(self, facts: Iterable[Known]) -> Iterator[Known]:
        """From |v|^2 <= c, that |v| <= sqrt(c)."""
        for known in facts:
            low, sign, high = ordered(known.link)
            if squared_vector(low) and sign == "<=" and not has_vectors(high):
                with suppress(Rejected):
                    root = self.setting.normal(call("sqrt", high)).term
                    yield self.setting.from_squares(self.length(body_at(low, self.setting.k).left), root, known)

    def _sign(self, ratio: Ratio) -> int:
        """1 or -1 if it never has the other sign, and otherwise 0."""
        signs = self.setting.signs_of(ratio)
        return 1 if not signs & NEGATIVE else -1 if not signs & POSITIVE else 0

    def _products(self, a: Term, u: Term, b: Term, v: Term) -> list[Known]:
        """Cauchy-Schwarz with squares, for u.v and for -u.v."""
        product, bound = self.setting.summed(u * v), call("sqrt", a) * call("sqrt", b)
        link = relation(product**2, "<=", a * b)
        squared = Known(link, partial(Draft.have, fact=link, by=partial(self._cauchy_schwarz, u=u, v=v)))
        return [squared, *(self.setting.from_squares(side, bound, squared) for side in (product, -product))]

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
