"""Sums over the sequences of n members of a finite set X, and the laws under which their entries are independent."""

from proofcheck.claims.claim import Cases, Claim, Have, Induction, Step

from .mixtures import rel_entr_product

STEP = "Sequences"
LENGTH = "n integer, n >= 0"
PLACE = "n integer, k integer, 1 <= k <= n"
LAWS = "all(t in 1..n, sum(x in X, p[t, x]) == 1)"  # p[t, .] is the law of entry t
PRODUCT = "chance(w, m) = prod(t in 1..m, p[t, w[t]])"  # of the first m entries of w


def _two_coins(**more: object) -> dict[str, object]:
    return {"n": 2, "k": 2, "X": 2, "p[t, x]": "1/2", **more}


sum_of_products = Claim(
    "sum-of-products",
    f"sum(w in tuples(X, n), prod(t in 1..n, f[t, w[t]])) == prod(t in 1..n, sum(x in X, f[t, x])) for {LENGTH}",
    Induction(
        "n",
        0,
        step=[
            Step("== sum(w in tuples(X, n), sum(x in X, prod(t in 1..n, f[t, w[t]])*f[n + 1, x]))"),
            Step("== sum(w in tuples(X, n), prod(t in 1..n, f[t, w[t]]))*sum(x in X, f[n + 1, x])"),
            Step("== prod(t in 1..n, sum(x in X, f[t, x]))*sum(x in X, f[n + 1, x])"),
        ],
    ),
    witness={"n": 2, "X": 2, "f[t, x]": "t + x"},
    step=STEP,
)

product_mass = Claim(
    "product-mass",
    f"sum(w in tuples(X, n), chance(w, n)) == 1 for {LENGTH}, {LAWS}",
    Step("== prod(t in 1..n, sum(x in X, p[t, x]))", using=sum_of_products.at({"f[t, x]": "p[t, x]"})),
    let=PRODUCT,
    witness=_two_coins(),
    step=STEP,
    note="A product of laws is a law.",
)

prefix_mean = Claim(
    "prefix-mean",
    "sum(w in tuples(X, n), chance(w, n)*g[prefix(w, k)]) == sum(w in tuples(X, k), chance(w, k)*g[w])"
    f" for n integer, k integer, 0 <= k <= n, {LAWS}",
    Induction(
        "n",
        "k",
        step=[
            Step("== sum(w in tuples(X, n), sum(x in X, chance(w, n)*p[n + 1, x]*g[prefix(w, k)]))"),
            Step("== sum(w in tuples(X, n), chance(w, n)*g[prefix(w, k)])*sum(x in X, p[n + 1, x])"),
            Step("== sum(w in tuples(X, n), chance(w, n)*g[prefix(w, k)])"),
        ],
    ),
    let=PRODUCT,
    witness=_two_coins(**{"g[w]": 1}),
    step=STEP,
    note="The first k entries have the product of the first k laws.",
)

next_entry = Claim(
    "next-entry",
    "sum(w in tuples(X, n), chance(w, n)*g[prefix(w, k - 1)]*y[w[k]])"
    f" == sum(w in tuples(X, n), chance(w, n)*g[prefix(w, k - 1)])*sum(x in X, p[k, x]*y[x]) for {PLACE}, {LAWS}",
    [
        Step(
            "== sum(w in tuples(X, k), chance(w, k)*g[prefix(w, k - 1)]*y[w[k]])",
            using=prefix_mean.at({"g[w]": "g[prefix(w, k - 1)]*y[w[k]]"}),
        ),
        Step("== sum(w in tuples(X, k - 1), sum(x in X, chance(w, k - 1)*p[k, x]*g[w]*y[x]))"),
        Step("== sum(w in tuples(X, k - 1), chance(w, k - 1)*g[w])*sum(x in X, p[k, x]*y[x])"),
        Step(
            "== sum(w in tuples(X, n), chance(w, n)*g[prefix(w, k - 1)])*sum(x in X, p[k, x]*y[x])",
            using=prefix_mean.at(k="k - 1"),
        ),
    ],
    let=PRODUCT,
    witness=_two_coins(**{"g[w]": 1, "y[x]": "x"}),
    step=STEP,
    note="An entry is independent of any function of those before it.",
)

entry_mean = Claim(
    "entry-mean",
    f"sum(w in tuples(X, n), chance(w, n)*y[w[k]]) == sum(x in X, p[k, x]*y[x]) for {PLACE}, {LAWS}",
    [
        Step("== sum(w in tuples(X, n), chance(w, n)*1*y[w[k]])"),
        Step("== sum(w in tuples(X, n), chance(w, n)*1)*sum(x in X, p[k, x]*y[x])", using=next_entry.at({"g[w]": 1})),
        Step("== sum(w in tuples(X, n), chance(w, n))*sum(x in X, p[k, x]*y[x])"),
        Step("== sum(x in X, p[k, x]*y[x])", using=product_mass.at()),
    ],
    let=PRODUCT,
    witness=_two_coins(**{"y[x]": "x"}),
    step=STEP,
    note="Entry k has the law pₖ.",
)

