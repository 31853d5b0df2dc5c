"""Every answer is multiplied out and compared exactly."""

import random
from itertools import combinations_with_replacement, product

import pytest
from flint import fmpq, fmpq_mpoly_ctx

from proofcheck.prove.programmes.cancelling import decomposition
from proofcheck.prove.programmes.exact import combined, simplest_between, squares
from proofcheck.prove.programmes.linear import combination
from proofcheck.prove.programmes.simplex import small_combination

x, y, z = fmpq_mpoly_ctx.get(("x", "y", "z")).gens()


def test_a_large_degenerate_programme_is_solved_exactly():
    chance = random.Random(0)
    columns = [{key: chance.choice([-1, 1]) for key in chance.sample(range(200), 4)} for _ in range(1500)]
    target = combined((fmpq(chance.randint(1, 9), 7), column) for column in columns[:30])
    weights = combination(target, columns)
    assert min(weights.values()) > 0
    assert combined((weight, columns[place]) for place, weight in weights.items()) == target


def test_only_a_free_weight_is_negative():
    assert combination({"a": -1}, [{"a": 3}]) is None
    assert combination({"a": -1}, [{"a": 3}], free=[0]) == {0: fmpq(-1, 3)}


def test_the_cheaper_column_is_taken():
    assert combination({"a": 1}, [{"a": 1}, {"a": 1}], costs=[2, 1]) == {1: 1}


def test_what_floats_cannot_tell_from_a_combination_is_none():
    assert combination({"a": 1, "b": fmpq(-1, 10**12)}, [{"a": 1}, {"b": 1}]) is None


def test_the_exact_simplex_method_agrees_with_the_solver():
    chance, outcomes = random.Random(0), set()
    for _ in range(40):
        columns = [{key: chance.randint(-3, 3) for key in range(4)} for _ in range(7)]
        target, costs = {key: chance.randint(-3, 3) for key in range(4)}, [chance.randint(1, 9) for _ in columns]
        exact = small_combination(target, columns, [0], list(map(fmpq, costs)))
        solved = combination(target, columns, [0], costs)
        outcomes.add(exact is None)
        assert (exact is None) == (solved is None)
        if exact is not None:
            assert combined((w, columns[k]) for k, w in exact.items()) == combined([(fmpq(1), target)])
            assert all(w > 0 for k, w in exact.items() if k)
            assert sum(costs[k] * abs(w) for k, w in exact.items()) == sum(costs[k] * abs(w) for k, w in solved.items())
    assert outcomes == {True, False}


def test_no_columns():
    assert combination({}, []) == {}
    assert combination({"a": 1}, []) is None


def test_squares_refuse_an_indefinite_matrix():
    assert squares([[fmpq(0), fmpq(1)], [fmpq(1), fmpq(5)]]) is None
    assert squares([[fmpq(1), fmpq(2)], [fmpq(2), fmpq(3)]]) is None


def test_the_simplest_rational():
    assert [simplest_between(*ends) for ends in [(0.33, 0.34), (-0.1, 4.0), (-2.6, -2.4)]] == [
        fmpq(1, 3),
        0,
        fmpq(-5, 2),
    ]


def sum_of_squares(poly, columns=()):
    """The form, put together again from its decomposition."""
    basis = [x * 0 + 1]
    for _ in range(poly.total_degree() // 2):
        basis = list({str(a * b): a * b for a, b in product(basis, (x, y, z))}.values())
    block = [[(a * b).to_dict() for b in basis] for a in basis]
    found = decomposition(poly.to_dict(), [column.to_dict() for column in columns], [block])
    if found is None:
        return None
    assert all(weight > 0 for weight in [*found.weights.values(), *(square.weight for square in found.squares)])
    parts = [d * sum(c * m for c, m in zip(line, basis)) ** 2 for _, d, line in found.squares]
    return sum(parts) + sum(weight * columns[place] for place, weight in found.weights.items())


MOTZKIN = x**4 * y**2 + x**2 * y**4 + z**6 - 3 * x**2 * y**2 * z**2


@pytest.mark.parametrize(
    "poly",
    [
        x**4 + y**4 + z**4 + x**3 * y,
        x**4 + y**4 + z**4 - x * y * z * (x + y + z),
        (x**2 + y**2 + z**2) ** 2 - 3 * (x**3 * y + y**3 * z + z**3 * x),  # its zeros are irrational
        (3 * x - 7 * y) ** 2 * (x**2 + z**2) + (5 * y * z - 2 * x**2) ** 2,
        x**6 + y**6 + z**6 - 3 * x**2 * y**2 * z**2,
        MOTZKIN * (x**2 + y**2 + z**2),
        (x**2 - 2 * y**2) ** 2 + (x * z - 3 * y**2 + y * z) ** 2 + z**2 * (x - y - z) ** 2,
        (x**3 - 2 * y**3) ** 2 + z**2 * (x**4 + y**4 + z**4),  # two of its three zeros are complex
    ],
)
def test_sums_of_squares_on_singular_faces(poly):
    assert sum_of_squares(poly) == poly


def test_columns_are_used_beside_squares():
    columns = [a * b for a, b in combinations_with_replacement((x, y, z), 2)]
    assert sum_of_squares((x - y) ** 2 + x * z, columns) == (x - y) ** 2 + x * z


@pytest.mark.parametrize("poly", [MOTZKIN, (x - y) ** 2 - y**2 / 10**12])
def test_what_is_no_sum_of_squares_is_none(poly):
    assert sum_of_squares(poly) is None
