"""A statement with its sizes fixed and its binders written out: relations between finitely many real unknowns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from flint import fmpq

from proofcheck.kernel.errors import require, within
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    EXTENDED,
    ONE,
    ZERO,
    Statement,
    Term,
    call,
    is_aggregate,
    is_binder,
    is_scalar,
    links,
    rational,
    relation,
    subterms,
    total,
    variable,
    written_out,
)
from proofcheck.symbolic.simplify import folded

from .facts import Fact, fact_of
from .with_arb import constant, magnitude

NO_VALUE = ONE / ZERO


@dataclass(frozen=True, eq=False)
class Problem:
    links: tuple[Fact, ...]
    conditions: tuple[Fact, ...]
    integers: frozenset[str]
    keys: Mapping[str, str]  # for each unknown, its key in a Point
    shape: Point = field(default_factory=dict)  # the sizes and indices that were fixed
    parameter: str | None = None  # an unknown that every region takes first, with no bounds

    @cached_property
    def digits(self) -> int:
        """How fine the constants are. A counterexample can hide about that deep, or a few times deeper."""
        closed = [term for term in subterms(*(fact.gap for fact in self.links + self.conditions)) if not term.free]
        sizes = [abs(magnitude(value)) for term in closed if (value := constant(term)).is_finite() and value != 0]
        sizes += [term.value.height_bits() for term in closed if term.op == "number"]
        return min(int(min(max(sizes, default=0), 10_000) * 0.3) + 1, 1200)

    def point(self, values: Mapping[str, Term]) -> Point:
        return {**self.shape, **{key: values[name] for name, key in self.keys.items()}}


def _parts(statement: Statement) -> list[Term]:
    return list(subterms(statement.claim, *statement.conditions))


def shape_statement(statement: Statement) -> Statement:
    """What the conditions say about the sets' sizes and the variables in ranges and indices; its claim names them."""
    parts = _parts(statement)
    indexed = [part for part in parts if not part.operator.scalar and not is_binder(part)]  # domains and entries
    used = {name for part in indexed for name in part.free} & statement.free
    sizes = [variable(name) for name in dict.fromkeys(part.name for part in parts if part.op == "space")]
    conditions = [link for condition in statement.conditions for link in links(condition)]
    own = [link for link in conditions if link.free and link.free <= used and is_scalar(link)]
    own += [condition for size in sizes for condition in (call("integer", size), relation(size, ">=", 0))]
    return Statement(relation(total([*map(variable, sorted(used)), *sizes]), "==", 0), tuple(own))


def unroll(statement: Statement, shape: Point, limit: int = 100_000) -> Problem:
    """Raises `Rejected` if that takes more than `limit` summands, or a condition is of a kind that no point meets."""
    unroller = _Unroller(statement, shape, limit)
    given = [link for condition in statement.conditions if condition is not EXTENDED for link in links(condition)]
    conditions = [link for condition in given for link in unroller.conditions(condition, unroller.fixed)]
    claim = [fact_of(unroller.term(link, unroller.fixed)) for link in links(statement.claim)]
    plain = {link for link in conditions if link.op == "integer" and link.argument.op == "variable"}
    facts = [fact_of(link) for link in conditions if link not in plain] + [Fact(w, ">=") for w in unroller.weights]
    integers = frozenset(link.argument.name for link in plain)
    return Problem(tuple(claim), tuple(dict.fromkeys(facts)), integers, unroller.keys, unroller.shape)


def region_problem(conditions: Iterable[Term], names: Iterable[str], integers: Iterable[str]) -> Problem:
    """A problem with nothing to show, for sampling alone. Conditions that are not scalar relations are left out."""
    facts = [fact_of(link) for link in conditions if link.op == "chain" and link.free and is_scalar(link)]
    unknowns = [*names, *sorted({name for fact in facts for name in fact.gap.free})]
    return Problem((), tuple(facts), frozenset(integers), {name: name for name in unknowns})


class _Unroller:
    """Writes binders out, and turns each entry of a family into a variable."""

    def __init__(self, statement: Statement, shape: Point, limit: int) -> None:
        self.sizes, self.limit, self.count = shape, limit, 0
        self.fixed = {name: value for name, value in shape.items() if name in statement.free}
        self.shape = dict(self.fixed)
        parts = subterms(*statement.conditions, statement.claim)
        names = [part.name for part in parts if part.op == "variable" and part.name in statement.free]
        self.keys = {name: name for name in names if name not in shape}
        self.stem = "x" + "_" * max(map(len, statement.free), default=0)  # longer than any variable's name
        self.entries: dict[str, Term] = {}
        self.weights: list[Term] = []

    def key(self, name: str, indices: list[Term]) -> str:
        return f"{name}[{', '.join(show(rational(self.exact(index))) for index in indices)}]" if indices else name

    def exact(self, term: Term) -> fmpq:
        value = literal(folded(term))
        require(value is not None, "an index is not plainly rational")
        return value

    def entry(self, name: str, indices: list[Term]) -> Term:
        if (key := self.key(name, indices)) not in self.entries:
            self.entries[key] = variable(f"{self.stem}{len(self.entries)}")
            self.keys[self.entries[key].name] = key
        return self.entries[key]

    def members(self, binder: Term, scope: dict[str, Term]) -> list[dict[str, Term]] | None:
        """The scope inside a binder for each member of its domain, or None if a range's ends are not whole."""
        domain = binder.domain
        require(domain.op in ("range", "space"), "a point cannot meet a condition on all reals")
        ends = [self.term(arg, scope) for arg in domain.args]
        if domain.op == "space":
            ends = [ONE, self.shape.setdefault(self.key(domain.name, ends), self.sizes[domain.name])]
        first, last = map(self.exact, ends)
        if first.q != 1 or last.q != 1:
            return None
        self.count += max(0, int(last - first + 1))
        within(self.count, self.limit, "the number of summands")
        return [scope | {binder.index: rational(member)} for member in range(int(first), int(last) + 1)]

    def term(self, term: Term, scope: dict[str, Term]) -> Term:
        if not term.args:
            return scope.get(term.name, term) if term.op == "variable" else term
        if is_aggregate(term):
            if (scopes := self.members(term, scope)) is None:
                return NO_VALUE
            return written_out(term.op, [self.member_term(term, scope, inner) for inner in scopes])
        args = [self.term(arg, scope) for arg in term.args]
        return self.entry(term.name, args) if term.op == "entry" else Term(term.op, tuple(args), term.label)

    def member_term(self, binder: Term, outer: dict[str, Term], inner: dict[str, Term]) -> Term:
        """What one member contributes: the body there, times its weight if the domain is a measure."""
        measure, body, how = binder.domain, binder.body, binder.operator.written_out
        if how is None or not how.weighted:
            return self.term(body, inner)
        weight = self.entry(measure.name, [*(self.term(arg, outer) for arg in measure.indices), inner[binder.index]])
        self.weights.append(weight)
        return weight * self.term(body, inner)

    def conditions(self, link: Term, scope: dict[str, Term]) -> Iterator[Term]:
        require(link.op in ("all", "chain", "integer"), "not a condition that a point can meet")
        if link.op != "all":
            yield self.term(link, scope)
        elif (scopes := self.members(link, scope)) is None:
            yield relation(NO_VALUE, ">", 0)
        else:
            for inner in scopes:
                yield from self.conditions(link.body, inner)
