"""Pinsker's inequality for Bernoulli laws, and its refinement with the best factor phi(q)."""

from proofcheck.claims.claim import Cases, Claim, Step

from .logarithm import ln_sinh

STEP = "Fano, step 2"
PHI = "phi(q) = ln((1 - q)/q)/(1 - 2*q)"

pinsker = Claim(
    "pinsker",
    "kl(p, q) >= 2*(p - q)^2 for 0 <= p <= 1, 0 < q < 1",
    step=STEP,
    sharper="refined-pinsker",
)

kl_nonneg = Claim(
    "kl-nonneg",
    "kl(p, q) >= 0 for 0 <= p <= 1, 0 < q < 1",
    [Step(">= 2*(p - q)^2", using=pinsker), Step(">= 0")],
    step=STEP,
)

kl_flip = Claim("kl-flip", "kl(p, q) == kl(1 - p, 1 - q) for 0 <= p <= 1, 0 < q < 1", step=STEP)

phi_key = Claim(
    "phi-key",
    "2*ln((1 - q)/q) <= (1 - 2*q)/(q*(1 - q)) for 0 < q <= 1/2",
    [Step("<= (1 - q)/q - q/(1 - q)", using=ln_sinh.at(x="(1 - q)/q")), Step("== (1 - 2*q)/(q*(1 - q))")],
    step=STEP,
    note="This is the sign of the derivative of φ.",
)

phi_decreasing = Claim("phi-decreasing", "phi(p) >= phi(q) for 0 < p <= q < 1/2", using=phi_key, let=PHI, step=STEP)

ow_mirror = Claim(
    "ow-mirror",
    "kl(p, q) - phi(q)*(p - q)^2 == kl(1 - p, q) - phi(q)*(1 - p - q)^2 for 0 <= p <= 1, 0 < q < 1, q != 1/2",
    let=PHI,
    step=STEP,
    note="The slack of the refined inequality is the same at p and at 1 - p.",
)

refined_pinsker_quarter = Claim(
    "refined-pinsker-quarter",
    "kl(p, q) >= phi(q)*(p - q)^2 for 0 <= p <= 1/2, 0 < q < 1/2",
    using=phi_decreasing,
    let=PHI,
    step=STEP,
    note="The slack is 0 at p = q, and its derivative in p is (1 - 2p)(φ(q) - φ(p)).",
)

refined_pinsker_half = Claim(
    "refined-pinsker-half",
    "kl(p, q) >= phi(q)*(p - q)^2 for 0 <= p <= 1, 0 < q < 1/2",
    Cases(
        {
            "p <= 1/2": [Step(">= phi(q)*(p - q)^2", using=refined_pinsker_quarter)],
            "p > 1/2": [
                Step("== phi(q)*(p - q)^2 + kl(1 - p, q) - phi(q)*(1 - p - q)^2", using=ow_mirror),
                Step(">= phi(q)*(p - q)^2", using=refined_pinsker_quarter.at(p="1 - p")),
            ],
        }
    ),
    let=PHI,
    step=STEP,
)

refined_pinsker = Claim(
    "refined-pinsker",
    "kl(p, q) >= phi(q)*(p - q)^2 for 0 <= p <= 1, 0 < q < 1, q != 1/2",
    Cases(
        {
            "q < 1/2": [Step(">= phi(q)*(p - q)^2", using=refined_pinsker_half)],
            "q > 1/2": [
                Step("== kl(1 - p, 1 - q)", using=kl_flip),
                Step(">= phi(1 - q)*(q - p)^2", using=refined_pinsker_half.at(p="1 - p", q="1 - q")),
                Step("== phi(q)*(p - q)^2"),
            ],
        }
    ),
    let=PHI,
    step=STEP,
    note="The best constant for each q.",
)

refined_pinsker_equality = Claim(
    "refined-pinsker-equality",
    "kl(1 - q, q) == phi(q)*(1 - 2*q)^2 for 0 < q < 1, q != 1/2",
    let=PHI,
    step=STEP,
    note="So φ(q) cannot be raised.",
)

phi_gap = Claim("phi-gap", "ln(1 - q) >= 2*q*ln(q) for 0 < q <= 1/2", step=STEP)

phi_ge_log = Claim(
    "phi-ge-log",
    "phi(q) >= ln(1/q) for 0 < q < 1/2",
    [Step("== ln(1/q) + (ln(1 - q) - 2*q*ln(q))/(1 - 2*q)"), Step(">= ln(1/q)", using=phi_gap)],
    let=PHI,
    step=STEP,
)
