"""The name of each symbol of a paper, and how its author writes it."""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.kernel.language.terms import RESERVED, Term
from proofcheck.syntax.commands import DECORATIONS
from proofcheck.syntax.nodes import Node
from proofcheck.syntax.symbols import LAYOUT
from proofcheck.syntax.vocabulary import GREEK_NAMES, set_of

SLOT = "#"
_MARKS = {mark: command for command, mark in reversed(DECORATIONS.items())}
_RAISED = {"star": "^{*}", "prime": "'", "dagger": "^{\\dagger}"}
_SIGNS = {"==": "=", "<=": "\\le ", ">=": "\\ge ", "!=": "\\ne ", "in": "\\in ", "inf": "\\infty ", "...": "\\dots "}
_SIGNS |= {"‖": "\\|", "{": "\\{", "}": "\\}", "⟨": "\\langle ", "⟩": "\\rangle ", "⁅": "[", "⁆": "]", "*": "\\cdot "}
_SIGNS |= {"⌊": "\\lfloor ", "⌋": "\\rfloor ", "⌈": "\\lceil ", "⌉": "\\rceil ", "forall": "\\forall ", "%": "\\%"}
_COMMANDS = set_of("sum prod int sup inf lim limsup liminf nabla det Pr max min exp log ln sin cos tan sinh cosh tanh")


class Symbol(NamedTuple):
    """x, x[t] and x(t) have one name, and are three symbols."""

    name: str
    op: str
    arity: int

    @staticmethod
    def of(term: Term) -> "Symbol":
        return Symbol(term.name, term.op, len(term.args))


class Entry(NamedTuple):
    template: str  # LaTeX, with #1, #2, ... for its indices or arguments
    letter: str = ""  # that it is written with, accents included; empty if it is not a letter of the author's
    nature: str = ""  # what its notation alone shows it to be, such as a norm, a law or an atom
    subscripts: int = 0  # how many of its arguments are written as scripts


class Glossary:
    """Two symbols that print differently never share a name, and one symbol has its name throughout the paper."""

    def __init__(self) -> None:
        self.entries: dict[Symbol, Entry] = {}
        self._names: dict[tuple[str, str, int, str], str] = {}

    def term(self, op: str, stem: str, args: Sequence[Term], entry: Entry) -> Term:
        """A symbol at these indices or arguments. The entry's template has a bare # for each, in order."""
        op = op if args or op == "space" else "variable"
        spelling = re.sub("#[0-9]+", "#", entry.template).replace("[", "(").replace("]", ")")
        if (name := self._names.get(known_as := (op, stem, len(args), spelling))) is None:
            name = re.sub(r"[^A-Za-z0-9]+", "_", stem).strip("_")[:40]
            name = name if name[:1].isalpha() else f"term_{name}"
            name = f"{name}_own" if name in RESERVED else name
            if name.partition("_")[0] in ("all", "exists", "log"):  # its echo would read as a quantifier, or a base
                name = f"own_{name}"
            if Symbol(name, op, len(args)) in self.entries:
                name += f"_{digest(spelling)}"
            self._names[known_as] = name
            self.entries[Symbol(name, op, len(args))] = entry._replace(template=_numbered(entry.template))
        return Term(op, tuple(args), name)

    def entry(self, term: Term) -> Entry:
        """A name that the paper's formulas did not make, such as a directive's, stands for its own letter."""
        return self.entries.get(Symbol.of(term)) or Entry("", term.name)


def digest(spelling: str) -> str:
    """Digits alone, which nobody takes for a subscript."""
    return f"{zlib.crc32(spelling.encode()) % 100_000:05d}"


def _numbered(template: str) -> str:
    places = iter(range(1, len(template) + 1))
    return re.sub(r"(?<!\\)#(?![0-9])", lambda _: f"#{next(places)}", template)


def typeset(nodes: Sequence[Node]) -> str:
    """LaTeX that prints as these nodes do, but for layout."""
    return "".join([_typeset(node) for node in nodes if node.kind not in LAYOUT])


def letter(node: Node) -> str:
    """A name without its scripts."""
    stem, *marks = node.text.split("_")
    if stem in GREEK_NAMES or stem in _COMMANDS and node.note != "upright":
        text = "\\" + "var" * (node.note == "var" and not marks) + stem + " "
    elif stem == "indicator":
        text = "\\mathbf{1}"
    else:
        text = f"\\mathrm{{{stem}}}" if stem[1:] or node.note == "upright" else stem
    for mark in marks:
        text = f"{_MARKS[mark]}{{{text.strip()}}}" if mark in _MARKS else f"{{{text}{_RAISED.get(mark, '')}}}"
    return text


def _typeset(node: Node) -> str:
    inside = typeset(node.children)
    match node.kind:
        case "NAME" | "OPERATOR" | "BIG_SUM" if node.text.replace("_", "").isalnum():
            return letter(node) + inside
        case "FUNCTION":
            return f"\\{node.text} " if node.text in _COMMANDS else f"\\operatorname{{{node.text}}}"
        case "SUB" | "SUP":
            inside = "*" if inside == _SIGNS["*"] else inside
            return f"{node.text}{{{inside}}}"
        case "BRACKET":
            return _SIGNS.get(node.text[0], node.text[0]) + inside + _SIGNS.get(node.text[1], node.text[1])
        case "FRACTION" | "BINOMIAL":
            return ("\\frac" if node.kind == "FRACTION" else "\\binom") + inside
        case "ROOT":
            degree, body = (typeset(part.children) for part in node.children)
            return f"\\sqrt{{{body}}}" if degree == "2" else f"\\sqrt[{degree}]{{{body}}}"
        case "ARGUMENT":
            return f"{{{inside}}}"
        case "REMARK" | "FILLER" | "QUALITY" | "AND" | "FOR" if node.text != "forall":
            return f"\\text{{ {node.text} }}"
        case "MARK" | "POSITIVE_PART":
            return _RAISED.get(node.text, "_+")
        case "BAD" if " " in node.text:  # an environment, which is kept as its tokens
            name, _, body = node.text[1:].partition(" ")
            whole = f"\\begin{{{name}}} {body}{{{name}}}".replace("#", "\\#")
            return re.sub(r"\\(begin|end) \{ (\w+) \}", r"\\\1{\2}", whole)
        case "LATTICE":
            return "\\wedge " if node.text == "min" else "\\vee "
        case "COMMA" | "TIMES" if node.note == "var":
            return ";" if node.kind == "COMMA" else "\\times "
    text = _SIGNS.get(node.text, node.text).replace("#", "\\#").replace("\\\\#", "\\#")
    return text.removesuffix("{}") + (f"{{{inside}}}" if inside else " " * text[-1:].isalpha())
