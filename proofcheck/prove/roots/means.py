"""Steps that bound a sum of radicals by one: Hölder's inequality, and that of the arithmetic and geometric means."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache, reduce
from math import lcm

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ZERO, Term, rational, relation, substitute, variable
from proofcheck.prove.plans import EVIDENT, Draft, Plan, instance, keep
from proofcheck.symbolic.simplify import build

from .radicals import sum_of, to_the
from .setting import Setting, Step, no_step
from .weights import Shape, Weighing

MAX_TERMS, MAX_ORDER = 6, 6
_C = variable("c_0")


def _family(letter: str, count: int) -> list[Term]:
    return [variable(f"{letter}_{k + 1}") for k in range(count)]


def _signed(*unknowns: Term) -> list[Term]:
    return [relation(x, ">=", ZERO) for x in unknowns]


def _using(general: Goal, proof: Plan | Proof, values: dict[str, Term], last: Plan | Proof | None = None) -> Plan:
    """Prove a goal whose conclusion is an instance of the general one. `last` is for the last of its conditions."""
    owed = [None] * (len(values) + len(general.hypotheses) - 1)
    return instance(general, values)._replace(then=(proof, *owed, last, EVIDENT))


def _all_zero(unknowns: list[Term]) -> Plan | Proof:
    return Plan("eliminate", (unknowns[0], ZERO), (_all_zero(unknowns[1:]),)) if unknowns else EVIDENT


def _tangent(p: int, values: dict[str, Term]) -> tuple[Term, Plan]:
    """If x^p y >= z^(p + 1), then y + p t^(p + 1) x >= (p + 1) t^p z: the gap at these values, and its proof."""
    t, x, z, y = map(variable, "txzy")
    gap = y + build("mul", rational(p), t ** (p + 1)) * x - rational(p + 1) * to_the(t, p) * z
    general = Goal((*_signed(t, x, z, y), relation(to_the(x, p) * y, ">=", z ** (p + 1))), relation(gap, ">=", ZERO))
    spare = Plan("parts", (y - z ** (p + 1) / to_the(x, p),))
    proof = Plan("split", (x, ("<=", ">")), (_all_zero([x, z]), spare))
    return substitute(gap, values), _using(general, proof, values)


@lru_cache(maxsize=32)
def holder_lemma(count: int, p: int, side: int, sign: str) -> tuple[Goal, Proof]:
    """If each x^p y >= z^(p + 1), so it is for the sums. Then the sum of x is at least c, or that of z at most c."""
    xs, ys, zs = (_family(letter, count) for letter in "xyz")
    x, y, z = map(sum_of, (xs, ys, zs))
    each = [relation(to_the(a, p) * b, ">=", c ** (p + 1)) for a, b, c in zip(xs, ys, zs)]
    given = (*_signed(*xs, *zs, *ys), *each)
    gaps, proofs = zip(*(_tangent(p, {"t": z / x, "x": a, "y": b, "z": c}) for a, b, c in zip(xs, ys, zs)))
    added: Plan | None = None
    for gap, proof in zip(gaps, proofs):
        added = Plan("parts", (gap,), (proof, added))
    main = Plan("product", ((to_the(x, p), sum_of(list(gaps))),), (added,))
    holder = keep(given, Plan("split", (x, ("<=", ">")), (_all_zero([*xs, *zs]), main)))
    left, right = to_the(x, p) * y, z ** (p + 1)
    if side > 0:
        final = relation(right, sign, to_the(_C, p) * y)
        general = Goal((*given, relation(y, ">", ZERO), final), relation(x - _C, sign, ZERO))
        split = Plan("parts", ((right - final.right) / y,), (None, Plan("product", ((left - right, rational(1) / y),))))
        end = Plan("increasing", (rational(p), x, _C), (split,))
    else:
        final = relation(_C ** (p + 1), sign, left)
        general = Goal((*given, relation(_C, ">=", ZERO), final), relation(_C - z, sign, ZERO))
        end = Plan("increasing", (rational(p + 1), _C, z), (Plan("parts", (final.left - left,)),))
    draft = Draft(general, Plan("have", (relation(left, ">=", right),), (holder, end)))
    return general, draft.finish(*[EVIDENT] * len(draft.holes))


def _comparison(step: Step, general: Goal, proof: Plan | Proof, values: dict[str, Term]) -> Step:
    """The goal is the general one at these values. What is left is the last of its conditions."""
    gap = substitute(general.conclusion.left, values)
    left = Goal(step.goal.hypotheses, substitute(general.hypotheses[-1], values))
    return step.then(Step(left, lambda rest: Plan("parts", (gap,), (_using(general, proof, values, rest), None))))


class Holder:
    """Bounds the radicals that are added from below (side 1), or those that are subtracted from above (side -1)."""

    def __init__(self, setting: Setting, side: int) -> None:
        self.setting, self.side, self.radicals = setting, side, setting.with_sign(side)
        self.k, self.rest = lcm(*(it.order for it in self.radicals)), setting.rest(self.radicals, side)

    @cached_property
    def _weighing(self) -> Weighing:
        return Weighing(self.setting, self.radicals, self.k, self.side, self.rest)

    @cached_property
    def _untried(self) -> list[Shape]:
        fits = 2 <= len(self.radicals) <= MAX_TERMS and self.k + self.side >= 1 and self.k <= MAX_ORDER
        return self._weighing.shapes() if fits and self._weighing.is_possible else []

    def steps(self, cost: int) -> Iterator[Step]:
        """With the weights that cost less, and have not been tried."""
        while self._untried and self._untried[0].cost < cost:
            if (found := self._weighing.fitted(self._untried.pop(0))) and (step := self._step(*found)):
                yield step

    def _step(self, weights: list[Term], seconds: list[Term]) -> Step | None:
        terms, is_lower = [it.term for it in self.radicals], self.side > 0
        if (step := self.setting.signs_for([*weights, *seconds], [sum_of(seconds)] if is_lower else [])) is None:
            return None
        general, proof = holder_lemma(len(terms), self.k if is_lower else self.k - 1, self.side, self.setting.sign)
        families = zip("xyz", (terms, seconds, weights) if is_lower else (weights, seconds, terms))
        values = {x.name: it for letter, own in families for x, it in zip(_family(letter, len(own)), own)}
        return _comparison(step, general, proof, values | {_C.name: self.rest})


def geometric_mean(setting: Setting) -> Iterator[Step]:
    """The sum of n terms is at least n times the n-th root of their product."""
    radicals = setting.with_sign(1)
    xs, n = _family("x", len(radicals)), len(radicals)
    product = reduce(Term.__mul__, xs, rational(n**n))
    final = relation(product, setting.sign, _C**n)
    values = {x.name: it.term for x, it in zip(xs, radicals)} | {_C.name: setting.rest(radicals, 1)}
    if 2 <= n <= 4 and setting.holds(substitute(final, values)):
        general = Goal((*_signed(*xs), final), relation(sum_of(xs) - _C, setting.sign, ZERO))
        end = Plan("increasing", (rational(n), sum_of(xs), _C), (Plan("parts", (product - _C**n,)),))
        proof = Plan("have", (relation(sum_of(xs) ** n, ">=", product),), (keep(_signed(*xs)), end))
        yield _comparison(no_step(setting.goal), general, proof, values)
