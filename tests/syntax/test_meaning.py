"""The statement that is checked is the one that was meant."""

import json
from pathlib import Path

import pytest

from proofcheck import Claim, check
from proofcheck.kernel.language.printer import show
from proofcheck.syntax import ReadError, read_claim, read_conditions, read_statement
from tests.syntax.strategies import written_out_with

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases" / "reading.jsonl").open(encoding="utf-8")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_case(case):
    if "means" in case:
        assert show(read_statement(case["statement"])) == case["means"]
    else:
        with pytest.raises(ReadError) as refusal:
            read_statement(case["statement"])
        assert case["why"] in refusal.value.reason


@pytest.mark.parametrize(
    "text, verdict",
    [
        ("sum(i in 1..N, x_i^2) <= sum(i in 1..N, x_i)^2/N for N integer, N >= 1", "refuted"),
        (r"x \le 1 \text{ for } x \le 2 \wedge y \le 1", "refuted"),
        (r"\sqrt{x} < 1.5 for x >= 0, x!=1", "refuted"),
        (r"h(u) \le 1 \text{ where } h(u) = 3u^2, u \ge 0", "refuted"),
        ("ln 2 ≤ 0.6 (3)", "refuted"),
        ("a[1] >= 0 for all(n in N, a[n] >= 0)", "proved"),
        ("a[1] >= 1 for all(n in N, a[n] >= 0)", "refuted"),
        (r"\sqrt[3]{-8} = -2", "proved"),
        (r"\sqrt[5]{-32} = -2", "proved"),
        (r"\sqrt[3]{8T^2} = 2T^{2/3} for T > 0", "proved"),
        (r"\mathbb{E}[X] \le 2 for \mathbb{E}[X] \le 1", "proved"),
        (r"\sum_i e^{x_i} > 0", "proved"),
        (r"p_j \le 1 for p_i \ge 0, \sum_{i=1}^n p_i = 1, j \in [n]", "proved"),
        ("x^2 >= 1 for x >= 1 or x <= -1", "proved"),
        ("x^2 > 1 for x >= 1 or x <= -1", "refuted"),
        (r"\sum_{i=1}^n i = \frac{n(n+1)}{2}", "proved"),
        (r"\sum_{i=1}^n i = n^2", "refuted"),
    ],
)
def test_verdict(text, verdict):
    assert check(text, timeout=60).verdict == verdict


@pytest.mark.parametrize(
    "text, opaque",
    [
        ("E_t[X]^2 <= E[X^2] for E_t[X] >= 0, E[X^2] >= 0", ["E[X^2]", "E_t[X]"]),
        ("Var(X + c) == Var(X)", ["c may be meant as a constant; declare it random, or real"]),
        ("Var(X + c) == Var(X) for c real", []),
        ("E(x*y) == E(x)*E(y)", []),
        (r"\sum_{i=1}^n x^{(i)} = \sum_{j=1}^n x^{(j)}", ["x^{(i)}", "x^{(j)}"]),
        (r"\sum_{i=1}^n x_{(i)} = \sum_{i=1}^n x_i", ["x_{(i)}"]),
        # Every rising sequence below 1/n starts at 0 or less, but its first entries alone need not.
        (r"a_1 \le 0 for a_n \le a_{n+1}, a_n \le 1/n \forall n", ["∞"]),
        (r"a_m \le 1 for a_k \le 1 \forall k", ["∞"]),
        (r"a_1 \ge 1 for a_n \ge 0 \forall n", []),
        (r"\sum_{i=1}^n (x_i - \bar{x}) = 0", [r"\bar{x}"]),
        ("sum(i in 1..2, x_i) == x1 + x2", ["x1", "x2"]),
        (r"\sum_{i=1}^n x_i \le n x_{\max} for x_{\max} \ge 0", []),
    ],
)
def test_what_may_refute_nothing(text, opaque):
    assert sorted(read_claim(text).opaque.values()) == opaque


def test_different_terms_have_different_names_even_when_read_apart():
    texts = ["f(x, y)", "f(x/y)", r"f(x \mid y)", "f(x; y)", "f(x_y)", r"f(x \cdot y)", r"f(x \times y)", "f((x)y)"]
    assert len({read_conditions(f"{text} >= 0")[0] for text in texts}) == len(texts)


