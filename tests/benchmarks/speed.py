"""The speed targets: start-up, the screen, replay, workers and memory."""

import statistics
from collections.abc import Iterator

from .interfaces import MOST_MEGABYTES, explain, html, latex, passing
from .measure import Bench, Run, duration, figure, table

EASY = ("ln(x) <= x - 1 for x > 0", "a*b <= (a^2 + b^2)/2", "kl(p, q) >= 2*(p - q)^2 for 0 <= p <= 1, 0 < q < 1")
SCREENED = (  # true, so that neither side stops early
    "exp(x) <= 1 + x + x^2 for -1 <= x <= 1",
    "kl(p, q) >= 2*(p - q)^2 for 0 <= p <= 1, 0 < q < 1",
    "ln(N)/eta + eta*T/8 >= sqrt(T*ln(N)/2) for N >= 2, T >= 1, eta > 0",
)


def startup(bench: Bench) -> Iterator[str]:
    """A whole `proofcheck check` of an easy statement, against `python -c "import sympy"`."""
    commands = [("-c", "import sympy"), *(("-m", "proofcheck", "check", statement) for statement in EASY)]
    # Taking turns spreads any change in load evenly. The first round only fills the caches.
    rounds = [[bench.python(*command).expect().seconds for command in commands] for _ in range(bench.repeats + 1)]
    sympy, *checks = map(statistics.median, zip(*rounds[1:]))
    yield f"Whole processes, medians of {bench.repeats}."
    yield table(
        ["Statement", "`proofcheck check`", "`import sympy`", "Ratio"],
        [
            [f"`{text}`", duration(ours), duration(sympy), figure(ours / sympy, ".2f", most=1)]
            for text, ours in zip(EASY, checks)
        ],
    )


def screen(bench: Bench) -> Iterator[str]:
    """Points a second in the falsifier's screen, against the plain Hypothesis + mpmath test."""
    rows = []
    for text in SCREENED:
        [rates] = bench.python("-m", f"{__package__}.rates", text).expect().rows
        ours, plain = rates["screen"], rates["plain"]
        rows.append([f"`{text}`", f"{ours:,.0f}", f"{plain:,.0f}", figure(ours / plain, ",.0f", least=1000)])
    yield "Points drawn and evaluated in a second of CPU time, imports apart."
    yield table(["Statement", "Screen", "Hypothesis + mpmath", "Ratio"], rows)


def suite(bench: Bench) -> Iterator[str]:
    """The built-in suite: one worker against two, `verify` against `run`, memory, and its reports."""
    one, two = (bench.proofcheck("run", "--json", "--jobs", jobs, "--out", f"suite-{jobs}").expect() for jobs in (1, 2))
    claims = len(one.rows)
    replay = passing(bench.proofcheck("verify", "--json", "--jobs", 1, "suite-1"), claims)
    again = passing(bench.proofcheck("run", "--json", "--jobs", 2, "--out", "suite-2"), claims)
    saving = two.seconds / again.seconds
    speedup, share = one.seconds / two.seconds, replay.seconds / one.seconds
    memory = max(run.megabytes for run in (one, two, replay))
    yield f"The built-in suite, {claims} claims."
    yield table(
        ["Measure", "Figures", "Value"],
        [
            ["`verify` against `run`, one worker each", pair(replay, one), figure(share, ".3f", most=0.2)],
            ["`run`, one worker against two", pair(one, two), figure(speedup, ".2f", least=1.6)],
            ["A fresh `run` against an unchanged second", pair(two, again), figure(saving, ".0f", least=10)],
            ["Largest process, MB", "peak resident size", figure(memory, ".0f", most=MOST_MEGABYTES)],
        ],
    )
    outputs = {"`explain` of the longest certificate": explain, "`report --html`": html, "`report --latex`": latex}
    runs = {title: command(bench, "suite-1") for title, command in outputs.items()}
    yield table(
        ["On the suite's certificates", "Time", "Against `run`, one worker"],
        [[title, duration(run.seconds), f"{run.seconds / one.seconds:.3f}"] for title, run in runs.items()],
    )


def pair(first: Run, second: Run) -> str:
    return f"{duration(first.seconds)}, {duration(second.seconds)}"
