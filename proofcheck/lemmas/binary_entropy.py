"""The binary entropy: its strong concavity, and the bounds with the golden ratio that serve union-closed families."""

from proofcheck.claims.claim import Cases, Claim, Have, Step

from .classical import STEP
from .pinsker import pinsker

GOLDEN = "g = (1 + sqrt(5))/2"

boppana = Claim(
    "boppana",
    "h(x^2) >= (1 + sqrt(5))/2*x*h(x) for 0 <= x <= 1",
    Cases({"x <= 1/2": [], "1/2 < x, x <= g - 1": [], "g - 1 < x, x <= 3/4": [], "x > 3/4": []}),
    let=GOLDEN,
    step=STEP,
    note="The slack is convex about its double zero, where x² = 1 − x.",
)

entropy_geometric_mean = Claim(
    "entropy-geometric-mean",
    "h(m*r)/(m*r) + h(m/r)*r/m <= 2*h(m)/m for m > 0, r >= 1, m*r <= 1",
    step=STEP,
    note="h(x)/x is concave in ln(x).",
)

chase_lovett_ordered = Claim(
    "chase-lovett-ordered",
    "h(x*y) >= g/2*(x*h(y) + y*h(x)) for 0 < y <= x <= 1",
    [
        Step("== h(m^2)"),
        Step(">= g*m*h(m)", using=boppana.at(x="m")),
        Step(">= g/2*m^2*(h(m*r)/(m*r) + h(m/r)*r/m)", using=entropy_geometric_mean.at(m="m", r="r")),
    ],
    let=[GOLDEN, "m = sqrt(x*y)", "r = sqrt(x/y)"],
    step=STEP,
)

chase_lovett = Claim(
    "chase-lovett",
    "h(x*y) >= (1 + sqrt(5))/4*(x*h(y) + y*h(x)) for 0 <= x <= 1, 0 <= y <= 1",
    Cases(
        {
            "x == 0": [],
            "y == 0": [],
            "0 < y <= x": [Step(">= g/2*(x*h(y) + y*h(x))", using=chase_lovett_ordered.at())],
            "y > x > 0": [
                Step("== h(y*x)"),
                Step(">= g/2*(y*h(x) + x*h(y))", using=chase_lovett_ordered.at(x="y", y="x")),
            ],
        }
    ),
    let=GOLDEN,
    step=STEP,
)

entropy_tangent = Claim(
    "entropy-tangent",
    "h(p) <= h(q) + (p - q)*ln((1 - q)/q) - 2*(p - q)^2 for 0 <= p <= 1, 0 < q < 1",
    [
        Step("== h(q) + (p - q)*ln((1 - q)/q) - kl(p, q)"),
        Step("<= h(q) + (p - q)*ln((1 - q)/q) - 2*(p - q)^2", using=pinsker),
    ],
    step=STEP,
)

entropy_concave = Claim(
    "entropy-concave",
    "h(w*p + (1 - w)*q) >= w*h(p) + (1 - w)*h(q) + 2*w*(1 - w)*(p - q)^2 for 0 <= p <= 1, 0 <= q <= 1, 0 <= w <= 1",
    Cases(
        {
            "w == 0": [],
            "w == 1": [],
            "p == q": [],
            "p != q, 0 < w < 1": [
                Have("0 < m < 1"),
                Have("h(p) <= above(p)", using=entropy_tangent.at(q="m")),
                Have("h(q) <= above(q)", using=entropy_tangent.at(p="q", q="m")),
                Step("== w*above(p) + (1 - w)*above(q) + 2*w*(1 - w)*(p - q)^2"),
            ],
        }
    ),
    let=["m = w*p + (1 - w)*q", "above(x) = h(m) + (x - m)*ln((1 - m)/m) - 2*(x - m)^2"],
    step=STEP,
    note="The binary entropy is strongly concave.",
)
