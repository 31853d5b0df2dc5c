"""Where random points never land: far out, on and beside the faces where something vanishes, and where those meet."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations, islice

from flint import arb

from proofcheck.kernel.language.functions import definition, literal
from proofcheck.kernel.language.terms import ONE, PI, Term, rational, subterms, variable
from proofcheck.numeric.coordinates import HIGH, Position, replaced
from proofcheck.numeric.evaluator import Evaluator
from proofcheck.numeric.faces import carried, faces_at, subsets_to_try
from proofcheck.numeric.facts import Fact, guards
from proofcheck.numeric.numbers import TEN
from proofcheck.numeric.problem import Problem
from proofcheck.numeric.regions import region_of
from proofcheck.symbolic.simplify import build, folded

from .search import PointSearch
from .simple import random_position, simple_positions

DISTANCES = (12, 30, 75, 200, 600, 2000, 1e4, 1e6, 1e9)


def explore(search: PointSearch, evaluator: Evaluator, samples: int, work: int) -> list[arb]:
    """Descend each link from the best of a few points. Returns each link's largest slack among them."""
    positions = list(simple_positions(evaluator, search.random, samples // 2))
    positions += [
        random_position(evaluator.region, search.random, 1.5) for _ in range(samples // 2) if evaluator.region.axes
    ]
    largest = []
    for link in evaluator.problem.links:
        slacks = [(search.slack(evaluator, position, link.slack()), position) for position in positions]
        slacks = sorted((pair for pair in slacks if pair[0] < HIGH), key=lambda pair: pair[0])
        largest.append(slacks[len(slacks) * 3 // 4][0] if slacks else HIGH)
        loose = (position for slack, position in slacks if not slack.is_zero())
        for start in islice(filter(None, map(evaluator.movable, loose)), 2 if work else 0):
            search.descend(evaluator, start, link, True, work // 2)
    return largest


def visit_limits(search: PointSearch, evaluator: Evaluator, base: Position, work: int) -> None:
    """Take each variable, then all, towards each end. Where the slack fades there, hold it and move the others."""
    limit, axes = evaluator.tally.work + work, range(len(base))
    deep = 25 + 5 * evaluator.problem.digits
    paths = [(moved, side) for moved in [[k] for k in axes[:8]] + [list(axes)] * (len(base) > 1) for side in (-1, 1)]
    fading = []
    for link in (link for link in evaluator.problem.links if link.sign != "=="):
        for moved, side in paths:
            probes = []
            for distance in sorted({*DISTANCES, deep}):
                position = [arb(side * distance) if k in moved else s for k, s in enumerate(base)]
                before = evaluator.tally.work
                probes.append((search.slack(evaluator, position, link.slack()), distance, position))
                if evaluator.tally.work - before > work // (2 * len(paths)):
                    break
            slack, distance, position = min(probes, key=lambda step: step[0])
            if slack < 0.5 and not slack.is_zero() and distance < probes[-1][1]:  # it dips, and comes up again
                search.descend(evaluator, position, link, True, work // 20)
            fading += [
                (link, position, moved) for slack, distance, position in probes if distance == deep and slack < HIGH
            ]
    for link, position, moved in fading:
        if len(moved) < len(base) and evaluator.tally.work < limit:
            search.descend(evaluator, position, link, True, max(work // len(fading), work // 6), frozen=moved)
    for _ in range(60 if len(base) > 1 else 0):
        if evaluator.tally.work < limit:
            position = random_position(evaluator.region, search.random, 1.5)
            for index in search.random.sample(axes, 2):
                position = replaced(
                    position, index, arb(search.random.choice((-1, 1)) * 1500 ** search.random.uniform(0.4, 1))
                )
            search.evaluate(evaluator, position)


def _special_zeros(term: Term) -> list[Term]:
    """Terms at whose zeros this one vanishes, bends or jumps."""
    match term.op:
        case "kl" | "rel_entr":
            return [term.left - term.right]
        case "chain":
            return [term.left - term.right]
        case "min" | "max":
            return [x - y for x, y in combinations(term.args[:4], 2)]
        case "abs" | "sinh" | "cosh" | "tanh" | "erf" | "atanh" | "asinh":
            return [term.argument]
        case "pow" if literal(term.exponent) is not None:
            return [term.base]
        case "pow":
            return [term.base - 1, term.exponent, term.exponent - 1]
        case "floor" | "ceil":
            return [term.argument - k for k in (1, 0, 2, 3, 10)]
        case "gamma":
            return [term.argument + k for k in (0, 1, 2, -1)]
        case "sin" | "cos":
            return [term.argument, term.argument - PI / 2, term.argument - PI]
    if term.operator.values:
        return [term.argument - term.operator.values[0][0]]
    if meaning := definition(term):
        given = set(subterms(*term.args))
        return [zero for part in subterms(meaning) if part not in given for zero in _special_zeros(part)]
    return []


def faces(problem: Problem) -> Iterator[Term]:
    """Terms whose zeros are worth a visit, the likeliest first."""
    gaps = [link.gap for link in problem.links]
    names = [variable(name) for name in problem.keys][:6]
    found = [guard.gap for guard in guards(*gaps) if guard.strict] + [link.gap for link in problem.links if link.strict]
    found += [zero for term in list(subterms(*gaps))[::-1] for zero in _special_zeros(term)]
    found += [fact.gap for fact in problem.conditions if fact.sign == "!="]
    found += [x - y for x, y in combinations(names, 2)] + names + [x - ONE for x in names]
    return (face for face in dict.fromkeys(map(folded, found)) if face.free)


def visit_faces(search: PointSearch, main: Evaluator, work: int) -> None:
    """Try each face. Beside one on which a link is tight, or the claim has no value, the slack's leading term rules."""
    problem, limit, seen = main.problem, main.tally.work + work, {main.region}
    close: list[Term] = []
    for face in faces(problem):
        for branch in (1, -1):
            if main.tally.work > limit - work // 2:
                break
            main.tally.spend(8 * main.cost)
            if (region := region_of(problem, (face,), branch)) in seen or len(region.axes) >= len(main.region.axes):
                continue
            seen.add(region)
            slacks = explore(search, Evaluator(region, main.tally), 10, work // 40)
            if branch == 1:
                tight = any(slack < 1e-20 for slack, link in zip(slacks, problem.links) if link.sign != "==")
                if tight or len(region.axes) < 2:
                    close.insert(0 if tight else len(close), face)
    for face in close:
        for depth in (12 + 2 * problem.digits, 2 + problem.digits // 2):
            for offset in (TEN ** rational(-depth), -(TEN ** rational(-depth))):
                if main.tally.work < limit:
                    main.tally.spend(8 * main.cost)
                    beside = region_of(problem, (build("sub", face, offset),))
                    explore(search, Evaluator(beside, main.tally), 8, work // 5)


def follow_corners(search: PointSearch, main: Evaluator, position: Position, link: Fact, work: int) -> None:
    """Where a descent stalls because several faces meet, descend along them, for as long as that gains."""
    limit = main.tally.work + work
    descent = search.descend(main, position, link, True, work // 10)
    position, least = descent.position, descent.value
    while search.floor(main) < least < HIGH and main.tally.work < limit:
        faces = faces_at(main, position, min(max(float(least), 1e-6), 0.05))
        for chosen in subsets_to_try(faces):
            main.tally.spend(8 * main.cost)
            along = Evaluator(region_of(main.problem, chosen), main.tally)
            start = carried(position, main, along, math.inf if len(chosen) == len(faces) else 6)
            if start is not None and main.tally.work < limit:
                descent = search.descend(along, start, link, True, work // 10)
                if descent.value < 0.99 * least and (back := carried(descent.position, along, main)):
                    position, least = back, descent.value
                    break
        else:
            return
