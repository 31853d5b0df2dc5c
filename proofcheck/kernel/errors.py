"""The ways in which the kernel says no."""


class Rejected(Exception):
    """A term is malformed, a rule does not apply, or evidence does not show what it claims."""


class TooLarge(Rejected):
    """A stated limit was passed."""


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def within(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise TooLarge(f"{what} passes the limit of {limit:,}")
