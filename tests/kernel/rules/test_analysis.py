"""Each side condition of the rules for limits, series and integrals stops a false step."""

import re
from random import Random

import mpmath
import pytest
from flint import ctx

from proofcheck.falsify.estimates import BITS, Estimator
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import FALSE, ONE, ZERO, Term, rational, substitute
from proofcheck.kernel.replay import subgoals
from proofcheck.kernel.rules.classical import formulas
from proofcheck.kernel.rules.quadrature import enclosure
from proofcheck.syntax import read_statement


def t(text):
    return read_statement(f"{text} == 0").claim.left


def step(rule, *arguments, given=""):
    """What the rule asks for, and what it gives, as text."""
    hypotheses = read_statement(f"0 > 0 for {given}").conditions if given else ()
    start = Goal((), FALSE).assuming(*hypotheses)
    *needs, after = subgoals(start, Proof(rule, arguments), {})
    return [show(need.conclusion) for need in needs], [show(h) for h in after.hypotheses[len(start.hypotheses) :]]


def once(text):
    return ((ONE, t(text)),)


ASKED = {
    "a pole inside": (
        ("antiderivative", t("integral(x in [-1, 1], 1/x^2)"), t("-1/x"), ">="),
        "all(x in (-1, 1), -1/x == -1/x)",
    ),
    "a pole at a closed end": (
        ("antiderivative", t("integral(x in [0, 1], 1/sqrt(x))"), t("2*sqrt(x)"), ">="),
        "all(x in [0, 1], 1/sqrt(x) == 1/sqrt(x))",
    ),
    "a kink": (
        ("antiderivative", t("integral(x in [-1, 1], 1)"), t("abs(x)"), ">="),
        "all(x in (-1, 1), x/abs(x) == 1)",
    ),
    "crossed ends": (("antiderivative", t("integral(x in [a, b], 1)"), t("x"), ">="), "a < b"),
    "conditional convergence": (
        ("antiderivative", t("integral(x in (1, oo), cos(x)/x - sin(x)/x^2)"), t("sin(x)/x"), ">="),
        "all(x in (1, oo), cos(x)/x - sin(x)/x^2 >= 0)",
    ),
    "no sign": (
        ("antiderivative", t("integral(x in (1, oo), cos(x))"), t("sin(x)"), None),
        "integral(x in (1, oo), cos(x)) == integral(x in (1, oo), cos(x))",
    ),
    "an unbounded antiderivative": (
        ("antiderivative", t("integral(x in (1, oo), 1/x)"), t("ln(x)"), ">="),
        "limit(x -> oo, ln(x)) == limit(x -> oo, ln(x))",
    ),
    "a cut outside": (("split_interval", t("integral(x in [0, 1], x)"), t("2"), 0), "2 <= 1"),
    "a pole at the cut": (
        ("split_interval", t("integral(x in (-1, 1), x/x)"), ZERO, 1),
        "all(x in (-1, 1), x/x == x/x)",
    ),
    "slow decay": (("integrable", t("integral(x in [1, oo), 1/x)"), None, ONE), "1 > 1"),
    "a strong pole": (("integrable", t("integral(x in (0, 1], 1/x)"), ONE, None), "1 < 1"),
    "an open end taken as regular": (
        ("integrable", t("integral(x in (0, 1], 1/x)"), None, None),
        "all(x in [0, 1], 1/x == 1/x)",
    ),
    "a power named like the index": (
        ("integrable", t("integral(x in [1, oo), 1)"), None, t("x")),
        "limit(x1 -> oo, 1*abs(x1)^x) == limit(x1 -> oo, 1*abs(x1)^x)",
    ),
    "a change that turns": (
        ("substitution", t("integral(x in (0, 1), x)"), t("integral(u in (-1, 1), u^2)"), ">", 0),
        "all(u in (-1, 1), 2*u^1 > 0)",
    ),
    "a change that misses an end": (
        ("substitution", t("integral(x in (0, oo), exp(-x))"), t("integral(u in (0, 1), u)"), ">", 0),
        "limit(u -> 1-, 1/u) == 0",
    ),
    "a jump of 0^x": (("continuous", t("limit(x -> 0+, 0^x)"), ONE), "all(x in [0, 1), 0 > 0)"),
    "a cut on the wrong side": (("continuous", t("limit(x -> 0+, sqrt(-x))"), t("-1")), "0 < -1"),
    "two sides": (
        ("both_sides", t("limit(x -> 0, abs(x)/x)"), 1),
        "limit(x -> 0+, abs(x)/x) == limit(x -> 0-, abs(x)/x)",
    ),
    "a leading coefficient 0": (("expansion", t("limit(x -> oo, a*x)"), 2), "a != 0"),
    "a sequence with a pole": (
        ("expansion", t("limit(n in 1..oo, 1/(n - 2))"), 2),
        "all(n in 1..oo, 1/(n - 2) == 1/(n - 2))",
    ),
    "points on the wrong side": (
        ("subsequence", t("limit(x -> 0+, abs(x)/x)"), t("limit(n in 1..oo, -1/n)")),
        "all(n in 1..oo, -1/n > 0)",
    ),
    "points that stay away": (
        ("subsequence", t("limit(x -> 0+, x)"), t("limit(n in 1..oo, 1)")),
        "limit(n in 1..oo, 1) == 0",
    ),
    "bounds that do not meet": (
        ("comparison", t("limit(x -> oo, sin(x))"), once("limit(x -> oo, -1)"), once("limit(x -> oo, 1)"), ONE),
        "limit(x -> oo, -1) == limit(x -> oo, 1)",
    ),
    "an empty neighbourhood": (("comparison", t("limit(x -> 0+, 1)"), (), (), ZERO), "0 < 0"),
    "a divergent majorant": (
        ("comparison", t("sum(k in 1..oo, 1/k)"), (), once("sum(k in 1..oo, 2/k)"), None),
        "sum(k in 1..oo, 2/k) == sum(k in 1..oo, 2/k)",
    ),
    "a weight named like the index": (
        ("comparison", t("sum(k in 1..oo, k/2^k)"), (), ((t("k"), t("sum(k in 1..oo, 1/2^k)")),), None),
        "all(k1 in 1..oo, k1/2^k1 <= k*(1/2^k1))",
    ),
    "a kink in a derivative": (("differentiate", t("derivative(x -> 0, abs(x))")), "0/abs(0) == 0/abs(0)"),
    "a value outside the domain": (("differentiate", t("derivative(x -> -1, ln(x))")), "ln(-1) == ln(-1)"),
    "a member before the start": (("series_tail", t("sum(k in 1..oo, 2^(-k))"), ZERO, 0), "1 <= 0"),
    "a shift by a half": (("series_shift", t("sum(k in 1..oo, 2^(-k))"), t("1/2"), 0), "(1/2) integer"),
    "a start that is not whole": (("partial_sums", t("sum(k in 1..oo, 2^(-k))"), t("a"), 0), "a integer"),
    "a telescope with no limit": (
        ("series_telescope", t("limit(k in 1..oo, k)"), 1),
        "1 - limit(k in 1..oo, k) == 1 - limit(k in 1..oo, k)",
    ),
    "the harmonic series": (("convergent", t("sum(k in 1..oo, 1/k)"), ONE), "1 > 1"),
    "terms of a divergent series": (
        ("terms_vanish", t("sum(k in 1..oo, 1)")),
        "sum(k in 1..oo, 1) == sum(k in 1..oo, 1)",
    ),
    "a body that does not fall": (
        ("integral_test", t("sum(k in 1..oo, sin(k))"), 0, 1),
        "all(k in [1, oo), cos(k) <= 0)",
    ),
    "a body that is not convex": (
        ("integral_test", t("sum(k in 1..oo, cos(k))"), 1, 1),
        "all(k in [1, oo), -cos(k) >= 0)",
    ),
    "a hole that enclosures pass over": (
        ("quadrature", t("integral(x in [-1, 1], sin(1/x))"), 64, ".", t("-3"), t("3")),
        "all(x in [-1, 1], sin(1/x) == sin(1/x))",
    ),
    "quadrature backwards": (("quadrature", t("integral(x in [1, 0], 1)"), 64, ".", t("-2"), t("-1/2")), "1 < 0"),
    "past the radius": (("classical", "ln", (ONE,)), "1 < 1"),
    "the gamma integral at 0": (("classical", "gamma", (ZERO, ONE, ONE)), "0 > 0"),
    "reflection past 1": (("gamma_identity", "reflection", 0, t("5/2")), "5/2 < 1"),
}


