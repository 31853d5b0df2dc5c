"""Exact polynomials in atoms. Everything here is an identity; nothing knows a sign."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from math import comb, gcd, lcm, prod
from operator import index
from typing import Any, ClassVar, NamedTuple
from weakref import WeakValueDictionary

from flint import fmpq, fmpz
from flint.utils.flint_exceptions import DomainError

from proofcheck.kernel.errors import require, within
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import EXTENDED, MAX_BITS, ONE, Term, is_opaque, subterms

from .rings import MAX_DEGREE, MAX_TERMS, Raw, at_fraction, coefficients_in, factors_of, ring
from .spelling import written_power, written_sum

# Atoms


class Law(NamedTuple):
    """An atom to this power equals the value, as in sin(x)^2 = 1 - cos(x)^2."""

    power: int
    value: Poly


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Atom:
    """A term that algebra does not look into, perhaps with a law that lowers its powers.

    Equal atoms are one object. The law is part of what an atom is, so whoever gives a term a false law gets an atom
    of their own, which the kernel never builds.
    """

    term: Term
    law: Law | None
    constant: bool  # it holds no variable, and nothing else that algebra treats as an unknown
    order: tuple[Any, ...]  # a sort key that owes nothing to the order of creation; parts come before the whole

    def __new__(cls, term: Term, law: tuple[int, Poly] | None = None) -> Atom:
        atom = _atoms.get((term, law))
        if atom is None:
            atom = _new_atom(term, None if law is None else Law(index(law[0]), law[1]))
            atom = _atoms.setdefault((term, atom.law), atom)  # only now, so that an interruption leaves nothing behind
        return atom

    @property
    def radicand(self) -> Poly | None:
        """For an atom that only stands under a root: the polynomial that it is."""
        return self.law.value if self.law and self.law.power == 1 else None


_atoms: WeakValueDictionary[tuple[Term, tuple[int, Poly] | None], Atom] = WeakValueDictionary()


def _new_atom(term: Term, law: Law | None) -> Atom:
    atom = object.__new__(Atom)
    constant = not term.free and not any(map(is_opaque, subterms(term)))
    order = (term.depth, show(term), (law.power, law.value.order) if law else ())
    for name, value in (("term", term), ("law", law), ("constant", constant), ("order", order)):
        object.__setattr__(atom, name, value)
    return atom


Generator = tuple[Atom, int]  # (a, q) is the q-th root of a; when q > 1, a is non-negative
Generators = tuple[Generator, ...]  # each atom once, by falling order


@lru_cache(maxsize=1 << 14)
def power_term(atom: Atom, degree: int, root: int) -> Term:
    """The term for atom^(degree/root)."""
    return written_power(atom.term, degree, root)


@lru_cache(maxsize=1 << 15)
def _monomial_term(generators: Generators, degrees: tuple[int, ...]) -> Term:
    powers = [power_term(atom, int(degree), root) for (atom, root), degree in zip(generators, degrees) if degree]
    return reduce(Term.__mul__, reversed(powers)) if powers else ONE


# Polynomials


class Poly:
    """A read-only polynomial with rational coefficients. Each starts from `Poly.of`.

    It is kept tidy: it uses each of its generators, no root is higher than need be, and no law applies.
    """

    __slots__ = ("_generators", "_raw", "_number", "_hash", "_text", "_term")
    _generators: Generators
    _raw: Raw  # its variables are the generators. FLINT can change it in place, so it is never handed out
    _number: fmpq | None
    _hash: int | None  # this and the next two are worked out when first needed
    _text: str | None
    _term: Term | None

    ZERO: ClassVar[Poly]
    ONE: ClassVar[Poly]

    @staticmethod
    def of(value: fmpq | int | Atom, root: int = 1) -> Poly:
        """A number, or a root of an atom."""
        return _root_of(value, root) if isinstance(value, Atom) else _constant(fmpq(value))

    # Its parts

    @property
    def generators(self) -> Generators:
        return self._generators

    @property
    def raw(self) -> Raw:
        """A copy of FLINT's polynomial, whose variables are the generators."""
        return self._raw * 1

    @property
    def number(self) -> fmpq | None:
        """The rational that this polynomial is, if it is one."""
        return self._number

    @property
    def generator(self) -> Generator | None:
        """The generator that this polynomial is, if it is one."""
        return self._generators[0] if len(self._generators) == 1 and self._raw == _VARIABLE else None

    @property
    def constant(self) -> bool:
        return all(atom.constant for atom, _ in self._generators)

    @property
    def has_integer_coefficients(self) -> bool:
        return all(number.q == 1 for number in self._raw.coeffs())

    def __len__(self) -> int:
        """The number of its terms."""
        return len(self._raw)

    def monomials(self) -> Iterator[tuple[fmpq, Poly]]:
        """Each term, as its coefficient and a product of powers."""
        own_ring = self._raw.context()
        return ((number, _tidy(self._generators, own_ring.term(1, degrees))) for degrees, number in self._raw.terms())

    def coefficients(self, atom: Atom) -> list[Poly]:
        """By rising degree in the atom's generator."""
        return list(_coefficients(self, atom))

    def partial(self, atom: Atom) -> Poly:
        """The formal derivative in the atom's generator."""
        return _tidy(self._generators, self._raw.derivative(self._place(atom)))

    def _place(self, atom: Atom) -> int:
        return [own for own, _ in self._generators].index(atom)

    def primitive(self) -> tuple[fmpq, Poly]:
        """A number, and what it multiplies: coprime integer coefficients, the leading one positive."""
        numbers = self._raw.coeffs()
        size = abs(reduce(fmpq.gcd, numbers))
        content = size if numbers[0] > 0 else -size
        return content, self if content == 1 else self.times(1 / content)

    @property
    def term(self) -> Term:
        """The polynomial written out, with its positive terms first."""
        if self._term is None:
            summands = [(number, _monomial_term(self._generators, degrees)) for degrees, number in self._raw.terms()]
            self._term = written_sum(sorted(summands, key=lambda summand: summand[0] < 0))
        return self._term

    # Comparing

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        return isinstance(other, Poly) and self._generators == other._generators and bool(self._raw == other._raw)

    def __hash__(self) -> int:
        if self._hash is None:
            # A few coefficients will do. Printing them all is slow, and python-flint 0.9 leaks the text.
            numbers = self._raw.coeffs()
            some = [(number.p, number.q) for number in numbers[:2] + numbers[2:][-2:]]
            self._hash = hash((self._generators, len(numbers), self._raw.degrees(), *some))
        return self._hash

    @property
    def order(self) -> tuple[Any, ...]:
        """A sort key, shortest first, that owes nothing to the order of creation."""
        return len(self._raw), self._raw_text(), tuple([(atom.order, root) for atom, root in self._generators])

    def _raw_text(self) -> str:
        if self._text is None:
            self._text = str(self._raw)
        return self._text

    # Arithmetic

    def __add__(self, other: Poly) -> Poly:
        return _sum(self, other)

    def __sub__(self, other: Poly) -> Poly:
        return _difference(self, other)

    def __neg__(self) -> Poly:
        return _poly(self._generators, -self._raw)

    def __mul__(self, other: Poly) -> Poly:
        if other._number is not None:
            return self.times(other._number)
        if self._number is not None:
            return other.times(self._number)
        return _product(self, other)

    def times(self, number: fmpq | int) -> Poly:
        if number == 1:
            return self
        if number == 0:
            return Poly.ZERO
        if isinstance(number, fmpq):
            within(number.height_bits(), MAX_BITS, "the number of bits in a number")
        return _poly(self._generators, self._raw * number)

    def __pow__(self, n: int) -> Poly:
        if n == 1:
            return self
        return _power(self, n)

    def _check_size_of_power(self, n: int) -> None:
        """Refuse beforehand, since FLINT cannot be interrupted."""
        within(n, MAX_BITS, "an exponent")
        bits = max((number.height_bits() - 1 for number in self._raw.coeffs()), default=0)
        within(n * bits, MAX_BITS, "the bits in a power")
        if self._generators:
            within(n * int(self._raw.total_degree()), MAX_DEGREE, "the degree of a polynomial")
            # There is at most one term for each choice of n terms, and at most one for each list of degrees.
            choices = comb(n + len(self) - 1, n)
            degree_lists = prod(n * int(degree) + 1 for degree in self._raw.degrees())
            within(min(choices, degree_lists), MAX_TERMS, "the number of terms in a polynomial")

    def __divmod__(self, other: Poly) -> tuple[Poly, Poly]:
        generators, a, b = _in_one_ring(self, other)
        quotient, remainder = divmod(a, b)
        return _tidy(generators, quotient), _tidy(generators, remainder)

    def over(self, other: Poly) -> Poly | None:
        """The exact quotient, if there is one."""
        return _quotient(self, other)


