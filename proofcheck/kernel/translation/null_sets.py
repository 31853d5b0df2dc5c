"""When "for each index, almost surely" may be read as "almost surely, for each index".

Countably many null sets can be removed from the space at once. Uncountably many cannot: X differs from each constant
almost surely, and not from X. But a closed condition holds everywhere if it holds on a countable dense set.
"""

from proofcheck.kernel.language.terms import Term, is_binder, links, subterms

from .names import Kinds
from .surroundings import OUTCOME, restricting_parts

_CONTINUOUS = frozenset({"variable", "add", "sub", "mul", "neg", "exp", "abs", "min", "max", "cosh", "sinh"})


def is_closed(condition: Term, index: str, kinds: Kinds) -> bool:
    """Whether, at each outcome, it plainly holds at any limit of values of the index at which it holds."""
    if condition.op == "implies":  # any set of reals has a countable dense subset
        return not kinds.is_random(condition.guard) and is_closed(condition.consequence, index, kinds)
    if condition.op == "all":
        return index not in condition.domain.free and is_closed(condition.body, index, kinds)
    if len(parts := links(condition)) > 1:
        return all(is_closed(part, index, kinds) for part in parts)
    if condition.op != "chain" or condition.sign not in ("<=", "==", ">="):
        return False
    low, high = condition.sides[:: -1 if condition.sign == ">=" else 1]
    is_mean_of_exp = low.op == "E" and low.left.op == "exp" and all(index not in given.free for given in low.args[1:])
    if is_mean_of_exp and condition.sign != "==":
        low = low.left  # by Fatou's lemma, the mean of a positive function is lower semicontinuous
    return _is_continuous(low, index) and _is_continuous(high, index)


def has_moving_poles(value: Term, indices: frozenset[str]) -> bool:
    """Whether the outcomes at which it is undefined may move with the indices, as they do for ln(abs(X - a))."""
    for part in subterms(value):
        if OUTCOME.name in part.free:
            parts = restricting_parts(part)
            groups = [(arg,) for arg in parts] if part.op == "pow" else [parts]  # X^a has only a few sets of poles
            for names in (frozenset[str]().union(*(arg.free for arg in group)) for group in groups):
                if OUTCOME.name in names and not names.isdisjoint(indices):
                    return True
    return False


def _is_continuous(term: Term, index: str) -> bool:
    if index not in term.free:
        return True
    if term.op == "div":
        return index not in term.right.free and _is_continuous(term.left, index)
    if term.op == "pow":
        return term.exponent.op == "number" and term.exponent.value.q == 1 and _is_continuous(term.base, index)
    if is_binder(term):
        return term.op in ("sum", "prod") and index not in term.domain.free and _is_continuous(term.body, index)
    return term.op in _CONTINUOUS and all(_is_continuous(arg, index) for arg in term.args)
