"""A link is an error only if the words of its sentence plainly assert it."""

import pytest

from tests.sources.context.test_papers import verdict


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"Expanding the square, we get \[ (x + 1)^2 = x^2 + 1. \]", "refuted"),
        (r"By the AM-GM inequality, \[ x^2 + 1 \ge 3x. \]", "refuted"),
        (r"Then \[ e^x - 1 = x e^\xi \] for some $\xi \in (0, x)$.", "suspect"),
        (r"To first order, \[ e^x = 1 + x. \]", "suspect"),
        (r"Setting the derivative to zero gives \[ 1/x^2 = 4. \]", "suspect"),
        (r"By the choice of $x$, \[ x^2 \le 4. \]", "suspect"),
        (r"By Lemma 3, \[ x^2 \le 4. \]", "suspect"),
        (r"Without loss of generality it is small. Then \[ x^2 \le x. \]", "suspect"),
        (r"Counting the cases, \[ 3 \cdot 5 = 1. \]", "refuted"),
        (r"Modulo $7$, \[ 3 \cdot 5 = 1. \]", "skipped"),
    ],
)
def test_words_that_may_save_a_link(read, text, expected):
    (row,) = read(f"Let $x > 0$. {text}")
    assert verdict(row) == expected
