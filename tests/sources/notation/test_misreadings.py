"""Pairs of links: one is true and is settled; its twin is false, though a careless reading would prove it."""

import pytest

from tests.command import proofcheck, rows

MATRICES = "Let $A$ and $B$ be matrices."
PAIRS = [
    (
        "",
        r"\frac{\partial f}{\partial x}(a) \le \frac{\partial f}{\partial x}(a) + 1",
        r"\frac{\partial f}{\partial x}(2a) = 2\frac{\partial f}{\partial x}(a)",
    ),
    ("", r"\|f + g\|_1 \le \|f\|_1 + \|g\|_1", r"\|fg\|_1 \le \|f\|_1 \|g\|_1"),
    (MATRICES, r"(A + B)^2 = A^2 + AB + BA + B^2", r"(A + B)^2 = A^2 + 2AB + B^2"),
    (MATRICES, r"(AB)^\top + A = A + B^\top A^\top", r"(AB)^\top + A = A + A^\top B^\top"),
    (MATRICES, r"A^{-1}(A + B) = I + A^{-1}B", r"A^{-1}(A + B)A = A + B"),
    ("", r"\mathrm{tr}(ABC + A) = \mathrm{tr}(A) + \mathrm{tr}(CAB)", r"\mathrm{tr}(ABC) = \mathrm{tr}(BAC)"),
    ("", r"\|Ax - b\|^2 = x^T A^T A x - 2 b^T A x + \|b\|^2", r"2 x^\top A y = x^\top A y + y^\top A x"),
    (
        "",
        r"\|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2",
        r"\|x + y\|_1^2 + \|x - y\|_1^2 = 2\|x\|_1^2 + 2\|y\|_1^2",
    ),
    ("", r"2\|x - z\|_1 \le 2\|x - y\|_1 + 2\|y - z\|_1", r"\|x + y\|_1 \le \|x\|_1 + \|y\|_\infty"),
    ("", r"\langle x, y \rangle \le \|x\|_1 \|y\|_\infty", r"\langle x, y \rangle \le \|x\|_\infty \|y\|_\infty"),
    ("", r"\mathbb{E}[a X] = a \mathbb{E}[X]", r"\mathbb{E}[X Y] = X \mathbb{E}[Y]"),
    (
        "",
        r"\mathbb{E}_P[X + Y] = \mathbb{E}_P[X] + \mathbb{E}_P[Y]",
        r"\mathbb{E}_P[X + Y] = \mathbb{E}_P[X] + \mathbb{E}_Q[Y]",
    ),
    ("", r"\mathbb{E}[2 \hat f(x)] = 2 \mathbb{E}[\hat f(x)]", r"\mathbb{E}[\hat f(x)^2] = \mathbb{E}[\hat f(x)]^2"),
    (
        "",
        r"\sum_{i \in S} c = c |S|",
        r"\mathbb{E}[|\mathcal{S}_t|^2] = \mathbb{E}[|\mathcal{S}_t|]^2",
    ),
    (
        "",
        r"\sum_{f \in \mathcal{F}} g(x) = |\mathcal{F}| \cdot g(x)",
        r"\sum_{f \in \mathcal{F}} f(x) = |\mathcal{F}| \cdot f(x)",
    ),
    (
        "",
        r"\sum_{x_1 = 1}^n 2 \arg\max_u g(u, x_1) = 2 \sum_{x_1 = 1}^n \arg\max_u g(u, x_1)",
        r"\sum_{x_1 = 1}^n \arg\max_u g(u, x_1) = n \cdot \arg\max_u g(u, x_1)",
    ),
    ("", r"a(x + y) = ax + ay", r"f(x + y) - f(x - y) = f(2y)"),
    ("", r"q^{n+1} = q \cdot q^n", r"\|x^{k+2}\| \|x^k\| = \|x^{k+1}\|^2"),
    ("For a matrix $A$,", r"A + x x^\top \succeq A", r"A + x y^\top \succeq A"),
    ("With $V = W + x x^\\top$,", r"u^\top V u = u^\top W u + (u^\top x)^2", r"u^\top V u = u^\top W u + \|x\|^2"),
    (
        "",
        r"\mathbb{E}[\mathrm{tr}(A x x^\top)] = \mathrm{tr}(A \mathbb{E}[x x^\top])",
        r"\mathbb{E}[X X^\top] = X \mathbb{E}[X^\top]",
    ),
    ("", r"\|x\|^2 = \sum_{i=1}^d x_i^2", r"\|x\|^2 = \sum_{i=2}^d x_i^2"),
    ("", r"\sum_a \pi(a | s) (1 + r) = 1 + r", r"\sum_s \pi(a | s) (1 + r) = 1 + r"),
    (
        "Let each $f_i$ be convex.",
        r"f_i(x) - f_i(y) \le \nabla f_i(x)^\top (x - y)",
        r"f_i(x) - f_i(y) \le \nabla f_j(x)^\top (x - y)",
    ),
    ("Let $g \\in \\partial f(x)$.", r"f(x) - f(u) \le g^\top (x - u)", r"f(u) - f(x) \le g^\top (u - x)"),
    (
        r"Project onto the convex set, with $u \in C$.",
        r"2\|\Pi_C(y) - u\| \le 2\|y - u\|",
        r"\|\Pi_C(y) - v\| \le \|y - v\|",
    ),
    (
        "",
        r"\mathbb{E}_{S \sim D}[2 L(\hat h)] = 2 \mathbb{E}_{S \sim D}[L(\hat h)]",
        r"\mathbb{E}_{S \sim D}[L(\hat h)^2] = \mathbb{E}_{S \sim D}[L(\hat h)]^2",
    ),
    ("", r"\det((B + C)A) + 1 = 1 + \det(BA + CA)", r"\lambda_{\max}(ABC) + 1 = 1 + \lambda_{\max}(BAC)"),
    ("", r"\int_0^1 2x \, dx = [x^2]_0^1", r"[x^3 - 9x]_0^2 \ge 0"),
    (r"Integrate $\int_0^1 u \, dx$.", r"[c x]_{x=0}^{x=1} = c", r"[u x]_0^1 = u"),
    (
        "",
        r"\mathbb{E}[\sum_{t=1}^T X_t] = \sum_{t=1}^T \mathbb{E}[X_t]",
        r"\mathbb{E}[\sum_{t=1}^\tau X_t] = \sum_{t=1}^\tau \mathbb{E}[X_t]",
    ),
    (
        "",
        r"\mathbb{E}[\sum_{i \in S} X_i] = \sum_{i \in S} \mathbb{E}[X_i]",
        r"\mathbb{E}[\sum_{i=1}^{N_a(t)} X_i] = \sum_{i=1}^{N_a(t)} \mathbb{E}[X_i]",
    ),
    (
        "",
        r"\sum_{i \in S} \sum_{j \in S} a_{ij} = \sum_{j \in S} \sum_{i \in S} a_{ij}",
        r"\sum_{i \in \mathbb{Z}} \sum_{j \in S} a_{ij} = \sum_{j \in S} \sum_{i \in \mathbb{Z}} a_{ij}",
    ),
    ("", r"2 \sup_x R = \sup_x R + \sup_x R", r"\sup_\theta (L + R) = \sup_\theta L + \sup_\theta R"),
    (r"Let $X = \mathrm{Bin}(n, p)$ and $Y = \mathrm{Bin}(n, p)$.", "2(X + 1) = 2X + 2", "X + 1 = Y + 1"),
    (r"Let $\Gamma(v)$ be its degree.", r"2\Gamma(v) = \Gamma(v) + \Gamma(v)", r"\Gamma(v + 1) = v \Gamma(v)"),
    ("", "C(HHT) + 1 = 1 + C(HHT)", "C(HHT) + 1 = 1 + C(HTH)"),
    ("For finite sets $A$ and $B$,", r"|A| \le 2|A|", r"|A - A| = |B - B|"),
]

