"""Terms that the library knows, found in a goal that spells them otherwise or has rescaled them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from proofcheck.kernel.algebra.polynomials import Atom, Poly
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import STRICT
from proofcheck.kernel.language.terms import ONE, Term, call, variable
from proofcheck.prove.goal_state import GoalState
from proofcheck.symbolic.polynomials import linear_parts, variables_in

from .inverting import by_exponent


def _logarithms(state: GoalState) -> dict[Atom, Poly]:
    """Each with its argument."""
    atoms = [atom for atom, _ in state.poly.generators if atom.term.op == "ln" and not atom.constant]
    return {atom: state.context.normal(atom.term.argument).top for atom in atoms}


def divergences(state: GoalState) -> Iterator[Term]:
    """kl(p, q), if the goal has ln(q) and ln(1 - q) in the ratio of p to 1 - p, and has ln(p) too."""
    context, arguments = state.context, _logarithms(state)
    pairs = [(a, b) for a, b in permutations(arguments, 2) if (arguments[a] + arguments[b]).number is not None]
    for a, b in pairs if 4 <= len(arguments) <= 6 else ():
        first, second = (state.poly.coefficients(atom)[1] for atom in (a, b))
        if a.order < b.order and context.sign(first + second) in STRICT:
            p = Ratio(first) * context.inverse(Ratio(first + second))
            shares = {Ratio(arguments[c]) * context.inverse(Ratio(arguments[c] + arguments[d])): c for c, d in pairs}
            (q,) = (share for share, atom in shares.items() if atom is a)
            if p in shares and shares[p] not in (a, b):
                yield call("kl", p.term, q.term)


def coins(state: GoalState) -> Iterator[Term]:
    """1 - p + p*exp(z), of which a*exp(u) + b*exp(v) is a multiple: in the goal, or under one of its logarithms."""
    context = state.context
    for poly in (state.poly, *_logarithms(state).values()):
        groups = by_exponent(state, poly) if len(poly) <= 24 else {}
        for (u, a), (v, b) in combinations(groups.items(), 2) if len(groups) <= 3 else ():
            if state.sampled_sign(a) == state.sampled_sign(b):
                first, second = (context.normal(part.term / call("exp", at)) for part, at in ((a, u), (b, v)))
                if context.sign((first + second).top) in STRICT:
                    p = (first * context.inverse(first + second)).term
                    yield ONE - p + p * call("exp", context.normal(u - v).term)


def mixtures(state: GoalState) -> Iterator[Term]:
    """ln(p*a + (1 - p)*b), for a variable p of which the goal has ln(p) and ln(1 - p)."""
    arguments = list(_logarithms(state).values())
    for name in state.names:
        p = Poly.of(Atom(variable(name)))
        for argument in arguments if p in arguments and Poly.ONE - p in arguments else ():
            if (parts := linear_parts(argument, name)) and len(variables_in(argument)) > 1:
                b, a = parts[0], parts[0] + parts[1]
                yield call("ln", p.term * a.term + (ONE - p.term) * b.term)


def softpluses(state: GoalState) -> Iterator[Term]:
    """ln(1 + exp(x)) - ln(1 + exp(y)), which is how a ratio of two sigmoids or of two hyperbolic cosines is read."""
    exponents = []
    for argument in _logarithms(state).values():
        groups = by_exponent(state, argument) if len(argument) == 2 and {*argument.raw.coeffs()} == {1} else {}
        if len(groups) == 2 and all(atom.term.op == "exp" for atom, _ in argument.generators):
            u, v = groups
            exponents.append(state.context.normal(u - v).term)
    for x, y in permutations(exponents, 2) if len(exponents) == 2 else ():
        yield call("ln", ONE + call("exp", x)) - call("ln", ONE + call("exp", y))
