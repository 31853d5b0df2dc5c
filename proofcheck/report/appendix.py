"""The appendix for a paper: one LaTeX file that compiles on its own, and that a paper can also \\input."""

import unicodedata
from collections.abc import Iterator, Sequence

from proofcheck import __version__
from proofcheck.claims.result import Result
from proofcheck.syntax.vocabulary import GREEK

from .collection import SIGNATURE, Collection
from .explanation import finding, stated
from .prose import Formula, Link, Paragraph, Piece, Tag, breakable, counted, formula, separator
from .terminal import harmless, named, quoted, tally

_OPENING = r"""
% Compile it alone with pdflatex, or \input it in a paper that loads amsmath and amssymb.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\proofcheckbegin{}\def\proofcheckend{}
\else
  \def\proofcheckbegin{\documentclass{article}\usepackage{amsmath,amssymb}%
    \setlength\textwidth{16cm}\setlength\oddsidemargin{0cm}\setlength\textheight{22.5cm}\setlength\topmargin{-1cm}%
    \begin{document}}
  \def\proofcheckend{\end{document}}
\fi
\proofcheckbegin
\begingroup
\setlength\parindent{0pt}
\def\proofcheckhead#1#2{\par\addvspace{\bigskipamount}%
  {\rightskip=0pt plus 1fil\textbf{#1}\quad\hspace*{\fill}\mbox{\textsc{#2}}\par}\nobreak}
\def\proofcheckmath#1{{\leftskip=2em\rightskip=0pt plus 1fil\hangindent=1.5em\lineskip=3pt\lineskiplimit=3pt
  \binoppenalty=300\relpenalty=100\smallskip\nobreak#1\par}\nobreak}
\def\proofcheckwords#1{{\smallskip\nobreak\small\raggedright#1\par}\nobreak}
\def\proofcheckdigest#1{{\vskip1pt\scriptsize\texttt{#1}\par}}"""
_LONGEST = 4000  # characters of a statement; TeX's line buffer and pages have limits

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
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "ł": r"\l{}",
}
_ESCAPES |= {letter: f"$\\{name}$" for letter, name in GREEK.items()}
_ESCAPES |= {
    sign: f"$\\{name}$" for sign, name in zip("≤≥≠±∞∈×→", ["le", "ge", "ne", "pm", "infty", "in", "times", "to"])
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc"))


def escaped(words: str) -> str:
    """Text that TeX prints and does not obey. A character that its fonts lack appears as its code."""
    return "".join(map(_character, unicodedata.normalize("NFC", harmless(words))))


def _character(char: str) -> str:
    if char in _ESCAPES or char.isascii():
        return _ESCAPES.get(char, char)
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{[}}U+{ord(char):04X}]"


def appendix(collection: Collection, title: str) -> str:
    results = collection.results
    lines = [
        f"% {SIGNATURE}{_OPENING}",
        rf"\section{{{escaped(title)}}}",
        f"This section lists {counted(len(results), 'claim')}: {tally(results)}. {collection.verdict()}",
        f"Each certificate was replayed by proofcheck {__version__}, in exact and interval arithmetic.",
        "To replay them all, with no search and none of the author's code, run",
        rf"\begin{{quote}}\texttt{{{escaped(collection.command)}}}\end{{quote}}",
        "Beneath each claim is the SHA-256 digest of its statement, its verdict and all that it rests on.",
    ]
    groups = [("Assumptions", collection.assumptions), ("Errata", collection.errata), *collection.groups()]
    for heading, members in (group for group in groups if group[1]):
        lines += ["", rf"\subsection*{{{escaped(heading or 'Claims')}}}"]
        lines += [line for result in members for line in _claim(result)]
    return "\n".join([*lines, r"\par\endgroup", r"\proofcheckend", ""])


def _claim(result: Result) -> Iterator[str]:
    surprise = f", expected {result.expect}" if result.result == "fail" and result.verdict != "rejected" else ""
    declared = (
        ", as expected" if result.result == "pass" and result.verdict in ("refuted", "undefined", "vacuous") else ""
    )
    yield rf"\proofcheckhead{{{escaped(named(result.name))}}}{{{result.verdict}{surprise}{declared}}}"
    claims, limits, conditions, definitions = stated(result)
    for claim in claims:
        yield rf"\proofcheckmath{{{_math(formula('{}', claim), display=True)}}}"
    for word, parts in (("as", limits), ("for", conditions)):
        if listed := f"{separator(parts)}\\enskip\n".join(_math(formula("{}", part)) for part in parts):
            yield rf"\proofcheckmath{{{word} {listed}}}"
    for place, definition in enumerate(definitions):
        word = r"\phantom{where}" if place else "where"
        yield rf"\proofcheckmath{{\leavevmode {word} {_math(formula('{}', definition), display=True)}}}"
    typed = [] if claims else [Paragraph([result.text[:_LONGEST]])]
    note = [Paragraph([f"The author's note: {quoted(result.note)}"])] if result.note else []
    yield rf"\proofcheckwords{{{_words([*typed, *note, *finding(result)])}}}"
    if result.certificate:
        yield rf"\proofcheckdigest{{{result.digest}}}"
    else:
        yield r"\penalty0"


def _words(paragraphs: Sequence[Paragraph]) -> str:
    return "\n".join(filter(None, map(_paragraph, paragraphs)))


def _paragraph(paragraph: Paragraph) -> str:
    if paragraph.table and len(latex := paragraph.table.latex()) <= 4 * _LONGEST:
        return rf"\[\def\arraystretch{{1.3}}{latex}\]"
    return "(see the certificate for the table)" if paragraph.table else "".join(map(_piece, paragraph.pieces)).strip()


def _piece(piece: Piece) -> str:
    if isinstance(piece, Formula):
        return _math(piece)
    return (
        rf"\textsf{{{escaped(named(piece.name))}}}"
        if isinstance(piece, Link)
        else ""
        if isinstance(piece, Tag)
        else escaped(piece)
    )


def _math(formula: Formula, display: bool = False) -> str:
    if len(formula.text) > _LONGEST:
        return f"(a formula of {len(formula.text):,} characters; see the certificate)"
    return "$" + r"\displaystyle " * display + breakable(formula) + "$"
