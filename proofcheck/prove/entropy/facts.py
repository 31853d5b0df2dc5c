"""Linear facts about entropies, each an instance of a lemma."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import ZERO, Term, bind, body_at, call, relation, subterms, variable
from proofcheck.kernel.translation.probability import OTHER, at_outcome
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES, expectation
from proofcheck.prove.theorems.estimates import LOWER, UPPER, Estimates

from .variables import Dependence, Variables, entries_of, entropy_of


class Fact(NamedTuple):
    link: Term
    lemma: str = ""  # none for a hypothesis
    values: tuple[tuple[str, Term], ...] = ()
    cost: float = 0.1  # for the linear programme, which looks for the cheapest proof


def _fact(link: Term, lemma: str, cost: float = 1, **values: Term) -> Fact:
    return Fact(link, lemma, tuple(values.items()), cost)


def submodular(a: Term, b: Term, c: Term, d: Term) -> Fact:
    """Each of a and b determines c, and together they are d."""
    link = relation(entropy_of(d) + entropy_of(c), "<=", entropy_of(a) + entropy_of(b))
    return _fact(link, "submodularity", a=a, b=b, c=c, d=d)


def coarser(fine: Term, coarse: Term) -> Fact:
    return submodular(fine, fine, coarse, fine)


CONSTANT = _fact(relation(entropy_of(ZERO), "==", ZERO), "constant-entropy", c=ZERO)


def shannon_facts(dependence: Dependence) -> Iterator[Fact]:
    for a, b, c in dict.fromkeys(dependence.elementary()):
        yield submodular(*map(dependence.joint, (a, b, c, dependence.closure(a | b))))


def facts_of_independence(goal: Goal, dependence: Dependence) -> Iterator[Fact]:
    """Each of some independent variables shares nothing with those before it."""
    for hypothesis in (it for it in goal.hypotheses if it.op == "independent"):
        groups = [[*entries_of(body_at(mapping, OUTCOME))] for mapping in hypothesis.args]
        earlier: Variables = frozenset()
        for group in groups:
            own = dependence.closure(group).intersection(dependence.order)
            if earlier and own:
                a, b, d = map(dependence.joint, (dependence.closure(earlier), own, dependence.closure(earlier | own)))
                link = relation(entropy_of(d), "==", entropy_of(a) + entropy_of(b))
                yield _fact(link, "independent-entropies", a=a, b=b, d=d)
            earlier |= own


def entropy_formula(goal: Goal, x: Term) -> Fact | None:
    at = Estimates(goal, OUTCOMES, OUTCOME)
    m, n = at.span(x)
    if m is None or n is None:
        return None
    k = variable("k")
    mass = bind("integral", OTHER.name, OUTCOMES, call("ind", relation(at_outcome(x, OTHER), "==", k)))
    mass = next((value for value in at.stated(mass, UPPER) if value in at.stated(mass, LOWER)), mass)
    formula = -bind("sum", k.name, call("range", m, n), call("rel_entr", mass, 1))
    return _fact(relation(entropy_of(x), "==", formula), "entropy-formula", 100, a=x, m=m, n=n, p=mass)


def has_law(goal: Goal, x: Term) -> bool:
    """Whether the hypotheses name its law, or give the chances of its values."""
    named = [h.left for h in goal.hypotheses if h.op == "distributed" and h.right.sort == LAW]
    return x in [body_at(mapping, OUTCOME) for mapping in named] or any(
        x in part.body.argument.sides for part in subterms(*goal.hypotheses) if _is_chance_of_a_tie(part)
    )


def facts_of_alphabets(goal: Goal, dependence: Dependence) -> Iterator[Fact]:
    """About the variables that lie between two integers."""
    at = Estimates(goal, OUTCOMES, OUTCOME)
    errors = [part.body.argument for part in subterms(goal.conclusion, *goal.hypotheses) if _is_chance_of_a_tie(part)]
    is_sharp = any(part.op in ("h", "rel_entr") for part in subterms(goal.conclusion))
    for x in dependence.order:
        m, n = at.span(x)
        if m is None or n is None:
            continue
        yield _fact(relation(entropy_of(x), "<=", call("ln", n - m + 1)), "alphabet-size", 10, a=x, m=m, n=n)
        yield from filter(None, [entropy_formula(goal, x)])
        for guess in {side: None for error in errors if x in error.sides for side in error.sides if side is not x}:
            error, both = expectation(call("ind", relation(x, "!=", guess))), call("list", x, guess)
            bound = call("h", error) + error * call("ln", n - m)
            link = relation(entropy_of(both) - entropy_of(guess), "<=", bound)
            yield _fact(link, "fano-classical", 1 if is_sharp else 2, a=x, c=guess, d=both, m=m, n=n)
            weaker = relation(link.left, "<=", call("ln", 2) + error * call("ln", n - m + 1))
            yield _fact(weaker, "fano-classical-weak", 2 if is_sharp else 1, a=x, c=guess, d=both, m=m, n=n)


def _is_chance_of_a_tie(term: Term) -> bool:
    is_chance = term.op == "integral" and term.index == OUTCOME.name and term.body.op == "ind"
    return is_chance and term.body.argument.label in (("==",), ("!=",))


def guesses_in(goal: Goal) -> list[Term]:
    """The variables that the goal compares with others, as Fano's inequality does."""
    ties = filter(_is_chance_of_a_tie, subterms(goal.conclusion, *goal.hypotheses))
    return [side for tie in ties for side in tie.body.argument.sides]
