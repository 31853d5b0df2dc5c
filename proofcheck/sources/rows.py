"""What a file of formulas is read into."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from proofcheck.kernel.language.terms import Statement
from proofcheck.syntax.errors import ReadError, past_limit, printable

MAX_FILE_SIZE = 20_000_000


@dataclass(frozen=True)
class Row:
    """A line of a .claims file or a link of a paper. Exactly one of `statement`, `skipped` and `error` is set."""

    name: str
    file: str  # relative to the folder of the file that was asked for; a paper may \input others
    line: int
    text: str  # as typed
    statement: Statement | None = None
    skipped: str = ""
    error: str = ""
    waived: bool = False  # skipped because a `skip` directive says so
    unmentioned: tuple[str, ...] = ()  # a paper's symbols that no directive speaks of
    needs: tuple[str, ...] = ()  # those of them that do not cancel between the two sides
    legend: tuple[str, ...] = ()  # how the paper writes them
    doubt: str = ""  # why the author may have claimed less than the statement does

    def excuse(self, verdict: str) -> str:
        """Why this verdict is no fault of the author's, so that the row counts as skipped; empty if it stands."""
        if verdict not in ("refuted", "undefined"):
            return ""
        symbols = self.needs if verdict == "refuted" else self.unmentioned
        return needing(symbols) if symbols else self.doubt


def needing(symbols: Iterable[str]) -> str:
    return f"needs a hypothesis on {', '.join(symbols)}"


def read_text(path: Path) -> str:
    """A byte that is not UTF-8 becomes U+FFFD, which is harmless in prose and refused in a formula."""
    if path.stat().st_size > MAX_FILE_SIZE:
        raise ReadError(past_limit(f"the size of {path.name}", MAX_FILE_SIZE))
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise ReadError(f"{path.name} is not UTF-8 text; save it as UTF-8")
    return text


def offer_side_file(rows: Iterable[Row]) -> str:
    """A side file to fill in for the links that need a hypothesis; empty if none does. It changes nothing as it is."""
    needy = [row for row in rows if row.unmentioned]
    if not needy:
        return ""
    lines = [
        "# Hypotheses for the links that need them. Fill in a line, remove its first #, and run again with --side",
        "# and this file. Directives before the first [heading] apply to the whole paper.",
        "",
        f"# for ...    # {', '.join(sorted({name for row in needy for name in row.unmentioned}))}",
    ]
    for (file, line), group in groupby(needy, lambda row: (row.file, row.line)):
        lines += ["", f"[{file} {line}]"]
        for row in group:
            lines += [f"# {row.text[:200]}", *(f"#   {entry[:200]}" for entry in row.legend)]
            lines.append(f"# for ...    # {', '.join(row.unmentioned)}")
    return "\n".join(map(printable, lines)) + "\n"
