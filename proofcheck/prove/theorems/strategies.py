"""When the library's theorems are tried on a goal."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.terms import ONE, ZERO, Term, bind, call, relation, subterms
from proofcheck.kernel.translation.core import core_of
from proofcheck.kernel.translation.surroundings import OUTCOMES
from proofcheck.prove.plans import Draft, is_evident
from proofcheck.prove.sums.prover import Limits, Prover, Strategy, Tactics
from proofcheck.prove.sums.shapes import aggregates_in, canonical, in_atom, ordered, replaced
from proofcheck.prove.sums.termwise import compare

from .bounds import MAX_COMBINATIONS, Bounder
from .estimates import LOWER, UPPER, Estimates
from .instances import Instance, written_with
from .literal import matches, verbatim

_ABOUT_CHANCES = re.compile(r"^P\(")
_ABOUT_SOME_TIME = re.compile(r"^P\(exists\(")
_ABOUT_MEANS = re.compile(r"\b(E|P|Var)\(")
_ABOUT_DENSITIES = re.compile(r"\b(integral|KL|TV)\(")
_ABOUT_SUMS = re.compile(r"^(?!.*\b(random|event)\b).*\b(integral|KL|TV|tuples|binomial)\(")


def _is_bounded_by_a_theorem(term: Term) -> bool:
    if term.op == "sum":
        return term.body.op == "mul" and any(factor.op == "exp" for factor in term.body.args)
    return term.op == "integral" and term.domain.op == "space" and term.body.op in ("ind", "exp", "maximum")


def _wanted(goal: Goal) -> Iterator[tuple[Term, int]]:
    """The probabilities and means of the conclusion, each with the side on which a bound would serve."""
    small, sign, large = ordered(goal.conclusion)
    for side, direction in ((small, UPPER), (large, LOWER)) if sign in ("<=", "<") else ():
        for term in filter(_is_bounded_by_a_theorem, aggregates_in(side)):
            weights = [Estimates.under(goal, term).sign(weight) for weight, _ in in_atom(side, term).pairs]
            yield term, -direction if -1 in weights else direction


def by_bounds(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Put a theorem's bound for each probability. Only if that would do are the theorem's conditions proved."""
    goal, bounder = draft.goal, Bounder(prover, limits)
    if not prover.lemmas or not (wanted := list(_wanted(goal))):
        return None
    options = [[(term, side, bound) for bound in bounder.of(goal, term, side)] for term, side in wanted]
    choices = list(islice(product(*filter(None, options)), 2 * MAX_COMBINATIONS)) if any(options) else []
    tables = [{canonical(term): bound.value for term, _, bound in choice} for choice in choices]
    trials = [(replaced(goal.conclusion, table), choice) for table, choice in zip(tables, choices)]
    # A bound that the goal writes as it is comes first, and then those with no moments left in them.
    trials.sort(key=lambda it: (not is_evident(Goal(goal.hypotheses, it[0])), bool(aggregates_in(it[0]))))
    for bounded, choice in trials:
        trial = draft.fork()
        if not trial.have(bounded, prover.within(limits.aside("theorems", "literal theorems"))):
            continue
        facts = [(relation(term, "<=" if side == UPPER else ">=", bound.value), bound) for term, side, bound in choice]
        if all(trial.have(fact, bound.prove) for fact, bound in facts) and (proof := trial.close(bounder.routine)):
            return proof
    return None


def _by_matches(prover: Prover, draft: Draft, limits: Limits, names: list[str]) -> Proof | None:
    """What the theorem would give is supposed first, since its conditions cost more than the rest."""
    routine = Bounder(prover, limits.aside()).routine
    for name in names:
        with suppress(Rejected):
            for values in matches(core_of(prover.lemmas[name]), draft.goal) if not prover.exhausted else ():
                instance, trial = Instance(name, values), draft.fork()
                suffices = routine(draft.goal.assuming(instance.claim(prover.lemmas)))
                if suffices and instance.cite(trial, routine) and (proof := trial.close(routine)):
                    return proof
    return None


def as_it_stands(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """The goal is a theorem of the library, but for the names. A quick try does not wait for them all to be read."""
    goal = draft.goal
    is_thorough = limits == Limits() and prover.most_goals == float("inf")
    if not is_thorough or not aggregates_in(goal.conclusion) or said_to_be_defined(goal.conclusion):
        return None
    routine = Bounder(prover, limits.aside("verbatim")).routine
    is_random = OUTCOMES in subterms(goal.conclusion)
    for name in written_with(prover.lemmas, _ABOUT_MEANS if is_random else _ABOUT_SUMS):
        with suppress(Rejected):
            for values in verbatim(core_of(prover.lemmas[name]), goal):
                trial = draft.fork()
                if Instance(name, values).cite(trial, routine) and (proof := trial.close(routine)):
                    return proof
    return None


def by_maximal_theorems(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    """Ville's and Freedman's inequalities and their like, whose events no other strategy can bound."""
    chances = [(term, side) for term, side in _wanted(draft.goal) if term.body.op == "ind"]
    has_structure = any(part.op in ("conditional", "independent_family") for part in subterms(*draft.goal.hypotheses))
    if not chances or not has_structure:
        return None

    def by_theorem(goal: Goal) -> Proof | None:
        names = written_with(prover.lemmas, _ABOUT_SOME_TIME)
        return as_it_stands(prover, prover.draft(goal), limits) or _by_matches(
            prover, prover.draft(goal), limits, names
        )

    for chance, other in ((term, it) for term, side in chances if side == UPPER for it in _at_some_time(term)):
        trial, restated = draft.fork(), replaced(draft.goal.conclusion, {canonical(chance): other})
        is_larger = prover.define(trial, other) and compare(prover, trial, ((-ONE, chance), (ONE, other)), "<=")
        if is_larger and trial.have(restated, by_theorem) and (proof := trial.close(prover.scalar)):
            return proof
    return _by_matches(prover, draft, limits, written_with(prover.lemmas, _ABOUT_CHANCES))


def _at_some_time(chance: Term) -> Iterator[Term]:
    """Of an event about a running maximum, or about some time from 1 on: larger ones, as the theorems write them."""
    event = chance.body.argument
    if event.op == "chain" and len(event.sides) == 2 and event.sign[0] in "<>":
        level, _, top = ordered(event)
        if top.op == "maximum" and top.index not in level.free:
            event = bind("exists", top.index, top.domain, relation(top.body, ">=", level))
    if event.op == "exists" and event.domain.op == "range" and event.domain.lower in (ZERO, ONE):
        for first in dict.fromkeys([event.domain.lower, ZERO]):
            wider = bind("exists", event.index, call("range", first, event.domain.upper), event.body)
            if wider is not chance.body.argument:
                yield bind("integral", chance.index, chance.domain, call("ind", wider))


def by_any_theorem(prover: Prover, draft: Draft, limits: Limits) -> Proof | None:
    aggregates = aggregates_in(draft.goal.conclusion)
    if not aggregates or limits.under or limits.thrifty:
        return None
    is_random = any(term.op == "integral" and term.domain is OUTCOMES for term in aggregates)
    return _by_matches(
        prover, draft, limits, written_with(prover.lemmas, _ABOUT_MEANS if is_random else _ABOUT_DENSITIES)
    )


TACTICS = Tactics(
    openings=[Strategy("verbatim", as_it_stands)],
    strategies=[Strategy("theorems", by_bounds), Strategy("literal theorems", by_maximal_theorems)],
    last_resorts=[Strategy("literal theorems", by_any_theorem)],
)
