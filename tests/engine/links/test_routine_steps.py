"""Steps that papers on optimisation and learning take without comment, and false ones that look like them."""

import pytest

from proofcheck.engine.items import RowClaim
from proofcheck.engine.links.examination import examine_link
from proofcheck.engine.runner import built_in_lemmas
from proofcheck.engine.settings import Settings
from proofcheck.sources import read_file
from tests.engine.links.rows import checked, fact

SETTLED = ("proved", "conditional")
GAP = r"\sup_{h \in \mathcal{H}} |L(h) - M(h)|"
PROJECTS = r"Let $\Pi$ be the projection on the convex set $\mathcal{X}$. Then "
AVERAGE = r"Let $f$ be convex and $\bar x = \frac1T \sum_{t=1}^T x_t$. Then "
DROPS = r"\sum_{t=1}^T (\mathbb{E}\|x_t - z\|^2 - \mathbb{E}\|x_{t+1} - z\|^2)"


@pytest.fixture
def verdict(tmp_path):
    def of(words, link):
        path = tmp_path / "a.tex"
        path.write_text(rf"\begin{{document}} {words or 'We have'} \[ {link} . \] \end{{document}}")
        row = read_file(path)[-1]
        assert row.statement, row.skipped
        return examine_link(RowClaim(row, path), [], Settings(library=built_in_lemmas), patiently=False).verdict

    return of


@pytest.mark.parametrize(
    ("words", "left", "right"),
    [
        ("", r"L(\hat h) - M(\hat h)", GAP),
        (rf"Suppose that ${GAP} \le \epsilon$. Then", r"L(\hat h)", r"M(\hat h) + \epsilon"),
        ("", r"\min_{w \in K} \langle g, w \rangle", r"\langle g, w^* \rangle"),
        (PROJECTS, r"\|\Pi_{\mathcal{X}}(y) - x^*\|^2", r"\|y - x^*\|^2"),
        (AVERAGE, r"f(\bar x)", r"\frac1T \sum_{t=1}^T f(x_t)"),
        ("", r"\sum_{s} P(s \mid a) |V(s) - W(s)|", r"\|V - W\|_\infty"),
        (r"Let $A$ be a matrix with $\|A\|_{op} \le C$. Then", r"\|A x\|", r"C \|x\|"),
        ("", r"-\eta L_j", r"\ln \sum_{i=1}^N e^{-\eta L_i}"),
        ("", r"\prod_{i=1}^n (1 - p_i)", r"\exp(-\sum_{i=1}^n p_i)"),
        ("", DROPS, r"\mathbb{E}\|x_1 - z\|^2"),
    ],
)
def test_a_routine_bound_is_settled_and_its_negation_is_not(verdict, words, left, right):
    assert verdict(words, rf"{left} \le {right}") in SETTLED
    assert verdict(words, rf"{left} > {right}") not in SETTLED


@pytest.mark.parametrize(
    ("words", "link"),
    [
        ("", r"\mathbb{E}[\|x_{t+1} - x^*\|^2] = \mathbb{E}[\mathbb{E}[\|x_{t+1} - x^*\|^2 \mid \mathcal{F}_t]]"),
        ("", r"2\|x\|_1 = \sum_{i=1}^d 2|x_i|"),
        (r"Let $1 \le i \le n$. Then", r"\frac1n \mathbf{u} - \frac1n \mathbf{v} = \frac1n (\mathbf{u} - \mathbf{v})"),
    ],
)
def test_a_routine_equation_is_settled(verdict, words, link):
    assert verdict(words, link) in SETTLED


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"Let $\hat h \in \mathcal{G}$. Then", rf"L(\hat h) - M(\hat h) \le {GAP}"),
        (r"Let $\hat h \notin \mathcal{H}$. Then", rf"L(\hat h) - M(\hat h) \le {GAP}"),
        ("", rf"L(g) - M(g) \le {GAP}"),
        (r"Let $\hat h$ be random. Then", r"\mathbb{E}[\ell(\hat h, Z)] \le \sup_{h \in H} \mathbb{E}[\ell(h, Z)]"),
        (PROJECTS, r"\|\Pi_{\mathcal{X}}(x_t) - x_t\|^2 \le 0"),
        (PROJECTS, r"\|\Pi_{\mathcal{X}}(y) - z\|^2 \le \|y - z\|^2"),
        ("", r"|V_k(s) - W(s)| \le \|V - W\|_\infty"),
        ("", r"|V(s) - W(r)| \le \|V - W\|_\infty"),
        (r"Let $j > n$. Then", r"a_j^2 \le \sum_{i=1}^n a_i^2"),
        ("", r"a_k^2 \le \sum_{i=1}^{k-1} a_i^2"),
    ],
)
def test_a_false_look_alike_is_not_settled(verdict, words, link):
    assert verdict(words, link) not in SETTLED


@pytest.mark.parametrize(
    ("words", "left", "right"),
    [
        ("", r"\eta (\mathbf{x} - \mathbf{g})", r"\eta \mathbf{x} - \eta \mathbf{g}"),
        ("Let $A$ and $B$ be matrices. Then", r"(A + B)^\top", r"A^\top + B^\top"),
    ],
)
def test_a_number_that_is_added_to_an_array_is_suspect(verdict, words, left, right):
    assert verdict(words, f"{left} = 1 + {right}") == "suspect"
    assert verdict(words, rf"{left} = 1 + \alpha {right}") == "skipped"


def test_a_quantity_that_is_worked_out_again_may_be_of_another_example():
    link, kinds = "E(X) == 1/4 - 3/4 for X random", "X random"
    assert checked(link, fact("E(X) == 0", "link", kinds=kinds)).verdict == "skipped"
    assert checked(link, fact("E(X) == 0", kinds=kinds)).verdict == "suspect"


def test_two_suprema_are_subadditive(verdict):
    both = r"\sup_{x \in A} \sup_{y \in B}"
    whole, parts = rf"{both} (f(x, y) + g(x, y))", rf"{both} f(x, y) + {both} g(x, y)"
    assert verdict("", rf"{whole} \le {parts}") in SETTLED
    assert verdict("", rf"{whole} \ge {parts}") not in SETTLED
