import shutil
from pathlib import Path

import pytest

from proofcheck.kernel.language.printer import show
from proofcheck.sources import read_file
from tests.command import proofcheck, rows
from tests.sources.excuses import excuse

SAMPLES = Path(__file__).parent / "samples"
KNOWN = "% proofcheck: for x >= 0, a, b > 0, n integer, n >= 1\n"


def outcome(row):
    """The claim, after ? if a counterexample would be excused."""
    if not row.statement:
        return "error" if row.error else "skipped"
    return "? " * bool(excuse(row)) + show(row.statement.claim)


def statements(found):
    return [show(row.statement) if row.statement else outcome(row) for row in found]


def test_a_whole_paper(tmp_path):
    done = proofcheck("run", SAMPLES / "notation.tex", "--json", "--out", tmp_path)
    assert [(row["line"], row["verdict"]) for row in rows(done).values()] == [
        *((line, "proved") for line in (2, 8, 12, 16, 16, 17)),
        (21, "skipped"),
        (22, "refuted"),
        (23, "skipped"),
        (24, "proved"),
        (24, "proved"),
    ]
    assert rows(done)["notation-21"]["reason"].startswith("repeats")


def test_saved_on_windows(tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "copy")
    for path in (tmp_path / "copy").rglob("*.*"):
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert read_file(tmp_path / "copy" / "notation.tex") == read_file(SAMPLES / "notation.tex")


