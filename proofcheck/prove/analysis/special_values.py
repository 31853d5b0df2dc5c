"""Values of the polygamma functions, from the reflection and duplication formulas, and of the arctangent."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from proofcheck.kernel.algebra.polynomials import Atom
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.errors import require
from proofcheck.kernel.evidence import Argument, Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, PI, Term, call, is_scalar, rational, relation, variable
from proofcheck.kernel.rules.classical import MAX_ORDER
from proofcheck.prove.plans import attempt, pairs
from proofcheck.prove.sums.shapes import canonical

from .work import Known, Work, settle

_POINTS = [fmpq(1, 2), fmpq(1, 4), fmpq(1, 3), fmpq(1, 6)]
_X = variable("x")
_BRANCH = (relation(0, "<=", _X), relation(_X, "<=", ONE * 3 / 2))
_ANGLE = Goal(_BRANCH, relation(call("atan", call("tan", _X)), "==", _X))


def _special_atoms(form: Ratio) -> list[Atom]:
    """The constant arctangents and polygammas, those with the larger denominators first."""
    angles = [atom for atom, _ in form.top.generators if atom.term.op == "atan" and atom.constant]
    points = {atom: literal(atom.term.argument) for atom, _ in form.top.generators if atom.term.op == "polygamma"}
    at_rationals = {atom: point for atom, point in points.items() if point is not None}
    return sorted(at_rationals, key=lambda atom: (at_rationals[atom].q, at_rationals[atom]), reverse=True) + angles


Identity = tuple[str, tuple[Argument, ...]]  # a rule and its arguments


class _Row:
    """A combination of identities, and the gap between its two sides."""

    def __init__(self, gap: Ratio, weights: dict[Identity, Ratio]) -> None:
        self.gap, self.weights = gap, weights

    def without(self, atom: Atom, pivot: _Row) -> _Row:
        if len(own := self.gap.top.coefficients(atom)) != 2:
            return self
        number, _ = pivot.gap.top.coefficients(atom)[1].primitive()  # an identity's coefficient is a number
        factor = Ratio(own[1], self.gap.bottom).times(1 / number)
        weights = dict(self.weights)
        for identity, weight in pivot.weights.items():
            weights[identity] = weights.get(identity, Ratio.ZERO) - factor * weight
        return _Row(self.gap - factor * pivot.gap, weights)


def _eliminated(work: Work, value: Ratio) -> _Row:
    """Gaussian elimination of those atoms."""
    orders = sorted({int(atom.term.order.value) + 1 for atom in _special_atoms(value) if atom.term.op == "polygamma"})
    identities: list[Identity] = [
        ("gamma_identity", (name, order, rational(point)))
        for order in orders
        if order <= MAX_ORDER
        for point in _POINTS
        for name in ("reflection", "duplication")
    ]
    if any(atom.term.op == "atan" for atom in _special_atoms(value)):
        identities += [("instance", (*_ANGLE, pairs({_X.name: PI / n}))) for n in (3, 6)]
    rows = []
    for rule, arguments in identities:
        left, right = work.gives(rule, *arguments).sides
        rows.append(_Row(work.normal(left - right), {(rule, arguments): Ratio.ONE}))
    target = _Row(value, {})
    for atom in _special_atoms(sum((row.gap.times(7**n) for n, row in enumerate(rows)), Ratio.ZERO)):
        if pivot := next((row for row in rows if not row.gap.bottom and atom in _special_atoms(row.gap)), None):
            rows = [row.without(atom, pivot) for row in rows if row is not pivot]
            target = target.without(atom, pivot)
    return target


def _owed(work: Work, goal: Goal) -> Proof | None:
    return work.prover.scalars.solve(goal) if goal == _ANGLE else work.solve(goal)


def with_special_values(work: Work, known: Known) -> Known:
    """The same equation with fewer of them, if there is one."""
    term, value = known.fact.sides
    if not is_scalar(value) or not _special_atoms(form := work.normal(value)):
        return known
    row = _eliminated(work, form)
    if len(_special_atoms(row.gap)) >= len(_special_atoms(form)):
        return known
    known.add_to(work.draft)
    expression = row.gap.term
    for (rule, arguments), weight in row.weights.items():
        if not weight.is_zero:
            left, right = work.gives(rule, *arguments).sides
            require(work.draft.apply(rule, *arguments, by=partial(_owed, work)), "an identity does not apply")
            expression -= weight.term * (left - right)
            work.values[canonical(left)] = right
    chain = Term("chain", (term, value, expression, row.gap.term), ("==",) * 3)

    def link(goal: Goal) -> Proof | None:
        return settle(work.prover, goal) if goal.conclusion.left is value else work.solve(goal)

    return work.known(relation(term, "==", row.gap.term), lambda goal: attempt(goal, "transitive", chain, by=link))
