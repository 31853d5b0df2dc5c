"""Sums of parts with no variable in common."""

import pytest

from tests.prove.library import is_proved_without_lemmas


def each(text, count, between=", "):
    return between.join(text.replace("X", f"x_{k}").replace("K", str(k)) for k in range(1, count + 1))


def total(text, count):
    return each(text, count, " + ")


def simplex(count):
    return f"{each('X > 0', count)}, {total('X', count)} == 1"


TRUE = {
    "fifty": f"{total('X*ln(X)', 50)} >= -50/e for {each('X > 0', 50)}",
    "fifty denominators": f"{total('X/(1 + X^2)', 50)} <= 25",
    "unlike parts, with room": f"{total('(X + K/X)', 12)} >= 58.4 for {each('X > 0', 12)}",
    "unlike parts, tight": f"{total('(X^2 - 2*K*X)', 6)} >= -91",
    "a least value that is only a limit": f"{total('K*exp(X)', 6)} > 0",
    "parts in two variables": " + ".join(f"x_{k}^2 - x_{k}*y_{k} + y_{k}^2" for k in range(6)) + " >= 0",
    "entropy": f"{total('X*ln(X)', 12)} >= -ln(12) for {simplex(12)}",
    "a bound from the others": f"{total('X/(1 - X)', 8)} >= 8/7 for {simplex(8)}",
    "Lagrange's point": f"{total('K^2/X', 5)} >= 225 for {simplex(5)}",
    "a product": f"{total('X', 12)} >= 12 for {each('X > 0', 12)}, {each('X', 12, '*')} >= 1",
    "a chord": f"{total('sqrt(1 + X)', 3)} >= 2 + sqrt(2) for {each('X >= 0', 3)}, {total('X', 3)} == 1",
    "angles": f"{total('sin(X)', 3)} <= 3*sqrt(3)/2 for {each('X > 0', 3)}, {total('X', 3)} == pi",
    "Jensen": f"exp(({total('K*X', 6)})/21) <= ({total('K*exp(X)', 6)})/21",
    "Jensen, of sums": f"sqrt(x_1 + x_7) + {total('sqrt(X + x_7)', 6)} <= sqrt(7*(x_1 + 7*x_7 + {total('X', 6)})) for "
    + each("X > 0", 7),
    "Jensen, with a parameter": f"({total('X^n', 3)})/3 >= (({total('X', 3)})/3)^n for {each('X > 0', 3)}, n >= 1",
    "variable weights": f"{each('p_K^X', 3, '*')} <= {total('X*p_K', 3)} for {simplex(3)}, {each('p_K > 0', 3)}",
    "a product of parts": f"{each('sin(X)', 3, '*')} <= 3*sqrt(3)/8 for {each('X > 0', 3)}, {total('X', 3)} == pi",
    "the means": f"({total('X', 9)})/9 >= ({each('X', 9, '*')})^(1/9) for {each('X > 0', 9)}",
}


@pytest.mark.parametrize("name", TRUE)
def test_it_is_proved(name):
    assert is_proved_without_lemmas(TRUE[name], steps=400)


@pytest.mark.parametrize(
    "text",
    [
        f"{total('X*(1 - X)', 6)} < 6/4",
        f"{total('X*(1 - X)', 6)} <= 6/4 - 1/10^12",
        f"{total('X^2', 5)} >= 1/5 for {total('X', 5)} <= 1",
        f"exp(({total('X', 5)})/5) >= ({total('exp(X)', 5)})/5",
    ],
    ids=["tight", "false by less than rounding", "the condition's other side", "Jensen reversed"],
)
def test_what_is_false_is_not_proved_even_without_samples(text):
    assert not is_proved_without_lemmas(text, steps=15, blind=True)
