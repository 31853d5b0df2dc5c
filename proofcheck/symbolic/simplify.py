"""The simplifier. What it returns equals the term wherever that is defined, but may have lost a pole.

`build` has the rules for one operation. `folded` applies them throughout a term, and `collected` also merges like terms
and like factors. `normal_form` is the kernel's own, which multiplies everything out.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, reduce

from flint import arb, ctx, fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.intervals import LINE, Encloser, Interval
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import HALF, exp, literal, ln
from proofcheck.kernel.language.terms import ONE, ZERO, E, Term, call, fold, rational, subterms, variable

MINUS_ONE = -ONE
Product = tuple[fmpq, dict[Term, int]]  # a number, and the power of each other factor

_EXACT: dict[str, Callable[..., fmpq | None]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": lambda a, b: a / b if b else None,
    "neg": operator.neg,
    "abs": abs,
    "floor": lambda a: fmpq(a.floor()),
    "ceil": lambda a: fmpq(a.ceil()),
    "min": min,
    "max": max,
}
_KNOWN_VALUES = {ln(ONE): ZERO, ln(E): ONE, exp(ZERO): ONE, exp(ONE): E, call("cos", 0): ONE}
_KNOWN_VALUES |= {call(name, 0): ZERO for name in ["sin", "tan", "asin", "atan", "sinh", "tanh", "erf"]}


# Constants


@lru_cache(maxsize=1 << 10)
def _enclosure(term: Term) -> Interval:
    try:
        with ctx.workprec(256):
            return LINE if term.free else Encloser({})(term)
    except Rejected:
        return LINE


def is_negative(term: Term) -> bool:
    """Whether it is a constant that is certainly below 0."""
    return bool(_enclosure(term)[1] < 0)


def _exact_power(base: fmpq, power: fmpq) -> fmpq | None:
    if base.height_bits() * abs(power) > 64 or power.q > 64 or base < 0 and power.q > 1 or base == 0 and power <= 0:
        return None
    root = fmpq(base.p.root(int(power.q)), base.q.root(int(power.q))) if power.q > 1 else base
    return root**power.p if root**power.q == base else None


def _exact_value(op: str, values: list[fmpq]) -> fmpq | None:
    if op in ("pow", "sqrt"):
        return _exact_power(values[0], values[1] if op == "pow" else fmpq(1, 2))
    return _EXACT[op](*values) if op in _EXACT and all(value.height_bits() < 4000 for value in values) else None


def _chosen(term: Term) -> Term:
    """abs, min, max, floor or ceil of constants, when their values make the choice plain."""
    if term.op == "abs":
        low, high = _enclosure(term.argument)
        return term.argument if low > 0 else -term.argument if high < 0 else term
    if term.op in ("min", "max"):
        return next((arg for arg in term.args if all(_wins(term.op, arg, other) for other in term.args)), term)
    low, high = _enclosure(term)
    return rational(low.unique_fmpz()) if low == high and abs(low) < arb(2) ** 200 else term


def _wins(op: str, a: Term, b: Term) -> bool:
    small, large = (a, b) if op == "min" else (b, a)
    return a is b or bool(_enclosure(small)[1] <= _enclosure(large)[0])


# One operation


def build(op: str, *args: Term) -> Term:
    """Like `call`, with constants folded, and with no needless 0, 1 or minus sign."""
    if op == "neg" and args[0].op == "number" and args[0] is not ZERO:
        return -args[0]  # a decimal stays one
    values = [value for arg in args if (value := literal(arg)) is not None]
    if len(values) == len(args) and (value := _exact_value(op, values)) is not None:
        return rational(value)
    a, b = args[0], args[-1]
    if op in ("add", "sub") and b is ZERO or op in ("mul", "div", "pow") and b is ONE or op == "div" and a is ZERO:
        return a
    if op == "add" and a is ZERO or op == "mul" and a is ONE:
        return b
    if op == "sub" and a is b or op == "mul" and ZERO in args:
        return ZERO
    if op == "pow" and b in (ZERO, HALF):
        return call("sqrt", a) if b is HALF else ONE
    if (term := _with_fewer_signs(op, a, b)) is not None:
        return term
    term = Term(op, args)
    is_choice = op in ("abs", "min", "max", "floor", "ceil") and not term.free
    return _chosen(term) if is_choice else _KNOWN_VALUES.get(term, term)


def _with_fewer_signs(op: str, a: Term, b: Term) -> Term | None:
    if op == "neg":
        if a.op == "div" and a.left.op in ("neg", "sub"):
            return build("div", build("neg", a.left), a.right)
        return build("sub", a.right, a.left) if a.op == "sub" else a.argument if a.op == "neg" else None
    if op == "sub" and a is ZERO or op == "mul" and a is MINUS_ONE:
        return build("neg", b)
    if op in ("mul", "div") and b is MINUS_ONE:
        return build("neg", a)
    if op == "add" and b.op == "neg":
        return build("sub", a, b.argument)
    return build("div", build("neg", a), b.argument) if op == "div" and b.op == "neg" else None


def without_sign(term: Term) -> tuple[int, Term]:
    """1 or -1, and what is left of a product once its factors have lost their minus signs."""
    if term.op == "neg":
        sign, size = without_sign(term.argument)
        return -sign, size
    if term.op in ("mul", "div"):
        (first, a), (second, b) = map(without_sign, term.args)
        return first * second, build(term.op, a, b)
    return 1, term


# Whole terms


def _rebuilt(term: Term, args: list[Term]) -> Term:
    """Entries, binders and conditions have no rules."""
    return build(term.op, *args) if args and term.label is None else Term(term.op, tuple(args), term.label)


def folded(term: Term, values: Mapping[str, Term] | None = None) -> Term:
    """With values put for some variables, none of which may be bound in the term, and with constants folded."""
    memo = {variable(name): values[name] for name in term.free if name in values} if values else {}
    return fold(term, lambda node, args: _rebuilt(node, args) if args else node, memo)


def summands(term: Term) -> list[Term]:
    """The pieces that a term adds or subtracts, without their signs."""
    return [piece for arg in term.args for piece in summands(arg)] if term.op in ("add", "sub", "neg") else [term]


def addends(term: Term) -> list[Term]:
    """The pieces between its plus signs. A difference stays whole."""
    return [piece for arg in term.args for piece in addends(arg)] if term.op == "add" else [term]


def has_gamma(term: Term) -> bool:
    """The normal forms of these functions are not for people to read."""
    return any(part.op in ("gamma", "factorial", "binomial") for part in subterms(term))


@lru_cache(maxsize=1 << 14)
def normal_form(term: Term) -> Term:
    """The kernel's normal form, if the term has one under no hypotheses."""
    try:
        return term if has_gamma(term) else context_of(()).normal(term).term
    except Rejected:
        return term


