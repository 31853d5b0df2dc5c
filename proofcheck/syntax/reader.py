"""Text to terms: tokens, brackets, layout, names, the grammar, and last the rules of scope."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import MAX_DEPTH, RESERVED, Statement, Term

from . import conditions, plain
from .brackets import nest
from .errors import MAX_LENGTH, ReadError, past_limit
from .expressions import build
from .layout import arrange, conditions_in
from .names import resolve
from .nodes import Node, at, error, split
from .parser import parse
from .scope import Let, Scope, names_in
from .vocabulary import FUNCTION_NAMES

if TYPE_CHECKING:
    from .macros import Macros

Names = Iterable[str] | Scope  # the names already in use, such as those of a step's claim
Lets = Iterable[Let | str]


class Reading(NamedTuple):
    """A statement, and the text of each opaque term that a variable or family of it, or of its scope, stands for.

    Opaque terms may be related in ways that the statement does not say, so values for them refute nothing.
    """

    statement: Statement
    opaque: dict[str, str]


def read_claim(text: str, names: Names = (), lets: Lets = ()) -> Reading:
    scope = _scope(names, lets)
    with scope.symbols.quoting(text):
        statement = read_statement(text, scope)
    return Reading(statement, scope.symbols.opaque(names_in(statement) | scope.names))


def read_statement(text: str, names: Names = (), lets: Lets = ()) -> Statement:
    scope = _scope(names, lets)
    with located(text):
        chains = arrange(tokenize(text), typed=True)
        if not chains:
            raise ReadError("there is no statement here")
        if len(chains) > 1:
            raise error("a second statement starts here; conditions go after 'for'", at(chains[1].nodes, 0))
        if chains[0].doubt:
            raise error("these words may restrict the statement; write its conditions after 'for'", chains[0].doubt)
        if signs := [node for node in chains[0].nodes if node.text == "!="]:
            raise error("'!=' may only be a condition; after a factorial write '! ='", signs[0])
        return statement_of(chains[0].nodes, chains[0].conditions, scope)


def read_term(text: str, names: Names = (), lets: Lets = ()) -> Term:
    scope = _scope(names, lets)
    with located(text):
        return term_of(tokenize(text), scope)


def read_conditions(text: str, names: Names = (), lets: Lets = ()) -> tuple[Term, ...]:
    scope = _scope(names, lets)
    with located(text):
        return conditions_of(tokenize(text), scope)[0]


def read_step(text: str, names: Names = (), lets: Lets = ()) -> tuple[tuple[str, ...], tuple[Term, ...]]:
    """The relations and right sides of a step such as `<= a == b`."""
    scope = _scope(names, lets)
    with located(text):
        parts = parse(resolve(tokenize(text), [], scope)[0], "step").children
        return tuple(sign.text for sign in parts[::2]), tuple(build(side, scope) for side in parts[1::2])


def read_let(text: str, names: Names = (), lets: Lets = ()) -> Let:
    """A definition, with or without its `let`."""
    scope = _scope(names, lets)
    with located(text):
        return let_of(text, scope)


def _scope(names: Names, lets: Lets) -> Scope:
    scope = names if isinstance(names, Scope) else Scope(frozenset(names))
    for given in lets:
        let = read_let(given, scope) if isinstance(given, str) else given
        for symbol in let.symbols:
            scope.symbols.add(symbol)
        scope = replace(scope, lets={**scope.lets, let.name: let})
    return scope


@contextmanager
def located(text: str, offset: int = 0) -> Iterator[None]:
    """Turn every refusal into a ReadError that shows its place in this text."""
    try:
        yield
    except ReadError as refusal:
        start = min(max(refusal.start - offset, 0), len(text))
        raise ReadError(refusal.reason, start, refusal.end - offset, text) from None
    except Rejected as refusal:
        raise ReadError(str(refusal), 0, len(text), text) from None
    except RecursionError:
        raise ReadError(past_limit("the nesting of a term", MAX_DEPTH), 0, len(text), text) from None


def tokenize(text: str, macros: Macros | None = None, offset: int = 0) -> list[Node]:
    """Typed text as tokens, its brackets nested. It is LaTeX if it has a backslash, a brace or a dollar."""
    if len(text) > MAX_LENGTH:
        raise ReadError(past_limit("the length of a formula", MAX_LENGTH), offset + MAX_LENGTH)
    if not re.search(r"[\\{}$]", text):
        return nest(plain.tokenize(text, offset))
    if percent := re.search(r"[0-9]%", text):
        raise ReadError("% starts a comment in LaTeX; write a percentage as a fraction", offset + percent.start() + 1)
    from . import tex  # plain text, the usual case, starts faster without it

    return nest(tex.tokenize_typed(text, macros, offset))


def statement_of(claim: Sequence[Node], groups: Sequence[Sequence[Node]], scope: Scope) -> Statement:
    first, *rest = resolve(claim, groups, scope)
    chain = conditions.chain(parse(first, "claim").children, scope)
    trees = [parse(tokens, "conditions") for tokens in rest]
    return Statement(chain, tuple(conditions.quantify(conditions.read(trees, scope), trees, chain)))


def term_of(nodes: Sequence[Node], scope: Scope) -> Term:
    return build(parse(resolve(nodes, [], scope)[0], "term").children[0], scope)


def conditions_of(nodes: Sequence[Node], scope: Scope) -> tuple[tuple[Term, ...], frozenset[str]]:
    """The conditions, and every name in them: `x in R` names x, though it asks nothing of it."""
    if colons := [node for node in nodes if node.kind == "COLON"]:
        raise error("only conditions go here; a statement reads 'CLAIM for CONDITIONS'", colons[0])
    groups = resolve([], conditions_in(nodes), scope)[1:]
    trees = [parse(tokens, "conditions") for tokens in groups]
    named = [
        token.text
        for tokens in groups
        for place, token in enumerate(tokens)
        if token.kind == "NAME" and at(tokens, place - 1).kind != "IN"
    ]
    return tuple(conditions.quantify(conditions.read(trees, scope), trees, None)), frozenset(named)


def let_of(text: str, scope: Scope, macros: Macros | None = None, offset: int = 0) -> Let:
    match = re.match(r"\s*(?:let\b)?([^=]*?)(?::=|==?|\\coloneqq|≔)", text)
    if not match:
        raise ReadError("a definition reads 'let NAME = EXPRESSION'", offset, offset + len(text))
    dollar = "$" * (match[1].count("$") % 2)  # in `let $x = y$` the dollars enclose both sides
    head = tokenize(match[1], macros, offset + match.start(1))
    name, parameters, is_family = _head(head, scope)
    if not name:
        raise ReadError(
            "a definition starts with a name, f(x) or L[i, j]", offset + match.start(1), offset + match.end(1)
        )
    hidden = {other: let for other, let in scope.lets.items() if other not in parameters}
    inner = replace(scope, names=scope.names | set(parameters), lets=hidden)
    with scope.symbols.quoting(text, offset):
        body = term_of(tokenize(dollar + text[match.end() :], macros, offset + match.end() - len(dollar)), inner)
    if name in body.free - set(parameters):
        raise error(f"{name} is defined by itself", head[0])
    return Let(name, parameters, body, is_family, scope.symbols.among(names_in(body)))


def _head(nodes: list[Node], scope: Scope) -> tuple[str, tuple[str, ...], bool]:
    """The name defined, its parameters, and whether it is a family. No name if this is no definition."""
    fresh = Scope(in_paper=True, symbols=scope.symbols)

    def name_of(symbol: Sequence[Node]) -> str:
        if len(symbol) == 1 and symbol[0].kind in ("WORD", "FUNCTION"):
            return symbol[0].text
        tokens = resolve(symbol, [], fresh)[0]
        return tokens[0].text if [token.kind for token in tokens] == ["NAME"] else ""

    bracket = at(nodes, 1)
    is_family = bracket.text == "[]" and nodes[0].kind != "OPERATOR"
    if len(nodes) == 2 and (bracket.text == "()" or is_family):
        name, parameters = name_of(nodes[:1]), tuple(map(name_of, split(bracket.children, {"COMMA"})))
    else:
        name, parameters = name_of(nodes), ()
    fit = all(parameters) and len(set(parameters)) == len(parameters) and RESERVED.isdisjoint({name, *parameters})
    return (name if fit and (parameters or name not in FUNCTION_NAMES) else ""), parameters, is_family
