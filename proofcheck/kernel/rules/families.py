"""Instances of a lemma in which terms are put for families, and domains for spaces, as well as for variables.

A substitution pairs a pattern with its value: x, a[i, j], X or mu[t]. A pattern mu[t, x] for an entry named after a
measure gives it weights, which turns its integrals into finite sums. A lemma's families are defined everywhere, so
each value must be shown to be defined wherever it is put; elsewhere it may be taken to be 0.
"""

from collections.abc import Mapping
from typing import NamedTuple

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_domain, a_name, a_real, one_of, some_pairs
from proofcheck.kernel.language.conditions import (
    conjunction,
    definedness,
    finite,
    for_all,
    hypotheses_of,
    inside,
    well_formed,
)
from proofcheck.kernel.language.operators import DOMAIN
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Statement,
    Term,
    bind,
    call,
    fresh,
    is_binder,
    relation,
    substitute,
    variable,
)


class _Value(NamedTuple):
    """What is put for a symbol, in terms of the indices of its pattern."""

    indices: list[str]
    term: Term


class _Instance(NamedTuple):
    term: Term
    needs: list[Term]  # what must be shown for it to mean what the lemma's term does


class Instantiation:
    def __init__(self, substitution: object) -> None:
        self.values: dict[tuple[str, str], _Value] = {}  # by the kind of symbol and its name
        self.entering: set[str] = set()  # the values' free variables, which no bound index may capture
        for first, second in some_pairs(substitution, "a pattern and a value"):
            pattern = one_of(first, "variable", "entry", "space")
            value = a_domain(second) if pattern.op == "space" else a_real(second)
            indices = [a_name(index) for index in pattern.indices]
            self.values[pattern.op, pattern.name] = _Value(indices, value)
            self.entering |= value.free.difference(indices)
        self.variables = {name: value.term for (op, name), value in self.values.items() if op == "variable"}

    def value_at(self, op: str, name: str, indices: tuple[Term, ...]) -> Term:
        value = self.values[op, name]
        require(len(value.indices) == len(indices), f"{name} has another number of indices")
        return substitute(value.term, dict(zip(value.indices, indices)))

    def instance(self, term: Term, variables: Mapping[str, Term]) -> _Instance:
        """`variables` holds the values of the lemma's variables, and the new names of the indices in scope."""
        require(term.op != "finite", "finiteness is a condition of its own")
        if term.op == "variable":
            return _Instance(variables.get(term.name, term), [])
        if is_binder(term):
            return self.of_binder(term, variables)
        parts = [self.instance(arg, variables) for arg in term.args]
        if term.op == "implies":  # the consequence matters only where the guard holds
            guard, consequence = parts
            guarded = [call("implies", guard.term, need) for need in consequence.needs]
            return _Instance(call("implies", guard.term, consequence.term), guard.needs + guarded)
        args = tuple(part.term for part in parts)
        needs = [need for part in parts for need in part.needs]
        if term.op == "member":  # of what may have become a range, say
            return _Instance(conjunction(inside(*args)), needs)
        if term.label == (">",) and (term.left.op, args[0].op, args[1]) == ("entry", "ind", ZERO):
            return _Instance(args[0].argument, needs)  # an event A[w] > 0, with an indicator put for A
        if (term.op, term.label) not in self.values:
            return _Instance(Term(term.op, args, term.label), needs)
        value = self.value_at(term.op, term.name, args)
        needs += definedness(*args)  # the value may leave out an index, and with it a pole
        needs += definedness(value) if term.op == "entry" else well_formed(value)
        return _Instance(value, needs)

    def of_binder(self, binder: Term, variables: Mapping[str, Term]) -> _Instance:
        domain, needs = self.instance(binder.domain, variables)
        indices = binder.domain.indices if binder.domain.op == "space" else ()
        parameters = [self.instance(arg, variables).term for arg in indices]  # the t of mu[t]
        if binder.op in ("mapping", "conditional"):  # they speak of a measure as a whole, which no sum can stand for
            measures = [part for part in binder.args if part.sort == DOMAIN]
            is_named = all(part.op == "space" and ("entry", part.name) not in self.values for part in measures)
            require(is_named, "only a named measure can be put for this one")
        # The index is renamed away from every variable that will stand free in the new body.
        outer = [variables.get(name, variable(name)) for name in binder.body.free - {binder.index}]
        index = fresh(binder.index, self.entering.union(*(term.free for term in (*outer, *parameters))))
        body, at_each = self.instance(binder.body, {**variables, binder.index: variable(index)})
        op = binder.op
        if op == "integral" and binder.domain.op == "space" and ("entry", binder.domain.name) in self.values:
            # Non-negative weights on a finite set are a measure, and the integral against it is a sum.
            op = "sum"
            needs += finite(domain)
            weight = self.value_at("entry", binder.domain.name, (*parameters, variable(index)))
            if weight is not ONE:
                body = weight * body
                at_each.append(relation(weight, ">=", ZERO))
        return _Instance(bind(op, index, domain, body), needs + [for_all(index, domain, need) for need in at_each])

    def conditions(self, condition: Term) -> list[Term]:
        """What must be shown for one of the lemma's conditions."""
        if condition.op == "finite":
            value = self.values.get(("space", condition.name))
            return finite(value.term) if value else [condition]
        instance = self.instance(condition, self.variables)
        return [*instance.needs, instance.term]


def instantiate(lemma: Statement, substitution: object) -> tuple[list[Term], Term]:
    """What must be shown, and what then follows."""
    put = Instantiation(substitution)
    claim = put.instance(lemma.claim, put.variables)
    conditions = [need for condition in hypotheses_of(lemma) for need in put.conditions(condition)]
    return definedness(*put.variables.values()) + conditions + claim.needs, claim.term


def family_instance(goal: Goal, lemma: Statement, substitution: object) -> list[Goal]:
    """A lemma holds for all families and spaces, so for these."""
    needs, claim = instantiate(lemma, substitution)
    return goal.forward(needs, claim)
