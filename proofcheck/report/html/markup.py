"""Sentences as HTML, with formulas in MathML, which browsers typeset without any script."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from proofcheck.certificate.folder import file_name
from proofcheck.claims.result import Result
from proofcheck.kernel.language.terms import Term
from proofcheck.report.prose import Formula, Link, Paragraph, Piece, Sentence, Tag, breakable, formula, runs
from proofcheck.report.terminal import harmless, named
from proofcheck.report.triage.notation import as_typed, in_latex
from proofcheck.syntax.vocabulary import set_of
from proofcheck.syntax.witnesses import HERE, Outcomes, Spelled

LONGEST = 3000  # characters of a formula that is typeset; a longer one is shown in the strict spelling
_UNBROKEN = 24  # characters of a formula that is never broken at a sign
_BREAKS = frozenset("=≤≥<>≠+−⟹→≔")
_SCRIPTED = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}  # each with its form for the limits of a sum
_OPERATORS = frozenset("⟹≔:[]!")
_TIGHT = frozenset("|‖/")  # TeX neither spaces nor stretches these unless it is told to
_UPRIGHT = frozenset("ΓΔΘΛΞΠΣΥΦΨΩ")
_ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "double-struck": "DOUBLE-STRUCK"}
_FUNCTION = re.compile("[a-z]{2,}")
_WITH_LIMITS = re.compile(r"\\(max|min|sup|inf|lim)(?=_)")
_BREAK = "¶"
_SHOWN = set_of(
    """accent columnalign columnspacing depth displaystyle form height linethickness lspace mathsize mathvariant maxsize
    minsize movablelimits rowspacing rspace scriptlevel stretchy symmetric width"""
)
_STAND_INS = {r"\allowbreak": f" {_BREAK} ", r"rel\_entr": "relentr", ":=": "≔"}  # for what the converter mistakes


def anchor(name: str, kind: str = "claim") -> str:
    """Of a claim's card; or of its "node" in the graph, or its "link" in a paper's display."""
    return f"{kind}-" + file_name(name).removesuffix(".json").replace("%", "~")


def text(words: str) -> Markup:
    return escape(harmless(words))


def verbatim(source: str) -> Markup:
    return Markup("<code>{}</code>").format(text(source))


@lru_cache(maxsize=1 << 12)
def mathml(formula: Formula, punctuation: str = "") -> Markup:
    """MathML does not break lines, so a formula is cut into pieces at its signs. Punctuation stays with the last."""
    if len(formula.text) > LONGEST:
        return verbatim(formula.text) + punctuation
    latex = breakable(formula)
    for unknown, known in _STAND_INS.items():
        latex = latex.replace(unknown, known)
    latex = _WITH_LIMITS.sub(r"\g<0>\\limits", latex)
    parts = _cut(list(convert_to_element(latex, display="block")[0]), at_signs=len(formula.text) > _UNBROKEN)
    rows = [["".join(_row(piece)) for piece in part] for part in parts]
    rows[-1][-1] += f"<mtext>{escape(punctuation)}</mtext>" * bool(punctuation)
    return Markup("<wbr>".join(map(_kept_together, rows)))


def authors(formula: Formula, punctuation: str = "") -> Markup:
    """The author's LaTeX is typeset only if all of it is understood, and none of it links, colours or styles."""
    try:
        markup = mathml(formula, punctuation)
    except Exception:  # the converter has no one class of errors
        return verbatim(formula.text) + punctuation
    is_plain = "\\" not in markup and _SHOWN.issuperset(re.findall(r' ([\w:-]+)="', markup))
    return markup if is_plain else verbatim(formula.text) + punctuation


def _respelled(part: Term | Formula, spelling: Mapping[str, str]) -> Formula:
    if isinstance(part, Term):
        return Formula(as_typed(latex := in_latex(part, spelling)), latex)
    return formula(part.template, *(_respelled(inner, spelling) for inner in part.parts)) if part.parts else part


