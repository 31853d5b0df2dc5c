"""Sentences with formulas in them, before they are set as text, HTML or LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.kernel.goals import said_to_be_defined
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Term, variable
from proofcheck.syntax.display import for_reading
from proofcheck.syntax.folding.probability import holds_almost_surely
from proofcheck.syntax.printed import can_diverge, free_names, names_of, with_indices_apart, without_code_names
from proofcheck.syntax.witnesses import Outcomes

_SIGNS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "->": r"\to", "inf": r"\infty", "*": r"\,"}
_SIGNS |= {"sum_cyc": r"\sum_{{\mathrm{{cyc}}}}", "sum_sym": r"\sum_{{\mathrm{{sym}}}}"}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_NAMES = ("variable", "entry", "apply")  # which may be defined as something that diverges
INLINE = 56  # a longer formula gets a line of its own


@dataclass(frozen=True)
class Formula:
    """Only terms and the wordings' own templates go in, so the LaTeX never holds an author's text."""

    text: str
    latex: str
    template: str = field(default="", compare=False)  # and `parts`: what it was made from
    parts: tuple[Term | Formula, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Link:
    """The name of a claim."""

    name: str


@dataclass(eq=False)
class Tag:
    """The number of a fact. It is shown only if the fact is cited."""

    number: int = 0


Piece = str | Formula | Link | Tag
Sentence = list[Piece]
Filler = Piece | Term | Sentence


@dataclass
class Paragraph:
    pieces: Sentence
    children: list[Paragraph] = field(default_factory=list)
    kind: str = "text"  # or "case", a heading; or "link", a line of a chain, whose children are its reason
    table: Outcomes | None = None  # of the kind "table", which has nothing else


def formula(template: str, *parts: Term | Formula) -> Formula:
    """`formula("{} -> inf", x)`."""
    terms = [part for part in parts if isinstance(part, Term)]
    around = (free_names(terms), names_of(terms)) if len(terms) > 1 else ()
    filled = [part if isinstance(part, Formula) else _of_term(with_indices_apart(part, *around)) for part in parts]
    latex = _SIGN.sub(lambda found: _SIGNS[found[0]] + " ", template)
    text = template.replace("==", "=")
    texts, latexes = [part.text for part in filled], [part.latex for part in filled]
    return Formula(text.format(*texts), latex.format(*latexes), template, parts)


def _of_term(term: Term) -> Formula:
    """Read as one speaks: "for all" and "whenever" come after what they govern."""
    ranges: list[Term] = []
    guards: list[Term] = []
    surely = ""
    while term.op == "implies" or term.op == "all" and not any(term.label in guard.free for guard in guards):
        if holds_almost_surely(term):
            surely, term = " almost surely", term.body
            break
        if term.op == "all":
            ranges.append(Term("member", (variable(term.index), term.domain)))
        else:
            guards.append(term.args[0])
        term = term.args[1]
    text, latex = _spelled(term).replace(" == ", " = "), for_reading(term)
    if (value := said_to_be_defined(term)) and (can_diverge(value) or value.op in _NAMES):
        text, latex = f"{_spelled(value)} is finite", rf"{for_reading(value)} \text{{ is finite}}"
    if surely and term.op in ("all", "implies"):
        text, latex = f"({_of_term(term).text})", rf"\bigl({_of_term(term).latex}\bigr)"
    text, latex = text + surely, latex + rf" \;\allowbreak\text{{{surely}}}" * bool(surely)
    for words, terms in ((" for all ", ranges), (" whenever ", guards)):
        if parts := list(map(_of_term, terms)):
            text += words + f"{separator(terms)} ".join(part.text for part in parts)
            latex += rf" \;\allowbreak\text{{{words}}}" + f"{separator(terms)}\\;\\allowbreak ".join(
                part.latex for part in parts
            )
    return Formula(text, latex)


def _spelled(term: Term) -> str:
    return show(without_code_names(term))


def say(template: str, *fillers: Filler) -> Sentence:
    """`say("Put {} for {}.", value, x)`. A filler that is text stays text."""
    first, *rest = template.split("{}")
    pieces: Sentence = [first]
    for filler, words in zip(fillers, rest, strict=True):
        pieces += (
            filler if isinstance(filler, list) else [formula("{}", filler) if isinstance(filler, Term) else filler]
        )
        pieces.append(words)
    return [piece for piece in pieces if piece != ""]


def line(template: str, *fillers: Filler, children: Iterable[Paragraph] = ()) -> Paragraph:
    return Paragraph(say(template, *fillers), list(children))


def listed(items: Iterable[Filler], last: str = " and ", joint: str = ", ") -> Sentence:
    """a, b and c."""
    every = list(items)
    joints = [*[joint] * (len(every) - 2), last] if len(every) > 1 else []
    return say("".join("{}" + words for words in joints) + "{}", *every) if every else []


def in_a_row(conditions: Sequence[Term]) -> Sentence:
    joint = f"{separator(conditions)} "
    return listed(conditions, joint, joint)


def separator(conditions: Sequence[Term]) -> str:
    """A comma after "for all i" would seem to go on with it."""
    return ";" if any(condition.op == "all" for condition in conditions) else ","


def capitalised(sentence: Sentence) -> Sentence:
    first, *rest = sentence
    return [first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest]


def plain(sentence: Sentence) -> str:
    """On one line. Whoever prints it must still make it harmless."""
    words = (it.text if isinstance(it, Formula) else it.name if isinstance(it, Link) else it for it in sentence)
    return "".join(word for word in words if isinstance(word, str))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def flowing(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Sentences run on into one paragraph, which ends when something hangs from it. A lone sentence need not hang."""
    joined: list[Paragraph] = []
    running = False
    for paragraph in paragraphs:
        pieces, children = list(paragraph.pieces), paragraph.children
        if paragraph.kind == "text" and len(children) == 1 and _is_plain(children[0]) and _length(children[0]) < 160:
            pieces, children = [*pieces, " ", *_lowered(children[0].pieces, pieces)], []
        if running and paragraph.kind == "text" and _length(joined[-1]) < 240:
            pieces = [*joined.pop().pieces, " ", *pieces]
        joined.append(Paragraph(pieces, flowing(children), paragraph.kind, paragraph.table))
        running = _is_plain(paragraph)
    return joined


