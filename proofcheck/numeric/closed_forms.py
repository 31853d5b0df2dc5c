"""Guesses at a closed form for a number, by lattice reduction or by SymPy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, ctx, fmpq, fmpz, fmpz_mat

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import literal, ln
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ONE, PI, TWO, ZERO, E, Term, call, rational
from proofcheck.symbolic.simplify import build, folded

from .numbers import length
from .with_arb import constant, fraction, magnitude


def simplified(term: Term) -> Term:
    """SymPy's proposal for a shorter spelling of a term without variables."""
    import sympy

    from proofcheck.syntax.symbolic import from_sympy, to_sympy

    with suppress(ValueError, Rejected):
        if 12 < length(term) < 300:
            proposal = from_sympy(sympy.simplify(to_sympy(term)))
            return min(term, proposal, key=length) if constant(proposal).overlaps(constant(term)) else term
    return term


_BASES = [ln(TWO), PI, E, ONE / PI, ONE / E, ONE / ln(TWO), PI**2, ONE / PI**2, ln(rational(3)), E**2]
_SUMMANDS = [(ln(TWO), ln(rational(3))), (PI, ln(TWO)), (E, ONE / E), (E, E**2), (PI, ONE / PI), (PI, PI**2)]


def _relation(values: list[arb], digits: int) -> list[fmpz] | None:
    """Small integers that combine the values to 0, if they are too small for that to be chance."""
    scale = fmpq(10) ** digits
    rows = [[int(j == k) for j in range(len(values))] + [(fraction(v) * scale).floor()] for k, v in enumerate(values)]
    *found, rest = fmpz_mat(rows).lll().tolist()[0]
    size = max(abs(whole) for whole in found)
    return found if size ** len(values) * 10**5 < scale and abs(rest) <= 50 * size else None


def _ratio(value: arb, digits: int) -> Term | None:
    if not value.is_finite() or not -60 < magnitude(value) < 60 or not (found := _relation([value, arb(1)], digits)):
        return None
    return rational(fmpq(-found[1], found[0])) if found[0] else None


def _linear(a: fmpz, b: fmpz, base: Term) -> Term:
    """a + b*base, without a leading minus sign if that can be helped."""
    first, second = rational(abs(a)), build("mul", rational(abs(b)), base)
    if b * a >= 0:
        return build("add", first, second) if a + b >= 0 else build("neg", build("add", first, second))
    return first - second if a > 0 else second - first


def _times(ratio: fmpq, base: Term) -> Term:
    top, bottom = (ONE, base.right) if base.op == "div" else (base, ONE)
    return build("div", build("mul", rational(ratio.p), top), build("mul", rational(ratio.q), bottom))


def closed_forms(value: arb, digits: int) -> list[Term]:
    """Short terms that agree with a value to that many digits, the shortest first. They are guesses."""
    if abs(value) < arb(10) ** -digits:
        return [ZERO]
    if abs(magnitude(value)) > 60:
        return []
    with ctx.workprec(4 * digits + 128):
        if ratio := _ratio(value, digits):
            return [ratio]
        forms = {folded(form) for form in _forms(value.mid(), digits)}
        close = [form for form in forms if abs(constant(form, ctx.prec) / value - 1) < arb(10) ** (4 - digits)]
    return sorted(close, key=lambda form: (length(form), form.size, show(form)))


def _forms(value: arb, digits: int) -> Iterator[Term]:
    sign = rational(1 if value > 0 else -1)
    for base in [ONE, *_BASES]:
        known = constant(base, ctx.prec)
        for degree in (1, 2, 3, 4) if base is ONE else (1, 2):
            if found := _relation([abs(value) ** degree, known], digits):
                root = build("pow", _times(fmpq(-found[1], found[0] or 1), base), rational(fmpq(1, degree)))
                yield root if value > 0 else -root
        if base is not ONE and base.op != "div" and (found := _relation([value, value * known, arb(1), known], digits)):
            a, b, c, d = found if constant(_linear(found[0], found[1], base)) > 0 else [-whole for whole in found]
            if a * d != b * c:
                yield _linear(-c, -d, base) / _linear(a, b, base)
    if (found := _relation([value**2, value, arb(1)], digits)) and found[0]:
        a, b, c = found if found[0] > 0 else [-whole for whole in found]
        if (square := b * b - 4 * a * c) > 0:
            outer = next(k for k in range(200, 0, -1) if square % (k * k) == 0)
            common, radical = b.gcd(outer).gcd(2 * a), call("sqrt", rational(square // outer**2))
            for side in (1, -1):
                yield _linear(-b // common, side * outer // common, radical) / rational(2 * a // common)
    if ratio := _ratio(abs(value).log(), digits):
        yield sign * call("exp", ratio)
    for name, inverse in (("ln", arb.exp), ("atan", arb.tan), ("acos", arb.cos), ("asin", arb.sin)):
        if abs(value) < 40 and (ratio := _ratio(inverse(value), digits)):
            yield _logarithm(ratio) if name == "ln" else call(name, ratio)
    yield from _products(value, digits)
    for bases in _SUMMANDS:
        found = _relation([value, arb(1), *(constant(base, ctx.prec) for base in bases)], digits)
        if found and found[0]:
            yield _sum([(fmpq(-whole, found[0]), base) for whole, base in zip(found[1:], (ONE, *bases))])


def _sum(parts: list[tuple[fmpq, Term]]) -> Term:
    result = ZERO
    for ratio, base in sorted(parts, key=lambda part: part[0] < 0):
        result = build("add" if ratio > 0 else "sub", result, _times(abs(ratio), base))
    return result


def _products(value: arb, digits: int) -> Iterator[Term]:
    """Products of rational powers of 2, 3, pi and e."""
    bases = [TWO, rational(3), PI, E]
    found = _relation([abs(value).log(), *(constant(base, ctx.prec).log() for base in bases)], digits)
    if found and found[0]:
        sides = [ONE, ONE]
        for whole, base in zip(found[1:], bases):
            power = fmpq(-whole, found[0])
            sides[int(power < 0)] = build("mul", sides[int(power < 0)], build("pow", base, rational(abs(power))))
        yield (sides[0] if value > 0 else -sides[0]) / sides[1]


def _logarithm(ratio: Term) -> Term:
    """4*ln(2) rather than ln(16)."""
    roots = ((power, build("pow", ratio, rational(fmpq(1, power)))) for power in range(16, 0, -1))
    return next(rational(power) * ln(root) for power, root in roots if literal(root) is not None)
