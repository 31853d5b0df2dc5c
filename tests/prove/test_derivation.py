"""Written derivations: what they prove, and how a wrong one is reported."""

import pytest

from proofcheck import check
from proofcheck.certificate.steps import Shown
from proofcheck.claims.claim import Assumption, Cases, Claim, Have, Induction, Step
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.derivation import derive
from proofcheck.syntax import ReadError

LN_UPPER = Claim("ln-upper", "ln(x) <= x - 1 for x > 0")
CONSTANT = Claim("constant", "sum(i in 1..N, c) == N*c for N integer, N >= 0")
MEAN = Claim("mean", "m <= c for integral(x in mu, 1) == 1, m == integral(x in mu, f[x]), all(x in mu, f[x] <= c)")
ONE_TERM = Claim("one-term", "sum(x in X, f[x]^2) >= 0")
BOUNDED = Assumption("bounded", "y <= N", reason="By design.", fixed="y N")
BELOW = Claim("below", "y < N + 1", using=BOUNDED)
__claims__ = []


def derived(claim):
    """What `derive` finds, after the kernel has replayed any proof. Each listed step is a goal of that proof."""
    lemmas = {used.name: used.granted for used in claim.uses if isinstance(used, Claim)}
    result = derive(claim, lemmas, 60)
    if result.proof is not None:
        shown = Shown(claim.statement, check_proof(goals_of(claim.granted), result.proof, lemmas))
        assert all(shown.suppositions(step) is not None for _, step in result.steps)
    assert len(dict(result.steps)) == len(result.steps) and dict(result.steps).keys() <= result.lines.keys()
    return result


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("ln(1 + y) <= y for y > -1", lambda: Step("<= (1 + y) - 1", using=LN_UPPER.at(x="1 + y"))),
        ("ln(x) < x + 1 for x > 0", lambda: Step("<= x - 1 < x", using=LN_UPPER)),
        ("ln(x) <= x - 1 < x for x > 0", lambda: [Step("<= x - 1", using=LN_UPPER), Step("< x")]),
        ("abs(x) >= x", lambda: Cases({"x >= 0": Step("== x"), "x <= 0": [Step("== -x"), Step(">= 0")]})),
        ("n^2 >= n for n integer", lambda: Cases({"n <= 0": [], "n >= 1": []})),
        (
            "2^n >= n + 1 for n integer, n >= 0",
            lambda: Induction("n", 0, step=[Step("== 2*2^n"), Step(">= 2*(n + 1)")]),
        ),
        (
            "sum(i in X, ln(p[i])) <= sum(i in X, p[i] - 1) for all(i in X, p[i] > 0)",
            lambda: Have("all(i in X, ln(p[i]) <= p[i] - 1)", using=LN_UPPER.at(x="p[i]")),
        ),
        (
            "sum(i in X, ln(p[i])) <= sum(i in X, p[i]) for all(i in X, p[i] > 0)",
            lambda: Step("<= sum(i in X, p[i] - 1)", using=LN_UPPER.at(x="p[i]").each("i in X")),
        ),
        (
            "M <= 3 for N integer, N >= 1, M == sum(i in 1..N, a[i])/N, all(i in 1..N, a[i] <= 3)",
            lambda: Step("<= 3", using=MEAN.at({"f[i]": "a[i]", "mu[i]": "1/N"}, mu="1..N", m="M", c=3)),
        ),
    ],
)
def test_a_derivation_replays(text, parts):
    result = derived(Claim("a", text, parts()))
    assert result.proof is not None and result.failed_step is None


def test_a_wrong_step_fails_a_true_claim_with_its_own_counterexample():
    steps = [Step("== x^2 + 1"), Step(">= 3*x"), Step(">= 2*x")]
    result = check(Claim("a", "1 + x^2 >= 2*x for x >= 0", steps))
    assert (result.verdict, result.result, result.reason) == ("unproved", "fail", "step 2 is wrong")


@pytest.mark.parametrize(
    ("text", "parts", "labels"),
    [
        (
            "x < x + 2 for x > 0",
            lambda: [Have("2*x > 0"), Step("< x + 1"), Have("x > -1, x > -2"), Step("< x + 2")],
            ["fact 1", "step 1", "fact 2, part 1", "fact 2, part 2", "step 2"],
        ),
        ("x < x + 1 < x + 2", lambda: Have("1 > 0"), ["fact 1", "the last step, link 1", "the last step, link 2"]),
        (
            "0 <= n <= n + 1 for n integer, n >= 0",
            lambda: Induction("n", 0, step=Step("<= n + 1")),
            [
                "link 1, base",
                "link 1, induction, step 1",
                "link 2, base",
                "link 2, induction, step 1",
                "link 2, induction, the last step",
            ],
        ),
        ("n^2 >= 0 for n integer", lambda: Have("n^2 + n integer"), ["fact 1", "the last step"]),
        ("n >= n for n/2 integer", lambda: Have("n/2 integer"), ["fact 1", "the last step"]),
        # The second case is never reached, and the third repeats the first.
        (
            "x >= 0 for x > 0",
            lambda: Cases({"x > 0": Step(">= 0"), "x < 0, x < 1": Step(">= x/2 >= 0"), "x>0": Step(">= x/3 >= 0")}),
            ["case x > 0, step 1", "case x < 0, x < 1, step 1", "case x > 0, step 1 (2)"],
        ),
    ],
)
def test_each_step_has_a_label_of_its_own(text, parts, labels):
    result = derived(Claim("a", text, parts()))
    assert result.proof is not None and [label for label, _ in result.steps] == labels


