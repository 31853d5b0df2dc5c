"""Binomial sums with a symbolic limit: the binomial theorem, its moments and tails, and Sauer's bound."""

from proofcheck.claims.claim import Cases, Claim, Have, Induction, Step

from .probability.hoeffding import hoeffding_lemma_two_point
from .subsets import pascal

STEP = "Binomial sums"
ROW = "n integer, n >= 0"
PART = "n integer, d integer, 1 <= d <= n"
_TERM = "term(n, k) = binomial(n, k)*x^k*y^(n - k)"
_MASS = "mass(k) = binomial(n, k)*p^k*(1 - p)^(n - k)"

# Identities

absorption = Claim(
    "absorption",
    f"(k + 1)*binomial(n, k + 1) == (n - k)*binomial(n, k) for {ROW}, k integer, k >= 0",
    Cases({"k <= n - 1": [], "k == n": [], "k >= n + 1": []}),
    step=STEP,
)

pascal_sum = Claim(
    "pascal-sum",
    f"sum(k in 0..n + 1, binomial(n + 1, k)*f[k]) == sum(k in 0..n, binomial(n, k)*(f[k] + f[k + 1])) for {ROW}",
    [
        Step(
            "== sum(k in 0..n + 1, binomial(n, k)*f[k]) + sum(k in 0..n + 1, binomial(n, k - 1)*f[k])",
            using=pascal.each("k in 0..n + 1"),
        ),
        Step("== sum(k in 0..n, binomial(n, k)*f[k]) + sum(k in 1..n + 1, binomial(n, k - 1)*f[k])"),
        Step("== sum(k in 0..n, binomial(n, k)*f[k]) + sum(k in 0..n, binomial(n, k)*f[k + 1])"),
    ],
    witness={"n": 2, "f[k]": "k"},
    step=STEP,
)

binomial_theorem = Claim(
    "binomial-theorem",
    f"sum(k in 0..n, binomial(n, k)*x^k*y^(n - k)) == (x + y)^n for {ROW}",
    Induction(
        "n",
        0,
        step=[
            Step("== sum(k in 0..n + 1, binomial(n + 1, k)*(x^k*y^(n + 1 - k)))"),
            Step(
                "== sum(k in 0..n, binomial(n, k)*(x^k*y^(n + 1 - k) + x^(k + 1)*y^(n + 1 - (k + 1))))",
                using=pascal_sum.at({"f[k]": "x^k*y^(n + 1 - k)"}),
            ),
            Step("== (x + y)*sum(k in 0..n, binomial(n, k)*x^k*y^(n - k))"),
            Step("== (x + y)*(x + y)^n"),
        ],
    ),
    step=STEP,
)

_SHIFTED = "y*k*f[k] - x*(n - k)*f[k + 1]"

binomial_stein = Claim(
    "binomial-stein",
    f"sum(k in 0..n, ({_SHIFTED})*term(n, k)) == 0 for {ROW}",
    [
        Step("== sum(k in 0..n, y*k*f[k]*term(n, k)) - sum(k in 0..n, x*(n - k)*f[k + 1]*term(n, k))"),
        Step("== sum(k in 1..n, y*k*f[k]*term(n, k)) - sum(k in 0..n - 1, x*(n - k)*f[k + 1]*term(n, k))"),
        Step(
            "== sum(k in 0..n - 1, y*(k + 1)*f[k + 1]*term(n, k + 1))"
            " - sum(k in 0..n - 1, x*(n - k)*f[k + 1]*term(n, k))"
        ),
    ],
    let=_TERM,
    witness={"n": 2, "x": 1, "y": 2, "f[k]": "k"},
    step=STEP,
    note="Stein's identity for the binomial law.",
)

binomial_moments = Claim(
    "binomial-moments",
    f"sum(k in 0..n, (c + {_SHIFTED})*binomial(n, k)*x^k*y^(n - k)) == c*(x + y)^n for {ROW}",
    [
        Step(f"== c*sum(k in 0..n, term(n, k)) + sum(k in 0..n, ({_SHIFTED})*term(n, k))"),
        Step("== c*(x + y)^n", using=[binomial_theorem.at(), binomial_stein.at()]),
    ],
    let=_TERM,
    witness={"n": 2, "c": 1, "x": 1, "y": 2, "f[k]": "k"},
    step=STEP,
    note="If x + y is not 0, every polynomial weight has this form, with a polynomial for f.",
)

