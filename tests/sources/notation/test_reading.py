"""What the formulas of a paper are read as."""

import re

import pytest

from proofcheck.kernel.language.operators import KINDS
from proofcheck.kernel.language.printer import show
from tests.command import ROOT

PAGE = (ROOT / "docs" / "paper-notation.md").read_text(encoding="utf-8")
TABLED = [(tex, claim.replace("\\|", "|")) for tex, claim in re.findall(r"(?m)^\| `([^`]+)` \| `([^`]+)` \|$", PAGE)]


def claim_of(row):
    """Each atom is shown as ?, with the letters that it depends on."""
    return re.sub(r"\w+_[0-9]{5}\b", "?", show(row.statement.claim)) if row.statement else f"skipped: {row.skipped}"


def kinds_of(row):
    return ", ".join(show(term) for term in row.statement.conditions if term.op in KINDS)


def link(read, display, text=""):
    return read(rf"{text} Then \[ {display} \]")[-1]


def test_the_page_has_its_examples():
    assert len(TABLED) > 25


@pytest.mark.parametrize("display, expected", TABLED)
def test_the_tables_of_the_page(read, display, expected):
    assert claim_of(link(read, display)) == expected


@pytest.mark.parametrize(
    "display, expected",
    [
        # Scripts
        (r"a_{2n} \le b_{1s} + c_{opt}", "a[2*n] <= b[1, s] + c_opt"),
        (r"\|x^{k+1}\| \le \|x^k\| q^k", "norm(x_sup[k + 1]) <= norm(x_sup[k])*q^k"),
        (r"(1 - q)^T (a - b) \le \gamma^T", "(1 - q)^T*(a - b) <= gamma^T"),
        (r"P_X(x) \le P_{X|Y=y}(x)", "P_X(x) <= P_X_Y_eq_y(y, x)"),
        (r"KL(p \| q) \ge f^2(x) + f^{-1}(x)", "KL_to(p, q) >= f(x)^2 + f_sup(-1, x)"),
        (r"\sum_{e \in E} r_e \le 1", "sum(e_own in E, r[e_own]) <= 1"),
        (r"\sum_{x_1} p(x_1) \le 1", "sum(x1 in xRange, p(x1)) <= 1"),
        # How far an operator reaches
        (r"\sum_t f(x_t) - f(u) \le 0", "sum(t in tRange, f(x[t]) - f(u)) <= 0"),
        (r"\min_{t \in [T]} f(x_t) - f(u) \le 0", "min(t in 1..T, f(x[t])) - f(u) <= 0"),
        (r"\max_i a_i \sum_j b_j \le 1", "max(i in iRange, a[i])*sum(j in jRange, b[j]) <= 1"),
        (r"\prod_{i=1}^n a_i c \le 1", "?[i, n, a, c] <= 1"),
        (r"\sum_{k \ge 1} q^k \le \sum_{i, j = 1}^n 1", "sum(k in 1..oo, q^k) <= sum(i in 1..n, sum(j in 1..n, 1))"),
        (r"\int_a^b f(x) + 1 \, dx + c \le 0", "integral(x from a to b, f(x) + 1) + c <= 0"),
        (r"\int c f \, d\mu \le 1", "integral(outcome in measure[mu], c*f_at[outcome]) <= 1"),
        (r"\max_{p} g(c) \le 1", "sup(p in (-oo, oo), g_at(c, p)) <= 1"),
        (
            r"\int p \, d\mu \le \int_0^1 c y \, dx",
            "integral(outcome in measure[mu], p_at[outcome]) <= integral(x in (0, 1), c*y_at[x])",
        ),
        (r"\mathcal{T} V^\pi \le \mathcal{T}(V - W)", "T_cal(V_sup[pi_own]) <= T_cal(V - W)"),
        # Dots
        (r"1 + 3 + 5 + \dots + (2n - 1) \le n^2", "sum(i in 1..n, 2*i - 1) <= n^2"),
        (r"c + x_1^2 + \dots + x_n^2 \le 1", "c + sum(i in 1..n, x[i]^2) <= 1"),
        (r"n(n - 1) \cdots (n - k + 1) \le n^k", "prod(i in 1..k, n - i + 1) <= n^k"),
        (r"1 + q + q^2 + \cdots \le 2", "sum(i in 0..oo, q^i) <= 2"),
        (r"x_1 + x_3 + \dots + x_n \le 1", "?[x, n] <= 1"),
        (r"x_1 - x_2 + \dots + x_n \le 1", "?[x, n] <= 1"),
        (r"1 + \dots + n^2 \le 1", "?[n] <= 1"),
        (r"x_n + \dots + x_1 \le 1", "sum(i in 1..n, x[i]) <= 1"),
        (r"1 + \frac12 + \frac14 + \cdots \le 2", "sum(i in 0..oo, 1*(1/2)^i) <= 2"),
        (r"\sum a_i b_i + c \le \mathbb{E}^2[X]", "sum(i in iRange, a[i]*b[i]) + c <= E(X)^2"),
        (r"0.999\ldots = 1 \cdot 1", "0.9985 <= 1*1 <= 1"),
        (r"\Pr[A_1 \cap \dots \cap A_n] \le 1", "P(all(i in 1..n, A[i])) <= 1"),
        # Means
        (r"\mathbb{E}[X]^2 \le \mathbb{E} X \, \mathbb{E} Y", "E(X)^2 <= E(X)*E(Y)"),
        (r"\mathbb{E}[X; A] \le \mathbb{E}[\mathbb{1}_A]", "E(X*ind(A)) <= E(ind(A))"),
        (r"\Pr[\bar A \mid B] \le \Pr[\text{it fails}]", "P(not (A) | B) <= P(?)"),
        (r"\Pr[X_i > 0 \text{ for some } i \le n] \le 1", "P(exists(i in 1..n, X[i] > 0)) <= 1"),
        (r"\mathbb{E}[X - m]^2 \le 1", "?[X, m] <= 1"),
        (r"\mathbb{E}^p[X] \le 1", "?[p, X] <= 1"),
        # What has two readings, or none
        (r"\log T/\delta \le 1", "?[T, delta] <= 1"),
        (r"1/2 x \le \log(1 + x)^n", "?[x] <= ?[x, n]"),
        (r"\frac{d\mu}{d\nu} \le \frac{d}{d + 1}", "density(mu, nu) <= d/(d + 1)"),
        (r"dy/dx \le e^{ix}", "?[d, y, x] <= ?[i, x]"),
        (r"\left[\begin{array}{cc} a & -b \end{array}\right] \le 1", "?[a, b] <= 1"),
        (r"1 + a \otimes b \le \frac{\partial f}{\partial x}", "1 + otimes(a, b) <= ?[f, x]"),
        (r"a + b \le 2c \in \mathbb{R}", "a + b <= 2*c"),
    ],
)
def test_notation(read, display, expected):
    assert claim_of(link(read, display)) == expected


