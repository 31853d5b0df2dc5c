"""A few dozen points inside a goal's hypotheses. They steer the search, and never prove anything."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import repeat
from statistics import NormalDist

from flint import arb, ctx

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.polynomials import Atom, Poly, power_term
from proofcheck.kernel.algebra.ratios import Ratio
from proofcheck.kernel.algebra.signs import NEGATIVE, NON_NEGATIVE, NULL, POSITIVE, difference
from proofcheck.kernel.language.terms import Term, variable
from proofcheck.numeric.coordinates import HIGH, LOW, Interval
from proofcheck.numeric.driver import Driver
from proofcheck.numeric.problem import region_problem
from proofcheck.numeric.regions import region_of
from proofcheck.numeric.with_arb import ARB, ZERO_BALL

BITS = 256
COUNT = 48
BLUR = arb(1, 1e-11)
Column = list[arb]
Seed = tuple[float, ...]  # a coordinate for each axis of the region


class Table(Driver[Column]):
    """The values of terms at a list of points. A value that is not finite stands for "unknown"."""

    def __init__(self, columns: dict[Term, Column], size: int) -> None:
        super().__init__(ARB, columns)
        self.size = size
        self._seen: dict[Term | Poly, int | None] = {}
        self._failures: dict[Term, list[int]] = {}

    def apply(self, term: Term, function: Callable[..., arb], *args: Column) -> Column:
        if term.free and args:
            return list(map(function, *args))
        return [function(*(column[0] for column in args))] * self.size if self.size else []

    def new_variable(self, term: Term) -> Column:
        """One that no hypothesis mentions."""
        return [arb(z).sinh().mid() for z in (_draws(term.name, 0) * 9)[: self.size]]

    def values(self, value: Term | Poly) -> Iterable[arb]:
        """A polynomial's values come one point at a time, since a few are often enough."""
        if isinstance(value, Term):
            return self(value)
        powers, terms = _recipe(value)
        rows = zip(*map(self, powers)) if powers else [()] * self.size
        return (
            sum([math.prod(map(row.__getitem__, places), start=c) for c, places in terms], ZERO_BALL) for row in rows
        )

    def sign(self, value: Term | Poly, first: bool = False) -> int | None:
        if value not in self._seen:
            found: int | None = 0
            for number in self.values(value):
                if (side := 1 if number > ZERO_BALL else -1 if number < ZERO_BALL else 0) and side != found:
                    found = None if found else side
                    if first or found is None:
                        break
            self._seen[value] = found
        return self._seen[value]

    def finite_share(self, term: Term) -> float:
        return sum(value.is_finite() for value in self(term)) / max(self.size, 1)

    def signs(self, term: Term | Poly) -> list[int]:
        return [1 if value > 0 else -1 if value < 0 else 0 for value in self.values(term)]

    def meets(self, link: Term, slack: float) -> list[bool]:
        """Where the link is true, or is an equality to within the slack."""
        gap, allowed = difference(link)
        if allowed == POSITIVE:
            return [value > ZERO_BALL for value in self(gap)]
        return [
            bool(allowed & POSITIVE) if value > ZERO_BALL
            else _allows(value, allowed) and (not value.contains(0) or value.rad() < slack)
            for value in self(gap)
        ]  # fmt: skip

    def failures(self, link: Term) -> list[int]:
        """The points at which the link is certainly false."""
        if link not in self._failures:
            gap, allowed = difference(link)
            if allowed in (POSITIVE, NON_NEGATIVE):
                fails = arb.__le__ if allowed == POSITIVE else arb.__lt__
                self._failures[link] = [i for i, value in enumerate(self(gap)) if fails(value, ZERO_BALL)]
            else:
                self._failures[link] = [i for i, value in enumerate(self(gap)) if not _allows(value, allowed)]
        return self._failures[link]


