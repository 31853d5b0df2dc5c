"""What directives may say beside a paper and nowhere else: what a symbol is, and anything in the paper's notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from proofcheck.kernel.language.operators import KINDS
from proofcheck.sources.directives import DIRECTIVE, Context
from proofcheck.syntax import ReadError
from proofcheck.syntax.macros import Macros, Token
from proofcheck.syntax.nodes import Node
from proofcheck.syntax.reader import located
from proofcheck.syntax.tokens import is_latex, tokenize
from proofcheck.syntax.vocabulary import GREEK_NAMES

from .context.atoms import UNREAD, Atom, Nodes
from .context.descriptions import described, said_of
from .context.formulas import atoms_of, subjects, trimmed
from .context.sayings import Directed, directed_saying
from .side_file import untied

_KINDS = {
    "random": "random(?: variables?)?",
    "vector": "vectors?",
    "matrix": "matrix|matrices|operators?",
    "function": "functions?",
    "number": "numbers?|scalars?|constants?",
    "set": "sets?",
    "event": "events?",
    "iterate": "iterates?",
}
_KIND = "|".join(f"(?P<{kind}>{words})" for kind, words in _KINDS.items())
_QUALITY = (
    r"(?:strongly )?convex|smooth|[Ll]ipschitz|increasing|independent|i\.?i\.?d\.?|(?:probability )?distributions?"
)
_SYMBOL = r"\$[^$<>=]+\$|[^\s,<>=$()]+(?: ?\{[^\s,<>=]*\}| [A-Za-z]\b(?![-$]))?"
# As in "A, B are matrices" and "f L-smooth", between commas.
_SAID = re.compile(
    rf"(?:^|(?<=,))\s*(?P<subjects>(?:(?:{_SYMBOL})(?:\s*,\s*|,? and )){{0,20}}(?:{_SYMBOL}))"
    r"\s+(?:is\s+|are\s+)?(?:an?\s+)?"
    rf"(?:{_KIND}|(?:(?P<parameter>[^\s,]+)-)?(?P<quality>{_QUALITY}))\s*(?:,|$)"
)
_WORDS = re.compile(r"(?<![\\A-Za-z])(?!(?:for|all|every|and|in)\b)[A-Za-z]{2}")


class Stated(NamedTuple):
    """Something that a directive says, to be read as the paper's own formulas are."""

    atom: Atom
    directive: Token
    defines: bool = False


@dataclass(frozen=True, eq=False)
class PaperContext(Context):
    stated: tuple[Stated, ...] = ()

    @property
    def declared(self) -> tuple[str, ...]:
        """The symbols to which `for` directives give ranges."""
        bounded = [it.atom.left[0].text for it in self.stated if it.atom.is_numeric and _is_symbol(it.atom.left)]
        return tuple(sorted({*(name.rstrip("[]()") for name in self.mentioned), *bounded}))

    def directed(self, place: int) -> Directed:
        """`place` is one in the prose where it is in force."""
        sayings = [directed_saying(*stated, place) for stated in self.stated]
        return Directed(self.mentioned, frozenset(self.scope.lets), sayings)

    def following(self, directive: Token, macros: Macros) -> "PaperContext":
        """The context after one more directive."""
        text, context = untied(directive.text), self
        match = DIRECTIVE.match(text)
        word, start = (match[1].lower(), match.end()) if match else ("", 0)
        if word == "for":
            with located(text, directive.start):
                context, rest = self._told(text[start:], directive, directive.start + start, macros)
            if rest != text[start:] and not rest.strip(" ,"):
                return context
            text = text[:start] + rest.rstrip(" ,")
        if word not in ("for", "let"):
            return context.obey(text, macros, directive.start)
        atoms = _as_typeset(text[start:], macros, directive.start + start, word == "let")
        stated = replace(context, stated=(*context.stated, *(Stated(atom, directive, word == "let") for atom in atoms)))
        try:
            plain = context.obey(text, macros, directive.start)
        except ReadError:
            if atoms:
                return stated
            raise
        new = (plain.scope.names | set(plain.scope.lets)) - context.scope.names - set(context.scope.lets)
        is_family = any("." in symbol for atom in atoms for symbol in atom.symbols)
        is_indexed = any(name.endswith("[]") for name in new)
        return stated if atoms and (plain.scope.symbols.opaque(new) or is_family and not is_indexed) else plain

    def _told(self, text: str, directive: Token, offset: int, macros: Macros) -> tuple["PaperContext", str]:
        """With what the words of a `for` say; and the rest of its text, in which every place is as it was."""
        context = self
        for match in _SAID.finditer(text):
            listing = re.sub(r",? and ", lambda joint: ",".ljust(len(joint[0])), match["subjects"])
            if not (listed := subjects(_nodes(listing, macros, offset + match.start("subjects")))):
                continue
            text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
            if kind := next((kind for kind in _KINDS if match[kind]), ""):
                names = [subject.left[0].text for subject in listed]
                scope = context.scope.declaring((name, kind) for name in names if kind in KINDS)
                context = replace(context, kinds={**context.kinds, **dict.fromkeys(names, kind)}, scope=scope)
            else:
                said = [Stated(atom, directive) for atom in _qualities(match, listed, macros, offset)]
                context = replace(context, stated=(*context.stated, *said))
        return context, text


def _is_symbol(nodes: Nodes) -> bool:
    return [node.kind for node in nodes] == ["NAME"]


def _qualities(match: re.Match[str], listed: list[Atom], macros: Macros, offset: int) -> Iterator[Atom]:
    parameter = _nodes(match["parameter"], macros, offset + match.start("parameter")) if match["parameter"] else []
    words = "$-" * bool(parameter) + match["quality"].lower().replace(".", "")
    for atom in said_of(listed, described(words), [parameter], ()):
        if atom.sign == UNREAD:
            raise ReadError(
                "write 'f convex', 'f L-smooth' or 'f G-Lipschitz'", offset + match.start(), offset + match.end()
            )
        yield atom


def _nodes(text: str, macros: Macros, offset: int) -> list[Node]:
    """Of symbols, typeset or named as in the echo."""
    if is_latex(text):
        return tokenize(text, macros, offset)
    if not _WORDS.search(text):
        return tokenize(f"${text}$", macros, offset - 1)
    nodes = tokenize(text, macros, offset)
    return [node._replace(kind="NAME") if node.kind == "WORD" or node.text in GREEK_NAMES else node for node in nodes]


def _as_typeset(text: str, macros: Macros, offset: int, defines: bool) -> list[Atom]:
    """Its relations, if it is written as the paper's formulas are and nothing in it is left over."""
    if not text.strip() or not is_latex(text) and _WORDS.search(text):
        return []
    try:
        with located(""):
            atoms = atoms_of(trimmed(_nodes(text, macros, offset)))
    except ReadError:
        return []
    parts = [part for atom in atoms for part in (atom, *atom.ranges)]
    is_whole = all(part.sign != UNREAD for part in parts) and (not defines or all(atom.head for atom in atoms))
    return atoms if is_whole else []
