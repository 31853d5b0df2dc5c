"""Moves about signs: settling one that the kernel asks for, and taking a goal factor by factor."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from proofcheck.kernel.algebra.normal import SignNeeded
from proofcheck.kernel.algebra.polynomials import Factors, Poly, expand, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import ANY, MIRRORED, NON_ZERO, NULL, POSITIVE, STRICT, difference, power_signs
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Term, call, relation, substitute, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.prove.plans import Move, Plan, have, instance, negated, split
from proofcheck.prove.samples import Samples
from proofcheck.prove.weights import own_weight, weight
from proofcheck.symbolic.polynomials import linear_parts, variables_in

from .split_points import zeros_of


def settle(state: GoalState, need: SignNeeded, samples: Samples | None = None) -> Iterator[Move]:
    """Ways to learn a sign: prove it if the samples show one, else split on it."""
    context, weak = state.context, bool(need.wanted & NULL)
    unknown = [(base, power) for base, power in factor(need.poly)[1] if context.sign(base) not in (*STRICT, NULL)]
    mixed = [base for base, power in unknown if context.sign(base) & NON_ZERO == NON_ZERO and (power % 2 or not weak)]
    if not unknown:
        return
    g = min(mixed or [base for base, _ in unknown], key=weight)
    if g.generator and g.generator[1] > 1:  # a root vanishes with its radicand
        yield from settle(state, SignNeeded(Poly.of(g.generator[0]), NON_ZERO), samples)
        return
    side, known = state.sampled_sign(g, samples), context.sign(g)
    solvable = any(context.sign(parts[1]) in STRICT for name in variables_in(g) if (parts := linear_parts(g, name)))
    if side is None or solvable and known != ANY:
        yield Move(split(g.term, ("<=", ">=") if need.wanted == known == ANY else ("<", "==", ">")), weight=0)
    else:
        yield from _prove_sign(state, g, side, weak)


def _prove_sign(state: GoalState, g: Poly, side: int, weak: bool) -> Iterator[Move]:
    zero, known = next(zeros_of(state, g), None), state.context.sign(g)
    if zero and not weak:
        yield Move(split(zero.gap.term), weight=0)
    if side == 0:
        yield Move(have([relation(g.term, "==", 0)]), weight=1)
    if weak and known & NON_ZERO == NON_ZERO:
        yield Move(have([state.search.fact(g, side, "<=")]), weight=3)
    if not weak or known == ANY and not zero:
        yield Move(have([state.search.fact(g, side)]), weight=2 + 20 * bool(zero) + 10 * weak)
    jumps = any(atom.term.op == "floor" for atom, _ in g.generators)  # on an edge, where the samples do not go
    yield Move(split(g.term), weight=0 if jumps else 26)


def either_branch(state: GoalState) -> Iterator[Move]:
    """u <= max(a, b) says that u <= a or u <= b. Splitting on u - a is often simpler than splitting on a - b."""
    link, (u, a, b) = state.goal.conclusion, map(variable, "uab")
    sign = link.sign
    for side, (own, other) in ((sign, link.sides), (MIRRORED[sign], link.sides[::-1])):
        extreme = "max" if side in ("<", "<=") else "min"
        if side in ("==", "!=") or other.op != extreme or len(other.args) != 2 or other.size <= 3:
            continue
        values = dict(zip("uab", (own, *other.args)))
        whole = Term("chain", tuple(u if part is own else call(extreme, a, b) for part in link.sides), link.signs)
        general = [Goal((relation(u, side, branch),), whole) for branch in (a, b)]
        first, second = sorted(general, key=lambda goal: substitute(goal.hypotheses[0], values).size)
        easy = substitute(first.hypotheses[0], values)
        then = (instance(first, values), instance(second, values))
        yield Move(Plan("split", (easy.left - easy.right, (side, negated(easy).sign)), then), weight=-1)


def enabling(state: GoalState, need: SignNeeded, cost: float = 0) -> Iterator[Move]:
    """The move that gives another one the sign that it lacks."""
    for move in islice(settle(state, need), 1 if len(need.poly) <= 8 else 0):
        yield move._replace(weight=own_weight(state) + weight(need.poly) / 8 + cost)


def guarded(state: GoalState, moves: Iterator[Move]) -> Iterator[Move]:
    try:
        yield from moves
    except SignNeeded as need:
        yield from enabling(state, need)
    except Rejected:
        return


def factorise(state: GoalState) -> list[Move] | None:
    """Reduce the goal to its factors of unknown sign. None if it already is `p >= 0` or `p > 0` for one such p."""
    context = state.context
    ratio = context.normal(difference(state.goal.conclusion)[0])
    if ratio.is_zero:
        return []
    number, factors = factor(ratio.top)
    unknown = tuple((base, power) for base, power in factors if power_signs(context.sign(base), power) not in STRICT)
    known = Ratio(expand(tuple(pair for pair in factors if pair not in unknown)).times(number), ratio.bottom)
    if len(unknown) != 1 or unknown[0][1] != 1:
        return _several_factors(state, known, unknown)
    side = 1 if context.sign(known.top) == POSITIVE else -1
    core = unknown[0][0].times(side)
    if state.goal.conclusion is relation(core.term, state.relation, 0):
        return None
    bottom = expand(ratio.bottom)
    state.search.divisors.setdefault(core, bottom.over(known.top) or bottom)
    return [Move(Plan("product", ((known.times(side).term, core.term),)), weight=0, exact=True)]


def _several_factors(state: GoalState, known: Ratio, unknown: Factors) -> list[Move]:
    sides = {base: _side(state, base) for base, power in unknown if power % 2 or state.strict}
    if mixed := [base for base, side in sides.items() if side is None]:
        return [Move(split(base.term), weight=weight(base)) for base in mixed]
    pieces = [(base.times(sides.get(base) or 1).term, power) for base, power in unknown]
    if len(pieces) == 1:
        return [Move(have([relation(pieces[0][0], state.relation, 0)]), weight=0)]
    turns = sum(power for base, power in unknown if sides.get(base) == -1)
    terms = (known.times((-1) ** turns).term, *(term if power == 1 else term**power for term, power in pieces))
    doubted = [base for base in sides if state.context.sign(base) == ANY]  # the samples may miss a change of sign
    return [Move(Plan("product", (terms,)), weight=0), *(Move(split(g.term), weight=weight(g)) for g in doubted[:1])]


def _side(state: GoalState, poly: Poly) -> int | None:
    signs = state.context.sign(poly)
    return state.sampled_sign(poly) if signs & NON_ZERO == NON_ZERO else 1 if signs & POSITIVE else -1
