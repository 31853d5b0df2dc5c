"""Text to terms: tokens, brackets, layout, names, the grammar, and last the rules of scope."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from proofcheck.kernel.errors import IllTyped, Rejected
from proofcheck.kernel.language.operators import DOMAIN, KINDS
from proofcheck.kernel.language.terms import MAX_DEPTH, Statement, Term, call, deep_recursion, relation, subterms

from . import conditions, connectives, numerals
from .clauses import chain as chain_of
from .definitions import Head, head_of, take_definitions
from .errors import ReadError, past_limit
from .expressions import build
from .keywords import declared, form
from .layout import Chain, arrange, conditions_in
from .lets import defining, uncaptured, without, written_out
from .lookalikes import refuse_lookalikes
from .names import resolve
from .nodes import TOUCHING, Node, at, descend, error, levels
from .parser import parse
from .scope import Let, Scope, defined_in, names_in
from .tokens import is_latex, tokenize
from .vocabulary import GREEK_NAMES, set_of

if TYPE_CHECKING:
    from .macros import Macros

_OF_KINDS = set_of("E P Var Cov H I norm dot")  # what these mean depends on the kinds of their symbols
_TRANSLATED = set_of("not independent independent_family distributed")
_EVALUABLE = _OF_KINDS | set_of("Pr inner indicator nabla max min sup inf int lim sum")  # as opaque terms' names start

T = TypeVar("T")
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
    return Reading(statement, {**scope.symbols.doubts, **scope.symbols.opaque(names_in(statement) | scope.names)})


def opaque_in(conditions: Iterable[str], names: Names = (), lets: Lets = ()) -> dict[str, str]:
    """As `Reading.opaque`, for lists of conditions that stand alone."""
    scope, terms = _scope(names, lets), list[Term]()
    for text in conditions:
        with scope.symbols.quoting(text):
            terms += read_conditions(text, scope)
    return scope.symbols.opaque(names_in(*terms))


def read_statement(text: str, names: Names = (), lets: Lets = ()) -> Statement:
    scope = _scope(names, lets)
    scope.symbols.doubts.clear()
    with located(text):
        nodes = _with_reals(_with_phrases(numerals.without_labels(tokenize(text))))
        chain = _only_chain(connectives.implication(nodes))
        connectives.refuse_unclear_if(chain.conditions)
        claim = _with_factorials(chain.nodes, is_latex(text))
        return _either_way(lambda scope: statement_of(claim, chain.conditions, scope), scope)


def _either_way(read: Callable[[Scope], T], scope: Scope, guessing: bool = True) -> T:
    """A term that cannot be evaluated, such as a subscripted expectation, is opaque if a condition bounds it.

    Then so are all its kin. Where no kind is declared and none will be guessed, a bounded E[X] is such a term too.
    """
    if scope.kinds or not scope.evaluates:
        return read(scope)
    opaque, scope = replace(scope, keeps_opaque=True), replace(scope, places={})
    if any(name.partition("_")[0] in _EVALUABLE for name in scope.symbols.opaque([*scope.names, *scope.lets])):
        return read(opaque)
    if known := [name for name in scope.names if "_" in name and name.partition("_")[0] in _EVALUABLE]:
        with suppress(ReadError, Rejected):  # another text, such as an assumption's, may have made E[X] a variable
            result = read(opaque)
            if scope.symbols.opaque(known):
                return result
    try:
        result = read(scope)
    except (ReadError, Rejected):
        with suppress(ReadError, Rejected):
            return read(opaque)
        raise
    if any(term.op in _OF_KINDS for term in scope.places):
        is_mixed = any(node.note == "opaque" for node in scope.places.values())
        with suppress(ReadError, Rejected):
            return read(opaque) if is_mixed or not guessing else result
    return result


def _with_phrases(nodes: Sequence[Node]) -> Sequence[Node]:
    inside = [node for bracket in nodes if bracket.text == "()" for node in bracket.children]
    if not any(_may_be_in_a_phrase(node) for node in (*nodes, *inside)):
        return nodes
    from .phrases import with_phrases  # most statements start faster without it

    return with_phrases(nodes)


def _may_be_in_a_phrase(node: Node) -> bool:
    is_word = node.kind == "WORD" and len(node.text) > 2 and node.text not in GREEK_NAMES or node.note == "upright"
    return is_word or node.kind in ("REMARK", "BAD", "VAGUE", "DOTS") or node.text in ("R", "R_bb")


def _only_chain(nodes: Sequence[Node]) -> Chain:
    chains = arrange(nodes, typed=True)
    if not chains:
        raise ReadError("there is no statement here")
    if len(chains) > 1:
        raise error("a second statement starts here; conditions go after 'for'", at(chains[1].nodes, 0))
    if chains[0].doubt:
        raise error("these words may restrict the statement; write its conditions after 'for'", chains[0].doubt)
    return chains[0]


def _with_reals(nodes: Sequence[Node]) -> list[Node]:
    """Lean's `x : ℝ`. Its ℕ and ℤ are not read, since they subtract and divide in their own ways."""
    return [
        node.become("IN", "in") if node.kind == "COLON" and at(nodes, place + 1).text == "R_bb" else node
        for place, node in enumerate(nodes)
    ]


