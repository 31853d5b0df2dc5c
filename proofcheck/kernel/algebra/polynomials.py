"""Exact polynomials in atoms. Everything here is an identity; nothing knows a sign."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache, reduce
from math import comb, gcd, lcm, prod
from typing import Any
from weakref import WeakValueDictionary

from flint import fmpq, fmpq_mpoly_ctx
from flint.utils.flint_exceptions import DomainError

from proofcheck.kernel.errors import require, within
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import MAX_BITS, ONE, ZERO, Term, call, rational, subterms

MAX_TERMS = 20_000
MAX_DEGREE = 5_000
OPAQUE = ("entry", "sum", "integral")


class Atom:
    """A term that algebra does not look into. If it has a `law` (n, p), its n-th power is the polynomial p."""

    _interned: WeakValueDictionary[Term, Atom] = WeakValueDictionary()
    term: Term
    law: tuple[int, Poly] | None
    order: tuple[int, str]  # never depends on the order of creation, so replay sees the normal forms that search saw
    constant: bool

    def __new__(cls, term: Term, law: tuple[int, Poly] | None = None) -> Atom:
        if (atom := cls._interned.get(term)) is None:
            atom = cls._interned[term] = object.__new__(cls)
            atom.term, atom.law, atom.order = term, law, (term.depth, show(term))
            atom.constant = not term.free and all(part.op not in OPAQUE for part in subterms(term))
        return atom

    @property
    def radicand(self) -> Poly | None:
        """For an atom that only stands under a root: the polynomial that it is."""
        return self.law[1] if self.law and self.law[0] == 1 else None


Generator = tuple[Atom, int]  # (a, q) is the q-th root of a; when q > 1, a is non-negative


def modest(power: fmpq) -> bool:
    """Whether a power is worth carrying as a degree."""
    return bool(abs(power.p) <= 200 and power.q <= 100)


@lru_cache(maxsize=1 << 14)
def power_term(atom: Atom, degree: int, root: int) -> Term:
    """A term whose normal form is this power again."""
    power = fmpq(degree, root)
    if power == 1:
        return atom.term
    if not modest(power) and degree > 1:
        return power_term(atom, 1, root) ** degree
    if atom.term.op == "exp" and (atom.term.args[0] is ONE or atom.term.args[0].op in ("variable", "pow")):
        return call("exp", _scaled(power, atom.term.args[0]))
    return call("sqrt", atom.term) if 2 * power == 1 else atom.term ** rational(power)


def _scaled(number: fmpq, term: Term) -> Term:
    if term is ONE:
        return rational(number)
    term = term if number.p == 1 else rational(number.p) * term
    return term if number.q == 1 else term / rational(number.q)


@cache
def _ring(size: int) -> Any:
    return fmpq_mpoly_ctx.get(("g", size), "lex")


@lru_cache(maxsize=1 << 14)
def _merge(left: tuple[Generator, ...], right: tuple[Generator, ...]) -> tuple[Any, ...]:
    """Generators that serve both sides, and for each side how to get there."""
    roots = dict(left)
    for atom, root in right:
        roots[atom] = lcm(root, roots.get(atom, 1))
    atoms = sorted(roots, key=lambda atom: atom.order, reverse=True)
    ways = [
        ([roots[a] // q for a, q in side], {i: atoms.index(a) for i, (a, _) in enumerate(side)})
        for side in (left, right)
    ]
    return tuple((atom, roots[atom]) for atom in atoms), *ways


# Polynomials by the term that each was printed as, which spares reading that term back.
PRINTED: WeakValueDictionary[Term, Poly] = WeakValueDictionary()


class Poly:
    """A polynomial with rational coefficients in just the generators that it uses."""

    def __init__(self, generators: tuple[Generator, ...], raw: Any) -> None:
        self.generators, self.raw = generators, raw

    @staticmethod
    def of(value: fmpq | int | Atom, root: int = 1) -> Poly:
        return (
            _tidy(((value, root),), _ring(1).gen(0)) if isinstance(value, Atom) else Poly((), _ring(0).constant(value))
        )

    @cached_property
    def key(self) -> tuple[Any, ...]:
        return self.generators, str(self.raw)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.generators == other.generators and bool(self.raw == other.raw)

    def __len__(self) -> int:
        return len(self.raw)

    @property
    def number(self) -> fmpq | None:
        return None if self.generators else self.raw.leading_coefficient()

    @property
    def constant(self) -> bool:
        return all(atom.constant for atom, _ in self.generators)

    @property
    def generator(self) -> Generator | None:
        """The generator that this polynomial is, if it is one."""
        return self.generators[0] if len(self.generators) == 1 and self.raw == _ring(1).gen(0) else None

    def _beside(self, other: Poly) -> tuple[tuple[Generator, ...], Any, Any]:
        if self.generators == other.generators:
            return self.generators, self.raw, other.raw
        generators, mine, theirs = _merge(self.generators, other.generators)
        return generators, self._moved(generators, *mine), other._moved(generators, *theirs)

    def _moved(self, generators: tuple[Generator, ...], stretch: list[int], places: dict[int, int]) -> Any:
        if generators == self.generators:
            return self.raw
        if not self.generators:
            return _ring(len(generators)).constant(self.number)
        raw = self.raw.inflate(stretch) if max(stretch) > 1 else self.raw
        return raw.project_to_context(_ring(len(generators)), places)

    def __add__(self, other: Poly) -> Poly:
        generators, a, b = self._beside(other)
        return _tidy(generators, a + b)

    def __neg__(self) -> Poly:
        return Poly(self.generators, -self.raw)

    def __sub__(self, other: Poly) -> Poly:
        return self + -other

    def __mul__(self, other: Poly) -> Poly:
        if not other.generators:
            return self.times(other.number)
        if not self.generators:
            return other.times(self.number)
        within(len(self) * len(other), 100 * MAX_TERMS, "the work in a product of polynomials")
        generators, a, b = self._beside(other)
        return _tidy(generators, a * b)

    def times(self, number: fmpq | int) -> Poly:
        if isinstance(number, fmpq):
            within(number.height_bits(), MAX_BITS, "the number of bits in a number")
        return Poly(self.generators, self.raw * number) if number != 0 else NOUGHT

    def __pow__(self, n: int) -> Poly:
        if n == 1:
            return self
        within(n, MAX_BITS, "an exponent")
        within(n * max((c.height_bits() - 1 for c in self.raw.coeffs()), default=0), MAX_BITS, "the bits in a power")
        if self.generators:
            within(n * int(self.raw.total_degree()), MAX_DEGREE, "the degree of a polynomial")
            dense = prod(n * int(degree) + 1 for degree in self.raw.degrees())
            within(min(comb(n + len(self) - 1, n), dense), MAX_TERMS, "the number of terms in a polynomial")
        return _tidy(self.generators, self.raw**n) if n else UNITY

    def __divmod__(self, other: Poly) -> tuple[Poly, Poly]:
        generators, a, b = self._beside(other)
        quotient, remainder = divmod(a, b)
        return _tidy(generators, quotient), _tidy(generators, remainder)

    def over(self, other: Poly) -> Poly | None:
        """The exact quotient, if there is one."""
        if not dict(other.generators).keys() <= dict(self.generators).keys():
            return None
        generators, a, b = self._beside(other)
        try:
            return _tidy(generators, a / b)
        except DomainError:
            return None

    def monomials(self) -> Iterator[tuple[fmpq, Poly]]:
        ring = self.raw.context()
        return ((c, _tidy(self.generators, ring.term(1, degrees))) for degrees, c in self.raw.terms())

    def coefficients(self, atom: Atom) -> list[Poly]:
        """By rising degree in the atom's generator."""
        return (
            [_tidy(self.generators, raw) for raw in _collect(self.raw, self._place(atom))]
            if atom in dict(self.generators)
            else [self]
        )

    def partial(self, atom: Atom) -> Poly:
        """The formal derivative in the atom's generator."""
        return _tidy(self.generators, self.raw.derivative(self._place(atom)))

    def _place(self, atom: Atom) -> int:
        return [a for a, _ in self.generators].index(atom)

    def primitive(self) -> tuple[fmpq, Poly]:
        """A number, and what it multiplies: coprime integer coefficients, the leading one positive."""
        numbers = self.raw.coeffs()
        content = abs(reduce(fmpq.gcd, numbers)) * (1 if numbers[0] > 0 else -1)
        return content, self if content == 1 else self.times(1 / content)

    @cached_property
    def term(self) -> Term:
        pieces = sorted(
            ((c, _monomial(self.generators, degrees)) for degrees, c in self.raw.terms()), key=lambda p: p[0] < 0
        )
        PRINTED[result := _signed_sum(pieces)] = self
        return result