def _cut(row: Sequence[Element], at_signs: bool) -> list[list[list[Element]]]:
    """Into parts at the breaks outside all brackets, and each part into pieces at the breaks inside them."""
    parts: list[list[list[Element]]] = [[[]]]
    depth = 0
    for before, element in zip([None, *row], row):
        infix = _is_sign(element) and before is not None and _ends_operand(before)
        since = parts[-1][-1:] if depth > 0 else parts[-1]
        worthwhile = at_signs and sum(1 for piece in since for earlier in piece for _ in earlier.iter()) > 3
        if infix and worthwhile or _symbol(element) == _BREAK:
            parts[-1].append([]) if depth > 0 else parts.append([[]])
        if infix and not parts[-1][-1]:
            element.set("form", "infix")
        if _symbol(element) != _BREAK:
            parts[-1][-1].append(element)
        depth += _opens(element)
    return parts


def _opens(element: Element) -> int:
    """1 for an opening bracket, and -1 for a closing one, which may carry a power."""
    symbol = _symbol(element[0] if element.tag in _SCRIPTED else element)
    return (symbol in ("(", "[", "{")) - (symbol in (")", "]", "}"))


def _kept_together(pieces: Sequence[str]) -> str:
    """The style sheet lets a part break only if it is wider than the whole line."""
    joined = "<wbr>".join(f"<math>{piece}</math>" for piece in pieces)
    return f"<math-part>{joined}</math-part>" if len(pieces) > 1 else joined


def _symbol(element: Element) -> str:
    return unescape(element.text or "")


def _is_sign(element: Element) -> bool:
    return _symbol(element) in _BREAKS


def _ends_operand(element: Element) -> bool:
    return _symbol(element) not in _BREAKS | set("([{,;:") and element.tag != "mspace"


def _row(elements: Sequence[Element]) -> Iterator[str]:
    for before, element in zip([None, *elements], elements):
        if before is not None and _ends_operand(before) and _FUNCTION.fullmatch(_symbol(element)):
            yield '<mspace width=".17em"/>'
        if _symbol(element) == "−" and before is not None and not _ends_operand(before):
            element.set("form", "prefix")
        yield _element(element)
        if element.tag == "munder" and _FUNCTION.fullmatch(_symbol(element[0])):
            yield '<mspace width=".17em"/>'


def _element(element: Element) -> str:
    """Written compactly, and with the few tags mended that the converter gets wrong."""
    tag, symbol, attributes = element.tag, _symbol(element), dict(element.attrib)
    if tag == "mrow" and len(element) == 1:
        return _element(element[0])
    if tag == "mrow" and len(element) and all(letter.get("mathvariant") == "italic" for letter in element):
        return f"<mi>{escape(''.join(map(_symbol, element)))}</mi>"  # one name, and not a product of its letters
    if tag == "msup" and set(_symbol(element[1])) in ({"′"}, {"″"}, {"‴"}):  # a prime is raised already
        tag = "mrow"
    elif tag == "mo" and (_FUNCTION.fullmatch(symbol) or symbol == "…"):
        tag, symbol = "mi", symbol.replace("relentr", "rel_entr")
    elif tag in _SCRIPTED and _symbol(element[0]) in ("∑", "∏"):  # it sets these as in running text within brackets
        tag = _SCRIPTED[tag]
    elif (
        attributes.get("mathvariant") in _ALPHABETS
    ):  # Chromium ignores the attribute, and an indicator would read as 1
        alphabet = _ALPHABETS[attributes.pop("mathvariant")]
        symbol = "".join(_in_alphabet(letter, alphabet) for letter in symbol)
    elif tag == "mi" and symbol in _UPRIGHT:
        attributes.setdefault("mathvariant", "normal")
    elif tag == "mo" and symbol in _TIGHT and attributes.get("fence") != "true":
        attributes = {"stretchy": "false", "lspace": "0", "rspace": "0"}
    elif tag == "mo" and symbol == "*":
        symbol = "∗"
    elif tag == "mi" and symbol in _OPERATORS:
        tag, attributes = "mo", {"stretchy": "false"}
    if attributes.pop("fence", None) and "minsize" not in attributes:  # brackets stretch by themselves
        attributes = {"lspace": "0", "rspace": "0"} if symbol == "|" else {}
    inside = "".join(_row(list(element)) if tag == "mrow" else map(_element, element))
    symbol = symbol.replace(" ", "\xa0")
    spelled = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{spelled}>{escape(symbol)}{inside}</{tag}>"


