"""Which facts reach a link. Each paper ends in the link that is looked at."""

import pytest

from proofcheck.kernel.language.printer import show

LINK = r" \[ x^2 + y \le 2x + y \]"
PREAMBLE = r"\newtheorem{lemma}{Lemma} \newtheorem{assumption}{Assumption} \newtheorem{example}{Example} "


def lemma(statement, proof=None, label="a"):
    stated = rf"\begin{{lemma}}\label{{{label}}} {statement} \end{{lemma}} "
    return stated if proof is None else rf"{stated} \begin{{proof}} {proof} \end{{proof}} "


def spelled(fact):
    conditions = [show(it) for it in fact.statement.conditions if it.op not in ("random", "vector", "function")]
    claim = show(fact.statement.claim)
    text = ", ".join(conditions) if claim == "0 <= 0" else claim + f" for {', '.join(conditions)}" * bool(conditions)
    return text + f" [{' '.join(fact.general)}]" * bool(fact.general)


@pytest.fixture
def facts(read):
    def facts(text):
        return {spelled(fact) for fact in read(PREAMBLE + text)[-1].facts if fact.role != "kind"}

    return facts


@pytest.mark.parametrize(
    "words, expected",
    [
        (r"Let $x, y > 0$.", {"x > 0", "y > 0"}),
        (r"Let $0 < x, y < 1$.", {"0 < x", "x < 1", "0 < y", "y < 1"}),
        (r"Fix $x \in (0, 2]$.", {"x > 0", "x <= 2"}),
        (r"Let $x \in [1, \infty)$ and $y \ne 0$.", {"x >= 1", "y != 0"}),
        (r"Let $x \in \mathbb{N}$.", {"x integer", "x >= 0"}),
        (r"Let $x \in \mathbb{R}_{>0}$.", {"x > 0"}),
        (r"Let $x \in \{1, \dots, y\}$.", {"x integer", "x >= 1", "x <= y"}),
        (r"Let $x \in [y]$.", {"x integer", "x >= 1", "x <= y"}),
        (r"Let $x \in \{0, 1\}$.", {"x integer", "x >= 0", "x <= 1"}),
        (r"Let $x \in \{2, 4, \dots, y\}$.", set()),
        (r"Let $x$ be a positive integer.", {"x > 0", "x integer"}),
        (r"Let $x$ and $y$ be non-negative reals.", {"x >= 0", "y >= 0"}),
        (r"For any positive integer $x$,", {"x > 0", "x integer"}),
        (r"Let $x \ge 2$ be an integer.", {"x >= 2", "x integer"}),
        (r"Let $x$ be the number of rounds.", {"x integer", "x >= 0"}),
        (r"Let $x$ be the logarithm of a positive number.", set()),
        (r"Let $x$ be a number that is not positive.", set()),
        (r"Let $x$ be positive or negative.", set()),
        (r"Let $y$ be positive, and $x < 1$.", {"y > 0", "x < 1"}),
        (r"With $x \ge 1$ arms, $y \ge x$ rounds and $z = 2x$,", {"x >= 1", "y >= x"}),
        (r"We run it with step size $x > 0$. Then", {"x > 0"}),
        (r"Since $x \le 2$ and $x \ge 0$,", {"x <= 2", "x >= 0"}),
        (r"We have $x \le 1$ or $x \ge 2$. Hence", set()),
        (r"We have $x \le 1$ if and only if $y \le 1$. Hence", set()),
        (r"We do not have $x \le 1$. Still", set()),
        (r"It is not true that $x \le 1$. Still", set()),
        (r"We ask whether $x \le 1$. Now", set()),
        (r"Let $A$ be the event that $x \le 1$. Then", set()),
        (r"Let $S$ be the set of all $x$ such that $x \le 1$. Then", set()),
        (r"The probability that $x \le 1$ is small. Also", set()),
        (r"It suffices to show that $x \le 1$. Now", set()),
        (r"We claim that $x \le 1$. Indeed,", set()),
        (r"We need $x \le 1$. Equivalently, $2x \le 2$. Now", set()),
        (r"To prove that $x \le 1$, note that $x \ge 0$. So", {"x >= 0"}),
        (r"We have shown that $x \le 1$. So", {"x <= 1"}),
        (r"We go on.\footnote{Suppose $x \le 1$.} Then", set()),
        (r"Note that $x \le 1$ implies $y \le 1$. Also", {"y <= 1 for x <= 1"}),
        (r"We have $y \le 1$ whenever $x \le 1$. Also", {"y <= 1 for x <= 1"}),
        (r"Let $x = 1$, e.g.\ in our case. Now set $x = 2$. Then", {"x == 2"}),
        (r"Let $z = 1$ and $x = 2z$. Now let $z = 5$. Then", set()),
    ],
)
def test_what_the_words_before_a_link_make_known(facts, words, expected):
    assert facts(words + LINK) == expected


