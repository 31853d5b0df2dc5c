"""The entries and the length of a tuple that is written out."""

from collections.abc import Iterator

from .terms import ONE, ZERO, Term, body_at, call, rational, relation


def lookups(term: Term) -> Iterator[tuple[list[Term], Term]]:
    """For a defined `at` or `length`: pairs of some conditions, and a value that it has wherever they hold."""
    if term.op == "length":
        yield from _lengths(term.argument)
    elif term.op == "at":
        yield from _entries(*term.args)


def _lengths(whole: Term) -> Iterator[tuple[list[Term], Term]]:
    if whole.op == "list":
        yield [], rational(len(whole.args))
    elif whole.op == "append":
        yield [], call("length", whole.left) + 1
    elif whole.op == "tuple":
        count = whole.domain.upper - whole.domain.lower + 1
        yield [relation(count, ">=", ZERO)], count


def _entries(whole: Term, place: Term) -> Iterator[tuple[list[Term], Term]]:
    from_the_first = [call("integer", place), relation(place, ">=", ONE)]
    if whole.op == "list":
        for k, value in enumerate(whole.args, 1):
            yield [relation(place, "==", k)], value
    elif whole.op == "append":
        earlier, last = whole.args
        yield [relation(place, "==", call("length", earlier) + 1)], last
        yield [*from_the_first, relation(place, "<=", call("length", earlier))], call("at", earlier, place)
    elif whole.op == "tuple":
        index = place if whole.domain.lower is ONE else whole.domain.lower + place - 1
        yield [*from_the_first, relation(index, "<=", whole.domain.upper)], body_at(whole, index)
