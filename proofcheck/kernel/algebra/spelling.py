"""How powers and sums are written as terms. Rules put these terms into goals, so certificates rely on the spelling."""

from collections.abc import Sequence

from flint import fmpq

from proofcheck.kernel.language.terms import ONE, ZERO, Term, call, rational

MAX_FLAT_SUM = 40  # a longer sum is bracketed in halves, to keep it shallow


def modest(power: fmpq) -> bool:
    """Whether a power is worth carrying as a degree."""
    return bool(abs(power.p) <= 200 and power.q <= 100)


def written_power(base: Term, degree: int, root: int) -> Term:
    """base^(degree/root), for a base that is not negative if the root is above 1."""
    power = fmpq(degree, root)
    if power == 1:
        return base
    if not modest(power) and degree > 1:
        return written_power(base, 1, root) ** degree
    if base.op == "exp" and (base.argument is ONE or base.argument.op in ("variable", "pow")):
        return call("exp", _multiple(power, base.argument))  # exp(x)^c = exp(c x)
    return call("sqrt", base) if 2 * power == 1 else base ** rational(power)


def written_sum(summands: Sequence[tuple[fmpq, Term]]) -> Term:
    """The sum of number times term, in the order given."""
    if len(summands) > MAX_FLAT_SUM:
        half = len(summands) // 2
        return written_sum(summands[:half]) + written_sum(summands[half:])
    result = ZERO
    for number, term in summands:
        size = _multiple(abs(number), term)
        if result is ZERO:
            result = size if number > 0 else -size
        elif number > 0:
            result = result + size
        else:
            result = result - size
    return result


def _multiple(number: fmpq, term: Term) -> Term:
    """p*term/q, without a factor of 1."""
    if term is ONE:
        return rational(number)
    top = term if number.p == 1 else rational(number.p) * term
    return top if number.q == 1 else top / rational(number.q)