@pytest.mark.parametrize("name", ASKED)
def test_the_rule_asks_for_what_is_false(name):
    arguments, need = ASKED[name]
    assert need in step(*arguments)[0]


# The hypotheses of each theorem, in full.
OWED = [
    (("split_interval", t("integral(x in [a, b], 1)"), None, 1), ["integral(x in (a, b), 1) is defined"]),
    (
        ("continuous", t("limit(x -> a+, rel_entr(x, c) + b^x)"), t("d")),
        [
            "a < d",
            "all(x in [a, d), rel_entr(x, c) + b^x is defined)",
            "all(x in [a, d), c > 0)",
            "all(x in [a, d), b > 0)",
        ],
    ),
    (("both_sides", t("limit(x -> a, f[x])"), 0), ["limit(x -> a, f[x]) is defined"]),
    (("both_sides", t("limit(x -> a, f[x])"), 1), ["limit(x -> a+, f[x]) == limit(x -> a-, f[x])"]),
    (
        ("subsequence", t("limit(x -> a+, ln(x))"), t("limit(n in m..oo, g[n])")),
        [
            "limit(x -> a+, ln(x)) is defined",
            "all(n in m..oo, g[n] > a)",
            "limit(n in m..oo, g[n]) == a",
            "m integer",
            "all(n in m..oo, ln(g[n]) is defined)",
        ],
    ),
    (
        ("subsequence", t("limit(k in m..oo, f[k])"), t("limit(n in 1..oo, g[n])")),
        [
            "limit(k in m..oo, f[k]) is defined",
            "all(n in 1..oo, (g[n]) integer)",
            "all(n in 1..oo, m <= g[n])",
            "all(n in 1..oo, g[n] > 0)",
            "limit(n in 1..oo, 1/g[n]) == 0",
        ],
    ),
    (
        ("comparison", t("limit(x -> a+, f[x])"), once("limit(x -> a+, g[x])"), once("limit(x -> a+, u[x])"), t("c")),
        [
            "limit(x -> a+, g[x]) is defined",
            "limit(x -> a+, u[x]) is defined",
            "limit(x -> a+, g[x]) == limit(x -> a+, u[x])",
            "a < c",
            "all(x in (a, c), g[x] <= f[x])",
            "all(x in (a, c), f[x] <= u[x])",
        ],
    ),
    (
        ("comparison", t("limit(n in 1..oo, 1/n)"), (), (), t("c")),
        ["all(n in 1..oo, 1/n is defined)", "all(n in c..oo, 1/n == 0)"],
    ),
    (
        ("comparison", t("sum(k in 1..oo, f[k])"), (), ((t("1/c"), t("sum(k in 1..oo, g[k])")),), None),
        [
            "1/c is defined",
            "sum(k in 1..oo, g[k]) is defined",
            "all(k in 1..oo, 0 <= f[k])",
            "all(k in 1..oo, f[k] <= 1/c*g[k])",
        ],
    ),
    (("expansion", t("limit(n in m..oo, 1/n)"), 2), ["m integer", "all(n in m..oo, 1/n is defined)"]),
    (("expansion", t("limit(x -> oo, 2*x)"), 2), ["limit(x -> oo, 2*x) is defined", "2 != 0"]),
    (
        ("differentiate", t("derivative(x -> 1/a, ln(x))")),
        ["1/a is defined", "ln(1/a) is defined", "(1/a)^(-1) is defined"],
    ),
    (("difference_quotient", t("derivative(x -> a, f[x])"), 1), ["limit(x -> a, (f[x] - f[a])/(x - a)) is defined"]),
    (
        ("split_interval", t("integral(x in [a, b], 1/x)"), t("1/c"), 1),
        [
            "integral(x in (a, 1/c), 1/x) + integral(x in (1/c, b), 1/x) is defined",
            "a <= 1/c",
            "1/c <= b",
            "1/c is defined",
            "all(x in [a, b], 1/x is defined)",
        ],
    ),
    (
        ("integrable", t("integral(x in [a, oo), 1/x)"), t("p"), t("q")),
        [
            "all(x in [a, oo), 1/x is defined)",
            "p < 1",
            "limit(x -> a+, 1/x*abs(x - a)^p) is defined",
            "q > 1",
            "limit(x -> oo, 1/x*abs(x)^q) is defined",
            "all(x in (a, oo), 1/x is defined)",
        ],
    ),
    (
        ("antiderivative", t("integral(x in [a, b], 1/x)"), t("ln(x)"), None),
        [
            "integral(x in [a, b], 1/x) is defined",
            "a < b",
            "all(x in (a, b), ln(x) is defined)",
            "all(x in (a, b), x^(-1) == 1/x)",
        ],
    ),
    (
        ("antiderivative", t("integral(x in [a, b], 1/x)"), t("ln(x)"), ">="),
        [
            "limit(x -> a+, ln(x)) is defined",
            "limit(x -> b-, ln(x)) is defined",
            "all(x in [a, b], 1/x is defined)",
            "a < b",
            "all(x in (a, b), ln(x) is defined)",
            "all(x in (a, b), x^(-1) == 1/x)",
            "all(x in (a, b), 1/x >= 0)",
        ],
    ),
    (
        ("substitution", t("integral(x in [a, oo), 1/x)"), t("integral(u in (c, 1/d), ln(u))"), ">", 1),
        [
            "integral(u in (c, 1/d), 1/ln(u)*u^(-1)) is defined",
            "1/d is defined",
            "c < 1/d",
            "all(x in [a, oo), 1/x is defined)",
            "all(u in (c, 1/d), ln(u) is defined)",
            "all(u in (c, 1/d), u^(-1) > 0)",
            "limit(u -> c+, ln(u)) == a",
            "limit(u -> (1/d)-, 1/ln(u)) == 0",
        ],
    ),
    (("partial_sums", t("sum(k in a..oo, f[k])"), t("m"), 0), ["sum(k in a..oo, f[k]) is defined", "m integer"]),
    (
        ("series_tail", t("sum(k in a..oo, f[k])"), t("m"), 0),
        ["sum(k in a..oo, f[k]) is defined", "m integer", "a <= m"],
    ),
    (
        ("series_shift", t("sum(k in a..oo, f[k])"), t("m"), 0),
        ["sum(k in a..oo, f[k]) is defined", "a integer", "m integer"],
    ),
    (("series_telescope", t("limit(k in a..oo, f[k])"), 1), ["f[a] - limit(k in a..oo, f[k]) is defined"]),
    (("convergent", t("sum(k in 1..oo, f[k])"), t("p")), ["p > 1", "limit(k in 1..oo, f[k]*(k - 1 + 1)^p) is defined"]),
    (("terms_vanish", t("sum(k in 1..oo, f[k])")), ["sum(k in 1..oo, f[k]) is defined"]),
    (
        ("integral_test", t("sum(k in a..oo, exp(-k))"), 1, 0),
        [
            "sum(k in a..oo, exp(-k)) is defined",
            "a integer",
            "all(k in [a, oo), exp(-k) >= 0)",
            "all(k in [a, oo), exp(-k)*(-1) <= 0)",
            "all(k in [a, oo), -1*(exp(-k)*(-1)) >= 0)",
        ],
    ),
    (
        ("quadrature", t("integral(x in [0, 1], ln(x + 1))"), 64, ".", ZERO, ONE),
        ["0 < 1", "all(x in [0, 1], ln(x + 1) is defined)"],
    ),
    (("classical", "ln", (t("1/a"),)), ["1/a is defined", "-1 <= 1/a", "1/a < 1"]),
    (("gamma_identity", "reflection", 0, t("a")), ["a > 0", "a < 1"]),
]