@pytest.mark.parametrize(
    "display, reason",
    [
        (r"f(a \pm 1) \le 1", "two statements"),
        (r"\arg\max_x \mystery \le 1", "not defined"),
        (r"n \le \tilde O(n)", "hides a constant"),
        (r"O(n) \le n", "smaller side"),
        (r"n \le e^{O(n)}", "inside another term"),
        (r"\mathbb{E}[X] < \infty", "finite"),
        (r"\mathbf{x} \le \mathbf{y}", "only real numbers"),
        (r"1 \le x \ln x - x \Bigr|_1^n", "a bar that evaluates"),
        (r"n \le 2\frac12", "mixed number"),
    ],
)
def test_what_is_not_checked_says_why(read, display, reason):
    assert reason in link(read, display).skipped


@pytest.mark.parametrize(
    "text, display, expected",
    [
        ("", r"\mathbb{E}[\eta X + u_t] \le c", "X random, u random"),
        ("", r"\mathbb{E}[a v] \le a \mathbb{E}[v]", "v random"),
        ("", r"\mathbb{E}[v] \le v", "v random"),
        ("Let $n$ be a random variable.", r"\mathbb{E}[n X] \le n \mathbb{E}[X]", "X random, n random"),
        ("", r"\mathbb{E}[N_i(t)] \le \mathbb{E}[g(X)]", "N random, N function, X random, g function"),
        ("", r"\mathbb{E}_{x \sim p}[u(x, y)] \le 1", "u function, x random, y random"),
        ("", r"\mathbb{E}[X \mid \mathcal{G}] \le v", "G_cal filtration, X random"),
        ("Let $S = X + Y$.", r"\mathbb{E}[X] + \mathbb{E}[Y] \le S", "S random, X random, Y random"),
        ("", r"\|x - \eta g\| \le L", "g vector, x vector"),
        ("Let $y = x - g$.", r"f(y) \le \|x\|", "f function, x vector, y vector"),
        ("", r"\|x\|^2 \le \sum_{i=1}^n x_i^2", "x vector"),
        ("", r"\|A x\| \le 1", "A vector, times vector, x vector"),
        ("Let $L > 0$.", r"\|L x\| \le 1", "x vector"),
        ("On the entropy.", r"H(X Y) \le H(X)", "X discrete, Y discrete"),
        ("On the entropy.", r"H[X] \le d[X; Y]", "d function, entropy function"),
    ],
)
def test_kinds(read, text, display, expected):
    assert kinds_of(link(read, display, text)) == expected


