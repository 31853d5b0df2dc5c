"""The one way in which a reader says no."""

MAX_LENGTH = 100_000  # characters in one formula
MAX_NESTING = 200  # brackets inside brackets
MAX_PARTS = 1_000  # bars or big operators in one formula, and comma-separated parts in one row
WIDTH = 100  # of the excerpt shown above a caret


class ReadError(ValueError):
    """Text that cannot be read, or that could be read in two ways. Prints with a caret under the place."""

    def __init__(self, reason: str, start: int = 0, end: int = 0, text: str = "") -> None:
        super().__init__(reason, start, end, text)
        self.reason, self.start, self.end, self.text = reason, start, end, text

    def __str__(self) -> str:
        if not self.text.strip():
            return printable(self.reason)
        first = max(self.text.rfind("\n", 0, self.start) + 1, self.start - WIDTH // 2)
        line = self.text[first : first + WIDTH].split("\n")[0]
        carets = "^" * max(1, min(self.end, first + len(line)) - self.start)
        return f"{printable(self.reason)}\n  {printable(line).rstrip()}\n  {' ' * (self.start - first)}{carets}"


def printable(text: str) -> str:
    """One harmless character for each character, so that carets stay aligned and terminals obey nothing."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def past_limit(what: str, limit: int) -> str:
    return f"{what} passes the limit of {limit:,}"
