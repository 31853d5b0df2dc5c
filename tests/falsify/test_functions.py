"""Examples and counterexamples in which a function is given by a formula."""

import pytest

from proofcheck.claims.claim import Claim
from proofcheck.engine.checks import confirmed
from proofcheck.engine.examination import examine
from proofcheck.engine.settings import Settings
from proofcheck.falsify.functions import SHAPES, candidates
from proofcheck.kernel.replay import goals_at
from proofcheck.prove.search import prove_goals
from proofcheck.syntax import read_statement
from tests.prove.vectors.test_vector_search import CASES, sampled

CONDITIONS = {
    "convex": "convex(f)",
    "smooth": "smooth(f, 1)",
    "lipschitz": "lipschitz(f, 1)",
    "increasing": "increasing(f)",
}


@pytest.mark.parametrize("shape", [pytest.param(s, marks=[pytest.mark.slow] * (k > 7)) for k, s in enumerate(SHAPES)])
def test_each_shape_provably_has_its_traits(shape):
    statement = read_statement("f(0) == f(0) for f function, " + ", ".join(map(CONDITIONS.get, shape.traits.split())))
    goals = goals_at(statement, {"f[u]": shape.value, "∇f[u]": shape.slope}, "admissible")
    assert prove_goals(goals, {}, 120).proof is not None


@pytest.mark.parametrize(
    "conditions",
    [
        "x vector, strongly_convex(f, mu), smooth(f, L), 0 < mu < L",
        "x vector, convex(f), lipschitz(f, G), norm(grad(f, x)) > 0",
        "x vector, x random, convex(f), E(f(x)) > 1",
        "increasing(f), f(1) > f(0)",
    ],
)
def test_the_first_candidate_is_an_example(conditions):
    statement = read_statement(f"f(x) <= f(x) + 1 for f function, {conditions}")
    first = next(candidates(statement, 0, 120))
    assert first.outcome == "admissible" and confirmed(statement, first, {}, 120)


def test_a_statement_without_functions_has_no_candidates():
    assert not list(candidates(read_statement("norm(x) < 1 for x vector"), 0, 120))


@pytest.mark.parametrize("name", sampled("false", 7))
def test_a_false_statement_is_refuted(name):
    assert examine(Claim(name, CASES[name]["statement"]), {}, Settings(120)).verdict == "refuted"
