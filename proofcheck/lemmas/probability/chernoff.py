"""Chernoff's bounds for sums of independent variables with values in [0, 1]: multiplicative, and by kl."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.logarithm import exp_convex

from .independence import INDEPENDENT, SUM, cramer_chernoff

STEP = "Library, Chernoff"
UNIT = f"{INDEPENDENT}, all(i in 1..n, 0 <= X[i] <= 1)"
MEAN = "sum(i in 1..n, E(X[i]))"

mgf_unit = Claim(
    "mgf-unit",
    "E(exp(l*X)) <= 1 + (exp(l) - 1)*E(X) for X random, 0 <= X <= 1",
    Have("exp(l*X) <= 1 + (exp(l) - 1)*X", using=exp_convex.at(w="X", z="l")),
    step=STEP,
    note="Among the variables in [0, 1] with a given mean, a coin has the largest moment generating function.",
)

chernoff_exponent = Claim(
    "chernoff-exponent",
    f"P(l*{SUM} >= y) <= exp((exp(l) - 1)*m - y) for {UNIT}, (exp(l) - 1)*({MEAN} - m) <= 0",
    [
        Have(
            "all(i in 1..n, E(exp(l*X[i])) <= exp(c[i]))",
            derivation=Step("<= 1 + c[i]", using=mgf_unit.at(X="X[i]")),
        ),
        Have("sum(i in 1..n, c[i]) <= (exp(l) - 1)*m", derivation=Step(f"== (exp(l) - 1)*{MEAN}")),
        Step("<= exp(sum(i in 1..n, c[i]) - y)", using=cramer_chernoff.at({"c[i]": "c[i]"})),
    ],
    let="c[i] = (exp(l) - 1)*E(X[i])",
    step=STEP,
    note="The multiplicative bounds, before l is chosen.",
)

chernoff_upper_sharp = Claim(
    "chernoff-upper-sharp",
    f"P({SUM} >= (1 + d)*m) <= (exp(d)/(1 + d)^(1 + d))^m for {UNIT}, {MEAN} <= m, d >= 0",
    [
        Step(f"<= P(l*{SUM} >= l*(1 + d)*m)"),
        Step("<= exp(d*m - l*(1 + d)*m)", using=chernoff_exponent.at(l="l", y="l*(1 + d)*m")),
    ],
    let="l = ln(1 + d)",
    step=STEP,
    note="The multiplicative Chernoff bound for the upper tail, in full.",
)

chernoff_upper = Claim(
    "chernoff-upper",
    f"P({SUM} >= (1 + d)*m) <= exp(-d^2*m/(2 + d)) for {UNIT}, {MEAN} <= m, d >= 0",
    [
        Have("m >= 0", derivation=[Have("all(i in 1..n, E(X[i]) >= 0)"), Step(f">= {MEAN}")]),
        Have("d - l*(1 + d) <= -d^2/(2 + d)"),
        Step(f"<= P(l*{SUM} >= l*(1 + d)*m)"),
        Step("<= exp((d - l*(1 + d))*m)", using=chernoff_exponent.at(l="l", y="l*(1 + d)*m")),
    ],
    let="l = ln(1 + d)",
    step=STEP,
    note="The multiplicative Chernoff bound for the upper tail.",
)

chernoff_lower_sharp = Claim(
    "chernoff-lower-sharp",
    f"P({SUM} <= (1 - d)*m) <= (exp(-d)/(1 - d)^(1 - d))^m for {UNIT}, {MEAN} >= m, 0 <= d < 1",
    [
        Step(f"<= P(l*{SUM} >= l*(1 - d)*m)"),
        Step("<= exp(-d*m - l*(1 - d)*m)", using=chernoff_exponent.at(l="l", y="l*(1 - d)*m")),
    ],
    let="l = ln(1 - d)",
    step=STEP,
    note="The multiplicative Chernoff bound for the lower tail, in full.",
)

chernoff_lower = Claim(
    "chernoff-lower",
    f"P({SUM} <= (1 - d)*m) <= exp(-d^2*m/2) for {UNIT}, {MEAN} >= m, m >= 0, d >= 0",
    [
        Have("exp(-d) - 1 + d*(1 - d) <= -d^2/2"),
        Step(f"<= P(-d*{SUM} >= -d*(1 - d)*m)"),
        Step("<= exp((exp(-d) - 1 + d*(1 - d))*m)", using=chernoff_exponent.at(l="-d", y="-d*(1 - d)*m")),
    ],
    step=STEP,
    note="The multiplicative Chernoff bound for the lower tail.",
)

chernoff_two_sided = Claim(
    "chernoff-two-sided",
    f"P(abs({SUM} - m) >= d*m) <= 2*exp(-d^2*m/3) for {UNIT}, {MEAN} == m, 0 <= d <= 1",
    [
        Have("m >= 0", derivation=[Have("all(i in 1..n, E(X[i]) >= 0)"), Step(f">= {MEAN}")]),
        Have("exp(-d^2*m/(2 + d)) <= exp(-d^2*m/3), exp(-d^2*m/2) <= exp(-d^2*m/3)"),
        Step(f"<= P({SUM} >= (1 + d)*m) + P({SUM} <= (1 - d)*m)"),
        Step("<= exp(-d^2*m/(2 + d)) + exp(-d^2*m/2)", using=[chernoff_upper.at(), chernoff_lower.at()]),
    ],
    step=STEP,
    note="The multiplicative Chernoff bound for both tails.",
)

kl_conjugate = Claim(
    "kl-conjugate",
    "y <= -kl(q, p) for 0 < p < 1, p <= q <= 1, all(l in [0, oo), y <= ln(1 - p + p*exp(l)) - l*q)",
    Cases(
        {
            "q < 1": [Have("best >= 0"), Step("<= ln(1 - p + p*exp(best)) - best*q"), Step("== -kl(q, p)")],
            "q == 1, y <= ln(p)": [],
            "q == 1, y > ln(p)": [
                Have("exp(y) > p"),
                Have("large >= 0"),
                Have("y <= ln(1 - p + p*exp(large)) - large*q"),
                Have("exp(y) <= p + (1 - p)*exp(-large)", note="This cannot be."),
            ],
        }
    ),
    let=["best = ln(q*(1 - p)/(p*(1 - q)))", "large = ln(1 + (1 - p)/(exp(y) - p))"],
    step=STEP,
    note="kl(·, p) is the convex conjugate of a coin's cumulant generating function. At q = 1 no l attains it.",
)

chernoff_kl_exponent = Claim(
    "chernoff-kl-exponent",
    f"P({SUM} >= n*q) <= exp(n*(ln(coin) - l*q)) for {UNIT}, {MEAN} <= n*p, 0 < p < 1, l >= 0",
    [
        Have("coin > 0, slope >= 0"),
        Have(
            "all(i in 1..n, E(exp(l*X[i])) <= exp(c[i]))",
            derivation=[
                Step("<= coin*(1 + slope*(E(X[i]) - p))", using=mgf_unit.at(X="X[i]")),
                Step("<= coin*exp(slope*(E(X[i]) - p))"),
            ],
        ),
        Have("sum(i in 1..n, c[i]) <= n*ln(coin)", derivation=Step(f"== n*ln(coin) + slope*({MEAN} - n*p)")),
        Step(f"<= P(l*{SUM} >= l*n*q)"),
        Step("<= exp(sum(i in 1..n, c[i]) - l*n*q)", using=cramer_chernoff.at({"c[i]": "c[i]"}, y="l*n*q")),
    ],
    let=["coin = 1 - p + p*exp(l)", "slope = (exp(l) - 1)/coin", "c[i] = ln(coin) + slope*(E(X[i]) - p)"],
    step=STEP,
    note="The bound by kl, before l is chosen.",
)

chernoff_kl = Claim(
    "chernoff-kl",
    f"P({SUM} >= n*q) <= exp(-n*kl(q, p)) for {UNIT}, {MEAN} <= n*p, 0 < p < 1, p <= q <= 1",
    Cases(
        {
            "n == 0": Step("<= 1"),
            "tail <= 0": [],
            "n > 0, tail > 0": [
                Have("all(l in [0, oo), ln(tail)/n <= ln(1 - p + p*exp(l)) - l*q)", using=chernoff_kl_exponent.at()),
                Have("ln(tail)/n <= -kl(q, p)", using=kl_conjugate.at(y="ln(tail)/n")),
            ],
        }
    ),
    let=f"tail = P({SUM} >= n*q)",
    step=STEP,
    note="The Chernoff-Hoeffding bound by the Bernoulli divergence.",
)

chernoff_kl_lower = Claim(
    "chernoff-kl-lower",
    f"P({SUM} <= n*q) <= exp(-n*kl(q, p)) for {UNIT}, {MEAN} >= n*p, 0 < p < 1, 0 <= q <= p",
    [
        Have("all(i in 1..n, E(1 - X[i]) == 1 - E(X[i]))"),
        Have("sum(i in 1..n, E(1 - X[i])) <= n*(1 - p)", derivation=Step(f"== n - {MEAN}")),
        Have(f"sum(i in 1..n, 1 - X[i]) == n - {SUM}"),
        Step("<= P(sum(i in 1..n, 1 - X[i]) >= n*(1 - q))"),
        Step("<= exp(-n*kl(1 - q, 1 - p))", using=chernoff_kl.at({"X[i]": "1 - X[i]"}, p="1 - p", q="1 - q")),
    ],
    step=STEP,
    note="The same for the lower tail.",
)
