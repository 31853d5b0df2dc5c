from dataclasses import replace

import pytest

from proofcheck import Assumption, Cases, Claim, Have, Induction, Step, verify
from proofcheck.kernel.replay import LEMMA_RULES, RULES
from proofcheck.report.narration.open_goals import what_was_not_shown
from proofcheck.report.narration.phrases import PHRASES
from proofcheck.report.narration.proofs import WORDINGS, narrate
from tests.command import ROOT
from tests.report.proofs import by, checked, condition, proved_by, term, told

x, y, t = map(term, "xyt")


def bounds(*texts):
    return tuple(map(condition, texts))


def of_claim(claim, seconds=20):
    results = checked(claim, seconds=seconds)
    return told(results[claim.name], results)


def test_no_wording_is_for_a_rule_that_the_kernel_lacks():
    assert {*WORDINGS, *PHRASES} == {*RULES, *LEMMA_RULES}


def test_a_rule_without_a_phrase_is_named_with_the_fact_that_it_gives(monkeypatch):
    monkeypatch.delitem(PHRASES, "unroll")
    words = of_claim(Claim("short", "sum(i in 1..2, a[i]) == a[2] + a[1]"))
    assert "By the rule unroll, sum(i in 1..2, a[i]) = a[1] + a[2]." in words


def test_certificates_that_use_every_rule_can_be_told():
    results = {result.name: result for result in verify(ROOT / "tests/certificate/format-1")}
    with_proof = [result for result in results.values() if result.evidence.proof]
    assert len(with_proof) > 10 and all(narrate(result, results) for result in with_proof)


def test_a_second_derivative_keeps_the_name_of_its_function():
    step = (x, bounds("0 <= x"), (), ">=", 0)
    plan = by("monotone", *step, _1=by("monotone", *step))
    words = told(proved_by("exp(x) >= 1 + x + x^2/2 for x >= 0", plan, x=0))
    assert "Then f'(x) = exp(x) - x - 1, and we show that f' >= 0" in words
    assert "f''(x) = exp(x) - 1 >= 0. So f' is increasing, and since f'(0) = 0, we get f' >= 0." in words
    assert words.endswith("So f is increasing, and since f(0) = 0, we get f >= 0.")


def test_signs_turn_when_the_kernel_studies_the_negative_of_a_derivative():
    """To show f' <= 0 it shows that -f' rises from 0."""
    inner = by("monotone", x, bounds("x <= 0"), (), "<=", 0)
    plan = by("monotone", x, bounds("x <= 0"), (), "<=", 0, _1=inner)
    words = told(proved_by("exp(x) >= 1 + x for x <= 0", plan, x=0))
    assert "f''(x) = exp(x) >= 0. So f' is increasing, and since f'(0) = 0, we get f' <= 0." in words
    assert "So f is decreasing, and since f(0) = 0, we get f >= 0." in words


def test_falling_and_then_rising_is_one_argument():
    down = by("monotone", y, bounds("0 < y", "y < x"), (), "<=", 0)
    up = by("monotone", y, bounds("x < y"), (), ">=", 0)
    plan = by("split", y - x, ("<", "==", ">"), _1=down, _2=by("eliminate", y, x), _3=up)
    words = told(proved_by("x*ln(x/y) >= x - y for x > 0, y > 0", plan, x=1, y=1))
    assert "Then f'(y) = (y - x)/y has the sign of y - x. So f is least at y = x, and f(x) = 0." in words
    assert "Case" not in words


def test_a_limit_is_called_a_limit():
    plan = by("monotone", x, bounds("0 < x"), (), "<=", 4)
    assert "since f(x) -> 0 as x -> inf, we get f >= 0" in told(proved_by("1/x >= ln(1 + 1/x) for x > 0", plan, x=1))


def test_a_value_that_is_only_a_limit_is_not_called_a_value():
    plan = by("monotone", x, bounds("0 < x", "x < 1"), (), ">=", 0)
    assert "since f(x) -> 0 as x -> 0" in told(proved_by("kl(0, x) >= 2*x^2 for 0 < x < 1", plan, x="1/2"))


