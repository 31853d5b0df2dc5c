"""Measure theory's conventions on a boundary face: ln 0 = -inf, a/0 = inf for a > 0, and 0 * inf = 0."""

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.signs import ALLOWED, NULL, among, sign_of
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.functions import definition, literal
from proofcheck.kernel.language.terms import ZERO, Statement, Term, is_binder, relation, subterms

Value = Term | int  # an ordinary term, or one of the two infinities, which are their own signs
INFINITY, MINUS_INFINITY = 1, -1
_SINGULAR = ("ln", "log2", "kl", "rel_entr", "div")  # the conventions give these, and no others, an infinite value


def check_conditions(statement: Statement) -> None:
    """The conventions are applied to the claim only, so no condition may be one that they could change."""
    for part in subterms(*statement.conditions):
        by_a_number = part.op == "div" and literal(part.right) not in (None, 0)
        require(
            part.op not in _SINGULAR or by_a_number,
            "under `extended`, conditions hold no logarithm, divergence or division by a variable",
        )


def extend(goal: Goal) -> list[Goal]:
    """Evaluate both sides of a link. If they are finite, an ordinary goal remains."""
    require(goal.conclusion.op == "extended_link", "not a link in the extended reals")
    link = goal.conclusion.argument
    require(link.op == "chain" and len(link.sides) == 2, "expected a single relation")
    left, right = evaluate(link.left, goal.context), evaluate(link.right, goal.context)
    if isinstance(left, Term) and isinstance(right, Term):
        return goal.instead(relation(left, link.sign, right))
    require(among(infinite_gap(left, right), ALLOWED[link.sign]), "the link fails on this face")
    return goal.instead(*(defined(side) for side in (left, right) if isinstance(side, Term)))


def _infinite_part(value: Value) -> int:
    """The infinity that it is, or 0 if it is finite."""
    return 0 if isinstance(value, Term) else value


def infinite_gap(left: Value, right: Value) -> int:
    """The sign of left - right when one of them is infinite; equal infinities are equal."""
    return sign_of(_infinite_part(left) - _infinite_part(right))


def _sign(value: Value, context: Context) -> int:
    """-1, 0 or 1, the same at every point. For a term, this also shows that it is defined."""
    if isinstance(value, int):
        return value
    top = context.normal(value).top
    return 0 if context.sign(top) == NULL else context.side(top, strictly=True)


def evaluate(term: Term, context: Context) -> Value:
    """An infinity, or an ordinary term with the same meaning throughout the context."""
    if all(part.op not in _SINGULAR for part in subterms(term)):
        return term
    require(not is_binder(term), "the conventions are not applied under a sum or any other binder")
    if term.op in _SINGULAR and (defining := definition(term)):
        return evaluate(defining, context)
    values = [evaluate(arg, context) for arg in term.args]
    finite = tuple(value for value in values if isinstance(value, Term))
    if len(finite) < len(values):
        return _with_infinity(term.op, values, context)
    if term.op == "ln" and _sign(finite[0], context) == 0:
        return MINUS_INFINITY
    if term.op in ("div", "rel_entr"):
        a, b = finite
        if _sign(b, context) == 0 and _sign(a, context) > 0:
            return INFINITY
    return Term(term.op, finite, term.label)


def _with_infinity(op: str, values: list[Value], context: Context) -> Value:
    """The operation on a, or on a and b, of which at least one is infinite."""
    for value in values:
        if isinstance(value, Term):
            context.normal(value)  # whatever is absorbed must still be defined
    a, b = values[0], values[-1]
    a_infinite, b_infinite = _infinite_part(a), _infinite_part(b)
    match op:
        case "neg":
            return -a_infinite
        case "add" if a_infinite != -b_infinite:  # inf - inf has no value
            return a_infinite or b_infinite
        case "sub" if a_infinite != b_infinite:
            return a_infinite or -b_infinite
        case "mul":  # the signs multiply, and 0 * inf is 0
            return _sign(a, context) * _sign(b, context) or ZERO
        case "div" if not a_infinite:  # a/inf
            return ZERO
        case "div" if not b_infinite and _sign(b, context) != 0:  # inf/b; inf/inf and inf/0 have no value
            return a_infinite * _sign(b, context)
        case "ln" | "sqrt" | "exp" if a_infinite == INFINITY:
            return INFINITY
        case "exp":  # of -inf
            return ZERO
        case "abs":
            return INFINITY
    raise Rejected("the conventions give this no value")
