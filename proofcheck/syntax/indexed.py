"""Conditions and statements that have families or sums, with what their text leaves unsaid."""

from collections.abc import Container, Sequence
from dataclasses import replace

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ONE, Statement, Term, is_aggregate, subterms

from . import conditions, domains
from .errors import ReadError
from .lets import uncaptured
from .nodes import Node, at, descend, error
from .parser import parse
from .quantifiers import clues_in, quantify, with_inner_quantifiers
from .scope import Scope, names_in
from .sets import ENDLESS, UNREAD_SET

_COUNTS = frozenset("nNkKmdT")


def read_conditions(groups: Sequence[Sequence[Node]], claim: Term | None, scope: Scope, typeset: bool) -> list[Term]:
    """From the tokens of each list of conditions."""
    trees = [parse(tokens, "conditions") for tokens in groups]
    clues = clues_in(trees)
    parts = list(subterms(claim)) if claim else []
    sets = {part.name for part in parts if part.op == "space"}
    sets |= {where.text for tokens in groups for where in _domains(tokens, ("BINDER", "BIG_SUM"))}
    indices = set(clues.places).union(*(part.free for part in parts if part.op == "entry"))
    written = conditions.read(trees, replace(scope, names=scope.names | sets), indices, typeset)
    running = clues.universal | clues.members | clues.subscripts
    written = [uncaptured(term, scope.lets, running) for term in written]
    known = sets | scope.names | set(scope.lets)
    known |= {part.domain.name for part in subterms(*written) if part.operator.binds and part.domain.op == "space"}
    for member in (term for term in written if term.op == "member" and term.right.op == "space"):
        if member.right.name not in known:
            raise _unread_set(member.right.name, trees)
    found = quantify(written, claim, clues)
    if claim:
        found = with_inner_quantifiers(trees, found, claim, clues, scope.lets)
        for where in (where for tokens in groups for where in _domains(tokens, ("ALL",))):
            _refuse_unclear_set(where, sets | scope.names, names_in(claim, *found))
    for member in (part for part in subterms(*found) if part.op == "member" and not scope.evaluates):
        raise _unread_set(member.right.name, trees)
    if claim or not any(ENDLESS.name in term.free for term in found):
        return found
    if not scope.evaluates:
        raise error("only a statement's own conditions may hold for all naturals; give a range", trees[0], trees[-1])
    return domains.with_no_end(found)


def _unread_set(name: str, trees: Sequence[Node]) -> ReadError:
    return error(UNREAD_SET, next(node for node in descend(trees) if node.text == name))


def _domains(tokens: Sequence[Node], binders: Container[str]) -> list[Node]:
    """The X of each `sum(i in X, ...)` or its like, where that is one token."""
    places = [place + 4 for place, token in enumerate(tokens) if token.kind in binders]
    return [tokens[place] for place in places if at(tokens, place + 1).kind in ("COMMA", "END")]


def _refuse_unclear_set(where: Node, sets: Container[str], used: Container[str]) -> None:
    """Inside `all`, N is the naturals unless something is summed over it. Z and R have no such reading."""
    if where.text == "N" and "N" not in sets and "N" in used:
        raise error("this could mean the naturals or 1..N; write 0..inf or 1..N", where)
    if where.text in ("Z", "R") and where.text not in sets:
        raise error("a condition on all integers or all reals is not read; give a range such as 0..oo", where)


