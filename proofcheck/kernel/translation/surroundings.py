"""The place at which a term stands in a statement: the binders and the guards around it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from proofcheck.kernel.language.conditions import for_all, provided, well_formed
from proofcheck.kernel.language.operators import APPROACH
from proofcheck.kernel.language.terms import Term, bind, call, is_binder, subterms, variable

OUTCOME, OUTCOMES = variable("ω"), Term("space", (), "Ω")

_TOTAL = frozenset(
    {"number", "variable", "pi", "e", "entry", "add", "sub", "mul", "neg", "list", "at", "length", "append"}
    | {"exp", "abs", "min", "max", "floor", "ceil", "sin", "cos", "atan", "sinh", "cosh", "tanh", "erf", "erfc", "Phi"}
    | {"ind", "chain", "and", "or", "range", "all", "exists", "sum", "prod", "tuple"}
)


def restricting_parts(term: Term) -> tuple[Term, ...]:
    """The arguments whose values decide whether the operation has one, given that they all do."""
    if term.op == "pow" and term.exponent.op == "number" and term.exponent.value.q == 1:
        return ()
    if term.op == "div":
        return (term.right,)
    return () if term.op in _TOTAL and term.op != "range" else term.args


def almost_surely(condition: Term) -> Term:
    """A condition on the outcome, for every outcome. The quantifier goes inside whatever does not depend on it."""
    if OUTCOME.name not in condition.free:
        return condition
    if condition.op == "and":
        return call("and", *map(almost_surely, condition.args))
    if condition.op == "all" and OUTCOME.name not in condition.domain.free:
        return for_all(condition.index, condition.domain, almost_surely(condition.body))
    if condition.op == "implies" and OUTCOME.name not in condition.guard.free:
        return call("implies", condition.guard, almost_surely(condition.consequence))
    return for_all(OUTCOME.name, OUTCOMES, condition)


def expectation(body: Term) -> Term:
    return bind("integral", OUTCOME.name, OUTCOMES, body)


class _Frame(NamedTuple):
    name: str  # of the index; empty for a guard
    what: Term  # the index's domain, or the guard


class Surroundings(NamedTuple):
    frames: tuple[_Frame, ...] = ()
    uncountable: frozenset[str] = frozenset()  # the indices with too many values for their null sets to be joined

    def under(self, index: str, domain: Term, countable: bool = True) -> Surroundings:
        sets = (part for part in subterms(domain) if part.op == "space")
        countable &= all(self.uncountable.isdisjoint(named.free) for named in sets)  # the finite S[t] may cover a line
        uncountable = self.uncountable - {index} if countable else self.uncountable | {index}
        return Surroundings((*self.frames, _Frame(index, domain)), uncountable)

    def given(self, guard: Term) -> Surroundings:
        return self._replace(frames=(*self.frames, _Frame("", guard)))

    @property
    def indices(self) -> list[str]:
        return list(dict.fromkeys(frame.name for frame in self.frames if frame.name))

    def closed(self, fact: Term, integers: frozenset[str]) -> Term | None:
        """The fact at this place, as a condition of the whole statement. It does not say that a domain has a meaning.

        Under a limit, a term is written at no point in particular, so there is no such condition.
        """
        for place, (index, what) in reversed(list(enumerate(self.frames))):
            if what.sort == APPROACH:
                return None
            if not index:
                fact = provided([what], fact)
            elif index != OUTCOME.name or index in fact.free:
                whole = _whole_under(self.frames[:place], integers)
                needs = [need for need in well_formed(what) if not _is_plain_integrality(need, whole)]
                fact = provided(needs, for_all(index, what, fact))
        return almost_surely(fact)

    def is_total(self, term: Term, integers: frozenset[str], known: Collection[Term | str]) -> bool:
        """Whether it is plainly defined here. The known terms are, and so are means under laws with a known name."""
        return _is_total(term, _whole_under(self.frames, integers), known)


def _whole_under(frames: Iterable[_Frame], integers: frozenset[str]) -> frozenset[str]:
    """The variables that are plainly integers."""
    for index, what in frames:
        integers = integers | {index} if what.op in ("range", "onwards") else integers - {index}
    return integers


def _is_plain_integrality(condition: Term, whole: Collection[str]) -> bool:
    return condition.op == "integer" and _are_whole(condition.args, whole)


def _are_whole(terms: Iterable[Term], whole: Collection[str]) -> bool:
    return all(
        (term.op == "number" and term.value.q == 1)
        or (term.op == "variable" and term.name in whole)
        or (term.op in ("add", "sub", "mul", "neg") and _are_whole(term.args, whole))
        for term in terms
    )


def _is_total(term: Term, whole: frozenset[str], known: Collection[Term | str]) -> bool:
    if term in known:
        return True
    if term.op == "integral" and term.domain.label in known:
        return all(_is_total(part, whole, known) for part in (*term.domain.indices, term.body))
    if term.op == "div":
        return term.right.op == "number" and term.right.value != 0 and _is_total(term.left, whole, known)
    if term.op == "pow":
        return term.exponent.op == "number" and term.exponent.value.q == 1 and _is_total(term.base, whole, known)
    if term.op not in _TOTAL:
        return False
    if is_binder(term):
        return _is_total(term.domain, whole, known) and _is_total(term.body, whole | {term.index}, known)
    if term.op == "range":
        return _are_whole(term.args, whole)
    return all(_is_total(arg, whole, known) for arg in term.args)