def _with_factorials(claim: Sequence[Node], is_typeset: bool) -> list[Node]:
    """No claim has !=. TeX prints n!=1 as a factorial, which is meant after a number or beside other factorials."""
    result: list[Node] = []
    for node in claim:
        if node.text != "!=":
            result.append(node)
            continue
        is_meant = [part.kind for part in result] == ["NUMBER"] or any(part.kind == "BANG" for part in descend(claim))
        if not (is_typeset and is_meant and node.gap == TOUCHING and node.end - node.start == 2):
            raise error("'!=' may only be a condition; after a factorial write '! ='", node)
        result += [node.become("BANG", "!"), node.become("RELATION", "==")]
    return result


def read_term(text: str, names: Names = (), lets: Lets = ()) -> Term:
    with located(text):
        return _either_way(partial(term_of, tokenize(text)), _scope(names, lets), guessing=False)


def read_conditions(text: str, names: Names = (), lets: Lets = ()) -> tuple[Term, ...]:
    with located(text):
        return conditions_of(tokenize(text), _scope(names, lets), guessing=False)[0]


def read_step(text: str, names: Names = (), lets: Lets = ()) -> tuple[tuple[str, ...], tuple[Term, ...]]:
    """The relations and right sides of a step such as `<= a == b`."""

    def read(scope: Scope) -> tuple[tuple[str, ...], tuple[Term, ...]]:
        parts = parse(resolve(tokenize(text), [], scope)[0], "step").children
        sides = [_settled(build(side, scope), scope) for side in parts[1::2]]
        return tuple(sign.text for sign in parts[::2]), tuple(sides)

    with located(text):
        return _either_way(read, _scope(names, lets), guessing=False)


def read_let(text: str, names: Names = (), lets: Lets = ()) -> Let:
    """A definition, with or without its `let`."""
    scope = _scope(names, lets)
    with located(text):
        return let_of(text, scope)


def declared_in(*texts: str) -> frozenset[str]:
    """The kinds that these statements or conditions declare, as names for reading the definitions that they use."""
    found: set[str] = set()
    for text in texts:
        with suppress(ReadError), deep_recursion():  # whoever reads the text itself reports its faults
            found |= Scope().declaring(declared(conditions_in(_with_phrases(tokenize(text))))).names
    return frozenset(found)


def _scope(names: Names, lets: Lets) -> Scope:
    scope = names if isinstance(names, Scope) else Scope(known := frozenset(names), defined_in(known))
    for given in lets:
        let = read_let(given, scope) if isinstance(given, str) else given
        for symbol in let.symbols:
            scope.symbols.add(symbol)
        is_shape = let.name in scope.lets and scope.lets[let.name].is_elsewhere
        scope = replace(scope, lets={**scope.lets, let.name: let} if is_shape else defining(scope.lets, let))
    return scope


def _settled(term: Term, scope: Scope, bound: Collection[str] = ()) -> Term:
    """Defined names are kept wherever they can be. A paper's are not, since its links are judged by their symbols."""
    if not scope.lets or term.op in KINDS:
        return term
    return written_out(term, scope.lets) if scope.in_paper else uncaptured(term, scope.lets, bound)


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


