"""A second opinion on the identity steps of a derivation, from SymPy. It is recorded, and decides nothing."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, Term, links, subterms
from proofcheck.kernel.translation.core import core_of

from .deduction import follows
from .facts import Facts
from .formal import Expression, formal, written_out
from .reduction import Reducer, simpler_forms

_MAX_SIZE = 2500  # SymPy cannot be interrupted, so it is only given what it will finish


def rederive(statement: Statement) -> str:
    """`confirmed` if the sides' difference reduces to 0, `contradicted` if to another number, else `undecided`."""
    with suppress(Exception):  # SymPy has many ways of giving up
        core = core_of(statement).statement
        conditions = [link for condition in core.conditions for link in links(condition) if _is_moderate(link)]
        return _worst(_opinion(link.left - link.right, conditions) for link in links(core.claim))
    return "undecided"


def is_deduced(goals: Sequence[Goal]) -> bool:
    """Whether each of these identities follows from its hypotheses."""
    with suppress(Exception):
        return bool(goals) and all(map(_is_deduced, goals))
    return False


def _is_deduced(goal: Goal) -> bool:
    claim = goal.conclusion
    if claim.op != "chain" or claim.signs != ("==",) or not _is_moderate(claim):
        return False
    hypotheses = [formal(link) for fact in goal.hypotheses for link in links(fact) if _is_moderate(link)]
    return follows(formal(claim.left - claim.right), hypotheses)


def evaluate(differences: Iterable[Term]) -> str:
    """The same for instances, in which all is written out and nothing varies."""
    with suppress(Exception):
        return _worst(_verdict(simpler_forms(Reducer(Facts(()))(written_out(term)))) for term in differences)
    return "undecided"


def _worst(opinions: Iterable[str]) -> str:
    found = set(opinions)
    return next((opinion for opinion in ("contradicted", "undecided", "confirmed") if opinion in found), "undecided")


def _opinion(difference: Term, conditions: list[Term]) -> str:
    if not _is_moderate(difference):
        return "undecided"
    reducer, expression = Reducer(Facts(map(written_out, conditions))), written_out(difference)
    if (reduced := reducer(expression)) != 0:
        for condition in filter(_is_equation, conditions):
            reducer.learn(written_out(condition))
        reduced = reducer(expression)
    return _verdict(simpler_forms(reduced))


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