# Arithmetic. The same sums and products come up under many sets of hypotheses, so the latest are remembered.

_remembered = lru_cache(maxsize=1 << 12)


@_remembered
def _sum(left: Poly, right: Poly) -> Poly:
    generators, a, b = _in_one_ring(left, right)
    return _tidy(generators, a + b)


@_remembered
def _difference(left: Poly, right: Poly) -> Poly:
    generators, a, b = _in_one_ring(left, right)
    return _tidy(generators, a - b)


@_remembered
def _product(left: Poly, right: Poly) -> Poly:
    within(len(left) * len(right), 100 * MAX_TERMS, "the work in a product of polynomials")
    generators, a, b = _in_one_ring(left, right)
    return _tidy(generators, a * b)


@_remembered
def _power(base: Poly, n: int) -> Poly:
    base._check_size_of_power(n)
    return _tidy(base._generators, base._raw**n) if n else Poly.ONE


@_remembered
def _quotient(top: Poly, bottom: Poly) -> Poly | None:
    if not dict(bottom._generators).keys() <= dict(top._generators).keys():
        return None
    generators, a, b = _in_one_ring(top, bottom)
    try:
        return _tidy(generators, a / b)
    except DomainError:
        return None


@_remembered
def _coefficients(poly: Poly, atom: Atom) -> tuple[Poly, ...]:
    if atom not in dict(poly._generators):
        return (poly,)
    return tuple([_tidy(poly._generators, raw) for raw in coefficients_in(poly._raw, poly._place(atom))])


