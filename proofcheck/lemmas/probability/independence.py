"""Sums and products of independent random variables."""

from proofcheck.claims.claim import Claim, Have, Induction, Step

STEP = "Library, independence"
INDEPENDENT = "n integer, n >= 0, X random, independent(i in 1..n, X[i])"
SUM = "sum(i in 1..n, X[i])"
PARTIAL_SUM = "S(k) = sum(i in 1..k, X[i])"

uncorrelated = Claim(
    "uncorrelated",
    "E(X*Y) == E(X)*E(Y) for X random, Y random, independent(X, Y)",
    step=STEP,
    note="Independent variables are uncorrelated.",
)

product_rule = Claim(
    "product-rule",
    f"E(prod(i in 1..n, X[i])) == prod(i in 1..n, E(X[i])) for {INDEPENDENT}",
    Have(
        "all(k in 0..n, E(Y(k)) == prod(i in 1..k, E(X[i])))",
        derivation=Induction(
            "k",
            0,
            base=Have("Y(0) == 1"),
            step=[
                Have("E(Y(k)) == prod(i in 1..k, E(X[i]))"),
                Have("independent(Y(k), X[k + 1])"),
                Have("E(Y(k)*X[k + 1]) == E(Y(k))*E(X[k + 1])"),
                Have("Y(k + 1) == Y(k)*X[k + 1]"),
                Step("== E(Y(k)*X[k + 1])"),
                Step("== prod(i in 1..k, E(X[i]))*E(X[k + 1])"),
            ],
        ),
    ),
    let="Y(k) = prod(i in 1..k, X[i])",
    step=STEP,
    note="The mean of a product of independent variables.",
)

variance_sum = Claim(
    "variance-sum",
    f"Var({SUM}) == sum(i in 1..n, Var(X[i])) for {INDEPENDENT}",
    Have(
        "all(k in 0..n, Var(S(k)) == sum(i in 1..k, Var(X[i])))",
        derivation=Induction(
            "k",
            0,
            base=Have("S(0) == 0"),
            step=[
                Have("Var(S(k)) == sum(i in 1..k, Var(X[i]))"),
                Have("independent(S(k), X[k + 1])"),
                Have("E(S(k)*X[k + 1]) == E(S(k))*E(X[k + 1])"),
                Have("S(k + 1) == S(k) + X[k + 1]"),
                Have("E(S(k + 1)) == E(S(k)) + E(X[k + 1])"),
                Have("S(k + 1)^2 == S(k)^2 + 2*S(k)*X[k + 1] + X[k + 1]^2"),
                Have("E(S(k + 1)^2) == E(S(k)^2) + 2*E(S(k)*X[k + 1]) + E(X[k + 1]^2)"),
                Step("== Var(S(k)) + Var(X[k + 1])"),
                Step("== sum(i in 1..k, Var(X[i])) + Var(X[k + 1])"),
            ],
        ),
    ),
    let=PARTIAL_SUM,
    step=STEP,
    note="The variances of independent variables add up.",
)

# A lemma owes the finiteness of the means that it writes, so a tail bound cannot take this from `mgf-sum`.
_FACTORISED = Have(
    "all(k in 0..n, E(exp(l*S(k))) <= exp(sum(i in 1..k, c[i])))",
    derivation=Induction(
        "k",
        0,
        base=Have("exp(l*S(0)) == 1"),
        step=[
            Have("E(exp(l*S(k))) <= exp(sum(i in 1..k, c[i]))"),
            Have("0 <= E(exp(l*X[k + 1])) <= exp(c[k + 1])"),
            Have("independent(exp(l*S(k)), exp(l*X[k + 1]))"),
            Have("E(exp(l*S(k))*exp(l*X[k + 1])) == E(exp(l*S(k)))*E(exp(l*X[k + 1]))"),
            Have("exp(l*S(k + 1)) == exp(l*S(k))*exp(l*X[k + 1])"),
            Step("== E(exp(l*S(k))*exp(l*X[k + 1]))"),
            Step("<= exp(sum(i in 1..k, c[i]))*exp(c[k + 1])"),
        ],
    ),
)
_EXPONENTS = "all(i in 1..n, E(exp(l*X[i])) <= exp(c[i]))"

mgf_sum = Claim(
    "mgf-sum",
    f"E(exp(l*{SUM})) <= exp(sum(i in 1..n, c[i])) for {INDEPENDENT}, {_EXPONENTS}",
    _FACTORISED,
    let=PARTIAL_SUM,
    step=STEP,
    note="Bounds on moment generating functions multiply.",
)

cramer_chernoff = Claim(
    "cramer-chernoff",
    f"P(l*{SUM} >= y) <= exp(sum(i in 1..n, c[i]) - y) for {INDEPENDENT}, {_EXPONENTS}",
    [
        _FACTORISED,
        Have("E(exp(l*S(n))) <= exp(sum(i in 1..n, c[i]))"),
        Have("ind(l*S(n) >= y) <= exp(-y)*exp(l*S(n))"),
        Step("<= exp(-y)*E(exp(l*S(n)))"),
    ],
    let=PARTIAL_SUM,
    step=STEP,
    note="The Cramér-Chernoff method: an upper tail if l > 0, and a lower tail if l < 0.",
)
