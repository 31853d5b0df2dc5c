"""Tails of sums of martingale differences. A bound on the upper tail needs only a supermartingale."""

from proofcheck.claims.claim import Cases, Claim, Have, Induction, Step

from .bernstein import GROWTH, bennett_exponent, bennett_lemma, bernstein_scalar
from .hoeffding import hoeffding_lemma
from .maximal import ville

STEP = "Library, martingales"
ADAPTED = "T integer, T >= 0, D random, F filtration, all(t in 1..T, measurable(D[t], F[t]))"
DIFFERENCES = f"{ADAPTED}, all(t in 1..T, E(D[t] | F[t - 1]) <= 0)"
SUM = "sum(t in 1..T, D[t])"
EVER = "exists(k in 0..T, sum(t in 1..k, D[t]) >= x)"
WIDTHS = "sum(t in 1..T, c[t]^2) <= v, v > 0, x >= 0"
INTERVALS = "A random, all(t in 1..T, measurable(A[t], F[t - 1])), all(t in 1..T, A[t] <= D[t] <= A[t] + c[t])"
BOUNDED = "all(t in 1..T, abs(D[t]) <= c[t])"

martingale_chernoff = Claim(
    "martingale-chernoff",
    f"P({EVER}) <= exp(-x) for {ADAPTED}, all(t in 1..T, E(exp(D[t]) | F[t - 1]) <= 1)",
    [
        Have("all(k in 0..T, measurable(M[k], F[k]))"),
        Have(
            "all(k in 1..T, E(M[k] | F[k - 1]) <= M[k - 1])",
            derivation=[
                Have("M[k] == M[k - 1]*exp(D[k])"),
                Have("measurable(M[k - 1], F[k - 1])"),
                Step("== M[k - 1]*E(exp(D[k]) | F[k - 1])"),
            ],
        ),
        Have("M[0] == 1"),
        Have(
            "all(k in 0..T, E(M[k]) <= 1)",
            derivation=Induction(
                "k", 0, step=[Have("E(M[k]) <= 1"), Have("E(M[k + 1] | F[k]) <= M[k]"), Step("<= E(M[k])")]
            ),
        ),
        Step("<= P(exists(k in 0..T, M[k] >= exp(x)))"),
        Step("<= E(M[0])/exp(x)", using=ville.at(x="exp(x)")),
    ],
    let="M[k] = exp(sum(t in 1..k, D[t]))",
    step=STEP,
    note="Ville's inequality for an exponential supermartingale, from which the bounds below follow.",
)

azuma_exponent = Claim(
    "azuma-exponent",
    f"P(exists(k in 0..T, l*sum(t in 1..k, D[t]) >= y)) <= exp(v - y) for {ADAPTED},"
    " all(t in 1..T, E(exp(l*D[t]) | F[t - 1]) <= exp(w[t])), all(t in 1..T, w[t] >= 0), sum(t in 1..T, w[t]) <= v",
    [
        Have(
            "all(t in 1..T, E(exp(Y[t]) | F[t - 1]) <= 1)",
            derivation=Step("== exp(-w[t])*E(exp(l*D[t]) | F[t - 1])"),
        ),
        Have("all(k in 0..T, sum(t in 1..k, w[t]) <= v)", derivation=Step("<= sum(t in 1..T, w[t])")),
        Have(
            "all(k in 0..T, sum(t in 1..k, Y[t]) >= l*sum(t in 1..k, D[t]) - v)",
            derivation=Step("== l*sum(t in 1..k, D[t]) - sum(t in 1..k, w[t])"),
        ),
        Step("<= P(exists(k in 0..T, sum(t in 1..k, Y[t]) >= y - v))"),
        Step("<= exp(v - y)", using=martingale_chernoff.at({"D[t]": "Y[t]"}, x="y - v")),
    ],
    let="Y[t] = l*D[t] - w[t]",
    step=STEP,
    note="The Cramér-Chernoff method, with conditional moment generating functions.",
)