def statement_of(claim: Sequence[Node], groups: Sequence[Sequence[Node]], scope: Scope) -> Statement:
    if scope.keeps_opaque and any(_declares(node) for group in groups for node in group):
        raise ReadError("nothing is opaque beside a declaration")
    has_its_own = any(group[0].text == "where" for group in groups)
    lets = {name: let for name, let in scope.lets.items() if not (let.is_elsewhere and has_its_own)}
    scope = replace(scope, lets=lets, places={})
    try:
        return _statement(claim, groups, scope)
    except IllTyped as refusal:
        parts = list(subterms(refusal.part))[::-1] if isinstance(refusal.part, Term) else []
        places = [scope.places[part] for part in parts if part in scope.places]
        places += [node for group in groups for node in descend(group) if parts and node.text == parts[0].label]
        raise error(str(refusal), *(places[:1] or (claim[0], claim[-1]))) from None


def _declares(node: Node) -> bool:
    return node.kind == "FORM" or node.kind == "QUALITY" and node.text in KINDS


def _statement(claim: Sequence[Node], groups: Sequence[Sequence[Node]], scope: Scope) -> Statement:
    outer, scope = scope, scope.declaring(declared(groups))
    # A claim about numerals alone gives no clue to its conditions, so they are read as if they stood alone.
    has_letters = any(node.kind in ("NAME", "WORD", "FUNCTION", "OPERATOR") for node in descend(claim))
    if has_letters and any(node.text == "==" or node.kind == "VAGUE" for group in groups for node in group):
        scope, groups = _with_definitions(claim, groups, scope)
    first, *rest = parts = resolve(claim, groups, scope, whole=has_letters and not scope.in_paper)
    tokens = [token for part in parts for token in part]
    chain = _settled(chain_of(parse(first, "claim").children, scope, build), scope)
    conditions = _conditions(rest, written_out(chain, scope.lets) if has_letters else None, scope, tokens)
    statement = Statement(chain, tuple(conditions))
    plain = _written_out(statement, scope)
    if has_letters and not scope.in_paper:
        refuse_lookalikes(plain, tokens, scope, frozenset(token.text for part in rest for token in part))
    is_typeset = _has_typeset_sum(tokens, scope)
    if is_typeset or _is_indexed(tokens):
        from . import indexed

        whole = indexed.completed(plain, tokens, scope, is_typeset)
        is_longer = whole.claim is plain.claim and whole.conditions[: len(conditions)] == plain.conditions
        statement = Statement(chain, (*conditions, *whole.conditions[len(conditions) :])) if is_longer else whole
    if scope.in_paper:
        return statement
    statement = scope.standing(statement) if scope.standing else statement
    terms = subterms(statement.claim, *statement.conditions)
    if not scope.lets and not any(term.operator.shorthand or term.op in _TRANSLATED for term in terms):
        return statement
    from . import meaning  # most statements start faster without it

    connectives.refuse_unclear_given(groups, statement)
    has_nabla = any(token.note == "nabla" for token in tokens)
    complete = meaning.in_any_dimension if has_nabla else meaning.completed
    return complete(statement, replace(scope, names=outer.names), _reals(tokens))


def _reals(tokens: Sequence[Node]) -> list[str]:
    """The names that are said to be real numbers, as x and y are by `x, y real` or `x in R`."""
    found = []
    for place, token in enumerate(tokens):
        if token.text in ("real", "reals"):
            found += _listed(tokens[:place][::-1]) + _listed(tokens[place + 1 :])
        elif token.kind == "IN" and at(tokens, place + 1).text in ("R", "R_bb"):
            found += [name for name in _listed(tokens[:place][::-1]) if name[0] not in "XYZ"]  # where a random X lies
    return found


def _listed(tokens: Sequence[Node]) -> list[str]:
    """The names in the list that these tokens start with. The last is left out if more is said of it."""
    names = list(takewhile(lambda token: token.kind in ("NAME", "COMMA", "AND"), tokens))
    is_whole = len(names) == 1 or at(tokens, len(names)).kind in ("", "FOR")
    return [token.text for token in (names if is_whole else names[:-1]) if token.kind == "NAME"] * (
        at(names, 0).kind == "NAME"
    )


def _written_out(statement: Statement, scope: Scope) -> Statement:
    terms = (statement.claim, *statement.conditions)
    claim, *conditions = (written_out(term, scope.lets) for term in terms)
    return Statement(claim, tuple(conditions))


