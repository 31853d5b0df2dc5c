"""Dots in a sum, a product or a list: the general term is that which gives every term that is written."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import takewhile
from typing import NamedTuple

from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.terms import (
    ONE,
    Term,
    bind,
    call,
    fresh_variable,
    rational,
    rebuilt,
    substitute,
    subterms,
    variable,
)
from proofcheck.sources.symbols import fingerprints

from .runs import Nodes, unclear

_PLACE = variable("δk")  # the index, until it has a name of its own


class Run(NamedTuple):
    """The general term, and how many of the terms on each side of the dots are among its values."""

    general: Term
    first: Term
    last: Term | None  # None if the dots go on for ever
    before: int
    after: int

    def bound(self, op: str) -> Term:
        ends = (self.first,) if self.last is None else (self.first, self.last)
        index = fresh_variable("i" if "i" not in self.general.free else "k", self.general, *ends)
        body = substitute(self.general, {_PLACE.name: index})
        if self.last is None:
            return bind("series", index.name, call("onwards", self.first), body)
        return bind(op, index.name, call("range", *ends), body)


def run_between(before: Sequence[Term], after: Sequence[Term]) -> Run | None:
    """That which accounts for the most terms. Two are enough only if they differ in nothing but a plain index."""
    if not before:
        return None
    runs = [run for guess in _guesses(before, after) if (run := _tested(*guess, before, after))]
    plain = after and _generalised(before[-1], after[0])
    runs = [
        run for run in runs if run.before + run.after > 2 or plain and run.general is plain[0] and _is_plain(plain[0])
    ]
    return max(runs, key=lambda run: run.before + run.after, default=None)


def _is_plain(general: Term) -> bool:
    """1 + ... + n and x_1^2 + ... + x_n^2 are; 1 + ... + n^2 is not."""
    return general is _PLACE or any(
        _PLACE.name in part.free for part in subterms(general) if part.op in ("entry", "apply", "pow", "div")
    )


def _guesses(before: Sequence[Term], after: Sequence[Term]) -> Iterator[tuple[Term, Term, Term | None]]:
    """A general term, its index just before the dots, and its index just after them."""
    if after and (found := _generalised(before[-1], after[0])):
        yield found
    if not after and before[1:] and (found := _generalised(before[-2], before[-1])):
        yield found[0], found[2], None
    if not after and before[1:]:
        for number in (part for part in subterms(before[-1]) if part.op == "number"):
            yield _with(before[-1], number), number, None
    values = [value for term in before if (value := literal(term))]
    if not after and len(values) == len(before) > 2:  # a geometric series of numerals
        yield before[0] * rational(values[1] / values[0]) ** _PLACE, rational(len(before) - 1), None
    for last in dict.fromkeys([*after[:1], *after[-1:]]):
        for name in sorted(last.free):
            general, end = substitute(last, {name: _PLACE}), variable(name)
            end = end if last is after[0] else end - (len(after) - 1)
            yield from ((general, rational(start), end) for start in range(len(before) + 3))


def _with(term: Term, old: Term) -> Term:
    return _PLACE if term is old else rebuilt(term, (_with(arg, old) for arg in term.args))


def _generalised(one: Term, other: Term) -> tuple[Term, Term, Term] | None:
    """A term in which the index stands wherever these two differ, if they differ in just one way."""
    differences: set[tuple[Term, Term]] = set()

    def common(a: Term, b: Term, is_index: bool) -> Term:
        if a is b:
            return a
        is_alike = (a.op, a.label, len(a.args)) == (b.op, b.label, len(b.args))
        if is_alike and not is_index:
            return rebuilt(a, (common(x, y, a.op == "entry") for x, y in zip(a.args, b.args)))
        differences.add((a, b))
        return _PLACE if a.sort == b.sort == "r" else a

    general = common(one, other, False)
    if len(differences) != 1 or not all(map(_may_be_an_index, ends := differences.pop())):
        return None
    return general, *ends


def _may_be_an_index(term: Term) -> bool:
    if term.op in ("add", "sub") or term.op == "mul" and term.left.op == "number":
        return all(map(_may_be_an_index, term.args))
    return term.op == "variable" and len(term.name) == 1 or term.op == "number" and term.value.q == 1


def _tested(general: Term, start: Term, end: Term | None, before: Sequence[Term], after: Sequence[Term]) -> Run | None:
    def matches(terms: Sequence[Term], index: Term, step: int) -> int:
        values = (substitute(general, {_PLACE.name: _shifted(index, step * k)}) for k in range(len(terms)))
        return next((k for k, pair in enumerate(zip(terms, values)) if not _agree(*pair)), len(terms))

    if _PLACE.name not in general.free:
        return None
    down, up = matches(before[::-1], start, -1), 0 if end is None else matches(after, end, 1)
    if not down or end is not None and (not up or _runs_backwards(start, end)):
        return None
    # A term beside the run that looks like the others shows that the step is not 1, as in x_1 + x_3 + ... + x_n.
    if down == 1 and before[1:] and (_generalised(before[-2], before[-1]) or before[-2].op == "number"):
        return None
    return Run(general, _shifted(start, 1 - down), None if end is None else _shifted(end, up - 1), down, up)


def _runs_backwards(start: Term, end: Term) -> bool:
    """As n + ... + 1 does."""
    if start.op == end.op == "number":
        return bool(start.value > end.value)
    return bool(start.free) and (not end.free or end.op == "sub" and start.free <= end.free)


def _shifted(index: Term, step: int) -> Term:
    if index.op == "number":
        return rational(index.value + step)
    if index.op in ("add", "sub") and index.right.op == "number" and index.right.value.q == 1:
        index, step = index.left, step + int(index.right.value.p) * (1 if index.op == "add" else -1)
    return index + step if step > 0 else index - (-step) if step else index


def _agree(written: Term, value: Term) -> bool:
    one, other = _with_whole_exponents(written), _with_whole_exponents(value)
    return fingerprints(one)[one] == fingerprints(other)[other]


def _with_whole_exponents(term: Term) -> Term:
    """x^(2 - 1) as x^1, and 1! as 1, so that equal terms are seen to be."""
    term = rebuilt(term, map(_with_whole_exponents, term.args))
    if term.op in ("pow", "factorial") and not term.right.free and (value := fingerprints(term.right)[term.right]) < 20:
        if term.op == "pow":
            return term.left ** rational(value)
        return ONE if value < 2 else rational(value) * _with_whole_exponents(call("factorial", value - 1))
    return term


def product_with_dots(factors: Sequence[Term | None], nodes: Nodes) -> Term:
    if None in factors:
        place = factors.index(None)
        before, after = ([it for it in side if it] for side in (factors[:place], factors[place + 1 :]))
        run = run_between(before, after) if factors.count(None) == 1 else None
        if not run or run.last is None:
            raise unclear("these dots are not read", nodes[0], nodes[-1])
        factors = [*before[: -run.before], run.bound("prod"), *after[run.after :]]
    return reduce(Term.__mul__, [factor for factor in factors if factor])


def sum_with_dots(items: Sequence[tuple[bool, Term | None]], nodes: Nodes) -> list[tuple[bool, Term]]:
    written = [(is_subtracted, term) for is_subtracted, term in items if term]
    if len(written) == len(items):
        return written
    place = [term for _, term in items].index(None)
    sign = items[place][0]
    before, after = (
        [term for _, term in takewhile(lambda item: item[0] == sign, side)]
        for side in (written[:place][::-1], written[place:])
    )
    is_whole = len(written) + 1 == len(items) and (after or place == len(written))
    if is_whole and not run_between(before[::-1], after) and (run := run_between(after[::-1], before)):  # it runs down
        return [*written[: place - run.after], (sign, run.bound("sum")), *written[place + run.before :]]
    if not (run := run_between(before[::-1], after) if is_whole else None):
        raise unclear("these dots are not read", nodes[0], nodes[-1])
    return [*written[: place - run.before], (sign, run.bound("sum")), *written[place + run.after :]]
