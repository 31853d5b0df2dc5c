import pytest
from flint import fmpq

from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import MAX_DEPTH, Statement, Term, call, substitute
from tests.kernel.writing import t, ts

X, Y = ts("x", "y")


@pytest.mark.parametrize(
    "parts",
    [
        ("system", (X,)),
        ("add", (X,)),
        ("ln", (t("x > 0"),)),
        ("ln", (X,), "label"),
        ("number", (), "1"),
        ("number", (), fmpq(-1)),
        ("number", (), fmpq(1, 3)),
        ("chain", (X, Y), "<"),
        ("chain", (X, Y), ("<", "<")),
        ("chain", (X, Y), ("< 0 <",)),
        ("variable", (), 1),
        ("variable", (), "x + 1"),
        ("variable", (), "x\n"),
        ("variable", (), "pi"),
        ("integral", (call("range", 1, 2), X), "x"),
    ],
)
def test_a_tree_that_would_print_as_something_else_is_refused(parts):
    with pytest.raises(Rejected):
        Term(*parts)


@pytest.mark.parametrize("parts", [(t("x integer"),), (t("x > 0"), (X,))])
def test_a_statement_is_a_chain_with_conditions(parts):
    with pytest.raises(Rejected):
        Statement(*parts)


@pytest.mark.parametrize("link", [t("0 < x < 1"), Term("implies", ts("x > 0", "x > 1"))])
def test_only_a_single_relation_has_a_difference(link):
    with pytest.raises(Rejected):
        difference(link)


@pytest.mark.parametrize("grow", [Term.__neg__, lambda term: term * term])
def test_depth_and_size_are_limited(grow):
    term = X
    with pytest.raises(TooLarge):
        for _ in range(MAX_DEPTH):
            term = grow(term)


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("x - y", {"x": "y", "y": "x"}, "y - x"),
        ("sum(i in 1..i, i*x)", {"i": "7"}, "sum(i in 1..7, i*x)"),
        ("sum(i in 1..3, i*x)", {"x": "i"}, "sum(i1 in 1..3, i1*i)"),
        ("sum(i in 1..x, i)", {"x": "i"}, "sum(i in 1..i, i)"),
        ("sum(i in 1..i, i)", {"i": "i + 1"}, "sum(i in 1..i + 1, i)"),
        ("sum(i in 1..3, i*i1*x)", {"x": "i"}, "sum(i2 in 1..3, i2*i1*i)"),
    ],
)
def test_substitution_captures_nothing(text, values, expected):
    assert show(substitute(t(text), {name: t(value) for name, value in values.items()})) == expected


@pytest.mark.parametrize(
    "text", ["x - (y - 1)", "x/(y*2)", "(-x)^2", "-x^2", "(x^y)^2", "x^(y^2)", "-(x*y)", "x*(-y)", "0.05", "100", "0"]
)
def test_the_printer_keeps_the_brackets_that_matter(text):
    assert show(t(text)) == text