def _is_plain(paragraph: Paragraph) -> bool:
    return paragraph.kind == "text" and not paragraph.children


def _length(paragraph: Paragraph) -> int:
    return sum(len(p.text if isinstance(p, Formula) else p) for p in paragraph.pieces if isinstance(p, str | Formula))


def _lowered(sentence: Sentence, before: Sentence) -> Sentence:
    first, last = sentence[0], before[-1]
    if isinstance(first, str) and isinstance(last, str) and last.endswith(":"):
        return [first[0].lower() + first[1:], *sentence[1:]]
    return sentence


def runs(sentence: Sentence) -> Iterator[tuple[bool, Sentence]]:
    """Stretches of running text, and displays (True): a long formula with the tag and punctuation that follow it."""
    run: Sentence = []
    displayed = False
    for piece in sentence:
        if displayed and isinstance(piece, str):
            words = piece.lstrip(" .,:;")
            run.append(piece[: len(piece) - len(words)].strip())
            if not words:
                continue
            piece = words
        long = isinstance(piece, Formula) and len(piece.text) > INLINE
        if long or displayed and not isinstance(piece, Tag):
            yield from [(displayed, run)] * bool(run)
            run, displayed = [], long
        run.append(piece)
    yield from [(displayed, run)] * bool(run)


def walk(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    for paragraph in paragraphs:
        yield paragraph
        yield from walk(paragraph.children)


def rewritten(paragraphs: Sequence[Paragraph], change: Callable[[Term], Term]) -> list[Paragraph]:
    """With each term of each formula changed."""

    def changed(old: Formula) -> Formula:
        parts = [change(part) if isinstance(part, Term) else changed(part) for part in old.parts]
        return old if parts == list(old.parts) else formula(old.template, *parts)

    return [
        Paragraph(
            [changed(x) if isinstance(x, Formula) else x for x in p.pieces], rewritten(p.children, change), p.kind
        )
        for p in paragraphs
    ]


def terms_in(paragraphs: Sequence[Paragraph]) -> list[Term]:
    def terms(piece: Piece | Term) -> list[Term]:
        if isinstance(piece, Formula):
            return [term for part in piece.parts for term in terms(part)]
        return [piece] if isinstance(piece, Term) else []

    return [term for paragraph in walk(paragraphs) for piece in paragraph.pieces for term in terms(piece)]


def number_tags(paragraphs: Sequence[Paragraph]) -> None:
    """A tag first stands after its fact. If it stands anywhere else too, it gets the next number."""
    tags = [piece for paragraph in walk(paragraphs) for piece in paragraph.pieces if isinstance(piece, Tag)]
    seen: dict[Tag, bool] = {}
    for tag in tags:
        seen[tag] = tag in seen
    for number, tag in enumerate(filter(seen.get, seen), 1):
        tag.number = number


def breakable(formula: Formula) -> str:
    """Its LaTeX. No line can break between \\left and \\right, so a long formula gets brackets of a fixed size."""
    if len(formula.text) <= 2 * INLINE:
        return formula.latex
    return formula.latex.replace(r"\left(", r"\Bigl(").replace(r"\right)", r"\Bigr)")
