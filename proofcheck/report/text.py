"""An explanation as plain text, for `proofcheck explain`."""

import textwrap
from collections.abc import Iterator, Sequence

from .explanation import Explanation
from .prose import Formula, Link, Paragraph, Piece, Tag, runs
from .terminal import harmless

WIDTH = 100
_GLUE = "\0"  # stands for a space at which a line is not broken; `harmless` leaves none in the text


def as_text(explanation: Explanation, width: int | None = None) -> str:
    result, width = explanation.result, max(min(width or WIDTH, WIDTH), 40)
    head = [Paragraph([": ".join(filter(None, (result.name, result.text)))])]
    head += [Paragraph([words]) for words in (result.source, result.note) if words]
    expected = [Paragraph([f"The author expects {result.expect}, so the result is: {result.result}."])]
    blocks = [head, explanation.finding + expected * (result.expect != "proved" and result.verdict != "rejected")]
    if explanation.proof:
        blocks.append([Paragraph(["Proof."], explanation.proof)])
    blocks += [explanation.advice, explanation.attack]
    return "\n\n".join("\n".join(_lines(block, 0, width)) for block in blocks if block)


def _lines(paragraphs: Sequence[Paragraph], indent: int, width: int) -> Iterator[str]:
    indent = min(indent, width // 2)
    for paragraph in paragraphs:
        inset = indent + 2 * (paragraph.kind == "link")
        for displayed, run in [(False, paragraph.pieces)] if paragraph.kind == "link" else runs(paragraph.pieces):
            margin = " " * (inset + 4 * displayed)
            hanging = margin + "    " * (displayed or paragraph.kind == "link")
            words = "".join(map(_spelled, run)).strip()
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


def _spelled(piece: Piece) -> str:
    if isinstance(piece, Tag):
        return f" ({piece.number})" if piece.number else ""
    if isinstance(piece, Formula):
        return harmless(piece.text).replace(" ", _GLUE if len(piece.text) < 30 else " ")
    return harmless(piece.name if isinstance(piece, Link) else piece)
