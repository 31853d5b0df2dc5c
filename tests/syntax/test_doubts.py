"""A name that may mean less than it is read as refutes nothing."""

import pytest

from proofcheck import check
from proofcheck.kernel.language.printer import show
from proofcheck.sources.claims import read_claims
from proofcheck.syntax import read_claim

SAMPLE = "X_1, ..., X_n iid, E[X_1] = 0"


@pytest.mark.parametrize(
    "text, names, settling",
    [
        ("n + 1 = O(n) for m > 0", "n", "n >= 1"),
        ("K*T = O(T) for T >= 1", "K", "K real"),
        ("sin(pi*n) = O(1/n) for n >= 1", "n", "n integer"),
        ("f(x) >= f^* for f convex", "f_star", "f^* <= 0"),
        ("f(x) >= f(x^*) for f convex", "x_star", "x^* >= 0"),
        ("f(1) >= 0 for f function, f(x) >= 0", "x", "x = 2"),
        ("E(X) <= 0 for X random, E(exp(l*X)) <= exp(l^2), l > 0", "l", "l real"),
        (f"E[X_1 X_2] = 0 for {SAMPLE}", "n", "n >= 2"),
        (f"E[X_i X_j] = 0 for {SAMPLE}, i != j", "i j", "1 <= i <= n, 1 <= j <= n"),
        ("E[XY] = E[X] E[Y] for X random", "Y", "Y random"),
        ("E[XY] = E[X] E[Y] for X random", "Y", "Y real"),
        ("Var(M_{t+1}) <= 1 for |M_{t+1} - M_t| <= 1", "M_t", "M_t real"),
        ("E[I_A] = P(A) for A event", "I_A", "I_A random"),
    ],
)
def test_a_condition_settles_a_doubt(text, names, settling):
    assert sorted(read_claim(text).opaque) == names.split()
    assert not read_claim(f"{text}, {settling}").opaque


def test_a_doubt_stops_a_refutation_and_no_proof():
    whole = check(r"P(\Omega) = 1", timeout=60)
    assert whole.verdict == "unproved" and "the whole space" in whole.reason
    assert check("E[X + Y] = E[X] + E[Y] for X random", timeout=60).verdict == "proved"


def test_a_doubt_lasts_for_one_line_of_a_file(tmp_path):
    (path := tmp_path / "orders.claims").write_text("n + 1 = O(n)\nn + 1 <= n\n")
    doubted, plain = read_claims(path)
    assert "tend to a limit" in doubted.excuse("refuted")
    assert not plain.excuse("refuted")


def test_an_entropy_is_not_compared_with_bits(tmp_path):
    (path := tmp_path / "bits.claims").write_text("log base 2\nH(X) <= 0.8*log(n) for X discrete, X in 1..n\n")
    assert "in nats" in read_claims(path)[0].error


def test_a_sample_in_a_directive_has_a_member(tmp_path):
    (path := tmp_path / "sample.claims").write_text("for X_1, ..., X_n iid\nn*Var(X_1) >= 0\n")
    assert show(read_claims(path)[0].statement).endswith("n integer, n >= 1")
