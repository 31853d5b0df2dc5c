"""Step 2 of Fano's method: two lower bounds on the Bernoulli divergence kl."""

from proofcheck.claims.claim import Cases, Claim, Step

from .logarithm import ln_upper
from .pinsker import PHI, STEP, kl_nonneg, phi_ge_log, pinsker, refined_pinsker

kl_definition = Claim(
    "kl-definition",
    "kl(p, q) == rel_entr(p, q) + rel_entr(1 - p, 1 - q) for 0 <= p <= 1, 0 < q < 1",
    step="Fano, notation",
    note="kl(p, q) is the divergence between Ber(p) and Ber(q).",
)

kl_entropy_split = Claim(
    "kl-entropy-split",
    "kl(p, q) == p*ln(1/q) + (1 - p)*ln(1/(1 - q)) - h(p) for 0 <= p <= 1, 0 < q < 1",
    step=STEP,
)

kl_ge_entropy_form = Claim(
    "kl-ge-entropy-form",
    "kl(p, q) >= p*ln(1/q) - h(p) for 0 <= p <= 1, 0 < q < 1",
    [Step("== p*ln(1/q) + (1 - p)*ln(1/(1 - q)) - h(p)", using=kl_entropy_split), Step(">= p*ln(1/q) - h(p)")],
    step=STEP,
)

entropy_max = Claim(
    "entropy-max",
    "0 <= h(p) <= ln(2) for 0 <= p <= 1",
    using=kl_nonneg.at(q="1/2"),
    step=STEP,
    note="ln(2) - h(p) is kl(p, 1/2).",
)

kl_ge_linear = Claim(
    "kl-ge-linear",
    "kl(p, q) >= p*ln(1/q) - ln(2) for 0 <= p <= 1, 0 < q < 1",
    [Step(">= p*ln(1/q) - h(p)", using=kl_ge_entropy_form), Step(">= p*ln(1/q) - ln(2)", using=entropy_max)],
    step=STEP,
)

log_le_two = Claim("log-le-two", "ln(1/q) <= 1/q - 1 <= 1 for 1/2 <= q < 1", using=ln_upper.at(x="1/q"), step=STEP)

kl_ge_quadratic = Claim(
    "kl-ge-quadratic",
    "kl(p, q) >= ln(1/q)*(p - q)^2 for 0 <= p <= 1, 0 < q < 1",
    Cases(
        {
            "q >= 1/2": [Step(">= 2*(p - q)^2", using=pinsker), Step(">= ln(1/q)*(p - q)^2", using=log_le_two)],
            "q < 1/2": [
                Step(">= phi(q)*(p - q)^2", using=refined_pinsker),
                Step(">= ln(1/q)*(p - q)^2", using=phi_ge_log),
            ],
        }
    ),
    let=PHI,
    step=STEP,
    sharper=refined_pinsker,
)

kl_ge_linear_extended = Claim(
    "kl-ge-linear-extended",
    "kl(p, q) >= p*ln(1/q) - ln(2) for 0 <= p <= 1, 0 <= q <= 1, extended",
    using=kl_ge_linear,
    step=STEP,
    note="On the whole square, with the conventions of measure theory.",
)

kl_ge_quadratic_extended = Claim(
    "kl-ge-quadratic-extended",
    "kl(p, q) >= ln(1/q)*(p - q)^2 for 0 <= p <= 1, 0 <= q <= 1, extended",
    using=kl_ge_quadratic,
    step=STEP,
    note="On the whole square, with the conventions of measure theory.",
)
