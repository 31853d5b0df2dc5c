"""The sharp constants of a biased coin: Kearns and Saul's sub-Gaussian one, and that of its log-Sobolev inequality."""

from proofcheck.claims.claim import Cases, Claim, Have, Step

from .classical import STEP
from .pinsker import PHI, kl_flip, refined_pinsker

BIASED = "0 < p < 1, p != 1/2"

phi_positive = Claim("phi-positive", "phi(q) > 0 for 0 < q < 1, q != 1/2", let=PHI, step=STEP)

vertex = Claim("vertex", "z*d - c*d^2 <= z^2/(4*c) for c > 0", step="background")

kearns_saul = Claim(
    "kearns-saul",
    f"ln(1 - p + p*exp(z)) - p*z <= (1 - 2*p)*z^2/(4*ln((1 - p)/p)) for {BIASED}",
    [
        Have("phi(p) > 0", using=phi_positive.at(q="p")),
        Step("== z*(r - p) - kl(r, p)"),
        Step("<= z*(r - p) - phi(p)*(r - p)^2", using=refined_pinsker.at(p="r", q="p")),
        Step("<= z^2/(4*phi(p))", using=vertex.at(d="r - p", c="phi(p)")),
    ],
    let=[PHI, "r = p*exp(z)/(1 - p + p*exp(z))"],
    step=STEP,
    note="The dual of the refined Pinsker inequality; r is the bias of the tilted coin.",
)

kearns_saul_mgf = Claim(
    "kearns-saul-mgf",
    f"exp(-p*z)*(1 - p + p*exp(z)) <= exp((1 - 2*p)*z^2/(4*ln((1 - p)/p))) for {BIASED}",
    [
        Step("== exp(ln(1 - p + p*exp(z)) - p*z)"),
        Step("<= exp((1 - 2*p)*z^2/(4*ln((1 - p)/p)))", using=kearns_saul.at()),
    ],
    step=STEP,
)

jaakkola_jordan = Claim(
    "jaakkola-jordan",
    "ln(1 + exp(x)) - ln(1 + exp(y)) <= (x - y)/2 + tanh(y/2)/(4*y)*(x^2 - y^2) for y != 0",
    [
        Have("s != 1/2"),
        Step("== ln(1 - s + s*exp(x - y))"),
        Step("<= s*(x - y) + (1 - 2*s)*(x - y)^2/(4*ln((1 - s)/s))", using=kearns_saul.at(p="s", z="x - y")),
    ],
    let="s = 1/(1 + exp(-y))",
    step=STEP,
    note="The parabola that touches the logistic loss at y and at -y.",
)

_PSI = "psi(q) = sqrt(q*(1 - q))*ln((1 - q)/q)/(1 - 2*q)"
_ENERGY = "D(p, q) = (sqrt(p*(1 - q)) - sqrt(q*(1 - p)))^2"

psi_increasing = Claim("psi-increasing", "psi(p) <= psi(q) for 0 < p <= q < 1/2", let=_PSI, step=STEP)

log_sobolev_quarter = Claim(
    "log-sobolev-quarter",
    "kl(p, q) <= phi(q)*D(p, q) for 0 < p <= 1/2, 0 < q < 1/2",
    using=psi_increasing,
    let=[PHI, _ENERGY],
    step=STEP,
    note="The slack is 0 at p = q, and its derivative in p has the sign of psi(p) - psi(q).",
)

log_sobolev_half = Claim(
    "log-sobolev-half",
    "kl(p, q) <= phi(q)*D(p, q) for 0 < p < 1, 0 < q < 1/2",
    Cases(
        {
            "p <= 1/2": [Step("<= phi(q)*D(p, q)", using=log_sobolev_quarter)],
            "p > 1/2": [
                Step("== phi(q)*D(p, q) + kl(1 - p, q) - phi(q)*D(1 - p, q)"),
                Step("<= phi(q)*D(p, q)", using=log_sobolev_quarter.at(p="1 - p")),
            ],
        }
    ),
    let=[PHI, _ENERGY],
    step=STEP,
)

log_sobolev_kl = Claim(
    "log-sobolev-kl",
    "kl(p, q) <= phi(q)*D(p, q) for 0 < p < 1, 0 < q < 1, q != 1/2",
    Cases(
        {
            "q < 1/2": [Step("<= phi(q)*D(p, q)", using=log_sobolev_half)],
            "q > 1/2": [
                Step("== kl(1 - p, 1 - q)", using=kl_flip),
                Step("<= phi(1 - q)*D(1 - p, 1 - q)", using=log_sobolev_half.at(p="1 - p", q="1 - q")),
                Step("== phi(q)*D(p, q)"),
            ],
        }
    ),
    let=[PHI, _ENERGY],
    step=STEP,
)

log_sobolev_coin = Claim(
    "log-sobolev-coin",
    "p*a*ln(a) + (1 - p)*b*ln(b) - (p*a + (1 - p)*b)*ln(p*a + (1 - p)*b)"
    f" <= p*(1 - p)*phi(p)*(sqrt(a) - sqrt(b))^2 for a > 0, b > 0, {BIASED}",
    [
        Step("== mean*kl(p*a/mean, p)"),
        Step("<= mean*phi(p)*D(p*a/mean, p)", using=log_sobolev_kl.at(p="p*a/mean", q="p")),
    ],
    let=[PHI, _ENERGY, "mean = p*a + (1 - p)*b"],
    step=STEP,
    note="The entropy of a function with the values a and b, against its energy.",
)
