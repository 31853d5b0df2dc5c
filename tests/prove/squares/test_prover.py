"""The prover of polynomial inequalities by itself, with no help from the other moves. Every proof is replayed."""

import random

import pytest

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.terms import deep_recursion
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.engine import Search
from proofcheck.prove.squares.prover import prove_polynomial
from proofcheck.syntax import read_statement

POSITIVE, NON_NEGATIVE = "a > 0, b > 0, c > 0", "a >= 0, b >= 0, c >= 0"


def is_proved(text, effort, search=None):
    goals, search = goals_of(read_statement(text)), search or Search({}, 120)
    with deep_recursion():
        proofs = [prove_polynomial(goal, search, effort) for goal in goals]
    return all(proofs) and check_proof(goals, Proof("links", (), tuple(proofs)), {}) is not None


WITHOUT_A_SOLVER = {
    "completed squares": "2*x^2 + 3*y^2 + 5*z^2 + 1 >= 2*x*y - 4*y*z + z",
    "weighted means": f"3*a^5 + b^5 + c^5 >= 5*a^3*b*c for {POSITIVE}",
    "a cube's factor that is not plain": f"(a^3 + b^3 + c^3)/(a^3 + b^3 + 2*c^3) <= 1 for {POSITIVE}",
    "Schur of degree five": f"a^3*(a - b)*(a - c) + b^3*(b - a)*(b - c) + c^3*(c - a)*(c - b) >= 0 for {NON_NEGATIVE}",
    "Chebyshev": "3*(a*x + b*y + c*z) >= (a + b + c)*(x + y + z) for a >= b >= c, x >= y >= z",
    "Euler's R >= 2r": "a*b*c >= (a + b - c)*(b + c - a)*(c + a - b) for a + b > c, b + c > a, c + a > b",
    "a sum that is given": f"a*b + b*c + c*a >= 3*a*b*c/2 for {NON_NEGATIVE}, a + b + c == 6",
    "an even power of 1 that is given": f"a^4 + b^4 + c^4 >= 12 for {POSITIVE}, a*b + b*c + c*a == 6",
    "a denominator that the equation keeps positive": f"a/(7 - a) <= 6 for {NON_NEGATIVE}, a + b + c == 6",
    "a denominator of either sign": "(a^2 + b^2)/(a - b)^2 >= 1/2 for a != b",
    "Hlawka on the line": "abs(a) + abs(b) + abs(c) + abs(a + b + c) >= abs(a + b) + abs(b + c) + abs(c + a)",
    "extrema": "max(a, b)*min(a, b) <= (a + b)^2/4",
    "one root": f"a + b + c <= sqrt(3*(a^2 + b^2 + c^2)) for {POSITIVE}",
    "a root of a product": f"a*b + b*c + c*a >= sqrt(3*a*b*c*(a + b + c)) for {POSITIVE}",
    "strictly": f"a^2 + b^2 + c^2 > a*b + b*c for {POSITIVE}",
}
WITH_ONE = {
    "Weitzenboeck": "(a^2 + b^2 + c^2)^2 >= 3*(a + b + c)*(a + b - c)*(b + c - a)*(c + a - b)",
    "Choi and Lam's form, which needs a multiplier": "x^4*y^2 + y^4*z^2 + z^4*x^2 >= 3*x^2*y^2*z^2",
    "Robinson's form": "x^6 + y^6 + z^6 + 3*x^2*y^2*z^2 >= x^4*(y^2 + z^2) + y^4*(z^2 + x^2) + z^4*(x^2 + y^2)",
    "zeros at a cubic irrational": "(x^3 - 2*y^3)^2 + x^2*z^4 + y^4*z^2 >= 2*x*y^2*z^3",
    "an irrational constant": "x*y + y*z <= (x^2 + y^2 + z^2)/sqrt(2)",
    "a zero off the grid": "a + b + 343/(a*b) >= 21 for a > 0, b > 0",
    "a product that is a cube": f"a^2/b + b^2/c + c^2/a >= 6 for {POSITIVE}, a*b*c == 8",
    "a product that is no cube": f"a^3 + b^3 + c^3 + a*b >= 15 + 5/c for {NON_NEGATIVE}, a*b*c == 5",
    "slack in a product": f"a^7 + b^7 + c^7 >= a^4 + b^4 + c^4 for {POSITIVE}, a*b*c >= 1",
    "a ball": "x*y*z <= 8 for x^2 + y^2 + z^2 <= 12",
    "a box": "x*(1 - y) + y*(1 - z) + z*(1 - x) <= 1 for 0 <= x <= 1, 0 <= y <= 1, 0 <= z <= 1",
    "two equations": "z <= 2 for x + y + z == 0, x^2 + y^2 + z^2 == 6",
    "a factor that the equation makes 0": "x*(y + 3) >= 0 for x >= 0, x*y == 0",
    "strictly, for a reason of its own on each face": f"a + b*c > 0 for {NON_NEGATIVE}, a*b + b*c + c*a == 2",
    "conditions that cannot hold": "0 > 0 for x^2 + y^2 <= 1, x*y >= 1",
    "Shapiro for five": "a/(b + c) + b/(c + d) + c/(d + f) + d/(f + a) + f/(a + b) >= 5/2"
    f" for {POSITIVE}, d > 0, f > 0",
}


