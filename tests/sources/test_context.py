"""What a paper's conventions make of a link: its decimals, its logarithms, its margins and its letters."""

import pytest

from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import subterms
from proofcheck.sources.symbols import fingerprints
from tests.sources.excuses import excuse


def reading(row):
    """The statement, after ? if a counterexample would be excused."""
    return "? " * bool(excuse(row)) + show(row.statement) if row.statement else "skipped"


@pytest.mark.parametrize(
    "display, expected",
    [
        (r"\pi = 3.14", "? 3.135 <= pi <= 3.145"),  # ? since it holds
        (r"\pi = 3.15", "3.145 <= pi <= 3.155"),
        (r"\ln 2 = 0.70", "0.695 <= ln(2) <= 0.705"),
        (r"-3.15 \approx -\pi", "-3.155 <= -pi <= -3.145"),
        (r"20! = 2.44 \times 10^{18}", "2.435*10^18 <= factorial(20) <= 2.445*10^18"),
        (r"2^{-10} \approx 9.6 \cdot 10^{-4}", "9.55*10^(-4) <= 2^(-10) <= 9.65*10^(-4)"),
        (r"\pi = 3.1415\ldots", "3.14145 <= pi < 3.1416"),
        (r"\pi = 3.1415", "? 3.14145 <= pi <= 3.14155"),
        (r"2^{10} \approx 1000", "500 <= 2^10 <= 1500"),
        (r"e^3 \approx 21", "20.5 <= exp(3) <= 21.5"),
        (r"0.333 = 0.35", "0.345 <= 0.333 <= 0.355"),
        (r"2^{10} = 1000", "2^10 == 1000"),
        (r"\pi \le 3.14", "pi <= 3.14"),
        (r"3 \cdot 0.333 = 1", "? 3*0.333 == 1"),
        (r"3 \cdot 0.343 = 1", "3*0.343 == 1"),
        (r"0.5 \cdot 4 = 3", "0.5*4 == 3"),
        (r"1/7 = 16.3\%", "0.1625 <= 1/7 <= 0.1635"),
        (r"1/3 \approx 40\%", "0.395 <= 1/3 <= 0.405"),
        (r"10! = 4 \times 10^6", "? factorial(10) == 4*10^6"),
        (r"10! = 5 \times 10^6", "factorial(10) == 5*10^6"),
        (r"\pi \approx 22/7", "skipped"),
        (r"e^{-9} \approx 0", "skipped"),
        (r"(1 - 1/n)^n \approx 0.37", "skipped"),
        (r"\pi \approx 3.2 \implies 1 \approx 2", "skipped"),
    ],
)
def test_a_number_is_right_to_the_digits_shown(read, display, expected):
    assert reading(read(rf"\[ {display} \]")[0]) == expected


@pytest.mark.parametrize(
    "sentence, log",
    [
        ("All logarithms in this note are binary.", "log2(9)"),
        ("Logarithms are taken to base~$2$ throughout.", "log2(9)"),
        ("All logs are base-2 unless stated otherwise.", "log2(9)"),
        ("We use base two logarithms.", "log2(9)"),
        (r"The base of the logarithm is $2$.", "log2(9)"),
        (r"Here $\log = \log_2$.", "log2(9)"),
        (r"We write $\log$ for $\log_2$.", "log2(9)"),
        (r"The $\log$ function is the {\em binary} logarithm $\log_2$.", "log2(9)"),
        (r"We write $\ln$ for the natural logarithm and $\log$ for the logarithm in base 2.", "log2(9)"),
        (r"Let $\log(\cdot)$ denote the natural logarithm, while $\lg$ is the binary one.", "ln(9)"),
        ("We take logs base two.", "log2(9)"),
        ("Logarithms are taken w.r.t. base 2.", "log2(9)"),
        ("Any logarithm has base two.", "log2(9)"),
        ("Here log denotes the dyadic logarithm.", "log2(9)"),
        ("(Logs to base 2.)", "log2(9)"),
        (r"By $\log x$ we always mean $\log_2 x$.", "log2(9)"),
        (r"We abbreviate $\log_2$ to $\log$.", "log2(9)"),
        ("Logarithms are natural, not binary.", "ln(9)"),
        ("All logarithms are natural.", "ln(9)"),
        ("All logarithms are in base 10.", "ln(9)/ln(10)"),
    ],
)
def test_a_stated_base_is_used_wherever_it_is_stated(read, sentence, log):
    for paper in (sentence + r" \[ \log 9 > 3 \]", r"\[ \log 9 > 3 . \] " + sentence):
        assert reading(read(paper)[0]) == f"{log} > 3"