total_mean = Claim(
    "total-mean",
    "sum(w in tuples(X, n), chance(w, n)*sum(t in 1..n, r[t, w[t]])) == sum(t in 1..n, sum(x in X, p[t, x]*r[t, x]))"
    f" for {LENGTH}, {LAWS}",
    Step("== sum(k in 1..n, sum(w in tuples(X, n), chance(w, n)*r[k, w[k]]))"),
    using=entry_mean.at({"y[x]": "r[k, x]"}).each("k in 1..n"),
    let=PRODUCT,
    witness=_two_coins(**{"r[t, x]": "t*x"}),
    step=STEP,
)

rel_entr_factors = Claim(
    "rel-entr-factors",
    "rel_entr(A(n), B(n)) == A(n)*sum(t in 1..n, r[t])"
    f" for {LENGTH}, all(t in 1..n, rel_entr(a[t], b[t]) == a[t]*r[t])",
    Induction(
        "n",
        0,
        step=[
            Have("A(n + 1) == A(n)*a[n + 1], B(n + 1) == B(n)*b[n + 1]"),
            Have("rel_entr(A(n), B(n)) == A(n)*sum(t in 1..n, r[t])"),
            Have(
                "rel_entr(A(n)*a[n + 1], B(n)*b[n + 1]) == A(n)*a[n + 1]*(sum(t in 1..n, r[t]) + r[n + 1])",
                using=rel_entr_product.at(
                    a="A(n)", b="B(n)", c="a[n + 1]", d="b[n + 1]", J="A(n)*sum(t in 1..n, r[t])", K="a[n + 1]*r[n + 1]"
                ),
            ),
            Step("== rel_entr(A(n)*a[n + 1], B(n)*b[n + 1])"),
            Step("== A(n)*a[n + 1]*(sum(t in 1..n, r[t]) + r[n + 1])"),
        ],
    ),
    let=["A(m) = prod(t in 1..m, a[t])", "B(m) = prod(t in 1..m, b[t])"],
    witness={"n": 2, "a[t]": 1, "b[t]": "1/2", "r[t]": "ln(2)"},
    step=STEP,
    note="Log-likelihood ratios add up. Where aₜ is 0, rₜ may be anything.",
)

log_ratio = Claim(
    "log-ratio",
    "K == a*ln((a + ind(a == 0))/(b + ind(b == 0))) for K == rel_entr(a, b)",
    Cases({"a == 0, b == 0": [], "a == 0, b != 0": [], "a != 0": [Have("a > 0, b > 0")]}),
    step=STEP,
)

kl_tensorisation = Claim(
    "kl-tensorisation",
    "sum(w in tuples(X, n), rel_entr(chance(w, n), prod(t in 1..n, q[t, w[t]]))) == sum(t in 1..n, K[t])"
    f" for {LENGTH}, {LAWS}, all(t in 1..n, K[t] == sum(x in X, rel_entr(p[t, x], q[t, x])))",
    [
        Have(
            "all(t in 1..n, all(x in X, rel_entr(p[t, x], q[t, x]) == p[t, x]*r[t, x]))",
            using=log_ratio.at(a="p[t, x]", b="q[t, x]", K="rel_entr(p[t, x], q[t, x])"),
        ),
        Have(
            "all(w in tuples(X, n),"
            " rel_entr(chance(w, n), prod(t in 1..n, q[t, w[t]])) == chance(w, n)*sum(t in 1..n, r[t, w[t]]))",
            using=rel_entr_factors.at({"a[t]": "p[t, w[t]]", "b[t]": "q[t, w[t]]", "r[t]": "r[t, w[t]]"}),
        ),
        Step("== sum(w in tuples(X, n), chance(w, n)*sum(t in 1..n, r[t, w[t]]))"),
        Step("== sum(t in 1..n, sum(x in X, p[t, x]*r[t, x]))", using=total_mean.at({"r[t, x]": "r[t, x]"})),
    ],
    let=[PRODUCT, "r[t, x] = ln((p[t, x] + ind(p[t, x] == 0))/(q[t, x] + ind(q[t, x] == 0)))"],
    witness=_two_coins(**{"q[t, x]": "x/3", "K[t]": "kl(1/2, 1/3)"}),
    step=STEP,
    note="The divergence of two product laws is the sum of their factors'. Zero masses are allowed.",
)
