"""A source's listing: each of its rows, so that one without a certificate cannot go unnoticed."""

from typing import Literal

import msgspec

from .encoding import Node
from .schema import Ground, decoded, laid_out

SUFFIX = ".rows"


class ListedLink(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, frozen=True):
    """A link as its paper has it, and the remarks on it that no certificate holds."""

    typed: str
    display: int
    stance: str
    sides: list[str] = []
    spelling: dict[str, str] = {}
    context_digest: str = ""
    tree: list[Node] = []  # this and the next three are left to the certificate, if there is one
    given: list[tuple[Node, Ground]] = []
    provided: list[Node] = []
    values: list[str] = []  # of the two sides, at the witness
    comes_down_to: Node | None = None
    needs: list[Node] = []
    repairs: list[Node] = []


class ListedRow(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, frozen=True):
    """It can only say why there is no verdict. A row that passes has a certificate to show for it."""

    name: str
    file: str = ""
    line: int | None = None
    text: str = ""
    link: ListedLink | None = None
    main: int = 0  # so that a main result stays one when it has no certificate
    outcome: Literal["suspect", "skipped", "error", "fault"] | None = None  # None if it should have a certificate
    reason: str = ""
    waived: bool = False  # a `skip` directive asked for it
    tried: str = ""  # if a search ended in this skip: a digest of all that it went by, so that it is not repeated
    witness: dict[str, str] | None = None  # where the row would fail as it was read


class Listing(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    format: Literal[2]
    source: str  # its path from the folder, or "built-in"
    rows: list[ListedRow]


def dump_listing(listing: Listing) -> bytes:
    return laid_out(listing, tables=("rows",))


def load_listing(data: bytes) -> Listing:
    return decoded(data, Listing, "a listing of rows")