@pytest.mark.parametrize(
    "words, expected",
    [
        (r"where $x = 1/y$.", {"x == 1/y"}),
        (r"for all $x \in [0, 2]$.", {"x >= 0", "x <= 2"}),
        (r"since $0 \le x \le 2$.", {"0 <= x", "x <= 2"}),
        (r"provided that $x = 1$.", {"x == 1"}),
        (r". The last step uses $x \le 2$.", {"x <= 2"}),
        (r". Here $x = 1/y$.", {"x == 1/y"}),
        (r"and so $x \le 2$.", set()),
        (r"which implies $x \le 2$.", set()),
        (r". Hence $x \le 2$.", set()),
        (r". Now let $x = 1$.", set()),
        (r"because $x^2 \le 2x$.", set()),
        (r"because $3x^2 - 6x \le 0$.", set()),
    ],
)
def test_what_the_words_after_it_do(facts, words, expected):
    assert facts(f"We have {LINK} {words}") == expected


@pytest.mark.parametrize(
    "proof, expected",
    [
        (r"If $x \le 1$, then \[ z = z. \] Also", {"x <= 1"}),
        ("If $x \\le 1$, then \\[ z = z. \\]\n\nAlso", set()),
        (r"If $x \le 1$, then \[ z = z. \] Otherwise", set()),
        (r"If $x \le 1$, then \[ z = z. \] If $x > 1$, then", {"x > 1"}),
        (r"If $x \le 1$, then \[ z = z. \] In both cases", set()),
        (r"If $x = 0$ there is nothing to prove. We have", set()),
        (r"Suppose $x \le 1$. Then all is well. Now suppose $x > 1$. Then", {"x > 1"}),
        (r"Suppose $x \ge 0$. Suppose also that $x \le 1$. Then", {"x >= 0", "x <= 1"}),
        (r"Case 1: $x \le 1$. All is well. Case 2: $x > 1$. Then", {"x > 1"}),
        (r"\begin{itemize} \item If $x \le 1$ then $y \le 1$. \item We have", {"y <= 1 for x <= 1"}),
        (r"Suppose for contradiction that $x > 5$. Then", {"x > 5"}),
        (r"Suppose for contradiction that $x > 5$. Then $y > 5$, which is absurd. So", set()),
        (r"If $x \le 1$, then \[ y \le 1. \] Otherwise", {"y <= 1 for x <= 1"}),
        (r"If the graph is connected, then \[ y \le 1. \] Otherwise", set()),
    ],
)
def test_how_long_a_case_lasts(facts, proof, expected):
    assert facts(lemma("All is well.", proof + LINK)) == expected


