"""The facts about ln and exp on which everything else rests."""

from proofcheck.claims.claim import Claim, Step

ln_upper = Claim("ln-upper", "ln(x) <= x - 1 for x > 0", step="Background")

exp_lower = Claim("exp-lower", "1 + x <= exp(x)", step="Background")

ln_sinh = Claim("ln-sinh", "ln(x) <= (x - 1/x)/2 for x >= 1", step="Background")

tangent = Claim(
    "tangent",
    "a*ln(a/b) >= a*ln(r) + a - r*b for a > 0, b > 0, r > 0",
    [
        Step("== a*ln(r) - a*ln(r*b/a)"),
        Step(">= a*ln(r) - a*(r*b/a - 1)", using=ln_upper.at(x="r*b/a")),
        Step("== a*ln(r) + a - r*b"),
    ],
    step="Fano, step 1",
    note="a ln(a/b) lies above its tangent plane along a = rb.",
)

log_sum_two = Claim(
    "log-sum-two",
    "a*ln(a/b) + x*ln(x/y) >= (a + x)*ln((a + x)/(b + y)) for a > 0, b > 0, x > 0, y > 0",
    [
        Step(
            ">= (a*ln(ratio) + a - ratio*b) + (x*ln(ratio) + x - ratio*y)",
            using=[tangent.at(r="ratio"), tangent.at(a="x", b="y", r="ratio")],
        ),
        Step("== (a + x)*ln(ratio)"),
    ],
    let="ratio = (a + x)/(b + y)",
    step="Fano, step 1",
)

exp_convex = Claim("exp-convex", "exp(w*z) <= 1 - w + w*exp(z) for 0 <= w <= 1", step="Background")

exp_chord = Claim(
    "exp-chord",
    "exp(-x*w) <= 1 - (1 - exp(-x))*w for x > 0, 0 <= w <= 1",
    using=exp_convex.at(z="-x"),
    step="Upper bound",
    note="A convex function lies below its chord.",
)
