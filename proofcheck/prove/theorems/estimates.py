"""Guesses, from the hypotheses, at a random term's range, its moments and the like. The search proves those it uses."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from proofcheck.kernel.algebra.signs import NEGATIVE, NULL, among
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.functions import exp, literal
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh_variable,
    is_aggregate,
    is_scalar,
    rebuilt,
    substitute,
    subterms,
    variable,
)
from proofcheck.prove.sums.shapes import Linear, atoms, canonical, linear, ordered, replaced
from proofcheck.symbolic.simplify import build, collected

from .matching import said_about

UPPER, LOWER = 1, -1


class Span(NamedTuple):
    low: Term | None = None
    high: Term | None = None

    def end(self, side: int) -> Term | None:
        return self.high if side == UPPER else self.low


def _plus(a: Term | None, b: Term | None) -> Term | None:
    return a and b and build("add", a, b)


class Estimates(NamedTuple):
    """Random terms are those that hold the outcome, a variable which is free in no hypothesis."""

    goal: Goal
    measure: Term
    outcome: Term

    @classmethod
    def under(cls, goal: Goal, mean: Term) -> Estimates:
        return cls(goal, mean.domain, fresh_variable(mean.index, goal.conclusion, *goal.hypotheses))

    def at_member(self, binder: Term) -> tuple[Estimates, Term]:
        """For an arbitrary member of the binder's domain."""
        i = fresh_variable(binder.index, binder, self.outcome, self.goal.conclusion, *self.goal.hypotheses)
        return self._replace(goal=self.goal.assuming(*inside(i, binder.domain))), i

    def is_random(self, term: Term) -> bool:
        return self.outcome.name in term.free

    def mean(self, term: Term) -> Term:
        return bind("integral", self.outcome.name, self.measure, term)

    def parts(self, term: Term) -> Linear:
        """Constants times random terms, and a constant."""
        return linear(term, self._is_indivisible)

    def _is_indivisible(self, term: Term) -> bool:
        if term.op in ("add", "sub", "neg") or not self.is_random(term):
            return False
        return not (
            term.op == "mul"
            and not all(map(self.is_random, term.args))
            or term.op == "div"
            and not self.is_random(term.right)
        )

    # Constants

    def simplified(self, term: Term) -> Term:
        """With like terms cancelled. Sums and means count as unknowns."""
        unknowns = {canonical(atom): variable(f"unknown{k}") for k, atom in enumerate(atoms(term)) if atom.args}
        back = {unknowns[canonical(atom)].name: atom for atom in atoms(term) if atom.args}
        forms = [collected(replaced(term, unknowns))]
        with suppress(Rejected):
            forms.append(collected(self._scalars.context.normal(forms[0]).term))
        return substitute(min(forms, key=lambda form: form.size), back)

    @property
    def _scalars(self) -> Goal:
        return Goal(tuple(filter(is_scalar, self.goal.hypotheses)), self.goal.conclusion)

    def sign(self, term: Term) -> int:
        """1 or -1 if the term plainly keeps to that side of 0, and otherwise 0."""
        with suppress(Rejected):
            context = self._scalars.context
            signs = context.sign(context.normal(term).top)
            return 1 if not signs & NEGATIVE else -1 if among(signs, NEGATIVE | NULL) else 0
        return 0

    def stated(self, subject: Term, side: int) -> Iterator[Term]:
        """The bounds that the hypotheses put on the term itself."""
        for fact, part in said_about(self.goal.hypotheses, subject):
            if fact.op == "or" and all(case.op == "chain" and case.left is part for case in fact.args):
                yield build("max" if side == UPPER else "min", *(case.right for case in fact.args))
            elif fact.op == "chain" and fact.sign != "!=" and fact.left is not fact.right:
                small, sign, large = ordered(fact)
                for gap in [large - small, *[small - large] * (sign == "==")]:
                    yield from self._solved(gap, part, side)

    def _solved(self, gap: Term, part: Term, side: int) -> Iterator[Term]:
        """From gap >= 0."""
        size = next((atom for atom in _kinks(gap) if part in _kinks(atom.argument, part)), None)
        for case in [gap] if size is None else [_swapped(gap, size, size.argument * sign) for sign in (ONE, -ONE)]:
            form = linear(case, lambda term: term is part)
            weight = collected(sum((weight for weight, _ in form.pairs), ZERO))
            if form.pairs and self.sign(weight) == -side and part not in _kinks(form.rest, part):
                yield collected(-form.rest / weight)

    def bound(self, constant: Term, side: int) -> Term:
        """A plainer constant that lies on that side of this one, or else the constant itself."""
        is_named = constant.op == "entry" and constant in subterms(self.goal.conclusion)
        if (
            constant.op not in ("number", "variable")
            and not is_named
            and (found := next(self.stated(constant, side), None))
        ):
            return found
        form = linear(self.simplified(constant), is_aggregate)
        total = form.rest
        for weight, term in form.pairs:
            total = total + weight * self._of_aggregate(term, side * (self.sign(weight) or 1))
        return self.simplified(total)

    def _of_aggregate(self, term: Term, side: int) -> Term:
        if found := next(self.stated(term, side), None):
            return found
        if term.op == "sum" and term.domain.op == "range":
            inner, i = self.at_member(term)
            return self.summed(i, term.domain, inner.bound(body_at(term, i), side))
        if term.op == "integral" and term.domain is self.measure:
            return self._of_mean(body_at(term, self.outcome), side)
        return term

    def summed(self, i: Term, indices: Term, term: Term) -> Term:
        """The sum over a range, with what does not depend on the index taken out."""
        form = linear(term, lambda part: i.name in part.free and not _is_combination(part, i))
        count = build("add", build("sub", indices.upper, indices.lower), ONE)
        sums = [weight * bind("sum", i.name, indices, part) for weight, part in form.pairs]
        return self.simplified(sum(sums, count * form.rest))

    def _of_mean(self, value: Term, side: int) -> Term:
        form = self.parts(value)
        if form.pairs != ((ONE, value),) or form.rest is not ZERO:
            return self.bound(sum((weight * self.mean(part) for weight, part in form.pairs), form.rest), side)
        if value.op == "pow" and value.exponent is TWO:
            return self._second_moment(value.base, side) or self.mean(value)
        return next((mean for mean, _ in self._moments_by_law(value)), self.mean(value))

    def _second_moment(self, value: Term, side: int) -> Term | None:
        """From what is said of the variance."""
        form = self.parts(value)
        if len(form.pairs) != 1:
            return None
        ((weight, x),) = form.pairs
        variance = self.mean(x**2) - self.mean(x) ** 2
        known = [*self.stated(variance, side), *(variance for _, variance in self._moments_by_law(x))]
        if not known and value is not x:
            known = [self.bound(self.mean(x**2), side) - self.bound(self.mean(x), side) ** 2]
        return self.simplified(weight**2 * known[0] + self.bound(self.mean(value), side) ** 2) if known else None

    def laws(self, value: Term) -> Iterator[Term]:
        subject = bind("mapping", self.outcome.name, self.measure, value)
        for fact, part in said_about(self.goal.hypotheses, subject):
            if fact.op == "distributed" and fact.left is part and fact.right.sort == LAW:
                yield fact.right

    def _moments_by_law(self, value: Term) -> Iterator[tuple[Term, Term]]:
        """The mean and the variance."""
        for law in self.laws(value):
            match law.op, law.args:
                case "Bernoulli", (p,):
                    yield p, p * (ONE - p)
                case "Poisson", (mean,):
                    yield mean, mean
                case "Rademacher", _:
                    yield ZERO, ONE
                case "Uniform", (a, b):
                    yield (a + b) / 2, (b - a) ** 2 / 12
                case "Normal", (mean, variance):
                    yield mean, variance

    # Random terms

    def span(self, value: Term) -> Span:
        """Constants between which it lies."""
        if not self.is_random(value):
            return Span(value, value)
        stated = Span(
            *(next((it for it in self.stated(value, side) if not self.is_random(it)), None) for side in (LOWER, UPPER))
        )
        inferred = stated if all(stated) else self._span_of_parts(value)
        return Span(stated.low or inferred.low, stated.high or inferred.high)

    def _span_of_parts(self, value: Term) -> Span:
        if self._is_indivisible(value):
            return self._span_of_function(value)
        form = self.parts(value)
        low: Term | None = form.rest
        high: Term | None = form.rest
        for weight, part in form.pairs:
            span = self._scaled(self.span(part), weight)
            low, high = _plus(low, span.low), _plus(high, span.high)
        return Span(low and self.simplified(low), high and self.simplified(high))

    def _scaled(self, span: Span, weight: Term) -> Span:
        if sign := self.sign(weight):
            return Span(*(end and weight * end for end in span[::sign]))
        if span.low is None or span.high is None:
            return Span()
        middle, radius = weight * (span.low + span.high) / 2, call("abs", weight) * (span.high - span.low) / 2
        return Span(middle - radius, middle + radius)

    def _span_of_function(self, value: Term) -> Span:
        if value.op == "ind":
            return Span(ZERO, ONE)
        if value.op == "integral":  # a conditional mean
            return self.span(body_at(value, self.outcome))
        if value.op not in ("mul", "pow", "abs") or value.op == "pow" and value.exponent is not TWO:
            return Span()
        spans = [self.span(arg) for arg in (value.args if value.op == "mul" else value.args[:1])]
        lows, highs = [low for low, _ in spans if low], [high for _, high in spans if high]
        if len(lows + highs) < 2 * len(spans):
            return Span(None if value.op == "mul" else ZERO)
        sizes = [self.larger(-low, high) for low, high in zip(lows, highs)]
        most = self.simplified(sizes[0] if value.op == "abs" else sizes[0] * sizes[-1])
        return Span(ZERO if value.op != "mul" or all(self.sign(low) > 0 for low in lows) else build("neg", most), most)

    def larger(self, a: Term, b: Term) -> Term:
        side = self.sign(self.simplified(a - b))
        return self.simplified(a if side > 0 else b if side < 0 else call("max", a, b))

    def proxy(self, value: Term, measure: Term | None = None) -> Term | None:
        """A v for which the mean of exp(l*value) is at most exp(l^2*v/2)."""
        rate, w = fresh_variable("l", value, *self.goal.hypotheses), fresh_variable("w", value, measure or ONE)
        mgf = bind("integral", w.name, measure or self.measure, exp(rate * substitute(value, {self.outcome.name: w})))
        for bound in self.stated(mgf, UPPER):
            if bound.op == "exp" and rate.name not in (v := self.simplified(TWO * bound.argument / rate**2)).free:
                return v
        form = self.parts(value)
        if len(form.pairs) == 1 and form.pairs[0][1] is not value:
            ((weight, x),) = form.pairs
            return (v_of_x := self.proxy(x, measure)) and self.simplified(weight**2 * v_of_x)
        if variance := next((law.right for law in self.laws(value) if law.op == "Normal"), None):
            return variance
        low, high = self.span(value)
        return low and high and self.simplified((high - low) ** 2 / 4)


def _is_combination(term: Term, i: Term) -> bool:
    """Whether the term is made, by a linear operation, of parts that depend on the index."""
    varying = [i.name in arg.free for arg in term.args]
    return (
        term.op in ("add", "sub", "neg") or term.op == "mul" and not all(varying) or term.op == "div" and not varying[1]
    )


def _kinks(term: Term, wanted: Term | None = None) -> list[Term]:
    """The absolute values in it, or else the occurrences of the wanted part, outside binders."""
    if term is wanted or wanted is None and term.op == "abs":
        return [term]
    return [] if is_aggregate(term) else [found for arg in term.args for found in _kinks(arg, wanted)]


def _swapped(term: Term, old: Term, new: Term) -> Term:
    if term is old or is_aggregate(term):
        return new if term is old else term
    return rebuilt(term, (_swapped(arg, old, new) for arg in term.args))


def is_zero(term: Term) -> bool:
    return literal(term) == 0
