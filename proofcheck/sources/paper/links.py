"""The links of a display: one for each relation sign at its top level."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from proofcheck.kernel.language.terms import Statement, Term, subterms, variable
from proofcheck.sources.directives import Context
from proofcheck.sources.rows import Row, needing
from proofcheck.syntax import ReadError, tex
from proofcheck.syntax.brackets import nest
from proofcheck.syntax.errors import MAX_LENGTH, past_limit
from proofcheck.syntax.layout import Chain, arrange
from proofcheck.syntax.macros import RUNAWAY, Token
from proofcheck.syntax.names import bare_names
from proofcheck.syntax.nodes import Node, descend, split
from proofcheck.syntax.pieces import SIGNS
from proofcheck.syntax.reader import conditions_of, located, statement_of
from proofcheck.syntax.scope import Scope
from proofcheck.syntax.symbols import key

from .documents import Sources
from .hypotheses import cancels, is_unbounded_in, symbols_in, whole_limits

_NO_CLAIM = re.compile(
    r"\b(suppose|assume|assuming|provided|whenever|when|if|iff|unless|until|such|long as|soon as|define|defined (as|by)"
    r"|let|set|setting|choose|choosing|take|where|condition|satisfying|solve|solving|equation|event|require|need"
    r"|suffices|contradiction|otherwise)( (that|now|further|also))*$"
)


class Link(NamedTuple):
    left: Sequence[Node]
    sign: Node
    right: Sequence[Node]
    chain: Chain
    bare: frozenset[str] = frozenset()  # the display's symbols that occur with no bracket after them
    skipped: str = ""
    doubt: str = ""


def links_of(tokens: Sequence[Token], lead: str, previous: Sequence[Node]) -> Iterator[Link]:
    """`lead` holds the last words before the display, and `previous` the last side of the display before it."""
    with located(""):
        if sum(len(token.text) for token in tokens) > 10 * MAX_LENGTH:
            raise ReadError(past_limit("the length of a display", 10 * MAX_LENGTH))
        nodes = nest(tex.tokenize(tokens, typed=False))
        chains, bare = arrange(nodes, typed=False), frozenset(bare_names(nodes))
    obstacle = _obstacle(nodes, chains)
    for chain in chains:
        doubt = _doubt(chain, chains, lead)
        for left, sign, right in _triples(chain.nodes):
            borrows = not left and chain is chains[0] and sign is chain.nodes[0] and "$" not in lead
            left = previous if borrows else left
            vague = "'!=' is not checked" if sign.text == "!=" else sign.note
            skipped = obstacle or vague or "it has no left side" * (not left)
            yield Link(
                left, sign, right, chain, bare, skipped, doubt or "its left side is in another display" * borrows
            )
        for bounds in chain.ranges:
            for left, sign, right in _triples(bounds):
                yield Link(left, sign, right, chain, bare, "it was read as a condition of the formula beside it")


def _triples(nodes: Sequence[Node]) -> Iterator[tuple[Sequence[Node], Node, Sequence[Node]]]:
    sides = split(nodes, SIGNS)
    return zip(sides, (node for node in nodes if node.kind in SIGNS), sides[1:])


def _obstacle(nodes: Sequence[Node], chains: Sequence[Chain]) -> str:
    """Why no link of this display is a claim that can be read."""
    if runaway := next((node for node in descend(nodes) if node.text == RUNAWAY), None):
        return runaway.note
    outside = [node for chain in chains for node in chain.nodes]
    if any(node.kind == "UNPAIRED" for node in outside):
        return "the brackets of the display do not pair up"
    if any(node.kind == "LOGIC" for node in outside):
        return "it is part of an implication, an alternative or an existence claim"
    return ""


def _doubt(chain: Chain, chains: Sequence[Chain], lead: str) -> str:
    if chain.doubt or chains[-1].doubt:
        return "words beside it may restrict it"
    if not chain.conditions and chains[-1].conditions:
        return "the conditions at the end of the display may apply to it"
    return "the text before it makes it a hypothesis or a definition" if _NO_CLAIM.search(lead) else ""


def row_of(link: Link, row: Row, context: Context, sources: Sources, own_letters: frozenset[str]) -> Row:
    """Fill in a row with the link's statement, or the reason why it has none."""
    if reason := context.skip or link.skipped:
        return replace(row, skipped=reason)
    scope = replace(context.scope, names=context.scope.names | link.bare)
    try:
        with located(""):
            written = statement_of([*link.left, link.sign, *link.right], link.chain.conditions, scope)
            mentioned = _bounded(link.chain, scope)
            whole = whole_limits(written.claim)
    except ReadError as error:
        if not link.chain.conditions:
            return replace(row, skipped=error.reason)
        # What holds without the conditions holds with them.
        alone = link._replace(chain=replace(link.chain, conditions=[]), doubt="the conditions beside it were not read")
        return row_of(alone, row, context, sources, own_letters)
    claim = written.claim
    unmentioned = [name for name in symbols_in(claim) if name not in context.mentioned and name not in mentioned]
    needs = [name for name in unmentioned if not cancels(name, claim)]
    known = filter(None, (scope.symbols.by_name.get(name.removesuffix("[]")) for name in unmentioned))
    legend = [f"{symbol.name} is {sources.excerpt(symbol.start, symbol.end)}" for symbol in known]
    row = replace(row, unmentioned=tuple(unmentioned), needs=tuple(needs), legend=tuple(legend))
    constrained = {name for condition in written.conditions for name in symbols_in(condition)}
    if any(_is_opaque(name, scope) and name not in constrained and is_unbounded_in(name, claim) for name in needs):
        return replace(row, skipped=needing(needs))  # the commonest link in a paper; a search would tell nothing
    statement = context.applied_to(Statement(claim, (*written.conditions, *whole)))
    return replace(
        row, statement=statement, doubt=context.doubt or link.doubt or _misreading(link, statement, own_letters)
    )


