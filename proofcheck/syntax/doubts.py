"""Names of which a typed statement may say less than its author meant.

The statement as it is read is then the stronger one. So a proof of it stands, but a counterexample shows nothing.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from proofcheck.kernel.language.terms import Term, links, subterms
from proofcheck.kernel.translation.orders import ORDERS

from .guesses.symbols import MOMENTS, names_of
from .scope import names_in

Doubts = Iterator[tuple[str, str]]  # a name, and what else it may mean

_UNKNOWN = ("apply", "grad", *MOMENTS)
_OPTIMAL = re.compile("(.+)_(star|opt|min|max|inf|sup)")


def doubts_about(claim: Term, conditions: Sequence[Term], reals: Collection[str]) -> Doubts:
    """The terms have their definitions written out. `reals` are the names that are said to be real, or random."""
    stated = [link for term in conditions for link in links(term)]
    unsaid = claim.free.difference(reals, *(term.free for term in stated))
    yield from _of_orders(claim, stated, unsaid, reals)
    yield from _of_optima(claim, unsaid)
    yield from _of_unquantified(claim, stated, reals)
    yield from _of_chance(claim, conditions)


def _of_orders(claim: Term, stated: Sequence[Term], unsaid: frozenset[str], reals: Collection[str]) -> Doubts:
    """`n + 1 == O(n)` fails near 0, and `K*T == O(T) as T -> oo` if the constant may not depend on K."""
    parts = list(subterms(claim))
    if all(part.op not in ORDERS for part in parts):
        return
    for name in sorted(unsaid):
        yield name, f"{name} may be meant to be fixed, or to tend to a limit; give it a range, or say that it is real"
    waves = [part for part in parts if part.op in ("sin", "cos", "tan", "floor", "ceil")]
    waves += [part.exponent for part in parts if part.op == "pow" and part.base.op == "neg"]
    settled = names_in(*(term for term in stated if term.op == "integer")).union(reals)
    for name in sorted(names_in(*waves) & set("kmnN") - settled):
        yield name, f"{name} may be meant as an integer; say that it is one, or that it is real"


def _of_optima(claim: Term, unsaid: frozenset[str]) -> Doubts:
    """Beside a function f, f_star is its least value, and the x_star of f(x_star) is where it has that."""
    calls = [part for part in subterms(claim) if part.op in ("apply", "grad")]
    for name in sorted(unsaid):
        if (marked := _OPTIMAL.fullmatch(name)) and any(marked[1] == it.name or name in it.free for it in calls):
            yield name, f"{name} may be meant as an optimum; state that as a condition"


def _of_unquantified(claim: Term, stated: Sequence[Term], reals: Collection[str]) -> Doubts:
    """In `f(1) >= 0 for f(x) >= 0`, the condition is of use only if it holds for every x."""
    bounds = [term for term in stated if term.op == "chain" and term.sign != "=="]
    bounds = [term for term in bounds if any(part.op in _UNKNOWN for part in subterms(term))]
    ties = [term for term in stated if term not in bounds and (term.label == ("==",) or term.free & claim.free)]
    tied = claim.free.union(reals, *(term.free for term in ties))
    for bound in bounds:
        calls = [part for part in subterms(bound) if part.op in _UNKNOWN]
        for name in (name for name in names_of(calls) if name in bound.free - tied and not name[0].isupper()):
            yield name, f"a condition may be meant for every {name}; write all({name} in ..., ...)"


def _of_chance(claim: Term, conditions: Sequence[Term]) -> Doubts:
    for part in subterms(claim, *conditions):
        if part.op == "occurs" and part.argument.label == "Omega":
            yield "Omega", "Omega may be meant as the whole space; give the event another name"
        if part.op == "Normal" and part.right.op == "variable" and re.fullmatch("(I|Id|Sigma)(_.+)?", part.right.name):
            yield part.right.name, f"{part.right.name} may be meant as a matrix, which is not read"
