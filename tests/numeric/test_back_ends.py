"""The three arithmetics know the same functions, and agree on their values and on where they have none."""

import math
from itertools import product

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from mpmath import mp

from proofcheck.kernel.language.operators import OPERATORS, REAL
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, Term, bind, call, rational, relation, variable
from proofcheck.kernel.points import judge
from proofcheck.numeric.driver import Driver
from proofcheck.numeric.program import Program, run
from proofcheck.numeric.with_arb import ARB, constant
from proofcheck.numeric.with_mpmath import MPMATH
from proofcheck.numeric.with_numpy import NUMPY
from proofcheck.prove.samples import Table
from proofcheck.syntax import read_term

FUNCTIONS = {name: op.arity for name, op in OPERATORS.items() if op.is_function and op.in_claims}
ARITIES = FUNCTIONS | dict.fromkeys(["add", "sub", "mul", "div", "pow"], 2) | {"neg": 1}
VALUES = [fmpq(-5, 2), fmpq(-1), fmpq(0), fmpq(1, 8), fmpq(3, 4), fmpq(1), fmpq(3), fmpq(29, 4)]
NAMES = ("x", "y")
X = variable("x")


def evaluate(arithmetic, term, values):
    program = Program(arithmetic)
    _, inputs = program.compile(map(variable, NAMES[: len(values)]))
    steps, (output,) = program.compile([term])
    with np.errstate(all="ignore"), mp.workdps(50), ctx.workprec(200):
        registers = program.registers(200)
        for slot, value in zip(inputs, values):
            registers[slot] = value
        run(steps, registers)
    return registers[output]


@pytest.mark.parametrize("arithmetic", [ARB, MPMATH, NUMPY], ids=["arb", "mpmath", "numpy"])
def test_an_arithmetic_has_every_primitive(arithmetic):
    primitives = {name for name, op in OPERATORS.items() if op.sort == REAL and op.scalar and not op.definition}
    assert primitives - {"variable"} <= arithmetic.keys()


@pytest.mark.parametrize("name", [name for name in ARITIES if OPERATORS[name].definition])
def test_a_defined_function_needs_no_entry(name):
    primitives = {op: function for op, function in ARB.items() if op not in OPERATORS or not OPERATORS[op].definition}
    for values in product(VALUES, repeat=ARITIES[name]):
        term = call(name, *map(rational, values))
        by_definition, direct = Driver(primitives)(term), constant(term)
        assert by_definition.is_finite() == direct.is_finite(), term
        assert not direct.is_finite() or abs(by_definition - direct) < 1e-10 * (1 + abs(direct)), term


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (call("cbrt", X - 11), -2),
        (call("Phi", X - 3), 0.5),
        (call("kl", X - 3, X - 3), math.nan),  # though its definition is 0 there
        (call("binomial", -X, 2), 6),
        (call("binomial", -X, 3), -10),
        (call("binomial", -X, 0), 1),
        (call("binomial", -X / 2, 2), 15 / 8),
        (call("binomial", X, 5), 0),
        (call("binomial", X / 2, -1), 0),
        (call("binomial", -X, -1), math.nan),
        (call("binomial", -X, rational(fmpq(1, 2))), math.nan),
        (call("lngamma", X), math.log(2)),
        (call("polygamma", 0, X), 1.5 - 0.5772156649015329),
        (call("polygamma", 1, X), math.pi**2 / 6 - 5 / 4),
        (call("polygamma", 2, X), 9 / 4 - 2 * 1.2020569031595942),
        (read_term("sum(i in 1..3, sum(j in i..3, x^j))"), 3 + 2 * 9 + 3 * 27),
        (bind("prod", "i", call("range", 1, 3), X + variable("i")), 4 * 5 * 6),
        (bind("prod", "i", call("range", 1, 0), X), 1),
        (read_term("sum(i in 1..0, ln(-x))"), 0),
        (read_term("sum(i in 1..10^9, x)"), math.nan),
    ],
    ids=lambda value: show(value) if isinstance(value, Term) else "",
)
def test_values_where_x_is_3(term, value):
    rough, _ = evaluate(NUMPY, term, [(np.array([3.0]), np.float64(0))])
    found = [np.ravel(rough)[0], evaluate(ARB, term, [arb(3)]), evaluate(MPMATH, term, [mp.mpf(3)])]
    found += Table({X: [arb(3)]}, 1)(term)
    assert list(map(float, found)) == pytest.approx([value] * 4, nan_ok=True)


@pytest.mark.parametrize("name", ARITIES)
def test_the_back_ends_agree_with_each_other_and_with_the_kernel_on_domains(name):
    term = call(name, *map(variable, NAMES[: ARITIES[name]]))
    for values in product(VALUES, repeat=ARITIES[name]):
        ball = evaluate(ARB, term, list(map(arb, values)))
        precise = evaluate(MPMATH, term, [mp.mpf(int(value.p)) / int(value.q) for value in values])
        rough, error = evaluate(NUMPY, term, [(np.array([float(value)]), np.float64(0)) for value in values])
        closed = call(name, *map(rational, values))
        outcome = judge(Statement(relation(call("abs", closed), ">", -1)), {}).outcome
        assert ball.is_finite() == (outcome == "holds"), closed
        if ball.is_finite():
            assert float(precise) == pytest.approx(float(ball), rel=1e-14, abs=1e-40), closed
            assert not abs(rough[0] - float(ball)) > np.max(error) + 2e-16 * abs(rough[0]), closed
            assert np.isfinite(rough[0]) or name == "binomial" and min(*values, values[0] - values[1]) <= -1, closed
        else:
            assert mp.isnan(precise), closed


@pytest.mark.parametrize("name", ARITIES)
def test_no_function_hides_an_undefined_argument(name):
    for place, other in product(range(ARITIES[name]), (0, 1, 2)):
        args = [read_term("ln(-1)") if k == place else other for k in range(ARITIES[name])]
        assert not constant(call(name, *args)).is_finite()


@pytest.mark.parametrize(
    "text", ["(1 - cos(x))/x^2", "sqrt(1 + x) - 1", "ln(1 + x) - x", "kl(1/2 + x, 1/2)", "(1 + x)^(1/x)", "exp(x) - 1"]
)
def test_the_error_bound_covers_cancellation(text):
    term, points = read_term(text), 10.0 ** np.linspace(-12, -1, 200)
    rough, error = evaluate(NUMPY, term, [(points, np.float64(0))])
    exact = np.array([float(evaluate(ARB, term, [arb(x)])) for x in points])
    assert (abs(rough - exact) <= error + 2e-16 * abs(exact)).all()
    assert error[-1] < 1e-12
