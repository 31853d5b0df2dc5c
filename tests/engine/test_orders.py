"""O(.) and its kin: a proof names its constant, and a refutation is a path."""

import pytest

from proofcheck import Claim, Have, check, verify


@pytest.mark.parametrize(
    ("text", "constant"),
    [
        ("sum(t in 1..T, 1/sqrt(t)) == O(sqrt(T)) for T integer, T >= 1", "2"),
        ("exp(x) == 1 + x + O(x^2) for -1 <= x <= 1", "1"),
        ("kl(1/2 - u, 1/2) == Theta(u^2) for 0 < u < 1/2", "3"),
        ("ln(N)/eta + eta*T/8 <= O(sqrt(T*ln(N))) for N >= 2, T >= 1, eta == sqrt(ln(N)/T)", "2"),
    ],
)
def test_a_proof_names_its_constant(text, constant):
    result = check(text, timeout=60)
    assert (result.verdict, result.as_json()["constant"], result.threshold) == ("proved", constant, "")


def test_a_threshold_is_named_too(tmp_path):
    assert check("x^2 + 5*x == O(x^2) as x -> oo", out=tmp_path).threshold == "10"
    assert [(result.verdict, result.constant) for result in verify(tmp_path)] == [("proved", "2")]


@pytest.mark.parametrize(
    ("text", "moving"),
    [
        ("T*ln(T) == O(T) for T >= 2", "T"),
        ("sqrt(T*ln(T)) == O(sqrt(T)) as T -> oo", "T"),
        ("sin(x) == x + O(x^4) as x -> 0", "x"),
        ("sum(t in 1..T, 1/t) == O(1) for T integer, T >= 1", "T"),
        ("sum(t in 1..T, 1/sqrt(t)) == O(ln(T)) for T integer, T >= 2", "T"),
        ("ln(N)/eta + eta*T/8 <= O(sqrt(T)) for N >= 2, T >= 1, eta == sqrt(ln(N)/T)", "N"),
    ],
)
def test_a_hidden_factor_is_refuted_along_a_path(text, moving, tmp_path):
    assert "Γ" in check(text, timeout=60, out=tmp_path).witness[moving]
    assert [result.verdict for result in verify(tmp_path)] == ["refuted"]


def test_no_constant_serves_where_the_order_is_zero():
    result = check("sum(t in 1..T, 1/t) == O(ln(T)) for T integer, T >= 1", timeout=60)
    assert (result.verdict, result.witness) == ("refuted", {"T": "1"})


def test_a_derivation_serves_an_order_of_growth():
    result = check(Claim("root", "ln(x) <= O(x) for x >= 1", Have("ln(x) <= x - 1")))
    assert (result.verdict, [step.proved for step in result.steps][:1]) == ("proved", [True])
