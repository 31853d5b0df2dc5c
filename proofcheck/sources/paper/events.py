"""What a walk through a document meets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from proofcheck.syntax.macros import Token


class Display(NamedTuple):
    tokens: list[Token]
    lead: str  # the last words before it
    doubt: str  # why it may not be typeset at all
    unclear: Mapping[int, str]  # the places in it that TeX may typeset otherwise, and why


class Event(NamedTuple):
    """One of: display, directive, label, begin, end, section, unread (a part that was not followed) and error."""

    kind: str
    place: Token
    text: str = ""  # a name, a directive or a reason
    title: Sequence[Token] = ()  # of a proof
    display: Display | None = None


def is_proof(environment: str) -> bool:
    return "proof" in environment.lower() or environment in ("pf", "prf")
