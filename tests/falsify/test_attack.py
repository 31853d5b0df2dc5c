"""False and undefined statements get the right kind of point; true ones get an example and survive."""

import json
import subprocess
import sys

import numpy as np
import pytest
from flint import fmpq

from proofcheck.certificate.verdicts import spelled
from proofcheck.falsify import attack, find_example, glance
from proofcheck.falsify.instances import Instances
from proofcheck.falsify.search import PointSearch
from proofcheck.falsify.simple import Shapes
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import Statement, bind, call, rational, relation, variable
from proofcheck.kernel.points import judge
from proofcheck.numeric.with_numpy import NUMPY
from proofcheck.syntax import read_statement, read_term
from tests.command import ROOT, environment

SECONDS = 600  # the clock is no part of these tests
X = variable("x")
OUTCOMES = {"false": "violated", "undefined": "undefined"}
FILES = [ROOT / "tests" / "cases" / f"{name}.jsonl" for name in ("literature", "traps", "sums", "notes", "needles")]
CASES = [json.loads(line) for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]
BAD = [case for case in CASES if case["truth"] in OUTCOMES]
TRUE = [case for case in CASES if case["truth"] == "true"]
DISTRIBUTIONS = (
    "N integer, N >= 1, all(i in 1..N, p[i] >= 0), all(i in 1..N, q[i] > 0), "
    "sum(i in 1..N, p[i]) == 1, sum(i in 1..N, q[i]) == 1"
)


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case["id"], marks=[pytest.mark.slow] * (k % 3 > 0)) for k, case in enumerate(BAD)]
)
def test_a_bad_statement_gets_its_point(case):
    statement = read_statement(case["statement"])
    # After an undefined point, the rest of the effort goes on looking for a violation.
    point = attack(statement, 0, SECONDS, effort=6 if case["truth"] == "false" else 1).point
    assert point is not None and judge(statement, point).outcome == OUTCOMES[case["truth"]]


def test_true_statements_have_examples():
    for statement in (read_statement(case["statement"]) for case in TRUE):
        if statement.free:
            point = find_example(statement)
            assert point is not None and judge(statement, point).outcome == "holds", show(statement)


@pytest.mark.parametrize("case", TRUE[::20], ids=lambda case: case["id"])
def test_a_true_statement_survives(case):
    found = attack(read_statement(case["statement"]), 0, SECONDS, thorough=True)
    assert found.point is None and found.counts["examples"] > 0


@pytest.mark.parametrize(
    ("text", "witness"),
    [
        ("kl(1/2 - u, 1/2) <= 2*u^2 for 0 < u < 1/2", {"u": "1/4"}),
        ("(x^2 - 2)^2 > 0 for x > 0", {"x": "sqrt(2)"}),
        ("tan(x)^2 >= 0 for 1 <= x <= 2", {"x": "pi/2"}),
        ("abs(sin(n)) > 10^(-4) for n integer, n >= 1", {"n": "355"}),
        ("a*b^2*c^3 < 1/432 for a > 0, b > 0, c > 0, a + b + c == 1", {"a": "1/6", "b": "1/3", "c": "1/2"}),
        ("sum(t in 1..T, 1/sqrt(t)) <= 1.9*sqrt(T) for T integer, T >= 1", {"T": "204"}),
    ],
)
def test_witnesses_are_small(text, witness):
    assert spelled(attack(read_statement(text), 0, SECONDS, effort=6).point) == witness


@pytest.mark.parametrize(
    "text",
    [
        "max(x, y, z) >= 0.232603 for x + 2*y + 3*z >= exp(1/3)",
        "max(a*b, c, d) >= 0.18751 for a + b >= 1, a >= b, b >= 1/5, c + d >= a/2",
    ],
)
def test_a_narrow_failure_where_faces_meet_is_found(text):
    statement = read_statement(text)
    assert judge(statement, attack(statement, 0, SECONDS, effort=6).point).outcome == "violated"


@pytest.mark.parametrize(
    "claim",
    [
        relation(call("cbrt", X), "<=", X**2 + rational(fmpq(1, 2))),
        relation(call("Phi", X), "<=", X / 3 + rational(fmpq(1, 2)) + call("abs", X) - X),
        relation(call("binomial", -(X**2) - 1, 2), ">=", 2),
    ],
    ids=["cbrt", "Phi", "binomial"],
)
def test_functions_that_the_back_ends_take_from_their_records(claim):
    assert judge(Statement(claim), attack(Statement(claim), 0, SECONDS).point).outcome == "violated"


def test_a_product_is_written_out_as_its_record_says():
    n, given = variable("n"), read_statement("1 > 0 for n integer, n >= 0").conditions
    telescope = bind("prod", "i", call("range", 1, n), read_term("1 + 1/i"))  # n + 1
    assert spelled(attack(Statement(relation(telescope, "<=", 30), given), 0, SECONDS).point) == {"n": "30"}
    assert glance(Statement(relation(telescope, "==", n + 1), given)) is None


def test_the_record_holds_only_what_was_asked_for():
    statement = read_statement("ln(x) <= x - 1 for x > 0")
    whole, cut_short = (attack(statement, 7, seconds, effort=2) for seconds in (SECONDS, 0))
    assert whole.record == cut_short.record == {"seed": 7, "effort": 2, "thorough": False}
    assert whole.complete and whole.counts["points"] > cut_short.counts["points"]


