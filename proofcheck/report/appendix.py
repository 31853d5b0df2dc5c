"""The appendix for a paper: one LaTeX file that compiles on its own, and that a paper can also \\input."""

from collections.abc import Iterator, Sequence

from proofcheck import __version__
from proofcheck.claims.result import Result
from proofcheck.kernel.language.terms import Term

from .collection import SIGNATURE, Collection, standing
from .explanation import Stated, finding, stated
from .glossary import in_a_sentence, meanings
from .opening import foundations, hypotheses
from .prose import Paragraph, Sentence, counted, formula, line, separator
from .selection import FAILING, is_erratum
from .terminal import named, quoted, tally
from .tex import LONGEST, escaped, math, words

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
\setlength\parindent{0pt}\setlength\parskip{0pt}\raggedbottom
\def\proofcheckhead#1#2{\par\ifdim\lastskip=0pt\vskip0pt plus.25\textheight\penalty-200\vskip0pt plus-.25\textheight\fi
  \addvspace{\bigskipamount}%
  {\rightskip=0pt plus 1fil\relax#1\quad\hspace*{\fill}\mbox{\textsc{#2}}\par}\nobreak}
\def\proofcheckmath#1#2{{\leftskip=4em\rightskip=0pt plus 1fil\lineskip=3pt\lineskiplimit=3pt
  \binoppenalty=300\relpenalty=100\smallskip\nobreak\leavevmode\llap{\makebox[3.5em][l]{#1}}#2\par}\nobreak}
\def\proofcheckwords#1{{\smallskip\nobreak\small\raggedright\interlinepenalty=9000 #1\par}\nobreak}
\def\proofcheckitem#1#2{\par\nobreak{\advance\leftskip2em\lineskip=3pt\lineskiplimit=3pt
  \leavevmode\llap{#1\enskip}#2\par}\nobreak}
\def\proofcheckdigest#1{{\vskip1pt\scriptsize\texttt{#1}\par}}"""
_MOST_UNMARKED = 5  # of the claims that nothing uses, so many open the appendix; the others are in their groups


def appendix(collection: Collection, title: str) -> str:
    results = collection.results
    lines = [
        f"% {SIGNATURE}{_OPENING}",
        rf"\section{{{escaped(title)}}}",
        f"This section lists {counted(len(results), 'claim')}: {tally(results)}.",
        f"Each certificate was replayed by proofcheck {__version__}, in exact and interval arithmetic.",
        "To replay them all, with no search and none of the author's code, run",
        rf"\texttt{{{escaped(collection.command)}}}.",
        "Beneath each claim is the SHA-256 digest of its statement, its verdict and all that it rests on.",
        rf"\par\smallskip\emph{{{collection.verdict()}}}",
    ]
    writer = _Writer(collection)
    for heading, members in _sections(collection):
        lines += ["", rf"\subsection*{{{escaped(heading)}}}"]
        lines += [line for result in members for line in writer.claim(result)]
    return "\n".join([*lines, r"\par\endgroup", r"\proofcheckend", ""])


def _main(collection: Collection) -> list[Result]:
    return collection.main if collection.marked else collection.main[:_MOST_UNMARKED]


def _sections(collection: Collection) -> Iterator[tuple[str, list[Result]]]:
    """Each claim is in the first that suits it."""
    sections = [
        ("Main results", _main(collection)),
        ("What fails", collection.failures),
        ("Assumptions", collection.assumptions),
        ("Errata", collection.errata),
        ("What cannot be improved", collection.probes),
        *collection.groups(),
    ]
    shown: set[str] = set()
    for heading, members in sections:
        if new := [result for result in members if result.name not in shown]:
            shown.update(result.name for result in new)
            yield heading or "Other claims", new


class _Writer:
    def __init__(self, collection: Collection) -> None:
        self.collection, self.main = collection, {result.name for result in _main(collection)}
        self.placed = {result.name for result in (*collection.failures, *collection.errata)}
        self.explained: list[Sentence] = []  # on paper, a sign is explained once

    def claim(self, result: Result) -> Iterator[str]:
        collection, is_main = self.collection, result.name in self.main
        yield rf"\proofcheckhead{{{self._name(result)}}}{{{_verdict(result)}}}"
        if is_main and result.note:
            yield rf"\proofcheckwords{{\normalsize The author's note: {escaped(quoted(result.note))}}}"
        yield from _statement(stated(result), result.text)
        if is_main:
            blocks = [
                [*self._signs(result), *hypotheses(result)],
                finding(result) + foundations(result, collection.by_name),
            ]
        else:
            note = [line("The author's note: {}", quoted(result.note))] * bool(result.note)
            blocks = [[*self._signs(result), *note, *finding(result)]]
        yield from (
            rf"\proofcheckwords{{{words(block)}}}" for block in (*blocks, collection.sharpness(result)) if block
        )
        if advice := collection.advice(result):
            yield rf"\proofcheckwords{{\textbf{{What to do.}} {words(advice)}}}"
        yield rf"\proofcheckdigest{{{result.digest}}}" if result.certificate else r"\penalty0"
        yield from self._correction(result)

    def _name(self, result: Result) -> str:
        """With its place, if no heading above it gives that."""
        line_of = f"{result.file}, line {result.line}" if result.file and result.line else result.file
        place = "; ".join(filter(None, (result.source, line_of))) if result.name in self.placed else ""
        return rf"\textbf{{{escaped(named(result.name))}}}" + rf"\quad{{\small {escaped(place)}}}" * bool(place)

    def _signs(self, result: Result) -> list[Paragraph]:
        new = [it for it in meanings(result) if it not in self.explained]
        self.explained += new
        return in_a_sentence(new)

    def _correction(self, result: Result) -> Iterator[str]:
        """Without the definitions that the two share."""
        twin = self.collection.by_name.get(result.correction)
        if twin is not None and twin.statement is not None:
            its, shared = stated(twin), stated(result).definitions
            yield rf"\proofcheckwords{{The correction is {twin.verdict}, and reads:}}"
            yield from _statement(its._replace(definitions=[it for it in its.definitions if it not in shared]), "")
            yield r"\penalty0"


def _verdict(result: Result) -> str:
    if result.result == "fail" and result.verdict in ("proved", "conditional", *FAILING, "unproved"):
        return f"{result.verdict}, expected {result.expect}"
    return result.verdict + (
        ", as expected" if standing(result) == "erratum" else ", but too weak" * is_erratum(result)
    )


def _statement(parts: Stated, typed: str) -> Iterator[str]:
    """A page may end among the definitions, but not before them."""
    if not parts.claims and typed:
        yield rf"\proofcheckmath{{}}{{\texttt{{{escaped(typed[:LONGEST])}}}}}"
    for claim in parts.claims:
        yield rf"\proofcheckmath{{}}{{{math(formula('{}', claim), display=True)}}}"
    for word, conditions in (("as", parts.limits), ("for", parts.conditions)):
        for place, row in enumerate(_rows(conditions)):
            yield rf"\proofcheckmath{{{word * (not place)}}}{{{row}}}"
    for place, definition in enumerate(parts.definitions):
        start = r"\penalty0\proofcheckmath{}" if place else r"\proofcheckmath{where}"
        yield f"{start}{{{math(formula('{}', definition), display=True)}}}"


def _rows(conditions: Sequence[Term]) -> list[str]:
    """The short conditions share a row, and one with a quantifier has its own."""
    rows: list[list[Term]] = []
    for condition in conditions:
        if not rows or "all" in (condition.op, rows[-1][-1].op):
            rows.append([])
        rows[-1].append(condition)
    spelled = [",\\enskip\n".join(math(formula("{}", it)) for it in row) for row in rows]
    return [row + separator(conditions) for row in spelled[:-1]] + spelled[-1:]
