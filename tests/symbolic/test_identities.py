"""SymPy's second opinion: what it derives, what it only evaluates, and that it agrees with no false neighbour."""

import pytest

from proofcheck.falsify.specimens import specimens
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.translation.core import core_of
from proofcheck.symbolic import identities
from proofcheck.syntax import read_statement

N = "n integer, n >= 1"


@pytest.mark.parametrize(
    ("text", "opinion"),
    [
        ("ln(4*x^2/y) == 2*ln(2*x) - ln(y) for x > 0, y > 0", "confirmed"),
        ("sqrt(a*b) == sqrt(a)*sqrt(b) for a >= 1, b >= a", "confirmed"),
        ("y^2 == 4*x^2 for y == 2*x", "confirmed"),
        ("binomial(N - 1, s - 1)/binomial(N, s) == s/N for N integer, s integer, 1 <= s <= N", "confirmed"),
        ("sum(x in X, c*p[x] + q[x]) == c*sum(y in X, p[y]) + sum(x in X, q[x])", "confirmed"),
        ("sum(x in X, p[x]) == sum(x in Y, p[x])", "undecided"),
        ("sum(x in X, p[x]^2) == sum(x in X, p[x])^2", "undecided"),
        ("sum(x in X, sum(y in X, a[x, y])) == sum(x in X, sum(y in X, a[x, x]))", "undecided"),
        ("sqrt(x^2) == x", "undecided"),
        ("(x + 1)^2 == x^2 + 2*x", "contradicted"),
        ("(x + y + 1)^1000 == 1", "undecided"),
    ],
)
def test_sympys_opinion(text, opinion):
    assert identities.rederive(read_statement(text)) == opinion


# Each has a slot, with what makes it true and what makes it false.
DERIVED = [
    (f"sum(k in 1..n + 1, a[k]) == sum(k in 1..n, a[k]) + a[@] for {N}", "n + 1", "n"),
    (f"sum(k in 1..n, k*a[k]) == sum(k in 0..n - 1, @*a[k + 1]) for {N}", "(k + 1)", "k"),
    (f"prod(k in 1..n + 1, a[k]) == a[n + 1]*prod(k in @..n, a[k]) for {N}", "1", "2"),
    ("sum(k in 1..n, c) == n*c for n integer, n >= @", "0", "-3"),
    ("sum(x in X, sum(y in Y, a[x, y]*b[y])) == sum(y in Y, b[y]*sum(x in X, @))", "a[x, y]", "a[x, y]^2"),
    (
        "sum(i in I, sum(x in X, w[i]*p[i, x])) == sum(i in I, w[i]) for all(i in @, sum(x in X, p[i, x]) == 1)",
        "I",
        "J",
    ),
    (f"a[n] == 2*b[n] for {N}, all(k in 1..@, a[k] == 2*b[k])", "n", "n - 1"),
    ("E((X - E(X))^2) == E(X^2) - @ for X random", "E(X)^2", "E(X)"),
    ("kl(p, q) == p*ln(1/q) + (1 - p)*ln(1/(1 - q)) - h(@) for 0 < p < 1, 0 < q < 1", "p", "q"),
    ("sqrt(x^2*y) == x*sqrt(y) for y > 0, x @ 0", ">", "<"),
    ("ind(a != b)^2 == 1 - ind(a @ b)", "==", "<="),
    ("tanh(x) == (exp(2*x) - 1)/(exp(@*x) + 1)", "2", "3"),
]
DEDUCED = [
    ("E(X*Y) == E(X)*E(Y) for X random, Y random@", ", independent(X, Y)", ""),
    (f"sum(k in 1..n, ind(k == j)*a[k]) == a[j] for {N}, j integer, 1 <= j <= @", "n", "n + 1"),
    ("a*b*c == c*d*f for a*b == @", "d*f", "d*c"),
    ("a == b for @*a == @*b", "2", "c"),
    ("sum(x in X, w[x]*p[x]*q[x]) == sum(x in X, w[x]*r[x]^2) for all(x in @, p[x]*q[x] == r[x]^2)", "X", "Y"),
    ("ind(a == b)*f[a] == ind(a == b)*f[@]", "b", "c"),
    ("abs(x) == (2*ind(x > @) - 1)*x", "0", "1"),
    ("sum(x in {y in X: a[y] > 0}, f[x]) == sum(x in X, ind(a[x] @ 0)*f[x])", ">", ">="),
    (
        f"prod(k in 1..n, a[k]) == prod(k in 1..j, a[k])*prod(k in j + 1..n, a[k]) for {N}, j integer, 1 <= j <= @",
        "n",
        "n + 1",
    ),
    (
        f"sum(w in tuples(X, n + 1), f[w[n + 1]]*g[w[n]]) == sum(w in tuples(X, n), @[w[n]])*sum(x in X, f[x]) for {N}",
        "g",
        "f",
    ),
    ("rel_entr(p, q) == 0 for q > 0, @ == 0", "p", "p*r"),
    # The j of the claim is not the j of the hypothesis, and nor is the k.
    (
        f"sum(i in 1..n, a[@, i]^2) == b[j]^2 for {N}, j integer, 1 <= j <= n, "
        "all(k in 1..n, sum(j in 1..n, a[k, j]^2) == b[k]^2)",
        "j",
        "i",
    ),
    (f"a[1] == 0 for {N}, k >= 2, all(k in 1..n, (a[k] == 0 if @ >= 2))", "n + 1", "k"),
]
EVALUATED = [
    (f"sum(k in 0..n, binomial(n, k)*x^k) == (1 + x)^@ for {N}", "n", "(n + 1)"),
    ("E(X*Y) == E(X)*E(Y) for X random, Y random@", ", independent(X, Y)", ""),
    (f"sum(k in 1..n, ind(k == j)*a[k]) == a[@] for {N}, j integer, 1 <= j <= n", "j", "j + 1"),
]


def both(text, *fillings):
    return [read_statement(text.replace("@", filling)) for filling in fillings]


@pytest.mark.parametrize("case", DERIVED, ids=lambda case: case[0])
def test_it_derives_an_identity_and_not_its_neighbour(case):
    true, false = map(identities.rederive, both(*case))
    assert true == "confirmed" != false


@pytest.mark.parametrize("case", DEDUCED, ids=lambda case: case[0])
def test_it_deduces_an_identity_from_facts_and_not_its_neighbour(case):
    cores = [core_of(statement).statement for statement in both(*case)]
    assert [identities.is_deduced([Goal(core.conditions, core.claim)]) for core in cores] == [True, False]


@pytest.mark.parametrize("case", EVALUATED, ids=lambda case: case[0])
def test_instances_tell_an_identity_from_its_neighbour(case):
    true, false = (identities.evaluate(specimens(statement)) for statement in both(*case))
    assert (true, false) == ("confirmed", "contradicted")


def test_no_instance_is_no_opinion():
    assert identities.evaluate(specimens(read_statement("x == 1 for x > 2, x < 0"))) == "undecided"
