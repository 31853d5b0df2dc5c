"""Facts about means that come from one inequality at each outcome: a square, a tangent, a chord or a parabola."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations, product

from flint import fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.language.conditions import for_all, inside
from proofcheck.kernel.language.functions import derivative, literal
from proofcheck.kernel.language.terms import (
    LINE,
    ONE,
    TWO,
    ZERO,
    E,
    Term,
    body_at,
    relation,
    substitute,
    subterms,
    variable,
)
from proofcheck.kernel.rules.sums import weighted
from proofcheck.prove.sums.linear_algebra import FormalAlgebra
from proofcheck.prove.sums.shapes import branches, isolated, linear, ordered
from proofcheck.symbolic.simplify import build, collected, folded

from .laws import mirrored
from .moments import Moments
from .shapes import combination, key, means_in, polynomial, put
from .shapes import product as product_of
from .steps import aside

Facts = Iterator[list[Term]]  # each list is worth trying by itself
MAX_EVENTS = 4


def _centred(moments: Moments, body: Term) -> Term:
    return body - moments.mean(body)


def _roots(moments: Moments) -> list[Term]:
    """Terms whose squares have means that are written."""
    halves = []
    for body in moments.everything:
        power = literal(body.exponent) if body.op == "pow" else None
        if power is not None and power.q == 1 and power.p % 2 == 0:
            halves.append(build("pow", body.base, build("div", body.exponent, TWO)))
    squared = [body for body in moments.everything if moments.is_written(body**2)]
    return list({key(root): root for root in (*halves, *squared)}.values())


def variances(moments: Moments) -> Facts:
    """No variance is negative. An absolute value is compared with its square even if that is not written."""
    sizes = [body for body in moments.bodies if body.op in ("abs", "sqrt")]
    for root in {key(root): root for root in (*_roots(moments), *sizes)}.values():
        if root.op != "ind" and moments.is_integrable(root, root**2):
            yield moments.expect(_centred(moments, root) ** 2)


def _discriminant(moments: Moments, a: Term, b: Term, c: Term) -> list[Term]:
    """E(b)^2 <= E(a)*E(c), if the quadratic form with these coefficients is nowhere negative."""
    clerk, draft = moments.clerk, aside(moments.draft)
    first, middle, last = means = [moments.mean(body) for body in (a, b, c)]
    if not clerk.define(draft, *means):
        return []
    s, t = moments.parameter("s_"), moments.parameter("t_")
    form = ((s**2, first), (-(TWO * s * t), middle), (t**2, last))
    for_s = aside(draft, *inside(s, LINE))
    for_t, fact = aside(for_s, *inside(t, LINE)), relation(ZERO, "<=", weighted(form))
    if not clerk.apply(for_t, "termwise", (), "<=", form, by=clerk.pointwise):
        return []
    for_each = for_all(t.name, LINE, fact)
    if not (clerk.keep_for_all(for_s, t, LINE, for_t, fact) and clerk.keep_for_all(draft, s, LINE, for_s, for_each)):
        return []
    points = (ONE, ZERO), (ZERO, ONE), (middle, first), (last + 1, middle)  # the last is for the case E(a) == 0
    given = [moments.specialised(draft, for_all(s.name, LINE, for_each), point) for point in points]
    claim = relation(middle**2, "<=", first * last)
    return moments.kept(draft, claim) if all(given) and clerk.lemma(draft, [*filter(None, given)], claim, means) else []


def cauchy_schwarz(moments: Moments) -> Facts:
    """For covariances, and for any written monomial whose square is the product of two others."""
    bounded = [unit for unit in moments.units if len(moments.ends(unit).known) == 2]
    for u, v in combinations({key(root): root for root in (*_roots(moments), *bounded)}.values(), 2):
        if moments.is_written(u * v + u + v) and moments.is_integrable(u, v):
            x, y = _centred(moments, u), _centred(moments, v)
            yield (found := _discriminant(moments, x**2, x * y, y**2))
            spreads = [fact for own in (u, v) for fact in _popoviciu(moments, own)]
            yield found + spreads + moments.expect(x**2) + moments.expect(y**2) if spreads else []
    units = [ONE, *moments.units]
    for middle in units:
        square = [key(monomial.term) for _, monomial in polynomial(middle**2, moments.outcome.name)]
        for a, c in combinations([unit for unit in units if unit is not middle], 2):
            if square == [key(monomial.term) for _, monomial in polynomial(a * c, moments.outcome.name)]:
                yield _discriminant(moments, a, middle, c) if a is not ONE else []


def tangent(moments: Moments, target: Term, value: Term, others: list[Term]) -> list[Term]:
    """Compare the mean of the target with a function of some other means, by that function's tangent plane there."""
    means = {variable(f"z_{place}_"): moments.mean(body) for place, body in enumerate(others)}
    general, at = put(value, {mean: z for z, mean in means.items()}), {z.name: mean for z, mean in means.items()}
    positive = FormalAlgebra(context_of(tuple(relation(z, ">", ZERO) for z in means)))
    slopes = [collected(folded(derivative(general, z.name))) for z in means]
    slopes = [substitute(positive.expanded(own) if _has_roots(own) else own, at) for own in slopes]
    plane = value + combination((slope, _centred(moments, body)) for slope, body in zip(slopes, others))
    if not moments.clerk.define(moments.draft, value, *slopes):
        return []
    return moments.expect(target - plane) or moments.expect(plane - target)