binomial_reciprocal = Claim(
    "binomial-reciprocal",
    "sum(k in 0..n, binomial(n, k)*x^k*y^(n - k)/(k + 1)) == ((x + y)^(n + 1) - y^(n + 1))/((n + 1)*x)"
    f" for {ROW}, x != 0",
    [
        Have("sum(k in 0..n + 1, term(n + 1, k)) == (x + y)^(n + 1)", using=binomial_theorem.at(n="n + 1")),
        Step("== sum(k in 0..n, term(n + 1, k + 1))/((n + 1)*x)"),
        Step("== sum(k in 1..n + 1, term(n + 1, k))/((n + 1)*x)"),
        Step("== (sum(k in 0..n + 1, term(n + 1, k)) - y^(n + 1))/((n + 1)*x)"),
    ],
    let=_TERM,
    step=STEP,
)

hockey_stick = Claim(
    "hockey-stick",
    "sum(k in r..n, binomial(k, r)) == binomial(n + 1, r + 1) for r integer, n integer, 0 <= r <= n",
    Induction("n", "r", step=Step("== binomial(n + 1, r + 1) + binomial(n + 1, r)")),
    step=STEP,
)

_NEIGHBOURS = "(k + 1)*a[k + 1]*b[r - k] + (r + 1 - k)*a[k]*b[r + 1 - k]"

next_convolution = Claim(
    "next-convolution",
    "(r + 1)*sum(k in 0..r + 1, a[k]*b[r + 1 - k]) == c*sum(k in 0..r, a[k]*b[r - k])"
    f" for r integer, r >= 0, all(k in 0..r, {_NEIGHBOURS} == c*a[k]*b[r - k])",
    [
        Step("== sum(k in 0..r + 1, k*a[k]*b[r + 1 - k]) + sum(k in 0..r + 1, (r + 1 - k)*a[k]*b[r + 1 - k])"),
        Step("== sum(k in 1..r + 1, k*a[k]*b[r + 1 - k]) + sum(k in 0..r, (r + 1 - k)*a[k]*b[r + 1 - k])"),
        Step("== sum(k in 0..r, (k + 1)*a[k + 1]*b[r - k]) + sum(k in 0..r, (r + 1 - k)*a[k]*b[r + 1 - k])"),
    ],
    witness={"r": 1, "c": 3, "a[k]": "binomial(2, k)", "b[k]": "binomial(2, k)"},
    step=STEP,
)

vandermonde = Claim(
    "vandermonde",
    "sum(k in 0..r, binomial(m, k)*binomial(n, r - k)) == binomial(m + n, r)"
    f" for {ROW}, m integer, m >= 0, r integer, r >= 0",
    Induction(
        "r",
        0,
        step=[
            Step(
                "== (m + n - r)*sum(k in 0..r, binomial(m, k)*binomial(n, r - k))/(r + 1)",
                using=next_convolution.at({"a[k]": "binomial(m, k)", "b[k]": "binomial(n, k)"}, c="m + n - r"),
            ),
            Step("== (m + n - r)*binomial(m + n, r)/(r + 1)"),
        ],
    ),
    step=STEP,
)

binomial_squares = Claim(
    "binomial-squares",
    f"sum(k in 0..n, binomial(n, k)^2) == binomial(2*n, n) for {ROW}",
    [
        Step("== sum(k in 0..n, binomial(n, k)*binomial(n, n - k))"),
        Step("== binomial(n + n, n)", using=vandermonde.at(m="n", r="n")),
    ],
    step=STEP,
)

# Bounds on the first terms of a row

partial_row = Claim(
    "partial-row",
    "sum(k in 0..d, binomial(n, k)) <= (1 + x)^n/x^d for n integer, d integer, 0 <= d <= n, 0 < x <= 1",
    [
        Step("<= sum(k in 0..d, binomial(n, k)*x^k)/x^d"),
        Step("<= sum(k in 0..n, binomial(n, k)*x^k)/x^d"),
        Step("== sum(k in 0..n, binomial(n, k)*x^k*1^(n - k))/x^d"),
        Step("== (x + 1)^n/x^d", using=binomial_theorem.at(y=1)),
    ],
    step=STEP,
)

sauer = Claim(
    "sauer",
    f"sum(k in 0..d, binomial(n, k)) <= (e*n/d)^d for {PART}",
    Step("<= (1 + d/n)^n/(d/n)^d", using=partial_row.at(x="d/n")),
    step=STEP,
)

binomial_le_power = Claim(
    "binomial-le-power",
    f"binomial(n, k) <= n^k/factorial(k) for {ROW}, k integer, k >= 0",
    Induction("k", 0, step=Cases({"k >= n": [], "k <= n - 1": Step("== (n - k)/(k + 1)*binomial(n, k)")})),
    step=STEP,
)

