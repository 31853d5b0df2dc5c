"""`best`: where the threshold is, what is certified about it, and what is said when there is none."""

import io
import json
from importlib import import_module

import pytest
from flint import arb

import proofcheck
from proofcheck.constants.threshold import ThresholdSearch, at_value
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.points import judge
from proofcheck.numeric.with_arb import constant
from proofcheck.report.constants import describe
from proofcheck.report.terminal import Terminal
from proofcheck.syntax import read_statement, read_term
from tests import command

SECONDS = 120
CASES = [json.loads(line) for line in (command.ROOT / "tests/cases/best.jsonl").read_text().splitlines()]
BANDIT = (
    "k >= 2, n >= k - 1, D == sqrt((k - 1)/(4*n)), R1 >= n*D/2*a, R2 >= n*D/2*b, a + b >= exp(-K)/2, "
    "K == m*(2*D)^2/2, 0 <= m <= n/(k - 1)"
)
KL_HALF = "kl(1/2 - u, 1/2) <= C*u^2 for 0 < u < 1/2"


def thresholds(text):
    return ThresholdSearch(read_statement(text), "C", 0, SECONDS).run().thresholds


def best(text, **options):
    return proofcheck.best("C", text, timeout=SECONDS, **options)


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case["id"], marks=[pytest.mark.slow] * (k % 2)) for k, case in enumerate(CASES)]
)
def test_the_threshold_is_located(case):
    statement = read_statement(case["statement"])
    (threshold,) = ThresholdSearch(statement, "C", 0, SECONDS).run().thresholds
    assert threshold.settled and threshold.side == {"min": 1, "max": -1}[case["direction"]]
    assert abs(arb(threshold.value) - constant(read_term(case["value"]))) < 1e-14
    assert judge(at_value(statement, "C", threshold.fails_at), threshold.witness).outcome == "violated"
    assert list(map(show, threshold.closed_forms)) == ([case["closed_form"]] if "closed_form" in case else [])
    assert (threshold.tightness.kind == "limit") == (case["attained"] == "limit")


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("exp(x) <= 1 + x + C*x^2 for x <= 3", "(exp(3) - 4)/9"),
        ("kl(p, q) >= 2*(p - q)^2 + C*(p - q)^4 for 0 <= p <= 1, 0 < q < 1", "4/9"),
        ("p*(1 - p)^n <= C/n for 0 <= p <= 1, n >= 1", "1/e"),
        ("ln(x)/(1 + ln(x)) <= C for x > 1", "1"),
        ("erfc(x) <= C*exp(-x^2)/x for x > 0", "1/sqrt(pi)"),
        ("max(x^2, 3 - x, abs(y - x)) >= C", "(7 - sqrt(13))/2"),
        ("ln(n) <= C*n^0.1 for n integer, n >= 1", "ln(22026)/22026^0.1"),  # 10/e agrees to eleven digits
        ("sum(t in 1..T, 1/t) <= C + ln(T) for T integer, T >= 1", "1"),
        ("2^n >= n^3 for n integer, n >= C, C integer", "10"),
    ],
)
def test_closed_forms(text, form):
    (threshold,) = thresholds(text)
    assert list(map(show, threshold.closed_forms)) == [form]


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        *((condition, 3) for condition in ("C >= 2", "C <= 3", "2 <= C <= 3.5", "2.9 < C < 3.1", "ln(C) >= 1")),
        ("C >= y, y >= 2", 3),
        ("C integer, 1 <= C <= 7", 3),
        ("C integer, C/5 integer", 5),
        ("C^2 >= 16", 4),
    ],
)
def test_conditions_on_the_constant_itself(condition, value):
    least = thresholds(f"x <= C for 0 < x < 3, {condition}")[-1]
    assert (least.side, least.settled, list(map(show, least.closed_forms))) == (1, True, [str(value)])


def test_a_value_that_the_conditions_shut_out_is_not_offered():
    (least,) = thresholds("x <= C for 0 < x < 3, C != 3")
    assert abs(arb(least.value) - 3) < 1e-14 and not least.closed_forms


def test_a_failure_at_the_end_of_the_allowed_values_is_followed():
    found = best("x <= C for 0 < x < 3, C >= 2")
    assert (found.holds_at, found.verdict, found.fails_at, found.status) == ("3", "proved", "2.999999999999", 0)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        # 1/26 is 1.4% away.
        pytest.param(f"max(R1, R2) >= C*sqrt((k - 1)*n) for {BANDIT}", "exp(-1/2)/16", marks=pytest.mark.slow),
        ("max(x, y, z) >= C for x + 2*y + 3*z > exp(1/3)", "exp(1/3)/6"),
        ("max(a*b, c, d) >= C for a + b >= 1, a >= b, b >= 1/5, c + d >= a/2", "3/16"),
        ("x + y + z >= C for x > 0, y > 0, z > 0, x*y + y*z + z*x == 5", "sqrt(15)"),
        ("x*y*z >= C for x > 1, y > 1, z > 1, 1/x + 1/y + 1/z == 5/2", "216/125"),
    ],
)
def test_the_optimum_is_found_at_corners_and_on_surfaces(text, value):
    (greatest,) = thresholds(text)
    (form,), truth = greatest.closed_forms, constant(read_term(value))
    assert abs(arb(greatest.value) - truth) < 1e-14 and constant(form).overlaps(truth)


