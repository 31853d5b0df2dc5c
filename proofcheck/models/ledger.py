"""Where the proof of the lower bound loses its constant. These are figures to show, in floats: no verdict uses them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from math import comb, factorial, log, prod, sqrt

from flint import fmpq

from proofcheck.kernel.errors import within

from .game import MAX_LISTED, Game, History, divergence, totals
from .minimax import minimax_regret
from .weights import fixed_rate, worst_play

# What the notes use: kl(1/2 - u, 1/2) <= 4*u^2, and 1 - 1/N >= 1/2.
KAPPA, SHARE = 4.0, 0.5


@dataclass(frozen=True)
class Entry:
    """A step at which the notes use a constant that is not the best."""

    step: str
    claim: str  # the step as the notes take it
    sharp_claim: str | None  # the step with its best constant, where that needs a proof
    used: float
    sharp: float
    lost: float  # the factor by which the theorem's constant shrinks
    constant: float  # the theorem's constant once this step and those before it are taken as in the notes


@dataclass(frozen=True)
class Link:
    """One lower bound on the game's value, and the factor lost since the one before."""

    step: str
    claim: str | None
    value: float
    lost: float


@dataclass(frozen=True)
class Bracket:
    """The exact value of a game, between the two theorems."""

    game: Game
    lower: float
    value: fmpq
    exponential_weights: float  # its worst regret at the tuned fixed rate
    upper: float


def ledger(experts: int) -> list[Entry]:
    """The steps for N experts. Were all sharp, the constant would be the first entry's `constant * lost`."""
    q = 1 / Game(experts, 1).N
    # kl(p, q)/(p - q)^2 is least at p = 1 - q, where for q = 1/2 it tends to the curvature.
    least_ratio = _kl(1 - q, q) / (1 - 2 * q) ** 2 if experts > 2 else 1 / (2 * q * (1 - q))
    steps = [
        ("kl(p, 1/N) >= m*(p - 1/N)^2", "kl-ge-quadratic", "refined-pinsker", log(experts), least_ratio),
        ("kl(1/2 - u, 1/2) <= kappa*u^2", "kl-half-4", "kl-half-sharp", KAPPA, _kl(0, 1 / 2) / (1 / 2) ** 2),
        ("1 - 1/N >= a", "half-bound", None, SHARE, 1 - q),
    ]

    def constant(taken: int) -> float:
        """B*u*(a - u*sqrt(kappa*B/m)) is at most a^2*sqrt(m*B/kappa)/4, where B = s*T/N."""
        m, kappa, a = (used if k < taken else sharp for k, (*_, used, sharp) in enumerate(steps))
        return a**2 * sqrt(m / kappa / log(experts)) / 4

    return [Entry(*step, constant(k) / constant(k + 1), constant(k + 1)) for k, step in enumerate(steps)]


def slack_chain(game: Game) -> list[Link]:
    """Every inequality of the proof, evaluated on one small game at the notes' eps: from its value to the theorem."""
    N, budget = game.N, game.s * game.T / game.N
    u = sqrt(log(N) / budget) / 8
    if u >= 1 / 2:
        raise ValueError(f"{game} is below the threshold T > N*ln(N)/(16*s), so the notes' eps gives no law")
    exact_u = fmpq(*u.as_integer_ratio())
    learner, best_expert = _bayes_losses(game, exact_u)
    exact_kl, convex_kl = game.T * float(game.round_divergence(exact_u)), budget * _kl(1 / 2 - u, 1 / 2)
    gap, deviation = budget * u, sqrt(KAPPA * budget * u**2 / log(N))
    values = [
        ("the value of the game", None, float(minimax_regret(game))),
        ("the worst sequence is at least the average under the P_i", "max-ge-average", float(learner - best_expert)),
        ("E min <= min E", "jensen-min", float(learner) - budget * (1 / 2 - u)),
        ("reduction to Bernoulli laws", "bernoulli-reduction", gap * (1 - _invert_kl(1 / N, exact_kl))),
        ("convexity over the subsets", "one-round-kl", gap * (1 - _invert_kl(1 / N, convex_kl))),
        ("kl(p, 1/N) >= ln(N)*(p - 1/N)^2", "kl-ge-quadratic", gap * (1 - 1 / N - sqrt(convex_kl / log(N)))),
        ("kl(1/2 - u, 1/2) <= 4*u^2", "kl-half-4", gap * (1 - 1 / N - deviation)),
        ("1 - 1/N >= 1/2", "half-bound", gap * (SHARE - deviation)),
    ]
    return [Link(*link, before[2] / link[2]) for before, link in zip(values[:1] + values, values)]


def brackets(game: Game) -> list[Bracket]:
    """The game's value between the lower bound and the fixed-rate upper bound, for each horizon up to T."""
    constant = ledger(game.N)[-1].constant
    return [
        Bracket(
            shorter,
            lower=constant * float(shorter.rate),
            value=minimax_regret(shorter),
            exponential_weights=float(worst_play(shorter, fixed_rate(shorter)).regret),
            upper=sqrt(2) * float(shorter.rate) + log(game.N),
        )
        for shorter in (replace(game, T=horizon) for horizon in range(1, game.T + 1))
    ]


def _kl(p: float, q: float) -> float:
    first, second = (fmpq(*float(chance).as_integer_ratio()) for chance in (p, q))
    return float(divergence({1: first, 0: 1 - first}, {1: second, 0: 1 - second}))


def _invert_kl(q: float, level: float) -> float:
    """The largest p with kl(p, q) <= level, by bisection."""
    low, high = q, 1.0
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if _kl(middle, q) <= level else (low, middle)
    return low


def _bayes_losses(game: Game, u: fmpq) -> tuple[fmpq, fmpq]:
    """The mean losses of the best learner and of the best expert, when the favoured expert is drawn uniformly."""
    laws = [game.round_law(i, u) for i in range(game.N)]
    within(comb(len(game.vectors) + game.T, game.T), MAX_LISTED, "the number of histories")

    def histories(length: int) -> Iterator[tuple[History, list[fmpq]]]:
        """Each history up to its order, and its joint chance with each favoured expert."""
        for past in combinations_with_replacement(game.vectors, length):
            orders = factorial(length) // prod(map(factorial, Counter(past).values()))
            yield past, [fmpq(orders, game.N) * prod(law[vector] for vector in past) for law in laws]

    # Picking the favoured expert saves u*s/N, so the best learner picks the likeliest.
    right_picks = sum(max(joint) for length in range(game.T) for _, joint in histories(length))
    learner = fmpq(game.s, game.N) * (fmpq(game.T, 2) - u * right_picks)
    return learner, sum(sum(joint) * min(totals(past, game.N)) for past, joint in histories(game.T))
