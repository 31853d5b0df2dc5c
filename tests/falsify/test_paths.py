"""Points at which a sum is too long to be written out."""

import pytest

from proofcheck import check
from proofcheck.falsify.paths import far_points
from proofcheck.syntax import read_statement


def with_length(claim):
    return read_statement(f"{claim} for n integer, n >= 1")


@pytest.mark.parametrize("claim", ["sum(k in 1..n, 1/k) <= 20", "0 <= sum(k in 1..n, 1/sqrt(k)) <= 1.999*sqrt(n)"])
def test_a_late_failure_is_found_and_proved(claim):
    result = check(f"{claim} for n integer, n >= 1", timeout=120)
    assert result.verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        "sum(k in 1..n, 1/k^2) <= pi^2/6",
        "sum(k in 1..n, k^2) <= n*(n + 1)*(2*n + 1)/6",
        "sum(k in 1..n, 2^k) <= 2^(n + 1)",
        "sum(k in 1..n, 1/k) >= ln(n) + 0.5772",
        "sum(k in 1..n, a[k]) <= sum(k in 1..n, abs(a[k]))",
    ],
)
def test_no_time_is_spent_on_what_is_true(claim):
    assert not list(far_points(with_length(claim), 0))
