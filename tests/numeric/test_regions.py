"""Sampling lands inside thin regions by construction."""

import math
from random import Random

import numpy as np
import pytest
from flint import ctx

from proofcheck.falsify.screen import Screen
from proofcheck.falsify.simple import random_position
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import ONE, links, rational
from proofcheck.numeric.evaluator import Evaluator, Tally
from proofcheck.numeric.facts import guards
from proofcheck.numeric.problem import unroll
from proofcheck.numeric.regions import region_of
from proofcheck.prove.samples import BITS, Samples
from proofcheck.syntax import read_statement, read_term

REGIONS = [
    "0 < x < 10^(-9), x < y < x + x^2",
    "x^2 + y^2 + z^2 <= 1/10000",
    "x > 0, y > 0, x*y*z == 1",
    "x > 0, y > 0, z > 0, x*y + y*z + z*x == 4",
    "0 < p < 1, 0 < q < 1, kl(p, q) <= x <= 1.001*kl(p, q)",
    "N integer, s integer, 1 <= s <= N, 0 < x < s/(2*N)",
    "1000 < exp(x) < 1000.001",
    "abs(x - y) <= 10^(-6), abs(y - 50) <= 1",
    "all(i in 1..K, A[i]^2 == A[i]), sum(i in 1..K, A[i]) == 1, s^2 == 1",
    "all(i in 1..K, p[i] >= 0), sum(i in 1..K, p[i]) == 1",
    "all(i in 1..K, p[i] > 0), sum(i in 1..K, p[i]) <= 1/1000",
    "all(i in 1..K, w[i] > 0), all(i in 1..K, f[i] > 0), sum(i in 1..K, w[i]*f[i]) == 1",
]


@pytest.mark.parametrize("region", REGIONS)
def test_most_samples_meet_the_conditions(region):
    region = region_of(unroll(read_statement(f"1 > 0 for {region}"), {"K": rational(4)}))
    evaluator, random = Evaluator(region, Tally(math.inf)), Random(0)
    statuses = [evaluator.evaluate(random_position(region, random, 1.5)).status for _ in range(100)]
    assert statuses.count("holds") >= 70
    _, slacks, _ = Screen(region, [ONE], 0).sample(1000)
    assert np.isfinite(slacks).mean() > 0.4


def test_an_exact_position_can_be_made_movable_in_place():
    region = region_of(unroll(read_statement("x + y + z + n > 0 for 1 < x < 9, y < x, n integer, n >= 3"), {}))
    evaluator, values = Evaluator(region, Tally(math.inf)), {"x": 2, "y": -7, "z": -5, "n": 41}
    loose = evaluator.movable(evaluator.position_of({name: rational(value) for name, value in values.items()}))
    found = {axis.name: float(value) for axis, (_, value, _) in zip(region.axes, evaluator.place(loose))}
    assert found == pytest.approx(values)


@pytest.mark.parametrize("region", [text for text in REGIONS if "all(" not in text] + ["x*exp(x) + y*exp(y) == 2"])
def test_the_proof_search_has_samples_there_too(region):
    hypotheses = tuple(
        link for condition in read_statement(f"1 > 0 for {region}").conditions for link in links(condition)
    )
    with ctx.workprec(BITS):
        samples = Samples(hypotheses)
        assert samples.size >= 20 and not any(map(samples.failures, samples.links))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tan(x)", [("cos(x)", "!=")]),
        ("atanh(x)", [("1 + x", ">"), ("1 - x", ">")]),
        ("kl(x, y)", [("x", ">="), ("1 - x", ">="), ("y", ">"), ("1 - y", ">")]),
        ("tanh(x) + asinh(x)", []),
    ],
)
def test_a_defined_function_has_the_guards_of_its_definition_that_can_fail(text, expected):
    assert [(show(gap), sign) for gap, sign in guards(read_term(text))] == expected