@pytest.mark.parametrize(
    "text, side, expected",
    [
        (r"\[ \log 8 = 3 \]", "", "? ln(8) == 3"),
        (r"\[ \log 1000 = 3 \]", "", "? ln(1000) == 3"),
        (r"\[ \log 8 = 4 \]", "", "ln(8) == 4"),
        (r"\[ \ln 8 = 3 \]", "", "ln(8) == 3"),
        (r"\[ \log 8 = 3 \]", "log base e", "ln(8) == 3"),
        (r"\[ 2^m = n \]", "for n > 1\nlet m = log(n)", "? 2^ln(n) == n for n > 1"),
        (r"\[ \log x \ge x \]", "for x > 1", "ln(x) >= x for x > 1"),
        (r"Entropy is measured in bits. \[ \log 8 = 4 \]", "", "log2(8) == 4"),
        (r"Taking the natural logarithm of both sides, \[ \log 8 = 3 \]", "", "? ln(8) == 3"),
        (r"We write $\lg$ for the binary logarithm. \[ \log 8 = 3 \]", "", "? ln(8) == 3"),
        (r"All logarithms are binary. \[ \log 8 = 3 \]", "log base e", "ln(8) == 3"),
        (r"All logarithms are binary. \[ n \ge 3 \]", r"for n \ge \log 8", "n >= 3 for n >= log2(8)"),
        (r"All logarithms are to base $q$. \[ \log 8 > 2 \]", "", "skipped"),
        (r"$\ln$ and $\log$ are the natural and base-2 logarithms, respectively. \[ \log 8 > 2 \]", "", "skipped"),
        (r"We measure everything in bits. \[ \log 8 = 4 \]", "", "log2(8) == 4"),
        (r"\[ \log 8 = 4 \text{ bits} \]", "", "log2(8) == 4"),
        (r"\[ \ln 2 = 1 \text{ bit} \]", "", "skipped"),
        (r"The labels in the log loss are binary. \[ \log 8 = 4 \]", "", "ln(8) == 4"),
        (r"Both $\log$ and $\exp$ are to base 2. \[ \exp(1) > 2 \]", "", "skipped"),
    ],
)
def test_an_unstated_base_accuses_only_what_fails_in_each(read, text, side, expected):
    assert reading(read(text, side)[0]) == expected


@pytest.mark.parametrize(
    "margin, side, expected",
    [
        (r"&& (e^w \le 1 + w)", "", ["w <= 2*w", "exp(w) <= 1 + w"]),
        (r"&& (e^w \le 1 + w)", "for w > 0", ["w <= 2*w for w > 0", "exp(w) <= 1 + w for w > 0"]),
        (r"\quad [w \le w^2]", "", ["w <= 2*w", "w <= w^2"]),
        (r"&& (v \le w)", "", ["w <= 2*w", "v <= w"]),
        (r"&& (w \ge 0)", "for w < 9", ["w <= 2*w for w < 9", "w >= 0 for w < 9"]),
        (r"&& (w \ge 0)", "", ["w <= 2*w for w >= 0"]),
        (r"\quad (0 \le w \le n)", "", ["? w <= 2*w for 0 <= w <= n"]),
        (r"&& (w \ge 0) \\ &\le 3w", "", ["w <= 2*w", "w >= 0", "2*w <= 3*w"]),
        (r"\quad (w \ge 0) \\ &\le 3w", "", ["w <= 2*w", "w >= 0", "2*w <= 3*w"]),
        (r"\\ &\le 3w \quad (w \ge 0)", "", ["w <= 2*w for w >= 0", "2*w <= 3*w for w >= 0"]),
        (r"&& w \le w^3 \\ &\le 3w", "", ["w <= 2*w", "w <= w^3", "2*w <= 3*w"]),
        (r"&& \text{since $e^w \le 1 + w$}", "for w > 0", ["w <= 2*w for w > 0", "exp(w) <= 1 + w for w > 0"]),
        (r"\quad (\text{using } w \le w^2)", "", ["w <= 2*w", "w <= w^2"]),
        (r"&& \text{since $w \ge 0$}", "", ["w <= 2*w"]),
        (r"&& (e^v \le 1 + v \text{ for } v > 0)", "", ["w <= 2*w", "exp(v) <= 1 + v for v > 0"]),
        (r"&& (w \le w^2, \forall w > 0)", "", ["w <= 2*w", "w <= w^2 for w > 0"]),
        (r"&& \text{if } w^3 \ge 0", "", ["w <= 2*w for w^3 >= 0"]),
    ],
)
def test_a_reason_in_the_margin_is_checked_and_a_range_is_assumed(read, margin, side, expected):
    assert [reading(row) for row in read(rf"\begin{{align}} w &\le 2w {margin} \end{{align}}", side)] == expected


