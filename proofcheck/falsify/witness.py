"""From a position where something happens to the simplest exact point where it still does."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

from flint import arb, ctx

from proofcheck.kernel.language.terms import Term, rational
from proofcheck.numeric.coordinates import Interval, Position, replaced
from proofcheck.numeric.evaluator import Evaluator
from proofcheck.numeric.numbers import SIMPLE, approximations, length
from proofcheck.numeric.regions import Axis
from proofcheck.numeric.with_arb import fraction

Test = Callable[[Position], bool]
_SIMPLE = [(rational(number), arb(number)) for number in SIMPLE]


def simple_values(axis: Axis, interval: Interval) -> list[Term]:
    """The plainest numbers in an interval, the plainest first."""
    low = interval.low
    if axis.integer and low is not None and 0 <= low < 1e30:
        numbers = [fraction(low) + k for k in (range(12) if low > 0 else (1, 0, *range(2, 12)))]
        return [rational(number) for number in numbers if not interval.excludes(arb(number))]
    shut_out = [end for end, side in zip(interval, (-1, 1)) if end is not None and not axis.closed(side)]
    return [
        term
        for term, value in _SIMPLE
        if not interval.excludes(value) and (value.is_integer() or not axis.integer)
        if not any(value.overlaps(end) for end in shut_out)
    ]


def simplest(evaluator: Evaluator, position: Position, test: Test) -> list[Term] | None:
    """Fix each variable in turn at the shortest value that passes the test. The later ones follow their bounds."""
    with ctx.workprec(evaluator.most_bits(position)):
        position = _rescaled(position, test)
    for index in range(len(position)):
        position = _moderated(position, index, test)
    for _ in range(2 if 1 < len(position) <= 8 else 1):  # a short value for a later variable may free an earlier one
        for index, old in enumerate(position):
            options = _options(evaluator, position, index)
            if isinstance(old, Term):
                options = (option for option in islice(options, 60) if length(option) < length(old))
            chosen = next((option for option in options if test(replaced(position, index, option))), old)
            if not isinstance(chosen, Term):
                return None
            position = replaced(position, index, chosen)
    return [value for value in position if isinstance(value, Term)]


def _rescaled(position: Position, test: Test) -> Position:
    """If only the variables' ratios matter, bring them all near 1."""
    sizes = [abs(s) for s in position if isinstance(s, arb) and s.is_finite()]
    if len(sizes) < 2 or (shift := min(sizes) - 1) < 2:
        return position
    moved = [(s - shift * s.sgn()).mid() if isinstance(s, arb) and s.is_finite() else s for s in position]
    return moved if test(moved) else position


def _moderated(position: Position, index: int, test: Test) -> Position:
    """Come in from a far end, as long as the test passes."""
    far, near = position[index], arb(0)
    while isinstance(far, arb) and far.is_finite() and abs(far - near) > 1 + abs(far) / 50:
        middle = ((far + near) / 2).mid()
        far, near = (middle, near) if test(replaced(position, index, middle)) else (far, middle)
    return replaced(position, index, far)


def _options(evaluator: Evaluator, position: Position, index: int) -> Iterator[Term]:
    if (placed := evaluator.place(position)) is None:
        return
    (_, value, interval), axis, ends = placed[index], evaluator.region.axes[index], evaluator.ends(index, position)
    yield from simple_values(axis, interval)[: 24 if len(position) <= 8 else 5]
    yield from (end for end in ends if length(end) < 8)
    waiting = {end: min(length(end), 24) for end in ends}
    for digits, batch in approximations(value, ends, evaluator.most_bits(position), axis.integer):
        waiting |= {term: length(term) for term in batch}
        for term in sorted(waiting, key=waiting.__getitem__):  # a long term waits until decimals are as long
            if waiting[term] <= digits + 5:
                del waiting[term]
                yield term
