"""From all the premises that bear on a link to the few that it needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from proofcheck.certificate.schema import OWN, PROVIDED
from proofcheck.kernel.language.terms import Statement, Term
from proofcheck.prove.sums.shapes import beneath_guards

from .evaluation import is_close
from .models import Stray
from .premises import Premise, ranges_of
from .ranges import Range
from .screen import Sample, Screen, holds, is_modelled
from .shapes import names
from .side_conditions import weakened

_LONGEST = 8
_MOST_FACTS = 7
_CLOSELY = 2.5  # times the usual number of models


def consistent(screen: Screen, premises: list[Premise]) -> tuple[list[Premise], Sample]:
    """Without those that no model could be made to meet beside the closer ones, since they might prove anything."""
    premises = _with_room(_without_long_sums(screen, premises))
    if (sample := screen.sample(premises)).first is not None:
        return premises, sample
    kept = [it for it in premises if it.bound or it.role == OWN]
    sample = screen.sample(kept)
    for premise in [it for it in premises if it not in kept] if sample.first else ():
        if (trial := screen.sample([*kept, premise])).starts_from(sample):
            kept, sample = [*kept, premise], trial
            continue
        others = [it for it in kept if not _is_sign_for(it, premise)]  # the paper's word comes before a supplied sign
        if others != kept and (trial := screen.sample([*others, premise])).starts_from(None):
            kept, sample = [*others, premise], trial
    return [it for it in premises if it in kept], sample


def _is_sign_for(supplied: Premise, fact: Premise) -> bool:
    is_sign = supplied.role == PROVIDED and supplied.bound is not None and supplied.bound[1].is_bounded
    return is_sign and fact.role != PROVIDED and names(supplied.condition) <= names(fact.condition)


def _without_long_sums(screen: Screen, premises: list[Premise]) -> list[Premise]:
    """A model has no room for n == 1000 if a sum runs up to n. Few steps depend on it."""
    is_long = [it.bound and it.bound[0] in screen.world.lengths and it.bound[1].low > _LONGEST for it in premises]
    return [it for it, long in zip(premises, is_long) if not long or it.role == OWN]


def _with_room(premises: list[Premise]) -> list[Premise]:
    """Where the bounds on a name leave it no value, those that were supplied go, and if need be the paper's too."""
    for is_last in (False, True):
        empty = {name for name, allowed in ranges_of(premises).items() if allowed.is_empty}
        clashing = [it for it in premises if it.bound and it.bound[0] in empty and it.role != OWN]
        premises = [it for it in premises if it not in clashing or it.role != PROVIDED and not is_last]
    return premises


def without_goals(screen: Screen, premises: list[Premise], goals: Sequence[Statement]) -> list[Premise]:
    """What is still to be proved is no premise, however it is rearranged."""
    anywhere = screen.sample([premise for premise in premises if premise.bound])
    return [
        premise
        for premise in premises
        if premise.role in (OWN, PROVIDED)
        or not any(_is_equivalent(beneath_guards(premise.condition), goal.claim, anywhere) for goal in goals)
    ]


def _is_equivalent(condition: Term, goal: Term, sample: Sample) -> bool:
    if condition.op != "chain" or len(goal.sides) > 2 or names(condition) != names(goal):
        return False
    if (condition.sign == "==") != (goal.sign == "=="):
        return False
    ours, theirs = sample.gaps(condition, 3), sample.gaps(goal, 3)
    if not ours or len(ours) != len(theirs) or not all(ours) or not all(theirs):
        return condition is goal
    ratios = [a / b for a, b in zip(ours, theirs)]
    same_way = goal.sign == "==" or (ratios[0].real > 0) == (("<" in condition.sign) == ("<" in goal.sign))
    return same_way and all(is_close(ratio, ratios[0]) for ratio in ratios)


def needed_facts(screen: Screen, claim: Term, premises: list[Premise]) -> list[Premise] | None:
    """Of some ranked premises; None if the claim fails after all. Every bound and side condition is kept, for now."""
    fixed = [it for it in premises if it.bound or it.role in (OWN, PROVIDED) and not it.is_optional]
    waiting, chosen = [it for it in premises if it not in fixed], list[Premise]()
    while not (sample := screen.sample(fixed + chosen)).supports(claim, _CLOSELY):
        # A fact that the counterexample meets would not rule it out.
        model = sample.counterexample
        broken = [it for it in waiting if not (model and is_modelled(it.condition) and holds(it.condition, model))]
        if not broken:
            return None
        chosen.append(broken[0])
        waiting.remove(broken[0])
    for premise in reversed(chosen[:-1]):
        rest = [it for it in chosen if it is not premise]
        if screen.sample(fixed + rest).supports(claim, _CLOSELY):
            chosen = rest
    if len(chosen) > _MOST_FACTS:  # no step of a paper takes so many, and the models of so many are few and odd
        return None
    used = names(claim).union(*(names(it.condition) for it in premises if it in chosen or it.role == OWN))
    return [it for it in premises if it in chosen or it in fixed and names(it.condition) & used]


def needed_bounds(
    screen: Screen, claim: Term, premises: list[Premise], is_necessary: Callable[[Premise], bool]
) -> list[Premise]:
    """Each bound is broken in turn. A side condition that is needed is made as weak as it can be."""
    for premise in reversed([it for it in premises if it.role != OWN and it.bound]):
        if is_necessary(premise):
            continue
        place = premises.index(premise)
        rest = premises[:place] + premises[place + 1 :]
        if _does_without(screen, claim, rest, premise):
            premises = rest
            continue
        while premise.role == PROVIDED and (weaker := weakened(premise)):
            trial = [*rest[:place], weaker, *rest[place:]]
            if _is_same_range(trial, premises) or not _does_without(screen, claim, trial, premise):
                break
            premises, premise = trial, weaker
    return premises


def _is_same_range(premises: list[Premise], others: list[Premise]) -> bool:
    return ranges_of(premises) == ranges_of(others)


def _does_without(screen: Screen, claim: Term, rest: list[Premise], dropped: Premise) -> bool:
    assert dropped.bound
    name, allowed = dropped.bound
    beyond = ranges_of(rest).get(name, Range()) & allowed.outside()
    return beyond.is_empty or screen.sample(rest, Stray(name, beyond)).supports(claim, effort=1)
