"""A statement about random variables, written out on a space of coins. The chances and the values are the unknowns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial, reduce
from itertools import cycle, product
from math import prod
from typing import TypeVar

from flint import fmpq

from proofcheck.kernel.errors import Rejected, require, within
from proofcheck.kernel.evidence import Point
from proofcheck.kernel.language.functions import literal
from proofcheck.kernel.language.laws import law_of
from proofcheck.kernel.language.operators import LAW
from proofcheck.kernel.language.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Statement,
    Term,
    call,
    links,
    rational,
    rebuilt,
    relation,
    substitute,
    subterms,
    variable,
    written_out,
)
from proofcheck.kernel.points.tables import DRAWN_LAWS
from proofcheck.kernel.points.valuation import key_of, simplest
from proofcheck.kernel.translation.surroundings import OUTCOME, OUTCOMES
from proofcheck.symbolic.simplify import build, folded

from .coins import NEVER, Coin, Layout, Outcome, Untossed
from .facts import vanishes
from .numbers import shortened
from .problem import Problem, problem_of
from .random_terms import RandomUnroller, declared
from .unrolling import PINS, Choices, NotFinite, Scope, compared, decided

T = TypeVar("T")
Law = dict[Term, Term]  # the chance of each value
Entry = tuple[str, tuple[Term, ...]]  # a random name, and its indices but for the outcome
MOST_ROWS = 1024
FROM_ONE = [*map(rational, range(1, 17)), ZERO, -ONE]
SIGNED = [*dict.fromkeys([ONE, -ONE, *PINS])]


@lru_cache(maxsize=16)
def _numbered(statement: Statement) -> set[str]:
    """The names that stand for a choice: an event asks whether one equals an index, as in P(K == j)."""
    parts = list(subterms(statement.claim, *statement.conditions))
    indices = {variable(part.index) for part in parts if part.operator.binds and part.domain.op == "range"}
    events = subterms(*(part for part in parts if part.op == "ind"))
    asked = [link.sides for link in events if link.op == "chain" and link.sign in ("==", "!=")]
    return {side.name for sides in asked for side in sides if side.op == "entry" and indices.intersection(sides)}


class CoinUnroller(RandomUnroller):
    def __init__(self, statement: Statement, shape: Point, limit: int, choices: Choices, layout: Layout) -> None:
        super().__init__(statement, shape, limit, choices)
        self.layout, self.outcomes = layout, [Outcome(first=True)]
        self.events, self.numbered = declared(statement, "event"), _numbered(self.core.written)
        self.discrete = {*declared(statement, "discrete"), *self.numbered}
        self.entries: dict[Entry, None] = {}  # the random ones that were read
        self.drawn: dict[Entry, Term] = {}  # those with a law that no table has
        self.values: dict[tuple[Entry, int], Term] = {}  # by place
        self.stated: dict[Coin, list[Term]] = {}  # chances that a named law gives
        self.mentioning = False  # only the unknowns that arise matter, and not the values
        self.labels: dict[str, tuple[str, int]] = {}  # for a value's unknown: its name, and its place among the values
        self._distinct: dict[str, bool] = {}
        self._palettes: dict[str, Sequence[Term]] = {}
        self._means: dict[tuple[Term, ...], Term] = {}
        self._order: dict[Term, int] = {}

    # Values and chances

    def entry(self, name: str, indices: Sequence[Term]) -> Term:
        if name not in self.core.random:
            return super().entry(name, indices)
        entry = name, tuple(index if index.op == "number" else self.exact(index) for index in indices[:-1])
        if entry in self.drawn:
            if self.mentioning:
                return ONE
            raise NotFinite("a table cannot have this variable's law")
        self.entries[entry] = None
        place = self._place(entry, self.outcomes[int(indices[-1].value)])
        if (entry, place) not in self.values:
            self.values[entry, place] = self._new_value(entry, place)
        value = self.values[entry, place]
        return self.pinned.get(value.label, value) if value.op == "variable" else value

    def _place(self, entry: Entry, outcome: Outcome) -> int:
        """Of a variable's value at an outcome, among all of its values."""
        whole, place = self.variable(*entry), 0
        for group in self.layout.reading(whole):
            place = place * group[0].faces + sum([outcome.face(coin, self.layout) for coin in group]) % group[0].faces
        return self.layout.merged(whole, place)

    def _new_value(self, entry: Entry, place: int) -> Term:
        name, indices = entry
        is_signed = self.layout.symmetric and name not in self.events
        told_apart = indices[len(self.variable(*entry).indices) :] if self.layout.tied else indices
        value = self.unknown(self.key(name, [*told_apart, rational(0 if is_signed else place)]))
        self.labels[value.name] = name, place
        if name in self.events:
            return self.pin(value.name, (ONE, ZERO))
        return (value, -value, ZERO)[place % 3] if is_signed else value

    def choose_value(self, name: str, allowed: Sequence[Term]) -> Term:
        """A variable either shows all that it reads, or is any function of it."""
        if name not in self.labels:
            return super().choose_value(name, allowed)
        family, place = self.labels[name]
        if family not in self._distinct:
            self._distinct[family] = self.choices.pick((True, False))
        if self._distinct[family]:
            return allowed[place % len(allowed)]
        fractions = [value for value in allowed if value.op == "div" and family not in self.discrete]
        return self.choices.pick([*allowed[:2], *fractions[:1]])  # a random limit may fail to be whole

    def chances(self, coin: Coin, outcome: Outcome) -> list[Term]:
        if coin in self.stated:
            return self.stated[coin]
        if not coin.law:
            return [rational(fmpq(1, coin.faces))] * coin.faces
        shown = "".join(f"{outcome.face(parent, self.layout)}, " for parent in coin.parents)
        chances = [self.unknown(f"Ω{coin.law}[{shown}{face}/{coin.faces}]") for face in range(1, coin.faces)]
        chances = chances[:1] * len(chances) if self.layout.symmetric else chances
        chances.append(reduce(Term.__sub__, chances, ONE))
        self.given |= dict.fromkeys(relation(chance, ">", ZERO) for chance in chances)
        return chances

    # Arithmetic that keeps equal values equal, so that n like variables give about n different sums

    def applied(self, term: Term, args: list[Term]) -> Term:
        if term.op in ("add", "sub", "mul", "neg", "abs") and all(literal(arg) is not None for arg in args):
            return build(term.op, *args)
        return super().applied(term, args)

    def gathered(self, op: str, values: list[Term]) -> Term:
        counts = Counter(sorted(values, key=lambda value: self._order.setdefault(value, len(self._order))))
        if op == "sum":
            values = [value if n == 1 else rational(n) * value for value, n in counts.items() if value is not ZERO]
        elif op == "prod":
            values = [value if n == 1 else value**n for value, n in counts.items() if value is not ONE]
        return super().gathered(op, values if op in ("sum", "prod") else list(counts))

    def compared(self, left: Term, sign: str, right: Term) -> Term:
        """An entropy asks which values are equal, so those of a discrete variable are pinned."""
        if sign not in ("==", "!="):
            return compared(left, sign, right)
        names = [name for name in left.free | right.free if self.labels.get(name, ("",))[0] in self.discrete]
        values = {name: self.pin(name, self._options(self.labels[name][0])) for name in self.keys if name in names}
        return compared(substitute(left, values), sign, substitute(right, values))

    def _options(self, family: str) -> Sequence[Term]:
        if family not in self._palettes:
            self._palettes[family] = FROM_ONE if family in self.numbered else self.choices.pick((PINS, PINS, SIGNED))
        return self._palettes[family]

    # Going over the outcomes

    def over(self, law: Term, scope: Scope, visit: Callable[[Term], T], join: Callable[[list[Term], list[T]], T]) -> T:
        """Visit each outcome, tossing a coin only when it is read. `join` gets a coin's chances, and the results."""

        def walk(outcome: Outcome) -> T:
            self.count_summands(1)
            self.outcomes.append(outcome)
            try:
                return visit(rational(len(self.outcomes) - 1))
            except Untossed as untossed:
                if untossed.outcome is not outcome:
                    raise
                coin = untossed.coin
            return join(self.chances(coin, outcome), [walk(outcome.showing(coin, k)) for k in range(coin.faces)])

        if law.name not in self.core.filtrations:
            return walk(Outcome())
        here = self.outcomes[int(self.term(law.indices[-1], scope).value)]
        return walk(Outcome(given=(here, law.name, self.time(law, scope))))

    def _within(self, law: Term, scope: Scope) -> Callable[[Term], bool]:
        """Whether an outcome has any mass under the law, as far as `over` has not seen to that."""
        if law.name not in self.generated:
            return lambda _: True
        here = self.exact(self.generators(law, scope, self.term(law.indices[-1], scope)))
        return lambda outcome: self.exact(self.generators(law, scope, outcome)) is here

    def aggregate(self, binder: Term, scope: Scope) -> Term:
        if self.mentioning and binder.domain.op not in ("range", "space", "tuples", "subset"):
            return self.term(binder.body, scope | {binder.index: ONE})
        if binder.op != "integral" or not self.is_law(binder.domain):
            return super().aggregate(binder, scope)
        if (key := (binder, *(scope.get(name, binder) for name in sorted(binder.free)))) not in self._means:
            self._means[key] = self._mean(binder, scope)
        return self._means[key]

    def _mean(self, binder: Term, scope: Scope) -> Term:
        law, within_law = binder.domain, self._within(binder.domain, scope)

        def value(outcome: Term) -> Term:
            return self.term(binder.body, scope | {binder.index: outcome}) if within_law(outcome) else ZERO

        mean = self.over(law, scope, value, _averaged)
        if law.name not in self.generated:
            return mean
        mass = self.over(law, scope, lambda outcome: ONE if within_law(outcome) else ZERO, _averaged)
        return mean if mass is ONE else mean / mass

    def law(self, mappings: list[tuple[Term, Scope]]) -> Law:
        """The joint law. Values that are written differently count as different."""
        domain, scope = mappings[0][0].domain, mappings[0][1]
        require(domain.name not in self.generated, "not a law that a statement can state")

        def values(outcome: Term) -> Law:
            shown = [self.term(mapping.body, inner | {mapping.index: outcome}) for mapping, inner in mappings]
            return {call("list", *(folded(value, self.pinned) for value in shown)): ONE}

        def mixed(chances: list[Term], laws: list[Law]) -> Law:
            seen = dict.fromkeys(value for law in laws for value in law)
            return {value: _averaged(chances, [law.get(value, ZERO) for law in laws]) for value in seen}

        return self.over(domain, scope, values, mixed)

    # Conditions

    def conditions(self, condition: Term, scope: Scope) -> Iterator[Term]:
        """Raises `Rejected` as soon as it is plain that the layout cannot meet them."""
        for link in self._conditions(condition, scope):
            truth = decided(link)
            require(truth is not FALSE, "the space does not meet the conditions")
            if truth is not TRUE and not (
                link.op == "chain" and link.sign == "==" and vanishes(link.left - link.right)
            ):
                yield link

    def _conditions(self, condition: Term, scope: Scope) -> list[Term]:
        if condition.op == "member" and condition.right is OUTCOMES:
            return []
        if condition.op == "all" and self.is_law(condition.domain):
            return self._surely(condition, scope, lambda body, inner: list(self.conditions(body, inner)))
        if condition.op in ("independent", "independent_family"):
            return [TRUE if self._are_independent(self.independent(condition, scope)) else FALSE]
        if condition.op == "distributed":
            return [] if self._draw(condition, scope) else self._distributed(condition.left, condition.right, scope)
        return list(super().conditions(condition, scope))

    def _surely(self, condition: Term, scope: Scope, parts: Callable[[Term, Scope], list[Term]]) -> list[Term]:
        within_law = self._within(condition.domain, scope)

        def visit(outcome: Term) -> list[Term]:
            return parts(condition.body, scope | {condition.index: outcome}) if within_law(outcome) else []

        return self.over(condition.domain, scope, visit, lambda _, lists: list(dict.fromkeys(sum(lists, []))))

    def _are_independent(self, mappings: list[tuple[Term, Scope]]) -> bool:
        """Whatever the unknowns are: they read different coins, or else the chances multiply."""
        tossed = [coin for mapping, scope in mappings for coin in self._coins_read(mapping, scope)]
        if len(tossed) == len(set(tossed)):
            return True
        marginals = [self.law([mapping]) for mapping in mappings]
        return all(
            vanishes(chance - written_out("prod", [law[call("list", x)] for law, x in zip(marginals, values.args)]))
            for values, chance in self.law(mappings).items()
        )

    def _coins_read(self, mapping: Term, scope: Scope) -> set[Coin]:
        def tossed(outcome: Term) -> set[Coin]:
            with suppress(*[NotFinite] * bool(self.drawn)):  # a drawn variable is independent of all else
                self.term(mapping.body, scope | {mapping.index: outcome})
            return set(self.outcomes[int(outcome.value)].faces)

        return self.over(mapping.domain, scope, tossed, lambda _, sets: set().union(*sets))

    def _draw(self, condition: Term, scope: Scope) -> bool:
        """Note a variable that is said to have an infinite law, or the law of another such."""
        left, right = (self._plain_entry(side, scope) for side in condition.args)
        if condition.right.op in DRAWN_LAWS and left:
            self.drawn[left] = rebuilt(condition.right, (self.term(arg, scope) for arg in condition.right.args))
        elif left and right and (law := self.drawn.get(left) or self.drawn.get(right)):
            self.drawn |= {left: law, right: law}
        return left in self.drawn

    def _plain_entry(self, mapping: Term, scope: Scope) -> Entry | None:
        if mapping.op != "mapping" or mapping.body.op != "entry":
            return None
        return mapping.body.name, tuple(self.exact(self.term(index, scope)) for index in mapping.body.indices[:-1])

    def _distributed(self, mapping: Term, other: Term, scope: Scope) -> list[Term]:
        """Equations that match each value with one of the other law's, and the chances too."""
        if other.op == "Binomial" and (equations := self._binomial(mapping, other, scope)):
            return equations
        mine = {values.argument: chance for values, chance in self.law([(mapping, scope)]).items()}
        if other.sort == LAW:
            theirs = self._named_law(rebuilt(other, (self.term(arg, scope) for arg in other.args)))
        else:
            theirs = {values.argument: chance for values, chance in self.law([(other, scope)]).items()}
        spare = [value for value in theirs if value not in mine] or list(theirs)
        turn = self.choices.pick(range(len(spare)))
        targets = cycle(spare[turn:] + spare[:turn])
        matched = {value: value if value in theirs else next(targets) for value in mine}
        equations = [compared(value, "==", target) for value, target in matched.items()]
        for target, chance in list(theirs.items())[:-1]:  # the last chance is what is left
            mass = written_out("sum", [mine[value] for value in mine if matched[value] is target])
            equations.append(relation(mass, "==", chance))
        return [link for equation in equations for link in links(equation)]

    def _binomial(self, mapping: Term, law: Term, scope: Scope) -> list[Term]:
        """If nothing has read its coin yet, the law gives the values and chances, and no equations need be solved."""
        if (entry := self._plain_entry(mapping, scope)) is None:
            return []
        masses = self._named_law(rebuilt(law, (self.term(arg, scope) for arg in law.args)))
        coins = [coin for group in self.layout.reading(self.variable(*entry)) for coin in group]
        if [coin.faces for coin in coins] != [len(masses)] or coins[0].parents or coins[0] in self.coins():
            return []
        self.stated[coins[0]], self.entries[entry] = list(masses.values()), None
        self.values |= {(entry, place): value for place, value in enumerate(masses)}
        chance = self.term(law.right, scope)
        return [relation(chance, ">", ZERO), relation(chance, "<", ONE)]

    def _named_law(self, law: Term) -> Law:
        facts = law_of(law)
        if facts.atoms:
            return {value: folded(chance) for value, chance in facts.atoms}
        if facts.support.op != "range":
            raise NotFinite("a table cannot have this law")
        return {value: folded(facts.density(value)) for value in self.members(facts.support, {}) or ()}

    # From the unknowns' values to a table

    def coins(self) -> list[Coin]:
        readings = [self.layout.reading(self.variable(*entry)) for entry in self.entries if entry not in self.drawn]
        return [*dict.fromkeys(old for reading in readings for group in reading for c in group for old in c.lineage)]

    def table(self, assemble: Callable[[dict[str, Term]], Point], values: dict[str, Term]) -> Point:
        """A row for each way in which the coins can fall."""
        named = {name: values[key] for name, key in self.keys.items() if key in values}
        is_own = {key: key[0] == "Ω" or key.partition("[")[0] in self.core.random for key in values}
        point = dict(assemble({key: value for key, value in values.items() if not is_own[key]}))
        point |= {key_of(*entry): _with_values(law, named) for entry, law in self.drawn.items()}
        coins = self.coins()
        rows = [Outcome(dict(zip(coins, faces))) for faces in product(*(range(coin.faces) for coin in coins))]
        point |= {OUTCOME.name: ONE} if OUTCOME.name in self.core.written.free else {}
        point[OUTCOMES.name] = rational(len(rows))
        for number, row in enumerate(rows, 1):
            chance = written_out("prod", [self.chances(coin, row)[row.faces[coin]] for coin in coins])
            point[f"{OUTCOMES.name}[{number}]"] = _as_fraction(folded(chance, _or_small(named, chance)))
            for name, indices in (entry for entry in self.entries if entry not in self.drawn):
                value = self.values.get(((name, indices), self._place((name, indices), row)), ZERO)
                point[key_of(name, [*indices, rational(number)])] = folded(value, named)
            point |= self._revealed(row, number)
        return point

    def _revealed(self, row: Outcome, number: int) -> Point:
        """A filtration's label at a time spells the faces of the coins that it then reveals."""
        labels: dict[str, int] = {}
        for name, (coin, face) in product(self.core.filtrations, row.faces.items()):
            if (time := self.layout.time(coin, name)) != NEVER:
                key = f"{name}[{int(time)}, {number}]"
                labels[key] = labels.get(key, 0) * coin.faces + face
        return {key: rational(label) for key, label in labels.items()}


