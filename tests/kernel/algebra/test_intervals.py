from fractions import Fraction

import pytest
from flint import arb, ctx

from proofcheck.kernel.algebra.intervals import INF, Encloser, Unclear
from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import call
from tests.kernel.writing import t
from tests.soundness.numerics import encloses, value_or_none
from tests.soundness.oracle import Unsure

X, Y = t("x"), t("y")
MARKS = [Fraction(mark) for mark in (-3, -1, -0.5, 0, 0.25, 1, 1.5, 2, 100)]
TERMS = [
    f"x^{10**20}",
    *("polygamma[0, x]", "polygamma[1, x]", "polygamma[2, x]", "1/x", "-x", "x^0", "x^2", "x^3", "x^-1"),
    *("x^-2", "x^(1/3)", "x^(-1/2)", "x^(1 + 1)", "x^x", "0^x", "(-2)^x", "x*(x - 1)", "(x - 1)*exp(x)", "exp(x)*x"),
    *("binomial(x, 2)", "binomial(2, x)", "kl(x, 1/2)", "kl(1/2, x)", "rel_entr(0, x)", "rel_entr(x, x)", "min(x, 1)"),
    *("binomial(x, 0)", "binomial(x, 3)", "binomial(x, -1)", "binomial(-3, x)", "binomial(x, x)", "binomial(x, 1/2)"),
]
UNARY = [call(name, X) for name, operator in OPERATORS.items() if operator.arity == 1]


@pytest.mark.parametrize("term", UNARY + list(map(t, TERMS)), ids=show)
def test_an_enclosure_holds_every_value_and_shows_definedness(term):
    values = {}
    for mark in MARKS:
        try:
            values[mark] = value_or_none(term, {"x": mark})
        except Unsure:
            continue
    ends = [-INF, *(arb(float(mark)) for mark in MARKS), INF]
    for low, high in [(a, b) for a in ends[:-1] for b in ends[1:] if a <= b]:
        inside = [value for mark, value in values.items() if low <= float(mark) <= high]
        loose = Encloser({X: (low, high)}, where_defined=True)(term)
        assert all(value is None or encloses(loose, value) for value in inside), (low, high)
        try:
            strict = Encloser({X: (low, high)})(term)
        except Unclear:
            continue
        assert all(value is not None and encloses(strict, value) for value in inside), (low, high)


@pytest.mark.parametrize("text", ["p[1]", "sum(i in 1..2, i)", "0*ln(-1)", "ln(-1)^0"])
def test_what_arb_would_pass_over_is_unclear(text):
    with pytest.raises(Unclear):
        Encloser({})(t(text))


@pytest.mark.parametrize("text", ["erfc(10^8)", "erfc(-10^8)", "exp(-10^30)", "gamma(10^9)", "sqrt(2)", "2^(2^70)"])
def test_far_out_values_keep_their_sign(text):
    with ctx.workprec(128):
        assert Encloser({})(t(text))[0] > 0


@pytest.mark.parametrize(
    ("term", "box", "expected"),
    [
        (call("cbrt", X), (-27, 27), (-3, 3)),
        (call("cbrt", X), (0, 0), (0, 0)),
        (call("Phi", X), (0, INF), (0.5, 1)),
        (t("binomial(x, 2)"), (-3, -2), (3, 6)),
    ],
)
def test_enclosures_are_tight_and_show_definedness(term, box, expected):
    found = Encloser({X: tuple(map(arb, box))})(term)
    assert list(map(float, found)) == pytest.approx(expected)
