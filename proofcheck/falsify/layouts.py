"""Spaces that are built to meet a statement's conditions: products for independence, and trees for filtrations."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from proofcheck.kernel.errors import within
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.terms import ZERO, Statement, Term, links, subterms
from proofcheck.kernel.translation.surroundings import OUTCOMES
from proofcheck.numeric.coins import NEVER, Coin, Reading, Variable
from proofcheck.numeric.problem import problem_of
from proofcheck.numeric.random_terms import RandomUnroller, declared
from proofcheck.numeric.unrolling import Choices, Scope

MOST_COINS = 14
MOST_READ = 4  # coins, by one variable


class Plan(NamedTuple):
    """How to lay a space out. What it leaves open is chosen as the need arises."""

    faces: int = 2  # 0 is as many as the largest size
    own: bool = False  # each variable gets a new coin; otherwise it shares one, if it may
    reach: str = "one"  # it also reads "all" the coins that it may, "some", or the "last"; or "parity", or "gates"
    linked: bool = False  # those other coins set the chances of its own, and not its values
    fair: bool = False
    tied: bool = False  # the members of a family have one law
    early: bool = False  # a variable is revealed as soon as it may be, and not as late
    symmetric: bool = False  # a variable is x or -x with equal chances, and 0 on a third face
    moments: bool = False  # equations are solved for the chances, and not for the values


PLANS = (
    Plan(),
    Plan(own=True, tied=True),
    Plan(reach="parity"),
    Plan(early=True),
    Plan(faces=3, moments=True),
    Plan(faces=1, tied=True),
    Plan(own=True, reach="all"),
    Plan(own=True, reach="last", linked=True),
    Plan(reach="parity", early=True),
    Plan(reach="all"),
    Plan(tied=True),
    Plan(faces=3),
    Plan(own=True),
    Plan(own=True, reach="all", linked=True),
    Plan(faces=3, symmetric=True),
    Plan(faces=4, moments=True),
    Plan(faces=0, own=True),
    Plan(faces=1),
)


def choose_plan(choices: Choices) -> Plan:
    reach = choices.pick(("one", "some", "parity", "all", "some", "last", "one", "gates"))
    own, linked, fair, tied, rarely, early, moments = (choices.pick((False, True)) for _ in range(7))
    faces = choices.pick((2, 3, 4, 0) if reach == "one" else (2, 2, 2, 3))
    return Plan(faces, own, reach, own and linked and not fair, fair, tied and rarely, early, False, moments)


class Survey(RandomUnroller):
    """One pass over a statement at some sizes, which notes its random variables and what is asked of their coins."""

    def __init__(self, statement: Statement, shape: Point, limit: int, claim: bool, sampling: bool) -> None:
        super().__init__(statement, shape, limit, Choices())
        self.sampling = sampling
        self.read: list[Variable] = []
        self.apart: dict[Variable, set[Variable]] = defaultdict(set)  # those that it is independent of
        self.known_by: dict[Variable, int] = {}  # it is measurable then
        self.unknown_at: dict[Variable, int] = {}  # it is independent of what is known then
        self.faces: dict[Variable, int] = {}  # that its law needs
        self.times: set[int] = set()  # at which a filtration is consulted
        problem_of(self.core.written, self, claim)
        names = declared(statement, "random", "event", "discrete")
        seen = list(dict.fromkeys(self.read))
        self.variables = sorted(seen, key=lambda it: (len(it.indices), _place(it), names.index(it.name)))

    def entry(self, name: str, indices: Sequence[Term]) -> Term:
        if name in self.core.random:
            self.read.append(self.variable(name, tuple(map(self.exact, indices[:-1]))))
        return super().entry(name, indices)

    def members(self, domain: Term, scope: Scope) -> list[Term] | None:
        if not self.is_law(domain):
            return super().members(domain, scope)
        if domain.name in self.generated:
            self.generators(domain, scope, ZERO)
        elif domain is not OUTCOMES:
            self.times.add(self.time(domain, scope))
        return [ZERO]

    def aggregate(self, binder: Term, scope: Scope) -> Term:
        if not self.is_law(binder.domain):
            return super().aggregate(binder, scope)
        self.members(binder.domain, scope)
        return self.term(binder.body, scope | {binder.index: ZERO})

    def _read_by(self, binder: Term, scope: Scope) -> list[Variable]:
        start = len(self.read)
        self.members(binder.domain, scope)
        (self.truth if binder.op == "all" else self.term)(binder.body, scope | {binder.index: ZERO})
        return self.read[start:]

    def conditions(self, condition: Term, scope: Scope) -> Iterator[Term]:
        if condition.op in ("independent", "independent_family"):
            groups = [self._read_by(*mapping) for mapping in self.independent(condition, scope)]
            for group, other in permutations(groups[: MOST_COINS + 1], 2):
                for variable in group:
                    self.apart[variable].update(other)
        elif condition.op == "distributed":
            self._note_law(condition.left, condition.right, scope)
        elif condition.op == "all" and condition.domain.label in self.core.filtrations:
            time = self.time(condition.domain, scope)
            for variable in self._read_by(condition, scope) if _is_plain(condition.body) else ():
                self.known_by[variable] = min(time, self.known_by.get(variable, time))
            self.times.add(time)
        elif condition.op != "member" or condition.right is not OUTCOMES:
            yield from super().conditions(condition, scope)

    def _note_law(self, mapping: Term, other: Term, scope: Scope) -> None:
        for variable in self._read_by(mapping, scope):
            if mapping.domain is not OUTCOMES:
                time = self.time(mapping.domain, scope)
                self.unknown_at[variable] = max(time, self.unknown_at.get(variable, time))
            if other.op == "Binomial" and (trials := self.exact(self.term(other.left, scope))).op == "number":
                self.faces[variable] = int(trials.value) + 1
        if other.op == "mapping":
            self._read_by(other, scope)


def _place(variable: Variable) -> list[int]:
    return [int(index.value) if index.op == "number" else 0 for index in variable.indices]


def _is_plain(agreement: Term) -> bool:
    """Whether it says that variables are measurable, and not just some function of them."""
    sides = [side for link in links(agreement) for part in subterms(link) if part.op == "chain" for side in part.sides]
    return all(side.op == "entry" for side in sides)


class Arrangement:
    """The layout that a plan gives. Independent variables share no coin, and a measurable one reads no later coin."""

    def __init__(self, survey: Survey, plan: Plan, choices: Choices) -> None:
        self.survey, self.plan, self.choices, self.tied = survey, plan, choices, plan.tied
        self.symmetric = plan.symmetric
        self.times: list[float] = [*sorted(survey.times), NEVER]
        self.coins: list[Coin] = []
        self.reads: dict[Variable, list[Coin]] = {}
        self._habits: dict[str, tuple[bool, int]] = {}
        self._other_times: dict[tuple[Coin, str], float] = {}
        for variable in survey.variables:
            self.reads[variable] = [self._first_coin(variable)] if plan.faces > 1 else []
        if plan.reach != "one" and plan.faces > 1:
            self._fill_times()
            for variable in survey.variables:
                self._widen(variable)

    def reading(self, variable: Variable) -> Reading:
        if variable not in self.reads:  # the survey missed it, as it may when an index is random
            self.reads[variable] = [self._first_coin(variable)] if self.plan.faces > 1 else []
        return tuple((coin,) for coin in self.reads[variable])

    def merged(self, variable: Variable, place: int) -> int:
        return place

    def time(self, coin: Coin, filtration: str) -> float:
        """The conditions shape the first filtration. Any other may reveal a coin at another time."""
        if filtration == self.survey.core.filtrations[0]:
            return coin.time
        if (coin, filtration) not in self._other_times:
            self._other_times[coin, filtration] = self.choices.pick([coin.time, *self.times])
        return self._other_times[coin, filtration]

    def _new_coin(self, faces: int, time: float, family: str) -> Coin:
        within(len(self.coins) + 1, MOST_COINS, "the number of coins")
        is_fair = self.plan.fair or self.symmetric and faces != 3
        law = "" if is_fair else (family or "0") if self.tied else str(len(self.coins))
        self.coins.append(Coin(faces, time, law))
        return self.coins[-1]

    def _may_read(self, variable: Variable, coin: Coin) -> bool:
        earliest, latest = self._window(variable)
        rivals = [
            old for other in self.survey.apart[variable] for it in self.reads.get(other, ()) for old in it.lineage
        ]
        return all(earliest < old.time <= latest and old not in rivals for old in coin.lineage)

    def _window(self, variable: Variable) -> tuple[float, float]:
        return self.survey.unknown_at.get(variable, -math.inf), self.survey.known_by.get(variable, NEVER)

    def _first_coin(self, variable: Variable) -> Coin:
        if variable.name not in self._habits:  # the members of a family are treated alike
            flip, shift = self.choices.pick((False, False, False, True)), self.choices.pick((0, 0, 1, 2))
            self._habits[variable.name] = self.plan.own != flip or self.plan.linked, shift
        (own, shift), (earliest, latest) = self._habits[variable.name], self._window(variable)
        times = [time for time in self.times if earliest < time <= latest] or [latest]
        time = (times if self.plan.early else times[::-1])[shift % len(times)]
        faces = self.survey.faces.get(variable, self.plan.faces)
        fitting = (coin for coin in self.coins if (coin.time, coin.faces) == (time, faces) and not own)
        shared = next((coin for coin in fitting if self._may_read(variable, coin)), None)
        return shared or self._new_coin(faces, time, variable.name)

    def _fill_times(self) -> None:
        """Let something be revealed at each time, and with no filtration let there be a second coin."""
        used = {coin.time for coin in self.coins}
        missing = [time for time in self.times[:-1] if time not in used]
        for time in missing or [NEVER] * (len(self.coins) == 1):
            self._new_coin(self.plan.faces, time, "")

    def _widen(self, variable: Variable) -> None:
        (first,) = self.reads[variable]
        others = [coin for coin in self.coins if coin is not first and self._may_read(variable, coin)]
        if self.plan.linked:
            others = [coin for coin in others if coin in self.coins[: self.coins.index(first)]]
            others = [coin for coin in others if coin.time <= first.time]
        if self.plan.reach == "some":
            others = [coin for coin in others if self.choices.pick((False, True))]
        others = others[-1 if self.plan.reach == "last" else 1 - MOST_READ :]
        if self.plan.linked:
            first.parents = tuple(others)
        elif variable not in self.survey.faces:
            self.reads[variable] = [*others, first]


class Parities:
    """Each variable reads sums modulo 2 of a few fair bits: any two such are independent, though not all are."""

    def __init__(self, survey: Survey, plan: Plan, choices: Choices) -> None:
        self.choices, self.tied, self.reverse = choices, plan.tied, plan.early
        self.symmetric = plan.symmetric
        number = 3 if len(survey.variables) > 3 or choices.pick((False, False, True)) else 2
        times = [*sorted(survey.times), NEVER]
        self.bits = [Coin(2, choices.pick(times, place if place < number - 1 else -1)) for place in range(number)]
        self.readings: dict[Variable, Reading] = {}
        for variable in survey.variables:
            self.reading(variable)

    def reading(self, variable: Variable) -> Reading:
        if variable not in self.readings:
            masks = range(1, 2 ** len(self.bits))[:: -1 if self.reverse else 1]
            count = self.choices.pick((1, 1, 1, 2))
            chosen = dict.fromkeys(self.choices.pick(masks, len(self.readings)) for _ in range(count))
            groups = (tuple(bit for place, bit in enumerate(self.bits) if mask >> place & 1) for mask in chosen)
            self.readings[variable] = tuple(groups)
        return self.readings[variable]

    def merged(self, variable: Variable, place: int) -> int:
        return place

    def time(self, coin: Coin, filtration: str) -> float:
        return coin.time


class Gates(Parities):
    """The variables are two fair bits, their `and`, their `or` and their sum, in some order."""

    TABLES = ((0, 0, 1, 1), (0, 1, 0, 1), (0, 0, 0, 1), (0, 1, 1, 1), (0, 1, 1, 0))

    def __init__(self, survey: Survey, plan: Plan, choices: Choices) -> None:
        self.tables: dict[Variable, tuple[int, ...]] = {}
        super().__init__(survey, plan, choices)

    def reading(self, variable: Variable) -> Reading:
        if variable not in self.tables:
            unused = [table for table in self.TABLES if table not in self.tables.values()]
            self.tables[variable] = self.choices.pick(unused or self.TABLES)
        return (self.bits[0],), (self.bits[-1],)

    def merged(self, variable: Variable, place: int) -> int:
        return self.tables[variable][place]


def lay_out(survey: Survey, plan: Plan, choices: Choices) -> Arrangement | Parities:
    if not plan.faces:
        sizes = [int(size.value) for size in survey.fixed.values() if size.op == "number"]
        plan = plan._replace(faces=min(max([2, *sizes]), 16))
    if plan.reach in ("parity", "gates"):
        return (Parities if plan.reach == "parity" else Gates)(survey, plan, choices)
    return Arrangement(survey, plan, choices)