_PARALLELOGRAM = r"\|x+y\|^2 + \|x-y\|^2 = 2\|x\|^2 + 2\|y\|^2"

# A link that holds by the usual conventions, and words that take them away.
EXCEPTIONS = [
    (r"|z + 1|^2 = z^2 + 2z + 1", r"Let $z \in \mathbb{C}$."),
    (r"|K + L| \le |K| + |L|", "Let $K$ and $L$ be convex bodies."),
    (r"|f * g| = |f| |g|", "Take the convolution."),
    (_PARALLELOGRAM, r"Let $\|\cdot\|$ denote the $\ell_1$ norm."),
    (_PARALLELOGRAM, r"Here $\|f\| = \sup_t |f(t)|$."),
    (r"\|2x\| = 2\|x\|", r"Write $\|x\|$ for the distance to the nearest integer."),
    (r"\langle x, y \rangle - \langle y, x \rangle = 0", "Take a complex Hilbert space."),
    (r"E[\eta_t g_t] = \eta_t E[g_t]", r"Let $\eta_t = 1/\sqrt{\sum_{s=1}^t g_s^2}$."),
    (r"E[\Delta_{A_t} X_t] = \Delta_{A_t} E[X_t]", "Let $A_t$ be the arm played."),
    (r"E[\sigma_i X_i] = \sigma_i E[X_i]", r"Let $\sigma_i$ be Rademacher signs."),
    (r"\mathrm{Var}(X + \epsilon) = \mathrm{Var}(X)", r"Let $\epsilon$ be the noise."),
    (r"\|A + B\|^2 + \|A - B\|^2 = 2\|A\|^2 + 2\|B\|^2", "Let $A, B$ be matrices."),
    (r"E[g_t x_{t+1}] = x_{t+1} E[g_t]", r"Let $x_{t+1} = x_t - \eta g_t$."),
    (r"\log(\rho\sigma) = \log\rho + \log\sigma", r"Let $\rho$ and $\sigma$ be states."),
    (r"\sqrt{AB} = \sqrt{A}\sqrt{B}", "Let $A$ and $B$ be positive definite matrices."),
    (r"|x + x| = 2|x|", r"Let $x, y \in \mathbb{F}_2$."),
    (r"|x + x| = 2|x|", r"Let $G$ be an abelian group and $x \in G$."),
    (r"\sigma(x + y) = \sigma x + \sigma y", r"Let $\sigma$ be the activation function."),
    (r"E[\eta_t g_t] = \eta_t E[g_t]", r"The step size $\eta_t$ is chosen adaptively."),
    (r"E[\eta_t g_t] = \eta_t E[g_t]", "We use an adaptive learning rate."),
    (r"E[\gamma_t X_t] = \gamma_t E[X_t]", r"Let $\gamma_t$ be $\mathcal{F}_{t-1}$-measurable."),
    (r"E[\sum_{t=1}^T X_t] = \sum_{t=1}^T E[X_t]", "Let $T$ be the first time that the walk returns."),
    (r"\sum_{i \in S} (a_i - b_i) = \sum_{i \in S} a_i - \sum_{i \in S} b_i", "Let $S$ be a countable set."),
    (r"\sum_x \sum_y a(x, y) = \sum_y \sum_x a(x, y)", "The alphabet is countably infinite."),
    (r"\|x + y\|_p \le \|x\|_p + \|y\|_p", "Let $0 < p < 1$."),
    (r"\sum_{i=1}^n 2p = 2np", "Write $p = p_i$ for short."),
    (r"E[X + Y] = E[X] + E[Y]", "Take a sublinear expectation."),
    (r"(\frac{a + b}{p}) = (\frac{a}{p}) + (\frac{b}{p})", "We use the Legendre symbol."),
    (r"H(X, Y) \ge H(X)", "They are Gaussian, with entropy $H$."),
]