sauer_polynomial = Claim(
    "sauer-polynomial",
    f"sum(k in 0..d, binomial(n, k)) <= (n + 1)^d for {ROW}, d integer, d >= 0",
    Induction(
        "d",
        0,
        step=[
            Have("factorial(d + 1) >= 1"),
            Step("<= (n + 1)^d + binomial(n, d + 1)"),
            Step("<= (n + 1)^d + n^(d + 1)/factorial(d + 1)", using=binomial_le_power.at(k="d + 1")),
            Step("<= (n + 1)^d + n^(d + 1)"),
            Step("<= (n + 1)^d + n*(n + 1)^d"),
        ],
    ),
    step=STEP,
)

binomial_entropy = Claim(
    "binomial-entropy",
    "sum(k in 0..d, binomial(n, k)) <= exp(n*h(a)) for n integer, d integer, n >= 0, 0 <= d <= a*n, 0 < a <= 1/2",
    [
        Have("d <= n"),
        Step("<= (1 + a/(1 - a))^n/(a/(1 - a))^d", using=partial_row.at(x="a/(1 - a)")),
        Step("<= (1 + a/(1 - a))^n/(a/(1 - a))^(a*n)"),
    ],
    step=STEP,
)

binomial_upper = Claim(
    "binomial-upper",
    f"binomial(n, d) <= (e*n/d)^d for {PART}",
    [Step("<= sum(k in 0..d, binomial(n, k))"), Step("<= (e*n/d)^d", using=sauer.at())],
    step=STEP,
)

binomial_le_row = Claim(
    "binomial-le-row",
    "binomial(n, d) <= 2^n for n integer, d integer, 0 <= d <= n",
    [Step("<= sum(k in 0..d, binomial(n, k))"), Step("<= 2^n", using=partial_row.at(x=1))],
    step=STEP,
)

binomial_growth = Claim(
    "binomial-growth",
    "binomial(a + k, k) >= (1 + a/d)^k for a integer, k integer, a >= 0, 0 <= k <= d, d > 0",
    Induction("k", 0, step=[Step("== (1 + a/(k + 1))*binomial(a + k, k)"), Step(">= (1 + a/d)*binomial(a + k, k)")]),
    step=STEP,
)

binomial_lower = Claim(
    "binomial-lower",
    f"binomial(n, d) >= (n/d)^d for {PART}",
    Step(">= (1 + (n - d)/d)^d", using=binomial_growth.at(a="n - d", k="d")),
    step=STEP,
)

# Tails of the binomial law, with any weights w that are at most the tail's indicator

TAIL = "sum(k in 0..n, w[k]*mass(k))"
TRIALS = "n integer, n >= 1"
ABOVE = "all(k in 0..n, w[k] <= ind(k >= t)), t >= n*p"
BELOW = "all(k in 0..n, w[k] <= ind(k <= t)), t <= n*p"
_TILTED = "all(k in 0..n, w[k] <= exp(l*(k - t)))"
_COINS = {"n": 2, "p": "1/2", "t": 1, "w[k]": "0"}

binomial_chernoff = Claim(
    "binomial-chernoff",
    f"{TAIL} <= exp(-l*t)*(1 - p + p*exp(l))^n for {ROW}, 0 <= p <= 1, {_TILTED}",
    [
        Have("all(k in 0..n, mass(k) >= 0)"),
        Step("<= sum(k in 0..n, exp(l*(k - t))*mass(k))"),
        Step("== exp(-l*t)*sum(k in 0..n, binomial(n, k)*(p*exp(l))^k*(1 - p)^(n - k))"),
        Step("== exp(-l*t)*(p*exp(l) + (1 - p))^n", using=binomial_theorem.at(x="p*exp(l)", y="1 - p")),
    ],
    let=_MASS,
    witness={**_COINS, "l": 0},
    step=STEP,
)


def _tail_bound(name: str, bound: str, conditions: str, tilt: str, *rest: Step | Have) -> Claim:
    """Chernoff's bound with this value for l, and then the rest."""
    return Claim(
        name,
        f"{TAIL} <= {bound} for {TRIALS}, {conditions}",
        [
            Have(_TILTED, derivation=Cases({"k < t": [], "k == t": [], "k > t": []})),
            Step("<= exp(-l*t)*(1 - p + p*exp(l))^n", using=binomial_chernoff.at(l="l")),
            *rest,
        ],
        let=[_MASS, f"l = {tilt}"],
        witness=_COINS,
        step=STEP,
    )