@pytest.mark.parametrize(
    "display, expected",
    [
        # Layout
        (r"x &\le 2x & a &\le 2a \\ &\le 3x & &\le 3a", "x <= 2*x; a <= 2*a; 2*x <= 3*x; 2*a <= 3*a"),
        (r"& x + a \\ &\quad = a + x && \text{by Lemma 2, as $x \ge 0$} \\ &\qquad + 0", "x + a == a + x + 0"),
        (r"x &\le a && \text{(Jensen)} \\ &\le b && (2) \\ &\le n \tag{3}", "x <= a; a <= b; b <= n"),
        (r"x &\le a \\ \intertext{and as $1 \le 2$,} &\le b", "x <= a; a <= b"),
        (r"x &\le \left( a \right. \\ & \left. + b \right) \\ &\quad \times n", "x <= (a + b)*n"),
        (r"x &\le a \\ -x &\le b", "x <= a; -x <= b"),
        (r"x &\le a \\ &\quad - b \le n", "x <= a - b; a - b <= n"),
        (r"x &\le a, \\ &\le b.", "x <= a; a <= b"),
        (r"x &\le a \\ &\quad (1 + b)", "skipped"),
        (r"x \le 2x \quad\text{and}\quad a \le 2a, \qquad b \le 2b", "x <= 2*x; a <= 2*a; b <= 2*b"),
        (r"\text{(I)} &\le a \\ \text{(II)} &\le b", "? I_56376 <= a; ? II_08042 <= b"),
        (r"\eqref{one} &\le a \\ \eqref{two} &\le b \le n", "skipped; skipped; b <= n"),
        (r"\text{Term 2} &\le 3 \\ \text{Term } 2 &\le 3 \\ \text{hence } x &\le 3", "skipped; skipped; x <= 3"),
        (r"{\rm e}^x \ge 1 \eqno(3)", "exp(x) >= 1"),
        (r"x &\le a \quad \text{(by (2)).} \\* &\le \operatorname{e}^b \text{.}", "x <= a; a <= exp(b)"),
        (r"\mathop{\rm kl}(x, a) \ge 0 \quad \because x \le 1", "kl(x, a) >= 0"),
        # Inside norms, means, suprema and unknown functions
        (r"\|g\|_2^2 + 3 \le 2 + \left\lVert g \right\rVert_2^2", "norm(g)^2 + 3 <= 2 + norm(g)^2"),
        (r"2(\mathbb{E}[X] + 1) \le 2\mathbb{E}(X)", "2*(E(X) + 1) <= 2*E(X)"),
        (r"3\mathbb{E}[X] \le 2\mathbb{E}[X]", "? 3*E(X) <= 2*E(X)"),
        (r"\Pr(X \ge a) \le 1", "? P(X >= a) <= 1"),
        (r"n(x) \le n(x + 1)", "? value[n, x] <= value[n, x + 1]"),
        (r"n(x + 1) \ge 1", "n*(x + 1) >= 1"),
        (r"\sup_y f(y) + x \ge \sup_y f(y)", "sup(y in (-oo, oo), f(y)) + x >= sup(y in (-oo, oo), f(y))"),
        (r"\max_i u_i - v_i \le \max_i u_i", "? max(i in iRange, u[i] - v[i]) <= max(i in iRange, u[i])"),
        (r"\sum_{t=1}^n f(t) - n f(t) = \sum_{t=1}^n 0", "? sum(t in 1..n, f(t) - n*f(t)) == sum(t in 1..n, 0)"),
        (r"\sum_{t=1}^n f(t)^2 = n f(t)^2", "? sum(t in 1..n, f(t)^2) == n*f(t)^2"),
        (r"O(x) + 1 \le O(x) + 2", "abs(x) + max(1 - 2, 0) <= O(x)"),
        (r"\frac{d}{dx} x^2 = 2x", "derivative(x, x^2) == 2*x"),
        (r"\unknown \le 1 \le 2", "skipped; 1 <= 2"),
        # What is not claimed
        (r"x \le 1 \implies x^2 \le 1", "skipped; x^2 <= 1"),
        (r"a := x + 1 \le x + 2", "skipped; x + 1 <= x + 2"),
        (r"a \overset{\text{def}}{=} x \not\le b \approx n \ne 0", "skipped; skipped; skipped; skipped"),
        (r"a = \sqrt x", "? a == sqrt(x)"),
        (r"\sqrt x \le x \quad \text{as } x \to \infty", "? sqrt(x) <= x"),
        (r"x \le 2 \quad \text{w.h.p.}", "? x <= 2"),
        (r"x^2 \le x \quad \text{for small } x", "? x^2 <= x"),
        (r"\text{minimize} \quad & x \\ \text{subject to} \quad & x \ge 3 \\ & a \le 1", "? x >= 3; ? a <= 1"),
        (r"(3) \le x", "? 3 <= x"),
        (r"h(x) \le x", "? h(x) <= x"),
        (r"P(x \ge a \le 1 \le 0", "skipped; skipped; skipped"),
        (r"x) \le a \le b \le (n", "skipped; a <= b; skipped"),
        (r"\mathbb{E}\left[\left. Z \right| G\right] &\le a \\ &\le b", "? E(Z | G) <= a; a <= b"),
        (r"\Pr(Z \left| G \right.) &\le a \\ &\le b", "? P(Z | G) <= a; a <= b"),
        (r"x &\le \left| a \right. \\ & \left. + b \right|", "x <= abs(a + b)"),
        (r"f = \begin{cases} 1 & x > 0 \\ 0 & x = 0 \end{cases}", "skipped"),
    ],
)
def test_display(read, display, expected):
    assert "; ".join(map(outcome, read(KNOWN + rf"\begin{{align}} {display} \end{{align}}"))) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        (r"\[ y^2 \le y \quad \text{if } 0 \le y \le 1 \]", ["y^2 <= y for 0 <= y <= 1"]),
        (r"\[ y^2 \le y, \qquad 0 \le y \le 1. \]", ["y^2 <= y for 0 <= y <= 1", "skipped", "skipped"]),
        (r"\[ y > 0 \text{ if } y > 1, \quad y < 0 \text{ if } y < -1 \]", ["y > 0 for y > 1", "y < 0 for y < -1"]),
        (r"\[ \forall t \in [3], \quad t \le 3 \]", ["t <= 3 for t integer, 1 <= t <= 3"]),
        (r"\[ t \le 3, \quad t = 1, \dots, 3 \]", ["t <= 3 for t integer, 1 <= t <= 3"]),
        (r"\[ \sum_{t=1}^{T-1} t \le T^2 \]", ["sum(t in 1..T - 1, t) <= T^2 for T integer"]),
        (r"\begin{multline} 1 \le 3 \\ - 1 \le 2 \end{multline}", ["1 <= 3 - 1", "3 - 1 <= 2"]),
        (r"\begin{gather} 1 \le 3 \\ - 1 \le 2 \end{gather}", ["1 <= 3", "-1 <= 2"]),
        (r"$a$$b \le 0$ 5\% \$ \verb|$$| \iffalse \[ 1 < 0 \] \else $$ 0 < 1 $$ \fi", ["0 < 1"]),
        (r"\begin{comment} \[ 1 < 0 \] \end{comment} \end{document} \[ 1 < 0 \]", []),
        (r"\newcommand\s{a+b} \[ 2\s \le \frac\s2 \]", ["2*a + b <= (a + b)/2"]),
        (r"\newcommand{\p}[2][2]{#2^{#1}} \[ \p{x} \le \p[3]{y} \]", ["x^2 <= y^3"]),
        (r"\def\c{1} {\def\c{2} \[ \c > 0 \]} \providecommand\c{3} \[ \c > 0 \]", ["2 > 0", "1 > 0"]),
        (r"\newif\iflong \longtrue \iflong \def\c{1} \else \def\c{2} \fi \[ \c > 0 \]", ["1 > 0"]),
        (r"\let\old\le \renewcommand\le{\old} \[ 1 \le 2 \]", ["1 <= 2"]),
        (r"\newenvironment{eq}{\begin{equation}}{\end{equation}} \begin{eq} 1 < 2 \end{eq}", ["1 < 2"]),
        (r"\iffalse \newif\ifdraft \ifstrequal{a}{b} \fi \[ 1 < 2 \]", ["1 < 2"]),
        (r"\iffalse \[ 1 < 2 \]", ["error", "1 < 2"]),
        (r"\renewcommand\small{\@setfontsize\small 9} \small \[ \small 1 < 2 \]", ["1 < 2"]),
        (r"\def\f(#1){#1} \[ \f(1) < 2 \]", ["1 < 2"]),
        (r"\def\a{\a x} \[ \a < 1 \] \a \[ 1 < 2 \]", ["skipped", "skipped", "1 < 2"]),
        (r"\[ 1 < \frac{2 \] \[ 1 < 2 \] \[ 1 < 3", ["skipped", "1 < 2", "error"]),
        ("% proofcheck: log base 2\n\\[ \\log 4 > \\ln 4 \\]", ["log2(4) > ln(4)"]),
    ],
)
def test_document(read, text, expected):
    assert statements(read(text)) == expected