def test_each_label_has_the_line_of_its_part():
    fact = Have("x^2 >= 0")
    step = Step(">= 2")
    result = derived(Claim("a", "x^2 + 1 >= 2", [fact, step]))
    assert result.failed_step == "step 1"
    assert result.lines == {"fact 1": fact.origin.line, "step 1": fact.origin.line + 1}


def test_every_step_is_listed_as_a_statement_even_after_a_failure():
    cases = Cases({"x >= 0": [Step("== 2*x"), Step(">= x")], "x < 0": Have("all(i in 1..3, i*x < 0)")})
    result = derived(Claim("a", "abs(x) >= x", cases))
    assert result.proof is None and result.failed_step == "case x >= 0, step 1"
    assert {label: show(step) for label, step in result.steps} == {
        "case x >= 0, step 1": "abs(x) == 2*x for x >= 0",
        "case x >= 0, step 2": "2*x >= x for x >= 0",
        "case x < 0, fact 1": "i*x < 0 for x < 0, i integer, 1 <= i, i <= 3",
        "case x < 0, the last step": "abs(x) >= x for x < 0",
    }


@pytest.mark.parametrize(
    ("text", "parts", "step", "left"),
    [
        ("x^2 >= 0", lambda: Cases({"x > 0": [], "x < 0": []}), "the list of cases", "0 > 0"),
        ("ln(y^2 + 1) <= y^2", lambda: Step("<= y^2", using=LN_UPPER.at(x="y")), "step 1", "y > 0"),
        # A missing base case: the step alone is sound.
        ("n >= n + 1 for n integer, n >= 0", lambda: Induction("n", 0), "base", "0 >= 0 + 1"),
        ("2^n >= 2 for n integer, n >= 0", lambda: Induction("n", 1), "the start of the induction", "n >= 1"),
        # An empty range: positive terms do not make a positive sum.
        ("sum(i in 1..N, 1) > 0 for N integer, N >= 0", lambda: Step("> 0"), "step 1", "sum(i in 1..N, 1) > 0"),
        # A captured index: the lemma is about a constant, and its i is not this one.
        (
            "sum(i in 1..2, i) == 2*i for i == 5",
            lambda: Step("== 2*i", using=CONSTANT.at(c="i", N=2)),
            "step 1",
            "sum(i in 1..2, i) == 2*i",
        ),
        # The difference is integrable, but its parts need not be.
        (
            "m == 0 for m == integral(x in mu, f[x] - f[x])",
            lambda: Step("== integral(x in mu, f[x]) - integral(x in mu, f[x])"),
            "step 1",
            "m == integral(x in mu, f[x]) - integral(x in mu, f[x])",
        ),
        # A point may have little mass, so its value does not bound the integral.
        (
            "m >= 0 for all(x in mu, f[x] >= 0), m == integral(x in mu, f[x])",
            lambda: Have("all(x in mu, f[x] <= m)"),
            "fact 1",
            "f[x] <= m",
        ),
        # A measure's space need not be finite.
        (
            "m >= m for m == integral(x in mu, 1)",
            lambda: Have("m == m", using=ONE_TERM.at(X="mu")),
            "fact 1",
            "mu finite",
        ),
        # What rests on an assumption cannot be moved to another value of its fixed symbol.
        ("y < N", lambda: Step("< N", using=BELOW.at(N="N - 1")), "step 1", "y <= N - 1"),
    ],
)
def test_a_gap_is_refused_and_named(text, parts, step, left):
    result = derived(Claim("a", text, parts()))
    assert (result.proof, result.failed_step, show(result.open_goal.conclusion)) == (None, step, left)


def test_an_assumption_is_taken_at_values_that_meet_its_guard():
    grows = Assumption("grows", "f[u] >= u", reason="By design.", fixed="", given="u > 0")
    assert derived(Claim("a", "f[2] >= 2", using=grows.at(u=2))).proof is not None
    assert show(derived(Claim("a", "f[-2] >= -2", using=grows.at(u=-2))).open_goal.conclusion) == "-2 > 0"


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (lambda: Step(">= 0"), "cannot show `<=`"),
        (lambda: [Cases({"x > 0": []}), Step("<= x")], "Cases must be the last part"),
        (lambda: Step("<= x", using=LN_UPPER.at(y="x")), "ln-upper has no symbol y"),
        (lambda: Step("<= x", using=BOUNDED.at(u=1)), "bounded has no variable u"),
        (lambda: Have("all(x in 1..2, ln(x) <= x)", using=LN_UPPER), "the index x is also the name of a variable"),
        (lambda: Cases({"x integer": []}), "only relations"),
        (lambda: Induction("2*x", 0), "Induction needs a variable"),
        (lambda: Have("extended"), "among the claim's conditions"),
        (lambda: Have(""), "a condition is missing"),
        (lambda: Step("x"), "\\^"),
    ],
)
def test_a_malformed_derivation_is_an_error(parts, message):
    with pytest.raises(ReadError, match=message):
        derived(Claim("a", "ln(x) <= x for x > 0", parts()))
