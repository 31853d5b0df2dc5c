"""Slips are flagged, and a link that only lacks a fact is not."""

import pytest

from proofcheck.kernel.points import judge
from proofcheck.sources.rows import Alternative
from tests.engine.links.rows import checked, lines, read, spelled


@pytest.mark.parametrize(
    ("link", "facts", "repair"),
    [
        ("eta*a + c > eta*b + c", ["a <= b"], "eta*a + c <= eta*b + c"),
        ("a/c + 1 == 1 + (a + c)/c", [], "a/c + 1 == (a + c)/c"),
        ("E(X + Y) == E(X) + E(Y) + 1 for X random, Y random", [], "E(X + Y) == E(X) + E(Y)"),
        ("norm(x - z)^2 == norm(x)^2 - 2*dot(x, z) + norm(z) for x vector, z vector", [], "norm(z)^2"),
        ("sum(t in 1..T, a[t] - a[t + 1]) == a[1] + a[T + 1] for T integer", [], "a[1] - a[T + 1]"),
    ],
)
def test_a_slip_is_suspect_with_a_point_and_a_repair(link, facts, repair):
    result = checked(link, *facts)
    assert (result.verdict, result.result, result.certificate) == ("suspect", "fail", None)
    assert spelled(result.repairs)[0].endswith(repair) and result.witness and lines(result) == [1] * len(facts)


def test_the_paper_is_to_blame_only_when_all_is_understood():
    link, facts = "x^3 >= x", ["0 < x < 1"]
    result = checked(link, *facts)
    assert result.verdict == "refuted" and judge(result.statement, result.evidence.point).outcome == "violated"
    assert checked(link, *facts, unread=("x is admissible",)).verdict == "suspect"
    assert checked(link, *facts, guessed=("x",)).verdict == "suspect"
    assert checked(link, *facts, stance="statement", doubt="it is a theorem").verdict == "suspect"
    assert checked(link, *facts, doubt="the text denies it").reason == "the text denies it"


@pytest.mark.parametrize(
    ("link", "facts"),
    [
        ("x^2 <= x", []),
        ("a*x == x", []),
        ("x + y <= x", []),  # its negation is only a side condition
        ("n^2 >= n", ["n > 0"]),  # n may be meant to be whole
    ],
)
def test_a_link_that_may_lack_a_fact_is_not_accused(link, facts):
    assert checked(link, *facts).verdict == "skipped"


def test_words_that_narrow_a_link_do_not_save_it_from_the_facts():
    doubt = "words beside it may restrict it"
    assert checked("a + c > b + c", "a <= b", doubt=doubt).verdict == "suspect"
    assert checked("a + c > b + c", "a <= b", doubt="the text after it calls it a contradiction").verdict == "skipped"
    assert checked("exp(x) < 1 + x", doubt=doubt).verdict == "skipped"


def test_another_reading_excuses_it():
    in_bits = Alternative(read("log2(8) == 3"), "it may hold in base 2")
    assert checked("ln(8) == 3").verdict == "refuted"
    assert checked("ln(8) == 3", alternatives=(in_bits,)).reason == "it may hold in base 2"


def test_a_directive_gives_all_the_hypotheses():
    assert checked("x^2 <= x for x <= 1", declared=("x",)).verdict == "refuted"
    assert checked("x/x == 1 for x >= 0", declared=("x",)).verdict == "undefined"