UNKNOWN_H = "? h(u) <= 1 for h function, 0 <= u <= 1"
SQUARE = r"\[ (U + V)^2 = U^2 + 2UV + V^2 \]"


@pytest.mark.parametrize(
    "text",
    [
        "For square matrices $U$ and $V$, " + SQUARE,
        r"Let $U, V$ be real symmetric $n \times n$ matrices. \section{Next} " + SQUARE,
        r"Let $U, V \in \mathbb{R}^{d \times d}$. " + SQUARE,
        r"Let $U$ and $V$ be bounded linear operators on $H$. " + SQUARE,
        r"Suppose that $U$ and $V$ are positive definite. Then " + SQUARE,
        r"Since $U \succeq 0$ and $V^\top = V$, " + SQUARE,
        r"Capital letters denote matrices. \section{Next} " + SQUARE,
        r"Let $U, V \in \mathcal{B}(H)$. " + SQUARE,
        r"Let $U, V \in M_n(\mathbb{C})$. " + SQUARE,
        r"Let $U$ and $V$ be $n \times n$. " + SQUARE,
        r"In a noncommutative ring, \[ ab = ba \]",
        "For any two matrices we have " + SQUARE,
        SQUARE + " where $U$ and $V$ are matrices.",
        r"Let $A_1, \dots, A_n$ be matrices. \[ A_1 A_2 = A_2 A_1 \]",
        r"Let $\Sigma$ and $\Lambda$ be covariance matrices. \[ e^{\Sigma + \Lambda} = e^\Sigma e^\Lambda \]",
        r"Let $X$, $Y$ be random matrices. \[ \mathbb{E}[X] \mathbb{E}[Y] = \mathbb{E}[Y] \mathbb{E}[X] \]",
        r"Let $U, V \in [0,1]^{n \times n}$. \section{Next} " + SQUARE,
        r"Let $U, V \in \mathfrak{gl}_n$. " + SQUARE,
        r"Let $U$ and $V$ be Markov kernels. " + SQUARE,
        r"Let $U$ be the Hessian. \section{Next} " + SQUARE,
        r"Let $A, B \in \mathbb{R}^{n \times n}$, $U = AB$ and $V = BA$. " + SQUARE,
        r"Let $G$ be a group and $a, b \in G$. \[ ab = ba \]",
        r"\[ UV = VU \quad \text{for all } U, V \in \mathbb{R}^{n \times n} \]",
        r"\[ UV = VU \quad \text{for all matrices } U, V \]",
        r"Let $\mu_1, \mu_2$ be probability measures. \[ \prod_{i=1}^2 \mu_i = \mu_2 \times \mu_1 \]",
        r"Let $A_1, A_2$ be matrices. \[ \prod_{i=1}^2 A_i = A_2 A_1 \]",
        r"For matrices $A$ and $B$, \[ f(A) f(B) = f(B) f(A) \]",
        r"\[ A^T B = B A^T \]",
        r"For a matrix $A$, \[ A^2 \ge 0 \]",
        r"For a matrix $A$, \[ |A| \ge 0 \]",
        r"For vectors $x, y$, \[ |x y| = |x| \cdot |y| \]",
        r"For finite sets $A$ and $B$, \[ |A + B| \le |A| + |B| \]",
        r"For $A \subseteq G$, \[ A + A = 2A \]",
        r"For $z \in \mathbb{C}$, \[ z^2 \ge 0 \]",
    ],
)
def test_what_is_no_number_is_not_treated_as_one(read, text):
    (row,) = read(text)
    if row.statement:  # then its sides differ as written, and a failure accuses nobody
        claim = row.statement.claim
        assert fingerprints(claim)[claim] and row.guessed and row.excuse("refuted")
        assert any(part.name in row.guessed for part in subterms(claim) if part.op in ("entry", "apply", "space"))
    else:
        assert "only real numbers" in row.skipped


def test_a_directive_does_not_make_numbers_of_the_matrices_beside_it(read):
    (row,) = read("For matrices $U$ and $V$, " + SQUARE, "for U > 0, V > 0")
    assert "U is read as a matrix" in row.skipped