# Building tidy polynomials

_NUMBERS = ring(0)
_VARIABLE = ring(1).gen(0)


def _poly(generators: Generators, raw: Raw) -> Poly:
    """From parts that are tidy already."""
    poly = object.__new__(Poly)
    poly._generators, poly._raw = generators, raw
    poly._number = None if generators else raw.leading_coefficient()
    poly._hash = poly._text = poly._term = None
    return poly


def _constant(number: fmpq) -> Poly:
    return _fraction(number.p, number.q)  # an fmpq is slow to hash


@_remembered
def _fraction(top: fmpz, bottom: fmpz) -> Poly:
    return _poly((), _NUMBERS.constant(fmpq(top, bottom)))


@lru_cache(maxsize=1 << 12)
def _root_of(atom: Atom, root: int) -> Poly:
    require(root >= 1, "the index of a root is positive")
    return _tidy(((atom, index(root)),), _VARIABLE)


def _tidy(generators: Generators, raw: Raw) -> Poly:
    """Drop unused generators, apply the atoms' laws, and lower needless roots."""
    if raw.is_constant():
        return _constant(raw.leading_coefficient())
    degrees = list(map(int, raw.degrees()))
    within(len(raw), MAX_TERMS, "the number of terms in a polynomial")
    within(max(degrees), MAX_DEGREE, "the degree of a polynomial")
    if 0 in degrees:
        used = [place for place, degree in enumerate(degrees) if degree]
        raw = raw.project_to_context(ring(len(used)), {old: new for new, old in enumerate(used)})
        generators, degrees = tuple([generators[place] for place in used]), [degrees[place] for place in used]
    has_roots = False
    for place, (atom, root) in enumerate(generators):
        if atom.law and degrees[place] >= atom.law.power * root:
            # For the generator g, which is the q-th root of a, the law a^n = value says that g^(n q) = value.
            quotient, remainder = divmod(raw, raw.context().gen(place) ** (atom.law.power * root))
            return _tidy(generators, quotient) * atom.law.value + _tidy(generators, remainder)
        if root > 1:
            has_roots = True
    return _with_least_roots(generators, raw) if has_roots else _poly(generators, raw)


