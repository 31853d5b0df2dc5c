"""proofcheck beside Triple-SOS and Z3, on the same cases, in the same run and under the same limit."""

import json
import statistics
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from importlib.util import find_spec

from .measure import Bench, table
from .reach import Answer, labelled, note_wrong

PEERS = {"triples": ("Triple-SOS", "triples"), "z3": ("Z3", "z3-solver")}  # by module: the title and the package
START_SECONDS = 120  # each process ends itself soon after the limit, so this only catches a start that hangs


def installed() -> dict[str, str]:
    """Each tool, by its title."""
    peers = {f"{title} {version(package)}": tool for tool, (title, package) in PEERS.items() if find_spec(tool)}
    return {"proofcheck": "proofcheck"} | peers


def ask(bench: Bench, tool: str, case: dict) -> Answer:
    text = case["statement"] if tool == "proofcheck" else case.get("means", case["statement"])
    run = bench.python(
        "-m", f"{__package__}.one_prover", tool, bench.timeout, text, limit=bench.timeout + START_SECONDS
    )
    if run.status < 0:  # ended at the limit, or crashed in native code
        return Answer(case, "unproved", bench.timeout)
    row = json.loads(run.expect().output.splitlines()[-1])
    return Answer(case, row["verdict"] if row["seconds"] <= bench.timeout else "unproved", row["seconds"])


def counts(answers: dict[str, list[Answer]]) -> str:
    """The right answers, for each source that the cases name as their `set`."""
    cases = [answer.case for answer in answers["proofcheck"]]
    sources, rows = Counter(sorted(case["set"] for case in cases if "set" in case)), []
    for title, own in answers.items():
        right = Counter(answer.case.get("set") for answer in own if answer.grade == "right")
        whole = f"{right.total()} ({right.total() / len(cases):.1%})"
        rows.append([title, *(right[name] for name in sources), whole, sum(answer.grade == "wrong" for answer in own)])
    return table(
        ["Tool", *(f"{name} ({size})" for name, size in sources.items()), f"All ({len(cases)})", "Wrong"], rows
    )


def times(answers: dict[str, list[Answer]]) -> str:
    rows = []
    for title, theirs in list(answers.items())[1:]:
        pairs = [(a.seconds, b.seconds) for a, b in zip(answers["proofcheck"], theirs) if a.grade == b.grade == "right"]
        if pairs:
            ours, peer = map(statistics.median, zip(*pairs))
            rows.append([title, len(pairs), f"{ours:.3f} s", f"{peer:.3f} s", f"{ours / peer:.2f}"])
    return table(["Peer", "Cases that both settle", "Our median", "Its median", "Ratio"], rows)


def provers(bench: Bench) -> Iterator[str]:
    """Right answers by source on every case of the case files, and median times, beside Triple-SOS and Z3."""
    tools = installed()
    for path in bench.cases:
        with ThreadPoolExecutor(bench.jobs) as pool:  # the tools take turns, so that any load falls on all alike
            jobs = [[pool.submit(ask, bench, tool, case) for tool in tools.values()] for case in labelled(path)]
            answers = {title: [row[k].result() for row in jobs] for k, title in enumerate(tools)}
        note_wrong(bench, path, answers["proofcheck"])
        yield f"`{path.name}`: one process for each case and tool, and {bench.timeout:g} s once it has loaded."
        yield counts(answers)
        if len(tools) > 1:
            yield times(answers)
        if bench.list_open and (left := [it.case["id"] for it in answers["proofcheck"] if it.grade == "open"]):
            yield f"Left open: {', '.join(left)}."
    if missing := [title for tool, (title, _) in PEERS.items() if tool not in tools.values()]:
        yield f"Not installed, and left out: {', '.join(missing)}. Use `pip install -e '.[bench]'`."
