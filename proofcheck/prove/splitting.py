"""Moves about signs: settling one that the kernel asks for, factoring, and splitting where a goal is tight."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from ..kernel.errors import Rejected
from ..kernel.normal import SignNeeded
from ..kernel.polynomials import Atom, Poly, expand, factor
from ..kernel.ratios import Ratio
from ..kernel.signs import ANY, NON_ZERO, NULL, POSITIVE, STRICT, difference, power_signs
from ..kernel.terms import ONE, TWO, ZERO, Term, rational, relation, variable
from .plans import Move, Plan, split
from .samples import Samples
from .site import Site
from .solving import linear_parts, moving, names_in, quotient, solutions
from .weights import own_weight, weight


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
    plain = any(site.context.sign(parts[1]) in STRICT for name in names_in(g) if (parts := linear_parts(g, name)))
    if side is None or plain and known != ANY:
        yield Move(split(g.term, ("<=", ">=") if need.wanted == ANY and known == ANY else ("<", "==", ">")), weight=0)
        return
    zeros = [] if weak else list(zero_splits(site, g))
    yield from zeros[:1]
    if side == 0:
        yield Move(Plan("have", (relation(g.term, "==", 0),)), weight=1)
    if not weak or known == ANY and next(zero_splits(site, g), None) is None:
        yield Move(Plan("have", (site.guide.fact(g, side),)), weight=2 + 20 * bool(zeros) + 10 * weak)
    if known & NON_ZERO == NON_ZERO and weak:
        yield Move(Plan("have", (site.guide.fact(g, side, "<="),)), weight=3)
    yield Move(split(g.term), weight=26)


def factorise(site: Site) -> list[Move] | None:
    """Reduce the goal to its irreducible factors. None if it already is `p >= 0` or `p > 0` for such a p."""
    context, (f, _) = site.context, difference(site.goal.conclusion)
    ratio = context.normal(f)
    if ratio.is_zero:
        return []
    number, factors = factor(ratio.top)
    unknown = [(base, power) for base, power in factors if power_signs(context.sign(base), power) not in STRICT]
    sides = {base: _side(site, base) for base, power in unknown if power % 2 or site.strict}
    if len(unknown) == 1 and unknown[0][1] == 1:  # its sign is not a matter of choice
        rest = Ratio(expand(tuple(pair for pair in factors if pair not in unknown)).times(number))
        sides = {unknown[0][0]: 1 if context.sign(rest.top) == POSITIVE else -1}
    if mixed := [base for base, side in sides.items() if side is None]:
        return [Move(split(base.term), weight=weight(base)) for base in mixed]
    pieces = [base.times(sides.get(base) or 1) for base, _ in unknown]
    if len(unknown) == 1 and unknown[0][1] == 1:
        if site.goal.conclusion is relation(pieces[0].term, site.relation, 0):
            return None
        site.guide.divisors.setdefault(pieces[0], expand(ratio.bottom))
    whole = expand(tuple((piece, power) for piece, (_, power) in zip(pieces, unknown)))
    if (cofactor := ratio.top.over(whole)) is None:  # an atom's law has rewritten the product
        cofactor = expand(tuple(pair for pair in factors if pair not in unknown)).times(number)
        cofactor = cofactor if cofactor * whole == ratio.top else -cofactor
    terms = [piece.term if power == 1 else piece.term**power for piece, (_, power) in zip(pieces, unknown)]
    if len(unknown) == 1 and unknown[0][1] > 1:
        return [Move(Plan("have", (relation(pieces[0].term, site.relation, 0),)), weight=0)]
    moves = [Move(Plan("product", ((Ratio(cofactor, ratio.bottom).term, *terms),)), weight=0, exact=len(unknown) == 1)]
    if len(unknown) > 1:  # the samples may have missed a change of sign
        moves += [Move(split(base.term), weight=weight(base)) for base in sides if context.sign(base) == ANY][:1]
    return moves


def _side(site: Site, poly: Poly) -> int | None:
    signs = site.context.sign(poly)
    return site.seen(poly) if signs & NON_ZERO == NON_ZERO else 1 if signs & POSITIVE else -1


def _guesses(site: Site, poly: Poly, name: str) -> Iterator[Term]:
    """Values of a variable at which an expression is likely to vanish."""
    context = site.context
    for bound in context.given.get((Atom(variable(name)), 1), ()):
        if not bound.strict:
            yield quotient(bound.top, bound.bottom)
    yield from (ZERO, ONE, ONE / 2, -ONE, TWO)
    for other in map(variable, names_in(poly)):
        if other.label != name:
            yield from (other, ONE - other, -other, ONE / other)
    for equation in list(dict.fromkeys(_landmarks(site, poly, name)))[:16]:
        yield from solutions(context, equation, name)[:2]


def _landmarks(site: Site, poly: Poly, name: str) -> Iterator[Poly]:
    """Where an atom takes a simple value, two atoms agree, or an atom's coefficient vanishes."""
    arguments: list[tuple[str, Ratio]] = []
    with suppress(Rejected):
        for atom, _ in poly.generators:
            if atom.radicand or atom.term.op in ("ln", "exp", "sin", "atan", "erfc"):
                op = "ln" if atom.radicand else atom.term.op
                inner = Ratio(atom.radicand) if atom.radicand else site.context.normal(atom.term.args[0])
                yield (inner - Ratio.of(op == "ln")).top
                yield from (
                    (inner - other).top
                    for kind, other in arguments
                    if kind == op and name in (inner.term - other.term).free
                )
                arguments.append((op, inner))
    for atom, _ in moving(poly, name):
        if atom.term.op != "variable":
            yield from (c for c in poly.coefficients(atom) if name in names_in(c))


