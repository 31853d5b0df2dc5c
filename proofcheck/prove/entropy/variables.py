"""The variables whose entropies a goal speaks of, and which sets of them determine which."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ZERO, Term, body_at, call, subterms
from proofcheck.kernel.translation.probability import chance_of_its_value
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES, expectation
from proofcheck.prove.sums.shapes import linear

Variables = frozenset[Term]  # each at the outcome ω


def entropy_of(value: Term) -> Term:
    """`value` is one variable, or a tuple of them."""
    return expectation(-call("ln", chance_of_its_value([value])))


def value_in(term: Term) -> Term | None:
    """The variable or tuple of which the term is the entropy."""
    if term.op != "integral" or term.domain is not OUTCOMES or term.body.op != "neg" or term.body.argument.op != "ln":
        return None
    chance = body_at(term, OUTCOME).argument.argument
    if chance.op != "integral" or chance.body.op != "ind" or chance.body.argument.op != "chain":
        return None
    value = chance.body.argument.right
    return value if opaque_form(entropy_of(value)) is opaque_form(term) else None


def entries_of(value: Term) -> Iterator[Term]:
    if value.op == "list":
        for part in value.args:
            yield from entries_of(part)
    elif OUTCOME.name in value.free:
        yield value


def _sources(value: Term) -> Variables:
    """The declared variables in it. An entry such as f(X) is a formula."""
    return frozenset(part for part in subterms(value) if part.op == "entry" and OUTCOME in part.indices)


class Dependence:
    """A formula is determined by the variables in it; and so is a summand, by a sum and the other summands."""

    def __init__(self, goal: Goal, values: Iterable[Term]) -> None:
        self.order = list(dict.fromkeys(part for value in values for part in entries_of(value)))
        self.rules: list[tuple[Variables, Term]] = []
        equations = [body_at(it, OUTCOME) for it in goal.hypotheses if it.op == "all" and it.domain is OUTCOMES]
        sides = [it.sides for it in equations if it.op == "chain" and it.sign == "=="]
        for whole, formula in [
            *((it, it) for it in self.order if it not in _sources(it)),
            *sides,
            *(it[::-1] for it in sides),
        ]:
            if whole in self.order:
                self._learn(whole, formula)

    def _learn(self, whole: Term, formula: Term) -> None:
        sources = _sources(formula)
        self.rules.append((sources, whole))
        form = linear(formula, sources.__contains__)
        if not any(_sources(term) for term in (form.rest, *(weight for weight, _ in form.pairs))):
            self.rules += [(sources - {part} | {whole}, part) for part in sources if part in self.order]

    def closure(self, variables: Iterable[Term]) -> Variables:
        found = frozenset(variables)
        more = {value for sources, value in self.rules if sources <= found}
        return found if more <= found else self.closure(found | more)

    def joint(self, variables: Variables) -> Term:
        """The one term that stands for them all."""
        ordered = [value for value in self.order if value in variables]
        return call("list", *ordered) if ordered[1:] else ordered[0] if ordered else ZERO

    def elementary(self) -> Iterator[tuple[Variables, Variables, Variables]]:
        """The (A, B, C) for which I(A; B | C) >= 0 implies every Shannon inequality. A and B hold C."""
        everything = frozenset(self.order)
        for x in self.order:
            yield everything, everything, self.closure(everything - {x})
        for x, y in combinations(self.order, 2):
            others = [value for value in self.order if value not in (x, y)]
            for given in (chosen for size in range(len(others) + 1) for chosen in combinations(others, size)):
                yield self.closure([x, *given]), self.closure([y, *given]), self.closure(given)