@pytest.mark.parametrize("arguments, owed", OWED, ids=[arguments[0] for arguments, _ in OWED])
def test_all_that_a_rule_owes(arguments, owed):
    in_words = [re.sub(r"(^|(?<=, ))(.+) == \2(?=\)?$)", r"\2 is defined", need) for need in step(*arguments)[0]]
    assert in_words == owed


REFUSED = {
    "both sides at once": ("expansion", t("limit(x -> 0, abs(x)/x)"), 4),
    "a root of negative numbers": ("expansion", t("limit(x -> 0-, sqrt(x))"), 4),
    "a logarithm of negative numbers": ("expansion", t("limit(x -> oo, 0*ln(-x))"), 4),
    "a division by 0": ("expansion", t("limit(x -> oo, 1/(x - x))"), 4),
    "a sign for real exponents": ("expansion", t("limit(x -> oo, (-1)^x/x)"), 4),
    "an alternating sign": ("expansion", t("limit(n in 1..oo, (-1)^n)"), 4),
    "a wave": ("expansion", t("limit(x -> oo, sin(x))"), 4),
    "a step": ("expansion", t("limit(x -> 0-, floor(x))"), 4),
    "an open sign": ("expansion", t("limit(x -> oo, exp(a*x))"), 4),
    "a divergence past 1": ("expansion", t("limit(q -> 1+, kl(1, q))"), 4),
    "a continuous floor": ("continuous", t("limit(x -> 0-, floor(x))"), t("-1")),
    "a continuous family": ("integrable", t("integral(x in [0, 1], f[x])"), None, None),
    "an infinite end taken as regular": ("integrable", t("integral(x in [0, oo), 1)"), None, None),
    "an antiderivative with steps": ("antiderivative", t("integral(x in [0, 2], 0)"), t("floor(x)"), ">="),
    "an antiderivative for a measure": ("antiderivative", t("integral(x in mu, 1)"), t("x"), ">="),
    "a hidden edge": ("differentiate", t("derivative(x -> 0, sqrt(x)^0)")),
    "another domain": ("comparison", t("sum(k in 1..oo, 0)"), (), once("sum(k in 2..oo, 0)"), None),
    "another binder": ("comparison", t("sum(k in 1..oo, 1)"), (), once("limit(k in 1..oo, 1)"), None),
    "a spike": ("quadrature", t("integral(x in [0, 1], exp(-10^12*(x - 1/3)^2))"), 64, "0..", ZERO, t("0.0000001")),
    "a pole": ("quadrature", t("integral(x in (0, 1), 1/x)"), 64, "0..", ZERO, t("10^9")),
    "half of the interval": ("quadrature", t("integral(x in [0, 1], 1)"), 64, "0.", ZERO, t("0.6")),
    "a parameter": ("quadrature", t("integral(x in [0, x], 1)"), 64, ".", ZERO, ONE),
    "an undefined term": ("quadrature", t("sum(k in 0..5, 0/k)"), 64, "", t("-1"), ONE),
    "a sum that is larger": ("quadrature", t("sum(k in 1..100, 1/k)"), 64, "", ZERO, t("5.18")),
    "an expansion with no term": ("expansion", t("limit(x -> oo, 1/x)"), 0),
    "a body that only avoids 0": ("antiderivative", t("integral(x in (0, 1), 1)"), t("x"), "!="),
    "a change that may stand still": (
        "substitution",
        t("integral(x in (0, 1), 1)"),
        t("integral(u in (0, 1), u)"),
        "!=",
        0,
    ),
    "a ceiling": ("continuous", t("limit(x -> 0+, ceil(x))"), ONE),
    "too few parameters": ("classical", "beta", (ONE,)),
    "an unknown identity": ("gamma_identity", "triplication", 0, ONE),
    "a sum that is smaller": ("quadrature", t("sum(k in 1..100, 1/k)"), 64, "", t("5.19"), t("6")),
    "a sum that starts at a half": ("quadrature", t("sum(k in 0.5..2, 1)"), 64, "", ZERO, t("6")),
    "pieces that are left over": ("quadrature", t("integral(x in [0, 1], 1)"), 64, "..", ZERO, t("6")),
    "pieces of another kind": ("quadrature", t("integral(x in [0, 1], 1)"), 64, "1..", ZERO, t("6")),
    "pieces that are no text": ("quadrature", t("integral(x in [0, 1], 1)"), 64, (".",), ZERO, t("6")),
    "too few bits": ("quadrature", t("integral(x in [0, 1], 1)"), 8, ".", ZERO, t("6")),
    "an unknown formula": ("classical", "zeta", (ONE,)),
}