def test_a_symbol_has_one_name_and_kind_in_a_link_and_its_facts(read):
    row = link(read, r"\|x\|^2 \le x_1 + x(0)", r"Suppose that $x_1 \ge 2$, $x(0) \ge 3$ and $x = 2y$.")
    assert show(row.statement.claim) == "norm(x)^2 <= x_sub[1] + value[tuple(x), 0]"
    assert sorted(show(fact.statement) for fact in row.facts) == [
        "value[tuple(x), 0] >= 3 for x vector",
        "x == 2*y for x vector, y vector",
        "x_sub[1] >= 2",
    ]
    assert (row.spelling["x_sub/1"], row.spelling["value/2"], row.guessed) == ("x_{#1}", "{#1}(#2)", ("value", "x"))


def test_a_fact_under_another_law_is_not_used(read):
    row = link(read, r"\mathbb{E}_P[X] \le 2", r"Suppose that $\mathbb{E}[X] \le 1$ and $\mathbb{E}_P[X] \le 3$.")
    assert [show(fact.statement.claim) for fact in row.facts] == ["E(X) <= 3"]


@pytest.mark.parametrize(
    "display, expected",
    [
        (r"a &\le b \implies 2a \le 2b", ["", "2*a <= 2*b for a <= b"]),
        (
            r"& a \le b \\ \iff & 2a \le 2b \\ \iff & 0 \le b - a",
            ["a <= b", "2*a <= 2*b for a <= b", "0 <= b - a for 2*a <= 2*b"],
        ),
        (r"a = 1 &\implies 2a = 2 \\ a = 2 &\implies 2a = 4", ["", "2*a == 2 for a == 1", "", "2*a == 4 for a == 2"]),
        (r"a &\le b \impliedby 2a \le 2b", ["", ""]),
    ],
)
def test_after_an_arrow_a_relation_is_claimed_given_the_one_before(read, display, expected):
    rows = read(rf"\begin{{align}} {display} \end{{align}}")
    assert [show(row.statement) if row.statement else "" for row in rows] == expected


@pytest.mark.parametrize(
    "preamble, display, expected",
    [
        (
            r"\newcommandx\p[2][usedefault, addprefix=\global, 1=a]{#1+#2}",
            r"\p{b} \le \p[c]{b} + \p[]{d}",
            "a + b <= c + b + a + d",
        ),
        (
            r"\usepackage{glossaries}\newglossaryentry{g}{name={$\gamma$}, description={a, b}}",
            r"\gls{g}^2 \le 1",
            "gamma^2 <= 1",
        ),
        (r"\usepackage{breqn}", r"x \hiderel{\le} 1 \condition{for $x < 0$}", "x <= 1"),
        ("", r"\|x\|^2 \ge x^\mkern-1.5mu\mathsf{T} y", "norm(x)^2 >= dot(x, y)"),
    ],
)
def test_the_macros_of_more_packages(read, preamble, display, expected):
    assert claim_of(link(read, display, preamble)) == expected
