import pytest

from proofcheck.kernel.language.printer import show
from proofcheck.numeric.closed_forms import closed_forms
from proofcheck.numeric.numbers import roundings
from proofcheck.numeric.with_arb import constant
from proofcheck.syntax import read_term

FORMS = ["4/9", "-sqrt(2)", "4*ln(2)", "e - 2", "e/(e - 1)", "sqrt(2*pi)", "(1 + sqrt(5))/4", "3/2^(2/3)", "65*pi/2"]


@pytest.mark.parametrize("text", FORMS)
def test_a_closed_form_is_recognised(text):
    assert show(closed_forms(constant(read_term(text)), 30)[0]) == text


@pytest.mark.parametrize("text", ["sin(1) + erf(2)", "1/2 + 10^(-20)*sin(1)", "gamma(1/7)"])
def test_no_closed_form_is_invented(text):
    assert closed_forms(constant(read_term(text)), 30) == []


def test_roundings_are_written_as_people_write_them():
    texts = {"pi": ["3.14", "3.15"], "-exp(-100)": ["-372*10^(-46)", "-373*10^(-46)"], "10^700 + 1": ["10^700"]}
    for text, expected in texts.items():
        assert list(map(show, roundings(constant(read_term(text), 4000), 3)))[: len(expected)] == expected
