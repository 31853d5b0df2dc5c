"""The constant in Birgé's form of Fano's inequality: 0.84 holds, and so does 0.743."""

from proofcheck.claims.claim import Cases, Claim, Have, Step

from .bernoulli import kl_ge_entropy_form

STEP = "Fano, Birgé's version"
G = "g(a) = h(a)/a + ln(1 - a)"
RANGE = "N integer, N >= 2, 0 < a < 1, a >= 1/N"

entropy_decreasing = Claim("entropy-decreasing", "h(p) <= h(a) for 1/2 <= a <= p <= 1", step=STEP)

birge_g_decreasing = Claim("birge-g-decreasing", "g(b) <= g(a) for 0 < a <= b < 1", let=G, step=STEP)

birge_g_value = Claim("birge-g-value", "h(0.76)/0.76 + ln(0.24) < -ln(2)", step=STEP)

birge_core = Claim(
    "birge-core",
    "a*ln((N - 1)/(1 - a)) - h(a) >= a*ln(N) for N >= 2, 0.76 <= a < 1",
    [
        Step("== a*ln(N) + a*(ln((N - 1)/N) - g(a))"),
        Step(">= a*ln(N) + a*(ln((N - 1)/N) - g(0.76))", using=birge_g_decreasing.at(a="0.76", b="a")),
        Step(">= a*ln(N) + a*(ln((N - 1)/N) + ln(2))", using=birge_g_value),
        Step(">= a*ln(N)"),
    ],
    let=G,
    step=STEP,
)

birge_scalar = Claim(
    "birge-scalar",
    f"a <= max(0.84, kl(a, (1 - a)/(N - 1))/ln(N)) for {RANGE}",
    Cases(
        {
            "a <= 0.84": [],
            "a > 0.84": [
                Step("<= (a*ln((N - 1)/(1 - a)) - h(a))/ln(N)", using=birge_core),
                Step("<= kl(a, (1 - a)/(N - 1))/ln(N)", using=kl_ge_entropy_form.at(p="a", q="(1 - a)/(N - 1)")),
            ],
        }
    ),
    step=STEP,
    note="The extremal case: P₁ spreads what it does not give to A₁ evenly over the other events.",
    sharper="birge-0743",
)

birge_0743 = Claim(
    "birge-0743",
    f"a <= max(0.743, kl(a, (1 - a)/(N - 1))/ln(N)) for {RANGE}",
    Cases({"a <= 0.743": [], "a > 0.743": [Have("kl(a, (1 - a)/(N - 1)) >= a*ln(N)")]}),
    step="Beyond the notes",
    note="The best constant, to three places.",
)

birge_0742 = Claim(
    "birge-0742",
    f"a <= max(0.742, kl(a, (1 - a)/(N - 1))/ln(N)) for {RANGE}",
    expect="refuted",
    witness={"a": "297/400", "N": 2},
    step="Beyond the notes",
    probes=birge_0743,
    note="The constant 0.743 cannot be lowered to 0.742.",
)

birge_071 = Claim(
    "birge-071",
    f"a <= max(0.71, kl(a, (1 - a)/(N - 1))/ln(N)) for {RANGE}",
    expect="refuted",
    witness={"a": "18/25", "N": 2},
    step="Beyond the notes",
    probes=birge_0743,
    note="The constant 0.71 fails already for N = 2.",
)

birge_rounding = Claim(
    "birge-rounding",
    "0.84 < 2*e/(2*e + 1) < 0.845",
    step=STEP,
    note="So 0.84 does not follow from the version whose constant is 2e/(2e + 1).",
)
