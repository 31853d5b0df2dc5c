"""The three arithmetics know the same functions, and agree on their values and on where they have none."""

import math
from itertools import product

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from mpmath import mp

from proofcheck.kernel.language.functions import DEFINITIONS
from proofcheck.kernel.language.terms import FUNCTIONS, PROOF_FUNCTIONS, Statement, call, rational, relation, variable
from proofcheck.kernel.points import judge
from proofcheck.numeric.program import Program, run
from proofcheck.numeric.with_arb import BALLS, constant
from proofcheck.numeric.with_mpmath import PRECISE
from proofcheck.numeric.with_numpy import FLOATS
from proofcheck.syntax import read_term

ARITIES = FUNCTIONS | dict.fromkeys(["add", "sub", "mul", "div", "pow"], 2) | {"neg": 1}
VALUES = [fmpq(-5, 2), fmpq(-1), fmpq(0), fmpq(1, 8), fmpq(3, 4), fmpq(1), fmpq(3), fmpq(29, 4)]
NAMES = ("x", "y")
X = variable("x")


def evaluate(table, term, values):
    program = Program(table)
    _, inputs = program.compile(map(variable, NAMES[: len(values)]))
    steps, (output,) = program.compile([term])
    with np.errstate(all="ignore"), mp.workdps(50), ctx.workprec(200):
        registers = program.registers(200)
        for slot, value in zip(inputs, values):
            registers[slot] = value
        run(steps, registers)
    return registers[output]


def test_the_tables_are_in_step_with_the_language():
    everything = {*ARITIES, *PROOF_FUNCTIONS, "number", "pi", "e"}
    assert BALLS.keys() == PRECISE.keys() == everything
    assert FLOATS.keys() <= everything <= FLOATS.keys() | DEFINITIONS.keys()


@pytest.mark.parametrize("name", ARITIES)
def test_the_back_ends_agree_with_each_other_and_with_the_kernel_on_domains(name):
    term = call(name, *map(variable, NAMES[: ARITIES[name]]))
    for values in product(VALUES, repeat=ARITIES[name]):
        ball = evaluate(BALLS, term, list(map(arb, values)))
        precise = evaluate(PRECISE, term, [mp.mpf(int(value.p)) / int(value.q) for value in values])
        rough, error = evaluate(FLOATS, term, [(np.array([float(value)]), np.float64(0)) for value in values])
        closed = call(name, *map(rational, values))
        outcome = judge(Statement(relation(call("abs", closed), ">", -1)), {}).outcome
        assert ball.is_finite() == (outcome == "holds"), closed
        if ball.is_finite():
            assert float(precise) == pytest.approx(float(ball), rel=1e-14, abs=1e-40), closed
            assert not abs(rough[0] - float(ball)) > np.max(error) + 2e-16 * abs(rough[0]), closed
            assert np.isfinite(rough[0]) or name == "binomial" and min(*values, values[0] - values[1]) <= -1, closed
        else:
            assert mp.isnan(precise), closed


@pytest.mark.parametrize(
    ("term", "value"), [(call("lngamma", X), math.log(2)), (call("polygamma", 1, X), math.pi**2 / 6 - 5 / 4)]
)
def test_the_functions_that_arise_in_proofs(term, value):
    rough, _ = evaluate(FLOATS, term, [(np.array([3.0]), np.float64(0))])
    values = [rough[0], float(evaluate(BALLS, term, [arb(3)])), float(evaluate(PRECISE, term, [mp.mpf(3)]))]
    assert values == pytest.approx([value] * 3)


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
    rough, error = evaluate(FLOATS, term, [(points, np.float64(0))])
    exact = np.array([float(evaluate(BALLS, term, [arb(x)])) for x in points])
    assert (abs(rough - exact) <= error + 2e-16 * abs(exact)).all()
    assert error[-1] < 1e-12
