"""Hoeffding's lemma, and his inequality for sums of bounded independent variables."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.logarithm import exp_convex

from .independence import INDEPENDENT, cramer_chernoff

STEP = "Library, Hoeffding"
CENTRED = "sum(i in 1..n, X[i] - E(X[i]))"
RANGES = f"{INDEPENDENT}, all(i in 1..n, a[i] <= X[i] <= b[i]), sum(i in 1..n, (b[i] - a[i])^2) <= v, v > 0"

hoeffding_lemma_two_point = Claim(
    "hoeffding-lemma-two-point",
    "ln(1 - p + p*exp(z)) - p*z <= z^2/8 for 0 <= p <= 1",
    step=STEP,
    note="Hoeffding's lemma for a coin, which is its extremal case.",
)

mgf_coin = Claim(
    "mgf-coin",
    "exp(-p*z)*(1 - p + p*exp(z)) <= exp(z^2/8) for 0 <= p <= 1",
    [Step("== exp(ln(1 - p + p*exp(z)) - p*z)"), Step("<= exp(z^2/8)", using=hoeffding_lemma_two_point.at())],
    step=STEP,
    note="The same, for the moment generating function.",
)

hoeffding_lemma = Claim(
    "hoeffding-lemma",
    "E(exp(l*(X - E(X)))) <= exp(l^2*(b - a)^2/8) for X random, a <= X <= b",
    [
        Have("a <= E(X) <= b"),
        Cases(
            {
                "a == b": [Have("exp(l*(X - E(X))) == 1"), Step("== 1")],
                "a < b": [
                    Have("0 <= p <= 1"),
                    Have(
                        "exp(l*(X - E(X))) <= exp(-p*z)*(1 - w + w*exp(z))",
                        using=exp_convex.at(w="w", z="z"),
                        derivation=Step("== exp(-p*z)*exp(w*z)"),
                    ),
                    Step("<= exp(-p*z)*(1 - p + p*exp(z))"),
                    Step("<= exp(z^2/8)", using=mgf_coin.at()),
                ],
            }
        ),
    ],
    let=["w = (X - a)/(b - a)", "p = (E(X) - a)/(b - a)", "z = l*(b - a)"],
    step=STEP,
    note="Hoeffding's lemma.",
)

hoeffding_exponent = Claim(
    "hoeffding-exponent",
    f"P(l*{CENTRED} >= y) <= exp(l^2*v/8 - y) for {RANGES}",
    [
        Have(
            "all(i in 1..n, E(exp(l*(X[i] - E(X[i])))) <= exp(c[i]))",
            using=hoeffding_lemma.at(X="X[i]", a="a[i]", b="b[i]"),
        ),
        Have("sum(i in 1..n, c[i]) <= l^2*v/8", derivation=Step("== l^2/8*sum(i in 1..n, (b[i] - a[i])^2)")),
        Step("<= exp(sum(i in 1..n, c[i]) - y)", using=cramer_chernoff.at({"X[i]": "X[i] - E(X[i])", "c[i]": "c[i]"})),
    ],
    let="c[i] = l^2*(b[i] - a[i])^2/8",
    step=STEP,
    note="Both of Hoeffding's tails, before l is chosen.",
)

hoeffding = Claim(
    "hoeffding",
    f"P({CENTRED} >= t) <= exp(-2*t^2/v) for {RANGES}, t >= 0",
    [Step(f"<= P(l*{CENTRED} >= l*t)"), Step("<= exp(l^2*v/8 - l*t)", using=hoeffding_exponent.at(l="l", y="l*t"))],
    let="l = 4*t/v",
    step=STEP,
    note="Hoeffding's inequality.",
)

hoeffding_lower = Claim(
    "hoeffding-lower",
    f"P({CENTRED} <= -t) <= exp(-2*t^2/v) for {RANGES}, t >= 0",
    [Step(f"<= P(-l*{CENTRED} >= l*t)"), Step("<= exp(l^2*v/8 - l*t)", using=hoeffding_exponent.at(l="-l", y="l*t"))],
    let="l = 4*t/v",
    step=STEP,
    note="Hoeffding's inequality for the lower tail.",
)

hoeffding_two_sided = Claim(
    "hoeffding-two-sided",
    f"P(abs({CENTRED}) >= t) <= 2*exp(-2*t^2/v) for {RANGES}, t >= 0",
    [
        Step(f"<= P({CENTRED} >= t) + P({CENTRED} <= -t)"),
        Step("<= 2*exp(-2*t^2/v)", using=[hoeffding.at(), hoeffding_lower.at()]),
    ],
    step=STEP,
    note="Hoeffding's inequality for both tails.",
)
