"""The automatic search on logic, extrema, recurrences and the steps of textbook proofs."""

import json
from pathlib import Path

import pytest

from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.search import prove
from proofcheck.prove.sums.congruence import rewrite
from proofcheck.prove.sums.matching import matched, same_value
from proofcheck.prove.tactics import general_prover
from proofcheck.syntax import read_statement

LINES = (Path(__file__).parents[1] / "cases" / "steps.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["id"]: case["statement"] for case in map(json.loads, LINES)}
OUT_OF_REACH = {"affinity-cauchy", "le-cam", "maximal-mgf", "product-kl", "saddle", "ucb-count"}
SLOW = {"hedge-product-steps", "sub-range", "triangle-exchange", "ucb-triple"}  # not proved within a few seconds
NAMES = [name for name in CASES if name not in OUT_OF_REACH | SLOW]

N = "n integer, n >= 1"
FALSE = {
    "one case only": "x >= 1 for x >= 1 or x <= -1",
    "overlapping events": "ind(x > 0 or y > 0) == ind(x > 0) + ind(y > 0)",
    "an undecided indicator": "ind(ln(x) > 0) <= 1",
    "a member outside": "sum(j in 1..n, ind(j == k)*y[j]) == y[k] for n integer, k integer",
    "no terms": "max(i in 1..n, a[i]) >= min(i in 1..n, a[i]) for n integer",
    "different maximisers": f"max(i in 1..n, a[i] + b[i]) >= max(i in 1..n, a[i]) + max(i in 1..n, b[i]) for {N}",
    "no bound": "sup(x in (0, oo), x^2) >= 0",
    "a peak outside": "sup(x in (0, oo), x*t - x^2/2) == t^2/2",
    "an empty set": "size(X) >= 1 for all(x in X, p[x] > 0)",
    "unequal arguments": "f[a] == f[b] for a <= b",
    "a range that runs backwards": "sum(t in 1..3, sum(s in u..t, 1)) <= sum(t in 1..3, t - u + 1) for u integer",
    "a part too low": "a^2 + b^2 + c^2 + d^2 + f^2 > 2*(a + b + c + d + f) - 5",
    "a weak chain": "a < d for a <= b, b <= c, c <= d",
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * bool(k % 5)) for k, name in enumerate(NAMES)]
)
def test_a_true_statement_is_proved(name):
    statement = read_statement(CASES[name])
    proof = prove(statement, seconds=120).proof
    assert proof is not None
    assert check_proof(goals_of(statement), proof, {}).uses == frozenset()


@pytest.mark.parametrize("kind", FALSE)
def test_the_blind_search_proves_no_false_statement(kind):
    assert prove(read_statement(FALSE[kind]), seconds=120, blind=True, steps=10).proof is None


def sides(text):
    return read_statement(text).claim.sides


def test_spellings_differ_only_by_algebra():
    assert same_value(*sides("sum(i in 1..n + 1 - 1, exp(-(l*a[i]))) == sum(j in 1..n, exp(-l*a[j]))"))
    assert not same_value(*sides("sum(i in 1..n + 1, a[i]) == sum(j in 1..n, a[j])"))


def test_a_parameter_is_solved_for_but_takes_no_bound_index():
    values = matched(*sides("sum(i in X, exp(l*a[i])) == sum(j in X, exp(-a[j]*t))"), frozenset("l"))
    assert show(values["l"]) == "-t"
    assert matched(*sides("sum(i in X, exp(l*a[i])) == sum(j in X, exp(j*a[j]))"), frozenset("l")) is None


def test_a_recurrence_rewrites_under_a_sum():
    text = "sum(s in 1..T, f[x[s + 1]]) >= 0 for T integer, all(t in 1..T, x[t + 1] == 2*x[t])"
    (goal,), prover = goals_of(read_statement(text)), general_prover({}, 120)
    draft = prover.draft(Goal(goal.hypotheses, goal.conclusion))
    new = rewrite(prover, draft, goal.conclusion.left, goal.hypotheses[-1])
    assert show(new) == "sum(s in 1..T, f[2*x[s]])"
    assert draft.goal.hypotheses[-1].sides == (goal.conclusion.left, new)
