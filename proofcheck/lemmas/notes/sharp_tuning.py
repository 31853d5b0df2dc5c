"""Choices of the bias u = eps*N/s that turn the constant 1/32 into 1/14, at the same threshold."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.inversion import fano_2_partition_scalar, root_bound
from proofcheck.lemmas.pinsker import pinsker, refined_pinsker

from .coins import GAME, kl_half_ratio_increasing, kl_half_sharp
from .tuning import AFTER_FANO, NOTES_BIAS, THRESHOLD

STEP = "Beyond the notes"
BOUND = f"V >= sqrt(s*T*ln(N)/N)/14 for {GAME}, {THRESHOLD}"

sharp_constant_value = Claim(
    "sharp-constant-value",
    "1/14 < 1/(16*sqrt(ln(2))) < 1/13",
    step=STEP,
    note="1/(16 √(ln 2)) is all that this proof can give; 1/14 is its clean form.",
)

kl_increasing = Claim(
    "kl-increasing",
    "kl(p, q) > kl(a, q) for 0 < q <= a < p <= 1",
    [
        Step("== kl(a, q) + kl(p, a) + (p - a)*(ln(a/q) + ln((1 - q)/(1 - a)))"),
        Step(">= kl(a, q) + kl(p, a)"),
        Step(">= kl(a, q) + 2*(p - a)^2", using=pinsker.at(q="a")),
    ],
    step=STEP,
)

kl_inverse = Claim(
    "kl-inverse",
    "p <= a for 0 <= p <= 1, 0 < q <= a < 1, kl(p, q) <= kl(a, q)",
    Cases({"p <= a": [], "p > a": [Have("kl(p, q) > kl(a, q)", using=kl_increasing.at(), note="This cannot be.")]}),
    step=STEP,
    note="kl(p, q) grows with p beyond q, so it can be inverted exactly.",
)

sharp_constant_2_1_1 = Claim(
    "sharp-constant-2-1-1",
    "(1/4 - 1/6)*ln(1/3) + (1/2 + 1/6)*ln(4/3) < kl(0.73, 1/2)",
    step=STEP,
    note="The exact divergence for N = 2, s = T = 1 and ε = 1/6 keeps the share of visits below 0.73.",
)

sharp_constant_2_1_1_value = Claim("sharp-constant-2-1-1-value", "(1 - 0.73)/6 > sqrt(1/2)/16", step=STEP)

sharp_tuning_single = Claim(
    "sharp-tuning-single",
    f"{BOUND}, N == 2, s == 1, T == 1, {AFTER_FANO}",
    [
        Have("kl(1/2 - U, 1/2)/2 <= kl(0.755, 1/2)"),
        Have("p <= 0.755", using=kl_inverse.at(q="1/2", a="0.755")),
        Step(">= U/2*(1 - 0.755)"),
    ],
    let="U = 7/20",
    step=STEP,
)

sharp_constant_n2 = Claim(
    "sharp-constant-n2",
    "B*kl(1/2 - 1/(4*sqrt(B)), 1/2) <= kl(3/4, 1/2) for B >= 1",
    [
        Step("<= kl(1/4, 1/2)", using=kl_half_ratio_increasing.at(u="1/(4*sqrt(B))", v="1/4")),
        Step("== kl(3/4, 1/2)"),
    ],
    step=STEP,
)

sharp_tuning_two = Claim(
    "sharp-tuning-two",
    f"{BOUND}, N == 2, s*T >= 2, {AFTER_FANO}",
    [
        Have("kl(p, 1/2) <= kl(3/4, 1/2)", using=sharp_constant_n2.at(B="s*T/N")),
        Have("p <= 3/4", using=kl_inverse.at(q="1/2", a="3/4")),
        Step(">= T*U*s/N*(1 - 3/4)"),
        Step("== sqrt(s*T*ln(N)/N)/(16*sqrt(ln(2)))"),
        Step(">= sqrt(s*T*ln(N)/N)/14", using=sharp_constant_value),
    ],
    let="U = 1/(4*sqrt(s*T/N))",
    step=STEP,
)

sharp_constant_mid_n = Claim(
    "sharp-constant-mid-n",
    "(1 - 1/N - sqrt(ln(2)*(1 - 2/N)/(N*ln(N - 1))))/(2*sqrt(N*ln(N))) > 1/(16*sqrt(ln(2))) for N integer, 3 <= N <= 7",
    step=STEP,
)

sharp_tuning_mid = Claim(
    "sharp-tuning-mid",
    f"{BOUND}, 3 <= N <= 7, {AFTER_FANO}",
    [
        Have("0 < U < 1/2"),
        Have(
            "kl(p, 1/N) <= ln(2)/N",
            derivation=[
                Step("<= T*s/N*kl(1/2 - U, 1/2)"),
                Step("<= T*s/N*4*ln(2)*U^2", using=kl_half_sharp.at(u="U")),
                Step("== 0.98^2*ln(2)/N"),
            ],
        ),
        Have("(p - 1/N)^2 <= spread", using=refined_pinsker.at(q="1/N")),
        Have("p <= 1/N + sqrt(spread)", using=root_bound.at(q="1/N", y="spread")),
        Step(">= T*U*s/N*(1 - 1/N - sqrt(spread))"),
        Step("== 0.98*sqrt(s*T*ln(N)/N)*((1 - 1/N - sqrt(spread))/(2*sqrt(N*ln(N))))"),
        Step(">= 0.98*sqrt(s*T*ln(N)/N)/(16*sqrt(ln(2)))", using=sharp_constant_mid_n),
    ],
    let=["U = 0.49/sqrt(s*T)", "spread = ln(2)*(1 - 2/N)/(N*ln(N - 1))"],
    step=STEP,
    note="0.49 and not 1/2, so that the favoured coin keeps both faces.",
)

sharp_constant_large_n = Claim(
    "sharp-constant-large-n",
    "(1 - 1/N - sqrt(ln(2))/4)/8 > 1/(16*sqrt(ln(2))) for N >= 8",
    step=STEP,
)

sharp_tuning_large = Claim(
    "sharp-tuning-large",
    f"{BOUND}, N >= 8, {AFTER_FANO}",
    [
        Have("0 < U < 1/2"),
        Have("kl(p, 1/N) <= ln(2)*ln(N)/16", using=kl_half_sharp.at(u="U")),
        Have("p <= 1/N + sqrt(ln(2))/4", using=fano_2_partition_scalar.at(K="ln(2)*ln(N)/16")),
        Step(">= T*U*s/N*(1 - 1/N - sqrt(ln(2))/4)"),
        Step("== sqrt(s*T*ln(N)/N)*((1 - 1/N - sqrt(ln(2))/4)/8)"),
        Step(">= sqrt(s*T*ln(N)/N)/(16*sqrt(ln(2)))", using=sharp_constant_large_n),
        Step(">= sqrt(s*T*ln(N)/N)/14", using=sharp_constant_value),
    ],
    let=NOTES_BIAS,
    step=STEP,
)