def _with_values(law: Term, values: dict[str, Term]) -> Term:
    return rebuilt(law, (shortened(folded(arg, values)) for arg in law.args))


def _as_fraction(chance: Term) -> Term:
    with suppress(Rejected):
        return simplest(chance)
    return chance


def _or_small(values: dict[str, Term], chance: Term) -> dict[str, Term]:
    """A chance on which nothing depended has not been chosen."""
    return {name: values.get(name, rational(fmpq(1, 10))) for name in chance.free}


def _averaged(chances: list[Term], values: list[Term]) -> Term:
    weights: dict[Term, Term] = {}
    for chance, value in zip(chances, values):
        weights[value] = build("add", weights[value], chance) if value in weights else chance
    if len(weights) == 1:
        return values[0]
    terms = [build("mul", weight, value) for value, weight in weights.items()]
    return reduce(lambda a, b: build("add", a, b), terms)


def unroll_on_coins(unroller: CoinUnroller, claim: bool, solve_chances: bool) -> Problem:
    """Raises `Rejected` if the layout plainly cannot meet the conditions, or the table would be too large."""
    problem = problem_of(unroller.core.written, unroller, claim)
    if not claim:  # its families need values too
        unroller.mentioning = True
        with suppress(Rejected):
            unroller.term(unroller.core.written.claim, unroller.fixed)
    within(prod(coin.faces for coin in unroller.coins()), MOST_ROWS, "the number of outcomes")
    # An equation is solved for its last unknown. Those of several moments are linear in the chances.
    keys = sorted(unroller.keys.items(), key=lambda pair: solve_chances and pair[1][0] == OUTCOMES.name)
    return replace(problem, keys=dict(keys), assemble=partial(unroller.table, problem.assemble))
