"""Total variation, the Kullback-Leibler divergence, and what they say about tests.

A law is a density under a measure mu, so these hold on any space. A finite sum is an instance.
"""

from proofcheck.claims.claim import Cases, Claim, Have, Induction, Step
from proofcheck.lemmas.classical import bretagnolle_huber
from proofcheck.lemmas.divergence import BERNOULLI, DENSITIES, data_processing_variables, tangent_rel_entr
from proofcheck.lemmas.mixtures import rel_entr_product
from proofcheck.lemmas.pinsker import pinsker

STEP = "Library, information"
KL = "KL(p, q) = integral(x in mu, rel_entr(p[x], q[x]))"
TV = "TV(p, q) = integral(x in mu, abs(p[x] - q[x]))/2"
FINITE = f"{DENSITIES}, KL(f, g) < oo"
TEST = "all(x in mu, 0 <= Z[x] <= 1)"
ERRORS = "integral(x in mu, Z[x]*f[x]) + integral(x in mu, (1 - Z[x])*g[x])"

coins_apart = Claim(
    "coins-apart",
    "(p - q)^2 <= min(K/2, 1 - exp(-K)) for ber(p, q) <= K",
    [
        Have("0 <= p <= 1, 0 <= q <= 1"),
        Cases(
            {
                "q == 0": [Have("p == 0"), Have("K >= 0")],
                "q == 1": [Have("p == 1"), Have("K >= 0")],
                "0 < q < 1": [
                    Have("kl(p, q) <= K"),
                    Have("(p - q)^2 <= K/2", using=pinsker.at()),
                    Have("(p - q)^2 <= 1 - exp(-K)", using=bretagnolle_huber.at()),
                ],
            }
        ),
    ],
    let=BERNOULLI,
    step=STEP,
    note="Pinsker's and Bretagnolle and Huber's inequalities for two coins, which may be certain.",
)

total_variation_squared = Claim(
    "total-variation-squared",
    f"TV(f, g)^2 <= min(KL(f, g)/2, 1 - exp(-KL(f, g))) for {FINITE}",
    [
        Have("all(x in mu, abs(f[x] - g[x]) == 2*(Z[x]*f[x] - Z[x]*g[x]) - f[x] + g[x])"),
        Have("ber(chance(f), chance(g)) <= KL(f, g)", using=data_processing_variables.at(K="KL(f, g)")),
        Have("TV(f, g) == chance(f) - chance(g)"),
        Step("== (chance(f) - chance(g))^2"),
        Step(
            "<= min(KL(f, g)/2, 1 - exp(-KL(f, g)))", using=coins_apart.at(p="chance(f)", q="chance(g)", K="KL(f, g)")
        ),
    ],
    let=[KL, TV, BERNOULLI, "Z[x] = ind(f[x] > g[x])", "chance(p) = integral(x in mu, Z[x]*p[x])"],
    step=STEP,
    note="Data processing, on the event that attains the total variation.",
)

pinsker_laws = Claim(
    "pinsker-laws",
    f"TV(f, g) <= sqrt(KL(f, g)/2) for {FINITE}",
    Have("TV(f, g)^2 <= KL(f, g)/2", using=total_variation_squared.at()),
    let=[KL, TV],
    step=STEP,
    note="Pinsker's inequality.",
)

bretagnolle_huber_laws = Claim(
    "bretagnolle-huber-laws",
    f"TV(f, g) <= sqrt(1 - exp(-KL(f, g))) for {FINITE}",
    Have("TV(f, g)^2 <= 1 - exp(-KL(f, g))", using=total_variation_squared.at()),
    let=[KL, TV],
    step=STEP,
    note="The Bretagnolle-Huber inequality.",
)

le_cam = Claim(
    "le-cam",
    f"{ERRORS} >= 1 - TV(f, g) for {DENSITIES}, {TEST}",
    Have("all(x in mu, Z[x]*f[x] + (1 - Z[x])*g[x] >= (f[x] + g[x] - abs(f[x] - g[x]))/2)"),
    let=TV,
    step=STEP,
    note="Le Cam's two-point bound on the two errors of a test Z, which may be randomised.",
)

le_cam_affinity = Claim(
    "le-cam-affinity",
    f"integral(x in mu, min(f[x], g[x])) >= integral(x in mu, sqrt(f[x]*g[x]))^2/2 for {DENSITIES}",
    [
        Have("all(x in mu, 0 <= sqrt(f[x]*g[x]) <= (f[x] + g[x])/2)"),
        Have("affinity >= 0"),
        Have(
            "all(x in mu, min(f[x], g[x]) >= affinity*sqrt(f[x]*g[x]) - affinity^2/4*(f[x] + g[x]))",
            derivation=Cases(
                {
                    "f[x] <= g[x]": Step(">= affinity*sqrt(f[x]*g[x]) - affinity^2/4*g[x]"),
                    "f[x] > g[x]": Step(">= affinity*sqrt(f[x]*g[x]) - affinity^2/4*f[x]"),
                }
            ),
        ),
    ],
    let="affinity = integral(x in mu, sqrt(f[x]*g[x]))",
    step=STEP,
    note="Le Cam's inequality: the overlap of two laws, which is 1 - TV, by their Hellinger affinity.",
)

