"""The kernel's expanded normal forms, rewritten as a person would write them. The kernel confirms each factoring."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce

from flint import fmpq

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.polynomials import Poly, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import ANY, MIRRORED, NON_POSITIVE, among
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import ONE, ZERO, Term, call, rational, relation

from .simplify import collected, product_of, products_in, sum_of

_LARGEST = 3000  # nodes of a term that is worth the trouble


def shortest(term: Term, context: Context) -> Term:
    """The shortest of some equal ways to write a term."""
    if term.size > _LARGEST:
        return term
    with suppress(Rejected):
        value = context.normal(term)
        forms = [collected(term), collected(_factored(value, context)), collected(_spread(value, context))]
        for form in sorted(forms, key=lambda form: form.size * (0.8 if form is forms[0] else 1)):
            with suppress(Rejected):
                if form is term or context.normal(form - term).is_zero:
                    return form
    return collected(term)


def factored(term: Term, context: Context) -> Term:
    """As a product, even if that is longer, since a product shows its sign."""
    with suppress(Rejected):
        if term.size <= _LARGEST:
            form = collected(_factored(context.normal(term), context))
            return form if context.normal(form - term).is_zero else term
    return term


def balanced(link: Term) -> Term:
    """`a - b < 0` as `a < b`, with a variable to the left of a constant."""
    if link.op != "chain" or len(link.sides) != 2 or link.right is not ZERO:
        return link
    parts = products_in(collected(link.left), fmpq(1))
    left = sum_of([(number, powers) for number, powers in parts if number > 0])
    right = sum_of([(-number, powers) for number, powers in parts if number < 0])
    moving = [part for part in parts if any(base.free for base in part[1])]
    if len(moving) == 1 and len(parts) > 1:  # x + 1 < 0 as x < -1
        number, powers = moving[0]
        rest = sum_of([(-other / number, its) for other, its in parts if its is not powers])
        return relation(product_of(fmpq(1), powers), link.sign if number > 0 else MIRRORED[link.sign], rest)
    if right.free and not left.free:
        return relation(right, MIRRORED[link.sign], left)
    return relation(left, link.sign, right)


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
    return reduce(Term.__mul__, [_by_function(base, context) ** power for base, power in written], rational(number))


def _spread(value: Ratio, context: Context) -> Term:
    """Each logarithm or exponential with a coefficient of its own."""
    return _by_function(value.top, context, Ratio(Poly.ONE, value.bottom))


def _by_function(poly: Poly, context: Context, scale: Ratio | None = None) -> Term:
    groups: dict[Poly, Poly] = {}
    for number, monomial in poly.monomials():
        special = Poly.ONE
        for atom, root in monomial.generators:
            if atom.term.op != "variable":
                special *= Poly.of(atom, root) ** (len(monomial.coefficients(atom)) - 1)
        groups[special] = groups.get(special, Poly.ZERO) + divmod(monomial, special)[0].times(number)
    if set(groups) == {Poly.ONE} and scale is None:
        return poly.term
    parts = []
    for function, coefficient in _merged_logarithms(groups, context):
        weight = Ratio(coefficient) * (scale or Ratio(Poly.ONE))
        plain = all(atom.term.op == "variable" for base, _ in weight.bottom for atom, _ in base.generators)
        forms = [weight.term, _factored(weight, context)] if plain else [weight.term]
        form = min(map(collected, forms), key=lambda form: form.size)
        negative = form.op in ("add", "sub") and all(number < 0 for number, _ in products_in(form, fmpq(1)))
        parts.append(-(collected(-form) * function) if negative else form * function)
    return reduce(Term.__add__, parts) if parts else ZERO


def _merged_logarithms(groups: dict[Poly, Poly], context: Context) -> list[tuple[Term, Poly]]:
    """c ln(a) - c ln(b) becomes c ln(a/b)."""
    arguments: dict[Poly, Term] = {}
    others = []
    for special, coefficient in groups.items():
        if special.term.op != "ln":
            others.append((special.term, coefficient))
        elif coefficient in arguments:
            arguments[coefficient] *= special.term.argument
        elif -coefficient in arguments:
            arguments[-coefficient] /= special.term.argument
        else:
            arguments[coefficient] = special.term.argument
    logarithms = []
    for coefficient, inside in arguments.items():
        turned = inside.op == "div" and among(context.sign(coefficient), NON_POSITIVE)
        logarithms.append((call("ln", ONE / inside), -coefficient) if turned else (call("ln", inside), coefficient))
    return logarithms + others
