"""Normal forms. If `normal(term)` returns, the term is defined and equals the result all over the context.

That one promise is where definedness is checked, for every rule. When a step depends on a sign that the context does
not know, the answer is `SignNeeded`, and it is for the search to prove that sign or to split on it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from contextlib import suppress
from functools import lru_cache, reduce
from math import prod

from flint import fmpq, fmpz

from proofcheck.kernel.errors import Rejected, TooLarge, require
from proofcheck.kernel.language.conditions import always_defined
from proofcheck.kernel.language.functions import definition, derivative, domain_conditions
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import (
    PI,
    Term,
    bind,
    body_at,
    call,
    fresh,
    is_aggregate,
    is_binder,
    is_opaque,
    rebuilt,
    variable,
)
from proofcheck.kernel.language.tuples import lookups

from .intervals import Interval
from .polynomials import Atom, Poly, factor, power_term
from .ratios import Ratio
from .signs import ANY, NON_NEGATIVE, NON_ZERO, NULL, POSITIVE, among, difference
from .spelling import modest


class SignNeeded(Rejected):
    """The context does not know whether `poly` has one of the `wanted` signs."""

    def __init__(self, poly: Poly, wanted: int) -> None:
        super().__init__("a sign is needed that the hypotheses do not plainly give")
        self.poly, self.wanted = poly, wanted


class DefinitionNeeded(Rejected):
    """An aggregate, such as a sum or an integral, or an indicator is not known to be defined."""

    def __init__(self, term: Term) -> None:
        super().__init__(f"this {term.op} is not known to be defined")
        self.term = term


class Undefined(Rejected):
    """At every point of the context, `term` has no value.

    This is a finding, and no mere refusal: a hypothesis with such a term proves anything.
    """

    def __init__(self) -> None:
        super().__init__("a term is undefined")
        self.term: Term | None = None


@lru_cache(maxsize=1 << 12)
def opaque_form(term: Term) -> Term:
    """The same term with standard names for its bound indices."""
    if not is_binder(term):
        return Term(term.op, tuple(map(opaque_form, term.args)), term.label)
    index = fresh("i", term.free)
    return bind(term.op, index, opaque_form(term.domain), opaque_form(body_at(term, variable(index))))


def atom_of(op: str, *args: Ratio) -> Ratio:
    """A function of normal forms that is left as it is. The caller knows that it is defined."""
    return Ratio.of(Atom(call(op, *(arg.term for arg in args))))


class Algebra(ABC):
    """Arithmetic, powers, ln and exp, on top of a context's knowledge of signs."""

    __slots__ = ()

    # What a context supplies. Each answer holds at every point of it.

    @abstractmethod
    def normal(self, term: Term) -> Ratio:
        """The normal form, as `_worked_out` gives it here or under fewer hypotheses."""

    @abstractmethod
    def sign(self, poly: Poly) -> int:
        """The signs that the polynomial may take."""

    @abstractmethod
    def range(self, term: Term) -> Interval:
        """An enclosure of the term wherever it is defined."""

    @abstractmethod
    def is_integer(self, value: Ratio) -> bool:
        """Whether it is certainly an integer."""

    @abstractmethod
    def is_defined(self, aggregate: Term) -> bool:
        """Whether an aggregate, in its `opaque_form`, certainly has a value."""

    @abstractmethod
    def special(self, op: str, args: list[Ratio]) -> Ratio:
        """The normal form of a function that this class does not know."""

    # Questions about signs

    def has_sign(self, value: Ratio, allowed: int) -> bool:
        """Whether the value certainly has one of these signs."""
        return among(self.sign(value.top), allowed)

    def ask(self, poly: Poly, wanted: int) -> None:
        """Go on only if the polynomial certainly has one of these signs."""
        if not among(self.sign(poly), wanted):
            raise SignNeeded(poly, wanted)

    def insist(self, value: Ratio, allowed: int) -> None:
        """As `ask`, when the term at hand is undefined wherever the value has another sign."""
        signs = self.sign(value.top)
        if not signs & allowed:
            raise Undefined
        if not among(signs, allowed):
            raise SignNeeded(value.top, allowed)

    def side(self, poly: Poly, strictly: bool = False) -> int:
        """1 if the polynomial is non-negative, -1 if it is non-positive; `strictly`, it must also never be 0."""
        signs = self.sign(poly)
        may_change_sign = among(NON_ZERO, signs)
        if may_change_sign or (strictly and signs & NULL):
            raise SignNeeded(poly, NON_ZERO if strictly else ANY)
        return 1 if among(signs, NON_NEGATIVE) else -1

    def oriented(self, poly: Poly, strictly: bool = False) -> Poly:
        """The absolute value."""
        return poly if self.side(poly, strictly) > 0 else -poly

    # From terms to normal forms

    def _worked_out(self, term: Term) -> Ratio:
        if term.op == "number":
            return Ratio.of(term.value)
        if term.op in ("variable", "pi"):
            return Ratio.of(Atom(term))
        require(term.sort == REAL, "expected a real term")
        require(not term.operator.shorthand, "a shorthand has no normal form")
        if is_aggregate(term) or term.op == "ind":
            if not self.is_defined(opaque_form(term)) and not always_defined(term):
                raise DefinitionNeeded(term)
            return Ratio.of(Atom(opaque_form(term)))
        args = [self.normal(arg) for arg in term.args]  # all of them: 0*ln(x) too is defined only where x > 0
        if is_opaque(term):  # such as an entry of a family, which has a value at any indices
            return self._opaque(rebuilt(term, (arg.term for arg in args)))
        if term.operator.domain:
            for gap, allowed in map(difference, domain_conditions(term)):
                self.insist(self.normal(gap), allowed)
        if defining := definition(term):
            try:
                return self.normal(defining)
            except Undefined as error:
                error.term = term  # blame what was written, and not a part of its definition
                raise
        return self._applied(term.op, args)

    def _opaque(self, term: Term) -> Ratio:
        """An entry of a tuple that is written out is looked up. Whatever else is left as it is."""
        for needs, value in lookups(term):
            with suppress(Rejected):
                if all(map(self._holds, needs)):
                    return self.normal(value)
        return Ratio.of(Atom(term))

    def _holds(self, condition: Term) -> bool:
        if condition.op == "integer":
            return self.is_integer(self.normal(condition.argument))
        gap, allowed = difference(condition)
        return self.has_sign(self.normal(gap), allowed)

    def _applied(self, op: str, args: list[Ratio]) -> Ratio:
        """An operation on normal forms that meet the conditions in its record."""
        x, y = args[0], args[-1]
        match op:
            case "add":
                return x + y
            case "sub":
                return x - y
            case "neg":
                return -x
            case "mul":
                return x * y
            case "div":
                return x * self.inverse(y)
            case "pow":
                return self.power(x, y)
            case "ln":
                return self.ln(x)
            case "exp":
                return self.exp(x)
            case "abs":
                return x if self.side(x.top) > 0 else -x
            case "max":
                return reduce(lambda a, b: a if self.side((a - b).top) > 0 else b, args)
            case "min":
                return reduce(lambda a, b: b if self.side((a - b).top) > 0 else a, args)
            case "rel_entr":
                return self._relative_entropy(x, y)
        return self.special(op, args)

    def _relative_entropy(self, a: Ratio, b: Ratio) -> Ratio:
        """For a, b >= 0: it is 0 if a = 0, and otherwise a ln(a/b), which needs b > 0."""
        if self.sign(a.top) == NULL:
            return Ratio.ZERO
        self.ask(a.top, POSITIVE)
        self.insist(b, POSITIVE)
        return a * (self.ln(a) - self.ln(b))

    # Quotients and powers

    def inverse(self, x: Ratio) -> Ratio:
        """1/x. Each factor of the top goes below the line, turned round if it is negative."""
        self.insist(x, NON_ZERO)
        number, factors = factor(x.top)
        result = Ratio.of(1 / number)
        for base, power in factors:
            side = self.side(base, strictly=True)
            result = result * _power_of_factor(base.times(side), fmpq(-power)).times(side**power)
        for base, power in x.bottom:
            result = result * Ratio(base) ** power
        return result

    def power(self, x: Ratio, y: Ratio) -> Ratio:
        """x^y. A modest rational exponent becomes a degree, and any other goes into exp(y ln |x|)."""
        exponent = y.number
        if exponent is not None and exponent.q == 1:
            try:
                return (x if exponent >= 0 else self.inverse(x)) ** int(abs(exponent))
            except TooLarge:
                if modest(exponent):
                    raise
        if self.sign(x.top) == NULL:
            return self._power_of_zero(y)
        if exponent is not None and exponent.q != 1:
            self.insist(x, NON_NEGATIVE if exponent > 0 else POSITIVE)
            if modest(exponent):
                return self._fractional_power(x, exponent)
        if self.side(x.top, strictly=True) > 0:
            return self.exp(y * self.ln(x))
        return self._power_of_negative(x, y)

    def _power_of_zero(self, y: Ratio) -> Ratio:
        """0^y is undefined for y < 0, is 1 for y = 0, and is 0 for y > 0."""
        self.insist(y, NON_NEGATIVE)
        if self.sign(y.top) == NULL:
            return Ratio.ONE
        self.side(y.top, strictly=True)
        return Ratio.ZERO

    def _power_of_negative(self, x: Ratio, y: Ratio) -> Ratio:
        """For x < 0, x^y is defined just where y is an integer, and is then cos(pi y) |x|^y."""
        if self.is_integer(y):
            return self.special("cos", [y * self.normal(PI)]) * self.exp(y * self.ln(-x))
        if y.constant and self.is_never_integer(y):
            raise Undefined
        raise Rejected("a negative base needs an exponent that is known to be an integer")

    def is_never_integer(self, value: Ratio) -> bool:
        """Whether it certainly lies above its floor."""
        return self.sign((value - self.special("floor", [value])).top) == POSITIVE

    def _fractional_power(self, x: Ratio, exponent: fmpq) -> Ratio:
        """For x >= 0, x^r = |x|^r is the product of the r-th powers of its factors' absolute values."""
        result = Ratio.ONE
        for base, multiplicity in _factors_up_to_sign(x):
            power = multiplicity * exponent
            if power > 0 and power.q == 1 and power.p % 2 == 0:  # |b|^(2k) = b^(2k), whatever the sign of b
                result = result * Ratio(base) ** int(power)
            else:
                result = result * _power_of_factor(self.oriented(base, strictly=power < 0), power)
        return result

    # ln and exp

    def ln(self, x: Ratio) -> Ratio:
        """For x > 0: the sum of the logarithms of its factors' absolute values."""
        number, factors = factor(x.top)
        positive = _prime_powers(abs(number))
        positive += [(self.oriented(base, strictly=True), power) for base, power in factors]
        positive += [(base, -power) for base, power in x.bottom]
        return sum((self._ln_of_factor(base).times(power) for base, power in positive), Ratio.ZERO)

    def _ln_of_factor(self, base: Poly) -> Ratio:
        """ln(a^(1/q)) = ln(a)/q, and ln(exp(x)) = x."""
        if base.generator is None:
            return atom_of("ln", Ratio(base))
        atom, root = base.generator
        logarithm = self.normal(atom.term.argument) if atom.term.op == "exp" else Ratio.of(Atom(call("ln", atom.term)))
        return logarithm.times(fmpq(1, root))

    def exp(self, x: Ratio) -> Ratio:
        """The product of exp(u)^c over the pieces c u of x, where exp(ln(a)) = a."""
        result = Ratio.ONE
        for number, unit in x.pieces():
            if not modest(number):  # its size stays inside the atom
                unit, number = unit.times(abs(number)), fmpq(1 if number > 0 else -1)
            if unit.term.op == "ln":
                result = result * self.power(self.normal(unit.term.argument), Ratio.of(number))
            else:
                result = result * _power_of_factor(atom_of("exp", unit).top, number)
        return result

    # Derivatives

    def slope(self, f: Ratio, name: str) -> Ratio:
        """If this returns, f is analytic in the variable at every point of the context, with this derivative."""
        # For f = p/(b1^k1 b2^k2 ...), f' is (p' - k1 p b1'/b1 - k2 p b2'/b2 - ...) over the same bottom.
        result = self._slope_of_polynomial(f.top, name)
        for base, power in f.bottom:
            result = result - Ratio(f.top, ((base, 1),)) * self._slope_of_polynomial(base, name).times(power)
        return result * Ratio(Poly.ONE, f.bottom)

    def _slope_of_polynomial(self, poly: Poly, name: str) -> Ratio:
        """The chain rule. Each generator's derivative must have a normal form, which keeps out poles and kinks."""
        result = Ratio.ZERO
        for atom, root in poly.generators:
            if name in atom.term.free:
                inner = self.normal(derivative(power_term(atom, 1, root), name))
                result = result + Ratio(poly.partial(atom)) * inner
        return result