bretagnolle_huber_testing = Claim(
    "bretagnolle-huber-testing",
    f"{ERRORS} >= exp(-KL(f, g))/2 for {FINITE}, {TEST}",
    [
        Have("TV(f, g)^2 <= 1 - exp(-KL(f, g))", using=total_variation_squared.at()),
        Step(">= 1 - TV(f, g)", using=le_cam.at()),
        Step(">= (1 - TV(f, g)^2)/2"),
    ],
    let=[KL, TV],
    step=STEP,
    note="The two errors of a test, by the divergence.",
)

donsker_varadhan = Claim(
    "donsker-varadhan",
    "integral(x in mu, Z[x]*f[x]) <= KL(f, g) + ln(integral(x in mu, exp(Z[x])*g[x]))"
    f" for {FINITE}, integral(x in mu, Z[x]*f[x]) < oo, integral(x in mu, exp(Z[x])*g[x]) < oo",
    [
        Have(
            "all(c in (-oo, oo), mean <= KL(f, g) + c - 1 + exp(-c)*moment)",
            derivation=Have(
                "all(x in mu, Z[x]*f[x] <= rel_entr(f[x], g[x]) + (c - 1)*f[x] + exp(-c)*(exp(Z[x])*g[x]))",
                using=tangent_rel_entr.at(a="f[x]", b="g[x]", r="exp(Z[x] - c)", K="rel_entr(f[x], g[x])"),
            ),
        ),
        Have("mean <= KL(f, g) + gap - 1 + exp(-gap)*moment"),
        Have("moment > 0"),
        Step("<= KL(f, g) + ln(moment) - 1 + exp(-ln(moment))*moment"),
    ],
    let=[
        KL,
        "mean = integral(x in mu, Z[x]*f[x])",
        "moment = integral(x in mu, exp(Z[x])*g[x])",
        "gap = mean - KL(f, g)",
    ],
    step=STEP,
    note="The Donsker-Varadhan inequality, or change of measure.",
)

kl_independent = Claim(
    "kl-independent",
    "E(rel_entr(prod(i in 1..n, f[i, U[i]]), prod(i in 1..n, g[i, U[i]])))"
    " == sum(i in 1..n, E(rel_entr(f[i, U[i]], g[i, U[i]])))"
    " for n integer, n >= 0, U random, independent(i in 1..n, U[i]), all(i in 1..n, E(f[i, U[i]]) == 1),"
    " all(i in 1..n, E(rel_entr(f[i, U[i]], g[i, U[i]])) < oo)",
    [
        Have(
            "all(k in 0..n, E(A(k)) == 1)",
            derivation=Induction(
                "k",
                0,
                base=Have("A(0) == 1"),
                step=[
                    Have("E(A(k)) == 1, A(k + 1) == A(k)*u(k + 1), independent(A(k), u(k + 1))"),
                    Have("E(A(k)*u(k + 1)) == E(A(k))*E(u(k + 1))"),
                    Step("== E(A(k)*u(k + 1))"),
                ],
            ),
        ),
        Have(
            "all(k in 0..n, E(K(k)) == sum(i in 1..k, E(J(i))))",
            derivation=Induction(
                "k",
                0,
                base=[Have("A(0) == 1, B(0) == 1"), Have("K(0) == 0")],
                step=[
                    Have("E(K(k)) == sum(i in 1..k, E(J(i))), E(A(k)) == 1"),
                    Have("A(k + 1) == A(k)*u(k + 1), B(k + 1) == B(k)*w(k + 1)"),
                    Have(
                        "K(k + 1) == K(k)*u(k + 1) + A(k)*J(k + 1)",
                        using=rel_entr_product.at(
                            a="A(k)", b="B(k)", c="u(k + 1)", d="w(k + 1)", J="K(k)", K="J(k + 1)"
                        ),
                        derivation=Step("== rel_entr(A(k)*u(k + 1), B(k)*w(k + 1))"),
                    ),
                    Have("independent(K(k), u(k + 1)), independent(A(k), J(k + 1))"),
                    Have("E(K(k)*u(k + 1)) == E(K(k))*E(u(k + 1)), E(A(k)*J(k + 1)) == E(A(k))*E(J(k + 1))"),
                    Step("== E(K(k)*u(k + 1)) + E(A(k)*J(k + 1))"),
                    Step("== sum(i in 1..k, E(J(i))) + E(J(k + 1))"),
                ],
            ),
        ),
    ],
    let=[
        "u(i) = f[i, U[i]]",
        "w(i) = g[i, U[i]]",
        "A(k) = prod(i in 1..k, u(i))",
        "B(k) = prod(i in 1..k, w(i))",
        "K(k) = rel_entr(A(k), B(k))",
        "J(i) = rel_entr(u(i), w(i))",
    ],
    step=STEP,
    note="The divergence of two products is the sum of the factors' divergences. fᵢ and gᵢ are densities under the"
    " law of Uᵢ, which may be any.",
)