@pytest.mark.parametrize(
    "text",
    [
        r"For matrices $U, V$, \[ (U + V)^2 = U^2 + UV + VU + V^2 \]",
        r"For vectors $x, y$ and a number $t$, \[ t x + (1 - t) y = y + t (x - y) \]",
        r"For a set $S$, \[ |S| \le 2|S| \]",
        r"For a set $S$, \[ \sum_{i \in S} a_i^2 \ge 0 \]",
        r"Let $U, V$ be matrices. \section{Numbers} For real numbers $U$ and $V$, " + SQUARE,
        r"Let $n$ be the number of vectors, and set $m = 2$. \[ n m = m n \]",
        r"The eigenvalues are at most $L$. \[ 2 L T \le L^2 + T^2 \]",
        r"Let $M$ be a matrix and $a, b > 0$. \[ a b = b a \]",
    ],
)
def test_what_holds_for_them_too_is_checked(read, text):
    assert read(text)[0].statement


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"\[ h(u) := 3u^2 \] So \[ h(u) \le 1 \]", "3*u^2 <= 1 for 0 <= u <= 1"),
        (r"Define $h(t) = 3t^2$. Then \[ h(1 - u) \le 1 \]", "3*(1 - u)^2 <= 1 for 0 <= u <= 1"),
        (r"Let $h(t) = t$. Now let $h(t) = 2t$. Then \[ h(u) \le 1 \]", "2*u <= 1 for 0 <= u <= 1"),
        (r"Let $h(t) = t$. Now let $h$ be convex. Then \[ h(u) \le 1 \]", UNKNOWN_H),
        (r"Let $h(t) = t$ for $t < 0$. Then \[ h(u) \le 1 \]", UNKNOWN_H),
        (r"Let $h(t) = t$. \section{Next} \[ h(u) \le 1 \]", UNKNOWN_H),
        (r"Let $h(t) = t$. \[ h(u) \le 1 \] where $h(t) = 2t$.", UNKNOWN_H),
        (r"\[ h(u) \le 1 \quad \text{where } h(t) = 3t \]", "3*u <= 1 for 0 <= u <= 1"),
        (r"\[ h(1 - u) \le 1 \]", UNKNOWN_H.replace("h(u)", "h(1 - u)")),
        (r"With the binary entropy $h$, \[ h(u) \le 1 \]", "? h(u) <= 1 for 0 <= u <= 1"),
        (r"Logs are binary. By the binary entropy, \[ h(u) \le 1 \]", "? h(u)/ln(2) <= 1 for 0 <= u <= 1"),
        (r"Let $\Gamma(v) := 2v$. Then \[ \Gamma(u) \le 1 \]", "2*u <= 1 for 0 <= u <= 1"),
        (r"\[ \label{a} h(t) \stackrel{\text{def}}{=} 3t \] \[ h(u) \le 1 \]", "3*u <= 1 for 0 <= u <= 1"),
        (r"Let $\mathrm{kl}(p, q) = p - q$. \[ \mathrm{kl}(u, 1) \ge 0 \]", "u - 1 >= 0 for 0 <= u <= 1"),
        (
            r"Let $kl(p, q) = p - q$. \section{Next} \[ kl(u, 1) \ge 0 \]",
            "? kl_own(u, 1) >= 0 for kl_own function, 0 <= u <= 1",
        ),
        (r"\[ \mathrm{erf}(t) := 5t \] \[ \mathrm{erf}(u) \le 1 \]", "5*u <= 1 for 0 <= u <= 1"),
        (r"Let $e$ be the number of edges. \[ e < 3 \]", "skipped"),
        (r"Let $e$ be the base of the natural logarithm. \[ e < 2 \]", "e < 2"),
        (r"The stationary distribution $\pi$ has \[ \pi \le 1 \]", "skipped"),
        (r"For the gamma function, \[ \Gamma(u) \le 1 \]", "gamma(u) <= 1 for 0 <= u <= 1"),
    ],
)
def test_a_papers_own_function_comes_first(read, text, expected):
    assert reading(read(text, "for 0 <= u <= 1")[-1]) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"Hence \[ 1 < 0, \] a contradiction.", "? 1 < 0"),
        (r"Hence \[ 1 < 0. \] This is absurd.", "? 1 < 0"),
        (r"Hence \[ 1 < 0. \] Next we show that the other case is impossible.", "1 < 0"),
        (r"It is not true that \[ 1 < 0 \]", "? 1 < 0"),
        (r"Otherwise we would have \[ 1 < 0 \]", "? 1 < 0"),
        (r"We ask whether \[ 1 < 0 \]", "? 1 < 0"),
        (r"One may wrongly conclude that \[ 1 < 0 \]", "? 1 < 0"),
        (r"The share of items that are labelled wrongly is \[ 1 < 0 \]", "1 < 0"),
        (r"\[ \Delta(xy) = x \Delta y \]", "? Delta(x*y) == x*change(y) for Delta function, change function"),
        (r"\[ \Delta T = T \Delta \]", "Delta*T == T*Delta"),
        (r"\[ 2^{(3)} = 24 \]", "? 2^3 == 24"),
        (r"\[ 1.000 \ge 10^3 \]", "? 1 >= 10^3"),
        (r"By convention, \[ 0 \ln 0 = 1 \]", "? 0*ln(0) == 1"),
        (r"The bound \[ 1 < 0 \] does not hold.", "? 1 < 0"),
        (r"We asked whether it holds. In fact \[ 1 < 0 \]", "1 < 0"),
        (r"\[ 1 + \text{const} = \text{const} \]", "skipped"),
        (r"\[ \mathcal{N}(0, 1) - \mathcal{N}(0, 1) = 0 \]", "skipped"),
        (r"\[ \phi - \varphi = 0 \]", "skipped"),
        (r"In $\mathbb{F}_2$ we have \[ 1 + 1 = 0 \]", "? 1 + 1 == 0"),
        (r"Work modulo $2$. \section{Next} \[ 1 + 1 = 0 \]", "1 + 1 == 0"),
    ],
)
def test_what_the_text_does_not_claim_of_real_numbers_accuses_nobody(read, text, expected):
    assert reading(read(text)[0]) == expected


