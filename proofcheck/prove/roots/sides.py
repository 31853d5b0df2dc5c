"""The signs that a step owes. Most are plain from the way a term is written, though not once it is multiplied out."""

from __future__ import annotations

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, ZERO, Term, relation
from proofcheck.prove.plans import EVIDENT, Solver, is_evident


def by_shape(goal: Goal, otherwise: Solver) -> Proof | None:
    """A sum term by term, and a product factor by factor. What that does not settle goes to `otherwise`."""
    link = goal.conclusion
    if is_evident(goal):
        return EVIDENT
    if link.op == "chain" and link.sign in (">", ">=") and link.right is ZERO:
        return _taken_apart(goal, link.left, link.sign, otherwise) or otherwise(goal)
    return otherwise(goal)


def _taken_apart(goal: Goal, term: Term, sign: str, otherwise: Solver) -> Proof | None:
    def signed(part: Term, sign: str = sign) -> Proof | None:
        return by_shape(Goal(goal.hypotheses, relation(part, sign, ZERO)), otherwise)

    def given(part: Term, sign: str) -> Proof | None:
        """The kernel sees the rest once it has this sign."""
        fact = relation(part, sign, ZERO)
        proof = signed(part, sign) if is_evident(goal.assuming(fact)) else None
        return proof and Proof("have", (fact,), (proof, EVIDENT))

    if not is_evident(Goal(goal.hypotheses, relation(term, "==", term))):
        return None
    if term.op in ("mul", "div"):
        factors = term.left, term.right if term.op == "mul" else ONE / term.right
        if term.op == "div" and term.left is ONE:
            return given(term.right, ">")
        if (first := signed(factors[0])) and (second := signed(factors[1])):
            return Proof("product", (factors,), (EVIDENT, first, second))
    elif term.op == "add" and _is_sum_of_products(term):
        # f >= part says that the other part is not negative.
        for part, other in ((term.right, term.left), (term.left, term.right))[: 2 if sign == ">" else 1]:
            if (rest := signed(other, ">=")) and (own := signed(part)):
                return Proof("parts", (part,), (own, Proof("parts", (other,), (rest, EVIDENT))))
    elif term.op == "sqrt" or term.op == "pow" and literal(term.exponent) is not None:
        return given(term.args[0], sign)
    return None


def _is_sum_of_products(term: Term) -> bool:
    """Not a polynomial that is written out, whose terms would be plain if that were any use."""
    return any(map(_is_sum_of_products, term.args)) if term.op == "add" else _holds_a_sum(term) and term.op != "sub"


def _holds_a_sum(term: Term) -> bool:
    return term.op in ("add", "sub") or any(map(_holds_a_sum, term.args))
