"""Text to terms: tokens, brackets, layout, names, the grammar, and last the rules of scope."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import MAX_DEPTH, Statement, Term, deep_recursion, subterms

from . import conditions, connectives, domains, escapes, numerals, plain
from .brackets import nest
from .definitions import Head, head_of, take_definitions
from .errors import MAX_LENGTH, ReadError, past_limit
from .expressions import build
from .layout import Chain, arrange, conditions_in
from .lookalikes import refuse_lookalikes
from .names import resolve
from .nodes import TOUCHING, Node, at, descend, error
from .parser import parse
from .quantifiers import clues_in, quantify, refuse_inner_quantifiers
from .scope import Let, Scope, names_in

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
        chain = _only_chain(connectives.implication(numerals.without_labels(tokenize(text))))
        return statement_of(_with_factorials(chain.nodes, _is_latex(text)), chain.conditions, scope)


def _only_chain(nodes: Sequence[Node]) -> Chain:
    chains = arrange(nodes, typed=True)
    if not chains:
        raise ReadError("there is no statement here")
    if len(chains) > 1:
        raise error("a second statement starts here; conditions go after 'for'", at(chains[1].nodes, 0))
    if chains[0].doubt:
        raise error("these words may restrict the statement; write its conditions after 'for'", chains[0].doubt)
    return chains[0]


def _with_factorials(claim: Sequence[Node], is_latex: bool) -> list[Node]:
    """No claim has !=. TeX prints n!=1 as a factorial, which is meant after a number or beside other factorials."""
    result: list[Node] = []
    for node in claim:
        if node.text != "!=":
            result.append(node)
            continue
        is_meant = [part.kind for part in result] == ["NUMBER"] or any(part.kind == "BANG" for part in descend(claim))
        if not (is_latex and is_meant and node.gap == TOUCHING and node.end - node.start == 2):
            raise error("'!=' may only be a condition; after a factorial write '! ='", node)
        result += [node.become("BANG", "!"), node.become("RELATION", "==")]
    return result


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
        with deep_recursion():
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
    if not text.isprintable() or "\\\\" in text:
        escapes.refuse_damage(text, offset)
    text = text.replace(" /\\ ", " ∧  ").replace(" \\/ ", " ∨  ")
    if not text.isascii():
        escapes.refuse_flattened_powers(text, offset)
    if not _is_latex(text):
        return numerals.whole_numbers(nest(plain.tokenize(text, offset)))
    escapes.refuse_doubtful_comments(text, offset)
    from . import tex  # plain text, the usual case, starts faster without it

    return numerals.whole_numbers(nest(tex.tokenize_typed(text, macros, offset)))


def _is_latex(text: str) -> bool:
    return bool(re.search(r"[\\{}$]", text))


def statement_of(claim: Sequence[Node], groups: Sequence[Sequence[Node]], scope: Scope) -> Statement:
    if all(node.kind not in ("NAME", "WORD", "FUNCTION", "OPERATOR", "BAD") for node in descend(claim)):
        first, *rest = resolve(claim, groups, scope)  # a claim about numerals gives no clue to its conditions
        chain = conditions.chain(parse(first, "claim").children, scope)
        return Statement(chain, tuple(_conditions(rest, None, scope, _is_typeset(rest))))
    scope, groups = _with_definitions(claim, groups, scope)
    first, *rest = parts = resolve(claim, groups, scope, whole=not scope.in_paper)
    chain = conditions.chain(parse(first, "claim").children, scope)
    statement = domains.with_sets_named(Statement(chain, tuple(_conditions(rest, chain, scope, _is_typeset(parts)))))
    statement = domains.bounded(statement, scope)
    if scope.in_paper:
        return statement
    tokens = [token for part in parts for token in part]
    stated = {token.text for part in rest for token in part}
    refuse_lookalikes(statement, tokens, scope.names | stated)
    subscripted = {token.text for token in tokens if token.note == "subscript"}
    if not subscripted and all(token.kind != "BIG_SUM" for token in tokens):
        return statement  # the strict spelling leaves nothing unsaid
    terms = [statement.claim, *statement.conditions]
    whole = dict.fromkeys([*domains.whole_limits(*terms), *domains.whole_subscripts(terms, subscripted)])
    return Statement(statement.claim, (*statement.conditions, *(term for term in whole if term not in terms)))


def _is_typeset(parts: Sequence[Sequence[Node]]) -> bool:
    """Whether some relation is not spelled as the echo will spell it."""
    return any(sign.kind == "RELATION" and sign.end - sign.start != len(sign.text) for part in parts for sign in part)


def _with_definitions(
    claim: Sequence[Node], groups: Sequence[Sequence[Node]], scope: Scope
) -> tuple[Scope, Sequence[Sequence[Node]]]:
    definitions, rest = take_definitions(claim, groups, scope)
    if not definitions:
        return scope, groups
    for head, place, body in definitions:
        letters = {node.text for part in (claim, *rest) for node in descend(part) if len(node.text) == 1}
        variables = {letter for letter in letters - {it.head.name for it in definitions} if letter.isalpha()}
        let = _let(head, place, body, replace(scope, names=scope.names | variables))
        scope = replace(scope, lets={**scope.lets, let.name: let})
    return scope, rest


def _conditions(groups: Sequence[Sequence[Node]], claim: Term | None, scope: Scope, typeset: bool) -> list[Term]:
    """From the tokens of each list of conditions."""
    trees = [parse(tokens, "conditions") for tokens in groups]
    clues = clues_in(trees)
    parts = list(subterms(claim)) if claim else []
    sets = {part.name for part in parts if part.op == "space"}
    for tokens in groups:
        sets |= {
            at(tokens, place + 4).text for place, token in enumerate(tokens) if token.kind in ("BINDER", "BIG_SUM")
        }
    indices = set(clues.places).union(*(part.free for part in parts if part.op == "entry"))
    written = conditions.read(trees, replace(scope, names=scope.names | sets), indices, typeset)
    if claim:
        refuse_inner_quantifiers(trees, written, claim, clues)
    found = quantify(written, claim, clues)
    variables = names_in(*found, *filter(None, [claim])) - sets
    for tokens in groups if claim else ():
        _refuse_unclear_sets(tokens, sets | scope.names, variables)
    for part in subterms(*found):
        if part.op == "member":
            raise error(conditions.UNREAD_SET, next(node for node in descend(trees) if node.text == part.args[1].name))
        if part is domains.ENDLESS and not claim:
            raise error(
                "only a statement's own conditions may hold for all naturals; give a range", trees[0], trees[-1]
            )
    return found


def _refuse_unclear_sets(tokens: Sequence[Node], sets: Container[str], used: Container[str]) -> None:
    """Inside `all`, N is the naturals unless something is summed over it. Z and R have no such reading yet."""
    for place in (place + 4 for place, token in enumerate(tokens) if token.kind == "ALL"):
        where, is_whole = tokens[place], tokens[place + 1].kind == "COMMA"
        if is_whole and where.text == "N" and "N" not in sets and "N" in used:
            raise error("this could mean the naturals or 1..N; write 0..inf or 1..N", where)
        if is_whole and where.text in ("Z", "R") and where.text not in sets:
            raise error("a condition on all integers or all reals is not read; give a range such as 0..inf", where)


def term_of(nodes: Sequence[Node], scope: Scope) -> Term:
    return build(parse(resolve(nodes, [], scope)[0], "term").children[0], scope)


def conditions_of(nodes: Sequence[Node], scope: Scope) -> tuple[tuple[Term, ...], frozenset[str]]:
    """The conditions, and every name in them: `x in R` names x, though it asks nothing of it."""
    if colons := [node for node in nodes if node.kind == "COLON"]:
        raise error("only conditions go here; a statement reads 'CLAIM for CONDITIONS'", colons[0])
    groups = resolve([], conditions_in(nodes), scope)[1:]
    named = [
        token.text
        for tokens in groups
        for place, token in enumerate(tokens)
        if token.kind == "NAME" and at(tokens, place - 1).kind != "IN"
    ]
    return tuple(_conditions(groups, None, scope, _is_typeset(groups))), frozenset(named)


def let_of(text: str, scope: Scope, macros: Macros | None = None, offset: int = 0) -> Let:
    match = re.match(r"\s*(?:let\b)?([^=]*?)(?::=|==?|\\coloneqq|≔)", text)
    if not match:
        raise ReadError("a definition reads 'let NAME = EXPRESSION'", offset, offset + len(text))
    dollar = "$" * (match[1].count("$") % 2)  # in `let $x = y$` the dollars enclose both sides
    left = tokenize(match[1], macros, offset + match.start(1))
    if not (head := head_of(left, scope)):
        raise ReadError(
            "a definition starts with a name, f(x) or L[i, j]", offset + match.start(1), offset + match.end(1)
        )
    with scope.symbols.quoting(text, offset):
        return _let(
            head, left[0], tokenize(dollar + text[match.end() :], macros, offset + match.end() - len(dollar)), scope
        )


def _let(head: Head, place: Node, right: Sequence[Node], scope: Scope) -> Let:
    parameters = frozenset(head.parameters)
    hidden = {name: let for name, let in scope.lets.items() if name not in parameters}
    body = term_of(right, replace(scope, names=scope.names | parameters, lets=hidden, parameters=parameters))
    if head.name in body.free - parameters:
        raise error(f"{head.name} is defined by itself", place)
    return Let(head.name, head.parameters, body, head.is_family, scope.symbols.among(names_in(body)))
