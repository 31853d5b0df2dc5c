"""A thousand or so points of a region, in floats, crowded where a goal is tight. They guide fits, and prove nothing."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from proofcheck.kernel.algebra.context import context_of
from proofcheck.kernel.algebra.signs import NEGATIVE, NULL, POSITIVE, difference
from proofcheck.kernel.language.terms import ZERO, Term, variable
from proofcheck.numeric.driver import Driver
from proofcheck.numeric.with_numpy import NUMPY, Array, WithError

TIGHT = 1e-12  # a relative slack below this is a zero
FAINT = 1e-9  # and one below this is mostly rounding
_LATTICE = {1: 12, 2: 9, 3: 6, 4: 4, 5: 3, 6: 3}  # whole coordinates below this are all tried
_RANDOM, _LOWEST, _DESCENT = 600, 8, 12


class Cloud:
    """The values of terms at some points, which are the rows of an array."""

    def __init__(self, unknowns: Sequence[Term], points: Array) -> None:
        self.unknowns, self.points = unknowns, points
        given = {x: (np.ascontiguousarray(column), np.float64(0)) for x, column in zip(unknowns, points.T)}
        self._driver = Driver[WithError](NUMPY, given)

    def __len__(self) -> int:
        return len(self.points)

    def __call__(self, term: Term) -> Array:
        return np.broadcast_to(self._driver(term)[0], len(self))

    def only(self, rows: Array) -> Cloud:
        return Cloud(self.unknowns, self.points[rows])

    def signs(self, term: Term) -> Array:
        """0 where rounding, of the points too, may hide the sign; NaN where there is no value."""
        value, error = self._driver(term)
        return np.broadcast_to(np.where(abs(value) <= 100 * error, 0, np.sign(value)), len(self))

    def sign(self, term: Term) -> int | None:
        """The sign that it has wherever it has one; None if it has both."""
        signs = self.signs(term)
        return None if (signs > 0).any() and (signs < 0).any() else -1 if (signs < 0).any() else 1

    def meets(self, link: Term, closure: bool = False) -> Array:
        gap, allowed = difference(link)
        signs = self.signs(gap)
        met = (signs > 0) & bool(allowed & POSITIVE) | (signs < 0) & bool(allowed & NEGATIVE)
        return met | (signs == 0) & bool(closure or allowed & NULL)

    def slack(self, link: Term) -> Array:
        """How well an inequality holds, relative to the size of its terms."""
        gap = difference(link)[0]
        return self(gap) / (self._size(gap) + 1e-300)

    def _size(self, term: Term) -> Array:
        if term.op in ("add", "sub", "neg"):
            return sum(map(self._size, term.args))
        return abs(self(term))


class Region:
    """Reached along rays from the variables' lower bounds. An equation says how far to go along each."""

    def __init__(self, hypotheses: tuple[Term, ...], names: Sequence[str]) -> None:
        self.unknowns, self.links = [variable(name) for name in names], [h for h in hypotheses if h.op == "chain"]
        low, high = np.array([[float(end) for end in context_of(hypotheses).range(x)] for x in self.unknowns]).T
        self.signed = np.isfinite(low) & (low >= 0)
        self.origin, self.low, self.high = np.where(self.signed, low, 0), low, high
        joint = [link for link in self.links if len(link.free) > 1 and link.sign != "!="]
        self.equations = [link for link in joint if link.sign == "=="]
        self.orders = [link for link in joint if link.left.op == link.right.op == "variable"]
        self.surfaces = self.equations[:1] or [link for link in joint if link not in self.orders][:2]
        self.random = np.random.default_rng(0)
        self.points = np.vstack([self._reached(self._lattice()), self._reached(self._scattered())])

    def inside(self, cloud: Cloud, closure: bool = False) -> Array:
        return np.all([np.ones(len(cloud), bool), *(cloud.meets(link, closure) for link in self.links)], axis=0)

    def around(self, link: Term) -> Cloud:
        """The region's points, and more near those at which the inequality is tightest."""
        cloud = Cloud(self.unknowns, self.points)
        slack = cloud.slack(link)
        points, slack = self.points[np.isfinite(slack)], slack[np.isfinite(slack)]
        if not len(points):
            return cloud.only(slice(0))
        lowest = self._descended(link, points[np.argsort(np.where(slack > TIGHT, slack, np.inf))[:_LOWEST]])
        zeros = points[slack <= TIGHT]
        centres = np.vstack([zeros[self.random.permutation(len(zeros))[:12]], lowest])
        near = [self._near(centres, spread, 6) for spread in (0.3, 0.03, 0.002)]
        cloud = Cloud(self.unknowns, np.vstack([points, lowest, self._snapped(lowest), *near]))
        return cloud.only(np.isfinite(cloud.slack(link)))

    def _lattice(self) -> Array:
        most = _LATTICE.get(len(self.unknowns), 2)
        sides = [range(most) if signed else range(-(most // 2), most // 2 + 1) for signed in self.signed]
        whole = np.array(list(product(*sides)), float)
        return whole if self.equations else np.vstack([whole, whole[whole.any(axis=1)] / (most - 1 - most % 2)])

    def _scattered(self) -> Array:
        """At several spreads, and often on a face or with two coordinates equal."""
        shape, draw = (_RANDOM, len(self.unknowns)), self.random
        rays = np.exp(draw.normal(size=shape) * draw.choice([0.4, 1, 1, 2, 4], (_RANDOM, 1)))
        rays = np.where(draw.random(shape) < 0.12, np.roll(rays, 1, axis=1), rays) * (draw.random(shape) > 0.08)
        rays *= np.where(self.signed, 1, draw.choice([-1, 1], shape))
        if self.orders:
            rays = np.vstack([rays, np.sort(rays), np.sort(rays)[:, ::-1]])
        return rays * np.exp(draw.normal(size=(len(rays), 1)))

    def _reached(self, rays: Array) -> Array:
        """The points of the closed region among those at the ends of the rays, and where they meet its surfaces."""
        ends = [*([] if self.equations else [rays]), *(self._onto(surface, rays) for surface in self.surfaces)]
        points = np.clip(self.origin + np.vstack(ends), self.low, self.high)
        points = points[np.isfinite(points).all(axis=1)]
        return points[self.inside(Cloud(self.unknowns, points), closure=True)]

    def _onto(self, surface: Term, rays: Array) -> Array:
        """By the secant method on logarithms, which takes one step if each side is homogeneous."""

        def miss(scale: Array) -> Array:
            left, right = map(Cloud(self.unknowns, self.origin + rays * np.exp(scale)[:, None]), surface.sides)
            return np.arcsinh(left - right) if ZERO in surface.sides else np.log(left / right)

        before, scale = np.full(len(rays), 0.1), np.zeros(len(rays))
        missed = miss(before)
        for _ in range(20):
            misses = miss(scale)
            moving = (abs(misses) > 1e-15) & (abs(misses - missed) > 1e-15)
            if moving.mean() < 0.01:
                break
            step = np.where(moving, np.clip(misses * (scale - before) / (missed - misses), -5, 5), 0)
            before, missed, scale = scale, misses, scale + step
        return (rays * np.exp(scale)[:, None])[abs(miss(scale)) < 1e-14]

    def _near(self, centres: Array, spread: float, each: int) -> Array:
        rays = np.repeat(centres - self.origin, each, axis=0)
        noise = spread * self.random.normal(size=rays.shape) * (self.random.random(rays.shape) < 0.8)
        off_face = np.where(self.signed, noise.clip(0), noise) * abs(rays).max(axis=1, keepdims=True, initial=0)
        return self._reached(np.where(rays == 0, off_face, rays * np.exp(noise))) if len(rays) else rays

    def _descended(self, link: Term, points: Array) -> Array:
        for turn in range(_DESCENT):
            points = np.vstack([points, self._near(points, 0.5 * 0.6**turn, 12)])
            points = points[np.argsort(Cloud(self.unknowns, points).slack(link))[:_LOWEST]]
        return points

    def _snapped(self, points: Array) -> Array:
        """A zero is likely to have simple coordinates, or simple ratios of them."""
        rays = points - self.origin
        rays = np.vstack([rays, rays / abs(rays).max(axis=1, keepdims=True)])
        rays = rays[np.isfinite(rays).all(axis=1)]
        simple = [[float(Fraction(x).limit_denominator(most)) for x in ray] for ray in rays for most in (6, 16)]
        return self._reached(np.array(simple)) if simple else rays
