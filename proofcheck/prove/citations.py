"""What a derivation cites, as facts: instances of lemmas and of assumptions."""

from __future__ import annotations

from collections.abc import Iterable

from proofcheck.claims.claim import Assumption, Instance, Values, exact
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import ONE, Statement, Term, subterms, variable
from proofcheck.kernel.rules import binders
from proofcheck.kernel.rules.families import family_instance, instantiate
from proofcheck.syntax import Let, ReadError, names_in, read_conditions, read_term

from .sums.script import Script, Solver

Substitution = tuple[tuple[Term, Term], ...]


class Reader:
    """Reads the text of a derivation, in which the claim's names and definitions are known."""

    def __init__(self, names: Iterable[str], lets: tuple[Let, ...]) -> None:
        self.names, self.lets = frozenset(names), lets

    def knowing(self, *terms: Term) -> Reader:
        return Reader(self.names | names_in(*terms), self.lets)

    def conditions(self, text: str) -> tuple[Term, ...]:
        if not (found := read_conditions(text, self.names, self.lets)):
            raise ReadError("a condition is missing")
        return found

    def term(self, value: object) -> Term:
        return exact(value, self.names, self.lets)

    def binder(self, text: str) -> Term:
        """`i in 1..N` as a term that binds i."""
        return self.conditions(f"all({text}, 0 <= 0)")[0]

    def substitution(self, name: str, lemma: Statement, values: Values) -> Substitution:
        parts = list(subterms(lemma.claim, *lemma.conditions))
        spaces = {part.label: len(part.args) for part in parts if part.op == "space"}
        families = {(part.label, len(part.args)) for part in parts if part.op == "entry"}
        families |= {(part.args[0].label, len(part.args[0].args) + 1) for part in parts if part.op == "integral"}
        table = {}
        for text, value in values.items():
            pattern = read_term(text, names_in(lemma))
            reader = self.knowing(*pattern.args)
            if spaces.get(pattern.label) == len(pattern.args):
                table[Term("space", pattern.args, pattern.label)] = reader.binder(f"i in {value}").args[0]
            elif (
                pattern.label in lemma.free
                if pattern.op == "variable"
                else (pattern.label, len(pattern.args)) in families
            ):
                table[pattern] = reader.term(value)
            else:
                raise ReadError(f"the lemma {name} has no symbol {text}")
        for space in [pattern for pattern, value in table.items() if value.op == "range"]:
            weighed = any(pattern.op == "entry" and pattern.label == space.label for pattern in table)
            if not weighed and (space.label, len(space.args) + 1) in families:
                table[Term("entry", (*space.args, variable("member")), space.label)] = ONE
        return tuple(table.items())


def consequence(name: str, lemma: Statement, substitution: Substitution) -> Term:
    try:
        return instantiate(lemma, substitution)[1]
    except Rejected as error:
        raise ReadError(f"this is no instance of {name}: {error}") from None


def cite_lemma(script: Script, name: str, lemma: Statement, substitution: Substitution, by: Solver) -> bool:
    step = Proof("family_lemma", (name, substitution))
    return script.record(step, family_instance(script.goal, lemma, substitution), by)


def cite_assumption(script: Script, assumption: Assumption, instance: Instance, reader: Reader, by: Solver) -> bool:
    """Its clauses are hypotheses already. Those about all values of a variable are taken at the given ones."""
    values, unused = {name: reader.term(value) for name, value in instance.values.items()}, set(instance.values)
    for clause in assumption.clauses:
        names, inner = [], clause
        while inner.op == "all" and inner.args[0].op == "reals":
            names.append(inner.label)
            inner = inner.args[1]
        unused.difference_update(names)
        chosen = tuple(values.get(name, variable(name)) for name in names)
        if not script.apply(binders.specialise, clause, chosen, by=by):
            return False
    if unused:
        raise ReadError(f"the assumption {assumption.name} has no variable {min(unused)}")
    return True
