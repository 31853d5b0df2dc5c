"""Equations that are one slip of the pen away from one that fails."""

from collections.abc import Iterator

from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import ONE, TWO, Term, call, rational, rebuilt, relation
from proofcheck.kernel.translation.orders import summands

from .residue import added
from .shapes import SYMBOLS, likeness, names

MOST_SIZE = 150  # of an equation whose neighbours are tried
_UNITS = ({"ones"}, {"Id"}, {"I"})


def neighbours(equation: Term) -> Iterator[Term]:
    """The right side is the newer one, and so the likelier to hold the slip."""
    left, right = equation.sides
    for pair in (*((left, it) for it in _changed(right, True)), *((it, right) for it in _changed(left, True))):
        if likeness(pair[0]) != likeness(pair[1]):
            yield relation(pair[0], "==", pair[1])


def _changed(term: Term, is_summand: bool) -> Iterator[Term]:
    """With one sign, number or square changed."""
    if term.op in ("add", "sub"):
        yield call("sub" if term.op == "add" else "add", *term.args)
    elif term.op == "neg":
        yield term.argument
    elif term.op == "number":
        if term.value.q == 1:
            yield from (rational(value) for value in (term.value + 1, term.value - 1, 2 * term.value) if value > 0)
            yield from [rational(term.value / 2)] if term.value.p % 2 == 0 and term.value > 2 else []
    elif is_summand:
        yield from (-term, TWO * term, term / TWO)
    if term.op == "pow" and term.exponent is TWO:
        yield term.base
    elif term.op in ("norm", "abs", "variable"):
        yield term**TWO
    for place, arg in enumerate(term.args):
        if arg.sort == "r" and (term.op not in SYMBOLS or arg.op in ("add", "sub")):
            for other in _changed(arg, term.op in ("add", "sub")):
                yield rebuilt(term, (*term.args[:place], other, *term.args[place + 1 :]))
        elif term.op == "entry" and arg.op == "variable":
            yield from (
                rebuilt(term, (*term.args[:place], it, *term.args[place + 1 :])) for it in (arg + ONE, arg - ONE)
            )


def without_unit(equation: Term) -> Term | None:
    """Without the number that is added to a vector or a matrix, which the reader took as a multiple of a unit."""
    sides = [[it for it in summands(side) if names(it[1]) not in _UNITS] for side in equation.sides]
    is_changed = sides != list(map(summands, equation.sides))
    return relation(added(sides[0]), "==", added(sides[1])) if is_changed and all(sides) else None


def shifted(equation: Term, offset: Term) -> Term:
    """With a number added to the right side; or taken out of it, if it stands there."""
    left, right = equation.sides
    parts, number = summands(right), literal(offset) or 0
    for sign, part in parts:
        if (value := literal(part)) is not None and sign * value == -number:
            parts.remove((sign, part))
            return relation(left, "==", added(parts))
    return relation(left, "==", right + offset if number > 0 else right - rational(-number))
