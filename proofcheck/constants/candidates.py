"""The values that a constant may take, and which of them to try."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, fmpq, fmpz

from proofcheck.falsify.simple import find_example
from proofcheck.kernel.language.terms import Statement, Term, call, is_scalar, links, rational, relation, variable
from proofcheck.kernel.points import judge
from proofcheck.numeric.numbers import decimal, shortened
from proofcheck.numeric.problem import shape_statement, unroll
from proofcheck.numeric.regions import regions_of
from proofcheck.numeric.with_arb import constant, fraction

SPREAD = [-(10**6), -3, fmpq(-1, 2), 0, fmpq(1, 1000), fmpq(1, 2), 1, 2, 10, 10**6]


def on_grid(value: fmpq, digits: int, side: int) -> Term:
    """The nearest decimal clearly to one side. It has `digits` places, or significant digits if very small or large."""
    size = int(arb(abs(value)).log_base(10).mid().floor().unique_fmpz()) + 1 if value else 0
    exponent = (size if size < 0 or size > 6 else 0) - digits
    steps = side * value / fmpq(10) ** exponent
    return decimal(side * ((steps + fmpq(1, 1000)).floor() + fmpz(1)), exponent)


def own_conditions(statement: Statement, name: str) -> tuple[Term, ...]:
    """The conditions on the constant alone."""
    given = [link for condition in statement.conditions for link in links(condition)]
    return tuple(link for link in given if link.free == {name} and is_scalar(link))


class Candidates:
    """The values of a constant that its own conditions allow."""

    def __init__(self, statement: Statement, name: str, digits: int) -> None:
        self.name, self.digits, own = name, digits, own_conditions(statement, name)
        self.conditions = Statement(relation(0, "==", 0), own)
        self.integer = name in shape_statement(statement).claim.free or call("integer", variable(name)) in own

    def __contains__(self, value: Term) -> bool:
        whole = not self.integer or constant(value).is_integer()
        return whole and judge(self.conditions, {self.name: value}).outcome != "outside"

    def spread(self, seed: int, across: Sequence[int | fmpq] = SPREAD) -> list[Term]:
        """Values across the line, with the first and last of each interval that is allowed."""
        values = [value for value in map(rational, across) if value in self] + list(self.ends())
        return values if len(values) > 1 else values + list((find_example(self.conditions, seed) or {}).values())

    def ends(self) -> dict[Term, Term]:
        """The allowed values at or next to the ends of the intervals, each with its end."""
        regions = regions_of(unroll(self.conditions, {}))
        bounds = [bound.value for region in regions for axis in region.axes for bound in axis.bounds]
        ends = [shortened(end) for end in bounds if not end.free and abs(constant(end)) < 1e100]
        return {value: end for end in ends for value in self._next_to(end)}

    def _next_to(self, end: Term) -> list[Term]:
        if end in self:
            return [end]
        place = fraction(constant(end, 4 * self.digits + 400))
        if self.integer:
            near = [rational(place.ceil() - 1), rational(place.floor() + 1)]
        else:
            near = [on_grid(place, self.digits, side) for side in (-1, 1)]
        return [value for value in near if value in self]
