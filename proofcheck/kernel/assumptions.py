"""An assumption is a list of extra conditions, so whatever rests on it must discharge them like any others.

Its fixed symbols are thereby safe: a lemma with N + 1 put for N asks for the clauses about N + 1, which nobody has.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice, product

from .errors import require
from .language.functions import HALF
from .language.operators import KINDS
from .language.subscripts import check_subscripts
from .language.terms import EXTENDED, ONE, TWO, ZERO, Statement, Term, bind, call, links, relation
from .points import judge

REALS = Term("reals")
_SIMPLE_VALUES = (ONE, ZERO, HALF, TWO, -ONE)


def closure(clauses: Iterable[Term], given: Iterable[Term], fixed: Collection[str]) -> tuple[Term, ...]:
    """Each clause, for all values of the variables that are not fixed and that meet `given`.

    A clause keeps every guard, with two exceptions, both about variables that no chain of guards links to its own:
    the range of another clause's variables, and guards that can plainly be met whatever the fixed symbols are.
    """
    claims = [link for clause in clauses for link in links(clause)]
    guards = [link for condition in given for link in links(condition)]
    # What is declared, as a random variable is, is one thing throughout.
    declarations = [link for link in dict.fromkeys(claims + guards) if link.op in KINDS]
    claims, guards = ([link for link in some if link.op not in KINDS] for some in (claims, guards))
    fixed = {*fixed, *(declaration.name for declaration in declarations)}

    ranges = _linked(guards, claims, fixed)
    on_fixed = {guard for guard in guards if guard.free.issubset(fixed)}
    stray = [guard for guard in guards if guard not in ranges | on_fixed]
    shared = on_fixed if _plainly_met(stray, fixed) else on_fixed.union(stray)

    closed = declarations
    for claim in claims:
        kept = shared | _linked(guards, [claim], fixed)
        for guard in reversed(guards):
            if guard in kept:
                claim = call("implies", guard, claim)
        for name in sorted(claim.free.difference(fixed), reverse=True):
            claim = bind("all", name, REALS, claim)
        closed.append(claim)
    if closed:
        check_subscripts(*closed)
    return tuple(closed)


def _linked(guards: Sequence[Term], claims: Sequence[Term], fixed: Collection[str]) -> set[Term]:
    """The guards that restrict the claims' variables, directly or through others: x <= b, and so also b <= 1."""
    found: set[Term] = set()
    newest = claims
    while newest:
        names = {name for term in newest for name in term.free if name not in fixed}
        newest = [guard for guard in guards if guard not in found and guard.free & names]
        found.update(newest)
    return found


def _plainly_met(guards: Sequence[Term], fixed: Collection[str]) -> bool:
    """Whether simple values meet all the guards. The fixed symbols get no value, so they can play no part."""
    names = sorted({name for guard in guards for name in guard.free if name not in fixed})
    statement = Statement(relation(ZERO, "<=", ZERO), tuple(guards))
    points = (dict(zip(names, values)) for values in islice(product(_SIMPLE_VALUES, repeat=len(names)), 125))
    return not guards or any(judge(statement, point).outcome == "holds" for point in points)


def granting(statement: Statement, assumptions: Mapping[str, Iterable[Term]]) -> Statement:
    """What is really proved of a conditional claim: its statement, with the clauses among the conditions."""
    clauses = [clause for name in sorted(assumptions) for clause in assumptions[name]]
    require(EXTENDED not in clauses, "an assumption cannot change how the claim is read")
    return Statement(statement.claim, (*statement.conditions, *clauses))
