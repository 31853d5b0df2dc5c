"""For the built-in suite: where the lower bound loses its constant, and the exact game between the two bounds."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from proofcheck.claims.claim import Claim
from proofcheck.claims.result import Result
from proofcheck.lemmas import suite
from proofcheck.models.game import Game
from proofcheck.models.ledger import Entry, Link, brackets, ledger, slack_chain
from proofcheck.syntax import ReadError, read_statement

from .html.plots import Plot
from .html.svg import Axis, Canvas, key
from .prose import Link as Name
from .prose import Paragraph, Sentence, formula, line, say

EXPERTS = (2, 10, 100)
SMALL_GAME, PLOTTED = Game(3, 2, 4), Game(3, 2, 12)


@dataclass(frozen=True)
class Ledger:
    tables: dict[int, list[Entry]]  # by the number of experts
    game: Game
    chain: list[Link]
    plots: list[Plot]
    remarks: list[Paragraph]


def ledger_for(results: Mapping[str, Result]) -> Ledger | None:
    """None unless the steps that it is about are among the results, proved, and are the built-in ones."""
    names = {entry.claim for entry in ledger(EXPERTS[0])}
    if not all(name in results and results[name].verdict == "proved" for name in names):
        return None
    built_in = {claim.name: claim.statement for claim in suite() if isinstance(claim, Claim) and claim.name in names}
    if any(results[name].statement != built_in.get(name) for name in names):
        return None
    tables = {N: ledger(N) for N in EXPERTS}
    return Ledger(tables, SMALL_GAME, slack_chain(SMALL_GAME), _plots(PLOTTED), _remarks(tables[2][0]))


def _remarks(first: Entry) -> list[Paragraph]:
    """The table's best constant for two experts is worse than the one that is proved, which needs explaining."""
    bound = read_statement("kl(1/2 - u, 1/2) <= 4*ln(2)*u^2").claim
    return [
        line(
            "For two experts the table stops at {}, which is below the 1/14 that {} proves. The table keeps the"
            " notes' quadratic bounds, each with the best constant for its whole range, and {} is tight only at {}."
            " For two experts that proof needs only {}, or {} in the smallest game, where the divergence is well"
            " below this bound; and it inverts the divergence exactly.",
            reciprocal(first.constant * first.lost),
            Name("lower-bound-sharp"),
            bound,
            *(read_statement(text).claim for text in ("u == 1/2", "u <= 1/4", "u == 7/20")),
        )
    ]


def step(words: str) -> Sentence:
    """A step's description, typeset if it is a formula."""
    with suppress(ReadError):
        return say("{}", read_statement(words).claim)
    return [words.replace("<=", "≤")]


def reciprocal(constant: float) -> str:
    """1/32, or 1/18.8."""
    return f"1/{1 / constant:.3g}"


def _plots(game: Game) -> list[Plot]:
    rows = brackets(game)
    horizons = np.array([row.game.T for row in rows])
    curves = {
        ("curve1", "upper bound"): [row.upper for row in rows],
        ("curve2", "exponential weights"): [row.exponential_weights for row in rows],
        ("curve0", "exact value"): [float(row.value) for row in rows],
        ("curve3", "lower bound"): [row.lower for row in rows],
    }
    top, bottom = max(map(max, curves.values())), min(map(min, curves.values()))
    sizes = formula(f"N = {game.N}"), formula(f"s = {game.s}")
    drawn = []
    for up, scale in ((Axis(0, 1.06 * top), ""), (Axis(bottom / 2, 2.2 * top, logarithmic=True), ", on a log scale")):
        canvas = Canvas(Axis(0.5, game.T + 0.5, "T", whole=True), up)
        for (style, _), values in curves.items():
            canvas.curve(horizons, np.array(values), style)
        canvas.dots(horizons, curves["curve0", "exact value"], "small curve0")
        caption = say("Regret for {} and {}{}", *sizes, scale)
        drawn.append(Plot(canvas.svg("The value of the game between the two bounds"), caption, key(list(curves))))
    return drawn
