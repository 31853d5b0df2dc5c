"""One round of the sparse game: a uniform subset and then a coin for each member. Its means, and its divergence."""

from proofcheck.claims.claim import Cases, Claim, Have, Step
from proofcheck.lemmas.sequences import entry_mean, kl_tensorisation, product_mass
from proofcheck.lemmas.subsets import number_of_subsets, subsets_with_member

from .coins import LAWS, ONE_ROUND, SIZES, subset_ratio
from .finite_sums import common_factor, mixture_kl, mixture_mean, single_term, too_many
from .lower_bound_model import A_ROUND, BIAS, ONE_ROUND_LAWS

ROUND = f"{SIZES}, {BIAS}, i integer, 1 <= i <= N"
COMPONENT = f"{ROUND}, c in Subsets"
DIVERGENCE = "K1(i) = sum(x in Sparse, rel_entr(law(u, i, x), law(0, 1, x)))"

_LETS = [
    *ONE_ROUND_LAWS,
    DIVERGENCE,
    "Vectors = tuples(0..1, N)",
    "component(c) = sum(x in Sparse, rel_entr(coins(u, i, c, x), coins(0, 1, c, x)))",
]
_POINT = {**A_ROUND, "c": "tuple(1, 0)"}
_COINS = {"p[j, b]": "toss(b, heads(u, i, c, j))", "X": "0..1", "n": "N"}
_MIXTURE = {"f[c, x]": "coins(u, i, c, x)", "X": "Sparse", "C": "Subsets", "B": "binomial(N, s)"}

coins_nonneg = Claim(
    "coins-nonneg",
    f"coins(u, i, c, x) >= 0 for {COMPONENT}, x in Vectors",
    Have("all(j in 1..N, toss(x[j], heads(u, i, c, j)) >= 0)"),
    let=_LETS,
    witness={**_POINT, "x": "tuple(1, 0)"},
    step=LAWS,
)

coins_sparse = Claim(
    "coins-sparse",
    f"coins(u, i, c, x) == 0 for {COMPONENT}, x in Vectors, sum(j in 1..N, x[j]) > s",
    [
        Have(
            "all(j in 1..N, toss(x[j], heads(u, i, c, j)) == 0 if x[j] > c[j])",
            derivation=Have("x[j] == 1, c[j] == 0"),
        ),
        Step("== 0", using=too_many.at({"f[j]": "toss(x[j], heads(u, i, c, j))", "y[j]": "x[j]", "m[j]": "c[j]"})),
    ],
    let=_LETS,
    witness={**_POINT, "x": "tuple(1, 1)"},
    step=LAWS,
    note="Only the members of the subset have losses, so the laws Pᵢ respect the sparsity constraint.",
)

sparse_sum = Claim(
    "sparse-sum",
    "sum(x in Sparse, f[x]) == sum(x in Vectors, f[x])"
    " for N integer, N >= 0, all(x in Vectors, f[x] == 0 if sum(j in 1..N, x[j]) > s)",
    Step("== sum(x in Vectors, ind(sum(j in 1..N, x[j]) <= s)*f[x])"),
    let=_LETS,
    witness={"N": 2, "s": 2, "f[x]": 1},
    step=LAWS,
)


def _only_sparse(u: str = "u", i: str = "i") -> Have:
    return Have(
        f"all(x in Vectors, coins({u}, {i}, c, x) == 0 if sum(j in 1..N, x[j]) > s)", using=coins_sparse.at(u=u, i=i)
    )


component_mass = Claim(
    "component-mass",
    f"sum(x in Sparse, coins(u, i, c, x)) == 1 for {COMPONENT}",
    [
        _only_sparse(),
        Step("== sum(x in Vectors, coins(u, i, c, x))", using=sparse_sum.at({"f[x]": "coins(u, i, c, x)"})),
        Step("== 1", using=product_mass.at(_COINS)),
    ],
    let=_LETS,
    witness=_POINT,
    step=LAWS,
)

component_mean = Claim(
    "component-mean",
    f"sum(x in Sparse, coins(u, i, c, x)*x[k]) == heads(u, i, c, k) for {COMPONENT}, k integer, 1 <= k <= N",
    [
        _only_sparse(),
        Step("== sum(x in Vectors, coins(u, i, c, x)*x[k])", using=sparse_sum.at({"f[x]": "coins(u, i, c, x)*x[k]"})),
        Step("== sum(b in 0..1, toss(b, heads(u, i, c, k))*b)", using=entry_mean.at({**_COINS, "y[b]": "b"})),
    ],
    let=_LETS,
    witness={**_POINT, "k": 1},
    step=LAWS,
)

law_nonneg = Claim(
    "law-nonneg",
    f"law(u, i, x) >= 0 for {ROUND}, x in Vectors",
    using=coins_nonneg.each("c in Subsets"),
    let=_LETS,
    witness={**A_ROUND, "x": "tuple(1, 0)"},
    step=LAWS,
)

