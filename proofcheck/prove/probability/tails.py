"""Bounds on the chance that a term passes a threshold: Markov's, Chebyshev's, Cantelli's and Chernoff's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.kernel.language.conditions import negation
from proofcheck.kernel.language.functions import derivative, exp, literal
from proofcheck.kernel.language.terms import ONE, OO, ZERO, Term, bind, call, interval, relation, subterms
from proofcheck.prove.plans import Solver
from proofcheck.prove.sums.shapes import isolated, ordered
from proofcheck.symbolic.simplify import build, collected, folded

from .inequalities import Facts
from .moments import Moments
from .recall import clauses
from .shapes import combination, means_in, polynomial
from .steps import aside

NOT_NEGATIVE = interval(ZERO, OO, ("<=", "<"))


class Tail(NamedTuple):
    """Wherever the flag is 1, and not 0, the term is at least the threshold."""

    flag: Term
    term: Term
    threshold: Term


def tails_in(moments: Moments) -> Iterator[Tail]:
    """Each written event, and its complement."""
    for flag in moments.units:
        if flag.op == "ind" and flag.argument.op == "chain" and len(flag.argument.sides) == 2:
            low, sign, high = ordered(flag.argument)
            pairs = [(weight, unit.term) for weight, unit in polynomial(high - low, moments.outcome.name)]
            term = combination(pair for pair in pairs if pair[1] is not ONE)
            threshold = collected(-combination(pair for pair in pairs if pair[1] is ONE))
            inside, outside = (ONE - flag, flag) if sign == "!=" else (flag, ONE - flag)
            yield Tail(inside, term, threshold)
            yield Tail(inside if sign in ("==", "!=") else outside, build("neg", term), build("neg", threshold))


def markov(moments: Moments) -> Facts:
    """In the tail, a monotone function of the term is beyond its value at the threshold."""
    for flag, term, threshold in tails_in(moments):
        pairs = polynomial(term, moments.outcome.name)
        part, edge = (pairs[0][1].term, collected(threshold / pairs[0][0])) if len(pairs) == 1 else (term, threshold)
        if part.op == "abs" and literal(pairs[0][0]) != -1 and moments.is_integrable(part.argument**2):
            yield moments.expect(part.argument**2 - edge**2 * flag)
        for body in (body for body in moments.everything if body.op != "ind"):
            value = moments.at(body, part, edge) or (
                moments.at(body, part.argument, edge) if part.op == "abs" else None
            )
            for sign, end in zip((ONE, -ONE), moments.ends(body)) if value else ():
                if value and end and moments.clerk.define(draft := moments.beside_ends(body), value):
                    step = build("sub", body, end) - build("sub", value, end) * flag
                    yield moments.expect(build("mul", sign, step), draft)


def excesses(moments: Moments) -> Facts:
    """The term is above the threshold in the tail, so the two are correlated."""
    for flag, term, threshold in tails_in(moments):
        if moments.is_written(term * flag) and moments.is_integrable(term * flag):
            yield moments.expect((term - threshold) * flag)
            if moments.is_written(term):
                yield moments.expect((term - threshold) * (flag - moments.mean(flag)))


def unions(moments: Moments) -> Facts:
    """The union bound, for an event that some member does something, or that all do."""
    for flag in (body for body in moments.bodies if body.op == "ind"):
        event = flag.argument
        if event.op == "chain" and event.left.op in ("maximum", "minimum") and event.sign[0] in "<>":
            is_any = (event.left.op == "maximum") == (event.sign[0] == ">")
            each = relation(event.left.body, event.sign, event.right)
            event = bind("exists" if is_any else "all", event.left.index, event.left.domain, each)
        if event.op in ("exists", "all") and event.domain.op in ("range", "space"):
            some, flag = (event, flag) if event.op == "exists" else (negation(event), ONE - flag)
            yield moments.expect(bind("sum", some.index, some.domain, call("ind", some.body)) - flag)


def cantelli(moments: Moments) -> Facts:
    """By the parabola that is tight for the extreme law, on two points. It also gives Paley and Zygmund's bound."""
    clerk = moments.clerk
    for flag, term, threshold in tails_in(moments):
        mean = moments.mean(term)
        if "abs" in (part.op for part in subterms(term)) or not moments.is_integrable(term, term**2):
            continue
        draft, spread = aside(moments.draft), moments.mean((term - mean) ** 2)
        d, v = moments.parameter("d_"), moments.parameter("v_")
        if not clerk.define(draft, spread) or not moments.follows(draft, relation(ZERO, "<=", gap := threshold - mean)):
            continue
        body = (d * (term - threshold + d) + v) ** 2 - (d**2 + v) ** 2 * flag
        if not moments.non_negative(draft, (term - mean) ** 2):
            continue
        if not (fact := moments.non_negative(draft, body, [(d, NOT_NEGATIVE, gap), (v, NOT_NEGATIVE, spread)])):
            continue
        chance = moments.mean(flag)
        value = spread * (gap**2 + spread) - (gap**2 + spread) ** 2 * chance
        forms = [moments.expander(draft, own) for own in (fact.right, value)] if clerk.define(draft, chance) else []
        if forms and clerk.chain(draft, ZERO, fact.right, *forms, value, signs=("<=", "==", "==", "=="), sign="<="):
            given = [relation(ZERO, "<=", own) for own in (spread, gap, value)]
            claim = relation(chance * (gap**2 + spread), "<=", spread)
            if clerk.lemma(draft, given, claim, [chance, gap, spread]):
                yield moments.kept(draft.fork(), claim) + moments.kept(draft.fork(), given[0])


