"""Declared and defined names, in statements and in the steps that speak of them."""

import pytest

from proofcheck.kernel.language.printer import show
from proofcheck.syntax import (
    ReadError,
    declared_in,
    names_in,
    read_conditions,
    read_let,
    read_statement,
    read_step,
    read_term,
)

KL = "KL(p, q) = sum(x in X, rel_entr(p[x], q[x]))"


@pytest.mark.parametrize(
    "lets, text, echo",
    [
        (["a = 1", "b = a + 1", "c = 3"], "b > 0", "b > 0 where a = 1, b = a + 1"),
        (["r = 1/t", "q = r + 1"], "sum(t in 1..T, q) <= q", "sum(t in 1..T, 1/t + 1) <= q where r = 1/t, q = r + 1"),
        ([KL, "M[x] = P[1, x]"], "KL(M, Q) <= KL(P[j], Q)", f"KL(M, Q) <= KL(P[j], Q) where {KL}, M[x] = P[1, x]"),
        (["S = {i in 1..n: i > 2}"], "size(S) <= n", "size(S) <= n where S = {i in 1..n: i > 2}"),
        (["A = X > 0 and X < 1"], "P(A) <= 1", "P(A) <= 1 for X random where A = (X > 0 and X < 1)"),
        (["V = f(x) + 1"], "V > f(x) for f function", "V > f(x) for f function where V = f(x) + 1"),
        (["g(x) = h(x)", "h(x) = x"], "g(1/2) <= h(1)", "g(1/2) <= 1 where g(x) = h(x)"),
    ],
)
def test_a_statement_carries_the_definitions_that_it_uses(lets, text, echo):
    statement = read_statement(text, declared_in(text), lets)
    assert show(statement) == echo
    assert read_statement(echo) == statement


def test_a_let_has_its_definition():
    assert show(read_let("W[t] = eta*t", (), ["eta = 2"]).definition) == "W[t] = eta*t"


def test_steps_know_the_kinds_and_definitions_of_their_claim():
    claim = "E(f(X) | F[1]) <= g(2) + P(A) for X random, f function, F filtration, A event where g(x) = x, h(x) = 2*x"
    names = names_in(read_statement(claim.replace("g(2)", "g(h(2))")))
    (side,) = read_step("<= f(y + 1) + g(y + 1) + h(y) + P(X > 0 | A)", names)[1]
    assert [part.op for part in (side.left.left.left, side.left.left.right, side.left.right)] == ["apply"] * 3
    assert side.right.right.argument.op == "occurs"
    assert [condition.op for condition in read_conditions("A, X > 0 or A", names)] == ["occurs", "or"]


def test_nothing_is_guessed_or_dropped_in_conditions_that_stand_alone():
    assert list(map(show, read_conditions("E(Y) > 0", ["X:random"]))) == ["E(Y) > 0"]
    assert list(map(show, read_conditions("x > 0 if y > 0"))) == ["(x > 0 if y > 0)"]
    assert [term.signs for term in read_conditions("KL(f, g) < oo, kl(a, b) < oo, x < oo", (), [KL])] == [("==",)] * 2


def test_a_second_bracket_is_an_index_and_no_factor():
    assert read_term("l[t][1]").op == "at"


@pytest.mark.parametrize(
    "text, place",
    [
        ("1 + norm(2 + x) >= 0 for x vector", "2"),
        ("E(X) + F[1] >= 0 for X random, F filtration", "F[1]"),
        ("E(X) >= 0 for X random, N random, independent(i in 1..N, Y[i]), Y random", "N"),
        ("P(B) <= 1 for X random, B vector", "B"),
        ("f(x) >= grad(f, x) for f function", "grad(f, x)"),
        ("1 <= x*O(x)", "1 <= x*O(x)"),
    ],
)
def test_an_ill_typed_statement_is_refused_at_its_place(text, place):
    with pytest.raises(ReadError) as refusal:
        read_statement(text)
    assert text[refusal.value.start : refusal.value.end] == place


