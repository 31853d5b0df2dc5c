"""A statement with its sizes fixed and its binders written out: relations between finitely many real unknowns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import MappingProxyType

from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import (
    EXTENDED,
    Statement,
    Term,
    call,
    is_scalar,
    links,
    relation,
    substitute,
    subterms,
    total,
    variable,
)
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.symbolic.simplify import folded

from .facts import Fact, fact_of, facts_of
from .unrolling import Choices, NotFinite, Unroller, formulas_in
from .with_arb import constant, magnitude

NOTHING: Point = MappingProxyType({})


@dataclass(frozen=True, eq=False)
class Problem:
    links: tuple[Fact, ...]
    conditions: tuple[Fact, ...]
    integers: frozenset[str]
    keys: Mapping[str, str]  # for each unknown, its key in a Point
    shape: Point = field(default_factory=dict)  # the sizes and indices that were fixed
    parameter: str | None = None  # an unknown that every region takes first, with no bounds
    # From the values by key to a point, where some unknowns are parts of values, as a tuple's entries are.
    assemble: Callable[[dict[str, Term]], Point] = dict

    @cached_property
    def digits(self) -> int:
        """How fine the constants are. A counterexample can hide about that deep, or a few times deeper."""
        closed = [term for term in subterms(*(fact.gap for fact in self.links + self.conditions)) if not term.free]
        sizes = [abs(magnitude(value)) for term in closed if (value := constant(term)).is_finite() and value != 0]
        sizes += [term.value.height_bits() for term in closed if term.op == "number"]
        return min(int(min(max(sizes, default=0), 10_000) * 0.3) + 1, 1200)

    def point(self, values: Mapping[str, Term]) -> Point:
        return self.assemble({**self.shape, **{key: values[name] for name, key in self.keys.items()}})


def _tuple_variables(statement: Statement) -> dict[str, Term]:
    """Each with the set that it is said to be in."""
    said = [link for condition in statement.conditions for link in links(condition) if link.op == "member"]
    return {link.left.name: link.right for link in said if link.left.op == "variable" and link.right.op == "tuples"}


def _sizes_in(part: Term, formulas: set[str]) -> tuple[Term, ...]:
    """The arguments that must be numbers before a part can be written out."""
    if part.op in ("range", "space") or part.op == "entry" and part.name not in formulas:
        return part.args
    return (part.right,) if part.op in ("at", "tuples") else (part.left,) if part.op == "Binomial" else ()


def shape_statement(statement: Statement, fixed: Point = NOTHING) -> Statement:
    """What the conditions say about the sets' sizes and the variables in ranges and indices; its claim names them.

    `fixed` holds values, and formulas for families, that have been chosen already.
    """
    core = core_of(statement)
    statement, formulas = core.written, {name for name, _ in formulas_in(fixed)}
    parts = list(subterms(statement.claim, *statement.conditions))
    used = {name for part in parts for size in _sizes_in(part, formulas) for name in size.free} & statement.free
    used -= {OUTCOME.name, *_tuple_variables(statement), *fixed}
    laws = {OUTCOMES.name, *core.filtrations, *(algebra.name for algebra in core.generated), *fixed}
    sets = dict.fromkeys(part.name for part in parts if part.op == "space" and part.name not in laws)
    sizes = list(map(variable, sets))
    conditions = [substitute(link, fixed) for condition in statement.conditions for link in links(condition)]
    own = [link for link in conditions if link.free and link.free <= used and is_scalar(link)]
    own += [condition for size in sizes for condition in (call("integer", size), relation(size, ">=", 0))]
    return Statement(relation(total([*map(variable, sorted(used)), *sizes]), "==", 0), tuple(own))


def unroll(statement: Statement, shape: Point, limit: int = 100_000) -> Problem:
    """Raises `Rejected` if that takes more than `limit` summands, or the statement is not finite, or is random."""
    core = core_of(statement)
    require(not core.is_random, "a probability space must be chosen first")
    return problem_of(core.written, Unroller(core.written, shape, limit, Choices()))


def problem_of(statement: Statement, unroller: Unroller, claim: bool = True) -> Problem:
    """Of a statement in the kernel's own terms. Without the `claim`, it has nothing to show."""
    for name, domain in _tuple_variables(statement).items():
        unroller.declare_tuple(name, domain)
    for condition in _conditions(statement, unroller):
        unroller.given[condition] = None
    shown = [fact_of(_link(link, unroller)) for link in links(statement.claim)] if claim else []
    pins = [relation(variable(name), "==", value) for name, value in unroller.pinned.items()]
    conditions = [*pins, *unroller.given]
    plain = {link for link in conditions if link.op == "integer" and link.argument.op == "variable"}
    facts = [fact for link in conditions if link not in plain for fact in facts_of(link)]
    facts += [Fact(weight, ">=") for weight in unroller.weights]
    integers = frozenset(link.argument.name for link in plain)
    assemble = partial(_assembled, unroller.tuples, unroller.keys) if unroller.tuples or unroller.formulas else dict
    return Problem(tuple(shown), tuple(dict.fromkeys(facts)), integers, unroller.keys, unroller.shape, None, assemble)


def _conditions(statement: Statement, unroller: Unroller) -> Iterator[Term]:
    """Named laws come first, and those that may pin an unknown last, when its range is known."""
    given = [link for condition in statement.conditions if condition is not EXTENDED for link in links(condition)]
    for condition in sorted(given, key=_turn):
        with suppress(*[NotFinite] * unroller.sampling):
            yield from unroller.conditions(condition, unroller.fixed)


def _turn(condition: Term) -> int:
    parts = list(subterms(condition))
    if any(part.sort == LAW for part in parts):
        return -1
    inner = subterms(*(size for part in parts for size in _sizes_in(part, set())))
    return any(part.op in ("ind", "subset") for part in parts) or any(part.op in ("entry", "at") for part in inner)


def _link(link: Term, unroller: Unroller) -> Term:
    written = unroller.term(link, unroller.fixed)
    if any(side.op == "list" for side in written.sides):
        raise Rejected("a tuple is not a number")
    return written


def _assembled(tuples: Mapping[str, Term], keys: Mapping[str, str], values: dict[str, Term]) -> Point:
    """With the variables' values put into any formulas, and the entries into the tuples."""
    for (name, _), (indices, formula) in formulas_in(values).items():
        outside = {free: values[free] for free in formula.free - {*indices} if free in values}
        values[f"{name}[{', '.join(indices)}]"] = folded(substitute(formula, outside))
    entries = {name: values.pop(keys[name]) for whole in tuples.values() for name in whole.free}
    return values | {name: substitute(whole, entries) for name, whole in tuples.items()}


def region_problem(conditions: Iterable[Term], names: Iterable[str], integers: Iterable[str]) -> Problem:
    """A problem with nothing to show, for sampling alone. Conditions that are not scalar relations are left out."""
    facts = [fact_of(link) for link in conditions if link.op == "chain" and link.free and is_scalar(link)]
    unknowns = [*names, *sorted({name for fact in facts for name in fact.gap.free})]
    return Problem((), tuple(facts), frozenset(integers), {name: name for name in unknowns})
