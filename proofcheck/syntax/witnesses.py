"""A point as a person would check it: a table of outcomes, vectors as vectors, and functions as formulas."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Evidence, Point
from proofcheck.kernel.goals import a_count
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.operators import LAW, REAL
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    ONE,
    ZERO,
    Statement,
    Term,
    entry,
    fold,
    fresh,
    rational,
    rebuilt,
    substitute,
    subterms,
    variable,
)
from proofcheck.kernel.points.constants import compares
from proofcheck.kernel.points.tables import Table
from proofcheck.kernel.replay import goals_at
from proofcheck.kernel.translation.core import Core, core_of
from proofcheck.kernel.translation.names import Kinds
from proofcheck.kernel.translation.orders import GROWING, explicit, has_order
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.kernel.translation.vectors import COORDINATE, DIMENSION, gradient_name

from . import ReadError, read_term
from .display import for_reading
from .printed import tidied

MOST_ROWS, MOST_COLUMNS = 16, 6  # further rows are counted, and further columns make another table
HERE = "fails here"
_LONGEST = 80  # nodes of what was proved at a point
_KEY = re.compile(r"(\w+|∇\w+)(?:\[([^\[\]()]+)\])?")
_NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)


class Spelled(NamedTuple):
    """The LaTeX is made from terms and fixed words alone."""

    text: str
    latex: str


class Outcomes(NamedTuple):
    head: list[Spelled]
    rows: list[list[Spelled]]
    marked: int | None  # the place of the row at which the claim is judged

    def latex(self) -> str:
        head, *rows = (" & ".join(cell.latex for cell in row) for row in (self.head, *self.rows))
        rows = [row + rf" & \leftarrow\text{{{HERE}}}" * (place == self.marked) for place, row in enumerate(rows)]
        return rf"\begin{{array}}{{{'c' * len(self.head)}l}}{head} \\ \hline " + r" \\ ".join(rows) + r"\end{array}"

    def lines(self) -> list[str]:
        cells = [[cell.text for cell in row] for row in (self.head, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*cells)]
        lines = ["  ".join(map(str.ljust, row, widths)) for row in cells]
        return [f"{line}  <- {HERE}" if place - 1 == self.marked else line.rstrip() for place, line in enumerate(lines)]


class Witness(NamedTuple):
    values: list[Spelled]  # such as x = (1, 0) and Z ~ Normal(0, 1)
    tables: list[Outcomes]
    remarks: list[str]
    constant: Term | None = None  # against O(.), the point depends on this, which is any of 1, 2, 3, ...


def described(statement: Statement, point: Point) -> Witness:
    """Every key of the point is shown, or counted in a remark."""
    if not has_order(statement):
        return _Description(statement, point).witness()
    path = {key: with_constant(value, statement) for key, value in point.items()}
    return _Description(explicit(statement, ONE, ONE), path).witness()._replace(constant=constant_of(statement))


def proved_at(statement: Statement, evidence: Evidence) -> Term | None:
    """The denial of the failing link with the point's values put in, if it took a proof and is short enough to read."""
    point, checks = evidence.point, evidence.checks
    if point is None or checks is None or checks.rule != "violated":
        return None
    place = a_count(checks.arguments[0], len(statement.claim.signs))
    denial = goals_at(statement, point, checks.rule, place)[-1].conclusion
    return denial if (denial := at_a_point(denial, statement)).size <= _LONGEST else None


def at_a_point(term: Term, statement: Statement) -> Term:
    """A term with a point's values put in, tidied."""
    return with_constant(tidied(fold(term, _without_empty_integrals)), statement)


def _without_empty_integrals(term: Term, args: list[Term]) -> Term:
    """Putting values in may leave an integral over (1, 0)."""
    if term.op == "integral" and args[0].op == "interval":
        lower, upper = (literal(end) if end.sort == REAL else None for end in args[0].args)
        if lower is not None and upper is not None and lower > upper:
            return ZERO
    return rebuilt(term, args)


def constant_of(statement: Statement) -> Term:
    """A letter for the constant that O(.) hides."""
    return variable(fresh("C", (str(part.label) for part in subterms(statement.claim, *statement.conditions))))


def with_constant(term: Term, statement: Statement) -> Term:
    return substitute(term, {GROWING.name: constant_of(statement)}) if GROWING.name in term.free else term


def _term(term: Term) -> Spelled:
    return Spelled(show(term), for_reading(term))


def _words(words: str) -> Spelled:
    return Spelled(words, rf"\text{{{words}}}")


def _joined(parts: Sequence[Spelled], joint: str, latex: str = "") -> Spelled:
    return Spelled(joint.join(it.text for it in parts), (latex or joint).join(it.latex for it in parts))


