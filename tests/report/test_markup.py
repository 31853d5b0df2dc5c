import re

import pytest

from proofcheck.report.html.markup import mathml
from proofcheck.report.prose import Formula


def typeset(latex):
    return str(mathml(Formula("long enough to be broken at its signs", latex)))


def breaks(latex):
    """The formula's text, with a bar where a line may end and « » round what breaks only if it must."""
    marked = typeset(latex).replace("<wbr>", "|").replace("<math-part>", "«").replace("</math-part>", "»")
    return re.sub("<[^>]*>", "", marked)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"abcd \le abcd + abcd", "abcd|≤abcd|+abcd"),
        (r"abcd \le abc(p - q)^{2} + abcd", "abcd|«≤abc(p|−q)2»|+abcd"),
        (r"abc(p - q) = abcd", "«abc(p|−q)»|=abcd"),
        (r"f(x) := abcd", "f(x)|≔abcd"),
        (r"abcd = -abcd", "abcd|=−abcd"),
    ],
)
def test_a_formula_breaks_outside_its_brackets_first(latex, expected):
    assert breaks(latex) == expected


def test_a_name_is_one_word_and_an_indicator_is_not_the_number():
    assert typeset(r"\mathit{regret}") == "<math><mi>regret</mi></math>"
    assert "<mn>𝟏</mn>" in typeset(r"\mathbf{1}\{x < y\}")


def test_a_sum_within_brackets_keeps_its_limits_above_and_below():
    assert "<munderover><mo>∑</mo>" in typeset(r"\left[\sum_{t = 1}^{T} x\right]")


def test_a_papers_bold_letters_and_bars_are_set_as_tex_sets_them():
    assert breaks(r"\mathbf{\Omega} \boldsymbol{\psi} \boldsymbol{x} \mathbb{1}") == "𝛀𝝍𝒙𝟙"
    assert typeset(r"\lVert x \rVert_2 \|y\| |z|").count('stretchy="false"') == 6
    assert "stretchy" not in typeset(r"\left\| \frac{x}{y} \right\|")
