"""Mathematics as it is printed: each kind of blemish by example, and then a sweep of the whole built-in suite."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofcheck import Claim, verify
from proofcheck.claims.result import Result
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, bind, call, rational, relation, variable
from proofcheck.kernel.points import judge
from proofcheck.lemmas import suite
from proofcheck.report.explanation import finding, proof, stated
from proofcheck.report.glossary import glossary
from proofcheck.report.prose import formula, plain
from proofcheck.report.terminal import Terminal, details
from proofcheck.syntax import read_statement
from proofcheck.syntax.printed import echo, tidied, with_indices_apart
from proofcheck.syntax.sides import Side, in_one_form
from tests.command import ROOT
from tests.report import blemishes
from tests.report.proofs import checked, condition, term, told

CERTIFICATES = ROOT / "certificates"


def result_of(text):
    return checked(Claim("c", text))["c"]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("rel_entr(p, q)", r"p \ln\left(\frac{p}{q}\right)"),
        ("rel_entr(p, 1)", r"p \ln(p)"),
        ("e^x", r"\mathrm{e}^{x}"),
        ("x_star[t]^2", "(x^{*}_{t})^{2}"),
        ("L_max", r"L_{\mathrm{max}}"),
        ("exp(1)", r"\mathrm{e}"),
        ("prefix(l, t - 1)", "l_{1:t - 1}"),
        ("l[t][j]", "l_{t, j}"),
        ("min(k in 1..N, sum(t in 1..T, l[t, k]))", r"\min_{1 \le k \le N} \sum_{t = 1}^{T} l_{t, k}"),
    ],
)
def test_a_term_is_typeset_as_a_paper_has_it(text, latex):
    assert formula("{}", term(text)).latex == latex


def test_different_names_are_never_typeset_alike():
    assert formula("{}", variable("K1")).latex == "K_{1}"
    assert formula("{}", variable("eps_1")).latex == r"\varepsilon _{1}"
    assert formula("{}", variable("K1") + variable("K_1")).latex == r"\mathrm{K1} + K_{1}"
    assert formula("{}", variable("K1") + term("K[1]")).latex == r"\mathrm{K1} + K_{1}"
    assert "x_{t}" not in formula("{}", bind("sum", "t", call("range", 1, 9), variable("x_t"))).latex


def test_writing_out_a_code_name_never_makes_a_tautology():
    assert formula("{}", condition("rel_entr(p, q) == p*ln(p/q)")).text == "rel_entr(p, q) = p*ln(p/q)"


@pytest.mark.parametrize(
    ("messy", "tidy"),
    [
        ("2*0*m + x^1", "x"),
        ("a[n + 1 - 1]*1", "a[n]"),
        ("n - 1 + 3", "n + 2"),
        ("x^k*1^(n - k) - ln(1)", "x^k"),
        ("0 - (-x)", "x"),
        ("x^2/(1/(e - 2))", "(e - 2)*x^2"),
        ("1 - 3", "-2"),
        ("0^x + 0/0", "0^x + 0/0"),
    ],
)
def test_what_substitution_leaves_is_tidied(messy, tidy):
    assert show(tidied(term(messy))) == tidy


LEAVES = st.sampled_from([*map(rational, (0, 1, 2, 3, -1)), variable("x"), variable("y")])
TERMS = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds(call, st.sampled_from(["add", "sub", "mul", "div"]), inner, inner)
        | st.builds(call, st.just("pow"), inner, LEAVES)
        | st.builds(call, st.sampled_from(["neg", "abs"]), inner)
    ),
    max_leaves=8,
)


@given(TERMS)
def test_tidying_keeps_the_value(messy):
    point = {"x": rational(-2), "y": rational(3)}
    if judge(Statement(relation(messy, "==", messy)), point).outcome == "holds":
        assert judge(Statement(relation(messy, "==", tidied(messy))), point).outcome == "holds"


@pytest.mark.parametrize(
    ("text", "apart"),
    [
        ("a[i] + sum(i in 1..n, a[i]*j)", "a[i] + sum(k in 1..n, a[k]*j)"),
        ("sum(i in 1..n, a[i]/sum(i in 1..n, a[i]))", "sum(i in 1..n, a[i]/sum(j in 1..n, a[j]))"),
        ("integral(x in [0, x], x^2)", "integral(y in [0, x], y^2)"),
        ("sum(i in 1..n, a[i]) + sum(i in 1..n, b[i])", "sum(i in 1..n, a[i]) + sum(i in 1..n, b[i])"),
        ("derivative(x, x^2) + x", "derivative(x, x^2) + x"),
    ],
)
def test_no_index_is_both_free_and_bound(text, apart):
    assert show(with_indices_apart(term(text))) == apart


def test_an_index_is_kept_apart_from_the_rest_of_its_statement():
    statement = read_statement("a[k] <= sum(k in 1..n, a[k]) for k in 1..n, all(k in 1..n, a[k] >= 0)")
    assert blemishes.clashes([statement.claim, *statement.conditions], statement.free)
    assert blemishes.in_statement(Result(name="c", verdict="unproved", statement=statement)) == []


@pytest.mark.parametrize(
    "text",
    [
        "E(X) <= E(X^2) + 1 for X random, E(X^4) < oo",
        "KL >= 0 for KL < oo where KL = integral(x in mu, rel_entr(p[x], q[x]))",
        "a >= 0 for all(i in 1..n, sum(k in 1..oo, b[i, k]) < oo)",
        "KL >= 0 for KL < oo where KL = sum(x in X, rel_entr(p[x], q[x]))",
        "K >= 0 for 1/K < oo, kl(p, q) < oo",
        "x == x for ln(x) == ln(x)",
    ],
)
def test_that_something_is_finite_is_echoed_as_it_was_typed(text):
    statement = read_statement(text)
    assert echo(statement) == text
    assert text in Terminal().statement(Result(name="c", verdict="proved", statement=statement, text=show(statement)))


def test_a_measure_and_a_set_are_not_shown_as_their_sizes():
    measure = Claim("c", "integral(x in mu, 1) <= 1", witness={"mu": 2, "mu[1]": 1, "mu[2]": "1/2"}, expect="refuted")
    result = checked(measure)["c"]
    assert details(result)[0] == "false at mu = masses (1, 1/2) on {1, 2}" and result.witness["mu"] == "2"
    assert "False at X = {1, 2}:" in told(result_of("sum(x in X, 1) <= 1"))


@pytest.mark.parametrize(
    ("sides", "shown"),
    [
        (["1/195", "[0.005138801 +/- 1e-12]"], [Side("0.00512821", True, "1/195"), Side("0.00513880", True)]),
        (["1/4", "1/2"], [Side("1/4"), Side("1/2")]),
        (["-3/1000", "7/19"], [Side("-3/1000"), Side("7/19")]),
        (["22/7", "355/113"], [Side("3.14286", True, "22/7"), Side("3.14159", True, "355/113")]),
        (["[0.1308120359 +/- 1e-11]", "1/8"], [Side("0.130812", True), Side("0.125")]),
        (["123456789", "123456789/2"], [Side("123456789"), Side("61728394.5")]),
        (["inf", "2"], [Side("inf"), Side("2")]),
        (["anything", "1/0"], [Side("anything"), Side("1/0")]),
    ],
)
def test_the_two_sides_have_one_form(sides, shown):
    assert in_one_form(sides) == shown


def test_close_sides_get_the_digits_that_tell_them_apart():
    left, right = in_one_form(["[1.00000000012 +/- 1e-25]", "[1.00000000034 +/- 1e-25]"])
    assert float(left.shown) < float(right.shown)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("exp(x) <= exp(y) for x <= y", "exp is increasing"),
        ("exp(a*x) < exp(a*y) for x < y, a > 0", "exp is strictly increasing"),
        ("ln(x) <= ln(y) for 0 < x <= y", "ln is increasing"),
    ],
)
def test_a_familiar_function_is_not_differentiated_to_see_that_it_is_monotone(text, reason):
    words = told(result_of(text))
    assert "'(" not in words and (reason in words or "plain" in words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ln(x) <= x", "it is proved wherever it is defined"),
        ("1/a + 1/b >= 4 for a + b == 1, a >= 0, b >= 0", "it is proved wherever it is defined"),
        ("1/x >= 0 for x == 0", "it has a value at no point that meets the conditions"),
        ("ln(-1 - abs(x)) <= 0", "it is false at no point, but none was found at which it has a value"),
    ],
)
def test_only_what_is_defined_somewhere_is_proved_wherever_defined(text, words):
    result = result_of(text)
    assert details(result)[-1] == words and words in told(result).lower()


def test_a_sign_is_explained_where_it_is_used():
    result = Result(name="c", verdict="proved", statement=read_statement("rel_entr(a, b) <= kl(a, b) + 1"))
    (words,) = (plain(paragraph.pieces) for paragraph in glossary(result))
    assert "divergence between two Bernoulli laws" in words and "p*ln(p/q) is taken to be 0 if p = 0" in words


def test_no_statement_or_note_of_the_suite_has_a_blemish():
    for claim in suite():
        result = Result(name=claim.name, verdict="proved", statement=claim.statement)
        assert blemishes.in_statement(result) == [], claim.name
        assert len(stated(result).definitions) == sum(it.op == "definition" for it in claim.statement.conditions)
        assert not re.search(r"[*^_]|[<>=!]=|sqrt|\b(eps|eta|phi|mu|nu)\b|\w\[", claim.note + claim.step), claim.name


def test_no_counterexample_of_the_suite_has_a_blemish():
    for result in verify(*(CERTIFICATES / f"{claim.name}.json" for claim in suite() if claim.expect), jobs=1):
        assert blemishes.in_formulas(blemishes.formulas_in(finding(result))) == [], result.name
        assert "+/-" not in " ".join(details(result)), result.name
        if result.name == "fano-2-at-q-one":
            assert "proved" not in told(result).lower()


@pytest.mark.slow
def test_no_proof_of_the_suite_has_a_blemish():
    results = {result.name: result for result in verify(CERTIFICATES, beneath=True)}
    assert "lower-bound" in results
    for result in results.values():
        paragraphs = proof(result, results)
        assert "a bug in proofcheck" not in " ".join(plain(it.pieces) for it in paragraphs), result.name
        assert blemishes.in_proof(result, paragraphs) == [], result.name
