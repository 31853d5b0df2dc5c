"""A choice of the bias u = eps*N/s that gives the constant 1/4, for many experts and many rounds."""

from proofcheck.claims.claim import Claim, Have, Step
from proofcheck.lemmas.inversion import fano_1_partition_scalar

from .coins import GAME, kl_half_ratio_increasing
from .sharp_tuning import STEP
from .tuning import AFTER_FANO

LARGE = "N >= 10^6, T >= 8*N*ln(N)/s"
LARGE_BIAS = "2/5*sqrt(N*ln(N)/(s*T))"

kl_half_small = Claim(
    "kl-half-small",
    "kl(1/2 - u, 1/2) <= 2.03*u^2 for 0 < u <= 1/7",
    [Step("<= kl(1/2 - 1/7, 1/2)/(1/7)^2*u^2", using=kl_half_ratio_increasing.at(v="1/7")), Step("<= 2.03*u^2")],
    step=STEP,
)

large_constant = Claim("large-constant", "ln(2)/ln(N) + 2.03*(2/5)^2 <= 3/8 for N >= 10^6", step=STEP)

large_tuning = Claim(
    "large-tuning",
    f"V >= sqrt(s*T*ln(N)/N)/4 for {GAME}, {LARGE}, {AFTER_FANO}",
    [
        Have("0 < U <= 1/7"),
        Have(
            "kl(p, 1/N) <= 2.03*(2/5)^2*ln(N)",
            derivation=[
                Step("<= T*s/N*kl(1/2 - U, 1/2)"),
                Step("<= T*s/N*2.03*U^2", using=kl_half_small.at(u="U")),
                Step("== 2.03*(2/5)^2*ln(N)"),
            ],
        ),
        Have(
            "p <= 3/8",
            derivation=[
                Step("<= ln(2)/ln(N) + 2.03*(2/5)^2", using=fano_1_partition_scalar.at(K="2.03*(2/5)^2*ln(N)")),
                Step("<= 3/8", using=large_constant),
            ],
        ),
        Step(">= T*U*s/N*(1 - 3/8)"),
        Step("== sqrt(s*T*ln(N)/N)/4"),
    ],
    let=f"U = {LARGE_BIAS}",
    step=STEP,
)
