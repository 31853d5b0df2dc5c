"""A second opinion on the identity steps of a derivation, from SymPy. It is recorded, and decides nothing."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import sympy

from proofcheck.kernel.language.terms import Statement, Term, links, subterms
from proofcheck.kernel.translation.core import core_of

from .formal import Expression, Facts, formal
from .reduction import Reducer

_MAX_SIZE = 2500  # SymPy cannot be interrupted, so it is only given what it will finish
_MAX_OPERATIONS = 400


def rederive(statement: Statement) -> str:
    """`confirmed` if the sides' difference reduces to 0, `contradicted` if to another number, else `undecided`."""
    with suppress(Exception):  # SymPy has many ways of giving up
        core = core_of(statement).statement
        conditions = [link for condition in core.conditions for link in links(condition) if _is_moderate(link)]
        return _worst(_opinion(link.left - link.right, conditions) for link in links(core.claim))
    return "undecided"


def evaluate(differences: Iterable[Term]) -> str:
    """The same for instances, in which all is written out and nothing varies."""
    with suppress(Exception):
        return _worst(_verdict(_simpler_forms(Reducer(Facts(()))(formal(term)))) for term in differences)
    return "undecided"


def _worst(opinions: Iterable[str]) -> str:
    found = set(opinions)
    return next((opinion for opinion in ("contradicted", "undecided", "confirmed") if opinion in found), "undecided")


def _opinion(difference: Term, conditions: list[Term]) -> str:
    if not _is_moderate(difference):
        return "undecided"
    reducer, expression = Reducer(Facts(conditions)), formal(difference)
    if (reduced := reducer(expression)) != 0:
        for condition in filter(_is_equation, conditions):
            reducer.learn(formal(condition))
        reduced = reducer(expression)
    return _verdict(_simpler_forms(reduced))


def _verdict(forms: Iterable[Expression]) -> str:
    number = next((form for form in forms if form.is_Rational), None)
    return "undecided" if number is None else "confirmed" if number == 0 else "contradicted"


def _is_equation(condition: Term) -> bool:
    while condition.op == "all":
        condition = condition.body
    return condition.op == "chain" and condition.sign == "==" and condition.left is not condition.right


def _is_moderate(term: Term) -> bool:
    return term.size <= _MAX_SIZE and not any(map(_high_power, subterms(term)))


def _high_power(term: Term) -> bool:
    if term.op not in ("pow", "factorial", "gamma", "binomial"):
        return False
    return any(part.op == "number" and part.value > 12 or part.op == "pow" for part in subterms(term.argument))


def _simpler_forms(expression: Expression) -> Iterator[Expression]:
    """Rewritings that keep the value wherever the expression is real and defined, cheapest first."""
    yield expression
    if sympy.count_ops(expression) <= _MAX_OPERATIONS:
        top = sympy.expand(sympy.numer(sympy.together(expression)))
        yield top if top == 0 else expression
        if expression.has(sympy.gamma, sympy.factorial, sympy.binomial):
            yield sympy.gammasimp(expression.rewrite(sympy.gamma))
        if expression.has(sympy.sin, sympy.cos, sympy.tan, sympy.sinh, sympy.cosh, sympy.tanh):
            yield sympy.cancel(expression.rewrite(sympy.exp))
