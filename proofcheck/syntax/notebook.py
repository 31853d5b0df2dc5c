"""Claims and results as display mathematics, which Jupyter typesets."""

import re
from collections.abc import Sequence

from proofcheck.kernel.language.terms import Statement, Term

from . import ReadError, read_term
from .latex import to_latex

_MOST_VALUES = 12


def typeset(heading: str, stated: Statement | Sequence[Term], *remarks: str) -> str:
    """A heading, a statement or an assumption's clauses, and remarks that are LaTeX already."""
    formulas = [to_latex(stated)] if isinstance(stated, Statement) else list(map(to_latex, stated))
    rows = [words(heading, "textbf"), *(rf"\displaystyle {formula}" for formula in formulas), *filter(None, remarks)]
    return r"$\begin{array}{l}" + r" \\[0.5ex] ".join(rows) + r"\end{array}$"


def words(text: str, font: str = "text") -> str:
    """MathJax and LaTeX escape text differently, so only characters that are plain in both are kept."""
    plain = re.sub(r"[^A-Za-z0-9_ .,:;+=/()\[\]-]", "?", text)
    return r"\_".join(rf"\{font}{{{part}}}" for part in plain.split("_"))


def failing_at(witness: dict[str, str] | None, sides: Sequence[str] | None, subterm: str) -> str:
    """Where something fails, and how."""
    if witness is None:
        return ""
    values = [f"{_term(key)} = {_term(value)}" for key, value in list(witness.items())[:_MOST_VALUES]]
    where = words(" at ") + r",\; ".join(values) + r",\; \dots" * (len(witness) > _MOST_VALUES) if values else ""
    if subterm:
        return _term(subterm) + words(" has no value") + where
    both = words(": the sides are ") + words(" and ").join(map(_term, sides)) if sides else ""
    return words("false") + where + both


def _term(spelling: str) -> str:
    """A value, or an enclosure such as [0.69 +/- 1e-25]."""
    if "+/-" in spelling:
        return r"\pm ".join(map(words, spelling.split("+/-")))
    try:
        return to_latex(read_term(spelling))
    except ReadError:
        return words(spelling)
