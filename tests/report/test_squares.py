"""How a sum of squares is told."""

import pytest

import proofcheck
from proofcheck.report.narration.proofs import narrate
from proofcheck.report.prose import Formula, plain, walk


def paragraphs(statement):
    result = proofcheck.check(statement, timeout=60)
    assert result.verdict == "proved"
    return list(walk(narrate(result, {})))


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (
            "a/(b + c) + b/(c + a) + c/(a + b) >= 3/2 for a > 0, b > 0, c > 0",
            ["The left side equals sum_cyc((a + b)*(a - b)^2). No term is negative."],
        ),
        (
            "a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0 for a >= 0, b >= 0, c >= 0",
            [
                "By symmetry we may assume a >= b >= c. Put u = c, v = b - c and w = a - b",
                "No term of this is negative",
            ],
        ),
        (
            "a*x + b*y <= 1 for a^2 + b^2 == 1, x^2 + y^2 == 1",
            ["Since a^2 + b^2 = 1 and x^2 + y^2 = 1, the two sides differ by", "(a - x)^2", "(b - y)^2"],
        ),
        (
            "x^4*y^2 + y^4*z^2 + z^4*x^2 >= 3*x^2*y^2*z^2",
            ["Multiply by x^2 + y^2 + z^2, which is 0 only where all the variables are", "The product equals sum_cyc("],
        ),
        (
            "a^19 + b^19 + c^19 >= a^16 + b^16 + c^16 for a > 0, b > 0, c > 0, a*b*c >= 1",
            ["the sum of these terms, and none is negative", "a*b*c - 1"],
        ),
        ("x^4 + y^4 + z^4 + 2 > 4*x*y*z", ["No term is negative, and the first is positive."]),
    ],
)
def test_the_squares_are_shown(statement, words):
    told = " ".join(plain(paragraph.pieces) for paragraph in paragraphs(statement))
    assert all(phrase in told for phrase in words), told
    assert "0 >= 0" not in told


def test_a_cyclic_sum_is_typeset():
    told = paragraphs("a^3 + b^3 + c^3 >= a^2*b + b^2*c + c^2*a for a >= 0, b >= 0, c >= 0")
    formulas = [piece.latex for paragraph in told for piece in paragraph.pieces if isinstance(piece, Formula)]
    assert any(latex.startswith(r"\sum_{\mathrm{cyc}}") for latex in formulas)
