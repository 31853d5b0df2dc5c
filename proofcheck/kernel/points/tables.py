"""A probability space at a point: a table of outcomes.

`Ω` is the number of rows, `Ω[k]` the probability of row k, and `X[k]` or `X[i, k]` a variable's value in it. At the
time t a filtration F has revealed the labels `F[s, k]` with s <= t, which are 0 unless they are given. A variable whose
value is a named law, as in `Z: Normal(0, 1)`, is drawn from that law, independently of the table and of other such.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import prod
from typing import Any

from flint import fmpq

from proofcheck.kernel.algebra.intervals import Unclear
from proofcheck.kernel.algebra.normal import Undefined
from proofcheck.kernel.errors import Rejected, require, within
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.conditions import always_defined, conjunction, for_all
from proofcheck.kernel.language.laws import law_of, mean_under
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    call,
    fresh_variable,
    rational,
    rebuilt,
    relation,
    total,
    variable,
)
from proofcheck.kernel.translation.core import Core
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES

from .constants import rational_value
from .valuation import Scope, Valuation, is_constant, key_of, perhaps_not_reached, simplest

MAX_OUTCOMES = 4096
DRAWN_LAWS = ("Poisson", "Uniform", "Exponential", "Normal")  # no table holds one
Weights = dict[Term, fmpq]  # the probability of each row, by its number


class Table(Valuation):
    """An outcome is the number of its row. If some variables are drawn, it is a list: that number, and their values."""

    def __init__(self, core: Core, point: Point, parameters: Iterable[Term] = ()) -> None:
        super().__init__(point, parameters)
        self.filtrations, self.random = core.filtrations, core.random
        self.generated = {algebra.name: algebra for algebra in core.generated}
        rows = super().members(OUTCOMES, {}) or []
        within(len(rows), MAX_OUTCOMES, "the number of outcomes")
        self.rows = {row: rational_value(super(Table, self).weight(OUTCOMES, row, {})) for row in rows}
        is_a_law = all(chance > 0 for chance in self.rows.values()) and sum(self.rows.values()) == 1
        require(is_a_law, "the probabilities of the outcomes are positive, and add up to 1")
        self.drawn = {key: law for key, law in sorted(point.items()) if law.sort == LAW}
        for key, law in self.drawn.items():
            require(key.partition("[")[0] not in core.discrete, "a discrete variable has finitely many values")
            is_infinite = law.op in DRAWN_LAWS
            require(OUTCOME.name not in core.written.claim.free, "a claim about one outcome needs a table alone")
            require(is_infinite and self.met(conjunction(law_of(law).conditions), {}) is TRUE, "not a law to draw from")

    def look_up(self, name: str, indices: Sequence[Term] = ()) -> Term:
        if name not in self.random or not self.drawn:
            return super().look_up(name, indices)
        *others, outcome = indices
        row, *values = outcome.args if outcome.op == "list" else [outcome]
        if (key := key_of(name, others)) in self.drawn:
            require(bool(values), "a drawn variable has no one value in a row")
            return dict(zip(self.drawn, values))[key]
        return super().look_up(name, [*others, row])

    # The measures

    def _is_law(self, domain: Term) -> bool:
        return domain.op == "space" and (domain is OUTCOMES or domain.name in (*self.filtrations, *self.generated))

    def law(self, measure: Term, scope: Scope) -> Weights:
        """Ω, or its conditional law at an outcome: the rows that the sigma-algebra does not tell from that one."""
        if measure is OUTCOMES:
            return self.rows
        *indices, outcome = (self.term(index, scope) for index in measure.indices)
        revealed = self._revealed(measure.name, indices)
        here = revealed.get(simplest(outcome.left if outcome.op == "list" else outcome))
        require(here is not None, "there is no such outcome")
        rows = {row: chance for row, chance in self.rows.items() if revealed[row] == here}
        mass = sum(rows.values())
        return {row: chance / mass for row, chance in rows.items()}

    def _revealed(self, name: str, indices: list[Term]) -> dict[Term, object]:
        """What a sigma-algebra shows of each row."""
        self.count_summands(len(self.rows) // 8)
        if algebra := self.generated.get(name):
            scope = dict(zip(algebra.parameters, indices))
            shown = call("list", *algebra.variables)
            values = [self.term(shown, scope | {OUTCOME.name: row}) for row in self.rows]
            require(not any(value.free for value in values), "it is not plain what the variables show")
            return dict(zip(self.rows, self._labels(values)))
        return self._labels_until(name, rational_value(indices[0]))

    def _labels_until(self, filtration: str, time: fmpq) -> dict[Term, object]:
        """For each row, the labels other than 0 that it has had so far, with their times."""
        require(time.q == 1 and time >= 0, "a filtration is known at the times 0, 1, 2, ...")
        labels: dict[Term, set[tuple[int, Term]]] = {row: set() for row in self.rows}
        for key, label in self.point.items():
            found = re.fullmatch(rf"{filtration}\[([0-9]{{1,9}}), ([0-9]{{1,9}})\]", key)
            if found and int(found[1]) <= time and simplest(label) is not ZERO:
                labels.get(rational(int(found[2])), set()).add((int(found[1]), simplest(label)))
        return dict(labels)

    def _labels(self, values: list[Term]) -> list[Term]:
        """For each value, the first that is equal to it. Values with a drawn variable in them count as different."""
        firsts: dict[Term, Term] = {}
        for value in dict.fromkeys(values):
            if value.free:
                firsts[value] = value
                continue
            self.check_defined(value)
            with suppress(Unclear):
                firsts[value] = simplest(value)
        for value in (value for value in values if value not in firsts):
            others = (other for other in firsts.values() if not other.free)
            firsts[value] = next((other for other in others if self.relation(other, "==", value) is TRUE), value)
        return [firsts[value] for value in values]

    def _outcomes(self, binder: Term, scope: Scope) -> tuple[list[tuple[fmpq, Scope]], dict[Term, Term]]:
        """Each row's probability with the scope for the binder's body, and a variable for each law drawn from."""
        draws: dict[Term, Term] = {}
        for law in self.drawn.values():
            draws[fresh_variable("z", *scope.values(), *self.parameters.values(), *draws)] = law
        rows = self.law(binder.domain, scope)
        self.count_summands(len(rows))
        outcomes = [(chance, call("list", row, *draws) if draws else row) for row, chance in rows.items()]
        return [(chance, scope | {binder.index: outcome}) for chance, outcome in outcomes], draws

    def aggregate(self, binder: Term, scope: Scope) -> Term:
        if not self._is_law(binder.domain):
            return super().aggregate(binder, scope)
        require(binder.op == "integral", "only an integral runs over the outcomes")
        outcomes, draws = self._outcomes(binder, scope)
        values = [(chance, self.term(binder.body, inner)) for chance, inner in outcomes]
        require(all(value.op != "list" for _, value in values), "a tuple is not a number")
        mean = total([rational(chance) * _averaged(value, draws) for chance, value in values])
        if is_constant(mean):
            try:
                return simplest(mean)
            except Undefined:
                raise
            except Rejected:
                pass  # it is irrational, and stays as it is
        return mean

    def members(self, domain: Term, scope: Scope) -> list[Term] | None:
        return list(self.law(domain, scope)) if self._is_law(domain) else super().members(domain, scope)

    # Conditions

    def truth(self, condition: Term, scope: Scope) -> Term:
        if condition.op == "all" and self._is_law(condition.domain) and self.drawn:
            return self._surely(condition, scope)
        if condition.op == "independent":
            return self._independent([(mapping, scope) for mapping in condition.args])
        if condition.op == "independent_family":
            members = self.members(condition.domain, scope)
            require(members is not None, "the members cannot be listed")
            return self._independent([(condition.body, scope | {condition.index: i}) for i in members or ()])
        if condition.op == "distributed":
            return self._distributed(condition.left, condition.right, scope)
        return super().truth(condition, scope)

    def _surely(self, condition: Term, scope: Scope) -> Term:
        """In every row, and for every value that a drawn variable can take."""
        outcomes, draws = self._outcomes(condition, scope)
        truth = self.joined("and", ((condition.body, inner) for _, inner in outcomes))
        for draw, law in draws.items():
            if draw.name in truth.free:
                truth = for_all(draw.name, law_of(law).support, truth)
        return truth

    def _column(self, mapping: Term, scope: Scope) -> tuple[list[tuple[fmpq, Term]], dict[Term, Term]]:
        """Each row's probability, with a label for the mapping's value; and the laws that it draws from."""
        outcomes, draws = self._outcomes(mapping, scope)
        values = [self.term(mapping.body, inner) for _, inner in outcomes]
        used = {draw: law for draw, law in draws.items() if any(draw.name in value.free for value in values)}
        names = {draw.name for draw in used}
        require(all(value.free <= names and (not value.free or always_defined(value)) for value in values), "not plain")
        return list(zip((chance for chance, _ in outcomes), self._labels(values))), used

    def _independent(self, mappings: list[tuple[Term, Scope]]) -> Term:
        """Each joint value that occurs has the product of its marginal probabilities, and then all occur."""
        columns = [self._column(mapping, scope) for mapping, scope in mappings]
        require(all(mapping.domain is OUTCOMES for mapping, _ in mappings), "not on the whole space")
        draws = [draw for _, used in columns for draw in used]
        require(len(draws) == len(set(draws)), "two variables share a draw")
        marginals = [_tally(column) for column, _ in columns]
        rows_of_labels = zip(*([label for _, label in column] for column, _ in columns))
        joint = _tally(zip(self.rows.values(), rows_of_labels))
        if all(chance == prod(law[label] for law, label in zip(marginals, labels)) for labels, chance in joint.items()):
            return TRUE
        require(not draws, "different formulas may have one law")
        return FALSE

    def _distributed(self, mapping: Term, other: Term, scope: Scope) -> Term:
        column, draws = self._column(mapping, scope)
        if other.sort == LAW:
            law = rebuilt(other, (self.term(arg, scope) for arg in other.args))
            return self._is_drawn_from(column, draws, law) if draws else self._has_law(column, law)
        theirs, their_draws = self._column(other, scope)
        if draws or their_draws:
            require(len(their_draws) == 1 and {label for _, label in theirs} == {*their_draws}, "not a plain draw")
            return self._is_drawn_from(column, draws, *their_draws.values())
        labels = self._labels([label for _, label in column + theirs])
        chances = [chance for chance, _ in column] + [-chance for chance, _ in theirs]  # equal laws cancel
        return FALSE if any(_tally(zip(chances, labels)).values()) else TRUE

    def _is_drawn_from(self, column: list[tuple[fmpq, Term]], draws: dict[Term, Term], law: Term) -> Term:
        require(len(draws) == 1 and {label for _, label in column} == {*draws}, "not a plain draw")
        (its,) = draws.values()
        require(its.op == law.op, "two laws of different names")
        return self.relation(call("list", *its.args), "==", call("list", *law.args))

    def _has_law(self, column: list[tuple[fmpq, Term]], law: Term) -> Term:
        """Each value that occurs has the probability that the law gives it, and then there is room for no other."""
        facts = law_of(law)
        if not facts.atoms and facts.support.op != "range":
            return FALSE
        with perhaps_not_reached():
            found = [conjunction(facts.conditions)]
            for value, chance in _tally(column).items():
                masses = [call("ind", relation(value, "==", atom)) * mass for atom, mass in facts.atoms]
                found += [
                    facts.can_be(value),
                    relation(total(masses) if masses else facts.density(value), "==", rational(chance)),
                ]
            # The law is evaluated already, so a variable in it is an index that was left standing, and no key.
            return self.truth(conjunction(found), {name: variable(name) for name in law.free})


def _tally(weighted: Iterable[tuple[fmpq, object]]) -> dict[Any, fmpq]:
    sums: dict[Any, fmpq] = {}
    for chance, label in weighted:
        sums[label] = sums.get(label, 0) + chance
    return sums


def _averaged(value: Term, draws: dict[Term, Term]) -> Term:
    """Over the drawn variables. An iterated integral, or a series, is the mean only if that of |value| is defined."""
    used = [(draw, law) for draw, law in draws.items() if draw.name in value.free]
    mean, absolute = value, call("abs", value)
    for draw, law in used:
        mean, absolute = mean_under(law, draw, mean), mean_under(law, draw, absolute)
    return mean + ZERO * absolute if len(used) > 1 or any(law.op == "Poisson" for _, law in used) else mean