def _in_alphabet(letter: str, alphabet: str) -> str:
    """GREEK CAPITAL LETTER PSI becomes MATHEMATICAL BOLD CAPITAL PSI, if Unicode has it."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    with suppress(KeyError):
        return unicodedata.lookup(f"MATHEMATICAL {alphabet} {name}")
    return letter


def _table(table: Outcomes) -> Markup:
    def cells(row: Sequence[Spelled], cell: Markup) -> Markup:
        return Markup().join(cell.format(mathml(Formula(*it))) for it in row)

    rows = [Markup("<tr>{}</tr>").format(cells(table.head, Markup("<th>{}</th>")))]
    for place, row in enumerate(table.rows):
        frame = f'<tr class="marked">{{}}<td>← {HERE}</td></tr>' if place == table.marked else "<tr>{}</tr>"
        rows.append(Markup(frame).format(cells(row, Markup("<td>{}</td>"))))
    return Markup('<div class="scroll"><table class="outcomes">{}</table></div>').format(Markup().join(rows))


class Writer:
    def __init__(self, anchor: Callable[[str], str | None], spelling: Mapping[str, str] | None = None) -> None:
        """`anchor` gives a claim's place on the page, if it has one. `spelling` is a paper's LaTeX for each name."""
        self.anchor, self.spelling = anchor, spelling

    def of(self, result: Result) -> "Writer":
        """A paper's link is written with its author's symbols."""
        return Writer(self.anchor, result.written.spelling if result.written else None)

    def math(self, part: Term | Formula, punctuation: str = "") -> Markup:
        if self.spelling is not None:
            return authors(_respelled(part, self.spelling), punctuation)
        return mathml(part if isinstance(part, Formula) else formula("{}", part), punctuation)

    def piece(self, piece: Piece) -> Markup:
        if isinstance(piece, Formula):
            return self.math(piece)
        if isinstance(piece, Tag):
            return Markup(f' <span class="tag">({piece.number})</span>' if piece.number else "")
        if isinstance(piece, Link):
            anchor, name = self.anchor(piece.name), text(named(piece.name))
            return Markup('<a href="#{}">{}</a>').format(anchor, name) if anchor else name
        return text(piece)

    def run(self, pieces: Sentence) -> Markup:
        parts, rest = [], list(pieces)
        while rest:
            piece, following = rest.pop(0), rest[0] if rest else ""
            if isinstance(piece, Formula) and isinstance(following, str) and following.startswith(tuple(".,;:")):
                parts.append(self.math(piece, following[0]))
                rest[0] = following[1:]
            else:
                parts.append(self.piece(piece))
        return Markup().join(parts)

    def sentence(self, pieces: Sentence) -> Markup:
        pieces = [piece for piece in pieces if not isinstance(piece, Tag) or piece.number]
        display = Markup('<span class="display">{}</span>')
        return Markup().join(display.format(self.run(run)) if apart else self.run(run) for apart, run in runs(pieces))

    def paragraphs(self, paragraphs: Sequence[Paragraph]) -> Markup:
        return Markup().join(map(self._paragraph, paragraphs))

    def _paragraph(self, paragraph: Paragraph) -> Markup:
        if paragraph.table:
            return _table(paragraph.table)
        children = self.paragraphs(paragraph.children)
        if paragraph.kind == "link":
            row = Markup('<div class="link"><div class="side">{}</div><div class="why">{}</div></div>')
            return row.format(self.run(paragraph.pieces), children)
        opening = Markup('<p class="case">' if paragraph.kind == "case" else "<p>")
        nested = Markup('<div class="nested">{}</div>').format(children) if children else ""
        return opening + self.sentence(paragraph.pieces) + Markup("</p>") + nested
