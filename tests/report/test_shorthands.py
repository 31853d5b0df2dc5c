"""Results about random variables, vectors and orders of growth, as each kind of report shows them."""

from dataclasses import replace

import pytest

from proofcheck import Assumption, Claim, Have, Step, verify
from proofcheck.kernel.replay import RULES
from proofcheck.report.appendix import appendix
from proofcheck.report.collection import Collection
from proofcheck.report.explanation import finding
from proofcheck.report.html.markup import Writer
from proofcheck.report.html.page import page
from proofcheck.report.html.plots import plots
from proofcheck.report.narration.phrases import PHRASES
from proofcheck.report.narration.proofs import WORDINGS
from proofcheck.report.narration.words_logic import by_rule
from proofcheck.report.terminal import Terminal, details
from tests.command import ROOT
from tests.report.proofs import checked, told


def result_of(text, *derivation, **options):
    return checked(Claim("example", text, derivation, **options))["example"]


@pytest.fixture(scope="module")
def table():
    point = {"Ω": 3, "Ω[1]": "1/2", "Ω[2]": "1/4", "Ω[3]": "1/4", "X[1]": 0, "X[2]": 4, "X[3]": 0, "F[1, 1]": 1, "ω": 2}
    return result_of("X <= E(X | F[1]) for X random, F filtration", witness=point, expect="refuted")


def test_every_rule_has_words():
    assert [rule for rule in RULES if WORDINGS[rule] is by_rule and rule not in PHRASES] == []


def test_a_space_is_a_table_with_the_failing_outcome_marked(table):
    assert details(table) == [
        "false on these outcomes:",
        "  outcome  probability  X  F[1] knows",
        "  1        1/2          0  {1}",
        "  2        1/4          4  {2, 3}      <- fails here",
        "  3        1/4          0  {2, 3}",
        "  F learns nothing at other times",
        "  left side:  4",
        "  right side: 2",
    ]
    assert table.as_json()["witness"]["X[2]"] == "4"


def test_the_table_is_in_each_report(table):
    assert "2 1/4 4 {2, 3} <- fails here" in told(table)
    assert Writer(lambda name: None).paragraphs(finding(table)).count('<tr class="marked">') == 1
    for latex in (table._repr_latex_(), appendix(Collection([table], "folder"), "Title")):
        assert r"2 & \frac{1}{4} & 4 & \left\{2, 3\right\} & \leftarrow\text{fails here}" in latex


@pytest.mark.parametrize(
    ("text", "point", "lines"),
    [
        (
            "dot(x, y) >= 0 for x vector, y vector",
            {"δ": 2, "x[1]": 1, "x[2]": 0, "y[1]": -1, "y[2]": 3},
            ["false at x = (1, 0), y = (-1, 3)"],
        ),
        ("f(x) <= f(y) for f function, convex(f), x <= y", None, ["false at f(u) = ", "  proved there: "]),
        ("E(Z^4) <= 2 for Z random, Z ~ Normal(0, 1)", None, ["false at Z ~ Normal(0, 1)", "  proved there: integral"]),
        ("T*ln(T) == O(T) as T -> oo", None, ["false with any constant C = 1, 2, ..., at T = exp(", "  proved there"]),
        ("E(ln(W)) <= 1 for X random, 0 <= X <= 1 where W = X^2 + X", None, ["ln(W) is undefined on these outcomes"]),
    ],
)
def test_a_counterexample_is_shown_as_one_would_check_it(text, point, lines):
    result = result_of(text, witness=point, expect="refuted" if point else None)
    assert [found[: len(start)] for found, start in zip(details(result), lines)] == lines
    assert "could not be written out" not in told(result) and "Γ" not in told(result) + result._repr_latex_()


def test_a_proof_of_an_order_shows_its_constant():
    result = result_of("T + 5 == O(T) as T -> oo")
    assert details(result) == [f"with the constant {result.constant}, for T >= {result.threshold}"]
    assert f"Proved, with the constant {result.constant} for T >= {result.threshold}." in told(result)


