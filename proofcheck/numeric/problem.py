"""A statement with its sizes fixed and its sums written out: relations between finitely many real unknowns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.errors import require, within
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    BINDERS,
    EXTENDED,
    ONE,
    PI,
    ZERO,
    Statement,
    Term,
    call,
    links,
    rational,
    relation,
    subterms,
    total,
    variable,
)
from proofcheck.symbolic.algebra import summands, tidy

from .with_arb import constant, magnitude

NO_VALUE = ONE / ZERO


class Fact(NamedTuple):
    """gap > 0, gap >= 0, gap == 0 or gap != 0."""

    gap: Term
    sign: str

    @property
    def strict(self) -> bool:
        return self.sign in (">", "!=")

    def slack(self, relative: bool = True) -> Term:
        """A term that falls to 0 or below as the fact fails. The relative one lies between -1 and 1."""
        gap = self.gap / total([call("abs", piece) for piece in summands(self.gap)]) if relative else self.gap
        return -(gap**2) if self.sign == "==" else gap**2 if self.sign == "!=" else gap

    def barrier(self) -> Term:
        """A term that is never negative, and grows without bound as an inequality nears failure."""
        return -call("ln", self.slack())


def fact_of(link: Term) -> Fact:
    if link.op == "integer":
        return Fact(call("sin", PI * link.args[0]), "==")
    (left, right), (sign,) = link.args, link.label
    if "<" in sign:
        left, right = right, left
    return Fact(left if right is ZERO else left - right, sign.replace("<", ">"))


def guards(*terms: Term) -> list[Fact]:
    """Facts whose failure leaves one of the terms undefined, or for powers may do so."""
    return list(dict.fromkeys(fact for term in subterms(*terms) for fact in _guards(term) if fact.gap.free))


def _guards(term: Term) -> list[Fact]:
    a, b = (term.args[0], term.args[-1]) if term.args else (ZERO, ZERO)
    match term.op:
        case "div":
            return [Fact(b, "!=")]
        case "ln" | "log2" | "sqrt":
            return [Fact(a, ">=" if term.op == "sqrt" else ">")]
        case "pow" if (power := literal(b)) is not None and power.q == 1:
            return [Fact(a, "!=")] if power < 0 else []
        case "pow":
            return [] if b.free else [Fact(a, ">=" if constant(b) > 0 else ">")]
        case "tan":
            return [Fact(call("cos", a), "!=")]
        case "gamma" | "factorial":
            x = a + 1 if term.op == "factorial" else a
            return [Fact(call("sin", PI * x) ** 2 + call("max", x, 0) ** 2, "!=")]
        case "asin" | "acos" | "atanh":
            return [Fact(gap, ">" if term.op == "atanh" else ">=") for gap in (ONE - a, ONE + a)]
        case "h" | "kl":
            inside = [Fact(b, ">"), Fact(ONE - b, ">")] if term.op == "kl" else []
            return [Fact(a, ">="), Fact(ONE - a, ">="), *inside]
        case "rel_entr":
            return [Fact(a, ">="), Fact(b, ">=")]
    return []


@dataclass(frozen=True, eq=False)
class Problem:
    links: tuple[Fact, ...]
    conditions: tuple[Fact, ...]
    integers: frozenset[str]
    keys: Mapping[str, str]  # for each unknown, its key in a Point
    shape: Point = field(default_factory=dict)  # the sizes and indices that were fixed
    parameter: str | None = None  # an unknown that every chart takes first, with no bounds

    @cached_property
    def digits(self) -> int:
        """How fine the constants are. A counterexample can hide about that deep, or a few times deeper."""
        closed = [term for term in subterms(*(fact.gap for fact in self.links + self.conditions)) if not term.free]
        sizes = [abs(magnitude(value)) for term in closed if (value := constant(term)).is_finite() and value != 0]
        sizes += [term.label.height_bits() for term in closed if term.op == "number"]
        return min(int(min(max(sizes, default=0), 10_000) * 0.3) + 1, 1200)

    def point(self, values: Mapping[str, Term]) -> Point:
        return {**self.shape, **{key: values[name] for name, key in self.keys.items()}}


def _parts(statement: Statement) -> list[Term]:
    return list(subterms(statement.claim, *statement.conditions))


def is_scalar(term: Term) -> bool:
    return all(part.op not in BINDERS and part.op not in ("entry", "space") for part in subterms(term))


def shape_statement(statement: Statement) -> Statement:
    """What the conditions say about the sets' sizes and the variables in ranges and indices; its claim names them."""
    parts = _parts(statement)
    used = {name for part in parts if part.op in ("range", "entry", "space") for name in part.free} & statement.free
    sizes = [variable(name) for name in dict.fromkeys(part.label for part in parts if part.op == "space")]
    conditions = [link for condition in statement.conditions for link in links(condition)]
    own = [link for link in conditions if link.free and link.free <= used and is_scalar(link)]
    own += [condition for size in sizes for condition in (call("integer", size), relation(size, ">=", 0))]
    return Statement(relation(total([*map(variable, sorted(used)), *sizes]), "==", 0), tuple(own))


