"""Looking at terms about random variables: their means, their variables, and their monomials."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, reduce
from typing import NamedTuple

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.errors import within
from proofcheck.kernel.language.functions import definition, exp, literal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ONE, ZERO, E, Term, bind, is_binder, rebuilt, subterms
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.prove.sums.linear_algebra import FormalAlgebra
from proofcheck.prove.sums.shapes import aggregates_in
from proofcheck.symbolic.simplify import build, collected, normal_form

MAX_POWER = 8  # that is multiplied out
MAX_MONOMIALS = 80


def is_outcome(term: Term) -> bool:
    return term.op == "variable" and term.name.startswith(OUTCOME.name)


def is_random(term: Term) -> bool:
    return any(name.startswith(OUTCOME.name) for name in term.free)


def is_law(domain: Term) -> bool:
    """Whether it is the probability space, or a conditional law, whose last index is an outcome."""
    return domain is OUTCOMES or domain.op == "space" and bool(domain.args) and is_outcome(domain.args[-1])


def is_mean(term: Term) -> bool:
    return term.op == "integral" and is_law(term.domain)


@lru_cache(maxsize=1 << 14)
def has_mean(term: Term) -> bool:
    return is_mean(term) or any(map(has_mean, term.args))


def means_in(*terms: Term) -> list[Term]:
    """Those that stand under no binder, each once."""
    return list(filter(is_mean, aggregates_in(*terms)))


def law_at(law: Term, outcome: Term) -> Term:
    """The same conditional law, at another outcome."""
    return rebuilt(law, (*law.args[:-1], outcome))


def mean_of(body: Term, outcome: Term, law: Term) -> Term:
    return bind("integral", outcome.name, law, body)


def like(aggregate: Term, body: Term) -> Term:
    """The same binder around another body."""
    return rebuilt(aggregate, (aggregate.domain, body))


@lru_cache(maxsize=1 << 14)
def tidy(term: Term) -> Term:
    """With F[t + 1 - 1] written F[t], and likewise the ends of ranges."""
    if term.op in ("entry", "space", "range"):
        return rebuilt(term, map(normal_form, term.args))
    return rebuilt(term, map(tidy, term.args)) if term.args else term


def key(term: Term) -> Term:
    """The same for terms that differ in the names of bound indices, or in the spelling of an index."""
    return opaque_form(tidy(term))


@lru_cache(maxsize=1 << 14)
def order(term: Term) -> tuple[int, str]:
    return term.size, show(key(term))


@lru_cache(maxsize=1 << 14)
def variables_in(term: Term, outcome: Term) -> tuple[Term, ...]:
    """The random variables that are taken at that outcome. A conditional mean counts as one."""
    if outcome.name not in term.free:
        return ()
    if outcome in (term.args if term.op == "entry" else term.domain.args if is_mean(term) else ()):
        return (term,)
    return tuple(dict.fromkeys(found for arg in term.args for found in variables_in(arg, outcome)))


@lru_cache(maxsize=1 << 14)
def random_names(term: Term) -> frozenset[str]:
    return frozenset(part.name for part in subterms(term) if part.op == "entry" and is_outcome(part.args[-1]))


def put(term: Term, table: Mapping[Term, Term]) -> Term:
    """With some parts replaced, under binders too unless they bind one of the part's variables."""
    wanted = {key(old): new for old, new in table.items()}

    def replaced(part: Term, wanted: dict[Term, Term]) -> Term:
        if (new := wanted.get(key(part))) is not None or not part.args:
            return new or part
        if is_binder(part):
            inner = {old: new for old, new in wanted.items() if part.index not in old.free | new.free}
            return rebuilt(part, (replaced(part.domain, wanted), replaced(part.body, inner)))
        return rebuilt(part, (replaced(arg, wanted) for arg in part.args))

    return replaced(term, wanted)


@lru_cache(maxsize=1 << 13)
def multiplied_out(term: Term) -> Term:
    return FormalAlgebra(context_of(())).expanded(term)


def product(factors: Iterable[Term]) -> Term:
    return reduce(lambda a, b: build("mul", a, b), factors, ONE)


def combination(pairs: Iterable[tuple[Term, Term]]) -> Term:
    return reduce(lambda total, pair: build("add", total, build("mul", *pair)), pairs, ZERO)