def _vanishes(site: Site, poly: Poly, x: Term, value: Term) -> bool:
    zeros = 0
    for row in site.samples.tame:
        (found,) = site.samples.moved(x, value, [row]).values(poly)
        if found.is_finite() and not found.contains(0):
            return False
        zeros += found.is_finite() and bool(found.rad() < 1e-9)
    return zeros > 0


def zero_splits(site: Site, poly: Poly) -> Iterator[Move]:
    """Split at a value of one variable where the polynomial vanishes whatever the others are."""
    tried = set()
    for name in sorted(names_in(poly), key=lambda name: -site.context.ranks.get(name, 1000)):
        x = variable(name)
        site.guide.spend(0.1 + len(poly) / 200)
        for value in dict.fromkeys(_guesses(site, poly, name)):
            with suppress(Rejected):
                if _vanishes(site, poly, x, value) and len(gap := site.context.normal(x - value).top):
                    gap = gap.primitive()[1]
                    signs = site.context.sign(gap)
                    if (
                        gap not in tried
                        and signs & NULL
                        and signs != NULL
                        and (signs != ANY or site.seen(gap) is None or site.guide.blind)
                    ):
                        tried.add(gap)
                        yield Move(split(gap.term), weight=value.size / 4 + 10 * (signs != ANY))


def open_ends(site: Site) -> Iterator[Move]:
    """Take a closed end apart, so that later moves may divide by what vanishes there."""
    for constraint in site.constraints:
        if constraint.allowed & NULL and site.context.sign(constraint.poly) & NULL and constraint not in site.curved:
            yield Move(split(constraint.poly.term), weight=own_weight(site) - 14)
            return


def tight_splits(site: Site) -> Iterator[Move]:
    """Split where the goal is tight inside its region. At an end of the region there is nothing to gain."""
    inner = [move for move in zero_splits(site, site.poly) if move.weight is not None and move.weight < 10]
    return (move._replace(weight=own_weight(site) - 25 + 4 * move.weight) for move in inner)


def simple_between(low: float, high: float) -> fmpq:
    """A rational with a small denominator between two numbers."""
    middle = Fraction(low) / 2 + Fraction(high) / 2
    near = next((q for k in range(40) if low <= (q := middle.limit_denominator(2**k)) <= high), middle)
    return fmpq(near.numerator, near.denominator)


def cut(site: Site, x: Term, at: fmpq) -> Plan:
    if site.context.is_integer(Ratio.of(Atom(x))):
        return Plan("gap", (x - rational(at.floor()),))
    return split(x - rational(at))


def coarse_splits(site: Site) -> Iterator[Move]:
    """With nothing better to do, split where atoms change their behaviour, or in the middle."""
    seen = set()
    for name in site.names:
        x = variable(name)
        gaps = [
            base for equation in _landmarks(site, site.poly, name) if len(equation) for base, _ in factor(equation)[1]
        ]
        gaps += [
            site.context.normal(x - value).top
            for value in (ZERO, ONE, ONE / 2, *map(variable, site.names))
            if value is not x
        ]
        for gap in gaps:
            primitive = gap.primitive()[1]
            if primitive not in seen and len(gap) <= 4 and site.context.sign(gap) == ANY and site.seen(gap) is None:
                seen.add(primitive)
                yield Move(split(primitive.term), weight=own_weight(site) + weight(gap) / 4)
