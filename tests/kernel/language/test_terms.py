import pickle
import subprocess
import sys

import pytest
from flint import fmpq

from proofcheck.kernel.algebra.signs import difference
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import (
    MAX_DEPTH,
    ONE,
    Statement,
    Term,
    call,
    deep_recursion,
    is_aggregate,
    is_binder,
    is_finite_aggregate,
    is_opaque,
    is_scalar,
    links,
    substitute,
    written_out,
)
from proofcheck.kernel.points import judge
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
        ("number", (), 1),
        ("number", (), True),
        ("number", (), (1, 1)),  # the numerator and denominator of a number that exists already
        ("variable", ()),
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


@pytest.mark.parametrize("part", ["op", "args", "label", "free", "sort", "operator", "body", "anything"])
def test_terms_are_read_only(part):
    term = t("sum(i in 1..n, i)")
    with pytest.raises(AttributeError):
        setattr(term, part, X)
    with pytest.raises(AttributeError):
        delattr(term, part)
    assert show(term) == "sum(i in 1..n, i)"


def test_a_term_keeps_nothing_of_whoever_built_it_first():
    class Token(str):
        pass

    first = Term("chain", (Term("variable", (), Token("unseen")), ONE), (Token("<"),))
    assert type(first.left.name) is type(first.sign) is str


def test_named_parts():
    chain = t("sum(i in a..b, p[i, 2]^x) <= ln(y) < 3")
    total, power = chain.left, chain.left.body
    assert (chain.signs, chain.right.value, chain.sides[1].argument) == (("<=", "<"), 3, Y)
    assert (total.index, total.domain.lower, total.domain.upper) == ("i", *ts("a", "b"))
    assert (power.base.name, power.base.indices, power.exponent) == ("p", ts("i", "2"), X)


@pytest.mark.parametrize(
    ("text", "scalar"),
    [
        ("ln(x) + max(y, 2) > 0", True),
        ("x integer", True),
        ("p[1] > 0", False),
        ("1 + sum(i in 1..2, i)", False),
        ("integral(x in mu, 1)", False),
        ("all(i in 1..2, i > 0)", False),
    ],
)
def test_what_is_scalar(text, scalar):
    assert is_scalar(X, t(text)) == scalar


def test_only_an_aggregate_is_written_out():
    assert [show(written_out("sum", terms)) for terms in ([], [X], [X, Y, X])] == ["0", "x", "x + y + x"]
    with pytest.raises(Rejected):
        written_out("all", [X])


def test_importing_the_kernel_leaves_the_recursion_limit_alone():
    code = (
        "import sys; n = sys.getrecursionlimit(); import proofcheck.kernel.replay; print(sys.getrecursionlimit() - n)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "0\n"


@pytest.fixture
def usual_limit():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)
    yield
    sys.setrecursionlimit(before)


def test_the_limit_comes_back_when_the_last_user_leaves_in_whatever_order(usual_limit):
    first, second = deep_recursion(), deep_recursion()
    first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
    assert sys.getrecursionlimit() > 1000
    second.__exit__(None, None, None)
    assert sys.getrecursionlimit() == 1000


def test_the_deepest_term_needs_no_help_from_the_host(usual_limit):
    deep = X
    for _ in range(MAX_DEPTH - 3):
        deep = call("abs", deep)
    claim = Term("chain", (deep, ONE), ("==",))
    assert show(deep).count("abs") == repr(deep).count("abs") == MAX_DEPTH - 3
    assert substitute(deep, {"x": Y}).free == {"y"} and links(claim) == [claim]
    assert pickle.loads(pickle.dumps(claim)) is claim
    assert judge(Statement(claim), {"x": ONE}).outcome == "holds"
    assert sys.getrecursionlimit() == 1000


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("sum(i in X, i)", [is_binder, is_aggregate, is_finite_aggregate, is_opaque]),
        ("integral(x in mu, x)", [is_binder, is_aggregate, is_opaque]),
        ("all(i in X, i > 0)", [is_binder]),
        ("p[1]", [is_opaque]),
        ("ln(x)", []),
    ],
)
def test_kinds_of_term(text, kinds):
    assert [kind for kind in (is_binder, is_aggregate, is_finite_aggregate, is_opaque) if kind(t(text))] == kinds
