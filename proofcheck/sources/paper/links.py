"""The links of a display: one for each relation sign at its top level, and one for each reason in its margin."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from proofcheck.syntax import ReadError, tex
from proofcheck.syntax.brackets import nest
from proofcheck.syntax.errors import MAX_LENGTH, past_limit
from proofcheck.syntax.layout import Chain, arrange
from proofcheck.syntax.macros import END, RUNAWAY, Token, spell
from proofcheck.syntax.macros.tokens import placed
from proofcheck.syntax.nodes import NOTHING, Node, at, descend, split
from proofcheck.syntax.pieces import SIGNS, holds
from proofcheck.syntax.reader import located
from proofcheck.syntax.symbols import key
from proofcheck.syntax.vocabulary import BIG_OPERATORS, set_of
from proofcheck.syntax.vocabulary import SIGNS as SPELLINGS

from .events import Display
from .margins import IsBounded, take_reasons

_NO_CLAIM = re.compile(
    r"\b(suppose|assume|assuming|provided|whenever|when|if|iff|unless|until|such|long as|soon as|define|defined (as|by)"
    r"|let|set|setting|choose|choosing|take|where|condition|satisfying|solve|solving|equation|event|require|need"
    r"|suffices|contradiction|otherwise)( (that|now|further|also))*$"
)
_COMPARISONS = set_of(r"= < > \le \leq \leqslant \ge \geq \geqslant")
_ARROWS = set_of(r"⇒ ⟹ ⇔ ⟺ \implies \iff \Rightarrow \Longrightarrow \Leftrightarrow \Longleftrightarrow implies iff")
_OF_EVENTS = set_of("Pr P P_bb P_bf Prob E E_bb E_bf Ex indicator I_bb")
_SPACING = r"\\(?:[hv]?phantom|[hvm]space\*?|label)\{[^{}]*\}|^\[[^]]*\]|\\(?:q?quad|nonumber|notag|mathrel|[,;:! ])"
_BLANK = re.compile(_SPACING + r"|[&~{}\s]")
_DOTS = re.compile(r"(?:\\[vdlch]?dots[bcm]?|⋮|\.\.\.)+[.,]?")
_SUBJECT_TO = re.compile(r"s\.t\.|[Ss]ubj(?:ect|\.)to")


class Link(NamedTuple):
    left: Sequence[Node]
    sign: Node
    right: Sequence[Node]
    chain: Chain
    skipped: str = ""
    doubt: str = ""
    is_reason: bool = False  # it stands in the margin of another

    @property
    def is_first(self) -> bool:
        return self.sign.start == next((node.start for node in self.chain.nodes if node.kind in SIGNS), None)

    @property
    def nodes(self) -> list[Node]:
        """All that its statement is read from."""
        return [*self.left, self.sign, *self.right, *(node for group in self.chain.conditions for node in group)]


def links_of(display: Display, previous: Sequence[Node], is_bounded: IsBounded) -> Iterator[Link]:
    """`previous` is the last side of the display before this one."""
    if sum(len(token.text) for token in display.tokens) > 10 * MAX_LENGTH:
        raise ReadError(past_limit("the length of a display", 10 * MAX_LENGTH))
    unclear = {**_twin_letters(display.tokens), **_decimal_comma(display.tokens), **display.unclear}
    constraint = "it may be a constraint" * bool(_SUBJECT_TO.search(_BLANK.sub("", spell(display.tokens))))
    for tokens in _between_dots(display.tokens):
        for link in _links(tokens, display.lead, previous, is_bounded):
            skipped = display.doubt or _unclear(link, unclear) or link.skipped
            yield link._replace(skipped=skipped, doubt=link.doubt or constraint)
        previous = ()


def unseen_relation(display: Display) -> str:
    """Why a display in which no link was found may claim something all the same."""
    if display.unclear:
        return next(iter(display.unclear.values()))
    nodes = [node for node in nest(tex.tokenize(display.tokens, typed=False)) if node.kind not in ("PERIOD", "COMMA")]
    unknown = [node for node in nodes if node.kind == "BAD" and node.note]
    if (unknown or len(nodes) == 1) and any(token.text in _COMPARISONS for token in display.tokens):
        return "its relation stands inside something that is not read"
    if holds(nodes, "REMARK") and holds(nodes, *SIGNS) and not holds(nodes, "FOR"):
        return "its relation stands among words"
    # A macro that is not known may be a relation, or a whole formula.
    return next((node.note for node in unknown if node.text[:1] == "\\" and node.text not in SPELLINGS), "")


def _twin_letters(tokens: Sequence[Token]) -> dict[int, str]:
    r"""\phi and \varphi are read as one letter, which they may not be in a display that has both."""
    texts = {token.text for token in tokens}
    twins = [token for token in tokens if token.text.startswith("\\var") and "\\" + token.text[4:] in texts]
    return {token.start: f"{token.text} and \\{token.text[4:]} may be two symbols or one" for token in twins}


def _decimal_comma(tokens: Sequence[Token]) -> dict[int, str]:
    """A display that opens with 0,5 may not be a list that goes on with 5."""
    first = [token for token in tokens[:6] if token.text != " "][:3]
    return {first[2].start: "the comma may be a decimal one"} if re.fullmatch("[0-9]+,[0-9]+", spell(first)) else {}


def _between_dots(tokens: Sequence[Token]) -> list[list[Token]]:
    """A row of dots stands for steps that are left out, so what follows it does not continue what is above it."""
    parts: list[list[Token]] = [[]]
    start = depth = 0  # of the row; and of braces and matrices, whose rows are not the display's
    for index, token in enumerate([*tokens, END]):
        depth += (token.text == "{") - (token.text == "}")
        if token.text.rstrip("*").endswith(("matrix", "cases", "array")) and index > 1:
            depth += (tokens[index - 2].text == "\\begin") - (tokens[index - 2].text == "\\end")
        if token is END or token.text == "\\\\":
            if parts[-1] and not depth and _DOTS.fullmatch(_BLANK.sub("", spell(tokens[start:index]))):
                parts.append([])
            else:
                parts[-1] += tokens[start : index + 1]
            start = index + 1
    return parts


def _links(tokens: Sequence[Token], lead: str, previous: Sequence[Node], is_bounded: IsBounded) -> Iterator[Link]:
    """After an arrow, a relation is claimed given the one before it. So it is in a derivation and in an implication."""
    with located(""):
        nodes = _kept_together(nest(tex.tokenize(_spelled_out(tokens), typed=False)))
    arrows = [place for place, node in enumerate(nodes) if node.kind == "LOGIC" and node.text in _ARROWS]
    premises: list[list[Node]] = []
    for start, end in zip([-1, *arrows], [*arrows, len(nodes)]):
        with located(""):
            chains = arrange(nodes[start + 1 : end], typed=False)
            reasons = list(take_reasons(chains, nodes[start + 1 : end], is_bounded))
        is_implication = end < len(nodes) and not _opens_a_row(nodes, end)
        own = [(chain.nodes, *chain.conditions) for chain in (chains[-1:] if is_implication else chains)]
        for chain in chains:
            chain.conditions = [*premises, *chain.conditions]
        for link in _of_chains(chains, reasons, nodes, lead if start < 0 else "$", previous):
            if is_implication and link.chain is chains[-1] and (start < 0 or chains[1:]):
                link = link._replace(skipped="it is the premise of an implication")
            yield link._replace(doubt=link.doubt or "it may be a premise" * bool(start < 0 and arrows))
        if end < len(nodes):
            premises = [group for claim, *rest in own for group in ([nodes[end].become("FOR", "if"), *claim], *rest)]


def _opens_a_row(nodes: Sequence[Node], place: int) -> bool:
    while at(nodes, place - 1).kind in ("COLUMN", "QUAD"):
        place -= 1
    return at(nodes, place - 1).kind == "ROW"


def _kept_together(nodes: Sequence[Node]) -> list[Node]:
    """Words in the bracket of a probability are no remark, and no column parts a big operator from its argument."""
    result: list[Node] = []
    for node in nodes:
        owner = next((other for other in reversed(result[-3:]) if other.kind not in ("SUB", "SUP")), NOTHING)
        if node.kind == "BRACKET" and owner.text in _OF_EVENTS:
            node = node._replace(note="term")
        if node.kind != "COLUMN" or owner.text not in BIG_OPERATORS or owner is result[-1]:
            result.append(node)
    return result


def _of_chains(
    chains: Sequence[Chain], reasons: Sequence[Chain], nodes: Sequence[Node], lead: str, previous: Sequence[Node]
) -> Iterator[Link]:
    outside = [node for chain in chains for node in chain.nodes]
    obstacle, unpaired = _obstacle(nodes, outside), [node for node in outside if node.kind == "UNPAIRED"]
    for chain, is_reason in [*((chain, False) for chain in chains), *((reason, True) for reason in reasons)]:
        for left, sign, right in _triples(chain.nodes):
            borrows = not left and chain is chains[0] and sign is chain.nodes[0] and "$" not in lead
            link = Link(previous if borrows else left, sign, _without_unit(left, right), chain, is_reason=is_reason)
            skipped = obstacle or _enclosure(sign, unpaired) or _vagueness(sign) or _lack(link)
            doubt = _doubt(link, chains, lead) or "its left side is in another display" * borrows
            yield link._replace(skipped=skipped, doubt=doubt)
        if chain.doubt and chain.doubt.kind in SIGNS and not is_reason and not holds(chain.nodes, *SIGNS):
            yield Link((), chain.doubt, (), chain, "the words before it make it a constraint or a remark")
        for bounds in chain.ranges:
            for left, sign, right in _triples(bounds):
                yield Link(left, sign, right, chain, "it was read as a condition of the formula beside it")


def _spelled_out(tokens: Sequence[Token]) -> list[Token]:
    """`s.t.` as words, in whatever font, so that its letters are no symbols and its full stops end nothing."""
    result: list[Token] = []
    for token in tokens:
        result.append(token)
        for length in (4, 5) if token.text == "." else ():
            if "".join(other.text for other in result[-length:]) in ("s.t.", "s. t.", "s.\\,t.", "s.~t."):
                result[-length:] = placed(["\\text", "{", "subject", " ", "to", "}"], token)
    return result


def _without_unit(left: Sequence[Node], right: Sequence[Node]) -> Sequence[Node]:
    r"""In `\log 8 = 3 \text{ bits}` the word only tells the base."""
    has_unit = right[1:] and right[-1].text in ("bit", "bits") and not any(node.text == "ln" for node in descend(left))
    return right[:-1] if has_unit and any(node.text.startswith("log") for node in descend(left)) else right


def _enclosure(sign: Node, unpaired: Sequence[Node]) -> str:
    """A sign after a bracket that is never closed, or before one that was never opened, may be inside it."""
    for bracket in unpaired:
        if bracket.text in "|‖" or (
            bracket.start <= sign.start if bracket.text in "([{⁅⌊⌈⟨⟦" else sign.start <= bracket.start
        ):
            return "the brackets of the display do not pair up"
    return ""


def _vagueness(sign: Node) -> str:
    return "'!=' is not checked" if sign.text == "!=" else sign.note


def _lack(link: Link) -> str:
    if key(link.right) in ("inf", "+inf") and link.sign.text == "<":
        return "it only says that a term is finite"
    return "it has no left side" * (not link.left)


def _unclear(link: Link, places: Mapping[int, str]) -> str:
    """Why TeX may typeset some part of this link otherwise than it was read."""
    if not places:
        return ""
    spans = [(node.start, max(node.end, node.start + 1)) for node in descend(link.nodes)]
    return next((reason for place, reason in places.items() if any(a <= place < b for a, b in spans)), "")


def _triples(nodes: Sequence[Node]) -> Iterator[tuple[Sequence[Node], Node, Sequence[Node]]]:
    sides = split(nodes, SIGNS)
    lefts, rights = ([split(side, {"IN"})[end] for side in sides] for end in (-1, 0))  # as in x = a + b \in S
    return zip(lefts, (node for node in nodes if node.kind in SIGNS), rights[1:])


def _obstacle(nodes: Sequence[Node], outside: Sequence[Node]) -> str:
    """Why no link of this display is a claim that can be read."""
    if runaway := next((node for node in descend(nodes) if node.text == RUNAWAY), None):
        return runaway.note
    if any(node.kind == "LOGIC" for node in outside):
        return "it is part of an alternative, an existence claim or an implication that points backwards"
    return ""


def _doubt(link: Link, chains: Sequence[Chain], lead: str) -> str:
    chain = link.chain
    if chain.doubt or chains[-1].doubt:
        return "words beside it may restrict it"
    if not chain.conditions and chains[-1].conditions:
        return "the conditions at the end of the display may apply to it"
    if not (words := _NO_CLAIM.search(lead)):
        return ""
    # Whatever the words make of the first link, the later ones may still work out its right side.
    is_arithmetic = all(node.kind != "NAME" or node.text in ("e", "pi") for node in descend([*link.left, *link.right]))
    works_out = is_arithmetic and words[1] not in ("contradiction", "otherwise")
    works_out |= link.sign.text == "==" and words[1].startswith("defin")
    if words[1] in ("need", "require", "suffices") and link.sign.text == "==" and link.left[1:] and link.right[1:]:
        works_out |= next(node.text for node in chain.nodes if node.kind in SIGNS) != "=="
    return "" if works_out and not link.is_first else "the text before it makes it a hypothesis or a definition"
