import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import call, relation, substitute
from proofcheck.kernel.replay import goals_of
from proofcheck.numeric.with_arb import constant
from proofcheck.symbolic.presentation import balanced, factored, shortest
from proofcheck.symbolic.simplify import collected
from proofcheck.syntax import read_statement
from tests.report.proofs import condition, term

CONTEXT = goals_of(read_statement("p > 0 for 0 < p < 1, 0 < q < 1"))[0].context
POINT = {"p": term("2/7"), "q": term("5/11")}

LEAVES = "p q 0 1 2 3/4 0.84 e 1-p 1-q sqrt(p) ln(q) ln(1-p) exp(p) exp(-q)"
TERMS = st.recursive(
    st.sampled_from(LEAVES.split()).map(term),
    lambda inner: st.one_of(
        st.builds(call, st.sampled_from(["add", "sub", "mul", "div"]), inner, inner),
        st.builds(call, st.just("pow"), inner, st.sampled_from([-2, -1, 0, 2, 3])),
        st.builds(call, st.just("neg"), inner),
    ),
    max_leaves=8,
)


def value(expression):
    return constant(substitute(expression, POINT))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(TERMS)
def test_no_rewriting_changes_a_value(expression):
    if (before := value(expression)).is_finite():
        for form in (collected(expression), shortest(expression, CONTEXT), factored(expression, CONTEXT)):
            assert value(form).is_finite() and value(form).overlaps(before), show(form)
        link = balanced(relation(expression, "<", 0))
        gap = value(link.args[0] - link.args[1]) * (1 if link.label == ("<",) else -1)
        assert (gap < 0, gap > 0) == (before < 0, before > 0)


@pytest.mark.parametrize(
    ("expanded", "written"),
    [
        ("(4*p^2 - 4*p + 1)/(p - p^2)", "(2*p - 1)^2/(p*(1 - p))"),
        ("p*ln(p) - p*ln(q)", "p*ln(p/q)"),
        ("2*(exp(p)*exp(q)) + 0*q", "2*exp(p + q)"),
        ("sqrt(p)/(2*p)", "1/(2*sqrt(p))"),
    ],
)
def test_normal_forms_are_written_as_by_hand(expanded, written):
    assert show(shortest(term(expanded), CONTEXT)) == written


@pytest.mark.parametrize(
    ("split", "case"), [("q - p < 0", "q < p"), ("1 - 2*p >= 0", "p <= 1/2"), ("p + 1 > 0", "p > -1")]
)
def test_a_case_compares_a_variable(split, case):
    assert show(balanced(condition(split))) == case
