"""A link is an error only if the words of its sentence plainly assert it."""

import pytest

from tests.sources.context.test_papers import verdict


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"Expanding the square, we get \[ (x + 1)^2 = x^2 + 1. \]", "refuted"),
        (r"By the AM-GM inequality, \[ x^2 + 1 \ge 3x. \]", "refuted"),
        (r"Then \[ e^x - 1 = x e^\xi \] for some $\xi \in (0, x)$.", "skipped"),
        (r"To first order, \[ e^x = 1 + x. \]", "skipped"),
        (r"Setting the derivative to zero gives \[ 1/x^2 = 4. \]", "skipped"),
        (r"By the choice of $x$, \[ x^2 \le 4. \]", "skipped"),
        (r"By Lemma 3, \[ x^2 \le 4. \]", "skipped"),
        (r"Without loss of generality it is small. Then \[ x^2 \le x. \]", "skipped"),
        (r"Let $p > 2$ be prime. Then \[ p - 1 \ge 2. \]", "skipped"),
        (r"Let $p > 2$ be prime. Then \[ p + 1 \le 2. \]", "suspect"),
        (r"By the choice of $x$, \[ x + 1 \le 0. \]", "suspect"),
        (r"By a tedious manipulation, \[ (x + 1)^2 = x^2 + x + 1. \]", "suspect"),
        (r"Let $N \ge 1$ be the horizon and $k \ge 1$ a stage. Then \[ k^2 \le N^2. \]", "skipped"),
        (r"Let $i \ge 2$. Then \[ i^2 + 6 \ge 5i. \]", "skipped"),
        (r"Hence \[ 2 < 1, \] which is absurd.", "skipped"),
        (r"We have \[ \cos 60 = 1/2. \]", "skipped"),
        (r"We have \[ \cos 1 = 1/2. \]", "refuted"),
        (r"We have \[ (-32)^{1/5} = -2. \]", "skipped"),
        (r"We want to show that \[ 2^{10} \le 1000. \]", "refuted"),
        (r"Counting the cases, \[ 3 \cdot 5 = 1. \]", "refuted"),
        (r"Modulo $7$, \[ 3 \cdot 5 = 1. \]", "skipped"),
    ],
)
def test_words_that_may_save_a_link(read, text, expected):
    (row,) = read(f"Let $x > 0$. {text}")
    assert verdict(row) == expected


@pytest.mark.parametrize(
    "sentence, expected",
    [
        (r"Any round $t$ having $a_t \le 1$ is said to be easy.", "skipped"),
        (r"Rounds satisfying $a_t \le 1$ are frequent.", "skipped"),
        (r"A round with $a_t \le 1$ is called easy.", "skipped"),
        (r"We call easy the rounds with $a_t \le 1$.", "skipped"),
        (r"The rounds in which $a_t \le 1$ contribute little.", "skipped"),
        (r"We discard all samples for which $a_t \le 1$.", "skipped"),
        (r"The algorithm runs while $a_t \le 1$.", "skipped"),
        (r"It may happen that $a_t \le 1$.", "skipped"),
        (r"Is it true that $a_t \le 1$?", "skipped"),
        (r"It is known that $a_t \le 1$ for convex losses.", "skipped"),
        (r"Consider losses satisfying $a_t \le 1$.", "conditional"),
    ],
)
def test_a_formula_that_is_only_mentioned_or_picks_some_out_is_no_fact(read, sentence, expected):
    (row,) = read(sentence + r" Then \[ \sum_{t=1}^T a_t \le T. \]")
    assert verdict(row) == expected
