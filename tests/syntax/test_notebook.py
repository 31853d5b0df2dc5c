from dataclasses import replace

from latex2mathml.converter import convert

from proofcheck import Assumption, Claim, Step
from tests.report.proofs import checked


def shown(thing):
    latex = thing._repr_latex_()
    assert latex.count("$") == 2 and latex.count("{") == latex.count("}")
    assert "<mtable" in convert(latex.strip("$"))
    return latex


def result_of(text, *derivation):
    return checked(Claim("example", text, derivation))["example"]


def test_a_result_is_typeset_with_its_verdict():
    assert r"\textbf{proved} \\[0.5ex] \displaystyle x^{2} \ge 0" in shown(result_of("x^2 >= 0"))


def test_a_failure_shows_its_point_and_both_sides():
    latex = shown(result_of("x^2 >= x for x == 1/2"))
    assert r"x = \frac{1}{2}\text{: the sides are }\frac{1}{4}\text{ and }\frac{1}{2}" in latex
    assert r"\frac{1}{x}\text{ has no value}\text{ at }x = 0" in shown(result_of("1/x > 0 for x >= 0"))
    assert "about 0.693147" in shown(result_of("ln(2) > 1"))
    assert r"step 1 is wrong} \\[0.5ex] \text{false}" in shown(result_of("x^2 + 1 > 0", Step(">= 2"), Step("> 0")))


def test_claims_and_assumptions_are_typeset():
    assert r"\textbf{a}\_\textbf{b}" in shown(Claim("a_b", "x >= 0"))
    assert r"x \le 1" in shown(Assumption("small", "x <= 1", fixed="x", reason="By design."))


def test_an_authors_text_is_not_obeyed():
    latex = shown(replace(result_of("x^2 >= 0"), reason="}$<script>\\input{x}%\x1b"))
    assert not any(part in latex for part in ("<script", r"\input", "%", "\x1b"))
