"""O(.), Omega(.) and Theta(.): a statement with one of them says that some constant makes a plain statement true."""

from proofcheck.kernel.language.terms import ONE, ZERO, Statement, Term, call, relation, subterms, total, variable

from .names import expect

ORDERS = ("O", "Omega", "Theta")
GROWING = variable("Γ")  # the constant, as a refutation lets it grow


def has_order(statement: Statement) -> bool:
    return any(part.op in (*ORDERS, "tends") for part in subterms(statement.claim, *statement.conditions))


def explicit(statement: Statement, constant: Term, threshold: Term) -> Statement:
    """The plain statement, with this constant, and past this threshold. The larger they are, the weaker it is."""
    conditions = [link for condition in statement.conditions for link in _past(condition, threshold)]
    return Statement(_with_constant(statement.claim, constant), tuple(conditions))


def _past(condition: Term, threshold: Term) -> list[Term]:
    """`as T -> oo` is T >= threshold, and `as x -> a` is 0 < |x - a| <= 1/threshold."""
    if condition.op != "tends":
        return [condition]
    x, approach = condition.args
    target, radius = approach.argument, ONE / threshold
    if target.op in ("infinity", "minus_infinity"):
        return [relation(x, ">=", threshold) if target.op == "infinity" else relation(x, "<=", -threshold)]
    sign = {"towards": "!=", "from_above": ">", "from_below": "<"}[approach.op]
    gap = x if target is ZERO else x - target
    return [relation(x, sign, target), relation(-radius, "<=", gap), relation(gap, "<=", radius)]


def summands(term: Term, sign: int = 1) -> list[tuple[int, Term]]:
    if term.op in ("add", "sub"):
        return summands(term.left, sign) + summands(term.right, sign if term.op == "add" else -sign)
    return summands(term.argument, -sign) if term.op == "neg" else [(sign, term)]


def _with_constant(claim: Term, constant: Term) -> Term:
    """For a == b + O(g): |a - b| <= C|g|. With Omega, |g| <= C(a - b); with Theta, both."""
    expect(len(claim.sides) == 2 and claim.sign in ("==", "<=", ">="), "O(.) stands in one ==, <= or >=", claim)
    parts = summands(claim.right)
    orders = [(sign, term) for sign, term in parts if term.op in ORDERS]
    expect(len({term.op for _, term in orders}) == 1, "the right side needs O(.), or its kin, as a summand", claim)
    gap = claim.left
    for sign, term in parts:
        if term.op not in ORDERS:
            gap = gap - term if sign > 0 else gap + term
    size, (sign, order) = total([call("abs", term.argument) for _, term in orders]), orders[0]
    if order.op == "O":
        expect(claim.sign != ">=" or all(sign < 0 for sign, _ in orders), "a lower bound is Omega(.) or -O(.)", claim)
        expect(claim.sign != "<=" or all(sign > 0 for sign, _ in orders), "an upper bound is +O(.) or -Omega(.)", claim)
        if claim.sign == "==":
            return Term("chain", (-(constant * size), gap, constant * size), ("<=", "<="))
        return relation(gap if claim.sign == "<=" else -gap, "<=", constant * size)
    fits = claim.sign == "==" or order.op == "Omega" and claim.sign == (">=" if sign > 0 else "<=")
    expect(fits and len(orders) == 1, "this says nothing definite", claim)
    gap = gap if sign > 0 else -gap
    if order.op == "Omega":
        return relation(size / constant, "<=", gap)
    return Term("chain", (size / constant, gap, constant * size), ("<=", "<="))
