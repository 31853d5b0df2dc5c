"""Signs that the hypotheses give at a glance, though the kernel's algebra does not see them through a root."""

from proofcheck.kernel.algebra.signs import ANY, NEGATIVE, NULL, POSITIVE
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import said_to_be_defined
from proofcheck.kernel.language.terms import ZERO, Term, call, is_scalar, relation, variable
from proofcheck.prove.plans import Draft
from proofcheck.prove.sums.shapes import atoms, ordered

from .coordinates import has_vectors, hopeful, squared_vector
from .steps import A, B, Steps


def _signs(draft: Draft, term: Term) -> int:
    context = hopeful(draft.goal.hypotheses)
    try:
        return context.sign(context.normal(term).top)
    except Rejected:
        return ANY


def note_signs(steps: Steps, draft: Draft) -> None:
    links = [h for h in draft.goal.hypotheses if h.op == "chain" and not said_to_be_defined(h)]
    for link in (link for link in links if has_vectors(link) and link.sign != "!=" and ZERO not in link.sides):
        _above_a_bound(steps, draft, link)
        _below_zero(steps, draft, link)
        if link.sign == "==" and link.left.op == "sqrt" and not has_vectors(link.right):
            steps.follows(
                draft, [relation(call("sqrt", A), "==", B)], relation(A, "==", B**2), link.left.argument, link.right
            )
            steps.follows(draft, [relation(A, "==", B)], relation(A, "<=", B), *link.sides)
    for square in dict.fromkeys(part for link in links for part in atoms(link) if squared_vector(part)):
        root, signs = call("sqrt", square), _signs(draft, call("sqrt", square))
        if signs in (NULL, POSITIVE) and _signs(draft, square) != signs:
            steps.not_negative(draft, square)
            sign = "<=" if signs == NULL else ">"
            if draft.have(relation(root, sign, ZERO), steps.routine):
                conditions = [relation(ZERO, "<=", A), relation(call("sqrt", A), sign, ZERO)]
                steps.follows(draft, conditions, relation(A, sign, ZERO), square)
    solved = {name for link in links if link.sign == "==" and ZERO in link.sides for name in link.free if link.size < 4}
    for name in sorted({name for link in links if is_scalar(link) for name in link.free} - solved):
        if _signs(draft, variable(name)) == NULL:
            draft.have(relation(variable(name), "==", ZERO), steps.routine)


def _below_zero(steps: Steps, draft: Draft, link: Term) -> None:
    low, sign, high = ordered(link)
    if sign == "<=" and not has_vectors(high) and _signs(draft, high) == NULL:
        stated = relation(A, "<=", B) if link.left is low else relation(B, ">=", A)
        steps.follows(draft, [stated, relation(B, "<=", ZERO)], relation(A, "<=", ZERO), low, high)


def _above_a_bound(steps: Steps, draft: Draft, link: Term) -> None:
    """What is above a norm is not negative, and a norm above a positive number is positive."""
    left, sign, right = ordered(link)
    for low, high in [(left, right), (right, left)] if sign == "==" else [(left, right)]:
        is_bound = not has_vectors(high) or not has_vectors(low) and len(atoms(high)) == 1
        if not is_bound or (below := _signs(draft, low)) & NEGATIVE:
            continue
        is_strict = below == POSITIVE or sign == "<"
        if _signs(draft, high) & (NEGATIVE | NULL if is_strict else NEGATIVE):
            steps.ready(draft, low, high)
            stated = relation(A, link.sign, B) if link.left is low else relation(B, link.sign, A)
            conditions = [relation(ZERO, "<" if below == POSITIVE else "<=", A), stated]
            steps.follows(draft, conditions, relation(ZERO, "<" if is_strict else "<=", B), low, high)
