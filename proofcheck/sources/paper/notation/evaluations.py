"""A bracket with two scripts: [F(x)]_a^b is F(b) - F(a), unless it is an entry's power, a list or a clipped value."""

import re

from proofcheck.kernel.language.terms import Term, substitute, subterms, variable
from proofcheck.syntax.nodes import Node, at
from proofcheck.syntax.pieces import holds
from proofcheck.syntax.symbols import key

from .dependence import SYMBOLS, is_constant
from .reader import Reader
from .runs import Nodes, is_bracket, scripts_at, tidied
from .symbols import is_transposition

_DIFFERENTIALS = {name: re.compile(rf"\\int [^$]*d\}}*{name}") for name in "xyzstuvw"}
_ENTRY = re.compile("[ijkl,]+")
_POWER = re.compile("-?[0-9]+|[pqT]")


def evaluation_at(reader: Reader, nodes: Nodes, start: int) -> tuple[Term, int] | None:
    below, above, end = scripts_at(nodes, start + 1)
    below, above = tidied(below), tidied(above)
    if not (is_bracket(nodes[start]) and below and above):
        return None
    if _ENTRY.fullmatch(key(below)) and (_POWER.fullmatch(key(above)) or is_transposition(above)):
        return None
    return _difference(reader, nodes[start], below, above) or reader.atom(nodes[start:end]), end


def _difference(reader: Reader, bracket: Node, below: Nodes, above: Nodes) -> Term | None:
    """Only in the variable of an integral nearby, and if all that depends on that variable shows it."""
    prose, place = reader.letters.prose, reader.letters.place
    names = {name for name, differential in _DIFFERENTIALS.items() if prose.passage_has(differential, place)}
    if at(below, 1).text == "==":
        names &= {key(below[:1])}
        below, above = below[2:], above[2:] if key(above[:2]) == key(below[:2]) else above
    if bracket.text != "[]" or not names or holds([*below, *above, *bracket.children], "INFINITY", "COMMA", "RELATION"):
        return None
    body = reader.term(bracket.children)
    if len(names := names & body.free) != 1 or key(below) in ("+", "-"):
        return None
    (name,) = names
    for part in subterms(body):
        is_shown = part is variable(name) or part.op == "apply" and name in part.free
        if part.op == "grad" or part.op in SYMBOLS and not (is_shown or is_constant(reader.glossary, part)):
            return None
    reader.doubts.append("a value at an end of the interval may stand for a limit")
    return substitute(body, {name: reader.term(above)}) - substitute(body, {name: reader.term(below)})