def misjudged(tmp_path, lines):
    """Of lines that are true and false by turns."""
    (tmp_path / "p.tex").write_text("\n".join(rf"\chapter{{C}} {line}" for line in lines), encoding="utf-8")
    found = rows(proofcheck("run", tmp_path / "p.tex", "--json", "--out", tmp_path / "out")).values()
    settled = {row["line"] for row in found if row["verdict"] in ("proved", "conditional")}
    return [lines[line - 1] for line in sorted(settled ^ set(range(1, len(lines), 2)))]


@pytest.mark.slow
def test_each_true_link_is_settled_and_no_false_one(tmp_path):
    assert misjudged(tmp_path, [rf"{text} Then \[ {link} \]" for text, *links in PAIRS for link in links]) == []


@pytest.mark.slow
def test_the_text_overrules_a_convention(tmp_path):
    lines = [rf"{text} Then \[ {link} \]" for link, words in EXCEPTIONS for text in ("", words)]
    assert misjudged(tmp_path, [line.replace("E[", r"\mathbb{E}[") for line in lines]) == []


@pytest.mark.slow
def test_sums_in_a_group_are_read_only_if_torsion_cannot_matter(tmp_path):
    links = ["H[X + Y, Y] = H[X, Y]", "H[X + Y, X - Y] = H[X, Y]", r"H[X - Y] \le H[X, Y]", "H[X + X] = H[X]"]
    assert misjudged(tmp_path, [rf"For $G$-valued $X$ and $Y$, the entropy has \[ {it} \]" for it in links]) == []