@lru_cache(maxsize=1 << 14)
def collected(term: Term) -> Term:
    """With numbers gathered, like terms and factors merged, and no needless bracket."""
    if not term.args:
        return term
    args = list(map(collected, term.args))
    if term.op in ("add", "sub", "neg", "mul", "div", "pow", "exp"):
        return sum_of(products_in(call(term.op, *args), fmpq(1)))
    return _rebuilt(term, args)


def products_in(term: Term, sign: fmpq) -> list[Product]:
    """The summands of sign*term, each as a number and its other factors."""
    if term.op in ("add", "sub"):
        return products_in(term.left, sign) + products_in(term.right, sign if term.op == "add" else -sign)
    if term.op == "neg":
        return products_in(term.argument, -sign)
    powers: dict[Term, int] = {}
    number = sign * _gather(term, 1, powers)
    if (
        len(powers) == 1
        and abs(number) == 1
        and (only := next(iter(powers))).op in ("add", "sub")
        and powers[only] == 1
    ):
        return products_in(only, number)
    return [(number, powers)]


def _gather(term: Term, power: int, powers: dict[Term, int]) -> fmpq:
    """Enter the factors of term^power, and return its number."""
    if term.op == "number" and (term.value != 0 or power > 0):
        return fmpq(term.value) ** power
    if term.op == "neg":
        return _gather(term.argument, power, powers) * fmpq(-1) ** power
    if term.op in ("mul", "div"):
        return _gather(term.left, power, powers) * _gather(term.right, power * (-1) ** (term.op == "div"), powers)
    if term.op == "pow" and (n := literal(term.exponent)) is not None and n.q == 1 and 0 < abs(n * power) <= 64:
        return _gather(term.base, power * int(n), powers)
    powers[term] = powers.get(term, 0) + power
    return fmpq(1)


def sum_of(parts: Iterable[Product]) -> Term:
    """With like terms merged, and a positive one first."""
    like: dict[frozenset[tuple[Term, int]], Product] = {}
    for number, powers in parts:
        powers = _one_exponential(_roots_cancelled(powers))
        key = frozenset(powers.items())
        like[key] = like.get(key, (0,))[0] + number, powers
    kept = [part for part in like.values() if part[0] != 0]
    if not kept:
        return ZERO
    number, powers = kept.pop(next((k for k, (number, _) in enumerate(kept) if number > 0), 0))
    whole = product_of(number, powers)
    for number, powers in kept:
        whole = call("add" if number > 0 else "sub", whole, product_of(abs(number), powers))
    return whole


def _roots_cancelled(powers: dict[Term, int]) -> dict[Term, int]:
    """sqrt(x)/x as 1/sqrt(x)."""
    merged = dict(powers)
    for base, power in powers.items():
        if base.op == "sqrt" and power == 1 and powers.get(base.argument, 0) < 0:
            merged[base], merged[base.argument] = -1, powers[base.argument] + 1
    return merged


def _one_exponential(powers: dict[Term, int]) -> dict[Term, int]:
    rest = {base: power for base, power in powers.items() if base.op != "exp" and power}
    exponents = [part for b, power in powers.items() if b.op == "exp" for part in products_in(b.argument, fmpq(power))]
    exponent = sum_of(exponents)
    if exponent is ONE:
        rest[E] = rest.get(E, 0) + 1
    elif exponent is not ZERO:
        rest[call("exp", exponent)] = 1
    return rest


def product_of(number: fmpq, powers: dict[Term, int]) -> Term:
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
