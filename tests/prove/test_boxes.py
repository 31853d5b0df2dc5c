"""Strict inequalities on boxes in many variables."""

import pytest

from proofcheck import check
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.search import prove
from proofcheck.syntax import read_statement


def box(names, low, high):
    return ", ".join(f"{low} <= {name} <= {high}" for name in names)


def angle(a, b, c):
    """Opposite the side c of a triangle."""
    return f"acos(({a}^2 + {b}^2 - {c}^2)/(2*{a}*{b}))"


def heron(a, b, c):
    return f"sqrt(({a} + {b} + {c})*({a} + {b} - {c})*({b} + {c} - {a})*({c} + {a} - {b}))/4"


FACES = ["abc", "auv", "buw", "cvw"]
SURFACE = " + ".join(heron(*face) for face in FACES)
SOLID_ANGLES = " + ".join(angle(*sides) for sides in ("abc", "auv", "buw"))
WAVES = "sin(a*b) + sin(b*c) + sin(c*u) + sin(u*a) - (a + b + c + u)/2"
# The same area in six spellings, with squares of roots.
SPELLINGS = " + ".join(
    heron(*(f"(sqrt({x})^2 + sqrt(u)^2/8)" for x in sides)) for sides in ("abc", "acb", "bac", "bca", "cab", "cba")
)


def rules_used(text, blind=False, steps=300):
    statement = read_statement(text)
    proof = prove(statement, seconds=120, steps=steps, blind=blind).proof
    return {step.rule for _, step in check_proof(goals_of(statement), proof, {}).left} if proof else set()


@pytest.mark.parametrize(
    "text",
    [
        f"{SURFACE} - (a + b + c + u + v + w)/2 > -1.2685 for {box('abcuvw', 1, 1.1)}",
        f"{SOLID_ANGLES} - (c + v + w)/2 < 0.346 for {box('abcuvw', 2, 2.6)}",
        f"{SURFACE} < 2.094 for {box('abcuvw', 1, 1.2)}, a^2 + b^2 + c^2 + u^2 + v^2 + w^2 <= 7.2",
        f"{WAVES} < 1.611 for {box('abcu', 1, 1.5)}",
    ],
    ids=["surface", "angles", "side condition", "inner maximum"],
)
def test_models_prove_it(text):
    assert "bisect_models" in rules_used(text)


def test_a_polynomial_in_many_spellings_is_modelled_once():
    assert {"bisect_models", "eliminate"} <= rules_used(f"{SPELLINGS} > 3.28 for {box('abcu', 1, 1.3)}")


@pytest.mark.parametrize(
    "text",
    [f"{WAVES} < 1.4 for {box('abcu', 1, 1.5)}", f"{SURFACE} > sqrt(3) for {box('abcuvw', 1, 1.1)}"],
    ids=["false inside", "false at a corner"],
)
def test_what_is_false_is_not_proved_even_without_samples(text):
    assert not rules_used(text, blind=True, steps=15)


def test_side_conditions_may_leave_only_a_corner():
    text = f"{SURFACE} > 2 for {box('abcuvw', 1, 1.37)}, (a*u*w)^9 + 1/(b*c*v)^9 >= 1.37^27 + 0.999"
    assert check(text, timeout=60).verdict == "proved"


def test_a_long_formula_with_a_few_separate_terms_is_not_multiplied_out():
    roots = " + ".join(f"sqrt({x})/9" for x in "abcuvw")
    assert rules_used(f"{SURFACE} + {roots} > 2.398 for {box('abcuvw', 1, 1.1)}") == {"bisect_models"}