def test_a_linear_bound_is_put_in_as_it_was_stated():
    plan = by("monotone", y, bounds("exp(x)*exp(x) <= y"), (), ">=", 0)
    words = told(proved_by("y + 1 > 0 for y >= exp(2*x)", plan, x=0, y=1))
    assert "This is linear in y, and worst at y = exp(2*x), where it reads exp(2*x) + 1 > 0." in words


def test_a_concave_function_is_least_at_an_end():
    plan = by("hill", x, bounds("0 <= x", "x <= 1"), (), term("1"), "<=", 0, 0)
    words = told(proved_by("exp(x) <= 1 + (e - 1)*x for 0 <= x <= 1", plan, x=0))
    assert "f''(x) = -exp(x) <= 0. So f is concave, and is least at an end." in words
    assert "At the ends, f(0) = 0, and f(1) = 0." in words


def test_an_inner_minimum():
    plan = by("critical", x, (), (), 2, 2, _0=by("eliminate", x, term("1")))
    words = told(proved_by("x^2 - 2*x + 2 > 0", plan, x=0))
    assert "f(x) -> inf as x -> -inf, and f(x) -> inf as x -> inf" in words
    assert "at a local minimum, where f'(x) = 2*x - 2 = 0 and f'' >= 0" in words


def test_a_change_of_variable():
    general = by("bisect", (t,), 64, ".")
    plan = by("instance", bounds("t >= 1"), condition("ln(t) + t >= 1"), ((t, y / x),), _0=general)
    words = told(proved_by("ln(y/x) + y/x >= 1 for 0 < x <= y", plan, x=1, y=1))
    assert "Put t = y/x. It is enough to show ln(t) + t >= 1 for t >= 1." in words


def test_contraposition():
    rising = by("monotone", x, bounds("1 < x"), (), ">", 0)
    fails = by("have", condition("x + ln(x) > 1"), _0=by("weaken", bounds("x > 0", "1 - x < 0"), last=rising))
    words = told(proved_by("x <= 1 for x > 0, x + ln(x) <= 1", by("split", term("1 - x"), (">=", "<"), _2=fails), x=1))
    assert (
        "Suppose, on the contrary, that x > 1. We show that x + ln(x) > 1, which contradicts the hypotheses." in words
    )


def test_routine_steps_and_unused_facts_are_folded():
    useless = by("bisect", (x,), 64, ".")
    plan = by(
        "have", condition("exp(x) > -1"), _0=useless, last=by("weaken", bounds("y >= 0", "x >= 0"), last=by("evident"))
    )
    words = told(proved_by("sqrt(x*y) <= (x + y)/2 for x >= 0, y >= 0", plan, x=0, y=0))
    assert words.endswith(
        "Proof. The two sides differ by (sqrt(y) - sqrt(x))^2/2, whose sign is plain from the hypotheses."
    )


def test_a_written_chain_is_shown_as_written_with_its_reasons():
    ln_upper = Claim("ln-upper", "ln(x) <= x - 1 for x > 0")
    steps = [Step("== ln(a) + ln(b)"), Step("<= a + b - 2", using=[ln_upper.at(x="a"), ln_upper.at(x="b")])]
    words = of_claim(Claim("both", "ln(a*b) <= a + b - 2 for a > 0, b > 0", steps))
    assert "ln(a*b) = ln(a) + ln(b) by algebra <= a + b - 2 by ln-upper with x := a; and ln-upper with x := b" in words


def test_a_long_expression_that_keeps_coming_back_gets_a_letter():
    u = "((A^2 + b^2 + 1)^2/(c^2 + 1))"
    words = of_claim(Claim("long", f"6*{u} >= {u}", [Step(f">= {k}*{u}") for k in (5, 4, 3, 2)]))
    assert "Proof. Write B = (A^2 + b^2 + 1)^2/(c^2 + 1). 6*B >= 5*B" in words


