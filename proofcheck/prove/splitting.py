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
from proofcheck.symbolic.polynomials import linear_parts, variables_in

from .goal_state import Site
from .plans import Move, Plan, have, instance, negated, split
from .samples import Samples
from .weights import own_weight, weight
from .zeros import zeros_of


def settle(site: Site, need: SignNeeded, samples: Samples | None = None) -> Iterator[Move]:
    """Ways to learn a sign: prove it if the samples show one, else split on it."""
    context, weak = site.context, bool(need.wanted & NULL)
    unknown = [(base, power) for base, power in factor(need.poly)[1] if context.sign(base) not in (*STRICT, NULL)]
    mixed = [base for base, power in unknown if context.sign(base) & NON_ZERO == NON_ZERO and (power % 2 or not weak)]
    if not unknown:
        return
    g = min(mixed or [base for base, _ in unknown], key=weight)
    if g.generator and g.generator[1] > 1:  # a root vanishes with its radicand
        yield from settle(site, SignNeeded(Poly.of(g.generator[0]), NON_ZERO), samples)
        return
    side, known = site.seen(g, samples), context.sign(g)
    solvable = any(context.sign(parts[1]) in STRICT for name in variables_in(g) if (parts := linear_parts(g, name)))
    if side is None or solvable and known != ANY:
        yield Move(split(g.term, ("<=", ">=") if need.wanted == known == ANY else ("<", "==", ">")), weight=0)
    else:
        yield from _prove_sign(site, g, side, weak)


def _prove_sign(site: Site, g: Poly, side: int, weak: bool) -> Iterator[Move]:
    zero, known = next(zeros_of(site, g), None), site.context.sign(g)
    if zero and not weak:
        yield Move(split(zero.gap.term), weight=0)
    if side == 0:
        yield Move(have([relation(g.term, "==", 0)]), weight=1)
    if weak and known & NON_ZERO == NON_ZERO:
        yield Move(have([site.guide.fact(g, side, "<=")]), weight=3)
    if not weak or known == ANY and not zero:
        yield Move(have([site.guide.fact(g, side)]), weight=2 + 20 * bool(zero) + 10 * weak)
    yield Move(split(g.term), weight=26)


def either_branch(site: Site) -> Iterator[Move]:
    """u <= max(a, b) says that u <= a or u <= b. Splitting on u - a is often simpler than splitting on a - b."""
    link, (u, a, b) = site.goal.conclusion, map(variable, "uab")
    sign = link.label[0]
    for side, (own, other) in ((sign, link.args), (MIRRORED[sign], link.args[::-1])):
        extreme = "max" if side in ("<", "<=") else "min"
        if side in ("==", "!=") or other.op != extreme or len(other.args) != 2 or other.size <= 3:
            continue
        values = dict(zip("uab", (own, *other.args)))
        whole = Term("chain", tuple(u if part is own else call(extreme, a, b) for part in link.args), link.label)
        general = [Goal((relation(u, side, branch),), whole) for branch in (a, b)]
        first, second = sorted(general, key=lambda goal: substitute(goal.hypotheses[0], values).size)
        easy = substitute(first.hypotheses[0], values)
        then = (instance(first, values), instance(second, values))
        yield Move(Plan("split", (easy.args[0] - easy.args[1], (side, negated(easy).label[0])), then), weight=-1)


def enabling(site: Site, need: SignNeeded, cost: float = 0) -> Iterator[Move]:
    """The move that gives another one the sign that it lacks."""
    for move in islice(settle(site, need), 1 if len(need.poly) <= 8 else 0):
        yield move._replace(weight=own_weight(site) + weight(need.poly) / 8 + cost)


def guarded(site: Site, moves: Iterator[Move]) -> Iterator[Move]:
    try:
        yield from moves
    except SignNeeded as need:
        yield from enabling(site, need)
    except Rejected:
        return


def factorise(site: Site) -> list[Move] | None:
    """Reduce the goal to its factors of unknown sign. None if it already is `p >= 0` or `p > 0` for one such p."""
    context = site.context
    ratio = context.normal(difference(site.goal.conclusion)[0])
    if ratio.is_zero:
        return []
    number, factors = factor(ratio.top)
    unknown = tuple((base, power) for base, power in factors if power_signs(context.sign(base), power) not in STRICT)
    known = Ratio(expand(tuple(pair for pair in factors if pair not in unknown)).times(number), ratio.bottom)
    if len(unknown) != 1 or unknown[0][1] != 1:
        return _several_factors(site, known, unknown)
    side = 1 if context.sign(known.top) == POSITIVE else -1
    core = unknown[0][0].times(side)
    if site.goal.conclusion is relation(core.term, site.relation, 0):
        return None
    bottom = expand(ratio.bottom)
    site.guide.divisors.setdefault(core, bottom.over(known.top) or bottom)
    return [Move(Plan("product", ((known.times(side).term, core.term),)), weight=0, exact=True)]


def _several_factors(site: Site, known: Ratio, unknown: Factors) -> list[Move]:
    sides = {base: _side(site, base) for base, power in unknown if power % 2 or site.strict}
    if mixed := [base for base, side in sides.items() if side is None]:
        return [Move(split(base.term), weight=weight(base)) for base in mixed]
    pieces = [(base.times(sides.get(base) or 1).term, power) for base, power in unknown]
    if len(pieces) == 1:
        return [Move(have([relation(pieces[0][0], site.relation, 0)]), weight=0)]
    turns = sum(power for base, power in unknown if sides.get(base) == -1)
    terms = (known.times((-1) ** turns).term, *(term if power == 1 else term**power for term, power in pieces))
    doubted = [base for base in sides if site.context.sign(base) == ANY]  # the samples may miss a change of sign
    return [Move(Plan("product", (terms,)), weight=0), *(Move(split(g.term), weight=weight(g)) for g in doubted[:1])]


def _side(site: Site, poly: Poly) -> int | None:
    signs = site.context.sign(poly)
    return site.seen(poly) if signs & NON_ZERO == NON_ZERO else 1 if signs & POSITIVE else -1
