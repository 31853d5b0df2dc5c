"""Linear arithmetic, with each monomial as an unknown: a goal may be a sum of multiples of the hypotheses (Farkas)."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.signs import NON_NEGATIVE, NON_POSITIVE, NON_ZERO, NULL, STRICT, among, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import ONE, ZERO, Term, rational, relation, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import EVIDENT, Move, Plan

MAX_MONOMIALS = 40
Vector = dict[Term, fmpq]  # the coefficient of each monomial


class Column(NamedTuple):
    """A term that is not negative."""

    term: Term
    vector: Vector
    strict: bool

    def negated(self, strict: bool) -> Column:
        return Column(-self.term, {unit: -number for unit, number in self.vector.items()}, strict)


def _column(context: Context, link: Term) -> Column:
    gap, allowed = difference(link)
    value = context.normal(gap)
    if len(value.top) > MAX_MONOMIALS or allowed == NON_ZERO:
        raise Rejected("not for linear arithmetic")
    return Column(gap, {unit.term: number for number, unit in value.pieces()}, not allowed & NULL)


def _facts(state: GoalState) -> Iterator[Column]:
    for link in state.hypotheses:
        with suppress(Rejected):
            yield (column := _column(state.context, link))
            yield from [column.negated(strict=False)] if link.sign == "==" else []


def _signs(context: Context, units: list[Term]) -> Iterator[Column]:
    for unit in units:
        signs = context.sign(context.normal(unit).top)
        column = Column(unit, {unit: fmpq(1)}, signs in STRICT)
        yield from [column] if among(signs, NON_NEGATIVE) else []
        yield from [column.negated(column.strict)] if among(signs, NON_POSITIVE) else []


def _usable(columns: list[Column]) -> list[Column]:
    """Without those that have a monomial which no other can cancel."""
    while True:
        present = {(unit, number > 0) for column in columns for unit, number in column.vector.items()}
        kept = [c for c in columns if all((unit, number < 0) in present for unit, number in c.vector.items())]
        if len(kept) == len(columns):
            return kept
        columns = kept


def _cancelling(columns: list[Column]) -> list[fmpq] | None:
    """Weights that make the columns cancel, with 1 on the strict ones in all. The simplex method, by Bland's rule."""
    units, width = dict.fromkeys(unit for column in columns for unit in column.vector), len(columns)
    rows = [[*(column.vector.get(unit, fmpq(0)) for column in columns), fmpq(0)] for unit in units]
    rows.append([*(fmpq(int(column.strict)) for column in columns), fmpq(1)])
    basis = [width + k for k in range(len(rows))]  # one artificial unknown for each row, whose sum is brought to 0
    gain = [sum(entries) for entries in zip(*rows)]
    while gain[-1] and (entering := next((j for j in range(width) if gain[j] > 0), None)) is not None:
        _, _, k = min((row[-1] / row[entering], basis[k], k) for k, row in enumerate(rows) if row[entering] > 0)
        pivot, basis[k] = [entry / rows[k][entering] for entry in rows[k]], entering
        *rows, gain = (
            [a - row[entering] * b for a, b in zip(row, pivot)] if row[entering] else row for row in [*rows, gain]
        )
        rows[k] = pivot
    values = {place: row[-1] for place, row in zip(basis, rows)}
    return None if gain[-1] else [values.get(place, fmpq(0)) for place in range(width)]


def _in_parts(parts: list[Term]) -> Plan | None:
    """The goal's gap is the sum of these. If it must be positive, the first one is."""
    plan = None
    for part in reversed(parts):
        plan = Plan("parts", (part,), (plan,))
    return plan


def cancellations(state: GoalState) -> Iterator[Move]:
    """A variable that is only ever added, and has one bound on the side that matters, gives way to that bound."""
    own, facts = _column(state.context, state.goal.conclusion), list(_facts(state))
    units = {unit for column in (own, *facts) for unit in column.vector}
    passengers = units - {variable(name) for unit in units if unit.args for name in unit.free}
    rest, used = own.vector, list[tuple[Column, fmpq]]()
    while x := next((unit for unit in rest if unit.op == "variable" and unit in passengers), None):
        bounds = [column for column in facts if column.vector.get(x, 0) * rest[x] > 0]
        if len(bounds) != 1 or len(used) > len(facts):
            break
        used.append((bounds[0], weight := rest[x] / bounds[0].vector[x]))
        changed = {unit: rest.get(unit, 0) - weight * number for unit, number in bounds[0].vector.items()}
        rest = {unit: number for unit, number in (rest | changed).items() if number}
    used.sort(key=lambda pair: not pair[0].strict)
    if len(used) > 1 and (used[0][0].strict or not own.strict):
        yield Move(_in_parts([rational(weight) * column.term for column, weight in used]) or EVIDENT, weight=-10)


def combinations(state: GoalState) -> Iterator[Move]:
    """The hypotheses, the signs of the monomials and the negated conclusion add up to 0 > 0."""
    link, context = state.goal.conclusion, state.context
    denial = (own := _column(context, link)).negated(not own.strict)
    columns = [denial, *_facts(state)]
    units = list(dict.fromkeys([ONE, *(unit for column in columns for unit in column.vector)]))
    columns = _usable([*columns, *_signs(context, units)]) if len(units) <= MAX_MONOMIALS and link.sign != "==" else []
    if not any(len(column.vector) > 1 for column in columns) or (weights := _cancelling(columns)) is None:
        return
    used = [(column, weight) for column, weight in zip(columns, weights) if weight]
    (refuted, scale), *others = used  # the denial, or else a hypothesis
    others.sort(key=lambda pair: not pair[0].strict)
    parts = [c.term if weight == scale else rational(weight / scale) * c.term for c, weight in others]
    if plan := _in_parts(parts):
        fact = relation(refuted.term, "<=" if refuted.strict else "<", ZERO)
        yield Move(plan if refuted is denial else Plan("have", (fact,), (plan, EVIDENT)), weight=-20)
