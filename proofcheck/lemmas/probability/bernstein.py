"""Bennett's and Bernstein's inequalities: tails of sums that are bounded above, in terms of their variance."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.logarithm import exp_lower

from .independence import INDEPENDENT, SUM, cramer_chernoff

STEP = "Library, Bernstein"
VARIANCE = "sum(i in 1..n, E(X[i]^2)) <= v, v > 0, b > 0"
ABOVE = f"{INDEPENDENT}, all(i in 1..n, E(X[i]) <= 0), all(i in 1..n, X[i] <= b), {VARIANCE}"
GROWTH = "g(l) = (exp(l*b) - 1 - l*b)/b^2"


def bennett_exponent(t: str) -> str:
    return f"-v/b^2*((1 + b*{t}/v)*ln(1 + b*{t}/v) - b*{t}/v)"


exp_parabola = Claim(
    "exp-parabola",
    "exp(x) <= 1 + x + x^2*(exp(b) - 1 - b)/b^2 for x <= b, b > 0",
    step=STEP,
    note="(exp(x) - 1 - x)/x² is increasing.",
)

bennett_scalar = Claim(
    "bennett-scalar",
    "exp(l*x) <= 1 + l*x + g(l)*x^2 for x <= b, b > 0, l >= 0",
    Cases({"l == 0": [], "l > 0": Step("<= 1 + l*x + g(l)*x^2", using=exp_parabola.at(x="l*x", b="l*b"))}),
    let=GROWTH,
    step=STEP,
    note="The same, at any scale.",
)

bennett_lemma = Claim(
    "bennett-lemma",
    "E(exp(l*X)) <= exp(l*E(X) + g(l)*E(X^2)) for X random, X <= b, b > 0, l >= 0",
    [
        Have("exp(l*X) <= 1 + l*X + g(l)*X^2", using=bennett_scalar.at(x="X")),
        Step("<= 1 + l*E(X) + g(l)*E(X^2)"),
        Step("<= exp(l*E(X) + g(l)*E(X^2))", using=exp_lower.at(x="l*E(X) + g(l)*E(X^2)")),
    ],
    let=GROWTH,
    step=STEP,
    note="The moment generating function of a variable that is bounded above.",
)

bennett = Claim(
    "bennett",
    f"P({SUM} >= t) <= exp({bennett_exponent('t')}) for {ABOVE}, t >= 0",
    [
        Have("rate >= 0, g(rate) >= 0"),
        Have(
            "all(i in 1..n, E(exp(rate*X[i])) <= exp(c[i]))",
            derivation=Step("<= exp(rate*E(X[i]) + c[i])", using=bennett_lemma.at(X="X[i]", l="rate")),
        ),
        Have("sum(i in 1..n, c[i]) <= g(rate)*v", derivation=Step("== g(rate)*sum(i in 1..n, E(X[i]^2))")),
        Step(f"<= P(rate*{SUM} >= rate*t)"),
        Step("<= exp(sum(i in 1..n, c[i]) - rate*t)", using=cramer_chernoff.at({"c[i]": "c[i]"}, l="rate", y="rate*t")),
        Step("<= exp(g(rate)*v - rate*t)"),
    ],
    let=[GROWTH, "rate = ln(1 + b*t/v)/b", "c[i] = g(rate)*E(X[i]^2)"],
    step=STEP,
    note="Bennett's inequality.",
)

bernstein_scalar = Claim(
    "bernstein-scalar",
    f"{bennett_exponent('t')} <= -t^2/(2*(v + b*t/3)) for v > 0, b > 0, t >= 0",
    [Have("all(u in [0, oo), (1 + u)*ln(1 + u) - u >= u^2/(2*(1 + u/3)))"), Step("<= -v/b^2*r^2/(2*(1 + r/3))")],
    let="r = b*t/v",
    step=STEP,
    note="Bennett's bound is at most Bernstein's.",
)

bernstein = Claim(
    "bernstein",
    f"P({SUM} >= t) <= exp(-t^2/(2*(v + b*t/3))) for {ABOVE}, t >= 0",
    [
        Step(f"<= exp({bennett_exponent('t')})", using=bennett.at()),
        Step("<= exp(-t^2/(2*(v + b*t/3)))", using=bernstein_scalar.at()),
    ],
    step=STEP,
    note="Bernstein's inequality.",
)

bernstein_level = Claim(
    "bernstein-level",
    f"{bennett_exponent('t')} <= -x for v > 0, b > 0, x >= 0",
    [
        Have("all(s in [0, oo), (1 + s + s^2/6)*ln(1 + s + s^2/6) - (s + s^2/6) >= s^2/2)"),
        Have("(1 + r + r^2/6)*ln(1 + r + r^2/6) - (r + r^2/6) >= r^2/2"),
        Step("== -v/b^2*((1 + r + r^2/6)*ln(1 + r + r^2/6) - (r + r^2/6))"),
        Step("<= -v/b^2*r^2/2"),
    ],
    let=["t = sqrt(2*v*x) + b*x/3", "r = b*sqrt(2*v*x)/v"],
    step=STEP,
    note="A deviation at which Bennett's bound is at most exp(-x).",
)

bernstein_deviation = Claim(
    "bernstein-deviation",
    f"P({SUM} >= sqrt(2*v*x) + b*x/3) <= exp(-x) for {ABOVE}, x >= 0",
    [
        Step(f"<= exp({bennett_exponent('t')})", using=bennett.at(t="t")),
        Step("<= exp(-x)", using=bernstein_level.at()),
    ],
    let="t = sqrt(2*v*x) + b*x/3",
    step=STEP,
    note="Bernstein's inequality, solved for the deviation.",
)

bernstein_two_sided = Claim(
    "bernstein-two-sided",
    f"P(abs({SUM}) >= t) <= 2*exp(-t^2/(2*(v + b*t/3)))"
    f" for {INDEPENDENT}, all(i in 1..n, E(X[i]) == 0), all(i in 1..n, abs(X[i]) <= b), {VARIANCE}, t >= 0",
    [
        Have(f"sum(i in 1..n, -X[i]) == -{SUM}"),
        Step(f"<= P({SUM} >= t) + P(sum(i in 1..n, -X[i]) >= t)"),
        Step("<= 2*exp(-t^2/(2*(v + b*t/3)))", using=[bernstein.at(), bernstein.at({"X[i]": "-X[i]"})]),
    ],
    step=STEP,
    note="Bernstein's inequality for both tails.",
)
