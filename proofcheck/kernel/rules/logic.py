"""Rules of logic and algebra. Each returns goals that together imply its own, point by point."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_

from proofcheck.kernel.algebra.ranges import comes_to_zero
from proofcheck.kernel.algebra.signs import ALLOWED, ANY, NULL, among, difference
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.goals import (
    Goal,
    a_condition,
    a_count,
    a_list,
    a_name,
    a_real,
    defined,
    evaluated_parts,
    said_to_be_defined,
    some_pairs,
)
from proofcheck.kernel.language.functions import MAX_SERIES_LENGTH, asymptotic_sum, literal, polygamma_order
from proofcheck.kernel.language.operators import OPERATORS, RISING
from proofcheck.kernel.language.terms import ONE, ZERO, Term, call, relation, substitute


def evident(goal: Goal) -> list[Goal]:
    """The conclusion is a hypothesis, or the hypotheses plainly give it or plainly cannot hold."""
    conclusion = goal.conclusion
    if conclusion in goal.hypotheses or (context := goal.context).impossible:
        return []
    if term := said_to_be_defined(conclusion):
        links = [hypothesis for hypothesis in goal.hypotheses if hypothesis.op == "chain"]
        if any(term in evaluated_parts(link) for link in links):
            return []
    if conclusion.op == "integer":
        require(context.is_integer(context.normal(conclusion.argument)), "not plainly an integer")
    else:
        gap, allowed = difference(conclusion)
        numerator = context.normal(gap).top  # the denominator of a normal form is positive
        signs = context.sign(numerator)
        if signs == ANY and numerator.constant and comes_to_zero(gap):  # as binomial(100000, 2) - 4999950000 does
            signs = NULL
        require(among(signs, allowed), "the conclusion is not evident")
    return []


def have(goal: Goal, fact: Term) -> list[Goal]:
    """Prove a fact, then use it."""
    return [*goal.instead(fact), goal.assuming(fact)]


def weaken(goal: Goal, kept: tuple[Term, ...]) -> list[Goal]:
    """Keep only some hypotheses, in any order."""
    require(all(hypothesis in goal.hypotheses for hypothesis in a_list(kept)), "not among the hypotheses")
    return [Goal(kept, goal.conclusion)]


def split(goal: Goal, term: Term, relations: tuple[str, ...]) -> list[Goal]:
    """A term that is defined is negative, zero or positive."""
    cases = [relation(a_real(term), str(sign), 0) for sign in a_list(relations)]
    covered = reduce(or_, (ALLOWED[case.sign] for case in cases), 0)
    require(covered == ANY, "the cases leave out a sign")
    return [*goal.instead(defined(term)), *map(goal.assuming, cases)]


def gap(goal: Goal, term: Term) -> list[Goal]:
    """An integer is at most 0 or at least 1."""
    whole = goal.instead(call("integer", a_real(term)))
    return [*whole, goal.assuming(relation(term, "<=", 0)), goal.assuming(relation(term, ">=", 1))]


def eliminate(goal: Goal, unknown: Term, value: Term) -> list[Goal]:
    """Where x equals a term, the term may stand for x."""
    at = {a_name(unknown): a_real(value)}
    hypotheses = [substitute(hypothesis, at) for hypothesis in goal.hypotheses]
    without_x = Goal((), substitute(goal.conclusion, at)).assuming(*hypotheses)
    return [*goal.instead(relation(unknown, "==", value)), without_x]


def assignments(pairs: object) -> dict[str, Term]:
    return {a_name(unknown): a_real(value) for unknown, value in some_pairs(pairs, "a variable and a term")}


def apply(goal: Goal, conditions: Sequence[Term], claim: Term, values: Mapping[str, Term]) -> list[Goal]:
    """What is true for all values is true for these, if they are defined and meet its conditions."""
    obligations = [*map(defined, values.values()), *(substitute(condition, values) for condition in conditions)]
    return [*goal.instead(*obligations), goal.assuming(substitute(claim, values))]


def instance(goal: Goal, conditions: tuple[Term, ...], claim: Term, pairs: object) -> list[Goal]:
    """Prove a general statement on its own, then use an instance of it. This is how variables are changed."""
    general = Goal((), claim).assuming(*map(a_condition, a_list(conditions)))
    return [*general.instead(claim), *apply(goal, conditions, claim, assignments(pairs))]


def product(goal: Goal, factors: tuple[Term, ...]) -> list[Goal]:
    """A product of positive factors is positive, and one of non-negative factors is non-negative."""
    f, sign = goal.inequality()
    reals = [a_real(factor) for factor in a_list(factors)]
    whole = reduce(Term.__mul__, reals) if reals else ONE
    return goal.instead(relation(f, "==", whole), *(relation(factor, sign, 0) for factor in reals))


def parts(goal: Goal, part: Term) -> list[Goal]:
    """f is the sum of a part and a non-negative rest."""
    f, sign = goal.inequality()
    return goal.instead(relation(a_real(part), sign, 0), relation(f, ">=", part))


def increasing(goal: Goal, function: str | Term, a: Term, b: Term) -> list[Goal]:
    """For f = a - b, compare a and b through a strictly increasing function, or through a positive power.

    A power needs only a >= 0: if b < 0 there is nothing to show, and otherwise the power is increasing.
    """
    f, sign = goal.inequality()
    same = relation(f, "==", a_real(a) - a_real(b))
    if isinstance(function, Term):
        power = literal(function)
        require(power is not None and power > 0, "the power is a positive number")
        return goal.instead(same, relation(a, ">=", 0), relation(a**function, sign, b**function))
    if function in OPERATORS and OPERATORS[function].direction == RISING:
        return goal.instead(same, relation(call(function, a), sign, call(function, b)))
    raise Rejected("not an increasing function")


def envelope(goal: Goal, function: Term, length: int) -> list[Goal]:
    """At x > 0, the error of an asymptotic sum has the sign of the next term, whose sign alternates."""
    partial_sum, _ = asymptotic_sum(a_real(function), a_count(length, MAX_SERIES_LENGTH))
    # With no terms the error is positive. Each term turns its sign, and so does each derivative taken of ln gamma.
    turns = length + (polygamma_order(function.order) + 1 if function.op == "polygamma" else 0)
    fact = relation(function, "<" if turns % 2 else ">", partial_sum)
    return [*goal.instead(relation(function.argument, ">", ZERO)), goal.assuming(fact)]