@pytest.mark.parametrize(
    "paper, expected",
    [
        (lemma("Let $x > 0$. Then $y < 1$.", LINK), {"x > 0"}),
        (lemma("If $x > 0$, then $y < 1$.", LINK), {"x > 0"}),
        (lemma("We have $y < 1$ for every $x > 0$.", LINK), {"x > 0"}),
        (
            lemma(r"Suppose that \begin{enumerate} \item $x > 0$; \item $x < 2$. \end{enumerate} Then $y < 1$.", LINK),
            {"x > 0", "x < 2"},
        ),
        (lemma("If $x > 0$, then $y < 1$. If $x < 0$, then $y > 1$.", LINK), set()),
        (lemma("There is an $x > 0$ such that $y < x$.", LINK), set()),
        (lemma("Let $x > 0$. All is well.", "Clear.") + LINK, set()),
        (lemma("Let $x > 0$. All is well.") + lemma("All is well.", LINK, "b"), set()),
        ("Let $x > 1$. " + lemma("Let $x > 0$. All is well.", LINK), {"x > 0"}),
        ("Let $x > 1$. " + lemma("Suppose $x < 2$. All is well.", LINK), {"x > 1", "x < 2"}),
        ("Let $x > 1$. " + lemma("Let $x < 0$. All is well.", "Clear.") + LINK, {"x > 1"}),
        (r"Let $x > 1$. \section{Next}" + LINK, set()),
        (r"Throughout, let $x > 1$. \section{Next}" + LINK, {"x > 1"}),
        (r"\section{Setting} Let $x > 1$. \section{Next}" + LINK, {"x > 1"}),
        (r"Let $x = 2y$. \section{Next}" + LINK, set()),
        (r"Taking $x = 0$ gives the first claim. Next," + LINK, set()),
        (r"Let $y = 2x$. Now update $x \gets 2x$." + LINK, set()),
        (r"Let $x = 2y$. Below, $x$ is a constant that may change from line to line." + LINK, set()),
        (r"For every suboptimal arm $i$, \[ x_i > 0 . \] Also \[ x_1 + 1 > 0 \]", set()),
        (r"For every arm $i$, \[ x_i > 0 . \] Also \[ x_1 + 1 > 0 \]", {"x[i] > 0 [i]"}),
        (r"Let $x = 2$. \subsection{Next}" + LINK, set()),
        (r"Let $R = 2y$. \section{Next} \[ R + y > 0 \]", {"R == 2*y"}),
        (r"Let $R = 2y$. \chapter{Next} \[ R + y > 0 \]", set()),
        (lemma("Let $x > 0$.") + r"Take $x = 5$. \begin{proof}" + LINK, {"x > 0"}),
        (r"It is maximized when $x = y$, that is, when $x = 1$, so" + LINK, set()),
        (r"\begin{example} Let $x = 2y$. \end{example}" + LINK, set()),
        (r"\begin{definition} Set $x = 2y$. \end{definition}" + LINK, {"x == 2*y"}),
        (r"\begin{definition} We call $x$ small if $x < 1$. \end{definition}" + LINK, set()),
        (r"\begin{assumption} $x \le 2$. \end{assumption} \section{Next}" + LINK, {"x <= 2"}),
        (r"\begin{algorithm} \State $x \gets 2y$ \end{algorithm}" + LINK, {"x == 2*y"}),
        (r"\begin{algorithm} \State $x \gets 0$ \State $x \gets x + 1$ \end{algorithm}" + LINK, set()),
        ("Let $x = 2y$. Then \\[ x \\le 4. \\] Now let $x = 3y$." + LINK, {"x == 3*y", "x <= 4 for x == 2*y"}),
    ],
)
def test_what_is_in_scope(facts, paper, expected):
    assert facts(paper) == expected


ELSEWHERE = lemma("Let $x > 0$. Then $y < 1$.") + lemma("Let $x < 0$. Then $y > 1$.", label="b") + r"\section{Proofs}"


@pytest.mark.parametrize(
    "opening, expected",
    [
        (r"\begin{proof}[Proof of Lemma~\ref{a}]", {"x > 0"}),
        (r"\begin{proof} (of Lemma~\ref{a})", {"x > 0"}),
        (r"In the setting of Lemma~\ref{a},", {"x > 0", "y < 1"}),
        (r"We must verify the conditions of Lemma~\ref{a}.", set()),
        (r"\begin{proof}\proves{a}", {"x > 0"}),
        (r"\subsection{Proof of \Cref{b}}", {"x < 0"}),
        (r"\subsection{Proof of \Cref{b}} \begin{proof}", {"x < 0"}),
        (r"\subsection{Proof of \Cref{b}} Clear. \subsection{More}", {"y > 1 for x < 0"}),
        (r"\begin{proof}[Proof of Lemma 1]", set()),
    ],
)
def test_a_proof_may_stand_far_from_its_statement(facts, opening, expected):
    assert facts(ELSEWHERE + opening + LINK) == expected


def test_a_theorem_may_be_stated_again(facts):
    paper = r"\begin{restatable}{lemma}{main} Let $x > 0$. \end{restatable} \section{Proofs} \main* \begin{proof}"
    assert facts(paper + LINK) == {"x > 0"}


def test_a_statement_makes_only_the_assumptions_that_it_names(facts):
    made = [rf"\begin{{assumption}}\label{{a{n}}} $x \le {n}$. \end{{assumption}}" for n in range(1, 5)]
    assert facts("".join(made) + lemma(r"Under Assumption~\ref{a2}, all is well.", LINK)) == {"x <= 2"}
    assert len(facts("".join(made) + lemma(r"Under \ref{a1}--\ref{a3}, all is well.", LINK))) == 3


