"""Instances of a lemma in which terms are put for families, and domains for spaces, as well as for variables.

A substitution pairs a pattern with its value: x, a[i, j], X or mu[t]. A pattern mu[t, x] for an entry named after a
measure gives it weights, which turns its integrals into finite sums. A lemma's families are defined everywhere, so
each value must be shown to be defined wherever it is put; elsewhere it may be taken to be 0.
"""

from collections.abc import Mapping

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_list, a_name, a_real
from proofcheck.kernel.language.terms import BINDERS, ONE, ZERO, Statement, Term, fresh, relation, substitute, variable

from .binders import definedness, finite, for_all, hypotheses_of, one_of, owed, well_formed

_Done = tuple[Term, list[Term]]  # the new term, and what must be shown for it to mean the same


class Instantiation:
    def __init__(self, substitution: object) -> None:
        self.table: dict[tuple[str, str], tuple[list[str], Term]] = {}
        self.entering: set[str] = set()  # no bound index may take one of these names
        for pair in map(a_list, a_list(substitution)):
            require(len(pair) == 2, "expected pairs of a pattern and a value")
            pattern = one_of(pair[0], "variable", "entry", "space")
            value = one_of(pair[1], "range", "space") if pattern.op == "space" else a_real(pair[1])
            indices = [a_name(index) for index in pattern.args]
            self.table[pattern.op, pattern.label] = indices, value
            self.entering |= value.free.difference(indices)
        self.variables = {name: value for (op, name), (_, value) in self.table.items() if op == "variable"}

    def put(self, op: str, name: str, args: tuple[Term, ...]) -> Term:
        indices, value = self.table[op, name]
        require(len(indices) == len(args), f"{name} has another number of indices")
        return substitute(value, dict(zip(indices, args)))

    def walk(self, term: Term, variables: Mapping[str, Term]) -> _Done:
        require(term.op != "finite", "finiteness is a condition of its own")
        if term.op == "variable":
            return variables.get(term.label, term), []
        if term.op in BINDERS:
            return self.under_binder(term, variables)
        done = [self.walk(arg, variables) for arg in term.args]
        args = tuple(arg for arg, _ in done)
        if term.op == "implies":
            return Term("implies", args), done[0][1] + [Term("implies", (args[0], need)) for need in done[1][1]]
        needs = [need for _, some in done for need in some]
        if (term.op, term.label) not in self.table:
            return Term(term.op, args, term.label), needs
        value = self.put(term.op, term.label, args)
        return value, needs + definedness(*args) + (definedness(value) if term.op == "entry" else well_formed(value))

    def under_binder(self, term: Term, variables: Mapping[str, Term]) -> _Done:
        old, body = term.args
        outer = {name for symbol in body.free - {term.label} for name in variables.get(symbol, variable(symbol)).free}
        indices = [self.walk(arg, variables)[0] for arg in old.args]
        index = fresh(term.label, self.entering.union(outer, *(arg.free for arg in indices)))
        domain, needs = self.walk(old, variables)
        body, inner = self.walk(body, {**variables, term.label: variable(index)})
        op = term.op
        if op == "integral" and ("entry", old.label) in self.table:
            weight = self.put("entry", old.label, (*indices, variable(index)))
            op, body = "sum", body if weight is ONE else weight * body
            inner += [] if weight is ONE else [relation(weight, ">=", ZERO)]
            needs += finite(domain)
        return Term(op, (domain, body), index), needs + [for_all(index, domain, need) for need in inner]

    def conditions(self, condition: Term) -> list[Term]:
        """What must be shown for one of the lemma's conditions."""
        if condition.op != "finite":
            new, needs = self.walk(condition, self.variables)
            return [*needs, new]
        domain = self.table.get(("space", condition.label), ([], Term("space", (), condition.label)))[1]
        return finite(domain)


def instantiate(lemma: Statement, substitution: object) -> tuple[list[Term], Term]:
    """What must be shown, and what then follows."""
    put = Instantiation(substitution)
    claim, needs = put.walk(lemma.claim, put.variables)
    conditions = [need for condition in hypotheses_of(lemma) for need in put.conditions(condition)]
    return definedness(*put.variables.values()) + conditions + needs, claim


def family_instance(goal: Goal, lemma: Statement, substitution: object) -> list[Goal]:
    """A lemma holds for all families and spaces, so for these."""
    needs, claim = instantiate(lemma, substitution)
    return [*owed(goal, needs), goal.assuming(claim)]
