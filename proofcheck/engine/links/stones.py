"""Stepping stones: the relations between the parts in which a link's sides differ, from the innermost outwards.

The models say which of them hold. Each is then one small step for the prover, where the link itself may be several.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import islice

from proofcheck.kernel.language.operators import REAL
from proofcheck.kernel.language.terms import ZERO, Term, body_at, is_binder, rebuilt, relation, variable
from proofcheck.prove.sums.shapes import beneath_guards
from proofcheck.sources.occurrences import Scope, occurrences

from .screen import Sample
from .shapes import ARITHMETIC, SYMBOLS, distinct, likeness, names, throughout

_MOST_STONES = 8
_MOST_PAIRS = 6  # that are tried at one level
_UNFOLDINGS = 3
_ORDERED = ("sum", "integral", "E", "P", "prod", "sup", "inf", "maximum", "minimum", "sqrt", "ln", "exp", "abs", "norm")


def stepping_stones(claim: Term, premises: list[Term], sample: Sample) -> list[Term]:
    if len(claim.sides) > 2 or claim.sign == "!=":
        return []
    stones, sides = [], list(claim.sides)
    meanings = _meanings(premises)
    for _ in range(_UNFOLDINGS):
        for place, side in enumerate(sides):
            sides[place] = _unfolded(side, meanings, is_buried=False)
            stones += [relation(side, "==", sides[place])] * (sides[place] is not side)
    unfolded = relation(sides[0], claim.sign, sides[1])
    if stones and not sample.supports(unfolded):
        stones, unfolded = [], claim
    if not stones and claim.sign != "==":
        stones, unfolded = next(_bounded(claim, premises, sample), ([], claim))
    signs = ("==",) if claim.sign == "==" else ("==", "<=", ">=")
    known = [part for premise in premises for side in premise.args if premise.op == "chain" for part in _parts(side)]
    left, right = map(_parts, unfolded.sides)
    stones += _between(left, right, (), signs, sample)
    stones += _between(left + right, [part for part in known if part.op in SYMBOLS], (), ("==",), sample)
    if claim.sign != "==":
        stones += [relation(part, ">=", ZERO) for part in left + right if part.op in ("P", "H", "I", "Var")]
    stones = [stone for stone in distinct(stones) if likeness(stone) != likeness(claim)]
    return stones[:_MOST_STONES] + [unfolded] * (unfolded is not claim)


def _bounded(claim: Term, premises: list[Term], sample: Sample) -> Iterator[tuple[list[Term], Term]]:
    """With one side of an inequality put for the other, inside a sum or the like: the stones, and what is left."""
    for link in (it for it in map(beneath_guards, premises) if it.op == "chain" and it.sign not in ("==", "!=")):
        for old, new in (link.sides, link.sides[::-1]) if len(link.sides) == 2 else ():
            for place, side in enumerate(claim.sides if old.free else ()):
                other = _unfolded(side, {likeness(old): new}, is_buried=False)
                left = rebuilt(claim, (other, claim.right) if place == 0 else (claim.left, other))
                if other is not side and likeness(left.left) != likeness(left.right) and sample.agrees_with(left):
                    yield _between(_parts(side), _parts(other), (), ("<=", ">="), sample), left


def _meanings(premises: list[Term]) -> dict[Hashable, Term]:
    """What each equation gives for the symbol that stands alone on its left."""
    equations = [link for link in map(beneath_guards, premises) if link.op == "chain" and link.signs == ("==",)]
    return {
        likeness(link.left): link.right
        for link in reversed(equations)
        if link.left.op in SYMBOLS and all(part is not link.left for part, _ in occurrences(link.right))
    }


def _unfolded(term: Term, meanings: dict[Hashable, Term], is_buried: bool) -> Term:
    """Algebra finds an equation's use by itself, but not inside a sum or an argument."""
    if is_buried and term.sort == REAL and (meaning := meanings.get(likeness(term))) is not None:
        return meaning
    buries = is_buried or term.operator.opaque and term.op not in ("norm", "dot")
    return rebuilt(term, (_unfolded(arg, meanings, buries) if arg.sort != "d" else arg for arg in term.args))


def _parts(term: Term) -> list[Term]:
    """The largest that are no arithmetic, and have something inside them."""
    if term.op in ARITHMETIC:
        return [part for arg in term.args for part in _parts(arg)]
    return [term] if term.args else []


def _between(ours: list[Term], theirs: list[Term], scope: Scope, signs: tuple[str, ...], sample: Sample) -> list[Term]:
    shared = {*map(likeness, ours)} & {*map(likeness, theirs)}
    ours, theirs = ([it for it in distinct(parts) if likeness(it) not in shared] for parts in (ours, theirs))
    pairs = [(a, b) for a in ours for b in theirs if _is_alike(a, b)]
    pairs.sort(key=lambda pair: len(names(pair[0]) ^ names(pair[1])))
    return [stone for a, b in islice(pairs, _MOST_PAIRS) for stone in _related(a, b, scope, signs, sample)]


def _is_alike(a: Term, b: Term) -> bool:
    if a.op != b.op or len(a.args) != len(b.args):
        return False
    return likeness(a.domain) == likeness(b.domain) and a.index not in b.free if is_binder(a) else a.label == b.label


def _related(a: Term, b: Term, scope: Scope, signs: tuple[str, ...], sample: Sample) -> Iterator[Term]:
    """The relation between two parts, if there is one, after those between their own parts."""
    sign = _sign_between(a, b, scope, signs if a.op in _ORDERED else signs[:1], sample)
    if sign is None and a.operator.opaque:
        return
    if is_binder(a):
        inner, pairs = (*scope, (a.index, a.domain)), [(a.body, body_at(b, variable(a.index)))]
    else:
        inner, pairs = scope, [(x, y) for x, y in zip(a.args, b.args) if x.sort == REAL and likeness(x) != likeness(y)]
    for x, y in pairs:
        x, y = (it.argument if it.op == "list" and len(it.args) == 1 else it for it in (x, y))
        yield from _between(_parts(x), _parts(y), inner, signs, sample)
        if sign and (inner_sign := _sign_between(x, y, inner, tuple(dict.fromkeys(("==", sign))), sample)):
            yield throughout(inner, relation(x, inner_sign, y))
    if sign:
        yield throughout(scope, relation(a, sign, b))


def _sign_between(a: Term, b: Term, scope: Scope, signs: tuple[str, ...], sample: Sample) -> str | None:
    return next((sign for sign in signs if sample.agrees_with(throughout(scope, relation(a, sign, b)))), None)
