"""Inputs of any size. Each item has its own constant, so that no cache can answer one with another."""

# A statement in the strict spelling and in LaTeX, true for x > 0 and every K >= 1.
FORMS = (
    ("ln(K*x) <= K*x - 1", r"\ln(Kx) &\le Kx - 1"),
    ("K/x + x >= 2*sqrt(K)", r"\frac{K}{x} + x &\ge 2\sqrt{K}"),
    ("exp(-K*x) <= 1 - K*x + (K*x)^2/2", r"e^{-Kx} &\le 1 - Kx + \frac{(Kx)^2}{2}"),
    ("x/(K + x) <= ln(1 + x/K)", r"\frac{x}{K + x} &\le \ln\left(1 + \frac{x}{K}\right)"),
    ("sqrt(K + x) <= sqrt(K) + sqrt(x)", r"\sqrt{K + x} &\le \sqrt{K} + \sqrt{x}"),
)
UNCHECKABLE = r"\mathbb{E}[R_{K}] &\le O\left(\sqrt{K T}\right)"


def _forms(count: int, spelling: int) -> list[str]:
    return [FORMS[i % len(FORMS)][spelling].replace("K", str(i + 2)) for i in range(count)]


def statements(count: int) -> list[str]:
    return [f"{form} for x > 0" for form in _forms(count, 0)]


def claims_file(texts: list[str]) -> str:
    return "".join(f"claim-{i}: {statement}\n" for i, statement in enumerate(texts))


def claims_module(texts: list[str]) -> str:
    """A module that defines the claims, and lists them in CLAIMS."""
    claims = "".join(f"    Claim('claim-{i}', {statement!r}),\n" for i, statement in enumerate(texts))
    return f"from proofcheck import Claim\n\nCLAIMS = [\n{claims}]\n"


def suite_module(count: int) -> str:
    """A module that defines as many copies of the built-in suite as make up `count` claims."""
    return f"from {__package__}.copies import copies\n\nCLAIMS = copies({count})\n"


def paper(checkable: int, skipped: int) -> str:
    links = _forms(checkable, 1) + [UNCHECKABLE.replace("K", str(i + 2)) for i in range(skipped)]
    displays = [f"Moreover,\n\\begin{{align}}\n  {link} .\n\\end{{align}}" for link in links]
    opening = [r"\documentclass{article}", r"\usepackage{amsmath,amssymb}", r"\begin{document}"]
    return "\n".join([*opening, "% proofcheck: for x > 0", *displays, r"\end{document}", ""])


def constants(count: int) -> list[str]:
    """Statements whose best constant C is reached inside the domain."""
    return [f"x*exp(-{i + 2}*x) <= C for x >= 0" for i in range(count)]
