"""A context is the set of points at which some hypotheses are defined and true. This file reads them into facts.

It is built one hypothesis at a time, and never changes afterwards. So its answers depend on the list of hypotheses
alone, and a replay sees what the search saw.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term, is_aggregate, is_binder, subterms

from .bounds import Bound, bounds_from, excess
from .deduction import NO_VARIABLE, Deduction
from .normal import Undefined, opaque_form
from .polynomials import Factors, Generator, Poly, expand, factor
from .ratios import Ratio
from .signs import (
    NO_SIGN,
    NON_NEGATIVE,
    NON_ZERO,
    NULL,
    POSITIVE,
    STRICT,
    difference,
    power_signs,
    product_signs,
    sign_of,
)

MAX_OPPOSITE_BOUNDS = 3  # how many bounds on the other side a new bound is compared with


@lru_cache(maxsize=1 << 11)
def context_of(hypotheses: tuple[Term, ...]) -> Context:
    return Context(context_of(hypotheses[:-1]), hypotheses[-1]) if hypotheses else Context()


def mentioned_sums(term: Term) -> set[Term]:
    """The aggregates, such as sums and integrals, and the indicators that have a value wherever the term has one."""
    if term.op == "ind":
        return {opaque_form(term)}
    if not is_binder(term):  # it needs all its arguments
        return set().union(*map(mentioned_sums, term.args))
    in_domain = mentioned_sums(term.domain)  # and not in the body, which needs no value if the domain is empty
    return in_domain | {opaque_form(term)} if is_aggregate(term) else in_domain


class Context(Deduction):
    """The parent's hypotheses and one more. A hypothesis that is not understood is left out, which is sound."""

    __slots__ = ("_impossible", "_unread")

    def __init__(self, parent: Context | None = None, hypothesis: Term | None = None) -> None:
        super().__init__(parent)
        self._impossible: bool = parent._impossible if parent else False
        self._unread: tuple[Term, ...] = parent._unread if parent else ()
        if hypothesis is not None and hypothesis.op in ("chain", "integer") and not self._impossible:
            self._note_what_is_mentioned(hypothesis)
            self._read_all((hypothesis, *self._unread))

    @property
    def impossible(self) -> bool:
        """Whether the hypotheses plainly cannot all hold."""
        return self._impossible

    @property
    def unread(self) -> tuple[Term, ...]:
        """The hypotheses that have no normal form yet, mostly for want of a sign."""
        return self._unread

    @property
    def given(self) -> Mapping[Generator, tuple[Bound, ...]]:
        """The bounds that the hypotheses give, the latest first."""
        return MappingProxyType(self._facts.bounds)

    @property
    def integers(self) -> frozenset[Ratio]:
        """What the hypotheses say is an integer."""
        return self._facts.integers

    @property
    def ranks(self) -> Mapping[str, int]:
        """The variables, numbered in the order of their first mention."""
        return MappingProxyType(self._facts.ranks)

    # Reading hypotheses

    def _note_what_is_mentioned(self, hypothesis: Term) -> None:
        """Rank its new variables. And as a hypothesis is defined, so are its aggregates."""
        facts, parts = self._facts, list(subterms(hypothesis))
        for part in parts:
            if part.op == "variable":
                facts.ranks.setdefault(part.name, len(facts.ranks))
        has_any = any(is_binder(part) or part.op == "ind" for part in parts)
        if has_any and (new := mentioned_sums(hypothesis) - facts.defined):
            facts.defined |= new
            self._note_new_fact(NO_VARIABLE)  # the lowest level: the parent is asked nothing

    def _note_new_fact(self, level: int) -> None:
        self._lowest_new_level = min(self._lowest_new_level, level)

    def _read_all(self, hypotheses: tuple[Term, ...]) -> None:
        self._unread = ()
        for hypothesis in hypotheses:
            try:
                if hypothesis.op == "integer":
                    self._learn_integer(self.normal(hypothesis.argument))
                else:
                    gap, allowed = difference(hypothesis)
                    self._learn_sign(self.normal(gap).top, allowed)
            except Undefined:  # a hypothesis is defined at each point, so there is none
                self._impossible = True
            except Rejected:  # the next hypothesis may give the sign that is missing
                self._unread += (hypothesis,)

    def _learn_integer(self, value: Ratio) -> None:
        fraction = value - self.special("floor", [value])
        if fraction.constant and self.sign(fraction.top) == POSITIVE:
            self._impossible = True
        self._facts.integers |= {value}
        self._note_new_fact(self._level(value.term))
        self._forget_answers()

    def _learn_sign(self, poly: Poly, allowed: int) -> None:
        """The polynomial has one of these signs. Record what that says of its factors."""
        allowed &= self.sign(poly)
        if allowed == NO_SIGN:
            self._impossible = True
        if self._impossible or poly.number is not None:
            return
        number, factors = factor(poly)
        is_product = sum(power for _, power in factors) > 1
        if is_product and not allowed & NULL:  # if a product is not 0, no factor is
            for base, _ in factors:
                self._record(base, self.sign(base) & NON_ZERO)
        allowed = product_signs(allowed, sign_of(number))
        if len(factors) > 1:
            factors, allowed = self._without_strict_factors(factors, allowed)
        if factors:
            self._record_product(factors, allowed)

    def _without_strict_factors(self, factors: Factors, allowed: int) -> tuple[Factors, int]:
        """Divide by each factor that is positive or negative: the others, and the signs of their product."""
        others = []
        for base, power in factors:
            signs = power_signs(self.sign(base), power)
            if signs in STRICT:
                allowed = product_signs(allowed, signs)
            else:
                others.append((base, power))
        return tuple(others), allowed

    def _record_product(self, factors: Factors, allowed: int) -> None:
        """An odd power has the sign of its base, and a power is 0 only where its base is."""
        (base, power), *others = factors
        if not others and (power % 2 == 1 or allowed == NULL):
            self._record(base, allowed)
        else:
            self._record(expand(factors), allowed)

    def _record(self, poly: Poly, allowed: int) -> None:
        """Keep the fact that the polynomial has one of these signs. If that is news, look for a bound in it."""
        if allowed == NO_SIGN:
            self._impossible = True
        if self._impossible or poly.number is not None:
            return
        content, primitive = poly.primitive()
        before = product_signs(self.sign(poly), sign_of(content))  # these two are signs of the primitive polynomial
        after = before & product_signs(allowed, sign_of(content))
        self._facts.signs[primitive] = after
        self._note_new_fact(self._level_of_polynomial(primitive))
        if after != before:
            generator = self.highest(primitive)
            self._add_bounds(generator, self._solved_for(generator, primitive, after))

    def _solved_for(self, generator: Generator, poly: Poly, signs: int) -> list[Bound]:
        """If the polynomial is a + b g for a b of strict sign, then g + a/b has its signs, times that of b."""
        atom, _ = generator
        coefficients = poly.coefficients(atom)
        if len(coefficients) != 2:
            return []
        a, b = coefficients
        sign_of_b = self.sign(b)
        if sign_of_b not in STRICT:
            return []
        top, bottom = (-a, b) if sign_of_b == POSITIVE else (a, -b)
        return bounds_from(product_signs(signs, sign_of_b), top, bottom)

    def _add_bounds(self, generator: Generator, bounds: list[Bound]) -> None:
        earlier = self._facts.bounds.get(generator, ())
        self._facts.bounds[generator] = (*bounds, *earlier)
        self._forget_answers()
        for new in bounds:
            opposite = [old for old in earlier if old.side != new.side]
            for old in opposite[:MAX_OPPOSITE_BOUNDS]:
                # A lower bound is at most an upper one, which says something of lower atoms.
                upper_minus_lower = excess(old, new).times(new.side)
                self._learn_sign(upper_minus_lower, POSITIVE if new.strict or old.strict else NON_NEGATIVE)