def test_an_indicator_is_never_opaque():
    (condition,) = read_conditions("S[z] <= ind(c[z] == c[w])", (), ["S[z] = z"])
    assert condition.right.op == "ind"
    with pytest.raises(ReadError):
        read_conditions("x <= ind(c + 1)")


@pytest.mark.parametrize("definitions", ["w = tuple(1, 5)", "w = tuple(i in 1..2, i^2)", "v = tuple(1, 5), w = v"])
def test_a_bracket_after_a_name_for_a_tuple_picks_an_entry(definitions):
    statement = read_statement(f"w[2] == 2*w[1] where {definitions}")
    assert statement.claim.left.op == "at" and read_statement(show(statement)) == statement


def test_a_step_knows_which_names_are_tuples():
    assert read_term("w[k]", names_in(read_statement("w[2] >= 0 where w = tuple(1, 5)"))).op == "at"


def test_an_index_after_a_name_for_anything_else_is_not_taken_for_a_factor():
    with pytest.raises(ReadError, match="not defined as a family or a tuple"):
        read_statement("w[1] >= 0 for l in tuples(0..1, 3) where w = l")
    assert show(read_statement("w[x + 1] >= 0 where w = x + 1").claim) == "w*(x + 1) >= 0"


def test_a_mean_that_is_one_variable_in_an_assumption_is_that_variable_in_a_claim():
    (clause,) = read_conditions(r"\mathbb{E}[X] \le 1")
    assert read_statement(r"\mathbb{E}[X] \le 2", names_in(clause)).claim.left is clause.left
    assert read_statement(r"\mathbb{E}[Y] \le 2", names_in(clause)).claim.left.op == "E"


def test_what_equals_the_mean_of_each_member_of_a_family_is_a_constant():
    text = "P(sum(i in 1..n, X[i] - mu) >= 0) <= 1 for all(i in 1..n, E(X[i]) == mu)"
    assert [it.name for it in read_statement(text).conditions if it.op == "random"] == ["X"]


def test_a_constant_is_no_index():
    with pytest.raises(ReadError, match="e is a constant; give the index another name"):
        read_statement("inf(e in (0, oo), a/e) <= 0")


@pytest.mark.parametrize(
    "text, name",
    [
        ("Var(X) <= 0 for X random where m = X", "m"),
        ("Var(X) <= 0 for Y = 2*X", "Y"),
        ("E(X*Y) == E(X)*E(Y) for X random, Y = 2*X", "Y"),
        ("Var(X) <= 0 for X random, Z = Y + 1, Y = E(X | X)", "Z"),
        ("Var(X[1]) <= 0 for X random where S[t] = sum(i in 1..t, X[i])", "S"),
    ],
)
def test_a_name_for_something_random_is_random(text, name):
    """As a constant, it would say that the other side does not vary."""
    assert f"{name} random" in show(read_statement(text))


@pytest.mark.parametrize(
    "text",
    [
        "E(X) == m for X random, m = X",
        "Var(X + Y) <= Var(X) for X random, independent(X, Y)",
        "Var(X) <= 0 for X random, X ~ Y",
        "Var(X) <= 0 for X random, measurable(X, Y)",
    ],
)
def test_a_constant_where_a_random_variable_is_meant_is_refused(text):
    with pytest.raises(ReadError, match="constant"):
        read_statement(text)


def test_definitions_that_double_at_each_step_are_read_as_equations_once_they_are_too_large():
    doubling = ", ".join(f"a{k + 1} = a{k}*a{k} + a{k}" for k in range(60))
    assert show(read_statement(f"a60 <= 1 where a0 = x + 1, {doubling}")).startswith("a60 <= 1 for a0 == x + 1, a1 ==")


def test_means_nest_up_to_a_limit():
    assert read_statement("E(" * 16 + "X" + ")" * 16 + " <= 1 for X random")
    with pytest.raises(ReadError, match="nesting of means"):
        read_statement("E(" * 17 + "X" + ")" * 17 + " <= 1 for X random")