def _with_least_roots(generators: Generators, raw: Raw) -> Poly:
    """If k divides q and every degree of the q-th root, then the (q/k)-th root will do, with the degrees over k."""
    _, common_degrees = raw.deflation()
    divisors = [gcd(int(degree), root) for degree, (_, root) in zip(common_degrees, generators)]
    if max(divisors) == 1:
        return _poly(generators, raw)
    return _poly(tuple((atom, root // k) for (atom, root), k in zip(generators, divisors)), raw.deflate(divisors))


Poly.ZERO, Poly.ONE = Poly.of(0), Poly.of(1)


# Bringing polynomials into one ring


class _Embedding(NamedTuple):
    """How a polynomial is rewritten in more generators, or in higher roots."""

    ring: Any
    places: dict[int, int]  # the new place of each generator
    stretch: list[int] | None  # a q-th root is the k-th power of the (k q)-th: these are the k, unless all are 1


@lru_cache(maxsize=1 << 14)
def _joined(left: Generators, right: Generators) -> tuple[Generators, _Embedding | None, _Embedding | None]:
    """Generators that serve both sides, and the embedding of each side that needs one."""
    roots = dict(left)
    for atom, root in right:
        roots[atom] = lcm(root, roots.get(atom, 1))
    joined = tuple(sorted(roots.items(), key=lambda generator: generator[0].order, reverse=True))
    return joined, _embedding(left, joined), _embedding(right, joined)


def _embedding(own: Generators, target: Generators) -> _Embedding | None:
    if own == target:
        return None
    roots = dict(target)
    atoms = list(roots)
    places = {place: atoms.index(atom) for place, (atom, _) in enumerate(own)}
    stretch = [roots[atom] // root for atom, root in own]
    return _Embedding(ring(len(target)), places, stretch if any(k > 1 for k in stretch) else None)


def _embedded(poly: Poly, embedding: _Embedding | None) -> Raw:
    if embedding is None:
        return poly._raw
    if poly._number is not None:
        return embedding.ring.constant(poly._number)
    raw = poly._raw.inflate(embedding.stretch) if embedding.stretch else poly._raw
    return raw.project_to_context(embedding.ring, embedding.places)


def _in_one_ring(a: Poly, b: Poly) -> tuple[Generators, Raw, Raw]:
    if a._generators == b._generators:
        return a._generators, a._raw, b._raw
    generators, for_a, for_b = _joined(a._generators, b._generators)
    return generators, _embedded(a, for_a), _embedded(b, for_b)


def _all_in_one_ring(polys: Sequence[Poly]) -> tuple[Generators, list[Raw]]:
    generators: Generators = ()
    for poly in polys:
        generators, _, _ = _joined(generators, poly._generators)
    embeddings = [_joined(generators, poly._generators)[2] for poly in polys]
    return generators, list(map(_embedded, polys, embeddings))


_PARAMETER = Atom(EXTENDED)  # a spare variable: its term is a condition, so no normal form holds it


def between(coefficients: list[Poly], low: tuple[Poly, Poly], high: tuple[Poly, Poly]) -> list[Poly]:
    """For p of degree n and the ends a/b and c/d: the coefficients in t of p((a + c t)/(b + d t)) (b + d t)^n."""
    if low == (Poly.ZERO, Poly.ONE) and high == (Poly.ONE, Poly.ZERO):  # from 0 to infinity, the fraction is just t
        return coefficients
    return list(_between(tuple(coefficients), low, high))


@_remembered
def _between(coefficients: tuple[Poly, ...], low: tuple[Poly, Poly], high: tuple[Poly, Poly]) -> tuple[Poly, ...]:
    generators, (t, a, b, c, d, *raws) = _all_in_one_ring([Poly.of(_PARAMETER), *low, *high, *coefficients])
    substituted = at_fraction(raws, a + c * t, b + d * t)
    found = [_tidy(generators, raw) for raw in coefficients_in(substituted, generators.index((_PARAMETER, 1)))]
    return (*found, *[Poly.ZERO] * (len(coefficients) - len(found)))


# Products of powers

Factors = tuple[tuple[Poly, int], ...]  # each base with its power


def in_order(powers: Mapping[Poly, int]) -> Factors:
    """The factors in a standard order, without those whose power is 0."""
    factors = [(base, power) for base, power in powers.items() if power]
    if len(factors) > 1:
        factors.sort(key=lambda pair: pair[0].order)
    return tuple(factors)


def expand(factors: Factors) -> Poly:
    return reduce(Poly.__mul__, (base**power for base, power in factors), Poly.ONE)


@lru_cache(maxsize=1 << 14)
def factor(poly: Poly) -> tuple[fmpq, Factors]:
    """A number and primitive factors, irreducible unless the polynomial is very large. The polynomial is not 0."""
    monomial = poly._raw.term_content()  # the largest that divides every term
    degrees = zip(poly._generators, monomial.degrees())
    powers = {Poly.of(atom, root): int(degree) for (atom, root), degree in degrees if degree}
    number, rest = _tidy(poly._generators, poly._raw / monomial).primitive()
    if rest._generators:
        scale, factors = factors_of(rest._raw)
        number *= scale
        powers |= {_tidy(rest._generators, raw): power for raw, power in factors}
    return number, in_order(powers)
