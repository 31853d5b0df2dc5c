"""Linear inequalities between entropies, by Yeung's linear programme over instances of submodularity."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, body_at, rational, relation
from proofcheck.kernel.translation.surroundings import OUTCOME
from proofcheck.prove.plans import EVIDENT, Draft, Solver, attempt, is_evident
from proofcheck.prove.sums.prover import Limits, Prover
from proofcheck.prove.sums.shapes import Linear, aggregates_in, linear, ordered, outer_parts, swapped
from proofcheck.symbolic.simplify import collected, normal_form, without_sign

from .conditions import Citer, is_least_chance
from .facts import (
    CONSTANT,
    Fact,
    coarser,
    entropy_formula,
    facts_of_alphabets,
    facts_of_independence,
    guesses_in,
    has_law,
    shannon_facts,
)
from .variables import Dependence, entries_of, value_in

MAX_VARIABLES = 8
MAX_TRIES = 10


class _Form(NamedTuple):
    """Rational multiples of the entropies of closed sets of variables, and whatever else."""

    weights: dict[Hashable, fmpq]
    rest: Term


def _form(gap: Term, dependence: Dependence) -> _Form | None:
    parts = _split(gap)
    weights: dict[Hashable, fmpq] = defaultdict(fmpq)
    for weight, term in parts.pairs:
        if (number := literal(normal_form(weight))) is None:
            return None
        weights[dependence.closure(entries_of(value_in(term) or ZERO))] += number
    weights.pop(dependence.closure(()), None)
    return _Form({key: weight for key, weight in weights.items() if weight}, collected(parts.rest))


def _gap(link: Term) -> Term:
    small, _, large = ordered(link)
    return large - small


def _values(*terms: Term) -> list[Term]:
    return [value for term in aggregates_in(*terms) if (value := value_in(term))]


def _common_factor(gap: Term) -> Term:
    """Of the entropies, such as the 1/ln(M) of I(X; Y)/ln(M)."""
    _, scale = without_sign(collected(_split(gap).pairs[0][0]))
    return ONE if literal(scale) is not None else scale


def _split(gap: Term) -> Linear:
    return linear(gap, lambda term: value_in(term) is not None)


def _choices(gap: Term, facts: list[Fact], dependence: Dependence) -> Iterator[list[tuple[fmpq, Fact]]]:
    """Weights for some facts with which the entropies cancel. What else a fact brings may be of use, or a hindrance."""
    if (target := _form(gap, dependence)) is None:
        return
    usable = [(fact, form) for fact in facts if (form := _form(_gap(fact.link), dependence)) and form.weights]
    pure = [(fact, form) for fact, form in usable if form.rest is ZERO]
    stated = [(fact, form) for fact, form in usable if form.rest is ZERO or not fact.lemma]
    for allowed in (pure, stated)[: 1 + (stated != pure)]:
        yield from _cancelling(target.weights, allowed)
    for fact, form in sorted((it for it in usable if it not in stated), key=lambda it: it[0].cost):
        for weight in (fmpq(1), fmpq(-1))[: 1 + (fact.link.sign == "==")]:
            keys = {**target.weights, **form.weights}
            rest = {key: target.weights.get(key, 0) - weight * form.weights.get(key, 0) for key in keys}
            yield from ([(weight, fact), *others] for others in _cancelling(rest, stated))
    yield from _cancelling(target.weights, usable) if usable != stated else ()


def _cancelling(target: dict[Hashable, fmpq], allowed: list[tuple[Fact, _Form]]) -> Iterator[list[tuple[fmpq, Fact]]]:
    from proofcheck.prove.programmes.linear import combination

    free = [place for place, (fact, _) in enumerate(allowed) if fact.link.sign == "=="]
    weights = combination(target, [form.weights for _, form in allowed], free, [fact.cost for fact, _ in allowed])
    if weights is not None:
        yield [(weight, allowed[place][0]) for place, weight in weights.items()]


def _branches(link: Term) -> list[Term]:
    """The link with each value that a maximum, a minimum or an absolute value of entropies may take."""
    for part in outer_parts(link):
        if part.op in ("max", "min", "abs") and _values(part):
            values = (part.argument, -part.argument) if part.op == "abs" else part.args
            return [swapped(link, part, value) for value in values]
    return []


def by_shannon(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    goal = draft.goal
    if not _values(goal.conclusion) or "submodularity" not in prover.lemmas or goal.conclusion.sign == "!=":
        return None
    finest = next(filter(is_least_chance, goal.hypotheses), None)
    routine = prover.within(limits.without("entropies"))
    if finest is None:
        return None

    def again(part: Goal) -> Proof | None:
        return prover.scalar(part) if not _values(part.conclusion) else by_shannon(prover, prover.draft(part), limits)

    if proof := _by_formula(prover, draft.fork(), routine):
        return proof
    if goal.conclusion.sign == "==":
        halves = [relation(goal.conclusion.left, sign, goal.conclusion.right) for sign in ("<=", ">=")]
        trial = draft.fork()
        return trial.close(prover.scalar) if all(trial.have(half, again) for half in halves) else None
    if branches := _branches(goal.conclusion):
        trial = draft.fork()
        return trial.close(prover.scalar) if sum(trial.have(branch, again) for branch in branches) else None
    stated = [h for h in goal.hypotheses if h.op == "chain" and h.sign != "!=" and h.left is not h.right and _values(h)]
    independent = [body_at(it, OUTCOME) for h in goal.hypotheses if h.op == "independent" for it in h.args]
    discrete = set(entries_of(body_at(finest, OUTCOME).left.body.argument.right))
    others = [part for value in (*independent, *guesses_in(goal)) for part in entries_of(value) if part in discrete]
    dependence = Dependence(goal, [*_values(goal.conclusion, *stated), *others])
    if len(dependence.order) > MAX_VARIABLES:
        return None
    facts = [*map(Fact, stated), *shannon_facts(dependence), *facts_of_independence(goal, dependence)]
    facts += facts_of_alphabets(goal, dependence)
    if not (pairs := _split(_gap(goal.conclusion)).pairs):
        return None
    scale = _common_factor(_gap(goal.conclusion))
    gap = sum((collected(weight / scale) * term for weight, term in pairs), ZERO)
    for chosen in islice(_choices(gap, facts, dependence), MAX_TRIES):
        if proof := _combined(prover, draft.fork(), [*chosen, *_renamings(gap, chosen, dependence)], scale, routine):
            return proof
    return None


def _by_formula(prover: Prover, draft: Draft, routine: Solver) -> Proof | None:
    """The entropy of one variable whose law is given, as a sum over its alphabet."""
    goal, values = draft.goal, _values(draft.goal.conclusion)
    if len(values) != 1 or not (fact := entropy_formula(goal, values[0])) or not has_law(goal, values[0]):
        return None
    entropy = next(filter(value_in, aggregates_in(goal.conclusion)))
    if not draft.have(swapped(goal.conclusion, entropy, fact.link.right), routine):
        return None
    return draft.close(prover.scalar) if Citer(prover, goal).cite(draft, fact.lemma, dict(fact.values)) else None


def define(prover: Prover, draft: Draft, term: Term) -> bool:
    """An entropy that the statement does not write is finite too."""
    value = value_in(term)
    if value is None or "entropy-range" not in prover.lemmas or not any(map(is_least_chance, draft.goal.hypotheses)):
        return False
    return Citer(prover, draft.goal).cite(draft, "entropy-range", {"d": value})


def _renamings(gap: Term, chosen: list[tuple[fmpq, Fact]], dependence: Dependence) -> list[tuple[fmpq, Fact]]:
    """The programme took tuples that determine each other as one. These facts make up for the difference."""
    left_over: dict[Term, fmpq] = defaultdict(fmpq)
    for factor, term in [(fmpq(1), gap), *((-weight, _gap(fact.link)) for weight, fact in chosen)]:
        for weight, entropy in _split(term).pairs:
            left_over[value_in(entropy) or ZERO] += factor * (literal(normal_form(weight)) or 0)
    facts, of_nothing = [], fmpq(0)
    for value, weight in left_over.items():
        joint = dependence.joint(dependence.closure(entries_of(value)))
        if weight and value is not joint:
            facts.append((abs(weight), coarser(value, joint) if weight > 0 else coarser(joint, value)))
        of_nothing += weight if joint is ZERO else 0
    return [*facts, (-of_nothing, CONSTANT)] if of_nothing else facts


def _combined(
    prover: Prover, draft: Draft, chosen: list[tuple[fmpq, Fact]], scale: Term, routine: Solver
) -> Proof | None:
    """Add the facts up, and leave what then remains to the general search. Only if that will do are they cited."""
    start, citer = draft.goal, Citer(prover, draft.goal)
    total = sum((rational(weight) * _gap(fact.link) for weight, fact in chosen), ZERO)
    result = relation(total, ">=", ZERO)
    left_over = relation(scale * collected(_split(total).rest), "<=", collected(_split(_gap(start.conclusion)).rest))
    if collected(left_over.right - left_over.left) is not ZERO and not _settle(prover, draft, left_over, routine):
        return None
    rest, finite = draft.goal.assuming(result), [h for h in start.hypotheses if said_to_be_defined(h)]
    if (finish := _by_parts(total, [*finite, result], rest) or routine(rest)) is None:
        return None

    def added(goal: Goal, facts: list[tuple[fmpq, Fact]]) -> Proof | None:
        if not facts:
            return Proof("weaken", ((),), (EVIDENT,))
        inner, (_, fact) = prover.draft(goal), facts[-1]
        earlier = relation(goal.conclusion.left.left, ">=", ZERO)
        if not inner.have(earlier, lambda part: added(part, facts[:-1])):
            return None
        if fact.lemma and not citer.cite(inner, fact.lemma, dict(fact.values)):
            return None
        last = inner.goal.hypotheses[-1] if fact.lemma else fact.link
        return inner.close(lambda part: _by_parts(earlier.left, [earlier, last], part) or routine(part))

    return draft.finish(finish) if draft.have(result, lambda goal: added(goal, chosen)) else None


def _settle(prover: Prover, draft: Draft, fact: Term, routine: Solver) -> bool:
    """Of a probability, only that it is one is used, since a wrong choice of facts must fail quickly."""
    chances = [term for term in aggregates_in(fact) if term.body.op == "ind"]
    are_bounded = all(draft.have(Term("chain", (ZERO, chance, ONE), ("<=", "<=")), routine) for chance in chances)
    return are_bounded and draft.have(fact, prover.scalar if len(chances) == len(aggregates_in(fact)) else routine)


def _by_parts(part: Term, kept: Iterable[Term], goal: Goal) -> Proof | None:
    """From these hypotheses alone, the part is plainly not negative, and nor is the rest of the gap."""
    kept = tuple(dict.fromkeys(kept))
    proof = attempt(Goal(kept, goal.conclusion), "parts", part, by=lambda it: EVIDENT if is_evident(it) else None)
    return proof and Proof("weaken", (kept,), (proof,))
