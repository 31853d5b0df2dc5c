"""Directives that say what a symbol is, or that are written in the paper's own notation."""

import pytest

from proofcheck.kernel.language.printer import show


def directed(row):
    return {(show(fact.statement), fact.general) for fact in row.facts if fact.role == "directive"}


@pytest.mark.parametrize(
    "side, display, statement, general",
    [
        (r"for $\|g_t\| \le G$", r"\|g_1\|^2 \le G^2", "norm(g[t]) <= G for g vector", ("t",)),
        (r"for x \ge \|g\|", r"\sqrt{x} \ge 0", "x >= norm(g) for g vector", ()),
        ("for x_t >= 0", r"x_1 + x_t \ge 0", "x[t] >= 0", ("t",)),
        (r"let m = \mathbb{E}[X^2]", r"m^3 \ge 0", "m == E(X^2) for X random", ()),
        (r"let x_{t+1} = 2 x_t", r"x_2 \ge x_1", "x[t + 1] == 2*x[t]", ("t",)),
        ("for f L-smooth", r"f(x) \le L", "0 <= 0 for f function, smooth(f, L)", ()),
        ("for X, Y independent", r"E[XY] \ge 0", "0 <= 0 for X random, Y random, independent(X, Y)", ()),
    ],
)
def test_a_directive_may_say_whatever_a_display_can(read, side, display, statement, general):
    (row,) = read(rf"\[ {display} \]", side)
    assert directed(row) == {(statement, general)}
    assert {(fact.file, fact.line) for fact in row.facts if fact.role == "directive"} == {("p.proofcheck", 1)}


@pytest.mark.parametrize(
    "text, side, expected",
    [
        (r"For matrices $A$ and $B$, \[ AB \le BA \]", "for $A$ and $B$ are numbers", "A*B <= B*A"),
        (r"\[ E[cX] \le 1 \]", "for X random, c number, c > 0", "E(c*X) <= 1 for X random, c > 0"),
        (r"\[ \hat\mu (a + b) \le 1 \]", "for mu_hat number", "mu_hat*(a + b) <= 1"),
        (r"\[ g(a + b) \le 2g \]", "for g number", "g*(a + b) <= 2*g"),
        (r"\[ x^t \le 1 \]", "for x iterate", "x_sup[t] <= 1"),
    ],
)
def test_a_directive_settles_what_a_symbol_is(read, text, side, expected):
    assert show(read(text, side)[0].statement) == expected


@pytest.mark.parametrize("side", ["for A, B matrices", r"for $A$ is a matrix, B matrix"])
def test_matrices_do_not_commute(read, side):
    (row,) = read(r"\[ AB = BA \]", side)
    assert "*" not in show(row.statement)


def test_a_let_replaces_the_papers_own_definition(read):
    (row,) = read(r"Let $x_t = 2t$. Then \[ x_1 \le 2 \]", "let x_t = 3t")
    assert [show(fact.statement) for fact in row.facts] == ["x[t] == 3*t"]


@pytest.mark.parametrize("side", [r"for x \ge \foo", "for f smooth", "for x matrx"])
def test_one_that_cannot_be_read_is_an_error_and_nobody_is_accused(read, side):
    rows = read(r"Let $x < 1$. Then \[ x > 0 \]", side)
    assert [(row.file, row.line) for row in rows if row.error] == [("p.proofcheck", 1)]
    assert all("could not be read" in row.doubt for row in rows if row.statement)
