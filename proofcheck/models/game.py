"""The game of sparse losses: its loss vectors, the laws P_i and Q, strategies and their regret.

Experts are numbered from 0. Losses are 0 or 1: rounding others at random keeps them sparse and only helps the best
expert. `u` is the notes' eps*N/s, so the favoured expert's coin is Ber(1/2 - u).
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import comb, prod
from typing import TypeVar

from flint import arb, fmpq

from proofcheck.kernel.errors import within

Outcome = TypeVar("Outcome")
Vector = tuple[int, ...]
History = tuple[Vector, ...]
Strategy = Callable[[History], Sequence[fmpq]]  # the losses so far -> the law of the next choice

MAX_LISTED = 1_000_000


@dataclass(frozen=True)
class Game:
    """N experts and T rounds; in each round at most s of the experts suffer a loss."""

    N: int
    s: int
    T: int = 1

    def __post_init__(self) -> None:
        whole = all(isinstance(size, int) for size in (self.N, self.s, self.T))
        if not (whole and self.N >= 2 and 1 <= self.s <= self.N and self.T >= 1):
            raise ValueError(f"{self} needs integers N >= 2, 1 <= s <= N and T >= 1")

    @cached_property
    def subsets(self) -> list[Vector]:
        """The sets of s experts, each as its indicator."""
        return self._with_ones(self.s)

    @cached_property
    def vectors(self) -> list[Vector]:
        """The loss vectors of one round."""
        return [vector for ones in range(self.s + 1) for vector in self._with_ones(ones)]

    @cached_property
    def sequences(self) -> list[History]:
        within(len(self.vectors) ** min(self.T, 64), MAX_LISTED, "the number of loss sequences")
        return list(product(self.vectors, repeat=self.T))

    @cached_property
    def pasts(self) -> list[History]:
        """Everything that the learner may have seen before a choice."""
        return list(dict.fromkeys(losses[:t] for t in range(self.T) for losses in self.sequences))

    def _with_ones(self, count: int) -> list[Vector]:
        within(self.N * comb(self.N, count), MAX_LISTED, "the size of the list of loss vectors")
        return [tuple(int(j in ones) for j in range(self.N)) for ones in combinations(range(self.N), count)]

    def round_law(self, favoured: int = 0, u: fmpq | int = 0) -> dict[Vector, fmpq]:
        """One round under P_favoured, or under Q when u = 0: a uniform subset, then a coin for each of its members."""
        if not (favoured in range(self.N) and 0 <= 2 * u <= 1):
            raise ValueError(f"the favoured expert must be one of 0..{self.N - 1}, and u must lie in [0, 1/2]")
        within(len(self.subsets) << self.s, MAX_LISTED, "the number of outcomes of a round")
        law = dict.fromkeys(self.vectors, fmpq(0))
        for subset in self.subsets:
            for vector, chance in coins(subset, favoured, u).items():
                law[vector] += chance / len(self.subsets)
        return law

    def law(self, favoured: int = 0, u: fmpq | int = 0) -> dict[History, fmpq]:
        """All T rounds, independent and alike."""
        one_round = self.round_law(favoured, u)
        return {losses: prod(one_round[vector] for vector in losses) for losses in self.sequences}

    def round_divergence(self, u: fmpq) -> arb:
        """KL(P_i, Q) for one round. It is the same for every i."""
        return divergence(self.round_law(0, u), self.round_law())

    def worst_regret(self, strategy: Strategy) -> fmpq:
        """The strategy's largest expected regret over the sequences fixed in advance."""
        return max(regret(strategy, losses) for losses in self.sequences)

    @property
    def rate(self) -> arb:
        """sqrt(s T ln N / N), of which both bounds are multiples."""
        return (self.s * self.T * arb(self.N).log() / self.N).sqrt()


def coins(subset: Vector, favoured: int = 0, u: fmpq | int = 0) -> dict[Vector, fmpq]:
    """The law of the losses given the subset: none outside it, and independent coins inside."""
    heads = [member * (fmpq(1, 2) - u * (j == favoured)) for j, member in enumerate(subset)]
    return {
        vector: prod(chance if loss else 1 - chance for chance, loss in zip(heads, vector))
        for vector in product(*(range(member + 1) for member in subset))
    }


def divergence(p: Mapping[Outcome, fmpq], q: Mapping[Outcome, fmpq]) -> arb:
    """An enclosure of KL(p, q), which is infinite unless p is absolutely continuous."""
    support = [outcome for outcome, mass in p.items() if mass > 0]
    if any(q.get(outcome, 0) == 0 for outcome in support):
        return arb.pos_inf()
    return sum(p[outcome] * arb(p[outcome] / q[outcome]).log() for outcome in support)


def expected_loss(law: Sequence[fmpq], vector: Sequence[fmpq | int]) -> fmpq:
    return sum(chance * loss for chance, loss in zip(law, vector, strict=True))


def totals(losses: History, experts: int) -> Vector:
    """Each expert's cumulative loss."""
    return tuple(sum(vector[j] for vector in losses) for j in range(experts))


def regret(strategy: Strategy, losses: History) -> fmpq:
    """The learner's expected loss on a fixed sequence, less that of the best expert."""
    learner = sum(expected_loss(strategy(losses[:t]), vector) for t, vector in enumerate(losses))
    return learner - min(totals(losses, len(losses[0])))
