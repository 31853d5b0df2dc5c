"""Statements near a false one that survive the search for counterexamples. Each still has to be proved."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from flint import arb, fmpq

from proofcheck.falsify.simple import find_example, glance
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    ONE,
    Statement,
    Term,
    call,
    fresh,
    is_binder,
    is_scalar,
    rational,
    relation,
    subterms,
    variable,
)
from proofcheck.numeric.with_arb import constant, fraction

from .bracketing import search_for
from .candidates import on_grid
from .threshold import Estimate, ThresholdSearch

_ARITHMETIC = ("add", "sub", "mul", "div", "neg", "sqrt", "chain")
_OTHER_SIGNS = {"<": ("<=", ">="), ">": (">=", "<="), "<=": (">=",), ">=": ("<=",), "==": ("<=", ">=")}
MOST_CONSTANTS, MOST_VARIABLES = 5, 3


class Proposal(NamedTuple):
    text: str  # what to say once it is proved
    statement: Statement


class Neighbours:
    """Each public method proposes one kind of change to a statement whose link number `place` fails at `point`."""

    def __init__(self, statement: Statement, point: Point, place: int, seed: int, left: Callable[[], float]) -> None:
        self.statement, self.point, self.seed, self.left = statement, point, seed, left  # the seconds that are left
        self.place = place
        labels = (part.label for part in subterms(statement.claim, *statement.conditions))
        self.name = fresh("C", [label for label in labels if isinstance(label, str)])

    def relations(self) -> Iterator[Proposal]:
        claim, place = self.statement.claim, self.place
        for sign in _OTHER_SIGNS.get(old := claim.signs[place], ()):
            if len(claim.signs) > 1 and old != "==" and sign[0] != old[0]:
                continue  # a chain that turns round says nothing
            chain = Term("chain", claim.sides, (*claim.signs[:place], sign, *claim.signs[place + 1 :]))
            if glance(changed := replace(self.statement, claim=chain), self.seed) is None:
                yield Proposal(f"holds with {sign} in place of {old}", changed)

    def constants(self) -> Iterator[Proposal]:
        """Change one number in the broken link: the one that must move least, among the outermost."""
        claim, sides = self.statement.claim, (self.place, self.place + 1)
        numbers = [found for side in sides for found in _numbers(claim.sides[side], (side,), 0)]
        options = []
        for depth, path, number in sorted(numbers, key=lambda found: found[0])[:MOST_CONSTANTS]:
            search = self._search(replace(self.statement, claim=_put(claim, path, variable(self.name))), number)
            for side in (1, -1):
                if (change := _change(number, search.reach(number, side))) < 7:
                    options.append((depth, change, search, number, side))
        for _, _, search, number, side in sorted(options, key=lambda option: option[:2]):
            if (estimate := self._locate(search, number, side)) and 0 < _change(number, arb(estimate.value)) < 7:
                for value in _values(estimate, number, side):
                    yield Proposal(f"holds with {show(value)} in place of {show(number)}", search.at(value))
        yield from self._factors()

    def _factors(self) -> Iterator[Proposal]:
        claim, right = self.statement.claim, self.place + 1
        scaled = _put(claim, (right,), variable(self.name) * claim.sides[right])
        search = self._search(replace(self.statement, claim=scaled), ONE)
        for side in (1, -1) if claim.sides[right].free else ():
            if (estimate := self._locate(search, ONE, side)) and 0 < _change(ONE, arb(estimate.value)) < 7:
                for value in _values(estimate, ONE, side):
                    yield Proposal(
                        f"holds with {show(claim.sides[right])} multiplied by {show(value)}", search.at(value)
                    )

    def ranges(self) -> Iterator[Proposal]:
        """Keep one variable above or below a threshold."""
        given = self.statement.conditions
        names = [variable(name) for name in self.point if name in self.statement.free and is_scalar(self.point[name])]
        names.sort(key=lambda x: call("integer", x) not in given)
        for x, side, sign in ((x, *way) for way in ((1, ">"), (-1, "<")) for x in names[:MOST_VARIABLES]):
            start, bound = self.point[x.name], variable(self.name)
            search = self._search(replace(self.statement, conditions=(*given, relation(x, sign + "=", bound))), start)
            if (estimate := self._locate(search, start, side)) is None or not estimate.settled:
                continue
            if call("integer", x) in given:
                limits = [(sign + "=", rational(side * ((side * estimate.value + fmpq(1, 100)).floor() + 1)))]
            else:
                limits = [(sign + "=", value) for value in _values(estimate, None, side)]
                limits[1:1] = [(sign, form) for form in estimate.forms[:1]]
            # A range is no repair if it leaves nothing, or a single value.
            beyond = relation(x, sign, limits[-1][1])
            if find_example(replace(self.statement, conditions=(*given, beyond)), self.seed) is not None:
                for condition in (relation(x, *limit) for limit in limits):
                    narrowed = replace(self.statement, conditions=(*given, condition))
                    yield Proposal(f"holds for {show(condition)}", narrowed)

    def _locate(self, search: ThresholdSearch, value: Term, side: int) -> Estimate | None:
        search.tally.deadline = time.monotonic() + self.left()
        return search.locate(value, side)

    def _search(self, statement: Statement, value: Term) -> ThresholdSearch:
        search = search_for(statement, self.name, self.seed, math.inf, digits=6, rounds=3)
        search.tried[value] = self.point
        return search


def _numbers(term: Term, path: tuple[int, ...], depth: int) -> Iterator[tuple[int, tuple[int, ...], Term]]:
    """Numbers that may be slips, with how many functions enclose each. Exponents, bases and ones seldom are."""
    if (value := literal(term)) is not None or not term.free and term.op == "pow" and len(path) > 1 and term.size < 6:
        yield from [(depth, path, term)] if value != 1 or len(path) == 1 else []
    elif term.operator.scalar or is_binder(term):  # indices and the ends of ranges stay
        enclosing = term.op not in _ARITHMETIC and not is_binder(term)
        for place, arg in enumerate(term.args):
            if term.op != "pow" or arg.free:
                yield from _numbers(arg, (*path, place), depth + enclosing)


def _put(term: Term, path: tuple[int, ...], new: Term) -> Term:
    if not path:
        return new
    args = [_put(arg, path[1:], new) if place == path[0] else arg for place, arg in enumerate(term.args)]
    return Term(term.op, tuple(args), term.label)


def _change(old: Term, new: arb) -> float:
    """How far a number has to move, on a logarithmic scale unless it was 0."""
    change = abs((new / constant(old)).log() if constant(old) != 0 else new.asinh())
    return float(change) if change.is_finite() else math.inf


def _values(estimate: Estimate, old: Term | None, side: int) -> list[Term]:
    """A closed form; a decimal long enough to show the difference from the old number; and a short one."""
    if not estimate.settled:
        return list(dict.fromkeys(on_grid(estimate.value, places, side) for places in (1, 0)))
    if estimate.forms and estimate.forms[0] is old:
        return []  # the statement fails by a tie, and no number is nearest
    gap = None if old is None else abs(estimate.value - fraction(constant(old)))
    digits = min(24, max(3, 1 - int(float(arb(gap).log_base(10))))) if gap else 3
    decimals = [on_grid(estimate.value, places, side) for places in (digits, 3 - (abs(estimate.value) > 10))]
    return [value for value in dict.fromkeys([*estimate.forms[:1], *decimals]) if value is not old]
