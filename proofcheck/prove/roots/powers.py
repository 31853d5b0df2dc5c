"""Steps that remove radicals and lose nothing: raising both sides to a power, and making variables powers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import lcm

from flint import fmpq

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.polynomials import Generator, Poly, expand, factor
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NULL, SPELLED, difference, product_signs, sign_of
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, rational, relation, substitute, variable
from proofcheck.prove.goal_state import GoalState, names_of
from proofcheck.prove.plans import EVIDENT, Plan, instance

from .radicals import Radical, has_roots, radicals_of, sum_of
from .setting import Setting, Step, term_by_term

MAX_POWER = 12


def raisings(setting: Setting) -> Iterator[Step]:
    """With the rational part on the side that has fewer radicals."""
    radicals = setting.radicals or []
    added, taken = setting.with_sign(1), setting.with_sign(-1)
    plain = [it for it in radicals if it.roots.constant]
    if len(added) + len(taken) + len(plain) < len(radicals):
        return
    k = lcm(*(it.order for it in (*added, *taken)))
    if k > MAX_POWER or k > 2 and (len(added) > 1 or len(taken) > 1 or len(added) == len(taken) and plain):
        return
    if len(added) < len(taken) or len(added) == len(taken) and setting.cloud.sign(_sum(plain)) == 1:
        yield from _raised(setting, [*added, *plain], taken, k)
    else:
        yield from _raised(setting, added, [*taken, *(-it for it in plain)], k)


def _sum(radicals: list[Radical]) -> Term:
    return sum_of([it.term for it in radicals])


def _raised(setting: Setting, larger: list[Radical], smaller: list[Radical], k: int) -> Iterator[Step]:
    a, b = _sum(larger), _sum(smaller)
    left = Goal(setting.goal.hypotheses, relation(a**k, setting.sign, b**k))
    is_plain = all(setting.cloud.sign(it.term) == 1 for it in larger)
    signed = term_by_term([it.term for it in larger]) if is_plain else None
    step = Step(left, lambda rest: Plan("increasing", (rational(k), a, b), (signed, rest)))
    if setting.holds(left.conclusion):
        yield step
    elif is_plain and all(it.roots.constant for it in smaller):  # there is nothing to show where b < 0
        trivial = Plan("parts", (-b,), (None, signed))
        case = left.assuming(relation(b, ">=", ZERO))
        yield Step(case, lambda rest: Plan("split", (b, ("<", ">=")), (trivial, step.plan(rest))))


def rationalised(setting: Setting) -> Step | None:
    """Each term with a sum p + q sqrt(r) below the line is multiplied through by p - q sqrt(r)."""
    conjugates = []
    for base, power in setting.ratio.bottom:
        if has_roots(base):
            parts = radicals_of(Ratio(base)) or []
            if len(parts) != 2 or any(it.order > 2 for it in parts):
                return None
            conjugates.append(((parts[0].value - parts[1].value).top, base, power))
    norms = [ONE / (conjugate * base).term for conjugate, base, _ in conjugates]
    if not norms or (step := setting.signs_for(norms)) is None:
        return None
    context = step.goal.context
    f = Ratio(setting.ratio.top, tuple(pair for pair in setting.ratio.bottom if not has_roots(pair[0])))
    for (conjugate, _, power), norm in zip(conjugates, norms):
        f *= (Ratio(conjugate) * context.normal(norm)) ** power
    if (radicals := radicals_of(f)) is None:
        return None
    left = Goal(step.goal.hypotheses, relation(_sum(radicals), setting.sign, ZERO))
    return step.then(Step(left, lambda rest: Plan("parts", (_sum(radicals),), (rest, None))))


def variables_as_powers(state: GoalState) -> Step | None:
    """Where variables stand under roots, each is made a power: the same one, which keeps the goal homogeneous."""
    ratio = state.context.normal(state.goal.inequality()[0])
    polys = [ratio.top, *(base for base, _ in ratio.bottom), *(it.poly for it in state.constraints)]
    roots = [(atom.term, root) for poly in polys for atom, root in _generators(poly) if atom.term.op == "variable"]
    k, rooted = lcm(*(root for _, root in roots)), {x.name for x, root in roots if root > 1}
    if not 1 < k <= MAX_POWER or ratio.top.raw.total_degree() > 4 * MAX_POWER:
        return None
    names = sorted(
        name for name in names_of(state.goal) if name in rooted or state.context.range(variable(name))[0] >= 0
    )
    at = {name: variable(name) ** k for name in names}
    signs = [relation(variable(name), ">=", ZERO) for name in names]
    signs = [
        relation(it.left, ">", ZERO) if not state.context.sign(_poly(state, it.left)) & NULL else it for it in signs
    ]
    kept = [_lowered(tuple(signs), substitute(h, at)) for h in state.hypotheses if h.op == "chain"]
    general = Goal((), substitute(state.goal.conclusion, at)).assuming(*signs, *filter(None, kept))
    values = {name: variable(name) ** rational(fmpq(1, k)) for name in names}
    gap = substitute(general.inequality()[0], values)
    general = Goal(general.hypotheses, relation(general.inequality()[0], state.relation, ZERO))
    owed = [None] * (len(values) + len(general.hypotheses))
    use = instance(general, values)
    return Step(general, lambda rest: Plan("parts", (gap,), (use._replace(then=(rest, *owed, EVIDENT)), None)))


def _poly(state: GoalState, term: Term) -> Poly:
    return state.context.normal(term).top


def _generators(poly: Poly) -> Iterator[Generator]:
    """Also those under a root."""
    for atom, root in poly.generators:
        yield atom, root
        yield from _generators(atom.radicand) if atom.radicand else ()


def _lowered(signs: tuple[Term, ...], link: Term) -> Term | None:
    """Without its factors that are sums of positive terms: a^2 >= b^2 becomes a >= b. None if it then says nothing."""
    gap, allowed = difference(link)
    with suppress(Rejected):
        context = context_of(signs)
        if not (ratio := context.normal(gap)).bottom and not context.sign(ratio.top) & ~allowed:
            return None
        number, factors = factor(ratio.top)
        mixed = [(base, power) for base, power in factors if any(c < 0 for c, _ in base.monomials())]
        if len(mixed) == 1 < len(factors) and all(len(base) > 1 for base, _ in factors) and not ratio.bottom:
            base, spelled = expand(tuple(mixed)), SPELLED[product_signs(allowed, sign_of(number))]
            plus = sum((m.times(c) for c, m in base.monomials() if c > 0), Poly.ZERO)
            return relation(plus.term, spelled, (plus - base).term)
    return link
