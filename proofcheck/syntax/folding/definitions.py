"""The bodies of definitions, back as their names."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.language.operators import CONDITION, REAL
from proofcheck.kernel.language.terms import Term, call, entry, is_binder, rebuilt, subterms, variable
from proofcheck.kernel.translation.core import Translation
from proofcheck.kernel.translation.vectors import COORDINATE

_NAMED = ("variable", "entry", "apply", "space")


class _Pattern(NamedTuple):
    head: Term  # such as W[t]
    body: Term

    @property
    def is_telling(self) -> bool:
        """With f(x) = x^2 or c = 1/2, not every square is an f, nor every half a c."""
        own = [part for part in subterms(self.body) if part not in self.head.args]
        names = any(part.op in _NAMED or part.operator.parameters for part in own)
        return self.body.op != "variable" and (len(own) > 3 or names and (len(own) > 1 or self.body.op == "entry"))


class Names:
    def __init__(self, translation: Translation, shorthands: Callable[[Term], Term]) -> None:
        """`shorthands` folds all else, so that a definition is also known by what comes back from the core."""
        found = (
            it
            for definition in translation.definitions.table.values()
            for it in _ways(definition, translation, shorthands)
        )
        self.patterns = sorted((it for it in dict.fromkeys(found) if it.is_telling), key=lambda it: -it.body.size)

    def folded(self, term: Term) -> Term:
        taken = {part.label for part in subterms(term) if isinstance(part.label, str)}
        patterns = [pattern for pattern in self.patterns if pattern.head.name not in taken]
        done: dict[tuple[Term, frozenset[str]], Term] = {}

        def named(part: Term, bound: frozenset[str]) -> Term | None:
            """No index around here may be taken for a variable of the definition."""
            usable = (it for it in patterns if bound.isdisjoint(self._own(it)))
            return next(filter(None, (_instance(pattern, part) for pattern in usable)), None)

        def within(part: Term, bound: frozenset[str]) -> Term:
            if is_binder(part):
                return rebuilt(part, (walk(part.domain, bound), walk(part.body, bound | {part.index})))
            return rebuilt(part, (walk(arg, bound) for arg in part.args))

        def walk(part: Term, bound: frozenset[str]) -> Term:
            if (part, bound) not in done:
                head = named(part, bound)
                inner = within(head or part, bound)
                found = head and inner or named(inner, bound) or inner
                done[part, bound] = call("occurs", found) if found.sort != part.sort else found
            return done[part, bound]

        return walk(term, frozenset()) if patterns else term

    def _own(self, pattern: _Pattern) -> Iterator[str]:
        """The variables on which a defined name depends, besides its parameters."""
        for other in self.patterns:
            if other.head.name == pattern.head.name:
                yield from other.body.free - other.head.free


def _ways(definition: Term, translation: Translation, shorthands: Callable[[Term], Term]) -> Iterator[_Pattern]:
    """The body as it is written, with other definitions written out, and as it comes back from the core."""
    head, body = definition.args
    use = call("occurs", head) if body.sort == CONDITION else head
    yield _Pattern(head, body)
    with suppress(Rejected):
        yield _Pattern(head, expanded := translation.definitions.expanded(use))
        core = translation.term(use)
        if expanded.sort != REAL or not translation.vectors.is_vector(expanded):
            if COORDINATE.name not in core.free:
                yield _Pattern(head, shorthands(core))
        elif head.op != "apply":
            yield _Pattern(entry(head.name, *head.args, COORDINATE), shorthands(core))


def _instance(pattern: _Pattern, term: Term) -> Term | None:
    """The head, with the arguments at which the body is the term."""
    values: dict[Term, Term | None] = dict.fromkeys(pattern.head.args)
    if not _matches(pattern.body, term, values, {}) or None in values.values():
        return None
    arguments = [value for value in values.values() if value]
    return None if term in arguments else rebuilt(pattern.head, arguments)


def _matches(pattern: Term, term: Term, values: dict[Term, Term | None], indices: Mapping[str, str]) -> bool:
    """`indices` gives the term's name for each index of the pattern that is bound here."""
    if pattern.op == "variable":
        if pattern.name in indices:
            return term.op == "variable" and term.name == indices[pattern.name]
        if term.sort != REAL or not term.free.isdisjoint(indices.values()):
            return False
        if pattern in values and values[pattern] is None:
            values[pattern] = term
        return term is values.get(pattern, pattern)
    if pattern.op in ("entry", "at"):  # a parameter may stand for a family or for a tuple
        pairs = zip(_last_index_apart(pattern), _last_index_apart(term))
        return term.op in ("entry", "at") and all(_matches(a, b, values, indices) for a, b in pairs)
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        return False
    if is_binder(pattern):
        # An index that this one hides can no longer be named.
        inner = {old: "" if new == term.index else new for old, new in indices.items()}
        inner[pattern.index] = term.index
        return _matches(pattern.domain, term.domain, values, indices) and _matches(
            pattern.body, term.body, values, inner
        )
    if pattern.label != term.label or isinstance(pattern.label, str) and variable(pattern.label) in values:
        return False
    return all(_matches(a, b, values, indices) for a, b in zip(pattern.args, term.args))


def _last_index_apart(term: Term) -> tuple[Term, ...]:
    if term.op != "entry":
        return term.args
    *first, last = term.args
    return entry(term.name, *first) if first else variable(term.name), last
