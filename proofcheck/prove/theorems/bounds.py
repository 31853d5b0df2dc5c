"""Bounds on probabilities and means, each with the way to prove it, which is taken only if the bound is good enough."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.conditions import for_all, negation
from proofcheck.kernel.language.functions import exp
from proofcheck.kernel.language.terms import ONE, Term, bind, body_at, call, entry, relation, total, variable
from proofcheck.kernel.translation.surroundings import OUTCOMES
from proofcheck.prove.plans import Draft, Solver
from proofcheck.prove.sums.prover import Limits, Prover
from proofcheck.prove.sums.shapes import canonical, ordered
from proofcheck.symbolic.simplify import build

from .estimates import UPPER, Estimates
from .instances import Instance, instance_of
from .tails import mean_bounds, power_bounds, tail_bounds

MAX_COMBINATIONS = 12


class Bound(NamedTuple):
    value: Term
    prove: Solver  # for the goal that the bounded term is on that side of the value


class Bounder(NamedTuple):
    prover: Prover
    limits: Limits

    def routine(self, goal: Goal) -> Proof | None:
        return self.prover.prove(goal, self.limits.without("theorems", "literal theorems"))

    def _draft(self, goal: Goal) -> Draft:
        return Draft(goal, lemmas=self.prover.lemmas)

    def of(self, goal: Goal, term: Term, side: int) -> Iterator[Bound]:
        """Of an integral or a sum."""
        at = Estimates.under(goal, term)
        body = body_at(term, at.outcome)
        if term.op == "integral" and body.op == "ind":
            yield from (self._of_event if side == UPPER else self._of_complement)(at, body.argument)
        elif side == UPPER:
            yield from self._of_exponential(at, term, body)
            for instance in mean_bounds(at, body) if term.op == "integral" else ():
                yield from self._by(instance)

    def _by(self, instance: Instance, through: Term | None = None) -> Iterator[Bound]:
        """The theorem's bound. `through` is a term that is at most what the theorem bounds."""
        if instance.name not in self.prover.lemmas:
            return
        with suppress(Rejected):
            bounded, _, value = ordered(instance.claim(self.prover.lemmas))

            def prove(goal: Goal) -> Proof | None:
                draft = self._draft(goal)
                if not instance.cite(draft, self.routine):
                    return None
                if through is not None and not self._include(draft, through, bounded):
                    return None
                return draft.close(self.routine)

            yield Bound(value, prove)

    def _include(self, draft: Draft, chance: Term, larger: Term) -> bool:
        """Compare two tails. What must be large in the second is first shown to be a multiple of that in the first."""
        at = Estimates.under(draft.goal, chance)
        (small, _, large), (low, _, high) = (ordered(body_at(it, at.outcome).argument) for it in (chance, larger))
        if {canonical(small), canonical(large)} != {canonical(low), canonical(high)} and high.op != "pow":
            weight = at.parts(large - small).pairs[0][0]
            scale = at.simplified(weight * (-1 if at.sign(weight) < 0 else 1)) if high.op == "sum" else ONE
            dominates = relation(large - small, "<=", build("mul", scale, high - low))
            if not draft.have(for_all(at.outcome.name, at.measure, dominates), self.routine):
                return False
        return draft.have(relation(chance, "<=", larger), self.routine)

    # Events

    def _of_event(self, at: Estimates, event: Term) -> Iterator[Bound]:
        chance = at.mean(call("ind", event))
        if event.op == "and":
            for part in event.args:
                yield from self._of_union(at, chance, [part])
        elif event.op == "or":
            yield from self._of_union(at, chance, list(event.args))
        elif event.op == "exists":
            yield from self._of_any(at, chance, event)
        elif event.op == "chain" and len(event.sides) == 2 and event.sign not in ("==", "!="):
            small, _, large = ordered(event)
            for instance in power_bounds(at, large, small):
                yield from self._by(instance, through=chance)
            if (alternatives := _alternatives(at, large - small)) is None:
                for instance in tail_bounds(at, large - small):
                    yield from self._by(instance, through=chance)
            elif alternatives.op == "exists":
                yield from self._of_any(at, chance, alternatives)
            else:
                yield from self._of_union(at, chance, list(alternatives.args))

    def _of_complement(self, at: Estimates, event: Term) -> Iterator[Bound]:
        other = at.mean(call("ind", negation(event)))
        is_the_rest = relation(at.mean(call("ind", event)), ">=", ONE - other)
        for bound in self._of_event(at, negation(event)):
            yield Bound(ONE - bound.value, self._after([(other, bound)], is_the_rest))

    def _of_union(self, at: Estimates, chance: Term, events: list[Term]) -> Iterator[Bound]:
        """The event lies in the union of these. Both tails of one sum mostly call for bounds of one kind."""
        chances, choices = [at.mean(call("ind", it)) for it in events], [list(self._of_event(at, it)) for it in events]
        for bounds in islice(dict.fromkeys([*zip(*choices), *islice(product(*choices), 50)]), 2 * MAX_COMBINATIONS):
            prove = self._after(list(zip(chances, bounds)), relation(chance, "<=", total(chances)))
            yield Bound(total([bound.value for bound in bounds]), prove)

    def _after(self, bounds: list[tuple[Term, Bound]], fact: Term) -> Solver:
        def prove(goal: Goal) -> Proof | None:
            draft = self._draft(goal)
            each = all(draft.have(relation(term, "<=", bound.value), bound.prove) for term, bound in bounds)
            return draft.close(self.routine) if each and draft.have(fact, self.routine) else None

        return prove

    def _of_any(self, at: Estimates, chance: Term, event: Term) -> Iterator[Bound]:
        """The union bound."""
        inner, i = at.at_member(event)
        each, indices = at.mean(call("ind", body_at(event, i))), event.domain
        for bound in self._of_event(inner, body_at(event, i)) if indices.op in ("range", "space") else ():
            chances, values = (bind("sum", i.name, indices, term) for term in (each, bound.value))

            def prove(goal: Goal, bound: Bound = bound, chances: Term = chances, values: Term = values) -> Proof | None:
                draft = self._draft(goal)
                if not draft.have(for_all(i.name, indices, relation(each, "<=", bound.value)), self._at(i, bound)):
                    return None
                union = at.mean(call("ind", event))
                facts = (relation(chance, "<=", union), relation(union, "<=", chances), relation(chances, "<=", values))
                return draft.close(self.routine) if all(draft.have(fact, self.routine) for fact in facts) else None

            yield Bound(at.summed(i, indices, at.simplified(bound.value)) if indices.op == "range" else values, prove)

    def _at(self, i: Term, bound: Bound) -> Solver:
        def prove(goal: Goal) -> Proof | None:
            draft = self._draft(goal)
            return draft.close(bound.prove) if draft.apply("fix", i, by=self.routine) else None

        return prove

    # Moment generating functions

    def _of_exponential(self, at: Estimates, term: Term, body: Term) -> Iterator[Bound]:
        """The mean of exp(l*X + r). In a sum, the other factor is the weight."""
        weight, power = (
            (ONE, body) if term.op == "integral" else sorted(body.args, key=_is_exp) if body.op == "mul" else (ONE, ONE)
        )
        if power.op != "exp" or not (form := at.parts(power.argument)).pairs:
            return
        rate, x = form.pairs[0] if len(form.pairs) == 1 else (ONE, total([w * part for w, part in form.pairs]))
        if x.op == "sum" and term.op == "integral":
            yield from self._of_independent_sum(at, rate, x, form.rest)
        low, high = at.span(x)
        mean = bind(term.op, at.outcome.name, term.domain, build("mul", weight, x))
        pairs = {entry("X", at.outcome): x, variable("l"): rate}
        pairs |= {entry(OUTCOMES.name, at.outcome): weight} if term.op == "sum" else {}
        if low and high:
            lemma = instance_of("hoeffding-lemma", pairs | {variable("a"): low, variable("b"): high}, at.measure)
            value = exp(form.rest + rate * mean + rate**2 * (high - low) ** 2 / 8)
            yield from (bound._replace(value=value) for bound in self._by(lemma))
        if high:
            for bound in self._by(instance_of("bennett-lemma", pairs | {variable("b"): high}, at.measure)):
                yield bound._replace(value=exp(form.rest) * bound.value)

    def _of_independent_sum(self, at: Estimates, rate: Term, whole: Term, rest: Term) -> Iterator[Bound]:
        if whole.domain.op != "range" or whole.domain.lower is not ONE or "mgf-sum" not in self.prover.lemmas:
            return
        inner, i = at.at_member(whole)
        x = body_at(whole, i)
        mean, proxy = inner.bound(inner.mean(x), UPPER), inner.proxy(x)
        if proxy is None:
            return
        exponent = inner.simplified(rate**2 * proxy / 2 + (rate * mean if all(inner.span(x)) else 0))
        pairs = {entry("X", i, at.outcome): x, entry("c", i): exponent, variable("l"): rate}
        lemma = instance_of("mgf-sum", pairs | {variable("n"): whole.domain.upper}, at.measure)

        def prove(goal: Goal) -> Proof | None:
            draft = self._draft(goal)
            return draft.close(self.routine) if lemma.cite(draft, self.prover.within(self.limits)) else None

        yield Bound(exp(rest + at.summed(i, whole.domain, exponent)), prove)


def _is_exp(term: Term) -> bool:
    return term.op == "exp"


def _alternatives(at: Estimates, gap: Term) -> Term | None:
    """If gap >= 0 says that an absolute value or a maximum is large: that one of its parts is."""
    form = at.parts(gap)
    if len(form.pairs) != 1:
        return None
    ((weight, part),) = form.pairs
    side = at.sign(weight) or 1

    def large(term: Term) -> Term:
        return relation(build("mul", weight, term), ">=", build("neg", form.rest))

    if (part.op, side) == ("abs", 1):
        return call("or", large(part.argument), large(-part.argument))
    if (part.op, side) in (("max", 1), ("min", -1)):
        return call("or", *map(large, part.args))
    if (part.op, side) in (("maximum", 1), ("minimum", -1)):
        _, i = at.at_member(part)
        return bind("exists", i.name, part.domain, large(body_at(part, i)))
    return None
