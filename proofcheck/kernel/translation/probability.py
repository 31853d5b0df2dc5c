"""Random variables, as functions of an outcome ω on a space Ω of mass 1.

A random name takes the outcome as one more index, and E is the integral over Ω. Conditioning integrates against a
conditional law, a measure F[t, ω] on the outcomes that F[t] does not tell from ω. A condition on random variables holds
at every outcome. No model is lost: the countably many variables and sigma-algebras that a statement speaks of can be
moved to a Borel set of reals, and countably many null sets removed from it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from proofcheck.kernel.language.conditions import (
    agreement,
    conjunction,
    for_all,
)
from proofcheck.kernel.language.terms import (
    ZERO,
    Term,
    bind,
    call,
    fresh_variable,
    relation,
    substitute,
    variable,
)

from .surroundings import OUTCOME, OUTCOMES, almost_surely

OTHER = variable("ω1")  # a second outcome
LEAST_CHANCE = variable("ε")  # of any joint value of the discrete variables


class Generated(NamedTuple):
    """The sigma-algebra of some random variables. Its conditional law is the space `name[*parameters, ω]`."""

    name: str
    parameters: tuple[str, ...]  # the bound indices on which the variables depend
    variables: tuple[Term, ...]  # at the outcome ω

    def at(self, outcome: Term) -> Term:
        return Term("space", (*map(variable, self.parameters), outcome), self.name)


def at_outcome(term: Term, outcome: Term) -> Term:
    return substitute(term, {OUTCOME.name: outcome})


def same_at_both(values: Iterable[Term], other: Term) -> Term:
    return conjunction(agreement(at_outcome(value, other), value) for value in values)


def as_mapping(value: Term, measure: Term = OUTCOMES) -> Term:
    outcome = fresh_variable(OUTCOME.name, measure)
    return bind("mapping", outcome.name, measure, at_outcome(value, outcome))


def conditional_mean(value: Term, law: Term) -> Term:
    outcome = fresh_variable(OUTCOME.name, law)
    return bind("integral", outcome.name, law, at_outcome(value, outcome))


def chance_of_its_value(values: Iterable[Term]) -> Term:
    """At ω, the probability that the variables take the values that they have at ω."""
    first, *others = values
    joint = call("list", first, *others) if others else first
    return bind("integral", OTHER.name, OUTCOMES, call("ind", relation(at_outcome(joint, OTHER), "==", joint)))


def unaffected(value: Term, law: Term) -> Term:
    """Independence of a sigma-algebra: the conditional law of the value is its plain one."""
    return call("distributed", as_mapping(value, law), as_mapping(value))


def unaffected_by(algebras: Iterable[Generated], independent: list[Term]) -> Iterator[Term]:
    """Each of some independent variables is independent of a sigma-algebra that the others generate."""
    for place, value in enumerate(independent):
        others = independent[:place] + independent[place + 1 :]
        generators = {*others, *(part for other in others if other.op == "list" for part in other.args)}
        for algebra in algebras:
            if generators.issuperset(algebra.variables):
                yield almost_surely(unaffected(value, algebra.at(OUTCOME)))


def refines(fine: Generated, coarse: Generated) -> Term:
    return almost_surely(bind("conditional", OTHER.name, coarse.at(OUTCOME), fine.at(OTHER)))


def facts_of_filtration(name: str) -> list[Term]:
    """Each F[t] gives a conditional law of the whole space, and of the conditional laws of earlier times."""
    s, t = variable("s"), variable("t")

    def law(time: Term, outcome: Term) -> Term:
        return Term("space", (time, outcome), name)

    of_the_whole = bind("conditional", OUTCOME.name, OUTCOMES, law(t, OUTCOME))
    of_a_part = almost_surely(bind("conditional", OTHER.name, law(s, OUTCOME), law(t, OTHER)))
    return [
        for_all(t.name, call("onwards", ZERO), of_the_whole),
        for_all(s.name, call("onwards", ZERO), for_all(t.name, call("onwards", s), of_a_part)),
    ]