def test_words_before_a_display_can_make_it_a_hypothesis(read):
    found = read(KNOWN + r"Suppose that \[ x \ge 3. \] If $a > 0$, then \[ x \ge 4 \]")
    assert list(map(outcome, found)) == ["? x >= 3", "x >= 4"]


def test_words_before_a_display_do_not_excuse_its_arithmetic(read):
    found = read(
        KNOWN + r"We need \[ x \le 2 \cdot 3 = 5 \le a \] Define \[ b = x + x = 3x \] Otherwise \[ x = 1 = 0 \]"
    )
    assert [outcome(row)[0] == "?" for row in found] == [True, False, True, True, False, True, True]


def test_pi_may_be_a_policy(read):
    assert outcome(read(r"\[ \pi \le 1 \]")[0]) == "pi <= 1"
    assert outcome(read(r"Play $\pi_t$. \[ \pi \le 1 \]")[0]) == "pi_own <= 1"


@pytest.mark.parametrize(
    "directive, display, name, is_declared",
    [
        ("y in R", "y^2 > 0", "y", True),
        ("all(i in 1..2, p[i] > 0)", r"\sum_{j=1}^2 p_j^3 > 1", "p", True),
        ("all(i in 1..2, p[i] > 0)", "i > 0", "i", False),
    ],
)
def test_which_names_a_directive_declares(read, directive, display, name, is_declared):
    (row,) = read(f"% proofcheck: for {directive}\n\\[ {display} \\]")
    assert (name in row.declared) == is_declared


@pytest.mark.parametrize(
    "directive, display, expected",
    [
        ("N_i(T) >= 0", r"N_i\left(T\right) > 0", "? N(i, T) > 0"),
        (r"\mathbb{E}[L] \ge 0", r"\mathbb{E}\big[L\big] > 0", "? E(L) > 0"),
        ("mu_hat_i >= 0, x_tp1 > 0", r"\widehat\mu_i > x_{t+1}", "mu_hat_i > x_tp1"),
        ("p > 0", r"\sum_{i=1}^2 p_i^3 > 0", "sum(i in 1..2, p[i]^3) > 0"),
        ("all(i in 1..2, p[i] > 0)", r"\sum_{j=1}^2 p_j^3 > 1", "sum(j in 1..2, p[j]^3) > 1"),
        ("all(i in 1..2, p[i] > 0), 1 <= k <= 2", "p_k > 0", "? p[k] > 0"),
    ],
)
def test_what_a_directive_mentions(read, directive, display, expected):
    assert [outcome(row) for row in read(f"% proofcheck: for {directive}\n\\[ {display} \\]")] == [expected]


SCOPES = r"""
\begin{lemma}\label{first}
% proofcheck: for x > 1
\end{lemma}
\begin{remark} \[ x > 0 \] \end{remark}
\begin{proof} \[ x > 0 \] \end{proof}
\begin{proof} \[ x > 0 \] \end{proof}
\begin{lemma}
% proofcheck: skip cited
\[ x > 0 \]
\end{lemma}
\begin{proof}[Proof of Lemma~\ref{first}] \[ x > 0 \label{last} \] \end{proof}
"""


def test_a_proof_inherits_from_its_own_statement(read):
    assert statements(read(SCOPES)) == ["x > 0", "x > 0 for x > 1", "x > 0", "skipped", "x > 0 for x > 1"]