@lru_cache(maxsize=256)
def _recipe(poly: Poly) -> tuple[list[Term], list[tuple[arb, list[int]]]]:
    """The powers of atoms in a polynomial, and for each term its coefficient and which of those it multiplies."""
    places: dict[tuple[int, int], int] = {}
    terms = [
        (arb(c), [places.setdefault((i, int(d)), len(places)) for i, d in enumerate(degrees) if d])
        for degrees, c in poly.raw.terms()
    ]
    return [power_term(poly.generators[i][0], degree, poly.generators[i][1]) for i, degree in places], terms


def _allows(value: arb, allowed: int) -> bool:
    return bool(allowed & (POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL if value.is_zero() else allowed))


@lru_cache(maxsize=512)
def _draws(key: str, batch: int) -> tuple[float, ...]:
    """Evenly spread quantiles, stretched so that the tails reach far towards the ends, in a random order."""
    chance = random.Random(f"{key} {batch}")
    spread = [NormalDist().inv_cdf((i + 0.1 + 0.8 * chance.random()) / COUNT) for i in range(COUNT)]
    draws = [1.7 * z + 0.75 * z**5 / (1 + z * z / 4) for z in spread]
    chance.shuffle(draws)
    return tuple(round(z * 2**20) / 2**20 for z in draws)  # without the last bits, in which processors differ


def _seeds(length: int, batch: int) -> list[Seed]:
    return list(zip(*(_draws(str(k), batch) for k in range(length or 1))))


@lru_cache(maxsize=1 << 12)
def _coordinate(z: float, closed_below: bool, closed_above: bool) -> arb:
    """The furthest draws go to the end itself, if it is closed."""
    if z > 14 and closed_above or z < -14 and closed_below:
        return HIGH if z > 0 else LOW
    return arb(max(-60.0, min(60.0, z)))