def _has_roots(term: Term) -> bool:
    return any(part.op == "pow" and (literal(part.exponent) or fmpq(0)).q > 1 for part in subterms(term))


def jensen(moments: Moments) -> Facts:
    """A written body is a convex or concave function of one or two others."""
    for target in moments.bodies:
        others = [body for body in moments.everything if body.size < target.size]
        for chosen in (*combinations(others, 1), *combinations(others, 2)):
            value = put(target, {body: moments.mean(body) for body in chosen})
            is_curved = len(moments.monomials(target)) == 1 and target.op not in ("ind", "abs", "min", "max")
            if (
                is_curved
                and not moments.moves(value)
                and len(means_in(value)) >= len(chosen)
                and not _is_square(target)
            ):
                yield tangent(moments, target, value, list(chosen)) if moments.is_integrable(*chosen) else []
                break


def _is_square(body: Term) -> bool:
    return (
        body.op == "pow" and body.exponent is TWO or body.op == "mul" and not any(arg.op == "ln" for arg in body.args)
    )


def tangents_to(moments: Moments, link: Term) -> Facts:
    """Solve the conclusion for one of its means, and take the tangent plane of what that gives."""
    for form in branches(link):
        low, _, high = ordered(form)
        means = sorted((mean for mean in means_in(form) if mean.domain is moments.law), key=lambda mean: -mean.size)
        for mean in means if 2 <= len(means) <= 4 else ():
            if (value := isolated(high - low, mean, ZERO)) is not None:
                target, *others = (
                    body_at(own, moments.outcome) for own in (mean, *(m for m in means if m is not mean))
                )
                yield tangent(moments, target, collected(value), others)


def chords(moments: Moments) -> Facts:
    """A function of a bounded variable is compared with its chord. For the square this needs no division."""
    for part in {key(part): part for part in (*moments.variables(), *moments.everything)}.values():
        functions = [body for body in moments.everything if body is not part and moments.at(body, part, ZERO)]
        functions = [body for body in functions if body.op != "ind" and moments.monomials(body) != [part]]
        low, high = moments.ends(part) if functions else (None, None)
        if low is None or high is None:
            continue
        if moments.is_written(part**2):
            yield moments.expect((part - low) * (high - part)) + _popoviciu(moments, part)
        for body in functions:
            if len(moments.monomials(body - part**2)) > 1 or body.op != "pow":
                left, right = (folded(put(body, {part: end})) for end in (low, high))
                gap = (high - part) * left + (part - low) * right - (high - low) * body
                yield moments.expect(gap) or moments.expect(-gap)


def _popoviciu(moments: Moments, part: Term) -> list[Term]:
    """The variance of a bounded term is at most its mean square distance from the midpoint."""
    low, high = moments.ends(part)
    if low is None or high is None:
        return []
    middle, mean = (low + high) / 2, moments.mean(part)
    body = (high - part) * (part - low) + (mean - middle) ** 2
    return moments.expect(body, moments.beside_ends(part))


def parabolas(moments: Moments) -> Facts:
    """The usual bounds on exp(y) by 1 + y + c*y^2, for y <= 0 and for y <= 1."""
    for body in moments.everything:
        if body.op == "exp" and moments.ends(y := body.argument).high and moments.is_integrable(y, y**2):
            for c, end in ((ONE / 2, ZERO), (E - 2, ONE)):
                yield moments.by_lemma(c * y**2 + y + 1 - body, relation(y, "<=", end), y)