@pytest.mark.parametrize("name", REFUSED)
def test_the_rule_refuses(name):
    with pytest.raises(Rejected):
        step(*REFUSED[name])


def test_no_index_captures_a_parameter():
    assert step("classical", "exp", (t("k"),))[1] == ["sum(k1 in 0..oo, k^k1/factorial(k1)) == exp(k)"]
    assert step("expansion", t("limit(x -> x+, x^2)"), 2, given="x > 1")[1] == ["limit(x -> x+, x^2) == x^2"]
    assert step("expansion", t("limit(x -> 0-, abs(x)/x)"), 2, given="x > 1")[1] == ["limit(x -> 0-, abs(x)/x) == -1"]


def _agree(equation: Term) -> bool:
    with ctx.workprec(BITS):
        return bool(abs(Estimator(iter(range(10**5)))(equation.left - equation.right)).mid() < 1e-6)


@pytest.mark.parametrize("name", formulas())
def test_each_classical_formula_agrees_with_samples(name):
    parameters, left, right, _ = formulas()[name]
    at = {letter: rational(6 + place) / 11 for place, letter in enumerate(parameters)}
    assert _agree(substitute(Term("chain", (left, right), ("==",)), at))


@pytest.mark.parametrize("name", ["reflection", "duplication"])
@pytest.mark.parametrize("order", range(4))
def test_the_gamma_identities_agree_with_arb(name, order):
    *_, after = subgoals(Goal((), FALSE), Proof("gamma_identity", (name, order, t("2/7"))), {})
    assert _agree(after.hypotheses[-1])


def _tree(random, depth):
    return "0" + _tree(random, depth - 1) + _tree(random, depth - 1) if depth and random.random() < 0.8 else "."


@pytest.mark.parametrize(
    ("body", "function"),
    [
        ("exp(x^2)*cos(9*x)", lambda x: mpmath.exp(x**2) * mpmath.cos(9 * x)),
        ("abs(x - 1)*sqrt(x)", lambda x: abs(x - 1) * mpmath.sqrt(x)),
        ("x^12/(1 + x^2)", lambda x: x**12 / (1 + x**2)),
    ],
)
def test_any_pieces_enclose_the_integral(body, function):
    random = Random(0)
    with mpmath.workdps(40), ctx.workprec(100):
        true = mpmath.quad(function, [0, 0.5, 1, 1.5, 2])
        for _ in range(20):
            low, high = enclosure(t(f"integral(x in [0, 2], {body})"), _tree(random, 5))
            assert mpmath.mpf(low.str(35, radius=False)) <= true
            assert true <= mpmath.mpf(high.str(35, radius=False))
