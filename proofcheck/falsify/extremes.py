"""Where random points never land: far out, on the faces where something vanishes, and just off those faces."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

from flint import arb

from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, PI, Term, rational, subterms, variable
from proofcheck.numeric.evaluator import HIGH, Gauge, Position
from proofcheck.numeric.numbers import TEN
from proofcheck.numeric.problem import Problem, guards
from proofcheck.numeric.regions import chart_of
from proofcheck.symbolic.algebra import build, tidy

from .search import Hunt
from .simple import random_position, simple_positions
from .witness import replaced

RUNGS = (12, 30, 75, 200, 600, 2000, 1e4, 1e6, 1e9)


def explore(hunt: Hunt, gauge: Gauge, samples: int, work: int) -> list[arb]:
    """Descend each link from the best of a few points. Returns each link's largest slack among them."""
    positions = list(simple_positions(gauge, hunt.random, samples // 2))
    positions += [random_position(gauge.chart, hunt.random, 1.5) for _ in range(samples // 2) if gauge.chart.axes]
    largest = []
    for link in gauge.problem.links:
        slacks = [(hunt.slack(gauge, position, link.slack()), position) for position in positions]
        slacks = sorted((pair for pair in slacks if pair[0] < HIGH), key=lambda pair: pair[0])
        largest.append(slacks[len(slacks) * 3 // 4][0] if slacks else HIGH)
        loose = (position for slack, position in slacks if not slack.is_zero())
        for start in islice(filter(None, map(gauge.loosened, loose)), 2 if work else 0):
            hunt.descend(gauge, start, link, True, work // 2)
    return largest


def go_far(hunt: Hunt, gauge: Gauge, base: Position, work: int) -> None:
    """Take each variable, then all, towards each end. Where the slack fades there, hold it and move the others."""
    limit, axes = gauge.tally.work + work, range(len(base))
    deep = 25 + 5 * gauge.problem.digits
    paths = [(moved, side) for moved in [[k] for k in axes[:8]] + [list(axes)] * (len(base) > 1) for side in (-1, 1)]
    fading = []
    for link in (link for link in gauge.problem.links if link.sign != "=="):
        for moved, side in paths:
            ladder = []
            for rung in sorted({*RUNGS, deep}):
                position = [arb(side * rung) if k in moved else s for k, s in enumerate(base)]
                before = gauge.tally.work
                ladder.append((hunt.slack(gauge, position, link.slack()), rung, position))
                if gauge.tally.work - before > work // (2 * len(paths)):
                    break
            slack, rung, position = min(ladder, key=lambda step: step[0])
            if slack < 0.5 and not slack.is_zero() and rung < ladder[-1][1]:  # it dips, and comes up again
                hunt.descend(gauge, position, link, True, work // 20)
            fading += [(link, position, moved) for slack, rung, position in ladder if rung == deep and slack < HIGH]
    for link, position, moved in fading:
        if len(moved) < len(base) and gauge.tally.work < limit:
            hunt.descend(gauge, position, link, True, max(work // len(fading), work // 6), frozen=moved)
    for _ in range(60 if len(base) > 1 else 0):
        if gauge.tally.work < limit:
            position = random_position(gauge.chart, hunt.random, 1.5)
            for index in hunt.random.sample(axes, 2):
                position = replaced(
                    position, index, arb(hunt.random.choice((-1, 1)) * 1500 ** hunt.random.uniform(0.4, 1))
                )
            hunt.read(gauge, position)


def _landmarks(term: Term) -> list[Term]:
    """Terms at whose zeros this one vanishes, bends or jumps."""
    a, b = (term.args[0], term.args[-1]) if term.args else (term, term)
    match term.op:
        case "kl" | "rel_entr":
            return [a - b]
        case "min" | "max":
            return [x - y for x, y in combinations(term.args[:4], 2)]
        case "abs":
            return [a]
        case "pow":
            return [a] if literal(b) is not None else [a - 1, b, b - 1]
        case "floor" | "ceil":
            return [a - k for k in (1, 0, 2, 3, 10)]
        case "ln" | "log2" | "gamma" | "factorial":
            return [a - 1] if term.op in ("ln", "log2") else [a, a + 1, a + 2]
        case "sin" | "cos" | "tan":
            return [a, a - PI / 2, a - PI]
        case "exp" | "sinh" | "cosh" | "tanh" | "atan" | "erf" | "asin" | "atanh" | "asinh":
            return [a]
    return []


def faces(problem: Problem) -> Iterator[Term]:
    """Terms whose zeros are worth a visit, the likeliest first."""
    gaps = [link.gap for link in problem.links]
    names = [variable(name) for name in problem.keys][:6]
    found = [guard.gap for guard in guards(*gaps) if guard.strict] + [link.gap for link in problem.links if link.strict]
    found += [landmark for term in list(subterms(*gaps))[::-1] for landmark in _landmarks(term)]
    found += [fact.gap for fact in problem.conditions if fact.sign == "!="]
    found += [x - y for x, y in combinations(names, 2)] + names + [x - ONE for x in names]
    return (face for face in dict.fromkeys(map(tidy, found)) if face.free)


def visit_faces(hunt: Hunt, main: Gauge, work: int) -> None:
    """Try each face. Beside one on which a link is tight, or the claim has no value, the slack's leading term rules."""
    problem, limit, seen = main.problem, main.tally.work + work, {main.chart}
    close: list[Term] = []
    for face in faces(problem):
        for branch in (1, -1):
            if main.tally.work > limit - work // 2:
                break
            main.tally.spend(8 * main.cost)
            if (chart := chart_of(problem, (face,), branch)) in seen or len(chart.axes) >= len(main.chart.axes):
                continue
            seen.add(chart)
            slacks = explore(hunt, Gauge(chart, main.tally), 10, work // 40)
            if branch == 1:
                tight = any(slack < 1e-20 for slack, link in zip(slacks, problem.links) if link.sign != "==")
                close.insert(0 if tight else len(close), face) if tight or len(chart.axes) < 2 else None
    for face in close:
        for depth in (12 + 2 * problem.digits, 2 + problem.digits // 2):
            for offset in (TEN ** rational(-depth), -(TEN ** rational(-depth))):
                if main.tally.work < limit:
                    main.tally.spend(8 * main.cost)
                    beside = chart_of(problem, (build("sub", face, offset),))
                    explore(hunt, Gauge(beside, main.tally), 8, work // 5)