@pytest.mark.parametrize(
    "paper, expected",
    [
        (r"We have \begin{equation}\label{e} x \le 2 \end{equation} \section{Next} By \eqref{e},", {"x <= 2"}),
        (r"We have \begin{equation}\label{e} x \le 2 \end{equation} \section{Next} Also", set()),
        (r"We have \begin{equation}\label{e} x \le 2 \end{equation} \section{Next} To prove \eqref{e},", set()),
        (r"We claim \begin{equation}\label{e} x \le 2 . \end{equation} By \eqref{e},", set()),
        (lemma("Let $u > 1$. Then $u < u^2$.") + r"\section{Next} By Lemma~\ref{a},", {"u < u^2 for u > 1 [u]"}),
        (lemma("Let $u$ be prime. Then $u > 1$.") + r"\section{Next} By Lemma~\ref{a},", set()),
        (lemma("Let $x > 1$. Then $y < x$.") + r"\section{Next} By \cref{z,a},", {"y < x for x > 1"}),
        (lemma("With $x = 1$, we have $y < x$.") + r"\section{Next} By \cref{a},", {"y < x for x == 1"}),
        (lemma("We have $y < 1$.") + r"\section{Next} \begin{proof}\uses{a}", {"y < 1"}),
        (r"\begin{lemma}[Gentle descent] $y < 1$. \end{lemma} \section{Next} By gentle descent,", {"y < 1"}),
        (lemma("We have $y < 1$.") + r"\begin{proof} By Lemma~\ref{a},", set()),
        (lemma("$y < 1$.", r"By \ref{b}.") + lemma("$y < 2$.", label="b") + r"\begin{proof} By \ref{a},", set()),
        (r"Using $e^u \ge 1 + u$,", {"exp(u) >= 1 + u [u]"}),
    ],
)
def test_what_is_cited(facts, paper, expected):
    assert facts(paper + LINK) == expected


PL = r"\begin{definition} $f$ is $\mu$-steep if \[ f(u) \ge \mu u \quad \text{for all } u . \] \end{definition}"


@pytest.mark.parametrize(
    "words, expected",
    [
        (r"Let $f$ be $\mu$-steep.", {"f(u) >= mu*u [u]"}),
        (r"Suppose that $f$ is steep with parameter $\mu$.", {"f(u) >= mu*u [u]"}),
        (r"Let $f$ be $\nu$-steep.", set()),
        (r"Let $f$ be $\mu$-locally steep.", set()),
        (r"Suppose that $f$ is not $\mu$-steep.", set()),
        ("", set()),
    ],
)
def test_a_property_that_the_paper_defines(facts, words, expected):
    assert facts(PL + words + r"\[ f(x) \ge 0 \]") == expected


@pytest.mark.parametrize("again, expected", [("the graph is a tree", {"y <= 1"}), ("the graph is empty", set())])
def test_a_condition_in_words_is_met_only_by_the_same_words(facts, again, expected):
    assert facts(f"If the graph is a tree, then \\[ y \\le 1 . \\]\n\nIf {again}, then {LINK}") == expected