def unroll(statement: Statement, shape: Point, limit: int = 100_000) -> Problem:
    """Raises `Rejected` if that takes more than `limit` summands, or a condition is of a kind that no point meets."""
    writer = _Writer(statement, shape, limit)
    given = [link for condition in statement.conditions if condition is not EXTENDED for link in links(condition)]
    conditions = [link for condition in given for link in writer.conditions(condition, writer.fixed)]
    claim = [fact_of(writer.term(link, writer.fixed)) for link in links(statement.claim)]
    plain = {link for link in conditions if link.op == "integer" and link.args[0].op == "variable"}
    facts = [fact_of(link) for link in conditions if link not in plain] + [Fact(w, ">=") for w in writer.weights]
    integers = frozenset(link.args[0].label for link in plain)
    return Problem(tuple(claim), tuple(dict.fromkeys(facts)), integers, writer.keys, writer.shape)


class _Writer:
    def __init__(self, statement: Statement, shape: Point, limit: int) -> None:
        self.sizes, self.limit, self.count = shape, limit, 0
        self.fixed = {name: value for name, value in shape.items() if name in statement.free}
        self.shape = dict(self.fixed)
        parts = subterms(*statement.conditions, statement.claim)
        names = [part.label for part in parts if part.op == "variable" and part.label in statement.free]
        self.keys = {name: name for name in names if name not in shape}
        self.stem = "x" + "_" * max(map(len, statement.free), default=0)  # longer than any variable's name
        self.entries: dict[str, Term] = {}
        self.weights: list[Term] = []

    def key(self, name: str, indices: list[Term]) -> str:
        return f"{name}[{', '.join(show(rational(self.exact(index))) for index in indices)}]" if indices else name

    def exact(self, term: Term) -> fmpq:
        value = literal(tidy(term))
        require(value is not None, "an index is not plainly rational")
        return value

    def entry(self, name: str, indices: list[Term]) -> Term:
        if (key := self.key(name, indices)) not in self.entries:
            self.entries[key] = variable(f"{self.stem}{len(self.entries)}")
            self.keys[self.entries[key].label] = key
        return self.entries[key]

    def members(self, binder: Term, scope: dict[str, Term]) -> list[dict[str, Term]] | None:
        """The scope inside a binder for each member of its domain, or None if a range's ends are not whole."""
        domain = binder.args[0]
        require(domain.op in ("range", "space"), "a point cannot meet a condition on all reals")
        ends = [self.term(arg, scope) for arg in domain.args]
        if domain.op == "space":
            ends = [ONE, self.shape.setdefault(self.key(domain.label, ends), self.sizes[domain.label])]
        first, last = map(self.exact, ends)
        if first.q != 1 or last.q != 1:
            return None
        self.count += max(0, int(last - first + 1))
        within(self.count, self.limit, "the number of summands")
        return [scope | {binder.label: rational(member)} for member in range(int(first), int(last) + 1)]

    def term(self, term: Term, scope: dict[str, Term]) -> Term:
        if not term.args:
            return scope.get(term.label, term) if term.op == "variable" else term
        if term.op in ("sum", "integral"):
            scopes = self.members(term, scope)
            return NO_VALUE if scopes is None else total([self.summand(term, scope, inner) for inner in scopes])
        args = [self.term(arg, scope) for arg in term.args]
        return self.entry(term.label, args) if term.op == "entry" else Term(term.op, tuple(args), term.label)

    def summand(self, binder: Term, outer: dict[str, Term], inner: dict[str, Term]) -> Term:
        measure, body = binder.args
        if binder.op == "sum":
            return self.term(body, inner)
        weight = self.entry(measure.label, [*(self.term(arg, outer) for arg in measure.args), inner[binder.label]])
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
                yield from self.conditions(link.args[1], inner)