def completed(statement: Statement, tokens: Sequence[Node], scope: Scope, is_typeset: bool) -> Statement:
    """With a domain for every index. Unless it is in the strict spelling, its limits and subscripts are integers."""
    if not scope.in_paper:
        _refuse_unstated_counts(statement, tokens)
        _refuse_captured_indices(statement, tokens)
    statement = domains.bounded(domains.with_sets_named(statement), scope)
    subscripted = {token.text for token in tokens if token.note == "subscript"}
    if scope.in_paper or not (subscripted or is_typeset):
        return statement
    terms = [statement.claim, *statement.conditions]
    limits, subscripts = domains.whole_limits(*terms), domains.whole_subscripts(terms, subscripted)
    _refuse_real_limits([limit.argument for limit in limits if limit not in terms], tokens, scope)
    said = scope.names.union(*(term.free for term in statement.conditions))
    for name in sorted(names_in(*subscripts) - names_in(*limits) - said):
        raise error(f"say which values the subscript {name} takes, as in {name} \\in [N]", _place(name, tokens))
    least = domains.least_limits(statement, scope.names)
    for name, reason in domains.stray_subscripts(statement, least, subscripted):
        if name not in scope.names:
            scope.symbols.doubt(name, reason)
    added = dict.fromkeys([*limits, *subscripts, *least])
    return Statement(statement.claim, (*statement.conditions, *(term for term in added if term not in terms)))


def _place(name: str, tokens: Sequence[Node]) -> Node:
    return next((token for token in tokens if token.text == name), tokens[0])


def _refuse_real_limits(ends: Sequence[Term], tokens: Sequence[Node], scope: Scope) -> None:
    """A sum up to x or sqrt(n) runs to the floor of that, so its end cannot be assumed to be an integer."""
    reals = {"x", "y", "z"} | {
        name.text
        for place, name in enumerate(tokens)
        if [token.text for token in tokens[place + 1 : place + 3]] in (["in", "R_bb"], ["in", "R"])
        or "real" in (at(tokens, place - 1).text, at(tokens, place + 1).text)
    }
    for end in (end for end in ends if not end.free <= scope.names):
        if end.free & reals or any(part.op in ("sqrt", "cbrt", "ln", "log2", "exp") for part in subterms(end)):
            reason = f"{show(end)} ends a sum, but may be no integer; write its floor, or say that it is one"
            raise error(reason, _place(min(end.free), tokens))


def _refuse_unstated_counts(statement: Statement, tokens: Sequence[Node]) -> None:
    """Beside a sum with no limits, an n that nothing ties to the entries is likely their number."""
    terms = domains.settle_unstated([statement.claim, *statement.conditions])
    if any(map(domains.is_unstated, subterms(*terms))):
        summed = {part.name for part in subterms(*terms) if part.op == "entry" and part.free - statement.free}
        for entry in (part for part in subterms(*terms) if part.op == "entry" and part.name in summed):
            if not entry.free and any(part.op in ("maximum", "minimum", "sup", "inf") for part in subterms(*terms)):
                raise error(
                    f"say whether the index runs through {show(entry)}; give it limits", _place(entry.name, tokens)
                )
        tied = names_in(*(term for term in terms[1:] if any(part.op == "entry" for part in subterms(term))))
        for name in sorted(statement.free & _COUNTS - tied):
            raise error(f"{name} may be the number of terms; give the sum its limits", _place(name, tokens))


def _refuse_captured_indices(statement: Statement, tokens: Sequence[Node]) -> None:
    """In `sum(t in 1..T, eta) <= T for eta == 1/t`, the two t differ, though eta is meant to vary."""
    for total in filter(is_aggregate, subterms(statement.claim)):
        if total.op == "integral" and total.body is ONE and total.index in statement.claim.free - total.domain.free:
            reason = f"this {total.index} stands outside its integral; put d{total.index} after the integrand"
            raise error(reason, _place(total.index, tokens))
        is_total = total.op in ("sum", "prod", "integral")  # the letter of any other may well be bounded outside it
        about = [term for term in statement.conditions if total.index in term.free]
        for condition in (term for term in about if is_total or term.label == ("==",)):
            if shared := sorted(condition.free & total.body.free - {total.index} - total.domain.free):
                reason = f"{shared[0]} may vary with {total.index}; write {shared[0]}_{total.index}, or another index"
                raise error(reason, _place(shared[0], tokens))