@pytest.mark.parametrize(
    "words, display, expected",
    [
        (r"Let $f$ be $L$-smooth and convex.", "f(x) = L", {"smooth(f, L)", "convex(f)"}),
        (r"Let $f$ be $L$-smooth w.r.t.\ the $\ell_1$ norm.", "f(x) = L", set()),
        (r"Let $f : A \to [0, 1)$.", "f(x) = 2", {"f(any_x) >= 0 [any_x]", "f(any_x) < 1 [any_x]"}),
        (r"Let $\eta_t$ be a decreasing sequence.", r"\eta_2 \le 1", {"eta[t + 1] <= eta[t] [t]"}),
        (r"Let $b = \arg\max_a U(a)$.", "U(b) > 0", {"U(b) >= U(a) [a]"}),
        (r"Let $S = \{x\}$.", "x > 0", set()),
        (r"Let $X$ be Rademacher.", "E[X] < 1", {"X ~ Rademacher"}),
        (r"Let $X_1, \dots, X_n$ be independent.", "E[X_1] < 1", {"independent(i in 1..n, X[i])"}),
        (r"Let $X_1, \dots, X_n$ be conditionally independent.", "E[X_1] < 1", set()),
        (r"Let $X_1, X_2, \dots$ be independent.", "E[X_1] < 1", {"independent(i in 1..any_z, X[i]) [any_z]"}),
        (r"By the independence of $X$ and $Y$,", "E[XY] < 1", {"independent(X, Y)"}),
        (r"Let $I$ be the indicator of the event $[X > 1]$.", "E[I] < 1", {"I == ind(X > 1)"}),
        (r"By the quasi-convexity of $f$,", "f(x) < 1", set()),
        (r"By $L$-smoothness of $f$,", "f(x) < 1", {"smooth(f, L)"}),
        (r"Let $r(s, a) \ge 0$ be the reward.", "r(u, v) > 1", {"r(s, a) >= 0 [a s]"}),
        (r"For any $d > 0$, let $c = 1/d$.", "c > 1", {"c == 1/d", "d > 0"}),
        (r"Let $r = 2 x_t$ and $y_t = r x_t$.", "y_1 > 1", {"r == 2*x[t]", "y[t] == r*x[t] for r == 2*x[t] [t]"}),
    ],
)
def test_what_words_say_of_functions_and_families(facts, words, display, expected):
    assert facts(rf"{words} We have \[ 2 + {display} \]") == expected


def test_an_equation_further_on_is_no_premise(read):
    rows = read(r"By \eqref{e}," + LINK + r"Hence \begin{equation}\label{e} x \le 2 \end{equation}")
    assert not rows[0].facts and len(rows[1].facts) == 1


def test_a_chain_is_also_one_fact(facts):
    assert "x < 2" in facts(r"\[ x \le y < z = 2 \]" + LINK)
    assert not any(fact.startswith("x") and "2" in fact for fact in facts(r"\[ x \le y > z = 2 \]" + LINK))


@pytest.mark.parametrize(
    "paper, stances",
    [
        (r"Suppose that \[ x \le 1 \le y \]", ["hypothesis", "hypothesis"]),
        (r"Define \[ x = 2y = y + y \]", ["definition", "claim"]),
        (r"Let $y > 0$. Taking logarithms, \[ y = \ln e^y \]", ["claim"]),
        (r"The regret is \[ R = x + y \]", ["definition"]),
        (r"It remains to show that \[ x \le 1 \]", ["goal"]),
        (r"Combine them to get \[ x \le 1 \]", ["claim"]),
        (r"If \[ x \le 1 \] then \[ y \le 1 \]", ["hypothesis", "claim"]),
        (r"For $x > 0$ \[ x \le 1 \]", ["claim"]),
        (lemma(r"Let $x > 0$. Then \[ x \le 1 \] where \[ y = 2x \]"), ["statement", "definition"]),
        (lemma(r"\[ \pi < 3 \]"), ["claim"]),
    ],
)
def test_what_the_paper_does_with_a_link(read, paper, stances):
    assert [row.stance for row in read(PREAMBLE + paper)] == stances


@pytest.mark.parametrize(
    "paper, words",
    [
        ("Let $x$ be prime." + LINK, "Let $x$ be prime."),
        (r"Suppose $x \ll y$." + LINK, r"x \ll y"),
        (r"For sufficiently small $x > 0$," + LINK, "sufficiently small"),
        (r"For $x$ large enough," + LINK, "large enough"),
        (lemma("If $x > 0$, then $y < 1$. If $x < 0$, then $y > 1$.", LINK), "x > 0"),
        (r"\begin{proof}" + LINK, "which was not found"),
    ],
)
def test_what_was_not_understood_is_kept(read, paper, words):
    assert any(words in text for text in read(PREAMBLE + paper)[-1].unread)


def test_nothing_is_unread_when_all_was_understood(read):
    assert not read(PREAMBLE + lemma(r"Let $x > 0$ be real, and let $z$ be prime. Then $y < 1$.", LINK))[-1].unread


def test_a_fact_has_its_own_place_and_text(read, tmp_path):
    (tmp_path / "setting.tex").write_text("\\def\\R{\\mathbb{R}}\nLet\n$x \\in \\R_+$ be given.\n")
    (fact,) = read("\\input{setting}\n" + LINK)[-1].facts
    assert (fact.file, fact.line, fact.text, fact.role) == ("setting.tex", 3, r"x \in \R_+", "hypothesis")
