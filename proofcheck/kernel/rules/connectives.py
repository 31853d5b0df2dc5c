"""Rules for `or`, for indicators, and for putting equals in place of equals."""

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_condition, a_count, one_of
from proofcheck.kernel.language.conditions import decidable, definedness, for_all, negation
from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import Term, body_at, call, fresh_variable, is_binder, relation


def either(goal: Goal, fact: Term) -> list[Goal]:
    """From `a or b`, go on in each case."""
    return [*goal.owing([one_of(fact, "or")]), *map(goal.assuming, fact.args)]


def choose(goal: Goal, place: int) -> list[Goal]:
    """To show `a or b`, show one of them. The first has the place 0."""
    parts = one_of(goal.conclusion, "or").args
    return goal.instead(parts[a_count(place, len(parts) - 1)])


def decide(goal: Goal, condition: Term) -> list[Goal]:
    """A condition whose parts are defined is true, with the indicator 1, or false, with the indicator 0."""
    flag = call("ind", a_condition(condition))
    true, false = (condition, relation(flag, "==", 1)), (negation(condition), relation(flag, "==", 0))
    return [*goal.owing(decidable(condition)), goal.assuming(*true), goal.assuming(*false)]


def indicator(goal: Goal, condition: Term, value: int) -> list[Goal]:
    """The indicator is 1 where the condition holds, and 0 where its negation does."""
    need = a_condition(condition) if a_count(value, 1) else negation(a_condition(condition))
    return goal.forward([need], relation(call("ind", condition), "==", value))


def congruent(goal: Goal) -> list[Goal]:
    """An operator has equal values at equal arguments, if it has a value at all."""
    equation = one_of(goal.conclusion, "chain")
    require(equation.signs == ("==",), "expected an equation")
    return goal.owing([*definedness(equation.left), *_same_arguments(equation.left, equation.right)])


def _same_arguments(a: Term, b: Term) -> list[Term]:
    """Equations between the real terms that stand in the same places of a and b."""
    require(a.op == b.op and len(a.args) == len(b.args), "the two sides have different shapes")
    if not is_binder(a):
        require(a.label == b.label, "the two sides have different shapes")
        return [need for x, y in zip(a.args, b.args) for need in _same(x, y)]
    i = fresh_variable(a.index, a, b)
    in_body = [for_all(i.name, a.domain, need) for need in _same(body_at(a, i), body_at(b, i))]
    return [*_same(a.domain, b.domain), *in_body]


def _same(a: Term, b: Term) -> list[Term]:
    if a is b:
        return []
    return [relation(a, "==", b)] if a.sort == REAL else _same_arguments(a, b)
