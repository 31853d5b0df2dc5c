"""The instances of quantified hypotheses that speak of what a goal speaks of. One may be about a coordinate."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.kernel.algebra.normal import opaque_form
from proofcheck.kernel.goals import Goal, said_to_be_defined
from proofcheck.kernel.language.conditions import inside
from proofcheck.kernel.language.terms import Term, body_at, fresh_variable, is_scalar, links, rational
from proofcheck.kernel.translation.vectors import COORDINATES, is_property
from proofcheck.prove.sums.facts import Place, indices_in
from proofcheck.prove.sums.shapes import beneath_guards, integer_value
from proofcheck.symbolic.simplify import normal_form

from .steps import evidently

MAX_LISTED = 4  # a range this short is taken at every member
MAX_INSTANCES = 12  # of one hypothesis


class Instance(NamedTuple):
    link: Term
    clause: Term
    values: tuple[Term, ...]


class Instances:
    """`near` ones bring in no new index of a family that is spoken of already; `far` ones do, as x[t + 2] would."""

    def __init__(self, goal: Goal, coordinate: Term, about: list[Term]) -> None:
        self.goal, self.coordinate = goal.assuming(*inside(coordinate, COORDINATES)), coordinate
        self.seen: dict[Place, dict[Term, Term]] = {}  # the indices at each place, by their normal forms
        self.members = {coordinate, *(h.left for h in goal.hypotheses if h.op == "member")}
        self.near: dict[Term, Instance] = {}
        self.far: dict[Term, Instance] = {}
        clauses = [h for h in goal.hypotheses if h.op in ("all", "implies") and not is_property(h)]
        about = [*about, *(h for h in goal.hypotheses if h.op == "chain" and not said_to_be_defined(h))]
        for _ in range(3):
            self._see(about)
            about = [link for clause in clauses for link in self._gather(clause)]
            if not about:
                break

    def _see(self, terms: list[Term]) -> None:
        for place, index in (pair for term in terms for pair in indices_in(term)):
            self.seen.setdefault(place, {}).setdefault(_normal(index), index)

    def _gather(self, clause: Term) -> list[Term]:
        """Its new near instances."""
        new = []
        for _, (link, values, is_listed) in zip(range(MAX_INSTANCES), self._opened(clause, (), False)):
            pairs = [pair for pair in indices_in(link) if pair[0] in self.seen and pair not in indices_in(clause)]
            pairs = [(place, index) for place, index in pairs if is_scalar(index) and index not in self.members]
            is_near = is_listed or all(_normal(index) in self.seen[place] for place, index in pairs)
            if link not in self.near and link not in self.goal.hypotheses:
                (self.near if is_near else self.far)[link] = Instance(link, clause, values)
                new += [link] if is_near else []
        return new

    def _opened(
        self, part: Term, values: tuple[Term, ...], is_listed: bool
    ) -> Iterator[tuple[Term, tuple[Term, ...], bool]]:
        if part.op == "implies":
            if not said_to_be_defined(beneath_guards(part)) and self._hold(links(part.guard)):
                yield from self._opened(part.consequence, values, is_listed)
        elif part.op == "all" and part.domain is COORDINATES:
            if self.coordinate not in values:
                yield from self._opened(body_at(part, self.coordinate), (*values, self.coordinate), is_listed)
        elif part.op == "all":
            listed = _listed(part.domain)
            for value in listed or self._matches(part):
                if self._hold(inside(value, part.domain)):
                    yield from self._opened(body_at(part, value), (*values, value), is_listed or bool(listed))
        else:
            relations = (link for link in links(part) if link.op == "chain" and not said_to_be_defined(link))
            yield from ((link, values, is_listed) for link in relations)

    def _matches(self, clause: Term) -> list[Term]:
        index = fresh_variable("bound", clause)
        found = [h.left for h in self.goal.hypotheses if h.op == "member" and h.right is clause.domain]
        for place, pattern in indices_in(body_at(clause, index)):
            if pattern is index:
                found += self.seen.get(place, {}).values()
            elif index.name in pattern.free and index.name not in (offset := normal_form(pattern - index)).free:
                found += [normal_form(value - offset) for value in self.seen.get(place, {})]
        if not found and clause.domain.op in ("range", "onwards"):  # of g[t], where only x[t] has been spoken of
            times = (self.seen[place] for place in self.seen if place[1] == 0 and place[0].isidentifier())
            found = [time for each in times for time in each if time.op == "variable"]
            found += [h.left for h in self.goal.hypotheses if h.op == "chain" and h.right is clause.domain.right]
        return list(dict.fromkeys(found))

    def _hold(self, conditions: list[Term]) -> bool:
        """A term that is only to be defined is taken on trust."""
        goals = self.goal.owing(need for need in conditions if not said_to_be_defined(need))
        return all(goal.conclusion.op in ("chain", "integer") and evidently(goal) for goal in goals)


def _normal(index: Term) -> Term:
    return opaque_form(index) if index.op in ("variable", "tuple") else normal_form(index)


def _listed(domain: Term) -> list[Term]:
    first, last = map(integer_value, domain.args) if domain.op == "range" else (None, None)
    if first is None or last is None or last - first >= MAX_LISTED:
        return []
    return list(map(rational, range(first, last + 1)))
