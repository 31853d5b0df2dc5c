"""Statements and points that could be judged as something other than what they say."""

from collections import defaultdict

import pytest
from msgspec import structs

from proofcheck import Assumption, check
from proofcheck.certificate.encoding import encode_point
from proofcheck.certificate.steps import Shown
from proofcheck.certificate.verdicts import conclude, is_plain
from proofcheck.kernel.errors import IllTyped, Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import ONE, Statement, Term, bind, call, entry, links, relation, variable
from proofcheck.kernel.points import judge
from proofcheck.kernel.replay import Replayed, goals_at, goals_of
from proofcheck.kernel.translation.core import core_of
from proofcheck.syntax import ReadError, read_statement
from tests.kernel.test_tables import NORMAL, table, values
from tests.kernel.translation.test_meaning import granted, mean, written

W = variable("w")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("E(F(X)) == 1 for X random where F(x) = P(X <= x)", "held fixed"),
        ("E(p[X]) == 1 for X discrete where p[x] = P(X == x)", "held fixed"),
        ("g(Y) == E(X) for X random, Y random where g(y) = E(X | Y == y)", "held fixed"),
        ("g(Y) >= 0 for X random, Y random where g(y) = m(y, X), m(a, b) = E(a*b)", "held fixed"),
        ("g(E(X | Y)) >= 0 for X random, Y random where g(y) = E(X*y)", "held fixed"),
        ("sum(l in 1..3, g) >= 0 for l in tuples(0..1, 2) where g = l[1]", "of its own"),
        ("sum(i in 1..n, c) == n*c where c := x_i", "only a name"),
        ("append(w, 2)[1] == w[1] for length(w) == 1", "tuple and a family"),
        ("2*tuple(1, 5) == tuple(1, 5)*2", "not a number"),
        ("H(sum(i in 1..oo, X[i]/2^i)) >= 0 for X discrete", "infinitely many"),
        ("c > 0 for X random, all(a in (0, 1), E(ln(abs(X - a))) <= 0)", "uncountably"),
        ("c > 0 for X random, Y random, all(a in (0, 1), independent(1/(X - a), Y))", "uncountably"),
        ("sup(t in (0, 1), sum(a in S[t], P(X == a | F[1]))) <= 1 for X random, F filtration", "uncountably"),
    ],
)
def test_it_is_refused(text, reason):
    with pytest.raises((IllTyped, ReadError), match=reason):
        core_of(read_statement(text))


@pytest.mark.parametrize(
    ("text", "core"),
    [
        ("V(X) >= 0 for X random where V(Z) = E(Z^2)", f"{mean('X[ω]^2')} >= 0"),
        ("C(Y) >= 0 for X random, Y random, Z random where C(Z) = E(X*Z)", f"{mean('X[ω]*Y[ω]')} >= 0"),
        ("g(E(X)) >= 0 for X random where g(y) = E(X*y)", f"{mean('X[ω]*' + mean('X[ω]'))} >= 0"),
        ("D(M) == 12 where D(b) = sum(x in 1..3, b[x]), M[y] = y + x", "sum(x1 in 1..3, x1 + x) == 12"),
        ("D(g) > 0 for f function, g function, convex(f), convex(g) where D(f) = grad(f, 1)", "∇g[1] > 0"),
        ("f(t, x) == f(t, 0) for f function, x vector", "== f[t, tuple(κ in 1..δ, 0)]"),
        ("c > 0 for X random, all(p in [1, oo), E(abs(X)^p/p) <= p^p)", "abs(X[ω])^p/p"),
    ],
)
def test_it_has_one_reading(text, core):
    assert core in written(text)


def test_a_conditional_mean_is_granted_only_at_a_time_that_is_defined():
    assert granted("0*E(X | F[1/n]) == 0 for X random, F filtration")[-1].endswith("if 1/n == 1/n)")


def test_trees_that_print_as_something_else_are_refused():
    with pytest.raises(IllTyped):
        core_of(Statement(relation(call("at", W, 1), "==", entry("w", ONE))))
    with pytest.raises(IllTyped):
        law = call("distributed", W, variable("Rademacher"))
        core_of(Statement(relation(call("E", W), "==", 0), (Term("random", (), "w"), law)))
    assert not is_plain(Statement(relation(bind("sum", "k", call("range", 1, variable("oo")), ONE), ">", 0)))


def test_a_discrete_variable_is_not_drawn_from_an_infinite_law():
    assert judge(read_statement("0 > 1 for Z random, Z ~ Normal(0, 1)"), NORMAL).outcome == "violated"
    assert judge(read_statement("0 > 1 for Z discrete, Z ~ Normal(0, 1)"), NORMAL).outcome == "unclear"


def test_an_index_in_a_law_is_not_looked_up_in_the_point():
    coin = table(["1/2", "1/2"], X=[0, 1]) | values("u = 1/2")
    assert judge(read_statement("u > 1 for X random, all(p in (0, 1), X ~ Bernoulli(p))"), coin).outcome == "unclear"


def test_an_undefined_guard_makes_nothing_undefined():
    with pytest.raises(Rejected):
        goals_at(read_statement("sum(k in 0..oo, ind((k > 9 if 1/k > 5))/2^k) > 0"), {}, "undefined")


def test_a_steps_own_definition_cannot_renumber_what_is_conditioned_on():
    statement = read_statement("E(X | Y[1]) <= E(X | Y[2]) for X random, Y random, E(X | Y[n]) == 0")
    step = read_statement("E(X | Y[1]) == 0 for X random, Y random where n := 1")
    shown = Shown(
        statement, Replayed(tuple((goal, Proof("evident")) for goal in goals_of(statement)), defaultdict(list))
    )
    shown.given |= {link for goal in goals_of(statement) for link in links(goal.hypotheses[0].body)}
    assert shown.suppositions(step) is None
    assert shown.suppositions(read_statement("E(X | Y[n]) == 0 for X random, Y random")) == ()


def test_an_assumption_cannot_make_a_constant_random_for_a_refutation():
    model = check(Assumption("model", ["c random"], reason="by design", fixed=""), jobs=1)
    assumed = conclude(model.certificate, {})
    blank = check("E(c*X) == c*E(X) for X random, c real", jobs=1).certificate
    point = encode_point(table(["1/2", "1/2"], X=[0, 1], c=[0, 1]) | values("ω = 1"))
    forged = structs.replace(blank, proof=[], terms=[], point=point, uses={"model": assumed.digest})
    with pytest.raises(Rejected, match="declares a name"):
        conclude(forged, {"model": assumed})
