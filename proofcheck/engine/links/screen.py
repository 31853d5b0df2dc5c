"""Whether a link seems to follow from some premises. Nothing here makes a verdict."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from proofcheck.kernel.language.conditions import negation
from proofcheck.kernel.language.terms import Term, relation
from proofcheck.prove.sums.shapes import beneath_guards

from .evaluation import CANNOT_SAY, NO_VALUE
from .fitting import cases, fit
from .models import Model, Stray, World
from .premises import Premise, ranges_of
from .ranges import Range
from .shapes import operators, symbols

_INDEPENDENCE = ("independent", "independent_family")
_NOT_MODELLED = frozenset({"distributed", "tends", "extended", "definition", "finite", *_INDEPENDENCE})
_NOT_MODELLED |= {"convex", "strongly_convex", "smooth", "lipschitz", "increasing"}

EQUATION_TRIALS, INEQUALITY_TRIALS = 3, 8
_ALLOWANCE = 300_000  # for one question
_FAILED_FITS = 3


class Sample:
    """Models of some premises, made as they are asked for."""

    def __init__(self, screen: Screen, premises: list[Premise], stray: Stray | None = None) -> None:
        self.screen, self.stray, self.models = screen, stray, list[Model]()
        self.ranges = {
            name: allowed
            for name, allowed in ranges_of(premises).items()
            if name.rstrip("[]") not in screen.world.vectors
        }
        conditions = [it.condition for it in premises if not (it.bound and it.bound[0] in self.ranges)]
        self.coins = screen.world.coins_for(it for it in map(beneath_guards, conditions) if it.op in _INDEPENDENCE)
        is_random = screen.world.kinds.is_random  # that a random variable is an integer is left out of a model
        conditions = [it for it in conditions if not (beneath_guards(it).op == "integer" and is_random(it))]
        # A relation with few symbols has the least choice of what to change, so it goes first.
        self.conditions = sorted(filter(is_modelled, conditions), key=lambda it: (it.op != "member", len(symbols(it))))
        self.culprits: list[Term] = []  # for each model that was given up, the condition that it did not meet
        self.counterexample: Model | None = None  # to the last claim that was not supported

    def __iter__(self) -> Iterator[Model]:
        self.screen.world.allow(_ALLOWANCE)
        yield from self.models
        while len(self.culprits) < _FAILED_FITS + len(self.models):
            model = Model(self.screen.world, self.screen.random, self.ranges, self.coins, self._stray())
            if (culprit := fit(model, self.conditions)) is None:
                self.models.append(model)
                yield model
            else:
                self.culprits.append(culprit)

    def starts_from(self, earlier: Sample | None) -> bool:
        """Whether a first model is soon found, if need be by mending one that meets all but the last premise."""
        self.screen.world.allow(_ALLOWANCE // 8)
        fresh = Model(self.screen.world, self.screen.random, self.ranges, self.coins, None)
        mended = [earlier.models[0].fork(may_correct=True)] if earlier and earlier.coins == self.coins else []
        self.models += islice((it for it in (*mended, fresh) if fit(it, self.conditions) is None), 1)
        return bool(self.models)

    def _stray(self) -> Stray | None:
        """The first model is at the very end of the range that is left, where a denominator may vanish."""
        if self.stray and not self.models and not self.culprits and (ends := self.stray.range.ends):
            return Stray(self.stray.name, Range(ends[0], ends[0]))
        return self.stray

    @property
    def first(self) -> Model | None:
        return next(iter(self), None)

    def supports(self, claim: Term, effort: float = 1) -> bool:
        """Whether the claim holds in the models, and in those that an attempt to break it leads to."""
        is_equation = beneath_guards(claim).label == ("==",)
        met = False
        for model in islice(self, round(effort * (EQUATION_TRIALS if is_equation else INEQUALITY_TRIALS))):
            outcome = holds(claim, model)
            self.counterexample = model if outcome is False else None
            if outcome and not is_equation:
                self.counterexample = self._broken(claim, model)
            if self.counterexample:
                return False
            met |= bool(outcome)
        return met

    def _broken(self, claim: Term, model: Model) -> Model | None:
        if claim.op != "chain" or len(claim.sides) > 2 or claim.sign == "!=":
            return None
        if model.world.random and model.world.varies(claim):
            return None
        # A tie is no fault of a strict claim if rounding has made it.
        other, weak = model.fork(may_correct=False), relation(claim.left, claim.sign[0] + "=", claim.right)
        is_met = fit(other, [*self.conditions, negation(weak)], sweeps=3) is None
        return other if is_met and holds(weak, other) is False else None

    def agrees_with(self, condition: Term) -> bool:
        """A glance, with no attempt to break it."""
        models = list(islice(self, INEQUALITY_TRIALS))
        return bool(models) and all(holds(condition, model) for model in models)

    def gaps(self, claim: Term, count: int) -> list[Any]:
        """The left side less the right one, in some models; nothing if that is undefined in one."""
        try:
            sides = [case.sides(model) for model in islice(self, count) for case in cases(claim, model, {})]
            return [left - right for left, right in sides]
        except (*NO_VALUE, *CANNOT_SAY):
            return []


class Screen:
    """Its draws depend on the seed alone, so a link gets the same verdict on each run."""

    def __init__(self, declarations: list[Term], terms: list[Term], seed: int) -> None:
        self.world, self.random = World(declarations, terms), Random(seed)

    def sample(self, premises: list[Premise], stray: Stray | None = None) -> Sample:
        return Sample(self, premises, stray)


def is_modelled(condition: Term) -> bool:
    return operators(condition).isdisjoint(_NOT_MODELLED)


def holds(claim: Term, model: Model) -> bool | None:
    """False also where it is undefined. None if the model cannot say."""
    try:
        return all(case.holds(model) for case in cases(claim, model, {})) or (None if model.is_extreme else False)
    except NO_VALUE:
        return False
    except CANNOT_SAY:
        return None
