"""For a link of a paper: what it rests on or lacks, and where it fails. These are clauses with no full stop."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from proofcheck.claims.result import Result
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import rational
from proofcheck.syntax import ReadError, read_term
from proofcheck.syntax.sides import RATIONAL, Side, in_one_form

from .prose import Sentence, formula, listed, say

_MOST_VALUES = 24


def premises(result: Result) -> Iterator[Sentence]:
    if result.given:
        facts = listed(
            (say("{} ({}, line {})", it.condition, it.file, str(it.line)) for it in result.given), "; and ", "; "
        )
        if result.verdict in ("proved", "conditional"):
            yield say("it follows from {}", facts)
        else:
            yield say("the paper gives {}" if result.witness is None else "the point meets {}", facts)
    if result.provided:
        yield say("it needs {}, which was not found in the paper", listed(result.provided))
    if result.comes_down_to:
        yield say("it comes down to {}", result.comes_down_to)


def as_read(result: Result) -> Sentence:
    """Where it fails, for a row that has no certificate and so only the text of its point."""
    values = [_equation(key, value) for key, value in (result.witness or {}).items()]
    values[_MOST_VALUES:] = [[f"and {len(values) - _MOST_VALUES} more"]] * (len(values) > _MOST_VALUES)
    at = say(" at {}", listed(values, ", ")) if values else []
    return say("as read, it fails{}{}", at, say(", where {}", both_sides(result.sides)) if result.sides else [])


def _equation(key: str, value: str) -> Sentence:
    with suppress(ReadError, Rejected):
        return [formula("{} = {}", read_term(key, [key]), read_term(value))]
    return [f"{key} = {value}"]


def both_sides(sides: Sequence[str]) -> Sentence:
    return say("the left side is {} and the right side is {}", *map(_side, in_one_form(sides)))


def _side(side: Side) -> Sentence:
    if RATIONAL.fullmatch(side.shown):
        return say("{}", rational(fmpq(side.shown)))
    exact = say(" (exactly {})", rational(fmpq(side.exact))) if side.exact else []
    return say("{}{}{}", "about " * side.is_rounded, side.shown, exact)
