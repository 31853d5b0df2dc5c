"""An author can cite the library in their own symbols: what each theorem owes follows from the usual conditions."""

import pytest

from proofcheck import Claim
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.lemmas.probability import chernoff, hoeffding, information, martingales, maximal, moments, subgaussian
from proofcheck.prove.derivation import derive

LAWS = "all(x in X, p[x] > 0), all(x in X, q[x] > 0), sum(x in X, p[x]) == 1, sum(x in X, q[x]) == 1"
ON_A_FINITE_SET = {"f[x]": "p[x]", "g[x]": "q[x]", "mu[x]": 1, "mu": "X"}
SAMPLE = "m integer, m >= 1, Y random, independent(k in 1..m, Y[k])"
GAME = "n integer, n >= 1, r >= 0, Y random, G filtration, all(k in 1..n, abs(Y[k]) <= 1)"
FAIR = "all(k in 1..n, E(Y[k] | G[k - 1]) == 0)"
ADAPTED = "all(k in 1..n, measurable(Y[k], G[k]))"
AZUMA = f"P(sum(k in 1..n, Y[k]) >= r) <= exp(-r^2/(2*n)) for {GAME}, {FAIR}"
BY_AZUMA = martingales.azuma.at({"D[t]": "Y[t]", "c[t]": 1}, F="G", T="n", x="r", v="n")

USES = [
    (
        "P(Y >= 2 | G[3]) <= E(Y | G[3])/2 for Y random, Y >= 0, G filtration",
        moments.markov.at(X="Y", t=2).given("G[3]"),
    ),
    ("exp(E(Y)) <= E(exp(Y)) for Y random", moments.jensen.at({"f(x)": "exp(x)"}, X="Y")),
    (
        "P(sum(k in 1..m, Y[k] - E(Y[k])) >= m*r) <= exp(-2*m*r^2)"
        f" for {SAMPLE}, all(k in 1..m, 0 <= Y[k] <= 1), r >= 0",
        hoeffding.hoeffding.at({"X[i]": "Y[i]", "a[i]": 0, "b[i]": 1}, n="m", v="m", t="m*r"),
    ),
    (
        f"P(sum(k in 1..m, Y[k]) >= m*r) <= exp(-m*kl(r, u)) for {SAMPLE}, all(k in 1..m, Y[k] ~ Bernoulli(u)),"
        " 0 < u < r <= 1",
        chernoff.chernoff_kl.at({"X[i]": "Y[i]"}, n="m", p="u", q="r"),
    ),
    (
        "E(max(k in 1..m, Z[k])) <= sqrt(2*ln(m)) for m integer, m >= 1, Z random, all(k in 1..m, Z[k] ~ Normal(0, 1))",
        subgaussian.subgaussian_max.at({"X[i]": "Z[i]"}, n="m", v=1),
    ),
    (
        "P(exists(k in 0..n, W[k] >= 1/d)) <= d for n integer, n >= 1, d > 0, W random, G filtration, W[0] == 1,"
        " all(k in 0..n, measurable(W[k], G[k]) and W[k] >= 0), all(k in 1..n, E(W[k] | G[k - 1]) == W[k - 1])",
        maximal.ville.at({"M[t]": "W[t]"}, F="G", T="n", x="1/d"),
    ),
    (f"{AZUMA}, {ADAPTED}", BY_AZUMA),
    (
        "P(sum(k in 1..n, Y[k]) >= r and sum(k in 1..n, E(Y[k]^2 | G[k - 1])) <= w) <= exp(-r^2/(2*(w + r/3)))"
        f" for {GAME}, {FAIR}, {ADAPTED}, w > 0",
        martingales.freedman.at({"D[t]": "Y[t]"}, F="G", T="n", x="r", v="w", b=1),
    ),
    (
        f"sum(x in X, abs(p[x] - q[x]))/2 <= sqrt(sum(x in X, rel_entr(p[x], q[x]))/2) for {LAWS}",
        information.pinsker_laws.at(ON_A_FINITE_SET),
    ),
    (
        f"sum(x in X, Z[x]*p[x]) <= sum(x in X, rel_entr(p[x], q[x])) + ln(sum(x in X, exp(Z[x])*q[x])) for {LAWS}",
        information.donsker_varadhan.at(ON_A_FINITE_SET),
    ),
]


@pytest.mark.parametrize(("text", "instance"), USES, ids=[instance.lemma.name for _, instance in USES])
def test_one_citation_is_a_proof(text, instance):
    claim, lemmas = Claim("use", text, using=instance), {instance.lemma.name: instance.lemma.statement}
    proof = derive(claim, lemmas, seconds=60).proof
    assert proof is not None
    check_proof(goals_of(claim.statement), proof, lemmas)


def test_a_citation_owes_the_theorems_conditions():
    not_adapted = Claim("use", AZUMA, using=BY_AZUMA)
    derived = derive(not_adapted, {"azuma": martingales.azuma.statement}, seconds=2)
    assert derived.proof is None and derived.open_goal is not None
