"""The rules for tuples: all that each one asks and gives, and what the normal form looks up."""

import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import ZERO, Term, bind, call, entry, interval, relation
from proofcheck.kernel.replay import goals_of, subgoals
from proofcheck.syntax import read_statement
from tests.kernel.writing import left_by, ts

W, X, N, ONE = ts("w", "x", "n", "1")
SET, BIT = Term("space", (), "X"), call("range", 0, 1)
BITS = call("tuples", BIT, N)
ANY = "z > 0 for z > 1"
EACH_A_BIT = ["(w[i]) integer", "0 <= w[i]", "w[i] <= 1"]


def total(domain, length, index="w", body=None):
    return bind("sum", index, call("tuples", domain, length), body or entry("f", W))


def is_evident(text):
    try:
        return not subgoals(goals_of(read_statement(text))[0], Proof("evident"), {})
    except Rejected:
        return False


def test_only_a_member_has_its_entries_in_the_set():
    each = ", ".join(f"all(i in 1..n, {fact})" for fact in EACH_A_BIT)
    assert left_by(ANY, "entries", W, BITS) == [
        "show w in tuples(0..1, n)",
        f"assume n integer, n >= 0, {each}, w == tuple(i in 1..n, w[i]), length(w) == n",
    ]


def test_a_member_needs_a_whole_length_its_entries_in_the_set_and_no_more_entries():
    assert left_by(ANY, "assemble", W, BITS) == [
        "show n integer",
        "show n >= 0",
        *(f"show all(i in 1..n, {fact})" for fact in EACH_A_BIT),
        "show w == tuple(i in 1..n, w[i])",
        "assume w in tuples(0..1, n)",
    ]


def test_the_index_captures_no_variable():
    (i,) = ts("i")
    assert left_by(ANY, "assemble", i, call("tuples", SET, 2))[0] == "show all(i1 in 1..2, i[i1] in X)"


def test_a_tuple_is_spelled_out_at_its_own_length():
    assert left_by(ANY, "spell_out", call("append", W, X), N) == [
        "show length(append(w, x)) == n",
        "assume append(w, x) == tuple(i in 1..n, append(w, x)[i])",
    ]


def test_a_sum_has_one_term_only_at_length_zero():
    whole = "sum(w in tuples(X, n), f[w])"
    assert left_by(ANY, "no_entries", total(SET, N)) == [
        f"show {whole} == {whole}",
        "show n == 0",
        f"assume {whole} == f[tuple()]",
    ]


def test_there_is_a_last_entry_only_if_the_length_is_positive():
    (m,) = ts("m")
    whole = "sum(w in tuples(X, m), f[w, x])"
    assert left_by(ANY, "last_entry", total(SET, m, body=entry("f", W, X)), N) == [
        f"show {whole} == {whole}",
        "show X finite",
        "show m == n + 1",
        "show n >= 0",
        f"assume {whole} == sum(w in tuples(X, n), sum(x1 in X, f[append(w, x1), x]))",
    ]


def test_the_shorter_length_is_not_captured():
    assert left_by(ANY, "last_entry", total(BIT, N), W)[-1].endswith(
        "sum(w1 in tuples(0..1, w), sum(x in 0..1, f[append(w1, x)]))"
    )


@pytest.mark.parametrize(
    "step",
    [
        ("entries", W, BIT),
        ("assemble", W, SET),
        ("spell_out", W, N),  # a number that is no tuple may have any length
        ("spell_out", relation(W, ">", ZERO), N),
        ("no_entries", bind("sum", "w", BIT, W)),
        ("no_entries", bind("maximum", "w", BITS, W)),
        ("last_entry", bind("prod", "w", BITS, W), N),
        ("last_entry", total(interval(ZERO, ONE), N), N),
    ],
)
def test_a_term_of_another_kind_is_refused(step):
    with pytest.raises(Rejected):
        left_by(ANY, *step)


@pytest.mark.parametrize(
    ("conclusion", "needed", "not_enough"),
    [
        ("tuple(a, b)[t] == b", "t == 2", "1 <= t <= 2"),
        ("append(w, x)[t] == x", "t == length(w) + 1", "t >= length(w) + 1"),
        ("append(w, x)[t] == append(w, y)[t]", "t integer, 1 <= t <= length(w)", "t integer, t <= length(w)"),
        ("append(w, x)[t] == append(w, y)[t]", "t integer, 1 <= t <= length(w)", "t integer, t >= 1"),
        ("tuple(i in 3..n, i^2)[t] == (t + 2)^2", "t integer, 1 <= t <= n - 2", "t integer, 1 <= t <= n - 1"),
        ("tuple(i in 3..n, i^2)[t] == (t + 2)^2", "t integer, 1 <= t <= n - 2", "t integer, 0 <= t <= n - 2"),
        ("tuple(i in 3..n, i^2)[t] == (t + 2)^2", "t integer, 1 <= t <= n - 2", "1 <= t <= n - 2"),
        ("length(tuple(i in 3..n, i^2)) == n - 2", "n >= 2", "n >= 1"),
    ],
)
def test_an_entry_is_looked_up_only_at_a_place_that_the_tuple_has(conclusion, needed, not_enough):
    defined = "f[tuple(i in 3..n, i^2)] > 0"
    assert is_evident(f"{conclusion} for {defined}, {needed}")
    assert not is_evident(f"{conclusion} for {defined}, {not_enough}")