hoeffding_drift = Claim(
    "hoeffding-drift",
    "E(exp(l*X)) <= exp(l^2*c^2/8) for X random, a <= X <= a + c, E(X) <= 0, l >= 0",
    [
        Have("0 <= exp(l*(X - E(X))) <= exp(l*(a + c - E(X)))"),
        Have("exp(l*X) <= exp(l*(X - E(X)))"),
        Step("<= E(exp(l*(X - E(X))))"),
        Step("<= exp(l^2*c^2/8)", using=hoeffding_lemma.at(b="a + c")),
    ],
    step=STEP,
    note="Hoeffding's lemma for a variable whose mean is at most 0.",
)

hoeffding_azuma_maximal = Claim(
    "hoeffding-azuma-maximal",
    f"P({EVER}) <= exp(-2*x^2/v) for {DIFFERENCES}, {INTERVALS}, {WIDTHS}",
    [
        Have("l >= 0"),
        Have("all(t in 1..T, A[t] <= 0)", derivation=Step("<= E(D[t] | F[t - 1])")),
        Have("all(t in 1..T, 0 <= exp(l*D[t]) <= exp(l*c[t]))"),
        Have(
            "all(t in 1..T, E(exp(l*D[t]) | F[t - 1]) <= exp(w[t]))",
            using=hoeffding_drift.at(X="D[t]", a="A[t]", c="c[t]").given("F[t - 1]"),
        ),
        Have("sum(t in 1..T, w[t]) <= l^2*v/8", derivation=Step("== l^2/8*sum(t in 1..T, c[t]^2)")),
        Step("<= P(exists(k in 0..T, l*sum(t in 1..k, D[t]) >= l*x))"),
        Step("<= exp(l^2*v/8 - l*x)", using=azuma_exponent.at(v="l^2*v/8", y="l*x")),
    ],
    let=["l = 4*x/v", "w[t] = l^2*c[t]^2/8"],
    step=STEP,
    note="The Hoeffding-Azuma inequality for the running maximum.",
)

hoeffding_azuma = Claim(
    "hoeffding-azuma",
    f"P({SUM} >= x) <= exp(-2*x^2/v) for {DIFFERENCES}, {INTERVALS}, {WIDTHS}",
    [Step(f"<= P({EVER})"), Step("<= exp(-2*x^2/v)", using=hoeffding_azuma_maximal.at())],
    step=STEP,
    note="The Hoeffding-Azuma inequality: each Dₜ lies in an interval of length cₜ that is known at time t - 1.",
)

azuma = Claim(
    "azuma",
    f"P({SUM} >= x) <= exp(-x^2/(2*v)) for {DIFFERENCES}, {BOUNDED}, {WIDTHS}",
    Step("<= exp(-2*x^2/(4*v))", using=hoeffding_azuma.at({"A[t]": "-c[t]", "c[t]": "2*c[t]"}, v="4*v")),
    step=STEP,
    note="Azuma's inequality, for bounded differences.",
)

azuma_two_sided = Claim(
    "azuma-two-sided",
    f"P(abs({SUM}) >= x) <= 2*exp(-x^2/(2*v))"
    f" for {ADAPTED}, all(t in 1..T, E(D[t] | F[t - 1]) == 0), {BOUNDED}, {WIDTHS}",
    [
        Have(f"sum(t in 1..T, -D[t]) == -{SUM}"),
        Step(f"<= P({SUM} >= x) + P(sum(t in 1..T, -D[t]) >= x)"),
        Step("<= 2*exp(-x^2/(2*v))", using=[azuma.at(), azuma.at({"D[t]": "-D[t]"})]),
    ],
    step=STEP,
    note="Azuma's inequality for both tails.",
)

