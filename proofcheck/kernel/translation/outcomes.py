"""Writes out the shorthands of probability, with the meanings in `probability.py`, and refuses what has none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from proofcheck.kernel.goals import defined
from proofcheck.kernel.language.conditions import (
    conjunction,
    finite_sets,
    for_all,
    inside,
    is_countable,
    negation,
    provided,
)
from proofcheck.kernel.language.laws import law_of
from proofcheck.kernel.language.operators import CONDITION, LAW
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    bind,
    call,
    entry,
    fresh_variable,
    interval,
    is_aggregate,
    is_binder,
    links,
    rebuilt,
    relation,
    subterms,
)

from .names import RANDOM_KINDS, Kinds, expect
from .null_sets import has_moving_poles, is_closed
from .probability import (
    LEAST_CHANCE,
    OTHER,
    Generated,
    as_mapping,
    chance_of_its_value,
    conditional_mean,
    facts_of_filtration,
    refines,
    same_at_both,
    unaffected,
    unaffected_by,
)
from .surroundings import OUTCOME, OUTCOMES, Surroundings, almost_surely, expectation

_ABOUT_LAWS = ("measurable", "independent", "independent_family", "distributed")
_TOO_MANY = "an index with uncountably many values would need a null set for each"


class Outcomes:
    """Translates the parts of one statement, and gathers the facts that hold in each of its models."""

    def __init__(self, kinds: Kinds, *terms: Term) -> None:
        """`terms` are the statement's claim and conditions."""
        self.kinds, self.finite_sets = kinds, finite_sets(*terms)
        stated = [link.argument for term in terms for link in links(term) if link.op == "integer"]
        self.integers = frozenset(term.name for term in stated if term.op == "variable")
        self.generated: list[Generated] = []
        self.granted: list[Term] = []
        self.supposed: list[Term] = []  # those of them that only the claim brings, and that may fail in a model
        self.discrete: list[Term] = []  # the discrete variables that depend on no bound index
        self.has_entropies = False
        self.part = "conditions"  # what is being translated: then "claim", and then "steps", which grant nothing

    def grant(self, fact: Term, place: Surroundings) -> None:
        if self.part != "steps" and (closed := place.closed(fact, self.integers)):
            self.granted.append(closed)

    def grant_finite(self, guards: Iterable[Term], fact: Term, place: Surroundings) -> None:
        earlier = {*self.granted}
        self.grant(provided(guards, fact), place)
        if self.part == "claim":
            self.supposed += {*self.granted} - earlier

    # Conditions that hold almost surely

    def hypothesis(self, condition: Term) -> Term:
        return almost_surely(self._outermost(condition, Surroundings()))

    def _outermost(self, condition: Term, place: Surroundings) -> Term:
        """A condition that stands under nothing but `all`, `and` and guards."""
        if condition.op == "and":
            return call("and", *(self._outermost(part, place) for part in condition.args))
        if condition.op == "implies":
            guard = self._relation(condition.guard, place)
            return call("implies", guard, self._outermost(condition.consequence, place.given(guard)))
        if condition.op == "all":
            index, domain = condition.index, self.term(condition.domain, place)
            countable = is_countable(domain, self.finite_sets) or is_closed(condition.body, index, self.kinds)
            body = self._outermost(condition.body, place.under(index, domain, countable))
            expect(countable or OUTCOME.name not in body.free, _TOO_MANY, condition)
            return for_all(index, domain, body)
        if condition.op not in _ABOUT_LAWS:
            return self._relation(condition, place)
        is_fixed = all(OUTCOME.name not in frame.what.free for frame in place.frames)
        expect(is_fixed, "this is true or false, so it cannot depend on a random limit or event", condition)
        return self._about_laws(condition, place)

    def _relation(self, condition: Term, place: Surroundings) -> Term:
        result = self.term(condition, place)
        for quantifier in _quantifiers_in(result):
            fits = is_countable(quantifier.domain, self.finite_sets) or OUTCOME.name not in quantifier.body.free
            expect(fits, _TOO_MANY, condition)
        return result

    def _about_laws(self, condition: Term, place: Surroundings) -> Term:
        if condition.op == "independent_family":
            domain = self._constant(condition.domain, place)
            value = self._variable(condition.body, place.under(condition.index, domain))
            return bind(condition.op, condition.index, domain, as_mapping(value))
        first, others = condition.args[0], condition.args[1:]
        if condition.op == "measurable":
            law = self._conditional_law(others, place)
            result = for_all(OTHER.name, law, same_at_both([self.term(first, place)], OTHER))
        elif condition.op == "independent" and any(self.kinds.has(arg, "filtration") for arg in condition.args):
            expect(len(others) == 1, "independence of a filtration is said of one variable or tuple", condition)
            value, algebra = (first, others[0]) if self.kinds.has(others[0], "filtration") else (others[0], first)
            result = unaffected(self.term(value, place), self._conditional_law([algebra], place))
        elif others[0].sort == LAW:
            return self._named_law(condition, place)
        else:
            return rebuilt(condition, (as_mapping(self._variable(arg, place)) for arg in condition.args))
        expect(place.uncountable.isdisjoint(result.free), _TOO_MANY, condition)
        return for_all(OUTCOME.name, OUTCOMES, result)

    def _named_law(self, condition: Term, place: Surroundings) -> Term:
        value, law = self._variable(condition.left, place), self._constant(condition.right, place)
        if place.uncountable.isdisjoint(value.free | law.free):
            self.grant(law_of(law).can_be(value), place)
        return conjunction([*law_of(law).conditions, call("distributed", as_mapping(value), law)])

    def _variable(self, term: Term, place: Surroundings) -> Term:
        """Of a term whose law or mean is spoken of. A condition says that it is defined at every outcome."""
        value = self.term(term, place)
        expect(self.part != "conditions" or not has_moving_poles(value, place.uncountable), _TOO_MANY, term)
        return value

    def _constant(self, term: Term, place: Surroundings) -> Term:
        result = self.term(term, place)
        expect(OUTCOME.name not in result.free, "a constant is needed, and this is random", term)
        return result

    # Terms and events, at the outcome ω

    def term(self, term: Term, place: Surroundings) -> Term:
        expect(term.op not in _ABOUT_LAWS, "this can be a condition, but not an event or an alternative", term)
        if is_binder(term):
            return self._binder(term, place)
        match term.op:
            case "variable" | "entry":
                return self._symbol(term, place)
            case "E" | "P" | "Var" | "Cov":
                return self._moment(term, place)
            case "H" | "I":
                return self._information(term, place)
            case "occurs":
                expect(self.kinds.has(term.argument, "event"), "this is not declared as an event", term)
                return self._symbol(term.argument, place).argument
            case "size":
                return self.term(bind("sum", "i", term.argument, ONE), place)
        args = [self.term(arg, place) for arg in term.args]
        match term.op:
            case "not":
                return negation(args[0])
            case "member":
                return conjunction(inside(*args))
            case "prefix":
                i = fresh_variable("i", *args)
                return bind("tuple", i.name, call("range", ONE, args[1]), call("at", args[0], i))
        expect(not term.operator.shorthand, "this has no meaning here", term)
        return rebuilt(term, args)

    def _binder(self, binder: Term, place: Surroundings) -> Term:
        if binder.domain.op == "oriented":  # one of the two intervals is empty
            a, b = binder.domain.args
            forwards, backwards = (
                rebuilt(binder, (domain, binder.body)) for domain in (interval(a, b), interval(b, a))
            )
            return self.term(forwards - backwards, place)
        domain = self.term(binder.domain, place)
        inner = place.under(binder.index, domain, is_countable(domain, self.finite_sets))
        return bind(binder.op, binder.index, domain, self.term(binder.body, inner))

    def _symbol(self, symbol: Term, place: Surroundings) -> Term:
        expect(not self.kinds.has(symbol, "filtration"), "a filtration is not a number", symbol)
        indices = [self.term(index, place) for index in symbol.indices]
        if not self.kinds.has(symbol, *RANDOM_KINDS):
            return rebuilt(symbol, indices)
        value = entry(symbol.name, *indices, OUTCOME)
        is_one_variable = all(index.free.isdisjoint([*place.indices, OUTCOME.name]) for index in indices)
        if self.kinds.has(symbol, "discrete") and is_one_variable and not self._definedness([value], place):
            self.discrete.append(value)
        return call("ind", relation(value, ">", ZERO)) if self.kinds.has(symbol, "event") else value

    def _moment(self, term: Term, place: Surroundings) -> Term:
        count = 2 if term.op == "Cov" else 1
        inner = place.under(OUTCOME.name, OUTCOMES)
        values = [self._variable(arg, inner) for arg in term.args[:count]]
        given = term.args[count].args if term.args[count:] else ()

        def mean(value: Term) -> Term:
            return self._mean(value, given, place, term)

        x, y = values[0], values[-1]
        if term.op == "Var":
            return mean(x**2) - mean(x) ** 2
        if term.op == "Cov":
            return mean(x * y) - mean(x) * mean(y)
        return mean(call("ind", x) if term.op == "P" else x)

    def _mean(self, value: Term, given: tuple[Term, ...], place: Surroundings, written: Term) -> Term:
        """An expectation that the claim writes is granted to be finite, if what it is taken of is defined."""
        if not given:
            if self.part == "claim":
                self.grant_finite(self._definedness([value], place), defined(expectation(value)), place)
            return expectation(value)
        if given[0].sort == CONDITION:
            expect(_is_defined_at_all_outcomes_alike(value), "this might be undefined outside the event", written)
            flag = call("ind", self._variable(given[0], place.under(OUTCOME.name, OUTCOMES)))
            return self._mean(value * flag, (), place, written) / self._mean(flag, (), place, written)
        law = self._conditional_law(given, place)
        mean = conditional_mean(value, law)
        expect(place.uncountable.isdisjoint(mean.free), _TOO_MANY, written)
        generators = [x for algebra in self.generated if algebra.name == law.name for x in algebra.variables]
        guards = self._definedness([value, *generators, *law.indices], place)
        self.grant_finite(guards, defined(expectation(value)), place)  # in a condition too
        if self.part == "claim":
            self.grant_finite(guards, almost_surely(defined(mean)), place)
        return mean

    def _definedness(self, values: Iterable[Term], place: Surroundings) -> list[Term]:
        """That the values are defined at each outcome. The claim's own means are, if their bodies plainly are."""
        laws = [OUTCOMES.name, *self.kinds.named("filtration")] if self.part == "claim" else []
        return [almost_surely(defined(value)) for value in values if not place.is_total(value, self.integers, laws)]

    # Sigma-algebras

    def _conditional_law(self, given: Iterable[Term], place: Surroundings) -> Term:
        """At ω, given F[t] or some random variables."""
        first, *others = given = tuple(given)
        if self.kinds.has(first, "filtration") and not others:
            expect(len(first.indices) == 1, f"a filtration has one index, as in {first.name}[t]", first)
            time = self._constant(first.indices[0], place)
            expect(place.uncountable.isdisjoint(time.free), _TOO_MANY, first)
            return Term("space", (time, OUTCOME), first.name)
        values = tuple(self.term(arg, place.under(OUTCOME.name, OUTCOMES)) for arg in given)
        for arg, value in zip(given, values):
            expect(OUTCOME.name in value.free, "this is neither a filtration nor random; declare it", arg)
            expect(not self.kinds.has(arg, "event"), "an event is conditioned on by itself", arg)
            expect(place.uncountable.isdisjoint(value.free), _TOO_MANY, arg)
        return self._generated_by(values, place, first).at(OUTCOME)

    def _generated_by(self, values: tuple[Term, ...], place: Surroundings, written: Term) -> Generated:
        indices = [index for index in place.indices if index != OUTCOME.name]
        parameters = tuple(index for index in indices if any(index in value.free for value in values))
        same = (it for it in self.generated if (it.parameters, {*it.variables}) == (parameters, {*values}))
        if (algebra := next(same, None)) is None:
            expect(self.part != "steps", "the statement does not condition on this; state a filtration", written)
            algebra = Generated(f"Ω{len(self.generated) + 1}", parameters, values)
            self.generated.append(algebra)
        part, same_values = algebra.at(OUTCOME), same_at_both(values, OTHER)
        lies_in_part = for_all(OTHER.name, OUTCOMES, provided([same_values], call("member", OTHER, part)))
        facts = [
            bind("conditional", OUTCOME.name, OUTCOMES, part),
            almost_surely(for_all(OTHER.name, part, same_values)),
            almost_surely(lies_in_part),
        ]
        for fact in facts:
            self.grant(provided(self._definedness(values, place), fact), place)
        return algebra

    # Entropies

    def _information(self, term: Term, place: Surroundings) -> Term:
        """From joint entropies: H(X | Z) = H(X, Z) - H(Z), and I(X; Y | Z) = H(X | Z) - H(X | Y, Z)."""
        inner = place.under(OUTCOME.name, OUTCOMES)
        for arg in (arg for group in term.args for arg in group.args):
            names = [part for part in subterms(arg) if self.kinds.has(part, *RANDOM_KINDS, "filtration")]
            is_discrete = all(self.kinds.has(name, "discrete", "event") for name in names)
            expect(is_discrete and arg.sort != CONDITION, "an entropy is of variables that are declared discrete", arg)
            joins = [part for part in subterms(arg) if is_aggregate(part) and self.kinds.varies(part)]
            is_finite = all(part.operator.finite or part.op == "tuple" for part in joins)
            expect(is_finite, "infinitely many discrete variables need not make a discrete one", arg)
        groups = [[self.term(arg, inner) for arg in group.args] for group in term.args]

        def entropy(*chosen: list[Term]) -> Term:
            return self._entropy(list(dict.fromkeys(value for group in chosen for value in group)), place)

        x, y, z = groups[0], groups[1] if term.op == "I" else [], groups[2 if term.op == "I" else 1 :]
        given_z = entropy(x, *z) - entropy(*z) if z else entropy(x)
        return given_z - (entropy(x, y, *z) - entropy(y, *z)) if y else given_z

    def _entropy(self, values: list[Term], place: Surroundings) -> Term:
        """Finitely many values are taken, and those with probability 0 have been removed with the other null sets."""
        chance = chance_of_its_value(values)
        mean, guards = expectation(-call("ln", chance)), self._definedness(values, place)
        if place.uncountable.isdisjoint(mean.free):
            self.grant(provided(guards, defined(mean)), place)
        self.has_entropies = True
        if not guards and all(value.free.intersection(place.indices) <= {OUTCOME.name} for value in values):
            self.discrete += values
        return mean

    # What holds in every model

    def facts(self, conditions: Iterable[Term]) -> list[Term]:
        """Once the claim and these, its translated conditions, have been gone through."""
        found = [relation(expectation(ONE), "==", ONE)]
        for name in self.kinds.named("filtration"):
            found += facts_of_filtration(name)
        fixed = [algebra for algebra in self.generated if not algebra.parameters]
        fixed = [algebra for algebra in fixed if not self._definedness(algebra.variables, Surroundings())]
        found += [
            refines(fine, coarse) for fine in fixed for coarse in fixed if {*coarse.variables} < {*fine.variables}
        ]
        for independent in (link for condition in conditions for link in links(condition) if link.op == "independent"):
            found += unaffected_by(fixed, [mapping.body for mapping in independent.args])
        if self.discrete and self.has_entropies:
            least = relation(chance_of_its_value(dict.fromkeys(self.discrete)), ">=", LEAST_CHANCE)
            found += [relation(LEAST_CHANCE, ">", ZERO), almost_surely(least)]
        return list(dict.fromkeys(found + self.granted))


def _quantifiers_in(condition: Term) -> Iterator[Term]:
    """Those of the condition itself, and not of the events inside its terms."""
    if condition.op in ("all", "exists"):
        yield condition
    for part in condition.args:
        if part.sort == CONDITION:
            yield from _quantifiers_in(part)


def _is_defined_at_all_outcomes_alike(value: Term) -> bool:
    """Whether the outcome plainly has no bearing on whether it is defined."""
    fixed = {part for part in subterms(value) if OUTCOME.name not in part.free}
    if value.op in ("div", "pow") and value.right in fixed and (value.op == "div" or value.right.op == "number"):
        return (value.op == "div" or value.right.value.q == 1) and _is_defined_at_all_outcomes_alike(value.left)
    return Surroundings().is_total(value, frozenset(value.free - {OUTCOME.name}), fixed)
