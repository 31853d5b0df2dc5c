"""Claims and results as display mathematics, which Jupyter typesets."""

import re
from collections.abc import Sequence

from proofcheck.kernel.evidence import Evidence
from proofcheck.kernel.language.terms import TRUE, Statement, Term

from . import ReadError, read_term
from .display import for_reading
from .printed import as_printed
from .sides import Side, in_one_form
from .witnesses import Spelled, Witness, described, proved_at

_MOST_VALUES = 12
_NEW_ROW = r" \\[0.5ex] "


def typeset(heading: str, stated: Statement | Sequence[Term], *remarks: str) -> str:
    """A heading, a statement or an assumption's clauses, and remarks that are LaTeX already."""
    if isinstance(stated, Statement):
        formulas = [_statement(as_printed(stated))]
    else:
        formulas = list(map(for_reading, as_printed(Statement(TRUE, tuple(stated))).conditions))
    rows = [words(heading, "textbf"), *(rf"\displaystyle {formula}" for formula in formulas), *filter(None, remarks)]
    return r"$\begin{array}{l}" + _NEW_ROW.join(rows) + r"\end{array}$"


def _statement(statement: Statement) -> str:
    clauses: dict[str, list[str]] = {"as": [], "for": [], "where": []}
    for term in statement.conditions:
        latex = f"({for_reading(term)})" if term.op in ("and", "or") else for_reading(term)
        clauses[{"tends": "as", "definition": "where"}.get(term.op, "for")].append(latex)
    lists = (rf" \quad \text{{{word} }} " + r",\; ".join(parts) for word, parts in clauses.items() if parts)
    return for_reading(statement.claim) + "".join(lists)


def words(text: str, font: str = "text") -> str:
    """MathJax and LaTeX escape text differently, so only characters that are plain in both are kept."""
    plain = re.sub(r"[^A-Za-z0-9_ .,:;+=/()\[\]-]", "?", text)
    return r"\_".join(rf"\{font}{{{part}}}" for part in plain.split("_"))


def failing_at(
    witness: dict[str, str] | None,
    sides: Sequence[str] | None,
    subterm: str,
    statement: Statement | None,
    evidence: Evidence,
) -> str:
    """Where something fails, and how."""
    if witness is None:
        return ""
    if statement is None or evidence.point is None:
        point = Witness([Spelled("", f"{_term(key)} = {_term(value)}") for key, value in witness.items()], [], [])
    else:
        point = described(statement, evidence.point)
    values = [value.latex for value in point.values[:_MOST_VALUES]] + [r"\dots"] * (len(point.values) > _MOST_VALUES)
    where = words(" at ") + r",\; ".join(values) if values else ""
    if point.constant:
        where = words(" with any constant ") + for_reading(point.constant) + r" = 1, 2, \dots" + where
    both = words(": the sides are ") + words(" and ").join(map(_side, in_one_form(sides))) if sides else ""
    rows = [_term(subterm) + words(" has no value") + where if subterm else words("false") + where + both]
    rows += [*(table.latex() for table in point.tables), *map(words, point.remarks)]
    if statement and (denial := proved_at(statement, evidence)):
        rows.append(words("proved there: ") + for_reading(denial))
    return _NEW_ROW.join(rows)


def proved_with(constant: str, threshold: str) -> str:
    """Of a statement with O(.)."""
    past = words(" and the threshold ") + _term(threshold) if threshold else ""
    return words("with the constant ") + _term(constant) + past if constant else ""


def _side(side: Side) -> str:
    shown = words("about " * side.is_rounded + side.shown) if "." in side.shown else _term(side.shown)
    return shown + words(" (exactly ") + _term(side.exact) + words(")") if side.exact else shown


def _term(spelling: str) -> str:
    """A value, or an enclosure such as [0.69 +/- 1e-25]."""
    if "+/-" in spelling:
        return r"\pm ".join(map(words, spelling.split("+/-")))
    try:
        return for_reading(read_term(spelling))
    except ReadError:
        return words(spelling)
