"""What a link comes down to, once what its sides share is cancelled."""

from collections.abc import Callable
from functools import reduce

from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.operators import REAL, RISING
from proofcheck.kernel.language.terms import ONE, ZERO, Term, body_at, call, is_binder, relation, variable
from proofcheck.kernel.translation.orders import summands

from .ranges import key_of
from .shapes import factors, likeness

Parts = list[tuple[int, Term]]
Sides = tuple[Term, Term]

_RISING = (
    "sqrt",
    "log2",
    "floor",
    "ceil",
    "min",
    "max",
    "sum",
    "integral",
    "series",
    "sup",
    "inf",
    "maximum",
    "minimum",
)


def residue(link: Term, is_positive: Callable[[Term], bool]) -> Term:
    """A relation from which the link follows. It is meant for every value of an index that it leaves free."""
    if len(link.sides) > 2 or link.sign == "!=":
        return link
    is_reversed = ">" in link.sign
    sides = (link.right, link.left) if is_reversed else (link.left, link.right)
    while (inner := _cancelled(*sides, link.sign, is_positive)) is not None:
        sides = inner
    low, high = sides[::-1] if is_reversed else sides
    return relation(low, link.sign, high)


def _cancelled(low: Term, high: Term, sign: str, is_positive: Callable[[Term], bool]) -> Sides | None:
    """Smaller sides, if there are any. The 1 of 1/a and 1/b is shared, but would only come back."""
    left, right = summands(low), summands(high)
    if len(left) == len(right) == 1 and left[0][0] == right[0][0] == -1:
        return right[0][1], left[0][1]
    terms = without_shared(left, right)
    rests = without_shared(factors(low), factors(high), lambda it: sign == "==" or is_positive(it))
    for parts, before, joined in ((terms, left, added), (rests, factors(low), multiplied)):
        smaller = joined(parts[0]), joined(parts[1])
        if any(parts) and parts[0] != before and smaller[0].size + smaller[1].size < low.size + high.size:
            return smaller
    return _inside(low, high, sign, is_positive)


def without_shared(left: Parts, right: Parts, may_go: Callable[[Term], bool] = lambda _: True) -> tuple[Parts, Parts]:
    kept, others = [], list(right)
    for sign, part in left:
        twin = next((it for it in others if it[0] == sign and likeness(it[1]) == likeness(part)), None)
        if twin and may_go(part):
            others.remove(twin)
        else:
            kept.append((sign, part))
    return kept, others


def added(parts: Parts) -> Term:
    if not parts:
        return ZERO
    first = parts[0][1] if parts[0][0] > 0 else -parts[0][1]
    return reduce(lambda total, part: total + part[1] if part[0] > 0 else total - part[1], parts[1:], first)


def multiplied(parts: Parts) -> Term:
    top, bottom = ([part for power, part in parts if power == side] for side in (1, -1))
    product = reduce(Term.__mul__, top) if top else ONE
    return product / reduce(Term.__mul__, bottom) if bottom else product


def _inside(low: Term, high: Term, sign: str, is_positive: Callable[[Term], bool]) -> Sides | None:
    """Where one operator is applied on both sides, and only one argument differs."""
    if low.op != high.op or len(low.args) != len(high.args) or low.op in ("entry", "variable", "number"):
        return None
    if is_binder(low):
        fits = likeness(low.domain) == likeness(high.domain) and low.index not in low.free | high.free
        keeps = sign == "==" or low.op in _RISING and sign in ("<=", ">=") and low.domain.op != "oriented"
        return (low.body, body_at(high, variable(low.index))) if fits and keeps else None
    differing = [(place, a, b) for place, (a, b) in enumerate(zip(low.args, high.args)) if likeness(a) != likeness(b)]
    if low.label != high.label or len(differing) != 1 or differing[0][1].sort != REAL:
        return None
    place, a, b = differing[0]
    if sign == "==" or low.operator.direction == RISING or low.op in ("sqrt", "log2", "E"):
        return a, b
    if low.op in _RISING and sign in ("<=", ">="):
        return a, b
    if low.op == "pow" and place == 0 and (literal(low.exponent) or 0) > 0 and is_positive(a):
        return a, b
    if low.op == "pow" and place == 1 and (literal(low.base) or 0) > 1:
        return a, b
    return (b, a) if low.op == "div" and place == 1 and is_positive(b) and is_positive(low.left) else None


def plainly_positive(term: Term, is_positive_symbol: Callable[[Term], bool]) -> bool:
    """Whether it cannot be negative, by its form and the signs of its symbols."""
    if term.op in ("number", "pi", "e", "exp", "sqrt", "abs", "norm", "P", "Var", "H", "I", "size", "ind", "factorial"):
        return True
    if term.op in ("variable", "entry", "apply"):
        return is_positive_symbol(term)
    if is_binder(term) and term.domain.op == "oriented":
        return False
    if term.op == "pow" and (power := literal(term.exponent)) is not None and power.q == 1 and power.p % 2 == 0:
        return True
    parts = term.args if term.op in ("add", "mul", "div", "min", "max") else term.args[:1] * (term.op in ("pow", "E"))
    parts = (term.body,) if is_binder(term) and term.op not in ("limit", "derivative") else parts
    return bool(parts) and all(plainly_positive(part, is_positive_symbol) for part in parts)


def is_about_signs(link: Term, provided: set[str]) -> bool:
    """Whether it says no more than that some symbols are large enough, when that is just what is provided of them."""
    if link.signs == ("==",):
        return False
    parts = [part for side in link.sides for _, part in summands(side)]
    return all(_is_multiple(part, provided) for part in parts) and any(part.free or part.args for part in parts)


def _is_multiple(term: Term, provided: set[str]) -> bool:
    rest = [part for _, part in factors(term) if literal(part) is None]
    if len(rest) == 1 and rest[0].op in ("sum", "E", "add"):
        inner = rest[0].body if rest[0].op == "sum" else rest[0].left if rest[0].op == "E" else call("neg", rest[0])
        return all(_is_multiple(part, provided) for _, part in summands(inner))
    return all(part.op in ("variable", "entry", "apply") and key_of(part) in provided for part in rest)