@pytest.mark.parametrize(
    "lets, text, reading",
    [
        (["g(t) = eta_t*t"], "g(3)", "eta[3]*3"),
        ([r"\eta_t = 1/\sqrt t"], r"\eta_{t+1} + \eta_1", "1/sqrt(t + 1) + 1/sqrt(1)"),
        (["g(x) = f(x)"], "g(1) - g(2)", "f_of_x[1] - f_of_x[2]"),
        (["y = i^2"], "sum(i in 1..n, f(y))", "sum(i in 1..n, f_of_y[i])"),
    ],
)
def test_a_definition_hides_no_index(lets, text, reading):
    assert show(written_out_with(lets, text, ["f_of_x", "f_of_y"])) == reading


@pytest.mark.parametrize("text", [r"\sum_{i=1}^n x_i > 0", "sum(i in 1..n, x_i) > 0", "sum(j in 1..n, x[j]) > x_i"])
def test_a_variable_of_the_scope_does_not_become_an_entry(text):
    with pytest.raises(ReadError, match="one variable elsewhere"):
        read_statement(text, ["x_i"])


def test_a_definition_and_its_statement_agree_on_families():
    assert show(read_statement("S == x_1 + x_2", (), ["S = sum(i in 1..2, x_i)"])).startswith("S == x[1] + x[2] where")
    with pytest.raises(ReadError, match=r"write x\[1\] there"):
        read_statement("S == sum(i in 1..2, x_i)", (), ["S = x_1 + x_2"])


def test_a_typeset_sum_in_a_definition_has_integer_limits():
    statement = read_statement("R >= 0 for n >= 1", (), [r"S = \sum_{i=1}^n i", "R = 2*S"])
    assert show(statement).startswith("R >= 0 for n >= 1, n integer where")


def test_a_known_limit_gets_no_least_value():
    assert show(read_statement(r"\sum_{i=1}^n i \ge 0", ["n"])).endswith("for n integer")


def test_conditions_alone_hold_for_all_naturals():
    assert show(read_conditions("all(n in N, a[n] >= 0)")[0]) == "all(n in 0..oo, a[n] >= 0)"
    assert show(read_conditions("all(n in N, a[n] >= 0)", ["N"])[0]) == "all(n in N, a[n] >= 0)"


@pytest.mark.parametrize(
    "text, command",
    [
        ("\frac{a}{b} = \frac{b}{a} for a > 0, b > 0", r"\frac"),
        ("2 \times 3 = 6", r"\times"),
        ("\tau >= 0", r"\tau"),
        ("\beta >= 0", r"\beta"),
        ("\alpha >= 0", r"\alpha"),
        ("\varepsilon >= 0", r"\varepsilon"),
        ("\rho >= 0", r"\rho"),
        ("1 + \nu >= 0", r"\nu"),
        ("x^2 > 0 for x \ne 0", r"\ne"),
        ("x^2 > 0 for x \neq 0", r"\neq"),
    ],
)
def test_a_python_string_without_its_r_is_refused(text, command):
    with pytest.raises(ReadError) as refusal:
        Claim("s", text).statement  # noqa: B018
    assert f"this may be {command}," in refusal.value.reason


@pytest.mark.parametrize("text", ["e^x >=\n\t1 + x", "\\[\ne^x \\ge 1 + x\r\n\\]", "1 + x <=\ne^x\f"])
def test_real_line_breaks_are_spaces(text):
    assert read_statement(text).free == {"x"}


@pytest.mark.parametrize("space", "\u00a0\u2002\u2007\u2009\u200a\u202f\u205f\u3000\u200b\u2060\ufeff\u2028")
@pytest.mark.parametrize(
    "text",
    [
        "sum(i in 1..n, x_i) >= 0 for all(i in 1..n, x_i >= 0) (3)",
        r"\ln x \le x - 1 \text{ for all } x \in (0, 1) \wedge y > 0",
        r"If $x > 0$ then $\ln x < x$.",
        "x^2 >= 1 for x >= 1 \\/ x <= -1",
    ],
)
def test_every_space_is_a_space(text, space):
    assert read_statement(text.replace(" ", space)) == read_statement(text)
