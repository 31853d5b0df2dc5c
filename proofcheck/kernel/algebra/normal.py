"""Normal forms. If `normal(term)` returns, the term is defined and equals the result all over the context.

That one promise is where definedness is checked, for every rule. When a step depends on a sign that the context does
not know, the answer is `SignNeeded`, and it is for the search to prove that sign or to split on it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import lru_cache, reduce
from math import prod

from flint import fmpq

from proofcheck.kernel.errors import Rejected, TooLarge, require
from proofcheck.kernel.language.functions import DEFINITIONS, DOMAINS, derivative
from proofcheck.kernel.language.terms import BINDERS, PI, Term, call, fresh, substitute, variable

from .polynomials import PRINTED, UNITY, Atom, Poly, factor, in_order, modest, power_term
from .ratios import Ratio
from .signs import ANY, NON_NEGATIVE, NON_ZERO, NULL, POSITIVE, among, difference

R0, R1 = Ratio.of(0), Ratio.of(1)


class SignNeeded(Rejected):
    """The context does not know whether `poly` has one of the `wanted` signs."""

    def __init__(self, poly: Poly, wanted: int) -> None:
        super().__init__("a sign is needed that the hypotheses do not plainly give")
        self.poly, self.wanted = poly, wanted


class DefinitionNeeded(Rejected):
    """A sum or an integral is not known to be defined."""

    def __init__(self, term: Term) -> None:
        super().__init__(f"this {term.op} is not known to be defined")
        self.term = term


class Undefined(Rejected):
    """At every point of the context, `term` has no value."""

    def __init__(self) -> None:
        super().__init__("a term is undefined")
        self.term: Term | None = None


@lru_cache(maxsize=1 << 12)
def opaque_form(term: Term) -> Term:
    """The same term with standard names for its bound indices."""
    if term.op not in BINDERS:
        return Term(term.op, tuple(map(opaque_form, term.args)), term.label)
    index = fresh("i", term.free)
    body = substitute(term.args[1], {term.label: variable(index)})
    return Term(term.op, (opaque_form(term.args[0]), opaque_form(body)), index)


def _prime_powers(number: fmpq) -> list[tuple[Poly, int]]:
    """Factors of a positive rational. They need not be prime: small primes are enough to make identities plain."""
    found = []
    for whole, side in ((number.p, 1), (number.q, -1)):
        pieces = (
            whole.factor()
            if whole.bit_length() <= 64
            else whole.factor(trial_limit=1000)
            if whole.bit_length() <= 2000
            else [(whole, 1)]
        )
        require(prod(base**power for base, power in pieces) == whole, "a factorisation does not multiply back")
        found += [(Poly.of(fmpq(base)), side * int(power)) for base, power in pieces]
    return found


class Algebra(ABC):
    """Arithmetic, powers, ln and exp, on top of a context's knowledge of signs."""

    defined: frozenset[Term]  # the sums and integrals that are known to be defined
    forms: dict[Term, Ratio]

    @abstractmethod
    def sign(self, poly: Poly) -> int:
        """The signs that the polynomial may take in the context."""

    @abstractmethod
    def is_integer(self, value: Ratio) -> bool:
        """Whether it is certainly an integer."""

    @abstractmethod
    def special(self, op: str, args: list[Ratio]) -> Ratio:
        """The normal form of any other function."""

    def normal(self, term: Term) -> Ratio:
        if (form := self.forms.get(term)) is None:
            try:
                form = self.forms[term] = self._printed(term) or self._form(term)
            except Undefined as error:
                error.term = error.term or term
                raise
        return form

    def _printed(self, term: Term) -> Ratio | None:
        poly = PRINTED.get(term) if term.op in ("add", "sub") else None
        if poly is not None and all(self._stands(atom, root) for atom, root in poly.generators):
            return Ratio(poly)
        return None

    def _stands(self, atom: Atom, root: int) -> bool:
        return (
            self.normal(power_term(atom, 1, root)).top.generator == (atom, root)
            and not self.forms[power_term(atom, 1, root)].bottom
        )

    def _form(self, term: Term) -> Ratio:
        op = term.op
        if op == "number":
            return Ratio.of(term.label)
        if op in ("variable", "pi"):
            return Ratio.of(Atom(term))
        if op in ("sum", "integral"):
            if opaque_form(term) not in self.defined:
                raise DefinitionNeeded(term)
            return Ratio.of(Atom(opaque_form(term)))
        require(term.sort == "r", "expected a real term")
        args = [self.normal(arg) for arg in term.args]
        if op == "entry":
            return Ratio.of(Atom(Term(op, tuple(arg.term for arg in args), term.label)))
        for condition in DOMAINS[op](*term.args) if op in DOMAINS else ():
            gap, allowed = difference(condition)
            self.insist(self.normal(gap), allowed)
        if op in DEFINITIONS:
            try:
                return self.normal(DEFINITIONS[op](*term.args))
            except Undefined as error:
                error.term = term
                raise
        return self._apply(op, args)

    def _apply(self, op: str, args: list[Ratio]) -> Ratio:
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
            case "min" | "max":
                return reduce(lambda a, b: a if (self.side((a - b).top) > 0) == (op == "max") else b, args)
            case "rel_entr":
                if self.sign(x.top) == NULL:
                    return R0
                self.ask(x.top, POSITIVE)
                self.insist(y, POSITIVE)
                return x * (self.ln(x) - self.ln(y))
        return self.special(op, args)

    def ask(self, poly: Poly, wanted: int) -> None:
        if not among(self.sign(poly), wanted):
            raise SignNeeded(poly, wanted)

    def insist(self, value: Ratio, allowed: int) -> None:
        """The term at hand is defined only where the value has one of these signs."""
        if not self.sign(value.top) & allowed:
            raise Undefined
        self.ask(value.top, allowed)

    def side(self, poly: Poly, strictly: bool = False) -> int:
        """1 if the polynomial is non-negative, -1 if it is non-positive."""
        signs = self.sign(poly)
        if strictly and signs & NULL or signs & NON_ZERO == NON_ZERO:
            raise SignNeeded(poly, NON_ZERO if strictly else ANY)
        return 1 if among(signs, NON_NEGATIVE) else -1

    def oriented(self, poly: Poly, strictly: bool = False) -> Poly:
        return poly if self.side(poly, strictly) > 0 else -poly

    def inverse(self, x: Ratio) -> Ratio:
        self.insist(x, NON_ZERO)
        number, factors = factor(x.top)
        result = Ratio.of(1 / number)
        for base, power in factors:
            side = self.side(base, strictly=True)
            result = result * self._power_of_factor(base.times(side), fmpq(-power)).times(side**power)
        return reduce(Ratio.__mul__, (Ratio(base) ** power for base, power in x.bottom), result)

    def _power_of_factor(self, base: Poly, power: fmpq) -> Ratio:
        """Of a non-negative factor, which is positive if the power is negative. Roots never go below the line."""
        atom = None
        if generator := base.generator:
            atom, power = generator[0], power / generator[1]
            base = Poly.of(atom)
        whole, part = int(power.floor()), power - power.floor()
        if whole >= 0:
            result = Ratio(base**whole)
        elif base.number is not None:
            result = Ratio.of(1 / base.number) ** -whole
        else:
            result = Ratio(UNITY, in_order({base: -whole}))
        if part == 0:
            return result
        return result * Ratio.of(atom or Atom(base.term, (1, base)), int(part.q)) ** int(part.p)

    def power(self, x: Ratio, y: Ratio) -> Ratio:
        n = y.number
        if n is not None and n.q == 1:
            try:
                return (x if n >= 0 else self.inverse(x)) ** int(abs(n))
            except TooLarge:
                if modest(n):
                    raise
        if self.sign(x.top) == NULL:
            self.insist(y, NON_NEGATIVE)
            return R1 if self.sign(y.top) == NULL else R0.times(self.side(y.top, strictly=True))
        if n is not None and n.q != 1:
            self.insist(x, NON_NEGATIVE if n > 0 else POSITIVE)
            if modest(n):
                return self._root(x, n)
        if self.side(x.top, strictly=True) > 0:
            return self.exp(y * self.ln(x))
        if self.is_integer(y):
            return self.special("cos", [y * self.normal(PI)]) * self.exp(y * self.ln(-x))
        if y.constant and self.sign((y - self.special("floor", [y])).top) == POSITIVE:
            raise Undefined
        raise Rejected("a negative base needs an exponent that is known to be an integer")

    def _root(self, x: Ratio, power: fmpq) -> Ratio:
        """x^r = |x|^r is the product of the same powers of the factors' absolute values."""
        number, factors = factor(x.top)
        result = R1
        for base, k in [*_prime_powers(abs(number)), *factors, *((base, -k) for base, k in x.bottom)]:
            if (k * power).q == 1 and k * power > 0 and (k * power).p % 2 == 0:
                result = result * Ratio(base) ** int(k * power)
            else:
                result = result * self._power_of_factor(self.oriented(base, strictly=k * power < 0), k * power)
        return result

    def ln(self, x: Ratio) -> Ratio:
        """For x > 0: the sum over its factors' absolute values."""
        number, factors = factor(x.top)
        pieces = [*_prime_powers(abs(number)), *((self.oriented(base, strictly=True), k) for base, k in factors)]
        pieces += [(base, -k) for base, k in x.bottom]
        return sum((self._ln_of_factor(base).times(k) for base, k in pieces), R0)

    def _ln_of_factor(self, base: Poly) -> Ratio:
        if (generator := base.generator) is None:
            return Ratio.of(Atom(call("ln", base.term)))
        atom, root = generator
        inner = self.normal(atom.term.args[0]) if atom.term.op == "exp" else Ratio.of(Atom(call("ln", atom.term)))
        return inner.times(fmpq(1, root))

    def exp(self, x: Ratio) -> Ratio:
        result = R1
        for number, unit in x.pieces():
            if not modest(number):
                unit, number = unit.times(abs(number)), fmpq(1 if number > 0 else -1)
            if unit.term.op == "ln":
                result = result * self.power(self.normal(unit.term.args[0]), Ratio.of(number))
            else:
                result = result * self._power_of_factor(Poly.of(Atom(call("exp", unit.term))), number)
        return result

    def slope(self, f: Ratio, name: str) -> Ratio:
        """If this returns, f is analytic in the variable at every point of the context, with this derivative."""
        result = self._poly_slope(f.top, name)
        for base, power in f.bottom:
            result = result - Ratio(f.top, ((base, 1),)) * self._poly_slope(base, name).times(power)
        return result * Ratio(UNITY, f.bottom)

    def _poly_slope(self, poly: Poly, name: str) -> Ratio:
        moving = [(atom, power_term(atom, 1, root)) for atom, root in poly.generators if name in atom.term.free]
        return sum((Ratio(poly.partial(atom)) * self.normal(derivative(term, name)) for atom, term in moving), R0)
