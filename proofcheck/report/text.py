"""An explanation as plain text, for `proofcheck explain`."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from proofcheck.certificate.conclusion import USABLE
from proofcheck.claims.result import Result
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import TRUE, Statement, Term
from proofcheck.syntax.printed import as_printed, without_code_names

from .explanation import Explanation, stated
from .glossary import glossary
from .prose import INLINE, Formula, Link, Paragraph, Piece, Tag, line, listed, runs, say
from .terminal import harmless, named, quoted

WIDTH = 100
_GLUE = "\0"  # stands for a space at which a line is not broken; `harmless` leaves none in the text


def as_text(explanation: Explanation, width: int | None = None) -> str:
    result, width = explanation.result, max(min(width or WIDTH, WIDTH), 40)
    claims, limits, conditions, definitions = stated(result)
    spelled = [Paragraph([_strict(claim)], kind="link") for claim in claims]
    for word, parts in (("as", limits), ("for", conditions), *(("where", [it]) for it in definitions)):
        spelled += [Paragraph(say("{} {}", word, listed(map(_strict, parts), ", ")), kind="link")] * bool(parts)
    title = named(result.name) + f", from {quoted(result.source)}" * bool(result.source)
    note = f"The author's note: {quoted(result.note)}" if result.note else ""
    head = [
        Paragraph([title]),
        *spelled,
        *([] if claims else [Paragraph([result.text])]),
        *glossary(result, typeset=False),
        Paragraph([note]),
    ]
    assumed = [
        Paragraph([f"{named(name)} says:"], [Paragraph([_strict(clause)]) for clause in _clauses(result, name)])
        for name in result.rests_on
    ]
    expected = [Paragraph([f"The author expects {result.expect}, so the result is: {result.result}."])]
    sharper = [line("Its author names a sharper form, {}.", Link(result.sharper))] * bool(result.sharper)
    blocks = [head, explanation.finding + sharper + expected * (result.expect not in USABLE), assumed]
    if explanation.proof:
        blocks.append([Paragraph(["Proof."], explanation.proof)])
    blocks += [explanation.advice, explanation.attack]
    return "\n\n".join("\n".join(_lines(block, 0, width)) for block in blocks if block)


def _clauses(result: Result, assumption: str) -> Sequence[Term]:
    return as_printed(Statement(TRUE, result.clauses[assumption])).conditions


def _strict(term: Term) -> Formula:
    """A statement is shown as it would be typed, with its quantifiers in front."""
    if term.op == "and" and all(part.op == "integer" for part in term.args):
        return Formula(", ".join(map(show, term.args)), "")
    text = show(without_code_names(term))
    return Formula(f"({text})" if term.op in ("and", "or") else text, "")


def _lines(paragraphs: Sequence[Paragraph], indent: int, width: int) -> Iterator[str]:
    indent = min(indent, width // 2)
    for paragraph in paragraphs:
        if paragraph.table:
            yield from (" " * (indent + 4) + harmless(row) for row in paragraph.table.lines())
        inset = indent + 2 * (paragraph.kind == "link")
        for displayed, run in [(False, paragraph.pieces)] if paragraph.kind == "link" else runs(paragraph.pieces):
            margin = " " * (inset + 4 * displayed)
            hanging = margin + "    " * (displayed or paragraph.kind == "link")
            words = re.sub(" +", " ", "".join(map(_spelled, run))).strip()
            for piece in textwrap.wrap(
                words,
                width,
                initial_indent=margin,
                subsequent_indent=hanging,
                break_long_words=False,
                break_on_hyphens=False,
            ):
                yield piece.replace(_GLUE, " ")
        yield from _lines(paragraph.children, inset + (6 if paragraph.kind == "link" else 2), width)


def _glued(spelling: str) -> str:
    """A line may break before a sign, but not inside a short formula or a short pair of brackets."""
    chars, opened = list(re.sub(r"(?<= [-+=<>]) |(?<= [<>:]=) ", _GLUE, spelling)), []
    spans = [(0, len(chars))]
    for place, char in enumerate(chars):
        if char in "([":
            opened.append(place)
        elif char in ")]" and opened:
            spans.append((opened.pop(), place))
    for start, end in spans:
        if end - start <= INLINE:
            chars[start:end] = [_GLUE if char == " " else char for char in chars[start:end]]
    return "".join(chars)


def _spelled(piece: Piece) -> str:
    if isinstance(piece, Tag):
        return f" ({piece.number})" if piece.number else ""
    if isinstance(piece, Formula):
        return _glued(harmless(piece.text))
    return harmless(named(piece.name) if isinstance(piece, Link) else piece)
