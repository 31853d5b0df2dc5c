"""In a paper, a number is right if it is right to the digits shown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq, fmpz

from proofcheck.kernel.language.terms import Statement, Term, call, fold, rational, relation, subterms, total
from proofcheck.sources.rows import Alternative
from proofcheck.syntax.nodes import Node, descend
from proofcheck.syntax.symbols import key

from .links import Link

_ABOUT = ("\\approx", "≈", "\\simeq", "≃", "\\approxeq")
_NUMERAL = re.compile(
    r"(?P<minus>-?)(?P<digits>[0-9]{0,99}\.?[0-9]{1,99})(?P<dots>\.\.\.)?"
    r"(?:\*10\^\{(?P<power>[-+]?[0-9]{1,4})\}|e(?P<short>[-+]?[0-9]{1,4})|(?P<percent>%))?"
)


class _Numeral(NamedTuple):
    """A whole side such as 3.14, 2.718... or -2.43 x 10^18."""

    sign: int
    size: fmpq
    unit: fmpq  # of its last digit
    power: int
    goes_on: bool
    is_rounded: bool  # even after =, as a whole number is not

    def holding(self, value: Term, cut_off: bool) -> Term:
        """That the value rounds to this, or else that its digits begin so."""
        ends = [self._term(self.size - self.unit / 2), self._term(self.size + self.unit / (1 if cut_off else 2))]
        is_nines = self.goes_on and (self.size / self.unit).p % 100 == 99  # 0.999... may be 1
        signs = ("<=", "<" if cut_off and not is_nines else "<=")
        return Term("chain", (ends[0], value, ends[1])[:: self.sign], signs[:: self.sign])

    def _term(self, size: fmpq) -> Term:
        digits = Term("number", (), abs(size))
        digits = -digits if size * self.sign < 0 else digits
        return digits * rational(10) ** rational(self.power) if self.power else digits


def _numeral(side: Sequence[Node]) -> _Numeral | None:
    numbers = [node for node in side if node.kind == "NUMBER"]
    match = _NUMERAL.fullmatch(key(side))
    if not match or not numbers or not numbers[0].text.startswith(match["digits"]) or side[0].kind == "BAD":
        return None
    size, unit = _value(match["digits"])
    power = int(match["power"] or match["short"] or 0)
    if match["percent"]:
        size, unit = size / 100, min(unit, fmpq(1)) / 100
    is_rounded = "." in match["digits"] or bool(size and match["percent"])
    return _Numeral(-1 if match["minus"] else 1, size, unit, power, bool(match["dots"]), is_rounded)


def is_numeral(side: Sequence[Node]) -> bool:
    return _numeral(side) is not None


def _value(digits: str) -> tuple[fmpq, fmpq]:
    """A number, and the unit of its last digit. The zeros that end a whole number only fill places."""
    whole, _, places = digits.partition(".")
    size = fmpq(fmpz(whole + places), fmpz(10) ** len(places))
    return size, fmpq(10) ** (-len(places) or (len(whole) - len(whole.rstrip("0")) if size else 0))


def is_approximation(link: Link) -> bool:
    """Whether \\approx, which is all that keeps this link from being checked, has digits to go by. 0 has none."""
    numerals = filter(None, map(_numeral, (link.left, link.right)))
    return link.sign.text in _ABOUT and link.skipped == link.sign.note and any(numeral.size for numeral in numerals)


def as_equation(link: Link) -> tuple[Sequence[Node], Node, Sequence[Node]]:
    """The link with = for \\approx, and with each numeral as a plain number."""
    if link.sign.text not in ("==", *_ABOUT):
        return link.left, link.sign, link.right
    return _plain(link.left), link.sign.become("RELATION", "=="), _plain(link.right)


def _plain(side: Sequence[Node]) -> Sequence[Node]:
    if not is_numeral(side):
        return side
    if (last := side[-1]).kind == "PERCENT":
        side = [*side[:-1], last.become("SLASH", "/"), last.become("NUMBER", "100")]
    return [node for node in side if node.kind != "DOTS"]


def to_the_digits_shown(link: Link, statement: Statement) -> tuple[Statement, tuple[Alternative, ...]]:
    """What an equation with decimals claims, and what else it may."""
    if statement.claim.label != ("==",):
        return statement, ()
    sides, conditions = statement.claim.args, statement.conditions
    shown = [
        (numeral, sides[1 - index])
        for index, numeral in enumerate(map(_numeral, (link.left, link.right)))
        if numeral and (numeral.is_rounded or numeral.size and link.sign.text != "==")
    ]
    alternatives, tolerance = [], []
    if shown:
        numeral, value = max(reversed(shown), key=lambda pair: pair[0].unit * fmpq(10) ** pair[0].power)
        statement = Statement(numeral.holding(value, numeral.goes_on), conditions)
        tolerance = [rational(numeral.unit * fmpq(10) ** numeral.power / 2)]
        if numeral.is_rounded and not numeral.goes_on:
            reason = "its digits are right only if they were cut off, and not rounded"
            alternatives.append(Alternative(Statement(numeral.holding(value, True), conditions), reason))
    for side, value in zip((link.left, link.right), reversed(sides)):
        if not shown and (whole := _numeral(side)) and whole.power:  # as in 10! = 4 x 10^6
            alternatives.append(Alternative(Statement(whole.holding(value, False), conditions), "it may be rounded"))
    gap = sides[0] - sides[1]
    inner = [node for side in (link.left, link.right) if not _numeral(side) for node in descend(side)]
    if errors := _rounding_errors(gap, inner):
        within = relation(call("abs", gap), "<=", total([*errors, *tolerance]))
        alternatives.append(
            Alternative(Statement(within, conditions), "it may hold but for the rounding of its decimals")
        )
    return statement, tuple(alternatives)


def _rounding_errors(gap: Term, nodes: Sequence[Node]) -> list[Term]:
    """How far the gap moves with the last digit of each decimal inside it. One digit, as in 0.5, is taken as exact."""
    written = [node.text for node in nodes if node.kind == "NUMBER" and re.fullmatch(r"[0-9]*\.[0-9]+", node.text)]
    units = dict(_value(text) for text in written[:20] if len(text.replace(".", "").lstrip("0")) > 1)
    errors = []
    for decimal in subterms(gap) if units else ():
        if decimal.op == "number" and decimal.label in units:
            nudged = {decimal: Term("number", (), decimal.label + units[decimal.label])}
            errors.append(
                call("abs", fold(gap, lambda term, args: Term(term.op, tuple(args), term.label), nudged) - gap)
            )
    return errors