def _conditions(
    groups: Sequence[Sequence[Node]], claim: Term | None, scope: Scope, tokens: Sequence[Node]
) -> list[Term]:
    """`tokens` are those of the claim too."""
    typeset = any(sign.kind == "RELATION" and sign.end - sign.start != len(sign.text) for sign in tokens)
    if not _is_indexed(tokens):
        found = conditions.read([parse(group, "conditions") for group in groups], scope, (), typeset)
    else:
        from . import indexed  # most statements start faster without it

        found = indexed.read_conditions(groups, claim, scope, typeset)
    return [_settled(term, scope) for term in found]


def _is_indexed(tokens: Sequence[Node]) -> bool:
    """Whether anything may run over a set."""
    return any(
        token.kind in ("FAMILY", "BINDER", "BIG_SUM", "ALL")
        or token.text == "forall"
        or (token.kind, after.kind) in (("IN", "NAME"), ("IN", "FORM"))
        for token, after in zip(tokens, tokens[1:])
    )


def _with_definitions(
    claim: Sequence[Node], groups: Sequence[Sequence[Node]], scope: Scope
) -> tuple[Scope, Sequence[Sequence[Node]]]:
    definitions, rest = take_definitions(claim, groups, scope)
    if not definitions:
        return scope, groups
    for head, place, body in definitions:
        letters = {
            node.text
            for run in levels([claim, *rest])
            for place, node in enumerate(run)
            if len(node.text) == 1 and (node.text not in "EPHIO" or at(run, place + 1).kind != "BRACKET")
        }
        variables = {letter for letter in letters - {it.head.name for it in definitions} if letter.isalpha()}
        let = _let(head, place, body, replace(scope, names=scope.names | variables))
        scope = replace(scope, lets=defining(scope.lets, let))
    return scope, rest


def term_of(nodes: Sequence[Node], scope: Scope) -> Term:
    return _settled(build(parse(resolve(nodes, [], scope)[0], "term").children[0], scope), scope, scope.parameters)


def conditions_of(
    nodes: Sequence[Node], scope: Scope, guessing: bool = True
) -> tuple[tuple[Term, ...], frozenset[str]]:
    """The conditions, and every name in them: `x in R` names x, though it asks nothing of it."""
    if colons := [node for node in nodes if node.kind == "COLON"]:
        raise error("only conditions go here; a statement reads 'CLAIM for CONDITIONS'", colons[0])
    lists = conditions_in(_with_phrases(nodes) if scope.evaluates else nodes)
    if not scope.in_paper:
        lists = connectives.with_implication(lists)
    return _either_way(partial(_conditions_alone, lists), scope.declaring(declared(lists)), guessing)


def _conditions_alone(lists: Sequence[Sequence[Node]], scope: Scope) -> tuple[tuple[Term, ...], frozenset[str]]:
    groups = resolve([], lists, scope)[1:]
    named = [
        token.text
        for tokens in groups
        for place, token in enumerate(tokens)
        if token.kind == "NAME" and at(tokens, place - 1).kind != "IN"
    ]
    tokens = [token for group in groups for token in group]
    found = _conditions(groups, None, scope, tokens)
    if not scope.in_paper and any(token.note == "subscript" for token in tokens):
        ranges = [term.domain for term in found if term.op == "independent_family" and term.domain.op == "range"]
        for over in (over for over in ranges if over.upper.op == "variable" and over.upper.name not in scope.names):
            found += [call("integer", over.upper), relation(over.upper, ">=", over.lower)]  # of X_1, ..., X_n
    return tuple(found), frozenset(named)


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
    inner = replace(scope, names=scope.names | parameters, lets=hidden, parameters=parameters)

    def read(scope: Scope) -> Term:
        return term_of(form("=", right[0], right) if right and scope.evaluates else right, scope)

    written = _either_way(read, inner, guessing=False)
    if head.name in hidden:
        written = without(written, hidden[head.name])
    body = written_out(written, hidden)
    if head.name in body.free - parameters:
        raise error(f"{head.name} is defined by itself", place)
    symbols = scope.symbols.among(names_in(body))
    is_family = head.is_family or bool(parameters) and body.sort == DOMAIN
    return Let(head.name, head.parameters, body, is_family, symbols, _has_typeset_sum(right, scope), written)


def _has_typeset_sum(nodes: Sequence[Node], scope: Scope) -> bool:
    typeset = {name for name, let in scope.lets.items() if let.is_typeset}
    return any(node.kind == "BIG_SUM" or node.text in typeset for node in descend(nodes))
