"""The automatic search: one statement or more for each kind of move, each proof replayed by the kernel."""

import subprocess
import sys

import pytest

from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.points import judge
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.lemmas.pinsker import pinsker
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement

STEPS = 600
PATIENCE = 600  # seconds; the steps are what ends a search here

KINDS = {
    "faces": "kl(p, q) >= 2*(p - q)^2 for 0 <= p <= 1, 0 < q < 1",
    "a limit as anchor": "(1 + 1/n)^n < e for n > 0",
    "a symbolic exponent in a limit": "ln(x) <= x^a/(a*e) for x > 0, a > 0",
    "least at an end": "exp(lam*x) <= 1 + (exp(lam) - 1)*x for 0 <= x <= 1",
    "a zero of high order": "cosh(x) < (sinh(x)/x)^3 for x > 0",
    "a dominant term": "exp(x) <= x + exp(0.557409327322*x^2)",
    "a tuning": "g^H/(1 - g) <= eps for 0 < g < 1, 0 < eps < 1, H >= ln(1/(eps*(1 - g)))/(1 - g)",
    "an equation": "x*y <= 1/4 for x + y == 1",
    "a curved equation": "ln(x + y) <= x for x >= 0, y >= 0, y^2 == 1 + x^2",
    "a curved hypothesis": "x <= b + a^2 + a*sqrt(b) for a >= 0, b >= 0, x >= 0, x <= a*sqrt(x) + b",
    "squares": "(a*c + b*d)^2 <= (a^2 + b^2)*(c^2 + d^2)",
    "roots": "(a + b + c)/3 >= (a*b*c)^(1/3) for a > 0, b > 0, c > 0",
    "scaling": "a/x + b*x^2 >= 3/2^(2/3)*a^(2/3)*b^(1/3) for a > 0, b > 0, x > 0",
    "either branch": "x <= max(2*b, (2*a)^(1/(1 - p))) for a > 0, b > 0, 0 < p < 1, x > 0, x <= a*x^p + b",
    "floors": "floor(x) + floor(y) <= floor(x + y)",
    "the gap between integers": "n^2 >= n for n integer",
    "alternating signs": "(1 + (-1)^T)/2 <= 1 for T integer",
    "the factorial recurrence": "binomial(N - 1, s - 1)/binomial(N, s) == s/N for N integer, s integer, 1 <= s <= N",
    "Stirling's series": "factorial(n) >= sqrt(2*pi*n)*(n/e)^n for n integer, n >= 1",
    "a tail of erfc": "erfc(x) <= exp(-x^2)/(x*sqrt(pi)) for x > 0",
    "a period": "abs(sin(x) + sin(2*x)/2) <= 1.3",
    "a constant function": "atan(x) + atan(1/x) == pi/2 for x > 0",
    "a Taylor form": "abs(exp(x) - 1 - x - x^2/2 - x^3/6 - x^4/24) <= 9*10^(-13) for -0.01 <= x <= 0.01",
    "a box": "sin(x*y) + cos(y + z) - x*z/10 < 2.2 for -1 <= x <= 1, -1 <= y <= 1, -1 <= z <= 1",
    "a passenger": "p <= q + sqrt(kl(p, q)) for 0 <= p <= 1, 0 < q < 1, p - q <= sqrt(kl(p, q))",
    "the domain of a hypothesis": "b >= 0 for rel_entr(a, b) <= 1",
    "the extended reals": "kl(p, q) >= 0 for 0 <= p <= 1, 0 <= q <= 1, extended",
    "sharp factors": "binomial(n, k) <= sqrt(n/(2*pi*k*(n - k)))*exp(n*h(k/n)) for n integer, k integer, 0 < k < n",
    "neighbours": "factorial(n)/(factorial(n - k)*n^k) <= exp(-k*(k - 1)/(2*n)) for n integer, k integer, 1 <= k <= n",
    "remainders": "binomial(n, floor(n/2)) >= 2^n/sqrt(2*n + 2) for n integer, n >= 1",
    "a hypothesis used up": "x >= a*ln(x) for a > 0, x > 0, x >= 2*a*ln(a)",
    "outcome by outcome": "h((p + q)/2) - (h(p) + h(q))/2 <= (kl(p, q) + kl(q, p))/8 for 0 < p < 1, 0 < q < 1",
    "logarithms of surds": "ln(3 + 2*sqrt(2)) + 2*ln(sqrt(2) - 1) == 0",
    "entries as unknowns": "p[1]^2 + p[2]^2 >= 2*p[1]*p[2]",
}


