"""Sentences as LaTeX, in which someone's text is printed and never obeyed."""

import re
import unicodedata
from collections.abc import Sequence

from proofcheck.syntax.vocabulary import GREEK

from .prose import Formula, Link, Paragraph, Sentence, Tag, breakable, runs
from .terminal import harmless, named

LONGEST = 4000  # characters of a statement; TeX's line buffer and pages have limits

_ESCAPES = {char: "\\" + char for char in "#%&"} | {char: rf"\texttt{{\char{ord(char)}}}" for char in '\\{}$_^~"`'}
_ESCAPES |= {
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "-": "-{}",
    "'": "'{}",
    "\n": " ",
    "\xa0": "~",
    "–": "--{}",
    "—": "---{}",
}
_ESCAPES |= {
    "‘": "`{}",
    "’": "'{}",
    "“": "``{}",
    "”": "''{}",
    "…": r"\dots{}",
    "−": "$-$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "ł": r"\l{}",
}
_ESCAPES |= {letter: f"$\\{name}$" for letter, name in GREEK.items()}
_ESCAPES |= {
    sign: f"$\\{name}$"
    for sign, name in zip(
        "≤≥≠±∞∈×→√·≈", ["le", "ge", "ne", "pm", "infty", "in", "times", "to", "surd", "cdot", "approx"]
    )
}
_HEIGHTS = {"<sub>": "_", "<super>": "^"}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc"))


def escaped(words: str) -> str:
    """Text that TeX prints and does not obey. A character that its fonts lack appears as its code."""
    text = unicodedata.normalize("NFC", harmless(words))
    text = re.sub(r'(?<![^\s(])"', "“", text).replace('"', "”")
    return "".join(map(_character, re.sub(r"(?<= )-(?= )", "−", text)))


def _character(char: str) -> str:
    if char in _ESCAPES or char.isascii():
        return _ESCAPES.get(char, char)
    height, _, _ = unicodedata.decomposition(char).partition(" ")
    if height in _HEIGHTS and (plain := unicodedata.normalize("NFKC", char)).isascii() and plain.isalnum():
        return f"${{}}{_HEIGHTS[height]}{{{plain}}}$"
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{[}}U+{ord(char):04X}]"


def words(paragraphs: Sequence[Paragraph]) -> str:
    """They run on, but what hangs from one is a list beneath it."""
    return "\n".join(filter(None, map(_paragraph, paragraphs)))


def _paragraph(paragraph: Paragraph) -> str:
    if paragraph.table:
        fits = len(latex := paragraph.table.latex()) <= 4 * LONGEST
        return rf"\[\def\arraystretch{{1.3}}{latex}\]" if fits else "(see the certificate for the table)"
    items = "".join(f"\n\\proofcheckitem{{--}}{{{_paragraph(child)}}}" for child in paragraph.children)
    return "".join(_run(*run) for run in runs(paragraph.pieces)).strip() + items


def _run(displayed: bool, run: Sentence) -> str:
    spelled = "".join(math(it, displayed) if isinstance(it, Formula) else _piece(it) for it in run)
    return rf"\proofcheckitem{{}}{{{spelled}}}" if displayed else spelled


def _piece(piece: str | Link | Tag) -> str:
    if isinstance(piece, Link):
        return rf"\textsf{{{escaped(named(piece.name))}}}"
    return "" if isinstance(piece, Tag) else escaped(piece)


def math(formula: Formula, display: bool = False) -> str:
    if len(formula.text) > LONGEST:
        return f"(a formula of {len(formula.text):,} characters; see the certificate)"
    return "$" + r"\displaystyle " * display + breakable(formula) + "$"
