"""Binomial coefficients with the sharp factors of Stirling's formula."""

from proofcheck.claims.claim import Claim, Step

from .classical import STEP

binomial_le_middle = Claim(
    "binomial-le-middle",
    "ln(gamma(m + d + 1)) + ln(gamma(m - d + 1)) >= 2*ln(gamma(m + 1)) for m >= 0, -m <= d <= m",
    step=STEP,
    note="ln gamma is convex, so the middle of a row is its largest entry.",
)

binomial_peak = Claim(
    "binomial-peak",
    "binomial(n, k) <= 2^n/sqrt(pi*(n + 1/2)/2) for n integer, k integer, 0 <= k <= n",
    [
        Step("== exp(ln(gamma(n + 1)) - ln(gamma(k + 1)) - ln(gamma(n - k + 1)))"),
        Step("<= exp(ln(gamma(n + 1)) - 2*ln(gamma(n/2 + 1)))", using=binomial_le_middle.at(m="n/2", d="k - n/2")),
        Step("<= 2^n/sqrt(pi*(n + 1/2)/2)"),
    ],
    step=STEP,
)
