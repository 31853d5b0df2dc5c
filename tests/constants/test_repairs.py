import pytest

import proofcheck
from tests import command

SECONDS = 120


def repairs(text):
    return proofcheck.repairs(proofcheck.check(text, timeout=SECONDS), timeout=SECONDS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "kl(1/2 - u, 1/2) <= 2*u^2 for 0 < u < 1/2",
            ["holds with 4*ln(2) in place of 2", "holds with >= in place of <="],
        ),
        ("2^T >= T^2 for T integer, T >= 1", ["holds with T^2 multiplied by 8/9", "holds for T >= 4"]),
        ("exp(x) > 1 + x", ["holds with >= in place of >"]),
        ("x*ln(x) >= 0 for x > 0", ["holds with -1/e in place of 0", "holds for x >= 1"]),
        ("x <= 2*ln(1 + x) for x >= 0", ["holds for x <= 2.512"]),
        ("(a + b)^2 <= a^2 + b^2", ["holds with a^2 + b^2 multiplied by 2"]),
    ],
)
def test_each_repair_is_proved(text, expected):
    found = repairs(text)
    assert [repair.text for repair in found] == expected
    assert {repair.result.verdict for repair in found} == {"proved"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x <= 2*x < 3*x/2 <= 4*x for x > 0", "the two ends still compare: x < 4*x is proved"),
        ("2*x <= x == x/2 + x/2 for x > 0", "the two ends do not compare either: 2*x <= x/2 + x/2 is refuted"),
    ],
)
def test_the_ends_of_a_chain(text, expected):
    assert repairs(text)[0].text == expected


def test_a_chain_that_turns_round_has_no_ends_to_compare():
    assert "ends" not in [repair.kind for repair in repairs("2*x <= x >= 0 for x > 0")]


def test_only_a_refuted_statement_is_repaired():
    assert repairs("x^2 >= 0") == repairs("x/x == 1") == []


def test_nothing_is_repaired_through_opaque_terms():
    result = proofcheck.check(r"\mathbb{E}[X]^2 \le \mathbb{E}[X^2] for \mathbb{E}[X] \ge 0, \mathbb{E}[X^2] \ge 0")
    assert proofcheck.repairs(result, timeout=SECONDS) == []


def test_the_command_prints_repairs_after_the_refutation():
    patient = f"import proofcheck.constants.repairs; proofcheck.constants.repairs.REPAIR_SECONDS = {SECONDS}"
    done = command.proofcheck("check", "x^2 + 1 >= 3*x", "--timeout", SECONDS, before=patient)
    assert done.returncode == 1
    assert 0 < done.stdout.index("refuted") < done.stdout.index("holds with 2 in place of 3")
