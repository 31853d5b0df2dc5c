"""Standard bounds on the Bernoulli divergence. The notes do not use them; the search does, for users' statements."""

from proofcheck.claims.claim import Claim

STEP = "Beyond the notes"
WHERE = "for 0 <= p <= 1, 0 < q < 1"

kl_ge_relative = Claim(
    "kl-ge-relative",
    f"kl(p, q) >= (p - q)^2/(2*max(p, q)) {WHERE}",
    step=STEP,
    note="Better than Pinsker's inequality when both means are small.",
)

kl_ge_hellinger = Claim(
    "kl-ge-hellinger", f"kl(p, q) >= (sqrt(p) - sqrt(q))^2 + (sqrt(1 - p) - sqrt(1 - q))^2 {WHERE}", step=STEP
)

bretagnolle_huber = Claim("bretagnolle-huber", f"exp(-kl(p, q)) <= 1 - (p - q)^2 {WHERE}", step=STEP)

kl_le_chi_square = Claim("kl-le-chi-square", f"kl(p, q) <= (p - q)^2/(q*(1 - q)) {WHERE}", step=STEP)

kl_le_renyi = Claim("kl-le-renyi", f"kl(p, q) <= ln(1 + (p - q)^2/(q*(1 - q))) {WHERE}", step=STEP)
