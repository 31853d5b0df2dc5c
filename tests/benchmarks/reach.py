"""How many labelled cases each tool settles, and how fast."""

import random
import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from .measure import Bench, Broken, duration, read_cases, table

EXPECTED = {"true": "proved", "false": "refuted", "undefined": "undefined", "vacuous": "vacuous", "refused": "refused"}
COLUMNS = {
    "True, proved": {"true"},
    "False, refuted": {"false"},
    "Others, recognised": {"undefined", "vacuous", "refused"},
}
PEER_START_SECONDS = 1.0  # on top of the time limit, for a peer's imports


@dataclass(frozen=True)
class Answer:
    case: dict
    verdict: str
    seconds: float

    @property
    def grade(self) -> str:
        expected = EXPECTED[self.case["truth"]]
        if self.verdict == expected:
            return "right"
        # A statement can be false at one point and undefined at another.
        if {self.verdict, expected} == {"refuted", "undefined"}:
            return "open"
        return "open" if self.verdict in ("unproved", "refused") and expected != "refused" else "wrong"


def labelled(path: Path) -> list[dict]:
    cases = read_cases(path)
    if not cases or not all(case.get("truth") in EXPECTED for case in cases):
        raise Broken(f"{path.name}: it must hold cases, each with a `truth` among {', '.join(EXPECTED)}")
    return cases


def note_wrong(bench: Bench, path: Path, answers: list[Answer]) -> None:
    for answer in answers:
        if answer.grade == "wrong":
            bench.fault(f"{path.name}: {answer.case['id']} is labelled {answer.case['truth']}: {answer.verdict}")


def ask_proofcheck(bench: Bench, case: dict) -> Answer:
    run = bench.proofcheck(
        "check", "--json", "--timeout", bench.timeout, case["statement"], limit=2 * bench.timeout + 10
    )
    if run.status == 2:
        return Answer(case, "refused", run.seconds)
    return Answer(case, run.rows[0]["verdict"] if run.output else f"no answer, status {run.status}", run.seconds)


def ask_peer(bench: Bench, module: str, case: dict) -> Answer:
    words = [case.get("means", case["statement"]), *([bench.timeout] if module == "smt" else [])]
    run = bench.python("-m", f"{__package__}.{module}", *words, limit=bench.timeout + PEER_START_SECONDS)
    if run.status < 0:  # killed at the limit, or crashed in native code
        return Answer(case, "unproved", run.seconds)
    return Answer(case, run.expect().rows[0]["verdict"], run.seconds)


def peers() -> dict[str, str]:
    """The title and the module of each peer that is installed."""
    smt = {f"cvc5 {version('cvc5')}": "smt"} if find_spec("cvc5") else {}
    return smt | {"Hypothesis floats + mpmath, 1,000 examples": "plain"}


def score(answers: list[Answer]) -> str:
    right = sum(answer.grade == "right" for answer in answers)
    return f"{right} of {len(answers)} ({right / len(answers):.1%})" if answers else "-"


def scores(title: str, groups: dict[str, list[Answer]]) -> str:
    """A row for each group of answers."""
    truths = {answer.case["truth"] for answers in groups.values() for answer in answers}
    columns = {name: kinds for name, kinds in COLUMNS.items() if kinds & truths}
    rows = []
    for name, answers in groups.items():
        counts = [score([a for a in answers if a.case["truth"] in kinds]) for kinds in columns.values()]
        times = [answer.seconds for answer in answers if answer.grade == "right"]
        wrong = sum(answer.grade == "wrong" for answer in answers)
        median = duration(statistics.median(times)) if times else "-"
        rows.append([name, *counts, wrong, median, duration(sum(answer.seconds for answer in answers))])
    return table([title, *columns, "Wrong", "Median when right", "Total time"], rows)


def by_kind(answers: list[Answer]) -> dict[str, list[Answer]]:
    kinds: dict[str, list[Answer]] = {}
    for answer in answers:
        kinds.setdefault(next(iter(answer.case.get("tags", ())), "untagged"), []).append(answer)
    return {"**All**": answers} | dict(sorted(kinds.items()))


def sampled(answers: list[Answer], size: int) -> list[Answer]:
    """A seeded sample of the true and the false cases, in their proportions; size 0 takes them all."""
    groups = [[answer for answer in answers if answer.case["truth"] == truth] for truth in ("true", "false")]
    total = sum(map(len, groups))
    if not 0 < size < total:
        return groups[0] + groups[1]
    return [answer for group in groups for answer in random.Random(0).sample(group, round(len(group) * size / total))]


def compare(bench: Bench, ours: list[Answer]) -> str:
    tools = {"proofcheck": ours}
    with ThreadPoolExecutor(bench.jobs) as pool:
        for title, module in peers().items():
            tools[title] = list(pool.map(lambda answer, module=module: ask_peer(bench, module, answer.case), ours))
    return scores("Tool", tools)


def reach(bench: Bench) -> Iterator[str]:
    """Solved counts and times on the case files, beside cvc5 and a plain Hypothesis + mpmath test."""
    for path in bench.cases:
        cases = labelled(path)
        with ThreadPoolExecutor(bench.jobs) as pool:
            answers = list(pool.map(lambda case: ask_proofcheck(bench, case), cases))
        note_wrong(bench, path, answers)
        yield f"`{path.name}`, model-labelled: one whole process and {bench.timeout:g} s for each case."
        yield scores("Kind", by_kind(answers))
        if bench.list_open and (left := [answer.case["id"] for answer in answers if answer.grade == "open"]):
            yield f"Left open: {', '.join(left)}."
        if chosen := sampled(answers, bench.sample):
            yield f"Each tool on the same {len(chosen)} true and false cases of `{path.name}`, with the same limit."
            yield compare(bench, chosen)
    if not find_spec("cvc5"):
        yield "cvc5 is not installed, and was left out: `pip install -e '.[bench]'`."