def replayed(text, aim="statement", lemmas=None):
    statement = read_statement(text)
    attempt = prove(statement, lemmas, seconds=PATIENCE, aim=aim, steps=STEPS)
    assert attempt.proof is not None, show(attempt.open_goal.conclusion)
    return check_proof(goals_of(statement, aim), attempt.proof, lemmas or {}).uses


@pytest.mark.parametrize("kind", KINDS)
def test_it_proves(kind):
    assert replayed(KINDS[kind]) == frozenset()


@pytest.mark.parametrize(
    "text", ["x > 5 for x > 2, x^2 < 4", "n > m for n integer, m integer, 2*n == 2*m + 1", "x > 0 for exp(x) < x"]
)
def test_it_proves_that_no_point_meets_the_conditions(text):
    assert replayed(text, "vacuous") == frozenset()


@pytest.mark.parametrize(
    "text",
    [
        "cbrt(x)^3 == x",
        "cbrt(x) < cbrt(y) for x < y",
        "cbrt(1 + x) <= 1 + x/3 for x >= -9",
        "Phi(x) + Phi(-x) == 1",
        "x <= y for Phi(x) <= Phi(y)",
        "1 - Phi(x) <= exp(-x^2/2)/2 for x >= 0",
    ],
)
def test_a_defined_function_needs_no_move_of_its_own(text):
    statement = read_statement(text)
    assert check_proof(goals_of(statement), prove(statement, seconds=PATIENCE, steps=STEPS).proof, {}).roots


def test_it_proves_a_statement_wherever_it_is_defined():
    assert replayed("x*ln(x) >= x - 1", "wherever-defined") == frozenset()


def test_it_uses_a_lemma_that_it_is_handed():
    text = "abs(p - q) <= sqrt(K/2) for 0 <= p <= 1, 0 < q < 1, kl(p, q) <= K"
    assert replayed(text, lemmas={"pinsker": pinsker.statement}) == {"pinsker"}


def test_a_false_statement_leaves_suspects_that_refute_it():
    statement = read_statement("ln(x) <= x/3 for x > 0")
    attempt = prove(statement, seconds=PATIENCE, steps=STEPS)
    assert attempt.proof is None
    assert {judge(statement, point).outcome for point in attempt.suspects} == {"violated"}


def test_a_search_that_runs_out_of_steps_names_an_open_goal():
    attempt = prove(read_statement("x^y + y^x > 1 for x > 0, y > 0"), seconds=PATIENCE, steps=3)
    assert attempt.proof is None
    assert attempt.open_goal.conclusion.free


def outline(proof: Proof):
    return f"{proof.rule}{proof.arguments}[{', '.join(map(outline, proof.children))}]"


def test_a_proof_does_not_depend_on_what_was_searched_before():
    text = KINDS["a tuning"]
    for other in ("roots", "faces", "scaling"):
        replayed(KINDS[other])
    here = outline(prove(read_statement(text), seconds=PATIENCE).proof)
    script = (
        f"from tests.prove.test_search import *; print(outline(prove(read_statement({text!r}), seconds=600).proof))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == here


def test_a_last_step_that_is_only_hoped_to_be_evident_is_put_to_the_kernel():
    conditions = "k integer, m integer, k >= 0, m >= 0, 3/20 < c, 2/3*k <= m, k > 0"
    statement = read_statement(f"exp(-240/3200*(c*m^2/k)) <= exp(-(1/200)*k) for {conditions}")
    proof = prove(statement, seconds=120).proof
    assert check_proof(goals_of(statement), proof, {}).left


@pytest.mark.parametrize(
    "text", ["s <= 1 for s^2 + c^2 == 1", "x*y <= 2 for x^2 + 4*y^2 <= 4", "exp(x) + y < 6 for x^2 + y^2 == 2"]
)
def test_a_sum_of_squares_confines_its_variables(text):
    statement = read_statement(text)
    assert check_proof(goals_of(statement), prove(statement, seconds=120, steps=40).proof, {}).left
