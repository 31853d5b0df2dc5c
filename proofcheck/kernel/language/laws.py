"""The named distributions: where their parameters lie, where their values lie, and the mean of a function."""

from collections.abc import Callable
from typing import NamedTuple

from .conditions import conjunction, inside
from .functions import HALF, exp
from .terms import LINE, ONE, OO, PI, TWO, ZERO, Term, bind, call, fresh_variable, interval, relation, substitute, total


class Law(NamedTuple):
    conditions: list[Term]  # on the parameters
    atoms: tuple[tuple[Term, Term], ...] = ()  # of a law on two points: each value, with its probability
    support: Term = LINE  # of any other: a range, a..oo or an open interval
    density: Callable[[Term], Term] = lambda _: ONE  # there, against counting measure or Lebesgue's

    def can_be(self, value: Term) -> Term:
        """That the value is among the law's own."""
        if self.atoms:
            return call("or", *(relation(value, "==", atom) for atom, _ in self.atoms))
        return conjunction(inside(value, self.support))


def law_of(law: Term) -> Law:
    match law.op, law.args:
        case "Bernoulli", (p,):
            return Law(_is_probability(p), atoms=((ONE, p), (ZERO, ONE - p)))
        case "Binomial", (n, p):
            conditions = [call("integer", n), relation(n, ">=", 0), *_is_probability(p)]
            values = call("range", 0, n)
            return Law(conditions, (), values, lambda k: call("binomial", n, k) * p**k * (ONE - p) ** (n - k))
        case "Poisson", (mean,):
            values = call("onwards", 0)
            return Law([relation(mean, ">", 0)], (), values, lambda k: exp(-mean) * mean**k / call("factorial", k))
        case "Uniform", (a, b):
            return Law([relation(a, "<", b)], (), interval(a, b), lambda _: ONE / (b - a))
        case "Exponential", (rate,):
            return Law([relation(rate, ">", 0)], (), interval(ZERO, OO), lambda x: rate * exp(-rate * x))
        case "Normal", (mean, variance):
            scale = call("sqrt", TWO * PI * variance)
            return Law(
                [relation(variance, ">", 0)], (), LINE, lambda x: exp(-((x - mean) ** 2) / (TWO * variance)) / scale
            )
    return Law([], atoms=((ONE, HALF), (-ONE, HALF)))  # Rademacher's


def _is_probability(p: Term) -> list[Term]:
    return [relation(0, "<=", p), relation(p, "<=", 1)]


def mean_under(law: Term, x: Term, g: Term) -> Term:
    """The mean of the term g, if the variable x has that law: a sum, a series or an integral."""
    facts = law_of(law)
    if facts.atoms:
        return total([chance * substitute(g, {x.name: value}) for value, chance in facts.atoms])
    index = fresh_variable(x.name, law, bind("sup", x.name, LINE, g))
    op = {"range": "sum", "onwards": "series", "interval": "integral"}[facts.support.op]
    return bind(op, index.name, facts.support, substitute(g, {x.name: index}) * facts.density(index))
