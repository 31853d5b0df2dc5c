"""What a file of formulas is read into."""

from dataclasses import dataclass

from ..kernel.terms import Statement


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
    unmentioned: tuple[str, ...] = ()  # a paper's symbols that no directive speaks of
    needs: tuple[str, ...] = ()  # those of them that do not cancel between the two sides

    def excuse(self, verdict: str) -> str:
        """Why this verdict is no fault of the paper's, so that the row counts as skipped; empty if it stands."""
        symbols = {"refuted": self.needs, "undefined": self.unmentioned}.get(verdict)
        return f"needs a hypothesis on {', '.join(symbols)}" if symbols else ""