def _is_opaque(name: str, scope: Scope) -> bool:
    return name.endswith("[]") or name in scope.symbols.by_name and scope.symbols.by_name[name].is_opaque


def _bounded(chain: Chain, scope: Scope) -> set[str]:
    """The symbols that conditions written in the display give a range. A `where c = ...` gives none."""
    names: set[str] = set()
    for group in chain.conditions:
        for condition in conditions_of(group, scope)[0]:
            if condition.op == "chain" and "==" not in condition.label:
                names |= {side.label for side in condition.args if side.op == "variable"}
    return names


def _misreading(link: Link, statement: Statement, own_letters: frozenset[str]) -> str:
    """Why a failure may come from notation, not from a slip."""
    ops = {term.op for term in subterms(statement.claim)}
    if "h" in ops and any(node.kind == "NAME" and node.text == "h" for node in descend([*link.left, *link.right])):
        return "h was read as the binary entropy; define it with 'let h(x) = ...'"
    if constant := min(ops & own_letters, default=""):
        return f"{constant} was read as the constant, but the paper also uses that letter for something else"
    if any(re.fullmatch(r"\([0-9]+(\.[0-9]+)?\)", key(side)) for side in (link.left, link.right)):
        return "a number in brackets may refer to an equation"
    entries = [term for term in subterms(statement.claim) if term.op == "entry"]
    for index in sorted({name for term in entries for name in term.free} & statement.claim.free):
        if Term("integer", (variable(index),)) not in statement.conditions:
            return f"the index {index} is not said to be an integer"
    left, right = statement.claim.args
    fixed = any(term.op == "chain" and "==" in term.label and left.free & term.free for term in statement.conditions)
    opens_chain = link.left[0] is link.chain.nodes[0]
    if link.sign.text == "==" and opens_chain and left.op == "variable" and left.label not in right.free and not fixed:
        return f"it seems to define {left.label}; say so with 'let {left.label} = ...'"
    return ""