subset_mixture = Claim(
    "subset-mixture",
    f"sum(x in Sparse, law(u, i, x)) == 1 for {ROUND}",
    [
        Have(
            "all(c in Subsets, sum(x in Sparse, coins(u, i, c, x)*1) == 1*1)",
            derivation=[Step("== sum(x in Sparse, coins(u, i, c, x))"), Step("== 1", using=component_mass.at())],
        ),
        Step("== sum(x in Sparse, law(u, i, x)*1)"),
        Step("== sum(c in Subsets, 1)/binomial(N, s)", using=mixture_mean.at({**_MIXTURE, "y[x]": 1, "m[c]": 1}, r=1)),
        Step("== 1", using=number_of_subsets.at()),
    ],
    let=_LETS,
    witness=A_ROUND,
    step=LAWS,
    note="A uniform s-subset, and then independent coins for its members, give a law on the sparse vectors.",
)

marginals = Claim(
    "marginals",
    f"sum(x in Sparse, law(u, i, x)*x[j]) == s/(2*N) - eps*ind(j == i) for {ROUND}, j integer, 1 <= j <= N",
    [
        Step(
            "== r*sum(c in Subsets, c[j])/binomial(N, s)",
            using=[
                component_mean.at(k="j").each("c in Subsets"),
                mixture_mean.at({**_MIXTURE, "y[x]": "x[j]", "m[c]": "c[j]"}),
            ],
        ),
        Step("== r*binomial(N - 1, s - 1)/binomial(N, s)", using=subsets_with_member.at(i="j")),
        Step("== r*s/N", using=subset_ratio),
    ],
    let=[*_LETS, "r = 1/2 - u*ind(j == i)"],
    witness={**A_ROUND, "j": 2},
    step=LAWS,
)

coin_kl = Claim(
    "coin-kl",
    "sum(b in 0..1, rel_entr(toss(b, m*(1/2 - u*ind(j == i))), toss(b, m/2))) == ind(j == i)*m*kl(1/2 - u, 1/2)"
    f" for {BIAS}, m in 0..1",
    Cases({"m == 0": [], "m == 1, j != i": [], "m == 1, j == i": []}),
    let=_LETS,
    step=ONE_ROUND,
    note="A coin counts only if it is tossed (m = 1) and favoured.",
)

component_kl = Claim(
    "component-kl",
    f"component(c) == c[i]*kl(1/2 - u, 1/2) for {COMPONENT}",
    [
        Have(
            "all(j in 1..N, K(j) == sum(b in 0..1, rel_entr(toss(b, heads(u, i, c, j)), toss(b, heads(0, 1, c, j)))))",
            using=coin_kl.at(m="c[j]"),
        ),
        Have(
            "sum(x in Vectors, gap(x)) == sum(j in 1..N, K(j))",
            using=kl_tensorisation.at({**_COINS, "q[j, b]": "toss(b, heads(0, 1, c, j))", "K[j]": "K(j)"}),
        ),
        _only_sparse(),
        _only_sparse("0", "1"),
        Step("== sum(x in Vectors, gap(x))", using=sparse_sum.at({"f[x]": "gap(x)"})),
        Step("== sum(j in 1..N, K(j))"),
        Step("== c[i]*kl(1/2 - u, 1/2)", using=single_term.at({"y[j]": "c[j]*kl(1/2 - u, 1/2)"}, k="i")),
    ],
    let=[
        *_LETS,
        "gap(x) = rel_entr(coins(u, i, c, x), coins(0, 1, c, x))",
        "K(j) = ind(j == i)*(c[j]*kl(1/2 - u, 1/2))",
    ],
    witness=_POINT,
    step=ONE_ROUND,
    note="A subset counts only if it holds the favoured expert, and then only through that expert's coin.",
)

_ALL_COMPONENTS = Have(
    "sum(c in Subsets, component(c)) == sum(c in Subsets, c[i])*kl(1/2 - u, 1/2)",
    using=[
        component_kl.each("c in Subsets"),
        common_factor.at({"y[c]": "component(c)", "m[c]": "c[i]"}, C="Subsets", r="kl(1/2 - u, 1/2)"),
    ],
)

mixture_convexity = Claim(
    "mixture-convexity",
    f"K1(i) <= sum(c in Subsets, component(c))/binomial(N, s) for {ROUND}",
    [
        _ALL_COMPONENTS,  # so they are finite
        Step(
            "<= sum(c in Subsets, component(c))/binomial(N, s)",
            using=[
                component_mass.each("c in Subsets"),
                component_mass.at(u=0, i=1).each("c in Subsets"),
                mixture_kl.at({**_MIXTURE, "g[c, x]": "coins(0, 1, c, x)"}, K="sum(c in Subsets, component(c))"),
            ],
        ),
    ],
    let=_LETS,
    witness=A_ROUND,
    step=ONE_ROUND,
)

one_round_kl = Claim(
    "one-round-kl",
    f"K1(i) <= s/N*kl(1/2 - u, 1/2) for {ROUND}",
    [
        _ALL_COMPONENTS,
        Step("<= sum(c in Subsets, component(c))/binomial(N, s)", using=mixture_convexity.at()),
        Step("== binomial(N - 1, s - 1)/binomial(N, s)*kl(1/2 - u, 1/2)", using=subsets_with_member.at()),
        Step("== s/N*kl(1/2 - u, 1/2)", using=subset_ratio),
    ],
    let=_LETS,
    witness=A_ROUND,
    step=ONE_ROUND,
)
