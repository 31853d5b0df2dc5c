"""The kinds that a typed statement leaves undeclared. Each guess becomes a declaration, so the echo shows it."""

from collections.abc import Collection, Sequence

from proofcheck.kernel.errors import IllTyped
from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.terms import (
    Statement,
    Term,
    call,
    fold,
    is_binder,
    rebuilt,
    relation,
    subterms,
    variable,
)
from proofcheck.syntax import lets
from proofcheck.syntax.scope import Let, Scope
from proofcheck.syntax.vocabulary import PROPERTIES

from .chance import Chance
from .symbols import MOMENTS, is_named
from .vectors import Vectors


def with_guesses(statement: Statement, scope: Scope, reals: Collection[str] = ()) -> Statement:
    """`reals` are the names that are said to be real numbers. Raises `IllTyped` where no guess is safe."""
    table = {term.left.name: Let.of(term) for term in statement.conditions if term.op == "definition"}
    said = [term for term in statement.conditions if term.op not in (*KINDS, "definition")]
    claim, *conditions = (lets.written_out(term, table) for term in (statement.claim, *said))
    kinds = {(term.name, term.op) for term in statement.conditions if term.op in KINDS}
    kinds |= {(name, kind) for name, its in scope.kinds.items() for kind in its}
    parts = list(subterms(claim, *conditions))
    guessed = [(part.name, "function") for part in parts if part.op in ("grad", *PROPERTIES)]
    guessed += Chance(claim, conditions, kinds, scope).guesses(reals)
    guessed += [(name, "vector") for name in Vectors([claim, *conditions], kinds, reals).guesses()]
    _refuse_unquantified(claim, conditions)
    opaque = scope.symbols.among(part.name for part in parts if part.op in ("variable", "entry"))
    if any("‖" in symbol.key for symbol in opaque) and (norms := [part for part in parts if part.op == "norm"]):
        raise IllTyped("beside other norms, this one may not be Euclid's", norms[0])
    used = {part.label for part in parts}
    guessed += sorted((name, kind) for name, kind in kinds if kind in KINDS and name in used)
    new = [Term(kind, (), name) for name, kind in dict.fromkeys(guessed)]
    new = [term for term in new if term not in statement.conditions and term.name in used]
    times = _times([claim, *conditions], [name for name, kind in {*guessed} - kinds if kind == "filtration"])
    new += [term for term in times if term not in statement.conditions]
    events = {name for name, kind in (*kinds, *guessed) if kind == "event"}
    claim, *conditions = (_given_events(term, events) for term in (statement.claim, *statement.conditions))
    return Statement(claim, tuple(dict.fromkeys([*new, *conditions])))


def _refuse_unquantified(claim: Term, conditions: Sequence[Term]) -> None:
    """Beside an integral over x, `f(x) >= 0` is meant for every x."""
    indices = {part.index for part in subterms(claim) if is_binder(part)} - claim.free
    for condition in conditions:
        for part in subterms(condition):
            if part.op == "apply" and (loose := sorted(part.free & condition.free & indices)):
                raise IllTyped(f"this could be for one {loose[0]} or for all; write all({loose[0]} in ..., ...)", part)


def _times(terms: Sequence[Term], filtrations: Collection[str]) -> list[Term]:
    """That the t of a guessed F[t] is one of the times 0, 1, 2, ..."""
    free = frozenset[str]().union(*(term.free for term in terms))
    times = [part.argument for part in subterms(*terms) if part.op == "entry" and part.name in filtrations]
    times = [time for time in times if time.free and time.free <= free]
    whole = [call("integer", variable(name)) for time in times for name in sorted(time.free)]
    return [*whole, *(relation(time, ">=", 0) for time in times)]


def _given_events(term: Term, events: Collection[str]) -> Term:
    """An event after a bar is conditioned on as an event, though it may have been read before it was known as one."""

    def visit(part: Term, args: list[Term]) -> Term:
        last = args[-1] if args else part
        if part.op in MOMENTS and last.op == "group" and all(is_named(arg, events) for arg in last.args):
            given = [call("occurs", arg) for arg in last.args]
            return rebuilt(part, [*args[:-1], call("group", call("and", *given) if given[1:] else given[0])])
        return rebuilt(part, args)

    return fold(term, visit) if events else term
