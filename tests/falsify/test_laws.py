"""Candidates, where a condition or a law leaves something to be proved at the point."""

import math

import pytest

from proofcheck.falsify.laws import candidates
from proofcheck.falsify.proposals import proposals
from proofcheck.kernel.language.printer import show
from proofcheck.numeric.grids import rough_value
from proofcheck.syntax import read_statement, read_term
from tests.falsify.test_attack import SECONDS, spelled

NORMAL = "Z random, Z ~ Normal(0, 1)"
SUB_GAUSSIAN = "X random, s > 0, t > 0, all(l in (-oo, oo), E(exp(l*X)) <= exp(l^2*s^2/2))"


def first(text, outcome):
    found = (it for it in candidates(read_statement(text), 0, SECONDS) if it.outcome == outcome)
    return next((spelled(candidate.point) for candidate in found), None)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (f"P(Z >= t) <= exp(-t^2) for {NORMAL}, t >= 0", {"t": "2", "Z": "Normal(0, 1)"}),
        ("E(X) == r for X random, X ~ Exponential(r), r > 0", {"X": "Exponential(1/2)"}),
        ("E(X^2) == m^2 for X random, X ~ Poisson(m)", {"X": "Poisson(1)"}),
        (
            "E(max(U, V)) == 3/4 for U random, V random, independent(U, V), U ~ V, V ~ Uniform(0, 1)",
            {"U": "Uniform(0, 1)", "V": "Uniform(0, 1)"},
        ),
        ("E(X) == integral(t in (0, oo), P(X > t)) for X random", {"X[2]": "-1"}),
        (f"P(X >= t) <= exp(-t^2/s^2) for {SUB_GAUSSIAN}", {"Ω": "2", "X[1]": "1", "X[2]": "-1", "s": "1"}),
    ],
)
def test_a_violation_is_proposed(text, values):
    assert values.items() <= first(text, "violated").items()


@pytest.mark.parametrize(
    "text", [f"P(Z >= t) <= exp(-t^2/2) for {NORMAL}, t >= 0", f"P(X >= t) <= exp(-t^2/(2*s^2)) for {SUB_GAUSSIAN}"]
)
def test_a_true_statement_has_examples_only(text):
    assert first(text, "admissible") and first(text, "violated") is None


def test_an_endless_family_is_given_by_a_formula():
    assert first("E(X[t]) > 0 for X random, all(s in 1..oo, X[s] >= 2), t in 1..oo", "admissible")["X[i0, i1]"] == "2"


def test_an_example_keeps_the_means_finite():
    example = first("E(exp(l*X)) >= 1 + l for X random, X ~ Exponential(1)", "admissible")
    assert rough_value(read_term(example["l"]))[0] < 1


def test_the_other_unknowns_are_found_once_a_function_is_a_formula():
    statement = read_statement("f(x - 3*grad(f, x)/L) <= f(x) for f function, smooth(f, L), L > 1")
    (found,) = proposals(statement, {"f[u]": read_term("L*u^2/2"), "∇f[u]": read_term("L*u")}, 0, SECONDS, False)
    assert found.outcome == "violated" and show(found.point["∇f[u]"]) == "2*u"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("integral(x in (-oo, oo), ind(x >= 1)*exp(-x^2/2))/sqrt(2*pi)", math.erfc(0.5**0.5) / 2),
        ("integral(x in (0, oo), integral(y in (0, x), exp(-x)*y))", 1),
        ("integral(x in (-oo, 0), exp(x))", 1),
        ("sum(k in 0..oo, 2^k/factorial(k))", math.exp(2)),
    ],
)
def test_quadrature_is_roughly_right(text, value):
    assert rough_value(read_term(text))[0] == pytest.approx(value, rel=0.005)


def test_quadrature_gives_no_value_to_what_grows():
    assert math.isnan(rough_value(read_term("integral(x in (0, oo), exp(x/10))"))[0])
