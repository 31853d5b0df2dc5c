"""Rules for finite products. Those in `aggregates.py` apply to them too."""

from proofcheck.kernel.errors import require
from proofcheck.kernel.goals import Goal, a_list, defined, one_of
from proofcheck.kernel.language.conditions import for_all
from proofcheck.kernel.language.functions import ln
from proofcheck.kernel.language.terms import ZERO, Term, bind, body_at, relation, written_out

from .aggregates import shared_domain


def factorwise(goal: Goal, left: tuple[Term, ...], sign: str, right: tuple[Term, ...]) -> list[Goal]:
    """Multiply out each side's products, all over one domain: the sides compare as their factors at each index do.

    Inequalities multiply only between non-negative numbers. A side with no products is 1.
    """
    require(sign in ("<=", "=="), "this relation does not pass through")
    products = [one_of(product, "prod") for product in a_list(left) + a_list(right)]
    domain, i = shared_domain(products)

    def compared(left_factors: list[Term], right_factors: list[Term]) -> Term:
        a, b = written_out("prod", left_factors), written_out("prod", right_factors)
        return relation(a, "==", b) if sign == "==" else Term("chain", (ZERO, a, b), ("<=", "<="))

    at_index = compared([body_at(product, i) for product in left], [body_at(product, i) for product in right])
    needs = [*map(defined, products), for_all(i.name, domain, at_index)]
    return goal.forward(needs, compared(list(left), list(right)))


def log_product(goal: Goal, product: Term) -> list[Goal]:
    """A product of positive factors is positive, and its logarithm is the sum of theirs."""
    one_of(product, "prod")
    positive = for_all(product.index, product.domain, relation(product.body, ">", ZERO))
    logarithms = bind("sum", product.index, product.domain, ln(product.body))
    needs = [defined(product), positive]
    return goal.forward(needs, relation(product, ">", ZERO), relation(ln(product), "==", logarithms))
