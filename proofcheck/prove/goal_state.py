"""A goal together with what the search knows about it: its context, its samples, and its hypotheses as polynomials."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from flint import arb

from proofcheck.kernel.algebra.context import Context, context_of
from proofcheck.kernel.algebra.polynomials import Poly, expand, factor
from proofcheck.kernel.algebra.signs import NULL, STRICT, difference, power_signs, product_signs, sign_of
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import Statement, Term, rational, relation, subterms, variable
from proofcheck.symbolic.polynomials import linear_parts, variables_in

from .plans import Move
from .samples import Samples, Table

MAX_COLUMNS = 12_000  # about 70 MB


def names_of(goal: Goal) -> frozenset[str]:
    return goal.conclusion.free.union(*(h.free for h in goal.hypotheses))


class OutOfBudget(Exception):
    pass


class SeemsFalse(Exception):
    """A move has come upon a point at which its goal fails."""


class SearchState(ABC):
    """What the moves share during one search. A blind search does not screen its goals, which tests the kernel."""

    def __init__(self, lemmas: Mapping[str, Statement], blind: bool) -> None:
        self.lemmas, self.blind = lemmas, blind
        self.originals: list[Term] = []  # the links that the search was given, before any normal form
        self.divisors: dict[Poly, Poly] = {}  # the denominator that a polynomial once stood over
        self.reduced: set[tuple[tuple[Term, ...], frozenset[str]]] = set()
        self.solving: set[tuple[Term, Poly]] = set()  # a hypothesis, and a solved form of it that is being proved
        self.facts: set[Term] = set()  # hypotheses that were proved for the kernel's sake, and cut nothing off
        self.abstracted: set[tuple[Term, ...]] = set()  # a conclusion, and the calls that lemmas were tried on
        self.squared: Counter[Term] = Counter()  # for each original link, the goals tried as sums of squares
        self.modelled: set[Goal] = set()  # the goals tried by Taylor models
        self.suspects: list[Point] = []
        self._samples: dict[tuple[Term, ...], Samples] = {}
        self._tables: dict[object, Table] = {}

    @abstractmethod
    def spend(self, steps: float, algebra: bool = True) -> None:
        """Account for work, at about 10 ms a step. Work that is not algebra takes no memory. Raises `OutOfBudget`."""

    def samples(self, hypotheses: tuple[Term, ...]) -> Samples:
        if hypotheses not in self._samples:
            self._samples[hypotheses] = samples = Samples(hypotheses, self._tables)
            self.spend(samples.work * (10 + sum(1 for _ in subterms(*hypotheses))) / 900)
        return self._samples[hypotheses]

    def trim_samples(self) -> None:
        """Values at the samples can be computed again."""
        if (
            sum({id(it.known): len(it.known) for it in (*self._samples.values(), *self._tables.values())}.values())
            > MAX_COLUMNS
        ):
            self._tables.clear()
            for samples in self._samples.values():
                samples.known = {x: samples.known[x] for x in samples.unknowns}

    def fact(self, poly: Poly, side: int, sign: str = "<") -> Term:
        link = relation(0, sign, poly.term) if side >= 0 else relation(0, sign.replace("<", ">"), poly.term)
        self.facts.add(link)
        return link

    def is_sampled(self, goal: Goal) -> bool:
        return goal.hypotheses in self._samples

    def seems_false(self, goal: Goal) -> bool:
        if self.blind or goal.conclusion.op != "chain" or not (samples := self.samples(goal.hypotheses)).size:
            return False
        gap, allowed = difference(goal.conclusion)
        if samples.failures(goal.conclusion):
            return True
        return not allowed & NULL and all(value.is_finite() and value.contains(0) for value in samples(gap))

    def suspect_samples(self, goal: Goal) -> None:
        samples = self.samples(goal.hypotheses)
        names = sorted(names_of(goal))
        for i in samples.failures(goal.conclusion)[:3]:
            self.suspect({name: samples(variable(name))[i] for name in names})

    def suspect(self, values: Mapping[str, arb]) -> None:
        if all(value.is_zero() or 1e-300 < abs(value.mid()) < 1e300 for value in values.values()):
            self.suspects.append({name: rational(value.mid().fmpq()) for name, value in values.items()})


class Constraint(NamedTuple):
    """A hypothesis, as the signs of a polynomial that has lost its factors of known sign."""

    link: Term
    poly: Poly
    allowed: int


@lru_cache(maxsize=1 << 10)
def constraints_of(hypotheses: tuple[Term, ...]) -> tuple[Constraint, ...]:
    found, context = [], context_of(hypotheses)
    for i, link in enumerate(hypotheses):
        with suppress(Rejected):
            gap, allowed = difference(link)
            before = context_of(hypotheses[:i])
            try:
                top = before.normal(gap).top
            except Rejected:
                top = context.normal(gap).top
            if top.generators:
                sign, core = open_part(before, top)
                found.append(Constraint(link, core, product_signs(allowed, sign)))
    return tuple(found)


def open_part(context: Context, poly: Poly) -> tuple[int, Poly]:
    """The sign of the factors whose sign is known, and the product of the others."""
    number, factors = factor(poly)
    sign, rest = sign_of(number), []
    for base, power in factors:
        if (signs := power_signs(context.sign(base), power)) in STRICT:
            sign = product_signs(sign, signs)
        else:
            rest.append((base, power))
    return sign, expand(tuple(rest))


class GoalState:
    """A goal, and what the moves ask about it."""

    def __init__(self, goal: Goal, search: SearchState) -> None:
        self.goal, self.search, self.hypotheses = goal, search, goal.hypotheses
        self.stuck_end = 0  # in one variable: 1 or -1 if bisection got stuck at the lower or the upper end
        self.postponed: list[Callable[[GoalState], Iterator[Move]]] = []

    def with_lemmas(self, moves: Callable[[GoalState], Iterator[Move]]) -> Iterator[Move]:
        """Moves that use lemmas. If the search has none yet, they wait."""
        if self.search.lemmas:
            yield from moves(self)
        else:
            self.postponed.append(moves)

    def release(self) -> None:
        """Let go of the two large things that it holds. Both come back when they are next asked for."""
        for name in ("context", "samples"):
            vars(self).pop(name, None)

    @cached_property
    def context(self) -> Context:
        return self.goal.context

    @cached_property
    def samples(self) -> Samples:
        return self.search.samples(self.hypotheses)

    @cached_property
    def constraints(self) -> tuple[Constraint, ...]:
        found = constraints_of(self.hypotheses)
        return tuple(c for c in found if c.link not in self.search.facts or self.is_bound(c, self.highest(c)))

    @cached_property
    def poly(self) -> Poly:
        """The numerator of what is to be shown non-negative."""
        return self.context.normal(difference(self.goal.conclusion)[0]).top

    @cached_property
    def relation(self) -> str:
        return self.goal.inequality()[1]

    @property
    def is_given(self) -> bool:
        """Whether it is the very goal that the search was given."""
        return [self.goal.conclusion, *(h for h in self.hypotheses if h.op == "chain")] == self.search.originals

    @property
    def strict(self) -> bool:
        return self.relation == ">"

    @cached_property
    def names(self) -> list[str]:
        """The conclusion's variables, highest ranked first."""
        return self.by_rank(variables_in(self.poly))

    @cached_property
    def curved(self) -> list[Constraint]:
        """The hypotheses that are not a plain bound on their highest variable."""
        return [
            constraint for constraint in self.constraints if not self.is_bound(constraint, self.highest(constraint))
        ]

    @cached_property
    def linking(self) -> list[Constraint]:
        """The hypotheses that say more than that a variable lies beyond a constant."""
        return [c for c in self.constraints if c in self.curved or len(variables_in(c.poly)) > 1]

    def by_rank(self, names: Iterable[str]) -> list[str]:
        """Highest first."""
        return sorted(names, key=lambda name: -self.context.ranks.get(name, len(self.context.ranks)))

    def can_read(self, term: Term) -> bool:
        try:
            self.context.normal(term)
        except Rejected:
            return False
        return True

    def highest(self, constraint: Constraint) -> str:
        return max(variables_in(constraint.poly), key=self.context.ranks.__getitem__, default="")

    def is_bound(self, constraint: Constraint, name: str) -> bool:
        parts = linear_parts(constraint.poly, name) if name else None
        return parts is not None and self.context.sign(parts[1]) in STRICT

    def sampled_sign(self, value: Term | Poly, samples: Samples | None = None) -> int | None:
        """The sign at the samples: 1, -1, 0 if none shows one, None if both appear. A blind search takes the first."""
        return (samples or self.samples).sign(value, first=self.search.blind)

    def without(self, *dropped: Term) -> tuple[Term, ...]:
        return tuple(h for h in self.hypotheses if h not in dropped)