def test_a_plain_value_is_not_confirmed_because_an_attack_missed_its_counterexamples():
    statement = read_statement("max(x, y, z) >= C for x + y + z >= 0.999")
    third, near = read_term("1/3"), read_term("0.333333333334")
    search = ThresholdSearch(statement, "C", 0, SECONDS)
    search.tried = {third: None, near: dict.fromkeys("xyz", third)}
    assert search._confirmed(third, -1) is None
    assert judge(search.at(third), search.tried[third]).outcome == "violated"


@pytest.mark.slow
def test_a_slow_limit_is_not_taken_for_growth_without_bound(monkeypatch):
    monkeypatch.setattr(import_module("proofcheck.constants.best"), "BRIEF_SECONDS", SECONDS)
    found = best("1 - 1/ln(ln(ln(x))) <= C for x > 20")
    assert (found.valid, found.value, found.closed_form, found.verdict) == ("half-line", None, None, "proved")


def test_nothing_is_refuted_through_opaque_terms():
    with pytest.raises(ValueError, match=r"the meaning of .*E.*X.* is unknown"):
        best(r"\mathbb{E}_Q[X]^2 \le C \mathbb{E}_Q[X^2] for \mathbb{E}_Q[X] \ge 0, \mathbb{E}_Q[X^2] \ge 0")


def test_both_sides_are_certified(tmp_path):
    found = best(KL_HALF, out=tmp_path)
    assert (found.direction, found.closed_form, found.holds_at) == ("min", "4*ln(2)", "4*ln(2)")
    assert (found.verdict, found.fails.verdict, found.fails_at) == ("proved", "refuted", "2.772588722239")
    assert (found.valid, found.attained, found.tight_at) == ("half-line", "limit", {"u": "-> 1/2"})
    text = describe(found, Terminal.on(io.StringIO()))
    assert "the least C is 4*ln(2)" in text and "u -> 1/2" in text
    replayed = {result.text: (result.verdict, result.result) for result in proofcheck.verify(tmp_path)}
    assert (replayed[found.holds.text], replayed[found.fails.text]) == (("proved", "pass"), ("refuted", "pass"))


def test_a_constant_in_a_condition():
    claim = "1/(4*sqrt(4*N*T/(s*ln(N)))) < s/(2*N)"
    found = best(f"{claim} for N integer, s integer, N >= 2, 1 <= s <= N, T > C*N*ln(N)/s")
    assert (found.direction, found.holds_at, found.verdict) == ("min", "1/16", "proved")


def test_digits():
    found = best("ln(x) <= C*x for x > 0", digits=40)
    assert found.fails_at == "0.3678794411714423215955237701614608674458"


def test_a_closed_form_that_fails_is_not_called_proved():
    found = best("x^2 + 1 > C*x for x > 0")
    assert (found.closed_form, found.closed_form_verdict) == ("2", "refuted")
    assert (found.holds_at, found.verdict, found.fails_at) == ("1.999999999999", "proved", "2.000000000001")


@pytest.mark.parametrize("text", ["ln(x) <= C for x > 0", "x <= C*x^2 for x > 0"])
def test_no_constant_works(text):
    found = best(text)
    assert (found.valid, found.verdict, found.holds_at, found.status) == ("none", "refuted", None, 1)


def test_growth_too_slow_for_a_witness_is_still_seen():
    findings = ThresholdSearch(read_statement("ln(ln(x)) <= C for x > 2"), "C", 0, SECONDS).run()
    assert findings.none_holds and not findings.thresholds


def test_every_constant_works():
    found = best("x^2 + C^2 >= 2*C*x")
    assert (found.valid, found.verdict, found.direction, found.status) == ("all", "proved", None, 0)


@pytest.mark.parametrize(
    ("text", "ends"),
    [("x^2 + C*x + 1 >= 0", {("min", "-2"), ("max", "2")}), ("exp(x) >= 1 + 3*C*x", {("min", "1/3"), ("max", "1/3")})],
)
def test_a_valid_set_that_is_no_half_line(text, ends):
    found = best(text)
    assert found.valid == "other" and {(end.direction, end.proved_at) for end in found.brackets} == ends


def test_a_limit_over_sizes_is_not_mistaken_for_the_last_size_tried():
    (threshold,) = (
        ThresholdSearch(read_statement("sum(t in 1..T, 1/t^2) <= C for T integer, T >= 1"), "C", 0, SECONDS)
        .run()
        .thresholds
    )
    assert not threshold.settled and not threshold.closed_forms


def test_the_command():
    row = command.rows(command.proofcheck("best", "--json", "C", KL_HALF, "--timeout", SECONDS))["C"]
    assert (row["verdict"], row["direction"], row["closed_form"]) == ("proved", "min", "4*ln(2)")
    witness = {key: read_term(value) for key, value in row["witness"].items()}
    assert judge(at_value(read_statement(KL_HALF), "C", read_term(row["fails_at"])), witness).outcome == "violated"


def test_bad_input():
    done = command.proofcheck("best", "K", KL_HALF)
    assert done.returncode == 2 and "K is not a variable" in done.stderr
    with pytest.raises(ValueError, match="digits"):
        best(KL_HALF, digits=0)


def test_running_out_of_time_claims_nothing():
    found = proofcheck.best("C", KL_HALF, timeout=0.001)
    assert (found.valid, found.verdict, found.status) == ("unknown", "unproved", 3)
