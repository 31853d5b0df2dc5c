"""The last look at a statement: its definitions, its guessed kinds, and whether the kernel finds a meaning in it."""

from collections.abc import Collection
from contextlib import suppress

from proofcheck.kernel.errors import IllTyped, within
from proofcheck.kernel.language.terms import ONE, Statement, Term, fold, subterms
from proofcheck.kernel.translation import core, orders
from proofcheck.kernel.translation.names import RANDOM_KINDS, expect

from .definitions import REDEFINED
from .doubts import doubts_about
from .guesses import with_guesses
from .lets import with_definitions, without, written_out
from .scope import Let, Scope, names_in
from .vocabulary import FUNCTION_NAMES

MAX_NESTING = 16
_NESTED = ("E", "P", "Var", "Cov", "series", "limit", "derivative", "sup", "inf")


def completed(statement: Statement, scope: Scope, reals: Collection[str]) -> Statement:
    """In the printer's order. Raises `IllTyped` if it means nothing."""
    nesting = max(fold(term, _nesting) for term in (statement.claim, *statement.conditions))
    within(nesting, MAX_NESTING, "the nesting of means, series, limits, derivatives and suprema")
    statement = with_guesses(_without_unclear_names(with_definitions(statement, scope.lets)), scope, reals)
    _note_doubts(statement, scope, reals)
    order = {"tends": 0, "definition": 2}
    statement = Statement(statement.claim, tuple(sorted(statement.conditions, key=lambda it: order.get(it.op, 1))))
    if not any(let.is_elsewhere for let in scope.lets.values()):
        plain = orders.explicit(statement, ONE, ONE) if orders.has_order(statement) else statement
        for gradient in core.core_of(plain).loose_gradients:
            expect(False, f"say that {gradient.name} is convex or smooth, to have a gradient", gradient)
    return statement


def in_any_dimension(statement: Statement, scope: Scope, reals: Collection[str]) -> Statement:
    """With ∇f(x), x is a vector if it can be, even where no norm says so. More is true on a line."""
    plain = completed(statement, scope, reals)
    parts = list(subterms(plain.claim, *plain.conditions))
    points = [part.argument.name for part in parts if part.op == "grad" and part.argument.op in ("variable", "entry")]
    if all(part.op != "vector" for part in parts) and set(points).isdisjoint(reals):
        with suppress(IllTyped):
            return completed(statement, scope.declaring((name, "vector") for name in points), reals)
    return plain


def _note_doubts(statement: Statement, scope: Scope, reals: Collection[str]) -> None:
    table = {term.left.name: Let.of(term) for term in statement.conditions if term.op == "definition"}
    stated = [term for term in statement.conditions if term.args and term.op != "definition"]
    claim, *conditions = (written_out(term, table) for term in (statement.claim, *stated))
    random = {term.name for term in statement.conditions if term.op in RANDOM_KINDS}
    for name, reason in doubts_about(claim, conditions, {*reals, *random}):
        scope.symbols.doubt(name, reason)


def _nesting(term: Term, inside: list[int]) -> int:
    return (term.op in _NESTED) + max(inside, default=0)


def _without_unclear_names(statement: Statement) -> Statement:
    """Write out the definitions that an echo would not show as such: `where sin(x) = x/2` is read as an equation."""
    used = {part.op for part in subterms(statement.claim, *statement.conditions) if part.op != "apply"}
    built_in = used | FUNCTION_NAMES.keys() - REDEFINED
    for name in [term.left.name for term in statement.conditions if term.op == "definition"]:
        terms = (statement.claim, *statement.conditions)
        let = next(Let.of(term) for term in terms if term.op == "definition" and term.left.name == name)
        idle = set(let.parameters) - names_in(let.body)
        is_elsewhere = any(idle & term.free for term in terms if term.op != "definition")
        if let.parameters and not let.is_family and name in built_in or idle and (is_elsewhere or name in REDEFINED):
            claim, *conditions = (without(term, let) for term in terms if term is not let.definition)
            statement = Statement(claim, tuple(conditions))
    return statement