_HOEFFDING = "exp(-2*(t - n*p)^2/n)"
_BY_HOEFFDING = (
    "4*(t/n - p)",
    Have("ln(1 - p + p*exp(l)) - p*l <= l^2/8", using=hoeffding_lemma_two_point.at(z="l")),
    Step("== exp(n*ln(1 - p + p*exp(l)) - l*t)"),
    Step("<= exp(n*(p*l + l^2/8) - l*t)"),
)
binomial_hoeffding = _tail_bound("binomial-hoeffding", _HOEFFDING, f"0 <= p <= 1, {ABOVE}", *_BY_HOEFFDING)
binomial_hoeffding_lower = _tail_bound("binomial-hoeffding-lower", _HOEFFDING, f"0 <= p <= 1, {BELOW}", *_BY_HOEFFDING)

_KL, _BEST = "exp(-n*kl(t/n, p))", "ln(t*(1 - p)/((n - t)*p))"
binomial_kl = _tail_bound("binomial-kl", _KL, f"0 < p < 1, t < n, {ABOVE}", _BEST)
binomial_kl_lower = _tail_bound("binomial-kl-lower", _KL, f"0 < p < 1, t > 0, {BELOW}", _BEST)

_BY_POISSON = (
    Have("ln(1 - p + p*exp(l)) <= p*(exp(l) - 1)"),
    Step("== exp(n*ln(1 - p + p*exp(l)) - l*t)"),
    Step("<= exp(n*p*(exp(l) - 1) - l*t)"),
)
binomial_relative = _tail_bound(
    "binomial-relative", "exp(-(t - n*p)^2/(t + n*p))", f"0 < p <= 1, {ABOVE}", "ln(t/(n*p))", *_BY_POISSON
)
binomial_relative_lower = _tail_bound(
    "binomial-relative-lower",
    "exp(-(t - n*p)^2/(2*n*p))",
    f"0 < p <= 1, {BELOW}",
    "t/(n*p) - 1",
    *_BY_POISSON,
    Have("all(z in (-oo, 0], exp(z) - 1 <= z + z^2/2)"),
    Have("exp(l) - 1 <= l + l^2/2"),
    Step("<= exp(n*p*(l + l^2/2) - l*t)"),
)

binomial_union = Claim(
    "binomial-union",
    f"{TAIL} <= sum(k in 0..n, u[k]*mass(k)) + sum(k in 0..n, v[k]*mass(k))"
    f" for {ROW}, 0 <= p <= 1, all(k in 0..n, w[k] <= u[k] + v[k])",
    [Have("all(k in 0..n, mass(k) >= 0)"), Step("<= sum(k in 0..n, (u[k] + v[k])*mass(k))")],
    let=_MASS,
    witness={"n": 2, "p": "1/2", "w[k]": "1", "u[k]": "1", "v[k]": "1"},
    step=STEP,
)

_HIGH, _LOW = "ind(k >= n*p + t)", "ind(k <= n*p - t)"

binomial_two_sided = Claim(
    "binomial-two-sided",
    f"{TAIL} <= 2*exp(-2*t^2/n) for {TRIALS}, 0 <= p <= 1, all(k in 0..n, w[k] <= ind(abs(k - n*p) >= t)), t >= 0",
    [
        Step(
            f"<= sum(k in 0..n, {_HIGH}*mass(k)) + sum(k in 0..n, {_LOW}*mass(k))",
            using=binomial_union.at({"u[k]": _HIGH, "v[k]": _LOW}),
        ),
        Step(
            "<= 2*exp(-2*t^2/n)",
            using=[
                binomial_hoeffding.at({"w[k]": _HIGH}, t="n*p + t"),
                binomial_hoeffding_lower.at({"w[k]": _LOW}, t="n*p - t"),
            ],
        ),
    ],
    let=_MASS,
    witness=_COINS,
    step=STEP,
)

part_of_row = Claim(
    "part-of-row",
    "sum(k in a..b, f[k]) == sum(k in 0..n, ind(k >= a)*ind(k <= b)*f[k])"
    " for a integer, b integer, n integer, 0 <= a <= b <= n",
    [
        Have("sum(k in 0..a - 1, g(k)) == 0"),
        Have("sum(k in b + 1..n, g(k)) == 0"),
        Step("== sum(k in a..b, g(k))"),
        Step("== sum(k in 0..b, g(k))"),
    ],
    let="g(k) = ind(k >= a)*ind(k <= b)*f[k]",
    witness={"a": 1, "b": 1, "n": 2, "f[k]": "k"},
    step=STEP,
)
