"""Links and facts in the strict spelling, so that these tests do not depend on how a paper is read."""

from pathlib import Path

from proofcheck.engine.items import RowClaim
from proofcheck.engine.links.examination import examine_link
from proofcheck.engine.runner import built_in_lemmas
from proofcheck.engine.settings import Settings
from proofcheck.kernel.language.printer import show
from proofcheck.kernel.language.terms import TRUE, Statement
from proofcheck.sources.rows import Fact, Row
from proofcheck.syntax.reader import read_claim


def read(text):
    return read_claim(text).statement


def fact(text, role="hypothesis", general="", kinds=""):
    """One that is no relation, such as `convex(f)`, is written `that convex(f)`."""
    if text.startswith("that "):
        statement = Statement(TRUE, read(f"0 <= 0 for {text[5:]}").conditions)
    else:
        statement = read(text + (", " if " for " in text else " for ") * bool(kinds) + kinds)
    return statement, text, role, tuple(general.split())


def checked(link, *facts, goals=(), **fields):
    """The facts are on the lines 1, 2, ..."""
    written = [fact(it) if isinstance(it, str) else it for it in facts]
    placed = tuple(Fact(it[0], "a.tex", line, *it[1:]) for line, it in enumerate(written, 1))
    row = Row("a-99", "a.tex", 99, link, read(link), facts=placed, goals=tuple(map(read, goals)), display=1, **fields)
    return examine_link(RowClaim(row, Path("a.tex")), [], Settings(library=built_in_lemmas), patiently=False)


def lines(result):
    return sorted({given.line for given in result.given})


def spelled(terms):
    return sorted(map(show, terms))