@pytest.mark.parametrize("name", ["needle-54", "needle-72", "needle-73", "needle-114"])
def test_a_witness_does_not_hang_on_the_last_bits_of_floats(name, monkeypatch):
    def other_processor(function):
        def apply(*args):
            value, error = function(*args)
            rounded = np.frexp(value)[0] * 2**53 % 7 == 3
            return np.where(rounded & (value != np.float32(value)), np.nextafter(value, np.inf), value), error

        return apply

    statement = read_statement(next(case["statement"] for case in CASES if case["id"] == name))
    before = attack(statement, 0, SECONDS, effort=6).point
    for op in ("exp", "ln", "pow", "sin", "cos", "cosh", "tanh", "lngamma", "binomial"):
        monkeypatch.setitem(NUMPY, op, other_processor(NUMPY[op]))
    assert attack(statement, 0, SECONDS, effort=6).point == before


def test_a_violation_is_preferred_to_an_undefined_point():
    statement = read_statement("1/x >= 10^(-150) for x >= 0")
    assert judge(statement, glance(statement)).outcome == "undefined"
    assert judge(statement, attack(statement, 0, SECONDS).point).outcome == "violated"


@pytest.mark.parametrize(
    "conditions",
    [
        "N integer, N >= 3, T integer, T > N, x == sqrt(2*ln(N)/T)",
        "(x^2 - 2)^2 + (y^2 - x^2 - 1)^2 <= 0",
        "x^5 + x == 34",
        "a integer, b integer, x integer, 0 < a < b, a^2 + b^2 == x^2",
        "0 < x < 1, 0 < y < 1, 0.3 < kl(x, y) < 0.3 + 10^(-9), x*exp(x) + y*exp(y) > 2",
        "N integer, N >= 40, all(i in 1..N, p[i] > 0), sum(i in 1..N, p[i]) == 1, x == sum(i in 1..N, i*p[i])",
        f"{DISTRIBUTIONS}, x > 0, sum(i in 1..N, rel_entr(p[i], q[i])) > 3, sum(i in 1..N, p[i]*q[i]) > 1/100",
        "integral(t in m, 1) == 1, all(t in m, f[t] >= 0), integral(t in m, f[t]) == 1, integral(t in m, f[t]^2) > 2",
    ],
)
def test_an_example_is_found_in_an_awkward_region(conditions):
    statement = read_statement(f"x^2 >= 0 for {conditions}")
    assert judge(statement, find_example(statement)).outcome == "holds"


@pytest.mark.parametrize("conditions", ["1 <= x <= 0", "x integer, x^2 == 2", "x > 2, x^2 < 4"])
def test_an_empty_region_has_no_example(conditions):
    assert find_example(read_statement(f"x > 5 for {conditions}")) is None


def test_a_suspect_is_followed():
    pit = read_statement("min(1, floor(abs(x^5 + x - 5153654) + 1/2)) > 0")  # flat, but for one narrow pit
    suspects = [{"y": read_term("1")}, {"x": read_term("22")}]
    assert spelled(attack(pit, 0, SECONDS, suspects=suspects).point) == {"x": "22"}


def test_hypothesis_finds_and_shrinks_an_instance():
    statement = read_statement(f"sum(i in 1..N, p[i]^2) >= 0.3 for {DISTRIBUTIONS}")
    search = PointSearch(statement, 0, SECONDS)
    with search.running():
        Instances(search, Shapes(statement, search.tally)).run(200, 0)
    assert spelled(search.point) == {"N": "4"} | {f"{name}[{i}]": "1/4" for name in "pq" for i in range(1, 5)}


def test_the_clock_stops_an_attack_and_the_result_says_so():
    found = attack(read_statement("ln(x) <= x - 1 for x > 0"), 7, 0, thorough=True)
    assert (found.point, found.complete) == (None, False)


def fresh_process(code, folder, hash_seed="0"):
    start = "import sys; from proofcheck.falsify import *; from proofcheck.syntax import read_statement as read\n"
    command = [sys.executable, "-c", start + code]
    return subprocess.check_output(command, cwd=folder, env=environment(PYTHONHASHSEED=hash_seed), text=True)


@pytest.mark.slow
def test_an_attack_repeats_whatever_came_before_and_leaves_no_files(tmp_path):
    texts = [f"sum(i in 1..N, rel_entr(p[i], q[i])) >= 0 for {DISTRIBUTIONS}", "x*y*z < 1/5 for x^2 + y^2 + z^2 <= 1"]
    texts.append("h(x*y) >= 0.80901699437495*(x*h(y) + y*h(x)) for 0 <= x <= 1, 0 <= y <= 1")
    code = f"for text in {texts}: print(attack(read(text), 3, {SECONDS}, True))"
    before = f"import proofcheck.lemmas; [attack(read(text), 5) for text in {texts[::-1]}]\n"
    assert fresh_process(code, tmp_path) == fresh_process(before + code, tmp_path, hash_seed="1")
    assert not list(tmp_path.iterdir())


def test_an_easy_statement_needs_no_heavy_library(tmp_path):
    code = "s = read('ln(x) <= x - 1 for x > 0'); glance(s); find_example(s)\n"
    code += "print({'numpy', 'mpmath', 'hypothesis', 'sympy'} & sys.modules.keys())"
    assert fresh_process(code, tmp_path) == "set()\n"