@pytest.mark.parametrize(
    "words", [r"\text{s.t.}", r"\textrm{s.\,t.}", "s.t.", r"\operatorname{s.t.}", r"\rm subject~to"]
)
def test_each_constraint_has_a_row_and_accuses_nobody(read, words):
    rows = read(rf"\begin{{align}} \max \quad & x \\ {words} \quad & x \le 1 \\ & x \le 2 \end{{align}}", "for x > 0")
    assert len(rows) == 2 and all(row.skipped or excuse(row) for row in rows)


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"We need \[ P(A) \le (x + 1)^2 = x^2 + 1 \]", "(x + 1)^2 == x^2 + 1 for x > 0"),
        (r"We need \[ P(A) = x + 1 = 2x \]", "? x + 1 == 2*x for x > 0"),
        (r"We set \[ n = 2 \ln e = 5 \]", "2*ln(e) == 5"),
        (r"\[ 22/7 \approx 3.1429 \approx \pi \]", "? 3.14285 <= pi <= 3.14295"),
    ],
)
def test_a_later_link_is_accused_only_if_it_works_out_the_side_before_it(read, text, expected):
    assert reading(read(text, "for x > 0")[-1]) == expected


@pytest.mark.parametrize("dots", [r"\hspace{2em}\vdots", r"\mathrel{\vdots}", r"\phantom{=}\dotsb \label{a}."])
def test_a_row_of_dots_may_be_spaced_in_any_way(read, dots):
    assert [reading(row) for row in read(rf"\begin{{align}} 1 &= 2 \\[1ex] &{dots} \end{{align}}")] == ["1 == 2"]


@pytest.mark.parametrize(
    "display, verdict, words",
    [
        (r"2^n \ge n + 1 \quad \text{for all } n \ge 0", "refuted", "whole values of n"),
        (r"2^n \ge n + 2 \quad \text{for all } n \ge 0", "refuted", ""),
        (r"2^x \ge x + 1 \quad \text{for all } x \ge 0", "refuted", ""),
        (r"x^2 \ge 100 x \quad \forall x \ge x_0", "refuted", "hypothesis on x[]"),
        (r"p \ln p \le 0, \quad 0 \le p \le 1", "undefined", "end of its range"),
        (r"p \ln p \le 0, \quad -1 \le p \le 1", "undefined", ""),
        (r"x^2 > 0 \quad \text{for } x \ge 0", "refuted", ""),
        (r"x + y \le 1, \quad x, y \ge 0", "refuted", "list of constraints"),
        (r"a^2 + b^2 = 1 \quad \text{with } a, b > 0", "refuted", "list of constraints"),
        (r"x + y \le 1 \quad \text{for } x, y \ge 0", "refuted", ""),
        (r"x^2 \le x, \quad x \ge 0", "refuted", ""),
        (r"t = t + 1", "refuted", "new value"),
    ],
)
def test_conditions_in_a_display_need_not_be_all_the_hypotheses(read, display, verdict, words):
    found = excuse(read(rf"\[ {display} \]")[0], verdict)
    assert words in found if words else not found


@pytest.mark.parametrize("display", [r"0,5 = \frac12", r"1 \text{ km} = 1000 \text{ m}"])
def test_what_is_not_read_is_still_a_row(read, display):
    assert [reading(row) for row in read(rf"\[ {display} \]")] == ["skipped"]
