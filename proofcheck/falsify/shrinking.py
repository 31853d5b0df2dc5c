"""From a table on which a statement fails to a smaller and plainer one. The kernel judges every step."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import ONE, ZERO, Statement, Term, rational
from proofcheck.kernel.points import judge
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES

MOST_WORK = 1500  # values in the tables that the kernel is asked about


class Row(NamedTuple):
    chance: fmpq
    values: tuple[Term, ...]


class Rows(NamedTuple):
    """A point, with its table taken apart."""

    constants: dict[str, Term]
    columns: list[str]  # the start of each key, such as `X[2, `
    rows: list[Row]  # a claim about one outcome is about the first

    def point(self) -> Point:
        mass = sum(row.chance for row in self.rows)
        point = {**self.constants, OUTCOMES.name: rational(len(self.rows))}
        for number, row in enumerate(self.rows, 1):
            point[f"{OUTCOMES.name}[{number}]"] = rational(row.chance / mass)
            point |= {f"{column}{number}]": value for column, value in zip(self.columns, row.values)}
        return point

    def merged(self) -> Rows:
        """Rows that show the same are one."""
        chances: dict[tuple[Term, ...], fmpq] = {}
        for chance, values in self.rows:
            chances[values] = chances.get(values, 0) + chance
        return self._replace(rows=[Row(chance, values) for values, chance in chances.items()])

    def column(self, place: int) -> list[Term]:
        return [row.values[place] for row in self.rows]

    def with_column(self, place: int, change: dict[Term, Term]) -> Rows:
        rows = [Row(p, (*xs[:place], change.get(xs[place], xs[place]), *xs[place + 1 :])) for p, xs in self.rows]
        return self._replace(rows=rows).merged()


def _taken_apart(point: Point, names: tuple[str, ...]) -> Rows | None:
    """None if a chance is irrational."""
    numbers = range(1, int(point[OUTCOMES.name].value) + 1)
    chances = [chance for k in numbers if (chance := literal(point[f"{OUTCOMES.name}[{k}]"])) is not None]
    own = {key: None for key, value in point.items() if key.partition("[")[0] in names and value.sort != LAW}
    columns = list(dict.fromkeys(key[:-1].rstrip("0123456789") for key in own))
    rows = [Row(p, tuple(point.get(f"{column}{k}]", ZERO) for column in columns)) for k, p in zip(numbers, chances)]
    constants = {key: value for key, value in point.items() if key not in own and key[0] != OUTCOMES.name}
    return Rows(constants, columns, rows) if len(rows) == len(numbers) else None


def _smaller(table: Rows) -> Iterator[Rows]:
    """With fewer rows, or fewer different values; the boldest first."""
    places = range(len(table.columns))
    for place in places:
        if len(seen := dict.fromkeys(table.column(place))) > 1:
            yield table.with_column(place, dict.fromkeys(seen, table.rows[0].values[place]))
            for value in list(seen)[:2]:
                yield table._replace(rows=[row for row in table.rows if row.values[place] is value])
    for place in places:
        if len(seen := dict.fromkeys(table.column(place))) > 2:
            yield from (table.with_column(place, {b: a}) for a, b in combinations(seen, 2))
    for place in range(len(table.rows) - 1, -1, -1) if len(table.rows) > 2 else ():
        yield table._replace(rows=table.rows[:place] + table.rows[place + 1 :])
    if len({str(row.chance) for row in table.rows}) > 1:
        yield table._replace(rows=[Row(fmpq(1), row.values) for row in table.rows])


def shrunk(statement: Statement, point: Point, outcome: str) -> Point:
    """A point with the same outcome. One with no table stays as it is."""
    core = core_of(statement)
    if not core.is_random or point.get(OUTCOME.name, ONE) is not ONE:
        return point
    if (table := _taken_apart(point, (*core.random, *core.filtrations))) is None:
        return point
    work, table = 0, table.merged()
    while True:
        for smaller in _smaller(table):
            if (work := work + len(smaller.rows) * (1 + len(smaller.columns))) > MOST_WORK:
                return _tidied(table, core.filtrations)
            if judge(statement, smaller.point()).outcome == outcome:
                table = smaller
                break
        else:
            return _tidied(table, core.filtrations)


def _tidied(table: Rows, filtrations: tuple[str, ...]) -> Point:
    """A label that all rows share reveals nothing."""
    places = range(len(table.columns))
    kept = [k for k in places if table.columns[k].partition("[")[0] not in filtrations or len({*table.column(k)}) > 1]
    rows = [Row(row.chance, tuple(row.values[k] for k in kept)) for row in table.rows]
    return Rows(table.constants, [table.columns[k] for k in kept], rows).point()