@pytest.mark.parametrize("name", WITHOUT_A_SOLVER)
def test_it_is_proved_with_exact_arithmetic_alone(name):
    assert is_proved(WITHOUT_A_SOLVER[name], 0)


@pytest.mark.parametrize("name", WITH_ONE)
def test_it_is_proved_with_a_solver(name):
    assert is_proved(WITH_ONE[name], 2)


@pytest.mark.parametrize(
    "text",
    [
        "x^4*y^2 + y^4*z^2 + z^4*x^2 > 3*x^2*y^2*z^2",
        "(x^3 - 2*y^3)^2 >= (x^6 + y^6)/10^15",  # it fails only next to an irrational point
        "x*y + y*z <= 0.707106781186547*(x^2 + y^2 + z^2)",
        "a + b + 343/(a*b) > 21 for a > 0, b > 0",
        f"a^7 + b^7 + c^7 >= a^4 + b^4 + c^4 for {POSITIVE}, a*b*c <= 1",
        "z < 2 for x + y + z == 0, x^2 + y^2 + z^2 == 6",
        "(a^2 + b^2)/(a - b)^2 >= 1/2",
        f"a + b*c > 0 for {NON_NEGATIVE}",
    ],
)
def test_a_false_or_undefined_neighbour_is_not_proved(text):
    assert not is_proved(text, 1)


def test_sums_of_random_squares_times_the_conditions_are_found_again():
    chance = random.Random(0)

    def polynomial(degree):
        terms = ["*".join([f"({chance.randint(-3, 3)})", *chance.choices("xyz", k=degree)]) for _ in range(2)]
        return f"({' + '.join(terms)} + {chance.randint(1, 3)})"

    for _ in range(12):
        side, equation = polynomial(2), polynomial(chance.choice([1, 2]))
        gap = f"{polynomial(2)}^2 + x*{polynomial(1)}^2 + {side}*{polynomial(1)}^2 + {equation}*{polynomial(2)}"
        text = f"{gap} >= 0 for x >= 0, {side} >= 0, {equation} == 0"
        assert is_proved(text, 2), text


@pytest.mark.parametrize(
    "text",
    [
        "(" + " + ".join(f"x_{k}^2" for k in range(14)) + ")^2 >= x_0*x_1*x_2*x_13",
        "a^90 + b^90 + c^90 >= a^45*b^44*c",
        "(a^2 + b^2 + c^2 + d^2 + f^2 + 1)^6 >= a^3*b^2*c*d*f + a*b^9",
    ],
)
def test_past_the_limits_it_refuses_after_little_work(text):
    search = Search({}, 120)
    assert not is_proved(text, 3, search)
    assert search.spent < 60


def test_numbers_too_large_for_floats_are_no_fault():
    assert not is_proved("10^400*x^6 + y^6 + 1 >= 10^390*x^3*y^2*z", 1)
