"""What a function's properties say about the points that occur, as in performance estimation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations

from proofcheck.kernel.algebra.signs import NEGATIVE, NULL, POSITIVE
from proofcheck.kernel.evidence import Proof
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.language.terms import ONE, TWO, ZERO, Term, bind, body_at, entry, relation
from proofcheck.kernel.translation.vectors import COORDINATES, DIMENSION, Pair, function_of, gradient_name, is_property
from proofcheck.prove.plans import Draft, attempt
from proofcheck.symbolic.simplify import build

from .coordinates import hopeful
from .setting import Known, Setting
from .steps import A, B, C, D, evidently, in_turn

Property = tuple[Term, Term]  # a hypothesis about all pairs of points, and its constant


class Function:
    """The strongest of its stated properties are not picked out: each one is used."""

    def __init__(self, setting: Setting, name: str) -> None:
        self.setting, self.steps, self.name = setting, setting.steps, name
        self.points = setting.points.get(name, [])
        self.clauses = [h for h in setting.draft.goal.hypotheses if is_property(h) and function_of(h) == name]

        self.on_vectors = self.clauses[0].domain.op == "tuples"
        self.below: list[Property] = []  # it lies above the parabola with this curvature, which is 0 if it is convex
        self.above: list[Property] = []
        self.lipschitz: list[Property] = []
        self.lipschitz_gradient: list[Property] = []
        pair = Pair(name, self.on_vectors)
        for clause in self.clauses:
            link = clause.body.body
            if link.op == "chain" and link.left is pair.above_tangent:
                curvature = ZERO if link.right is ZERO else link.right.left.left
                (self.below if link.sign == ">=" else self.above).append((clause, curvature))
            elif link.op == "chain" and link.left in (pair.rise**2, pair.gradient_change_squared):
                kind = self.lipschitz if link.left is pair.rise**2 else self.lipschitz_gradient
                kind.append((clause, link.right.left.base))

    # Terms. A vector is given by its coordinate k.

    def slope(self, point: Term) -> Term:
        return entry(gradient_name(self.name), point, *([self.setting.k] if self.on_vectors else []))

    def step(self, x: Term, y: Term) -> Term:
        return self.setting.at_coordinate(y) - self.setting.at_coordinate(x)

    def point(self, vector: Term) -> Term:
        return bind("tuple", self.setting.k.name, COORDINATES, vector) if self.on_vectors else vector

    def summed(self, body: Term) -> Term:
        return self.setting.summed(body) if self.on_vectors else body

    def rise(self, x: Term, y: Term) -> Term:
        return entry(self.name, y) - entry(self.name, x)

    # Instances

    def instance(self, clause: Term, x: Term, y: Term) -> Known:
        link = body_at(body_at(clause, x), y)

        def take(draft: Draft) -> bool:
            return self.steps.are_vectors(draft, x, y) and draft.apply(
                "specialise", clause, (x, y), by=self.steps.routine
            )

        return Known(link.consequence if link.op == "implies" else link, take)

    def instances(self) -> Iterator[Known]:
        redundant = bool(self.below)  # then the parabola below a smooth function says nothing
        for clause in self.clauses:
            link = clause.body.body
            is_symmetric = any(clause is own for own, _ in self.lipschitz + self.lipschitz_gradient)
            if link.op == "chain" and link.left.op == "neg" and redundant:
                continue
            for x, y in (combinations if is_symmetric else permutations)(self.points, 2):
                if link.op == "chain" or link.op == "implies" and self.in_order(x, y):
                    yield self.instance(clause, x, y)

    def in_order(self, x: Term, y: Term) -> bool:
        return not self.setting.context.sign(self.setting.normal(y - x).top) & NEGATIVE

    def unordered_pair(self) -> Term | None:
        """The difference of two numbers among the points, whose sign is open."""
        pairs = () if self.on_vectors else combinations(self.points, 2)
        return next((y - x for x, y in pairs if not self.in_order(x, y) and not self.in_order(y, x)), None)

    def derived(self, link: Term, *multiples: tuple[Term, Known], cost: float = 1.0) -> Known:
        """A relation whose gap is a combination of others, up to a sum of squares."""
        return Known(link, lambda draft: draft.have(link, partial(self._combined, multiples=multiples)), cost)

    def _combined(self, goal: Goal, multiples: tuple[tuple[Term, Known], ...]) -> Proof | None:
        return self.setting.certify(goal, [(self.setting.normal(weight), known) for weight, known in multiples])

    # Smooth and convex at once

    def order_curvatures(self, draft: Draft) -> None:
        """Add mu <= L: compare the two parabolas between the points 0 and (1, ..., 1)."""
        for (below, mu), (above, most) in ((a, b) for a in self.below for b in self.above):
            if not evidently(Goal(draft.goal.hypotheses, relation(mu, "<=", most))):
                draft.have(relation(mu, "<=", most), partial(self._ordered, clauses=(below, above)))

    def _ordered(self, goal: Goal, clauses: tuple[Term, Term]) -> Proof | None:
        draft, ends = Draft(goal), (self.point(ZERO), self.point(ONE))
        low, high = (self.instance(clause, *ends) for clause in clauses)
        distance = low.link.right.left.right
        if not (low.take(draft) and high.take(draft)):
            return None
        if self.on_vectors:
            ones = self.summed(ONE)
            self.steps.ready(draft, ones, distance)
            draft.apply("termwise", ((ONE, ones),), "==", ((ONE, distance),), by=self.steps.routine)
            draft.apply("count", ones, by=self.steps.routine)
            counted = [relation(A, "==", B), relation(A, "==", C), relation(C, ">=", ONE)]
            self.steps.follows(draft, counted, relation(B, ">", ZERO), ones, distance, DIMENSION)
        conditions = [relation(C, ">=", A * D / 2), relation(C, "<=", B * D / 2), relation(D, ">", ZERO)]
        values = (*goal.conclusion.sides, low.link.left, distance)
        return draft.close(lambda last: self.steps.infer(last, conditions, relation(A, "<=", B), *values))

    def interpolations(self) -> Iterator[Known]:
        """f(y) is at least |w|^2/(2*(L - mu)) above the lower parabola, where w = g(y) - g(x) - mu*(y - x)."""
        for below, above in ((a, b) for a in self.below for b in self.above):
            for x, y in permutations(self.points, 2):
                yield self.interpolation(below, above, x, y)

    def interpolation(self, below: Property, above: Property, x: Term, y: Term) -> Known:
        """Both parabolas are taken at the point y - w/(L - mu), where they are nearest."""
        mu, room = below[1], build("sub", above[1], below[1])
        w = build("sub", self.slope(y) - self.slope(x), build("mul", mu, self.step(x, y)))
        tangent = self.summed(self.slope(x) * self.step(x, y))
        height = build("sub", self.rise(x, y) - tangent, build("mul", mu, self.summed(self.step(x, y) ** 2) / 2))
        link = relation(self.summed(w**2), "<=", TWO * room * height)

        def through(stride: Term, weight: Term) -> list[tuple[Term, Known]]:
            z = self.point(self.setting.at_coordinate(y) - stride * w)
            return [(weight, self.instance(below[0], x, z)), (weight, self.instance(above[0], y, z))]

        def case(goal: Goal) -> Proof | None:
            if hopeful(goal.hypotheses).impossible:
                return self.steps.absurd(goal)
            setting = Setting(self.steps, Draft(goal))
            signs = setting.context.sign(setting.normal(room).top)
            if signs == POSITIVE:
                multiples = through(ONE / room, TWO * room)
            else:  # the parabolas coincide, and any point in that direction shows that w is 0
                multiples = [*through(ONE, ONE), (ONE, self.instance(above[0], x, y))]
            own = [(setting.normal(weight), known) for weight, known in multiples]
            return setting.draft.close(lambda last: setting.certify(last, own))

        def prove(goal: Goal) -> Proof | None:
            if self.setting.context.sign(self.setting.normal(room).top) == POSITIVE:
                return self._combined(goal, tuple(through(ONE / room, TWO * room)))
            cases = in_turn(self.steps.routine, case, link)
            return attempt(goal, "split", room, ("<", "==", ">"), by=cases)

        return Known(link, lambda draft: draft.have(link, prove), 1.2)

    def note_quadratic(self, draft: Draft) -> None:
        """If mu == L, the gradient is affine: add that each w has the norm 0."""
        for below, above in ((a, b) for a in self.below for b in self.above):
            if self.setting.context.sign(self.setting.normal(above[1] - below[1]).top) == NULL:
                for y in self.points[1:]:
                    known = self.interpolation(below, above, self.points[0], y)
                    if known.take(draft):
                        vanishes = relation(known.link.left, "<=", ZERO)
                        draft.have(vanishes, partial(self._combined, multiples=((ONE, known),)))

    def note_slopes(self, draft: Draft) -> None:
        """If it is convex and increasing, no subgradient is negative: look at the point x - 1."""
        rising = [clause for clause in self.clauses if clause.body.body.op == "implies"]
        for (below, mu), clause in ((a, b) for a in self.below for b in rising):
            for x in self.points if mu is ZERO else ():
                facts = self.instance(below, x, x - 1), self.instance(clause, x - 1, x)
                self.derived(relation(self.slope(x), ">=", ZERO), *((ONE, known) for known in facts)).take(draft)

    def after_descent(self) -> list[Term]:
        """Its values after a step of 1/L from each point, of which a bound on all its values says the most."""
        steps = [(x, self.slope(x) / most) for _, most in self.above for x in self.points]
        return [entry(self.name, self.point(self.setting.at_coordinate(x) - step)) for x, step in steps]

    # Lipschitz constants, without squares

    def gradient_bounds(self) -> Iterator[Known]:
        """A subgradient g at x is no longer than the Lipschitz constant: look at the point x + g."""
        for (below, mu), (clause, most) in ((a, b) for a in self.below for b in self.lipschitz):
            for x in self.points if mu is ZERO else ():
                link = relation(self.summed(self.slope(x) ** 2), "<=", most**2)
                prove = partial(self._bounded, x=x, clauses=(below, clause))
                yield Known(link, partial(Draft.have, fact=link, by=prove))

    def _bounded(self, goal: Goal, x: Term, clauses: tuple[Term, Term]) -> Proof | None:
        draft, y = Draft(goal), self.point(self.setting.at_coordinate(x) + self.slope(x))
        convex, lipschitz = (self.instance(clause, x, y) for clause in clauses)
        square, bound, rise = *goal.conclusion.sides, self.rise(x, y)
        conditions = [relation(A, "<=", C), relation(C**2, "<=", B * A), relation(ZERO, "<=", B)]
        steps = [self.derived(relation(square, "<=", rise), (ONE, convex))]
        steps.append(self.derived(relation(rise**2, "<=", bound * square), (ONE, lipschitz)))
        if not all(step.take(draft) for step in steps):
            return None
        return draft.close(lambda last: self.steps.infer(last, conditions, relation(A, "<=", B), square, bound, rise))

    def slope_bounds(self, length: Callable[[Term], Term]) -> Iterator[Known]:
        """|f(y) - f(x)| <= G*|y - x|, and |g(y) - g(x)| <= L*|y - x|. `length` writes the norm of a vector."""
        for x, y in combinations(self.points, 2):
            if self.on_vectors:
                distance = length(self.step(x, y))
            elif self.in_order(x, y) or self.in_order(y, x):
                distance = y - x if self.in_order(x, y) else x - y
            else:
                continue
            change = self.slope(y) - self.slope(x)
            changes = [length(change)] if self.on_vectors and self.lipschitz_gradient else [change, -change]
            for kind, lows in (
                (self.lipschitz, [self.rise(x, y), self.rise(y, x)]),
                (self.lipschitz_gradient, changes),
            ):
                for clause, most in kind:
                    squared = self.instance(clause, x, y)
                    yield from (self.setting.from_squares(low, most * distance, squared) for low in lows)
