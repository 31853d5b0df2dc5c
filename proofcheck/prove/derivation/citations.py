"""What a derivation cites, as facts: instances of lemmas and of assumptions."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.claims.claim import Assumption, Instance
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.functions import derivative
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.terms import LINE, ONE, Statement, Term, call, entry, links, subterms, variable
from proofcheck.kernel.rules.families import instantiate
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.names import RANDOM_KINDS, Kinds
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.kernel.translation.vectors import COORDINATE, gradient_name
from proofcheck.prove.plans import Draft, Plan, Solver
from proofcheck.syntax import ReadError, names_in, read_term

from .wording import Reader

Substitution = tuple[tuple[Term, Term], ...]
_ANY_TUPLES = call("tuples", LINE, ONE)


class _Symbols:
    """Those of a lemma, as the kernel sees it: a random name has the outcome as one more index, and so on."""

    def __init__(self, name: str, lemma: Statement) -> None:
        self.name, self.lemma, self.kinds = name, lemma, Kinds(lemma.conditions)
        core = core_of(lemma).statement
        parts = list(subterms(core.claim, *core.conditions))
        self.variables = core.free
        self.spaces = {part.name: len(part.indices) for part in parts if part.op == "space"}
        self.families = {(part.name, len(part.indices)) for part in parts if part.op == "entry"}
        measures = [part.domain for part in parts if part.op == "integral" and part.domain.op == "space"]
        self.weights = {(measure.name, len(measure.indices) + 1) for measure in measures}

    def hidden_indices(self, name: str) -> list[Term]:
        kinds = ((COORDINATE, ("vector",)), (OUTCOME, RANDOM_KINDS))
        return [index for index, its in kinds if self.kinds.has(variable(name), *its)]

    def pairs(self, text: str, value: object, reader: Reader) -> Iterator[tuple[Term, Term]]:
        pattern = variable(text) if text.isidentifier() else read_term(text, names_in(self.lemma))
        # An index is no family, so where it has a subscript it is a tuple.
        reader, name = reader.knowing(*(call("member", index, _ANY_TUPLES) for index in pattern.args)), pattern.name
        if self.kinds.has(pattern, "filtration"):
            times = pattern.args or (variable("time"),)
            at = reader.value(value) if pattern.args else entry(str(value), *times)
            yield Term("space", (*times, OUTCOME), name), conditional_law(at, reader)
        elif self.kinds.has(pattern, "function"):
            yield from self._function(pattern, value, reader)
        elif self.spaces.get(name) == len(pattern.args):
            yield Term("space", pattern.args, name), reader.term(reader.binder(f"i in {value}")).domain
        else:
            indices = (*pattern.args, *self.hidden_indices(name))
            if (name, len(indices)) not in self.families | self.weights if indices else name not in self.variables:
                raise ReadError(f"the lemma {self.name} has no symbol {text}")
            is_event = self.kinds.has(pattern, "event")
            written = call("ind", *reader.conditions(str(value))) if is_event else reader.value(value)
            yield entry(name, *indices) if indices else pattern, reader.term(written)

    def _function(self, pattern: Term, value: object, reader: Reader) -> Iterator[tuple[Term, Term]]:
        """`f="g"` for another unknown function, or `{"f(x)": "x^2"}` for a formula in a real variable."""
        if pattern.args:
            formula, x = reader.term(reader.value(value)), pattern.argument
            yield entry(pattern.name, *pattern.args), formula
            if (gradient_name(pattern.name), 1) in self.families:
                yield entry(gradient_name(pattern.name), x), derivative(formula, x.name)
            return
        names = {pattern.name: str(value), gradient_name(pattern.name): gradient_name(str(value))}
        for family, count in sorted(self.families):
            if family in names:
                indices = [variable(f"x{k}") for k in range(count)]
                yield entry(family, *indices), entry(names[family], *indices)

    def namesakes(self, reader: Reader) -> Iterator[tuple[Term, Term]]:
        """A symbol stands for itself, also where the claim defines that name, or has it as less random."""
        own = reader.translation
        symbols = [*((name, 0) for name in sorted(self.variables)), *sorted(self.families)]
        for name, count in symbols:
            hidden = self.hidden_indices(name)
            indices = [variable(f"index{k}") for k in range(count - len(hidden))]
            symbol = entry(name, *indices) if indices else variable(name)
            definition = own.definitions.table.get(name)
            is_defined = definition and (definition.left.op, len(definition.left.args)) == (symbol.op, len(indices))
            differs = self.kinds.has(symbol, "random") != own.kinds.has(symbol, "random")
            if (is_defined and definition and definition.right.sort == symbol.sort) or differs:
                yield entry(name, *indices, *hidden) if count else symbol, reader.term(symbol)


def conditional_law(given: Term, reader: Reader) -> Term:
    """The measure with which E(... | given) is taken, at the outcome in hand."""
    return reader.term(call("E", ONE, call("group", given))).domain


def substitution_for(instance: Instance, lemma: Statement, reader: Reader) -> Substitution:
    symbols = _Symbols(instance.lemma.name, lemma)
    table = dict(pair for text, value in instance.values.items() for pair in symbols.pairs(text, value, reader))
    named = {pattern.name for pattern in table}
    table |= {pattern: value for pattern, value in symbols.namesakes(reader) if pattern.name not in named}
    if instance.conditioning:
        table[OUTCOMES] = conditional_law(reader.value(instance.conditioning), reader)
    for space in [pattern for pattern, value in table.items() if value.op in ("range", "tuples", "subset")]:
        weighed = any(pattern.op == "entry" and pattern.name == space.name for pattern in table)
        if not weighed and (space.name, len(space.indices) + 1) in symbols.weights:
            table[entry(space.name, *space.indices, variable("member"))] = ONE
    return tuple(table.items())


def consequence(name: str, lemma: Statement, substitution: Substitution) -> Term:
    try:
        return instantiate(core_of(lemma).statement, substitution)[1]
    except Rejected as error:
        raise ReadError(f"this is no instance of {name}: {error}") from None


def cite_lemma(draft: Draft, name: str, substitution: Substitution, by: Solver) -> bool:
    return draft.follow(Plan("family_lemma", (name, substitution)), by)


def cite_assumption(draft: Draft, assumption: Assumption, instance: Instance, reader: Reader, by: Solver) -> bool:
    """Its clauses are hypotheses already. Those about all values of a variable are taken at the given ones."""
    values, unused = (
        {name: reader.term(reader.value(value)) for name, value in instance.values.items()},
        set(instance.values),
    )
    facts = [reader.fact(clause) for clause in assumption.clauses if clause.op not in KINDS]
    for clause in (link for fact in facts for link in links(fact)):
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