class Samples(Table):
    """Points of the region that the hypotheses describe, which is reached as the search for counterexamples does."""

    def __init__(self, hypotheses: tuple[Term, ...], shared: dict[object, Table] | None = None) -> None:
        context = context_of(hypotheses)
        self.unknowns = [variable(name) for name in context.ranks]
        self.links = [h for h in hypotheses if h.op == "chain"]
        integers = [x.name for x in self.unknowns if Ratio.of(Atom(x)) in context.integers]
        region = region_of(region_problem(self.links, context.ranks, integers))
        self._axes, self._formulas, self._shared = region.axes, region.formulas, {} if shared is None else shared
        self._solved_integers = [variable(name) for name, _ in region.formulas if name in integers]
        self._blurred = False  # the points are only near an equation that could not be solved
        self.work = 0.0
        with ctx.workprec(BITS):
            table, kept = self._gather()
        super().__init__({x: [table(x)[i] for i in kept] for x in self.unknowns}, len(kept))
        if len(kept) == table.size:
            self.known, self._seen, self._failures = table.known, table._seen, table._failures

    def _build(self, seeds: Sequence[Seed]) -> Table:
        """One axis after another, each between the bounds that the earlier ones give it."""
        self.work += (len(seeds) + 16) / 64
        table = Table({}, len(seeds))
        for axis, draws in zip(self._axes, zip(*seeds)):
            bounds = [zip(table(it.value), table(it.direction), repeat(it.strict)) for it in axis.bounds]
            rows = zip(*bounds) if any(it.value.free or it.direction.free for it in axis.bounds) else None
            fixed = Interval.within([] if rows else map(next, bounds), axis.integer)
            intervals = [Interval.within(row, axis.integer) for row in rows] if rows else repeat(fixed)
            coordinates = map(_coordinate, draws, repeat(axis.closed(-1)), repeat(axis.closed(1)))
            table.known[variable(axis.name)] = list(map(Interval.at, intervals, coordinates, repeat(axis.integer)))
        table.known |= {variable(name): table(formula) for name, formula in self._formulas}
        columns = {x: table(x) for x in self.unknowns}
        if self._blurred:
            columns = {x: [value if value.is_integer() else value * BLUR for value in columns[x]] for x in columns}
        return Table(columns, len(seeds))

    def _drawn(self, batch: int) -> Table:
        """Many sets of hypotheses describe the same region. They share its points, and all values found there."""
        key = (self._axes, self._formulas, frozenset(self.unknowns), batch)
        if key not in self._shared:
            self._shared[key] = self._build(_seeds(len(self._axes), batch))
        return self._shared[key]

    def _inside(self, table: Table) -> list[bool]:
        tests = [table.meets(link, 1e-3 if self._blurred else 1e-30) for link in self.links]
        tests += [[value.is_finite() for value in table(x)] for x in self.unknowns]
        tests += [[value.contains_integer() for value in table(n)] for n in self._solved_integers]
        return [all(row) for row in zip([True] * table.size, *tests)]

    def _gather(self) -> tuple[Table, list[int]]:
        """Some points, and which of them meet the hypotheses."""
        equations = [link for link in self.links if link.signs == ("==",) and link.left is not link.right]
        good: list[Seed] = []
        bad: list[Seed] = []
        for batch in range(6):
            table, seeds = self._drawn(batch), _seeds(len(self._axes), batch)
            inside = self._inside(table)
            if batch == 0 and sum(inside) >= COUNT - 6:
                return table, [i for i, ok in enumerate(inside) if ok]
            if unmet := [link for link in equations if sum(table.meets(link, 1e-30)) < 6]:
                return self._on_surface(unmet[0])
            for seed, ok in zip(seeds, inside):
                (good if ok else bad).append(seed)
            if len(good) >= COUNT // 2:
                break
        if good:
            good = good[:COUNT] + self._approach(list(zip(good * 16, bad))[:16], self._inside, 9)
            good += self._near(good) if len(good) < COUNT - 8 else []
        return self._finish(good)

    def _finish(self, seeds: list[Seed]) -> tuple[Table, list[int]]:
        table = self._build(seeds)
        return table, [i for i, ok in enumerate(self._inside(table)) if ok]

    def _near(self, good: list[Seed]) -> list[Seed]:
        chance = random.Random(0)
        return [
            tuple(z + chance.gauss(0, 1) * chance.random() * (1 + abs(z) / 3) for z in chance.choice(good))
            for _ in range(COUNT)
        ]

    def _approach(
        self, pairs: list[tuple[Seed, Seed]], inside: Callable[[Table], list[bool]], steps: int
    ) -> list[Seed]:
        """Bisect from a point inside towards one outside, since goals tend to be tight at the boundary."""
        for _ in range(steps):
            middles = [tuple((a + b) / 2 for a, b in zip(*pair)) for pair in pairs]
            found = inside(self._build(middles))
            pairs = [
                (middle, out) if ok else (inner, middle) for (inner, out), middle, ok in zip(pairs, middles, found)
            ]
        return [inner for inner, _ in pairs]

    def _on_surface(self, equation: Term) -> tuple[Table, list[int]]:
        """Points on a curved equation, blurred by the error of finding them."""
        gap = difference(equation)[0]
        seeds = [seed for batch in range(3) for seed in _seeds(len(self._axes), batch)]
        signs = self._build(seeds).signs(gap)
        above, below = ([seed for seed, sign in zip(seeds, signs) if sign == side] for side in (1, -1))
        pairs = list(zip(above * 24, below * 24))[:24]
        found = self._approach(pairs, lambda table: [sign > 0 for sign in table.signs(gap)], 48) if pairs else []
        self._blurred = True
        return self._finish(found)

    def moved(self, x: Term, value: Term, rows: Sequence[int]) -> Table:
        """Some of the points, with one variable moved."""
        columns = {y: [self(y)[i] for i in rows] for y in (*self.unknowns, *map(variable, value.free))}
        return Table(columns | {x: Table(dict(columns), len(rows))(value)}, len(rows))

    @cached_property
    def tame(self) -> list[int]:
        """A few points that are not extreme."""
        sizes = [
            sum(abs(math.log(min(abs(float(self(x)[i])), 1e300) + 1e-300)) for x in self.unknowns)
            for i in range(self.size)
        ]
        return sorted(range(self.size), key=sizes.__getitem__)[self.size // 8 :: 3][:8]
