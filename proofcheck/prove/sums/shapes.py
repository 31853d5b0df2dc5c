"""Looking at terms: their opaque parts, their linear structure, and solving for a part."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.language.conditions import always_defined
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.operators import OPERATORS, REAL
from proofcheck.kernel.language.terms import (
    ONE,
    TWO,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh,
    is_aggregate,
    is_binder,
    is_opaque,
    rebuilt,
    subterms,
    variable,
)
from proofcheck.symbolic.simplify import build, normal_form
from proofcheck.symbolic.solve import isolate

OPAQUE = tuple(name for name, operator in OPERATORS.items() if operator.opaque)
Space = tuple[str, Term]  # a binder, such as "sum", and a domain


def is_additive(term: Term) -> bool:
    """Whether it is a binder that adds its terms up, and so is linear in its body."""
    return term.operator.written_out is not None and term.operator.written_out.operation == "add"


def integer_value(term: Term) -> int | None:
    """The integer that the term plainly is."""
    value = literal(normal_form(term))
    return int(value) if value is not None and value.q == 1 else None


@lru_cache(maxsize=1 << 14)
def canonical(term: Term) -> Term:
    """The same for terms that differ in the names of bound indices, or as x[t + 1 - 1] does from x[t]."""
    if is_binder(term) or term.op == "ind":
        return opaque_form(term)
    args = map(opaque_form, map(normal_form, term.args)) if is_opaque(term) else map(canonical, term.args)
    return Term(term.op, tuple(args), term.label)


@lru_cache(maxsize=1 << 14)
def atoms(term: Term, opaque: tuple[str, ...] = OPAQUE) -> tuple[Term, ...]:
    """The variables and the opaque parts that stand outside all opaque parts, in order."""
    if term.op == "variable" or term.op in opaque:
        return (term,)
    return () if is_binder(term) else tuple(dict.fromkeys(atom for arg in term.args for atom in atoms(arg, opaque)))


@lru_cache(maxsize=1 << 14)
def canonical_atoms(term: Term, opaque: tuple[str, ...] = OPAQUE) -> frozenset[Term]:
    return frozenset(map(canonical, atoms(term, opaque)))


def aggregates_in(*terms: Term) -> list[Term]:
    """The outermost sums, integrals and other binders with a value, each once."""
    found: dict[Term, Term] = {}
    for atom in (atom for term in terms for atom in atoms(term) if is_aggregate(atom)):
        found.setdefault(canonical(atom), atom)
    return list(found.values())


@lru_cache(maxsize=1 << 14)
def doubtful_parts(term: Term) -> tuple[Term, ...]:
    """The aggregates and indicators that must be shown to be defined, also in the indices of entries."""
    if is_binder(term) or term.op == "ind":
        return (term,) if term.sort == REAL and not always_defined(term) else ()
    return tuple(dict.fromkeys(part for arg in term.args for part in doubtful_parts(arg)))


@lru_cache(maxsize=1 << 14)
def families_in(term: Term) -> frozenset[str]:
    return frozenset(part.name for part in subterms(term) if part.op == "entry")


def space_of(term: Term) -> Space:
    return term.op, term.domain


def has_sum_over(term: Term, space: Space) -> bool:
    """Whether there is a sum over the space anywhere in the term."""
    return any(is_aggregate(part) and space_of(part) == space for part in subterms(term))


def summand(term: Term) -> Term:
    """The same for sums that differ only in their domain."""
    return canonical(bind("sum", term.index, call("range", ZERO, ZERO), term.body))


def replaced(term: Term, table: Mapping[Term, Term], opaque: tuple[str, ...] = OPAQUE) -> Term:
    """With each outermost opaque part replaced, if the table holds its key."""
    if term.op in opaque or term.op == "variable":
        return table.get(canonical(term), term)
    return Term(term.op, tuple(replaced(arg, table, opaque) for arg in term.args), term.label)


class Linear(NamedTuple):
    """The sum of some weights times some items, and a rest."""

    pairs: tuple[tuple[Term, Term], ...] = ()
    rest: Term = ZERO

    def scaled(self, factor: Term) -> Linear:
        return Linear(
            tuple((build("mul", weight, factor), item) for weight, item in self.pairs), build("mul", self.rest, factor)
        )

    def added(self, other: Linear, factor: Term = ONE) -> Linear:
        other = other.scaled(factor)
        return Linear(self.pairs + other.pairs, build("add", self.rest, other.rest))


def linear(term: Term, is_item: Callable[[Term], bool]) -> Linear:
    """Pull out the items that stand as factors. Of two that multiply each other, the second joins the weight."""
    if is_item(term):
        return Linear(((ONE, term),))
    if term.op == "pow" and term.exponent is TWO:
        parts, op, args = [linear(term.base, is_item)] * 2, "mul", term.args[:1] * 2
    elif term.op in ("add", "sub", "neg", "mul", "div"):
        parts, op, args = [linear(arg, is_item) for arg in term.args], term.op, term.args
    else:
        return Linear((), term)
    if not any(part.pairs for part in parts[: 1 if op == "div" else 2]):
        return Linear((), term)
    match op:
        case "add" | "sub":
            return parts[0].added(parts[1], ONE if op == "add" else -ONE)
        case "neg":
            return parts[0].scaled(-ONE)
        case "div":
            return parts[0].scaled(build("div", ONE, args[1]))
    return parts[0].scaled(args[1]) if parts[0].pairs else parts[1].scaled(args[0])


def over_space(term: Term, space: Space) -> Linear:
    return linear(term, lambda part: is_aggregate(part) and space_of(part) == space)


def in_atom(term: Term, atom: Term) -> Linear:
    return linear(term, lambda part: part.op == atom.op and canonical(part) is canonical(atom))


def ordered(link: Term) -> tuple[Term, str, Term]:
    """A link with its smaller side first."""
    (left, right), sign = link.sides, link.sign
    return (right, sign.replace(">", "<"), left) if ">" in sign else (left, sign, right)


def _occurrences(term: Term, atom: Term) -> int:
    if is_opaque(term) or term.op == "variable":
        return int(canonical(term) is canonical(atom))
    return sum(_occurrences(arg, atom) for arg in term.args)


def isolated(term: Term, atom: Term, value: Term) -> Term | None:
    """A value of the atom, which occurs once, at which the term may equal `value`."""
    name = fresh("unknown", term.free | value.free)
    return (
        isolate(replaced(term, {canonical(atom): variable(name)}), name, value)
        if _occurrences(term, atom) == 1
        else None
    )


def branches(term: Term) -> Iterator[Term]:
    """The term with each abs, min and max of sums resolved, in every way."""
    kink = next((part for part in outer_parts(term) if part.op in ("abs", "min", "max") and aggregates_in(part)), None)
    if kink is None:
        yield term
        return
    for choice in (kink.argument, -kink.argument) if kink.op == "abs" else kink.args:
        yield from branches(swapped(term, kink, choice))


def linearised(term: Term) -> Term:
    """With ln(S) replaced by its tangent at 1, wherever S holds a sum."""
    for part in outer_parts(term):
        if part.op == "ln" and aggregates_in(part):
            term = swapped(term, part, part.argument - 1)
    return term


def outer_parts(term: Term) -> Iterator[Term]:
    yield term
    for arg in () if is_opaque(term) else term.args:
        yield from outer_parts(arg)


def swapped(term: Term, old: Term, new: Term) -> Term:
    if term is old or is_opaque(term):
        return new if term is old else term
    return rebuilt(term, (swapped(arg, old, new) for arg in term.args))


def unquantified(clause: Term, new_index: Callable[[Term, list[Term]], Term]) -> tuple[list[tuple[Term, Term]], Term]:
    """The indices of a clause with their domains, and its innermost condition.

    `new_index` names the index of a quantifier, given the indices outside it.
    """
    bound: list[tuple[Term, Term]] = []
    while clause.op in ("all", "implies"):
        if clause.op == "all":
            bound.append((new_index(clause, [index for index, _ in bound]), clause.domain))
        clause = body_at(clause, bound[-1][0]) if clause.op == "all" else clause.consequence
    return bound, clause


def beneath_guards(condition: Term) -> Term:
    """What it says under its quantifiers and guards, with the indices as they stand."""
    return beneath_guards(condition.args[1]) if condition.op in ("all", "implies") else condition