def chernoff(moments: Moments, link: Term, by: Solver) -> Facts:
    """If the bound is exp(-f(t)) at the threshold t, the best exponent is f'(t). What is left is a bound on a mean."""
    low, sign, high = ordered(link)
    has_exponentials = any(part.op in ("exp", "pow") for part in subterms(link))
    for flag, term, threshold in (
        tails_in(moments) if sign == "<=" and has_exponentials and _knows_laws(moments) else ()
    ):
        chances = [mean for mean in means_in(link) if mean.body.op == "ind"]
        if len(chances) != 1 or (value := isolated(high - low, chances[0], ZERO)) is None:
            return
        bound = collected(value if flag.op == "ind" else ONE - value)
        sides = [term.argument, -term.argument] if term.op == "abs" else [term]
        for rate in _rates(bound, threshold):
            yield _by_exponent(moments, flag, [side - threshold for side in sides], rate, bound, by)


def _knows_laws(moments: Moments) -> bool:
    hypotheses = moments.draft.goal.hypotheses
    about_exponentials = (c for c in clauses(hypotheses, "chain") if any(m.body.op == "exp" for m in means_in(c.link)))
    return bool(clauses(hypotheses, "distributed", "independent", "independent_family")) or any(about_exponentials)


def _rates(bound: Term, threshold: Term) -> list[Term]:
    names = [name for name in sorted(threshold.free & bound.free) if not means_in(bound, threshold)]
    rates = (-derivative(bound, name) / bound / derivative(threshold, name) for name in names)
    return list(dict.fromkeys(collected(folded(rate)) for rate in rates))[:2]


def _by_exponent(moments: Moments, flag: Term, excesses: list[Term], rate: Term, bound: Term, by: Solver) -> list[Term]:
    clerk, draft = moments.clerk, aside(moments.draft)
    if not (clerk.define(draft, rate) and draft.have(relation(ZERO, "<=", rate), clerk.sign)):
        return []
    share = collected(bound / len(excesses))
    means = [moments.mean(exp(rate * excess)) for excess in excesses]
    bounds = [relation(mean, "<=", share) for mean in means]
    if not all(draft.have(own, by) for own in bounds):
        return []
    fact = moments.non_negative(draft, combination((ONE, mean.body) for mean in means) - flag)
    found = moments.kept(draft.fork(), fact)
    return found and found + [own for each in bounds for own in moments.kept(draft.fork(), each)]