def multipliers(moments: Moments, link: Term, hypotheses: list[Term]) -> Facts:
    """The conclusion's gap may exceed the sum of the hypotheses' gaps at each outcome."""
    gaps = [high - low for low, sign, high in map(ordered, (link, *hypotheses)) if sign != "!="]
    gap = combination((-ONE if place else ONE, own) for place, own in enumerate(gaps))
    means = [mean for mean in means_in(gap) if mean.domain is moments.law]
    if len(gaps) > 1 and not means_in(*(weight for weight, _ in linear(gap, means.__contains__).pairs)):
        yield moments.expect(put(gap, {mean: body_at(mean, moments.outcome) for mean in means}))


def associations(moments: Moments) -> Facts:
    """A variable and a monotone function of it are correlated."""
    for part, body in permutations(moments.units, 2):
        if moments.is_written(part * body) and (value := moments.at(body, part, moments.mean(part))):
            spread = _centred(moments, part) * (body - value)
            if moments.clerk.define(moments.draft, value):
                yield moments.expect(spread) or moments.expect(-spread)


def kinks(moments: Moments) -> Facts:
    """An absolute value or a maximum lies above each of its branches, and a minimum below."""
    found = []
    for body in moments.bodies:
        for branch in (
            (body.argument, -body.argument) if body.op == "abs" else body.args if body.op in ("min", "max") else ()
        ):
            if moments.is_integrable(branch):
                found += moments.expect(branch - body if body.op == "min" else body - branch)
    yield found


def comparisons(moments: Moments) -> Facts:
    """One body lies below another, or below its negative."""
    for a, b in permutations(moments.bodies[:4], 2):
        if (b.op in ("abs", "max", "ind") or a.op in ("min", "ind")) and a.op != "entry":
            yield moments.expect(b - a) + (moments.expect(b + a) if b.op == "abs" else [])


def cells(moments: Moments) -> Facts:
    """No intersection of some events and the complements of the others has a negative chance, and some are empty."""
    flags = [
        base for unit in moments.units for _, own in polynomial(unit, moments.outcome.name) for base, _ in own.powers
    ]
    flags = list({key(flag): flag for flag in flags if flag.op == "ind" and flag.argument.op == "chain"}.values())
    if 2 <= len(flags) <= MAX_EVENTS:
        found = []
        for cell in map(product_of, product(*((flag, ONE - flag) for flag in flags))):
            found += moments.expect(cell)
            if (
                len(moments.variables()) < len(flags)
                or any(len(own.argument.free) > 1 for own in flags)
                or _is_compared(flags)
            ):
                found += moments.expect(-cell)
        yield found


def _is_compared(flags: list[Term]) -> bool:
    return any(flag.argument.right is not ZERO for flag in flags)


def symmetries(moments: Moments) -> Facts:
    for body in moments.units:
        draft, mean = aside(moments.draft), moments.mean(body)
        for other in list(mirrored(moments.clerk, draft, mean)) if moments.clerk.define(draft, mean) else ():
            found = moments.kept(draft.fork(), relation(mean, "==", other))
            if body.op == "ind":  # the two events may cover the space, or be disjoint
                both = body + body_at(other, moments.outcome) - 1
                found += moments.expect(both) + moments.expect(-both)
            yield found


def vanishing(moments: Moments) -> Facts:
    """If a body that is not negative has the mean 0, so has every body that is 0 wherever it is."""
    clerk, draft = moments.clerk, aside(moments.draft)
    squares = [_centred(moments, root) ** 2 for root in _roots(moments) if moments.is_written(root)]
    for body in (*(body for body in moments.bodies if moments.ends(body).low is not None), *squares):
        mean = moments.mean(body)
        if not clerk.define(draft, mean):
            continue
        value = moments.expander(draft, mean)
        is_zero = draft.have(relation(value, "==", ZERO), clerk.quickly) and clerk.chain(draft, mean, value, ZERO)
        if is_zero and draft.have(
            for_all(moments.outcome.name, moments.law, relation(body, ">=", ZERO)), clerk.pointwise
        ):
            others = [moments.mean(other) for other in moments.everything]
            others += [moments.mean(ONE - other) for other in moments.units if other.op == "ind"]
            shown = [other for other in others if clerk.apply(draft, "negligible", mean, other, by=clerk.pointwise)]
            yield [fact for other in shown for fact in moments.kept(draft.fork(), relation(other, "==", ZERO))]
