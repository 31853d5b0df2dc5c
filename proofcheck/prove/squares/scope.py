"""Which goals are tried as sums of squares. These tests only look at terms, so nothing else need be loaded."""

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import Term, subterms

MAX_SIZE = 5000  # nodes
_OPERATIONS = ("variable", "number", "add", "sub", "neg", "mul", "div", "pow", "sqrt", "cbrt", "abs", "min", "max")


def is_arithmetic(link: Term) -> bool:
    """Whether it is a relation of modest size, with nothing but arithmetic, roots, abs, min and max."""
    if link.op != "chain" or link.size > MAX_SIZE:
        return False
    parts = subterms(*link.sides)
    return all(part.op in _OPERATIONS and (part.op != "pow" or literal(part.exponent) is not None) for part in parts)


def is_polynomial(goal: Goal) -> bool:
    """Whether its conclusion is such an inequality."""
    return is_arithmetic(goal.conclusion) and goal.conclusion.sign not in ("==", "!=")


def is_curved(goal: Goal) -> bool:
    """Whether its arithmetic has several variables, and is not plainly linear in them."""
    parts = list(subterms(*filter(is_arithmetic, (goal.conclusion, *goal.hypotheses))))
    return sum(part.op == "variable" for part in parts) > 1 and any(map(_bends, parts))


def _bends(term: Term) -> bool:
    if term.op in ("mul", "div"):
        return bool(term.right.free and (term.op == "div" or term.left.free))
    return term.op in ("pow", "sqrt", "cbrt") and bool(term.free)
