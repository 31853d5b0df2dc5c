"""Each record against the oracle, which knows the functions for itself."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language import functions
from proofcheck.kernel.language.functions import (
    definition,
    domain_conditions,
    exact_values,
    open_range,
    slope,
    smooth_form,
)
from proofcheck.kernel.language.operators import OPERATORS
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term, call, relation, variable
from proofcheck.kernel.points import judge
from tests.kernel.writing import left_by, t
from tests.soundness import oracle
from tests.soundness.numerics import check_slope, value_or_none

X, Y = variable("x"), variable("y")
VALUES = [Fraction(text) for text in "-8 -2 -1 -1/3 0 1/4 2/3 1 3/2 3".split()]  # noqa: SIM905
FUNCTIONS = [name for name, operator in OPERATORS.items() if operator.is_function]


def applied(name):
    """The function with x as its last argument."""
    return call(name, *[2 if name == "polygamma" else Y, X][-OPERATORS[name].arity :])


def agrees(term, at):
    value = value_or_none(term, at)
    within_domain = all(oracle.holds(condition, at) for condition in domain_conditions(term))
    assert value is None or within_domain
    if (defining := definition(term)) and within_domain:
        same = value_or_none(defining, at)
        assert (value is None) == (same is None) and (value is None or not oracle.differ(value, same))
    if (form := smooth_form(term)) and (same := value_or_none(form, at)) is not None:
        assert value is not None and not oracle.differ(value, same)
    if (derivative := slope(term)) and value is not None and (rate := value_or_none(derivative, at)) is not None:
        check_slope(term, rate, at)
    for side, end in zip((1, -1), open_range(term.op)):
        assert end is None or oracle.sign(oracle.value(term - end, at)) == side


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_records_formulas_are_right(name):
    term, judged = applied(name), 0
    for x, y in product(VALUES, VALUES if "y" in term.free else [0]):
        with suppress(oracle.Unsure):
            agrees(term, {"x": x, "y": y})
            judged += 1
    assert judged >= 8


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if OPERATORS[name].direction])
def test_a_monotone_function_is_so_and_has_its_exact_values(name):
    values = [value for x in VALUES if (value := value_or_none(applied(name), {"x": x})) is not None]
    assert {oracle.sign(oracle.sub(b, a)) for a, b in zip(values, values[1:])} == {OPERATORS[name].direction}
    for x, exact in exact_values(name):
        assert not oracle.differ(oracle.value(call(name, x), {}), oracle.value(exact, {}))


def test_a_formula_must_print_back_as_it_is_written():
    with pytest.raises(Rejected):
        functions._formula("x^2^3")


def test_the_records_are_read_only():
    with pytest.raises(TypeError):
        OPERATORS["ln"] = OPERATORS["exp"]
    with pytest.raises(AttributeError):
        OPERATORS["ln"].domain = ()


@pytest.mark.parametrize(
    ("name", "argument", "sign", "value"),
    [
        ("cbrt", "-8", "==", "-2"),
        ("cbrt", "0", "==", "0"),
        ("cbrt", "27/8", "==", "3/2"),
        ("cbrt", "-2", "==", "-2^(1/3)"),
        ("cbrt", "-exp(-900)", "<", "0"),
        ("Phi", "0", "==", "1/2"),
        ("Phi", "1.96", ">", "0.975"),
        ("Phi", "1.959", "<", "0.975"),
        ("Phi", "-40", ">", "0"),
    ],
)
def test_defined_functions_are_decided_at_a_point(name, argument, sign, value):
    assert judge(Statement(relation(call(name, t(argument)), sign, t(value))), {}).outcome == "holds"


def test_a_monotone_defined_function_serves_the_rule_increasing():
    assert left_by("x > y", "increasing", "cbrt", X, Y) == ["show x - y == x - y", "show cbrt(x) > cbrt(y)"]


@pytest.mark.parametrize("name", ["Phi", "cbrt"])
def test_a_functions_name_may_also_name_a_variable_or_a_family(name):
    assert show(variable(name) + Term("entry", (X,), name) + call(name, X)) == f"{name} + {name}[x] + {name}(x)"
