"""How hard a goal looks."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from math import log2

from proofcheck.kernel.algebra.normal import SignNeeded, Undefined
from proofcheck.kernel.algebra.polynomials import Atom, Generator, Poly, factor
from proofcheck.kernel.algebra.signs import STRICT, difference
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.terms import Term, relation, subterms
from proofcheck.symbolic.polynomials import function_part, variables_in

from .goal_state import GoalState, open_part

HOPELESS = 1000
VARIABLE = 14
_HARD = {"lngamma": 3, "polygamma": 3, "erfc": 2, "asin": 2, "atan": 2}
_ARITHMETIC = ("variable", "add", "sub", "mul", "div", "neg")


def _calls(term: Term) -> float:
    """The functions in a term, the harder ones counting more."""
    parts = [part for part in subterms(term) if part.free and part.op not in _ARITHMETIC]
    return sum(_HARD.get(part.op, 1) for part in parts if part.op != "pow" or part.exponent.op != "number")


@lru_cache(maxsize=1 << 12)
def _atom_weight(atom: Atom, root: int) -> float:
    if atom.constant or atom.term.op == "variable":
        return 3.0 * (root > 1 and not atom.constant)
    calls = _calls(atom.term) + (root > 1 and atom.term.op != "exp")
    nested = calls > _HARD.get(atom.term.op, 1)
    return 4 * calls + 4 * nested + log2(atom.term.size) + 2 * (len(atom.term.free) - 1)


def _atoms_weight(generators: Iterable[Generator]) -> float:
    return sum(_atom_weight(*generator) for generator in dict.fromkeys(generators))


@lru_cache(maxsize=1 << 12)
def weight(poly: Poly) -> float:
    """Variables count most, then functions, then whatever multiplies them, since that must be differentiated away."""
    degrees = zip(poly.generators, poly.raw.degrees())
    powers = sum(min(int(d) - 1, 3) for (a, _), d in degrees if a.term.args and not a.constant and a.term.op != "exp")
    core = function_part(poly)[1]
    plain = [int(d) for (atom, _), d in zip(core.generators, core.raw.degrees()) if atom.term.op == "variable"]
    length = 2 * log2(1 + len(core)) + 1.2 * min(max(plain, default=0), 8) if len(core) else 0
    length += (
        (1.3 if len(core) else 3) * log2(1 + len(poly)) + len(poly) / 20 + log2(2 + int(poly.raw.total_degree())) / 2
    )
    return VARIABLE * len(variables_in(poly)) + _atoms_weight(poly.generators) + 3 * powers + length


def hypotheses_weight(state: GoalState, poly: Poly) -> float:
    """What the hypotheses that bear on a polynomial add to it."""
    names, extra, total = set(variables_in(poly)), list[Generator](), 0.0
    for constraint in reversed(state.constraints):
        own, curved = variables_in(constraint.poly), constraint in state.curved
        if not names.isdisjoint(own) and (curved or state.highest(constraint) in names):
            total += VARIABLE / 2 * len(set(own) - names) + 5 * curved + log2(len(constraint.poly)) * (len(own) > 1)
            names.update(own)
            extra += [generator for generator in constraint.poly.generators if generator not in poly.generators]
    return total + 0.8 * _atoms_weight(extra) + sum(6 * _calls(link) for link in state.context.unread)


def own_weight(state: GoalState) -> float:
    return weight(state.poly) + hypotheses_weight(state, state.poly)


def _emptiness(state: GoalState) -> float:
    """Of showing that the hypotheses cannot hold."""
    return 20 + max((weight(constraint.poly) for constraint in state.constraints), default=0)


def goal_weight(state: GoalState, tries: int = 3) -> float:
    if state.goal.conclusion.op != "chain":
        return 10
    f = difference(state.goal.conclusion)[0]
    try:
        top = state.context.normal(f).top
        core = open_part(state.context, top)[1] if len(top) else top
        return weight(core) + hypotheses_weight(state, core) if core.generators else _emptiness(state)
    except Undefined:
        return HOPELESS
    except SignNeeded as need:
        for base, _ in factor(need.poly)[1] if tries else ():
            if state.context.sign(base) not in STRICT:
                guess = state.goal.assuming(relation(base.term, "<" if state.sampled_sign(base) == -1 else ">", 0))
                return goal_weight(GoalState(guess, state.search), tries - 1) + min(weight(base), 40) / 10
    except Rejected:
        pass
    return VARIABLE * len(f.free) + 7 * _calls(f) + 20 + f.size / 8
