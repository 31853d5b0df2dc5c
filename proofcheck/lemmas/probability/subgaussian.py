"""Tails, sums and maxima of variables whose moment generating function is at most a Gaussian one.

The variance proxy v is the square of the parameter that is often called sigma. A bound on the upper tail asks for the
condition at l > 0 only.
"""

from proofcheck.claims.claim import Cases, Claim, Have, Obtain, Step

from .independence import INDEPENDENT, SUM, cramer_chernoff
from .moments import chernoff, jensen

STEP = "Library, sub-Gaussian variables"
RIGHT, BOTH = "(0, oo)", "(-oo, oo)"
FAMILY = "n integer, n >= 1, X random, v > 0"


def subgaussian(variable: str, proxy: str, rates: str) -> str:
    return f"all(l in {rates}, E(exp(l*{variable})) <= exp(l^2*{proxy}/2))"


subgaussian_tail = Claim(
    "subgaussian-tail",
    f"P(X >= t) <= exp(-t^2/(2*v)) for X random, {subgaussian('X', 'v', RIGHT)}, v > 0, t >= 0",
    Cases(
        {
            "t == 0": Step("<= 1"),
            "t > 0": [
                Have("E(exp(rate*X)) <= exp(rate^2*v/2)"),
                Step("<= exp(-rate*t)*E(exp(rate*X))", using=chernoff.at(l="rate")),
                Step("<= exp(-rate*t)*exp(rate^2*v/2)"),
            ],
        }
    ),
    let="rate = t/v",
    step=STEP,
    note="The tail of a sub-Gaussian variable.",
)

subgaussian_two_sided = Claim(
    "subgaussian-two-sided",
    f"P(abs(X) >= t) <= 2*exp(-t^2/(2*v)) for X random, {subgaussian('X', 'v', BOTH)}, v > 0, t >= 0",
    [
        Have(subgaussian("(-X)", "v", RIGHT), derivation=Have("E(exp((-l)*X)) <= exp((-l)^2*v/2)")),
        Step("<= P(X >= t) + P(-X >= t)"),
        Step("<= 2*exp(-t^2/(2*v))", using=[subgaussian_tail.at(), subgaussian_tail.at(X="-X")]),
    ],
    step=STEP,
    note="Both of its tails.",
)

_PROXIES = "sum(i in 1..n, w[i]) <= v, v > 0, t >= 0"


def _tail_of_the_sum(rate: str) -> list[Have | Step]:
    """For the event that the sum passes t in the direction of the rate, which is t/v or -t/v."""
    return [
        Have(f"all(i in 1..n, E(exp({rate}*X[i])) <= exp(({rate})^2*w[i]/2))"),
        Have(f"sum(i in 1..n, ({rate})^2*w[i]/2) <= t^2/(2*v)", derivation=Step("== (t/v)^2/2*sum(i in 1..n, w[i])")),
        Step(f"<= P({rate}*{SUM} >= t^2/v)"),
        Step(
            f"<= exp(sum(i in 1..n, ({rate})^2*w[i]/2) - t^2/v)",
            using=cramer_chernoff.at({"c[i]": f"({rate})^2*w[i]/2"}, l=rate, y="t^2/v"),
        ),
    ]


subgaussian_sum = Claim(
    "subgaussian-sum",
    f"P({SUM} >= t) <= exp(-t^2/(2*v))"
    f" for {INDEPENDENT}, all(i in 1..n, {subgaussian('X[i]', 'w[i]', RIGHT)}), {_PROXIES}",
    Cases({"t == 0": Step("<= 1"), "t > 0": _tail_of_the_sum("t/v")}),
    step=STEP,
    note="The variance proxies of independent variables add up.",
)

subgaussian_sum_two_sided = Claim(
    "subgaussian-sum-two-sided",
    f"P(abs({SUM}) >= t) <= 2*exp(-t^2/(2*v))"
    f" for {INDEPENDENT}, all(i in 1..n, {subgaussian('X[i]', 'w[i]', BOTH)}), {_PROXIES}",
    [
        Have(f"P({SUM} >= t) <= exp(-t^2/(2*v))", using=subgaussian_sum.at()),
        Have(f"P({SUM} <= -t) <= exp(-t^2/(2*v))", derivation=_tail_of_the_sum("-t/v")),
        Step(f"<= P({SUM} >= t) + P({SUM} <= -t)"),
    ],
    step=STEP,
    note="The same for both tails.",
)

subgaussian_mean = Claim(
    "subgaussian-mean",
    "E(X) <= sqrt(2*v*ln(n)) for X random, v > 0, n >= 1, all(l in (0, oo), E(exp(l*X)) <= n*exp(l^2*v/2))",
    Cases(
        {
            "E(X) <= 0": [],
            "E(X) > 0": [
                Have("E(exp(rate*X)) <= n*exp(rate^2*v/2)"),
                Have("exp(rate*E(X)) <= E(exp(rate*X))", using=jensen.at({"f(x)": "exp(x)"}, X="rate*X")),
                Have("rate*E(X) <= ln(n) + rate^2*v/2"),
                Have("E(X)^2 <= 2*v*ln(n)"),
            ],
        }
    ),
    let="rate = E(X)/v",
    step=STEP,
    note="Jensen's inequality at the best l.",
)