def test_no_written_case_is_lost():
    """Each is split off after the conditions of the earlier ones, some of which it contradicts."""
    cases = ["x > 0, y > 0", "x > 0, y <= 0", "x <= 0, z >= 0", "x <= 0, z < 0"]
    parts = {case: [Step(f">= {k}"), Step("> 0")] for k, case in enumerate(cases, 1)}
    words = of_claim(Claim("cases", "5 + x^2 + y^2 + z^2 > 0", Cases(parts)))
    for k, case in enumerate(cases, 1):
        assert f">= {k} " in words.partition(f"Case {case}.")[2].partition("Case")[0]


def test_induction_cites_its_hypothesis():
    claim = Claim("doubling", "2^n >= n + 1 for n integer, n >= 1", Induction("n", 1, step=[Step(">= 2*(n + 1)")]))
    words = of_claim(claim)
    assert "By induction on n. Base, n = 1." in words
    assert "the induction hypothesis" in words.partition("From n to n + 1.")[2]


def test_products_are_compared_factor_by_factor_and_through_logarithms():
    text = "prod(k in X, 1 - a[k]) <= exp(-sum(i in X, a[i])) for all(i in X, 0 <= a[i] <= 1)"
    words = of_claim(Claim("chances", text), seconds=120)
    assert "Factor by factor," in words and "by taking the logarithm of a product" in words


def test_an_assumption_is_named_where_it_is_used():
    small = Assumption("small", "x <= 1", fixed="x", reason="By design.")
    steps = [Step("<= 2", using=small), Step("< 3")]
    words = of_claim(Claim("double", "2*x < 3", steps, witness={"x": 0}))
    assert "Proved if small holds." in words and "2*x <= 2 by small" in words


def test_a_step_that_the_proof_lacks_is_not_shown():
    """A certificate's list of steps is not what the kernel replays."""
    honest = checked(Claim("honest", "x^2 + 1 > 0"))["honest"]
    forged = checked(Claim("other", "x^2 + 1 > 0", [Step(">= 777"), Step("> 0")]))["other"].steps
    assert forged and "777" not in told(replace(honest, steps=forged))


def test_a_wrong_step_is_named_with_its_own_point():
    words = of_claim(Claim("wrong", "x^2 + 1 > 0", [Step(">= 2"), Step("> 0")]))
    assert "Step 1 (test_explanation.py, line " in words
    assert ") says x^2 + 1 >= 2. False at x = 0: the left side is 1 and the right side is 2." in words
    assert "The claim itself may still be true." in words and "Proof." not in words


def test_sides_are_shown_to_enough_digits_to_differ():
    words = of_claim(Claim("near", "exp(1/10^9) <= 1 + ln(1 + 1/10^9)"))
    left, right = (part.split()[0].rstrip(".") for part in words.split("about ")[1:])
    assert left.startswith("1.00000000100000000") and right.startswith("1.00000000099999999")


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("sum(k in 1..n, sin(k*x)/k) > 0 for n integer, n >= 1, 0 < x < pi", 'Induction("n", start)'),
        ("abs(sin(n)) > 1/n^99 for n integer, n >= 2", "Cases that settle the value of abs(sin(n))"),
    ],
)
def test_an_unproved_claim_shows_its_open_goal_and_a_hint(text, hint):
    words = of_claim(Claim("hard", text), seconds=0.5)
    assert "Not proved" in words and "The goal that stayed open is" in words and hint in words


def test_a_fact_on_the_way_is_numbered_only_if_it_is_cited():
    parts = [Have("x >= 2"), Have("y >= 7"), Step(">= 2*y"), Step(">= 14")]
    words = of_claim(Claim("tags", "x*y >= 14 for x >= 3, y >= 8", parts))
    assert "We have x >= 2" in words and "(3)" not in words


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("ln(x) == ln(x)", "ln(x) was not shown to be defined"),
        ("integral(x in mu, f[x]) == integral(x in mu, f[x])", "f[x] was not shown to be integrable, so integral("),
        ("0 > 0", "the conditions were not shown to be impossible"),
    ],
)
def test_an_open_goal_that_only_asks_for_a_value_is_put_in_words(goal, words):
    said = "".join(piece if isinstance(piece, str) else piece.text for piece in what_was_not_shown(condition(goal)))
    assert said.startswith(words)
    assert what_was_not_shown(condition("ln(x) == x")) == []