def _enclosed(parts: Sequence[Spelled], brackets: str) -> Spelled:
    (text, latex), escape = _joined(parts, ", "), "\\" * (brackets == "{}")
    return Spelled(text.join(brackets), rf"\left{escape}{brackets[0]}{latex}\right{escape}{brackets[1]}")


def _symbol(name: str, indices: Sequence[Term]) -> Term:
    return entry(name, *indices) if indices else variable(name)


def _read_key(key: str) -> Term | None:
    with suppress(ReadError, Rejected):
        if found := _KEY.fullmatch(key):
            texts = found[2].split(", ") if found[2] else []
            return _symbol(found[1], [variable(it) if _NAME.fullmatch(it) else read_term(it) for it in texts])
        return read_term(key)
    return None


def _number(term: Term) -> int:
    """0 unless it is a positive whole number."""
    return int(term.value) if term.op == "number" and term.value.q == 1 else 0


class _Description:
    def __init__(self, statement: Statement, point: Point) -> None:
        self.point, self.kinds = point, Kinds(subterms(*statement.conditions))
        self.core: Core = core_of(statement)
        self.names = {str(part.label) for part in subterms(statement.claim, *statement.conditions)}
        self.count = _number(point.get(OUTCOMES.name, ZERO)) if self.core.is_random else 0
        self.dimension = _number(point.get(DIMENSION.name, ZERO))
        parts = list(subterms(statement.claim, *statement.conditions))
        self.spaces = {part.name: len(part.args) for part in parts if part.op == "space"}  # with how many indices
        self.measures = {part.domain.label for part in parts if part.op == "integral" and part.domain.op == "space"}
        self.remarks: list[str] = []

    def witness(self) -> Witness:
        fixed: dict[Term, Term] = {}
        rows: dict[int, dict[Term, Term]] = defaultdict(dict)
        unread, times = [], set()
        for key, value in self.point.items():
            if (symbol := _read_key(key)) is None or symbol.op not in ("variable", "entry"):
                unread.append(_joined([Spelled(ascii(key), "?"), _term(value)], " = "))
            elif self.count and symbol.name in (OUTCOMES.name, OUTCOME.name):
                continue
            elif self.count and symbol.name in self.core.filtrations and len(symbol.args) == 2:
                times.add((symbol.name, _number(symbol.left)))
            elif symbol.name in self.core.random and value.sort != LAW and self._row_of(symbol):
                rows[self._row_of(symbol)][_symbol(symbol.name, symbol.args[:-1])] = value
            else:
                fixed[symbol] = value
        spaces = list(self._spaces(fixed))
        values = [*spaces, *self._equations(fixed), *unread]
        if any(value.sort == LAW for value in fixed.values()) and (rows or len(fixed) > 1):
            self.remarks.append("a variable with a named law is drawn independently of all else")
        has_table = rows or self.count > 1
        return Witness(values, self._tables(rows, sorted(times)) if has_table else [], self.remarks)

    def _row_of(self, symbol: Term) -> int:
        return row if symbol.args and (row := _number(symbol.args[-1])) <= self.count else 0

    def _spaces(self, fixed: dict[Term, Term]) -> Iterator[Spelled]:
        """A point gives a set or a measure by its size. Those that are shown here are taken out of `fixed`."""
        for symbol in [it for it in fixed if self.spaces.get(it.name) == len(it.args) and fixed[it].op == "number"]:
            size = _number(fixed.pop(symbol))
            listed = [_term(rational(k)) for k in (range(1, size + 1) if size <= 4 else (1, size))]
            members = _enclosed(listed if size <= 4 else [listed[0], Spelled("...", r"\dots"), listed[1]], "{}")
            if symbol.name not in self.measures:
                yield _joined([_term(symbol), members], " = ")
                continue
            atoms = [entry(symbol.name, *symbol.args, rational(k)) for k in range(1, min(size, MOST_ROWS) + 1)]
            if 0 < size <= MOST_ROWS and all(atom in fixed for atom in atoms):
                masses = [_term(fixed.pop(atom)) for atom in atoms]
                what = [_words("mass "), *masses] if size == 1 else [_words("masses "), _enclosed(masses, "()")]
            else:
                what = [_words("a measure")]
            yield _joined([_term(symbol), _joined([*what, _words(" on "), members], "")], " = ")

    def _equations(self, fixed: dict[Term, Term]) -> Iterator[Spelled]:
        vectors = self._gathered(fixed)
        for symbol, value in vectors.items():
            if symbol is DIMENSION:
                if not any(self.kinds.has(other, "vector") and other not in fixed for other in vectors):
                    self.remarks.append(f"the dimension is {self.dimension}")
            elif symbol is COORDINATE:
                self.remarks.append(f"the coordinate is {value.text}")
            elif symbol in fixed and self._is_function(symbol):
                yield self._function(symbol, fixed[symbol])
            elif symbol in fixed and fixed[symbol].sort == LAW:
                yield _joined([_term(symbol), value], " ~ ", r" \sim ")
            else:
                yield _joined([_term(symbol), value], " = ")

    def _gathered(self, values: dict[Term, Term]) -> dict[Term, Spelled]:
        """The coordinates of a vector are joined, if all of them are there."""
        found: dict[Term, Spelled] = {}
        for symbol, value in values.items():
            if self.kinds.has(symbol, "vector") and symbol.args and 0 < _number(symbol.args[-1]) <= self.dimension:
                first, places = symbol.args[:-1], range(1, min(self.dimension, len(values) + 1) + 1)
                coordinates = [values.get(entry(symbol.name, *first, rational(k))) for k in places]
                if None not in coordinates:
                    found[_symbol(symbol.name, first)] = _enclosed([_term(x) for x in coordinates if x], "()")
                    continue
            found[symbol] = _term(value)
            if self.kinds.has(symbol, "event"):
                with suppress(Rejected):
                    found[symbol] = _words("yes" if not value.free and compares(value, ">", ZERO) else "no")
        return found

    def _is_function(self, symbol: Term) -> bool:
        named = variable(symbol.name.removeprefix(gradient_name("")) or symbol.name)
        return bool(symbol.args) and self.kinds.has(named, "function")

    def _function(self, symbol: Term, formula: Term) -> Spelled:
        """Its argument gets a letter that the statement does not use."""
        taken = self.names | symbol.free | formula.free
        letters = {name: variable(fresh("u", taken)) for name in symbol.left.free & self.names}
        arguments, value = substitute(symbol, letters).args, _term(substitute(formula, letters))
        if not symbol.name.startswith(gradient_name("")):
            return _joined([_term(Term("apply", arguments, symbol.name)), value], " = ")
        text, latex = _term(Term("grad", arguments[:1], symbol.name.removeprefix(gradient_name(""))))
        for k in map(_term, arguments[1:]):
            text, latex = f"{text}[{k.text}]", rf"{{{latex}}}_{{{k.latex}}}"
        return _joined([Spelled(text, latex), value], " = ")

    def _tables(self, rows: dict[int, dict[Term, Term]], times: list[tuple[str, int]]) -> list[Outcomes]:
        here = _number(self.point.get(OUTCOME.name, ZERO)) if OUTCOME.name in self.core.written.claim.free else 0
        shown = [k for k in range(1, self.count + 1) if k <= MOST_ROWS or k == here]
        if self.count > len(shown):
            self.remarks.append(f"{self.count - len(shown)} more outcomes are in the certificate")
        cells = [self._gathered(rows[k]) for k in shown]
        symbols = dict.fromkeys(symbol for row in cells for symbol in row)
        columns = [(_term(symbol), [row.get(symbol, _words("any")) for row in cells]) for symbol in symbols]
        columns += [self._knowledge(name, time, shown) for name, time in times]
        for name in self.core.filtrations:
            learns = any(name == its for its, _ in times)
            self.remarks.append(
                f"{name} learns nothing at other times" if learns else f"{name} knows nothing at any time"
            )
        table = Table(self.core, self.point)
        first = [
            (_words("outcome"), [_term(rational(k)) for k in shown]),
            (_words("probability"), [_term(rational(table.rows[rational(k)])) for k in shown]),
        ]
        parts = (first + columns[k : k + MOST_COLUMNS] for k in range(0, len(columns) or 1, MOST_COLUMNS))
        marked = shown.index(here) if here in shown else None
        return [
            Outcomes([head for head, _ in part], [list(row) for row in zip(*(its for _, its in part))], marked)
            for part in parts
        ]

    def _knowledge(self, name: str, time: int, shown: list[int]) -> tuple[Spelled, list[Spelled]]:
        """At each outcome, those that the filtration cannot tell from it."""
        table = Table(self.core, self.point)
        parts = (list(table.law(Term("space", (rational(time), rational(k)), name), {})) for k in shown)
        cells = [
            _enclosed(list(map(_term, part)), "{}")
            if len(part) <= 8
            else _words(f"{len(part)} outcomes from {show(part[0])}")
            for part in parts
        ]
        return _joined([_term(entry(name, rational(time))), _words("knows")], " ", r"\;"), cells
