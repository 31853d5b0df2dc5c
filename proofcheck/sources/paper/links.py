"""The links of a display: one for each relation sign at its top level, and one for each reason in its margin."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from proofcheck.syntax import ReadError, tex
from proofcheck.syntax.brackets import nest
from proofcheck.syntax.errors import MAX_LENGTH, past_limit
from proofcheck.syntax.layout import Chain, arrange
from proofcheck.syntax.macros import MAX_EXPANSION, RUNAWAY, Token
from proofcheck.syntax.names import bare_names
from proofcheck.syntax.nodes import Node, descend, split
from proofcheck.syntax.pieces import SIGNS
from proofcheck.syntax.reader import located
from proofcheck.syntax.vocabulary import set_of

from .events import Display
from .margins import IsBounded, take_reasons

_NO_CLAIM = re.compile(
    r"\b(suppose|assume|assuming|provided|whenever|when|if|iff|unless|until|such|long as|soon as|define|defined (as|by)"
    r"|let|set|setting|choose|choosing|take|where|condition|satisfying|solve|solving|equation|event|require|need"
    r"|suffices|contradiction|otherwise)( (that|now|further|also))*$"
)
_COMPARISONS = set_of(r"= < > \le \leq \leqslant \ge \geq \geqslant")
_DOTS = set_of(r"\vdots \ddots \dots \ldots \cdots \hdots ⋮")
_BLANKS = set_of(r"& \quad \qquad \, \; \: ~ \nonumber \notag { }") | {" ", "\\ "}


class Link(NamedTuple):
    left: Sequence[Node]
    sign: Node
    right: Sequence[Node]
    chain: Chain
    bare: frozenset[str] = frozenset()  # the display's symbols that occur with no bracket after them
    skipped: str = ""
    doubt: str = ""
    is_reason: bool = False  # it stands in the margin of another


def links_of(display: Display, previous: Sequence[Node], is_bounded: IsBounded) -> Iterator[Link]:
    """`previous` is the last side of the display before this one."""
    if sum(len(token.text) for token in display.tokens) > 10 * MAX_LENGTH:
        raise ReadError(past_limit("the length of a display", 10 * MAX_LENGTH))
    for tokens in _between_dots(display.tokens):
        for link in _links(tokens, display.lead, previous, is_bounded):
            yield link._replace(skipped=display.doubt or _unclear(link, display.unclear) or link.skipped)
        previous = ()


def unseen_relation(display: Display) -> str:
    """Why a display in which no link was found may claim something all the same."""
    texts = {token.text for token in display.tokens}
    if RUNAWAY in texts:
        return past_limit("the number of tokens that a macro makes", MAX_EXPANSION)
    if display.unclear:
        return next(iter(display.unclear.values()))
    return (
        "its relation stands inside something that is not read" if texts & _COMPARISONS and _is_wrapped(display) else ""
    )


def _is_wrapped(display: Display) -> bool:
    """Whether the whole display is an argument, or an environment, that is not known."""
    nodes = [node for node in nest(tex.tokenize(display.tokens, typed=False)) if node.kind not in ("PERIOD", "COMMA")]
    return any(node.kind == "BAD" and node.note for node in nodes) or len(nodes) == 1


def _between_dots(tokens: Sequence[Token]) -> list[list[Token]]:
    """A row of dots stands for steps that are left out, so what follows it does not continue what is above it."""
    parts: list[list[Token]] = [[]]
    row: list[Token] = []
    for token in [*tokens, None]:
        if token and token.text != "\\\\":
            row.append(token)
            continue
        printed = {other.text for other in row} - _BLANKS
        if printed and printed <= _DOTS and parts[-1] and _is_balanced([*parts[-1], *row]):
            parts.append([])
        else:
            parts[-1] += [*row, token] if token else row
        row = []
    return parts


def _is_balanced(tokens: Sequence[Token]) -> bool:
    texts = [token.text for token in tokens]
    matrices = [text for text in texts if text.endswith(("matrix", "cases", "array"))]
    return texts.count("{") == texts.count("}") and len(matrices) % 2 == 0


def _links(tokens: Sequence[Token], lead: str, previous: Sequence[Node], is_bounded: IsBounded) -> Iterator[Link]:
    with located(""):
        nodes = nest(tex.tokenize(tokens, typed=False))
        chains, bare = arrange(nodes, typed=False), frozenset(bare_names(nodes))
        reasons = [reason for chain in chains for reason in take_reasons(chain, nodes, is_bounded)]
    obstacle = _obstacle(nodes, chains)
    for chain in chains:
        doubt = _doubt(chain, chains, lead)
        for left, sign, right in _triples(chain.nodes):
            borrows = not left and chain is chains[0] and sign is chain.nodes[0] and "$" not in lead
            left = previous if borrows else left
            skipped = obstacle or _vagueness(sign) or "it has no left side" * (not left)
            yield Link(
                left, sign, right, chain, bare, skipped, doubt or "its left side is in another display" * borrows
            )
        for bounds in chain.ranges:
            for left, sign, right in _triples(bounds):
                yield Link(left, sign, right, chain, bare, "it was read as a condition of the formula beside it")
    for reason in reasons:
        for left, sign, right in _triples(reason.nodes):
            skipped = obstacle or _vagueness(sign) or "it has no left side" * (not left)
            yield Link(left, sign, right, reason, bare, skipped, _doubt(reason, chains, lead), is_reason=True)


def _vagueness(sign: Node) -> str:
    return "'!=' is not checked" if sign.text == "!=" else sign.note


def _unclear(link: Link, places: Mapping[int, str]) -> str:
    """Why TeX may typeset some part of this link otherwise than it was read."""
    if not places:
        return ""
    nodes = [*link.left, link.sign, *link.right, *(node for group in link.chain.conditions for node in group)]
    spans = [(node.start, max(node.end, node.start + 1)) for node in descend(nodes)]
    return next((reason for place, reason in places.items() if any(a <= place < b for a, b in spans)), "")


def _triples(nodes: Sequence[Node]) -> Iterator[tuple[Sequence[Node], Node, Sequence[Node]]]:
    sides = split(nodes, SIGNS)
    return zip(sides, (node for node in nodes if node.kind in SIGNS), sides[1:])


def _obstacle(nodes: Sequence[Node], chains: Sequence[Chain]) -> str:
    """Why no link of this display is a claim that can be read."""
    if runaway := next((node for node in descend(nodes) if node.text == RUNAWAY), None):
        return runaway.note
    outside = [node for chain in chains for node in chain.nodes]
    if any(node.kind == "UNPAIRED" for node in outside):
        return "the brackets of the display do not pair up"
    if any(node.kind == "LOGIC" for node in outside):
        return "it is part of an implication, an alternative or an existence claim"
    return ""


def _doubt(chain: Chain, chains: Sequence[Chain], lead: str) -> str:
    if chain.doubt or chains[-1].doubt:
        return "words beside it may restrict it"
    if not chain.conditions and chains[-1].conditions:
        return "the conditions at the end of the display may apply to it"
    return "the text before it makes it a hypothesis or a definition" if _NO_CLAIM.search(lead) else ""