def test_side_file(read):
    found = read(SCOPES, "for x < 9  # everywhere\n[5]\nfor x < 5\n[p.tex 6-7]\nskip easy\n[last]\nlet x = 2y\n")
    assert statements(found) == [
        "x > 0 for x < 9, x < 5",
        *["skipped"] * 3,
        "2*y > 0 for 2*y > 1, 2*y < 9",
    ]


def test_slips_in_a_side_file_are_reported_once(read):
    found = read("\\[ x > 0 \\] \\[ x > 1 \\]", "for x >\n[99]\nfor x > 2\n")
    assert [(row.file, row.line) for row in found if row.error] == [("p.proofcheck", 1), ("p.proofcheck", 2)]
    assert all(row.doubt for row in found if row.statement)


@pytest.mark.parametrize(
    "directive, display",
    [
        (r"for 0 \le \mathbb{P}(W \ge 2) \le 1, \mathbb{E}[W] \ge 0", r"\mathbb{P}(W \ge 2) \le \mathbb{E}[W]/2"),
        (r"for \mathbb{E}[X] \in \mathbb{R}", r"\ln \mathbb{E}[X] \le \mathbb{E}[X]"),
        ("for x in R", r"x \ge 0 \quad \text{for } x \ge \|g\|"),
    ],
)
def test_opaque_terms_accuse_nobody(read, directive, display):
    (row,) = read(rf"\[ {display} \]", directive)
    assert row.excuse("refuted").startswith("depends on") and row.excuse("undefined").startswith("depends on")
    assert not row.excuse("proved")


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u2009", "\u3000", "\u200b ", "\ufeff ", "\t", "~"])
def test_any_space_is_a_space(read, space):
    paper = "%_proofcheck_:_for_x_>_0\n\\[ x > 1 \\]\n\\[ x > 2 \\]".replace("_", space)
    side = "_for_x < 9_\n_[_2_]_\n_for_x < 5\n[p.tex_3]\n_%_proofcheck:_for x < 4".replace("_", space)
    assert statements(read(paper, side)) == ["x > 1 for x > 0, x < 9, x < 5", "x > 2 for x > 0, x < 9, x < 4"]


@pytest.mark.parametrize(
    "line, expected",
    [
        *((line, ["x > 0 for x > 1"]) for line in ("# c\u2028for x > 1", "%% Proofcheck : for x > 1", "\ffor x > 1")),
        *((line, ["error", "x > 0"]) for line in ("[1] for x > 1", "[1", "* for x > 1", "\u00adfor x > 1", "\x01")),
        *((line, ["x > 0"]) for line in ("% for x > 1", "  # for x > 1")),
    ],
)
def test_no_line_of_a_side_file_is_dropped(read, line, expected):
    assert statements(read(r"\[ x > 0 \]", line)) == expected


def test_a_side_file_for_a_paper_with_no_link_is_a_slip(read):
    assert statements(read("Words.", "for x > 1")) == ["error"]


def test_only_a_directive_waives_a_row(read):
    paper = "\\[ 1 \\ll 2 \\]\n\\[ 1 \\ll 2 \\]\n\\input{a}\n\\input{b}\n% proofcheck: skip\n\\[ 1 < 0 \\]\n\\input{c}"
    found = read(paper, "[2-3]\nskip cited")
    assert [row.waived for row in found] == [False, True, True, False, True, True]
    assert all(row.skipped for row in found)


def test_a_row_of_dots_breaks_the_chain(read):
    found = read(r"\begin{align} 1 &\le 2 \\ &\vdots \\ &= 5 \\ &\le 6 \\ &\;\;\vdots \end{align}")
    assert statements(found) == ["1 <= 2", "skipped", "5 <= 6"]


def test_a_relation_inside_an_unknown_construction_is_a_row(read):
    assert statements(read(r"\[ \begin{foo} 1 < 0 \end{foo} \] \[ \sum_{i=1}^n i \]")) == ["skipped"]


def test_a_fact_with_no_left_side_is_not_understood(tmp_path):
    (path := tmp_path / "paper.tex").write_text(r"Let $x$ be $\le 1$, and so $\le 2$. Then \[ \le x \] \[ x \le 3 \]")
    assert not [row.skipped for row in read_file(path) if "bug" in row.skipped]


def test_a_bug_in_reading_one_link_costs_that_link_alone(tmp_path, monkeypatch):
    from proofcheck.sources.paper import reader

    typed = reader.typed
    monkeypatch.setattr(reader, "typed", lambda row, *rest: typed(row, *rest) if row.line > 1 else [][0])
    (path := tmp_path / "paper.tex").write_text("\\[ 1 \\le 2 \\]\n\\[ 2 \\le 3 \\]")
    first, second = read_file(path)
    assert first.skipped.startswith(reader.READER_BUG) and second.statement
