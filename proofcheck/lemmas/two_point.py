"""Convexity, data processing and the chain rule for mixtures, on a space of two points."""

from proofcheck.claims.claim import Cases, Claim, Have, Step

from .bernoulli import kl_definition
from .divergence import STEP, tangent_rel_entr

log_sum_scalar = Claim(
    "log-sum-scalar",
    "v*rel_entr(p, q) + w*rel_entr(a, b) >= rel_entr(v*p + w*a, v*q + w*b)"
    " for p >= 0, a >= 0, q > 0, b > 0, v >= 0, w >= 0, v + w > 0",
    [
        Have("v*q + w*b > 0"),
        Cases(
            {
                "v*p + w*a <= 0": [Have("v*rel_entr(p, q) == 0"), Have("w*rel_entr(a, b) == 0")],
                "v*p + w*a > 0": [
                    Step(
                        ">= v*line(p, q) + w*rel_entr(a, b)",
                        using=tangent_rel_entr.at(a="p", b="q", r="ratio", K="rel_entr(p, q)"),
                    ),
                    Step(">= v*line(p, q) + w*line(a, b)", using=tangent_rel_entr.at(r="ratio", K="rel_entr(a, b)")),
                    Step("== (v*p + w*a)*ln(ratio)"),
                ],
            }
        ),
    ],
    let=["ratio = (v*p + w*a)/(v*q + w*b)", "line(x, y) = x*ln(ratio) + x - ratio*y"],
    step=STEP,
    note="The log-sum inequality for two weighted terms, zero masses included.",
)

kl_convex_scalar = Claim(
    "kl-convex-scalar",
    "kl(P, Q) <= w*kl(p, q) + (1 - w)*kl(a, b) for 0 <= p <= 1, 0 < q < 1, 0 <= a <= 1, 0 < b < 1, 0 <= w <= 1",
    [
        Step("== rel_entr(P, Q) + rel_entr(1 - P, 1 - Q)", using=kl_definition.at(p="P", q="Q")),
        Step("<= ones + rel_entr(1 - P, 1 - Q)", using=log_sum_scalar.at(v="w", w="1 - w")),
        Step("<= ones + zeros", using=log_sum_scalar.at(v="w", w="1 - w", p="1 - p", q="1 - q", a="1 - a", b="1 - b")),
        Step("== w*kl(p, q) + (1 - w)*kl(a, b)", using=[kl_definition, kl_definition.at(p="a", q="b")]),
    ],
    let=[
        "P = w*p + (1 - w)*a",
        "Q = w*q + (1 - w)*b",
        "ones = w*rel_entr(p, q) + (1 - w)*rel_entr(a, b)",
        "zeros = w*rel_entr(1 - p, 1 - q) + (1 - w)*rel_entr(1 - a, 1 - b)",
    ],
    step=STEP,
)

data_processing_two_point = Claim(
    "data-processing-two-point",
    "kl(P, Q) <= kl(p, q) for 0 <= p <= 1, 0 < q < 1, 0 <= a <= 1, 0 <= b <= 1, 0 < a + b < 2",
    [
        Step("== rel_entr(P, Q) + rel_entr(1 - P, 1 - Q)", using=kl_definition.at(p="P", q="Q")),
        Step("<= part(a, b) + rel_entr(1 - P, 1 - Q)", using=log_sum_scalar.at(v="a", w="b", a="1 - p", b="1 - q")),
        Step("<= part(a, b) + part(1 - a, 1 - b)", using=log_sum_scalar.at(v="1 - a", w="1 - b", a="1 - p", b="1 - q")),
        Step("== kl(p, q)", using=kl_definition),
    ],
    let=["P = a*p + b*(1 - p)", "Q = a*q + b*(1 - q)", "part(a, b) = a*rel_entr(p, q) + b*rel_entr(1 - p, 1 - q)"],
    step=STEP,
    note="The variable takes the values a and b.",
)

compensation_two_point = Claim(
    "compensation-two-point",
    "w*kl(p, q) + (1 - w)*kl(a, q) == w*kl(p, mean) + (1 - w)*kl(a, mean) + kl(mean, q)"
    " for 0 <= p <= 1, 0 < q < 1, 0 <= a <= 1, 0 < w < 1, 0 < p + a < 2",
    let="mean = w*p + (1 - w)*a",
    step="Fano, the best Q",
)
