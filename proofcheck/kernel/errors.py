"""The ways in which the kernel says no."""


class Rejected(Exception):
    """A term is malformed, a rule does not apply, or evidence does not show what it claims."""


class TooLarge(Rejected):
    """A stated limit was passed."""


class IllTyped(Rejected):
    """A statement has no meaning. `part` is the subterm to blame, as the author wrote it."""

    def __init__(self, reason: str, part: object = None) -> None:
        super().__init__(reason)
        self.part = part


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def within(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise TooLarge(f"{what} passes the limit of {limit:,}")