azuma_subgaussian = Claim(
    "azuma-subgaussian",
    f"P({SUM} >= x) <= exp(-x^2/(2*v)) for {ADAPTED},"
    " all(t in 1..T, all(l in (0, oo), E(exp(l*D[t]) | F[t - 1]) <= exp(l^2*w[t]/2))),"
    " all(t in 1..T, w[t] >= 0), sum(t in 1..T, w[t]) <= v, v > 0, x >= 0",
    Cases(
        {
            "x == 0": Step("<= 1"),
            "x > 0": [
                Have("all(t in 1..T, E(exp(rate*D[t]) | F[t - 1]) <= exp(rate^2*w[t]/2))"),
                Step("<= P(exists(k in 0..T, rate*sum(t in 1..k, D[t]) >= rate*x))"),
                Step(
                    "<= exp(rate^2*v/2 - rate*x)",
                    using=azuma_exponent.at({"w[t]": "rate^2*w[t]/2"}, l="rate", v="rate^2*v/2", y="rate*x"),
                ),
            ],
        }
    ),
    let="rate = x/v",
    step=STEP,
    note="Azuma's inequality, for differences that are sub-Gaussian given the past.",
)

_ABOVE = f"{DIFFERENCES}, all(t in 1..T, D[t] <= b), b > 0"
_VARIATION = "sum(t in 1..k, E(D[t]^2 | F[t - 1]))"
_EVER_WITH_VARIATION = f"exists(k in 0..T, sum(t in 1..k, D[t]) >= x and {_VARIATION} <= v)"
_FREEDMAN = "exp(-x^2/(2*(v + b*x/3)))"

freedman_exponent = Claim(
    "freedman-exponent",
    f"P(exists(k in 0..T, l*sum(t in 1..k, D[t]) - g(l)*{_VARIATION} >= y)) <= exp(-y) for {_ABOVE}, l >= 0",
    [
        Have("g(l) >= 0"),
        Have("all(t in 1..T, V[t] >= 0)"),
        Have("all(t in 1..T, measurable(V[t], F[t - 1]))"),
        Have("all(t in 1..T, measurable(Y[t], F[t]))"),
        Have("all(t in 1..T, 0 <= exp(Y[t]) <= exp(l*b))"),
        Have(
            "all(t in 1..T, E(exp(Y[t]) | F[t - 1]) <= 1)",
            derivation=[
                Step("== exp(-g(l)*V[t])*E(exp(l*D[t]) | F[t - 1])"),
                Step(
                    "<= exp(-g(l)*V[t])*exp(l*E(D[t] | F[t - 1]) + g(l)*V[t])",
                    using=bennett_lemma.at(X="D[t]").given("F[t - 1]"),
                ),
            ],
        ),
        Have(f"all(k in 0..T, sum(t in 1..k, Y[t]) == l*sum(t in 1..k, D[t]) - g(l)*{_VARIATION})"),
        Step("<= P(exists(k in 0..T, sum(t in 1..k, Y[t]) >= y))"),
        Step("<= exp(-y)", using=martingale_chernoff.at({"D[t]": "Y[t]"}, x="y")),
    ],
    let=[GROWTH, "V[t] = E(D[t]^2 | F[t - 1])", "Y[t] = l*D[t] - g(l)*V[t]"],
    step=STEP,
    note="Freedman's inequality before l is chosen, which needs no bound on the conditional variances.",
)

freedman_maximal = Claim(
    "freedman-maximal",
    f"P({_EVER_WITH_VARIATION}) <= {_FREEDMAN} for {_ABOVE}, v > 0, x >= 0",
    [
        Have("rate >= 0, g(rate) >= 0"),
        Step(f"<= P(exists(k in 0..T, rate*sum(t in 1..k, D[t]) - g(rate)*{_VARIATION} >= y))"),
        Step("<= exp(-y)", using=freedman_exponent.at(l="rate")),
        Step(f"== exp({bennett_exponent('x')})"),
        Step(f"<= {_FREEDMAN}", using=bernstein_scalar.at(t="x")),
    ],
    let=[GROWTH, "rate = ln(1 + b*x/v)/b", "y = rate*x - g(rate)*v"],
    step=STEP,
    note="Freedman's inequality, at any time up to T.",
)

freedman = Claim(
    "freedman",
    f"P({SUM} >= x and sum(t in 1..T, E(D[t]^2 | F[t - 1])) <= v) <= {_FREEDMAN} for {_ABOVE}, v > 0, x >= 0",
    [Step(f"<= P({_EVER_WITH_VARIATION})"), Step(f"<= {_FREEDMAN}", using=freedman_maximal.at())],
    step=STEP,
    note="Freedman's inequality.",
)
