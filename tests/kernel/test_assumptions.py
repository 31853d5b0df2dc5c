import re

import pytest

from proofcheck.kernel.assumptions import closure, granting
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.printer import show
from proofcheck.syntax import read_conditions, read_statement


def closed(clauses, given, fixed=""):
    """Each clause as its quantified variables and its guards."""
    found = []
    for clause in closure(read_conditions(clauses), read_conditions(given), fixed.split()):
        assert clause.free <= set(fixed.split())
        names, guards = re.findall(r"(\w+) in \(-inf", show(clause)), []
        while clause.op == "all" and clause.domain.op == "reals":
            clause = clause.body
        while clause.op == "implies":
            guards.append(show(clause.guard))
            clause = clause.consequence
        found.append(f"{' '.join(names)}: {', '.join(guards)}")
    return found


@pytest.mark.parametrize(
    ("given", "fixed", "expected"),
    [
        ("x >= 0", "", "x: x >= 0"),
        ("0 <= x <= b <= 1", "", "b x: 0 <= x, x <= b, b <= 1"),
        ("0 <= x <= b <= 1", "b", "x: 0 <= x, x <= b, b <= 1"),
        ("d <= 1, c <= d, b <= c, x <= b", "", "b c d x: d <= 1, c <= d, b <= c, x <= b"),
        ("x == 2*n, n integer", "", "n x: x == 2*n, n integer"),
        ("x <= b, all(i in 1..3, b <= p[i])", "", "b x: x <= b, all(i in 1..3, b <= p[i])"),
        ("x >= 0, p[1] > 0", "", "x: x >= 0, p[1] > 0"),
        # Variables that occur only in the guards say something, unless the guards can plainly be met.
        ("x >= 0, 1 <= c <= L", "L", "c x: x >= 0, 1 <= c, c <= L"),
        ("x >= 0, p[c] > 0", "", "c x: x >= 0, p[c] > 0"),
        ("x >= 0, c^2 < 0", "", "c x: x >= 0, c^2 < 0"),
        ("x >= 0, 0 < c < d", "", "x: x >= 0"),
    ],
)
def test_a_clause_keeps_every_guard_that_bears_on_it(given, fixed, expected):
    assert closed("f[x] <= x", given, fixed) == [expected]


def test_each_clause_has_the_range_of_its_own_variables():
    assert closed("f[x] <= x, g[y] <= y, f[0] == L", "0 <= x <= L, y <= b <= 1, L > 0", "L") == [
        "x: 0 <= x, x <= L, L > 0",
        "b y: y <= b, b <= 1, L > 0",
        ": L > 0",
    ]


def test_linked_variables_share_their_ranges_between_clauses():
    assert closed("f[x] <= g[y] <= 1", "0 <= x <= y") == ["x y: 0 <= x, x <= y"] * 2


def test_an_assumption_cannot_make_a_claim_extended():
    with pytest.raises(Rejected, match="how the claim is read"):
        granting(read_statement("1/x <= 5"), {"A": read_conditions("extended")})
