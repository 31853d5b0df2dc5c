"""Random rule applications: a rule that accepts a goal which fails at a point must leave a goal that fails."""

from contextlib import suppress
from fractions import Fraction

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.replay import LEMMA_RULES, RULES, subgoals

from . import chance, drawing, oracle, structures
from .arguments import LEMMAS, junk
from .arguments import MAKERS as PLAIN_MAKERS
from .drawing import Model, expect
from .oracle import NoValue, Unsure

MAKERS = PLAIN_MAKERS | structures.MAKERS | chance.MAKERS
ALONG_A_LINE = ("monotone", "hill", "critical")


def _line(bounds, name, at):
    """Values of a variable across its interval, crowded towards the point and both ends."""
    here, found = at[name], {at[name]}
    for side in (1, -1):
        ends = [oracle.value(b.args[side > 0], at) for b in bounds if name in b.args[side < 0].free]
        reach = min((abs(end - here) for end in ends), default=None)
        if reach is None:
            steps = [Fraction(k, 8) for k in range(40)] + [Fraction(3, 2) ** k for k in range(-20, 60)]
        else:
            near = [Fraction(1, 2**k) for k in range(6, 60, 2)]
            steps = [reach * t for t in (*near, *(Fraction(k, 48) for k in range(49)), *(1 - t for t in near))]
        found |= {here + side * step for step in steps}
    return sorted(found)


def places(step, at):
    """The points at which a step's goals must hold for its own goal to hold at this one."""
    arguments = step.arguments
    if step.rule in ALONG_A_LINE:
        return [at, *(at | {arguments[0].label: x} for x in _line(arguments[1], arguments[0].label, at))]
    if step.rule in ("fix", "induction", "obtain"):
        name = arguments[step.rule == "obtain"].label
        return [at, *(at | {name: Fraction(k)} for k in range(-8, 14))]
    if step.rule == "instance":
        with suppress(NoValue):
            return [at, at | {x.label: oracle.value(term, at) for x, term in arguments[2]}]
    return [at]


def _at_minima(goal, name, points):
    """The goal that `critical` leaves holds only where the slope is 0, so look there, to 60 bits."""
    *others, flat, _ = goal.hypotheses

    def falls(at):
        return oracle.sign(oracle.value(flat.args[0], at)) < 0

    for low, high in zip(points, points[1:]):
        with suppress(NoValue, Unsure):
            if falls(low) and not falls(high):
                for _ in range(60):
                    middle = low | {name: (low[name] + high[name]) / 2}
                    low, high = (middle, high) if falls(middle) else (low, middle)
                yield oracle.outcome(others, goal.conclusion, high)


def outcomes(step, left, at):
    points = places(step, at)
    for point in points:
        yield from (oracle.outcome(*goal, point) for goal in left)
    if step.rule == "critical":
        yield from _at_minima(left[-3], step.arguments[0].label, points[1:])


def leaves_a_false_goal(step, left, at):
    unsure = False
    for found in outcomes(step, left, at):
        if found in ("violated", "undefined"):
            return True
        unsure |= found == "unclear"
    if unsure:
        raise Unsure
    return False


def rule_application(draw, _):
    """A step that is accepted on a false goal leaves a false goal."""
    rule, at = draw.choice(sorted(MAKERS)), Model(drawing.point(draw, 0), draw.random())
    goal, arguments = MAKERS[rule](draw, at)
    if not oracle.fails(*goal, at):
        raise Unsure
    step = Proof(rule, arguments)
    try:
        left = subgoals(goal, step, LEMMAS)
    except Rejected:
        return "refused", rule
    expect(leaves_a_false_goal(step, left, at), f"{rule} loses the counterexample", goal, arguments, at)
    return "accepted, and left a false goal", rule


def wild_arguments(draw, _):
    """Whatever a rule is given, it returns goals or raises `Rejected`."""
    rule, at = draw.choice(sorted(MAKERS)), Model(drawing.point(draw, 0), draw.random())
    goal, arguments = MAKERS[rule](draw, at)
    arguments = tuple(junk(draw, argument) if draw.random() < 0.4 else argument for argument in arguments)
    step = Proof(rule if draw.random() < 0.8 else draw.choice([*RULES, *LEMMA_RULES]), arguments)
    try:
        left = subgoals(goal, step, LEMMAS)
    except Rejected:
        return "refused"
    well_formed = all(isinstance(g, Goal) and all(c.sort == "c" for c in (*g.hypotheses, g.conclusion)) for g in left)
    expect(well_formed, f"{step.rule} leaves a malformed goal", goal, arguments)
    return "accepted"
