"""Text to terms."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from ..kernel.errors import Rejected
from ..kernel.terms import EXTENDED, FUNCTIONS, PI, PROOF_FUNCTIONS, E, Statement, Term, substitute, subterms, variable
from .errors import ReadError
from .parser import Node, parse

_TOKEN = re.compile(
    r"(?P<NUMBER>\d+(?:\.\d+)?(?:e-?\d{1,4})?)|(?P<NAME>[A-Za-z]\w*)|(?P<RELATION>[<>=!]=|[<>=])|\.\.|\S", re.ASCII
)
_KINDS = dict(
    zip("+ - * / ^ ( ) [ ] , ..".split(), "PLUS MINUS TIMES SLASH CARET LPAR RPAR LSQB RSQB COMMA DOTS".split())
)
_KINDS |= {word: word.upper() for word in ("for", "in", "integer", "extended", "all")}
_KINDS |= {"sum": "BINDER", "integral": "BINDER", "and": "COMMA"}
_INFIX = {"+": "add", "-": "sub", "*": "mul", "/": "div", "^": "pow"}


class Let(NamedTuple):
    """`let eta = ...`, `let f(x) = ...` or `let L[w, t] = ...`."""

    name: str
    parameters: tuple[str, ...]
    body: Term


def names_in(*things: Term | Statement) -> frozenset[str]:
    """Every variable, index, family and set that is named."""
    terms = [t for x in things for t in ((x,) if isinstance(x, Term) else (x.claim, *x.conditions))]
    return frozenset(term.label for term in subterms(*terms) if isinstance(term.label, str))


def read_statement(text: str, names: Iterable[str] = (), lets: Iterable[Let | str] = ()) -> Statement:
    claim, *rest = _read(text, "statement", names, lets)
    return Statement(claim, tuple(rest[0]) if rest else ())


def read_term(text: str, names: Iterable[str] = (), lets: Iterable[Let | str] = ()) -> Term:
    term: Term = _read(text, "term", names, lets)[0]
    return term


def read_conditions(text: str, names: Iterable[str] = (), lets: Iterable[Let | str] = ()) -> tuple[Term, ...]:
    return tuple(_read(text, "conditions", names, lets)) if text.strip() else ()


def read_let(text: str, names: Iterable[str] = (), lets: Iterable[Let | str] = ()) -> Let:
    head = re.match(r"\s*(?:let\s+)?(\w+)\s*(?:[(\[]([\w\s,]*)[)\]])?\s*:?==?", text)
    if not head:
        raise ReadError("a definition is NAME = EXPRESSION", 0, len(text), text)
    return Let(head[1], tuple(re.findall(r"\w+", head[2] or "")), read_term(text[head.end() :], names, lets))


def _read(text: str, start: str, names: Iterable[str], lets: Iterable[Let | str]) -> Any:
    known: dict[str, Let] = {}
    for let in lets:
        let = read_let(let, names, known.values()) if isinstance(let, str) else let
        known[let.name] = let
    tokens = [Node(_KINDS.get(m[0], m.lastgroup or "?"), m[0], *m.span()) for m in _TOKEN.finditer(text)]
    try:
        return _build(parse(tokens, start), known)
    except ReadError as error:
        raise ReadError(error.reason, error.start, error.end, text) from None
    except Rejected as error:
        raise ReadError(str(error), 0, len(text), text) from None


def _build(node: Node, lets: dict[str, Let]) -> Any:
    parts = node.children
    match node.kind:
        case "NUMBER":
            digits, _, exponent = node.text.partition("e")
            whole, _, places = digits.partition(".")
            return Term("number", (), fmpq(fmpz(whole + places)) * fmpq(10) ** (int(exponent or 0) - len(places)))
        case "NAME":
            if node.text in lets and not lets[node.text].parameters:
                return lets[node.text].body
            return {"pi": PI, "e": E}.get(node.text) or variable(node.text)
        case "infix":
            return Term(_INFIX[parts[1].text], (_build(parts[0], lets), _build(parts[2], lets)))
        case "negative":
            return -_build(parts[1], lets)
        case "group":
            return _build(parts[1], lets)
        case "call" | "entry":
            name, args = parts[0].text, tuple(_build(parts[2], lets))
            if name in lets and len(args) == len(lets[name].parameters):
                return substitute(lets[name].body, dict(zip(lets[name].parameters, args)))
            if node.kind == "entry":
                return Term("entry", args, name)
            if name not in FUNCTIONS | PROOF_FUNCTIONS and name != "log":
                raise ReadError(f"unknown function {name}", parts[0].start, parts[0].end)
            return Term("ln" if name == "log" else name, args)
        case "binder":
            inner = {name: let for name, let in lets.items() if name != parts[2].text}
            return Term(parts[0].text, (_build(parts[4], lets), _build(parts[6], inner)), parts[2].text)
        case "domain":
            ends = tuple(_build(part, lets) for part in parts[::2])
            return Term("range", ends) if len(ends) == 2 else Term("space", ends[0].args, ends[0].label)
        case "chain":
            signs = tuple("==" if sign.text == "=" else sign.text for sign in parts[1::2])
            return Term("chain", tuple(_build(part, lets) for part in parts[::2]), signs)
        case "integer":
            return Term("integer", (_build(parts[0], lets),))
        case "extended":
            return EXTENDED
    return [_build(part, lets) for part in parts[::2]]
