"""What a derivation cites, as facts: instances of lemmas and of assumptions."""

from __future__ import annotations

from collections.abc import Iterable

from proofcheck.claims.claim import Assumption, Instance, Values, exact
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import ONE, Statement, Term, subterms, variable
from proofcheck.kernel.rules.families import instantiate
from proofcheck.syntax import Let, ReadError, names_in, read_conditions, read_term

from .plans import Draft, Plan, Solver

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
        spaces = {part.name: len(part.indices) for part in parts if part.op == "space"}
        families = {(part.name, len(part.indices)) for part in parts if part.op == "entry"}
        measures = [part.domain for part in parts if (how := part.operator.written_out) and how.weighted]
        families |= {(measure.name, len(measure.indices) + 1) for measure in measures}
        table = {}
        for text, value in values.items():
            pattern = read_term(text, names_in(lemma))
            reader = self.knowing(*pattern.args)
            if spaces.get(pattern.name) == len(pattern.args):
                table[Term("space", pattern.args, pattern.name)] = reader.binder(f"i in {value}").domain
            elif (
                pattern.name in lemma.free
                if pattern.op == "variable"
                else (pattern.name, len(pattern.indices)) in families
            ):
                table[pattern] = reader.term(value)
            else:
                raise ReadError(f"the lemma {name} has no symbol {text}")
        for space in [pattern for pattern, value in table.items() if value.op == "range"]:
            weighed = any(pattern.op == "entry" and pattern.name == space.name for pattern in table)
            if not weighed and (space.name, len(space.indices) + 1) in families:
                table[Term("entry", (*space.indices, variable("member")), space.name)] = ONE
        return tuple(table.items())


def consequence(name: str, lemma: Statement, substitution: Substitution) -> Term:
    try:
        return instantiate(lemma, substitution)[1]
    except Rejected as error:
        raise ReadError(f"this is no instance of {name}: {error}") from None


def cite_lemma(draft: Draft, name: str, substitution: Substitution, by: Solver) -> bool:
    return draft.follow(Plan("family_lemma", (name, substitution)), by)


def cite_assumption(draft: Draft, assumption: Assumption, instance: Instance, reader: Reader, by: Solver) -> bool:
    """Its clauses are hypotheses already. Those about all values of a variable are taken at the given ones."""
    values, unused = {name: reader.term(value) for name, value in instance.values.items()}, set(instance.values)
    for clause in assumption.clauses:
        names, inner = [], clause
        while inner.op == "all" and inner.domain.op == "reals":
            names.append(inner.index)
            inner = inner.body
        unused.difference_update(names)
        chosen = tuple(values.get(name, variable(name)) for name in names)
        if not draft.apply("specialise", clause, chosen, by=by):
            return False
    if unused:
        raise ReadError(f"the assumption {assumption.name} has no variable {min(unused)}")
    return True