class Monomial(NamedTuple):
    """A product of powers, times the exponential of a combination of other monomials."""

    powers: tuple[tuple[Term, int], ...] = ()
    exponent: tuple[tuple[Term, Term], ...] = ()  # pairs of a coefficient and a term

    @property
    def factors(self) -> list[Monomial]:
        return [Monomial((pair,)) for pair in self.powers] + [Monomial((), (pair,)) for pair in self.exponent]

    @property
    def term(self) -> Term:
        powers = [base if abs(n) == 1 else base ** abs(n) for base, n in self.powers]
        powers = [power if n > 0 else ONE / power for power, (_, n) in zip(powers, self.powers)]
        return product([*powers, exp(combination(self.exponent))] if self.exponent else powers)

    def times(self, *others: Monomial) -> Monomial:
        powers: dict[Term, tuple[Term, int]] = {}
        exponent: dict[Term, tuple[Term, Term]] = {}
        for monomial in (self, *others):
            for base, n in monomial.powers:
                base, before = powers.get(key(base), (base, 0))
                powers[key(base)] = base, min(before + n, 1) if base.op == "ind" else before + n
            for weight, unit in monomial.exponent:
                earlier, unit = exponent.get(key(unit), (ZERO, unit))
                exponent[key(unit)] = multiplied_out(earlier + weight), unit
        return Monomial(
            tuple(sorted((pair for pair in powers.values() if pair[1]), key=lambda pair: order(pair[0]))),
            tuple(sorted((pair for pair in exponent.values() if pair[0] is not ZERO), key=lambda pair: order(pair[1]))),
        )


Polynomial = list[tuple[Term, Monomial]]  # pairs of a coefficient and a monomial


def _gathered(pairs: Polynomial) -> Polynomial:
    found: dict[Term, tuple[Term, Monomial]] = {}
    for weight, monomial in pairs:
        earlier, monomial = found.get(key(monomial.term), (ZERO, monomial))
        found[key(monomial.term)] = build("add", earlier, weight), monomial
    within(len(found), MAX_MONOMIALS, "the number of monomials")
    kept = [(collected(weight), unit) for weight, unit in found.values() if multiplied_out(weight) is not ZERO]
    return sorted(kept, key=lambda pair: order(pair[1].term))


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    return _gathered([(build("mul", x, y), first.times(second)) for x, first in a for y, second in b])


def _scaled(pairs: Polynomial, change: Callable[[Term], Term]) -> Polynomial:
    return [(change(weight), monomial) for weight, monomial in pairs]


def _inverse(term: Term, index: str) -> Polynomial:
    pairs = polynomial(term, index)
    if len(pairs) != 1:
        return [(ONE, Monomial(((term, -1),)))]
    weight, (powers, exponent) = pairs[0]
    opposite = Monomial(tuple((base, -n) for base, n in powers), tuple((-c, unit) for c, unit in exponent))
    return [(build("div", ONE, weight), opposite.times())]


@lru_cache(maxsize=1 << 13)
def polynomial(term: Term, index: str) -> Polynomial:
    """The term multiplied out. The coefficients hold what does not depend on the index."""
    if index not in term.free:
        return [] if term is ZERO else [(term, Monomial())]
    power = literal(term.exponent) if term.op == "pow" else None
    match term.op:
        case "add":
            return _gathered(polynomial(term.left, index) + polynomial(term.right, index))
        case "sub":
            return polynomial(term.left + -term.right, index)
        case "neg":
            return _scaled(polynomial(term.argument, index), lambda weight: build("neg", weight))
        case "mul":
            return _times(polynomial(term.left, index), polynomial(term.right, index))
        case "div":
            return _times(polynomial(term.left, index), _inverse(term.right, index))
        case "pow" if term.base.op == "sqrt" and power == 2:
            return polynomial(term.base.argument, index)
        case "pow" if power is not None and power.q == 1 and 0 < abs(power) <= MAX_POWER:
            base = term.base.argument if term.base.op == "abs" and power.p % 2 == 0 else term.base
            return reduce(_times, [polynomial(base, index) if power > 0 else _inverse(base, index)] * int(abs(power)))
        case "pow" if term.base is E:
            return polynomial(exp(term.exponent), index)
        case "cosh" | "sinh":
            return polynomial(definition(term), index)
        case "exp":
            pairs = [(weight, monomial.term) for weight, monomial in polynomial(term.argument, index)]
            fixed, moving = (tuple(pair for pair in pairs if (pair[1] is ONE) == side) for side in (True, False))
            return [(build("exp", combination(fixed)), Monomial((), moving).times())]
    return [(ONE, Monomial(((term, 1),)))]


def monomial_of(aggregate: Term) -> Monomial | None:
    """Its body, if that is one monomial."""
    pairs = polynomial(aggregate.body, aggregate.index)
    return pairs[0][1] if len(pairs) == 1 and pairs[0][0] is ONE else None