def test_a_proof_about_means_is_a_few_lines_and_says_what_is_taken_to_be_finite():
    result = result_of("Var(X + Y) == Var(X) + Var(Y) for X random, Y random, independent(X, Y)")
    assert "Proof. By independence, E(X*Y) = E(X)*E(Y). The claim follows by linearity." in told(result)
    for words in (told(result), Terminal().statement(result)):
        assert "wherever the expectations that it writes are finite" in words


def test_steps_keep_the_names_of_their_definitions():
    steps = [Have("S <= 2"), Step("<= 2")]
    words = told(result_of("E(X + Y) <= 3 for X random, Y random, X <= 1, Y <= 1", *steps, let="S = X + Y"))
    assert "Write S = X + Y. We have S <= 2 almost surely" in words and "ω" not in words


def test_a_written_step_about_finiteness_is_put_in_words():
    result = result_of("E(X) <= 1 for X random, 0 <= X <= 1", Have("E(X^2) < oo"), Step("<= 1"))
    assert "E(X^2) is finite, by a routine argument." in told(result)


def test_a_step_names_the_property_of_a_function_that_it_uses():
    text = "f(y) + 1 >= f(x) + dot(grad(f, x), y - x) for f function, convex(f), x vector, y vector"
    assert "by the condition convex(f)" in told(result_of(text, Step(">= f(x) + dot(grad(f, x), y - x) + 1")))


def test_definitions_have_lines_of_their_own():
    result = result_of("u*v >= 0 for x > 0 where u = x^2, v = x + 1")
    collection = Collection([result], "folder")
    assert page(collection, "Title").split('<div class="definitions">')[1].split("</div></div>")[0].count("side") == 2
    assert appendix(collection, "Title").count(":=") == 2
    assert "for x > 0 where u = x^2 where v = x + 1" in told(result)


PRODUCT = "E(X*Y) == E(X)*E(Y) for X random, Y random, independent(X, Y)"


@pytest.mark.parametrize(
    ("text", "part", "missing"),
    [
        (
            "E(X) <= E(X) + 1 for X random",
            lambda: Have("E(X^2) >= 0"),
            "no condition or earlier step says that E(X^2) is finite",
        ),
        (
            "E(X*Y) <= 1 for X random, Y random, 0 <= X <= 1, 0 <= Y <= 1",
            lambda: Step("<= 1", using=Claim("product", PRODUCT).at(X="X", Y="Y")),
            "X and Y were not shown to be independent, and a lemma that the step cites needs that",
        ),
        (
            "norm(x)^2 >= 0 for x vector, y vector",
            lambda: Step(">= 0", using=Claim("logarithm", "ln(x) <= x - 1 for x > 0").at(x="dot(x, y)")),
            "dot(x, y) was not shown to be positive, and a lemma that the step cites needs that",
        ),
    ],
)
def test_a_failed_step_has_its_place_and_what_is_missing(text, part, missing):
    part = part()
    result = replace(checked(Claim("example", text, [part]), seconds=6)["example"], file="paper.py")
    step, lack, *_ = (line for line in details(result) if "time ran out" not in line)
    assert f"(paper.py, line {part.origin.line}) is not proved" in step and lack == missing
    assert missing[1:] in told(result) and not {*"ωκ"} & {*told(result), *result.open_goal}


def test_a_claim_about_reals_is_plotted_with_its_definitions_and_one_about_means_is_not():
    assert plots(result_of("u >= 0 for -1 <= x <= 1 where u = x^2"))
    assert not plots(result_of("E(Y) <= a^2 + 1 for X random, X <= 1 where Y = X + a^2"))


def test_a_mean_that_an_assumption_bounds_is_the_same_term_in_a_claim():
    bounded = Assumption("bounded", r"\mathbb{E}[X] \le 1", fixed="E_of_X", reason="Cited.")
    assert result_of(r"\mathbb{E}[X] \le 2 \text{ for } \mathbb{E}[X] \ge 0", using=bounded).verdict == "conditional"


def test_the_search_is_sketched_even_where_it_meets_a_fact_that_the_author_wrote_elsewhere():
    (result, *lemmas) = verify(ROOT / "certificates/cramer-chernoff.json", beneath=True)
    assert told(result, {lemma.name: lemma for lemma in lemmas}).count("By induction") == 1
