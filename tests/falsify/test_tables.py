"""Statements about random variables, logic, tuples and vectors get small counterexamples, and true ones an example."""

import json

import pytest

from proofcheck.falsify import attack, find_example, glance
from proofcheck.falsify.instances import Instances
from proofcheck.falsify.search import PointSearch
from proofcheck.falsify.shrinking import shrunk
from proofcheck.falsify.simple import Shapes
from proofcheck.kernel.points import judge
from proofcheck.syntax import read_statement, read_term
from tests.command import ROOT
from tests.falsify.test_attack import OUTCOMES, SECONDS, fresh_process, spelled

LINES = (ROOT / "tests" / "cases" / "spoiled.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}


def named(*truths):
    names = [name for name, case in CASES.items() if case["truth"] in truths]
    return [pytest.param(name, marks=[pytest.mark.slow] * (place % 3 > 0)) for place, name in enumerate(names)]


def statement_of(name):
    return read_statement(CASES[name]["statement"])


@pytest.mark.parametrize("name", named("false", "undefined"))
def test_a_spoiled_fact_gets_its_point(name):
    statement, truth = statement_of(name), CASES[name]["truth"]
    point = glance(statement)
    if point is None or judge(statement, point).outcome != OUTCOMES[truth]:
        point = attack(statement, 0, SECONDS, effort=6 if truth == "false" else 1).point
    assert point is not None and judge(statement, point).outcome == OUTCOMES[truth]


@pytest.mark.parametrize("name", named("true"))
def test_a_true_fact_has_an_example(name):
    assert judge(statement_of(name), find_example(statement_of(name))).outcome == "holds"


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("stopped", ["tables of outcomes", "filtrations"]),
        ("iid-variance", ["tables of outcomes", "independent variables"]),
        ("regret", ["tuples"]),
    ],
)
def test_a_true_fact_survives_and_the_record_says_what_was_drawn(name, drawn):
    found = attack(statement_of(name), 0, SECONDS, thorough=True)
    assert found.point is None and found.counts["examples"] > 0 and found.record["drawn"] == drawn


def test_the_record_says_when_nothing_could_be_drawn():
    assert attack(read_statement("E(Z) == 0 for Z random, Z ~ Normal(0, 1)"), 0, SECONDS).record["drawn"] == []


@pytest.mark.parametrize(
    ("name", "rows"),
    [("markov-signed", 2), ("azuma-only-centred", 3), ("trivial-start", 2), ("pairwise-product", 4), ("simpson", 8)],
)
def test_tables_are_small(name, rows):
    assert int(spelled(attack(statement_of(name), 0, SECONDS, effort=6).point)["Ω"]) <= rows


def test_a_table_is_shrunk():
    statement = read_statement("E(X^2) <= E(X)^2 + E(Y) - E(Y) for X random, Y random")
    point = {"Ω": "6"}
    for row, chance in enumerate(["1/12", "1/12", "1/6", "1/6", "1/7", "5/14"], 1):
        point |= {f"Ω[{row}]": chance, f"X[{row}]": str(row % 3), f"Y[{row}]": str(row)}
    small = shrunk(statement, {key: read_term(value) for key, value in point.items()}, "violated")
    assert judge(statement, small).outcome == "violated"
    assert [spelled(small)[key] for key in ("Ω", "Ω[1]", "Ω[2]")] == ["2", "1/2", "1/2"]


def test_hypothesis_finds_and_shrinks_a_space_with_its_filtration():
    statement = statement_of("transform-not-predictable")
    search = PointSearch(statement, 0, SECONDS)
    with search.running():
        Instances(search, Shapes(statement, search.tally)).run(30, 0)
    assert judge(statement, search.point).outcome == "violated"
    assert int(spelled(search.point)["Ω"]) <= 4


def test_where_the_claim_is_not_finite_it_is_enough_to_meet_the_conditions():
    statement = read_statement("sum(k in n..oo, x^k) <= 1 for n integer, n >= 3, 0 < x < 1/2")
    assert judge(statement, find_example(statement)).admissible and glance(statement) is None


@pytest.mark.parametrize(
    "text",
    [
        "sum(t in 1..T, 1/t) == ln(T) + O(1) for T integer, T >= 1",
        "f(x) >= 0 for f function, x vector, convex(f)",
        "E(X) >= 0 for X random, all(l in (0, oo), E(exp(l*X)) >= 1)",
        "P(X > 1) >= 0 for X random, X < 0, E(X) > 0",
    ],
)
def test_what_no_table_settles_gives_no_point(text):
    statement = read_statement(text)
    assert glance(statement) is find_example(statement) is attack(statement, 0, SECONDS, thorough=True).point is None


def test_an_easy_table_needs_no_heavy_library(tmp_path):
    code = f"assert glance(read({CASES['variance-sum-dependent']['statement']!r}))\n"
    code += f"assert find_example(read({CASES['ville']['statement']!r}))\n"
    code += "print({'numpy', 'mpmath', 'hypothesis', 'sympy'} & sys.modules.keys())"
    assert fresh_process(code, tmp_path) == "set()\n"


@pytest.mark.slow
def test_a_table_does_not_hang_on_the_order_of_sets(tmp_path):
    texts = [CASES[name]["statement"] for name in ("simpson", "stopping-one-late", "fano-binary", "stopped")]
    code = f"for text in {texts}: print(attack(read(text), 3, {SECONDS}, True, effort=2))"
    assert fresh_process(code, tmp_path) == fresh_process(code, tmp_path, hash_seed="1")
