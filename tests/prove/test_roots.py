"""Inequalities with radicals. The statements are classical, or model-written."""

from itertools import islice

import pytest

from proofcheck import check
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.replay import check_proof, goals_of
from proofcheck.prove.engine import Search
from proofcheck.prove.plans import Draft
from proofcheck.prove.roots.means import holder_lemma
from proofcheck.prove.roots.reduction import Reduction
from proofcheck.syntax import read_statement
from tests.prove.library import is_proved_without_lemmas

POSITIVE, WEAK = "a > 0, b > 0, c > 0", "a >= 0, b >= 0, c >= 0"


def cyclic(term):
    return " + ".join(term.translate(str.maketrans("ABC", order)) for order in ("abc", "bca", "cab"))


TRUE = {
    "Hölder": f"{cyclic('A/sqrt(A^2 + 15*B*C)')} >= 3/4 for {POSITIVE}",
    "isolated fudging": f"{cyclic('sqrt(A/(B + C))')} > 2 for {POSITIVE}",
    "cube roots": f"{cyclic('(A/(B + C))^(2/3)')} >= 3/4^(1/3) for {POSITIVE}",
    "weights from a zero on a face": f"{cyclic('1/sqrt(4*A^2 + B*C)')} >= 4/(a + b + c) for {POSITIVE}",
    "Cauchy-Schwarz": f"{cyclic('sqrt(2*A/(A + B))')} <= 3 for {POSITIVE}",
    "weights that vanish": f"{cyclic('A*sqrt(A^2 + 3*B*C)')} >= 2*(a*b + b*c + c*a) for {WEAK}",
    "tangent planes": f"{cyclic('sqrt(A^2 + A*B + B^2)')} >= sqrt(3)*(a + b + c) for {POSITIVE}",
    "Minkowski": f"{cyclic('sqrt(A^2 + (2 - B)^2)')} >= 3*sqrt(2)",
    "no symmetry": "sqrt(9*a^2 + 16*b^2) + sqrt(9*b^2 + 16*c^2) + sqrt(36*c^2 + 64*a^2) >= (41*a + 25*b + 34*c)/5",
    "roots below the line": f"{cyclic('A/(A + sqrt((A + B)*(A + C)))')} <= 1 for {POSITIVE}",
    "terms on both sides": f"{cyclic('sqrt((A + B)/C)')} >= 2*({cyclic('sqrt(C/(A + B))')}) for {POSITIVE}",
    "squaring twice": "sqrt((a^2 + b^2)/2) + 2*a*b/(a + b) >= (a + b)/2 + sqrt(a*b) for a > 0, b > 0",
    "ordered powers": "a + b + c - 3*(a*b*c)^(1/3) >= (sqrt(a) - sqrt(c))^2 for a >= b, b >= c, c >= 0",
    "Maclaurin": f"sqrt((a*b + b*c + c*a)/3) >= (a*b*c)^(1/3) for {POSITIVE}",
}
SLOW = ("weights that vanish", "terms on both sides")


def goal_of(text):
    (goal,) = goals_of(read_statement(text))
    return goal


def reductions(text, count):
    return [show(step.goal.conclusion) for step in islice(Reduction(goal_of(text), Search({}, 120)).steps(), count)]


@pytest.mark.parametrize("name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in TRUE])
def test_it_is_proved(name):
    assert is_proved_without_lemmas(TRUE[name], steps=400)


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        f"{cyclic('A/sqrt(A^2 + 15*B*C)')} > 3/4 for {POSITIVE}",
        f"{cyclic('A/sqrt(A^2 + 15*B*C)')} >= 3/4 + 1/10^15 for {POSITIVE}",
        f"{cyclic('sqrt(A/(B + C))')} >= 2 for {WEAK}",
        f"{cyclic('sqrt(A^2 + A*B + B^2)')} >= sqrt(3)*(a + b + c) + 1/10^20 for {POSITIVE}",
    ],
    ids=["tight", "false by less than rounding", "undefined", "a tangent too few"],
)
def test_what_is_false_is_not_proved_even_without_samples(text):
    assert not is_proved_without_lemmas(text, steps=30, blind=True)


def test_a_false_goal_has_no_reduction():
    assert reductions(f"{cyclic('A/sqrt(A^2 + 7*B*C)')} >= 3/sqrt(8) for {POSITIVE}", 1) == []


def test_the_simplest_weights_come_first():
    (first,) = reductions(TRUE["Hölder"], 1)
    assert set(first.partition("^3 >=")[0].strip("()").split(" + ")) == {"a", "b", "c"}


@pytest.mark.parametrize(("count", "power", "side", "sign"), [(2, 1, -1, ">"), (3, 2, 1, ">="), (4, 3, 1, ">")])
def test_holders_inequality_replays(count, power, side, sign):
    goal, proof = holder_lemma(count, power, side, sign)
    assert check_proof([goal], Proof("links", (), (proof,)), {}) and not Draft(goal, proof).holes


def test_an_example_is_found_on_an_equation_between_roots():
    text = f"a + b + c >= 4/3 for {POSITIVE}, sqrt(a) + sqrt(b) + sqrt(c) == 2"
    assert check(text, timeout=60).verdict == "proved"
