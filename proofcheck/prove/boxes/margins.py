"""Whether a goal on a box holds with room to spare. If it is tight anywhere, no bisection ends."""

from itertools import product

from flint import arb

from proofcheck.kernel.language.terms import Term
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.samples import Table


def width(side: tuple[arb, arb]) -> float:
    return float(side[1] - side[0]) if side[0].is_finite() and side[1].is_finite() else float("inf")


def has_margin(state: GoalState, term: Term, unknowns: tuple[Term, ...], rounds: int) -> bool:
    """Whether the term stays clear of 0 at the samples, and on a descent from the lowest, as bisection needs."""
    values = sorted((float(value), i) for i, value in enumerate(state.samples(term)) if value.is_finite())
    if state.search.blind or not values:
        return state.search.blind
    (least, row), enough = values[0], 1e-6 * values[len(values) // 2][0]
    point = {x: float(state.samples(x)[row]) for x in unknowns}
    for reach, x in product([4.0**-k for k in range(rounds)], unknowns):
        low, high = (min(max(float(end), -1e6), 1e6) for end in state.context.range(x))
        trials = [min(max(point[x] + (high - low) * reach * k / 5, low), high) for k in range(-5, 6)]
        table = Table({y: [arb(t if y is x else point[y]) for t in trials] for y in unknowns}, len(trials))
        state.search.spend(0.1)
        for trial, value, *met in zip(trials, table(term), *(table.meets(h, 1e-9) for h in state.samples.links)):
            if all(met) and value.is_finite() and float(value) < least:
                least, point[x] = float(value), trial
    return least > enough
