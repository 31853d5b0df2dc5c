"""Conditions and statements that have families or sums, with what their text leaves unsaid."""

from collections.abc import Container, Sequence
from dataclasses import replace

from proofcheck.kernel.language.terms import Statement, Term, subterms

from . import conditions, domains
from .errors import ReadError
from .expressions import ENDLESS
from .nodes import Node, at, descend, error
from .parser import parse
from .quantifiers import clues_in, quantify, refuse_inner_quantifiers
from .scope import Scope, names_in


def read_conditions(groups: Sequence[Sequence[Node]], claim: Term | None, scope: Scope, typeset: bool) -> list[Term]:
    """From the tokens of each list of conditions."""
    trees = [parse(tokens, "conditions") for tokens in groups]
    clues = clues_in(trees)
    parts = list(subterms(claim)) if claim else []
    sets = {part.name for part in parts if part.op == "space"}
    sets |= {where.text for tokens in groups for where in _domains(tokens, ("BINDER", "BIG_SUM"))}
    indices = set(clues.places).union(*(part.free for part in parts if part.op == "entry"))
    written = conditions.read(trees, replace(scope, names=scope.names | sets), indices, typeset)
    for member in (term for term in written if term.op == "member"):
        if (name := member.args[1].name) not in sets | scope.names:
            raise _unread_set(name, trees)
    found = quantify(written, claim, clues)
    if claim:
        refuse_inner_quantifiers(trees, written, claim, clues)
        for where in (where for tokens in groups for where in _domains(tokens, ("ALL",))):
            _refuse_unclear_set(where, sets | scope.names, names_in(claim, *found))
    for part in subterms(*found):
        if part.op == "member":
            raise _unread_set(part.args[1].name, trees)
        if part is ENDLESS and not claim:
            reason = "only a statement's own conditions may hold for all naturals; give a range"
            raise error(reason, trees[0], trees[-1])
    return found


def _unread_set(name: str, trees: Sequence[Node]) -> ReadError:
    return error(conditions.UNREAD_SET, next(node for node in descend(trees) if node.text == name))


def _domains(tokens: Sequence[Node], binders: Container[str]) -> list[Node]:
    """The X of each `sum(i in X, ...)` or its like, where that is one token."""
    places = [place + 4 for place, token in enumerate(tokens) if token.kind in binders]
    return [tokens[place] for place in places if at(tokens, place + 1).kind in ("COMMA", "END")]


def _refuse_unclear_set(where: Node, sets: Container[str], used: Container[str]) -> None:
    """Inside `all`, N is the naturals unless something is summed over it. Z and R have no such reading."""
    if where.text == "N" and "N" not in sets and "N" in used:
        raise error("this could mean the naturals or 1..N; write 0..inf or 1..N", where)
    if where.text in ("Z", "R") and where.text not in sets:
        raise error("a condition on all integers or all reals is not read; give a range such as 0..inf", where)


def completed(statement: Statement, tokens: Sequence[Node], scope: Scope) -> Statement:
    """With a domain for every index. Unless it is in the strict spelling, its limits and subscripts are integers."""
    statement = domains.bounded(domains.with_sets_named(statement), scope)
    subscripted = {token.text for token in tokens if token.note == "subscript"}
    if scope.in_paper or not subscripted and all(token.kind != "BIG_SUM" for token in tokens):
        return statement
    terms = [statement.claim, *statement.conditions]
    whole = dict.fromkeys([*domains.whole_limits(*terms), *domains.whole_subscripts(terms, subscripted)])
    return Statement(statement.claim, (*statement.conditions, *(term for term in whole if term not in terms)))
