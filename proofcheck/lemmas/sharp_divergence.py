"""Bounds on the Bernoulli divergence that are tight along p = q to a high order, and their inversions."""

from proofcheck.claims.claim import Claim, Have, Step

from .bernoulli import kl_definition
from .classical import STEP, WHERE

rel_entr_ge_quadratic = Claim(
    "rel-entr-ge-quadratic",
    "rel_entr(a, b) >= a - b + 3*(a - b)^2/(2*(a + 2*b)) for a >= 0, b > 0",
    step=STEP,
)

kl_ge_variance = Claim(
    "kl-ge-variance",
    f"kl(p, q) >= 9*(p - q)^2/(2*(p + 2*q)*(3 - p - 2*q)) {WHERE}",
    [
        Step("== rel_entr(p, q) + rel_entr(1 - p, 1 - q)", using=kl_definition),
        Step(">= below(p, q) + rel_entr(1 - p, 1 - q)", using=rel_entr_ge_quadratic.at(a="p", b="q")),
        Step(">= below(p, q) + below(1 - p, 1 - q)", using=rel_entr_ge_quadratic.at(a="1 - p", b="1 - q")),
    ],
    let="below(a, b) = a - b + 3*(a - b)^2/(2*(a + 2*b))",
    step=STEP,
    note="The variance is taken a third of the way from q to p. Pinsker's and Bernstein's bounds follow.",
)

quadratic_root = Claim(
    "quadratic-root",
    "d <= sqrt(a) + b for a >= 0, b >= 0, d^2 <= a + b*d",
    step="background",
)


deviation_root = Claim(
    "deviation-root",
    "-(sqrt(2*v*c) + 2*s*c) <= d <= sqrt(2*v*c) + 2*s*c for c >= 0, v >= 0, s >= 0, d^2 <= 2*V*c, V <= v + s*abs(d)",
    [
        Have("2*V*c <= 2*(v + s*abs(d))*c"),
        Have("abs(d) <= sqrt(2*v*c) + 2*s*c", using=quadratic_root.at(d="abs(d)", a="2*v*c", b="2*s*c")),
    ],
    step="background",
)


def _deviation(name: str, variance: str, share: str, note: str) -> Claim:
    """The variance at m exceeds that at p or q by at most the distance from there, which is a share of |p - q|."""
    radius = f"sqrt(2*{variance}*c) + 2*{share}*c"
    return Claim(
        name,
        f"-({radius}) <= p - q <= {radius} {WHERE}, kl(p, q) <= c",
        [
            Have("0 < m < 1"),
            Have("(p - q)^2/(2*m*(1 - m)) <= c", using=kl_ge_variance),
            Have("c >= 0"),
            Have(f"m*(1 - m) <= {variance} + {share}*abs(p - q)"),
            Have(
                f"-({radius}) <= p - q <= {radius}",
                using=deviation_root.at(d="p - q", V="m*(1 - m)", v=variance, s=share),
            ),
        ],
        let="m = (p + 2*q)/3",
        step=STEP,
        note=note,
    )


kl_deviation = _deviation("kl-deviation", "q*(1 - q)", "1/3", "Bernstein's inequality, in the variance at q.")
kl_deviation_empirical = _deviation("kl-deviation-empirical", "p*(1 - p)", "2/3", "The same in the variance at p.")

_SERIES = "F(x) = x^2/2 + x^4/12 + x^6/30 + x^8/56 + x^10/90"
_SLOPE = "G(x) = x + x^3/3 + x^5/5 + x^7/7 + x^9/9"
_BREGMAN = "B(a, b) = F(a) - F(b) - G(b)*(a - b)"

kl_ge_series = Claim(
    "kl-ge-series",
    f"kl(p, q) >= B(2*p - 1, 2*q - 1) {WHERE}",
    let=[_SERIES, _SLOPE, _BREGMAN],
    step=STEP,
    note="kl is the Bregman divergence of a power series whose terms are convex, so any may be left out.",
)

series_ge_topsoe = Claim(
    "series-ge-topsoe",
    "B(x + 2*v, x - v) >= 9/2*v^2 + 9/4*v^4 + 27/10*v^6 + 5967/1400*v^8",
    let=[_SERIES, _SLOPE, _BREGMAN],
    step=STEP,
)

pinsker_eighth = Claim(
    "pinsker-eighth",
    f"kl(p, q) >= 2*(p - q)^2 + 4/9*(p - q)^4 + 32/135*(p - q)^6 + 7072/42525*(p - q)^8 {WHERE}",
    [
        Step(">= B(2*p - 1, 2*q - 1)", using=kl_ge_series.at()),
        Step(
            ">= 2*(p - q)^2 + 4/9*(p - q)^4 + 32/135*(p - q)^6 + 7072/42525*(p - q)^8",
            using=series_ge_topsoe.at(x="(2*p + 4*q - 3)/3", v="2*(p - q)/3"),
        ),
    ],
    let=[_SERIES, _SLOPE, _BREGMAN],
    step=STEP,
    note="Each coefficient is the best, given those before it.",
)