def _power_of_factor(base: Poly, power: fmpq) -> Ratio:
    """Of a non-negative factor, which is positive if the power is negative.

    b^r is b^floor(r) times a power of a root of b, so that roots never go below the line.
    """
    atom = None
    if base.generator:  # (a^(1/q))^r = a^(r/q)
        atom, root = base.generator
        base, power = Poly.of(atom), power / root
    whole = int(power.floor())
    fraction = power - whole
    if whole >= 0:
        result = Ratio(base**whole)
    elif base.number is not None:
        result = Ratio.of(1 / base.number) ** -whole
    else:
        result = Ratio(Poly.ONE, ((base, -whole),))
    if fraction == 0:
        return result
    radicand = atom or Atom(base.term, (1, base))  # its first power turns back into the polynomial
    return result * Ratio.of(radicand, int(fraction.q)) ** int(fraction.p)


def _factors_up_to_sign(x: Ratio) -> list[tuple[Poly, int]]:
    """Powers whose product is x or -x. The ratio is not 0."""
    number, factors = factor(x.top)
    return [*_prime_powers(abs(number)), *factors, *((base, -power) for base, power in x.bottom)]


def _prime_powers(number: fmpq) -> list[tuple[Poly, int]]:
    """Powers whose product is a positive rational."""
    above = [(Poly.of(fmpq(base)), power) for base, power in _integer_factors(number.p)]
    below = [(Poly.of(fmpq(base)), -power) for base, power in _integer_factors(number.q)]
    return above + below


def _integer_factors(whole: fmpz) -> list[tuple[fmpz, int]]:
    """They need not be prime: small primes are enough to make identities plain."""
    if whole.bit_length() > 2000:
        return [(whole, 1)]
    factors = whole.factor() if whole.bit_length() <= 64 else whole.factor(trial_limit=1000)
    require(prod(base**power for base, power in factors) == whole, "a factorisation does not multiply back")
    return [(base, int(power)) for base, power in factors]
