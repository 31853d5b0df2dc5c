"""The kernel's expanded normal forms, rewritten as a person would write them. The kernel confirms each factoring."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, reduce

from flint import fmpq

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.polynomials import NOUGHT, UNITY, Poly, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import ANY, MIRRORED, NON_POSITIVE, among
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, ZERO, E, Term, call, rational, relation

_LARGEST = 3000  # nodes of a term that is worth the trouble
_VALUES = {call("ln", 1): ZERO, call("ln", E): ONE, call("sqrt", 0): ZERO, call("sqrt", 1): ONE, call("cos", 0): ONE}
_VALUES |= {call(name, 0): ZERO for name in ["sin", "tan", "asin", "atan", "sinh", "tanh", "erf", "abs"]}

Product = tuple[fmpq, dict[Term, int]]  # a number, and the power of each other factor


def neat(term: Term, context: Context) -> Term:
    """The shortest of some equal ways to write a term."""
    if term.size > _LARGEST:
        return term
    with suppress(Rejected):
        value = context.normal(term)
        forms = [tidy(term), tidy(_factored(value, context)), tidy(_spread(value, context))]
        for form in sorted(forms, key=lambda form: form.size * (0.8 if form is forms[0] else 1)):
            with suppress(Rejected):
                if form is term or context.normal(form - term).is_zero:
                    return form
    return tidy(term)


def factored(term: Term, context: Context) -> Term:
    """As a product, even if that is longer, since a product shows its sign."""
    with suppress(Rejected):
        if term.size <= _LARGEST:
            form = tidy(_factored(context.normal(term), context))
            return form if context.normal(form - term).is_zero else term
    return term


def balanced(link: Term) -> Term:
    """`a - b < 0` as `a < b`, with a variable to the left of a constant."""
    if link.op != "chain" or len(link.args) != 2 or link.args[1] is not ZERO:
        return link
    parts = _summands(tidy(link.args[0]), fmpq(1))
    left = _sum([(number, powers) for number, powers in parts if number > 0])
    right = _sum([(-number, powers) for number, powers in parts if number < 0])
    moving = [part for part in parts if any(base.free for base in part[1])]
    if len(moving) == 1 and len(parts) > 1:  # x + 1 < 0 as x < -1
        number, powers = moving[0]
        rest = _sum([(-other / number, its) for other, its in parts if its is not powers])
        return relation(_product(fmpq(1), powers), link.label[0] if number > 0 else MIRRORED[link.label[0]], rest)
    if right.free and not left.free:
        return relation(right, MIRRORED[link.label[0]], left)
    return relation(left, link.label[0], right)


@lru_cache(maxsize=1 << 14)
def tidy(term: Term) -> Term:
    """With numbers gathered, like terms and factors merged, and no needless bracket."""
    if not term.args:
        return term
    term = Term(term.op, tuple(map(tidy, term.args)), term.label)
    if term.op in ("add", "sub", "neg", "mul", "div", "pow", "exp"):
        return _sum(_summands(term, fmpq(1)))
    return _VALUES.get(term, term)


def _summands(term: Term, sign: fmpq) -> list[Product]:
    if term.op in ("add", "sub"):
        return _summands(term.args[0], sign) + _summands(term.args[1], sign if term.op == "add" else -sign)
    if term.op == "neg":
        return _summands(term.args[0], -sign)
    powers: dict[Term, int] = {}
    number = sign * _gather(term, 1, powers)
    if (
        len(powers) == 1
        and abs(number) == 1
        and (only := next(iter(powers))).op in ("add", "sub")
        and powers[only] == 1
    ):
        return _summands(only, number)
    return [(number, powers)]


def _gather(term: Term, power: int, powers: dict[Term, int]) -> fmpq:
    """Enter the factors of term^power, and return its number."""
    if term.op == "number" and (term.label != 0 or power > 0):
        return fmpq(term.label) ** power
    if term.op == "neg":
        return _gather(term.args[0], power, powers) * fmpq(-1) ** power
    if term.op in ("mul", "div"):
        return _gather(term.args[0], power, powers) * _gather(term.args[1], power * (-1) ** (term.op == "div"), powers)
    if term.op == "pow" and (n := literal(term.args[1])) is not None and n.q == 1 and 0 < abs(n * power) <= 64:
        return _gather(term.args[0], power * int(n), powers)
    powers[term] = powers.get(term, 0) + power
    return fmpq(1)


def _sum(parts: Iterable[Product]) -> Term:
    like: dict[frozenset[tuple[Term, int]], Product] = {}
    for number, powers in parts:
        powers = _one_exponential(_roots_cancelled(powers))
        key = frozenset(powers.items())
        like[key] = like.get(key, (0,))[0] + number, powers
    kept = [part for part in like.values() if part[0] != 0]
    if not kept:
        return ZERO
    number, powers = kept.pop(next((k for k, (number, _) in enumerate(kept) if number > 0), 0))
    whole = _product(number, powers)
    for number, powers in kept:
        whole = call("add" if number > 0 else "sub", whole, _product(abs(number), powers))
    return whole


def _roots_cancelled(powers: dict[Term, int]) -> dict[Term, int]:
    """sqrt(x)/x as 1/sqrt(x)."""
    merged = dict(powers)
    for base, power in powers.items():
        if base.op == "sqrt" and power == 1 and powers.get(base.args[0], 0) < 0:
            merged[base], merged[base.args[0]] = -1, powers[base.args[0]] + 1
    return merged


def _one_exponential(powers: dict[Term, int]) -> dict[Term, int]:
    rest = {base: power for base, power in powers.items() if base.op != "exp" and power}
    exponents = [part for b, power in powers.items() if b.op == "exp" for part in _summands(b.args[0], fmpq(power))]
    exponent = _sum(exponents)
    if exponent is ONE:
        rest[E] = rest.get(E, 0) + 1
    elif exponent is not ZERO:
        rest[call("exp", exponent)] = 1
    return rest


def _product(number: fmpq, powers: dict[Term, int]) -> Term:
    def place(base: Term) -> int:
        return 0 if not base.args else 1 if base.op in ("add", "sub") else 2

    def side(whole: int, direction: int) -> Term:
        bases = sorted((base for base in powers if powers[base] * direction > 0), key=place)
        factors = [base if abs(powers[base]) == 1 else base ** abs(powers[base]) for base in bases]
        first, *rest = [rational(abs(whole))] * (abs(whole) != 1 or not factors) + factors
        return reduce(Term.__mul__, rest, first if whole > 0 else -first)

    if number.q >= 50 and 10**6 % number.q == 0:  # 0.743 rather than 743/1000
        number, powers = fmpq(1 if number > 0 else -1), {Term("number", (), abs(number)): 1, **powers}
    top, bottom = side(number.p, 1), side(number.q, -1)
    return top if bottom is ONE else top / bottom


def _factored(value: Ratio, context: Context) -> Term:
    if value.is_zero:
        return ZERO
    number, factors = factor(value.top)
    written = []
    for base, power in (*factors, *((base, -power) for base, power in value.bottom)):
        turned = among(context.sign(base), NON_POSITIVE)  # 1 - q rather than q - 1
        written.append((-base if turned else base, power))
        number *= (-1) ** abs(power * turned)
    for place, (base, power) in enumerate(written):
        if number < 0 and power % 2 and len(base) > 1 and context.sign(base) == ANY:
            number, written[place] = -number, (-base, power)
    return reduce(Term.__mul__, [_collected(base, context) ** power for base, power in written], rational(number))


def _spread(value: Ratio, context: Context) -> Term:
    """Each logarithm or exponential with a coefficient of its own."""
    return _collected(value.top, context, Ratio(UNITY, value.bottom))


def _collected(poly: Poly, context: Context, scale: Ratio | None = None) -> Term:
    groups: dict[Poly, Poly] = {}
    for number, monomial in poly.monomials():
        special = UNITY
        for atom, root in monomial.generators:
            if atom.term.op != "variable":
                special *= Poly.of(atom, root) ** (len(monomial.coefficients(atom)) - 1)
        groups[special] = groups.get(special, NOUGHT) + divmod(monomial, special)[0].times(number)
    if set(groups) == {UNITY} and scale is None:
        return poly.term
    parts = []
    for function, coefficient in _merged_logarithms(groups, context):
        weight = Ratio(coefficient) * (scale or Ratio(UNITY))
        plain = all(atom.term.op == "variable" for base, _ in weight.bottom for atom, _ in base.generators)
        forms = [weight.term, _factored(weight, context)] if plain else [weight.term]
        form = min(map(tidy, forms), key=lambda form: form.size)
        negative = form.op in ("add", "sub") and all(number < 0 for number, _ in _summands(form, fmpq(1)))
        parts.append(-(tidy(-form) * function) if negative else form * function)
    return reduce(Term.__add__, parts) if parts else ZERO


def _merged_logarithms(groups: dict[Poly, Poly], context: Context) -> list[tuple[Term, Poly]]:
    """c ln(a) - c ln(b) becomes c ln(a/b)."""
    arguments: dict[Poly, Term] = {}
    others = []
    for special, coefficient in groups.items():
        if special.term.op != "ln":
            others.append((special.term, coefficient))
        elif coefficient in arguments:
            arguments[coefficient] *= special.term.args[0]
        elif -coefficient in arguments:
            arguments[-coefficient] /= special.term.args[0]
        else:
            arguments[coefficient] = special.term.args[0]
    logarithms = []
    for coefficient, inside in arguments.items():
        turned = inside.op == "div" and among(context.sign(coefficient), NON_POSITIVE)
        logarithms.append((call("ln", ONE / inside), -coefficient) if turned else (call("ln", inside), coefficient))
    return logarithms + others