def _collect(raw: Any, place: int) -> list[Any]:
    generator, found = raw.context().gen(place), []
    while not raw.is_zero():
        raw, rest = divmod(raw, generator)
        found.append(rest)
    return found


def _tidy(generators: tuple[Generator, ...], raw: Any) -> Poly:
    """Drop unused generators and needless roots, and apply the atoms' laws."""
    if raw.is_constant():
        return Poly((), _ring(0).constant(raw.leading_coefficient()))
    within(len(raw), MAX_TERMS, "the number of terms in a polynomial")
    degrees = list(map(int, raw.degrees()))
    within(max(degrees), MAX_DEGREE, "the degree of a polynomial")
    if not all(degrees):
        used = [i for i, degree in enumerate(degrees) if degree]
        raw = raw.project_to_context(_ring(len(used)), {i: j for j, i in enumerate(used)})
        generators, degrees = tuple([generators[i] for i in used]), [degrees[i] for i in used]
    rooted = False
    for place, (atom, root) in enumerate(generators):
        if atom.law and degrees[place] >= atom.law[0] * root:
            high, low = divmod(raw, raw.context().gen(place) ** (atom.law[0] * root))
            return _tidy(generators, high) * atom.law[1] + _tidy(generators, low)
        rooted = rooted or root > 1
    if rooted and max(shrink := [gcd(int(step), root) for step, (_, root) in zip(raw.deflation()[1], generators)]) > 1:
        return Poly(tuple((atom, root // k) for (atom, root), k in zip(generators, shrink)), raw.deflate(shrink))
    return Poly(generators, raw)


@lru_cache(maxsize=1 << 15)
def _monomial(generators: tuple[Generator, ...], degrees: tuple[int, ...]) -> Term:
    powers = [power_term(atom, int(degree), root) for (atom, root), degree in zip(generators, degrees) if degree]
    return reduce(Term.__mul__, reversed(powers)) if powers else ONE


def _signed_sum(pieces: Sequence[tuple[fmpq, Term]]) -> Term:
    if len(pieces) > 40:  # keep long sums shallow
        return _signed_sum(pieces[: len(pieces) // 2]) + _signed_sum(pieces[len(pieces) // 2 :])
    result = ZERO
    for number, term in pieces:
        size = _scaled(abs(number), term)
        result = (size if number > 0 else -size) if result is ZERO else (result + size if number > 0 else result - size)
    return result


NOUGHT, UNITY = Poly.of(0), Poly.of(1)
_T = Atom(Term("extended"))  # a placeholder that no real term contains
Factors = tuple[tuple[Poly, int], ...]


def in_order(factors: dict[Poly, int]) -> Factors:
    pairs = [pair for pair in factors.items() if pair[1]]
    if len(pairs) > 1:
        pairs.sort(key=lambda pair: (len(pair[0]), pair[0].key[1], [(atom.order, q) for atom, q in pair[0].generators]))
    return tuple(pairs)


def expand(factors: Factors) -> Poly:
    return reduce(Poly.__mul__, (base**power for base, power in factors), UNITY)


def between(coefficients: list[Poly], low: tuple[Poly, Poly], high: tuple[Poly, Poly]) -> list[Poly]:
    """For p of degree n and the ends a/b and c/d: the coefficients in t of p((a + c t)/(b + d t)) (b + d t)^n."""
    if (low, high) == ((NOUGHT, UNITY), (UNITY, NOUGHT)):
        return coefficients
    generators: tuple[Generator, ...] = ((_T, 1),)
    for poly in (*coefficients, *low, *high):
        generators = _merge(generators, poly.generators)[0]
    a, b, c, d, *raws = (
        poly._moved(generators, *_merge(generators, poly.generators)[2]) for poly in (*low, *high, *coefficients)
    )
    t = _ring(len(generators)).gen(place := generators.index((_T, 1)))
    above, below, form, scale = a + c * t, b + d * t, raws.pop(), t**0
    for raw in reversed(raws):
        within(max(len(form), len(scale)) * max(len(above), len(below)), 5 * MAX_TERMS, "the work in a substitution")
        scale = scale * below
        form = form * above + raw * scale
    parts = [_tidy(generators, raw) for raw in _collect(form, place)]
    return parts + [NOUGHT] * (len(coefficients) - len(parts))


@lru_cache(maxsize=1 << 14)
def factor(poly: Poly) -> tuple[fmpq, Factors]:
    """A number and primitive factors, irreducible unless the polynomial is very large. The polynomial is not 0."""
    common = poly.raw.term_content()
    found = {
        Poly.of(atom, root): int(degree) for (atom, root), degree in zip(poly.generators, common.degrees()) if degree
    }
    number, rest = _tidy(poly.generators, poly.raw / common).primitive()
    if rest.generators:
        small = rest.raw.total_degree() <= 80 and len(rest) <= 1500
        scale, pieces = rest.raw.factor() if small else (1, [(rest.raw, 1)])
        require(scale * prod(raw**power for raw, power in pieces) == rest.raw, "a factorisation does not multiply back")
        number *= scale
        found |= {_tidy(rest.generators, raw): int(power) for raw, power in pieces}
    return number, in_order(found)
