"""Measure theory's conventions on a boundary face: ln 0 = -inf, a/0 = inf for a > 0, and 0 * inf = 0."""

from proofcheck.kernel.algebra.context import Context
from proofcheck.kernel.algebra.signs import ALLOWED, NULL, among, sign_of
from proofcheck.kernel.errors import Rejected, require
from proofcheck.kernel.goals import Goal, defined
from proofcheck.kernel.language.functions import DEFINITIONS, literal
from proofcheck.kernel.language.terms import ZERO, Statement, Term, relation, subterms

Value = Term | int  # an ordinary term, or 1 and -1 for plus and minus infinity
_SINGULAR = ("ln", "log2", "kl", "rel_entr", "div")


def check_conditions(statement: Statement) -> None:
    """The conventions are applied to the claim only, so no condition may be one that they could change."""
    for part in subterms(*statement.conditions):
        plain = part.op not in _SINGULAR or part.op == "div" and literal(part.args[1]) not in (None, 0)
        require(plain, "under `extended`, conditions hold no logarithm, divergence or division by a variable")


def extend(goal: Goal) -> list[Goal]:
    """Evaluate both sides of a link. If they are finite, an ordinary goal remains."""
    require(goal.conclusion.op == "extended_link", "not a link in the extended reals")
    link = goal.conclusion.args[0]
    require(link.op == "chain" and len(link.args) == 2, "expected a single relation")
    left, right = (evaluate(side, goal.context) for side in link.args)
    if isinstance(left, Term) and isinstance(right, Term):
        return goal.instead(relation(left, link.label[0], right))
    require(among(infinite_gap(left, right), ALLOWED[link.label[0]]), "the link fails on this face")
    return goal.instead(*(defined(side) for side in (left, right) if isinstance(side, Term)))


def infinite_gap(left: Value, right: Value) -> int:
    """The sign of left - right when one of them is infinite; equal infinities are equal."""
    return sign_of((0 if isinstance(left, Term) else left) - (0 if isinstance(right, Term) else right))


def _side(value: Value, context: Context) -> int:
    """-1, 0 or 1, the same at every point. For a term, this also shows that it is defined."""
    if isinstance(value, int):
        return value
    top = context.normal(value).top
    return 0 if context.sign(top) == NULL else context.side(top, strictly=True)


def evaluate(term: Term, context: Context) -> Value:
    if all(part.op not in _SINGULAR for part in subterms(term)):
        return term
    require(term.op not in ("sum", "integral"), "the conventions are not applied under a sum")
    if term.op in ("kl", "log2"):
        return evaluate(DEFINITIONS[term.op](*term.args), context)
    args = [evaluate(arg, context) for arg in term.args]
    finite = tuple(arg for arg in args if isinstance(arg, Term))
    if len(finite) < len(args):
        return _with_infinity(term, args, context)
    if term.op in _SINGULAR and _side(finite[-1], context) == 0:
        if term.op == "ln":
            return -1
        if _side(finite[0], context) > 0:
            return 1
    return Term(term.op, finite, term.label)


def _with_infinity(term: Term, args: list[Value], context: Context) -> Value:
    for arg in args:
        if isinstance(arg, Term):
            context.normal(arg)  # whatever is absorbed must still be defined
    first, last = (arg if isinstance(arg, int) else 0 for arg in (args[0], args[-1]))
    match term.op:
        case "neg":
            return -first
        case "add" if first + last != 0:
            return first or last
        case "sub" if first != last:
            return first or -last
        case "mul":
            return _side(args[0], context) * _side(args[1], context) or ZERO
        case "div" if not first:
            return ZERO
        case "div" if not last and _side(args[1], context):
            return first * _side(args[1], context)
        case "ln" | "sqrt" | "exp" if first > 0:
            return 1
        case "exp":
            return ZERO
        case "abs":
            return 1
    raise Rejected("the conventions give this no value")
