"""The triage as one page of the terminal."""

import shlex
from collections.abc import Iterator, Sequence

from proofcheck.claims.result import Result
from proofcheck.report.prose import Formula, Sentence, counted
from proofcheck.report.terminal import BOLD, DIM, RED, YELLOW, Terminal, one_line

from .remarks import asked, gain, remarks
from .sorting import Triage

_MOST_ERRORS, _MOST_SUSPECTS = 10, 5
_LONGEST = 300  # characters of one line


def alert(link: Result, terminal: Terminal) -> str:
    """Printed as soon as it is known."""
    verdict = terminal.paint(link.verdict, YELLOW if link.verdict == "suspect" else RED)
    return f"{one_line(link.file)}:{link.line}: {verdict}"


def screen(triage: Triage, terminal: Terminal, folder: str) -> str:
    """`folder` is where the certificates are."""
    blocks = [
        _flagged(counted(len(triage.errors), "error"), triage.errors, _MOST_ERRORS, RED, terminal),
        _flagged(counted(len(triage.suspects), "suspect link"), triage.suspects, _MOST_SUSPECTS, YELLOW, terminal),
        _questions(triage, terminal),
        _share(triage, terminal, folder),
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def in_words(sentence: Sentence) -> str:
    return "".join(f"${piece.text}$" if isinstance(piece, Formula) else str(piece) for piece in sentence)


def _short(text: str) -> str:
    text = one_line(" ".join(text.split()))
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 4]} ..."


def _flagged(title: str, links: Sequence[Result], most: int, style: str, terminal: Terminal) -> Iterator[str]:
    if links:
        yield terminal.paint(title, style)
    for link in links[:most]:
        place = terminal.paint(one_line(f"{link.file}:{link.line}"), BOLD)
        lines = [link.written.text if link.written else "", *map(in_words, remarks(link))]
        yield f"  {place}  {terminal.paint(link.verdict, style)}"
        yield terminal.hang("    ", 4, list(map(_short, filter(None, lines))))
    if links[most:]:
        yield f"  and {len(links) - most} more, which --verbose and the report show"


def _questions(triage: Triage, terminal: Terminal) -> Iterator[str]:
    if questions := triage.questions():
        yield terminal.paint("Questions whose answers would unlock the most links", BOLD)
    for number, question in enumerate(questions, 1):
        yield terminal.hang(f"  {number}. ", 5, [_short(f"{in_words(asked(question))} {gain(question)}")])


def _share(triage: Triage, terminal: Terminal, folder: str) -> Iterator[str]:
    found = "" if triage.errors or triage.suspects else "No error was found. "
    yield terminal.hang("", 0, [found + triage.share()])
    if gaps := triage.gaps():
        reasons = "; ".join(f"{count:,} {gap}" for gap, count in gaps)
        yield terminal.paint(terminal.hang("", 0, [f"Not checked: {len(triage.unchecked):,} ({reasons})."]), DIM)
    yield one_line(f"For each link: --verbose, or proofcheck report {shlex.quote(folder)} --html paper.html")