subgaussian_max = Claim(
    "subgaussian-max",
    f"E(max(i in 1..n, X[i])) <= sqrt(2*v*ln(n)) for {FAMILY}, all(i in 1..n, {subgaussian('X[i]', 'v', RIGHT)})",
    [
        Have(
            "all(l in (0, oo), E(exp(l*Y)) <= n*exp(l^2*v/2))",
            derivation=[
                Have("all(i in 1..n, E(exp(l*X[i])) <= exp(l^2*v/2))"),
                Have(
                    "exp(l*Y) <= sum(i in 1..n, exp(l*X[i]))",
                    derivation=[Obtain("exists(k in 1..n, X[k] == Y)"), Step("== exp(l*X[k])")],
                ),
                Have("E(sum(i in 1..n, exp(l*X[i]))) == sum(i in 1..n, E(exp(l*X[i])))"),
                Step("<= E(sum(i in 1..n, exp(l*X[i])))"),
            ],
        ),
        Step("<= sqrt(2*v*ln(n))", using=subgaussian_mean.at(X="Y")),
    ],
    let="Y = max(i in 1..n, X[i])",
    step=STEP,
    note="The mean of a maximum of sub-Gaussian variables, which need not be independent.",
)

subgaussian_max_abs = Claim(
    "subgaussian-max-abs",
    f"E(max(i in 1..n, abs(X[i]))) <= sqrt(2*v*ln(2*n)) for {FAMILY}, all(i in 1..n, {subgaussian('X[i]', 'v', BOTH)})",
    [
        Have(
            "all(l in (0, oo), E(exp(l*Y)) <= 2*n*exp(l^2*v/2))",
            derivation=[
                Have(
                    "all(i in 1..n, E(both(l, i)) <= 2*exp(l^2*v/2))",
                    derivation=Have("E(exp(l*X[i])) <= exp(l^2*v/2), E(exp((-l)*X[i])) <= exp((-l)^2*v/2)"),
                ),
                Have(
                    "exp(l*Y) <= sum(i in 1..n, both(l, i))",
                    derivation=[
                        Obtain("exists(k in 1..n, abs(X[k]) == Y)"),
                        Step("== exp(l*abs(X[k]))"),
                        Step("<= both(l, k)"),
                    ],
                ),
                Have("E(sum(i in 1..n, both(l, i))) == sum(i in 1..n, E(both(l, i)))"),
                Step("<= E(sum(i in 1..n, both(l, i)))"),
            ],
        ),
        Step("<= sqrt(2*v*ln(2*n))", using=subgaussian_mean.at(X="Y", n="2*n")),
    ],
    let=["Y = max(i in 1..n, abs(X[i]))", "both(l, i) = exp(l*X[i]) + exp((-l)*X[i])"],
    step=STEP,
    note="The same for their absolute values.",
)

subgaussian_max_tail = Claim(
    "subgaussian-max-tail",
    "P(max(i in 1..n, X[i]) >= t) <= n*exp(-t^2/(2*v))"
    f" for {FAMILY}, all(i in 1..n, {subgaussian('X[i]', 'v', RIGHT)}), t >= 0",
    [
        Have("all(i in 1..n, P(X[i] >= t) <= exp(-t^2/(2*v)))", using=subgaussian_tail.at(X="X[i]")),
        Have(
            "ind(Y >= t) <= sum(i in 1..n, ind(X[i] >= t))",
            derivation=[Obtain("exists(k in 1..n, X[k] == Y)"), Step("<= ind(X[k] >= t)")],
        ),
        Step("<= E(sum(i in 1..n, ind(X[i] >= t)))"),
        Step("== sum(i in 1..n, P(X[i] >= t))"),
    ],
    let="Y = max(i in 1..n, X[i])",
    step=STEP,
    note="The tail of their maximum.",
)

subexponential_tail = Claim(
    "subexponential-tail",
    f"P(X >= t) <= exp(-min(t^2/v, t/b)/2) for X random, v > 0, b > 0, {subgaussian('X', 'v', '(0, 1/b]')}, t >= 0",
    Cases(
        {
            "t == 0": Step("<= 1"),
            "t > 0": [
                Have("E(exp(rate*X)) <= exp(rate^2*v/2)"),
                Have("rate^2*v/2 - rate*t <= -min(t^2/v, t/b)/2"),
                Step("<= exp(-rate*t)*E(exp(rate*X))", using=chernoff.at(l="rate")),
                Step("<= exp(rate^2*v/2 - rate*t)"),
            ],
        }
    ),
    let="rate = min(t/v, 1/b)",
    step=STEP,
    note="The tail of a sub-exponential variable: Gaussian up to v/b, and exponential beyond.",
)

subgamma_tail = Claim(
    "subgamma-tail",
    "P(X >= sqrt(2*v*x) + b*x) <= exp(-x)"
    " for X random, v > 0, b > 0, all(l in (0, 1/b), E(exp(l*X)) <= exp(l^2*v/(2*(1 - b*l)))), x >= 0",
    Cases(
        {
            "x == 0": Step("<= 1"),
            "x > 0": [
                Have("0 < rate < 1/b"),
                Have("E(exp(rate*X)) <= exp(rate^2*v/(2*(1 - b*rate)))"),
                Have("rate^2*v/(2*(1 - b*rate)) - rate*t == -x"),
                Step("<= exp(-rate*t)*E(exp(rate*X))", using=chernoff.at(l="rate", t="t")),
                Step("<= exp(rate^2*v/(2*(1 - b*rate)) - rate*t)"),
            ],
        }
    ),
    let=["t = sqrt(2*v*x) + b*x", "rate = sqrt(2*v*x)/(v + b*sqrt(2*v*x))"],
    step=STEP,
    note="The tail of a sub-gamma variable.",
)
